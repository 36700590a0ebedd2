//! Closing a phase or the campaign by hand, and what an organiser who plays may not cut short.

use chrono::TimeDelta;

use crate::campaign::Campaign;
use crate::campaign::calendar::{Deadlines, PATIENCE};
use crate::campaign::request::{Answer, Refused, refuse, say};
use crate::campaign::stored::decode::digest;
use crate::engine::battle::Battle;
use crate::engine::ids::BattleId;
use crate::engine::names::same;
use crate::engine::state::Phase;
use crate::engine::turn::Input;
use crate::present::campaign::closing::{ClosingNotice, ClosingPreview, ClosingRefusal};
use crate::present::message::UserId;
use crate::store::Status;
use crate::time::Time;

/// For this long after one organiser closes a phase, another may not yet have seen it.
const TO_NOTICE: TimeDelta = TimeDelta::minutes(1);

/// How sure it is that an organiser means the present phase.
#[derive(Clone, Copy)]
pub enum Intent {
    Typed,
    /// It was typed while their last command was still running, so it may be a retry.
    Doubtful,
    /// With the digest of the preview that they saw.
    Confirmed(u32),
}

impl Campaign {
    /// `/gm resolve`. It asks first if it would give a game to the dice, or may have been meant for the phase before.
    pub fn resolve(&mut self, user: UserId, intent: Intent) -> Answer {
        self.running()?;
        self.may_close(user, self.state.open_battles())?;
        let (turn, phase, public) = (self.state.turn, self.phase(), self.viewer(None));
        let diced = public.view.open_battles().filter(|it| matches!(self.unplayed(it.id), Some(Input::Quick(_))));
        let diced: Vec<_> = diced.map(|it| (it.id, public.voice().fixture(it))).collect();
        let shown = digest(&(turn, phase, &diced));
        let just_closed =
            self.progress.deadlines.closed_by.is_some_and(|(by, at)| by != user && self.now - at < TO_NOTICE);
        let moved_on = match intent {
            Intent::Typed => just_closed,
            Intent::Doubtful => true,
            Intent::Confirmed(seen) => seen != shown,
        };
        if moved_on || (!diced.is_empty() && !matches!(intent, Intent::Confirmed(_))) {
            return Ok(ClosingPreview { turn, phase, diced, moved_on, digest: shown }.message(&public.heading).into());
        }
        let held = |battle: &Battle| self.unplayed(battle.id).is_none();
        if phase == Phase::Battles && self.state.open_battles().all(held) {
            return refuse(ClosingRefusal::AwaitsRuling(self.state.open_battles().map(|battle| battle.id).collect()));
        }
        if self.rules.is_last_turn(turn)
            && let Some(reply) = self.hold_the_end_for_side_games(user)
        {
            return Ok(reply);
        }
        // Where there are no orders to close, it is the turn that is over.
        let phase = if phase == Phase::Orders && !self.rules.has_orders() { Phase::Over } else { phase };
        self.proclaim(user, ClosingNotice::Closed(turn, phase));
        self.close_phase()?;
        self.progress.deadlines.closed_by = Some((user, self.now));
        say(ClosingNotice::YouClosed(turn, phase, self.heading().deadline(self.phase())))
    }

