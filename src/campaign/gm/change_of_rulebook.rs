//! What becomes of an organiser's settings when the rulebook under them changes. They stay, unless the new rules have
//! no use for them, or come from a file that states its own.

use serde_json::Value;

use super::settings::{self, Setting};
use crate::campaign::Campaign;
use crate::campaign::request::Refused;
use crate::campaign::seats::lobby::DEFAULT_TURNS;
use crate::campaign::typed::one_of;
use crate::engine::club::Club;
use crate::engine::formats::toml::Document;
use crate::engine::mechanics::Feature;
use crate::engine::names::{self, fold};
use crate::engine::rulebook::{Rulebook, Rules, extendable, offered};
use crate::present::campaign::house_rules as words;

/// The club's settings from `/gm set`, but for those that its file now changes.
fn overrule(set: Club, old: &Club, new: &Club) -> Club {
    let [mut merged, old, new] = [&set, old, new].map(|club| serde_json::to_value(club).unwrap_or_default());
    take_changes(&mut merged, &old, &new);
    serde_json::from_value(merged).unwrap_or(set)
}

/// A table changes only in those of its keys that differ.
fn take_changes(merged: &mut Value, old: &Value, new: &Value) {
    match (merged, old, new) {
        (Value::Object(merged), Value::Object(old), Value::Object(new)) => {
            merged.retain(|key, _| new.contains_key(key) || !old.contains_key(key));
            for (key, value) in new.iter().filter(|&(key, value)| old.get(key) != Some(value)) {
                take_changes(merged.entry(key).or_insert(Value::Null), old.get(key).unwrap_or(&Value::Null), value);
            }
        }
        (merged, _, new) => *merged = new.clone(),
    }
}

impl Campaign {
    /// Whether the rules are from a club's file.
    pub fn has_own_rules(&self) -> bool {
        let same_name = offered().into_iter().find(|&(name, _)| name == self.rules.book.name);
        // Club settings bring the raid and the finale into any rulebook.
        let differs = |book| Rulebook { scenarios: self.rules.book.scenarios.clone(), ..book } != *self.rules.book;
        same_name.is_none_or(|(_, text)| Rulebook::parse(text).is_ok_and(differs))
    }

    pub(super) fn set_rulebook(&mut self, typed: &str) -> Result<(), Refused> {
        self.in_lobby()?;
        let book = Rulebook::parse(one_of("rulebook", typed, &offered())?)?;
        if self.has_own_rules() {
            self.notice(words::replaced(&self.rules.book.name));
        }
        self.change_rulebook(book, None);
        self.save_charter();
        Ok(())
    }

    /// In a lobby, what a file itself states replaces the organiser's earlier answer. What it only inherits does not.
    pub(super) fn change_to_file(&mut self, text: &str, book: Rulebook) -> Result<(), Refused> {
        let (document, old) = (Document::new(text), self.rules.book.clone());
        let table = document.parse().map(|table| table.into_inner()).unwrap_or_default();
        let stated =
            |wanted: &str| table.iter().find(|(key, _)| fold(key.get_ref()) == wanted).map(|it| it.1.get_ref());
        let states = |key: &str, differs: bool| differs && stated(key).is_some();
        if states("teams", book.teams != old.teams) && self.setup.variant.teams.is_some() {
            self.set_teams(&if book.teams.is_empty() { "none".into() } else { book.teams.join(", ") })?;
        }
        let variant = &mut self.setup.variant;
        if states("sizes", book.sizes != old.sizes) || states("points", book.points != old.points) {
            (variant.points, variant.sizes) = (None, Vec::new());
        }
        variant.fog.take_if(|_| states("fog", book.fog != old.fog));
        if states("turns", book.turns != old.turns) {
            (variant.last_turn, self.setup.timetable.ends) = (book.turns, None);
        }
        if self.has_own_rules() && book.name == old.name {
            self.lay_settings_over(&book);
            self.amend_rulebook(book);
            return Ok(());
        }
        let base = stated("extends").and_then(|name| names::find(name.as_str()?, extendable()).ok());
        let base = base.and_then(|text| Rulebook::parse(text).ok()).map_or_else(|| old.club.clone(), |it| it.club);
        self.change_rulebook(book, Some(base));
        Ok(())
    }

    /// A new edition of the present rules overrules only the settings that it changes.
    pub(super) fn amend_rulebook(&mut self, book: Rulebook) {
        let variant = &mut self.setup.variant;
        variant.club = variant.club.take().map(|set| overrule(set, &self.rules.book.club, &book.club));
        self.rules = Rules::new(book, std::mem::take(&mut self.rules.map), variant);
    }

    /// For a file, `base` is the club settings that it starts from, so that any others are of its own stating.
    fn change_rulebook(&mut self, book: Rulebook, base: Option<Club>) {
        let mut chosen = self.take_club_settings();
        self.lay_settings_over(&book);
        self.rules = Rules::new(book, std::mem::take(&mut self.rules.map), &self.setup.variant);
        self.setup.variant.club = base.map(|base| Club { scenarios: Default::default(), ..base });
        let stated = self.take_club_settings();
        chosen.retain(|(setting, _)| stated.iter().all(|(other, _)| other.name != setting.name));
        let mut dropped = Vec::new();
        for (setting, value) in chosen {
            let is_kept =
                (setting.get)(self) == value || ((setting.applies)(self) && (setting.set)(self, &value).is_ok());
            dropped.extend((!is_kept).then_some(setting.name));
            self.adopt_settings();
        }
        if !dropped.is_empty() {
            self.notice(words::settings_dropped(&self.rules.book.name, &dropped));
        }
    }

    /// Puts back the rulebook's own club settings, and gives those that the organiser had changed.
    fn take_club_settings(&mut self) -> Vec<(&'static Setting, String)> {
        self.adopt_settings();
        let mut chosen: Vec<_> = settings::all().map(|setting| (setting, (setting.get)(self))).collect();
        self.setup.variant.club = None;
        self.adopt_settings();
        chosen.retain(|(setting, value)| (setting.get)(self) != *value);
        chosen
    }

    /// Fits a lobby's settings to a new rulebook.
    fn lay_settings_over(&mut self, book: &Rulebook) {
        let variant = &mut self.setup.variant;
        // A length that the organiser did not choose goes with the rulebook that gave it.
        if variant.last_turn == Some(self.rules.book.turns.unwrap_or(DEFAULT_TURNS)) {
            variant.last_turn = Some(book.turns.unwrap_or(DEFAULT_TURNS));
        }
        if book.mechanics.provides(Feature::CountedUnits) {
            (variant.points, variant.sizes) = (None, Vec::new());
        }
        variant.options.retain(|name| book.options.contains_key(name));
    }
}
