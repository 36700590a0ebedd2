//! A club's season: its calendar, and the menus that set it up.

use chrono::{Datelike, NaiveDate, NaiveDateTime};

use crate::engine::mechanics::Feature;
use crate::engine::rulebook::Rules;
use crate::present::control::Action;
use crate::present::message::{Entry, Message, Tone};
use crate::present::screens::Heading;
use crate::present::text::{bullets, count, escape, number, stack};
use crate::present::time::{day, weekday};
use crate::time::{DAYS, Schedule, Zone};

pub const ZONES: [&str; 22] = [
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

pub struct ShownNight {
    /// Its date before any move.
    pub usual: NaiveDate,
    /// When its orders, games and results fall, by the club's clock.
    pub times: [NaiveDateTime; 3],
    /// It has none if it is skipped.
    pub turn: Option<u32>,
}

/// A night's hour is given only where it differs from most.
pub fn nights(zone: Zone, nights: &[ShownNight], last: Option<u32>) -> String {
    let slot = |night: &ShownNight| (night.times[1].weekday(), night.times[1].time());
    let alike = |night: &&ShownNight| nights.iter().filter(|other| slot(other) == slot(night)).count();
    let Some(typical) = nights.iter().rev().max_by_key(alike) else { return String::new() };
    let line = |night: &ShownNight| {
        let [_, start, _] = night.times;
        let date = start.format(if start.time() == slot(typical).1 { "%a %-d %b" } else { "%a %-d %b, %H:%M" });
        let moved = (start.date() != night.usual).then(|| format!(" (moved from {})", night.usual.format("%-d %b")));
        match night.turn {
            Some(turn) if Some(turn) == last => format!("{date}: turn {turn}, the last{}", moved.unwrap_or_default()),
            Some(turn) => format!("{date}: turn {turn}{}", moved.unwrap_or_default()),
            None => format!("{date}: no club night"),
        }
    };
    let [orders, games, results] = typical.times.map(|at| at.format("%A %H:%M"));
    let zone = escape(&zone.to_string());
    let rhythm = match alike(&typical) * 2 > nights.len() {
        _ if typical.times[0] == typical.times[2] => format!("Each turn ends the day after its club night ({zone})."),
        true => format!("Orders by {orders}, games on {games}, results by {results} ({zone})."),
        false => {
            let hour = slot(typical).1.format("%H:%M");
            format!("Games at {hour} ({zone}). Orders are due three days before, and results the day after.")
        }
    };
    stack([format!("### Calendar\n{rhythm}"), bullets(nights.iter().map(line))])
}

/// A season's length, as the setting `end` reads it.
pub fn in_weeks(weeks: usize) -> String {
    format!("{weeks} weeks")
}

pub struct SeasonMenus {
    pub schedule: Schedule,
    pub zone: Zone,
    pub ends: Option<NaiveDate>,
    pub nights: String,
}

impl SeasonMenus {
    /// The menus are numbered in the order schedule, time zone, points, end.
    pub fn message(self, heading: &Heading, rules: &Rules) -> Message {
        let (night, start) = match self.schedule {
            Schedule::Night { day, time } => (weekday(day).into(), time),
            Schedule::Nights(nights) => (nights.to_string(), Schedule::USUAL_START),
            _ => ("not chosen".into(), Schedule::USUAL_START),
        };
        let weeks = self.ends.map_or("not chosen".into(), |ends| format!("until {}", day(ends)));
        let menus = [
            (
                format!("Club night: {night}"),
                DAYS.map(|day| Entry::new(day, format!("club night {day} {}", start.format("%H:%M")))).to_vec(),
            ),
            (
                format!("Time zone: {}", escape(&self.zone.to_string())),
                ZONES.map(|zone| Entry::new(&zone.replace('_', " "), zone)).to_vec(),
            ),
            (
                format!("Game size: {} points", number(rules.banner_points)),
                SIZES.map(|points| Entry::new(&format!("{} points", number(points)), points.to_string())).to_vec(),
            ),
            (format!("Weeks: {weeks}"), WEEKS.map(|weeks| Entry::new(&count(weeks, "week"), in_weeks(weeks))).to_vec()),
        ];
        // Where armies are counted in units, the rules fix their size.
        let asked =
            (0..).zip(&menus).filter(|&(index, _)| index != 2 || !rules.mechanics.provides(Feature::CountedUnits));
        let mut message = Message::new(stack([
            format!("## Set up your club's season\nRules: **{}**. {}", rules.book.name, rules.book.about),
            bullets(asked.clone().map(|(_, (answer, _))| answer.clone())),
            self.nights,
            "-# `/gm set` takes any other hour, zone, size or end date, and `/gm skip` drops or moves a night.".into(),
        ]));
        for (index, (prompt, entries)) in asked {
            message = message.menu(prompt, entries, |_| heading.control(Action::SetUp(index)));
        }
        message.buttons([heading.button("Join", Action::Join), heading.button("Start", Action::Start).tone(Tone::Good)])
    }
}
