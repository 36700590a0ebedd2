//! The tint of owners and fog on a hex map. It covers most of a picture, so the pixels of each hex are found once, and
//! tinted directly.

use std::ops::Range;

use super::atlas::{Atlas, Patch};
use super::canvas::channels;
#[cfg(feature = "internals")]
use super::canvas::{Canvas, polygon};
use super::frame::Frame;
use super::holdings::{shade, veil};
use super::scene::Scene;
use super::spans::spans;
use crate::engine::ids::TerritoryId;

/// Each run of pixels that lies in one hex.
pub struct Stencil(Vec<(Range<u32>, TerritoryId)>);

/// The colours over a hex, each with its opacity, from the lowest.
fn tints<'a>(atlas: &'a Atlas, scene: &'a Scene, id: TerritoryId) -> impl Iterator<Item = (&'a str, f32)> {
    let tile = &scene.tiles[id.index()];
    let owner = tile.owner.map(|owner| (atlas.heraldry(scene).land(owner), shade(atlas)));
    owner.into_iter().chain(veil(atlas, scene, tile.haze).map(|opacity| (atlas.theme.colour("fog"), opacity)))
}

impl Stencil {
    pub fn cut(atlas: &Atlas, frame: &Frame) -> Self {
        let of_hex = |patch: &Patch| {
            let id = patch.id;
            spans(&patch.outline(), frame.transform(), frame.pixels()).into_iter().map(move |span| (span, id))
        };
        let mut runs: Vec<_> = frame.hexes(atlas).flat_map(of_hex).collect();
        // Memory is quickest in order.
        runs.sort_unstable_by_key(|(span, _)| span.start);
        Self(runs)
    }

    pub fn tint(&self, pixels: &mut [u8], atlas: &Atlas, scene: &Scene) {
        let pixels = pixels.as_chunks_mut::<4>().0;
        let mix = |(colour, opacity): (&str, f32)| {
            let [red, green, blue] = channels(colour);
            (u32::from_le_bytes([red, green, blue, 255]), (opacity * 256.0) as u32)
        };
        let mixes: Vec<Vec<_>> = atlas.map.ids().map(|id| tints(atlas, scene, id).map(mix).collect()).collect();
        for (run, id) in &self.0 {
            for &(tint, share) in &mixes[id.index()] {
                // Two channels at a time, each with a byte to spare.
                let [even, odd] = [tint, tint >> 8].map(|pair| (pair & 0x00ff_00ff) * share + 0x0080_0080);
                for pixel in &mut pixels[run.start as usize..run.end as usize] {
                    let under = u32::from_le_bytes(*pixel);
                    let even = ((under & 0x00ff_00ff) * (256 - share) + even) >> 8 & 0x00ff_00ff;
                    let odd = ((under >> 8 & 0x00ff_00ff) * (256 - share) + odd) & 0xff00_ff00;
                    *pixel = (even | odd).to_le_bytes();
                }
            }
        }
    }
}

/// The same tints as shapes.
#[cfg(feature = "internals")]
pub fn layer(atlas: &Atlas, frame: &Frame, scene: &Scene) -> Canvas {
    let mut canvas = Canvas::new();
    for patch in frame.hexes(atlas) {
        for (colour, opacity) in tints(atlas, scene, patch.id) {
            canvas.add(
                polygon(&patch.outline(), colour).set("fill-opacity", opacity).set("shape-rendering", "crispEdges"),
            );
        }
    }
    canvas
}
