//! A map before play: what was understood of it, and its preview.

use std::collections::BTreeMap;

use super::picture::scene::{Scene, Site, Tile};
use super::text::{count, escape, list};
use crate::engine::map::{BorderKind, Map, TERRAINS, TRAITS, Trait, word};

/// A line each for its land, borders, settlements, continents and starts.
pub fn summary(map: &Map) -> Vec<String> {
    let terrains = tally(map.territories.iter().map(|at| word(&TERRAINS, at.terrain)));
    let borders = || map.ids().flat_map(|id| map[id].borders.iter().filter(move |border| id < border.to));
    let kinds = borders().map(|border| match border.kind {
        BorderKind::Open => "open",
        BorderKind::River => "river",
        BorderKind::Mountain => "mountain",
        BorderKind::Pass => "pass",
        BorderKind::SeaRoute => "sea route",
        BorderKind::Strait => "strait",
    });
    let traits = tally(map.territories.iter().flat_map(|at| &at.traits).map(|&it| word(&TRAITS, it)));
    let continents = map.continents.iter().map(|it| format!("{} (+{})", escape(&it.name), it.bonus));
    let starts = map.starts.iter().take(40).map(|&at| escape(&map[at].name));
    let lines = [
        (count(map.territories.len(), "territory"), terrains),
        (count(borders().count(), "border"), tally(kinds)),
        ("Settlements and traits".into(), traits),
        (count(map.continents.len(), "continent"), list(continents, "and")),
        (count(map.starts.len(), "start"), list(starts, "and")),
    ];
    lines.into_iter().filter(|(_, items)| !items.is_empty()).map(|(what, items)| format!("{what}: {items}.")).collect()
}

fn tally<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    words.for_each(|word| *counts.entry(word).or_default() += 1);
    list(counts.iter().map(|(word, count)| format!("{count} {word}")), "and")
}

/// The land alone, which is no secret.
pub fn bare(map: &Map, title: &str, subtitle: &str) -> Scene {
    let tiles = vec![Tile::default(); map.territories.len()];
    Scene { title: title.into(), subtitle: subtitle.into(), tiles, ..Scene::default() }
}

/// All that a map's file says, for its author. Each start is shown as a capital.
pub fn preview(map: &Map, title: &str) -> Scene {
    let mut scene = Scene { grid: true, bonuses: true, ..bare(map, title, "Preview") };
    let sites = [
        (Trait::Settlement, Site::Settlement),
        (Trait::City, Site::City),
        (Trait::Castle, Site::Castle),
        (Trait::Fortress, Site::Fortress),
        (Trait::Fort, Site::Fort),
    ];
    for (id, tile) in map.ids().zip(&mut scene.tiles) {
        let site = sites.iter().find(|(of, _)| map[id].has(*of)).map(|&(_, site)| site);
        tile.site = if map.starts.contains(&id) { Some(Site::Capital) } else { site };
    }
    scene
}
