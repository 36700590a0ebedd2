//! The two layers that depend on the map and the season alone, and what region maps share of them.

use hexx::Vec2;
use svg::node::element::Group;

use super::atlas::{Atlas, Patch, RADIUS, jitter};
use super::canvas::{Canvas, INK, PAPER, polygon, polyline, stamp, turned};
use super::frame::Frame;
use super::lettering::{Face, Lettering};
use super::scene::Season;
use crate::engine::ids::TerritoryId;
use crate::engine::map::{BorderKind, Terrain, Territory};

const OCEAN: &str = "#6297b8";
pub const SHORE: &str = "#3f5f6e";

/// Pale, so that the realms' colours stand out.
pub fn colour(terrain: Terrain, season: Option<Season>) -> String {
    let colour = match terrain {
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
        Terrain::RoughSea => "#86a9bd",
    };
    // Fresh water freezes, but does not change with the leaves.
    let fresh = matches!(terrain, Terrain::Lake | Terrain::DeepRiver);
    weathered(
        colour,
        season.filter(|&season| !terrain.is_sea() && (!fresh || season == Season::Winter)),
        if fresh { 0.5 } else { 1.0 },
    )
}

/// A colour written `#rrggbb`, with some of a season's tint.
pub fn weathered(colour: &str, season: Option<Season>, strength: f32) -> String {
    let (tint, share) = match season {
        None => return colour.into(),
        Some(Season::Spring) => ([168, 226, 150], 0.3),
        Some(Season::Summer) => ([244, 224, 120], 0.24),
        Some(Season::Autumn) => ([232, 168, 96], 0.25),
        Some(Season::Winter) => ([244, 248, 255], 0.64),
    };
    let [_, channels @ ..] = u32::from_str_radix(&colour[1..], 16).unwrap_or(0).to_be_bytes();
    let [r, g, b] =
        [0, 1, 2].map(|n| f32::from(channels[n]) + (tint[n] - i32::from(channels[n])) as f32 * share * strength);
    format!("#{:02x}{:02x}{:02x}", r as u8, g as u8, b as u8)
}

/// The small drawing that tells a terrain apart without its colour.
pub fn motif(terrain: Terrain, season: Option<Season>) -> &'static str {
    match terrain {
        Terrain::Lowland => "grass",
        Terrain::Highland | Terrain::Hills => "hill",
        Terrain::RiverValley => "field",
        Terrain::Coast => "sand",
        Terrain::Sea | Terrain::Lake => "wave",
        Terrain::DeepRiver => "current",
        Terrain::Swamp | Terrain::Marsh => "reeds",
        Terrain::Woods if season == Some(Season::Autumn) => "autumn-tree",
        Terrain::Woods if season == Some(Season::Winter) => "winter-tree",
        Terrain::Woods => "tree",
        Terrain::Rocks => "rocks",
        Terrain::DeepWoods => "pine",
        Terrain::DenseForest => "thicket",
        Terrain::Wild => "scrub",
        Terrain::Mountains => "peak",
        Terrain::RoughSea => "breaker",
    }
}

pub fn ocean(frame: &Frame) -> Canvas {
    let mut canvas = Canvas::new();
    let (low, high) = (frame.corner - 9.0, frame.corner + frame.size + 9.0);
    canvas.add(polygon(&[low, Vec2::new(high.x, low.y), high, Vec2::new(low.x, high.y)], OCEAN));
    canvas
}

/// What lies under the realms' colours: water, land, woods and the grid.
pub fn ground(atlas: &Atlas, frame: &Frame, season: Option<Season>) -> Canvas {
    let mut canvas = ocean(frame);
    let terrain = |patch: &Patch| atlas.map[patch.id].terrain;
    let (water, land): (Vec<_>, Vec<_>) =
        frame.hexes(atlas).partition(|patch| terrain(patch).is_sea() || terrain(patch) == Terrain::Lake);
    // Hard edges leave no seam between hexes, and the lines drawn later cover them.
    let fill =
        |patch: &Patch| polygon(&patch.outline(), &colour(terrain(patch), season)).set("shape-rendering", "crispEdges");
    water.iter().for_each(|patch| canvas.add(fill(patch)));
    let shores = || land.iter().flat_map(|patch| &patch.sides).filter(|side| side.shore);
    for (shallows, width) in [("#a5cddc", 30.0), ("#bfdee6", 14.0)] {
        shores()
            .for_each(|side| canvas.add(polyline(&side.line, shallows, width).set("shape-rendering", "crispEdges")));
    }
    land.iter().for_each(|patch| canvas.add(fill(patch)));

    for patch in frame.hexes(atlas) {
        let line = if terrain(patch).is_sea() { "#6f9fb8" } else { "#9a9468" };
        for side in patch.borders().filter(|side| !side.shore) {
            canvas.add(polyline(&side.line, line, 1.4).set("stroke-linecap", "butt"));
        }
        decorate(&mut canvas, &atlas.map[patch.id], patch.centre, season);
    }
    shores().for_each(|side| canvas.add(polyline(&side.line, SHORE, 2.2)));
    canvas.add(compass(atlas, frame));
    canvas
}

