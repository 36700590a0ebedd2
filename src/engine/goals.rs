//! Marching to a place over several turns. A goal is no rule of the game: it only picks, each turn, one of the moves
//! that are on offer, from its realm's view.

use pathfinding::prelude::dijkstra_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ids::{ForceId, RealmId, TerritoryId};
use super::mechanics::movement::routes;
use super::offers::{self, Gist, Warning};
use super::orders::{Instruction, Order, Sheet, Verb};
use super::rulebook::Rules;
use super::view::View;
use super::world::Force;

/// What a step counts for in choosing a way, and what a crossing that needs a roll and a known enemy add to it.
const STEP: u32 = 2;
const CROSSING: u32 = 1;
const ENEMY: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Goal {
    pub force: ForceId,
    pub to: TerritoryId,
    /// The turn's order, and where the force stood. The goal lasts only while that is the order on the sheet.
    pub turn: u32,
    pub step: Order,
    pub from: TerritoryId,
    /// How many turns running it has got no further.
    pub stalls: u8,
}

/// Why a force has stopped short of its goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// It would have to fight for this territory on the way.
    Enemy(TerritoryId),
    Fought,
    NoWay,
}

/// Whether a force that enters a territory is known to have a fight or a siege there.
pub fn is_contested(rules: &Rules, view: &View, at: TerritoryId) -> bool {
    let is_foe = |realm: RealmId| !view.is_friend(realm);
    view.seen_at(at).any(|seen| seen.is_banner_afield() && is_foe(seen.realm))
        || (view[at].owner.is_some_and(is_foe) && rules.mechanics.walled(&view[at]))
        || (!view.friendly_land(at) && rules.mechanics.defenders(rules, view, at) > 0)
}

/// The move that takes a force nearest to a place, by the easiest way that its realm knows of. `sheet` has the realm's
/// other orders.
pub fn step_toward(rules: &Rules, view: &View, sheet: &Sheet, force: &Force, goal: TerritoryId) -> Option<Order> {
    let here = force.afield().filter(|&here| here != goal && rules.map[goal].terrain.is_land())?;
    let toll = |from, to| {
        let crossing = routes::foresee(rules, view, None, from, to).map_or(0, |_| CROSSING);
        STEP + crossing + if to != goal && is_contested(rules, view, to) { ENEMY } else { 0 }
    };
    // A peace without passage shuts a way for good.
    let ways_in = |to| rules.map.land_neighbours(to).filter(move |_| !view.is_kept_out(to));
    let back = dijkstra_all(&goal, |&to| ways_in(to).map(move |from| (from, toll(from, to))));
    let left = |at| if at == goal { Some(0) } else { back.get(&at).map(|&(_, cost)| cost) };
    let start = left(here)?;
    let rank = |order: Order| {
        let mut tried = sheet.clone();
        offers::write(rules, view, &mut tried, Instruction::Order(force.id, order)).ok()?;
        let is_blocked = offers::warnings(rules, view, &tried).into_iter().any(|warning| match warning {
            Warning::Rivals { force: one, other, .. } => [one, other].contains(&force.id),
            Warning::Blocked { force: it, .. } | Warning::AllyThere { force: it, .. } => it == force.id,
            _ => false,
        });
        let (path, left) = (order.path(), left(order.to?)?);
        let spent: u32 = std::iter::once(&here).chain(&path).zip(&path).map(|(&from, &to)| toll(from, to)).sum();
        // A step aside, to pass a friend, is allowed. One that leads away is not.
        (left <= start).then_some((is_blocked, spent + left, left, order))
    };
    let moves = offers::offers(rules, view, force).into_iter();
    let moves = moves.filter(|offer| offer.gist == Gist::Travel && offer.order.verb == Verb::Move);
    moves.filter_map(|offer| rank(offer.order)).min().map(|(.., order)| order)
}

impl Goal {
    /// Starts a force on its way.
    pub fn set(rules: &Rules, view: &View, sheet: &Sheet, force: &Force, to: TerritoryId) -> Option<Self> {
        let step = step_toward(rules, view, sheet, force, to)?;
        Some(Self { force: force.id, to, turn: view.turn, step, from: force.at()?, stalls: 0 })
    }

    /// The same goal as the next turn opens. `None` once the force has arrived, or has left the map.
    pub fn resume(self, rules: &Rules, view: &View, sheet: &Sheet) -> Option<Result<Self, Halt>> {
        const MOST_STALLS: u8 = 2;
        let force = &view.force(self.force)?.force;
        let here = force.at().filter(|&here| here != self.to)?;
        let stalls = if here == self.from { self.stalls.saturating_add(1) } else { 0 };
        let Some(next) = Self::set(rules, view, sheet, force, self.to).filter(|_| stalls <= MOST_STALLS) else {
            return Some(Err(Halt::NoWay));
        };
        // Its player chose to fight for the goal, and for nothing on the way.
        Some(match next.step.path().into_iter().find(|&at| at != self.to && is_contested(rules, view, at)) {
            Some(at) => Err(Halt::Enemy(at)),
            None => Ok(Self { stalls, ..next }),
        })
    }
}

/// The settlements and other prizes that a force might march on, each with its distance in steps. The nearest
/// come first, but one on which victory turns counts as two steps nearer.
pub fn worth_marching_on(rules: &Rules, view: &View, force: &Force) -> Vec<(TerritoryId, u32)> {
    let is_wanted = |at: TerritoryId| {
        let land = &view[at];
        !view.friendly_land(at) && (land.standing().is_some() || rules.mechanics.is_prize(rules, at, land))
    };
    let places = force.afield().into_iter().flat_map(|here| rules.map.outward(here));
    let mut places: Vec<_> = places.filter(|&(at, steps)| steps > 1 && is_wanted(at)).collect();
    places.sort_by_key(|&(at, steps)| steps + if rules.mechanics.is_prize(rules, at, &view[at]) { 0 } else { 2 });
    places
}
