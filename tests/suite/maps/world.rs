//! The built-in world, and the starts that are dealt on it.

use std::collections::BTreeSet;

use warcouncil::internals::engine::ids::TerritoryId;
use warcouncil::internals::engine::map::generate::generate;
use warcouncil::internals::engine::map::{BorderKind, Map, Trait, file};

use super::regions::touching;
use super::{bytes, is_joined, recipes, times};

/// The classic board's connections, each once.
const BOARD: &str = "\
Alaska: Northwest Territory, Alberta, Kamchatka
Northwest Territory: Alberta, Ontario, Greenland
Greenland: Ontario, Quebec, Iceland
Alberta: Ontario, Western United States
Ontario: Quebec, Western United States, Eastern United States
Eastern United States: Quebec, Western United States, Central America
Central America: Western United States, Venezuela
Brazil: Venezuela, Peru, Argentina, North Africa
Peru: Venezuela, Argentina
Great Britain: Iceland, Scandinavia, Northern Europe, Western Europe
Scandinavia: Iceland, Northern Europe, Ukraine
Northern Europe: Ukraine, Southern Europe, Western Europe
Southern Europe: Western Europe, Ukraine, Middle East, Egypt, North Africa
Ukraine: Ural, Afghanistan, Middle East
North Africa: Western Europe, Egypt, East Africa, Congo
East Africa: Egypt, Middle East, Congo, South Africa, Madagascar
South Africa: Congo, Madagascar
Ural: Siberia, China, Afghanistan
Siberia: Yakutsk, Irkutsk, Mongolia, China
Kamchatka: Yakutsk, Irkutsk, Mongolia, Japan
Irkutsk: Yakutsk, Mongolia
Mongolia: China, Japan
Middle East: Egypt, Afghanistan, India
China: Afghanistan, India, Siam
India: Afghanistan, Siam
Indonesia: Siam, New Guinea, Western Australia
New Guinea: Western Australia, Eastern Australia
Western Australia: Eastern Australia";

fn world() -> Map {
    file::read(file::BUILT_IN[0].1).unwrap()
}

fn names(map: &Map, ids: impl Iterator<Item = TerritoryId>) -> Vec<&str> {
    ids.map(|id| map[id].name.as_str()).collect()
}

#[test]
fn it_has_the_boards_connections_and_continents() {
    let map = world();
    let lines = BOARD.lines().filter_map(|line| line.split_once(": "));
    let board: BTreeSet<_> = lines.flat_map(|(a, rest)| rest.split(", ").map(move |b| (a.min(b), a.max(b)))).collect();
    assert_eq!((map.territories.len(), board.len()), (42, 83));
    let ends = |id| names(&map, map.neighbours(id)).into_iter().map(move |other| (id, other));
    let drawn: Vec<_> = map.ids().flat_map(ends).map(|(id, other)| (map[id].name.as_str(), other)).collect();
    assert_eq!(drawn.len(), 2 * 83);
    assert_eq!(drawn.into_iter().map(|(a, b)| (a.min(b), a.max(b))).collect::<BTreeSet<_>>(), board);

    let continents: Vec<_> = map.continents.iter().map(|of| (&*of.name, of.territories.len(), of.bonus)).collect();
    let americas = [("North America", 9, 5), ("South America", 4, 2)];
    assert_eq!(
        continents,
        [&[("Africa", 6, 3), ("Asia", 12, 7), ("Australia", 4, 2), ("Europe", 7, 5)], &americas[..]].concat()
    );
}

#[test]
fn land_borders_are_just_where_the_drawing_touches() {
    let map = world();
    for (id, touched) in map.ids().zip(touching(&map)) {
        assert_eq!(map.land_neighbours(id).collect::<BTreeSet<_>>(), touched, "{}", map[id].name);
        assert!(map.sea_routes(id).all(|to| map[to].has(Trait::Coastal)));
        assert!(map[id].along_coast.iter().all(|to| touched.contains(to) && map[*to].along_coast.contains(&id)));
    }
    assert_eq!(names(&map, map.ids().filter(|&id| !map[id].has(Trait::Coastal))), ["Irkutsk", "Afghanistan"]);
    let islands = ["Greenland", "Iceland", "Great Britain", "Madagascar", "Japan", "Indonesia", "New Guinea"];
    assert_eq!(names(&map, map.with(Trait::Island)), islands);
    let china = map.territories.iter().find(|at| at.name == "China").unwrap();
    assert_eq!(names(&map, china.along_coast.iter().copied()), ["Mongolia", "Siam"]);
}

