//! A realm with no stronghold is out, and the last one standing wins.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::engine::events::Fact;
use crate::engine::gm::{Gm, Handover};
use crate::engine::ids::{RealmId, TerritoryId};
use crate::engine::mechanics::intrigue::alliances;
use crate::engine::mechanics::{Hints, Mechanic, MechanicId, Spec};
use crate::engine::rulebook::Rules;
use crate::engine::state::{Stage, State};
use crate::engine::world::{Land, Settlement};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Conquest {
    /// The settlements, razed or not, that keep a realm in being.
    strongholds: Vec<Settlement>,
}

impl Mechanic for Conquest {
    fn spec(&self) -> Spec {
        Spec { needs: &[MechanicId::Homeland], ..Spec::default() }
    }

    fn plan(&self, stage: Stage, gm: &mut Gm) {
        for realm in gm.state.world.living().into_iter().filter(|_| stage == Stage::Upkeep) {
            if !gm.state.world.lands_of(realm).any(|(at, land)| self.prize(gm.rules, at, land)) {
                eliminate(gm, realm);
            }
        }
    }

    fn winners(&self, rules: &Rules, state: &State) -> Vec<Vec<RealmId>> {
        survivors(rules, state)
    }

    fn prize(&self, _: &Rules, _: TerritoryId, land: &Land) -> bool {
        land.owner.is_some() && land.settlement.is_some_and(|kind| self.strongholds.contains(&kind))
    }
}

impl Hints for Conquest {}

/// The last realm wins, or the last allies if they are few enough.
pub fn survivors(rules: &Rules, state: &State) -> Vec<Vec<RealmId>> {
    let living = state.world.living();
    Vec::from_iter((living.len() <= 1 || alliances::win_together(rules, &state.world, &living)).then_some(living))
}

pub fn eliminate(gm: &mut Gm, realm: RealmId) {
    if gm.state.awaits_battle(realm) {
        gm.state.club.reprieved.extend((!gm.rules.is_last_turn(gm.state.turn)).then_some(realm));
        return;
    }
    for force in gm.state.world.forces_of(realm).map(|force| force.id).collect::<Vec<_>>() {
        gm.disband(force);
    }
    for at in gm.state.world.lands_of(realm).map(|(at, _)| at).collect::<Vec<_>>() {
        gm.set_owner(at, None, Handover::Fall);
    }
    let world = &mut gm.state.world;
    world.end_deals(|deal| deal.involves(realm));
    for other in &mut world.realms {
        other.allies.remove(&realm);
    }
    world[realm].allies.clear();
    world[realm].out = true;
    gm.announce(Fact::Fell(realm));
}
