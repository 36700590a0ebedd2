//! Map pictures and their descriptions. `PICTURES=some/folder` keeps the gallery, to be looked at.

mod light;
mod photos;
mod regions;
pub mod sample;

use std::collections::BTreeSet;
use std::io::Cursor;

use sample::{MARKS, banner, bare, private, public};
use warcouncil::internals::engine::ids::{RealmId, TerritoryId};
use warcouncil::internals::engine::map::generate::{Hexes, Recipe, generate};
use warcouncil::internals::engine::map::{BorderKind, Map};
use warcouncil::internals::present::picture::scene::*;
use warcouncil::internals::present::picture::{alt_text, draw, emblem_in};

const AWKWARD: [&str; 9] = [
    "</text><script>alert(1)</script> & \"'",
    "<image href='picture.png'/>]]>&amp;",
    "\0\u{7}\n\t\u{202e}\u{ffff}",
    "",
    "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW",
    "龍の王国 🐉",
    "مملكة الشمال ממלכה",
    "Z\u{301}\u{302}\u{303}\u{304}\u{305}\u{306}\u{307}\u{308}\u{323}\u{324}\u{325}\u{326} Королевство",
    "\u{200b}\u{200d}\u{fe0f}",
];

struct Picture {
    width: usize,
    height: usize,
    rgba: Vec<u8>,
}

impl Picture {
    fn decode(png: &[u8]) -> Self {
        let mut decoder = png::Decoder::new(Cursor::new(png));
        decoder.set_transformations(png::Transformations::ALPHA);
        let mut reader = decoder.read_info().unwrap();
        let mut rgba = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut rgba).unwrap();
        Self { width: info.width as usize, height: info.height as usize, rgba }
    }

    fn of(map: &Map, scene: &Scene) -> Self {
        Self::decode(&draw(map, scene).unwrap())
    }

    fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.rgba.chunks(4 * self.width)
    }
}

/// Each picture has a palette of its own, so one shade may come out a little differently in two.
fn is_alike(one: &[u8], other: &[u8]) -> bool {
    one.iter().zip(other).all(|(one, other)| one.abs_diff(*other) < 64)
}

fn keep(name: &str, png: &[u8]) {
    if let Some(folder) = std::env::var_os("PICTURES") {
        std::fs::write(std::path::Path::new(&folder).join(format!("{name}.png")), png).unwrap();
    }
}

/// Every mark, site and realm, a crowded hex, and names that are hard to set.
fn everything(map: &Map) -> Scene {
    let mut scene = private(map);
    scene.title = AWKWARD[0].into();
    for (realm, name) in scene.realms.iter_mut().zip(AWKWARD.iter().rev()) {
        realm.name = (*name).into();
    }
    scene.realms[1].out = true;
    for (id, mark) in map.ids().filter(|&id| map[id].terrain.is_land()).zip(MARKS.iter().cycle()) {
        scene.tiles[id.index()].marks.push(*mark);
    }
    scene.tokens.extend((0..9).map(|n| Token { shape: Shape::Fleet, ..banner(n % 5, TerritoryId(1)) }));
    scene
}

#[test]
fn the_gallery_is_upright_and_small_enough_to_send() {
    for players in [3, 8, 40] {
        let map = sample::map(players, 1);
        let mut scenes = vec![("public", public(&map)), ("private", private(&map))];
        if players == 8 {
            scenes.extend([("blind", bare(&map)), ("everything", everything(&map))]);
        }
        for (name, scene) in scenes {
            let png = draw(&map, &scene).unwrap();
            keep(&format!("{name}-{players}"), &png);
            let Picture { width, height, .. } = Picture::decode(&png);
            assert!((960..=2400).contains(&width) && (width..2 * width).contains(&height), "{width} by {height}");
            assert!(png.len() < 1 << 20, "{} bytes", png.len());
        }
    }
}

#[test]
fn the_largest_map_that_a_recipe_allows_can_be_sent() {
    let map = generate(&Recipe::Hexes(Hexes { land_per_player: 40, capital_distance: 7 }), 40, [1; 32]);
    let bytes = draw(&map, &Scene { reader: None, ..everything(&map) }).unwrap().len();
    assert!(bytes < 7 << 20, "{bytes} bytes");
}

