//! Turns that run between a group's meetings. Each battle that people would play waits for the next meeting, as a
//! postponed one waits for the next turn, and its players are told early whether it is likely to get a table.

use super::stakes::importance;
use super::{ClubFact, NoTable, seating, waiting};
use crate::engine::mechanics::prelude::*;
use crate::engine::turn::Refusal;

/// Where a turn stands, in a campaign whose games are played at meetings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Meeting {
    ThisTurn,
    Later,
}

/// What would become of a waiting battle, if no other came before the meeting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub enum Outlook {
    Table,
    Waits,
    Dice,
}

/// Whether this turn's battles wait. On the last turn none can.
pub(super) fn is_later(gm: &Gm) -> bool {
    gm.state.club.meeting == Some(Meeting::Later) && !gm.rules.is_last_turn(gm.state.turn)
}

/// Notes what is at stake in each of this round's battles, for the order of the meeting's card.
pub(super) fn rank(gm: &mut Gm) {
    for battle in gm.state.battles.clone().iter().filter(|_| gm.state.club.meeting.is_some()).collect::<Vec<_>>() {
        let stakes = importance(gm.rules, &gm.state, battle) as u8;
        gm.state.club.board.tables.entry(battle.id).or_default().stakes = stakes;
    }
}

/// Puts off this round's battles, and returns those that the bot fights now since nobody would ever play them.
pub(super) fn hold_over(gm: &mut Gm) -> BTreeSet<BattleId> {
    let waited: BTreeSet<_> = gm.state.waiting_battles().map(|battle| battle.id).collect();
    waiting::resume(gm);
    rank(gm);
    // The tables are given out on a copy. Its dice settle nothing, and are thrown afresh at the meeting.
    let mut trial = Gm { rules: gm.rules, state: gm.state.clone(), dice: gm.dice, events: vec![], rolls: vec![] };
    let (unseated, present, mut quick) = (seating::seat(&mut trial, &[]), seating::present(gm), BTreeSet::new());
    for battle in gm.state.battles.clone() {
        let (id, is_new) = (battle.id, !waited.contains(&battle.id));
        let no_table = |why| trial.events.iter().any(|it| it.fact == ClubFact::NoTable { battle: id, why }.into());
        let is_manned = battle.players().iter().any(|realm| present.contains(realm));
        let outlook = match unseated.contains(&id) {
            _ if seating::is_played(gm, &battle) => continue,
            _ if trial.state.awaits_table(id) => Outlook::Waits,
            false if is_manned || !is_new => Outlook::Table,
            true if !is_new || (is_manned && no_table(NoTable::PlayersBusy)) => Outlook::Dice,
            _ => {
                quick.insert(id);
                continue;
            }
        };
        hold(gm, battle, outlook, is_new);
    }
    quick
}

/// Puts off a battle that was announced for a meeting which has not taken place.
pub(super) fn put_off(gm: &mut Gm, id: BattleId) -> Result<(), Refusal> {
    let battle = gm.state.open_battles().find(|battle| battle.id == id).ok_or(Refusal::NotOpen)?.clone();
    if gm.rules.is_last_turn(gm.state.turn) {
        return Err(Refusal::CannotWait);
    }
    // It has had its brief, and keeps that and its table.
    gm.state.club.board.tables.entry(id).or_default().postponed = true;
    hold(gm, battle, Outlook::Table, true);
    // Those that had no table there have lost none, so it does not count as one of their waits.
    let unseated = gm.state.club.board.tables.values_mut().filter(|it| it.awaits_table && it.awaits_meeting.is_none());
    for table in unseated {
        (table.awaits_meeting, table.waited) = (Some(Outlook::Waits), table.waited.saturating_sub(1));
    }
    Ok(())
}

fn hold(gm: &mut Gm, battle: Battle, outlook: Outlook, is_new: bool) {
    let table = gm.state.club.board.tables.entry(battle.id).or_default();
    (table.awaits_meeting, table.awaits_ruling) = (Some(outlook), false);
    // Who commands for whom is settled on the day.
    (table.guests, table.replaced) = Default::default();
    if is_new {
        gm.announce(ClubFact::AwaitsMeeting {
            battle: battle.id,
            sides: battle.sides.iter().map(|it| it.realm).collect(),
        });
    }
    waiting::freeze(gm, battle);
}
