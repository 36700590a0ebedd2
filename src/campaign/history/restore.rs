//! The one way to go back to a step. A rewind, a correction and an import all come through `restore`.

use std::collections::BTreeMap;

use super::archive::Archive;
use super::past::PastStep;
use crate::campaign::Campaign;
use crate::campaign::battles::table::Who;
use crate::campaign::request::{Refused, refuse};
use crate::campaign::stored::progress::{Fixture, Progress};
use crate::campaign::stored::rows::Drafts;
use crate::engine::club::Club;
use crate::engine::ids::BattleId;
use crate::engine::rulebook::Variant;
use crate::engine::state::{Phase, State};
use crate::engine::view::View;
use crate::present::campaign::history::{HistoryNotice, HistoryRefusal};
use crate::present::message::{Message, UserId};
use crate::present::screens::Draft;

pub(super) fn is_unsettled(state: &State, id: BattleId) -> bool {
    state.open_battles().chain(state.waiting_battles()).any(|battle| battle.id == id)
}

impl Campaign {
    /// An earlier turn's battles keep the settings that they were fought under. The last turn never goes back, and nor
    /// does anything about scores and side games, since those are settled for the whole season.
    fn for_past_battles(&self, then: Variant) -> Variant {
        let (chosen, usual) = (&self.setup.variant, &self.rules.book.club);
        let club =
            chosen.club.as_ref().map(|&Club { league, scores, side_games, margins, tie_break, team_score, .. }| {
                let then = then.club.as_ref().unwrap_or(usual).clone();
                Club { league, scores, side_games, margins, tie_break, team_score, ..then }
            });
        Variant { last_turn: chosen.last_turn, club: club.or(then.club.clone()), ..then }
    }

    /// Puts back a state, with the progress that it had and the orders that were saved from its turn on.
    ///
    /// `Progress` is taken apart with no `..`, so that a new field does not compile until it has a policy here.
    pub(super) fn restore(&mut self, state: State, then: Progress, mut drafts: Drafts) {
        let Progress {
            deadlines,
            variant,
            fixtures,
            missed,
            rulers,
            reached,
            known_owners,
            openings,
            annals,
            news,
            goals,
            replays,
            promised,
        } = then;
        let (old, now) = (std::mem::replace(&mut self.state, state), std::mem::take(&mut self.progress));
        let (state, timetable) = (&self.state, &self.setup.timetable);
        let in_orders = state.phase() == Phase::Orders;

        // Within one stretch of a turn the deadlines stay as the organiser last set them.
        let same_stretch = old.turn == state.turn && (old.phase() == Phase::Orders) == in_orders;
        let mut deadlines = if same_stretch { now.deadlines } else { deadlines };
        if !(same_stretch && in_orders) {
            deadlines.reopen(timetable, state.phase(), self.now);
        }

        let is_past = !in_orders && state.turn < old.turn.max(reached);
        let variant = if is_past { self.for_past_battles(variant) } else { self.setup.variant.clone() };

        // A battle that was never settled keeps all that has been said of it. One that opens again starts afresh,
        // unless it was disputed, since dice must not settle that.
        let mut fixtures = fixtures;
        for battle in state.open_battles().filter(|it| old.has_numbered(it.id) && !is_unsettled(&old, it.id)) {
            if let Some(fixture) = fixtures.get_mut(&battle.id).filter(|it| !it.is_disputed()) {
                *fixture = std::mem::take(fixture).arrangements();
            }
        }
        fixtures.extend(now.fixtures.into_iter().filter(|&(id, _)| is_unsettled(state, id) && is_unsettled(&old, id)));

        // Undoing a turn undoes its misses, and a player who has come back since stays back.
        let missed = missed.into_iter().filter_map(|(realm, then)| Some((realm, then.min(*now.missed.get(&realm)?))));
        let missed = missed.collect();

        // Goals go with the orders that are their steps, and orders that were saved since stay saved.
        let later = now.goals.iter().copied().filter(|goal| goal.turn > state.turn);
        let goals = if same_stretch && in_orders { now.goals } else { goals.into_iter().chain(later).collect() };

        // A letter that has been delivered is never delivered again.
        let reached = reached.max(now.reached).max(state.turn);

        self.progress = Progress {
            deadlines,
            variant,
            fixtures,
            missed,
            rulers,
            reached,
            known_owners,
            openings,
            annals,
            news,
            goals,
            replays,
            promised,
        };
        self.reread_rules();
        if self.progress.known_owners.len() != self.rules.map.territories.len() {
            let public = View::of(&self.rules, &self.state, None);
            self.progress.known_owners = public.lands.iter().map(|land| land.owner).collect();
        }
        self.later_drafts = drafts.split_off(&self.state.turn);
        self.drafts = self.later_drafts.remove(&self.state.turn).unwrap_or_default();
        self.found = Some(self.progress.clone());
    }

