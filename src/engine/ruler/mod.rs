//! Computer rulers. docs/rulers.md describes how they play.
//!
//! A ruler has its realm's view and nothing else. It never names an order, a question or a rulebook: it reads an
//! offer's gist and the mechanics' hints, so a new mechanic needs no change here.

mod answers;
pub mod autoplay;
mod counsel;
mod course;
mod diplomacy;
mod survey;
mod tactics;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::counsel::Counsel;
use self::course::Course;
use self::survey::Survey;
use super::deals::Deal;
use super::decisions::{Choice, Decision};
use super::dice::Dice;
use super::ids::ForceId;
use super::orders::{Decree, Sheet};
use super::rulebook::Rules;
use super::view::View;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Temper {
    Aggressive,
    Moderate,
}

impl Temper {
    pub const ALL: [Self; 2] = [Self::Aggressive, Self::Moderate];

    pub fn id(self) -> &'static str {
        match self {
            Self::Aggressive => "aggressive",
            Self::Moderate => "moderate",
        }
    }

    /// The least chance of winning, in percent, at which it seeks a battle in the field.
    fn nerve(self) -> i32 {
        match self {
            Self::Aggressive => 45,
            Self::Moderate => 50,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Ruler {
    temper: Temper,
    courses: BTreeMap<ForceId, Course>,
    /// The turn since which every realm left has been an ally.
    unrivalled_since: Option<u32>,
}

impl Ruler {
    pub fn new(temper: Temper) -> Self {
        Self { temper, courses: BTreeMap::new(), unrivalled_since: None }
    }

    pub fn temper(&self) -> Temper {
        self.temper
    }

    /// This turn's orders: all of them offered, and none drawing a warning.
    pub fn orders(&mut self, rules: &Rules, view: &View, dice: &dyn Dice) -> Sheet {
        let survey = Survey::new(rules, view);
        course::review(&mut self.courses, &survey, self.temper, dice);
        let mut sheet = tactics::orders(&survey, &self.courses, self.temper);
        self.unrivalled_since = diplomacy::unrivalled(view).then(|| self.unrivalled_since.unwrap_or(view.turn));
        let betrayed = self.unrivalled_since.and_then(|since| diplomacy::ally_to_leave(rules, view, since));
        sheet.decrees.extend(betrayed.map(Decree::Break));
        sheet
    }

    /// One of the decision's choices.
    pub fn answer(&self, rules: &Rules, view: &View, decision: &Decision) -> Choice {
        answers::choose(&Survey::new(rules, view), self.temper, decision)
    }

    /// Whether it likes an offer that it has been made.
    pub fn accepts(&self, rules: &Rules, view: &View, offer: &Deal) -> bool {
        diplomacy::accepts(rules, view, self.temper, offer)
    }
}
