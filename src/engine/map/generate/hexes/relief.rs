//! Heights, rivers and mountain ranges, shared out so that no realm is much more hemmed in than another.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use pathfinding::prelude::dijkstra_all;

use super::chance::Chance;
use super::grid::{self, Corner, Edge};
use super::island::Island;
use crate::engine::map::{BorderKind, Cell};

/// Of the 30 borders that touch a realm's first seven hexes, the least and most that are river or mountain.
const LEAST_BARRIERS: i32 = 3;
const MOST_BARRIERS: i32 = 6;
/// Rivers stop short of the limit, to leave room for mountains.
const MOST_RIVERS: i32 = 5;
const SHORTEST_RIVER: usize = 3;
const LONGEST_RANGE: i32 = 6;
const MOST_MOUNTAIN_SIDES: usize = 3;

pub struct Relief {
    pub height: BTreeMap<Cell, i32>,
    pub barriers: BTreeMap<Edge, BorderKind>,
    /// Where the rivers rise.
    pub springs: Vec<Corner>,
    /// The seat that starts with each hex.
    homes: BTreeMap<Cell, usize>,
    /// For each seat, the barriers that touch its first hexes.
    burden: Vec<i32>,
    /// The corners that a river or a range passes through.
    taken: BTreeMap<Corner, BorderKind>,
}

impl Relief {
    pub fn carve(island: &Island, chance: &mut Chance) -> Self {
        let home = |(seat, &at): (usize, &Cell)| grid::neighbours(at).into_iter().chain([at]).map(move |at| (at, seat));
        let mut relief = Self {
            height: heights(island, chance),
            barriers: BTreeMap::new(),
            springs: Vec::new(),
            homes: island.capitals.iter().enumerate().flat_map(home).collect(),
            burden: vec![0; island.capitals.len()],
            taken: BTreeMap::new(),
        };
        // The smallest islands have no room for a long river, and make do with a brook.
        for shortest in (1..=SHORTEST_RIVER).rev() {
            if relief.springs.is_empty() {
                relief.run_rivers(shortest, island, chance);
            }
        }
        for (seat, &capital) in island.capitals.iter().enumerate() {
            relief.hem_in(seat, capital, island, chance);
        }
        relief
    }

    /// How many barriers the realms lack, with one more for a map that has no river or no mountain.
    pub fn unfairness(&self) -> i32 {
        let lacks = |kind| i32::from(!self.barriers.values().any(|&other| other == kind));
        let short: i32 = self.burden.iter().map(|burden| (LEAST_BARRIERS - burden).max(0)).sum();
        short + lacks(BorderKind::River) + lacks(BorderKind::Mountain)
    }

    fn is_dry(&self, cells: &[Cell]) -> bool {
        cells.iter().all(|cell| self.height.contains_key(cell))
    }

    fn altitude(&self, corner: Corner) -> i32 {
        corner.iter().filter_map(|cell| self.height.get(cell)).sum()
    }

    fn mountain_sides(&self, cell: Cell) -> usize {
        let kinds = grid::neighbours(cell).map(|next| self.barriers.get(&grid::edge(cell, next)));
        kinds.into_iter().filter(|&kind| kind == Some(&BorderKind::Mountain)).count()
    }

    /// Lays a barrier, unless that would put a realm over the limit.
    fn lay(&mut self, edges: &[Edge], kind: BorderKind, limit: i32) -> bool {
        let mut burden = self.burden.clone();
        for edge in edges {
            let [one, other] = edge.map(|cell| self.homes.get(&cell));
            for &seat in one.into_iter().chain(other.filter(|_| other != one)) {
                burden[seat] += 1;
                if burden[seat] > limit {
                    return false;
                }
            }
        }
        self.burden = burden;
        self.barriers.extend(edges.iter().map(|&edge| (edge, kind)));
        true
    }

