//! The two layers that depend on the map alone.

use hexx::Vec2;
use svg::node::element::Group;

use super::atlas::{Atlas, Patch, RADIUS, jitter};
use super::canvas::{Canvas, INK, PAPER, polygon, polyline, stamp};
use super::frame::Frame;
use super::lettering::{Face, Lettering};
use crate::engine::map::{BorderKind, Terrain, Territory};

const OCEAN: &str = "#6297b8";
const SHORE: &str = "#3f5f6e";

/// Pale, so that the realms' colours stand out.
pub fn colour(terrain: Terrain) -> &'static str {
    match terrain {
        Terrain::Lowland => "#d5dd9f",
        Terrain::Highland => "#d2b88c",
        Terrain::RiverValley => "#aed395",
        Terrain::Coast => "#efe4b8",
        Terrain::Sea => "#93bfd3",
        Terrain::Lake => "#86c0dc",
        Terrain::Swamp => "#86a08b",
        Terrain::Woods => "#b3cf8e",
        Terrain::Hills => "#dcc795",
        Terrain::Rocks => "#cfc8ba",
        Terrain::Marsh => "#b4c9a8",
        Terrain::DeepWoods => "#7fa671",
        Terrain::DeepRiver => "#9ccbd8",
        Terrain::Wild => "#dfc9a6",
        Terrain::Mountains => "#b0a596",
        Terrain::DenseForest => "#5f8a5e",
        Terrain::RoughSea => "#76a5c2",
    }
}

/// The small drawing that tells a terrain apart without its colour.
pub fn motif(terrain: Terrain) -> &'static str {
    match terrain {
        Terrain::Lowland => "grass",
        Terrain::Highland | Terrain::Hills => "hill",
        Terrain::RiverValley => "field",
        Terrain::Coast => "sand",
        Terrain::Sea | Terrain::Lake | Terrain::DeepRiver => "wave",
        Terrain::Swamp | Terrain::Marsh => "reeds",
        Terrain::Woods => "tree",
        Terrain::Rocks => "rocks",
        Terrain::DeepWoods | Terrain::DenseForest => "pine",
        Terrain::Wild => "scrub",
        Terrain::Mountains => "peak",
        Terrain::RoughSea => "breaker",
    }
}

/// What lies under the realms' colours: water, land, woods and the grid.
pub fn ground(atlas: &Atlas, frame: &Frame) -> Canvas {
    let mut canvas = Canvas::new();
    let terrain = |patch: &Patch| atlas.map[patch.id].terrain;
    let (low, high) = (frame.corner - 9.0, frame.corner + frame.size + 9.0);
    canvas.add(polygon(&[low, Vec2::new(high.x, low.y), high, Vec2::new(low.x, high.y)], OCEAN));

    let (water, land): (Vec<_>, Vec<_>) =
        frame.hexes(atlas).partition(|patch| matches!(terrain(patch), Terrain::Sea | Terrain::Lake));
    // Hard edges leave no seam between hexes, and the lines drawn later cover them.
    let fill = |patch: &Patch| polygon(&patch.outline(), colour(terrain(patch))).set("shape-rendering", "crispEdges");
    water.iter().for_each(|patch| canvas.add(fill(patch)));
    let shores = || land.iter().flat_map(|patch| &patch.sides).filter(|side| side.shore);
    for (shallows, width) in [("#a5cddc", 30.0), ("#bfdee6", 14.0)] {
        shores()
            .for_each(|side| canvas.add(polyline(&side.line, shallows, width).set("shape-rendering", "crispEdges")));
    }
    land.iter().for_each(|patch| canvas.add(fill(patch)));

    for patch in frame.hexes(atlas) {
        let line = if terrain(patch) == Terrain::Sea { "#6f9fb8" } else { "#9a9468" };
        for side in patch.borders().filter(|side| !side.shore) {
            canvas.add(polyline(&side.line, line, 1.4).set("stroke-linecap", "butt"));
        }
        decorate(&mut canvas, &atlas.map[patch.id], patch.centre);
    }
    shores().for_each(|side| canvas.add(polyline(&side.line, SHORE, 2.2)));
    canvas.add(compass(atlas, frame));
    canvas
}

