//! Meetings: turns keep their schedule, and battles wait for the days on which the group can play them.

use chrono::TimeDelta;

use super::Week;
use crate::campaign::Campaign;
use crate::campaign::gm::settings::Setting;
use crate::campaign::request::{Refused, refuse};
use crate::engine::club::{ClubInput, Meeting};
use crate::engine::ids::BattleId;
use crate::engine::names::fold;
use crate::engine::state::Phase;
use crate::engine::turn::Input;
use crate::present::campaign::meetings::{self as words, MeetingRefusal};
use crate::store::Status;
use crate::time::{Nights, Time};

/// The least time that a meeting's card is out before it.
const NOTICE: TimeDelta = TimeDelta::days(1);
/// With no schedule, a turn that runs this near to a meeting is the meeting's.
const NEAR: TimeDelta = TimeDelta::weeks(1);

pub(in crate::campaign) const SETTING: Setting = Setting {
    name: "meetings",
    about: words::MEETINGS,
    examples: words::EXAMPLES,
    applies: |it| it.rules.sets_games() && it.setup.timetable.schedule.nights().is_none(),
    get: |it| it.setup.timetable.meeting_days().map_or("none".into(), |days| days.to_string()),
    set: Campaign::set_meetings,
};

impl Campaign {
    fn set_meetings(&mut self, typed: &str) -> Result<(), Refused> {
        let timetable = &self.setup.timetable;
        let (days, zone) = match fold(typed).as_str() {
            "none" | "off" | "no" => (None, None),
            _ if timetable.schedule.nights().is_some() => return refuse(MeetingRefusal::HasClubNights),
            _ => {
                let coming = timetable.next_meeting(self.now).map(|week| week.date);
                Nights::read(typed, timetable.today(self.now), coming).map(|(days, zone)| (Some(days), zone))?
            }
        };
        self.change_meetings(|timetable| {
            timetable.zone = zone.unwrap_or(timetable.zone);
            timetable.set_meeting_days(days);
        });
        Ok(())
    }

    /// Battles that are open follow their meeting, unless that has begun.
    pub(super) fn change_meetings(&mut self, change: impl FnOnce(&mut super::Timetable)) {
        let had_meetings = self.setup.timetable.meeting_days().is_some();
        change(&mut self.setup.timetable);
        self.close_orders_before_the_meeting();
        let held = self.progress.deadlines.meeting().filter(|&at| at <= self.now);
        let still_held = held.and_then(|at| self.setup.timetable.next_meeting(at - TimeDelta::seconds(1)));
        if self.setup.status == Status::Running
            && self.phase() != Phase::Orders
            && (held.is_none() || still_held.map(|it| it.games) != held)
        {
            self.wait_for_meeting();
            if had_meetings && self.next_meeting().is_none() {
                self.progress.deadlines.do_without_meeting(&self.setup.timetable, self.now);
            }
        }
    }

    /// Waiting battles get their briefs as orders close, so a meeting that comes before that brings the orders forward.
    fn close_orders_before_the_meeting(&mut self) {
        let waits = self.setup.status == Status::Running
            && self.phase() == Phase::Orders
            && self.state.waiting_battles().next().is_some();
        let (meeting, due) = (self.next_meeting().map(|week| week.games), self.progress.deadlines.due(Phase::Orders));
        if let Some(meeting) = meeting.filter(|&at| waits && due.is_some_and(|due| at <= due)) {
            let half = (meeting - self.setup.timetable.time(self.now)) / 2;
            self.progress.deadlines.move_to(&self.setup.timetable, Phase::Orders, meeting - NOTICE.min(half), self.now);
        }
    }

    /// A pause, or a change of the last turn, can give open battles another meeting than the one that they wait for.
    pub(super) fn follow_the_meeting(&mut self) {
        let (deadlines, now) = (&self.progress.deadlines, self.setup.timetable.time(self.now));
        let meeting = self.meeting_before(deadlines.due(Phase::Orders)).map(|week| week.games);
        let has_changed = deadlines.meeting().is_none_or(|at| at > now) && deadlines.meeting() != meeting;
        if self.setup.status == Status::Running && self.phase() != Phase::Orders && has_changed {
            self.wait_for_meeting();
        }
    }

    /// The meeting at which this turn's battles are played, given when the next turn's orders are due. It is the last
    /// turn before the meeting that leaves a day to read the card, or the campaign's last.
    fn meeting_before(&self, next_orders: Option<Time>) -> Option<Week> {
        let now = self.setup.timetable.time(self.now);
        let is_near = |week: &Week| week.games < next_orders.map_or(now + NEAR, |due| due + NOTICE);
        self.setup.timetable.next_meeting(now).filter(|week| is_near(week) || self.rules.is_last_turn(self.state.turn))
    }

    /// Once orders have closed, holds the battles open until this turn's meeting, if it has one.
    pub(in crate::campaign) fn wait_for_meeting(&mut self) {
        let meeting = self.meeting_before(self.progress.deadlines.due(Phase::Orders));
        self.progress.deadlines.meet_on(&self.setup.timetable, meeting, self.now);
    }

    /// What the engine must be told of meetings before the orders close.
    pub(in crate::campaign) fn meeting_changed(&self) -> Option<Input> {
        let (timetable, mut closed) = (&self.setup.timetable, self.progress.deadlines.clone());
        closed.close_orders(timetable, self.now);
        let meeting = match self.meeting_before(closed.due(Phase::Orders)) {
            Some(_) => Some(Meeting::ThisTurn),
            None => self.next_meeting().map(|_| Meeting::Later),
        };
        (meeting != self.state.club.meeting).then_some(Input::Club(ClubInput::Meeting(meeting)))
    }

    fn next_meeting(&self) -> Option<Week> {
        self.setup.timetable.next_meeting(self.setup.timetable.time(self.now))
    }

    /// Whether an open battle that nobody has played is to wait, since its players have yet to meet.
    pub(in crate::campaign) fn misses_meeting(&self, id: BattleId) -> bool {
        self.next_meeting().is_some()
            && self.progress.deadlines.meeting().is_none_or(|at| at > self.setup.timetable.time(self.now))
            && !self.rules.is_last_turn(self.state.turn)
            && !self.table(id).is_empty()
    }

    /// Puts a meeting's date over a list of battles.
    pub(in crate::campaign) fn as_card(&self, battles: String) -> String {
        let open = self.progress.deadlines.meeting().filter(|_| self.state.open_battles().next().is_some());
        words::card(open.or(self.next_meeting().map(|week| week.games)), battles)
    }
}
