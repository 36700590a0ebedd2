//! Founding the realms: a capital, the hexes round it, and the first banners.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Mechanic, TableUse};
use crate::engine::gm::Gm;

use crate::engine::map::Terrain;
use crate::engine::state::Stage;
use crate::engine::world::{Land, Settlement};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Homeland {
    banners: u8,
    tables: SettlementTables,
}

/// The table that decides a hex's settlement, for each terrain. A terrain with none is barren.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct SettlementTables(BTreeMap<Terrain, String>);

impl SettlementTables {
    pub fn of(&self, terrain: Terrain) -> Option<&str> {
        self.0.get(&terrain).map(String::as_str)
    }

    pub fn uses(&self) -> Vec<TableUse> {
        self.0.values().map(|name| TableUse::new(name, &["barren", "village", "fortress", "city"])).collect()
    }
}

impl Mechanic for Homeland {
    fn tables(&self) -> Vec<TableUse> {
        self.tables.uses()
    }

    fn plan(&self, stage: Stage, gm: &mut Gm) {
        if stage != Stage::Setup {
            return;
        }
        let map = &gm.rules.map;
        for (realm, &capital) in gm.state.world.realm_ids().zip(&map.starts) {
            let own = |settlement| Land { owner: Some(realm), settlement, explored: true, ..Land::default() };
            gm.state.world[realm].capital = Some(capital);
            gm.state.world[capital] = own(Some(Settlement::Capital));
            for at in map.land_neighbours(capital) {
                let roll = self.tables.of(map[at].terrain).map(|table| gm.roll(table, at, 0));
                gm.state.world[at] = own(roll.and_then(|roll| Settlement::from_outcome(&roll.outcome)));
            }
            for at in std::iter::once(capital).chain(map.land_neighbours(capital)).take(self.banners.into()) {
                gm.state.world.enlist(realm, gm.rules.book.force, at, gm.rules.banner_points);
            }
        }
    }
}
