//! An army needs a chain of safe territories to its capital.

use pathfinding::prelude::bfs_reach;

use super::units::{self, Arm, count_arm};
use crate::engine::map::{BorderKind, Terrain};
use crate::engine::mechanics::contact::ground::{self, defended};
use crate::engine::mechanics::economy::seasons::is_winter;
use crate::engine::mechanics::movement::mobility;
use crate::engine::mechanics::prelude::*;
use crate::engine::mechanics::vocabulary::{EmpireFact, EmpireNote, Toll, notes};
use crate::engine::province::Trouble;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct SupplyLines {
    /// The turns that a break costs nothing.
    grace: u8,
    /// The units lost on each turn after those.
    loss: Throw,
    /// Whether an army without supply must make for friendly land, and cannot attack.
    falls_back: bool,
}

/// For each army without supply, how many turns running have opened on it so.
pub type Ledger = BTreeMap<ForceId, u32>;

/// All that is joined to a realm's capital by friendly land, wild land, sea and whatever else is `open`, with no
/// enemy army or revolt on the way, and no enemy warship in a sea zone or at either end of a sea route.
pub fn network(rules: &Rules, world: &World, realm: RealmId, open: impl Fn(&Land) -> bool) -> BTreeSet<TerritoryId> {
    network_short_of(rules, world, realm, open, |_, _| false)
}

/// The same, without crossing any border that is `closed`.
fn network_short_of(
    rules: &Rules,
    world: &World,
    realm: RealmId,
    open: impl Fn(&Land) -> bool,
    closed: impl Fn(TerritoryId, TerritoryId) -> bool,
) -> BTreeSet<TerritoryId> {
    let hostile = world.forces.values().filter(|force| !world.friends(realm, force.id.realm));
    let (armies, watched): (BTreeSet<_>, _) =
        (hostile.filter_map(Force::afield).collect(), watched(rules, world, realm));
    let safe = |at: TerritoryId| match rules.map[at].terrain {
        terrain if terrain.is_sea() => !watched.contains(&at),
        terrain => {
            let ours =
                world.friendly_land(realm, at) || terrain == Terrain::Wild || (terrain.is_land() && open(&world[at]));
            ours && !armies.contains(&at) && !world[at].province.has(Trouble::Revolt)
        }
    };
    let onward = |&from: &TerritoryId| {
        links(rules, &watched, from).filter(|&to| safe(to) && !closed(from, to)).collect::<Vec<_>>()
    };
    world[realm].capital.into_iter().flat_map(|capital| bfs_reach(capital, onward)).collect()
}

/// Where the warships of a realm's enemies lie.
fn watched(rules: &Rules, world: &World, realm: RealmId) -> BTreeSet<TerritoryId> {
    let hostile = world.forces.values().filter(|force| !world.friends(realm, force.id.realm));
    hostile.filter(|force| count_arm(rules, force, Arm::Warship) > 0).filter_map(Force::afloat).collect()
}

/// A territory's neighbours, less those over a sea route that is watched at either end.
fn links<'a>(
    rules: &'a Rules,
    watched: &'a BTreeSet<TerritoryId>,
    from: TerritoryId,
) -> impl Iterator<Item = TerritoryId> + 'a {
    let clear = move |to| !watched.contains(&from) && !watched.contains(&to);
    rules.map[from].borders.iter().filter(move |it| it.kind != BorderKind::SeaRoute || clear(it.to)).map(|it| it.to)
}

pub fn is_cut_off(view: &View, force: ForceId) -> bool {
    notes(view).any(|note| *note == EmpireNote::Unsupplied(force))
}

/// Whether an army that is told nothing else will make for friendly land, if the way is open and it may move.
pub fn seeks_supply(rules: &Rules, view: &View, force: &Force) -> bool {
    let falls_back = rules.mechanics.supply_lines.as_ref().is_some_and(|it| it.falls_back);
    falls_back && is_cut_off(view, force.id) && force.afield().is_some_and(|at| !view.friendly_land(at))
}

impl Mechanic for SupplyLines {
    fn spec(&self) -> Spec {
        Spec { requires: &[Feature::Founding], needs: &[MechanicId::Units], ..Spec::default() }
    }