#[test]
fn a_big_map_is_cropped_for_a_realm_but_not_for_the_public() {
    let map = sample::map(24, 1);
    let mut scene = private(&map);
    let own = Picture::of(&map, &scene);
    assert!(own.width < Picture::of(&map, &public(&map)).width);

    let capital = map[map.starts[0]].cells[0];
    let farthest = map.ids().max_by_key(|&id| (map[id].cells[0].0 - capital.0).abs()).unwrap();
    scene.tokens.push(banner(1, farthest));
    assert!(Picture::of(&map, &scene).rgba == own.rgba, "a distant rival is outside the frame");
    scene.tokens.push(banner(0, farthest));
    assert!(Picture::of(&map, &scene).width > own.width, "the reader's own force is always inside it");
}

#[test]
fn every_symbol_changes_the_map_itself() {
    let map = sample::map(2, 1);
    let by_river = |&id: &TerritoryId| map[id].borders.iter().any(|border| border.kind == BorderKind::River);
    let at = map.ids().find(by_river).unwrap();
    let base = Scene { reader: Some(RealmId(0)), ..bare(&map) };

    let mut tiles = vec![Tile::default(), Tile { owner: Some(RealmId(0)), ..Tile::default() }];
    tiles.extend(MARKS.map(|mark| Tile { marks: vec![mark], ..Tile::default() }));
    let sites = [Site::Capital, Site::City, Site::Fortress, Site::Village, Site::Castle, Site::Fort];
    tiles.extend(sites.map(|site| Tile { site: Some(site), ..Tile::default() }));
    tiles.extend([Haze::Remembered, Haze::Unseen].map(|haze| Tile { haze, ..Tile::default() }));
    tiles.extend([1, 2].map(|value| Tile { site: Some(Site::Castle), defence: Some(value), ..Tile::default() }));
    tiles.extend([Garrison::Seen, Garrison::Of(4)].map(|size| Tile { garrison: Some(size), ..Tile::default() }));
    let mut scenes = Vec::new();
    for tile in tiles {
        let mut scene = base.clone();
        scene.tiles[at.index()] = tile;
        scenes.push(scene);
    }
    let token = banner(0, at);
    for tokens in [
        vec![token.clone()],
        vec![token.clone(), banner(1, at)],
        vec![token.clone(); 5],
        vec![token.clone(); 6],
        vec![Token { shape: Shape::Fleet, ..token }],
        vec![Token { shape: Shape::Navy, ..token }],
        vec![Token { shape: Shape::Detachment, ..token }],
        vec![Token { strength: Some(2000), ..token }],
        vec![Token { number: Some(2), ..token }],
        vec![Token { fortified: true, ..token }],
        vec![Token { stale: true, ..token }],
    ] {
        scenes.push(Scene { tokens, ..base.clone() });
    }
    for stroke in [Stroke::Move, Stroke::Scout] {
        scenes.push(Scene { arrows: vec![Arrow { path: vec![at, map[at].borders[0].to], stroke }], ..base.clone() });
    }

    // Short of the legend, which would differ even if the symbol were missing from the map.
    let plain = Picture::of(&map, &base);
    let above_legend = 4 * plain.width * (plain.height - plain.width / 5);
    let mut seen = BTreeSet::new();
    for (n, scene) in scenes.iter().enumerate() {
        let mut picture = Picture::of(&map, scene);
        picture.rgba.truncate(above_legend);
        assert!(seen.insert(picture.rgba), "scene {n} looks like an earlier one");
    }
}

#[test]
fn the_legend_lists_only_what_is_in_use() {
    let map = sample::map(3, 1);
    assert!(Picture::of(&map, &bare(&map)).height < Picture::of(&map, &private(&map)).height);
}

#[test]
fn kept_terrain_carries_nothing_from_one_picture_to_the_next() {
    let map = sample::map(2, 9);
    let first = draw(&map, &public(&map)).unwrap();
    assert!(draw(&map, &private(&map)).unwrap() != first);
    assert!(draw(&map, &public(&map)).unwrap() == first);

    let mut wooded = map.clone();
    wooded.territories[map.starts[0].index()].forest = true;
    assert!(draw(&wooded, &public(&map)).unwrap() != first);
}