    /// An organiser who plays cannot settle any of these battles if it is their own, nor close orders that a rewind has
    /// just shown them.
    fn may_close<'a>(&'a self, user: UserId, mut battles: impl Iterator<Item = &'a Battle>) -> Result<(), Refused> {
        if let Some(&Battle { id, .. }) = battles.find(|it| self.has_a_stake(user, it) && !self.has_result(it.id)) {
            let own_side = self.place(user, id).ok().map(|player| player.side);
            match self.claim(id).filter(|claim| claim.stands.is_some()) {
                Some(claim) if Some(claim.by) == own_side => {
                    return refuse(ClosingRefusal::OwnReport(id, self.silence(claim)));
                }
                _ => return refuse(ClosingRefusal::OwnBattle(id)),
            }
        }
        self.reopened_for_rivals(user).map_or(Ok(()), |until| refuse(ClosingRefusal::JustReopened(until)))
    }

    /// Until when a rewind keeps the orders open against this organiser, if a rival has yet to say that they are ready.
    fn reopened_for_rivals(&self, user: UserId) -> Option<Time> {
        let (own, now) = (self.setup.stake_of(user)?, self.setup.timetable.time(self.now));
        let mut rivals = self.state.world.living().into_iter().filter(|&realm| realm != own && self.is_played(realm));
        let unready = self.phase() == Phase::Orders && rivals.any(|realm| !self.is_ready(realm));
        self.progress.deadlines.reopened_until.filter(|&until| unready && until > now)
    }

    /// Follows every tool, since a deadline can be brought forward by many: moved, or by another schedule or zone.
    pub fn guard_deadlines(&mut self, user: UserId, before: &Deadlines) -> Result<(), Refused> {
        let due =
            |phase| self.progress.deadlines.due(phase).filter(|&due| before.due(phase).is_none_or(|was| due < was));
        let until = self.reopened_for_rivals(user).filter(|&until| due(Phase::Orders).is_some_and(|due| due < until));
        if let Some(until) = until {
            return refuse(ClosingRefusal::JustReopened(until));
        } else if due(Phase::Battles).is_none() {
            return Ok(());
        }
        // Its players keep their club night or meeting, and a day for the result.
        let (now, games) = (self.setup.timetable.time(self.now), self.progress.deadlines.games(&self.setup.timetable));
        let fair = games.map_or(now, |games| games.max(now)) + PATIENCE;
        let fair = before.due(Phase::Battles).map_or(fair, |was| was.min(fair));
        let own: Vec<BattleId> =
            self.state.open_battles().filter(|it| self.has_a_stake(user, it)).map(|it| it.id).collect();
        for id in own {
            let fixture = self.fixture(id);
            let until = fixture.claim.as_ref().and_then(|claim| claim.stands).unwrap_or(fair);
            fixture.not_before = fixture.not_before.max(Some(until));
        }
        Ok(())
    }

    /// It cannot be undone, so the organiser types the campaign's name.
    pub fn end(&mut self, user: UserId, typed: &str) -> Answer {
        if !same(typed, &self.setup.name) {
            return refuse(ClosingRefusal::NameNeeded(self.name()));
        } else if self.setup.status == Status::Lobby {
            self.setup.status = Status::Over;
            self.proclaim(user, ClosingNotice::LobbyClosed);
            return say(ClosingNotice::Over(self.name()));
        }
        self.running()?;
        if self.setup.exported.is_some() {
            self.close_as_moved(user);
            return say(ClosingNotice::ClosedUnseen(self.name()));
        }
        // A correction may have stopped at a question. What was done after it must be done again before the count.
        while self.phase() == Phase::Decisions && self.progress.replays.iter().any(|it| it.turn > self.state.turn) {
            self.close_phase()?;
        }
        self.may_close(user, self.state.open_battles().chain(self.state.waiting_battles()))?;
        if self.disputes().into_iter().any(|id| self.unsettled(id).is_some()) {
            return refuse(ClosingRefusal::AwaitsRuling(self.disputes()));
        }
        if let Some(reply) = self.hold_the_end_for_side_games(user) {
            return Ok(reply);
        }
        self.proclaim(user, ClosingNotice::Ended);
        (self.setup.variant.last_turn, self.setup.timetable.ends) = (Some(self.state.uncounted_turn()), None);
        self.progress.fixtures.values_mut().for_each(|fixture| fixture.not_before = None);
        self.make_this_turn_the_last();
        while self.phase() != Phase::Over {
            let steps = self.changes.steps.len();
            self.close_phase_then(true)?;
            // A disputed battle has opened again. What was played stands, or it could not be ruled on.
            if self.changes.steps.len() == steps {
                self.ask_for_rulings();
                return say(String::from(ClosingRefusal::AwaitsRuling(self.disputes())));
            }
        }
        say(ClosingNotice::Over(self.name()))
    }
}
