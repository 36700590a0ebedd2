//! A club's season: setting it up by menu, its calendar, and nights that are skipped.

use super::Campaign;
use super::calendar::Calendar;
use super::request::{Answer, refuse};
use super::schedule::{DAYS, Schedule, Time};
use super::settings::{self, day};
use crate::engine::names::fold;
use crate::engine::rulebook;
use crate::engine::state::Phase;
use crate::present::control::Action;
use crate::present::message::{Entry, Message, Tone, UserId};
use crate::present::text::{bullets, count, escape, number, stack};

const ZONES: [&str; 22] = [
    "Europe/London",
    "Europe/Dublin",
    "Europe/Lisbon",
    "Europe/Paris",
    "Europe/Berlin",
    "Europe/Helsinki",
    "America/Halifax",
    "America/New_York",
    "America/Chicago",
    "America/Denver",
    "America/Phoenix",
    "America/Los_Angeles",
    "America/Sao_Paulo",
    "Africa/Johannesburg",
    "Asia/Kolkata",
    "Asia/Singapore",
    "Asia/Tokyo",
    "Australia/Perth",
    "Australia/Brisbane",
    "Australia/Adelaide",
    "Australia/Sydney",
    "Pacific/Auckland",
];
const SIZES: [u32; 9] = [250, 500, 750, 1000, 1250, 1500, 2000, 3000, 4000];
const WEEKS: [usize; 8] = [4, 6, 8, 10, 12, 16, 20, 26];
/// The rulebook that is recommended to a group that meets.
const FOR_CLUBS: &str = "club";
const USUAL_START: &str = "19:00";

/// The settings that the set-up's menus change, in their order.
const ASKED: [&str; 4] = ["schedule", "timezone", "points", "end"];

impl Campaign {
    /// The calendar of a club's nights to come. Other schedules have none.
    pub(super) fn season(&self) -> String {
        const MOST_SHOWN: usize = 30;
        let calendar = &self.record.calendar;
        let Some(first) = calendar.week().or_else(|| calendar.next_week(None, self.now)) else { return String::new() };
        let (mut turn, last, mut nights) = (self.state.turn.max(1), self.record.variant.last_turn, Vec::new());
        for week in calendar.weeks(first.date).take(MOST_SHOWN) {
            let date = week.date.format("%a %-d %b");
            if last.is_some_and(|last| turn > last) {
                break;
            } else if calendar.skipped.contains(&week.date) {
                nights.push(format!("{date}: no club night"));
            } else {
                nights.push(format!("{date}: turn {turn}{}", if Some(turn) == last { ", the last" } else { "" }));
                turn += 1;
            }
        }
        let local = |at: Time| at.with_timezone(&calendar.zone).format("%A %H:%M");
        let (orders, games, results) = (local(first.orders), local(first.games), local(first.results));
        let zone = escape(calendar.zone.name());
        stack([
            format!("### Calendar\nOrders by {orders}, games on {games}, results by {results} ({zone})."),
            bullets(nights),
        ])
    }

    /// `for_clubs` is set if the organiser chose no rulebook, and so takes the one that is recommended.
    pub(super) fn open_set_up(&mut self, user: UserId, for_clubs: bool) -> Answer {
        self.organiser(user)?;
        if for_clubs && rulebook::built_in(FOR_CLUBS).is_ok_and(|(_, text)| text != self.rulebook) {
            self.change(user, "rulebook", FOR_CLUBS)?;
        }
        self.set_up(user, None)
    }

