//! The turn's state machine: one input in, and the engine runs until everything waits.
//!
//! Tasks run in waves, only when no question or battle is open, so the order in which answers and results arrive
//! cannot change anything.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::battle::{Outcome, Side, Verdict};
use super::club::ClubInput;
use super::deals::{DealInput, DealRefusal};
use super::decisions::{Answer, Choice, Question};
use super::dice::{Dice, Roll};
use super::edit::{self, Breach, Edit};
use super::events::{Event, Fact, Rout};
use super::games::{GameScore, GamesInput, GamesRefusal, ScoreFault};
use super::gm::Gm;
use super::ids::{BattleId, DecisionId, ForceId, RealmId};
use super::mechanics::Feature;
use super::mechanics::vocabulary::RosterFault;
use super::orders::{Instruction, Sheet, Verb};
use super::points::{Contribution, Source, share, total};
use super::purse::Item;
use super::roster::{self, Unit};
use super::rulebook::Rules;
use super::state::{Conduct, Deed, Stage, State, Victory};
use super::teams::{self, Entrant, Profile};
use super::view::View;
use super::{knowledge, offers, quick, victory};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Input {
    /// Carries out the orders. A realm with no sheet holds.
    Close(BTreeMap<RealmId, Sheet>),
    Answer(DecisionId, Choice),
    /// The result of a battle fought on a table.
    Report(BattleId, Verdict),
    /// The bot fights the battle.
    Quick(BattleId),
    /// Time is up: open questions take their defaults, and the bot fights open battles.
    Expire,
    /// One realm offers a plain alliance, or accepts one.
    Consent {
        from: RealmId,
        to: RealmId,
    },
    /// One realm calls off every offer between it and another.
    Decline {
        from: RealmId,
        to: RealmId,
    },
    /// Gives a force a list, in place of any that it had. It takes effect at once.
    Roster(ForceId, Vec<Unit>),
    /// Gives a force a name of its owner's choosing, or with an empty one takes it away.
    Name(ForceId, String),
    Club(ClubInput),
    Edit(Edit),
    /// The players have voted to end the campaign with no winner.
    Stop,
    Deal(DealInput),
    /// `Report`, with what the sides scored.
    Scored(BattleId, Verdict, GameScore),
    Games(GamesInput),
    /// An organiser sets one of a club's own counters, or builds or removes a place.
    Counter(String, super::mechanics::own::Holder, i64),
    /// Gives a realm a team, a faction and a colour, in place of those that it had.
    Profile(RealmId, Profile),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub state: State,
    pub events: Vec<Event>,
    pub rolls: Vec<Roll>,
}

/// Why an input changed nothing. `present::refusals` words it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    OrdersClosed,
    NotAsked,
    NotAChoice,
    NotOpen,
    NotASide,
    NotARival,
    NoAlliances,
    /// An offer goes by post, and its sender has never seen the other realm.
    NoAddress,
    Over,
    NoSuchForce,
    /// Every rule that the list breaks.
    Roster(Vec<RosterFault>),
    /// With the most characters that a name may have.
    BadName(usize),
    CannotWait,
    NoRoom,
    Breach(Breach),
    Deal(DealRefusal),
    Games(GamesRefusal),
}

impl Input {
    /// The result of a battle fought on a table, with its score if one was given.
    pub fn result(id: BattleId, verdict: Verdict, score: Option<GameScore>) -> Self {
        score.map_or(Self::Report(id, verdict), |score| Self::Scored(id, verdict, score))
    }
}

/// Founds the realms on the map's starts and opens turn 1. They are dealt out among any teams.
pub fn start(rules: &Rules, names: &[String], dice: &dyn Dice) -> Step {
    start_with(rules, &Entrant::dealt(names, rules.teams.len()), dice)
}

/// The same, for realms whose players have chosen their teams.
pub fn start_with(rules: &Rules, entrants: &[Entrant], dice: &dyn Dice) -> Step {
    let mut state = State::blank(&rules.map, &Vec::from_iter(entrants.iter().map(|entrant| entrant.name.clone())));
    state.world.realms.iter_mut().zip(entrants).for_each(|(realm, entrant)| realm.adopt(entrant.profile.clone()));
    let mut gm = Gm::new(rules, state, dice);
    gm.plan();
    gm.run()
}

/// Opens turn 1 on a position that was laid out by hand.
pub fn open(rules: &Rules, position: State, dice: &dyn Dice) -> Step {
    Gm::new(rules, position, dice).run()
}

