//! Moving fleets, and the armies that sail in them. One order to the army moves both.

use super::{capacity, has_zones, hostile_fleets, is_fighting, is_port, waters};
use crate::engine::events::Setback;
use crate::engine::map::{BorderKind, Terrain};
use crate::engine::mechanics::economy::purchases::{builds_transports, forces_after};
use crate::engine::mechanics::movement::march::Traffic;
use crate::engine::mechanics::movement::ways;
use crate::engine::mechanics::prelude::*;
use crate::engine::mechanics::sieges::investment::LOSS;
use crate::engine::mechanics::troops::units;
use crate::engine::mechanics::vocabulary::{EmpireFact, Toll, edicts};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Shipping {
    /// A coast, a zone or a landing costs one. A sea route costs all.
    points: std::num::NonZeroU8,
    /// Whether a fleet follows only friendly coasts.
    #[serde(default)]
    own_coasts: bool,
    /// Without it, only transports do.
    #[serde(default)]
    pub warships_carry: bool,
    /// Rough seas, which end a fleet's move and may sink ships. Without it, they are like any other.
    rough: Option<Rough>,
}

/// Rough seas stop a fleet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Rough {
    /// The movement points that entering a rough sea costs on top of one.
    extra: u8,
    /// It rolls for losses on a d6 of this or less.
    tests_on: u8,
}

/// This turn's landings: for each army, its fleet and the shore that it makes for.
pub type Ledger = BTreeMap<ForceId, (ForceId, TerritoryId)>;

/// The empty fleets of an army's realm that lie at or off its territory.
fn moorings<'a>(
    rules: &Rules,
    own: impl Iterator<Item = &'a Force> + Clone,
    at: TerritoryId,
) -> impl Iterator<Item = &'a Force> {
    let near = move |fleet: &&Force| !fleet.frozen && fleet.afloat().is_some_and(|there| lies_off(rules, there, at));
    own.clone().filter(near).filter(move |fleet| own.clone().all(|other| other.carrier() != Some(fleet.id)))
}

/// The fleet that an army is aboard, or else the first of its realm's that lies at or off its territory, empty and
/// large enough.
pub fn carrier<'a>(rules: &Rules, own: impl Iterator<Item = &'a Force> + Clone, army: &Force) -> Option<&'a Force> {
    let Some(at) = army.afield() else { return own.into_iter().find(|fleet| army.carrier() == Some(fleet.id)) };
    let ready = moorings(rules, own, at).filter(|fleet| capacity(rules, fleet) >= army.points);
    ready.min_by_key(|fleet| fleet.afloat() != Some(at))
}

/// Where an army's fleet lies, and the gist of an order that needs it. Ships that are built this turn can sail this
/// turn, so an army at a shipyard has a provisional fleet there.
pub(super) fn berth(rules: &Rules, view: &View, army: &Force, gist: Gist) -> Option<(TerritoryId, Gist)> {
    let lying = carrier(rules, view.forces.iter().map(|own| &own.force), army).and_then(Force::afloat);
    let yard = || army.afield().filter(|&at| is_port(rules, at) && builds_transports(rules, view, at));
    lying.map(|at| (at, gist)).or_else(|| Some((yard()?, Gist::Provisional)))
}

/// The army whose order takes a fleet with it.
pub fn passenger(rules: &Rules, view: &View, sheet: &Sheet, fleet: ForceId) -> Option<ForceId> {
    let forces = forces_after(rules, view, edicts(sheet));
    let mut sailing = forces.iter().filter(|army| sheet.order(army.id).verb == Verb::Sail);
    Some(sailing.find(|army| carrier(rules, forces.iter(), army).is_some_and(|it| it.id == fleet))?.id)
}

impl Mechanic for Shipping {
    fn spec(&self) -> Spec {
        Spec {
            needs: &[MechanicId::Units, MechanicId::March, MechanicId::SeaBattles],
            verbs: &[Verb::Sail, Verb::Unload],
            tables: self.rough.iter().map(|_| TableUse::new(LOSS, &[])).collect(),
            ..Spec::default()
        }
    }

