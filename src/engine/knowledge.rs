//! What each realm has in sight, and what it remembers of the rest.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::ids::{ForceId, RealmId, TerritoryId};
use super::rulebook::{Fog, Rules};
use super::state::State;
use super::world::{Force, Land, Place};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Knowledge {
    /// Each territory as it was last seen, and on which turn.
    pub lands: BTreeMap<TerritoryId, (u32, Land)>,
    /// Each foreign force where it was last seen, until that place is seen again.
    pub forces: BTreeMap<ForceId, Trace>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

/// The territories in and next to a realm's own and allied territories and forces, and one further from a lookout.
pub(super) fn sight(rules: &Rules, state: &State, realm: RealmId) -> BTreeSet<TerritoryId> {
    let (world, mut seen) = (&state.world, BTreeSet::new());
    for &friend in std::iter::once(&realm).chain(&world[realm].allies) {
        let lands = world.lands_of(friend).map(|(at, _)| at);
        seen.extend(rules.mechanics.active().flat_map(|mechanic| mechanic.watches(rules, state, friend)));
        let lookouts = rules.mechanics.active().flat_map(|mechanic| mechanic.lookouts(state, friend));
        let lands = lands.chain(lookouts.flat_map(|at| rules.map.neighbours(at)));
        for post in lands.chain(world.forces_of(friend).filter_map(Force::at)) {
            seen.insert(post);
            seen.extend(rules.map.neighbours(post));
        }
    }
    seen
}

pub(super) fn remember(rules: &Rules, state: &mut State) {
    if rules.fog != Fog::Open {
        for realm in state.world.living() {
            note(state, realm, &sight(rules, state, realm));
        }
    }
}

/// A realm sees one territory as it is now, as when it loses it.
pub(super) fn glimpse(state: &mut State, realm: RealmId, at: TerritoryId) {
    note(state, realm, &BTreeSet::from([at]));
}

fn note(state: &mut State, realm: RealmId, seen: &BTreeSet<TerritoryId>) {
    let (world, turn) = (&state.world, state.turn);
    let knowledge = &mut state.knowledge[realm.index()];
    knowledge.lands.extend(seen.iter().map(|&at| (at, (turn, world[at]))));
    knowledge.forces.retain(|id, trace| !seen.contains(&trace.at) && !world[id.realm].out);
    let foreign = world.forces.values().filter(|force| force.id.realm != realm);
    let traces = foreign.filter_map(|force| Some((force.id, Trace::of(force, turn)?)));
    knowledge.forces.extend(traces.filter(|(_, trace)| seen.contains(&trace.at)));
}
