//! The orders that a realm may give. Menus, autocomplete, checks and computer rulers share this one list, and it is
//! made from the realm's view alone.

use super::decisions::Word;
use super::ids::{ForceId, TerritoryId};
use super::orders::{Decree, Order, Sheet};
use super::rulebook::Rules;
use super::view::View;
use super::world::Force;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    pub order: Order,
    pub gist: Gist,
    /// The answers worth giving in advance with it, the default first.
    pub plans: &'static [Word],
}

/// What an order is good for. It is all that a computer ruler needs to know of the mechanic behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gist {
    Wait,
    /// Takes the force to `order.to`.
    Travel,
    /// Gains land or troops without moving.
    Grow,
    /// Makes the realm's land easier to cross.
    Improve,
    Guard,
    /// Destroys something of the realm's own.
    Spoil,
    Embark,
    Disembark,
    /// Seeks battle, at `order.to` if it has one.
    Strike,
}

/// An order that is allowed, but probably not what its giver meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Warning {
    /// A banner of the realm's own is staying in the way.
    Blocked {
        force: ForceId,
        by: ForceId,
        at: TerritoryId,
    },
    /// Two of the realm's banners head for one territory.
    Rivals {
        force: ForceId,
        other: ForceId,
        at: TerritoryId,
    },
    AllyThere {
        force: ForceId,
        at: TerritoryId,
    },
    LiftsSiege {
        force: ForceId,
        at: TerritoryId,
    },
    /// The fleet or banner that the order needs has other orders.
    NoPartner {
        force: ForceId,
    },
}

impl Warning {
    /// The force whose order draws it.
    pub fn force(self) -> ForceId {
        match self {
            Self::Blocked { force, .. }
            | Self::Rivals { force, .. }
            | Self::AllyThere { force, .. }
            | Self::LiftsSiege { force, .. }
            | Self::NoPartner { force } => force,
        }
    }
}

impl Offer {
    pub fn new(order: Order, gist: Gist) -> Self {
        Self { order, gist, plans: &[] }
    }
}

/// Holding comes first. A scattered force has no orders.
pub fn offers(rules: &Rules, view: &View, force: &Force) -> Vec<Offer> {
    let mut offers = Vec::new();
    if force.at().is_some() {
        offers.push(Offer::new(Order::default(), Gist::Wait));
        rules.mechanics.active().for_each(|mechanic| mechanic.offer(rules, view, force, &mut offers));
    }
    offers
}

/// A plan is never a reason to refuse an order: if its question does not come up, it is not used.
pub fn allows(rules: &Rules, view: &View, force: &Force, order: Order) -> bool {
    offers(rules, view, force).iter().any(|offer| offer.order == Order { plan: None, ..order })
}

pub fn decrees(rules: &Rules, view: &View) -> Vec<Decree> {
    rules.mechanics.active().flat_map(|mechanic| mechanic.decrees(view)).collect()
}

pub fn warnings(rules: &Rules, view: &View, sheet: &Sheet) -> Vec<Warning> {
    rules.mechanics.active().flat_map(|mechanic| mechanic.warnings(view, sheet)).collect()
}
