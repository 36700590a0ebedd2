//! Stepping the engine: one input from a person or the clock, then every input that needs nobody.

use std::collections::{BTreeMap, BTreeSet};

use crate::campaign::Campaign;
use crate::campaign::post::publish::Before;
use crate::campaign::request::Refused;
use crate::campaign::stored::decode::encode;
use crate::campaign::stored::progress::{Checkpoint, Claim, Fixture};
use crate::engine::battle::Battle;
use crate::engine::club::{ClubFact, ClubInput};
use crate::engine::decisions::{Decision, Question};
use crate::engine::events::{Event, Fact};
use crate::engine::games::Terms;
use crate::engine::ids::{BattleId, RealmId};
use crate::engine::orders::Decree;
use crate::engine::state::{Phase, State};
use crate::engine::turn::{self, Input, Step};
use crate::engine::under_way::Position;
use crate::engine::view::View;
use crate::present::campaign::absence::Attendance;
use crate::present::campaign::battles::BattleNotice;
use crate::store::{self, Packed, Status};

/// How much of what follows a step is waited for.
pub enum Haste {
    None,
    /// The turn's time is up. Nothing is waited for, except what a game lets one of these realms choose.
    TimeIsUp {
        punctual: BTreeSet<RealmId>,
    },
}

impl Campaign {
    /// Founds the realms and opens turn 1, or the turn of a `position`. `notes` go under the public announcement.
    pub fn begin(&mut self, position: Option<Position>, notes: String) {
        let (rules, entrants, dice) = (&self.rules, self.entrants(), &self.setup.seals);
        let step =
            position.map_or_else(|| turn::start_with(rules, &entrants, dice), |it| it.open(rules, &entrants, dice));
        // No turn is open until the step is kept.
        self.state.turn = 0;
        let mut events = self.keep(None, step);
        self.progress.reached = self.state.turn;
        events.extend(self.run_on(&Haste::None, self.state.turn).unwrap_or_default());
        self.publish_start(&events, notes);
    }

    /// Applies the inputs in order, runs on as far as the game goes by itself, and tells everyone what they may know.
    pub fn apply(&mut self, inputs: impl IntoIterator<Item = Input>) -> Result<Vec<Event>, Refused> {
        self.apply_then(inputs, Haste::None, |_| {})
    }

    /// `adjust` has its say before anyone is told.
    pub fn apply_then(
        &mut self,
        inputs: impl IntoIterator<Item = Input>,
        haste: Haste,
        adjust: impl FnOnce(&mut Self),
    ) -> Result<Vec<Event>, Refused> {
        let (before, turn, mut events) = (Before::of(self), self.state.turn, Vec::new());
        for input in inputs {
            events.extend(self.step(input)?);
        }
        events.extend(self.run_on(&haste, turn)?);
        adjust(self);
        self.publish(&before, &events);
        self.drop_missed_replays();
        self.progress.reached = self.progress.reached.max(self.state.turn);
        if self.state.turn > turn && !self.progress.replays.is_empty() {
            events.extend(self.apply([])?);
        }
        Ok(events)
    }

    /// Ends the current phase, with a default for whatever is missing.
    pub fn close_phase(&mut self) -> Result<(), Refused> {
        self.close_phase_then(false)
    }

    /// With `hurry`, the rest of the turn is played out too, and nobody is sent a brief or a question.
    pub fn close_phase_then(&mut self, hurry: bool) -> Result<(), Refused> {
        self.bring_forward_replays()?;
        // Ending the campaign by hand gives no award that was planned for a later turn.
        if !hurry {
            self.post_events_past_the_end()?;
        }
        self.finish_side_games()?;
        let closed: Vec<_> = self.state.open_battles().map(|battle| battle.id).collect();
        let inputs = match self.phase() {
            Phase::Orders => {
                let orders = self.gather_orders();
                let news = [self.roll_call_changed(), self.joiners_changed(), self.meeting_changed()];
                news.into_iter().flatten().chain([orders]).collect()
            }
            Phase::Decisions => vec![Input::Expire],
            Phase::Battles => closed.iter().filter_map(|&id| self.unplayed(id)).collect(),
            Phase::Over => return Ok(()),
        };
        self.changes.resumes = true;
        // Battles whose time has run out go at once, but only from here: the reports of those now open count first.
        let overdue = self.progress.deadlines.is_overdue(&self.setup.timetable, self.now);
        let punctual = if hurry { BTreeSet::new() } else { self.punctual() };
        let haste = if hurry || overdue { Haste::TimeIsUp { punctual } } else { Haste::None };
        self.apply_then(inputs, haste, Self::wait_for_held_battles).map(drop)
    }

