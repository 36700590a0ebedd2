//! What holds of every generated region map.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use warcouncil::internals::engine::ids::TerritoryId;
use warcouncil::internals::engine::map::generate::{Recipe, Regions, generate};
use warcouncil::internals::engine::map::{BorderKind, Cell, Map, Terrain, Trait};

use super::{bytes, is_joined, recipes, times};

const KINDS: [&str; 3] = ["supply-centers", "long-winter", "ancients"];

static MAPS: LazyLock<Vec<(&str, Regions, Map)>> = LazyLock::new(|| {
    let mut maps = Vec::new();
    for kind in KINDS {
        let recipe = recipes::named(kind);
        let Recipe::Regions(regions) = &recipe else { panic!("{kind} has no regions") };
        // The largest maps of the other kinds take seconds in a debug build, and are left to the longer hunt.
        let largest = if kind == "long-winter" || times() > 1 { 40 } else { 9 };
        for (players, seeds) in [(2, 3), (3, 2), (4, 2), (5, 1), (8, 1), (largest, 1)] {
            for seed in 0..seeds * times() {
                let map = generate(&recipe, players, bytes(players, seed));
                assert_eq!(map.starts.len(), players);
                maps.push((kind, regions.clone(), map));
            }
        }
    }
    maps
});

fn maps(of: &str) -> impl Iterator<Item = &'static Map> {
    MAPS.iter().filter(move |(kind, ..)| *kind == of).map(|(.., map)| map)
}

fn mainland(map: &Map) -> BTreeSet<TerritoryId> {
    map.ids().filter(|&id| map[id].terrain.is_habitable() && !map[id].has(Trait::Island)).collect()
}

fn count(map: &Map, land: &[TerritoryId], wanted: Trait) -> usize {
    land.iter().filter(|&&id| map[id].has(wanted)).count()
}

fn round(Cell(q, r): Cell) -> [Cell; 6] {
    [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)].map(|(dq, dr)| Cell(q + dq, r + dr))
}

/// For each territory, those that its hexes touch.
pub fn touching(map: &Map) -> Vec<BTreeSet<TerritoryId>> {
    let holders: BTreeMap<_, _> = map.ids().flat_map(|id| map[id].cells.iter().map(move |&at| (at, id))).collect();
    assert_eq!(holders.len(), map.territories.iter().map(|at| at.cells.len()).sum::<usize>(), "a shared hex");
    let beside = |id: TerritoryId| map[id].cells.iter().flat_map(|&at| round(at)).filter_map(|at| holders.get(&at));
    map.ids().map(|id| beside(id).copied().filter(|&other| other != id).collect()).collect()
}

#[test]
fn a_seed_gives_one_map_and_another_seed_another() {
    for recipe in KINDS.map(recipes::named) {
        let [first, again, other] = [1, 1, 2].map(|seed| generate(&recipe, 2, [seed; 32]));
        assert!(first == again && first != other);
        assert_eq!(serde_json::from_str::<Map>(&serde_json::to_string(&first).unwrap()).unwrap(), first);
        assert_eq!(serde_json::from_str::<Recipe>(&serde_json::to_string(&recipe).unwrap()).unwrap(), recipe);
    }
}

#[test]
fn regions_are_whole_and_border_what_they_touch_but_for_ranges() {
    for (_, recipe, map) in MAPS.iter() {
        for (id, touched) in map.ids().zip(touching(map)) {
            let mut rest: BTreeSet<_> = map[id].cells.iter().copied().collect();
            let mut reached = Vec::from_iter(rest.pop_first());
            while let Some(at) = reached.pop() {
                reached.extend(round(at).into_iter().filter(|next| rest.remove(next)));
            }
            assert!(rest.is_empty(), "{} is in pieces", map[id].name);
            let bordering: BTreeSet<_> = map.neighbours(id).collect();
            assert!(bordering == touched || (recipe.ranges > 0 && bordering.is_subset(&touched)));
            assert!(map[id].borders.is_sorted_by(|a, b| a.to < b.to));
            assert!(map[id].borders.iter().all(|border| map.border(border.to, id) == Some(border.kind)));
        }
    }
}

#[test]
fn the_mainland_has_its_size_and_is_joined_without_its_wastes() {
    for (_, recipe, map) in MAPS.iter() {
        assert_eq!(mainland(map).len(), usize::from(recipe.per_player) * map.starts.len());
        assert!(is_joined(map, mainland(map)));
    }
}

