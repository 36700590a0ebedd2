//! The regions before anyone lives in them: wastes, mountain ranges and rivers.

use std::collections::{BTreeMap, BTreeSet};

use super::Regions;
use super::coast::Coast;
use super::plots::Plots;
use crate::engine::map::chart::{Chart, Pair};
use crate::engine::map::generate::chance::Chance;
use crate::engine::map::generate::graph::Graph;
use crate::engine::map::generate::share;
use crate::engine::map::{BorderKind, Terrain, Territory, Trait, grid};

/// Stands for the sea at a junction.
const SEA: usize = usize::MAX;
const LONGEST_LINE: usize = 5;

/// The three regions that meet at a point, in order.
type Junction = [usize; 3];

pub struct Country {
    /// The mainland, then the islands, then the sea zones. They have no borders yet.
    pub regions: Vec<Territory>,
    pub mainland: usize,
    pub borders: BTreeMap<Pair, BorderKind>,
    junctions: BTreeSet<Junction>,
    /// The junctions that a river or a range passes through.
    taken: BTreeSet<Junction>,
}

impl Country {
    pub fn raise(recipe: &Regions, players: usize, chance: &mut Chance) -> Self {
        let owned = usize::from(recipe.per_player) * players;
        let wastes = recipe.terrain.iter().filter(|(terrain, _)| !terrain.is_habitable());
        let wastes: Vec<_> = wastes.flat_map(|(&terrain, &percent)| vec![terrain; share(owned, percent)]).collect();
        let plots = Plots::cut(owned + wastes.len(), chance);
        let mut coast = Coast::raise(&plots, owned + wastes.len(), chance);
        if recipe.seas.is_some() {
            coast.carve_gulfs(chance);
        }
        let mut groups: Vec<_> = coast.land.iter().map(|&at| (vec![at], Terrain::Lowland)).collect();
        let mainland = groups.len();
        if let Some(seas) = &recipe.seas {
            let islands = coast.raise_islands(share(owned, seas.islands));
            groups.extend(islands.into_iter().map(|at| (vec![at], Terrain::Lowland)));
            let mut zones = coast.zones();
            chance.shuffle(&mut zones);
            let rough = share(zones.len(), seas.rough);
            let waters = (0..).map(|n| if n < rough { Terrain::RoughSea } else { Terrain::Sea });
            groups.extend(zones.into_iter().zip(waters));
        }

        let region = |(n, (group, terrain)): (usize, &(Vec<usize>, Terrain))| {
            let cells = group.iter().flat_map(|&at| &plots.cells[at]).copied().collect();
            let coastal = !terrain.is_sea() && plots.graph.round(group[0]).any(|at| !coast.land.contains(&at));
            let traits = coastal.then_some(Trait::Coastal).into_iter();
            let traits = traits.chain((coastal && n >= mainland).then_some(Trait::Island)).collect();
            Territory { terrain: *terrain, cells, traits, ..Territory::default() }
        };
        let regions: Vec<_> = groups.iter().enumerate().map(region).collect();
        let (borders, junctions) = (Chart::new(&regions).borders(), junctions(&regions[..mainland]));
        let mut country = Self { regions, mainland, borders, junctions, taken: BTreeSet::new() };
        country.lay_wastes(wastes, chance);
        country.raise_ranges(recipe.ranges, chance);
        country
    }

    pub fn into_territories(mut self) -> Vec<Territory> {
        Chart::new(&self.regions).apply(&mut self.regions, &self.borders);
        self.regions
    }

    /// The ways that an army can take on the mainland.
    pub fn graph(&self) -> Graph {
        let mut graph = vec![Vec::new(); self.mainland];
        for [a, b] in self.land_borders() {
            graph[a].push(b);
            graph[b].push(a);
        }
        Graph(graph)
    }