    /// The realms that played their game and settled it, while the turn waited for other people's.
    fn punctual(&self) -> BTreeSet<RealmId> {
        let battles = self.state.battles.iter().filter(|_| self.phase() == Phase::Battles);
        let played = battles.filter(|battle| battle.outcome.is_some_and(|outcome| !outcome.quick));
        played.flat_map(Battle::players).collect()
    }

    /// The realms that people rule, and whose orders or results the game waits for. Everyone may know these.
    pub fn awaited(&self) -> Vec<RealmId> {
        let owes_result = |realm| {
            let unanswered = |claim: &Claim, side| !claim.disputed && !claim.agreed.contains(&side);
            self.places(realm)
                .into_iter()
                .any(|it| self.claim(it.battle).is_none_or(|claim| unanswered(claim, it.side)))
        };
        let owes = |&realm: &RealmId| match self.phase() {
            Phase::Orders if !self.rules.has_orders() => false,
            Phase::Orders => self.attendance(realm) == Attendance::Present && !self.is_ready(realm),
            Phase::Battles => owes_result(realm),
            Phase::Decisions | Phase::Over => false,
        };
        self.state.world.living().into_iter().filter(|&realm| self.is_played(realm)).filter(owes).collect()
    }

    pub fn is_ready(&self, realm: RealmId) -> bool {
        self.drafts.get(&realm).is_some_and(|draft| draft.ready)
    }

    /// Runs the turn if nobody is awaited and the schedule lets it. Says whether it did.
    pub fn close_if_ready(&mut self) -> Result<bool, Refused> {
        let timetable = &self.setup.timetable;
        let ready =
            self.phase() == Phase::Orders && self.drafts.values().any(|draft| draft.ready) && self.awaited().is_empty();
        let closes = ready && self.rules.has_orders() && timetable.runs_early() && !timetable.is_paused();
        if closes {
            self.close_phase()?;
        }
        Ok(closes)
    }

    /// Whether people played, and all their realms have fallen.
    pub fn only_computers_are_left(&self) -> bool {
        let held = |realm| !self.setup.seat(realm).holders().is_empty();
        self.state.world.realm_ids().any(held) && !self.state.world.living().into_iter().any(held)
    }

    fn gather_orders(&mut self) -> Input {
        // Computer rulers do not play on for an empty room.
        if self.only_computers_are_left() {
            self.make_this_turn_the_last();
        }
        let dice = self.setup.seals.secret.derive("rulers");
        let (mut sheets, mut rulers) = (BTreeMap::new(), BTreeMap::new());
        for realm in self.state.world.living() {
            // The engine tells a realm of any order that has become impossible.
            let saved = self.drafts.get(&realm).map(|draft| draft.sheet.clone()).unwrap_or_default();
            let ruled = self.ruler(realm).map(|mut ruler| {
                let sheet = ruler.orders(&self.rules, &View::of(&self.rules, &self.state, Some(realm)), &dice);
                rulers.insert(realm, ruler);
                sheet
            });
            // Orders that a player saved before going away come first, and a caretaker breaks no alliance.
            let mut sheet = ruled.filter(|_| saved.is_empty()).unwrap_or_else(|| saved.clone());
            let minded = self.setup.seat(realm).computer.is_none();
            sheet.decrees.retain(|it| !minded || saved.decrees.contains(it) || !matches!(it, Decree::Break(_)));
            sheets.insert(realm, sheet);
        }
        self.progress.rulers = rulers;
        self.note_misses();
        Input::Close(sheets)
    }

