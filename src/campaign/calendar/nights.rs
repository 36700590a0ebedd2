//! A club night that is skipped, moved or put back, and the nights as a server's scheduled events.

use anyhow::Result;
use chrono::{NaiveDate, TimeDelta};

use super::timetable::LEAST_FOR_ORDERS;
use super::{Timetable, Week};
use crate::campaign::post::mail::{Address, Chore};
use crate::campaign::request::{Answer, Refused, refuse, say};
use crate::campaign::stored::decode::digest;
use crate::campaign::{Campaign, Service};
use crate::engine::names::fold;
use crate::engine::state::Phase;
use crate::present::campaign::meetings;
use crate::present::campaign::nights::{self as words, Night, NightDeed, NightEvents, NightRefusal};
use crate::present::campaign::tools::{you_did, you_skipped};
use crate::present::control::CampaignId;
use crate::present::message::{Entry, Message, UserId};
use crate::present::text::stack;
use crate::store::Status;
use crate::time;

/// A server has room for 100 events in all, so only the nearest nights are listed.
const MOST_EVENTS: usize = 12;
const MOST_OFFERED: usize = 20;

impl Service {
    /// The scheduled events that a campaign's server should have now.
    pub async fn night_events(&self, id: CampaignId) -> Result<Option<NightEvents>> {
        Ok(self.transact(id, |campaign| Ok(campaign.night_events())).await?.ok())
    }
}

impl Campaign {
    /// This turn's club night or, where battles wait for meetings, this turn's meeting or the next.
    fn coming_night(&self) -> Option<Week> {
        let (timetable, deadlines) = (&self.setup.timetable, &self.progress.deadlines);
        let since = deadlines.meeting().map_or(self.now, |at| self.now.min(at - TimeDelta::seconds(1)));
        deadlines.coming_week(timetable, self.now).or_else(|| timetable.next_meeting(since))
    }

