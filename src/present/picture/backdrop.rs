//! The painted terrain of the maps drawn most recently. A turn draws the same terrain for every realm.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use resvg::tiny_skia::Pixmap;

use super::atlas::Atlas;
use super::canvas::{Canvas, Overlay, blank};
use super::frame::Frame;
use super::scene::Season;
use super::tint::Stencil;
use super::{labels, lanes, pins, regions, streets, terrain};
use crate::engine::map::Map;
use crate::present::theme::Look;

/// Room for one of the largest maps, or about seven of a usual size.
const MOST_BYTES: usize = 48 << 20;

/// Most recently used first.
static RECENT: Mutex<VecDeque<Arc<Backdrop>>> = Mutex::new(VecDeque::new());

/// It holds nothing from any scene but the season, so sharing it between readers gives nothing away.
pub struct Backdrop {
    map: Map,
    frame: Frame,
    season: Option<Season>,
    pub ground: Pixmap,
    pub stencil: Stencil,
    pub features: Overlay,
    pub labels: Overlay,
}

impl Backdrop {
    fn bytes(&self) -> usize {
        let picture = self.map.picture.as_ref().map_or(0, |picture| picture.jpeg.len());
        self.ground.data().len() + self.features.bytes() + self.labels.bytes() + picture
    }
}

pub fn fetch(atlas: &Atlas, frame: &Frame, season: Option<Season>) -> Result<Arc<Backdrop>> {
    let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
    let matches = |kept: &Backdrop| kept.frame == *frame && kept.season == season && kept.map == *atlas.map;
    // The lock is not held while painting, so that one big map delays no other campaign.
    let found = recent().iter().find(|kept| matches(kept)).cloned();
    let backdrop = match found {
        Some(backdrop) => backdrop,
        None => Arc::new(paint(atlas, frame, season)?),
    };
    let mut recent = recent();
    recent.retain(|kept| !matches(kept));
    recent.push_front(Arc::clone(&backdrop));
    while recent.iter().map(|kept| kept.bytes()).sum::<usize>() > MOST_BYTES {
        recent.pop_back();
    }
    Ok(backdrop)
}

fn paint(atlas: &Atlas, frame: &Frame, season: Option<Season>) -> Result<Backdrop> {
    let (width, height) = frame.pixels();
    let [ground, features, labels] = layers(atlas, frame, season);
    let prepare = |layer: Canvas| layer.prepare(&atlas.theme, (width, height), frame.transform());
    let (features, labels) = (prepare(features)?, prepare(labels)?);
    let (mut sheet, stencil) = (blank(width, height)?, Stencil::cut(atlas, frame));
    ground.paint(&atlas.theme, &mut sheet.as_mut(), frame.transform())?;
    if let (Some(pins), Some(picture)) = (&atlas.pins, &atlas.map.picture) {
        pins.paint(picture, &mut sheet, frame)?;
    }
    Ok(Backdrop { map: atlas.map.clone(), frame: *frame, season, ground: sheet, stencil, features, labels })
}

/// The ground, the features that go over the realms' colours, and the names that go over everything.
pub fn layers(atlas: &Atlas, frame: &Frame, season: Option<Season>) -> [Canvas; 3] {
    let ground = match (atlas.theme.look, &atlas.outlines) {
        _ if atlas.pins.is_some() => pins::mount(frame),
        (Look::Lanes, _) => lanes::ground(atlas, frame),
        (Look::Streets, _) => streets::ground(atlas, frame),
        (Look::Land, Some(outlines)) => regions::terrain::ground(atlas, outlines, frame, season),
        (Look::Land, None) => terrain::ground(atlas, frame, season),
    };
    let features = match (atlas.theme.look, &atlas.outlines) {
        _ if atlas.pins.is_some() => pins::features(atlas),
        (Look::Lanes, _) => lanes::features(atlas),
        (_, Some(outlines)) => regions::terrain::features(atlas, outlines, frame),
        (_, None) => terrain::features(atlas, frame),
    };
    [ground, features, labels::layer(atlas, frame)]
}

/// Frees all the terrain that is kept.
pub fn forget() {
    RECENT.lock().unwrap_or_else(PoisonError::into_inner).clear();
}
