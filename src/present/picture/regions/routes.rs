//! Where sea routes are drawn.

use hexx::Vec2;

use super::outlines::Region;
use crate::engine::ids::TerritoryId;
use crate::engine::map::Map;

/// How far a route that goes round the back of the world is drawn.
const STUB: f32 = 42.0;
/// How far inland a route starts, so that it is plain whose shore it leaves.
const LANDING: f32 = 9.0;

/// One way along a route.
pub struct Route {
    pub ends: [TerritoryId; 2],
    pub from: Vec2,
    pub to: Vec2,
    /// Whether it leaves the map to get there.
    pub wraps: bool,
}

/// Whether the way between two points is shorter round the back of the map.
fn wraps(regions: &[Region], from: Vec2, to: Vec2) -> bool {
    let across = || regions.iter().flat_map(|region| &region.centres).map(|at| at.x);
    let width = across().fold(f32::MIN, f32::max) - across().fold(f32::MAX, f32::min);
    (from.x - to.x).abs() > width / 2.0
}

pub fn plot(map: &Map, regions: &[Region]) -> Vec<Route> {
    let mut routes = Vec::new();
    for id in map.ids() {
        for other in map[id].borders.iter().filter(|border| border.kind.is_by_sea()).map(|border| border.to) {
            let (here, there) = (&regions[id.index()], &regions[other.index()]);
            let (ours, theirs) = (landings(here), landings(there));
            let crossings = ours.iter().flat_map(|&from| theirs.iter().map(move |&to| (from, to)));
            let length = |(from, to): &(Vec2, Vec2)| from.distance_squared(*to);
            let Some((from, to)) = crossings.min_by(|a, b| length(a).total_cmp(&length(b))) else { continue };
            if wraps(regions, from, to) {
                let outward = Vec2::X * (from.x - to.x).signum();
                let cape = here.points().max_by(|a, b| a.dot(outward).total_cmp(&b.dot(outward))).unwrap_or(from);
                let (from, to) = (cape - outward * LANDING, cape + outward * STUB);
                routes.push(Route { ends: [id, other], from, to, wraps: true });
            } else {
                let inland = (from - to).normalize_or_zero() * LANDING;
                routes.push(Route { ends: [id, other], from: from + inland, to: to - inland, wraps: false });
            }
        }
    }
    routes
}

/// Points of shore that are neither on an islet nor at a neighbour's border.
fn landings(region: &Region) -> Vec<Vec2> {
    let mainland = region.rings.iter().max_by_key(|ring| ring.iter().map(|stretch| stretch.line.len()).sum::<usize>());
    let shores = mainland.into_iter().flatten().filter(|stretch| stretch.beyond.is_none());
    let clear = |line: &Vec<Vec2>| {
        let margin = (line.len() / 3).min(7);
        line[margin..line.len() - margin].iter().copied().step_by(2).collect::<Vec<_>>()
    };
    let landings: Vec<_> = shores.flat_map(|stretch| clear(&stretch.line)).collect();
    if landings.is_empty() { Vec::from_iter(region.anchor) } else { landings }
}
