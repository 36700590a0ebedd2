//! How long maps take to generate and to draw.

#[allow(dead_code)]
#[path = "../tests/suite/pictures/sample.rs"]
mod sample;
mod timing;

use std::hint::black_box;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Resolvers, Tree};
use timing::{cpu, medians};
use warcouncil::internals::engine::ids::RealmId;
use warcouncil::internals::present::picture::{draw, forget, png, svg};

fn milliseconds<T>(work: impl FnOnce() -> T) -> f64 {
    cpu(|| drop(black_box(work()))).as_secs_f64() * 1000.0
}

/// Both sides end with the same PNG encoder. The SVG is written beforehand, with its text as outlines already.
fn against_resvg() {
    let map = (0..=255).map(|seed| sample::map(6, seed)).find(|map| map.territories.len() == 150).unwrap();
    let scene = sample::private(&map);
    let text = svg(&map, &scene).unwrap();
    let afresh = || {
        let tree = Tree::from_str(&text, &Options::default(), &Resolvers::default()).unwrap();
        let size = tree.size().to_int_size();
        let mut pixels = Pixmap::new(size.width(), size.height()).unwrap();
        resvg::render(&tree, Transform::identity(), &mut pixels.as_mut());
        png(&pixels).unwrap()
    };
    // No two pictures are alike, and what is kept must not hide that: each has a new turn in its heading, a realm with a
    // new name, another reader marked in its legend, and a territory that has changed hands.
    let land: Vec<_> = map.ids().filter(|&at| map[at].terrain.is_land()).collect();
    let mut drawn = 0;
    let mut next = || {
        let mut scene = scene.clone();
        drawn += 1;
        scene.subtitle = format!("Turn {drawn} · Redmarch");
        scene.realms[1].name = format!("Bluewater {drawn}");
        scene.reader = Some(RealmId((drawn % 6) as u8));
        let tile = &mut scene.tiles[land[drawn % land.len()].index()];
        (tile.owner, tile.changed) = (Some(RealmId((drawn / land.len() % 6) as u8)), true);
        scene
    };
    let [first, kept, theirs] = medians(41, || {
        forget();
        let first = milliseconds(|| draw(&map, &next()).unwrap());
        [first, milliseconds(|| draw(&map, &next()).unwrap()), milliseconds(afresh)]
    });
    println!("A player's map of 150 hexes is {} kB", draw(&map, &scene).unwrap().len() / 1000);
    println!("  the same SVG afresh with resvg {theirs:6.1} ms");
    println!("  as the bot draws it            {kept:6.1} ms, {:.3} of that", kept / theirs);
    println!("  with nothing kept              {first:6.1} ms, {:.3} of that", first / theirs);
}

fn main() {
    against_resvg();
    for (players, whose) in [(7, "private"), (40, "private"), (40, "public")] {
        let map = sample::map(players, 1);
        let scene = if whose == "public" { sample::public(&map) } else { sample::private(&map) };
        let mut seed = 0;
        let [first, kept, generated] = medians(9, || {
            forget();
            seed += 1;
            let drawing = || milliseconds(|| draw(&map, &scene).unwrap());
            [drawing(), drawing(), milliseconds(|| sample::map(players, seed))]
        });
        let hexes = map.territories.len();
        println!("{whose}, {hexes} hexes: first {first:.0} ms, then {kept:.0} ms; generated in {generated:.1} ms");
    }
}
