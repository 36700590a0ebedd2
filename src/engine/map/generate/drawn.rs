//! Starts dealt on a map that someone drew.

use std::cmp::Reverse;

use pathfinding::prelude::bfs_reach;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::chance::Chance;
use super::graph::{FAR, Graph};
use super::{MOST_PLAYERS, TraitCounts, check_counts, share, within};
use crate::engine::ids::TerritoryId;
use crate::engine::map::{BorderKind, Map, Trait, file};
use crate::engine::names;

const ATTEMPTS: usize = 120;
/// Homelands this many steps apart are far enough, and farther would only delay the war.
const WELL_APART: i32 = 3;

/// `[map.drawn]`
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Drawn {
    /// The name of a built-in map.
    pub file: String,
    /// The territories that each realm starts with. It takes 1 to 12.
    pub homeland: u8,
    /// Whether armies cross the sea routes without ships.
    #[serde(default)]
    pub straits: bool,
    /// Groups of continents, which get a start each in turn.
    #[serde(default)]
    pub theatres: Vec<Vec<String>>,
    /// How many territories of each homeland have a trait.
    /// It takes a count by trait, up to `homeland`, but not of `coastal` or `island`.
    #[serde(default)]
    pub home: TraitCounts,
    /// What percentage of the other territories have it.
    /// It takes a percentage by trait, but not of `coastal` or `island`.
    #[serde(default)]
    pub neutrals: TraitCounts,
}

impl Drawn {
    pub(super) fn check(&self) -> Result<(), String> {
        within("homeland", self.homeland, 1, 12)?;
        within("the number of theatres", self.theatres.len(), 0, 8)?;
        check_counts("home", &self.home, self.homeland.into())?;
        check_counts("neutrals", &self.neutrals, 100)?;
        let map = self.map()?;
        let least = self.theatres.len().max(2);
        let terms = self.terms(&map);
        match (2..=least).try_for_each(|players| Dealer::new(&terms, &map).sure_deal(players).map(drop)) {
            Some(()) => Ok(()),
            None => Err(format!("there is no room for {least} homelands of {}; make them smaller", self.homeland)),
        }
    }

    pub(super) fn most_players(&self) -> usize {
        self.map().map_or(0, |map| Dealer::new(&self.terms(&map), &map).room())
    }

    /// The map with no starts yet.
    pub(super) fn map(&self) -> Result<Map, String> {
        let text = names::find(&self.file, file::BUILT_IN).map_err(|miss| miss.explain("built-in map"))?;
        let listed = |faults: Vec<file::Fault>| faults.iter().map(|fault| format!("{fault}\n")).collect::<String>();
        self.prepare(file::read(text).map_err(listed)?)
    }

    pub(super) fn prepare(&self, mut map: Map) -> Result<Map, String> {
        for (theatre, group) in (0..).zip(&self.theatres) {
            for name in group {
                let named = map.continents.iter_mut().map(|continent| (continent.name.clone(), continent));
                let continent = names::find(name, named).map_err(|miss| miss.explain("continent"))?;
                if continent.theatre.replace(theatre).is_some() {
                    return Err(format!("theatres lists {name} twice"));
                }
            }
        }
        if self.straits {
            bridge_the_routes(&mut map);
        }
        Ok(map)
    }

    pub(super) fn terms(&self, map: &Map) -> Terms {
        // Where ships matter, every capital can launch them.
        let ships = map.ids().any(|at| map.sea_routes(at).next().is_some());
        let size = usize::from(self.homeland);
        let has_room = |at| bfs_reach(at, |&at| map.land_neighbours(at)).take(size).count() == size;
        let fit = |&at: &TerritoryId| match map.starts[..] {
            [] => (!ships || map[at].has(Trait::Coastal)) && has_room(at),
            _ => map.starts.contains(&at),
        };
        let capitals = map.ids().filter(fit).map(TerritoryId::index).collect();
        Terms { size, apart: 2, well_apart: WELL_APART, theatres: self.theatres.len(), capitals, even_rings: false }
    }
}

pub fn bridge_the_routes(map: &mut Map) {
    for territory in &mut map.territories {
        for border in territory.borders.iter_mut().filter(|border| border.kind == BorderKind::SeaRoute) {
            border.kind = BorderKind::Strait;
            territory.traits.remove(&Trait::Island);
        }
    }
}

pub fn generate(recipe: &Drawn, players: usize, chance: &mut Chance) -> Map {
    let mut map = recipe.map().unwrap_or_default();
    let homelands = Dealer::new(&recipe.terms(&map), &map).fairest(players, chance);
    let mut neutrals: Vec<_> = (0..map.territories.len()).filter(|at| !homelands.concat().contains(at)).collect();
    neutrals.retain(|&at| map.territories[at].terrain.is_habitable());
    let shares = recipe.neutrals.iter().map(|(&wanted, &percent)| (&neutrals, wanted, share(neutrals.len(), percent)));
    let homes = homelands.iter().flat_map(|land| recipe.home.iter().map(move |(&of, &n)| (land, of, n.into())));
    for (land, wanted, count) in homes.chain(shares) {
        scatter(&mut map, land, wanted, count, chance);
    }
    allot(&mut map, &homelands);
    map
}

