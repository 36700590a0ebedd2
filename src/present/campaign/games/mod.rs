//! Side games, scores, awards and story events.

pub mod awards;
pub mod desk;
pub mod reference;
pub mod scores;
pub mod settings;
pub mod side_games;
pub mod spreadsheets;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::engine::games::GameResult;
use crate::engine::ids::{BattleId, RealmId, TerritoryId};
use crate::present::control::Action;

/// An opponent of `None` is a guest. A `u32` is a pending game's serial, and a `u8` after it is its claim's revision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum GamesAction {
    /// Begins a challenge or a logged game by taps.
    NewGame,
    /// A menu of opponents.
    Opponent(u8),
    /// A menu of places.
    Place(Option<RealmId>, u8),
    Challenge(RealmId, Option<TerritoryId>),
    Dice(RealmId, Option<TerritoryId>),
    Log(Option<RealmId>, Option<TerritoryId>, GameResult),
    Accept(u32),
    CallOff(u32),
    /// For whoever presses it.
    Result(u32, GameResult),
    AddScore(u32),
    Confirm(u32, u8),
    Dispute(u32, u8),
    /// For whoever challenged or first logged it. With none, the game is thrown out.
    Rule(u32, u8, Option<GameResult>),
    /// Adds a score to one's report of a scheduled battle.
    ScoreBattle(BattleId),
    /// Confirms a report that has a score, by its revision.
    ConfirmBattle(BattleId, u8),
    Spreadsheets,
    Events,
    /// A menu of the events that are planned.
    CancelEvent(u8),
    TakeBack(u32, u8),
}

impl GamesAction {
    pub fn replaces(self) -> bool {
        use GamesAction::*;
        !matches!(self, NewGame | AddScore(_) | ScoreBattle(_) | ConfirmBattle(..) | Spreadsheets | Events)
    }

    pub fn opens_form(self) -> bool {
        matches!(self, Self::AddScore(_) | Self::ScoreBattle(_))
    }

    /// A rewind leaves pending games as they are, so it leaves their buttons too.
    pub fn is_about_play(self) -> bool {
        matches!(self, Self::ScoreBattle(_) | Self::ConfirmBattle(..))
    }
}

impl From<GamesAction> for Action {
    fn from(action: GamesAction) -> Self {
        Self::Games(action)
    }
}
