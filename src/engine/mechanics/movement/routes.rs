//! Rivers and mountains: when crossing one takes a roll.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::engine::ids::{ForceId, TerritoryId};
use crate::engine::map::BorderKind;
use crate::engine::mechanics::{Hints, Mechanic, Spec, TableUse};
use crate::engine::rulebook::Rules;
use crate::engine::view::View;
use crate::engine::world::{Land, Settlement, World};

pub const TABLE: &str = "route";
pub const FOUND: &str = "route-found";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Routes {}

impl Mechanic for Routes {
    fn spec(&self) -> Spec {
        Spec { tables: vec![TableUse::new(TABLE, &["no-route", FOUND])], detachable: true, ..Spec::default() }
    }
}

impl Hints for Routes {}

/// One side of a border, for the realm that would cross it.
struct Bank {
    land: Land,
    friendly: bool,
}

impl Bank {
    fn town(&self) -> bool {
        self.friendly && self.land.standing().is_some_and(|kind| kind != Settlement::Fortress)
    }

    fn road(&self, rules: &Rules) -> bool {
        let counted = || rules.mechanics.any(|mechanic| mechanic.road_for_friends(&self.land));
        self.land.road || self.town() || (self.friendly && counted())
    }

    fn seen(view: &View, at: TerritoryId) -> Self {
        Self { land: view[at], friendly: view.friendly_land(at) }
    }
}

/// The barrier that a banner must roll to cross, if any.
pub fn barrier(rules: &Rules, world: &World, id: ForceId, from: TerritoryId, to: TerritoryId) -> Option<BorderKind> {
    let banks = [from, to].map(|at| Bank { land: world[at], friendly: world.friendly_land(id.realm, at) });
    judge(rules, rules.map.border(from, to)?, &banks, world[id].came_from == Some(to))
}

/// The same, as far as a realm can foresee it, for a banner that entered `from` out of `came_from`.
pub fn foresee(
    rules: &Rules,
    view: &View,
    came_from: Option<TerritoryId>,
    from: TerritoryId,
    to: TerritoryId,
) -> Option<BorderKind> {
    judge(rules, rules.map.border(from, to)?, &[from, to].map(|at| Bank::seen(view, at)), came_from == Some(to))
}

pub fn has_road(rules: &Rules, view: &View, at: TerritoryId) -> bool {
    Bank::seen(view, at).road(rules)
}

fn judge(rules: &Rules, border: BorderKind, banks: &[Bank; 2], going_back: bool) -> Option<BorderKind> {
    rules.mechanics.routes.as_ref()?;
    let free = match border {
        BorderKind::Open | BorderKind::Pass | BorderKind::SeaRoute | BorderKind::Strait => true,
        BorderKind::River => banks.iter().any(|bank| bank.land.bridge || bank.town()),
        BorderKind::Mountain => {
            going_back
                || banks.iter().any(|bank| bank.friendly && bank.land.has_city())
                || banks.iter().all(|bank| bank.road(rules))
        }
    };
    (!free).then_some(border)
}