    /// Undoes these steps, of which the first has a checkpoint.
    pub(super) fn go_back(&mut self, undone: &[PastStep], archive: &Archive) {
        let (first, state) = (&undone[0], State::clone(&undone[0].before));
        let kept = first.checkpoint.as_ref().and_then(|checkpoint| checkpoint.progress.clone());
        let progress = kept.unwrap_or_else(|| {
            let now = self.progress.clone();
            let deadlines = if state.turn == self.state.turn { now.deadlines } else { now.deadlines.of_last_turn() };
            Progress {
                deadlines,
                fixtures: BTreeMap::new(),
                known_owners: Vec::new(),
                openings: Default::default(),
                ..now
            }
        });
        let due = self.deadline().filter(|_| self.phase() == Phase::Orders);
        let promised = self.progress.promised.or(due.map(|due| (self.state.turn, due)));
        self.restore(state, progress, archive.drafts.clone());
        self.progress.promised = promised.filter(|it| it.0 > self.state.turn);
        self.changes.undo_from = Some(first.id);
        self.setup.epoch += 1;
        for reader in self.state.world.realm_ids().map(Some).chain([None]) {
            self.file_report(self.state.turn, reader, HistoryNotice::WentBackHere.into());
        }
    }

    /// Nobody gets a second try at a game of their own by undoing it. Only battles that are `at_risk` count.
    pub(super) fn may_undo(
        &self,
        user: UserId,
        undone: &[PastStep],
        at_risk: impl Fn(BattleId) -> bool,
    ) -> Result<(), Refused> {
        let settled = undone.iter().filter_map(|step| step.battle().filter(|battle| step.settles(battle.id)));
        let reported = self.state.open_battles().filter(|battle| {
            self.progress.fixtures.get(&battle.id).is_some_and(Fixture::is_reported)
                && !is_unsettled(&undone[0].before, battle.id)
        });
        match settled.chain(reported).find(|battle| at_risk(battle.id) && self.has_a_stake(user, battle)) {
            Some(battle) => refuse(HistoryRefusal::OwnBattle(battle.id)),
            None => Ok(()),
        }
    }

    /// Ending a campaign cannot be undone, so going back never does it by the way.
    pub(super) fn still_in_play(&self) -> Result<(), Refused> {
        if self.phase() == Phase::Over { refuse(HistoryRefusal::WouldEnd) } else { Ok(()) }
    }

    /// Sends everyone what they owe again, since going back retired their buttons.
    pub(super) fn ask_again(&mut self, why: impl Into<String>) {
        let why: String = why.into();
        for realm in self.state.world.living() {
            self.duties(realm, why.clone()).into_iter().for_each(|message| self.tell(realm, message));
        }
        let players: Vec<_> = self.state.open_battles().flat_map(|battle| self.table(battle.id)).collect();
        for player in players.into_iter().filter(|player| matches!(player.who, Who::StandIn(_))) {
            for message in std::iter::once(Message::new(&why)).chain(self.papers(player)) {
                self.tell_player(player, message);
            }
        }
        self.ask_for_rulings();
    }

    /// Orders for a turn that has yet to open again stay saved, to be looked over.
    pub(super) fn hand_back_later_orders(&mut self) {
        for (turn, drafts) in self.later_drafts.clone() {
            for (realm, draft) in drafts {
                self.save_draft_for(turn, realm, Draft { ready: false, ..draft });
                self.tell(realm, Message::new(HistoryNotice::OrdersStillSaved(turn)));
            }
        }
    }
}
