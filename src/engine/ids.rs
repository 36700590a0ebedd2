//! Stable identifiers. The engine hands them out; players never choose one.
//!
//! Forces and decisions are numbered within their realm, since a shared counter would tell a player how busy the
//! others have been.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const MOST_REALMS: usize = 40;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident($int:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        #[serde(transparent)]
        pub struct $name(pub $int);
    };
}

id!(
    /// A realm's seat, counted from 0.
    RealmId(u8)
);
id!(
    /// A team's place in the campaign's list.
    TeamId(u8)
);
id!(
    /// A territory's position in its map.
    TerritoryId(u16)
);
id!(
    /// Counted from 1 through the campaign. Every battle is announced, so the number is no secret.
    BattleId(u32)
);

id!(
    /// A unit's number within its force, which holds until the list is next changed.
    #[derive(Default)]
    UnitId(u32)
);
id!(
    /// A type of counted unit, by its place in the rulebook's list.
    TroopId(u8)
);
id!(
    /// Counted from 1 by each captor.
    PrisonerId(u32)
);

impl RealmId {
    /// Stands for natives and neutral garrisons as a side in a battle. It has no seat, land or forces.
    pub const NEUTRAL: Self = Self(u8::MAX);

    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl TeamId {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl TerritoryId {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ForceKind {
    #[default]
    Banner,
    /// A banner, where the rules call it an army.
    Army,
    /// Troops with no leader.
    Detachment,
    Fleet,
}

impl ForceKind {
    pub const ALL: [Self; 4] = [Self::Banner, Self::Army, Self::Detachment, Self::Fleet];

    /// As it is typed. No two begin with the same letter.
    pub fn id(self) -> &'static str {
        match self {
            Self::Banner => "banner",
            Self::Army => "army",
            Self::Detachment => "detachment",
            Self::Fleet => "fleet",
        }
    }

    pub fn letter(self) -> &'static str {
        &self.id()[..1]
    }

    pub fn marches(self) -> bool {
        self != Self::Fleet
    }
}

/// Written `0b2` for the first realm's 2nd Banner, so that it can be a JSON key. Numbers are never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
pub struct ForceId {
    pub realm: RealmId,
    pub kind: ForceKind,
    pub number: u16,
}

impl ForceId {
    /// The engine calls any force that marches a banner, whatever its rulebook calls it.
    pub fn is_banner(self) -> bool {
        self.kind.marches()
    }
}

/// By realm, kind and number. As one figure they compare without a branch, and the engine looks forces up constantly.
impl Ord for ForceId {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        let figure = |id: &Self| u32::from(id.realm.0) << 24 | (id.kind as u32) << 16 | u32::from(id.number);
        figure(self).cmp(&figure(other))
    }
}

impl PartialOrd for ForceId {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for ForceId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}{}", self.realm.0, self.kind.letter(), self.number)
    }
}

impl FromStr for ForceId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = |kind: ForceKind| {
            let (realm, number) = text.split_once(kind.letter())?;
            Some(Self { realm: RealmId(realm.parse().ok()?), kind, number: number.parse().ok()? })
        };
        ForceKind::ALL.into_iter().find_map(read).ok_or_else(|| format!("`{text}` is no force id"))
    }
}

impl From<ForceId> for String {
    fn from(id: ForceId) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for ForceId {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct DecisionId {
    pub realm: RealmId,
    pub serial: u32,
}
