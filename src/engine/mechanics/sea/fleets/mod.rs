//! Fleets: harbours, sailing, and carrying banners.

mod naval;

pub(in crate::engine) use naval::Task;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::engine::events::{Fact, Setback};
use crate::engine::gm::Gm;
use crate::engine::ids::{ForceId, ForceKind, RealmId, TerritoryId};
use crate::engine::map::{Map, Terrain};
use crate::engine::mechanics::economy::allowance;
use crate::engine::mechanics::movement::march::Traffic;
use crate::engine::mechanics::{Hints, Leg, Mechanic, MechanicId, Spec};
use crate::engine::offers::{Gist, Offer, Warning};
use crate::engine::orders::{Order, Sheet, Verb};
use crate::engine::rulebook::Rules;
use crate::engine::state::Stage;
use crate::engine::view::View;
use crate::engine::world::{Force, Place, World};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Fleets {
    /// How many ships a realm has for each unrazed city on the coast.
    per_harbour: u8,
    /// From this difference in scores, the loser of a sea battle loses a ship.
    loses_one_at: u8,
    /// From this difference, it loses everything.
    loses_all_at: u8,
}

impl Mechanic for Fleets {
    fn spec(&self) -> Spec {
        Spec {
            needs: &[MechanicId::March],
            verbs: &[Verb::Move, Verb::Load, Verb::Unload, Verb::Attack],
            ..Spec::default()
        }
    }

    fn offer(&self, rules: &Rules, view: &View, force: &Force, offers: &mut Vec<Offer>) {
        let Some(at) = force.at() else { return };
        let carrying = view.force(force.id).is_some_and(|own| own.carrying);
        if force.afloat().is_some() {
            let waters = || rules.map.neighbours(at).filter(|&to| navigable(rules.map[to].terrain));
            offers.extend(waters().map(|to| Offer::new(Order::toward(Verb::Move, to), Gist::Travel)));
            let attacks =
                [Order::new(Verb::Attack)].into_iter().chain(waters().map(|to| Order::toward(Verb::Attack, to)));
            offers.extend(attacks.map(|order| Offer::new(order, Gist::Strike)));
        }
        if carrying || force.carrier().is_some() {
            offers
                .extend(rules.map[at].terrain.is_land().then(|| Offer::new(Order::new(Verb::Unload), Gist::Disembark)));
        } else if force.place == Place::Field(at)
            && (own_partners(view, force).next().is_some() || allied_partner(view, force))
        {
            offers.push(Offer::new(Order::new(Verb::Load), Gist::Embark));
        }
    }

    fn warnings(&self, view: &View, sheet: &Sheet) -> Vec<Warning> {
        let willing = |id: ForceId, verb| [verb, Verb::Hold].contains(&sheet.order(id).verb);
        let jilted = |force: &&Force| match sheet.order(force.id).verb {
            Verb::Load => !allied_partner(view, force) && !own_partners(view, force).any(|id| willing(id, Verb::Load)),
            Verb::Unload => force.carrier().is_some_and(|fleet| !sheet.order(fleet).path().is_empty()),
            _ => false,
        };
        view.forces_on_map().filter(jilted).map(|force| Warning::NoPartner { force: force.id }).collect()
    }

    fn plan(&self, stage: Stage, gm: &mut Gm) {
        match stage {
            Stage::Setup | Stage::Upkeep => {
                let world = &gm.state.world;
                let allowed = |realm| harbours(&gm.rules.map, world, realm).len() * usize::from(self.per_harbour);
                let allowed = world.living().into_iter().map(|realm| (realm, allowed(realm))).collect();
                allowance::Task::new(ForceKind::Fleet, allowed).run(gm);
            }
            Stage::Prepare => {
                disembark(gm);
                embark(gm);
            }
            Stage::Move(_) => {
                let mut traffic = Traffic::gather(gm, |id| !id.is_banner());
                traffic.resolve_swaps(gm);
                traffic.arrive(gm);
            }
            Stage::Intercept => {
                report_idle_attacks(gm);
                naval::plan(gm);
            }
            _ => {}
        }
    }
}

impl Hints for Fleets {
    fn steps(&self, rules: &Rules, _: &View, kind: ForceKind, from: TerritoryId, steps: &mut Vec<Leg>) {
        if kind == ForceKind::Fleet && navigable(rules.map[from].terrain) {
            let waters = rules.map.neighbours(from).filter(|&to| navigable(rules.map[to].terrain));
            steps.extend(waters.map(|to| Leg { to, time: Leg::TURN }));
        }
    }
}

fn navigable(terrain: Terrain) -> bool {
    matches!(terrain, Terrain::Sea | Terrain::Coast)
}