#[test]
fn names_are_short_plain_and_unique() {
    for (.., map) in MAPS.iter() {
        let names: BTreeSet<_> = map.territories.iter().map(|at| at.name.to_lowercase().replace(' ', "")).collect();
        assert_eq!(names.len(), map.territories.len());
        for territory in &map.territories {
            let (name, sea) = (&territory.name, territory.terrain.is_sea());
            assert!(name.chars().all(|c| c.is_ascii_alphabetic() || (sea && c == ' ')), "{name}");
            assert!((3..=if sea { 12 } else { 10 }).contains(&name.len()), "{name}");
        }
        let openings: BTreeSet<_> = names.iter().map(|name| &name[..3]).collect();
        assert!(names.len() > 110 || openings.len() == names.len(), "{names:?}");
    }
}

#[test]
fn rivals_are_near_but_not_too_near_and_have_similar_room() {
    for (kind, recipe, map) in MAPS.iter() {
        let (players, steps) = (map.starts.len(), Vec::from_iter(map.starts.iter().map(|&at| map.steps_by_land(at))));
        for from in &steps {
            let nearest = map.starts.iter().map(|rival| from[rival]).filter(|&steps| steps > 0).min().unwrap();
            let farthest = u32::from(recipe.capital_distance) + if players <= 8 { 1 } else { 2 };
            assert!((3..=farthest).contains(&nearest), "{kind}, {players}: {nearest}");
        }
        let mut room = vec![0.0; players];
        for id in mainland(map) {
            let worth = if map.starts.contains(&id) || map[id].has(Trait::SupplyCenter) { 2.0 } else { 1.0 };
            let least = steps.iter().map(|from| from[&id]).min().unwrap();
            let nearest: Vec<_> = (0..players).filter(|&seat| steps[seat][&id] == least).collect();
            nearest.iter().for_each(|&seat| room[seat] += worth / nearest.len() as f64);
        }
        room.sort_by(f64::total_cmp);
        assert!(room[players - 1] / room[0] < if players <= 8 { 1.5 } else { 2.1 }, "{kind}: {room:?}");
    }
}

#[test]
fn homelands_are_whole_and_apart() {
    for (_, recipe, map) in MAPS.iter() {
        let held: BTreeSet<_> = map.homelands.iter().flatten().copied().collect();
        assert_eq!(held.len(), usize::from(recipe.homeland) * map.starts.len());
        assert!(held.is_subset(&mainland(map)));
        for (land, &capital) in map.homelands.iter().zip(&map.starts) {
            assert!(land[0] == capital && is_joined(map, land.iter().copied().collect()));
        }
    }
}

#[test]
fn a_third_of_the_regions_are_supply_centers_and_the_capitals_are_among_them() {
    for map in maps("supply-centers") {
        assert_eq!(map.with(Trait::SupplyCenter).count(), 3 * map.starts.len());
        assert_eq!(count(map, &map.starts, Trait::SupplyCenter), map.starts.len());
    }
}

/// A blind guess finds a capital one time in three. Each way of guessing ranks the centers and takes the top third,
/// and then the bottom third.
#[test]
fn secret_capitals_cannot_be_told_from_other_supply_centers() {
    type Clue = fn(&Map, TerritoryId) -> usize;
    let clues: [Clue; 5] = [
        |_, at| at.index(),
        |map, at| map.land_neighbours(at).count(),
        |map, at| map.steps_by_land(at).values().sum::<u32>() as usize,
        |map, at| map.neighbours(at).filter(|&next| map[next].has(Trait::SupplyCenter)).count(),
        |map, at| usize::from(map[at].has(Trait::Coastal)),
    ];
    let (recipe, players, games) = (recipes::named("supply-centers"), 2, 60);
    let mut hits = [[0; 2]; 5];
    for seed in 0..games {
        let map = generate(&recipe, players, bytes(players, seed));
        for (clue, hits) in clues.iter().zip(&mut hits) {
            let mut centers: Vec<_> = map.with(Trait::SupplyCenter).collect();
            centers.sort_by_key(|&at| clue(&map, at));
            for (guess, hits) in centers.chunks(players).step_by(2).zip(hits) {
                *hits += guess.iter().filter(|at| map.starts.contains(at)).count();
            }
        }
    }
    assert!(hits.as_flattened().iter().all(|&hits| hits * 100 < 45 * players * games), "{hits:?}");
}