/// A compass rose, if a corner of the frame is open ocean.
pub fn compass(atlas: &Atlas, frame: &Frame) -> Group {
    let radius = frame.size.x / 15.0;
    let (inset, span) = (frame.corner + 1.3 * radius, frame.size - 2.6 * radius);
    let corners = [Vec2::ONE, Vec2::Y, Vec2::X, Vec2::ZERO].map(|corner| inset + corner * span);
    let open = |at: &Vec2| atlas.centres().all(|(_, centre)| centre.distance(*at) > radius + RADIUS);
    corners.into_iter().find(open).map_or_else(Group::new, |at| Group::new().add(stamp("compass", at, radius / 50.0)))
}

fn decorate(canvas: &mut Canvas, territory: &Territory, centre: Vec2, season: Option<Season>) {
    let mut scatter = |name: &str, spots: &[(f32, f32)]| {
        for &spot in spots {
            let at = centre + Vec2::from(spot);
            canvas.add(stamp(name, at + 2.5 * Vec2::new(jitter(at, 1), jitter(at, 2)), 1.0 + 0.12 * jitter(at, 3)));
        }
    };
    let (motif, tree) = (motif(territory.terrain, season), motif(Terrain::Woods, season));
    match (territory.terrain, territory.forest) {
        (Terrain::Highland, true) => {
            scatter(motif, &[(-17.0, 2.0), (17.0, 3.0)]);
            scatter("pine", &[(-31.0, 4.0), (31.0, 4.0), (0.0, 6.0), (-18.0, 21.0), (18.0, 21.0), (0.0, 27.0)]);
        }
        (_, true) => {
            scatter(tree, &[(-30.0, -2.0), (30.0, -2.0), (-11.0, 2.0), (11.0, 2.0)]);
            scatter(tree, &[(-20.0, 19.0), (20.0, 19.0), (0.0, 23.0)]);
        }
        (Terrain::Sea | Terrain::Lake, _) => scatter(motif, &[(0.0, 12.0)]),
        (Terrain::Swamp, _) => scatter(motif, &[(0.0, -18.0), (-22.0, 0.0), (22.0, 0.0), (0.0, 22.0)]),
        _ => scatter(motif, &[(-20.0, 4.0), (20.0, 6.0), (-1.0, 25.0)]),
    }
}

/// What must stay crisp above fog and colour, since orders depend on it: rivers, mountains and names.
pub fn features(atlas: &Atlas, frame: &Frame) -> Canvas {
    let mut canvas = Canvas::new();
    let along = |kind| frame.hexes(atlas).flat_map(Patch::borders).filter(move |side| side.kind == Some(kind));
    for (colour, width) in [("#235d8c", 9.0), ("#6cc0f0", 5.6)] {
        along(BorderKind::River).for_each(|side| canvas.add(polyline(&side.line, colour, width)));
    }

    let mut peaks = Vec::new();
    let land = |id: TerritoryId| atlas.map[id].terrain.is_land();
    let inland = frame.hexes(atlas).filter(|patch| land(patch.id)).flat_map(Patch::borders);
    for side in inland.filter(|side| side.beyond.is_some_and(land)) {
        let row: &[_] = match side.kind {
            Some(BorderKind::Mountain) => &[(0.15, 0.76), (0.5, 0.94), (0.85, 0.76)],
            Some(BorderKind::Pass) => &[(0.0, 0.76), (1.0, 0.76)],
            None => &[(0.05, 1.1), (0.35, 1.2), (0.65, 1.2), (0.95, 1.1)],
            _ => continue,
        };
        let (from, to) = (side.line[0], side.line[side.line.len() - 1]);
        peaks.extend(row.iter().map(|&(t, scale)| (from.lerp(to, t), scale)));
    }
    // Nearer peaks hide those behind.
    peaks.sort_by(|a, b| (a.0.y + a.1).total_cmp(&(b.0.y + b.1)));
    for (at, scale) in peaks {
        canvas.add(stamp("peak", at, scale + 0.1 * jitter(at, 4)));
    }
    for side in along(BorderKind::Pass) {
        let (from, to) = (side.line[0], side.line[side.line.len() - 1]);
        canvas.add(turned("pass", from.midpoint(to), 0.7, (to - from).perp()));
    }
    for (id, from) in atlas.map.ids().filter_map(|id| Some((id, atlas.anchor(id)?))) {
        let routes = atlas.map[id].borders.iter().filter(|border| id < border.to && border.kind.is_by_sea());
        for to in routes.filter_map(|border| atlas.anchor(border.to)) {
            sea_route(&mut canvas, [from.move_towards(to, 38.0), to.move_towards(from, 38.0)]);
        }
    }

    for (id, at) in frame.places(atlas) {
        let territory = &atlas.map[id];
        // No order can name what nothing enters.
        let (ink, size) = match territory.terrain {
            terrain if terrain.is_sea() => ("#1f4864", 21.0),
            terrain if !terrain.is_land() => continue,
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

pub fn sea_route(canvas: &mut Canvas, ends: [Vec2; 2]) {
    canvas.add(polyline(&ends, "#1d3c55", 8.0).set("stroke-opacity", 0.55));
    canvas.add(polyline(&ends, "#fff", 4.5).set("stroke-dasharray", "6 9"));
    ends.iter().for_each(|&at| canvas.add(stamp("landing", at, 1.0)));
}
