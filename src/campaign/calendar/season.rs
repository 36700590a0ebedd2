//! A club's season: setting it up by menu, and its calendar.

use std::sync::LazyLock;

use crate::campaign::Campaign;
use crate::campaign::calendar::{Timetable, Week};
use crate::campaign::gm::settings;
use crate::campaign::request::Answer;
use crate::engine::club::Club;
use crate::engine::rulebook::{self, Rulebook};
use crate::engine::state::Phase;
use crate::present::campaign::meetings;
use crate::present::campaign::nights::Night;
use crate::present::campaign::season::{self as words, SeasonMenus, ShownNight};
use crate::present::message::UserId;
use crate::time::Schedule;

/// The rulebook that is recommended to a group that meets.
const FOR_CLUBS: &str = "club";

/// The settings that the set-up's menus change, in their order.
const ASKED: [&str; 4] = ["schedule", "timezone", "points", "end"];

pub fn recommended() -> &'static Club {
    static CLUB: LazyLock<Club> = LazyLock::new(|| {
        let book = rulebook::built_in(FOR_CLUBS).ok().and_then(|(_, text)| Rulebook::parse(text).ok());
        book.map(|book| book.club).unwrap_or_default()
    });
    &CLUB
}

/// Gives a club's settings the recommended scores, twists and scenarios wherever it has none of its own, so that any
/// switch works once it is turned on.
pub fn completed(mut club: Club) -> Club {
    let Club { scores, twists, scenarios, .. } = recommended().clone();
    if club.scores == Default::default() && !club.league {
        club.scores = scores;
    }
    if club.twists.is_empty() && !club.short_briefs {
        club.twists = twists;
    }
    club.scenarios = scenarios.into_iter().chain(club.scenarios).collect();
    club
}

impl Campaign {
    /// The calendar of a club's nights to come. Other schedules have none.
    pub fn season(&self) -> String {
        const MOST_SHOWN: usize = 30;
        let timetable = &self.setup.timetable;
        if timetable.meeting_days().is_some() {
            return meetings::calendar(self.nights().map(|(week, night)| (week.games, night == Night::Skipped)));
        }
        let shown = |(week, night): (Week, Night)| ShownNight {
            usual: week.date,
            times: [week.orders, week.games, week.results].map(|at| timetable.zone.clock(at)),
            turn: if let Night::Turn(turn) = night { Some(turn) } else { None },
        };
        let nights: Vec<_> = self.nights().take(MOST_SHOWN).map(shown).collect();
        words::nights(timetable.zone, &nights, self.setup.variant.last_turn)
    }

    /// What must be switched on for everyone to have a game each night. A club that has made its own choices, or whose
    /// own rules set the games, needs nothing.
    pub fn switches_for_a_game_each(&self) -> &'static [&'static str] {
        let is_plain = self.setup.variant.club.is_none() && self.rules.club == Club::default();
        if is_plain && self.rules.book.rules.is_empty() { &["games-each", "raids"] } else { &[] }
    }

    /// `for_clubs` is set if the organiser chose no rulebook, and so takes the one that is recommended.
    pub fn open_set_up(&mut self, user: UserId, for_clubs: bool) -> Answer {
        self.organiser(user)?;
        if for_clubs && Rulebook::parse(rulebook::BUILT_IN[0].1).is_ok_and(|usual| usual == *self.rules.book) {
            self.change(user, "rulebook", FOR_CLUBS)?;
        }
        self.switches_for_a_game_each().iter().try_for_each(|setting| self.change(user, setting, "on"))?;
        self.set_up(user, None)
    }

    /// A few questions by menu, with the calendar that their answers give. `answer` is a menu's number and its value.
    pub fn set_up(&mut self, user: UserId, answer: Option<(u8, &str)>) -> Answer {
        self.organiser(user)?;
        self.in_lobby()?;
        if let Some((name, value)) = answer.and_then(|(menu, value)| Some((ASKED.get(usize::from(menu))?, value))) {
            // A season keeps its number of weeks when its night or zone changes.
            let timetable = &self.setup.timetable;
            let turns = self.progress.deadlines.turns_left(timetable, Phase::Orders, self.now).map(|left| left + 1);
            let weeks = turns.filter(|_| !matches!(timetable.schedule, Schedule::Nights(_)));
            self.change(user, name, value)?;
            if let Some(weeks) = weeks.filter(|_| *name != "end") {
                (settings::named("end")?.set)(self, &words::in_weeks(weeks as usize))?;
                self.plan_the_end();
            }
        }
        let Timetable { schedule, zone, ends, .. } = self.setup.timetable.clone();
        Ok(SeasonMenus { schedule, zone, ends, nights: self.season() }.message(&self.heading(), &self.rules).into())
    }
}
