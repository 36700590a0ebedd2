//! The settings of club play, which `/gm set` changes like any other.

use super::settings::{ON_OFF, Setting, is_lobby, sets_games};
use crate::campaign::Campaign;
use crate::campaign::calendar::season::{completed, recommended};
use crate::campaign::request::{Refused, refuse};
use crate::campaign::typed::{SWITCH, one_of, whole, within};
use crate::engine::club::Club;
use crate::engine::mechanics::Feature;
use crate::engine::names::fold;
use crate::present::campaign::settings::{self as words, SettingRefusal};
use crate::present::campaign::tools::on_or_off;

macro_rules! club_switch {
    ($name:literal, $field:ident, $about:expr, $applies:expr) => {
        Setting {
            name: $name,
            about: $about,
            examples: ON_OFF,
            applies: $applies,
            get: |it| on_or_off(it.rules.club.$field).into(),
            set: |it, typed| one_of("value", typed, &SWITCH).map(|on| it.club().$field = on),
        }
    };
}

/// `on` means the figure that is recommended, and `off` means 0.
macro_rules! club_figure {
    ($name:literal, $field:ident, $most:literal, $about:expr, $applies:expr) => {
        Setting {
            name: $name,
            about: $about,
            examples: &["on", "off", "1", "2", "10", "25"],
            applies: $applies,
            get: |it| Some(it.rules.club.$field).filter(|&figure| figure > 0).map_or("off".into(), |it| it.to_string()),
            set: |it, typed| {
                it.club().$field = match one_of("value", typed, &SWITCH) {
                    Ok(on) => {
                        if on {
                            recommended().$field
                        } else {
                            0
                        }
                    }
                    Err(_) => within($name, whole(typed)?, 0..=$most)? as _,
                };
                Ok(())
            },
        }
    };
}

pub const SETTINGS: &[Setting] = &[
    club_switch!("quick-start", quick_start, words::QUICK_START, |it| is_lobby(it) && has_forces(it)),
    club_figure!("games-each", games_each, 10, words::GAMES_EACH, sets_games),
    club_figure!("waits", waits, 10, words::WAITS, |it| it.rules.club.games_each > 0),
    club_switch!("few-questions", few_questions, words::FEW_QUESTIONS, sets_games),
    club_switch!("raids", raids, words::RAIDS, sets_games),
    club_figure!("raid-prizes", raid_prizes, 10, words::RAID_PRIZES, |it| it.rules.club.raids),
    club_switch!("assaults", assaults, words::ASSAULTS, |it| it.rules.mechanics.provides(Feature::Sieges)),
    club_figure!("hopeless", hopeless, 20, words::HOPELESS, shows_totals),
    club_switch!("short-briefs", short_briefs, words::SHORT_BRIEFS, sets_games),
    Setting {
        name: "missions",
        about: words::MISSIONS,
        examples: &["none"],
        applies: sets_games,
        get: |it| Some(it.rules.club.missions.join(", ")).filter(|all| !all.is_empty()).unwrap_or("none".into()),
        set: Campaign::set_missions,
    },
    club_figure!("lead-cap", lead_cap, 500, words::LEAD_CAP, shows_totals),
    club_switch!("league", league, words::LEAGUE, sets_games),
    club_figure!("underdog", underdog, 100, words::UNDERDOG, sets_games),
    club_switch!("second-chance", second_chance, words::SECOND_CHANCE, has_forces),
    club_switch!("finale", finale, words::FINALE, sets_games),
];

fn has_forces(campaign: &Campaign) -> bool {
    campaign.rules.has_forces()
}

fn shows_totals(campaign: &Campaign) -> bool {
    campaign.rules.has_forces() && !campaign.rules.hides_totals()
}

impl Campaign {
    /// The club settings, to be changed.
    pub fn club(&mut self) -> &mut Club {
        let club = self.setup.variant.club.take().unwrap_or_else(|| self.rules.book.club.clone());
        self.setup.variant.club.insert(completed(club))
    }

    fn set_missions(&mut self, typed: &str) -> Result<(), Refused> {
        const MOST: usize = 40;
        const LONGEST: usize = 80;
        let named =
            typed.split([',', ';', '\n']).map(str::trim).filter(|name| !matches!(fold(name).as_str(), "" | "none"));
        let missions: Vec<_> = named.map(String::from).collect();
        if missions.len() > MOST || missions.iter().any(|name| name.chars().count() > LONGEST) {
            return refuse(SettingRefusal::BadMissions { most: MOST, longest: LONGEST });
        }
        self.club().missions = missions;
        Ok(())
    }
}
