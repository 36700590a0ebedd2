//! Upkeep: how many banners a realm may field, and dissolving or raising forces to match.

use std::collections::BTreeMap;
use std::num::NonZeroU8;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::engine::decisions::{Choice, Question};
use crate::engine::events::Fact;
use crate::engine::gm::Gm;
use crate::engine::ids::{DecisionId, ForceId, ForceKind, RealmId, TerritoryId};
use crate::engine::mechanics::sea::fleets;
use crate::engine::mechanics::{Feature, Hints, Mechanic, Spec};
use crate::engine::points::total;
use crate::engine::roster::Unit;
use crate::engine::rulebook::Rules;
use crate::engine::state::{Stage, State};
use crate::engine::view::Note;
use crate::engine::world::{Force, Place, World};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Allowance {
    /// Banners that need no land.
    free: u8,
    /// Unrazed hexes for each further banner, in a campaign begun by 2, 3, 4 … players. The last serves for more.
    hexes_per_banner: Vec<NonZeroU8>,
}

/// Brings every realm's forces of one kind down to their allowances, then up to them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Task {
    kind: ForceKind,
    allowed: BTreeMap<RealmId, usize>,
    asked: Vec<DecisionId>,
}

impl Mechanic for Allowance {
    fn spec(&self) -> Spec {
        Spec { provides: &[Feature::Regathering], requires: &[Feature::Founding], ..Spec::default() }
    }

    fn plan(&self, stage: Stage, gm: &mut Gm) {
        if stage == Stage::Upkeep {
            let world = &gm.state.world;
            let allowed = world.living().into_iter().map(|realm| (realm, self.of(world, realm).0)).collect();
            Task::new(gm.rules.book.force, allowed).run(gm);
        }
    }

    fn reveal(&self, _: &Rules, state: &State, realm: RealmId, notes: &mut Vec<Note>) {
        let (banners, next) = self.of(&state.world, realm);
        notes.push(Note::Allowance { banners, next });
    }
}

impl Hints for Allowance {}

impl Allowance {
    /// The allowance, and the hexes that are lacking for one more.
    fn of(&self, world: &World, realm: RealmId) -> (usize, usize) {
        let step = self.hexes_per_banner.get(world.began.saturating_sub(2)).or(self.hexes_per_banner.last());
        let step = step.map_or(usize::MAX, |step| step.get().into());
        let hexes = world.lands.iter().filter(|land| (land.owner == Some(realm)) & !land.razed).count();
        (usize::from(self.free) + hexes / step, step - hexes % step)
    }
}

impl Task {
    pub fn new(kind: ForceKind, allowed: BTreeMap<RealmId, usize>) -> Self {
        Self { kind, allowed, asked: Vec::new() }
    }

    pub fn run(mut self, gm: &mut Gm) {
        for asked in std::mem::take(&mut self.asked) {
            if let Some(Choice::Force(force)) = gm.choice(asked) {
                self.dissolve(gm, force);
            }
        }
        self.asked = self.allowed.keys().filter_map(|&realm| self.shed(gm, realm)).collect();
        if !self.asked.is_empty() {
            return gm.then(self);
        }
        for (&realm, &allowed) in &self.allowed {
            self.raise(gm, realm, allowed);
        }
    }

