//! This turn's deadlines and reminders, and how each is set from the timetable.

use chrono::{NaiveDate, NaiveTime, TimeDelta};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::timetable::{LEAST_FOR_ORDERS, Timetable, Week};
use crate::engine::state::Phase;
use crate::present::message::UserId;
use crate::time::{Schedule, Time};

/// How long before a deadline those awaited are reminded.
const REMINDERS: [TimeDelta; 2] = [TimeDelta::days(1), TimeDelta::hours(3)];

/// The longest that a question, or a reported result, waits for an answer.
pub const PATIENCE: TimeDelta = TimeDelta::days(1);
/// The least that a report, or a claim of a no-show, waits.
const TO_ANSWER: TimeDelta = TimeDelta::hours(2);
/// How long a game takes, as from the start of a club night to "Who won?".
pub const A_GAME: TimeDelta = TimeDelta::hours(3);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Deadlines {
    /// The club night on which this turn's games are played.
    night: Option<NaiveDate>,
    /// The last turn's night. This turn's is later, even if that one's battles were settled early.
    last_night: Option<NaiveDate>,
    /// Once a turn's orders have closed, this is the next turn's deadline.
    orders: Option<Time>,
    battles: Option<Time>,
    answers: Option<Time>,
    /// When the meeting begins at which this turn's games are played, if it has one.
    meeting: Option<Time>,
    /// When players were last told of the current deadline.
    told: Time,
    /// When orders last closed on a realm that was counted as missing them.
    last_miss: Option<Time>,
    /// Orders were opened again by a rewind. An organiser who plays cannot close them on anyone before this.
    pub reopened_until: Option<Time>,
    /// The organiser who last closed a phase by hand, and when.
    pub closed_by: Option<(UserId, Time)>,
    /// The last deadline has been put off for side games that were not confirmed. That happens only once.
    pub end_put_off: bool,
}

impl Deadlines {
    pub fn due(&self, phase: Phase) -> Option<Time> {
        match phase {
            Phase::Orders => self.orders,
            Phase::Decisions => self.answers,
            Phase::Battles => self.battles,
            Phase::Over => None,
        }
    }

    /// Whether the time for this turn's questions and battles has run out.
    pub fn is_overdue(&self, timetable: &Timetable, now: Time) -> bool {
        self.battles.is_some_and(|due| due <= timetable.time(now))
    }

    /// None falls within an hour of the last word on the deadline. After a club night's games, the first asks who won.
    pub fn reminder(&self, timetable: &Timetable, phase: Phase) -> Option<Time> {
        let due = self.due(phase)?;
        let mut moments = REMINDERS.map(|ahead| due - ahead);
        if let (Phase::Battles, Some(games)) = (phase, self.games(timetable)) {
            moments[0] = (games + A_GAME).min(moments[1]);
        }
        moments.into_iter().find(|&at| at > self.told + TimeDelta::hours(1))
    }

    /// Whether a player who missed one turn has had time to see it, so that this one would be a second miss.
    pub fn is_time_for_second_miss(&self, timetable: &Timetable, now: Time) -> bool {
        let now = timetable.time(now);
        self.orders.is_some_and(|due| due <= now)
            || self.last_miss.is_none_or(|last| now - last >= timetable.share(2, PATIENCE))
    }

    pub fn mark_miss(&mut self, timetable: &Timetable, now: Time) {
        self.last_miss = Some(timetable.time(now));
    }

    pub fn mark_told(&mut self, timetable: &Timetable, now: Time) {
        self.told = timetable.time(now);
    }

    /// This turn's, on a club night schedule.
    pub fn week(&self, timetable: &Timetable) -> Option<Week> {
        timetable.week_of(self.night?)
    }

    pub fn meeting(&self) -> Option<Time> {
        self.meeting
    }

    /// When this turn's games begin, on a club night or at a meeting.
    pub fn games(&self, timetable: &Timetable) -> Option<Time> {
        self.week(timetable).map(|week| week.games).or(self.meeting)
    }

    /// Results are due the day after a meeting. If this turn's is called off, the turn keeps to its schedule.
    pub fn meet_on(&mut self, timetable: &Timetable, meeting: Option<Week>, now: Time) {
        let (now, had_one) = (timetable.time(now), self.meeting.is_some());
        self.meeting = meeting.map(|week| week.games);
        match meeting {
            Some(week) => self.battles = Some(week.results),
            None if had_one => self.battles = Some(self.battles.map_or(now, |due| due.min(now + TO_ANSWER))),
            None => {}
        }
    }

