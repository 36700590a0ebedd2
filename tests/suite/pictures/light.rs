//! A picture is light enough for a phone, loses nothing that shows, and keeps its names clear.

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Resolvers, Tree};
use warcouncil::internals::engine::ids::RealmId;
use warcouncil::internals::engine::map::Map;
use warcouncil::internals::engine::map::generate::generate;
use warcouncil::internals::present::picture::scene::*;
use warcouncil::internals::present::picture::{draw, png, svg};
use warcouncil::internals::present::theme::{NAMES, Theme};

use super::{Picture, keep, sample};
use crate::maps::recipes;

#[test]
fn a_players_map_for_six_is_at_most_300_kb_in_every_theme() {
    let (hexes, regions) = (sample::map(6, 1), generate(&recipes::named("long-winter"), 6, [3; 32]));
    // Regions are slow in a debug build, so only the busiest theme's are drawn.
    let maps = NAMES.map(|theme| (theme, &hexes, sample::private(&hexes)));
    for (theme, map, scene) in maps.into_iter().chain([("city", &regions, sample::campaign(&regions, false))]) {
        let png = draw(&Map { theme: Some(Theme::choosing(theme)), ..map.clone() }, &scene).unwrap();
        keep(&format!("{theme}-{}", map.territories.len()), &png);
        assert!(png.len() <= 300_000, "{theme}: {} bytes", png.len());
    }
}

#[test]
fn the_palette_is_within_a_shade_of_full_colour() {
    let map = sample::map(3, 1);
    let tree = Tree::from_str(&svg(&map, &sample::private(&map)).unwrap(), &Options::default(), &Resolvers::default());
    let (tree, size) = tree.map(|tree| (tree.clone(), tree.size().to_int_size())).unwrap();
    let mut full = Pixmap::new(size.width(), size.height()).unwrap();
    resvg::render(&tree, Transform::identity(), &mut full.as_mut());
    let saved = Picture::decode(&png(&full).unwrap());
    let errors = || full.data().iter().zip(&saved.rgba).map(|(full, saved)| u64::from(full.abs_diff(*saved)));
    let mean_square = errors().map(|error| error * error).sum::<u64>() as f64 / (0.75 * saved.rgba.len() as f64);
    let decibels = 10.0 * (255.0 * 255.0 / mean_square).log10();
    assert!(decibels > 40.0 && errors().max().unwrap() < 80, "{decibels} dB, and {:?} at worst", errors().max());
}

#[test]
fn no_arrow_covers_a_name() {
    // Names have a colour that nothing else has.
    let map = Map { theme: Some("palette.label = '#00ff00'".into()), ..sample::map(2, 1) };
    let letters = |scene: &Scene| {
        let is_letter = |pixel: &&[u8]| pixel[0] < 30 && pixel[1] > 235 && pixel[2] < 30;
        let picture = Picture::of(&map, scene);
        picture.rgba[..4 * picture.width * picture.width].chunks(4).filter(is_letter).count()
    };
    let steps = map.ids().flat_map(|from| map.land_neighbours(from).map(move |to| vec![from, to]));
    let arrows = steps.map(|path| Arrow { path, stroke: Stroke::Move }).collect();
    let (clear, crossed) = (letters(&sample::bare(&map)), letters(&Scene { arrows, ..sample::bare(&map) }));
    assert!(clear > 5000 && crossed * 100 > clear * 93, "{crossed} of {clear} pixels are left");
}

#[test]
fn changes_places_worth_teams_and_colours_each_show() {
    let map = sample::map(2, 1);
    let (at, mut base) = (map.starts[0].index(), sample::bare(&map));
    base.tiles[at].owner = Some(RealmId(0));
    let badge = |symbol: &str| vec![Badge { name: "Forge".into(), symbol: symbol.into() }];
    let mut scenes = vec![base; 7];
    scenes[1].tiles[at].changed = true;
    scenes[2].tiles[at].places = badge("factory");
    scenes[3].tiles[at].places = badge("\"><script>");
    scenes[4].tiles[at].worth = Some(3);
    scenes[5].realms[0].colour = Some(6);
    scenes[6].realms[0].team = Some(("Crown".into(), 2));
    let pictures: Vec<_> = scenes.iter().map(|scene| Picture::of(&map, scene)).collect();
    let above_legend = 4 * pictures[0].width * (pictures[0].height - pictures[0].width / 5);
    for (n, picture) in pictures.iter().enumerate().skip(1) {
        assert!(!super::is_alike(&picture.rgba[..above_legend], &pictures[0].rgba[..above_legend]), "scene {n}");
    }
}
