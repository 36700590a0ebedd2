//! A battle that waits for the next turn. Its brief, its territory and the forces there are frozen meanwhile.

use super::{ClubFact, Seating};
use crate::engine::gm::Gm;
use crate::engine::ids::BattleId;
use crate::engine::turn::Refusal;

pub(super) fn put_off(gm: &mut Gm, id: BattleId) -> Result<(), Refusal> {
    let battle = gm.state.open_battles().find(|battle| battle.id == id).ok_or(Refusal::NotOpen)?.clone();
    let again = gm.state.club.board.tables.get(&id).is_some_and(|table| table.postponed);
    if again || gm.rules.is_last_turn(gm.state.turn) {
        return Err(Refusal::CannotWait);
    }
    gm.state.battles.retain(|other| other.id != id);
    for force in gm.state.world.forces.values_mut().filter(|_| battle.is_on_the_map()) {
        let there = force.id.is_banner() && force.carrier().is_none() && force.at() == Some(battle.at);
        force.frozen |= there || battle.forces().any(|id| id == force.id);
    }
    gm.announce(ClubFact::Postponed { battle: id, sides: battle.sides.iter().map(|side| side.realm).collect() });
    gm.state.club.postponed.push(battle);
    Ok(())
}

/// Of last turn's tables, only a postponed battle's mission and twist are kept.
pub(super) fn clear_tables(gm: &mut Gm) {
    let club = &mut gm.state.club;
    let mut old = std::mem::take(&mut club.board.tables);
    for battle in &club.postponed {
        if let Some(Seating { mission, twist, .. }) = old.remove(&battle.id) {
            club.board.tables.insert(battle.id, Seating { mission, twist, ..Seating::default() });
        }
    }
}

/// Puts last turn's postponed battles among this turn's.
pub(super) fn resume(gm: &mut Gm) {
    gm.state.world.forces.values_mut().for_each(|force| force.frozen = false);
    for mut battle in std::mem::take(&mut gm.state.club.postponed) {
        let world = &gm.state.world;
        let whole = battle.forces().all(|id| world.forces.get(&id).is_some_and(|force| force.at().is_some()));
        let living = battle.players().into_iter().all(|realm| !world[realm].out);
        let allied = battle.sides.windows(2).any(|pair| world.friends(pair[0].realm, pair[1].realm));
        if !whole || !living || (allied && battle.is_on_the_map()) {
            gm.announce(ClubFact::Lapsed(battle.id));
            continue;
        }
        if !battle.is_on_the_map() {
            // A raid is tied to no place, so it makes way for any battle that is.
            let near = gm.rules.map.land_neighbours(battle.at).chain(gm.rules.map.ids());
            let mut sites = std::iter::once(battle.at).chain(near);
            battle.at = sites.find(|&at| gm.state.battles.iter().all(|other| other.at != at)).unwrap_or(battle.at);
        }
        battle.forces().for_each(|force| gm.state.deed(force).fought = true);
        gm.state.club.board.tables.entry(battle.id).or_default().postponed = true;
        gm.state.battles.push(battle);
    }
}
