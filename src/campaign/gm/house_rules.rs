//! `/gm rules`: a club's own rulebook, in the lobby or while orders are open.

use crate::campaign::Campaign;
use crate::campaign::history::rehearsal;
use crate::campaign::request::{Answer, Upload, refuse, say};
use crate::engine::club::ClubInput;
use crate::engine::rulebook::{self, Rulebook};
use crate::engine::state::Phase;
use crate::engine::turn::Input;
use crate::present::campaign::house_rules::{self as words, KeptSettings, RulesRefusal};
use crate::present::message::UserId;
use crate::present::own::manual;
use crate::present::text::{bullets, stack};
use crate::store::Status;

/// A rulebook that can be played, or a line for each fault in it.
pub fn read(text: &str) -> Result<Rulebook, String> {
    let book = Rulebook::parse(text)?;
    if rehearsal::opens(&book) { Ok(book) } else { Err(words::UNPLAYABLE.into()) }
}

impl Campaign {
    /// With no file, it gives the present rules as one.
    pub fn house_rules(&mut self, user: UserId, file: Option<&Upload>) -> Answer {
        let Some(file) = file else {
            return Ok(words::present_rules(self.rules.book.text()).into());
        };
        if super::themes::is_theme(file) {
            return self.take_theme(user, file);
        }
        let in_play = self.setup.status != Status::Lobby;
        if in_play && self.running().map(|()| self.phase())? != Phase::Orders {
            return refuse(RulesRefusal::OrdersClosed);
        }
        let text = file.text()?;
        let (book, old) = (read(&text).map_err(RulesRefusal::Faulty)?, self.rules.book.clone());
        let was = self.rules.clone();
        let mut kept = KeptSettings::default();
        if in_play {
            // A thinner fog would show what players have done in the trust that it was hidden.
            let variant = &mut self.setup.variant;
            variant.fog = Some(self.rules.fog);
            variant.options.retain(|name| book.options.contains_key(name));
            let sizes = book.sizes != old.sizes && variant.points.is_some();
            kept = KeptSettings { fog: book.fog != old.fog, last_turn: book.turns != old.turns, sizes };
            self.amend_rulebook(book);
        } else {
            self.change_to_file(&text, book)?;
        }
        let rules = &self.rules;
        if rules.book == old {
            return refuse(RulesRefusal::Unchanged);
        }
        let mut fixed = if in_play { rulebook::fixed_in_play(&old, &rules.book) } else { Vec::new() };
        if self.state.waiting_battles().next().is_some() {
            let altered = old
                .tables
                .iter()
                .filter(|&(name, table)| table.when.is_some() && rules.book.tables.get(name) != Some(table));
            fixed.extend(altered.map(|(name, _)| words::table_must_stay(name)));
        }
        let dropped =
            self.state.mechanics.own.waiting_rules().into_iter().filter(|name| rules.own.rule(name).is_none());
        fixed.extend(dropped.map(words::rule_must_stay));
        if !fixed.is_empty() {
            return refuse(RulesRefusal::FixedInPlay(fixed));
        } else if in_play && !rehearsal::goes_on(rules, &self.state) {
            return refuse(RulesRefusal::BreaksDown);
        }
        let (listed, aloud) = (bullets(rulebook::changes(&old, &rules.book)), manual::amendments(&was, rules));
        // In a lobby, a campaign of a club's own is best told by its rules, and not by all that the last one had.
        let is_new = !in_play && !aloud.is_empty() && old.name != rules.book.name;
        let changes = stack([if is_new { String::new() } else { listed }, aloud]);
        let trial = rehearsal::trial(&rules.book).map(|trial| manual::trial(&trial)).unwrap_or_default();
        let findings = stack([manual::cautions(rules), trial]);
        self.adopt_settings();
        self.save_charter();
        let deed = words::changed(&self.rules.book.name, &changes);
        self.proclaim(user, &deed);
        if in_play {
            // Any step gives new counters their first values, and lays out new places.
            self.apply([Input::Club(ClubInput::Absent(self.state.club.absent.clone()))])?;
            self.reopen_orders(&changes);
        }
        say(stack([words::you_changed(&deed, kept), findings]))
    }

    /// Nobody stays ready with orders that were given under other rules.
    fn reopen_orders(&mut self, changes: &str) {
        // The last step was taken under the old rules, and cannot be taken again under these.
        self.seal_history();
        for realm in self.state.world.living() {
            let saved = self.drafts.get(&realm).map(|draft| draft.sheet.lines().count());
            let mut draft = self.draft(realm);
            let dropped = saved.unwrap_or(0) - draft.sheet.lines().count();
            let message = words::orders_reopened(self.viewer(Some(realm)).screens(), changes, dropped, draft.ready);
            if saved.is_some() {
                draft.ready = false;
                self.save_draft(realm, draft);
            }
            self.tell(realm, message);
        }
    }
}
