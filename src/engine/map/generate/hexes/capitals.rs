//! Where the capitals stand. They come first, and the land is raised round them.

use std::collections::BTreeMap;

use super::chance::Chance;
use super::{Hexes, grid};
use crate::engine::map::Cell;

/// Each capital is placed at one fixed distance from an earlier one and no nearer to any other, so every realm's
/// nearest rival is equally far away.
pub fn place(recipe: &Hexes, players: usize, chance: &mut Chance) -> Vec<Cell> {
    // From seven players a realm can be ringed by rivals, and must find its share of land between them. With fewer,
    // every realm can grow seaward, so capitals may stand in more ways.
    let least_area = i32::from(recipe.land_per_player) * if players < 7 { 13 } else { 15 } / 16;
    let spacing = i32::from(recipe.capital_distance).max((least_area - 1).max(0).isqrt() + 1);
    let apart = |a, b| grid::distance(a, b) >= spacing && grid::span_squared(a, b) >= least_area;

    let centre = Cell(0, 0);
    let lobes = chance.noise(2 * spacing);
    let mut capitals = Vec::new();
    // The outermost capital always has a free site beyond it, so this never runs dry.
    let mut sites = BTreeMap::from([(centre, (true, 0))]);
    while capitals.len() < players
        && let Some((&capital, _)) = sites.iter().min_by_key(|&(_, cost)| cost)
    {
        capitals.push(capital);
        sites.retain(|&site, _| apart(site, capital));
        for site in grid::ring(capital, spacing).filter(|&site| capitals.iter().all(|&other| apart(site, other))) {
            // Sites near the centre keep the island compact; the noise gives it peninsulas and gulfs.
            let cost = grid::span_squared(site, centre) * (25 + lobes.at(site)) * (100 + chance.below(40));
            // Sites with two neighbours come first. In a chain, the realms at the ends would have only one front.
            let lonely = !sites.contains_key(&site);
            sites.insert(site, (lonely, cost));
        }
    }
    capitals
}