    fn offer(&self, rules: &Rules, view: &View, force: &Force, offers: &mut Vec<Offer>) {
        let (verb, start) = match force.id.is_banner() {
            true => (Verb::Sail, berth(rules, view, force, Gist::Travel)),
            false => (Verb::Move, force.afloat().map(|at| (at, Gist::Travel))),
        };
        let Some((from, gist)) = start else { return };
        let ways = ways(from, self.points.get().into(), |way| self.onward(rules, view, way, force.id.is_banner()));
        // An army has no need of ships to go next door.
        let walks =
            |to| force.afield().is_some_and(|at| at == to || rules.map.land_neighbours(at).any(|near| near == to));
        let ways = ways.iter().filter(|way| !way.last().is_some_and(|&to| walks(to)));
        offers.extend(ways.map(|way| Offer::new(Order::along(verb, way), gist)));
        if force.carrier().is_some() && rules.map[from].terrain.is_land() {
            offers.push(Offer::new(Order::new(Verb::Unload), Gist::Disembark));
        }
    }

    fn objection(&self, rules: &Rules, view: &View, sheet: &Sheet) -> Option<Objection> {
        let needs_ships = |order: &Order| matches!(order.verb, Verb::Sail | Verb::Load | Verb::Unload);
        if !sheet.orders.values().any(needs_ships) {
            return None;
        }
        let (forces, mut taken) = (forces_after(rules, view, edicts(sheet)), BTreeSet::new());
        forces.iter().filter(|army| army.at().is_some() && needs_ships(&sheet.order(army.id))).find_map(|army| {
            let too_few = |most| Some(Limit::Berths { force: army.id, most }.into());
            let Some(fleet) = carrier(rules, forces.iter(), army) else {
                let berths = moorings(rules, forces.iter(), army.afield()?).map(|fleet| capacity(rules, fleet));
                return too_few(berths.max().unwrap_or(0));
            };
            let (verb, task) = (sheet.order(army.id).verb, sheet.order(fleet.id).verb);
            if !taken.insert(fleet.id) || (verb != Verb::Load && task != Verb::Hold) {
                return Some(Limit::Ferry(fleet.id).into());
            }
            Some(capacity(rules, fleet)).filter(|&most| army.points > most).and_then(too_few)
        })
    }

    fn plan(&self, stage: Stage, gm: &mut Gm) {
        match stage {
            Stage::Prepare => embark(gm),
            Stage::Move(step) => self.take_step(gm, step),
            Stage::Contact | Stage::Pursuit if !is_fighting(&gm.state) => land(gm),
            Stage::Retreat => reembark(gm),
            _ => {}
        }
    }
}

impl Hints for Shipping {
    /// For an army a crossing takes longer, since its ships must be found first.
    fn steps(&self, rules: &Rules, view: &View, kind: ForceKind, from: TerritoryId, steps: &mut Vec<Leg>) {
        if kind.marches() {
            steps.extend(rules.map.sea_routes(from).map(|to| Leg { to, time: 2 * Leg::TURN }));
        } else {
            steps.extend(
                self.onward(rules, view, &[from], false).into_iter().map(|(to, _)| Leg { to, time: Leg::TURN }),
            );
        }
    }
}

impl Shipping {
    /// The next steps of a fleet that has come this way, and what each costs.
    fn onward(&self, rules: &Rules, view: &View, way: &[TerritoryId], landing: bool) -> Vec<(TerritoryId, u32)> {
        let (map, from) = (&rules.map, way[way.len() - 1]);
        let rough = |at: TerritoryId| self.rough.as_ref().filter(|_| map[at].terrain == Terrain::RoughSea);
        if way.len() > 1 && (rough(from).is_some() || (map[from].terrain.is_land() && has_zones(rules))) {
            return Vec::new();
        }
        let cost = |to: TerritoryId| match () {
            () if map[to].terrain.is_sea() => Some(1 + rough(to).map_or(0, |rough| u32::from(rough.extra))),
            () if map[from].terrain.is_sea() => {
                (landing || (is_port(rules, to) && view.friendly_land(to))).then_some(1)
            }
            () if map.border(from, to) == Some(BorderKind::SeaRoute) => Some(self.points.get().into()),
            () => (!self.own_coasts || view.friendly_land(to)).then_some(1),
        };
        waters(rules, from).filter_map(|to| Some((to, cost(to)?))).collect()
    }

    /// Fleets that would pass each other on a route roll off, and meet where the loser lies.
    fn take_step(&self, gm: &mut Gm, step: u8) {
        let mut traffic = Traffic::gather(gm, |force| !force.is_banner());
        let met = |force: ForceId, at| step > 1 && hostile_fleets(&gm.state.world, force.realm, at).next().is_some();
        let stopped = traffic.0.iter().filter(|(force, stride)| stride.from.is_some_and(|at| met(**force, at)));
        stopped
            .map(|(&force, _)| force)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|force| traffic.stop(gm, force, Hindrance::MetEnemy));
        traffic.resolve_swaps(gm);
        let tossed = traffic.0.iter().filter(|(_, stride)| gm.rules.map[stride.to].terrain == Terrain::RoughSea);
        let tossed: Vec<_> = tossed.map(|(&fleet, _)| fleet).collect();
        traffic.arrive(gm);
        for fleet in tossed {
            if self.rough.as_ref().is_some_and(|rough| gm.throw("rough-sea", fleet, Throw::D6) <= rough.tests_on.into())
            {
                units::roll_losses(gm, fleet, LOSS, Toll::RoughSea);
            }
        }
    }
}

