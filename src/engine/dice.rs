//! Keyed dice: each roll is a function of the campaign's secret and of what the roll is for, so neither the order of
//! play nor a restart changes it. docs/dice.md states the method; changing it would break `verify` for old exports.

use std::fmt::{self, Write};
use std::str::FromStr;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::ids::{ForceId, RealmId, TerritoryId};

/// What to throw, such as `2d6+1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
pub struct Throw {
    pub dice: u8,
    pub sides: u64,
    pub plus: i32,
}

impl Throw {
    pub const D6: Self = Self::one(6);
    pub const MOST_DICE: u8 = 100;

    pub const fn one(sides: u64) -> Self {
        Self { dice: 1, sides, plus: 0 }
    }

    pub fn lowest(self) -> i64 {
        i64::from(self.dice) + i64::from(self.plus)
    }

    pub fn highest(self) -> i64 {
        i64::try_from(self.sides).unwrap_or(i64::MAX).saturating_mul(self.dice.into()).saturating_add(self.plus.into())
    }

    pub fn total(self, faces: &[u64]) -> i64 {
        faces.iter().fold(self.plus.into(), |sum: i64, &face| sum.saturating_add_unsigned(face))
    }
}

impl FromStr for Throw {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.to_lowercase();
        let read = || {
            let (dice, rest) = text.split_once('d')?;
            let (sides, plus) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
            let plus = plus.split_at_checked(1).map(|(sign, size)| format!("{sign}{}", size.trim()));
            Some(Self {
                dice: if dice.trim().is_empty() { 1 } else { dice.trim().parse().ok()? },
                sides: if sides.trim() == "%" { 100 } else { sides.trim().parse().ok()? },
                plus: plus.map_or(Some(0), |plus| plus.parse::<i16>().ok())?.into(),
            })
        };
        read()
            .filter(|throw| (1..=Self::MOST_DICE).contains(&throw.dice) && throw.sides > 0)
            .ok_or_else(|| format!("dice are written like d6 or 2d6+1, with at most {} dice", Self::MOST_DICE))
    }
}

impl fmt::Display for Throw {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.dice > 1 {
            write!(f, "{}", self.dice)?;
        }
        write!(f, "d{}", self.sides)?;
        if self.plus == 0 { Ok(()) } else { write!(f, "{:+}", self.plus) }
    }
}

impl From<Throw> for String {
    fn from(throw: Throw) -> Self {
        throw.to_string()
    }
}

impl TryFrom<String> for Throw {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// Who or what a roll is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Subject {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub realm: Option<RealmId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub force: Option<ForceId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<TerritoryId>,
}

impl Subject {
    pub fn at(self, at: TerritoryId) -> Self {
        Self { at: Some(at), ..self }
    }
}

impl From<RealmId> for Subject {
    fn from(realm: RealmId) -> Self {
        Self { realm: Some(realm), ..Self::default() }
    }
}

impl From<ForceId> for Subject {
    fn from(force: ForceId) -> Self {
        Self { force: Some(force), ..force.realm.into() }
    }
}

impl From<TerritoryId> for Subject {
    fn from(at: TerritoryId) -> Self {
        Self::default().at(at)
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.realm.map_or(Ok(()), |realm| write!(f, "{}", realm.0))?;
        f.write_str(",")?;
        self.force.map_or(Ok(()), |force| write!(f, "{force}"))?;
        f.write_str(",")?;
        self.at.map_or(Ok(()), |at| write!(f, "{}", at.0))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Key {
    pub turn: u32,
    pub purpose: String,
    pub subject: Subject,
    /// How many rolls of this turn had the same purpose and subject before.
    pub count: u32,
}

/// A roll as it is recorded, for `verify` to check.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Roll {
    #[serde(flatten)]
    pub key: Key,
    pub throw: Throw,
    pub faces: Vec<u64>,
}

/// A source of rolls: a campaign's secret, or the script of a rule case.
pub trait Dice {
    fn faces(&self, key: &Key, throw: Throw) -> Vec<u64>;
}

/// Throws one after another for one purpose, outside a game's record, and gives the total of each.
pub fn in_turn(dice: &dyn Dice, turn: u32, purpose: &str, subject: Subject) -> impl FnMut(Throw) -> i64 {
    let mut key = Key { turn, purpose: purpose.into(), subject, count: 0 };
    move |throw| {
        let total = throw.total(&dice.faces(&key, throw));
        key.count += 1;
        total
    }
}

/// Has no `Debug`, so that it cannot reach a log.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Secret(
    #[serde(with = "hex")]
    #[schemars(with = "String")]
    pub [u8; 32],
);

impl Secret {
    /// For simulations, transcripts and cases, which must repeat.
    pub fn from_seed(seed: u64) -> Self {
        Self(Sha256::digest(seed.to_le_bytes()).into())
    }

    /// An independent secret for another use, such as the map or free rolls.
    pub fn derive(&self, label: &str) -> Self {
        Self(Sha256::new().chain_update(self.0).chain_update(label).finalize().into())
    }

    /// What is announced at the start: SHA-256 of the secret's bytes, in hexadecimal.
    pub fn fingerprint(&self) -> String {
        hex::encode(Sha256::digest(self.0))
    }
}

impl Dice for Secret {
    fn faces(&self, key: &Key, throw: Throw) -> Vec<u64> {
        let mut label = String::with_capacity(64);
        let _ = write!(label, "roll|{}|{}|{}|{}", key.turn, key.purpose, key.subject, key.count);
        let mut stream = ChaCha8Rng::from_seed(self.derive(&label).0);
        // Draws past the last whole multiple of the sides are thrown away, so that no face is favoured.
        let fair = u64::MAX - u64::MAX % throw.sides;
        let draws = std::iter::repeat_with(|| stream.next_u64()).filter(|&draw| draw < fair);
        draws.map(|draw| draw % throw.sides + 1).take(throw.dice.into()).collect()
    }
}
