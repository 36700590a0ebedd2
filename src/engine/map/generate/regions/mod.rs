//! Random countries of named regions. docs/maps.md describes the steps.
//!
//! The plane is cut into plots, some plots are raised as land, and all that follows works on the graph of plots.

mod coast;
mod country;
pub(super) mod naming;
mod plots;
mod seats;
mod settle;

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::country::Country;
pub use self::naming::Tongue;
use super::chance::Chance;
use super::{TraitCounts, check_counts, within};
use crate::engine::ids::TerritoryId;
use crate::engine::map::{Map, Terrain, Trait};

/// How many countries are made before the one with the fairest starts is accepted.
const ATTEMPTS: usize = 10;
/// Fewer are made of a large one, so that all of them together have at most so many players.
const EFFORT: usize = 120;

/// `[map.regions]`. Its percentages are of the regions that `per-player` gives, unless they say otherwise.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Regions {
    /// The regions of the mainland that can be owned, for each player. It takes 9 to 20.
    pub per_player: u8,
    /// The steps from a capital to its nearest rival that the generator aims for. It takes 3 to 4.
    pub capital_distance: u8,
    /// The regions that each realm starts with. It takes 1 to 4.
    pub homeland: u8,
    /// For each capital, how many other regions are just as likely to be it. It takes 0 to 2.
    #[serde(default)]
    pub decoys: u8,
    /// The traits of each capital and decoy. It takes a list of traits, but not `coastal` or `island`.
    #[serde(default)]
    pub capital: BTreeSet<Trait>,
    /// How many other regions of each homeland have a trait.
    /// It takes a count by trait, as many as fit, but not of `coastal`, `island` or `port`.
    #[serde(default)]
    pub home: TraitCounts,
    /// How many regions outside the homelands have it, for each player.
    /// It takes a count by trait, as many as fit, but not of `coastal` or `island`.
    #[serde(default)]
    pub near: TraitCounts,
    /// Percentages. The rest is lowland, and what cannot be owned comes on top.
    /// It takes a percentage by terrain of land, with at most 80 in all that can be owned and 30 that cannot.
    #[serde(default)]
    pub terrain: BTreeMap<Terrain, u8>,
    /// The percentage of land borders that are mountain range: a pass, or no border at all. It takes 0 to 20.
    #[serde(default)]
    pub ranges: u8,
    /// The percentage of land borders that are river. It takes 0 to 20.
    #[serde(default)]
    pub rivers: u8,
    /// Whether regions by a river or lake are marked, with springs to make the homelands equal.
    #[serde(default)]
    pub fresh_water: bool,
    /// Adds sea zones and islands. Ports need it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seas: Option<Seas>,
    /// The style of the regions' names: `northern` as in Ashford, or `classical` as in Tarsum.
    #[serde(default)]
    pub names: Tongue,
    /// Whether a club's own map may be a pool with no borders. Only for rules that never ask what is next to what.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub takes_pool: bool,
}

/// Sea zones round the land, and gulfs into it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Seas {
    /// A percentage, on top of the mainland. It takes 0 to 15.
    pub islands: u8,
    /// The percentage of zones that are rough. It takes 0 to 50.
    pub rough: u8,
}

impl Regions {
    pub(super) fn check(&self) -> Result<(), String> {
        within("per-player", self.per_player, 9, 20)?;
        within("capital-distance", self.capital_distance, 3, if self.per_player < 12 { 3 } else { 4 })?;
        // Capitals are three steps apart, so their neighbours are theirs to take, and each has three.
        within("homeland", self.homeland, 1, 4)?;
        within("decoys", self.decoys, 0, 2)?;
        within("ranges", self.ranges, 0, 20)?;
        within("rivers", self.rivers, 0, 20)?;
        check_counts("capital", &self.capital.iter().map(|&wanted| (wanted, 1)).collect(), 1)?;
        check_counts("home", &self.home, usize::from(self.homeland - 1))?;
        check_counts("near", &self.near, usize::from(self.per_player - self.homeland))?;
        if self.decoys > 0 && (self.homeland > 1 || !self.near.is_empty()) {
            return Err("decoys need a homeland of 1 and no `near`, or the land would not be fair to each".into());
        }
        if self.terrain.keys().any(|terrain| terrain.is_sea()) {
            return Err("terrain cannot list seas; use `seas`".into());
        }
        within("the terrain that can be owned, in all,", self.percent(true), 0, 80)?;
        within("the terrain that cannot be owned, in all,", self.percent(false), 0, 30)?;
        if self.home.contains_key(&Trait::Port) {
            return Err("home cannot give `port`, since only a capital is sure of a coast".into());
        }
        let Some(seas) = &self.seas else {
            let ports = self.capital.contains(&Trait::Port) || self.near.contains_key(&Trait::Port);
            return if ports { Err("ports need `seas`".into()) } else { Ok(()) };
        };
        within("seas.islands", seas.islands, 0, 15)?;
        within("seas.rough", seas.rough, 0, 50)
    }

    fn percent(&self, habitable: bool) -> usize {
        self.terrain.iter().filter(|(of, _)| of.is_habitable() == habitable).map(|(_, &n)| usize::from(n)).sum()
    }
}

pub fn generate(recipe: &Regions, players: usize, chance: &mut Chance) -> Map {
    let mut attempt = || {
        let country = Country::raise(recipe, players, chance);
        let seating = seats::seat(recipe, &country, players, chance);
        (country, seating)
    };
    let mut best = attempt();
    for _ in 1..ATTEMPTS.min(EFFORT / players) {
        if best.1.unfairness == 0 {
            break;
        }
        best = std::cmp::min_by_key(best, attempt(), |(_, seating)| seating.unfairness);
    }
    let (mut country, seating) = best;
    let mut deals = settle::settle(recipe, &mut country, &seating, chance);
    naming::name(&mut country.regions, recipe.names, chance);

    // Only now is it decided which deal is the real one, so nothing on the map can give that away.
    chance.shuffle(&mut deals);
    let mut homelands = deals.pop().unwrap_or_default();
    chance.shuffle(&mut homelands);
    let homelands: Vec<Vec<_>> =
        homelands.iter().map(|land| land.iter().map(|&at| TerritoryId(at as u16)).collect()).collect();
    let starts = homelands.iter().map(|land| land[0]).collect();
    Map { territories: country.into_territories(), starts, homelands, ..Map::default() }
}
