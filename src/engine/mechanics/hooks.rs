//! All that a mechanic can do: declare itself, list orders, act at a stage, and answer queries.

use super::prelude::*;
use crate::engine::battle::Verdict;
use crate::engine::games::{Award, Game};
use crate::engine::ids::TeamId;
use crate::engine::turn::{Input, Refusal};

/// Every method has a default, so a mechanic states only what it adds.
#[allow(unused_variables)]
pub(in crate::engine) trait Mechanic: Hints {
    fn spec(&self) -> Spec {
        Spec::default()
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
    fn vet(&self, rules: &Rules, view: &View, own: &OwnForce, units: &[Unit], faults: &mut Vec<RosterFault>) {}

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

    /// Acts on an input, after the engine has done its own part of it.
    fn receive(&self, gm: &mut Gm, input: &Input) -> Result<(), Refusal> {
        Ok(())
    }

    /// Acts on a game's result, for the realms that it counts for. It hears of a turn's battles together, once all are
    /// settled, and of an unscheduled game at once.
    fn game_settled(&self, gm: &mut Gm, game: &Game) {}

    /// Acts on an award, which is already in the score.
    fn awarded(&self, gm: &mut Gm, award: &Award) {}

    /// Takes over this round's battles once their points are fixed, and says if it has. It then announces them itself.
    fn arrange_battles(&self, gm: &mut Gm) -> bool {
        false
    }

    /// Query: the answer that a question gets at once, so that nobody is asked it.
    fn presume(&self, rules: &Rules, state: &State, decision: &Decision) -> Option<Choice> {
        None
    }

    /// Fights a quick battle by a method of its own, if it has one for this battle.
    fn fight(&self, gm: &mut Gm, battle: &Battle) -> Option<Verdict> {
        None
    }

    /// Gives the verdict of a battle that a rule of its own has decided, in place of a quick battle.
    fn ruling(&self, gm: &mut Gm, battle: &Battle) -> Option<Verdict> {
        None
    }

    /// Hears that a realm has won a territory in play, from another or from nobody.
    fn conquered(&self, gm: &mut Gm, at: TerritoryId, by: RealmId, from: Option<RealmId>) {}

    /// Query: what a realm scores in place of its land. `lands` are as the reader knows them.
    fn land_score(&self, rules: &Rules, state: &State, realm: RealmId, lands: &[Land]) -> Option<u32> {
        None
    }

    /// Query: what parts some realms from others with the same score, the weightiest first. More is better.
    fn tie_breaks(&self, rules: &Rules, state: &State, realms: &[RealmId]) -> Vec<i64> {
        Vec::new()
    }

    /// Query: the stage that follows this one, if it is not the usual one.
    fn next_stage(&self, rules: &Rules, state: &State) -> Option<Stage> {
        None
    }

    /// Query: `Some` asks the player for this force's losses. The list is the feats to ask about as well.
    fn losses(&self, force: &Force) -> Option<&'static [Feat]> {
        None
    }

    /// Query: what it adds to a realm's score, besides what land scores. Everyone may know it.
    fn score(&self, rules: &Rules, state: &State, realm: RealmId) -> u32 {
        0
    }

    /// Query: what it adds to a team's score, besides what the team's realms score. Everyone may know it.
    fn team_score(&self, rules: &Rules, state: &State, team: TeamId) -> u32 {
        0
    }

    /// Query: who has won by its rule. Each entry is the realms that would win together, and a die picks one entry.
    fn winners(&self, rules: &Rules, state: &State) -> Vec<Vec<RealmId>> {
        Vec::new()
    }

    /// Query: whether something must be settled before anyone can win.
    fn delays_victory(&self, state: &State) -> bool {
        false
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

    /// Adds the troops that it gives a banner.
    fn strength(&self, rules: &Rules, state: &State, banner: ForceId, parts: &mut Vec<Contribution>) {}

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

    /// Query: whether victory turns on who owns the territory.
    fn prize(&self, rules: &Rules, at: TerritoryId, land: &Land) -> bool {
        false
    }

    /// Adds what a realm knows of its own affairs to its view.
    fn reveal(&self, rules: &Rules, state: &State, realm: RealmId, notes: &mut Vec<Note>) {}
}