    /// `told` is the turn whose news is being gathered.
    fn run_on(&mut self, haste: &Haste, told: u32) -> Result<Vec<Event>, Refused> {
        let mut events = Vec::new();
        let expiry = |campaign: &Self| {
            let Haste::TimeIsUp { punctual } = haste else { return None };
            let is_earned = |it: &Decision| {
                punctual.contains(&it.id.realm) && matches!(it.question, Question::Spoils | Question::Own(_))
            };
            match campaign.phase() {
                Phase::Decisions => (!campaign.state.open_decisions().any(is_earned)).then_some(Input::Expire),
                _ => campaign.state.open_battles().find_map(|battle| campaign.unplayed(battle.id)),
            }
        };
        while let Some(input) = self.next_replay(told).or_else(|| self.automatic_input()).or_else(|| expiry(self)) {
            events.extend(self.step(input)?);
        }
        Ok(events)
    }

    /// Who comes to the table is settled as the orders close, so that going away later gives up no game.
    fn roll_call_changed(&self) -> Option<Input> {
        let absent = self.state.world.realm_ids().filter(|&realm| !self.is_played(realm)).collect();
        (absent != self.state.club.absent).then_some(Input::Club(ClubInput::Absent(absent)))
    }

    /// What the engine has yet to hear of waiting battles that have a report, and so need no table this turn.
    pub(in crate::campaign) fn played_early(&self) -> Option<Input> {
        let board = &self.state.club.board;
        let is_news = |&id: &BattleId| match self.progress.fixtures.get(&id).filter(|it| it.is_reported()) {
            Some(it) if it.result.is_some() => board.tables.get(&id).is_none_or(|table| !table.played_early),
            report => report.is_some() && !board.is_played(id),
        };
        let played: BTreeSet<_> = self.state.waiting_battles().map(|battle| battle.id).filter(is_news).collect();
        (!played.is_empty()).then_some(Input::Club(ClubInput::Played(played)))
    }

    fn automatic_input(&self) -> Option<Input> {
        let (rules, state) = (&self.rules, &self.state);
        let ruler = |realm| Some((self.ruler(realm)?, View::of(rules, state, Some(realm))));
        let answer = || {
            state.open_decisions().find_map(|decision| {
                let (ruler, view) = ruler(decision.id.realm)?;
                Some(Input::Answer(decision.id, ruler.answer(rules, &view, decision)))
            })
        };
        let result = || {
            state.open_battles().find_map(|battle| match self.progress.fixtures.get(&battle.id) {
                Some(fixture) if let Some(kept) = fixture.settlement(battle.id) => {
                    (!self.end_awaits_side_games()).then_some(kept)
                }
                Some(fixture) if fixture.is_reported() => None,
                _ => self.table(battle.id).is_empty().then_some(Input::Quick(battle.id)),
            })
        };
        let treaty = |realm| self.rulers_answer(realm);
        match state.phase() {
            Phase::Over => None,
            Phase::Orders => self
                .roll_call_changed()
                .or_else(|| self.played_early())
                .or_else(|| self.due_team_change())
                .or_else(|| state.world.living().into_iter().find_map(treaty))
                .or_else(answer),
            _ => answer().or_else(result),
        }
    }

    /// What an input would do, with nothing kept.
    pub fn try_step(&self, input: &Input) -> Result<Step, Refused> {
        Ok(turn::advance(&self.rules, self.state.clone(), input, &self.setup.seals)?)
    }

    fn step(&mut self, mut input: Input) -> Result<Vec<Event>, Refused> {
        if let Input::Games(game) = &mut input
            && let Some(terms) = game.terms()
        {
            let number = Some(self.state.next_number());
            terms.get_or_insert(Terms { number, ..Terms::now(&self.rules, self.state.turn) });
        }
        let step = self.try_step(&input)?;
        if step.state == self.state && step.events.is_empty() {
            return Ok(Vec::new());
        } else if matches!(input, Input::Close(_)) {
            self.progress.deadlines.close_orders(&self.setup.timetable, self.now);
            self.wait_for_meeting();
            self.keep_present_state();
        }
        if matches!(input, Input::Edit(_) | Input::Club(ClubInput::Admit(_))) {
            self.note_grants(&step.state);
        }
        let turn = self.state.turn;
        let raids: Vec<_> = self.state.open_battles().filter(|it| !it.is_on_the_map()).map(|it| it.at).collect();
        let events = self.keep(Some(&input), step);
        // Playing a turn again never moves the last one.
        if self.state.turn > self.progress.reached {
            self.changes.seal_through = self.changes.seal_through.max(self.state.turn.checked_sub(2));
            self.plan_the_end();
        } else if self.state.turn != turn {
            self.adopt_settings();
        }
        self.follow_goals(turn, &input, &events, &raids);
        Ok(events)
    }

