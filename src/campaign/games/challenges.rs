//! A challenge, from its offer to the table.

use super::pending::PendingGame;
use crate::campaign::Campaign;
use crate::campaign::request::{Answer, Refused, refuse, say};
use crate::engine::games::{self, GamesInput, computer_game};
use crate::engine::ids::{RealmId, TerritoryId};
use crate::engine::state::Phase;
use crate::engine::turn::Refusal;
use crate::present::campaign::games::side_games::{self as words, Matchup, SideGameNotice, SideGameRefusal};
use crate::present::message::Message;
use crate::store::Status;

/// A challenge that has no result lapses once so many turns have ended.
const TURNS_TO_PLAY: u32 = 2;

impl Campaign {
    pub(super) fn may_meet(
        &self,
        by: RealmId,
        against: Option<RealmId>,
        place: Option<TerritoryId>,
    ) -> Result<(), Refused> {
        Ok(games::check_meeting(&self.rules, self.rules.club.side_games, &self.viewer(None).view, by, against, place)
            .map_err(Refusal::from)?)
    }

    pub(super) fn is_computer(&self, realm: RealmId) -> bool {
        self.setup.seat(realm).holders().is_empty()
    }

    /// Someone who plays both sides has nobody else to ask.
    pub(super) fn share_a_player(&self, one: RealmId, other: RealmId) -> bool {
        self.setup.seat(one).players == self.setup.seat(other).players
    }

    /// A pending game of this realm's, and its opponent.
    pub(super) fn pending_game(&self, realm: RealmId, serial: u32) -> Result<(PendingGame, RealmId), Refused> {
        let game = self.setup.side_games.open.get(&serial).ok_or(SideGameRefusal::Gone)?;
        Ok((game.clone(), game.opponent_of(realm).ok_or(SideGameRefusal::NotYours)?))
    }

    /// `/battle challenge`.
    pub fn challenge_by_name(&mut self, realm: RealmId, opponent: &str, place: Option<&str>) -> Answer {
        self.may_meet_anyone()?;
        let against = self.named_opponent(opponent)?.realm().ok_or(SideGameRefusal::ChallengedAGuest)?;
        self.challenge(realm, against, place.map(|typed| self.named_territory(typed)).transpose()?)
    }

    pub(super) fn may_meet_anyone(&self) -> Result<(), Refused> {
        match self.rules.club.side_games.are_on() {
            true => Ok(()),
            false => Err(Refusal::from(games::GamesRefusal::NoSideGames).into()),
        }
    }

    pub(super) fn challenge(&mut self, by: RealmId, against: RealmId, place: Option<TerritoryId>) -> Answer {
        self.may_meet(by, Some(against), place)?;
        if self.is_computer(against) {
            return Ok(
                words::offer_dice(self.viewer(None).screens(), &Matchup { by, against: Some(against), place }).into()
            );
        }
        let name = self.realm_name(against);
        let earlier = self.setup.side_games.between(by, against);
        let replaces = earlier.is_some();
        match earlier {
            Some((_, game)) if game.claim.is_some() => return refuse(SideGameRefusal::ResultOpen(name)),
            Some((_, game)) if game.accepted => return refuse(SideGameRefusal::AlreadyAgreed(name)),
            // Two who challenge each other to the same game have agreed to it.
            Some((serial, game)) if game.by == against && place.is_none_or(|at| game.place == Some(at)) => {
                return self.accept_challenge(by, serial);
            }
            Some((_, game)) if game.by == by && game.place == place => return say(SideGameNotice::StillOffered(name)),
            _ => {}
        }
        let serial = self.setup.side_games.add(PendingGame::new(by, against, place, self.state.turn));
        if self.share_a_player(by, against) {
            return self.accept_challenge(against, serial);
        }
        let papers = [by, against].map(|reader| self.paper(reader, serial).unwrap_or_default());
        let [own, theirs] = papers.map(|paper| if replaces { paper.under(words::REPLACES_CHALLENGE) } else { paper });
        self.tell(against, theirs);
        Ok(own.into())
    }

