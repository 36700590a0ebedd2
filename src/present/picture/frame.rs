//! Which part of the map a picture shows, and in how many pixels.

use anyhow::{Context, Result};
use hexx::Vec2;
use resvg::tiny_skia::Transform;

use super::atlas::{Atlas, Patch, RADIUS};
use super::scene::{Haze, Scene};
use crate::engine::ids::{RealmId, TerritoryId};

/// Above this many hexes or regions, a whole map is too small to read on a phone, and a realm is shown its own part.
const CROP_ABOVE: usize = 250;
const CROP_ABOVE_REGIONS: usize = 100;
const NARROWEST: f32 = 960.0;
/// Pixels to the unit, at which the smallest names are still sharp when a phone zooms in on them.
const COARSEST: f32 = 0.72;
const SCALE_STEP: f32 = 0.04;
const LONGEST: f32 = 2400.0;

#[derive(Clone, Copy, PartialEq)]
pub struct Frame {
    pub corner: Vec2,
    pub size: Vec2,
    /// Pixels to the unit.
    scale: f32,
}

impl Frame {
    pub fn choose(atlas: &Atlas, scene: &Scene) -> Result<Self> {
        let whole = atlas.pins.as_ref().map(|pins| (Vec2::ZERO, pins.size));
        let held = bounds(atlas, |_| true, if whole.is_some() { 1.5 * RADIUS } else { RADIUS + 6.0 });
        let both = whole.into_iter().chain(held).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (mut low, mut high) = both.context("the map has no hexes to draw")?;
        if atlas.map.territories.len() > if atlas.hexes.is_empty() { CROP_ABOVE_REGIONS } else { CROP_ABOVE }
            && let Some((near, far)) = scene.reader.and_then(|reader| concern(atlas, scene, reader))
        {
            (low, high) = (low.max(near), high.min(far));
        }
        // Near enough to square that, with its heading and legend, the picture suits an upright phone.
        let size = high - low;
        let size = Vec2::new(
            size.x.max(size.y / if whole.is_some() { 2.0 } else { 1.25 }),
            size.y.max(
                size.x
                    * if whole.is_some() {
                        0.4
                    } else if atlas.outlines.is_some() {
                        0.66
                    } else {
                        0.8
                    },
            ),
        );
        // Scales come in steps, so that campaigns share their sprites. The frame widens to make up the difference.
        let fitting = (NARROWEST / size.x / SCALE_STEP).floor() * SCALE_STEP;
        let scale = fitting.max(COARSEST).min(LONGEST / size.max_element());
        let size = Vec2::new(size.x.max(NARROWEST / scale), size.y);
        Ok(Self { corner: low.midpoint(high) - size / 2.0, size, scale })
    }

    pub fn pixels(&self) -> (u32, u32) {
        let size = (self.size * self.scale).round();
        (size.x as u32, size.y as u32)
    }

    pub fn transform(&self) -> Transform {
        Transform::from_scale(self.scale, self.scale).pre_translate(-self.corner.x, -self.corner.y)
    }

    /// Whether a point is in the frame or within a margin of it.
    pub fn shows(&self, at: Vec2, margin: f32) -> bool {
        at.cmpge(self.corner - margin).all() && at.cmple(self.corner + self.size + margin).all()
    }

    /// The hexes of which any part may show.
    pub fn hexes<'a>(&self, atlas: &'a Atlas) -> impl Iterator<Item = &'a Patch> {
        atlas.hexes.iter().filter(|patch| self.shows(patch.centre, 1.6 * RADIUS))
    }

    /// The territories whose pieces show, each with its anchor.
    pub fn places(&self, atlas: &Atlas) -> impl Iterator<Item = (TerritoryId, Vec2)> {
        atlas.map.ids().filter_map(|id| Some((id, atlas.anchor(id).filter(|&at| self.shows(at, RADIUS / 2.0))?)))
    }
}

/// The box round what a realm holds, orders and sees. Where it sees everything, a wider box round the first two.
fn concern(atlas: &Atlas, scene: &Scene, reader: RealmId) -> Option<(Vec2, Vec2)> {
    let foggy = scene.tiles.iter().any(|tile| tile.haze != Haze::Clear);
    let matters = |id: TerritoryId| {
        let tile = &scene.tiles[id.index()];
        tile.owner == Some(reader)
            || (foggy && tile.haze == Haze::Clear)
            || scene.tokens.iter().any(|token| token.at == id && token.realm == reader)
            || scene.arrows.iter().any(|arrow| arrow.path.contains(&id))
    };
    bounds(atlas, matters, RADIUS * if foggy { 4.0 } else { 7.0 })
}

fn bounds(atlas: &Atlas, wanted: impl Fn(TerritoryId) -> bool, margin: f32) -> Option<(Vec2, Vec2)> {
    let centres = atlas.centres().filter(|&(id, _)| wanted(id)).map(|(_, at)| at);
    centres.map(|at| (at - margin, at + margin)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}