    /// A few questions by menu, with the calendar that their answers give. `answer` is a menu's number and its value.
    pub(super) fn set_up(&mut self, user: UserId, answer: Option<(u8, &str)>) -> Answer {
        self.organiser(user)?;
        self.in_lobby()?;
        if let Some((name, value)) = answer.and_then(|(menu, value)| Some((ASKED.get(usize::from(menu))?, value))) {
            // A season keeps its number of weeks when its night or zone changes.
            let calendar = &self.record.calendar;
            let weeks = calendar.turns_left(Phase::Orders, self.now).map(|left| left + 1);
            self.change(user, name, value)?;
            if let Some(weeks) = weeks.filter(|_| *name != "end") {
                (settings::named("end")?.set)(self, &format!("{weeks} weeks"))?;
                self.plan_the_end();
            }
        }
        let (calendar, heading) = (&self.record.calendar, self.heading());
        let (night, start) = match calendar.schedule {
            Schedule::Night { day, time } => {
                (DAYS[day.num_days_from_monday() as usize], time.format("%H:%M").to_string())
            }
            _ => ("not chosen", USUAL_START.into()),
        };
        let weeks = calendar.ends.map_or("not chosen".into(), |ends| format!("until {}", day(ends)));
        let menus = [
            (
                format!("Club night: {night}"),
                DAYS.map(|day| Entry::new(day, format!("club night {day} {start}"))).to_vec(),
            ),
            (
                format!("Time zone: {}", escape(calendar.zone.name())),
                ZONES.map(|zone| Entry::new(&zone.replace('_', " "), zone)).to_vec(),
            ),
            (
                format!("Game size: {} points", number(self.rules.banner_points)),
                SIZES.map(|points| Entry::new(&format!("{} points", number(points)), points.to_string())).to_vec(),
            ),
            (
                format!("Weeks: {weeks}"),
                WEEKS.map(|weeks| Entry::new(&count(weeks, "week"), format!("{weeks} weeks"))).to_vec(),
            ),
        ];
        let mut message = Message::new(stack([
            format!("## Set up your club's season\nRules: **{}**. {}", self.rules.book.name, self.rules.book.about),
            bullets(menus.iter().map(|(answer, _)| answer.clone())),
            self.season(),
            "-# `/gm set` takes any other hour, zone, size or end date, and `/gm skip` a night off.".into(),
        ]));
        for (index, (prompt, entries)) in (0..).zip(&menus) {
            message = message.menu(prompt, entries, |_| heading.control(Action::SetUp(index)));
        }
        Ok(message
            .buttons([heading.button("Join", Action::Join), heading.button("Start", Action::Start).tone(Tone::Good)])
            .into())
    }

    /// Takes a club night off the calendar, or puts it back.
    pub(super) fn skip(&mut self, user: UserId, typed: Option<&str>) -> Answer {
        let calendar = &self.record.calendar;
        let Some(current) = calendar.week().or_else(|| calendar.next_week(None, self.now)) else {
            return refuse("This campaign has no club night to skip. Use `/gm deadline` or `/gm pause`.");
        };
        let to_come = || calendar.weeks(current.date).filter(|week| week.games > self.now);
        let date = match typed.filter(|typed| fold(typed) != "next") {
            Some(typed) => self.coming_date(typed)?,
            None => {
                to_come().find(|week| !calendar.skipped.contains(&week.date)).map_or(current.date, |week| week.date)
            }
        };
        let back = calendar.skipped.contains(&date);
        if !back && to_come().find(|week| week.date >= date).is_none_or(|week| week.date != date) {
            return refuse(format!("{} is not a club night to come.\n{}", day(date), self.season()));
        }
        let flip = |calendar: &mut Calendar| {
            if back {
                calendar.skipped.remove(&date)
            } else {
                calendar.skipped.insert(date)
            };
        };
        if date <= current.date {
            self.reschedule(flip)
        } else {
            flip(&mut self.record.calendar)
        }
        self.plan_the_end();
        let deed = format!("{} the club night of {}.", if back { "restored" } else { "skipped" }, day(date));
        let due = self.deadline().map(|_| self.heading().deadline(self.phase())).unwrap_or_default();
        self.proclaim(user, &stack([deed.clone(), due]));
        Ok(Message::new(stack([format!("You {deed} The same command undoes it."), self.season()])).into())
    }
}
