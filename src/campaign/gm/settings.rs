//! A campaign's settings, which an organiser changes by name or from a menu.

use chrono::NaiveDate;

use crate::campaign::Campaign;
use crate::campaign::calendar::Timetable;
use crate::campaign::request::{Answer, Refused, refuse, say};
use crate::campaign::seats::lobby::{self, REPORTS};
use crate::campaign::stored::setup::Reports;
use crate::campaign::typed::{SWITCH, one_of, whole, within};
use crate::engine::names::{self, fold};
use crate::engine::rulebook::Fog;
use crate::engine::state::Phase;
use crate::present;
use crate::present::campaign::lobby::PLACE_FOR_REPORTS;
use crate::present::campaign::settings::{self as words, SettingRefusal, ShownSetting};
use crate::present::campaign::tools::on_or_off;
use crate::present::message::UserId;
use crate::present::text::id;
use crate::present::time::day;
use crate::store::Status;
use crate::time::{self, Schedule, Zone};

pub struct Setting {
    pub name: &'static str,
    pub about: &'static str,
    /// Values to suggest.
    pub examples: &'static [&'static str],
    /// Whether it can do anything in this campaign now. Lists and menus show only those that can.
    pub applies: fn(&Campaign) -> bool,
    pub get: fn(&Campaign) -> String,
    pub set: fn(&mut Campaign, &str) -> Result<(), Refused>,
}

impl Setting {
    fn shown(&self, campaign: &Campaign) -> ShownSetting {
        ShownSetting {
            name: self.name,
            about: self.about,
            value: (self.get)(campaign),
            is_switch: self.examples == ON_OFF,
        }
    }
}

pub const ON_OFF: &[&str] = &["on", "off"];

/// A setting that is one flag of the `Setup`.
macro_rules! switch {
    ($name:literal, $about:expr, $applies:expr, $($field:ident).+) => {
        Setting {
            name: $name,
            about: $about,
            examples: ON_OFF,
            applies: $applies,
            get: |it| on_or_off(it.setup.$($field).+).into(),
            set: |it, typed| one_of("value", typed, &SWITCH).map(|on| it.setup.$($field).+ = on),
        }
    };
}

const SETTINGS: &[Setting] = &[
    Setting {
        name: "rulebook",
        about: words::RULEBOOK,
        examples: &[],
        applies: is_lobby,
        get: |it| it.rules.book.name.clone(),
        set: Campaign::set_rulebook,
    },
    Setting {
        name: "schedule",
        about: words::SCHEDULE,
        examples: words::SCHEDULE_EXAMPLES,
        applies: |_| true,
        get: |it| present::time::schedule(&it.setup.timetable.schedule, it.setup.timetable.zone),
        set: Campaign::set_schedule,
    },
    crate::campaign::calendar::meetings::SETTING,
    Setting {
        name: "timezone",
        about: words::TIMEZONE,
        examples: &["Europe/London", "Europe/Berlin", "America/New_York", "Australia/Sydney"],
        applies: |_| true,
        get: |it| present::time::zone(it.setup.timetable.zone, it.now),
        set: Campaign::set_zone,
    },
    Setting {
        name: "turns",
        about: words::TURNS,
        examples: &["8", "12", "20", "0"],
        applies: |_| true,
        get: |it| it.setup.variant.last_turn.unwrap_or(0).to_string(),
        set: Campaign::set_turns,
    },
    Setting {
        name: "end",
        about: words::END,
        examples: words::END_EXAMPLES,
        applies: |_| true,
        get: |it| it.setup.timetable.ends.map_or("none".into(), day),
        set: Campaign::set_end,
    },
    Setting {
        name: "points",
        about: words::POINTS,
        examples: &["500", "1000", "2000", "500, 750, 1000"],
        applies: |it| it.rules.mechanics.unit().is_none(),
        get: Campaign::shown_points,
        set: Campaign::set_points,
    },
    Setting {
        name: "fog",
        about: words::FOG,
        examples: &["open", "scouted", "blind"],
        applies: is_lobby,
        get: |it| it.rules.fog.id().into(),
        set: |it, typed| {
            it.in_lobby()?;
            one_of("fog", typed, &Fog::ALL.map(|fog| (fog.id(), fog))).map(|fog| it.setup.variant.fog = Some(fog))
        },
    },
    Setting {
        name: "reports",
        about: words::REPORTS,
        examples: &["channels", "dm"],
        applies: |_| true,
        get: |it| it.setup.reports.map_or(words::REPORTS_UNCHOSEN.into(), |reports| id(&reports)),
        set: Campaign::set_reports,
    },
    Setting {
        name: "solo",
        about: present::campaign::solo::ABOUT,
        examples: ON_OFF,
        applies: is_lobby,
        get: |it| on_or_off(it.setup.solo).into(),
        set: Campaign::set_solo,
    },
    switch!("postponing", words::POSTPONING, sets_games, safeguards.postponing),
    switch!("forfeits", words::FORFEITS, sets_games, safeguards.forfeits),
    switch!("absence", words::ABSENCE, |it| it.rules.has_orders(), safeguards.absence),
    switch!("grace", words::GRACE, |_| true, safeguards.grace),
];

pub fn all() -> impl Iterator<Item = &'static Setting> {
    SETTINGS
        .iter()
        .chain(super::themes::SETTINGS)
        .chain(crate::campaign::diplomacy::SETTINGS)
        .chain(super::club_settings::SETTINGS)
        .chain(crate::campaign::games::settings::SETTINGS)
}

pub fn is_lobby(campaign: &Campaign) -> bool {
    campaign.setup.status == Status::Lobby
}

