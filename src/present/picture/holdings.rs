//! The layer of hatching, realms' borders, roads and the outlines of contested hexes.

use hexx::Vec2;

use super::atlas::{Atlas, Patch, Side};
use super::canvas::{Canvas, INK, polyline, stamp};
use super::frame::Frame;
use super::heraldry;
use super::scene::{Haze, Mark, Scene};
use crate::engine::ids::{RealmId, TerritoryId};

pub const FOG: &str = "#2c3f66";
/// How far inside its territory a realm's border runs, which leaves room for a river between two realms.
const INSET: f32 = 5.0;

pub fn layer(atlas: &Atlas, frame: &Frame, scene: &Scene) -> Canvas {
    let mut canvas = Canvas::new();
    let mut borders = Vec::new();
    for patch in frame.hexes(atlas) {
        let tile = &scene.tiles[patch.id.index()];
        if let Some(owner) = tile.owner {
            borders.extend(border(patch, owner, scene).into_iter().map(|line| (line, heraldry::colour(owner))));
        }
        if tile.haze == Haze::Remembered {
            canvas.add(stamp("hatching", patch.centre, 1.0));
        }
    }
    borders.iter().for_each(|(line, _)| canvas.add(polyline(line, INK, 8.5)));
    borders.iter().for_each(|(line, colour)| canvas.add(polyline(line, colour, 6.5)));
    roads(&mut canvas, atlas, frame, scene);
    // These lie under rivers and mountains, which decide where the loser can retreat.
    for (id, at) in frame.places(atlas) {
        for (mark, ring) in [(Mark::Battle, "battle-ring"), (Mark::Siege, "siege-ring")] {
            if scene.tiles[id.index()].marks.contains(&mark) {
                canvas.add(stamp(ring, at, 0.95));
            }
        }
    }
    canvas
}

/// How much fog darkens a hex. The public map is nearly all unseen, and is left bright.
pub fn veil(scene: &Scene, haze: Haze) -> Option<f32> {
    match haze {
        Haze::Clear => None,
        Haze::Remembered => Some(0.12),
        Haze::Unseen => scene.reader.map(|_| 0.27),
    }
}

/// The stretches of a realm's border that lie in one hex.
fn border(patch: &Patch, owner: RealmId, scene: &Scene) -> Vec<Vec<Vec2>> {
    let inside = |side: &Side| side.beyond.is_some_and(|id| scene.tiles[id.index()].owner == Some(owner));
    // An end moves along the side that it shares with the realm's next hex, so that the two stretches meet.
    let end = |at: Vec2, next: &Side| {
        let inward = if inside(next) { patch.centre.midpoint(next.beyond_centre) } else { patch.centre };
        at.move_towards(inward, INSET * 1.15)
    };
    let stretch = |n: usize| {
        let line = &patch.sides[n].line;
        let last = line.len() - 1;
        let mut inset = vec![end(line[0], &patch.sides[(n + 5) % 6])];
        inset.extend(line[1..last].iter().map(|at| at.move_towards(patch.centre, INSET)));
        inset.push(end(line[last], &patch.sides[(n + 1) % 6]));
        inset
    };
    (0..6).filter(|&n| !inside(&patch.sides[n])).map(stretch).collect()
}

pub fn roads(canvas: &mut Canvas, atlas: &Atlas, frame: &Frame, scene: &Scene) {
    let paved = |id: &TerritoryId| scene.tiles[id.index()].marks.contains(&Mark::Road);
    // Below the label.
    let drop = Vec2::Y * 10.0;
    let mut roads = Vec::new();
    for (id, at) in frame.places(atlas).filter(|(id, _)| paved(id)) {
        let onward: Vec<_> = atlas.map.land_neighbours(id).filter(paved).filter_map(|to| atlas.anchor(to)).collect();
        roads.extend(onward.iter().map(|&to| [at + drop, at.midpoint(to) + drop]));
        if onward.is_empty() {
            roads.push([at + drop - Vec2::X * 34.0, at + drop + Vec2::X * 34.0]);
        }
    }
    for (colour, width) in [("#7a5a34", 8.0), ("#fbf1d0", 4.6)] {
        roads.iter().for_each(|road| canvas.add(polyline(road, colour, width)));
    }
}
