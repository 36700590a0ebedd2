//! Territories send troops, each to one of its owner's banners.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::engine::events::Fact;
use crate::engine::gm::Gm;
use crate::engine::ids::{ForceId, RealmId, TerritoryId};
use crate::engine::mechanics::{Hints, Mechanic, Spec};
use crate::engine::orders::Decree;
use crate::engine::points::{Contribution, Figure, Source, total};
use crate::engine::rulebook::Rules;
use crate::engine::state::{Stage, State};
use crate::engine::view::View;
use crate::engine::world::{Force, Settlement};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Levies {
    /// What a city or a captured capital sends. A realm's own capital sends nothing.
    city: Figure,
    /// What a fortress, castle or fort sends.
    fortress: Figure,
    /// What a village or a plain settlement sends.
    village: Figure,
}

/// For each realm, the banner that each territory's troops serve with.
pub type Ledger = BTreeMap<RealmId, BTreeMap<TerritoryId, ForceId>>;

impl Mechanic for Levies {
    fn spec(&self) -> Spec {
        Spec { decree_verbs: &["assign"], ..Spec::default() }
    }

    fn decrees(&self, _: &Rules, view: &View) -> Vec<Decree> {
        let parts = view.forces.iter().flat_map(|own| &own.strength);
        let banners = || view.forces_on_map().map(|force| force.id).filter(|id| id.is_banner());
        let homes = parts.filter_map(|part| part.source.home());
        homes.flat_map(|from| banners().map(move |banner| Decree::Assign { from, banner })).collect()
    }

    fn plan(&self, stage: Stage, gm: &mut Gm) {
        match stage {
            Stage::Prepare => reassign(gm),
            Stage::Open => {
                let mut ledger = std::mem::take(&mut gm.state.mechanics.levies);
                for own in ledger.values_mut() {
                    own.retain(|&from, &mut banner| troops(gm.rules, &gm.state, from, banner).is_some());
                }
                gm.state.mechanics.levies = ledger;
                assign_new(gm);
            }
            _ => {}
        }
    }

    fn strength(&self, rules: &Rules, state: &State, banner: ForceId, parts: &mut Vec<Contribution>) {
        if !is_on_the_map(state, banner) {
            return;
        }
        let assigned =
            state.mechanics.levies.get(&banner.realm).into_iter().flatten().filter(|(_, serves)| **serves == banner);
        parts.extend(assigned.filter_map(|(&from, _)| sent(rules, state, from, banner.realm)));
    }

    /// A realm's own capital sends nothing. One that it has taken is a city like any other.
    fn levy(&self, rules: &Rules, state: &State, at: TerritoryId) -> Option<Contribution> {
        let land = &state.world[at];
        let kind = land.standing()?;
        let figure = match kind {
            Settlement::Capital if state.world[land.owner?].capital == Some(at) => return None,
            Settlement::Capital | Settlement::City => self.city,
            Settlement::Fortress | Settlement::Castle | Settlement::Fort => self.fortress,
            Settlement::Village | Settlement::Town => self.village,
        };
        Some(rules.contribution(figure, Source::Settlement(kind, at)))
    }
}

impl Hints for Levies {}

fn levy(rules: &Rules, state: &State, from: TerritoryId) -> Option<Contribution> {
    rules.mechanics.find(|mechanic| mechanic.levy(rules, state, from))
}

/// The troops that a territory sends to a banner. There are none once the territory is lost or razed, or the banner
/// leaves the map.
fn troops(rules: &Rules, state: &State, from: TerritoryId, banner: ForceId) -> Option<Contribution> {
    sent(rules, state, from, banner.realm).filter(|_| is_on_the_map(state, banner))
}

fn sent(rules: &Rules, state: &State, from: TerritoryId, to: RealmId) -> Option<Contribution> {
    levy(rules, state, from).filter(|_| state.world[from].owner == Some(to))
}

fn is_on_the_map(state: &State, banner: ForceId) -> bool {
    state.world.forces.get(&banner).and_then(Force::at).is_some()
}

fn reassign(gm: &mut Gm) {
    for (_, decree) in gm.state.decrees.clone() {
        if let Decree::Assign { from, banner } = decree {
            assign(gm, from, banner);
        }
    }
}

fn assign(gm: &mut Gm, from: TerritoryId, force: ForceId) {
    gm.state.mechanics.levies.entry(force.realm).or_default().insert(from, force);
    if let Some(troops) = troops(gm.rules, &gm.state, from, force) {
        gm.tell(force.realm, Fact::Joined { force, troops });
    }
}

/// New troops join the weakest banner, the largest contingent first.
fn assign_new(gm: &mut Gm) {
    let (world, ledger) = (&gm.state.world, &gm.state.mechanics.levies);
    let owned = world.lands().filter_map(|(at, land)| Some((land.owner.filter(|&owner| !world[owner].out)?, at)));
    let levied = owned.filter_map(|(realm, at)| Some((realm, Reverse(levy(gm.rules, &gm.state, at)?.points), at)));
    let mut idle: Vec<_> =
        levied.filter(|(realm, _, at)| ledger.get(realm).is_none_or(|it| !it.contains_key(at))).collect();
    idle.sort();
    for (realm, _, from) in idle {
        let banners = gm.state.world.forces_of(realm).filter(|force| force.id.is_banner() && force.at().is_some());
        let ranked: Vec<_> = banners.map(|force| (force.id, total(&gm.rules.strength(&gm.state, force.id)))).collect();
        if let Some(weakest) = gm.least("weakest", realm, ranked) {
            assign(gm, from, weakest);
        }
    }
}
