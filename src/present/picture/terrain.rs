//! The ground and the features of a map of hexes, and what other maps share of them.

use hexx::Vec2;
use svg::node::element::{Group, Path};

use super::atlas::{Atlas, Patch, RADIUS, jitter};
use super::canvas::{Canvas, channels, polyline, stamp, stroked, turned};
use super::frame::Frame;
use super::scene::Season;
use super::spans::capsule;
use crate::engine::ids::TerritoryId;
use crate::engine::map::{BorderKind, Map, TERRAINS, Terrain, Territory, word};
use crate::present::theme::{Look, Theme};

/// No order can name what nothing enters.
pub fn is_named(terrain: Terrain) -> bool {
    terrain.is_land() || terrain.is_sea()
}

/// `None` is water that is no territory.
pub fn is_wet(map: &Map, id: Option<TerritoryId>) -> bool {
    id.is_none_or(|id| map[id].terrain.is_sea() || map[id].terrain == Terrain::Lake)
}

pub fn filled(outline: &str, colour: &str) -> Path {
    Path::new().set("d", outline).set("fill", colour)
}

/// Only country changes with the seasons.
pub fn colour(theme: &Theme, terrain: Terrain, season: Option<Season>) -> String {
    // Fresh water freezes, but does not change with the leaves.
    let fresh = matches!(terrain, Terrain::Lake | Terrain::DeepRiver);
    let shows =
        |&season: &Season| theme.look == Look::Land && !terrain.is_sea() && (!fresh || season == Season::Winter);
    weathered(theme.colour(word(&TERRAINS, terrain)), season.filter(shows), if fresh { 0.5 } else { 1.0 })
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
    let channels = channels(colour);
    let [r, g, b] =
        [0, 1, 2].map(|n| f32::from(channels[n]) + (tint[n] - i32::from(channels[n])) as f32 * share * strength);
    format!("#{:02x}{:02x}{:02x}", r as u8, g as u8, b as u8)
}

/// The small drawing that tells a terrain apart without its colour.
pub fn motif(terrain: Terrain, season: Option<Season>) -> &'static str {
    match (terrain, season) {
        (Terrain::Woods, Some(Season::Autumn)) => "autumn-woods",
        (Terrain::Woods, Some(Season::Winter)) => "winter-woods",
        _ => word(&TERRAINS, terrain),
    }
}

pub fn ocean(atlas: &Atlas, frame: &Frame) -> Canvas {
    let mut canvas = Canvas::new();
    let (low, high) = (frame.corner - 9.0, frame.corner + frame.size + 9.0);
    canvas.flat(vec![low, Vec2::new(high.x, low.y), high, Vec2::new(low.x, high.y)], atlas.theme.colour("outside"));
    canvas
}

/// What lies under the realms' colours: water, land, woods and the grid.
pub fn ground(atlas: &Atlas, frame: &Frame, season: Option<Season>) -> Canvas {
    let (theme, mut canvas) = (&atlas.theme, ocean(atlas, frame));
    let terrain = |patch: &Patch| atlas.map[patch.id].terrain;
    let (water, land): (Vec<_>, Vec<_>) = frame.hexes(atlas).partition(|patch| is_wet(atlas.map, Some(patch.id)));
    // The lines drawn later cover the hard edges.
    let fill =
        |canvas: &mut Canvas, patch: &Patch| canvas.flat(patch.outline(), &colour(theme, terrain(patch), season));
    water.iter().for_each(|patch| fill(&mut canvas, patch));
    let shores = || land.iter().flat_map(|patch| &patch.sides).filter(|side| side.shore);
    for (shallows, width) in [("shallows", 30.0), ("surf", 14.0)] {
        for &step in shores().flat_map(|side| side.line.array_windows()) {
            canvas.flat(capsule(step, width), theme.colour(shallows));
        }
    }
    land.iter().for_each(|patch| fill(&mut canvas, patch));
    shores().for_each(|side| canvas.add(polyline(&side.line, theme.colour("shore"), 2.2)));
    canvas.add(compass(atlas, frame));
    for patch in frame.hexes(atlas) {
        let colour = theme.colour(if terrain(patch).is_sea() { "sea-line" } else { "line" });
        for side in patch.borders().filter(|side| !side.shore) {
            canvas.line(&side.line, ("grid", colour), |line| stroked(line, colour, 1.4).set("stroke-linecap", "butt"));
        }
    }
    frame.hexes(atlas).for_each(|patch| decorate(&mut canvas, &atlas.map[patch.id], patch.centre, season));
    canvas
}