/// Puts an army aboard its fleet, if it has one and is not there already.
pub fn board(gm: &mut Gm, force: ForceId) -> Option<ForceId> {
    let world = &gm.state.world;
    let own: Vec<_> = world.forces_of(force.realm).collect();
    let Some((fleet, at)) =
        carrier(gm.rules, own.into_iter(), &world[force]).and_then(|fleet| Some((fleet.id, fleet.afloat()?)))
    else {
        gm.tell(force.realm, Fact::Failed { force, verb: Verb::Sail, cause: Setback::NoPartner });
        return None;
    };
    if world[force].carrier().is_none() {
        gm.station(force, Place::Aboard { fleet, at });
        gm.tell(force.realm, EmpireFact::Embarked { force, fleet });
    }
    Some(fleet)
}

/// The fleet takes the army's way as its own, as far as ships can go.
fn embark(gm: &mut Gm) {
    gm.state.mechanics.empire.landings.clear();
    for (force, _) in gm.state.ordered(Verb::Sail) {
        let mut path = std::mem::take(&mut gm.state.deed(force).path);
        let Some((&shore, fleet)) = path.last().and_then(|shore| Some((shore, board(gm, force)?))) else { continue };
        if gm.rules.map[shore].terrain.is_land() {
            gm.state.mechanics.empire.landings.insert(force, (fleet, shore));
            let harbour = is_port(gm.rules, shore) && gm.state.world.friendly_land(force.realm, shore);
            path.truncate(path.len() - usize::from(has_zones(gm.rules) && !harbour));
        }
        let deed = gm.state.deed(fleet);
        (deed.path, deed.conduct) = (path, Conduct::Stayed);
    }
    for (force, at) in gm.state.ordered(Verb::Unload) {
        gm.state.mechanics.empire.landings.extend(gm.state.world[force].carrier().map(|fleet| (force, (fleet, at))));
    }
}

fn lies_off(rules: &Rules, at: TerritoryId, shore: TerritoryId) -> bool {
    at == shore || (rules.map[at].terrain.is_sea() && rules.map.border(at, shore).is_some())
}

/// Armies go ashore where they meant to, and at any friendly coast where their fleet has ended.
fn land(gm: &mut Gm) {
    let aboard = gm.state.world.forces.values().filter(|army| army.carrier().is_some());
    for (force, at) in aboard.filter_map(|army| Some((army.id, army.at()?))).collect::<Vec<_>>() {
        let meant = gm
            .state
            .mechanics
            .empire
            .landings
            .get(&force)
            .map(|&(_, shore)| shore)
            .filter(|&shore| lies_off(gm.rules, at, shore));
        let world = &gm.state.world;
        let home = world.friendly_land(force.realm, at) && !gm.state.mechanics.empire.fronts.contains_key(&at);
        if let Some(shore) = meant.or(home.then_some(at)).filter(|&shore| !gm.state.is_closed(shore, force.realm)) {
            gm.station(force, Place::Field(shore));
            gm.state.world[force].came_from = None;
            gm.state.deed(force).conduct = Conduct::Moved;
            gm.tell(force.realm, Fact::Did { force, verb: Verb::Unload, at: shore });
        }
    }
}

/// An army that is beaten on the turn that it lands goes back to its ships.
fn reembark(gm: &mut Gm) {
    for (force, (fleet, shore)) in gm.state.mechanics.empire.landings.clone() {
        let world = &gm.state.world;
        let ashore = world.forces.get(&force).filter(|army| gm.state.is_leaving(force) && army.afield() == Some(shore));
        let ships =
            ashore.zip(world.forces.get(&fleet)).filter(|(army, ships)| capacity(gm.rules, ships) >= army.points);
        if let Some(at) = ships.and_then(|(_, ships)| ships.afloat()).filter(|&at| lies_off(gm.rules, at, shore)) {
            gm.state.mechanics.empire.landings.remove(&force);
            gm.station(force, Place::Aboard { fleet, at });
            gm.state.deed(force).leaving = None;
            gm.tell(force.realm, EmpireFact::Reembarked { force, fleet });
        }
    }
}