/// Gives a trait to so many of some territories.
pub fn scatter(map: &mut Map, land: &[usize], wanted: Trait, count: usize, chance: &mut Chance) {
    let mut land = land.to_vec();
    chance.shuffle(&mut land);
    land.retain(|&at| super::suits(&map.territories[at].traits, wanted));
    for &at in land.iter().take(count) {
        map.territories[at].traits.insert(wanted);
    }
}

pub fn allot(map: &mut Map, homelands: &[Vec<usize>]) {
    map.homelands = homelands.iter().map(|land| land.iter().map(|&at| TerritoryId(at as u16)).collect()).collect();
    map.starts = map.homelands.iter().map(|land| land[0]).collect();
}

/// What a deal must be like.
pub struct Terms {
    /// Of each homeland.
    pub size: usize,
    /// The least steps between two capitals, and the best between two homelands.
    pub apart: i32,
    pub well_apart: i32,
    pub theatres: usize,
    /// Where one may stand.
    pub capitals: Vec<usize>,
    /// Whether capitals should have about as many neighbours as each other.
    pub even_rings: bool,
}

pub struct Dealer<'a> {
    terms: &'a Terms,
    /// A homeland is joined by land, so that its army can reach all of it.
    by_land: Graph,
    /// By land or by sea.
    steps: Vec<Vec<i32>>,
    /// For each territory, its theatre, or `None` if it can be in no homeland.
    theatre: Vec<Option<usize>>,
}

impl<'a> Dealer<'a> {
    pub fn new(terms: &'a Terms, map: &Map) -> Self {
        let by_land = Graph(map.ids().map(|at| map.land_neighbours(at).map(TerritoryId::index).collect()).collect());
        let open = |at: &TerritoryId| map[*at].terrain.is_land();
        let any_way =
            Graph(map.ids().map(|at| map.neighbours(at).filter(open).map(TerritoryId::index).collect()).collect());
        let theatre = |at| match map.continent(at).and_then(|continent| continent.theatre) {
            _ if !map[at].terrain.is_habitable() => None,
            theatre => theatre.map(usize::from).or((terms.theatres == 0).then_some(0)),
        };
        Self { terms, by_land, steps: any_way.all_steps(), theatre: map.ids().map(theatre).collect() }
    }

    /// The most players for whom there is a sure deal.
    pub fn room(&self) -> usize {
        (2..=MOST_PLAYERS).take_while(|&players| self.sure_deal(players).is_some()).last().unwrap_or(0)
    }

    /// Each seat's homeland, capital first.
    pub fn fairest(&self, players: usize, chance: &mut Chance) -> Vec<Vec<usize>> {
        let best = (0..ATTEMPTS).filter_map(|_| self.deal(players, chance)).min_by_key(|deal| self.flaws(deal));
        let mut homelands = best.or_else(|| self.sure_deal(players)).unwrap_or_default();
        // The first dealt has the freest choice, which no seat should count on.
        chance.shuffle(&mut homelands);
        homelands
    }

    /// A deal that needs no luck from the campaign's seed, so that the most players is a promise.
    pub fn sure_deal(&self, players: usize) -> Option<Vec<Vec<usize>>> {
        let chance = &mut Chance::new([0; 32]);
        (0..ATTEMPTS).find_map(|_| self.deal(players, chance))
    }

    /// One try. It fails if two capitals would be too near or a homeland is hemmed in.
    fn deal(&self, players: usize, chance: &mut Chance) -> Option<Vec<Vec<usize>>> {
        let mut capitals: Vec<usize> = Vec::new();
        for seat in 0..players {
            let apart = |at: usize| capitals.iter().map(|&other| self.steps[at][other]).min().unwrap_or(FAR);
            let free = self.terms.capitals.iter().copied().filter(|&at| apart(at) >= self.terms.apart);
            let enough = self.terms.apart + chance.below(4);
            let free = free.filter(|&at| self.theatre[at] == Some(seat % self.terms.theatres.max(1)));
            capitals.push(chance.least(free, |&at| Reverse(apart(at).min(enough)))?);
        }
        let homelands = self.by_land.homelands(&capitals, self.terms.size, |seat, at| {
            let (own, steps) = (capitals[seat], &self.steps[at]);
            let rival = capitals.iter().filter(|&&other| other != own).map(|&other| steps[other]).min().unwrap_or(0);
            (self.theatre[at] == self.theatre[own]).then(|| 3 * steps[own] - 2 * rival.min(4) + chance.below(4))
        });
        homelands.iter().all(|land| land.len() == self.terms.size).then_some(homelands)
    }

    /// How many homelands touch another, and then how far the gaps and rings are from what they should be.
    fn flaws(&self, homelands: &[Vec<usize>]) -> (usize, i32) {
        let gap = |land: &Vec<usize>| {
            let others = homelands.iter().filter(|&other| other != land).flatten();
            others.flat_map(|&other| land.iter().map(move |&at| self.steps[at][other])).min().unwrap_or(0)
        };
        let gaps: Vec<_> = homelands.iter().map(gap).collect();
        let rings = || homelands.iter().filter(|_| self.terms.even_rings).map(|land| self.by_land.0[land[0]].len());
        let uneven = (rings().max().unwrap_or(0) - rings().min().unwrap_or(0)).pow(2) * homelands.len();
        let astray: i32 = gaps.iter().map(|gap| (gap - self.terms.well_apart).pow(2)).sum();
        (gaps.iter().filter(|&&gap| gap == 1).count(), astray + uneven as i32)
    }
}
