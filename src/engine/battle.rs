//! Battles, from the meeting of two forces to a result.

use serde::{Deserialize, Serialize};

use super::ids::{BattleId, ForceId, RealmId, TerritoryId};
use super::points::{Contribution, Points, total};
use super::rulebook::Rolled;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Battle {
    pub id: BattleId,
    pub at: TerritoryId,
    pub stake: Stake,
    pub scenario: String,
    /// The defender comes first. Each side is another realm.
    pub sides: Vec<Side>,
    pub outcome: Option<Outcome>,
}

/// What the winner gains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stake {
    /// The territory, with any walls in it.
    Ground,
    /// The ground before walls that stay shut: the right to besiege them, or their relief.
    Approach,
    /// The walls, by assault.
    Walls,
    /// The end of a siege, if the besieged win.
    Sally,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Side {
    pub realm: RealmId,
    /// A garrison has none.
    pub force: Option<ForceId>,
    pub points: Vec<Contribution>,
    pub effects: Vec<Effect>,
}

/// Something that the players apply on the table. Every side is told of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effect {
    Rolled(Rolled),
    UnitShort,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    pub verdict: Verdict,
    /// Whether the bot fought it.
    pub quick: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Won(RealmId, Margin),
    Draw,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Margin {
    #[default]
    Minor,
    Solid,
    Massacre,
}

impl Margin {
    pub const ALL: [Self; 3] = [Self::Minor, Self::Solid, Self::Massacre];

    pub fn id(self) -> &'static str {
        match self {
            Self::Minor => "minor",
            Self::Solid => "solid",
            Self::Massacre => "massacre",
        }
    }
}

impl Verdict {
    pub fn winner(self) -> Option<RealmId> {
        if let Self::Won(realm, _) = self { Some(realm) } else { None }
    }
}

impl Stake {
    pub fn in_the_field(self) -> bool {
        matches!(self, Self::Ground | Self::Approach)
    }
}

impl Side {
    pub fn new(realm: RealmId, force: Option<ForceId>) -> Self {
        Self { realm, force, points: Vec::new(), effects: Vec::new() }
    }

    pub fn total(&self) -> Points {
        total(&self.points)
    }
}

impl From<ForceId> for Side {
    fn from(force: ForceId) -> Self {
        Self::new(force.realm, Some(force))
    }
}

impl Battle {
    pub fn side(&self, realm: RealmId) -> Option<&Side> {
        self.sides.iter().find(|side| side.realm == realm)
    }

    pub fn winner(&self) -> Option<RealmId> {
        self.outcome.and_then(|outcome| outcome.verdict.winner())
    }

    pub fn forces(&self) -> impl Iterator<Item = ForceId> + '_ {
        self.sides.iter().filter_map(|side| side.force)
    }
}
