//! Goals: a force is told once where to go, and its next step is put on the sheet as each turn opens.

use crate::campaign::Campaign;
use crate::campaign::request::{Answer, Refused};
use crate::engine::events::{Event, Fact};
use crate::engine::goals::{Goal, Halt};
use crate::engine::ids::{ForceId, RealmId, TerritoryId};
use crate::engine::orders::Instruction;
use crate::engine::state::Phase;
use crate::engine::turn::{Input, Refusal};
use crate::present::campaign::goals as words;
use crate::present::campaign::orders::saved;

impl Campaign {
    /// `/orders goal`.
    pub fn order_goal(&mut self, realm: RealmId, force: &str, to: &str) -> Answer {
        let (force, to) = self.viewer(Some(realm)).read(|reader| Ok((reader.force(force)?, reader.territory(to)?)))?;
        let step = self.set_goal(realm, force, to)?;
        Ok(saved(self.viewer(Some(realm)).screens(), &[step], &Default::default(), &self.draft(realm)).into())
    }

    /// Gives the first step as an order, and returns it.
    pub fn set_goal(&mut self, realm: RealmId, force: ForceId, to: TerritoryId) -> Result<Instruction, Refused> {
        let viewer = self.viewer(Some(realm));
        let own = viewer.view.force(force).ok_or(Refusal::NoSuchForce)?;
        self.rules.map.territories.get(to.index()).ok_or(Refusal::NotAChoice)?;
        let goal = Goal::set(&self.rules, &viewer.view, &self.draft(realm).sheet, &own.force, to)
            .ok_or_else(|| words::no_way(viewer.voice(), force, to))?;
        let step = Instruction::Order(force, goal.step);
        self.amend(realm, |sheet| sheet.write(step))?;
        self.drop_goals(&[step]);
        self.progress.goals.push(goal);
        Ok(step)
    }

    /// An order that is given in so many words takes the place of its force's goal, even if it is the same step.
    pub fn drop_goals(&mut self, given: &[Instruction]) {
        let is_given = |force| given.iter().any(|&line| matches!(line, Instruction::Order(it, _) if it == force));
        self.progress.goals.retain(|goal| !is_given(goal.force));
    }

    /// The goals whose steps are on a realm's sheet.
    pub fn goals(&self, realm: Option<RealmId>) -> Vec<Goal> {
        let Some(draft) = realm.and_then(|realm| self.drafts.get(&realm)) else { return Vec::new() };
        let is_live = |goal: &&Goal| goal.turn == self.state.turn && draft.sheet.order(goal.force) == goal.step;
        self.progress.goals.iter().filter(is_live).copied().collect()
    }

    /// Follows a step that began in `turn`. `raids` are the sites of its games in which no force took part.
    pub fn follow_goals(&mut self, turn: u32, input: &Input, events: &[Event], raids: &[TerritoryId]) {
        if let Input::Close(sheets) = input {
            let is_ordered =
                |goal: &Goal| sheets.get(&goal.force.realm).is_some_and(|sheet| sheet.order(goal.force) == goal.step);
            self.progress.goals.retain(|goal| goal.turn > turn || (goal.turn == turn && is_ordered(goal)));
        }
        let in_battle: Vec<_> = self.state.all_battles().flat_map(|battle| battle.forces()).collect();
        let under_way = matches!(input, Input::Close(_)) || self.phase() != Phase::Orders || self.state.turn != turn;
        let has_fought = |goal: &mut Goal| {
            under_way
                && goal.turn == turn
                && (in_battle.contains(&goal.force) || events.iter().any(|event| is_a_fight_of(goal, event, raids)))
        };
        for goal in self.progress.goals.extract_if(.., has_fought).collect::<Vec<_>>() {
            // A battle for the goal itself is the end of the march, and no halt.
            if goal.step.to != Some(goal.to) {
                self.halt(goal, Halt::Fought);
            }
        }
        if self.state.turn != turn && self.phase() == Phase::Orders {
            let marching: Vec<_> = self.progress.goals.extract_if(.., |goal| goal.turn <= turn).collect();
            marching.into_iter().for_each(|goal| self.march_on(goal));
        }
    }

    fn march_on(&mut self, goal: Goal) {
        let (realm, force) = (goal.force.realm, goal.force);
        // After a rewind, the turn that opens again may have its orders and goals already.
        if !self.is_played(realm) || self.progress.goals.iter().any(|later| later.force == force) {
            return;
        }
        // Any order that has become impossible stays saved, until its player is told that it is withdrawn.
        let (mut saved, viewer) = (self.drafts.get(&realm).cloned().unwrap_or_default(), self.viewer(Some(realm)));
        let has_arrived = viewer.view.force(force).is_some_and(|own| own.force.at() == Some(goal.to));
        match goal.resume(&self.rules, &viewer.view, &self.draft(realm).sheet) {
            Some(Ok(goal)) => {
                saved.sheet.orders.entry(force).or_insert(goal.step);
                self.save_draft(realm, saved);
                self.progress.goals.push(goal);
            }
            Some(Err(why)) => self.halt(goal, why),
            None if has_arrived => self.hold_news(Some(realm), [words::arrived(viewer.voice(), goal)]),
            None => {}
        }
    }

    fn halt(&mut self, goal: Goal, why: Halt) {
        let realm = Some(goal.force.realm);
        self.hold_news(realm, [words::halted(self.viewer(realm).voice(), goal, why)]);
    }
}

/// A battle that the bot fights may be set and gone within one step, so the events are all that shows it.
fn is_a_fight_of(goal: &Goal, event: &Event, raids: &[TerritoryId]) -> bool {
    let on_the_way =
        |at: Option<TerritoryId>| at.is_some_and(|at| goal.step.path().contains(&at) && !raids.contains(&at));
    match event.fact {
        Fact::Retreated { force, .. } | Fact::Withdrew { force, .. } => force == goal.force,
        Fact::QuickBattle { at, .. } => event.to == Some(goal.force.realm) && on_the_way(at),
        Fact::SiegeBegan { at, besieger, .. } => besieger == goal.force.realm && on_the_way(Some(at)),
        Fact::BattleDecided { at, ref sides, outcome, .. } => {
            outcome.quick && sides.contains(&goal.force.realm) && on_the_way(at)
        }
        _ => false,
    }
}
