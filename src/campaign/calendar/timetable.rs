//! When a club plays: its schedule, time zone, nights off, end date and any pause.

use std::collections::{BTreeMap, BTreeSet};

use crate::time::{FEWEST_DAYS_APART, Nights, Schedule, Time, Zone};
use chrono::{Days, NaiveDate, NaiveDateTime, TimeDelta};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// On a club night, orders are due this many days before, and results a day after.
const DAYS_BEFORE_THE_NIGHT: u64 = 3;
pub(super) const LEAST_FOR_ORDERS: TimeDelta = TimeDelta::hours(18);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Timetable {
    pub schedule: Schedule,
    pub zone: Zone,
    /// The days on which games are played, where the turns do not go by club nights.
    #[serde(default)]
    meeting_days: Option<Nights>,
    /// Club nights on which the club does not meet.
    pub skipped: BTreeSet<NaiveDate>,
    /// When club nights begin that have been moved, by their usual dates.
    #[serde(default)]
    moved: BTreeMap<NaiveDate, NaiveDateTime>,
    /// The day on which the campaign should end. The last turn is worked out from it.
    pub ends: Option<NaiveDate>,
    pause: Option<Pause>,
    /// A digest of the scheduled events that Discord was last owed.
    #[serde(default)]
    pub(super) events_given: Option<u32>,
    /// No turn sets any games, so each stays open until its night has been played. It follows from the rules.
    #[serde(skip)]
    pub is_free_play: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
struct Pause {
    since: Time,
    until: Option<Time>,
}

/// The times of one club night's turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Week {
    /// Its usual date, by which it is known even if it is moved.
    pub date: NaiveDate,
    pub orders: Time,
    pub games: Time,
    pub results: Time,
}

impl Timetable {
    pub fn new(schedule: Schedule, zone: Zone) -> Self {
        let (meeting_days, skipped, moved, pause, events_given) = Default::default();
        Self {
            ends: schedule.nights().and_then(|nights| nights.last()),
            schedule,
            zone,
            meeting_days,
            skipped,
            moved,
            pause,
            events_given,
            is_free_play: false,
        }
    }

    /// A list of nights brings its own end date, and takes it away again.
    pub fn set_schedule(&mut self, schedule: Schedule) {
        let last = |schedule: &Schedule| schedule.nights().and_then(|nights| nights.last());
        self.ends = last(&schedule).or(self.ends.filter(|&ends| Some(ends) != last(&self.schedule)));
        self.schedule = schedule;
        self.forget_other_moves();
    }

    pub fn meeting_days(&self) -> Option<&Nights> {
        self.meeting_days.as_ref()
    }

    pub(super) fn set_meeting_days(&mut self, days: Option<Nights>) {
        self.meeting_days = days;
        self.forget_other_moves();
    }

    /// The first meeting that begins after a moment.
    pub fn next_meeting(&self, after: Time) -> Option<Week> {
        self.meeting_days.as_ref()?;
        self.meetings(self.reach_back(self.today(after))).find(|week| week.games > after)
    }

    /// Keeps only the moves that fit the nights as they now are.
    fn forget_other_moves(&mut self) {
        let moved = std::mem::take(&mut self.moved);
        self.moved = moved.into_iter().filter(|&(date, _)| self.usual_start(date).is_some()).collect();
        while let Some(date) = self.moved.keys().copied().find(|&date| self.clashes_with(date).is_some()) {
            self.moved.remove(&date);
        }
    }

    /// Whether it could have been typed. One from a file might not.
    pub fn can_be_set(&self) -> bool {
        let is_near = |(date, to): (&NaiveDate, &NaiveDateTime)| (to.date() - *date).abs() < TimeDelta::days(1200);
        self.schedule.can_be_set()
            && self.meeting_days.as_ref().is_none_or(Nights::can_be_set)
            && self.moved.iter().all(is_near)
    }

    /// The days on which the club meets, if it has set days.
    pub fn nights(&self) -> Option<Nights> {
        self.schedule.nights().or_else(|| self.meeting_days.clone())
    }

    /// The campaign's own time, which stands still during a pause.
    pub fn time(&self, now: Time) -> Time {
        self.pause.map_or(now, |pause| pause.since)
    }

    pub fn today(&self, now: Time) -> NaiveDate {
        self.zone.clock(now).date()
    }

