//! A battle that waits for the next turn. Its brief, its territory and the forces there are frozen meanwhile.
//!
//! Its players may postpone it once. It may wait for a table, a meeting or a ruling any number of times. No campaign
//! ends while one waits.

use std::collections::BTreeSet;

use super::{ClubFact, ClubInput, Seating, meetings};
use crate::engine::battle::Battle;
use crate::engine::events::{Fact, Hindrance};
use crate::engine::gm::Gm;
use crate::engine::ids::BattleId;
use crate::engine::mechanics::{Hints, Mechanic};
use crate::engine::rulebook::Rules;
use crate::engine::state::{Leaving, Stage, State};
use crate::engine::turn::{Input, Refusal};
use crate::engine::world::World;

pub struct WaitingBattles;

impl Mechanic for WaitingBattles {
    fn plan(&self, stage: Stage, gm: &mut Gm) {
        match stage {
            Stage::Open => gm.state.club.overtime.clear(),
            Stage::Orders => clear_tables(gm),
            Stage::Move(_) => bar_the_way(gm),
            Stage::Upkeep => gm.state.club.overtime = gm.state.waiting_battles().map(|battle| battle.id).collect(),
            Stage::Over => call_off(gm),
            _ => {}
        }
    }

    fn receive(&self, gm: &mut Gm, input: &Input) -> Result<(), Refusal> {
        match *input {
            Input::Club(ClubInput::Postpone(id)) => put_off(gm, id, Reason::Postponement),
            Input::Club(ClubInput::Wait(id)) => put_off(gm, id, Reason::Ruling),
            Input::Club(ClubInput::AwaitMeeting(id)) => meetings::put_off(gm, id),
            Input::Club(ClubInput::Meeting(meeting)) => {
                gm.state.club.meeting = meeting;
                Ok(())
            }
            Input::Club(ClubInput::Played(ref battles)) => {
                note_played(gm, battles);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn next_stage(&self, rules: &Rules, state: &State) -> Option<Stage> {
        match state.stage {
            Stage::Retreat if state.another_round => None,
            Stage::Retreat | Stage::Upkeep if is_overdue(rules, state) => Some(Stage::Overtime),
            Stage::Retreat if !state.club.overtime.is_empty() => Some(Stage::Victory),
            _ => None,
        }
    }

    fn delays_victory(&self, state: &State) -> bool {
        state.waiting_battles().any(|battle| battle.is_on_the_map() || can_be_fought(&state.world, battle))
    }
}

impl Hints for WaitingBattles {}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reason {
    Postponement,
    Ruling,
}

fn put_off(gm: &mut Gm, id: BattleId, reason: Reason) -> Result<(), Refusal> {
    let battle = gm.state.open_battles().find(|battle| battle.id == id).ok_or(Refusal::NotOpen)?.clone();
    let again = gm.state.club.board.tables.get(&id).is_some_and(|table| table.postponed);
    if (again && reason == Reason::Postponement) || gm.rules.is_last_turn(gm.state.turn) {
        return Err(Refusal::CannotWait);
    }
    let sides = battle.sides.iter().map(|side| side.realm).collect();
    gm.announce(match reason {
        Reason::Postponement => ClubFact::Postponed { battle: id, sides },
        Reason::Ruling => ClubFact::AwaitsRuling { battle: id, sides },
    });
    let table = gm.state.club.board.tables.entry(id).or_default();
    (table.awaits_ruling, table.played_early) = (reason == Reason::Ruling, false);
    table.prize = table.prize.or(table.awaits_ruling.then(|| gm.state.games.board.prize()));
    freeze(gm, battle);
    Ok(())
}

/// Like one that waits for a ruling, a battle that was played while it waited takes no table, and nobody joins it.
fn note_played(gm: &mut Gm, played: &BTreeSet<BattleId>) {
    let club = &mut gm.state.club;
    for battle in club.postponed.iter().filter(|battle| played.contains(&battle.id)) {
        club.board.tables.entry(battle.id).or_default().played_early = true;
    }
}

/// Puts off a battle that got no table, before it is announced.
pub(super) fn await_table(gm: &mut Gm, id: BattleId, finale: bool) {
    let Some(battle) = gm.state.battle(id).cloned() else { return };
    let table = gm.state.club.board.tables.entry(id).or_default();
    (table.awaits_table, table.waited, table.left_to_finale) = (true, table.waited.saturating_add(1), finale);
    gm.announce(ClubFact::AwaitsTable { battle: id, sides: battle.sides.iter().map(|it| it.realm).collect(), finale });
    freeze(gm, battle);
}

pub(super) fn freeze(gm: &mut Gm, battle: Battle) {
    gm.state.battles.retain(|other| other.id != battle.id);
    for force in gm.state.world.forces.values_mut().filter(|_| battle.is_on_the_map()) {
        let there = force.id.is_banner() && force.carrier().is_none() && force.at() == Some(battle.at);
        force.frozen |= there || battle.forces().any(|id| id == force.id);
    }
    gm.state.club.postponed.push(battle);
}

/// Forgets last turn's tables. A postponed battle keeps its mission and twist. One that awaits a ruling has been
/// played, so it keeps its guests too.
fn clear_tables(gm: &mut Gm) {
    let club = &mut gm.state.club;
    let mut old = std::mem::take(&mut club.board.tables);
    for battle in &club.postponed {
        let kept = match old.remove(&battle.id) {
            Some(table) if table.awaits_ruling || table.awaits_table || table.awaits_meeting.is_some() => table,
            Some(Seating { mission, twist, stakes, .. }) => Seating { mission, twist, stakes, ..Seating::default() },
            None => continue,
        };
        club.board.tables.insert(battle.id, kept);
    }
}

/// Whether battles wait for a next turn that will not come, as when the campaign was shortened after they were put off.
pub(super) fn is_overdue(rules: &Rules, state: &State) -> bool {
    rules.is_last_turn(state.turn) && !state.club.postponed.is_empty()
}

/// Whether a waiting battle still has its forces and its sides.
fn can_be_fought(world: &World, battle: &Battle) -> bool {
    let whole = battle.forces().all(|id| world.forces.get(&id).is_some_and(|force| force.at().is_some()));
    let living = battle.players().into_iter().all(|realm| !world[realm].out);
    let allied = battle.sides.windows(2).any(|pair| world.friends(pair[0].realm, pair[1].realm));
    whole && living && !(allied && battle.is_on_the_map())
}

/// Calls off every waiting battle, as the campaign ends.
fn call_off(gm: &mut Gm) {
    gm.state.world.forces.values_mut().for_each(|force| force.frozen = false);
    for battle in std::mem::take(&mut gm.state.club.postponed) {
        gm.announce(ClubFact::Lapsed(battle.id));
    }
}

/// Puts the waiting battles among this round's.
pub(super) fn resume(gm: &mut Gm) {
    gm.state.world.forces.values_mut().for_each(|force| force.frozen = false);
    for mut battle in std::mem::take(&mut gm.state.club.postponed) {
        if !can_be_fought(&gm.state.world, &battle) {
            gm.announce(ClubFact::Lapsed(battle.id));
            part(gm, &battle);
            continue;
        }
        if battle.stake == crate::engine::battle::Stake::Raid {
            // A raid is tied to no place, so it makes way for any battle that is.
            let near = gm.rules.map.land_neighbours(battle.at).chain(gm.rules.map.ids());
            let mut sites = std::iter::once(battle.at).chain(near);
            battle.at = sites.find(|&at| gm.state.battles.iter().all(|other| other.at != at)).unwrap_or(battle.at);
        }
        battle.forces().for_each(|force| gm.state.deed(force).fought = true);
        let table = gm.state.club.board.tables.entry(battle.id).or_default();
        let was_unseated = std::mem::take(&mut table.awaits_table) | table.awaits_meeting.take().is_some();
        table.postponed |= !table.awaits_ruling && !was_unseated;
        gm.state.battles.push(battle);
    }
}

/// Where banners cannot share ground, those of a battle that will not be fought go back, and leave it to the defender.
fn part(gm: &mut Gm, battle: &Battle) {
    if battle.is_on_the_map() && !gm.rules.mechanics.shared_ground() {
        let mut banners = gm.state.world.banners_afield(battle.at);
        banners.sort_by_key(|banner| banner.realm != battle.sides[0].realm);
        banners.into_iter().skip(1).for_each(|banner| gm.state.deed(banner).leaving = Some(Leaving::GoBack));
    }
}

/// Stops each force whose next step is into a territory that is frozen, or that a newcomer's protection closes.
fn bar_the_way(gm: &mut Gm) {
    let state = &gm.state;
    let steps = state
        .deeds
        .iter()
        .filter_map(|(&id, deed)| Some((id, state.world.forces.get(&id)?.at()?, *deed.path.first()?)));
    let barred: Vec<_> = steps.filter(|&(id, _, to)| id.is_banner() && state.is_closed(to, id.realm)).collect();
    for (force, at, toward) in barred {
        gm.state.deed(force).path.clear();
        gm.tell(force.realm, Fact::Stayed { force, at, toward, cause: Hindrance::Closed });
    }
}
