//! What a rule does and why, as data: for the engine to carry out, for reports, and for forecasts.

use super::ledger::{Holder, Value};
use super::program::ActionId;
use crate::engine::mechanics::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "OwnChange")]
pub enum Change {
    Counter {
        name: String,
        holder: Holder,
        by: i64,
        now: i64,
    },
    Gold {
        realm: RealmId,
        by: i64,
        now: i64,
    },
    /// For the game at hand, or else the realm's next.
    Points {
        realm: RealmId,
        by: i64,
    },
    Troops {
        force: ForceId,
        by: i64,
    },
    Owner {
        at: TerritoryId,
        to: Option<RealmId>,
    },
    Place {
        at: TerritoryId,
        name: String,
        built: bool,
    },
    Settlement {
        at: TerritoryId,
        kind: Settlement,
        built: bool,
    },
    Raise {
        realm: RealmId,
        at: TerritoryId,
        points: Points,
    },
    Move {
        force: ForceId,
        to: TerritoryId,
    },
    Retreat(ForceId),
    Destroy(ForceId),
    Stop,
    /// The game goes to this realm's side, or is drawn, without being played.
    Settle(Option<RealmId>),
    Win(RealmId),
    Eliminate(RealmId),
    EndAlliance([RealmId; 2]),
    /// With no realm, it is for everyone.
    Say {
        to: Option<RealmId>,
        text: Vec<Piece>,
    },
    /// With no realm, it is for the whole game.
    Note {
        to: Option<RealmId>,
        text: Vec<Piece>,
    },
    /// Only a forecast has these two.
    Game {
        against: Option<RealmId>,
        stakes: Vec<TerritoryId>,
    },
    Roll(String),
}

/// A part of a club's text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "OwnPiece")]
pub enum Piece {
    Words(String),
    Value(Value),
    /// A counter that stands for a row of a table.
    Row(String, i64),
    Hidden,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "OwnWhy")]
pub enum Why {
    Dice { dice: Throw, total: i64 },
    Count(Counted, i64),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "OwnCounted")]
pub enum Counted {
    Territories,
    Forces,
    Place(String),
    Settlement(Settlement),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum OwnFact {
    /// What a rule or an action did that bears on the reader. Land that it gave or took has facts of its own.
    Ruled { rule: String, why: Vec<Why>, changes: Vec<Change>, failed: bool },
    /// The rule was stopped for the rest of the turn.
    RanAway { rule: String, cause: Excess },
    /// As the campaign ends.
    Honoured { award: String, realms: Vec<RealmId>, figure: i64 },
    /// An organiser set a counter, or a place.
    Edited { name: String, holder: Holder, now: Option<i64> },
    /// What the reader picked had left the rule's list by their turn, and they are not asked again.
    PickGone { rule: String },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Excess {
    Work,
    /// Rules set each other off too many times in a row.
    Chain,
    Questions,
}

/// What a club's rules put into a battle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum OwnEffect {
    Stakes(Vec<TerritoryId>),
    /// The battle is at a place of this kind.
    Place(String),
    Points {
        rule: String,
        by: i64,
        why: Vec<Why>,
    },
    Note(Vec<Piece>),
    Settled {
        rule: String,
        winner: Option<RealmId>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct OwnQuestion {
    pub rule: String,
    pub text: Option<Vec<Piece>>,
    /// The first pick went to someone who came earlier.
    pub again: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OwnObjection {
    /// `counter` is its place in the program.
    Short {
        counter: usize,
        cost: i64,
        has: i64,
    },
    TooOften {
        action: ActionId,
        most: u32,
    },
}

nest!(Fact { Own(OwnFact) });
nest!(Effect { Own(OwnEffect) });
nest!(Objection { Own(OwnObjection) });
