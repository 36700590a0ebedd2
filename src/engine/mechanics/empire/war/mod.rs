//! War on land: how far armies march, how they meet, and what it takes to keep the ground.

pub mod invasion;
pub mod investment;
pub mod mobility;
pub mod occupation;
pub mod paces;
pub mod pairs;
pub mod winter;

use crate::engine::mechanics::ground;
use crate::engine::mechanics::prelude::*;

/// Whether a territory has somewhere for a garrison or an army to hold out.
pub fn has_fort(rules: &Rules, land: &Land) -> bool {
    land.settlement.is_some() || rules.mechanics.invasion.as_ref().is_some_and(|it| it.forts_everywhere)
}

fn inside(world: &World, at: TerritoryId) -> Vec<ForceId> {
    world.forces.values().filter(|force| force.place == Place::Inside(at)).map(|force| force.id).collect()
}

/// Whether anyone is behind a territory's walls.
pub fn manned(world: &World, at: TerritoryId) -> bool {
    world[at].province.garrison > 0 || !inside(world, at).is_empty()
}

/// The realm whose garrison a territory's is.
fn holder(world: &World, at: TerritoryId) -> RealmId {
    world[at].owner.unwrap_or(RealmId::NEUTRAL)
}

/// The armies in the field in a territory that are no friends of its holder.
fn invaders(world: &World, at: TerritoryId) -> Vec<ForceId> {
    ground::foes(world, holder(world, at), at)
}

/// The strongest of some forces. Within a realm the oldest of equals, and between realms a die.
fn foremost(gm: &mut Gm, at: TerritoryId, forces: &[ForceId]) -> Option<ForceId> {
    let mut ranked: Vec<_> = forces.iter().map(|&force| (force, Reverse(gm.state.world[force].points))).collect();
    ranked.sort_by_key(|&(force, rank)| (force.realm, rank));
    ranked.dedup_by_key(|(force, _)| force.realm);
    gm.least("leader", at, ranked)
}

/// Forces leave once this round's battles are over.
fn drive_off(gm: &mut Gm, forces: impl IntoIterator<Item = ForceId>) {
    forces.into_iter().for_each(|force| gm.state.deed(force).leaving = Some(Leaving::Beaten));
    gm.state.another_round = true;
}

/// The territories that suit an army and are the nearest to it, by land if any is, and otherwise as the crow flies.
fn nearest(rules: &Rules, from: TerritoryId, suits: impl Fn(TerritoryId) -> bool) -> Vec<TerritoryId> {
    let mut steps: Vec<_> = rules.map.steps_by_land(from).into_iter().filter(|&(at, _)| suits(at)).collect();
    if steps.is_empty() {
        let reach = pathfinding::prelude::dijkstra_reach(&from, |&at| rules.map.neighbours(at).map(|to| (to, 1)));
        steps = reach.map(|it| (it.node, it.total_cost)).filter(|&(at, _)| suits(at)).collect();
    }
    super::least_of(steps)
}
