//! The sections of a rulebook in which a club writes its own rules. `program` checks the formulas in them.

use std::borrow::Cow;

use strum::{EnumIter, IntoStaticStr};

use super::formula::Kind;
use crate::engine::mechanics::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "write a whole number, a formula in quotes, or a list of formulas")]
pub enum Formula {
    Number(i64),
    Text(String),
    Lines(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct WrittenCounter {
    /// What has one each.
    pub on: CounterOn,
    /// For a counter on a territory: each realm, or each team, has its own there.
    pub per: Option<Per>,
    /// A line for `/rules`.
    pub about: Option<String>,
    /// What it starts at, or 0. On a territory, a column of the map's sheet with its name comes first.
    pub start: Option<Formula>,
    /// What it is set to as each turn starts.
    pub each_turn: Option<Formula>,
    /// Makes it a figure that is worked out whenever it is read, and that no rule changes.
    pub formula: Option<Formula>,
    /// It never goes under this. Without it, 0.
    pub least: Option<i32>,
    /// It never goes over this. Without it, a million.
    pub most: Option<i32>,
    /// Whether only its holder and their team know it.
    #[serde(default)]
    pub secret: bool,
    /// With `false` it is only for the rules' own reckoning, and no report or list shows it.
    pub shown: Option<bool>,
    /// A table whose row is shown in place of the number.
    pub table: Option<String>,
    /// Whether realms can hand it to each other in a deal.
    #[serde(default)]
    pub tradable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CounterOn {
    Realm,
    Team,
    Territory,
    Force,
    Campaign,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Per {
    Realm,
    Team,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct WrittenPlace {
    /// A line for `/rules`, and for the brief of each game there.
    pub about: Option<String>,
    /// What marks it on the map: the name of a drawing, or one character. Without it, its first letter.
    pub symbol: Option<String>,
    /// How many the map starts with, unless its sheet names some. A list is counted: "realms" is one for each.
    pub count: Option<Formula>,
    /// The territories that start with one, by name, in place of a `count`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub at: Vec<String>,
    /// Which territories may start with one, such as "it is woods". Without it, any but a home.
    #[serde(rename = "where")]
    pub among: Option<Formula>,
    /// Whether only its owner and their team know of it.
    #[serde(default)]
    pub secret: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct WrittenRule {
    /// What reports call it. It replaces an inherited rule of the same name.
    pub name: String,
    /// The rule in the club's own words, for `/rules` and briefs.
    pub about: Option<String>,
    /// The moment at which it runs, or a list of moments.
    pub when: Formula,
    /// A list. The rule runs once for each thing in it.
    #[serde(rename = "for")]
    pub each: Option<Formula>,
    /// Who goes first: the lowest figure. A die breaks ties.
    pub order: Option<Formula>,
    /// A list from which the player picks one.
    pub choose: Option<Formula>,
    /// The question that goes with `choose`.
    pub ask: Option<String>,
    /// Whether the player may pick nothing.
    #[serde(default)]
    pub optional: bool,
    /// What must be true for `do` to happen.
    #[serde(rename = "if")]
    pub test: Option<Formula>,
    /// Its effects, parted by `;` or as a list.
    #[serde(rename = "do")]
    pub effects: Formula,
    /// Its effects when `if` is not true.
    #[serde(rename = "else")]
    pub otherwise: Option<Formula>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct WrittenAction {
    /// A line for menus and `/rules`.
    pub about: Option<String>,
    /// With `force` it is one force's order for the turn. Without it, the realm's.
    pub by: Option<Actor>,
    /// What must be true for it to be in the menu.
    pub offered: Option<Formula>,
    /// What it takes from each counter.
    #[serde(default)]
    pub costs: BTreeMap<String, Formula>,
    /// How often a realm may order it in a turn. Without it: once if it is free, or else as often as it can pay.
    /// It takes 1 to 255.
    pub most: Option<u8>,
    /// A list from which the player picks one with the order.
    pub choose: Option<Formula>,
    /// When it is carried out. Without it, as the orders close.
    pub when: Option<Timing>,
    /// Among all actions of that moment, the lowest figure goes first. Without it, 0. A die breaks ties.
    pub order: Option<Formula>,
    /// What must be true, as it is carried out, for `do` to happen.
    #[serde(rename = "if")]
    pub test: Option<Formula>,
    /// Its effects. An action without any, and with the name of an order such as `move`, prices that order.
    #[serde(rename = "do")]
    pub effects: Option<Formula>,
    /// Its effects when `if` is not true.
    #[serde(rename = "else")]
    pub otherwise: Option<Formula>,
    /// How much a computer ruler wants it. At 0 or less it never does. Without it, the bot judges by the effects.
    pub appeal: Option<Formula>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Actor {
    Realm,
    Force,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Timing {
    AfterOrders,
    AfterMoves,
    TurnEnd,
}

/// When a rule runs, in the order of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, EnumIter, IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Trigger {
    Start,
    Join,
    TurnStart,
    AfterOrders,
    Step,
    Enter,
    AfterMoves,
    BeforeGame,
    Win,
    Lose,
    Draw,
    AfterGame,
    Take,
    Explore,
    Award,
    AllianceMade,
    AllianceEnded,
    TurnEnd,
    End,
}

impl Formula {
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        let lines = match self {
            // No effect is a number, and the checker says so.
            Self::Number(_) => return vec!["0"].into_iter(),
            Self::Text(text) => std::slice::from_ref(text),
            Self::Lines(lines) => lines,
        };
        lines.iter().map(String::as_str).collect::<Vec<_>>().into_iter()
    }

    /// As one formula, unless it is a list.
    pub fn text(&self) -> Result<Cow<'_, str>, String> {
        match self {
            Self::Number(number) => Ok(number.to_string().into()),
            Self::Text(text) => Ok(text.into()),
            Self::Lines(_) => Err("write one formula, in quotes, and not a list".into()),
        }
    }
}

impl CounterOn {
    pub fn kind(self) -> Option<Kind> {
        match self {
            Self::Realm => Some(Kind::Realm),
            Self::Team => Some(Kind::Team),
            Self::Territory => Some(Kind::Territory),
            Self::Force => Some(Kind::Force),
            Self::Campaign => None,
        }
    }
}

impl From<Timing> for Trigger {
    fn from(timing: Timing) -> Self {
        match timing {
            Timing::AfterOrders => Self::AfterOrders,
            Timing::AfterMoves => Self::AfterMoves,
            Timing::TurnEnd => Self::TurnEnd,
        }
    }
}