/// A compass rose, if a corner of the frame is open ocean.
fn compass(atlas: &Atlas, frame: &Frame) -> Group {
    let radius = frame.size.x / 15.0;
    let (inset, span) = (frame.corner + 1.3 * radius, frame.size - 2.6 * radius);
    let corners = [Vec2::ONE, Vec2::Y, Vec2::X, Vec2::ZERO].map(|corner| inset + corner * span);
    let open = |at: &Vec2| atlas.hexes.iter().all(|patch| patch.centre.distance(*at) > radius + RADIUS);
    corners.into_iter().find(open).map_or_else(Group::new, |at| Group::new().add(stamp("compass", at, radius / 50.0)))
}

fn decorate(canvas: &mut Canvas, territory: &Territory, centre: Vec2) {
    let mut scatter = |name: &str, spots: &[(f32, f32)]| {
        for &spot in spots {
            let at = centre + Vec2::from(spot);
            canvas.add(stamp(name, at + 2.5 * Vec2::new(jitter(at, 1), jitter(at, 2)), 1.0 + 0.12 * jitter(at, 3)));
        }
    };
    let motif = motif(territory.terrain);
    match (territory.terrain, territory.forest) {
        (Terrain::Highland, true) => {
            scatter(motif, &[(-17.0, 2.0), (17.0, 3.0)]);
            scatter("pine", &[(-31.0, 4.0), (31.0, 4.0), (0.0, 6.0), (-18.0, 21.0), (18.0, 21.0), (0.0, 27.0)]);
        }
        (_, true) => {
            scatter("tree", &[(-30.0, -2.0), (30.0, -2.0), (-11.0, 2.0), (11.0, 2.0)]);
            scatter("tree", &[(-20.0, 19.0), (20.0, 19.0), (0.0, 23.0)]);
        }
        (Terrain::Sea | Terrain::Lake, _) => scatter(motif, &[(0.0, 12.0)]),
        (Terrain::Swamp, _) => scatter(motif, &[(0.0, -18.0), (-22.0, 0.0), (22.0, 0.0), (0.0, 22.0)]),
        _ => scatter(motif, &[(-20.0, 4.0), (20.0, 6.0), (-1.0, 25.0)]),
    }
}

/// What must stay crisp above fog and colour, since orders depend on it: rivers, mountains and names.
pub fn features(atlas: &Atlas, frame: &Frame) -> Canvas {
    let mut canvas = Canvas::new();
    let along = |kind| frame.hexes(atlas).flat_map(Patch::borders).filter(move |side| side.kind == kind);
    for (colour, width) in [("#235d8c", 9.0), ("#6cc0f0", 5.6)] {
        along(BorderKind::River).for_each(|side| canvas.add(polyline(&side.line, colour, width)));
    }

    let mut peaks = Vec::new();
    for side in along(BorderKind::Mountain) {
        let (from, to) = (side.line[0], side.line[side.line.len() - 1]);
        peaks.extend([(0.15, 0.76), (0.5, 0.94), (0.85, 0.76)].map(|(t, scale)| (from.lerp(to, t), scale)));
    }
    // Nearer peaks hide those behind.
    peaks.sort_by(|a, b| (a.0.y + a.1).total_cmp(&(b.0.y + b.1)));
    for (at, scale) in peaks {
        canvas.add(stamp("peak", at, scale + 0.1 * jitter(at, 4)));
    }

    for (id, at) in frame.places(atlas) {
        let territory = &atlas.map[id];
        // No order can name a lake or a swamp.
        let (ink, size) = match territory.terrain {
            Terrain::Lake | Terrain::Swamp => continue,
            Terrain::Sea => ("#1f4864", 21.0),
            _ => (INK, 24.0),
        };
        let label = Lettering::new(&territory.name, Face::Sans);
        let label = label.centred(at - Vec2::Y * 13.0, label.fit(size, 52.0)).set("fill", ink);
        // A halo parts the letters from the peaks. It is slow to draw, so other hexes go without.
        if territory.borders.iter().any(|border| border.kind == BorderKind::Mountain) {
            canvas.add(label.clone().set("stroke", PAPER).set("stroke-width", 19).set("stroke-opacity", 0.75));
        }
        canvas.add(label);
    }
    canvas
}