    fn offer(&self, rules: &Rules, view: &View, force: &Force, offers: &mut Vec<Offer>) {
        let Some(at) = force.at().filter(|_| self.falls_back && is_cut_off(view, force.id)) else { return };
        let home = |from| steps_home(rules, from, |to| view.friendly_land(to));
        offers.retain(|offer| match offer.order.path().last() {
            Some(&to) => {
                view.capital == Some(to) || (!defended(view, to) && (view.friendly_land(to) || home(to) < home(at)))
            }
            None => true,
        });
    }

    fn plan(&self, stage: Stage, gm: &mut Gm) {
        match stage {
            Stage::Orders if !is_winter(gm.rules, gm.state.turn) => self.trace(gm),
            Stage::Orders => gm.state.mechanics.empire.supply.clear(),
            Stage::Prepare if self.falls_back => fall_back(gm),
            _ => {}
        }
    }

    fn reveal(&self, _: &Rules, state: &State, realm: RealmId, notes: &mut Vec<Note>) {
        let cut = state.world.forces_of(realm).filter(|force| state.mechanics.empire.supply.contains_key(&force.id));
        notes.extend(cut.map(|force| Note::from(EmpireNote::Unsupplied(force.id))));
    }
}

impl Hints for SupplyLines {
    fn haven(&self, _: &Rules, view: &View, force: &Force, at: TerritoryId) -> bool {
        is_cut_off(view, force.id) && view.capital == Some(at)
    }
}

impl SupplyLines {
    /// An army in the field draws on the chain from where it stands, or from next door.
    fn trace(&self, gm: &mut Gm) {
        let (rules, before) = (gm.rules, std::mem::take(&mut gm.state.mechanics.empire.supply));
        let mut cut = Vec::new();
        for realm in gm.state.world.living().into_iter().filter(|&realm| gm.state.world[realm].capital.is_some()) {
            let closed = |from, to| rules.mechanics.any(|mechanic| mechanic.bars(rules, &gm.state, from, to));
            let chain = network_short_of(rules, &gm.state.world, realm, |_| false, closed);
            let watched = watched(rules, &gm.state.world, realm);
            let fed = |at| {
                chain.contains(&at) || links(rules, &watched, at).any(|near| chain.contains(&near) && !closed(at, near))
            };
            let hungry = gm.state.world.forces_of(realm).filter(|force| force.afield().is_some_and(|at| !fed(at)));
            cut.extend(hungry.map(|force| force.id));
        }
        for force in cut {
            let turns = before.get(&force).map_or(1, |turns| turns + 1);
            gm.state.mechanics.empire.supply.insert(force, turns);
            if turns <= self.grace.into() {
                gm.tell(force.realm, EmpireFact::CutOff { force });
            } else {
                let roll = (self.loss.sides > 1).then(|| gm.throw("supply", force, self.loss));
                let count = roll.unwrap_or(self.loss.lowest()).try_into().unwrap_or(0);
                units::lose(gm, force, count, Toll::Supply(roll));
            }
        }
    }
}

fn steps_home(rules: &Rules, from: TerritoryId, friendly: impl Fn(TerritoryId) -> bool) -> u32 {
    let steps = rules.map.steps_by_land(from).into_iter();
    steps.filter(|&(at, _)| friendly(at)).map(|(_, steps)| steps).min().unwrap_or(u32::MAX)
}

/// Outside friendly land, an army with no supply and no order steps toward the nearest, if its realm may move it.
fn fall_back(gm: &mut Gm) {
    for (force, at) in gm.state.ordered(Verb::Hold) {
        let (rules, world) = (gm.rules, &gm.state.world);
        let hungry = gm.state.mechanics.empire.supply.contains_key(&force) && world[force].afield().is_some();
        if !hungry || !mobility::has_a_move_left(rules, &gm.state, force.realm) {
            continue;
        }
        let home = |from| steps_home(rules, from, |to| world.friendly_land(force.realm, to));
        let free = |&to: &TerritoryId| !ground::opposed(rules, &gm.state, force.realm, to);
        let nearer: Vec<_> =
            rules.map.land_neighbours(at).filter(free).map(|to| (to, home(to))).filter(|it| it.1 < home(at)).collect();
        if let Some(to) = gm.least("fall-back", force, nearer) {
            let deed = gm.state.deed(force);
            (deed.order, deed.path, deed.conduct) = (Order::toward(Verb::Move, to), vec![to], Conduct::Stayed);
            gm.tell(force.realm, EmpireFact::FallsBack { force, to });
        }
    }
}
