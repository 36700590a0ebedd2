//! What each realm has in sight, and what it remembers of the rest.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::deals::Bond;
use super::ids::{ForceId, RealmId, TerritoryId};
use super::rulebook::{Fog, Rules};
use super::state::State;
use super::world::{Force, Land, Place};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(super) struct Knowledge {
    /// Each territory as it was last seen, and on which turn.
    pub lands: BTreeMap<TerritoryId, (u32, Land)>,
    /// Each foreign force where it was last seen, until that place is seen again.
    pub forces: BTreeMap<ForceId, Trace>,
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

    /// A territory and its neighbours.
    fn add_round(&mut self, rules: &Rules, at: TerritoryId) {
        self.add(at);
        rules.map.neighbours(at).for_each(|near| self.add(near));
    }

    pub fn contains(&self, at: TerritoryId) -> bool {
        self.0[at.index()]
    }

    pub fn iter(&self) -> impl Iterator<Item = TerritoryId> + '_ {
        self.0.iter().zip(0..).filter(|(seen, _)| **seen).map(|(_, index)| TerritoryId(index))
    }
}

/// The territories in and next to the land and forces of a realm and of those that share their maps with it, and one further from a lookout.
pub(super) fn sight(rules: &Rules, state: &State, realm: RealmId) -> Seen {
    let (world, mut seen) = (&state.world, Seen::none(state));
    for friend in world.realm_ids().filter(|&other| world.grants(other, realm, Bond::Sight)) {
        world.lands_of(friend).for_each(|(at, _)| seen.add_round(rules, at));
        world.forces_of(friend).filter_map(Force::at).for_each(|at| seen.add_round(rules, at));
        for at in rules.mechanics.gather(|mechanic| mechanic.watches(rules, state, friend)) {
            seen.add(at);
        }
        for lookout in rules.mechanics.gather(|mechanic| mechanic.lookouts(state, friend)) {
            rules.map.neighbours(lookout).for_each(|at| seen.add_round(rules, at));
        }
    }
    seen
}

pub(super) fn remember(rules: &Rules, state: &mut State) {
    if rules.fog != Fog::Open {
        let traces = traces(state);
        for realm in state.world.living() {
            note(state, realm, &sight(rules, state, realm), &traces);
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
    state.world.forces.values().filter_map(|force| Some((force.id, Trace::of(force, state.turn)?))).collect()
}

fn note(state: &mut State, realm: RealmId, seen: &Seen, traces: &[(ForceId, Trace)]) {
    let (world, turn) = (&state.world, state.turn);
    let knowledge = &mut state.knowledge[realm.index()];
    // Most of what is in sight was seen before, and a walk through it is quicker than a search for each.
    let mut fresh = Seen(seen.0.clone());
    for (&at, memory) in knowledge.lands.iter_mut().filter(|(at, _)| seen.contains(**at)) {
        (*memory, fresh.0[at.index()]) = ((turn, world[at]), false);
    }
    if fresh.0.contains(&true) {
        knowledge.lands.extend(fresh.iter().map(|at| (at, (turn, world[at]))));
    }
    knowledge.forces.retain(|id, trace| !seen.contains(trace.at) && !world[id.realm].out);
    knowledge.forces.extend(traces.iter().copied().filter(|(id, trace)| seen.contains(trace.at) && id.realm != realm));
}
