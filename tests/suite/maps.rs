//! What holds of every generated hex map, checked from the outside on seeded maps of every size.

pub mod files;
mod lists;
mod own;
pub mod recipes;
mod regions;
mod sheets;
pub mod tiles;
mod world;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use warcouncil::internals::engine::ids::TerritoryId;
use warcouncil::internals::engine::map::generate::{Hexes, Recipe, generate};
use warcouncil::internals::engine::map::{BorderKind, Cell, Map, Terrain};

const BANNERS: Hexes = Hexes { land_per_player: 16, capital_distance: 4 };

fn seeded(recipe: &Hexes, players: usize, seed: usize) -> Map {
    generate(&Recipe::Hexes(recipe.clone()), players, bytes(players, seed))
}

fn bytes(players: usize, seed: usize) -> [u8; 32] {
    let mut bytes = [players as u8; 32];
    bytes[..8].copy_from_slice(&(seed as u64).to_le_bytes());
    bytes
}

/// `MAP_SEEDS=50` multiplies the seeds, for a longer hunt.
fn times() -> usize {
    std::env::var("MAP_SEEDS").map_or(1, |times| times.parse().unwrap())
}

/// Every player count, with more seeds for the common ones, and the extremes of what a recipe may ask.
static MAPS: LazyLock<Vec<(Hexes, Map)>> = LazyLock::new(|| {
    let mut wanted: Vec<_> = (2..=40).map(|players| (BANNERS, players, if players <= 8 { 8 } else { 1 })).collect();
    for (land_per_player, capital_distance) in [(12, 3), (12, 4), (19, 5), (27, 6), (40, 3), (40, 7)] {
        wanted.extend([2, 5, 12].map(|players| (Hexes { land_per_player, capital_distance }, players, 1)));
    }
    let mut maps = Vec::new();
    for (recipe, players, seeds) in wanted {
        for seed in 0..seeds * times() {
            let map = seeded(&recipe, players, seed);
            assert_eq!(map.starts.len(), players);
            maps.push((recipe.clone(), map));
        }
    }
    maps
});

fn maps() -> impl Iterator<Item = &'static Map> {
    MAPS.iter().map(|(_, map)| map)
}

fn distance(map: &Map, a: TerritoryId, b: TerritoryId) -> i16 {
    let (a, b) = (map[a].cells[0], map[b].cells[0]);
    let (q, r) = (a.0 - b.0, a.1 - b.1);
    q.abs().max(r.abs()).max((q + r).abs())
}

fn land(map: &Map) -> impl Iterator<Item = TerritoryId> {
    map.ids().filter(|&id| map[id].terrain.is_land())
}

fn is_joined(map: &Map, mut rest: BTreeSet<TerritoryId>) -> bool {
    let mut reached = Vec::from_iter(rest.pop_first());
    while let Some(at) = reached.pop() {
        reached.extend(map.neighbours(at).filter(|next| rest.remove(next)));
    }
    rest.is_empty()
}

#[test]
fn a_seed_gives_one_map_and_another_seed_another() {
    assert_eq!(seeded(&BANNERS, 5, 1), seeded(&BANNERS, 5, 1));
    assert_ne!(seeded(&BANNERS, 5, 1), seeded(&BANNERS, 5, 2));
}

#[test]
fn borders_are_sorted_mutual_and_between_touching_hexes() {
    for map in maps() {
        for id in map.ids() {
            assert!(map[id].borders.is_sorted_by(|a, b| a.to < b.to));
            assert!(map[id].terrain == Terrain::Sea || map[id].borders.len() == 6);
            for border in &map[id].borders {
                assert_eq!(distance(map, id, border.to), 1);
                assert_eq!(map.border(border.to, id), Some(border.kind));
                assert!(border.kind == BorderKind::Open || map[id].terrain.is_land());
            }
        }
    }
}

#[test]
fn names_are_grid_references() {
    for territory in maps().flat_map(|map| &map.territories) {
        let [Cell(q, r)] = territory.cells[..] else { panic!("{} is not one hex", territory.name) };
        let (letters, row) = territory.name.split_at(territory.name.find(|c: char| c.is_ascii_digit()).unwrap());
        assert_eq!(letters.bytes().fold(0, |column, letter| column * 26 + i16::from(letter - b'A') + 1), q + 1);
        assert_eq!(row.parse(), Ok(r + q / 2 + 1));
        assert!(r + q / 2 >= 0);
    }
}

#[test]
fn there_is_land_enough_in_one_piece_and_one_sea_round_it() {
    for (recipe, map) in MAPS.iter() {
        assert!(land(map).count() >= usize::from(recipe.land_per_player) * map.starts.len());
        assert!(is_joined(map, land(map).collect()));
        assert!(is_joined(map, map.ids().filter(|&id| map[id].terrain == Terrain::Sea).collect()));
    }
}

#[test]
fn terrain_follows_from_sea_and_rivers() {
    for map in maps() {
        for id in map.ids() {
            let by_sea = map.neighbours(id).any(|next| map[next].terrain == Terrain::Sea);
            let by_river = map[id].borders.iter().any(|border| border.kind == BorderKind::River);
            match map[id].terrain {
                Terrain::Coast => assert!(by_sea),
                Terrain::Highland => assert!(!by_sea),
                Terrain::RiverValley => assert!(!by_sea && by_river),
                Terrain::Lowland => assert!(!by_sea && !by_river),
                Terrain::Lake | Terrain::Swamp => assert!(!by_sea && !map[id].forest),
                Terrain::Sea => assert!(!map[id].forest),
                other => panic!("{other:?} on a hex map"),
            }
        }
    }
}

