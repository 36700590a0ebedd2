//! A campaign in mid-course, as its pictures show it. The benchmark draws it too.

use warcouncil::internals::engine::ids::{RealmId, TerritoryId};
use warcouncil::internals::engine::map::generate::{Hexes, Recipe, generate};
use warcouncil::internals::engine::map::{Map, Terrain};
use warcouncil::internals::present::picture::scene::*;

const NAMES: [&str; 8] = [
    "Redmarch",
    "The Azure League",
    "Sunspire",
    "Blackfen Horde",
    "Vael",
    "Emberhold",
    "Greenmantle",
    "The Pale Court",
];

pub const MARKS: [Mark; 13] = {
    use Mark::*;
    [Unexplored, Razed, Siege, Battle, Harbour, Road, Bridge, Ruins, Tower, Mine, Lair, Temple, Lizards]
};

pub fn map(players: usize, seed: u8) -> Map {
    generate(&Recipe::Hexes(Hexes { land_per_player: 16, capital_distance: 4 }), players, [seed; 32])
}

pub fn banner(realm: u8, at: TerritoryId) -> Token {
    Token { realm: RealmId(realm), at, ..Token::default() }
}

/// The terrain and the realms' names, with nothing on the map.
pub fn bare(map: &Map) -> Scene {
    Scene {
        title: "The War of the Sundered Isle".into(),
        subtitle: "Turn 4".into(),
        reader: None,
        realms: (0..map.starts.len()).map(|seat| RealmKey { name: NAMES[seat % 8].into(), out: false }).collect(),
        tiles: vec![Tile::default(); map.territories.len()],
        ..Scene::default()
    }
}

/// What everyone knows under fog: the owners and the capitals.
pub fn public(map: &Map) -> Scene {
    let mut scene = bare(map);
    scene.tiles.iter_mut().for_each(|tile| tile.haze = Haze::Unseen);
    for (realm, &capital) in (0..).map(RealmId).zip(&map.starts) {
        scene.tiles[capital.index()].site = Some(Site::Capital);
        for home in map.neighbours(capital) {
            for id in map.land_neighbours(home).filter(|id| id.0 % 4 == 0).chain([home, capital]) {
                scene.tiles[id.index()].owner = Some(realm);
            }
        }
    }
    scene
}

/// The first realm's own picture, with a battle, a siege and orders.
pub fn private(map: &Map) -> Scene {
    let reader = Some(RealmId(0));
    let mut scene = Scene { reader, subtitle: "Turn 4 · Redmarch".into(), ..public(map) };
    let held: Vec<_> = map.ids().filter(|id| scene.tiles[id.index()].owner == reader).collect();
    let seen: Vec<_> = held.iter().flat_map(|&id| map.neighbours(id)).collect();
    for id in map.ids() {
        let tile = &mut scene.tiles[id.index()];
        if seen.contains(&id) {
            tile.haze = Haze::Clear;
        } else if id.0 % 2 == 0 && map.neighbours(id).any(|next| seen.contains(&next)) {
            tile.haze = Haze::Remembered;
        } else {
            continue;
        }
        let Some(owner) = tile.owner else {
            tile.marks.extend(map[id].terrain.is_land().then_some(Mark::Unexplored));
            continue;
        };
        let sites = [Some(Site::Village), None, Some(Site::City), Some(Site::Fortress), None];
        tile.site = tile.site.or(sites[id.index() % 5]);
        if tile.site == Some(Site::City) && map[id].terrain == Terrain::Coast {
            tile.marks.push(Mark::Harbour);
        }
        if Some(owner) != reader && id.0 % 3 == 0 {
            scene.tokens.push(Token { stale: tile.haze == Haze::Remembered, ..banner(owner.0, id) });
        }
    }
    let home: Vec<_> = map.neighbours(map.starts[0]).collect();
    for (number, at) in (1..).zip([map.starts[0], home[0], home[3], home[5]]) {
        scene.tokens.push(Token { number: Some(number), fortified: number == 2, ..banner(0, at) });
    }
    for (at, mark) in [(home[0], Mark::Battle), (home[5], Mark::Siege)] {
        scene.tokens.push(banner(1, at));
        scene.tiles[at.index()].marks.push(mark);
    }
    scene.tiles[home[5].index()].site = Some(Site::Fortress);
    let sea = seen.iter().find(|&&id| map[id].terrain == Terrain::Sea);
    scene.tokens.extend(sea.map(|&at| Token { shape: Shape::Fleet, number: Some(1), ..banner(0, at) }));
    scene.arrows.push(Arrow { path: vec![map.starts[0], home[2]], stroke: Stroke::Move });
    let beyond = map.neighbours(home[3]).last();
    scene.arrows.extend(beyond.map(|to| Arrow { path: vec![home[3], to], stroke: Stroke::Scout }));
    scene
}