pub fn advance(rules: &Rules, state: State, input: &Input, dice: &dyn Dice) -> Result<Step, Refusal> {
    if state.stage == Stage::Over {
        return Err(Refusal::Over);
    }
    let mut gm = Gm::new(rules, state, dice);
    match *input {
        Input::Close(ref sheets) => gm.close(sheets)?,
        Input::Answer(id, ref choice) => gm.settle_question(id, choice.clone())?,
        Input::Report(id, verdict) => gm.settle_battle(id, Some(verdict))?,
        Input::Scored(id, verdict, score) => gm.settle_scored(id, Some(verdict), Some(score))?,
        Input::Profile(realm, ref profile) => teams::set_profile(&mut gm, realm, profile)?,
        Input::Games(_) | Input::Counter(..) => {}
        Input::Quick(id) => gm.settle_battle(id, None)?,
        Input::Expire => gm.expire()?,
        Input::Stop => gm.stop(),
        Input::Consent { .. } | Input::Deal(_) if !rules.mechanics.provides(Feature::Alliances) => {
            return Err(Refusal::NoAlliances);
        }
        Input::Consent { .. } | Input::Decline { .. } | Input::Deal(_) | Input::Club(_) => {}
        Input::Edit(change) => edit::make(&mut gm, change)?,
        Input::Roster(force, ref units) => roster::set(&mut gm, force, units)?,
        Input::Name(force, ref name) => roster::rename(&mut gm, force, name)?,
    }
    rules.mechanics.find(|mechanic| mechanic.receive(&mut gm, input).err()).map_or(Ok(()), Err)?;
    // An answer or a result moves nothing until the last is in, so nobody has anything new to remember.
    let unmoved =
        matches!(input, Input::Answer(..) | Input::Report(..) | Input::Scored(..) | Input::Quick(_)) && gm.waits();
    Ok(if unmoved { gm.into_step() } else { gm.run() })
}

impl<'a> Gm<'a> {
    fn new(rules: &'a Rules, state: State, dice: &'a dyn Dice) -> Self {
        Self { rules, state, dice, events: Vec::new(), rolls: Vec::new() }
    }

    fn run(mut self) -> Step {
        while !self.waits() {
            if self.state.agenda.is_empty() {
                self.enter(self.next_stage());
            } else {
                for task in std::mem::take(&mut self.state.agenda) {
                    task.run(&mut self);
                }
            }
        }
        knowledge::remember(self.rules, &mut self.state);
        self.into_step()
    }

    fn into_step(self) -> Step {
        Step { state: self.state, events: self.events, rolls: self.rolls }
    }

    fn waits(&self) -> bool {
        matches!(self.state.stage, Stage::Orders | Stage::Over)
            || self.state.open_decisions().next().is_some()
            || self.state.open_battles().next().is_some()
    }

    fn next_stage(&self) -> Stage {
        let unusual = self.rules.mechanics.find(|mechanic| mechanic.next_stage(self.rules, &self.state));
        unusual.unwrap_or_else(|| self.usual_next_stage())
    }

    fn usual_next_stage(&self) -> Stage {
        match self.state.stage {
            Stage::Setup => Stage::Open,
            Stage::Open => Stage::Orders,
            Stage::Orders => Stage::Prepare,
            Stage::Prepare => Stage::Move(1),
            Stage::Move(step) if self.state.deeds.values().any(|deed| !deed.path.is_empty()) => Stage::Move(step + 1),
            Stage::Move(_) => Stage::Intercept,
            Stage::Intercept => Stage::Contact,
            Stage::Contact | Stage::Pursuit | Stage::Overtime => Stage::Muster,
            Stage::Muster => Stage::Engage,
            Stage::Engage => Stage::Losses,
            Stage::Losses => Stage::Casualties,
            Stage::Casualties => Stage::Aftermath,
            Stage::Aftermath => Stage::Retreat,
            Stage::Retreat if self.state.another_round => Stage::Pursuit,
            Stage::Retreat => Stage::Settle,
            Stage::Settle if self.rules.upkeep => Stage::Upkeep,
            Stage::Upkeep => Stage::Victory,
            Stage::Victory | Stage::Over if self.state.victory.is_some() => Stage::Over,
            Stage::Settle | Stage::Victory | Stage::Over => Stage::Open,
        }
    }

    fn enter(&mut self, stage: Stage) {
        self.state.stage = stage;
        // From the setting of a battle to its aftermath, its forces stay in being.
        if !(Stage::Muster..=Stage::Aftermath).contains(&stage) {
            self.bury();
        }
        match stage {
            Stage::Pursuit | Stage::Overtime => self.new_round(),
            Stage::Aftermath => {
                for force in self.state.battles.iter().flat_map(|battle| battle.forces()) {
                    self.state.world.forces.entry(force).and_modify(|force| force.serve_absences());
                }
            }
            Stage::Orders => self.new_turn(),
            // What a force saw on arriving is remembered even if it is driven off again.
            Stage::Intercept => knowledge::remember(self.rules, &mut self.state),
            _ => {}
        }
        self.plan();
        match stage {
            Stage::Engage => self.fix_points(),
            Stage::Victory => victory::declare(self),
            _ => {}
        }
    }