pub fn sets_games(campaign: &Campaign) -> bool {
    campaign.rules.sets_games()
}

pub fn named(typed: &str) -> Result<&'static Setting, Refused> {
    names::find(typed, all().map(|it| (it.name, it))).map_err(|miss| present::miss("setting", &miss, []).into())
}

impl Campaign {
    /// The settings that an organiser is shown. Any other can still be named.
    pub fn settings_in_use(&self) -> impl Iterator<Item = &'static Setting> {
        all().filter(|setting| (setting.applies)(self))
    }

    /// Changes a setting, and announces it.
    pub fn change(&mut self, user: UserId, name: &str, value: &str) -> Result<(), Refused> {
        if self.setup.status != Status::Lobby {
            self.running()?;
        }
        let (setting, due) = (named(name)?, self.deadline());
        (setting.set)(self, value)?;
        self.plan_the_end();
        let moved = if self.deadline() == due { String::new() } else { self.heading().deadline(self.phase()) };
        self.proclaim(user, setting.shown(self).changed(moved));
        self.close_if_ready()?;
        Ok(())
    }

    /// With no value it flips a switch, and with no name it only shows the settings.
    pub fn settings(&mut self, user: UserId, name: Option<&str>, value: Option<&str>) -> Answer {
        if let Some(setting) = name.map(named).transpose()? {
            let flipped =
                (value.is_none() && setting.examples == ON_OFF).then(|| on_or_off((setting.get)(self) == "off"));
            let Some(value) = value.or(flipped) else { return refuse(setting.shown(self).needs_value()) };
            let calendar = self.season();
            self.change(user, setting.name, value)?;
            if flipped.is_none() {
                let changed = Some(self.season()).filter(|now| *now != calendar);
                return say(setting.shown(self).confirmed(changed.unwrap_or_default()));
            }
        }
        let shown: Vec<_> = self.settings_in_use().map(|setting| setting.shown(self)).collect();
        Ok(words::page(&self.heading(), &shown).into())
    }

    pub fn reschedule(&mut self, change: impl FnOnce(&mut Timetable)) {
        let phase = self.phase();
        change(&mut self.setup.timetable);
        self.progress.promised = None;
        if self.setup.status == Status::Running {
            self.progress.deadlines.replan(&self.setup.timetable, phase, self.now);
            if phase != Phase::Orders && self.progress.deadlines.meeting().is_none_or(|at| at > self.now) {
                self.wait_for_meeting();
            }
        }
    }

    fn set_schedule(&mut self, typed: &str) -> Result<(), Refused> {
        let timetable = &self.setup.timetable;
        let coming = self.progress.deadlines.coming_week(timetable, self.now).map(|week| week.date);
        let (schedule, zone) = Schedule::read_in_step(typed, timetable.today(self.now), coming)?;
        if schedule.nights().is_some() && timetable.meeting_days().is_some() {
            return refuse(present::campaign::meetings::MeetingRefusal::HasMeetings);
        }
        self.reschedule(|timetable| {
            timetable.zone = zone.unwrap_or(timetable.zone);
            timetable.set_schedule(schedule);
        });
        Ok(())
    }

    fn set_zone(&mut self, typed: &str) -> Result<(), Refused> {
        let zone = Zone::read(typed)?;
        if std::mem::replace(&mut self.setup.timetable.zone, zone) != zone && !self.setup.timetable.runs_early() {
            self.reschedule(|_| {});
        }
        Ok(())
    }

    fn set_turns(&mut self, typed: &str) -> Result<(), Refused> {
        let (turns, now) = (within("turns", whole(typed)?, 0..=lobby::MOST_TURNS)?, self.earliest_last_turn());
        if turns != 0 && turns < now {
            return refuse(SettingRefusal::TurnPassed(now));
        }
        (self.setup.variant.last_turn, self.setup.timetable.ends) = (Some(turns).filter(|&turns| turns > 0), None);
        Ok(())
    }

    /// A date, or a number of weeks counted from the coming club night.
    fn set_end(&mut self, typed: &str) -> Result<(), Refused> {
        let (timetable, now) = (&mut self.setup.timetable, self.now);
        let today = timetable.today(now);
        let date = if fold(typed) == "none" {
            None
        } else if timetable.schedule == Schedule::Manual {
            return refuse(SettingRefusal::EndNeedsSchedule);
        } else if fold(typed).trim_end_matches('s').ends_with("week") && typed.trim().starts_with(char::is_numeric) {
            let weeks = within("weeks", whole(typed)?, 1..=104)? as usize;
            let night = self.progress.deadlines.coming_week(timetable, now);
            night.map_or(today.iter_weeks().nth(weeks), |first| first.date.iter_weeks().nth(weeks - 1))
        } else {
            Some(self.coming_date(typed)?)
        };
        self.setup.timetable.ends = date;
        Ok(())
    }

    pub fn coming_date(&self, typed: &str) -> Result<NaiveDate, Refused> {
        Ok(time::date(typed, self.setup.timetable.today(self.now))?)
    }

    fn set_reports(&mut self, typed: &str) -> Result<(), Refused> {
        let reports = one_of(PLACE_FOR_REPORTS, typed, &REPORTS)?;
        if reports == Reports::Channels
            && self.setup.status != Status::Lobby
            && self.setup.seats.iter().any(|seat| seat.admin)
        {
            return refuse(SettingRefusal::ChannelsUnsafe);
        }
        self.setup.reports = Some(reports);
        self.setup.seats.iter_mut().for_each(|seat| seat.by_dm = false);
        Ok(())
    }
}
