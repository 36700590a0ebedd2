//! What players are shown of side games: the way to one by taps, those that are pending, and the spreadsheets.

use super::pending::{ClaimStanding, GameClaim};
use crate::campaign::Campaign;
use crate::campaign::battles::table::Player;
use crate::campaign::request::{Answer, Reply};
use crate::engine::games;
use crate::engine::ids::{RealmId, TerritoryId};
use crate::present::campaign::games::side_games::{self as words, Awaits, Matchup, ShownClaim};
use crate::present::campaign::games::spreadsheets;
use crate::present::message::{Message, UserId};

impl Campaign {
    /// The realms that this one may play.
    pub(super) fn possible_opponents(&self, realm: RealmId) -> Vec<RealmId> {
        let mut others = self.state.world.living();
        others.retain(|&other| !self.state.world.team_mates(realm, other));
        others
    }

    /// The places that a realm may play for: its opponent's first, then nobody's, and its own team's last.
    pub(super) fn possible_places(&self, realm: RealmId, against: Option<RealmId>) -> Vec<TerritoryId> {
        let public = self.viewer(None).view;
        let of = |side: Option<RealmId>, at| public[at].owner.zip(side).is_some_and(|(a, b)| public.team_mates(a, b));
        let mut places = games::places(&self.rules, &public, realm, against);
        places.sort_by_key(|&at: &TerritoryId| (of(Some(realm), at), !of(against, at), public[at].owner.is_some()));
        places
    }

    pub(super) fn choose_opponent(&self, realm: RealmId) -> Answer {
        self.may_meet_anyone()?;
        Ok(words::opponents(self.viewer(None).screens(), &self.possible_opponents(realm)).into())
    }

    pub(super) fn plan_game(&self, realm: RealmId, against: Option<RealmId>, place: Option<TerritoryId>) -> Answer {
        self.may_meet(realm, against, place)?;
        let (matchup, places) = (Matchup { by: realm, against, place }, self.possible_places(realm, against));
        let computer = against.is_some_and(|other| self.is_computer(other));
        Ok(words::plan(self.viewer(None).screens(), &matchup, &places, computer).into())
    }

    fn shown_claim(&self, serial: u32) -> Option<ShownClaim> {
        let game = self.setup.side_games.open.get(&serial)?;
        let GameClaim { reporter, report, standing, rival } = game.claim.clone()?;
        let awaits = match standing {
            ClaimStanding::Asked(_) if !game.stands_unanswered() => Awaits::Confirmation,
            ClaimStanding::Asked(_) if self.setup.timetable.is_paused() => Awaits::Confirmation,
            ClaimStanding::Asked(until) => Awaits::Silence(until),
            ClaimStanding::Unanswered => Awaits::OverdueConfirmation,
            ClaimStanding::Disputed => Awaits::Ruling,
        };
        let public = self.viewer(None).view;
        let foresee = |report| games::foresee(&self.rules, &public, &report);
        let (game, rival, revision) = (foresee(report), rival.map(foresee), game.revision);
        Some(ShownClaim { serial, revision, reporter, game, rival, awaits })
    }

    /// A pending game as one of its sides sees it, with all that they can do about it.
    pub(super) fn paper(&self, reader: RealmId, serial: u32) -> Option<Message> {
        let (game, public) = (self.setup.side_games.open.get(&serial)?, self.viewer(None));
        let (screens, matchup) =
            (public.screens(), Matchup { by: game.by, against: Some(game.against), place: game.place });
        let message = match self.shown_claim(serial) {
            Some(claim) => claim.for_side(screens, reader),
            None if game.accepted => words::brief(screens, &matchup, serial),
            None => words::offer(screens, &matchup, serial, reader),
        };
        let faces = |place: &Player| self.opponents(*place).iter().any(|it| Some(it.side) == game.opponent_of(reader));
        let battle = self.places(reader).into_iter().find(faces).filter(|_| game.claim.is_some() && !game.accepted);
        let message = battle.into_iter().fold(message, |it, place| it.under(&words::not_the_battle(place.battle)));
        let was_elsewhere = |&agreed: &TerritoryId| game.claim.iter().any(|it| it.report.place != Some(agreed));
        let agreed = game.place.filter(|_| game.accepted).filter(was_elsewhere);
        let message = agreed.into_iter().fold(message, |it, at| it.under(&words::instead_of(public.voice(), at)));
        Some(Message { lasting: true, ..message })
    }

    pub(super) fn send_paper(&mut self, reader: RealmId, serial: u32) {
        self.paper(reader, serial).into_iter().for_each(|message| self.tell(reader, message));
    }

    pub(super) fn game_ruling_request(&self, serial: u32) -> Option<Message> {
        Some(Message { lasting: true, ..self.shown_claim(serial)?.for_judge(self.viewer(None).screens()) })
    }

    /// A realm's challenges and unconfirmed games.
    pub fn side_game_papers(&self, realm: RealmId) -> Vec<Message> {
        let own = self.setup.side_games.open.iter().filter(|(_, game)| game.opponent_of(realm).is_some());
        own.filter_map(|(&serial, _)| self.paper(realm, serial)).collect()
    }

    /// The side games that wait for this person's ruling.
    pub fn side_game_rulings(&self, user: UserId) -> Vec<Message> {
        let owed = self.setup.side_games.open.iter().filter(|(_, game)| self.may_rule_on(user, game));
        owed.filter_map(|(&serial, _)| self.game_ruling_request(serial)).collect()
    }

    /// The part of `/battle list` that is about side games.
    pub fn list_side_games(&self, user: UserId) -> Vec<Message> {
        if !self.rules.club.side_games.are_on() {
            return Vec::new();
        }
        let realm = self.player(user).ok();
        let agreed = self.setup.side_games.open.values().filter(|game| game.accepted && game.claim.is_none());
        let agreed: Vec<_> =
            agreed.map(|game| Matchup { by: game.by, against: Some(game.against), place: game.place }).collect();
        let list = words::list(self.viewer(None).screens(), &agreed, realm);
        let own = realm.map(|realm| self.side_game_papers(realm)).unwrap_or_default();
        [vec![list], own, self.side_game_rulings(user)].concat()
    }

    pub fn spreadsheets(&self) -> Answer {
        self.started()?;
        let books = &self.state.games;
        Ok(Reply::Private(spreadsheets::all(self.viewer(None).voice(), &books.log, &books.awards)))
    }
}