    /// The computer has no table to come to. A game that would not count is refused, so that nobody rolls for ever.
    pub(super) fn dice_against_computer(
        &mut self,
        by: RealmId,
        against: RealmId,
        place: Option<TerritoryId>,
    ) -> Answer {
        self.may_meet(by, Some(against), place)?;
        if !self.is_computer(against) {
            return self.challenge(by, against, place);
        } else if let Some(why) =
            self.state.games.board.uncounted(games::Terms::now(&self.rules, self.state.turn), by, Some(against))
        {
            return refuse(SideGameRefusal::WouldNotCount(why));
        }
        self.record_game(GamesInput::Dice { by, against, place, terms: None })
    }

    pub(super) fn accept_challenge(&mut self, realm: RealmId, serial: u32) -> Answer {
        let (game, challenger) = self.pending_game(realm, serial)?;
        if game.by == realm {
            return refuse(SideGameRefusal::NotYours);
        } else if !game.accepted && game.claim.is_none() {
            self.may_meet(game.by, Some(game.against), game.place)?;
            self.setup.side_games.open.insert(serial, PendingGame { accepted: true, turn: self.state.turn, ..game });
            let matchup = Matchup { by: challenger, against: Some(realm), place: game.place };
            self.notice(words::accepted(self.viewer(None).voice(), &matchup));
            self.send_paper(challenger, serial);
        }
        Ok(self.paper(realm, serial).unwrap_or_default().into())
    }

    /// Declines or withdraws a challenge. Nobody can call off a game that has been reported.
    pub(super) fn call_off(&mut self, realm: RealmId, serial: u32) -> Answer {
        let (game, other) = self.pending_game(realm, serial)?;
        let (by, rival) = (self.realm_name(realm), self.realm_name(other));
        if game.claim.is_some() {
            return refuse(SideGameRefusal::ResultOpen(rival));
        }
        self.setup.side_games.open.remove(&serial);
        let declined = !game.accepted && realm == game.against;
        let text = String::from(SideGameNotice::CalledOff { by, other: rival, declined });
        self.tell(other, Message { lasting: true, ..Message::new(&text) });
        if game.accepted {
            self.notice(&text);
        }
        say(text)
    }

    /// Drops the games that can no longer be played, and names each that both had agreed to or one had reported.
    pub(super) fn drop_lapsed_games(&mut self) {
        let (world, turn, over) = (&self.state.world, self.state.turn, self.phase() == Phase::Over);
        if self.setup.status == Status::Over && !over {
            return;
        }
        let has_lapsed = |game: &PendingGame| {
            let gone = |realm: RealmId| world.realms.get(realm.index()).is_none_or(|realm| realm.out);
            let stale = game.claim.is_none() && turn >= game.turn.saturating_add(TURNS_TO_PLAY);
            let barred = !self.rules.club.side_games.are_on() || world.team_mates(game.by, game.against);
            over || stale || barred || gone(game.by) || gone(game.against)
        };
        let lapsed: Vec<_> = self.setup.side_games.open.extract_if(.., |_, game| has_lapsed(game)).collect();
        for (_, game) in lapsed.into_iter().filter(|(_, game)| game.accepted || game.claim.is_some()) {
            let sides = [game.by, game.against].map(|realm| self.realm_name(realm));
            self.notice(SideGameNotice::Lapsed { sides, reported: game.claim.is_some() });
        }
    }

    /// As a phase closes: computer rulers with no orders to give play each other, and on the last turn every result
    /// that silence would confirm stands. An organiser's own does not, since they can bring the deadline forward.
    pub fn finish_side_games(&mut self) -> Result<(), Refused> {
        let mut computers = self.state.world.living();
        computers.retain(|&realm| {
            self.is_computer(realm) && self.rules.club.side_games.are_on() && !self.rules.has_orders()
        });
        let dice = self.setup.seals.secret.derive("rulers");
        while let Some(game) = computer_game(&self.rules, &self.state, &computers, &dice) {
            self.apply([game])?;
        }
        let open = self.setup.side_games.open.iter().filter(|_| self.rules.is_last_turn(self.state.turn));
        let organises = |realm| self.setup.seat(realm).players.iter().any(|user| self.setup.organisers.contains(user));
        let stands =
            |game: &PendingGame| game.stands_unanswered() && game.claim.iter().all(|it| !organises(it.reporter));
        let standing: Vec<_> = open.filter(|(_, game)| stands(game)).map(|(&serial, _)| serial).collect();
        standing.into_iter().try_for_each(|serial| self.time_is_up(serial))
    }
}
