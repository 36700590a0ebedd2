//! A rulebook's own rules, checked and ready to run.

use super::formula::{Blank, Kind, Statement, Term, Uses};
use super::written::{CounterOn, Per, Trigger};
use crate::engine::mechanics::prelude::*;
use crate::engine::names::identity;
use crate::engine::rulebook::Fog;

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The places come last.
    pub counters: Vec<Counter>,
    /// In the order in which they run.
    pub rules: Vec<Rule>,
    pub actions: Vec<OwnAction>,
    pub scoring: Scoring,
    /// Some formula has `.score` or `.rank`.
    pub reads_scores: bool,
}

/// A place is kept as a counter on each territory, which is 1 where it stands.
#[derive(Clone, Debug)]
pub struct Counter {
    /// As the rulebook has it, with hyphens.
    pub name: String,
    pub about: Option<String>,
    pub on: CounterOn,
    pub per: Option<Per>,
    pub least: i64,
    pub most: i64,
    pub secret: bool,
    pub shown: bool,
    pub tradable: bool,
    pub table: Option<String>,
    pub is_place: bool,
    pub is_worked_out: bool,
    pub symbol: Option<String>,
    /// For a place, how many the map starts with.
    pub start: Option<Term>,
    pub each_turn: Option<Term>,
    /// For a place, where one may start.
    pub formula: Option<Term>,
}

/// Who wrote a rule. Those that stand for a setting are explained by that setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    Club,
    Table,
    Treasury,
}

/// Whom a rule runs for, at a moment that is about no one realm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeat {
    Once,
    EachRealm,
    EachTeam,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub author: Author,
    pub when: Vec<Trigger>,
    pub repeat: Repeat,
    pub each: Option<(Term, Kind)>,
    pub ask: Option<Vec<Blank>>,
    pub optional: bool,
    pub body: Body,
}

/// What rules and actions share.
#[derive(Clone, Debug, Default)]
pub struct Body {
    pub name: String,
    pub about: Option<String>,
    pub order: Option<Term>,
    pub choose: Option<(Term, Kind)>,
    pub test: Option<Term>,
    pub effects: Vec<Statement>,
    pub otherwise: Vec<Statement>,
    pub uses: Uses,
}

#[derive(Clone, Debug)]
pub struct OwnAction {
    pub id: ActionId,
    pub by_force: bool,
    /// The order of a force that it only prices or limits.
    pub verb: Option<Verb>,
    pub when: Trigger,
    pub offered: Option<Term>,
    /// By counter. `None` is the purse.
    pub costs: Vec<(Option<usize>, Term)>,
    pub most: u32,
    pub appeal: Option<Term>,
    pub body: Body,
}

/// Made from an action's name alone, so that saved orders outlive a change to the rules round it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct ActionId(u32);

#[derive(Clone, Debug, Default)]
pub struct Scoring {
    pub total: Option<Term>,
    /// The total speaks only of `your_team`, so it is counted once for each team.
    pub is_for_teams: bool,
    /// Each with whether it speaks only of `your_team`.
    pub ties: Vec<(Term, bool)>,
    pub awards: Vec<(String, Term)>,
    pub uses: Uses,
}

/// A way in which a rule's outcome could give away something that players cannot see.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Leak {
    Counter(String),
    Forces,
    Land,
    Purse,
    Whereabouts,
}

impl ActionId {
    pub fn of(name: &str) -> Self {
        let hash = crate::engine::dice::Secret([0; 32]).derive(&identity(name)).0;
        // An import refuses any larger number.
        Self(u32::from_le_bytes([hash[0], hash[1], hash[2], 0]))
    }
}

impl Program {
    /// Whether there is nothing for `OwnRules` to do. The treasury runs its own rules.
    pub fn is_idle(&self) -> bool {
        self.counters.is_empty()
            && self.actions.is_empty()
            && self.scoring.awards.is_empty()
            && self.scoring.total.is_none()
            && self.rules.iter().all(|rule| rule.author == Author::Treasury)
    }

    pub fn listens_for(&self, trigger: Trigger) -> bool {
        self.rules_at(trigger).next().is_some()
    }

    pub fn rules_at(&self, trigger: Trigger) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(move |rule| rule.author != Author::Treasury && rule.when.contains(&trigger))
    }

    pub fn rule(&self, name: &str) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.body.name == name)
    }

    pub fn action(&self, id: ActionId) -> Option<&OwnAction> {
        self.actions.iter().find(|action| action.id == id)
    }

    pub fn counter(&self, name: &str) -> Option<&Counter> {
        self.counters.iter().find(|counter| counter.name == name)
    }

    pub fn places(&self) -> impl Iterator<Item = &Counter> {
        self.counters.iter().filter(|counter| counter.is_place)
    }

    pub fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.rules.iter().map(|rule| &rule.body).chain(self.actions.iter().map(|action| &action.body))
    }

    /// The rules and actions that a club wrote and that can fire, by name.
    pub fn fireable(&self) -> impl Iterator<Item = &str> {
        let rules = self.rules.iter().filter(|rule| rule.author == Author::Club).map(|rule| &rule.body);
        let actions = self.actions.iter().filter(|action| action.verb.is_none()).map(|action| &action.body);
        rules.chain(actions).map(|body| body.name.as_str())
    }

    /// Each rule and action whose outcome turns on something that is hidden under this fog.
    pub fn leaks(&self, fog: Fog) -> Vec<(&str, Leak)> {
        let mut leaks = Vec::new();
        for body in self.bodies() {
            let uses = &body.uses;
            let is_hidden = |counter: &&Counter| {
                counter.secret || fog == Fog::Blind || (fog != Fog::Open && counter.on == CounterOn::Force)
            };
            let counters = uses.foreign_counters.iter().map(|&index| &self.counters[index]).filter(is_hidden);
            let others = [
                (uses.foreign_forces && fog != Fog::Open, Leak::Forces),
                (uses.foreign_land && fog == Fog::Blind, Leak::Land),
                (uses.foreign_purse, Leak::Purse),
                (uses.tells_whereabouts && fog != Fog::Open, Leak::Whereabouts),
            ];
            let found = counters
                .map(|it| Leak::Counter(it.name.clone()))
                .chain(others.into_iter().filter(|it| it.0).map(|it| it.1));
            leaks.extend(found.map(|leak| (body.name.as_str(), leak)));
        }
        leaks
    }
}