#[test]
fn every_river_rises_in_highland_and_reaches_water() {
    for map in maps() {
        // A corner is the three hexes that meet there, and a river border joins two corners.
        let mut links = BTreeMap::<_, Vec<_>>::new();
        for a in map.ids() {
            for b in map.neighbours(a).filter(|&b| a < b && map.border(a, b) == Some(BorderKind::River)) {
                let thirds = map.neighbours(a).filter(|&c| map.border(b, c).is_some());
                let ends: Vec<_> = thirds.map(|c| BTreeSet::from([a, b, c])).collect();
                links.entry(ends[0].clone()).or_default().push(ends[1].clone());
                links.entry(ends[1].clone()).or_default().push(ends[0].clone());
            }
        }
        let is_mouth = |corner: &BTreeSet<TerritoryId>| corner.iter().any(|&id| !map[id].terrain.is_land());
        for (spring, _) in links.iter().filter(|(corner, next)| next.len() == 1 && !is_mouth(corner)) {
            assert!(spring.iter().any(|&id| map[id].terrain == Terrain::Highland));
        }
        let mut upstream: Vec<_> = links.keys().filter(|corner| is_mouth(corner)).cloned().collect();
        while let Some(corner) = upstream.pop() {
            upstream.extend(links.remove(&corner).unwrap_or_default());
        }
        assert!(links.is_empty(), "a river never reaches water");
    }
}

#[test]
fn every_map_has_rivers_mountains_and_forest() {
    for map in maps() {
        let kinds: BTreeSet<_> = map.territories.iter().flat_map(|at| &at.borders).map(|border| border.kind).collect();
        assert_eq!(kinds.len(), 3);
        assert!(map.territories.iter().any(|at| at.forest));
    }
    let terrains: BTreeSet<_> = maps().flat_map(|map| &map.territories).map(|at| at.terrain).collect();
    assert_eq!(terrains.len(), 7);
}

#[test]
fn capitals_are_ringed_by_land_and_equally_far_from_a_rival() {
    for (recipe, map) in MAPS.iter() {
        let nearest = |&at: &TerritoryId| {
            assert_eq!(map.land_neighbours(at).count(), 6);
            map.starts.iter().filter(|&&rival| rival != at).map(|&rival| distance(map, at, rival)).min().unwrap()
        };
        let distances: BTreeSet<_> = map.starts.iter().map(nearest).collect();
        assert_eq!(distances.len(), 1);
        assert!(distances.iter().all(|&distance| distance >= recipe.capital_distance.into()));
    }
}

#[test]
fn no_realm_has_only_one_front() {
    for map in maps().filter(|map| map.starts.len() > 2) {
        for &at in &map.starts {
            let mut distances: Vec<_> = map.starts.iter().map(|&other| distance(map, at, other)).collect();
            distances.sort();
            assert_eq!(distances[1], distances[2]);
        }
    }
}

#[test]
fn mountains_wall_in_no_hex() {
    for territory in maps().flat_map(|map| &map.territories) {
        assert!(territory.borders.iter().filter(|border| border.kind == BorderKind::Mountain).count() <= 3);
    }
}

#[test]
fn starts_have_similar_room() {
    for (recipe, map) in MAPS.iter() {
        let mut room = vec![0.0; map.starts.len()];
        for id in land(map) {
            let distances: Vec<_> = map.starts.iter().map(|&start| distance(map, id, start)).collect();
            let least = *distances.iter().min().unwrap();
            let nearest: Vec<_> = (0..room.len()).filter(|&seat| distances[seat] == least).collect();
            nearest.iter().for_each(|&seat| room[seat] += 1.0 / nearest.len() as f64);
        }
        room.sort_by(f64::total_cmp);
        let ratio = room[room.len() - 1] / room[0];
        assert!(ratio <= 1.25, "{room:?} from {recipe:?}");
    }
}

#[test]
fn starts_are_similarly_hemmed_in() {
    for map in maps() {
        for &start in &map.starts {
            let barriers: BTreeSet<_> = map
                .neighbours(start)
                .flat_map(|at| map[at].borders.iter().map(move |border| (at, border)))
                .filter(|(_, border)| border.kind != BorderKind::Open)
                .map(|(at, border)| (at.min(border.to), at.max(border.to)))
                .collect();
            assert!((3..=6).contains(&barriers.len()), "{} barriers, {} players", barriers.len(), map.starts.len());
        }
    }
}

#[test]
fn no_seat_is_favoured_with_the_shore() {
    let mut coast = [0; 6];
    for seed in 0..60 {
        let map = seeded(&BANNERS, 6, seed);
        for (seat, &start) in map.starts.iter().enumerate() {
            coast[seat] += map.neighbours(start).filter(|&at| map[at].terrain == Terrain::Coast).count();
        }
    }
    assert!(coast.iter().max().unwrap() * 2 < coast.iter().min().unwrap() * 3, "{coast:?}");
}

#[test]
fn a_recipe_is_read_strictly_and_checked() {
    let read = |text: &str| toml::from_str::<Recipe>(text);
    assert_eq!(read("land-per-player = 16\ncapital-distance = 4").unwrap(), Recipe::Hexes(BANNERS));
    assert!(read("land-per-player = 16\ncapital-distance = 4\nlakes = 2").is_err());
    assert!(MAPS.iter().all(|(recipe, _)| Recipe::Hexes(recipe.clone()).check().is_ok()));
    for (land_per_player, capital_distance, blamed) in [
        (11, 4, "land-per-player is 11"),
        (u16::MAX, 4, "land-per-player is 65535"),
        (16, 2, "capital-distance is 2"),
        (16, u8::MAX, "capital-distance is 255"),
        (16, 5, "land-per-player of 19"),
    ] {
        let refusal = Recipe::Hexes(Hexes { land_per_player, capital_distance }).check().unwrap_err();
        assert!(refusal.contains(blamed), "{refusal}");
    }
}
