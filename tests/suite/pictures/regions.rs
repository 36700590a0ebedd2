//! Pictures of region maps and of maps from files.

use std::collections::BTreeSet;

use warcouncil::internals::engine::ids::RealmId;
use warcouncil::internals::engine::map::generate::generate;
use warcouncil::internals::engine::map::{Map, Trait, file};
use warcouncil::internals::present::picture::scene::*;
use warcouncil::internals::present::picture::{alt_text, draw};

use super::sample::{bare, campaign};
use super::{Picture, keep};
use crate::maps::{files, recipes};

const SEASONS: [Season; 4] = [Season::Spring, Season::Summer, Season::Autumn, Season::Winter];

fn map(kind: &str, players: usize) -> Map {
    generate(&recipes::named(kind), players, [players as u8; 32])
}

/// The larger maps are slow in a debug build, so they are drawn only when `PICTURES` asks to keep them.
#[test]
fn the_region_gallery_is_small_enough_to_send() {
    let counts: &[_] = if std::env::var_os("PICTURES").is_some() { &[2, 4, 8, 40] } else { &[2] };
    for kind in ["supply-centers", "long-winter", "ancients", "nations"] {
        for (&players, season) in counts.iter().zip(SEASONS.into_iter().rev()) {
            let map = map(kind, players.min(recipes::named(kind).most_players()));
            for (name, fog) in [("open", false), ("fog", true)] {
                let (season, reader) =
                    ((kind != "supply-centers").then_some(season), (fog || players < 40).then_some(RealmId(0)));
                let png = draw(&map, &Scene { season, reader, ..campaign(&map, fog) }).unwrap();
                keep(&format!("{kind}-{players}-{name}"), &png);
                let Picture { width, height, .. } = Picture::decode(&png);
                assert!((960..=2400).contains(&width) && height < 2 * width, "{width} by {height}");
                assert!(png.len() < 8 << 20, "{kind}, {players}: {} bytes", png.len());
            }
        }
    }
}

#[test]
fn a_picture_gives_away_no_start_and_no_site_that_the_scene_leaves_out() {
    let map = map("long-winter", 2);
    let mut blank = Map { starts: Vec::new(), homelands: Vec::new(), ..map.clone() };
    blank.territories.iter_mut().for_each(|at| at.traits.retain(|&of| of == Trait::Coastal));
    let scene = bare(&map);
    assert!(draw(&map, &scene).unwrap() == draw(&blank, &scene).unwrap());
    assert_eq!(alt_text(&map, &scene), alt_text(&blank, &scene));
}

#[test]
fn seasons_holdings_and_traits_each_change_the_map_itself() {
    let map = file::read(files::example(0)).unwrap();
    let base = Scene { reader: Some(RealmId(0)), ..bare(&map) };
    let mut cases = vec![(map.clone(), base.clone())];
    cases.extend(SEASONS.map(|season| (map.clone(), Scene { season: Some(season), ..base.clone() })));
    let mut tiles = vec![Tile { owner: Some(RealmId(0)), ..Tile::default() }];
    tiles.extend([Haze::Remembered, Haze::Unseen].map(|haze| Tile { haze, ..Tile::default() }));
    for tile in tiles {
        cases.push((map.clone(), base.clone()));
        cases.last_mut().unwrap().1.tiles[0] = tile;
    }
    for of in [Trait::Port, Trait::Fertile, Trait::FreshWater, Trait::Resources, Trait::SupplyCenter] {
        cases.push((map.clone(), base.clone()));
        cases.last_mut().unwrap().0.territories[0].traits.insert(of);
    }
    let mut seen = BTreeSet::new();
    for (n, (map, scene)) in cases.iter().enumerate() {
        let mut picture = Picture::of(map, scene);
        // The heading and the map, short of the legend.
        picture.rgba.truncate(4 * picture.width * picture.width * 3 / 4);
        assert!(seen.insert(picture.rgba), "case {n} looks like an earlier one");
    }
}

#[test]
fn any_map_file_can_be_drawn() {
    let holed = "drawing = '''aaaaa.b\naa.aa..\naacaa.a\naaaaa..'''\nborders.straits = [['A', 'B'], ['C', 'B']]\n\
        territories = { A.key = 'a', B.key = 'b', C.key = 'c' }";
    let barred = format!(
        "{}passes = [['B2', 'B3']]\nimpassable = [['D2', 'D3']]\nsea-routes = [['B3', 'E3']]",
        files::example(1)
    );
    for (n, text) in [files::example(0), holed, &barred].into_iter().enumerate() {
        let map = file::read(text).unwrap();
        let png = draw(&map, &bare(&map)).unwrap();
        keep(&format!("file-{n}"), &png);
        assert!(Picture::decode(&png).width >= 960);
    }
}

#[test]
fn alt_text_gives_strengths_garrisons_troubles_and_the_season() {
    let map = map("supply-centers", 2);
    let text = alt_text(&map, &Scene { season: Some(Season::Winter), ..campaign(&map, false) });
    let [own, rival] = [0, 1].map(|seat| &map[map.starts[seat]].name);
    for expected in [
        "Redmarch. Winter.".to_owned(),
        format!("banner 1 of 3000 at {own}"),
        format!("Troubles: revolt at {}", map.territories[0].name),
        format!("Your land: {own} capital supply center"),
        "garrison 500".to_owned(),
        format!("{rival} (The Azure League)"),
    ] {
        assert!(text.contains(&expected), "{expected:?} is not in {text:?}");
    }
}
