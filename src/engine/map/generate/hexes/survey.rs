//! Turns the island and its relief into named territories.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::chance::Chance;
use super::grid;
use super::island::Island;
use super::relief::Relief;
use crate::engine::ids::TerritoryId;
use crate::engine::map::{Border, BorderKind, Cell, Map, Terrain, Territory};

pub fn survey(island: &Island, relief: &Relief, chance: &mut Chance) -> Map {
    let mut terrain = land_terrain(island, relief);
    terrain.extend(island.sea.iter().map(|&cell| (cell, Terrain::Sea)));
    for &cell in &island.pools {
        // A pool of several hexes is all lake or all swamp.
        let beside = grid::neighbours(cell).into_iter().filter(|next| island.pools.contains(next));
        let kind = beside.filter_map(|next| terrain.get(&next).copied()).next();
        terrain.insert(cell, kind.unwrap_or_else(|| if chance.below(5) < 2 { Terrain::Swamp } else { Terrain::Lake }));
    }
    let forest = forest(island, chance);

    let cells: Vec<_> = terrain.keys().copied().collect();
    let id = |cell: Cell| cells.binary_search(&cell).ok().map(|index| TerritoryId(index as u16));
    let west = cells.first().map_or(0, |cell| cell.0);
    let north = cells.iter().map(|cell| grid::row(Cell(cell.0 - west, cell.1))).min().unwrap_or(0);
    let territory = |(&cell, &terrain): (&Cell, &Terrain)| {
        let kind = |to| relief.barriers.get(&grid::edge(cell, to)).copied().unwrap_or(BorderKind::Open);
        let border = |to| Some(Border { to: id(to)?, kind: kind(to) });
        let mut borders: Vec<_> = grid::neighbours(cell).into_iter().filter_map(border).collect();
        borders.sort_by_key(|border| border.to);
        let placed = Cell(cell.0 - west, cell.1 - north);
        let forest = forest.contains(&cell);
        Territory {
            name: grid::reference(placed),
            terrain,
            forest,
            borders,
            cells: vec![placed],
            ..Territory::default()
        }
    };

    // The first capitals placed are the central ones, which no seat should count on.
    let mut starts: Vec<_> = island.capitals.iter().filter_map(|&capital| id(capital)).collect();
    chance.shuffle(&mut starts);
    Map { territories: terrain.iter().map(territory).collect(), starts, ..Map::default() }
}

fn land_terrain(island: &Island, relief: &Relief) -> BTreeMap<Cell, Terrain> {
    let highest_inland = |cells: &[Cell]| {
        cells.iter().copied().filter(|&cell| !island.is_coast(cell)).max_by_key(|cell| relief.height.get(cell))
    };
    let along = |kind| relief.barriers.iter().filter(move |&(_, &other)| other == kind).map(|(edge, _)| edge);
    let mut highland: BTreeSet<_> = along(BorderKind::Mountain).filter_map(|edge| highest_inland(edge)).collect();
    highland.extend(relief.springs.iter().filter_map(|spring| highest_inland(spring)));
    let valley: BTreeSet<_> = along(BorderKind::River).flatten().collect();

    let kind = |cell: Cell| {
        if island.is_coast(cell) {
            Terrain::Coast
        } else if highland.contains(&cell) {
            Terrain::Highland
        } else if valley.contains(&cell) {
            Terrain::RiverValley
        } else {
            Terrain::Lowland
        }
    };
    island.land.iter().map(|&cell| (cell, kind(cell))).collect()
}

/// The dampest quarter of the land, but for the capitals.
fn forest(island: &Island, chance: &mut Chance) -> BTreeSet<Cell> {
    let damp = chance.noise(2);
    let mut cells: Vec<_> = island.land.iter().copied().filter(|cell| !island.capitals.contains(cell)).collect();
    cells.sort_by_cached_key(|&cell| Reverse(damp.at(cell)));
    cells.into_iter().take(island.land.len() / 4).collect()
}
