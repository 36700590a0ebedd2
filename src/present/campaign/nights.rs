//! Club nights that are skipped or moved, and the nights as a server's scheduled events.

use chrono::{NaiveDate, NaiveDateTime, TimeDelta};
use serde::Serialize;

use crate::present::message::Entry;
use crate::present::text::{clip, moment};
use crate::present::time::day;
use crate::time::{FEWEST_DAYS_APART, Time, Zone};

pub enum NightRefusal {
    NoClubNight,
    NoneLeft,
    OnlyOneLeft,
    NotANight { date: NaiveDate, nights: String },
    Unmoved(Time),
    TooNear(NaiveDate),
    NoTimeForOrders(Time),
}

impl From<NightRefusal> for String {
    fn from(refusal: NightRefusal) -> Self {
        match refusal {
            NightRefusal::NoClubNight => {
                "This campaign has no club night to skip or move. Use `/gm deadline` or `/gm pause`.".into()
            }
            NightRefusal::NoneLeft => "No club night is still to come. `/gm set schedule` gives new ones.".into(),
            NightRefusal::OnlyOneLeft => {
                "That is the only night left, and the last turn needs one. Give it a new date \
                with `to`, or use `/gm pause` until you know the date, or `/gm end`."
                    .into()
            }
            NightRefusal::NotANight { date, nights } => format!("{} is not a club night to come.\n{nights}", day(date)),
            NightRefusal::Unmoved(at) => format!("That night is on {} already. Give another day or hour.", moment(at)),
            NightRefusal::TooNear(other) => format!(
                "That runs into the night of {}. Nights keep their order, and need {FEWEST_DAYS_APART} days between \
                 them for results and orders. Choose another day, or skip or move that night first.",
                day(other)
            ),
            NightRefusal::NoTimeForOrders(earliest) => {
                format!("That leaves too little time for orders. The earliest is {}.", moment(earliest))
            }
        }
    }
}

/// Follows the organiser's name.
pub enum NightDeed {
    Skipped(NaiveDate),
    Restored(NaiveDate),
    Moved(NaiveDate, Time),
}

impl NightDeed {
    pub fn words(self, is_meeting: bool) -> String {
        let what = if is_meeting { "meeting" } else { "club night" };
        match self {
            Self::Skipped(night) => format!("skipped the {what} of {}.", day(night)),
            Self::Restored(night) => format!("restored the {what} of {}.", day(night)),
            Self::Moved(night, to) => format!("moved the {what} of {} to {}.", day(night), moment(to)),
        }
    }
}

/// What a day on the calendar is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Night {
    Turn(u32),
    Meeting,
    Skipped,
}

pub fn entry(night: NaiveDateTime, purpose: Night) -> Entry {
    let what = match purpose {
        Night::Turn(turn) => format!("turn {turn}"),
        Night::Meeting => "a meeting".into(),
        Night::Skipped => "skipped".into(),
    };
    Entry::new(&format!("{}: {what}", night.format("%a %-d %b")), night.format("%-d %B %Y").to_string())
}

/// All the scheduled events that one campaign should have.
#[derive(Serialize)]
pub struct NightEvents {
    /// Tells them from those of the server's other campaigns.
    pub mark: String,
    pub events: Vec<NightEvent>,
}

#[derive(Serialize)]
pub struct NightEvent {
    /// Tells it from the campaign's other nights.
    pub key: String,
    pub name: String,
    pub about: String,
    pub start: Time,
    pub end: Time,
}

/// An event must have one. An organiser who puts in the hall's address keeps it.
pub const LOCATION: &str = "Club night";

pub fn event(campaign: &str, key: String, title: String, about: String, start: Time) -> NightEvent {
    const AN_EVENING: TimeDelta = TimeDelta::hours(3);
    NightEvent { key, name: format!("{}: {title}", clip(campaign, 70)), about, start, end: start + AN_EVENING }
}

/// An event's title and description, for the night of one turn.
pub fn night_of_turn(turn: u32, last: Option<u32>, orders: Option<Time>, zone: Zone) -> (String, String) {
    let title = format!("turn {turn}{}", if last == Some(turn) { ", the last" } else { "" });
    let Some(orders) = orders else {
        return (title, format!("The games of turn {turn}. Play whom you like, and log each game with /battle log."));
    };
    let due = zone.clock(orders).format("%A %-d %B at %H:%M");
    (title, format!("The games of turn {turn}. Orders are due on {due} ({zone}), and pairings follow."))
}

impl NightEvents {
    pub fn description(&self, event: &NightEvent) -> String {
        format!("{}\n\nRef. {}-{}", event.about, self.mark, event.key)
    }

    /// Which night an event of the server is for, if it is one of this campaign's.
    pub fn key_in<'a>(&self, description: &'a str) -> Option<&'a str> {
        description.split_once(&format!("Ref. {}-", self.mark))?.1.split_whitespace().next()
    }
}
