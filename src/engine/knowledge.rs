//! What each realm has in sight, and what it remembers of the rest.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::deals::Bond;
use super::ids::{ForceId, MOST_REALMS, RealmId, TerritoryId};
use super::rulebook::{Fog, Rules};
use super::sorted_map::{self, SortedMap};
use super::state::State;
use super::world::{Force, Land, Place, World};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(super) struct Knowledge {
    /// Each territory as it was last seen, and on which turn.
    #[serde(with = "sorted_map")]
    #[schemars(with = "BTreeMap<TerritoryId, (u32, Land)>")]
    pub lands: SortedMap<TerritoryId, (u32, Land)>,
    /// Each foreign force where it was last seen, until that place is seen again.
    #[serde(with = "sorted_map")]
    #[schemars(with = "BTreeMap<ForceId, Trace>")]
    pub forces: SortedMap<ForceId, Trace>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(super) struct Trace {
    pub turn: u32,
    pub at: TerritoryId,
    pub fortified: bool,
    pub inside: bool,
    pub aboard: bool,
}

impl Trace {
    pub fn of(force: &Force, turn: u32) -> Option<Self> {
        let (inside, aboard) = (matches!(force.place, Place::Inside(_)), force.carrier().is_some());
        Some(Self { turn, at: force.at()?, fortified: force.fortified, inside, aboard })
    }
}

/// The territories that are in sight, as a mark for each of the map's.
pub(super) struct Seen(Vec<bool>);

impl Seen {
    pub fn all(state: &State) -> Self {
        Self(vec![true; state.world.lands.len()])
    }

    pub fn none(state: &State) -> Self {
        Self(vec![false; state.world.lands.len()])
    }

    fn add(&mut self, at: TerritoryId) {
        self.0[at.index()] = true;
    }

    pub fn contains(&self, at: TerritoryId) -> bool {
        self.0[at.index()]
    }

    pub fn iter(&self) -> impl Iterator<Item = TerritoryId> + '_ {
        self.0.iter().zip(0..).filter(|(seen, _)| **seen).map(|(_, index)| TerritoryId(index))
    }
}

/// For each territory, the realms that see it with their own eyes, as a bit for each.
struct Watchers(Vec<u64>);

const _: () = assert!(MOST_REALMS <= u64::BITS as usize);

/// None for the neutrals.
fn bit(realm: RealmId) -> u64 {
    1u64.checked_shl(realm.0.into()).unwrap_or(0)
}

/// A realm, and those that share their maps with it.
fn informants(world: &World, realm: RealmId) -> u64 {
    let is_alone = world.deals.is_empty() && world.realms.iter().all(|it| it.team.is_none() && it.allies.is_empty());
    if is_alone {
        return bit(realm);
    }
    world.realm_ids().filter(|&other| world.grants(other, realm, Bond::Sight)).map(bit).sum()
}

impl Watchers {
    /// A realm sees the territories in and next to its land and forces, and one further from a lookout.
    fn of(rules: &Rules, state: &State, realms: u64) -> Self {
        let world = &state.world;
        let mut present: Vec<_> = world.lands.iter().map(|land| land.owner.map_or(0, bit) & realms).collect();
        let mut watchers = vec![0; present.len()];
        for realm in world.realm_ids().filter(|&realm| bit(realm) & realms != 0) {
            let lookouts = rules.mechanics.gather(|mechanic| mechanic.lookouts(state, realm));
            world.forces_of(realm).filter_map(Force::at).for_each(|at| present[at.index()] |= bit(realm));
            for at in lookouts.into_iter().flat_map(|lookout| rules.map.neighbours(lookout)) {
                present[at.index()] |= bit(realm);
            }
            for at in rules.mechanics.gather(|mechanic| mechanic.watches(rules, state, realm)) {
                watchers[at.index()] |= bit(realm);
            }
        }
        for (at, here) in rules.map.ids().zip(present).filter(|&(_, here)| here != 0) {
            watchers[at.index()] |= here;
            rules.map.neighbours(at).for_each(|near| watchers[near.index()] |= here);
        }
        Self(watchers)
    }

    fn seen_by(&self, realms: u64) -> Seen {
        Seen(self.0.iter().map(|watchers| watchers & realms != 0).collect())
    }
}

/// The territories that a realm sees, or is shown by others.
pub(super) fn sight(rules: &Rules, state: &State, realm: RealmId) -> Seen {
    let informants = informants(&state.world, realm);
    Watchers::of(rules, state, informants).seen_by(informants)
}

pub(super) fn remember(rules: &Rules, state: &mut State) {
    if rules.fog != Fog::Open {
        let (traces, watchers) = (traces(state), Watchers::of(rules, state, u64::MAX));
        for realm in state.world.living() {
            note(state, realm, &watchers.seen_by(informants(&state.world, realm)), &traces);
        }
    }
}

/// A realm sees one territory as it is now, as when it loses it.
pub(super) fn glimpse(state: &mut State, realm: RealmId, at: TerritoryId) {
    let mut seen = Seen::none(state);
    seen.add(at);
    note(state, realm, &seen, &traces(state));
}

fn traces(state: &State) -> Vec<(ForceId, Trace)> {
    let mut traces = Vec::with_capacity(state.world.forces.len());
    traces.extend(state.world.forces.values().filter_map(|force| Some((force.id, Trace::of(force, state.turn)?))));
    traces
}

fn note(state: &mut State, realm: RealmId, seen: &Seen, traces: &[(ForceId, Trace)]) {
    let (world, turn) = (&state.world, state.turn);
    let knowledge = &mut state.knowledge[realm.index()];
    // Most of what is in sight was seen before, and a walk through it is quicker than a search for each.
    let mut fresh = Seen(seen.0.clone());
    for (&at, memory) in knowledge.lands.iter_mut().filter(|(at, _)| seen.contains(**at)) {
        (*memory, fresh.0[at.index()]) = ((turn, world[at]), false);
    }
    if fresh.0.iter().fold(false, |any, is_fresh| any | is_fresh) {
        for at in fresh.iter() {
            knowledge.lands.insert(at, (turn, world[at]));
        }
    }
    knowledge.forces.retain(|id, trace| !seen.contains(trace.at) && !world[id.realm].out);
    for &(id, trace) in traces.iter().filter(|(id, trace)| seen.contains(trace.at) && id.realm != realm) {
        knowledge.forces.insert(id, trace);
    }
}