#[test]
fn each_start_has_a_castle_two_settlements_and_its_share_of_neutral_ones() {
    for map in maps("long-winter") {
        for land in &map.homelands {
            assert!(map[land[0]].has(Trait::Castle) && count(map, land, Trait::Settlement) == 2);
        }
        let totals = [Trait::Castle, Trait::Settlement, Trait::Fortress].map(|site| map.with(site).count());
        assert_eq!(totals, [1, 5, 1].map(|each| each * map.starts.len()));
        assert!(map.territories.iter().all(|at| at.traits.iter().filter(|of| of.is_site()).count() <= 1));
        assert!(map.territories.iter().flat_map(|at| &at.borders).any(|border| border.kind == BorderKind::Pass));
        let terrains: BTreeSet<_> = map.territories.iter().map(|at| at.terrain).collect();
        assert_eq!(terrains.len(), 7, "{terrains:?}");
    }
}

#[test]
fn empires_have_ports_on_one_sea_and_equal_ratings() {
    for map in maps("ancients") {
        let seas: BTreeSet<_> = map.ids().filter(|&id| map[id].terrain.is_sea()).collect();
        assert!(is_joined(map, seas.clone()));
        for id in map.ids().filter(|&id| map[id].terrain.is_land()) {
            assert_eq!(map[id].has(Trait::Coastal), map.neighbours(id).any(|next| seas.contains(&next)));
            assert_eq!(map[id].has(Trait::Island), map.land_neighbours(id).next().is_none());
            assert!(map[id].has(Trait::Coastal) || !map[id].has(Trait::Port));
        }
        assert_eq!(count(map, &map.starts, Trait::Port), map.starts.len());
        let rating = |land: &Vec<_>| [Trait::Port, Trait::Fertile, Trait::FreshWater].map(|of| count(map, land, of));
        assert_eq!(map.homelands.iter().map(rating).collect::<BTreeSet<_>>().len(), 1);
        assert_eq!(map.with(Trait::Fort).count(), 3 * map.starts.len());
        assert!(map.with(Trait::Island).next().is_some());
        for terrain in [Terrain::Wild, Terrain::RoughSea] {
            assert!(map.territories.iter().any(|at| at.terrain == terrain));
        }
        assert!(map.territories.iter().flat_map(|at| &at.borders).any(|border| border.kind == BorderKind::River));
    }
}

#[test]
fn the_extremes_that_a_recipe_allows_give_whole_maps() {
    let busiest = "capital = ['port']\nranges = 20\nrivers = 20\nfresh-water = true\n\
        terrain = { lake = 15, mountains = 15, rocks = 80 }\nseas = { islands = 15, rough = 50 }";
    for (size, rest) in [(9, "homeland = 4"), (9, "homeland = 1\ndecoys = 2"), (20, "homeland = 4")] {
        let text = format!("[map.regions]\nper-player = {size}\ncapital-distance = 3\n{rest}\n{busiest}");
        for (players, seed) in (0..times()).flat_map(|seed| [(2, seed), (5, seed)]) {
            let map = generate(&recipes::parse(&text).unwrap(), players, bytes(players, seed));
            assert_eq!(BTreeSet::from_iter(&map.starts).len(), players);
            assert!(mainland(&map).len() == size * players && is_joined(&map, mainland(&map)));
        }
    }
}

#[test]
fn a_bad_recipe_is_refused_with_its_cause() {
    for (kind, from, to, blamed) in [
        ("supply-centers", "per-player = 9", "per-player = 8", "per-player is 8"),
        ("supply-centers", "capital-distance = 3", "capital-distance = 4", "capital-distance is 4"),
        ("supply-centers", "homeland = 1", "homeland = 0", "homeland is 0"),
        ("supply-centers", "homeland = 1", "homeland = 2", "decoys need"),
        ("supply-centers", "\"supply-center\"", "\"port\"", "ports need `seas`"),
        ("supply-centers", "\"supply-center\"", "\"island\"", "shape of the land"),
        ("supply-centers", "[map.regions]", "[map]\nland-per-player = 16\n[map.regions]", "just one of"),
        ("long-winter", "settlement = 2", "settlement = 3", "home asks for 3"),
        ("long-winter", "fortress = 1", "fortress = 7", "near asks for 10"),
        ("long-winter", "rocks =", "sea =", "use `seas`"),
        ("long-winter", "ranges =", "rangers =", "unknown field `rangers`"),
        ("ancients", "wild = 12", "wild = 255", "cannot be owned"),
    ] {
        let refusal = recipes::parse(&recipes::text(kind).replacen(from, to, 1)).unwrap_err();
        assert!(refusal.contains(blamed), "{refusal}");
    }
}
