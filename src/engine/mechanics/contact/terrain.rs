//! How the table is laid, and scouting the ground for a say in it.

use crate::engine::mechanics::prelude::*;

const TEXTS: [&str; 2] = ["terrain-pieces", "scouted-terrain"];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct TableTerrain {
    /// How many pieces of terrain each player places.
    pieces: u8,
    /// From this size of the larger army, each player places `large-pieces`.
    large_army: Figure,
    /// How many each places when either side has `large-army` points or more.
    large_pieces: u8,
}

/// The ground that each realm scouted last turn.
pub type Ledger = BTreeSet<(RealmId, TerritoryId)>;

impl Mechanic for TableTerrain {
    fn spec(&self) -> Spec {
        Spec {
            requires: &[Feature::FieldBattles],
            verbs: &[Verb::ScoutTerrain],
            texts: &TEXTS,
            detachable: true,
            ..Spec::default()
        }
    }

    fn offer(&self, rules: &Rules, _: &View, force: &Force, offers: &mut Vec<Offer>) {
        let Some(at) = force.afield() else { return };
        let near = rules.map.land_neighbours(at).map(|to| Order::toward(Verb::ScoutTerrain, to));
        let orders = [Order::new(Verb::ScoutTerrain)].into_iter().chain(near);
        offers.extend(orders.map(|order| Offer::new(order, Gist::Paperwork)));
    }

    fn plan(&self, stage: Stage, gm: &mut Gm) {
        match stage {
            Stage::Engage => {
                for mut battle in std::mem::take(&mut gm.state.battles) {
                    let points = |side: &Side| side.total() + side.forces().map(|it| gm.strength(it)).sum::<Points>();
                    let large = battle.sides.iter().any(|side| points(side) >= gm.rules.points(self.large_army));
                    battle.effects.push(Effect::figure(TEXTS[0], if large { self.large_pieces } else { self.pieces }));
                    for side in &mut battle.sides {
                        let scouted =
                            side.realms().any(|realm| gm.state.mechanics.terrain.contains(&(realm, battle.at)));
                        side.effects.extend(scouted.then(|| Effect::text(TEXTS[1])));
                    }
                    gm.state.battles.push(battle);
                }
            }
            Stage::Settle => {
                gm.state.mechanics.terrain.clear();
                for (force, here) in gm.at_work(Verb::ScoutTerrain, false) {
                    let at = gm.state.order(force).to.unwrap_or(here);
                    gm.state.mechanics.terrain.insert((force.realm, at));
                    gm.tell(force.realm, Fact::Did { force, verb: Verb::ScoutTerrain, at });
                }
            }
            _ => {}
        }
    }
}

impl Hints for TableTerrain {}
