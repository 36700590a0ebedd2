//! Maps as pictures. docs/pictures.md says how to read one.
//!
//! A picture is a heading, the map and a legend. The map is five layers, of which three depend only on the terrain and
//! are kept between pictures: the ground, then fog and realms, then rivers and mountains, then the pieces, then names.

mod alt;
mod atlas;
mod backdrop;
mod bitmap;
mod canvas;
mod film;
mod frame;
mod grid;
mod heraldry;
mod holdings;
mod indexed;
mod label_band;
mod labels;
mod lanes;
mod legend;
mod lettering;
pub mod photo;
mod pieces;
mod pins;
mod regions;
pub mod scene;
mod skirmish;
mod spans;
mod sprite;
mod streets;
mod symbol;
mod terrain;
mod tile_layout;
mod tint;

use anyhow::{Context, Result, ensure};
use resvg::tiny_skia::{IntSize, Pixmap, PixmapMut};

pub use self::alt::alt_text;
use self::atlas::Atlas;
use self::canvas::Canvas;
pub use self::film::film;
use self::frame::Frame;
pub use self::heraldry::emblem_in;
pub use self::indexed::png;
use self::scene::Scene;
pub use self::skirmish::{draw_skirmish, skirmish_alt_text};
use crate::engine::map::Map;

/// In bytes: what loads at once on a phone.
const LIGHT: usize = 300_000;

/// The name of the file that [`draw`] makes. A club's picture would be ten times the size as a PNG.
pub fn file_name(map: &Map) -> &'static str {
    if map.picture.is_some() { "map.jpg" } else { "map.png" }
}

/// Frees all that is kept between pictures.
pub fn forget() {
    backdrop::forget();
    sprite::forget();
}

/// Draws a scene on its map. It takes tens of milliseconds, so call it off the async threads.
///
/// Fails if the map has no hexes or the scene was made for another map.
pub fn draw(map: &Map, scene: &Scene) -> Result<Vec<u8>> {
    draw_as(map, scene, map.picture.is_some())
}

pub fn draw_as(map: &Map, scene: &Scene, jpeg: bool) -> Result<Vec<u8>> {
    let picture = paint(map, scene, true)?;
    if !jpeg {
        return png(&picture);
    }
    let mut bytes = photo::jpeg(&picture, 85)?;
    for quality in [70, 55, 40] {
        if bytes.len() > LIGHT {
            bytes = photo::jpeg(&picture, quality)?;
        }
    }
    Ok(bytes)
}

/// Without the `keys` to its symbols, every picture of one map is the same size.
fn paint(map: &Map, scene: &Scene, keys: bool) -> Result<Pixmap> {
    let count = map.territories.len();
    let paths = scene.arrows.iter().flat_map(|arrow| &arrow.path);
    let mut places = scene.tokens.iter().map(|token| &token.at).chain(paths);
    ensure!(scene.tiles.len() == count && places.all(|at| at.index() < count), "the scene is for another map");

    let atlas = Atlas::new(map);
    let frame = Frame::choose(&atlas, scene)?;
    let backdrop = backdrop::fetch(&atlas, &frame, scene.season)?;
    let keys = if keys { legend::keys(&atlas, &frame, scene) } else { Vec::new() };
    let (heading, legend) = (legend::heading(&atlas, scene), legend::legend(&atlas, keys, scene));
    let (theme, (width, height)) = (&atlas.theme, frame.pixels());
    let rows = heading.rows(width) + height + legend.rows(width);
    let mut picture = Vec::with_capacity((4 * width * rows) as usize);
    heading.append(theme, &mut picture, width)?;
    let top = picture.len();
    picture.extend(backdrop.ground.data());
    backdrop.stencil.tint(&mut picture[top..], &atlas, scene);
    let middle = &mut PixmapMut::from_bytes(&mut picture[top..], width, height).context("the picture has no area")?;
    holdings(&atlas, &frame, scene).paint(theme, middle, frame.transform())?;
    backdrop.features.lay(middle);
    pieces::layer(&atlas, &frame, scene).paint(theme, middle, frame.transform())?;
    backdrop.labels.lay(middle);
    if scene.grid {
        grid::layer(&atlas, &frame).paint(theme, middle, frame.transform())?;
    }
    legend.append(theme, &mut picture, width)?;
    IntSize::from_wh(width, rows).and_then(|size| Pixmap::from_vec(picture, size)).context("the picture has no area")
}

/// The same picture as one SVG, for the benchmark to draw with nothing kept.
#[cfg(feature = "internals")]
pub fn svg(map: &Map, scene: &Scene) -> Result<String> {
    let atlas = Atlas::new(map);
    let frame = Frame::choose(&atlas, scene)?;
    let ((width, height), mut whole) = (frame.pixels(), String::new());
    let top = legend::heading(&atlas, scene).place(&atlas.theme, &mut whole, width, 0);
    let [ground, features, labels] = backdrop::layers(&atlas, &frame, scene.season);
    let (tints, pieces) = (tint::layer(&atlas, &frame, scene), pieces::layer(&atlas, &frame, scene));
    for layer in [ground, tints, holdings(&atlas, &frame, scene), features, pieces, labels] {
        whole += &layer.svg(frame.transform().post_translate(0.0, top as f32));
    }
    let legend = legend::legend(&atlas, legend::keys(&atlas, &frame, scene), scene);
    let bottom = legend.place(&atlas.theme, &mut whole, width, top + height);
    let sized = format!("<svg width=\"{width}\" height=\"{bottom}\"");
    Ok(canvas::document(&atlas.theme, &whole).replacen("<svg", &sized, 1))
}

/// Every name in a picture's legend, for the test that none is another theme's.
#[cfg(feature = "internals")]
pub fn legend_names(map: &Map, scene: &Scene) -> Result<Vec<String>> {
    let atlas = Atlas::new(map);
    Ok(legend::keys(&atlas, &Frame::choose(&atlas, scene)?, scene).into_iter().map(|(_, name)| name).collect())
}

fn holdings(atlas: &Atlas, frame: &Frame, scene: &Scene) -> Canvas {
    match (&atlas.outlines, &atlas.pins) {
        (Some(outlines), _) => regions::holdings::layer(atlas, outlines, frame, scene),
        (_, Some(pins)) => pins.holdings(atlas, frame, scene),
        _ => holdings::layer(atlas, frame, scene),
    }
}

/// A scene as a JPEG of at most so many bytes.
pub fn still(map: &Map, scene: &Scene, bytes: usize) -> Result<Vec<u8>> {
    photo::squeeze(&paint(map, scene, true)?, 1600, bytes)
}
