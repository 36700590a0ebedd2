//! A rulebook is data: mechanics with their settings, tables, and the words that explain them.

mod check;
mod table;

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU16;

use serde::{Deserialize, Serialize};
pub use table::{Rolled, Row, Table};

use super::ids::ForceId;
use super::map::Map;
use super::map::generate::Recipe;
use super::mechanics::Mechanics;
use super::names::{self, Miss};
use super::orders::Verb;
use super::points::{Contribution, Figure, Points, Source};
use super::quick::Odds;
use super::state::State;

/// The rulebooks that are built into the binary, the default first.
pub const BUILT_IN: [(&str, &str); 1] = [("banners", include_str!("../../../config/rulebooks/banners.toml"))];

/// The name and text of a built-in rulebook.
pub fn built_in(typed: &str) -> Result<(&'static str, &'static str), Miss> {
    names::find(typed, BUILT_IN.map(|book| (book.0, book)))
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Rulebook {
    pub name: String,
    pub about: String,
    /// The house rules that it follows.
    pub credit: String,
    pub fog: Fog,
    /// The size of a new banner, which every other figure is stated for.
    pub points: NonZeroU16,
    pub map: Recipe,
    pub odds: Odds,
    pub mechanics: Mechanics,
    /// Mechanics that are off unless the organiser switches them on, each with a line about it.
    #[serde(default)]
    pub options: BTreeMap<String, String>,
    /// A line about each order.
    pub orders: BTreeMap<Verb, String>,
    pub scenarios: BTreeMap<String, Scenario>,
    pub tables: BTreeMap<String, Table>,
    pub topics: Vec<Topic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fog {
    Open,
    Scouted,
    Blind,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Scenario {
    pub title: String,
    /// One or two sentences, for the brief.
    pub summary: String,
    pub text: String,
    /// Each player sets the opponent one objective for so many points of the setter's army.
    pub objective_per: Option<Figure>,
}

/// A page of the player's reference.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Topic {
    pub title: String,
    /// Shown only while this mechanic is in play.
    pub mechanic: Option<String>,
    /// `{500}` is a figure in points, and `{siege.garrison}` a mechanic's; both are scaled to the campaign.
    pub text: String,
    /// The tables to print under it.
    #[serde(default)]
    pub tables: Vec<String>,
}

/// What an organiser chooses on top of a rulebook.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variant {
    pub fog: Option<Fog>,
    pub points: Option<Points>,
    pub last_turn: Option<u32>,
    pub options: BTreeSet<String>,
}

/// The rules as one campaign has them.
#[derive(Clone, Debug)]
pub struct Rules {
    pub book: Rulebook,
    pub map: Map,
    /// The book's, less the options that are off.
    pub mechanics: Mechanics,
    pub fog: Fog,
    pub banner_points: Points,
    pub last_turn: Option<u32>,
    /// Off in most rule cases, so that a tiny position neither dissolves nor wins.
    pub upkeep: bool,
}

impl Fog {
    pub const ALL: [Self; 3] = [Self::Open, Self::Scouted, Self::Blind];

    pub fn id(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Scouted => "scouted",
            Self::Blind => "blind",
        }
    }
}

impl Rulebook {
    /// Reads and checks a rulebook. The error lists every fault found.
    pub fn parse(text: &str) -> Result<Self, String> {
        let book: Self = toml::from_str(text).map_err(|error| error.to_string())?;
        let faults = check::faults(&book);
        if faults.is_empty() { Ok(book) } else { Err(faults.join("\n")) }
    }

    pub fn option(&self, typed: &str) -> Result<&str, Miss> {
        names::find(typed, self.options.keys().map(|name| (name, name.as_str())))
    }
}

impl Rules {
    pub fn new(book: Rulebook, map: Map, variant: &Variant) -> Self {
        let mut mechanics = book.mechanics.clone();
        book.options.keys().filter(|name| !variant.options.contains(*name)).for_each(|name| mechanics.remove(name));
        Self {
            mechanics,
            fog: variant.fog.unwrap_or(book.fog),
            banner_points: variant.points.unwrap_or(book.points.get().into()),
            last_turn: variant.last_turn,
            upkeep: true,
            book,
            map,
        }
    }

    /// A figure scaled to this campaign's banners and rounded to 50. It never rounds away to nothing.
    pub fn points(&self, figure: Figure) -> Points {
        const STEP: u64 = 50;
        let (figure, stated) = (u64::from(figure.0), u64::from(self.book.points.get()));
        if u64::from(self.banner_points) == stated || figure == 0 {
            return figure as Points;
        }
        let steps = (figure * u64::from(self.banner_points) + stated * STEP / 2) / (stated * STEP);
        Points::try_from(steps.max(1) * STEP).unwrap_or(Points::MAX)
    }

    pub fn contribution(&self, figure: Figure, source: Source) -> Contribution {
        Contribution { points: self.points(figure), source }
    }

    /// The orders that these rules have.
    pub fn verbs(&self) -> BTreeSet<Verb> {
        self.mechanics.active().flat_map(|mechanic| mechanic.verbs()).copied().chain([Verb::Hold]).collect()
    }

    /// A force's points before any battle's bonuses.
    pub fn strength(&self, state: &State, id: ForceId) -> Vec<Contribution> {
        if !id.is_banner() {
            return Vec::new();
        }
        let force = &state.world[id];
        let mut parts = vec![Contribution { points: force.points, source: Source::Banner }];
        parts.extend(self.mechanics.active().flat_map(|mechanic| mechanic.strength(self, state, id)));
        parts.extend(force.retinue.iter().cloned());
        parts
    }
}
