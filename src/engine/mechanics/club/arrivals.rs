//! How realms come onto the map: touching at the start, or later as newcomers.

use std::collections::{BTreeMap, BTreeSet};

use pathfinding::prelude::dijkstra_reach;

use super::{ClubFact, ClubInput, newcomer};
use crate::engine::dice::Subject;
use crate::engine::gm::{Gm, Handover};
use crate::engine::ids::{RealmId, TerritoryId};
use crate::engine::knowledge::Knowledge;
use crate::engine::mechanics::founding::homeland;
use crate::engine::mechanics::{Hints, Mechanic};
use crate::engine::state::Stage;
use crate::engine::turn::{Input, Refusal};
use crate::engine::world::Realm;

pub struct Arrivals;

impl Mechanic for Arrivals {
    fn plan(&self, stage: Stage, gm: &mut Gm) {
        let turn = gm.state.turn;
        match stage {
            Stage::Setup => gm.state.club.founding = true,
            Stage::Open if std::mem::take(&mut gm.state.club.founding) => start_quickly(gm),
            // A fallen realm comes back before the count, so that its fall does not end a campaign that has turns left.
            // With no last turn it comes back only after the count, or nobody could ever win.
            Stage::Victory if gm.rules.last_turn.is_some_and(|last| turn < last) => bring_back(gm, |_| true),
            // On the last turn none does, unless only a waiting battle kept it from falling, and coming back, sooner.
            Stage::Victory if gm.rules.is_last_turn(turn) => {
                let reprieved = std::mem::take(&mut gm.state.club.reprieved);
                bring_back(gm, |realm| reprieved.contains(realm));
            }
            Stage::Upkeep if !gm.rules.is_last_turn(turn) => gm.state.club.reprieved.clear(),
            Stage::Open => bring_back(gm, |_| true),
            Stage::Settle if gm.rules.club.second_chance => {
                let world = &gm.state.world;
                gm.state
                    .club
                    .estates
                    .extend(world.living().into_iter().map(|it| (it, newcomer::Estate::of(world, it))));
            }
            Stage::Orders => gm.state.club.board.protected.retain(|_, last| *last >= turn),
            _ => {}
        }
    }

    fn receive(&self, gm: &mut Gm, input: &Input) -> Result<(), Refusal> {
        if let Input::Club(ClubInput::Admit(name)) = input { admit(gm, name) } else { Ok(()) }
    }
}

impl Hints for Arrivals {}

/// Every realm grows toward its nearest rival, a territory each in turn, until all touch. Then its forces go to the
/// front.
fn start_quickly(gm: &mut Gm) {
    const MOST_ROUNDS: usize = 4;
    if !gm.rules.club.quick_start {
        return;
    }
    let (rules, map, realms) = (gm.rules, &gm.rules.map, gm.state.world.living());
    for _ in 0..MOST_ROUNDS {
        let touches = |realm| gm.state.world.lands_of(realm).any(|(at, _)| to_a_rival(gm, realm).get(&at) == Some(&1));
        if realms.iter().all(|&realm| touches(realm)) {
            break;
        }
        let mut waiting = realms.clone();
        while let Some(realm) = gm.pick("quick-start", Subject::default(), &waiting) {
            waiting.retain(|&other| other != realm);
            let (world, steps) = (&gm.state.world, to_a_rival(gm, realm));
            let near: BTreeSet<_> = world.lands_of(realm).flat_map(|(at, _)| map.land_neighbours(at)).collect();
            let free = near
                .into_iter()
                .filter(|&at| world[at].owner.is_none() && is_open(gm, at) && homeland::is_bare(map, world, at));
            let ranked: Vec<_> = free.map(|at| (at, steps.get(&at).copied().unwrap_or(u32::MAX))).collect();
            if let Some(at) = gm.least("quick-start", realm, ranked) {
                gm.state.world[at].explored = true;
                gm.set_owner(at, Some(realm), Handover::Founding);
                rules.mechanics.each(|mechanic| mechanic.granted(rules, &mut gm.state.world[at]));
            }
        }
    }
    for realm in realms {
        let steps = to_a_rival(gm, realm);
        let mut posts: Vec<_> =
            gm.state.world.lands_of(realm).map(|(at, _)| (at, steps.get(&at).copied().unwrap_or(u32::MAX))).collect();
        let led = gm
            .state
            .world
            .forces_of(realm)
            .filter(|force| force.afield().is_some() && force.id.kind == gm.rules.book.force);
        for force in led.map(|force| force.id).collect::<Vec<_>>() {
            let Some(at) = gm.least("quick-start", force, posts.clone()) else { break };
            posts.retain(|post| post.0 != at);
            gm.relocate(force, at);
            gm.state.world[force].came_from = None;
        }
    }
}

/// How many steps each territory is from a rival's.
fn to_a_rival(gm: &Gm, realm: RealmId) -> BTreeMap<TerritoryId, u32> {
    let rivals = || {
        gm.state
            .world
            .lands()
            .filter(|(_, land)| land.owner.is_some_and(|owner| !gm.state.world.team_mates(realm, owner)))
    };
    let onward = |from: &Option<TerritoryId>| match *from {
        None => rivals().map(|(at, _)| (Some(at), 0)).collect::<Vec<_>>(),
        Some(at) => gm.rules.map.land_neighbours(at).map(|to| (Some(to), 1)).collect(),
    };
    dijkstra_reach(&None, onward).filter_map(|step| Some((step.node?, step.total_cost))).collect()
}

/// Land that can be given away without deciding anything.
pub(super) fn is_open(gm: &Gm, at: TerritoryId) -> bool {
    let (rules, world) = (gm.rules, &gm.state.world);
    let vital = rules.mechanics.is_prize(rules, at, &world[at]) || world[at].besieged || gm.state.is_at_stake(at);
    let capital = world.realms.iter().any(|realm| !realm.out && realm.capital == Some(at));
    rules.map[at].terrain.is_habitable()
        && !vital
        && !capital
        && world.forces.values().all(|force| force.at() != Some(at))
}

fn admit(gm: &mut Gm, name: &str) -> Result<(), Refusal> {
    if gm.state.stage != Stage::Orders {
        return Err(Refusal::OrdersClosed);
    }
    let realm = RealmId(gm.state.world.realms.len() as u8);
    gm.state.world.realms.push(Realm { name: name.into(), out: true, ..Realm::default() });
    gm.state.knowledge.push(Knowledge::default());
    newcomer::found(gm, realm, gm.state.turn).ok_or(Refusal::NoRoom)?;
    gm.announce(ClubFact::Arrived { realm, returning: false });
    Ok(())
}

/// A fallen realm comes back if it has a player, and there is room.
fn bring_back(gm: &mut Gm, may_return: impl Fn(&RealmId) -> bool) {
    let (world, absent) = (&gm.state.world, &gm.state.club.absent);
    let fallen =
        world.realm_ids().filter(|realm| gm.rules.club.second_chance && world[*realm].out && !absent.contains(realm));
    for realm in fallen.filter(may_return).collect::<Vec<_>>() {
        if newcomer::found(gm, realm, gm.state.turn + 1).is_some() {
            gm.announce(ClubFact::Arrived { realm, returning: true });
        }
    }
}