    pub fn is_paused(&self) -> bool {
        self.pause.is_some()
    }

    pub fn resumes(&self) -> Option<Time> {
        self.pause?.until
    }

    pub fn pause(&mut self, now: Time, until: Option<Time>) {
        self.pause = Some(Pause { since: self.time(now), until });
    }

    /// Returns the length of the pause.
    pub fn resume(&mut self, now: Time) -> TimeDelta {
        self.pause.take().map(|pause| now - pause.since).unwrap_or_default()
    }

    /// Whether a turn runs as soon as everyone is ready. A clock schedule's days never move.
    pub fn runs_early(&self) -> bool {
        !self.schedule.keeps_its_days()
    }

    /// A share of one turn's length, but no more than `most`.
    pub fn share(&self, one_in: i32, most: TimeDelta) -> TimeDelta {
        self.schedule.period().map_or(most, |period| (period / one_in).min(most))
    }

    /// A turn's night, where the turns go by club nights. It need not be one that the schedule still has.
    pub(super) fn week_of(&self, date: NaiveDate) -> Option<Week> {
        let nights = self.schedule.nights()?;
        let hour = nights.on_and_after(date).next().map_or(Schedule::USUAL_START, |night| night.time());
        self.week_at(date.and_time(hour))
    }

    fn week_at(&self, usual: NaiveDateTime) -> Option<Week> {
        let start = self.moved.get(&usual.date()).copied().unwrap_or(usual);
        let at = |date: Option<NaiveDate>| self.zone.moment(date?, start.time());
        let (games, results) = (at(Some(start.date()))?, at(start.date().succ_opt())?);
        let orders = at(start.date().checked_sub_days(Days::new(DAYS_BEFORE_THE_NIGHT)))?;
        Some(Week { date: usual.date(), orders: if self.is_free_play { results } else { orders }, games, results })
    }

    fn usual_start(&self, date: NaiveDate) -> Option<NaiveDateTime> {
        self.nights()?.on_and_after(date).next().filter(|night| night.date() == date)
    }

    /// Every club night from a usual date on, skipped or not.
    pub fn weeks(&self, from: NaiveDate) -> impl Iterator<Item = Week> + '_ {
        self.nights().into_iter().flat_map(move |it| it.on_and_after(from)).map_while(|night| self.week_at(night))
    }

    /// The usual date from which to look for the nights that fall on or after a day, since one may have been put off.
    pub(super) fn reach_back(&self, day: NaiveDate) -> NaiveDate {
        self.moved.iter().find(|(_, to)| to.date() >= day).map_or(day, |(&usual, _)| usual.min(day))
    }

    pub(super) fn move_night(&mut self, date: NaiveDate, to: NaiveDateTime) {
        match self.usual_start(date) == Some(to) {
            true => self.moved.remove(&date),
            false => self.moved.insert(date, to),
        };
    }

    /// The night before or after this one, if this has been moved past it or leaves no time for a turn between them.
    pub(super) fn clashes_with(&self, date: NaiveDate) -> Option<Week> {
        let night = self.meetings(date).next().filter(|week| week.date == date)?;
        let days = |one: &Week, other: &Week| (self.today(other.games) - self.today(one.games)).num_days();
        let earlier = self.meetings(date.checked_sub_days(Days::new(366))?).take_while(|week| week.date < date).last();
        let later = self.meetings(date.succ_opt()?).next();
        let earlier = earlier.filter(|earlier| days(earlier, &night) < FEWEST_DAYS_APART);
        earlier.or(later.filter(|later| days(&night, later) < FEWEST_DAYS_APART))
    }

    /// The nights from a date on that the club meets.
    pub(super) fn meetings(&self, from: NaiveDate) -> impl Iterator<Item = Week> + '_ {
        self.weeks(from).filter(|week| !self.skipped.contains(&week.date))
    }

    /// The first night after `night` that the club meets, and that leaves time for orders and questions.
    pub fn next_week(&self, night: Option<NaiveDate>, now: Time) -> Option<Week> {
        self.schedule.nights()?;
        let earliest = if self.is_free_play { now } else { now + LEAST_FOR_ORDERS * 2 };
        self.meetings(self.reach_back(self.today(now))).find(|week| Some(week.date) > night && week.games > earliest)
    }
}