#[test]
fn every_count_of_players_up_to_the_most_gets_whole_homelands() {
    for (size, straits, most) in [(3, false, 11), (4, false, 8), (5, false, 6), (6, false, 5), (3, true, 13)] {
        let text = format!("[map.drawn]\nfile = 'world'\nhomeland = {size}\nstraits = {straits}");
        let recipe = recipes::parse(&text).unwrap();
        assert_eq!(recipe.most_players(), most, "{text}");
        for (players, seed) in (0..times()).flat_map(|seed| (2..=most).map(move |players| (players, seed))) {
            let map = generate(&recipe, players, bytes(players, seed));
            assert_eq!(map.starts.len(), players);
            assert_eq!(map.homelands.iter().flatten().collect::<BTreeSet<_>>().len(), size * players);
            for (land, &capital) in map.homelands.iter().zip(&map.starts) {
                assert!(land[0] == capital && is_joined(&map, land.iter().copied().collect()));
                assert!(land.iter().all(|at| map.steps_by_land(capital).contains_key(at)));
                assert!(straits || map[capital].has(Trait::Coastal));
                assert!(map.neighbours(capital).all(|next| !map.starts.contains(&next)));
                let mut beside = land.iter().flat_map(|&at| map.neighbours(at)).filter(|at| !land.contains(at));
                let roomy = size * players <= 12;
                assert!(!roomy || beside.all(|at| !map.homelands.concat().contains(&at)), "{text}, {players}");
            }
        }
    }
}

#[test]
fn deals_vary_and_share_out_resources_and_strong_neutrals() {
    let (recipe, mut capitals) = (recipes::named("nations"), BTreeSet::new());
    for seed in 0..10 {
        let map = generate(&recipe, 4, bytes(4, seed));
        capitals.extend(map.starts.clone());
        for land in &map.homelands {
            assert_eq!(land.iter().filter(|&&at| map[at].has(Trait::Resources)).count(), 2);
            assert!(land.iter().all(|&at| !map[at].has(Trait::Strong)));
        }
        assert_eq!(map.with(Trait::Strong).count(), 7);
    }
    assert!(capitals.len() > 12, "{capitals:?}");
}

#[test]
fn theatres_get_half_the_starts_each() {
    let recipe = recipes::named("napoleonic-continents");
    for players in 2..=recipe.most_players().max(6) {
        let map = generate(&recipe, players, bytes(players, 1));
        let theatre = |&at: &TerritoryId| map.continent(at).unwrap().theatre.unwrap();
        assert_eq!(map.starts.iter().filter(|at| theatre(at) == 1).count(), players / 2);
        assert!(map.homelands.iter().all(|land| land.iter().all(|at| theatre(at) == theatre(&land[0]))));
        assert!(map.territories.iter().flat_map(|at| &at.borders).all(|border| border.kind != BorderKind::SeaRoute));
        assert_eq!(map.steps_by_land(map.starts[0]).len(), 42);
    }
}

#[test]
fn a_bad_recipe_is_refused_with_its_cause() {
    for (rest, blamed) in [
        ("file = 'wrold'\nhomeland = 3", "did you mean `world`"),
        ("file = 'world'\nhomeland = 0", "homeland is 0"),
        ("file = 'world'\nhomeland = 3\ntheatres = [['Europa'], ['Asia']]", "did you mean `Europe`"),
        ("file = 'world'\nhomeland = 3\ntheatres = [['Asia'], ['Asia']]", "Asia twice"),
        ("file = 'world'\nhomeland = 5\ntheatres = [['Asia'], ['Australia']]", "no room for 2 homelands of 5"),
        ("file = 'world'\nhomeland = 3\nneutrals = { strong = 101 }", "neutrals asks for 101"),
    ] {
        let refusal = recipes::parse(&format!("[map.drawn]\n{rest}")).unwrap_err();
        assert!(refusal.contains(blamed), "{refusal}");
    }
}
