//! All that a mechanic can do: list orders, act at a stage, answer queries, and give computer rulers hints.

use super::prelude::*;
use crate::engine::battle::Verdict;

/// Every method has a default, so a mechanic states only what it adds.
#[allow(unused_variables)]
pub(in crate::engine) trait Mechanic {
    /// The mechanics that it cannot work without.
    fn needs(&self) -> &'static [&'static str] {
        &[]
    }

    /// The mechanics that it cannot be used with.
    fn excludes(&self) -> &'static [&'static str] {
        &[]
    }

    /// What is wrong with its settings, to follow its name.
    fn fault(&self) -> Option<String> {
        None
    }

    /// The lines that it takes from the rulebook's `[texts]`.
    fn texts(&self) -> &'static [&'static str] {
        &[]
    }

    fn decree_verbs(&self) -> &'static [&'static str] {
        &[]
    }

    /// What one, and several, of the money that it pays out are called.
    fn currency(&self) -> Option<[&'static str; 2]> {
        None
    }

    /// Whether it treats one margin of victory differently from another.
    fn margins(&self) -> bool {
        false
    }

    /// If it needs to know what this force lost in a battle: the feats that it would hear of too.
    fn losses(&self, force: &Force) -> Option<&'static [Feat]> {
        None
    }

    fn tables(&self) -> Vec<TableUse> {
        Vec::new()
    }

    fn scenarios(&self) -> &'static [&'static str] {
        &[]
    }

    fn verbs(&self) -> &'static [Verb] {
        &[]
    }

    /// Adds the orders that it lets this force be given.
    fn offer(&self, rules: &Rules, view: &View, force: &Force, offers: &mut Vec<Offer>) {}

    fn decrees(&self, rules: &Rules, view: &View) -> Vec<Decree> {
        Vec::new()
    }

    /// What it charges for a line of a sheet.
    fn price(&self, rules: &Rules, view: &View, line: Instruction) -> u32 {
        0
    }

    /// The rule of its own that a sheet breaks, if any.
    fn objection(&self, rules: &Rules, view: &View, sheet: &Sheet) -> Option<Objection> {
        None
    }

    /// Adds each rule of its own that a new list for a force would break.
    fn vet(&self, rules: &Rules, view: &View, own: &OwnForce, units: &[Unit], faults: &mut Vec<String>) {}

    /// Does its part once a force has a new list.
    fn relisted(&self, gm: &mut Gm, force: ForceId, old: &[Unit]) {}

    /// Sets the terms on which a realm holds neutral land that a quick start gives it.
    fn granted(&self, rules: &Rules, land: &mut Land) {}

    /// Makes any roll of its own for a step, and says if the force is stopped.
    fn hinder(&self, gm: &mut Gm, force: ForceId, to: TerritoryId) -> Option<Hindrance> {
        None
    }

    fn warnings(&self, view: &View, sheet: &Sheet) -> Vec<Warning> {
        Vec::new()
    }

    /// Does its part as a stage opens. Whatever must wait for an answer goes on the agenda as a task.
    fn plan(&self, stage: Stage, gm: &mut Gm) {}

    /// Fights a quick battle by a method of its own, if it has one for this battle.
    fn fight(&self, gm: &mut Gm, battle: &Battle) -> Option<Verdict> {
        None
    }

    /// Query: whether the bot fights the battle as soon as it is set.
    fn at_once(&self, rules: &Rules, battle: &Battle) -> bool {
        false
    }

    /// Query: whether a border is closed, even to a retreat.
    fn bars(&self, rules: &Rules, state: &State, from: TerritoryId, to: TerritoryId) -> bool {
        false
    }

    /// Query: the territories that a realm sees, however far it is from them.
    fn watches(&self, rules: &Rules, state: &State, realm: RealmId) -> Vec<TerritoryId> {
        Vec::new()
    }

    /// Query: the troops that it adds to a banner.
    fn strength(&self, rules: &Rules, state: &State, banner: ForceId) -> Vec<Contribution> {
        Vec::new()
    }

    /// Query: what it adds to one side of one battle.
    fn battle_points(&self, rules: &Rules, state: &State, battle: &Battle, side: &Side) -> Option<Contribution> {
        None
    }

    /// Query: the troops that a territory sends to its owner.
    fn levy(&self, rules: &Rules, state: &State, at: TerritoryId) -> Option<Contribution> {
        None
    }

    /// Query: whether the territory holds out against a banner that enters it.
    fn walled(&self, land: &Land) -> bool {
        false
    }

    /// Query: whether a friend's territory counts as having a road.
    fn road_for_friends(&self, land: &Land) -> bool {
        false
    }

    /// Query: the troops that defend a territory without being a force.
    fn guards(&self, rules: &Rules, state: &State, at: TerritoryId) -> Option<Contribution> {
        None
    }

    /// Query: whether it takes more than standing in the territory, or winning there, to own it.
    fn holds_out(&self, land: &Land) -> bool {
        false
    }

    /// Query: the territories from which a realm sees one further.
    fn lookouts(&self, state: &State, realm: RealmId) -> Vec<TerritoryId> {
        Vec::new()
    }

    /// Hint: whether victory turns on who owns the territory.
    fn prize(&self, rules: &Rules, at: TerritoryId, land: &Land) -> bool {
        false
    }

    /// Hint: whether the realm has a reason of its own to send an army to the territory.
    fn wants(&self, rules: &Rules, view: &View, at: TerritoryId) -> bool {
        false
    }

    /// Hint: whether a force would suffer for ending this turn in the territory.
    fn peril(&self, rules: &Rules, view: &View, force: &Force, at: TerritoryId) -> bool {
        false
    }

    /// Hint: whether every course of action should be drawn up afresh.
    fn unsettles(&self, view: &View) -> bool {
        false
    }

    /// Hint: the decrees that would find ships for an army that waits at a shore, the best first.
    fn ferry(&self, rules: &Rules, view: &View, army: &Force) -> Vec<Decree> {
        Vec::new()
    }

    /// Hint: what a realm may expect of `guards`.
    fn defenders(&self, rules: &Rules, view: &View, at: TerritoryId) -> Points {
        0
    }

    /// Hint: whether the force is unfit for war, and would be put right in the territory.
    fn haven(&self, rules: &Rules, view: &View, force: &Force, at: TerritoryId) -> bool {
        false
    }

    /// Hint: the decrees that should be paid for before anything else.
    fn duties(&self, rules: &Rules, view: &View) -> Vec<Decree> {
        Vec::new()
    }

    /// Hint: the decrees that are worth whatever the sheet leaves over, the best first.
    fn counsel(&self, rules: &Rules, view: &View, sheet: &Sheet) -> Vec<Decree> {
        Vec::new()
    }

    /// Hint: the answer to one of its own questions, where the default is not the best.
    fn advise(&self, decision: &Decision, odds: Odds) -> Option<Choice> {
        None
    }

    /// Hint: adds the steps that a kind of force could take from a territory.
    fn steps(&self, rules: &Rules, view: &View, kind: ForceKind, from: TerritoryId, steps: &mut Vec<Leg>) {}

    /// Hint: adds what it would give each side, if the realm's banner fought in a territory.
    fn forecast(&self, rules: &Rules, view: &View, banner: &Force, at: TerritoryId, forecast: &mut Forecast) {}

    /// Adds what a realm knows of its own affairs to its view.
    fn reveal(&self, rules: &Rules, state: &State, realm: RealmId, notes: &mut Vec<Note>) {}
}

/// Works out the chance, in percent, that a question's force would win where it stands.
pub(in crate::engine) type Odds<'a> = &'a dyn Fn() -> i32;

/// A step to a neighbouring territory, and the time that it takes on average, where `Leg::TURN` is one turn.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Leg {
    pub to: TerritoryId,
    pub time: u32,
}

impl Leg {
    pub const TURN: u32 = 10;
}

/// The points that a realm expects on each side of a battle.
pub(in crate::engine) struct Forecast {
    pub ours: Points,
    pub theirs: Points,
}

/// A table that a mechanic rolls on, and the outcomes that it understands. With none listed, any will do.
pub(in crate::engine) struct TableUse {
    pub name: String,
    pub outcomes: Vec<String>,
}

impl TableUse {
    pub fn new(name: &str, outcomes: &[&str]) -> Self {
        Self { name: name.into(), outcomes: outcomes.iter().map(|&outcome| outcome.into()).collect() }
    }
}