/// A realm's unrazed cities on the coast.
pub fn harbours(map: &Map, world: &World, realm: RealmId) -> Vec<TerritoryId> {
    let cities = world.settlements_of(realm).filter(|(_, land)| land.has_city()).map(|(at, _)| at);
    cities.filter(|&at| map[at].terrain == Terrain::Coast).collect()
}

/// The harbour with the fewest ships in it.
pub fn shipyard(gm: &mut Gm, realm: RealmId) -> Option<TerritoryId> {
    let world = &gm.state.world;
    let ships = |at| world.forces.values().filter(|force| force.afloat() == Some(at)).count();
    let ranked: Vec<_> = harbours(&gm.rules.map, world, realm).into_iter().map(|at| (at, ships(at))).collect();
    gm.least("shipyard", realm, ranked)
}

/// The realm's empty fleets in a banner's hex, or its banner in a fleet's.
fn own_partners<'a>(view: &'a View, force: &'a Force) -> impl Iterator<Item = ForceId> + 'a {
    let beside = view.forces.iter().filter(move |own| own.force.place == force.place && !own.carrying);
    beside.map(|own| own.force.id).filter(move |id| id.kind != force.id.kind)
}

fn allied_partner(view: &View, force: &Force) -> bool {
    let mut beside = force.at().into_iter().flat_map(|at| view.seen_at(at));
    beside.any(|seen| view.is_friend(seen.realm) && seen.kind != force.id.kind && !seen.inside && !seen.aboard)
}

/// Within a realm, `load` to either serves while the other holds. Between allies both must be ordered to.
fn embark(gm: &mut Gm) {
    let (loading, mut served) = (gm.state.ordered(Verb::Load), Vec::new());
    if loading.is_empty() {
        return;
    }
    for (at, fleets) in gm.state.world.grouped(Force::afloat) {
        for banner in gm.state.world.banners_afield(at) {
            let (state, boarding) = (&gm.state, gm.state.order(banner).verb);
            let agreed = |fleet: &&ForceId| match (boarding, state.order(**fleet).verb) {
                (Verb::Load, Verb::Load) => state.world.friends(fleet.realm, banner.realm),
                (Verb::Load, Verb::Hold) | (Verb::Hold, Verb::Load) => fleet.realm == banner.realm,
                _ => false,
            };
            let ready = fleets.iter().filter(agreed).filter(|&&fleet| state.world.cargo(fleet).is_none());
            let rank = |fleet: ForceId| (state.order(fleet).verb != Verb::Load, fleet.realm != banner.realm);
            let ranked: Vec<_> = ready.map(|&fleet| (fleet, rank(fleet))).collect();
            if let Some(fleet) = gm.least("ship", banner, ranked) {
                gm.station(banner, Place::Aboard { fleet, at });
                gm.tell(banner.realm, Fact::Did { force: banner, verb: Verb::Load, at });
                if fleet.realm != banner.realm {
                    gm.tell(fleet.realm, Fact::Did { force: fleet, verb: Verb::Load, at });
                }
                served.extend([banner, fleet]);
            }
        }
    }
    for (force, _) in loading.into_iter().filter(|(force, _)| !served.contains(force)) {
        gm.tell(force.realm, Fact::Failed { force, verb: Verb::Load, cause: Setback::NoPartner });
    }
}

/// A landing is a step into the hex, taken with everyone else's.
fn disembark(gm: &mut Gm) {
    let aboard = gm.state.world.forces.values().filter_map(|force| Some((force.id, force.carrier()?, force.at()?)));
    for (force, fleet, at) in aboard.collect::<Vec<_>>() {
        let (own, ship) = (gm.state.order(force), gm.state.order(fleet));
        if ship.verb == Verb::Unload || (own.verb == Verb::Unload && ship.to.is_none()) {
            if !matches!(own.verb, Verb::Hold | Verb::Unload) {
                gm.tell(force.realm, Fact::Failed { force, verb: own.verb, cause: Setback::PutAshore });
            }
            let deed = gm.state.deed(force);
            (deed.order.verb, deed.order.to, deed.path) = (Verb::Unload, None, vec![at]);
        } else if own.verb == Verb::Unload {
            gm.tell(force.realm, Fact::Failed { force, verb: Verb::Unload, cause: Setback::NoPartner });
        }
    }
}

fn report_idle_attacks(gm: &mut Gm) {
    for (force, at) in gm.state.ordered(Verb::Attack) {
        if super::hostile_fleets(&gm.state.world, force.realm, at).next().is_none() {
            gm.tell(force.realm, Fact::Failed { force, verb: Verb::Attack, cause: Setback::NoEnemy });
        }
    }
}
