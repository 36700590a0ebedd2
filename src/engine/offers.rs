//! The orders that a realm may give. Menus, autocomplete, checks and computer rulers share this one list, and it is
//! made from the realm's view alone.

use super::decisions::Word;
use super::decrees::{Parts, Target};
use super::ids::{ForceId, TerritoryId};
use super::orders::{Decree, Instruction, Order, Sheet};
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
    /// Takes the settlement where the force stands.
    Seize,
    /// Matters only to a roster or on the table.
    Paperwork,
    /// Is allowed only beside a purchase on the same sheet.
    Provisional,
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
    /// Too few troops are left behind to keep the region.
    Ungarrisoned {
        force: ForceId,
        at: TerritoryId,
    },
    /// The force will run on whatever its order, unless it is rallied.
    Fleeing {
        force: ForceId,
    },
}

/// Why a sheet is refused, though each line of it is on offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objection {
    TooDear {
        cost: u32,
        balance: u32,
    },
    /// The decree's amount must be from `least` to `most`, and a multiple of `step`.
    Amount {
        decree: Decree,
        least: u32,
        most: u32,
        step: u32,
    },
    /// The most forces that a realm may have.
    TooMany(usize),
    /// A force that is joining another can do nothing else.
    Merging(ForceId),
    Limit(Limit),
    Own(super::mechanics::own::OwnObjection),
}

nest!(Objection { Limit(Limit) });

/// A count that a sheet would exceed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// Only so many forces may move this turn.
    Moves(usize),
    Army {
        force: ForceId,
        most: u32,
    },
    Garrison {
        at: TerritoryId,
        most: u32,
    },
    /// More would leave a garrison than it has.
    Spare {
        at: TerritoryId,
        has: u32,
    },
    Partners(usize),
    /// The fleet is wanted for one army, and has another task too.
    Ferry(ForceId),
    /// The army gives or takes units, and has another order too.
    Transferring(ForceId),
    /// More would leave the army than it can spare.
    Stripped(ForceId),
    /// The army is too large for its ships, or would outgrow them.
    Berths {
        force: ForceId,
        most: u32,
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
            | Self::Ungarrisoned { force, .. }
            | Self::Fleeing { force }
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
    let mut offers = unsifted_offers(rules, view, force);
    offers.retain(|offer| !is_barred(view, force, offer.order));
    offers
}

fn unsifted_offers(rules: &Rules, view: &View, force: &Force) -> Vec<Offer> {
    let mut offers = Vec::with_capacity(24);
    if force.at().is_some() {
        offers.push(Offer::new(Order::default(), Gist::Wait));
        rules.mechanics.each(|mechanic| mechanic.offer(rules, view, force, &mut offers));
    }
    offers
}

/// A force that waits for a battle can only hold, and no banner enters a territory that is closed.
fn is_barred(view: &View, force: &Force, order: Order) -> bool {
    let is_closed = || order.to.into_iter().chain(order.path()).any(|at| view.is_closed(at));
    order != Order::default() && (force.frozen || (force.id.is_banner() && is_closed()))
}

/// A plan is never a reason to refuse an order: if its question does not come up, it is not used.
pub fn allows(rules: &Rules, view: &View, force: &Force, order: Order) -> bool {
    let order = Order { plan: None, ..order };
    // Any force on the map may hold, so its other offers need not be listed.
    (order == Order::default() && force.at().is_some())
        || (!is_barred(view, force, order) && unsifted_offers(rules, view, force).iter().any(|it| it.order == order))
}

/// One that has an amount is listed for a few, and may be given for any that draws no objection.
pub fn decrees(rules: &Rules, view: &View) -> Vec<Decree> {
    let frozen = |force| view.force(force).is_some_and(|own| own.force.frozen);
    let free = |Parts { force, target, .. }| {
        !force.is_some_and(frozen) && !matches!(target, Some(Target::Force(it)) if frozen(it))
    };
    rules.mechanics.gather(|mechanic| mechanic.decrees(rules, view)).into_iter().filter(|it| free(it.parts())).collect()
}

pub fn price(rules: &Rules, view: &View, line: Instruction) -> u32 {
    rules.mechanics.sum(|mechanic| mechanic.price(rules, view, line))
}

pub fn cost(rules: &Rules, view: &View, sheet: &Sheet) -> u32 {
    sheet.lines().map(|line| price(rules, view, line)).fold(0, u32::saturating_add)
}

/// What the purse would hold once the sheet is paid for.
pub fn left(rules: &Rules, view: &View, sheet: &Sheet) -> u32 {
    view.purse.balance.saturating_sub(cost(rules, view, sheet))
}

/// Why a sheet is refused, if it is.
pub fn objection(rules: &Rules, view: &View, sheet: &Sheet) -> Option<Objection> {
    let (cost, balance) = (cost(rules, view, sheet), view.purse.balance);
    let broken = rules.mechanics.find(|mechanic| mechanic.objection(rules, view, sheet));
    broken.or((cost > balance).then_some(Objection::TooDear { cost, balance }))
}

/// Writes a line on a sheet, unless the sheet would then be refused.
pub fn write(rules: &Rules, view: &View, sheet: &mut Sheet, line: Instruction) -> Result<(), Objection> {
    let mut tried = sheet.clone();
    tried.write(line);
    objection(rules, view, &tried).map_or(Ok(()), Err).map(|()| *sheet = tried)
}

/// Whether a line is worth showing in a menu, beside what is on the sheet already.
pub fn admits(rules: &Rules, view: &View, sheet: &Sheet, line: Instruction) -> bool {
    write(rules, view, &mut sheet.clone(), line).is_ok()
}

pub fn warnings(rules: &Rules, view: &View, sheet: &Sheet) -> Vec<Warning> {
    rules.mechanics.gather(|mechanic| mechanic.warnings(view, sheet))
}
