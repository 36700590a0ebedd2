//! Which plots are mainland, island and sea zone.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::plots::{CENTRE, Plots};
use crate::engine::map::generate::chance::Chance;
use crate::engine::map::generate::graph::FAR;
use crate::engine::map::grid;

/// With gulfs, no region is more steps than this from the sea, so that a port is in reach of everywhere.
const DEEPEST: i32 = 2;
const ZONE: usize = 3;

pub struct Coast<'a> {
    plots: &'a Plots,
    /// How unwilling each plot is to be land.
    depth: Vec<i32>,
    pub land: BTreeSet<usize>,
    gulfs: BTreeSet<usize>,
}

impl<'a> Coast<'a> {
    /// One piece of land with no holes.
    pub fn raise(plots: &'a Plots, wanted: usize, chance: &mut Chance) -> Self {
        let span = (wanted as i32 * 2).isqrt().max(7);
        let (lobes, capes) = (chance.noise(span), chance.noise(6));
        // Plots near the centre keep the land compact; the noise gives it peninsulas and bays.
        let depth = |&site| grid::span_squared(site, CENTRE) * (45 + lobes.at(site)) / 10 * (90 + capes.at(site));
        let depth: Vec<_> = plots.sites.iter().map(depth).collect();
        let land = plots.graph.places().min_by_key(|&at| depth[at]).into_iter().collect();
        let mut coast = Self { plots, depth, land, gulfs: BTreeSet::new() };
        coast.grow(wanted);
        coast
    }

    /// Whether a plot can change between land and sea and leave each in one piece.
    fn may_change(&self, at: usize) -> bool {
        let graph = &self.plots.graph;
        let (land, sea): (Vec<_>, Vec<_>) = graph.round(at).partition(|next| self.land.contains(next));
        [land, sea].into_iter().all(|side| !side.is_empty() && graph.joins(side))
    }

    fn shore(&self) -> BTreeSet<usize> {
        self.land.iter().flat_map(|&at| self.plots.graph.round(at)).filter(|at| !self.land.contains(at)).collect()
    }

    fn grow(&mut self, wanted: usize) {
        let mut shore: BTreeSet<_> = self.shore().into_iter().map(|at| (self.depth[at], at)).collect();
        while self.land.len() < wanted {
            // Past the first plots, each new one has two ways in, so that no region is a dead end.
            let backed = |at| self.plots.graph.round(at).filter(|next| self.land.contains(next)).count() > 1;
            let free = |at| self.plots.inner[at] && !self.gulfs.contains(&at) && self.may_change(at);
            let best = shore.iter().find(|&&(_, at)| backed(at) && free(at));
            let Some(&(depth, at)) = best.or_else(|| shore.iter().find(|&&(_, at)| free(at))) else { return };
            shore.remove(&(depth, at));
            self.land.insert(at);
            let onward = self.plots.graph.round(at).filter(|next| !self.land.contains(next));
            shore.extend(onward.map(|next| (self.depth[next], next)));
        }
    }

    /// Lets the sea in towards the regions that are farthest from it, and makes up the land elsewhere.
    pub fn carve_gulfs(&mut self, chance: &mut Chance) {
        let (graph, wanted) = (&self.plots.graph, self.land.len());
        for _ in 0..wanted / 4 {
            let inland = graph.steps(self.shore(), |at| self.land.contains(&at));
            let deepest = chance.least(self.land.iter().copied(), |&at| Reverse(inland[at]));
            let Some(mut at) = deepest.filter(|&at| inland[at] > DEEPEST) else { return };
            let mut course = vec![at];
            while let Some(next) = chance.least(graph.round(at).filter(|&to| inland[to] < inland[at]), |_| ()) {
                course.push(next);
                at = next;
            }
            // The course ends in the sea, which must not be filled in either.
            self.gulfs.extend(course.pop());
            for at in course.into_iter().rev() {
                if !self.may_change(at) {
                    break;
                }
                self.land.remove(&at);
                self.gulfs.insert(at);
            }
            self.grow(wanted);
        }
    }

    /// Raises single plots that have one plot of sea between them and the mainland.
    pub fn raise_islands(&mut self, wanted: usize) -> Vec<usize> {
        let graph = &self.plots.graph;
        let offshore = graph.steps(self.land.iter().copied(), |_| true);
        let mut islands = Vec::new();
        for _ in 0..wanted {
            let apart = graph.steps(islands.iter().copied(), |_| true);
            let free = graph.places().filter(|&at| offshore[at] == 2 && apart[at] > 1 && self.plots.inner[at]);
            // Those in bays come first, since they do not widen the map.
            let cost = |&at: &usize| (apart[at] < 4, grid::span_squared(self.plots.sites[at], CENTRE));
            islands.extend(free.min_by_key(cost));
        }
        self.land.extend(&islands);
        islands
    }

    /// The plots beside land, in joined groups of about three.
    pub fn zones(&self) -> Vec<Vec<usize>> {
        let graph = &self.plots.graph;
        let mut free = self.shore();
        let open = |at: usize| !free.contains(&at) && !self.land.contains(&at);
        let ocean = graph.steps(graph.places().filter(|&at| !self.plots.inner[at] && open(at)), open);
        let sheltered = |at: usize| ocean[at] > 0 && (graph.round(at).filter(|&next| open(next)).count() <= 2);
        let holes = |at: usize| ocean[at] == FAR;
        let more: Vec<_> = graph.places().filter(|&at| open(at) && (holes(at) || sheltered(at))).collect();
        free.extend(more);

        let mut zones: Vec<Vec<usize>> = Vec::new();
        // Starting from dead ends leaves fewest plots stranded.
        let ways = |free: &BTreeSet<usize>, at: usize| graph.round(at).filter(|next| free.contains(next)).count();
        while let Some(first) = free.iter().copied().min_by_key(|&at| ways(&free, at)) {
            let mut zone = Vec::new();
            let mut next = Some(first);
            while let Some(at) = next.filter(|_| zone.len() < ZONE) {
                free.remove(&at);
                zone.push(at);
                let onward = zone.iter().flat_map(|&at| graph.round(at)).filter(|at| free.contains(at));
                next = onward.min_by_key(|&at| ways(&free, at));
            }
            let beside = zones.iter_mut().filter(|other| graph.round(first).any(|at| other.contains(&at)));
            match beside.min_by_key(|other| other.len()) {
                Some(other) if zone.len() == 1 => other.push(first),
                _ => zones.push(zone),
            }
        }
        zones
    }
}
