//! A campaign to and from its rows.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};

use super::decode::{Record, decode, encode};
use crate::campaign::Campaign;
use crate::engine::ids::RealmId;
use crate::engine::offers;
use crate::engine::rulebook::{Rulebook, Rules};
use crate::engine::state::{Phase, State};
use crate::engine::view::View;
use crate::present::control::CampaignId;
use crate::present::screens::Draft;
use crate::store::{Changes, Charter, DraftRow, Header, Packed, Stored};
use crate::time::Time;

/// Orders by turn and realm.
pub type Drafts = BTreeMap<u32, BTreeMap<RealmId, Draft>>;

pub fn read_drafts(rows: &[DraftRow]) -> Result<Drafts> {
    let mut drafts = Drafts::new();
    for row in rows {
        let draft = Draft { sheet: decode(&row.sheet)?, ready: row.ready };
        drafts.entry(row.turn).or_default().insert(RealmId(row.realm), draft);
    }
    Ok(drafts)
}

/// Reading a rulebook costs more than all the rest of a command, and most campaigns share a few.
fn rulebook(text: &str) -> Result<Arc<Rulebook>, String> {
    const MOST_KEPT: usize = 24;
    static KEPT: Mutex<VecDeque<(String, Arc<Rulebook>)>> = Mutex::new(VecDeque::new());
    let kept = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let known = kept().iter().find(|(known, _)| known == text).map(|(_, book)| book.clone());
    if let Some(book) = known {
        return Ok(book);
    }
    let book = Arc::new(Rulebook::stored(text)?);
    let mut kept = kept();
    kept.truncate(MOST_KEPT - 1);
    kept.push_front((text.into(), book.clone()));
    Ok(book)
}

impl Campaign {
    pub fn load(id: CampaignId, stored: Stored, now: Time) -> Result<Self> {
        let Record { setup, mut progress, .. } = decode(&stored.record)?;
        let book = rulebook(&stored.charter.rulebook).map_err(anyhow::Error::msg).context("the stored rulebook")?;
        let rules = Rules::new(book, decode(&stored.charter.map)?, &progress.variant);
        let state = match &stored.state {
            Some(state) => decode(&state.text()?)?,
            None => State::blank(&rules.map, &[]),
        };
        progress.reached = progress.reached.max(state.turn);
        let mut later_drafts = read_drafts(&stored.drafts)?;
        let mut campaign = Self {
            drafts: later_drafts.remove(&state.turn).unwrap_or_default(),
            found: stored.state.is_some().then(|| progress.clone()),
            revision: stored.revision,
            letters: stored.letters,
            changes: Changes::default(),
            id,
            setup,
            progress,
            rules,
            state,
            later_drafts,
            now,
        };
        campaign.fit_to_rules();
        Ok(campaign)
    }

    /// Completes the changes, for a commit.
    pub fn header(&mut self) -> Header {
        self.keep_events_up_to_date();
        if let Some(last) = self.changes.steps.last_mut() {
            last.state.get_or_insert_with(|| Packed::of(&encode(&self.state)));
        }
        let setup = &self.setup;
        Header {
            id: self.id.0,
            revision: self.revision,
            record: encode(&Record::new(setup.clone(), self.progress.clone())),
            guild: setup.guild,
            channel: setup.channel,
            name: setup.name.clone(),
            status: setup.status,
            turn: self.state.turn,
            deadline: self.deadline(),
            alarm: self.alarm(),
            now: self.now,
        }
    }

    pub fn save_charter(&mut self) {
        self.changes.charter = Some(Charter { rulebook: self.rules.book.text(), map: encode(&self.rules.map) });
    }

    /// Puts the organiser's latest settings in force.
    pub fn adopt_settings(&mut self) {
        self.progress.variant = self.setup.variant.clone();
        self.reread_rules();
    }

    /// Brings the rules into line with the settings in force.
    pub fn reread_rules(&mut self) {
        self.rules = Rules::new(self.rules.book.clone(), std::mem::take(&mut self.rules.map), &self.progress.variant);
        self.fit_to_rules();
    }

    /// Works out all that follows from the rules, and is not stored.
    pub fn fit_to_rules(&mut self) {
        self.adopt_theme();
        self.setup.timetable.is_free_play = !self.rules.sets_games() && self.setup.timetable.meeting_days().is_none();
    }

    /// Less any order that a rewind, an edit or a change of rules has made impossible.
    pub fn draft(&self, realm: RealmId) -> Draft {
        let mut draft = self.drafts.get(&realm).cloned().unwrap_or_default();
        if !draft.sheet.is_empty() && self.phase() == Phase::Orders {
            let mut view = View::of(&self.rules, &self.state, Some(realm));
            view.breaking = draft.sheet.breaks();
            let allowed =
                |id, order| view.force(id).is_some_and(|own| offers::allows(&self.rules, &view, &own.force, order));
            draft.sheet.orders.retain(|&id, &mut order| allowed(id, order));
            let open = std::cell::LazyCell::new(|| offers::decrees(&self.rules, &view));
            draft
                .sheet
                .decrees
                .retain(|it| !matches!(it, crate::engine::orders::Decree::Own(_)) || open.contains(&it.with_amount(1)));
        }
        draft
    }

    pub fn save_draft(&mut self, realm: RealmId, draft: Draft) {
        self.save_draft_for(self.state.turn, realm, draft);
    }

    pub fn save_draft_for(&mut self, turn: u32, realm: RealmId, draft: Draft) {
        self.changes.drafts.push(DraftRow { turn, realm: realm.0, sheet: encode(&draft.sheet), ready: draft.ready });
        if turn == self.state.turn {
            self.drafts.insert(realm, draft);
        } else if turn > self.state.turn {
            self.later_drafts.entry(turn).or_default().insert(realm, draft);
        }
    }
}
