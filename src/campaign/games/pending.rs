//! Challenges that are still to be played, and results that are still to be agreed. The engine hears of a game only
//! once it is settled, so a rewind leaves these as they are.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::engine::games::Report;
use crate::engine::ids::{RealmId, TerritoryId};
use crate::time::Time;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PendingGames {
    /// The last serial given. Buttons name a game by its serial.
    last: u32,
    /// Two realms have at most one between them.
    pub open: BTreeMap<u32, PendingGame>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PendingGame {
    /// Whoever challenged, or first logged it.
    pub by: RealmId,
    pub against: RealmId,
    pub place: Option<TerritoryId>,
    /// When it was offered or logged.
    pub turn: u32,
    /// Whether both agreed to it beforehand.
    pub accepted: bool,
    pub claim: Option<GameClaim>,
    /// How many results have been claimed. Confirm names one, so that it cannot confirm another.
    pub revision: u8,
    /// Once any report of it has been disputed, silence no longer counts as consent.
    #[serde(default)]
    pub disputed: bool,
}

/// A result that one side has given, and the other has not confirmed.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GameClaim {
    pub reporter: RealmId,
    /// From the side of the game's `by`.
    pub report: Report,
    pub standing: ClaimStanding,
    /// What the other side reported, if anything. No later report of the reporter's can be rid of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rival: Option<Report>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub enum ClaimStanding {
    /// The other side has until then to answer.
    Asked(Time),
    /// It waits for the other side, or for a ruling.
    Unanswered,
    Disputed,
}

impl PendingGame {
    pub fn new(by: RealmId, against: RealmId, place: Option<TerritoryId>, turn: u32) -> Self {
        Self { by, against, place, turn, accepted: false, claim: None, revision: 0, disputed: false }
    }

    /// The other side, if this realm is in the game.
    pub fn opponent_of(&self, realm: RealmId) -> Option<RealmId> {
        [(self.by, self.against), (self.against, self.by)].into_iter().find(|it| it.0 == realm).map(|it| it.1)
    }

    /// Takes back a realm's report, if that is the claim, and leaves the other side's in its place.
    pub fn take_back(&mut self, realm: RealmId) -> Option<GameClaim> {
        let (other, own) = (self.opponent_of(realm)?, self.claim.take_if(|claim| claim.reporter == realm)?);
        let rivals = |report| GameClaim { reporter: other, report, standing: own.standing, rival: None };
        self.claim = own.rival.clone().map(rivals);
        Some(own)
    }

    pub fn needs_ruling(&self) -> bool {
        self.claim.as_ref().is_some_and(|claim| !matches!(claim.standing, ClaimStanding::Asked(_)))
    }

    /// Silence confirms only the result of a game that both agreed to play, as it was agreed, and never against a
    /// score that the silent side has given.
    pub fn stands_unanswered(&self) -> bool {
        let is_unopposed = |GameClaim { report, rival, .. }: &GameClaim| {
            report.place == self.place && rival.iter().flat_map(|it| it.score).all(|score| report.score == Some(score))
        };
        self.accepted && !self.needs_ruling() && self.claim.as_ref().is_some_and(is_unopposed)
    }

    fn due(&self) -> Option<Time> {
        if let ClaimStanding::Asked(until) = self.claim.as_ref()?.standing { Some(until) } else { None }
    }
}

impl PendingGames {
    /// It takes the place of any between the same two.
    pub fn add(&mut self, game: PendingGame) -> u32 {
        self.open.retain(|_, other| other.opponent_of(game.by) != Some(game.against));
        self.last = self.last.wrapping_add(1);
        self.open.insert(self.last, game);
        self.last
    }

    pub fn between(&self, one: RealmId, other: RealmId) -> Option<(u32, &PendingGame)> {
        self.open.iter().find(|(_, game)| game.opponent_of(one) == Some(other)).map(|(&serial, game)| (serial, game))
    }

    /// The first claim whose time to answer runs out, and when.
    pub fn next_due(&self) -> Option<(Time, u32)> {
        self.open.iter().filter_map(|(&serial, game)| Some((game.due()?, serial))).min()
    }

    /// Gives back time in which nobody could answer.
    pub fn delay(&mut self, span: chrono::TimeDelta) {
        for claim in self.open.values_mut().filter_map(|game| game.claim.as_mut()) {
            if let ClaimStanding::Asked(until) = &mut claim.standing {
                *until += span;
            }
        }
    }

    /// Whether every game is between two of so many realms, as an imported file's must be.
    pub fn are_among(&self, realms: usize) -> bool {
        self.open.values().all(|game| {
            let fits = |claim: &GameClaim| {
                let is_theirs = |it: &Report| (it.by, it.against.realm()) == (game.by, Some(game.against));
                game.opponent_of(claim.reporter).is_some()
                    && is_theirs(&claim.report)
                    && claim.rival.iter().all(is_theirs)
            };
            game.by.index().max(game.against.index()) < realms && game.claim.as_ref().is_none_or(fits)
        })
    }
}
