//! Founding a realm in mid-campaign.
//!
//! Its player sees all that it is given, so nothing is copied from a rival's secrets. What everyone may know of the
//! median realm is matched, and the rest is what a realm starts a campaign with.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Club;
use super::arrivals::is_open;
use crate::engine::dice::Secret;
use crate::engine::gm::{Gm, Handover};
use crate::engine::ids::{ForceId, RealmId, TerritoryId};
use crate::engine::mechanics::Feature;
use crate::engine::points::Points;
use crate::engine::purse::Item;
use crate::engine::rulebook::{Fog, Rules};
use crate::engine::state::Phase;
use crate::engine::turn::{self, Input};
use crate::engine::view::View;
use crate::engine::world::{Force, Land, Settlement, World};

/// The realm of a fresh campaign that a newcomer is modelled on.
const FRESH: RealmId = RealmId(0);

/// The size of a realm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(super) struct Estate {
    lands: usize,
    armies: usize,
    purse: u32,
}

impl Estate {
    pub fn of(world: &World, realm: RealmId) -> Self {
        let armies = world.forces_of(realm).filter(|force| force.id.is_banner()).count();
        Self { lands: world.lands_of(realm).count(), armies, purse: world[realm].purse.balance }
    }
}

/// Gives a realm land, armies and a purse. It is protected until `turn` ends. `None` if the map has no room.
pub(super) fn found(gm: &mut Gm, realm: RealmId, turn: u32) -> Option<()> {
    let rules = gm.rules;
    let (public, fresh) = (View::of(rules, &gm.state, None), fresh_campaign(rules));
    let mut living = gm.state.world.living();
    living.sort_by_key(|&realm| (public.realms[realm.index()].lands, known_strength(&public, realm)));
    let median = *living.get(living.len().saturating_sub(1) / 2)?;

    // Where realms start with no home, neither does a newcomer.
    if fresh[FRESH].capital.is_none() {
        gm.state.world[realm].out = false;
        return Some(());
    }
    let starting = holdings(&fresh.lands, FRESH, fresh[FRESH].capital);
    let known = holdings(&public.lands, median, gm.state.world[median].capital);
    let size = public.realms[median.index()].lands.unwrap_or(starting.len());
    // Falling never pays: a realm comes back with a capital and an army, and otherwise no more than it had.
    let had = gm.state.club.estates.get(&realm).copied();
    let size = had.map_or(size, |had| had.lands.min(size)).max(1);
    let lands = choose_lands(gm, realm, &public, median, size)?;
    gm.state.world[realm].out = false;
    gm.state.world[realm].capital = Some(lands[0]);
    gm.state.club.board.protected.insert(realm, turn);

    let provinces = if rules.fog == Fog::Open { &known } else { &starting };
    let settled = if rules.fog == Fog::Scouted && rules.book.known_settlements { &known } else { provinces };
    // A capital that the median realm has captured is matched with a lesser stronghold.
    let lesser = if rules.mechanics.provides(Feature::Castles) { Settlement::Castle } else { Settlement::City };
    for (index, &at) in lands.iter().enumerate() {
        gm.set_owner(at, Some(realm), Handover::Arrival);
        let (land, like) = (&mut gm.state.world[at], nth(provinces, index).province);
        (land.explored, land.razed) = (true, false);
        (land.province.tenure, land.province.garrison) = (like.tenure, like.garrison);
        land.settlement = match nth(settled, index).standing() {
            _ if index == 0 => Some(Settlement::Capital),
            _ if had.is_some() => None,
            Some(Settlement::Capital) => Some(lesser),
            other => other,
        };
    }
    raise_armies(gm, realm, &fresh, &lands, known_strength(&public, median), had.map_or(usize::MAX, |it| it.armies));
    let purse = fresh[FRESH].purse.balance.min(had.map_or(u32::MAX, |had| had.purse));
    let grant = i64::from(purse) - i64::from(gm.state.world[realm].purse.balance);
    gm.post(realm, grant, Item::Grant);
    Some(())
}

/// The world as turn 1 would open under these rules. Its dice are no secret, so it repeats no roll of a real realm.
fn fresh_campaign(rules: &Rules) -> World {
    let (rules, dice) = (Rules { club: Club::default(), ..rules.clone() }, Secret::from_seed(0));
    let mut state = turn::start(&rules, &vec![String::new(); rules.map.starts.len().max(1)], &dice).state;
    while state.phase() == Phase::Decisions
        && let Ok(step) = turn::advance(&rules, state.clone(), &Input::Expire, &dice)
    {
        state = step.state;
    }
    state.world
}