#[test]
fn users_text_stays_inside_its_margins() {
    let map = sample::map(2, 1);
    let plain = Picture::of(&map, &bare(&map));
    let (margin, heading, legend) = (4 * plain.width / 50, plain.width / 8, plain.height - plain.width / 5);
    for text in AWKWARD {
        let realms = vec![RealmKey { name: text.into(), ..RealmKey::default() }; 2];
        let picture = Picture::of(&map, &Scene { title: text.into(), subtitle: text.into(), realms, ..bare(&map) });
        assert_eq!((picture.width, picture.height), (plain.width, plain.height));
        for (y, (row, expected)) in picture.rows().zip(plain.rows()).enumerate() {
            let right = row.len() - margin;
            let margins = [0..margin, right..row.len()];
            assert!(margins.into_iter().all(|part| is_alike(&row[part.clone()], &expected[part])), "{text:?}, row {y}");
            assert!(is_alike(row, expected) || !(heading..legend).contains(&y), "{text:?}, row {y}");
        }
    }
}

#[test]
fn markup_and_missing_letters_are_drawn_as_text() {
    let map = sample::map(2, 1);
    let titled = |title: &str| draw(&map, &Scene { title: title.into(), ..bare(&map) }).unwrap();
    let titles = ["", "War", "<tspan>War</tspan>", "&", "&amp;", "北京", "東京", "🐉"];
    assert_eq!(BTreeSet::from(titles.map(titled)).len(), titles.len());
    // A name keeps its script, and a word is never in two.
    assert!(titled("日本") != titled("Ri Ben") && titled("魏") != titled("衛"));
    assert!(titled("لاہور") == titled("لاهور"));
}

#[test]
fn a_scene_for_another_map_is_refused() {
    let mut map = sample::map(2, 1);
    assert!(draw(&map, &bare(&sample::map(3, 1))).is_err());
    let astray = Scene { tokens: vec![banner(0, TerritoryId(999))], ..bare(&map) };
    assert!(draw(&map, &astray).is_err());
    assert!(alt_text(&map, &astray).contains("an unknown place"));
    map.territories.iter_mut().for_each(|territory| territory.cells.clear());
    assert!(draw(&map, &bare(&map)).is_err());
}

#[test]
fn forty_realms_have_forty_charges() {
    let charges: BTreeSet<String> =
        (0..40).map(|seat| emblem_in(RealmId(seat), seat.into()).chars().skip(1).collect()).collect();
    assert_eq!(charges.len(), 40);
    assert_eq!(emblem_in(RealmId(0), 0), "🟥⭐");
}

#[test]
fn alt_text_tells_a_player_what_matters() {
    let map = sample::map(3, 1);
    let text = alt_text(&map, &private(&map));
    let capital = &map[map.starts[0]].name;
    let home: Vec<_> = map.neighbours(map.starts[0]).map(|id| &map[id].name).collect();
    for expected in [
        "Map of The War of the Sundered Isle. Turn 4 · Redmarch.".to_owned(),
        format!("Battles: {}. Sieges: {}.", home[0], home[5]),
        format!("Your forces: banner 1 at {capital}; banner 2 fortified at {}", home[0]),
        format!("move {capital} to {}", home[2]),
        format!("Other forces: The Azure League banner at {}", home[0]),
        format!("Your land: {capital} capital"),
        "Sunspire holds ".to_owned(),
    ] {
        assert!(text.contains(&expected), "{expected:?} is not in {text:?}");
    }
    assert!(!alt_text(&map, &public(&map)).contains("Your"));
}

#[test]
fn alt_text_fits_discords_limit_and_counts_what_it_leaves_out() {
    let map = sample::map(40, 1);
    let mut scene = everything(&map);
    scene.title = "🐉".repeat(500);
    scene.subtitle = scene.title.clone();
    let text = alt_text(&map, &scene);
    assert!(text.encode_utf16().count() <= 1024 && !text.contains(char::is_control), "{text}");
    assert!(text.contains(" more.") && text.contains("Your forces"), "{text}");
}

#[test]
fn what_is_kept_from_one_readers_picture_changes_nothing_in_the_next() {
    let map = sample::map(4, 1);
    let [first, second] = [0, 1].map(|seat| Scene { reader: Some(RealmId(seat)), ..sample::private(&map) });
    draw(&map, &first).unwrap();
    let after_another = draw(&map, &second).unwrap();
    warcouncil::internals::present::picture::forget();
    assert!(draw(&map, &second).unwrap() == after_another);
}