    fn forces<'a>(&self, gm: &'a Gm, realm: RealmId) -> impl Iterator<Item = &'a Force> + use<'a> {
        let kind = self.kind;
        gm.state.world.forces_of(realm).filter(move |force| force.id.kind == kind)
    }

    fn dissolve(&self, gm: &mut Gm, force: ForceId) {
        gm.tell(force.realm, Fact::Dissolved { force, allowance: self.allowed[&force.realm] });
        gm.disband(force);
    }

    /// Dissolves scattered forces, and asks which other is to go if that is not enough.
    fn shed(&self, gm: &mut Gm, realm: RealmId) -> Option<DecisionId> {
        let allowed = self.allowed[&realm];
        self.forces(gm, realm).nth(allowed)?;
        let mut forces: Vec<_> = self.forces(gm, realm).cloned().collect();
        forces.sort_by_key(|force| force.at().is_none());
        while forces.len() > allowed && (allowed == 0 || forces.last()?.at().is_none()) {
            self.dissolve(gm, forces.pop()?.id);
        }
        if forces.len() <= allowed {
            return None;
        }
        // A fleet is as strong as the banner that it carries.
        let troops = |id: ForceId| if id.is_banner() { Some(id) } else { gm.state.world.cargo(id) };
        let strength = |id| troops(id).map_or(0, |banner| total(&gm.rules.strength(&gm.state, banner)));
        let ranked: Vec<_> = forces.iter().map(|force| (force.id, strength(force.id))).collect();
        let weakest = gm.least("weakest", realm, ranked);
        let choices = weakest.into_iter().chain(forces.iter().map(|force| force.id).filter(|&id| Some(id) != weakest));
        Some(gm.ask(realm, realm.into(), Question::Dissolve, choices.map(Choice::Force).collect()))
    }

    /// Scattered forces form first, as if newly raised, but with the lists that they had.
    fn raise(&self, gm: &mut Gm, realm: RealmId, allowed: usize) {
        let lacking = allowed.saturating_sub(self.forces(gm, realm).count());
        let scattered: Vec<_> = self.forces(gm, realm).filter(|force| force.at().is_none()).cloned().collect();
        let mut unplaced = false;
        for old in scattered.iter().map(Some).chain(std::iter::repeat_n(None, lacking)) {
            let at_sea = old.is_some_and(|force| force.place == Place::Scattered { at_sea: true });
            let (site, points) = match self.kind {
                ForceKind::Fleet => (fleets::shipyard(gm, realm), 0),
                _ => (muster_ground(gm, realm, at_sea), gm.rules.banner_points),
            };
            let Some(at) = site else {
                unplaced = true;
                continue;
            };
            let force = old.map_or_else(|| gm.enlist(realm, self.kind, at, points), |old| old.id);
            gm.state.world[force] = Force {
                name: old.and_then(|old| old.name.clone()),
                raised: gm.state.turn,
                units: old.into_iter().flat_map(|old| &old.units).map(afresh).collect(),
                ..Force::new(force, at, points)
            };
            gm.tell(realm, Fact::Formed { force, at, anew: old.is_some() });
        }
        if unplaced {
            let capital_held = free_capital(&gm.state.world, realm).is_none();
            gm.tell(realm, Fact::CouldNotForm { capital_held });
        }
    }
}

/// The same unit, with nothing yet befallen it.
fn afresh(unit: &Unit) -> Unit {
    Unit { record: Default::default(), ..unit.clone() }
}

/// The capital, while its realm owns it and no enemy banner is in its hex.
fn free_capital(world: &World, realm: RealmId) -> Option<TerritoryId> {
    let unmolested = |at| world.banners_afield(at).iter().all(|banner| world.friends(realm, banner.realm));
    world[realm].capital.filter(|&at| world[at].owner == Some(realm) && unmolested(at))
}

/// The capital, then a harbour for a banner lost at sea, then the realm's hexes next to the capital.
fn muster_ground(gm: &mut Gm, realm: RealmId, at_sea: bool) -> Option<TerritoryId> {
    let (world, map) = (&gm.state.world, &gm.rules.map);
    let capital = free_capital(world, realm);
    let harbours = if at_sea { fleets::harbours(map, world, realm) } else { Vec::new() };
    let ring = capital.into_iter().flat_map(|capital| map.land_neighbours(capital));
    let sites = capital.map(|at| (at, 0)).into_iter().chain(harbours.into_iter().map(|at| (at, 1)));
    let taken = world.garrisoned();
    let free = |&(at, _): &(TerritoryId, u8)| world[at].owner == Some(realm) && !taken.contains(&at);
    let sites: Vec<_> = sites.chain(ring.map(|at| (at, 2))).filter(free).collect();
    gm.least("muster-ground", realm, sites)
}