/// The points of a realm's armies, as far as everyone can see them. It is 0 under any fog.
fn known_strength(public: &View, realm: RealmId) -> u64 {
    let armies = public.sightings.iter().filter(|seen| seen.realm == realm && seen.kind.marches());
    armies.filter_map(|seen| seen.points).map(u64::from).sum()
}

/// A realm's lands: its capital, then its homeland, then its colonies.
fn holdings(lands: &[Land], realm: RealmId, capital: Option<TerritoryId>) -> Vec<Land> {
    let mut own: Vec<_> = (0..).map(TerritoryId).zip(lands).filter(|(_, land)| land.owner == Some(realm)).collect();
    own.sort_by_key(|&(at, land)| (Some(at) != capital, land.province.tenure));
    own.into_iter().map(|(_, &land)| land).collect()
}

/// The pattern for a newcomer's land. Past the end of the list, those after the capital repeat.
fn nth(pattern: &[Land], index: usize) -> Land {
    pattern.iter().chain(pattern.iter().skip(1).cycle()).nth(index).copied().unwrap_or_default()
}

/// Up to `size` joined territories, the capital first. They are unowned where possible, and otherwise come from realms
/// that are known to be larger than the median. Nobody is left with less land than the newcomer has.
fn choose_lands(gm: &mut Gm, realm: RealmId, public: &View, median: RealmId, size: usize) -> Option<Vec<TerritoryId>> {
    let (map, world) = (&gm.rules.map, &gm.state.world);
    let spare =
        |at: TerritoryId| world[at].owner.is_none_or(|owner| !gm.state.club.board.protected.contains_key(&owner));
    let open: BTreeSet<_> = map.ids().filter(|&at| is_open(gm, at) && spare(at)).collect();
    let burden = |owner: RealmId| match public.realms[owner.index()].lands.map(|lands| lands.cmp(&size)) {
        Some(Ordering::Greater) => 1,
        Some(Ordering::Equal) | None => 3,
        Some(Ordering::Less) => 4,
    };
    let cost = |at: TerritoryId| world[at].owner.map_or(0, burden);
    let round = |at: TerritoryId| {
        let (mut lands, mut fringe) = (vec![at], Vec::new());
        while lands.len() < size {
            let next = map.land_neighbours(lands[lands.len() - 1]).filter(|to| open.contains(to));
            let found: Vec<_> = next.filter(|to| !lands.contains(to) && !fringe.contains(to)).collect();
            fringe.extend(found);
            let can_spare = |&order: &usize| {
                let losers = || lands.iter().chain([&fringe[order]]).filter_map(|&at| world[at].owner);
                losers().all(|owner| {
                    let lost = losers().filter(|&it| it == owner).count();
                    public.realms[owner.index()].lands.is_none_or(|had| had > lost + lands.len())
                })
            };
            let best = (0..fringe.len()).filter(can_spare).min_by_key(|&order| order + cost(fringe[order]) * 6);
            let Some(best) = best else { break };
            lands.push(fringe.remove(best));
        }
        lands
    };
    // A capital should have what the median's has, such as a port.
    let model = world[median].capital.filter(|_| gm.rules.fog != Fog::Blind);
    let rank = |at: TerritoryId| {
        let (lands, unlike) = (round(at), model.is_some_and(|model| !map[at].traits.is_superset(&map[model].traits)));
        (Reverse(lands.len()), unlike, lands.into_iter().map(cost).sum::<usize>())
    };
    let sites: Vec<_> = open.iter().map(|&at| (round(at), rank(at))).collect();
    gm.least("arrival", realm, sites.iter().map(|(lands, rank)| (lands, rank))).cloned()
}

/// The armies that a realm starts with, and more like them while they come to no more than `strength`.
fn raise_armies(gm: &mut Gm, realm: RealmId, fresh: &World, lands: &[TerritoryId], strength: u64, most: usize) {
    const MOST: usize = 20;
    let (rules, kind) = (gm.rules, gm.rules.book.force);
    let mut armies: Vec<_> = fresh.forces_of(FRESH).filter(|force| force.id.kind == kind).cloned().collect();
    if armies.is_empty() && rules.has_forces() {
        armies.push(Force::new(ForceId { realm, kind, number: 0 }, lands[0], rules.banner_points));
    }
    let room = if rules.mechanics.shared_ground() { MOST.max(armies.len()) } else { lands.len() };
    let mut raised: Points = 0;
    for (index, (army, &at)) in armies.iter().cycle().zip(lands.iter().cycle()).take(room.min(most.max(1))).enumerate()
    {
        raised = raised.saturating_add(army.points);
        if index >= armies.len() && u64::from(raised) > strength {
            break;
        }
        let force = gm.enlist(realm, kind, at, army.points);
        gm.state.world[force].units.clone_from(&army.units);
    }
}
