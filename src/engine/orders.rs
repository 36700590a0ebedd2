//! What a realm tells its forces to do.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::decisions::Word;
use super::ids::{ForceId, RealmId, TerritoryId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verb {
    #[default]
    Hold,
    Move,
    Fortify,
    Scout,
    Raze,
    Recover,
    Load,
    Unload,
    Attack,
    BuildBridge,
    BuildRoad,
    Explore,
}

impl Verb {
    pub const ALL: [Self; 12] = [
        Self::Hold,
        Self::Move,
        Self::Fortify,
        Self::Scout,
        Self::Raze,
        Self::Recover,
        Self::Load,
        Self::Unload,
        Self::Attack,
        Self::BuildBridge,
        Self::BuildRoad,
        Self::Explore,
    ];

    /// As players type it.
    pub fn id(self) -> &'static str {
        match self {
            Self::Hold => "hold",
            Self::Move => "move",
            Self::Fortify => "fortify",
            Self::Scout => "scout",
            Self::Raze => "raze",
            Self::Recover => "recover",
            Self::Load => "load",
            Self::Unload => "unload",
            Self::Attack => "attack",
            Self::BuildBridge => "build-bridge",
            Self::BuildRoad => "build-road",
            Self::Explore => "explore",
        }
    }
}

/// The default is to hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Order {
    pub verb: Verb,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<TerritoryId>,
    /// The territory passed through, on a move of two steps.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub via: Option<TerritoryId>,
    /// An answer given in advance to a question that the order may raise, such as "assault or starve?".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan: Option<Word>,
}

impl Order {
    pub fn new(verb: Verb) -> Self {
        Self { verb, ..Self::default() }
    }

    pub fn toward(verb: Verb, to: TerritoryId) -> Self {
        Self { to: Some(to), ..Self::new(verb) }
    }

    /// The territories that the force would enter, in order.
    pub fn path(&self) -> Vec<TerritoryId> {
        if self.verb == Verb::Scout { Vec::new() } else { self.via.into_iter().chain(self.to).collect() }
    }
}

/// An order of the realm as a whole, which uses up no force's turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decree {
    /// Sends a territory's troops to this banner.
    Assign { from: TerritoryId, banner: ForceId },
    /// Ends an alliance as the orders are carried out.
    Break(RealmId),
    /// Lets an ally go first wherever both head for one territory.
    GiveWay(RealmId),
}

/// One line of a sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instruction {
    Order(ForceId, Order),
    Decree(Decree),
}

/// A realm's orders for one turn. A force that is not on it holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sheet {
    pub orders: BTreeMap<ForceId, Order>,
    pub decrees: BTreeSet<Decree>,
}

impl Sheet {
    /// Adds a line, in place of any that it contradicts.
    pub fn write(&mut self, instruction: Instruction) {
        match instruction {
            Instruction::Order(force, order) => drop(self.orders.insert(force, order)),
            Instruction::Decree(decree) => {
                if let Decree::Assign { from, .. } = decree {
                    self.decrees.retain(|old| !matches!(old, Decree::Assign { from: same, .. } if *same == from));
                }
                self.decrees.insert(decree);
            }
        }
    }

    pub fn order(&self, force: ForceId) -> Order {
        self.orders.get(&force).copied().unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.orders.is_empty() && self.decrees.is_empty()
    }
}
