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
use crate::engine::names::fold;
use crate::engine::rulebook::{Rulebook, Rules, offered};
use crate::present::campaign::house_rules as words;

/// The club's settings from `/gm set`, but for those that its file now changes.
pub(super) fn overrule(set: Club, old: &Club, new: &Club) -> Club {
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
        same_name.is_none_or(|(_, text)| Rulebook::parse(text).is_ok_and(|book| book != *self.rules.book))
    }

    pub(super) fn set_rulebook(&mut self, typed: &str) -> Result<(), Refused> {
        self.in_lobby()?;
        let book = Rulebook::parse(one_of("rulebook", typed, &offered())?)?;
        if self.has_own_rules() {
            self.notice(words::replaced(&self.rules.book.name));
        }
        let chosen = self.take_club_settings();
        self.lay_settings_over(&book);
        self.rules = Rules::new(book, std::mem::take(&mut self.rules.map), &self.setup.variant);
        self.adopt_settings();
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
        self.save_charter();
        Ok(())
    }

    /// Puts back the rulebook's own club settings, and gives those that the organiser had changed.
    fn take_club_settings(&mut self) -> Vec<(&'static Setting, String)> {
        let mut chosen: Vec<_> = settings::all().map(|setting| (setting, (setting.get)(self))).collect();
        self.setup.variant.club = None;
        self.adopt_settings();
        chosen.retain(|(setting, value)| (setting.get)(self) != *value);
        chosen
    }

    /// Fits a lobby's settings to a new rulebook.
    pub(super) fn lay_settings_over(&mut self, book: &Rulebook) {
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

    /// In a lobby, what a file itself states replaces the organiser's earlier answer. What it only inherits does not.
    pub(super) fn yield_to_file(&mut self, text: &str, book: &Rulebook) -> Result<(), Refused> {
        let (document, old) = (Document::new(text), self.rules.book.clone());
        let keys: Vec<_> =
            document.parse().iter().flat_map(|table| table.get_ref().keys()).map(|key| fold(key.get_ref())).collect();
        let states = |key: &str, differs: bool| differs && keys.iter().any(|it| it == key);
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
        Ok(())
    }
}