    fn plan(&mut self) {
        self.rules.mechanics.each(|mechanic| mechanic.plan(self.state.stage, self));
    }

    fn new_turn(&mut self) {
        let state = &mut self.state;
        state.turn += 1;
        state.decisions.clear();
        state.battles.clear();
        state.fought.clear();
        for force in state.world.forces.values_mut() {
            force.conditions.retain(|_, last| *last >= state.turn);
        }
        for realm in &mut state.world.realms {
            realm.purse.accounts.retain(|line| line.turn + 1 >= state.turn);
        }
        state.deeds.clear();
        state.decrees.clear();
        state.counters.rolls.clear();
    }

    fn new_round(&mut self) {
        let state = &mut self.state;
        state.another_round = false;
        state.fought.append(&mut state.battles);
        state.deeds.values_mut().for_each(|deed| (deed.leaving, deed.losses) = (None, Vec::new()));
    }

    /// A force with no troops left is gone.
    fn bury(&mut self) {
        let empty = self.state.world.forces.values().filter(|force| force.id.is_banner() && force.points == 0);
        let empty: Vec<_> = empty.map(|force| force.id).filter(|&force| self.strength(force) == 0).collect();
        empty.into_iter().for_each(|force| self.destroy(force, Rout::WipedOut));
    }

    fn close(&mut self, sheets: &BTreeMap<RealmId, Sheet>) -> Result<(), Refusal> {
        if self.state.stage != Stage::Orders {
            return Err(Refusal::OrdersClosed);
        }
        let blank = Sheet::default();
        for realm in self.state.world.living() {
            self.take_sheet(realm, sheets.get(&realm).unwrap_or(&blank));
        }
        self.enter(Stage::Prepare);
        Ok(())
    }

    /// Orders were checked when given, but an option, a treaty or the purse may have changed since. All that stands
    /// is paid for now.
    fn take_sheet(&mut self, realm: RealmId, given: &Sheet) {
        let (rules, mut view) = (self.rules, View::for_checks(self.rules, &self.state, Some(realm)));
        view.breaking = given.breaks();
        let open = if given.decrees.is_empty() { Vec::new() } else { offers::decrees(rules, &view) };
        let (mut sheet, sound) = (Sheet::default(), offers::objection(rules, &view, given).is_none());
        for line in given.lines() {
            let (offered, void) = match line {
                Instruction::Order(force, order) => {
                    let Some(own) = view.forces_on_map().find(|own| own.id == force) else { continue };
                    (offers::allows(rules, &view, own, order), Fact::Void { force, order })
                }
                Instruction::Decree(decree) => {
                    (open.iter().any(|it| it.with_amount(0) == decree.with_amount(0)), Fact::Struck(decree))
                }
            };
            if offered && (sound || offers::admits(rules, &view, &sheet, line)) {
                sheet.write(line);
            } else {
                self.tell(realm, void);
            }
        }
        for force in view.forces_on_map() {
            let order = sheet.order(force.id);
            let conduct = if order.verb == Verb::Hold { Conduct::Held } else { Conduct::Stayed };
            let paid = offers::price(rules, &view, Instruction::Order(force.id, order));
            let deed = Deed { order, from: force.at(), path: order.path(), conduct, paid, ..Deed::default() };
            self.state.deeds.insert(force.id, deed);
        }
        for line in sheet.lines() {
            self.pay(realm, offers::price(rules, &view, line), Item::Order(line));
        }
        self.state.decrees.extend(sheet.decrees.into_iter().map(|decree| (realm, decree)));
    }

    pub(super) fn settle_question(&mut self, id: DecisionId, choice: Choice) -> Result<(), Refusal> {
        let open = self.state.decisions.iter().position(|decision| decision.id == id && decision.answer.is_none());
        let index = open.ok_or(Refusal::NotAsked)?;
        let decision = self.state.decisions[index].clone();
        if !decision.allows(&choice) {
            return Err(Refusal::NotAChoice);
        }
        self.state.decisions[index].answer = Some(match decision.question {
            Question::Roll { table, modifier } => Answer::Rolled(self.roll_openly(&table, decision.subject, modifier)),
            _ => Answer::Chose(choice),
        });
        Ok(())
    }

    pub(super) fn settle_battle(&mut self, id: BattleId, reported: Option<Verdict>) -> Result<(), Refusal> {
        self.settle_scored(id, reported, None)
    }