    /// Battles that have no meeting left to wait for get an ordinary turn's time.
    pub fn do_without_meeting(&mut self, timetable: &Timetable, now: Time) {
        self.battles = timetable.schedule.period().map(|period| timetable.time(now) + period * 2 / 3);
    }

    /// This turn's or, in a lobby, the first. Orders that are now due after their night put the games on a later one.
    pub fn coming_week(&self, timetable: &Timetable, now: Time) -> Option<Week> {
        let Some(week) = self.week(timetable) else { return timetable.next_week(self.last_night, now) };
        let overrun = self.orders.filter(|&due| due >= week.games && !timetable.is_free_play);
        overrun.and_then(|due| timetable.meetings(week.date).find(|later| later.games > due)).or(Some(week))
    }

    /// The nights after this turn's, skipped or not. One that comes too soon after its results can have no turn.
    pub fn later_weeks<'a>(&self, timetable: &'a Timetable, current: Week) -> impl Iterator<Item = Week> + use<'a> {
        let earliest = self.battles.filter(|_| !timetable.is_free_play).map(|due| due + LEAST_FOR_ORDERS * 2);
        timetable.weeks(current.date).filter(move |week| week.date > current.date && Some(week.games) > earliest)
    }

    /// How many turns follow the current one, or in a lobby the first, before the end date.
    pub fn turns_left(&self, timetable: &Timetable, phase: Phase, now: Time) -> Option<u32> {
        let (ends, schedule, zone) = (timetable.ends?, &timetable.schedule, timetable.zone);
        if let Some(week) = self.coming_week(timetable, now) {
            return Some(timetable.meetings(week.date.succ_opt()?).take_while(|week| week.date <= ends).count() as u32);
        }
        if schedule.nights().is_some() {
            // The list of nights has run out.
            return Some(0);
        }
        // A turn is over once its battles are due.
        let (period, end) = (schedule.period()?, zone.moment(ends.succ_opt()?, NaiveTime::MIN)?);
        let orders = self.orders.or_else(|| schedule.after(now, zone, 7))?;
        let over = if phase == Phase::Orders { orders + period * 2 / 3 } else { orders - period / 3 };
        Some(((end - over).num_seconds() / period.num_seconds()).clamp(0, 1000) as u32)
    }

    pub fn open_turn(&mut self, timetable: &Timetable, now: Time) {
        (self.last_night, self.meeting) = (self.night, None);
        self.open_orders(timetable, now);
    }

    fn open_orders(&mut self, timetable: &Timetable, now: Time) {
        let now = timetable.time(now);
        (self.battles, self.answers, self.told) = (None, None, now);
        let week = timetable.next_week(self.last_night, now);
        self.night = week.map(|week| week.date);
        self.orders = match (self.orders, timetable.schedule.period()) {
            _ if week.is_some() => week.map(|week| week.orders.max(now + LEAST_FOR_ORDERS)),
            (Some(planned), Some(period)) if planned - now >= period / 6 => Some(planned),
            // Late battles have eaten the time for orders.
            (Some(_), Some(period)) if timetable.runs_early() => Some(now + period / 3),
            _ => timetable.schedule.after(now, timetable.zone, 7),
        };
    }

    /// Battles are due the day after the club night, or else two thirds of the way to the next turn's orders.
    pub fn close_orders(&mut self, timetable: &Timetable, now: Time) {
        let now = timetable.time(now);
        self.reopened_until = None;
        if let Some(week) = self.week(timetable) {
            self.orders = None;
            if timetable.is_free_play {
                self.battles = Some(now + PATIENCE);
                return;
            }
            return self.meet(timetable, week.date, now);
        }
        // The scheduler's moment of delay must not add up from turn to turn.
        let lag = timetable.share(10, TimeDelta::minutes(5));
        let from = self.orders.filter(|&due| due <= now && now - due < lag).unwrap_or(now);
        self.orders = timetable.schedule.after(from, timetable.zone, 2);
        self.battles = self.orders.map(|next| from + (next - from) * 2 / 3);
    }

    /// Sets the games on the first night from this date that is still to come.
    fn meet(&mut self, timetable: &Timetable, from: NaiveDate, now: Time) {
        let week = timetable.meetings(from).find(|week| Some(week.date) > self.last_night && week.games > now);
        // Once a list of nights has run out, the games have an ordinary turn's time.
        let results = week.map(|week| week.results).or_else(|| Some(now + timetable.schedule.period()?));
        (self.night, self.battles) = (week.map(|week| week.date), results);
    }

    /// Questions get a quarter of the time until the games, or until their deadline, so that most is left for those.
    pub fn ask(&mut self, timetable: &Timetable, now: Time) {
        let (now, week) = (timetable.time(now), self.week(timetable));
        if self.is_overdue(timetable, now) {
            // The turn's time is up, so all that is still to be asked shares one short extension. That must leave
            // the next club night time for its orders.
            let next = timetable
                .next_week(self.night, now)
                .map(|week| week.games - LEAST_FOR_ORDERS * 2 - TimeDelta::minutes(10));
            let most = now + timetable.share(7, PATIENCE);
            let until =
                self.answers.filter(|&due| due > now).unwrap_or(next.map_or(most, |next| next.clamp(now, most)));
            (self.answers, self.told) = (Some(until), now);
            return;
        }
        let games = week.map(|week| week.games).filter(|&games| games > now + TimeDelta::hours(12));
        // Once a club night has begun, the questions are about its results, and may have all the time that is left.
        let share = if week.is_some() && games.is_none() { 1 } else { 4 };
        let left = games.or(self.battles).map(|due| due - now).or(timetable.schedule.period());
        let wait = left.map_or(PATIENCE, |left| (left / share).min(PATIENCE));
        (self.answers, self.told) = (Some(now + wait), now);
    }

    pub fn move_to(&mut self, timetable: &Timetable, phase: Phase, to: Time, now: Time) {
        self.mark_told(timetable, now);
        match phase {
            Phase::Orders => self.orders = Some(to),
            Phase::Decisions => {
                // The games keep the time that they had after the questions, unless they have a night of their own.
                let later = self.answers.filter(|_| self.night.is_none()).map(|old| to - old).unwrap_or_default();
                self.battles = self.battles.map(|due| to.max(due).max(due + later));
                self.answers = Some(to);
            }
            Phase::Battles => self.battles = Some(to),
            Phase::Over => {}
        }
    }

    /// Puts off a phase's deadline, if it has one and that is sooner. Says whether it did.
    pub fn put_off(&mut self, phase: Phase, earliest: Time) -> bool {
        let due = match phase {
            Phase::Orders => &mut self.orders,
            Phase::Decisions => &mut self.answers,
            Phase::Battles | Phase::Over => &mut self.battles,
        };
        due.as_mut().filter(|due| **due < earliest).map(|due| *due = earliest).is_some()
    }

    /// Puts off the battles' deadline if it is too near for an accusation to be answered. Says whether it did.
    pub fn leave_time_to_answer(&mut self, timetable: &Timetable, now: Time) -> bool {
        self.put_off(Phase::Battles, timetable.time(now) + timetable.share(20, TO_ANSWER))
    }

    /// How much of the time since a moment these deadlines have lost. It is negative if they were set by a clock that
    /// has since been put back.
    pub fn lost_since(&self, since: Time, now: Time) -> TimeDelta {
        match since <= now {
            true => (now - since.max(self.told)).max(TimeDelta::zero()),
            false if self.told > now => now - since,
            false => TimeDelta::zero(),
        }
    }

    /// Makes up for time in which nobody could act. Deadlines move by as much, unless they keep to set days. Either way
    /// the current one leaves as long as was lost, up to a day, in which to notice that the bot is back.
    pub fn make_up(&mut self, timetable: &Timetable, phase: Phase, lost: TimeDelta, now: Time) {
        let shifted = |due: Option<Time>| due.map(|due| due + lost);
        (self.reopened_until, self.closed_by) = (shifted(self.reopened_until), None);
        if timetable.runs_early() {
            [self.orders, self.battles, self.answers] = [self.orders, self.battles, self.answers].map(shifted);
            self.told += lost;
        } else if lost < -PATIENCE {
            self.replan(timetable, phase, now);
        }
        self.told = self.told.min(now);
        // Orders and questions must be done with before a club night that is still to come, or the club would lose it.
        let is_before_games = phase != Phase::Battles && !timetable.is_free_play;
        let games = self.games(timetable).filter(|&games| is_before_games && games > now);
        let earliest = now + timetable.share(7, PATIENCE).min(lost).min(games.map_or(lost, |games| (games - now) / 2));
        if lost > TimeDelta::zero() && self.due(phase).is_some_and(|due| due < earliest) {
            self.move_to(timetable, phase, earliest, now);
        }
    }

    /// Sets the current phase's deadline afresh, after a change of schedule or a skipped night.
    pub fn replan(&mut self, timetable: &Timetable, phase: Phase, now: Time) {
        let (now, night) = (timetable.time(now), self.night.take());
        self.orders = None;
        let played = night.and_then(|date| timetable.week_of(date)).is_some_and(|week| week.games <= now);
        if phase == Phase::Orders && played && timetable.is_free_play {
            // The night's games are still being logged.
            (self.night, self.orders, self.told) = (night, Some(now + PATIENCE), now);
            return;
        } else if phase == Phase::Orders {
            return self.open_orders(timetable, now);
        }
        match timetable.schedule.nights() {
            // Games that have been played need a day for their results, not another night.
            Some(_) if played => (self.night, self.battles) = (night, Some(now + PATIENCE)),
            Some(_) => self.meet(timetable, timetable.reach_back(timetable.today(now)), now),
            None => self.close_orders(timetable, now),
        }
        self.ask(timetable, now);
    }

    /// Makes the deadlines of an earlier moment fit to use now. They keep their days and their club night where they
    /// can, and none is left too near for the players to act.
    pub fn reopen(&mut self, timetable: &Timetable, phase: Phase, now: Time) {
        let (now, week) = (timetable.time(now), self.week(timetable));
        let still_meets = |week: Week| timetable.meetings(week.date).next() == Some(week);
        let played_lately = |week: Week| (now - TimeDelta::weeks(2)..=now).contains(&week.games);
        let is_before_games = phase == Phase::Orders && !timetable.is_free_play;
        let fits = match (timetable.schedule.nights(), week) {
            (Some(_), None) => false,
            (Some(_), Some(week)) if is_before_games => still_meets(week) && week.games > now + A_GAME * 2,
            (Some(_), Some(week)) => played_lately(week) || (still_meets(week) && week.games > now),
            _ => self.night.is_none() && (self.orders.is_some() || timetable.schedule == Schedule::Manual),
        };
        if !fits {
            self.night = None;
            self.replan(timetable, phase, now);
        }
        let least = timetable.share(7, PATIENCE);
        if phase == Phase::Orders {
            // Half of the time until the club night is left for what follows the orders.
            let least = self
                .week(timetable)
                .filter(|_| is_before_games)
                .map_or(least, |week| least.min((week.games - now) / 2));
            self.put_off(phase, now + least);
            (self.told, self.reopened_until) = (now, Some(now + least));
        } else {
            self.put_off(Phase::Battles, now + least);
            self.ask(timetable, now);
        }
    }

    /// The best guess at the last turn's deadlines, for a step that kept none.
    pub fn of_last_turn(&self) -> Self {
        Self { night: self.last_night, battles: self.orders.map(|_| self.told), ..Self::default() }
    }

    /// Carries on after a pause of this length. Every deadline gets back the time that it had, or keeps to its day.
    /// `is_played` says that the turn has no game left to play.
    pub fn resume(&mut self, timetable: &Timetable, phase: Phase, is_played: bool, span: TimeDelta, now: Time) {
        let shifted = |due: Option<Time>| due.map(|due| due + span);
        let (schedule, zone) = (&timetable.schedule, timetable.zone);
        self.told = now;
        // A meeting that fell in the pause did not take place.
        self.meeting.take_if(|at| (now - span..=now).contains(at));
        match (self.week(timetable), phase) {
            // A club keeps its nights, so a short pause moves nothing.
            (Some(_), _) if self.due(phase).is_some_and(|due| due > now + TimeDelta::hours(6)) => {}
            (Some(week), _) => {
                // Games that the pause came before need a night. Those played already need only their results.
                self.night = self.night.filter(|_| is_played || now - span >= week.games);
                self.replan(timetable, phase, now);
            }
            _ if timetable.runs_early() => {
                [self.orders, self.battles, self.answers] = [self.orders, self.battles, self.answers].map(shifted)
            }
            (_, Phase::Orders) if self.orders >= schedule.period().map(|period| now + period / 7) => {}
            (_, Phase::Orders) => self.orders = schedule.after(now, zone, 7),
            _ => {
                [self.battles, self.answers] = [self.battles, self.answers].map(shifted);
                self.orders = schedule.after(self.battles.unwrap_or(now), zone, 7);
            }
        }
    }
}
