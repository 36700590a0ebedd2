//! Choosing a campaign's theme: a built-in one, a club's own file, or one changed word.

use std::sync::Arc;

use super::settings::Setting;
use crate::campaign::Campaign;
use crate::campaign::calendar::season;
use crate::campaign::request::{Answer, Refused, Upload, refuse};
use crate::campaign::typed::one_of;
use crate::engine::map::Map;
use crate::present::campaign::themes::{self as words, ThemeRefusal};
use crate::present::message::UserId;
use crate::present::theme::{self, NAMES, Theme};

pub(super) const SETTINGS: &[Setting] = &[
    Setting {
        name: "theme",
        about: words::THEME,
        examples: &NAMES,
        applies: |_| true,
        get: |it| it.theme().name.clone(),
        set: |it, typed| named(typed).map(|file| it.set_theme(file)),
    },
    Setting {
        name: "word",
        about: words::WORD,
        examples: words::WORD_EXAMPLES,
        applies: |_| true,
        get: |it| words::own_words(&it.theme()),
        set: Campaign::set_word,
    },
];

/// The file that chooses a built-in theme.
pub fn named(typed: &str) -> Result<Arc<str>, Refused> {
    one_of("theme", typed, &NAMES.map(|name| (name, name))).map(Theme::choosing)
}

pub fn is_theme(upload: &Upload) -> bool {
    crate::files::text(&upload.bytes).is_ok_and(|text| theme::is_theme(&text))
}

/// Gives the regions of a generated map the theme's kind of names. Hexes keep their grid references.
pub fn name_places(map: &mut Map, seed: [u8; 32]) {
    let names = Theme::of(map).place_names(map.territories.iter().map(|at| at.terrain.is_sea()), seed);
    for (territory, name) in map.territories.iter_mut().zip(names.into_iter().flatten()) {
        if territory.cells.len() > 1 {
            territory.name = name;
        }
    }
}

impl Campaign {
    pub fn set_theme(&mut self, file: Arc<str>) {
        self.rules.map.theme = Some(file);
        self.reread_rules();
        self.save_charter();
    }

    /// `banner = warband`, or with its plural, `banner = phalanx, phalanxes`.
    fn set_word(&mut self, typed: &str) -> Result<(), Refused> {
        let Some((old, new)) = words::old_and_new(typed) else { return refuse(ThemeRefusal::NotTwoWords) };
        let new: Vec<_> = new.split([',', '/']).map(|form| form.trim().to_lowercase()).collect();
        let file = theme::with_word(self.theme_file().as_deref(), old, &new).map_err(ThemeRefusal::BadWord)?;
        self.set_theme(file);
        Ok(())
    }

    /// A theme file that was attached to `/gm map` or `/gm rules`.
    pub fn take_theme(&mut self, user: UserId, file: &Upload) -> Answer {
        self.organiser(user)?;
        self.in_lobby().or_else(|_| self.running())?;
        let text = file.text()?;
        let theme = Theme::read(&text).map_err(ThemeRefusal::Faulty)?;
        self.set_theme(text.into());
        self.proclaim(user, words::chose(&theme));
        if self.in_lobby().is_ok() { self.preview_map() } else { Ok(words::taken(&theme).into()) }
    }

    /// Puts the theme's names of hexes in force, and its twists in place of built-in ones, but never of a club's own.
    pub fn adopt_theme(&mut self) {
        let usual = &season::recommended().twists;
        self.rules.name_lists = self.theme().name_lists.clone();
        if self.rules.club.twists.is_empty() || self.theme_file().is_none() {
            return;
        }
        let (theme, twists) = (self.theme(), &mut self.rules.club.twists);
        if twists == usual || theme::built_in().any(|built_in| built_in.twists == *twists) {
            twists.clone_from(if theme.twists.is_empty() { usual } else { &theme.twists });
        }
    }
}
