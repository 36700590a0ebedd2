//! Cities and fortresses: sieges, assaults, sallies and starvation.

mod aftermath;
mod contact;

use std::collections::BTreeMap;

pub(in crate::engine) use contact::Task;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::engine::battle::{Arena, Battle, Side, Stake};
use crate::engine::decisions::Word;
use crate::engine::events::Fact;
use crate::engine::gm::Gm;
use crate::engine::ids::{ForceId, RealmId, TerritoryId};
use crate::engine::mechanics::{Feature, Forecast, Hints, Mechanic, MechanicId, Spec, TableUse};
use crate::engine::offers::{Gist, Offer, Warning};
use crate::engine::orders::Sheet;
use crate::engine::points::{Contribution, Figure, Points, Source};
use crate::engine::rulebook::Rules;
use crate::engine::state::{Stage, State};
use crate::engine::view::{Note, View};
use crate::engine::world::{Force, Land, Place, Settlement, World};

const STARVATION: &str = "siege-starvation";
const ASSAULT: &str = "assault";
const BESIEGE: [Word; 2] = [Word::Siege, Word::Assault];
const SALLY: [Word; 2] = [Word::Stay, Word::Sally];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sieges {
    /// The settlements that have walls, while they are unrazed.
    walled: Vec<Settlement>,
    /// Added to a banner that defends walls.
    walls: Figure,
    /// Defends walls that have no banner. With 0, such walls are taken unopposed.
    garrison: Figure,
    /// Gained by the besieger for each turn of siege.
    engines: Figure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Siege {
    besieger: ForceId,
    /// Whole turns of siege so far.
    turns: u32,
    /// The modifier on starvation rolls.
    hardship: i32,
}

pub type Ledger = BTreeMap<TerritoryId, Siege>;

impl Mechanic for Sieges {
    fn spec(&self) -> Spec {
        Spec {
            provides: &[Feature::Sieges],
            needs: &[MechanicId::Field, MechanicId::Retreat],
            tables: vec![TableUse::new(STARVATION, &["betrayal", "surrender", "hardship", "no-effect"])],
            scenarios: &[ASSAULT],
            ..Spec::default()
        }
    }

    fn offer(&self, rules: &Rules, view: &View, force: &Force, offers: &mut Vec<Offer>) {
        let hostile_walls = |at: TerritoryId| rules.mechanics.walled(&view[at]) && !view.friendly_land(at);
        for offer in offers.iter_mut().filter(|offer| matches!(offer.gist, Gist::Wait | Gist::Travel)) {
            match force.place {
                Place::Inside(_) => offer.plans = &SALLY,
                Place::Field(at) if force.id.is_banner() && hostile_walls(offer.order.to.unwrap_or(at)) => {
                    offer.plans = &BESIEGE;
                }
                _ => {}
            }
        }
    }

    fn warnings(&self, view: &View, sheet: &Sheet) -> Vec<Warning> {
        let leaving = view.forces_on_map().filter(|force| !sheet.order(force.id).path().is_empty());
        let placed = leaving.filter_map(|force| Some((force.id, force.afield()?)));
        placed.filter(|&(_, at)| view[at].besieged).map(|(force, at)| Warning::LiftsSiege { force, at }).collect()
    }

    fn plan(&self, stage: Stage, gm: &mut Gm) {
        match stage {
            Stage::Contact => contact::plan(gm),
            Stage::Aftermath => aftermath::apply_results(gm),
            Stage::Settle => aftermath::count_the_turn(gm),
            // Upkeep may have dissolved a besieger, or put the place's owner out.
            Stage::Open => aftermath::open_gates(gm),
            _ => {}
        }
    }

    fn battle_points(&self, rules: &Rules, state: &State, battle: &Battle, side: &Side) -> Option<Contribution> {
        if battle.stake.arena() == Arena::Walls && side.realm == battle.sides[0].realm {
            return Some(match side.force {
                Some(_) => rules.contribution(self.walls, Source::Walls),
                None => rules.contribution(self.garrison, Source::Garrison),
            });
        }
        let siege = state.mechanics.siege.get(&battle.at).filter(|siege| Some(siege.besieger) == side.force)?;
        (siege.turns > 0).then(|| Contribution { points: self.engines(rules, siege), source: Source::Engines })
    }

    fn walled(&self, land: &Land) -> bool {
        land.standing().is_some_and(|kind| self.walled.contains(&kind))
    }

    fn reveal(&self, rules: &Rules, state: &State, realm: RealmId, notes: &mut Vec<Note>) {
        for (&at, siege) in &state.mechanics.siege {
            let besieger = siege.besieger.realm;
            if besieger == realm || state.world[at].owner == Some(realm) {
                notes.push(Note::Siege { at, besieger, engines: self.engines(rules, siege), hardship: siege.hardship });
            }
        }
    }
}

impl Hints for Sieges {
    /// Walls help only a banner that is already behind them, or an enemy's, which is expected to go there.
    fn forecast(&self, rules: &Rules, view: &View, banner: &Force, at: TerritoryId, forecast: &mut Forecast) {
        let engines = view.notes.iter().find_map(|note| match *note {
            Note::Siege { at: place, engines, .. } if place == at => Some(engines),
            _ => None,
        });
        if !rules.mechanics.walled(&view[at]) {
            return;
        }
        if view.friendly_land(at) {
            forecast.ours += if banner.place == Place::Inside(at) { rules.points(self.walls) } else { 0 };
            forecast.theirs += engines.unwrap_or(0);
        } else {
            let manned = view.seen_at(at).any(|seen| seen.kind.marches() && !seen.aboard);
            forecast.theirs += rules.points(if manned { self.walls } else { self.garrison });
            forecast.ours += engines.filter(|_| banner.at() == Some(at)).unwrap_or(0);
        }
    }
}

impl Sieges {
    fn engines(&self, rules: &Rules, siege: &Siege) -> Points {
        rules.points(self.engines).saturating_mul(siege.turns)
    }
}

fn inside(world: &World, at: TerritoryId) -> Option<ForceId> {
    world.forces.values().find(|force| force.place == Place::Inside(at)).map(|force| force.id)
}

/// The banner behind the walls, if it is on their owner's side.
fn defender_inside(world: &World, at: TerritoryId) -> Option<ForceId> {
    inside(world, at).filter(|banner| world.friendly_land(banner.realm, at))
}

fn tell_both_sides(gm: &mut Gm, at: TerritoryId, besieger: RealmId, fact: &Fact) {
    let world = &gm.state.world;
    let mut told: Vec<_> =
        [Some(besieger), world[at].owner, inside(world, at).map(|id| id.realm)].into_iter().flatten().collect();
    told.sort();
    told.dedup();
    told.into_iter().for_each(|realm| gm.tell(realm, fact.clone()));
}

/// Whether there is neither a banner behind the walls nor a garrison.
fn is_unmanned(gm: &Gm, at: TerritoryId) -> bool {
    let no_garrison = gm.rules.mechanics.siege.as_ref().is_some_and(|it| it.garrison.0 == 0);
    no_garrison && defender_inside(&gm.state.world, at).is_none()
}

/// Begins a siege, unless this banner's is already under way. Walls that nobody holds are simply taken.
fn invest(gm: &mut Gm, at: TerritoryId, besieger: ForceId) {
    if is_unmanned(gm, at) {
        return take(gm, at, besieger.realm);
    }
    let going = gm.state.mechanics.siege.get(&at).is_some_and(|siege| siege.besieger == besieger);
    if let (false, Some(owner)) = (going, gm.state.world[at].owner) {
        gm.state.mechanics.siege.insert(at, Siege { besieger, turns: 0, hardship: 0 });
        gm.state.world[at].besieged = true;
        tell_both_sides(gm, at, besieger.realm, &Fact::SiegeBegan { at, besieger: besieger.realm, owner });
    }
}

fn close(gm: &mut Gm, at: TerritoryId) {
    gm.state.mechanics.siege.remove(&at);
    gm.state.world[at].besieged = false;
}

fn take(gm: &mut Gm, at: TerritoryId, by: RealmId) {
    close(gm, at);
    gm.capture(at, by);
}

/// Ends each siege whose besieger is gone or going, or whose walls are no longer an enemy's.
fn lift_abandoned(gm: &mut Gm) {
    for (at, Siege { besieger, .. }) in gm.state.mechanics.siege.clone() {
        let world = &gm.state.world;
        let present = world.forces.get(&besieger).and_then(Force::afield) == Some(at) && !gm.state.is_leaving(besieger);
        let present = present || gm.state.is_frozen(at);
        if !present || !gm.rules.mechanics.walled(&world[at]) || world.friendly_land(besieger.realm, at) {
            close(gm, at);
            tell_both_sides(gm, at, besieger.realm, &Fact::SiegeEnded { at });
        }
    }
}

fn fight_at_the_walls(gm: &mut Gm, at: TerritoryId, besieger: ForceId, stake: Stake) {
    let world = &gm.state.world;
    let garrison = world[at].owner.map(|owner| Side::new(owner, None));
    if let Some(defender) = defender_inside(world, at).map(Side::from).or(garrison) {
        gm.declare(at, stake, ASSAULT, vec![defender, besieger.into()]);
    }
}

/// The banners in the field at each walled settlement.
fn before_walls(gm: &Gm) -> impl Iterator<Item = (TerritoryId, Vec<ForceId>)> + use<> {
    let world = &gm.state.world;
    world.grouped(|force| force.afield().filter(|&at| gm.rules.mechanics.walled(&world[at]))).into_iter()
}