    /// The regions of the mainland that can be owned.
    pub fn habitable(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.mainland).filter(|&at| self.regions[at].terrain.is_habitable())
    }

    fn land_borders(&self) -> impl Iterator<Item = Pair> + '_ {
        let dry = |&at: &usize| at < self.mainland && self.regions[at].terrain.is_land();
        self.borders.keys().copied().filter(move |between| between.iter().all(dry))
    }

    /// Spreads out the land that nobody can own, such that the rest stays joined without it.
    fn lay_wastes(&mut self, wastes: Vec<Terrain>, chance: &mut Chance) {
        let graph = self.graph();
        for terrain in wastes {
            let lived_in = |at: &usize| self.regions[*at].terrain.is_habitable();
            let mut sites: Vec<_> = self.habitable().collect();
            chance.shuffle(&mut sites);
            sites.sort_by_cached_key(|&at| {
                let coastal = self.regions[at].has(Trait::Coastal);
                // A lake on the shore would be a bay, and a deep river inland would lead nowhere.
                let misplaced = terrain == if coastal { Terrain::Lake } else { Terrain::DeepRiver };
                let strands = graph.round(at).any(|next| graph.round(next).filter(lived_in).count() <= 2);
                (misplaced, strands, !graph.round(at).all(|next| lived_in(&next)))
            });
            let site = sites.iter().find(|&&at| graph.joins(self.habitable().filter(|&other| other != at)));
            if let Some(&at) = site {
                self.regions[at].terrain = terrain;
                self.regions[at].traits.retain(|_| terrain.is_land());
            }
        }
    }

    /// Every second border of a range is a pass, as is any other that would cut land off or leave a dead end.
    fn raise_ranges(&mut self, percent: u8, chance: &mut Chance) {
        let mut wanted = share(self.land_borders().count(), percent);
        let mut feet: Vec<_> = self.junctions.iter().copied().collect();
        chance.shuffle(&mut feet);
        for foot in feet {
            let (line, course) = self.wander(foot, wanted.max(3), chance);
            if wanted == 0 || line.len() < 3 {
                continue;
            }
            wanted = wanted.saturating_sub(line.len());
            self.taken.extend(course);
            for (n, between) in line.into_iter().enumerate() {
                self.borders.remove(&between);
                let graph = self.graph();
                if n % 2 == 1 || between.iter().any(|&at| graph.0[at].len() < 3) || !graph.joins(self.habitable()) {
                    self.borders.insert(between, BorderKind::Pass);
                }
            }
        }
    }

    /// Runs rivers up from the sea and the lakes, along any course that `fair` allows given the rivers so far.
    pub fn run_rivers(&mut self, percent: u8, chance: &mut Chance, fair: impl Fn(&BTreeSet<usize>) -> bool) {
        let mut wanted = share(self.land_borders().count(), percent);
        let mut mouths: Vec<_> = self.junctions.iter().copied().filter(|&at| self.is_wet(at)).collect();
        chance.shuffle(&mut mouths);
        let mut watered = self.watered();
        for mouth in mouths {
            let (line, course) = self.wander(mouth, wanted.max(2), chance);
            let wetter = watered.iter().chain(line.iter().flatten()).copied().collect();
            if wanted > 0 && line.len() >= 2 && fair(&wetter) {
                wanted = wanted.saturating_sub(line.len());
                watered = wetter;
                self.taken.extend(course);
                self.borders.extend(line.into_iter().map(|between| (between, BorderKind::River)));
            }
        }
    }

    /// The regions beside a river or a lake.
    pub fn watered(&self) -> BTreeSet<usize> {
        let lake = |between: &Pair| between.iter().any(|&at| self.regions[at].terrain == Terrain::Lake);
        let wet = self.borders.iter().filter(|&(between, &kind)| kind == BorderKind::River || lake(between));
        wet.flat_map(|(&between, _)| between).filter(|&at| self.regions[at].terrain.is_habitable()).collect()
    }

    fn is_water(&self, at: usize) -> bool {
        at == SEA || matches!(self.regions[at].terrain, Terrain::Lake | Terrain::DeepRiver)
    }

    fn is_wet(&self, junction: Junction) -> bool {
        junction.iter().any(|&at| self.is_water(at))
    }

    /// A line of open borders that leads away from a junction and stays dry, and the junctions on it.
    fn wander(&self, from: Junction, longest: usize, chance: &mut Chance) -> (Vec<Pair>, Vec<Junction>) {
        let (mut line, mut course) = (Vec::<Pair>::new(), vec![from]);
        let mut at = from;
        while line.len() < longest.min(LONGEST_LINE) && !self.taken.contains(&from) {
            let mut ways = Vec::new();
            for between in [[at[0], at[1]], [at[0], at[2]], [at[1], at[2]]] {
                let land = between.iter().all(|&side| !self.is_water(side) && self.regions[side].terrain.is_land());
                if land && self.borders.get(&between) == Some(&BorderKind::Open) && !line.contains(&between) {
                    let ends = self.junctions.range(..=[between[0], SEA, SEA]).copied();
                    let ends = ends.filter(|end| end.contains(&between[0]) && end.contains(&between[1]));
                    let free = |end: &Junction| !course.contains(end) && !self.taken.contains(end);
                    ways.extend(ends.filter(|end| free(end) && !self.is_wet(*end)).map(|end| (between, end)));
                }
            }
            // Turning away from the regions already skirted makes a line and not a curl.
            let skirted = |between: &Pair| line.iter().flatten().filter(|side| between.contains(side)).count();
            let Some((between, end)) = chance.least(ways, |(between, _)| skirted(between)) else { break };
            line.push(between);
            course.push(end);
            at = end;
        }
        (line, course)
    }
}

fn junctions(land: &[Territory]) -> BTreeSet<Junction> {
    let held = land.iter().enumerate().flat_map(|(id, at)| at.cells.iter().map(move |&cell| (cell, id)));
    let holders: BTreeMap<_, _> = held.collect();
    let meeting = |corner: grid::Corner| {
        let mut junction = corner.map(|cell| holders.get(&cell).copied().unwrap_or(SEA));
        junction.sort_unstable();
        (junction[0] != junction[1] && junction[1] != junction[2]).then_some(junction)
    };
    holders.keys().flat_map(|&cell| grid::corners(cell)).filter_map(meeting).collect()
}