    /// The nights from this turn's to the last turn's, or the next few meetings.
    pub fn nights(&self) -> impl Iterator<Item = (Week, Night)> + '_ {
        const MEETINGS_SHOWN: usize = 4;
        let (timetable, last) = (&self.setup.timetable, self.setup.variant.last_turn);
        let are_meetings = timetable.meeting_days().is_some();
        let since = are_meetings.then(|| timetable.reach_back(timetable.today(self.now)));
        let meetings = since.into_iter().flat_map(|since| timetable.weeks(since)).take(MEETINGS_SHOWN);
        let from = |week| std::iter::once(week).chain(self.progress.deadlines.later_weeks(timetable, week));
        let weeks = meetings.chain(self.coming_night().filter(|_| !are_meetings).into_iter().flat_map(from));
        weeks.scan(self.state.turn.max(1), move |turn, week| {
            let (number, night) = match timetable.skipped.contains(&week.date) {
                true => (*turn, Night::Skipped),
                false if are_meetings => (*turn, Night::Meeting),
                false => (*turn, Night::Turn(std::mem::replace(turn, *turn + 1))),
            };
            last.is_none_or(|last| number <= last).then_some((week, night))
        })
    }

    /// For a menu or an option: the nights that `skip` takes.
    pub fn night_entries(&self) -> Vec<Entry> {
        let zone = self.setup.timetable.zone;
        self.nights().take(MOST_OFFERED).map(|(week, night)| words::entry(zone.clock(week.games), night)).collect()
    }

    /// Takes a club night off the calendar or puts it back, or moves it `to` another time. With no date it is the next.
    pub fn skip(&mut self, user: UserId, typed: Option<&str>, to: Option<&str>) -> Answer {
        if self.setup.status != Status::Lobby {
            self.running()?;
        }
        let skipped = || self.nights().map(|(week, _)| week).next();
        let Some(current) = self.coming_night().or_else(skipped) else {
            return refuse(NightRefusal::NoClubNight);
        };
        let (night, mut changed) = (self.named_night(typed, current, to.is_some())?, self.setup.timetable.clone());
        let was_skipped = changed.skipped.remove(&night.date);
        let deed = match to {
            Some(to) => self.move_night(&mut changed, night, to, current)?,
            None if was_skipped => NightDeed::Restored(changed.today(night.games)),
            None if changed.meeting_days().is_none() && changed.meetings(current.date).nth(1).is_none() => {
                return refuse(NightRefusal::OnlyOneLeft);
            }
            None => {
                changed.skipped.insert(night.date);
                NightDeed::Skipped(changed.today(night.games))
            }
        };
        if let Some(other) = changed.clashes_with(night.date) {
            return refuse(NightRefusal::TooNear(changed.today(other.games)));
        }
        let is_meeting = changed.meeting_days().is_some();
        // A turn that a correction is to open again goes by the calendar as it now is.
        self.progress.promised = None;
        if is_meeting {
            self.change_meetings(|timetable| *timetable = changed)
        } else if night.date <= current.date {
            self.reschedule(|timetable| *timetable = changed)
        } else {
            self.setup.timetable = changed
        }
        self.plan_the_end();
        let (deed, due) = (deed.words(is_meeting), self.deadline().map(|_| self.heading().deadline(self.phase())));
        let will_wait = self.progress.deadlines.meeting().is_none()
            && self.state.open_battles().any(|it| self.misses_meeting(it.id));
        let waits = if will_wait { meetings::BATTLES_WILL_WAIT } else { "" };
        self.proclaim(user, stack([deed.clone(), due.unwrap_or_default(), waits.into()]));
        say(stack([if to.is_some() { you_did(deed) } else { you_skipped(deed, night.date) }, self.season()]))
    }

    /// A night goes by its usual date, or by the one that it was moved to. This turn's can be moved even once it has
    /// begun, since that is when a club finds its hall locked.
    fn named_night(&self, typed: Option<&str>, current: Week, moving: bool) -> Result<Week, Refused> {
        const MOST_SEARCHED: usize = 120;
        let timetable = &self.setup.timetable;
        let to_come = |week: &Week| week.games > self.now || (moving && *week == current);
        let Some(typed) = typed.filter(|typed| fold(typed) != "next") else {
            let next = timetable.meetings(current.date).find(to_come);
            return next.ok_or_else(|| NightRefusal::NoneLeft.into());
        };
        let since = if moving { timetable.today(current.games.min(self.now)) } else { timetable.today(self.now) };
        let date = time::date(typed, since)?;
        let open = |week: &Week| to_come(week) && (week.date >= current.date || timetable.skipped.contains(&week.date));
        let weeks = || timetable.weeks(timetable.reach_back(since)).take(MOST_SEARCHED).filter(open);
        let found = weeks().find(|week| timetable.today(week.games) == date).or(weeks().find(|week| week.date == date));
        found.ok_or_else(|| NightRefusal::NotANight { date, nights: self.season() }.into())
    }

    fn move_night(&self, changed: &mut Timetable, night: Week, to: &str, current: Week) -> Result<NightDeed, Refused> {
        let (zone, was) = (changed.zone, changed.zone.clock(night.games));
        let games = time::moment_near(to, was, self.now, zone)?;
        let orders_to_come = self.setup.status == Status::Lobby || self.phase() == Phase::Orders;
        if games == night.games && !self.setup.timetable.skipped.contains(&night.date) {
            return refuse(NightRefusal::Unmoved(games));
        } else if changed.meeting_days().is_none()
            && !changed.is_free_play
            && (orders_to_come || night.date > current.date)
            && games <= self.now + LEAST_FOR_ORDERS * 2
        {
            return refuse(NightRefusal::NoTimeForOrders(self.now + LEAST_FOR_ORDERS * 2 + TimeDelta::minutes(1)));
        }
        changed.move_night(night.date, zone.clock(games));
        Ok(NightDeed::Moved(was.date(), games))
    }

    fn night_events(&self) -> NightEvents {
        let setup = &self.setup;
        let listed = setup.status == Status::Running;
        let event = |(week, night): (Week, Night)| {
            let (title, about) = match night {
                Night::Turn(turn) => {
                    let orders = (!setup.timetable.is_free_play).then_some(week.orders);
                    words::night_of_turn(turn, setup.variant.last_turn, orders, setup.timetable.zone)
                }
                Night::Meeting => meetings::event(),
                Night::Skipped => return None,
            };
            (listed && week.games > self.now)
                .then(|| words::event(&setup.name, key(week.date), title, about, week.games))
        };
        NightEvents {
            mark: setup.seals.first().derive(&format!("nights {}", self.id.0)).fingerprint()[..6].into(),
            events: self.nights().take(4 * MOST_EVENTS).filter_map(event).take(MOST_EVENTS).collect(),
        }
    }

    /// Owes Discord the nights, if they are not as it was last given them.
    pub fn keep_events_up_to_date(&mut self) {
        if self.setup.timetable.nights().is_none() && self.setup.timetable.events_given.is_none() {
            return;
        }
        let wanted = self.night_events();
        let given = (!wanted.events.is_empty()).then(|| digest(&(self.setup.guild, &wanted)));
        if std::mem::replace(&mut self.setup.timetable.events_given, given) != given {
            let chore = Message { lasting: true, slot: Some("nights".into()), ..Message::default() };
            self.post(Address::Chore(Chore::ListNights), chore);
        }
    }
}

/// A night keeps its event, with all who said that they would come, when it is moved or its turn changes.
fn key(usual: NaiveDate) -> String {
    usual.format("%y%m%d").to_string()
}
