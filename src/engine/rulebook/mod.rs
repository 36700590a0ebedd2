//! A rulebook is data: mechanics with their settings, tables, and the words that explain them.

mod changes;
mod check;
mod inherit;
mod needs;
mod rules;
pub mod shape;
mod source;
mod table;
mod tidy;

use std::collections::BTreeMap;
use std::num::NonZeroU16;
use std::ops::RangeInclusive;

pub use changes::{HOUSE_RULES, changes, fixed_in_play};
pub use needs::needs;
pub use rules::{Rules, Variant};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
pub use table::{Moment, Rolled, Row, Table};
pub use tidy::tame;

use self::inherit::Origin;
use super::battle::{Margin, Verdict};
use super::club::Club;
use super::ids::ForceKind;
use super::map::ThemeName;
use super::map::generate::Recipe;
use super::mechanics::own::{Formula, WrittenAction, WrittenCounter, WrittenPlace, WrittenRule};
use super::mechanics::{Feature, Mechanics};
use super::names::{self, Miss};
use super::orders::Verb;
use super::points::Figure;
use super::quick::Odds;
use super::world::Settlement;

/// The rulebooks that are built into the binary, the default first.
pub const BUILT_IN: [(&str, &str); 13] = [
    ("banners", include_str!("../../../config/rulebooks/banners.toml")),
    ("club", include_str!("../../../config/rulebooks/club.toml")),
    ("supply-centers", include_str!("../../../config/rulebooks/supply-centers.toml")),
    ("supply-centers-small", include_str!("../../../config/rulebooks/supply-centers-small.toml")),
    ("border-wars", include_str!("../../../config/rulebooks/border-wars.toml")),
    ("long-winter", include_str!("../../../config/rulebooks/long-winter.toml")),
    ("nations", include_str!("../../../config/rulebooks/nations.toml")),
    ("napoleonic", include_str!("../../../config/rulebooks/napoleonic.toml")),
    ("napoleonic-conquest", include_str!("../../../config/rulebooks/napoleonic-conquest.toml")),
    ("napoleonic-continents", include_str!("../../../config/rulebooks/napoleonic-continents.toml")),
    ("ancients", include_str!("../../../config/rulebooks/ancients.toml")),
    ("frontline", include_str!("../../../config/rulebooks/frontline.toml")),
    ("open-war", include_str!("../../../config/rulebooks/open-war.toml")),
];

/// Campaigns that clubs have published, written as a club would write its own.
pub const EXAMPLES: [(&str, &str); 11] = [
    ("planetary-war", include_str!("../../../config/examples/planetary-war.toml")),
    ("sector-influence", include_str!("../../../config/examples/sector-influence.toml")),
    ("drop-in-league", include_str!("../../../config/examples/drop-in-league.toml")),
    ("border-princes", include_str!("../../../config/examples/border-princes.toml")),
    ("winter-economy", include_str!("../../../config/examples/winter-economy.toml")),
    ("free-form-map", include_str!("../../../config/examples/free-form-map.toml")),
    ("gang-territories", include_str!("../../../config/examples/gang-territories.toml")),
    ("monthly-war", include_str!("../../../config/examples/monthly-war.toml")),
    ("star-map", include_str!("../../../config/examples/star-map.toml")),
    ("border-stakes", include_str!("../../../config/examples/border-stakes.toml")),
    ("stronghold-queue", include_str!("../../../config/examples/stronghold-queue.toml")),
];

/// These are only for a club's own rules to extend.
const BASES: [(&str, &str); 2] = [
    ("blank", include_str!("../../../config/bases/blank.toml")),
    ("armies", include_str!("../../../config/bases/armies.toml")),
];

/// The rulebooks that a campaign can be created with, the default first.
pub fn offered() -> Vec<(&'static str, &'static str)> {
    BUILT_IN.into_iter().chain(EXAMPLES).collect()
}

