//! A game each for the idle players of a campaign with teams, in which nobody faces a team-mate.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{RAID, raids};
use crate::engine::battle::Battle;
use crate::engine::dice::Subject;
use crate::engine::gm::Gm;
use crate::engine::ids::{BattleId, RealmId};

/// The team with most idle players is paired first, so that as few as can be are left over. Those who are all belong
/// to one team, and each joins a side at another table.
pub(super) fn pair(gm: &mut Gm, mut idle: Vec<RealmId>, no_table: &BTreeSet<BattleId>) {
    loop {
        let (world, records) = (&gm.state.world, &gm.state.club.board.records);
        let spare = |realm| Reverse(idle.iter().filter(|&&other| world.team_mates(realm, other)).count());
        // Whoever has been left over most often is paired first.
        let left_over = |realm| Reverse(records.get(&realm).map_or(0, |record| record.odd));
        let met = |one, other| gm.state.times_met(one, other);
        let pairs = idle.iter().flat_map(|&one| idle.iter().map(move |&other| (one, other)));
        let rank = |(one, other)| {
            (spare(one), spare(other), world.friends(one, other), left_over(one), left_over(other), met(one, other))
        };
        let ranked: Vec<_> = pairs.filter(|&(a, b)| !world.team_mates(a, b)).map(|pair| (pair, rank(pair))).collect();
        let Some((attacker, defender)) = gm.least("raid", Subject::default(), ranked) else { break };
        idle.retain(|&realm| realm != attacker && realm != defender);
        raids::declare(gm, RAID, &[defender, attacker], 1, BTreeMap::new());
    }
    while let Some(guest) = raids::odd_one(gm, &idle) {
        idle.retain(|&realm| realm != guest);
        join_a_side(gm, guest, no_table);
    }
}

/// Their own team's side if one is playing, and the side with fewest players. A raid goes before a battle on the map,
/// since a raid's result is the guest's too.
fn join_a_side(gm: &mut Gm, guest: RealmId, no_table: &BTreeSet<BattleId>) {
    let (world, tables) = (&gm.state.world, &gm.state.club.board.tables);
    let seats = |battle: &Battle| {
        let players = tables.get(&battle.id).cloned().unwrap_or_default().players(battle);
        let has_a_mate = |side: RealmId| {
            let seated = players.iter().filter(|player| player.1 == side).map(|player| player.0);
            let mut realms = seated.chain(battle.side(side).into_iter().flat_map(|it| it.realms()));
            realms.any(|it| world.team_mates(guest, it) || gm.state.is_joining(guest, it))
        };
        let sides: Vec<_> = battle.sides.iter().map(|side| side.realm).collect();
        let open = sides.iter().filter(|&&side| sides.iter().all(|&other| other == side || !has_a_mate(other)));
        let size = |side| players.iter().filter(|player| player.1 == side).count();
        let rank = |side| (!world.team_mates(guest, side), size(side), battle.is_on_the_map());
        open.map(|&side| ((battle.id, side), rank(side))).collect::<Vec<_>>()
    };
    let ranked: Vec<_> = gm.state.battles.iter().filter(|it| !no_table.contains(&it.id)).flat_map(seats).collect();
    if let Some((battle, side)) = gm.least("odd-one-out", guest, ranked) {
        gm.state.club.board.tables.entry(battle).or_default().guests.insert(guest, side);
    }
}
