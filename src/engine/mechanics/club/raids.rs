//! Games that the map did not bring about: raids between idle players.

use std::collections::{BTreeMap, BTreeSet};

use super::{RAID, spoils, team_raids};
use crate::engine::battle::{Battle, Side, Stake};
use crate::engine::dice::Subject;
use crate::engine::gm::Gm;
use crate::engine::ids::{BattleId, RealmId, TerritoryId};
use crate::engine::mechanics::{Hints, Mechanic};
use crate::engine::points::{Contribution, Source};
use crate::engine::state::Stage;

pub struct Raids;

impl Mechanic for Raids {
    fn plan(&self, stage: Stage, gm: &mut Gm) {
        match stage {
            // Games that are off the map have no losses or retreats, so the other mechanics never see them.
            Stage::Losses => {
                let (on_the_map, off): (_, Vec<_>) =
                    std::mem::take(&mut gm.state.battles).into_iter().partition(Battle::is_on_the_map);
                gm.state.battles = on_the_map;
                gm.state.fought.extend(off);
            }
            Stage::Orders => gm.state.club.prizes.clear(),
            Stage::Retreat => spoils::offer(gm),
            Stage::Upkeep => spoils::pay_out(gm, |_| true),
            Stage::Victory => {
                let late = gm.state.club.overtime.clone();
                spoils::pay_out(gm, |raid| late.contains(&raid.id));
            }
            _ => {}
        }
    }
}

impl Hints for Raids {}

/// Whoever has been the odd one out least often, and now is once more.
pub(super) fn odd_one(gm: &mut Gm, among: &[RealmId]) -> Option<RealmId> {
    let records = &gm.state.club.board.records;
    let ranked: Vec<_> =
        among.iter().map(|&realm| (realm, records.get(&realm).map_or(0, |record| record.odd))).collect();
    let odd = gm.least("odd-one-out", Subject::default(), ranked)?;
    gm.state.club.board.records.entry(odd).or_default().odd += 1;
    Some(odd)
}

/// Pairs rivals before allies, and those who have met least. An odd player joins a raid as a third, or else the smaller side of a battle.
pub(super) fn pair(gm: &mut Gm, mut idle: Vec<RealmId>, no_table: &BTreeSet<BattleId>) {
    if !gm.rules.teams.is_empty() {
        return team_raids::pair(gm, idle, no_table);
    }
    let odd = if idle.len() % 2 == 1 { odd_one(gm, &idle) } else { None };
    idle.retain(|&realm| Some(realm) != odd);
    let mut raids = Vec::new();
    while let Some(first) = gm.pick("raid", Subject::default(), &idle) {
        idle.retain(|&realm| realm != first);
        let met = |other| gm.state.times_met(first, other);
        let ranked: Vec<_> =
            idle.iter().map(|&other| (other, (gm.state.world.friends(first, other), met(other)))).collect();
        let Some(second) = gm.least("raid", first, ranked) else { break };
        idle.retain(|&realm| realm != second);
        raids.push(vec![first, second]);
    }
    match (odd, raids.last_mut()) {
        (Some(odd), Some(raid)) => raid.push(odd),
        (Some(odd), None) => join_a_game(gm, odd, no_table),
        (None, _) => {}
    }
    raids.into_iter().for_each(|realms| declare(gm, RAID, &realms, 1, BTreeMap::new()));
}

fn join_a_game(gm: &mut Gm, guest: RealmId, no_table: &BTreeSet<BattleId>) {
    let games = gm.state.battles.iter().filter(|battle| !no_table.contains(&battle.id));
    // Which side is the smaller may be a secret, and then a die picks one.
    let size = |side: &Side| if gm.rules.hides_totals() { 0 } else { side.total() };
    let places: Vec<_> =
        games.flat_map(|battle| battle.sides.iter().map(|side| ((battle.id, side.realm), size(side)))).collect();
    if let Some((battle, side)) = gm.least("odd-one-out", guest, places) {
        gm.state.club.board.tables.entry(battle).or_default().guests.insert(guest, side);
    }
}

/// Each side brings so many times this turn's game size. It is fought on the defender's land nearest to the attacker's.
pub(super) fn declare(
    gm: &mut Gm,
    scenario: &str,
    realms: &[RealmId],
    armies: u32,
    guests: BTreeMap<RealmId, RealmId>,
) {
    let (map, state) = (&gm.rules.map, &gm.state);
    let steps = state.world[realms[1]].capital.map(|capital| map.steps_by_land(capital)).unwrap_or_default();
    let free = map.ids().filter(|&at| map[at].terrain.is_land() && state.battles.iter().all(|battle| battle.at != at));
    let rank =
        |at: TerritoryId| (state.world[at].owner != Some(realms[0]), steps.get(&at).copied().unwrap_or(u32::MAX));
    let ranked: Vec<_> = free.map(|at| (at, rank(at))).collect();
    let Some(at) = gm.least("raid-site", realms[0], ranked) else { return };
    let points =
        vec![Contribution { points: gm.rules.game_size(gm.state.turn).saturating_mul(armies), source: Source::Banner }];
    let sides = realms.iter().map(|&realm| Side { points: points.clone(), ..Side::new(realm, None) });
    gm.declare(at, Stake::Raid, scenario, sides.collect());
    let Some(mut game) = gm.state.battles.pop() else { return };
    if !guests.is_empty() {
        gm.state.club.board.tables.entry(game.id).or_default().guests = guests;
    }
    crate::engine::mechanics::own::brief(gm, &mut game);
    gm.state.battles.push(game);
}