    /// Every corner drains to water along its lowest path. These paths form trees, so a river that follows one ends
    /// in water or in another river.
    fn run_rivers(&mut self, shortest: usize, island: &Island, chance: &mut Chance) {
        let corners: BTreeSet<_> = island.land.iter().flat_map(|&cell| grid::corners(cell)).collect();
        let corners: Vec<_> = corners.into_iter().collect();
        let dry: Vec<_> = corners.iter().map(|corner| self.is_dry(corner)).collect();
        let altitude: Vec<_> = corners.iter().map(|&corner| self.altitude(corner) + chance.below(120)).collect();
        // The search starts from one node, numbered past the corners, that stands for all water.
        let water = corners.len();
        let downstream = dijkstra_all(&water, |&from| -> Vec<(usize, i32)> {
            let Some(&corner) = corners.get(from) else {
                // Pools lie above the sea, so they catch only the streams near them.
                let level =
                    |at: usize| if corners[at].iter().any(|cell| island.pools.contains(cell)) { 700 } else { 0 };
                return (0..water).filter(|&at| !dry[at]).map(|at| (at, level(at))).collect();
            };
            let onward = grid::ways(corner).into_iter().filter_map(|(_, to)| corners.binary_search(&to).ok());
            onward.filter(|&to| dry[to]).map(|to| (to, altitude[to])).collect()
        });

        let mut springs: Vec<_> = (0..water).filter(|&at| dry[at]).collect();
        springs.sort_by_key(|&at| Reverse(altitude[at]));
        let mut wanted = island.capitals.len() * 5 / 2;
        for spring in springs {
            let source = corners[spring];
            let crowded = |other: &Corner| grid::distance(other[0], source[0]) < 3;
            if wanted == 0 || self.springs.iter().any(crowded) || source.iter().all(|&cell| island.is_coast(cell)) {
                continue;
            }
            let mut course = vec![source];
            let mut at = spring;
            while dry[at]
                && !self.taken.contains_key(&corners[at])
                && let Some(&(next, _)) = downstream.get(&at)
            {
                at = next;
                course.push(corners[at]);
            }
            let between = |pair: &[Corner]| grid::ways(pair[0]).into_iter().find(|way| way.1 == pair[1]);
            let edges: Vec<_> = course.windows(2).filter_map(between).map(|(edge, _)| edge).collect();
            if edges.len() >= shortest && self.lay(&edges, BorderKind::River, MOST_RIVERS) {
                self.taken.extend(course.into_iter().map(|corner| (corner, BorderKind::River)));
                self.springs.push(source);
                wanted = wanted.saturating_sub(edges.len());
            }
        }
    }

    /// Raises ranges on a realm's highest ground until it has its share of barriers.
    fn hem_in(&mut self, seat: usize, capital: Cell, island: &Island, chance: &mut Chance) {
        let mut feet: Vec<_> = grid::neighbours(capital).into_iter().flat_map(grid::corners).collect();
        feet.retain(|corner| !corner.contains(&capital) && self.is_dry(corner));
        feet.sort_by_cached_key(|&corner| Reverse(self.altitude(corner) + chance.below(60)));
        for foot in feet {
            let any_range = self.taken.values().any(|&kind| kind == BorderKind::Mountain);
            if self.burden[seat] >= LEAST_BARRIERS && any_range {
                return;
            }
            if self.taken.get(&foot) != Some(&BorderKind::River) {
                self.raise_range(foot, island, chance);
            }
        }
    }

    /// Follows the high ground from a corner. A range never closes a loop, crosses a river or walls in a hex.
    fn raise_range(&mut self, foot: Corner, island: &Island, chance: &mut Chance) {
        let mut at = foot;
        for _ in 0..3 + chance.below(LONGEST_RANGE - 2) {
            let mut ways = grid::ways(at).to_vec();
            ways.retain(|(edge, to)| {
                self.is_dry(edge) && !self.taken.contains_key(to) && !edge.iter().any(|at| island.capitals.contains(at))
            });
            ways.retain(|(edge, _)| edge.iter().all(|&cell| self.mountain_sides(cell) < MOST_MOUNTAIN_SIDES));
            // Heading away from the foot makes a chain and not a curl.
            let reach = |to: Corner| (0..3).map(|n| grid::span_squared(to[n], foot[n])).sum::<i32>();
            ways.sort_by_cached_key(|&(_, to)| Reverse(self.altitude(to) + 25 * reach(to) + chance.below(40)));
            let laid = ways.into_iter().find(|&(edge, _)| self.lay(&[edge], BorderKind::Mountain, MOST_BARRIERS));
            let Some((_, to)) = laid else { return };
            self.taken.extend([(at, BorderKind::Mountain), (to, BorderKind::Mountain)]);
            at = to;
        }
    }
}

/// Land rises from the sea, unevenly.
fn heights(island: &Island, chance: &mut Chance) -> BTreeMap<Cell, i32> {
    let hills = chance.noise(3);
    let mut height = BTreeMap::new();
    let mut contour: Vec<_> = island.sea.iter().copied().collect();
    let mut inland = 0;
    while !contour.is_empty() {
        inland += 1;
        let mut next = Vec::new();
        for cell in contour.into_iter().flat_map(grid::neighbours) {
            if island.land.contains(&cell) && !height.contains_key(&cell) {
                height.insert(cell, 25 * inland.min(4) + hills.at(cell));
                next.push(cell);
            }
        }
        contour = next;
    }
    height
}