    /// Land that an organiser gives or takes has had its own news, and is not to be reported as a conquest.
    fn note_grants(&mut self, after: &State) {
        let lands = self.state.world.lands.iter().zip(&after.world.lands);
        for (known, (was, now)) in self.progress.known_owners.iter_mut().zip(lands) {
            if was.owner != now.owner {
                *known = now.owner;
            }
        }
    }

    /// The chronicle shows orders on the position in which they were given.
    fn keep_present_state(&mut self) {
        match self.changes.steps.last_mut() {
            Some(last) => (last.milestone, last.state) = (true, Some(Packed::of(&encode(&self.state)))),
            None => self.changes.keeps_last_state = true,
        }
    }

    /// Stores a step, and sets the deadline of whatever it began.
    fn keep(&mut self, input: Option<&Input>, Step { state, events, rolls }: Step) -> Vec<Event> {
        // A correction can start from any state that is kept, and a rewind from the start of a deliberate step.
        let follows_milestone = self.changes.steps.last().is_some_and(|last| last.milestone);
        let checkpoint = match self.found.take() {
            Some(found) => Some(Checkpoint { deliberate: true, progress: Some(found) }),
            None => (follows_milestone && self.phase() == Phase::Battles)
                .then(|| Checkpoint { deliberate: false, progress: Some(self.progress.clone()) }),
        };
        for event in &events {
            if let Fact::Club(ClubFact::Lapsed(id)) = event.fact
                && self.progress.fixtures.get(&id).is_some_and(Fixture::is_reported)
            {
                self.notice(BattleNotice::ReportLapsed(id));
            }
        }
        let old = std::mem::replace(&mut self.state, state);
        let (state, timetable, progress) = (&self.state, &self.setup.timetable, &mut self.progress);
        if state.turn != old.turn {
            progress.deadlines.open_turn(timetable, self.now);
            if let Some((_, due)) = progress.promised.take_if(|&mut (turn, _)| turn <= state.turn) {
                progress.deadlines.put_off(Phase::Orders, due);
            }
            self.drafts = self.later_drafts.remove(&state.turn).unwrap_or_default();
        }
        if asks_anew(&old, state) {
            progress.deadlines.ask(timetable, self.now);
        } else if state.phase() != old.phase() {
            progress.deadlines.mark_told(timetable, self.now);
        }
        if state.phase() == Phase::Over {
            self.setup.status = Status::Over;
        }
        progress.fixtures.retain(|&id, fixture| {
            // A battle whose wait is over is not yet open while players are picking their games.
            let waits = state.all_battles().any(|battle| battle.id == id && battle.outcome.is_none());
            if state.open_battles().any(|battle| battle.id == id) || (waits && fixture.is_reported()) {
                return true;
            }
            *fixture = Fixture { stand_ins: std::mem::take(&mut fixture.stand_ins), ..Fixture::default() };
            // A stand-in volunteered for this turn, and is not booked for the next.
            !fixture.stand_ins.is_empty() && !waits
        });
        // Most steps only note one answer or result. Keeping their states would grow with the square of the realms.
        let opens_battle = state.open_battles().any(|battle| old.open_battles().all(|known| known.id != battle.id));
        let moved = (state.turn, state.stage) != (old.turn, old.stage);
        let milestone = input.is_none() || moved || opens_battle || asks_anew(&old, state);
        self.changes.steps.push(store::Step {
            turn: state.turn,
            input: encode(&input),
            rolls: encode(&rolls),
            events: encode(&events),
            checkpoint: checkpoint.map(|it| Packed::of(&encode(&it))),
            state: milestone.then(|| Packed::of(&encode(state))),
            milestone,
            ..Default::default()
        });
        events
    }

    /// Nobody can go back to anything that has happened so far.
    pub fn seal_history(&mut self) {
        self.changes.seal_through = Some(self.progress.reached);
    }
}

fn asks_anew(old: &State, new: &State) -> bool {
    new.open_decisions().any(|decision| old.open_decisions().all(|known| known.id != decision.id))
}