/// A compass rose, if a corner of the frame is open ocean.
pub fn compass(atlas: &Atlas, frame: &Frame) -> Group {
    let radius = frame.size.x / 15.0;
    let (inset, span) = (frame.corner + 1.3 * radius, frame.size - 2.6 * radius);
    let corners = [Vec2::ONE, Vec2::Y, Vec2::X, Vec2::ZERO].map(|corner| inset + corner * span);
    // A list of neighbours does not say which way is north.
    let open =
        |at: &Vec2| !atlas.map.laid_out && atlas.centres().all(|(_, centre)| centre.distance(*at) > radius + RADIUS);
    corners.into_iter().find(open).map_or_else(Group::new, |at| Group::new().add(stamp("compass", at, radius / 50.0)))
}

fn decorate(canvas: &mut Canvas, territory: &Territory, centre: Vec2, season: Option<Season>) {
    let mut scatter = |name: &str, spots: &[(f32, f32)]| {
        for &spot in spots {
            let at = centre + Vec2::from(spot);
            canvas.stamp(name, at + 2.5 * Vec2::new(jitter(at, 1), jitter(at, 2)), 1.0 + 0.12 * jitter(at, 3));
        }
    };
    let (motif, tree) = (motif(territory.terrain, season), motif(Terrain::Woods, season));
    match (territory.terrain, territory.forest) {
        (Terrain::Highland, true) => {
            scatter(motif, &[(-17.0, 2.0), (17.0, 3.0)]);
            scatter("deep-woods", &[(-31.0, 4.0), (31.0, 4.0), (0.0, 6.0), (-18.0, 21.0), (18.0, 21.0), (0.0, 27.0)]);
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

/// What must stay crisp above fog and colour, since orders depend on it: rivers, mountains and routes.
pub fn features(atlas: &Atlas, frame: &Frame) -> Canvas {
    let mut canvas = Canvas::new();
    let along = |kind| frame.hexes(atlas).flat_map(Patch::borders).filter(move |side| side.kind == Some(kind));
    for (colour, width) in river(&atlas.theme) {
        for side in along(BorderKind::River) {
            canvas.line(&side.line, (colour, f32::to_bits(width)), |line| stroked(line, colour, width));
        }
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
        canvas.stamp("mountains", at, scale + 0.1 * jitter(at, 4));
    }
    for side in along(BorderKind::Pass) {
        let (from, to) = (side.line[0], side.line[side.line.len() - 1]);
        canvas.sprite(from.midpoint(to), turned("pass", Vec2::ZERO, 0.7, (to - from).perp()));
    }
    for (id, from) in atlas.map.ids().filter_map(|id| Some((id, atlas.anchor(id)?))) {
        let routes = atlas.map[id].borders.iter().filter(|border| id < border.to && border.kind.is_by_sea());
        for to in routes.filter_map(|border| atlas.anchor(border.to)) {
            canvas.add(sea_route([from.move_towards(to, 38.0), to.move_towards(from, 38.0)]));
        }
    }
    canvas
}

/// The colour and width of a river's banks, and then of its water.
pub fn river(theme: &Theme) -> [(&str, f32); 2] {
    [(theme.colour("river-edge"), 9.5), (theme.colour("river"), 6.5)]
}

pub fn sea_route(ends: [Vec2; 2]) -> Group {
    let route = Group::new().add(polyline(&ends, "#1d3c55", 8.0).set("stroke-opacity", 0.55));
    let route = route.add(polyline(&ends, "#fff", 4.5).set("stroke-dasharray", "6 9"));
    ends.into_iter().map(|at| stamp("landing", at, 1.0)).fold(route, Group::add)
}
