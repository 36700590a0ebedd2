//! A campaign's map, from its rulebook's `[map]` table, the number of players and a seed. docs/maps.md has the keys.

mod chance;
mod drawn;
mod fitting;
mod graph;
mod hexes;
mod hiding;
mod owners;
mod pool;
mod regions;

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::chance::Chance;
pub use self::drawn::Drawn;
pub use self::fitting::Fitting;
pub use self::hexes::Hexes;
pub use self::hiding::hide_capitals;
pub use self::owners::{Claimant, estates};
pub use self::pool::{Pool, lay_out_pool};
pub use self::regions::Regions;
use super::{Map, Terrain, Trait, grid};
use crate::engine::rulebook::Fog;

const MOST_PLAYERS: usize = 40;

/// A rulebook's `[map]` table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "WrittenRecipe", into = "WrittenRecipe")]
pub enum Recipe {
    Hexes(Hexes),
    Regions(Regions),
    Drawn(Drawn),
    Pool(Pool),
}

impl Recipe {
    /// Refuses values from which no good map can be made.
    pub fn check(&self) -> Result<(), String> {
        match self {
            Self::Hexes(recipe) => recipe.check(),
            Self::Regions(recipe) => recipe.check(),
            Self::Drawn(recipe) => recipe.check(),
            Self::Pool(recipe) => recipe.check(),
        }
    }

    /// Whether its maps can have land of a terrain. A forest on a map of hexes counts as woods.
    pub fn has_terrain(&self, terrain: Terrain) -> bool {
        use Terrain::{Coast, Highland, Lowland, RiverValley, Woods};
        match self {
            Self::Hexes(_) => [Lowland, Highland, RiverValley, Coast, Woods].contains(&terrain),
            Self::Regions(recipe) => terrain == Lowland || recipe.terrain.get(&terrain).is_some_and(|&share| share > 0),
            Self::Drawn(recipe) => recipe.map().is_ok_and(|map| map.ids().any(|at| map[at].terrain == terrain)),
            Self::Pool(_) => pool::TERRAINS.contains(&terrain),
        }
    }

    /// The most players that its maps have room for.
    pub fn most_players(&self) -> usize {
        match self {
            Self::Hexes(_) | Self::Regions(_) => MOST_PLAYERS,
            Self::Pool(recipe) => recipe.most_players(),
            Self::Drawn(recipe) => recipe.most_players(),
        }
    }
}

/// Makes the map for two to [`Recipe::most_players`] from a recipe that passed [`Recipe::check`]. One seed always
/// gives one map. With more players than that, it may have too few starts.
pub fn generate(recipe: &Recipe, players: usize, seed: [u8; 32]) -> Map {
    let chance = &mut Chance::new(seed);
    match recipe {
        Recipe::Hexes(recipe) => hexes::generate(recipe, players, chance),
        Recipe::Regions(recipe) => regions::generate(recipe, players.clamp(2, MOST_PLAYERS), chance),
        Recipe::Drawn(recipe) => drawn::generate(recipe, players, chance),
        Recipe::Pool(recipe) => pool::generate(recipe, players.clamp(2, MOST_PLAYERS), chance),
    }
}

/// The map for a campaign with this fog. Its territories are the same under any.
pub fn generate_under(fog: Fog, recipe: &Recipe, players: usize, seed: [u8; 32]) -> Map {
    let mut map = generate(recipe, players, seed);
    if fog == Fog::Blind {
        hide_capitals(&mut map, recipe, seed);
    }
    map
}

/// The table as it is written. An untagged enum would lose the line and the cause of a fault.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct WrittenRecipe {
    /// On a map of hexes: the least land hexes for each player. It takes 12 to 40.
    #[serde(skip_serializing_if = "Option::is_none")]
    land_per_player: Option<u16>,
    /// On a map of hexes: the least distance between capitals. It takes 3 to 7.
    #[serde(skip_serializing_if = "Option::is_none")]
    capital_distance: Option<u8>,
    /// Generates a country of named regions, in place of hexes.
    #[serde(skip_serializing_if = "Option::is_none")]
    regions: Option<Regions>,
    /// Uses a built-in map, in place of a generated one.
    #[serde(skip_serializing_if = "Option::is_none")]
    drawn: Option<Drawn>,
    /// Generates a pool of named territories with no borders, for rules in which nothing moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pool: Option<Pool>,
}

impl TryFrom<WrittenRecipe> for Recipe {
    type Error = &'static str;

    fn try_from(table: WrittenRecipe) -> Result<Self, Self::Error> {
        match (table.land_per_player, table.capital_distance, table.regions, table.drawn, table.pool) {
            (Some(land_per_player), Some(capital_distance), None, None, None) => {
                Ok(Self::Hexes(Hexes { land_per_player, capital_distance }))
            }
            (None, None, Some(regions), None, None) => Ok(Self::Regions(regions)),
            (None, None, None, Some(drawn), None) => Ok(Self::Drawn(drawn)),
            (None, None, None, None, Some(pool)) => Ok(Self::Pool(pool)),
            _ => Err("give just one of: land-per-player with capital-distance, [map.regions], [map.drawn], [map.pool]"),
        }
    }
}

impl From<Recipe> for WrittenRecipe {
    fn from(recipe: Recipe) -> Self {
        match recipe {
            Recipe::Hexes(Hexes { land_per_player: land, capital_distance: distance }) => {
                Self { land_per_player: Some(land), capital_distance: Some(distance), ..Self::default() }
            }
            Recipe::Regions(regions) => Self { regions: Some(regions), ..Self::default() },
            Recipe::Drawn(drawn) => Self { drawn: Some(drawn), ..Self::default() },
            Recipe::Pool(pool) => Self { pool: Some(pool), ..Self::default() },
        }
    }
}

/// A number for each of some traits.
type TraitCounts = BTreeMap<Trait, u8>;

fn within(key: &str, value: impl Into<usize>, least: usize, most: usize) -> Result<(), String> {
    match value.into() {
        value if (least..=most).contains(&value) => Ok(()),
        value => Err(format!("{key} is {value}, but must be from {least} to {most}")),
    }
}

/// Refuses traits that the land decides, and more of the others than there are places for.
fn check_counts(key: &str, counts: &TraitCounts, places: usize) -> Result<(), String> {
    if counts.keys().any(|wanted| matches!(wanted, Trait::Coastal | Trait::Island)) {
        return Err(format!("{key} cannot give `coastal` or `island`, which follow from the shape of the land"));
    }
    let sites = counts.iter().filter(|(wanted, _)| wanted.is_site()).map(|(_, &count)| usize::from(count)).sum();
    let needed = counts.values().map(|&count| count.into()).fold(sites, usize::max);
    if needed > places { Err(format!("{key} asks for {needed}, but there is room for only {places}")) } else { Ok(()) }
}

/// Whether a territory with some traits can take another.
fn suits(traits: &BTreeSet<Trait>, wanted: Trait) -> bool {
    let clashes = |other: &Trait| *other == wanted || (other.is_site() && wanted.is_site());
    !traits.iter().any(clashes) && (wanted != Trait::Port || traits.contains(&Trait::Coastal))
}

/// So many percent of a number, to the nearest whole.
fn share(whole: usize, percent: u8) -> usize {
    (whole * usize::from(percent) + 50) / 100
}
