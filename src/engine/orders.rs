//! What a realm tells its forces to do.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::decisions::Word;
pub use super::decrees::Decree;
use super::ids::{ForceId, RealmId, TerritoryId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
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
    ForceMarch,
    ScoutTerrain,
    Take,
    Reorganize,
    Transfer,
    Annex,
    Join,
    Split,
    Sail,
    Voyage,
}

impl Verb {
    pub const ALL: [Self; 22] = [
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
        Self::ForceMarch,
        Self::ScoutTerrain,
        Self::Take,
        Self::Reorganize,
        Self::Transfer,
        Self::Annex,
        Self::Join,
        Self::Split,
        Self::Sail,
        Self::Voyage,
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
            Self::ForceMarch => "force-march",
            Self::ScoutTerrain => "scout-terrain",
            Self::Take => "take",
            Self::Reorganize => "reorganize",
            Self::Transfer => "transfer",
            Self::Annex => "annex",
            Self::Join => "join",
            Self::Split => "split",
            Self::Sail => "sail",
            Self::Voyage => "voyage",
        }
    }

    /// Whether a force goes to the place that the order names, rather than acting on it from where it stands.
    pub fn travels(self) -> bool {
        !matches!(self, Self::Scout | Self::ScoutTerrain | Self::Transfer)
    }
}

/// The default is to hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Order {
    pub verb: Verb,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<TerritoryId>,
    /// The territories passed through, on a move of several steps.
    #[serde(default, skip_serializing_if = "is_direct")]
    pub via: Via,
    /// An answer given in advance to a question that the order may raise, such as "assault or starve?".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan: Option<Word>,
}

/// One fewer than `Order::MOST_STEPS`. An expression for the length crashes rustc 1.95.
type Via = [Option<TerritoryId>; 3];

fn is_direct(via: &Via) -> bool {
    via[0].is_none()
}

impl Order {
    pub const MOST_STEPS: usize = 4;

    /// A move through these territories, to the last of them.
    pub fn along(verb: Verb, path: &[TerritoryId]) -> Self {
        let via = std::array::from_fn(|step| path.get(step).copied().filter(|_| step + 1 < path.len()));
        Self { to: path.last().copied(), via, ..Self::new(verb) }
    }

    pub fn new(verb: Verb) -> Self {
        Self { verb, ..Self::default() }
    }

    pub fn toward(verb: Verb, to: TerritoryId) -> Self {
        Self { to: Some(to), ..Self::new(verb) }
    }

    /// The territories that the force would enter, in order.
    pub fn path(&self) -> Vec<TerritoryId> {
        self.via.into_iter().chain([self.to]).flatten().filter(|_| self.verb.travels()).collect()
    }
}

/// One line of a sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Instruction {
    Order(ForceId, Order),
    Decree(Decree),
}

/// A realm's orders for one turn. A force that is not on it holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Sheet {
    pub orders: BTreeMap<ForceId, Order>,
    pub decrees: BTreeSet<Decree>,
}

impl Sheet {
    /// The realms with which it breaks every deal.
    pub fn breaks(&self) -> BTreeSet<RealmId> {
        self.decrees.iter().filter_map(|it| if let Decree::Break(other) = *it { Some(other) } else { None }).collect()
    }

    /// Adds a line, in place of any that it contradicts.
    pub fn write(&mut self, instruction: Instruction) {
        match instruction {
            // A force has an order or one of a club's actions, but not both.
            Instruction::Order(force, order) => {
                self.decrees.retain(|old| old.in_place_of_order() != Some(force));
                self.orders.insert(force, order);
            }
            Instruction::Decree(decree) => {
                self.orders.retain(|&force, _| decree.in_place_of_order() != Some(force));
                self.decrees.retain(|old| !old.contradicts(decree));
                self.decrees.insert(decree);
            }
        }
    }

    /// Adds lines that were given together. They take the place of any earlier decree that differs only in its amount.
    pub fn revise(&mut self, lines: &[Instruction]) {
        let restates =
            |old: Decree, line| matches!(line, Instruction::Decree(new) if new.with_amount(0) == old.with_amount(0));
        self.decrees.retain(|&old| !lines.iter().any(|&line| restates(old, line)));
        lines.iter().for_each(|&line| self.write(line));
    }

    /// The forces' orders, and then the decrees.
    pub fn lines(&self) -> impl Iterator<Item = Instruction> {
        let orders = self.orders.iter().map(|(&force, &order)| Instruction::Order(force, order));
        orders.chain(self.decrees.iter().copied().map(Instruction::Decree))
    }

    pub fn order(&self, force: ForceId) -> Order {
        self.orders.get(&force).copied().unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.orders.is_empty() && self.decrees.is_empty()
    }
}
