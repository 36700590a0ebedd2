//! Exploring the map, by scouts or by marching in.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::engine::battle::Effect;
use crate::engine::dice::Subject;
use crate::engine::events::{Fact, Setback};
use crate::engine::gm::Gm;
use crate::engine::ids::{ForceId, RealmId, TerritoryId};
use crate::engine::mechanics::founding::homeland::{SettlementTables, charted};
use crate::engine::mechanics::{Feature, Hints, Mechanic, Spec};
use crate::engine::offers::{Gist, Offer};
use crate::engine::orders::{Order, Verb};
use crate::engine::rulebook::Rules;
use crate::engine::state::Stage;
use crate::engine::view::View;
use crate::engine::world::{Force, Place, Settlement};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scouting {
    /// The table that rolls the settlement of a newly explored hex. A terrain with none is barren.
    tables: SettlementTables,
}

impl Mechanic for Scouting {
    fn spec(&self) -> Spec {
        Spec { provides: &[Feature::Scouting], verbs: &[Verb::Scout], tables: self.tables.uses(), ..Spec::default() }
    }

    fn offer(&self, rules: &Rules, view: &View, force: &Force, offers: &mut Vec<Offer>) {
        let near = matches!(force.place, Place::Field(_)) && force.id.is_banner();
        let near = force.at().filter(|_| near).into_iter().flat_map(|at| rules.map.land_neighbours(at));
        let shore = force.at().filter(|&at| force.carrier().is_some() && rules.map[at].terrain.is_land());
        let unexplored = near.chain(shore).filter(|&at| !view[at].explored);
        offers.extend(unexplored.map(|to| Offer::new(Order::toward(Verb::Scout, to), Gist::Grow)));
    }

    fn plan(&self, stage: Stage, gm: &mut Gm) {
        match stage {
            Stage::Contact => {
                let world = &gm.state.world;
                for (at, banners) in world.grouped(|force| force.afield().filter(|&at| !world[at].explored)) {
                    self.explore(gm, at, &banners);
                }
                self.send_scouts(gm);
            }
            Stage::Engage => {
                let scouts = gm.state.ordered(Verb::Scout);
                for side in gm.state.battles.iter_mut().flat_map(|battle| &mut battle.sides) {
                    if scouts.iter().any(|&(scout, _)| side.force == Some(scout)) {
                        side.effects.push(Effect::UnitShort);
                    }
                }
            }
            _ => {}
        }
    }
}

impl Hints for Scouting {}

impl Scouting {
    fn explore(&self, gm: &mut Gm, at: TerritoryId, finders: &[ForceId]) {
        gm.state.world[at].explored = true;
        let Some(table) = self.tables.of(&gm.rules.map, at) else {
            gm.state.world[at].settlement = charted(&gm.rules.map[at]).or(gm.state.world[at].settlement);
            return;
        };
        let roll = gm.roll(table, Subject::from(finders[0]).at(at), 0);
        gm.state.world[at].settlement = Settlement::from_outcome(&roll.outcome);
        for &finder in finders {
            gm.tell(finder.realm, Fact::Rolled { subject: Subject::from(finder).at(at), roll: roll.clone() });
        }
    }

    fn send_scouts(&self, gm: &mut Gm) {
        let mut claims = BTreeMap::<TerritoryId, BTreeMap<RealmId, Vec<ForceId>>>::new();
        for (force, at) in gm.state.ordered(Verb::Scout) {
            let Some(target) = gm.state.order(force).to else { continue };
            let cause = if gm.state.world[force].carrier().is_some() && at != target {
                Setback::Dislodged
            } else if gm.state.world[target].explored {
                Setback::Entered
            } else {
                claims.entry(target).or_default().entry(force.realm).or_default().push(force);
                continue;
            };
            gm.tell(force.realm, Fact::Failed { force, verb: Verb::Scout, cause });
        }
        for (at, parties) in claims {
            let leaders: Vec<ForceId> = parties.values().map(|scouts| scouts[0]).collect();
            let roll = gm.opposed("claim", &leaders);
            for (index, scouts) in parties.values().enumerate() {
                let (duel, force) = (roll.seen_by(index), scouts[0]);
                if !duel.won {
                    for &force in scouts {
                        gm.tell(
                            force.realm,
                            Fact::Failed { force, verb: Verb::Scout, cause: Setback::Lost(duel.clone()) },
                        );
                    }
                    continue;
                }
                if !duel.rivals.is_empty() {
                    gm.tell(force.realm, Fact::Contested { force, at, duel });
                }
                self.explore(gm, at, scouts);
                gm.capture(at, force.realm);
            }
        }
    }
}