/// The rulebooks that a file can extend.
pub fn extendable() -> impl Iterator<Item = (&'static str, &'static str)> {
    BUILT_IN.into_iter().chain(BASES).chain(EXAMPLES)
}

/// The name and text of a built-in rulebook.
pub fn built_in(typed: &str) -> Result<(&'static str, &'static str), Miss> {
    names::find(typed, extendable().map(|book| (book.0, book)))
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Rulebook {
    /// What players see the rules called. House rules without one are named after what they extend.
    pub name: String,
    /// A sentence or two that introduce the rules, in the lobby and in `/rules`.
    pub about: String,
    /// The house rules that it follows.
    pub credit: String,
    /// `open` shows all, `scouted` hides distant forces, and `blind` also hides owners and capitals.
    pub fog: Fog,
    /// The size of a new banner, which every other figure is stated for.
    /// It takes 50 to 65535, or from 1 where armies are counted in units.
    pub points: NonZeroU16,
    /// The size of a game on each turn, if games grow. The last holds from then on, and the first is a new banner's.
    /// It takes a list, each 50 to 65535 and none less than the first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sizes: Vec<NonZeroU16>,
    /// The names of its teams, unless the organiser names others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub teams: Vec<String>,
    /// What it calls a force that marches under a leader.
    #[serde(default, deserialize_with = "led_force")]
    pub force: ForceKind,
    /// Its own length, if it has one. It takes 1 to 1000.
    pub turns: Option<u32>,
    /// The fewest realms that may begin. It takes 2 to 40, if the map has room.
    pub fewest_players: Option<u8>,
    /// The most realms that may begin. Without it, as many as the map has room for. It takes 2 to 40.
    pub most_players: Option<u8>,
    /// Whether a brief keeps the opponent's points from a player, unless the fog is open.
    #[serde(default)]
    pub secret_totals: bool,
    /// Whether everyone knows where the settlements are, unless the fog is blind.
    #[serde(default)]
    pub known_settlements: bool,
    /// Without one, territories are counted.
    pub score: Option<Score>,
    /// How the map is made: give `land-per-player` with `capital-distance`, or `regions`, `drawn` or `pool`.
    pub map: Recipe,
    /// The words and the look of the map, unless the organiser chooses another. Without one it is `fantasy`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub theme: Option<ThemeName>,
    /// How the bot settles a battle by the odds of the two sides' points.
    pub odds: Odds,
    pub mechanics: Mechanics,
    /// Settings for a club's season, which go with any rulebook.
    #[serde(default)]
    pub club: Club,
    /// Mechanics that are off unless the organiser switches them on, each with a line about it.
    #[serde(default)]
    pub options: BTreeMap<String, String>,
    /// A line about each order.
    pub orders: BTreeMap<Verb, String>,
    /// A line about each order of the realm as a whole, by its verb.
    #[serde(default)]
    pub decrees: BTreeMap<String, String>,
    /// The lines that mechanics put into briefs and accounts.
    #[serde(default)]
    pub texts: BTreeMap<String, String>,
    /// The games that battles are fought as, each under the name that mechanics know it by.
    pub scenarios: BTreeMap<String, Scenario>,
    /// The dice tables, each under the name that mechanics and `/roll` know it by.
    pub tables: BTreeMap<String, Table>,
    /// A club's own named numbers, such as gold or glory.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub counters: BTreeMap<String, WrittenCounter>,
    /// A club's own kinds of territory and building.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub places: BTreeMap<String, WrittenPlace>,
    /// A club's own orders.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub actions: BTreeMap<String, WrittenAction>,
    /// What happens when, in a club's own campaign. They run in this order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<WrittenRule>,
    /// The pages of `/rules`, in order.
    pub topics: Vec<Topic>,
}

/// Only two kinds of force march under a leader, so only those are offered as choices.
fn led_force<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ForceKind, D::Error> {
    #[derive(Deserialize)]
    #[serde(rename_all = "kebab-case")]
    enum Led {
        Banner,
        Army,
    }
    Ok(match Led::deserialize(deserializer)? {
        Led::Banner => ForceKind::Banner,
        Led::Army => ForceKind::Army,
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Fog {
    Open,
    Scouted,
    Blind,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Scenario {
    /// What players see it called, in briefs and in `/rules`.
    pub title: String,
    /// One or two sentences, for the brief.
    pub summary: String,
    /// Its rules in full, for `/rules` and the brief's **Details** button.
    pub text: String,
    /// Each player sets the opponent one objective for so many points of the setter's army.
    pub objective_per: Option<Figure>,
    /// The margin of every victory in it, whatever is reported.
    pub margin: Option<Margin>,
}

/// What decides a last turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Score {
    /// What one of it is called.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// What each unrazed settlement of a kind scores. A kind that is not listed scores nothing.
    #[serde(default)]
    pub settlements: BTreeMap<Settlement, u8>,
    /// A formula for a realm's score, in place of its land. One that speaks only of `your_team` is a team's score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub total: Option<Formula>,
    /// Formulas that part those with the same score, the first of them first. More is better.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ties: Vec<Formula>,
    /// Titles that go at the end to whoever has the most by a formula.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub awards: BTreeMap<String, Formula>,
}

/// A page of the player's reference.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Topic {
    /// The page's heading, by which `/rules` finds it.
    pub title: String,
    /// Shown only while this mechanic is in play.
    pub mechanic: Option<String>,
    /// `{500}` is a figure in points, and `{siege.garrison}` a mechanic's; both are scaled to the campaign.
    /// `{#castles.turns}` is a setting as it stands, and `{score}` is what wins at the last turn.
    pub text: String,
    /// The tables to print under it.
    #[serde(default)]
    pub tables: Vec<String>,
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
        inherit::read(text, Origin::Club)
    }

    /// Reads and checks the rulebook in an export. A campaign under way keeps any mechanic that could never act.
    pub fn imported(text: &str) -> Result<Self, String> {
        inherit::read(text, Origin::Export)
    }

    /// The whole of it as a file that leans on no other, so that no later release can change it.
    pub fn text(&self) -> String {
        toml::to_string(self).expect("a rulebook was read from TOML")
    }

    /// Reads what `text` wrote. That was checked when it was chosen.
    pub fn stored(text: &str) -> Result<Self, String> {
        toml::from_str(text).map_err(|error| error.message().into())
    }

    /// How many realms may begin.
    pub fn players(&self) -> RangeInclusive<usize> {
        let most = self.most_players.map_or(usize::MAX, usize::from).min(self.map.most_players());
        self.fewest_players.map_or(2, usize::from).max(2)..=most
    }

    /// Some scenarios are always won by the same margin.
    pub fn fixed_margin(&self, scenario: &str) -> Option<Margin> {
        self.scenarios.get(scenario)?.margin
    }

    /// What a reported result counts as.
    pub fn verdict_in(&self, scenario: &str, verdict: Verdict) -> Verdict {
        match (verdict, self.fixed_margin(scenario)) {
            (Verdict::Won(winner, _), Some(margin)) => Verdict::Won(winner, margin),
            _ => verdict,
        }
    }

    /// What one of the standings' score is called.
    pub fn score_name(&self) -> &str {
        match &self.score {
            Some(score) if !score.name.is_empty() => &score.name,
            Some(score) if score.total.is_some() || !score.settlements.is_empty() => "point",
            _ => "territory",
        }
    }

    /// The score that settlements give, where that is how land scores.
    pub fn settlement_score(&self) -> Option<&Score> {
        self.score.as_ref().filter(|score| !score.settlements.is_empty())
    }

    /// Whether there are forces on the map to give orders to.
    pub fn has_forces(&self) -> bool {
        self.mechanics.provides(Feature::Forces)
    }

    pub fn option(&self, typed: &str) -> Result<&str, Miss> {
        names::find(typed, self.options.keys().map(|name| (name, name.as_str())))
    }
}