    fn settle_scored(
        &mut self,
        id: BattleId,
        reported: Option<Verdict>,
        score: Option<GameScore>,
    ) -> Result<(), Refusal> {
        if reported.and_then(Verdict::winner).is_some() && score.is_some_and(|score| !score.allows_a_winner()) {
            return Err(GamesRefusal::Score(ScoreFault::WinnerScoredLess).into());
        }
        let battle = self.state.open_battles().find(|battle| battle.id == id).ok_or(Refusal::NotOpen)?.clone();
        if reported.and_then(Verdict::winner).is_some_and(|winner| battle.side(winner).is_none()) {
            return Err(Refusal::NotASide);
        }
        let verdict = reported.unwrap_or_else(|| quick::fight(self, &battle));
        let verdict = match self.rules.book.verdict_in(&battle.scenario, verdict) {
            Verdict::Won(winner, margin) => Verdict::Won(battle.side(winner).map_or(winner, |side| side.realm), margin),
            Verdict::Draw => Verdict::Draw,
        };
        let outcome = Outcome { verdict, quick: reported.is_none(), score };
        for stored in self.state.battles.iter_mut().filter(|stored| stored.id == id) {
            stored.outcome = Some(outcome);
        }
        let sides = battle.sides.iter().map(|side| side.realm).collect();
        self.announce(Fact::BattleDecided {
            battle: id,
            at: self.in_public(battle.at).filter(|_| battle.has_place()),
            sides,
            outcome,
        });
        Ok(())
    }

    fn stop(&mut self) {
        let state = &mut self.state;
        state.decisions.retain(|decision| decision.answer.is_some());
        state.battles.retain(|battle| battle.outcome.is_some());
        state.agenda.clear();
        state.stage = Stage::Over;
        let victory = state.victory.insert(Victory { winners: Vec::new(), conquest: false }).clone();
        self.announce(Fact::Won(victory));
        self.plan();
    }

    fn expire(&mut self) -> Result<(), Refusal> {
        for decision in self.state.open_decisions().cloned().collect::<Vec<_>>() {
            let choice = decision.choices[0].clone();
            self.settle_question(decision.id, choice.clone())?;
            if !matches!(decision.question, Question::Roll { .. }) {
                let (question, subject) = (decision.question, decision.subject);
                self.tell(decision.id.realm, Fact::Defaulted { question, subject, choice });
            }
        }
        let battles: Vec<_> = self.state.open_battles().map(|battle| battle.id).collect();
        battles.into_iter().try_for_each(|id| self.settle_battle(id, None))
    }

    /// Fixes each side's points, so that nothing later in the turn changes a brief.
    fn fix_points(&mut self) {
        let mut battles = self.state.battles.clone();
        for (battle, before) in battles.iter_mut().zip(&self.state.battles) {
            for side in &mut battle.sides {
                let mut points = self.fielded(side);
                points.extend(self.rules.mechanics.gather(|m| m.battle_points(self.rules, &self.state, before, side)));
                side.points.splice(..0, points);
                side.points.extend(self.growth(side.total()).filter(|_| before.forces().next().is_some()));
            }
        }
        self.state.battles = battles;
        if !self.rules.mechanics.any(|mechanic| mechanic.arrange_battles(self)) {
            self.proclaim_battles(&BTreeSet::new());
        }
    }

    /// Forces keep their size on the map as games grow, and are scaled up on the table.
    fn growth(&self, points: u32) -> Option<Contribution> {
        let (size, first) = (self.rules.game_size(self.state.turn), self.rules.banner_points);
        let more = share(points, size.saturating_sub(first), first) / 10 * 10;
        (more > 0).then_some(Contribution { points: more, source: Source::GameSize })
    }

    /// Announces the battles that are to be played, and fights the others.
    pub(super) fn proclaim_battles(&mut self, quick: &BTreeSet<BattleId>) {
        for battle in self.state.battles.clone() {
            if !(quick.contains(&battle.id) || self.rules.fought_at_once(&battle) || battle.wants_a_commander())
                || self.settle_battle(battle.id, None).is_err()
            {
                self.announce(Fact::BattleAnnounced(battle.id));
            }
        }
    }

    /// What a side's forces bring: the leader's in its parts, and each other's as one sum.
    fn fielded(&self, side: &Side) -> Vec<Contribution> {
        let brings = |force: ForceId| {
            let (parts, cap) = (self.rules.strength(&self.state, force), side.caps.get(&force));
            let source = match Some(force) == side.force {
                true if cap.is_none() => return parts,
                true => Source::Banner,
                false if force.realm == side.realm => Source::OwnSupport(force),
                false => Source::AlliedSupport(force.realm),
            };
            vec![Contribution { points: cap.map_or(total(&parts), |&cap| cap.min(total(&parts))), source }]
        };
        side.forces().flat_map(brings).collect()
    }
}
