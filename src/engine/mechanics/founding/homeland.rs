//! Founding the realms: a capital, the hexes round it, and the first banners.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::engine::gm::{Gm, Handover};
use crate::engine::mechanics::{Feature, Hints, Mechanic, Spec, TableUse};

use crate::engine::ids::TerritoryId;
use crate::engine::map::{Map, Terrain, Territory, Trait};
use crate::engine::state::Stage;
use crate::engine::world::{Land, Settlement, World};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Homeland {
    /// The banners that each realm starts with: one in the capital, then at most one in each hex round it.
    /// It takes 0 to 7.
    banners: u8,
    /// The table that rolls the settlement of a hex round a capital. A terrain with none is barren.
    tables: SettlementTables,
}

/// The table that decides a hex's settlement, for each terrain. A terrain with none is barren.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct SettlementTables(BTreeMap<Terrain, String>);

/// The settlement that the map itself puts in a territory.
pub fn charted(territory: &Territory) -> Option<Settlement> {
    territory.traits.iter().find_map(|site| match site {
        Trait::City => Some(Settlement::City),
        Trait::Castle | Trait::Fortress | Trait::Fort => Some(Settlement::Fortress),
        Trait::Settlement => Some(Settlement::Village),
        _ => None,
    })
}

impl SettlementTables {
    /// On a club's map that names any settlement, none is rolled for.
    pub fn of(&self, map: &Map, at: TerritoryId) -> Option<&str> {
        let named = map.territories.iter().any(|it| !it.traits.is_empty() && charted(it).is_some());
        self.0.get(&map[at].terrain).map(String::as_str).filter(|_| !named)
    }

    pub fn uses(&self) -> Vec<TableUse> {
        self.0.values().map(|name| TableUse::new(name, &["barren", "village", "fortress", "city"])).collect()
    }
}

impl Mechanic for Homeland {
    fn spec(&self) -> Spec {
        Spec {
            provides: &[Feature::Founding],
            fault: (self.banners > 7)
                .then(|| "has at most 7 `banners`: one in the capital, and one in each hex next to it".into()),
            tables: self.tables.uses(),
            ..Spec::default()
        }
    }

    fn plan(&self, stage: Stage, gm: &mut Gm) {
        if stage == Stage::Setup {
            self.found(gm);
        }
        // With no scouting nothing is left to explore, so the map's own settlements stand from the start.
        if matches!(stage, Stage::Setup | Stage::Open) && !gm.rules.mechanics.provides(Feature::Scouting) {
            let map = &gm.rules.map;
            map.ids().filter(|&at| map[at].terrain.is_land()).for_each(|at| open_up(gm, at));
        }
    }
}

impl Hints for Homeland {}

/// Whether a territory has no settlement, not even one of the map's own that has yet to be found.
pub(in crate::engine::mechanics) fn is_bare(map: &Map, world: &World, at: TerritoryId) -> bool {
    world[at].settlement.is_none() && (world[at].explored || charted(&map[at]).is_none())
}

/// Marks land that nobody has scouted as explored, with any settlement that the map puts there.
fn open_up(gm: &mut Gm, at: TerritoryId) {
    let land = &mut gm.state.world[at];
    if !std::mem::replace(&mut land.explored, true) {
        land.settlement = land.settlement.or(charted(&gm.rules.map[at]));
    }
}

impl Homeland {
    fn found(&self, gm: &mut Gm) {
        let map = &gm.rules.map;
        for (realm, &capital) in gm.state.world.realm_ids().zip(&map.starts) {
            let found = |gm: &mut Gm, at, settlement| {
                gm.state.world[at] = Land { settlement, explored: true, ..Land::default() };
                gm.set_owner(at, Some(realm), Handover::Founding);
            };
            gm.state.world[realm].capital = Some(capital);
            found(gm, capital, Some(Settlement::Capital));
            let land: Vec<_> = match map.homelands.get(realm.index()).filter(|_| map.has_owners()) {
                Some(homeland) => homeland.iter().copied().filter(|&at| at != capital).collect(),
                None => map.land_neighbours(capital).collect(),
            };
            for &at in &land {
                let roll = self.tables.of(map, at).map(|table| gm.roll(table, at, 0));
                found(gm, at, roll.map_or(charted(&map[at]), |roll| Settlement::from_outcome(&roll.outcome)));
            }
            for at in std::iter::once(capital).chain(land).take(self.banners.into()) {
                gm.state.world.enlist(realm, gm.rules.book.force, at, gm.rules.banner_points);
            }
        }
    }
}
