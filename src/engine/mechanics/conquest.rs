//! A realm with no city is out, and the last one standing wins.

use serde::{Deserialize, Serialize};

use super::{Mechanic, alliances};
use crate::engine::events::Fact;
use crate::engine::gm::Gm;
use crate::engine::ids::RealmId;
use crate::engine::state::{Stage, Victory};
use crate::engine::world::{Land, Settlement};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Conquest {}

impl Mechanic for Conquest {
    fn needs(&self) -> &'static [&'static str] {
        &["homeland"]
    }

    fn plan(&self, stage: Stage, gm: &mut Gm) {
        match stage {
            Stage::Upkeep => {
                for realm in gm.state.world.living() {
                    if !gm.state.world.lands_of(realm).any(|(_, land)| self.prize(land)) {
                        eliminate(gm, realm);
                    }
                }
            }
            Stage::Victory => {
                let winners = gm.state.world.living();
                if winners.len() == 1 || alliances::win_together(gm.rules, &gm.state.world, &winners) {
                    gm.state.victory = Some(Victory { winners, conquest: true });
                }
            }
            _ => {}
        }
    }

    fn prize(&self, land: &Land) -> bool {
        land.settlement.is_some_and(Settlement::is_city)
    }
}

fn eliminate(gm: &mut Gm, realm: RealmId) {
    for force in gm.state.world.forces_of(realm).map(|force| force.id).collect::<Vec<_>>() {
        gm.disband(force);
    }
    let world = &mut gm.state.world;
    world.lands.iter_mut().filter(|land| land.owner == Some(realm)).for_each(|land| land.owner = None);
    for other in &mut world.realms {
        other.allies.remove(&realm);
    }
    world[realm].allies.clear();
    world[realm].out = true;
    gm.announce(Fact::Fell(realm));
}
