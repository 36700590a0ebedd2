//! Who fights whom in a territory, where friends may stand together and the land may have defenders of its own.

use crate::engine::mechanics::prelude::*;

pub const PITCHED: &str = "pitched-battle";

/// The troops that defend a territory without being a force, and whose they are.
pub fn guards(rules: &Rules, state: &State, at: TerritoryId) -> Option<(RealmId, Contribution)> {
    let troops = rules.mechanics.find(|mechanic| mechanic.guards(rules, state, at))?;
    Some((state.world[at].owner.unwrap_or(RealmId::NEUTRAL), troops))
}

pub fn foes(world: &World, realm: RealmId, at: TerritoryId) -> Vec<ForceId> {
    let mut there = world.banners_afield(at);
    there.retain(|other| !world.friends(realm, other.realm));
    there
}

/// Whether a realm would meet an enemy in a territory.
pub fn opposed(rules: &Rules, state: &State, realm: RealmId, at: TerritoryId) -> bool {
    guards(rules, state, at).is_some_and(|(owner, _)| !state.world.friends(realm, owner))
        || !foes(&state.world, realm, at).is_empty()
}

/// The sides in a territory, the defender first, each led by its strongest force. Allies are one side. A realm that
/// is allied with two that are hostile to each other stands aside.
pub fn sides(gm: &mut Gm, at: TerritoryId) -> Vec<Side> {
    let (world, guards) = (&gm.state.world, guards(gm.rules, &gm.state, at));
    let (forces, owner) = (world.banners_afield(at), world[at].owner);
    let present: BTreeSet<_> = forces.iter().map(|force| force.realm).chain(guards.iter().map(|it| it.0)).collect();
    let friends = |realm| present.iter().copied().filter(|&other| world.friends(realm, other)).collect::<Vec<_>>();
    let united = |realms: &[RealmId]| realms.iter().all(|&a| realms.iter().all(|&b| world.friends(a, b)));
    let fighting: Vec<_> = present.iter().copied().filter(|&realm| united(&friends(realm))).collect();
    let camp = |&realm: &RealmId| friends(realm).into_iter().filter(|it| fighting.contains(it)).collect::<Vec<_>>();
    let mut sides = Vec::new();
    for camp in fighting.iter().map(camp).collect::<BTreeSet<_>>() {
        let mut others: Vec<_> = forces.iter().copied().filter(|force| camp.contains(&force.realm)).collect();
        let rank = |id: ForceId| (Some(id.realm) != owner, Reverse(gm.strength(id)), id.kind);
        // Within a realm the oldest leads, so that a die is thrown only between allies.
        let best = |&realm: &RealmId| others.iter().map(|&id| (rank(id), id)).filter(|it| it.1.realm == realm).min();
        let leaders: Vec<_> = camp.iter().filter_map(best).map(|(rank, id)| (id, rank)).collect();
        let force = gm.least("leader", at, leaders);
        others.retain(|&other| Some(other) != force);
        let points = guards.iter().filter(|(whose, _)| camp.contains(whose)).map(|it| it.1.clone()).collect();
        let home = camp.contains(&owner.unwrap_or(RealmId::NEUTRAL));
        sides.push((home, Side { others, points, ..Side::new(force.map_or(camp[0], |it| it.realm), force) }));
    }
    let defender = sides.iter().find(|(home, _)| *home).map(|(_, side)| side.realm).or_else(|| {
        let stayed = |side: &Side| side.forces().any(|force| gm.state.conduct(force) != Conduct::Moved);
        let none_stayed = !sides.iter().any(|(_, side)| stayed(side));
        let leaders: Vec<_> =
            sides.iter().filter(|it| none_stayed || stayed(&it.1)).filter_map(|it| it.1.force).collect();
        (!leaders.is_empty()).then(|| super::field::slowest(gm, at, leaders).realm)
    });
    sides.sort_by_key(|(_, side)| Some(side.realm) != defender);
    sides.into_iter().map(|(_, side)| side).collect()
}

/// Takes a territory for whoever has won it or found it empty, unless something in it holds out.
pub fn occupy(gm: &mut Gm, at: TerritoryId, by: RealmId) {
    let holds_out = gm.rules.mechanics.holds_out(&gm.state.world[at]);
    if by != RealmId::NEUTRAL && !holds_out && gm.rules.map[at].terrain.is_habitable() {
        gm.capture(at, by);
    }
}

