//! One campaign's deadlines and reminders.

use chrono::TimeDelta;
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

use super::schedule::{Schedule, Time};
use crate::engine::state::Phase;

/// How long before a deadline those awaited are reminded.
const REMINDERS: [TimeDelta; 2] = [TimeDelta::days(1), TimeDelta::hours(3)];

/// The longest that a question, or a reported result, waits for an answer.
pub const PATIENCE: TimeDelta = TimeDelta::days(1);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Calendar {
    pub schedule: Schedule,
    pub zone: Tz,
    /// Once a turn's orders have closed, this is the next turn's deadline.
    orders: Option<Time>,
    battles: Option<Time>,
    answers: Option<Time>,
    /// When players were last told of the current deadline.
    told: Time,
    paused: Option<Time>,
}

impl Calendar {
    pub fn new(schedule: Schedule, zone: Tz, now: Time) -> Self {
        Self { schedule, zone, orders: None, battles: None, answers: None, told: now, paused: None }
    }

    /// The campaign's own time, which stands still during a pause.
    pub fn time(&self, now: Time) -> Time {
        self.paused.unwrap_or(now)
    }

    pub fn is_paused(&self) -> bool {
        self.paused.is_some()
    }

    /// A clock schedule's days never move.
    pub fn runs_early(&self) -> bool {
        !matches!(self.schedule, Schedule::Clock { .. })
    }

    pub fn due(&self, phase: Phase) -> Option<Time> {
        match phase {
            Phase::Orders => self.orders,
            Phase::Decisions => self.answers,
            Phase::Battles => self.battles,
            Phase::Over => None,
        }
    }

    /// Whether the time for this turn's questions and battles has run out.
    pub fn is_overdue(&self, now: Time) -> bool {
        self.battles.is_some_and(|due| due <= self.time(now))
    }

    /// None falls within an hour of the last word on the deadline.
    pub fn reminder(&self, phase: Phase) -> Option<Time> {
        let due = self.due(phase)?;
        REMINDERS.into_iter().map(|ahead| due - ahead).find(|&at| at > self.told + TimeDelta::hours(1))
    }

    pub fn mark_told(&mut self, now: Time) {
        self.told = self.time(now);
    }

    pub fn open_turn(&mut self, now: Time) {
        let now = self.time(now);
        (self.battles, self.answers, self.told) = (None, None, now);
        let Some(period) = self.schedule.period() else { return };
        self.orders = match self.orders {
            Some(planned) if planned - now >= period / 6 => Some(planned),
            // Late battles have eaten the time for orders.
            Some(_) if self.runs_early() => Some(now + period / 3),
            _ => self.schedule.after(now, self.zone, 7),
        };
    }

    /// Battles are due two thirds of the way to the next turn's orders.
    pub fn close_orders(&mut self, now: Time) {
        let now = self.time(now);
        // The scheduler's moment of delay must not add up from turn to turn.
        let lag = self.schedule.period().map_or(TimeDelta::zero(), |period| (period / 10).min(TimeDelta::minutes(5)));
        let from = self.orders.filter(|&due| due <= now && now - due < lag).unwrap_or(now);
        self.orders = self.schedule.after(from, self.zone, 2);
        self.battles = self.orders.map(|next| from + (next - from) * 2 / 3);
    }

    /// Questions get a quarter of the time that is left, so that most of it remains for the games.
    pub fn ask(&mut self, now: Time) {
        let now = self.time(now);
        let wait = self.battles.map_or(PATIENCE, |due| ((due - now) / 4).min(PATIENCE));
        (self.answers, self.told) = (Some(now + wait), now);
    }

    pub fn move_deadline(&mut self, phase: Phase, to: Time, now: Time) {
        self.mark_told(now);
        match phase {
            Phase::Orders => self.orders = Some(to),
            Phase::Decisions => {
                // The games keep the time that they had after the questions.
                let later = self.answers.map(|old| to - old).unwrap_or_default().max(TimeDelta::zero());
                (self.answers, self.battles) = (Some(to), self.battles.map(|due| due + later));
            }
            Phase::Battles => self.battles = Some(to),
            Phase::Over => {}
        }
    }

    pub fn pause(&mut self, now: Time) {
        self.paused.get_or_insert(now);
    }

    /// Every deadline gets back the time that it had. Returns the length of the pause.
    pub fn resume(&mut self, phase: Phase, now: Time) -> TimeDelta {
        let span = self.paused.take().map(|since| now - since).unwrap_or_default();
        let shifted = |due: Option<Time>| due.map(|due| due + span);
        self.orders = match self.orders {
            // On a clock schedule the deadline stays on its day, so a short pause moves nothing.
            Some(_) if !self.runs_early() && phase == Phase::Orders => {
                self.orders.max(self.schedule.after(now, self.zone, 7))
            }
            Some(_) if !self.runs_early() => self.schedule.after(shifted(self.battles).unwrap_or(now), self.zone, 7),
            orders => shifted(orders),
        };
        (self.battles, self.answers, self.told) = (shifted(self.battles), shifted(self.answers), now);
        span
    }
}
