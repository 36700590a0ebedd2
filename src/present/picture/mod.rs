//! Maps as PNG pictures. docs/pictures.md says how to read one.
//!
//! A picture is a heading, the map and a legend. The map is four layers, of which two depend only on the terrain and
//! are kept between pictures: the ground, then fog and realms, then rivers, mountains and labels, then the pieces.

mod alt;
mod atlas;
mod backdrop;
mod canvas;
mod frame;
mod heraldry;
mod holdings;
mod legend;
mod lettering;
mod pieces;
mod regions;
pub mod scene;
mod stand;
mod symbol;
mod terrain;

use anyhow::{Result, ensure};
use resvg::tiny_skia::{Pixmap, PixmapPaint, Transform};

pub use self::alt::alt_text;
use self::atlas::Atlas;
use self::frame::Frame;
pub use self::heraldry::emblem;
use self::scene::Scene;
use crate::engine::map::Map;

/// Draws a scene on its map. It takes tens of milliseconds, so call it off the async threads.
///
/// Fails if the map has no hexes or the scene was made for another map.
pub fn draw(map: &Map, scene: &Scene) -> Result<Vec<u8>> {
    let count = map.territories.len();
    let paths = scene.arrows.iter().flat_map(|arrow| &arrow.path);
    let mut places = scene.tokens.iter().map(|token| &token.at).chain(paths);
    ensure!(scene.tiles.len() == count && places.all(|at| at.index() < count), "the scene is for another map");

    let atlas = Atlas::new(map);
    let frame = Frame::choose(&atlas, scene)?;
    let backdrop = backdrop::fetch(&atlas, &frame, scene.season)?;
    let mut picture = backdrop.ground.clone();
    let holdings = match &atlas.outlines {
        Some(outlines) => regions::holdings::layer(&atlas, outlines, &frame, scene),
        None => holdings::layer(&atlas, &frame, scene),
    };
    holdings.paint(&mut picture, frame.transform())?;
    let over = PixmapPaint::default();
    picture.draw_pixmap(0, 0, backdrop.features.as_ref(), &over, Transform::identity(), None);
    pieces::layer(&atlas, &frame, scene).paint(&mut picture, frame.transform())?;

    let heading = legend::heading(scene, picture.width())?;
    let legend = legend::legend(&atlas, &frame, scene, picture.width())?;
    encode(&[heading, picture, legend])
}

/// Stacks opaque strips of one width into a PNG.
fn encode(strips: &[Pixmap; 3]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, strips[0].width(), strips.iter().map(Pixmap::height).sum());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&strips.each_ref().map(Pixmap::data).concat())?;
    writer.finish()?;
    Ok(bytes)
}
