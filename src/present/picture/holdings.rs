//! The layer of hatching, realms' borders, roads and the outlines of contested hexes.

use hexx::Vec2;
use svg::node::element::Group;

use super::atlas::{Atlas, Patch, Side};
use super::canvas::{Canvas, INK, stroked};
use super::frame::Frame;
use super::heraldry::Heraldry;
use super::scene::{Haze, Mark, Scene};
use crate::engine::ids::{RealmId, TerritoryId};
use crate::present::theme::Look;

/// How far inside its territory a realm's border runs, which leaves room for a river between two realms.
const INSET: f32 = 5.5;

/// The colour and width of its edge, and then of its middle.
pub const ROAD: [(&str, f32); 2] = [("#7a5a34", 8.0), ("#fbf1d0", 4.6)];

pub fn layer(atlas: &Atlas, frame: &Frame, scene: &Scene) -> Canvas {
    let (mut canvas, heraldry) = (Canvas::new(), atlas.heraldry(scene));
    let mut borders = Vec::new();
    for patch in frame.hexes(atlas) {
        let tile = &scene.tiles[patch.id.index()];
        if let Some(owner) = tile.owner {
            borders.extend(border(patch, owner, scene).into_iter().map(|line| (line, owner)));
        }
        if tile.haze == Haze::Remembered {
            canvas.stamp("hatching", patch.centre, 1.0);
        }
    }
    for (line, _) in &borders {
        canvas.line(line, INK, |line| stroked(line, INK, 9.0));
    }
    for (line, owner) in &borders {
        canvas.line(line, owner.0, |line| ribbon(heraldry, *owner, line));
    }
    roads(&mut canvas, atlas, frame, scene);
    // These lie under rivers and mountains, which decide where the loser can retreat.
    for patch in frame.hexes(atlas) {
        for (mark, ring) in [(Mark::Battle, "battle-ring"), (Mark::Siege, "siege-ring")] {
            if scene.tiles[patch.id.index()].marks.contains(&mark) {
                canvas.stamp(ring, patch.centre, 0.94);
            }
        }
    }
    canvas
}

/// A length of a realm's border: its colour, with its dashes down the middle.
pub fn ribbon(heraldry: Heraldry, realm: RealmId, line: &str) -> Group {
    let dashes = heraldry.dashes(realm, stroked(line, INK, 2.6)).set("stroke-dashoffset", -4);
    Group::new().add(stroked(line, heraldry.land(realm), 7.0)).add(dashes)
}

/// How much of its owner's colour a territory takes.
pub fn shade(atlas: &Atlas) -> f32 {
    if atlas.theme.look == Look::Land { 0.22 } else { 0.27 }
}

/// How much fog darkens a territory. The public map is nearly all unseen, and is left bright.
pub fn veil(atlas: &Atlas, scene: &Scene, haze: Haze) -> Option<f32> {
    let depth = if atlas.theme.look == Look::Lanes && atlas.pins.is_none() { 1.5 } else { 1.0 };
    match haze {
        Haze::Clear => None,
        Haze::Remembered => Some(0.12 * depth),
        Haze::Unseen => scene.reader.map(|_| 0.27 * depth),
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
    for (colour, width) in ROAD {
        roads.iter().for_each(|road| canvas.line(road, colour, |line| stroked(line, colour, width)));
    }
}