/// The winner takes the territory, and every force there that is not its friend must leave.
pub fn award(gm: &mut Gm, at: TerritoryId, winner: RealmId) {
    for loser in foes(&gm.state.world, winner, at) {
        gm.state.deed(loser).leaving = Some(Leaving::Beaten);
    }
    occupy(gm, at, winner);
}

/// The neighbours that a force may fall back to: friendly or unowned, and free of enemies. Where it came from is
/// first, and then the nearest to its capital.
pub fn exits(gm: &mut Gm, force: ForceId) -> Vec<TerritoryId> {
    let (rules, world) = (gm.rules, &gm.state.world);
    let steps = world[force.realm].capital.map(|capital| rules.map.steps_by_land(capital)).unwrap_or_default();
    let open = |&to: &TerritoryId| {
        let manned = || guards(rules, &gm.state, to).is_some_and(|(_, troops)| troops.source != Source::Natives);
        (world.friendly_land(force.realm, to) || (world[to].owner.is_none() && !manned()))
            && !rules.map[to].terrain.is_deep()
            && !world[force].at().is_some_and(|from| rules.mechanics.any(|it| it.bars(rules, &gm.state, from, to)))
            && foes(world, force.realm, to).is_empty()
    };
    let came_from = world[force].came_from.filter(|_| gm.state.conduct(force) == Conduct::Moved);
    let rank = |to| (Some(to) != came_from, !world.friendly_land(force.realm, to), steps.get(&to).copied());
    let near = world[force].at().into_iter().flat_map(|at| rules.map.land_neighbours(at));
    let ranked: Vec<_> = near.filter(open).map(|to| (to, rank(to))).collect();
    let first = gm.least("retreat-default", force, ranked.clone());
    first.into_iter().chain(ranked.into_iter().map(|(to, _)| to).filter(|&to| Some(to) != first)).collect()
}

pub fn own_lands<'a>(rules: &Rules, view: &'a View) -> impl Iterator<Item = TerritoryId> + use<'a> {
    rules.map.ids().filter(|&at| view.own_land(at))
}

pub fn armies(view: &View) -> impl Iterator<Item = &Force> {
    view.forces_on_map().filter(|force| force.id.is_banner())
}

pub fn hostile_army_seen(view: &View, at: TerritoryId) -> bool {
    view.seen_at(at).any(|seen| seen.kind.marches() && !seen.aboard && !view.is_friend(seen.realm))
}

/// Whether the realm knows of troops that would fight it in a territory.
pub fn defended(view: &View, at: TerritoryId) -> bool {
    hostile_army_seen(view, at) || (view[at].province.garrison > 0 && !view.friendly_land(at))
}

/// Whether the realm knows of troops that belong to a territory, and so will always stop an army that enters it.
pub fn guarded(rules: &Rules, view: &View, at: TerritoryId) -> bool {
    !view.friendly_land(at) && rules.mechanics.defenders(rules, view, at) > 0
}

pub fn has_own_army(world: &World, at: TerritoryId) -> bool {
    let there =
        |force: &Force| force.id.is_banner() && matches!(force.place, Place::Field(it) | Place::Inside(it) if it == at);
    world[at].owner.is_some_and(|owner| world.forces_of(owner).any(there))
}

/// The strongest of some forces. Within a realm the oldest of equals, and between realms a die.
pub fn foremost(gm: &mut Gm, at: TerritoryId, forces: &[ForceId]) -> Option<ForceId> {
    let mut ranked: Vec<_> = forces.iter().map(|&force| (force, Reverse(gm.state.world[force].points))).collect();
    ranked.sort_by_key(|&(force, rank)| (force.realm, rank));
    ranked.dedup_by_key(|(force, _)| force.realm);
    gm.least("leader", at, ranked)
}

/// Forces leave once this round's battles are over.
pub fn drive_off(gm: &mut Gm, forces: impl IntoIterator<Item = ForceId>) {
    forces.into_iter().for_each(|force| gm.state.deed(force).leaving = Some(Leaving::Beaten));
    gm.state.another_round = true;
}
