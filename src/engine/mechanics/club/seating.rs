//! Gives out the night's tables, the largest stakes first. A battle that gets none waits for one, or the bot fights it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::stakes::{Importance, importance};
use super::{ClubFact, NoTable, Seating, finale, raids, waiting};
use crate::engine::battle::Battle;
use crate::engine::decisions::Choice;
use crate::engine::decrees::Decree;
use crate::engine::dice::Subject;
use crate::engine::gm::Gm;
use crate::engine::ids::{BattleId, RealmId};

/// A battle that people could play, and how much it needs a table.
struct Candidate {
    battle: Battle,
    /// It was postponed, and is left to its players whatever else they have.
    booked: bool,
    /// Dice never settle it.
    vital: bool,
    /// The turns that it has waited for a table.
    waited: u8,
    /// Whether every realm in it has a player at the club.
    manned: bool,
}

/// Who has a game so far.
struct Night {
    present: Vec<RealmId>,
    limit: usize,
    games: BTreeMap<RealmId, usize>,
    seated: Vec<Candidate>,
    /// Those with no table yet, the most pressing first.
    unseated: Vec<Candidate>,
}

/// Seats this round's battles and adds any raids or finale. It returns the battles that the bot is to fight.
/// `picks` are the players' answers, where they were asked which battle they want.
pub(super) fn seat(gm: &mut Gm, picks: &[Choice]) -> BTreeSet<BattleId> {
    let (present, is_finale) = (present(gm), finale::is_tonight(gm));
    let mut night = Night { present, limit: limit(gm), games: BTreeMap::new(), seated: vec![], unseated: vec![] };
    // With no next turn to wait for, a vital battle is one game more for its players.
    let now_or_never = gm.rules.is_last_turn(gm.state.turn) && !is_finale;
    for game in candidates(gm, picks, &night.present) {
        let lacks_commanders = !game.manned && gm.rules.club.raids;
        let is_free = !is_finale && night.fits(&game.battle);
        if game.booked || (game.vital && now_or_never) || (is_free && !lacks_commanders) {
            night.seat(gm, game);
        } else if is_free && game.vital {
            find_commanders(gm, &game.battle, &night.idle());
            night.seat(gm, game);
        } else {
            night.unseated.push(game);
        }
    }
    if !is_finale {
        night.make_room(gm);
    }
    if !is_finale && gm.rules.club.raids {
        for game in std::mem::take(&mut night.unseated) {
            match !game.vital && find_commanders(gm, &game.battle, &night.idle()) {
                true => night.seat(gm, game),
                false => night.unseated.push(game),
            }
        }
    }

    let tables: BTreeSet<_> = night.seated.iter().map(|game| game.battle.id).collect();
    let no_table: BTreeSet<_> = gm.state.battles.iter().map(|it| it.id).filter(|id| !tables.contains(id)).collect();
    if is_finale {
        finale::declare(gm, &night.present);
    } else if gm.rules.club.raids {
        raids::pair(gm, night.idle(), &no_table);
    }
    for game in &night.unseated {
        let may_wait = game.manned && (game.waited < gm.rules.club.waits || (is_finale && game.waited > 0));
        if (game.vital || may_wait) && !now_or_never {
            waiting::await_table(gm, game.battle.id, is_finale);
        }
    }
    let rest = gm.state.battles.iter().filter(|battle| no_table.contains(&battle.id) && !is_played(gm, battle));
    let rest: Vec<_> = rest.cloned().collect();
    for battle in rest.iter().filter(|battle| is_playable(gm, battle)).collect::<Vec<_>>() {
        let was_wanted = night.unseated.iter().any(|game| game.battle.id == battle.id);
        let why = if was_wanted { NoTable::PlayersBusy } else { NoTable::Hopeless };
        gm.announce(ClubFact::NoTable { battle: battle.id, why });
    }
    rest.iter().map(|battle| battle.id).collect()
}

/// The battles that want a table, in the order in which they get one.
fn candidates(gm: &mut Gm, picks: &[Choice], present: &[RealmId]) -> Vec<Candidate> {
    let mut ranked = Vec::new();
    for battle in gm.state.battles.iter().filter(|battle| !is_played(gm, battle)) {
        let (stakes, waited) = (importance(gm.rules, &gm.state, battle), table(gm, battle).waited);
        // Any of a realm's prizes may turn out to be its last, so where battles can wait, dice take none of them.
        let is_defended =
            gm.state.world[battle.at].owner.is_some_and(|it| present.contains(&it) && battle.side(it).is_some());
        let is_safe = stakes == Importance::Prize && is_defended && gm.rules.club.waits > 0;
        let (booked, vital) = (is_booked(gm, battle), stakes == Importance::Vital || is_safe);
        let insists = |&&realm: &&RealmId| gm.state.decrees.contains(&(realm, Decree::PlayOut));
        let votes = picks.iter().filter(|&pick| *pick == Choice::Territory(battle.at)).count();
        let is_wanted = votes > 0 || battle.players().iter().any(|realm| insists(&realm));
        if booked || (is_playable(gm, battle) && (vital || waited > 0 || is_wanted || !is_hopeless(gm, battle))) {
            let is_neutral = battle.side(RealmId::NEUTRAL).is_some();
            let manned = battle.players().iter().all(|realm| present.contains(realm));
            let rank = (
                Reverse((booked, stakes == Importance::Vital, waited, vital, votes, !is_neutral, stakes)),
                lopsidedness(gm, battle),
            );
            ranked.push((Candidate { battle: battle.clone(), booked, vital, waited, manned }, rank));
        }
    }
    let mut ordered = Vec::new();
    while let Some(best) = gm.least("pairing", Subject::default(), ranked.iter().map(|it| it.1).enumerate()) {
        ordered.push(ranked.remove(best).0);
    }
    ordered
}

impl Night {
    fn fits(&self, battle: &Battle) -> bool {
        battle.players().iter().all(|realm| self.games.get(realm).is_none_or(|&had| had < self.limit))
    }

    fn idle(&self) -> Vec<RealmId> {
        self.present.iter().copied().filter(|realm| self.games.get(realm).is_none_or(|&had| had == 0)).collect()
    }

    fn seat(&mut self, gm: &Gm, game: Candidate) {
        for (realm, _) in table(gm, &game.battle).players(&game.battle) {
            *self.games.entry(realm).or_default() += usize::from(self.present.contains(&realm));
        }
        self.seated.push(game);
    }

    /// Gives up one ordinary battle wherever that lets two others be played.
    fn make_room(&mut self, gm: &Gm) {
        for index in (0..self.seated.len()).rev() {
            let game = &self.seated[index];
            if game.booked || game.vital || game.waited > 0 || !game.manned {
                continue;
            }
            let players = game.battle.players();
            players.iter().for_each(|realm| *self.games.entry(*realm).or_default() -= 1);
            let could: Vec<_> =
                self.unseated.iter().enumerate().filter(|(_, it)| it.manned && self.fits(&it.battle)).collect();
            let apart = |one: &Battle, other: &Battle| one.players().iter().all(|it| !other.players().contains(it));
            let pair = could.iter().find_map(|&(first, one)| {
                could.iter().find(|(_, other)| apart(&one.battle, &other.battle)).map(|&(second, _)| [first, second])
            });
            let Some([first, second]) = pair else {
                players.iter().for_each(|realm| *self.games.entry(*realm).or_default() += 1);
                continue;
            };
            for taken in [first.max(second), first.min(second)] {
                let game = self.unseated.remove(taken);
                self.seat(gm, game);
            }
            self.unseated.push(self.seated.remove(index));
        }
    }
}

/// Seats idle players at a battle whose own cannot all come: for natives, a garrison, or a realm with no player.
/// Says whether every side now has someone.
fn find_commanders(gm: &mut Gm, battle: &Battle, idle: &[RealmId]) -> bool {
    let (own, replaced): (Vec<_>, Vec<_>) = battle.players().into_iter().partition(|realm| idle.contains(realm));
    let manned = |side: RealmId| own.iter().any(|&realm| battle.played_by(realm).is_some_and(|it| it.realm == side));
    let empty: Vec<_> = battle.sides.iter().filter(|side| !manned(side.realm)).collect();
    let lendable = empty.iter().all(|side| side.force.is_none() || gm.state.club.absent.contains(&side.realm));
    let mut spare: Vec<_> = idle.iter().copied().filter(|realm| !own.contains(realm)).collect();
    // Someone's ally, or their team-mate to be, would not play to win against them.
    let is_with = |realm, player| gm.state.world.friends(realm, player) || gm.state.is_joining(realm, player);
    spare.retain(|&realm| own.iter().all(|&player| !is_with(realm, player)));
    if own.is_empty() || !lendable || spare.len() < empty.len() {
        return false;
    }
    let mut guests = BTreeMap::new();
    for side in empty {
        let Some(guest) = raids::odd_one(gm, &spare) else { continue };
        spare.retain(|&realm| realm != guest);
        guests.insert(guest, side.realm);
    }
    let table = gm.state.club.board.tables.entry(battle.id).or_default();
    (table.guests, table.replaced) = (guests, replaced.into_iter().collect());
    true
}

fn table(gm: &Gm, battle: &Battle) -> Seating {
    gm.state.club.board.tables.get(&battle.id).cloned().unwrap_or_default()
}

/// How many games a player may have.
pub(super) fn limit(gm: &Gm) -> usize {
    Some(gm.rules.club.games_each.into()).filter(|&games| games > 0).unwrap_or(usize::MAX)
}

/// The realms whose players come to the table.
pub(super) fn present(gm: &Gm) -> Vec<RealmId> {
    gm.state.world.living().into_iter().filter(|realm| !gm.state.club.absent.contains(realm)).collect()
}

pub(super) fn is_playable(gm: &Gm, battle: &Battle) -> bool {
    !battle.wants_a_commander() && !gm.rules.fought_at_once(battle)
}

/// A battle that its players put off is left to them, whatever else there is.
pub(super) fn is_booked(gm: &Gm, battle: &Battle) -> bool {
    gm.state.club.board.tables.get(&battle.id).is_some_and(|table| table.postponed) || is_played(gm, battle)
}

pub(super) fn is_played(gm: &Gm, battle: &Battle) -> bool {
    gm.state.club.board.is_played(battle.id)
}

/// The largest side's points, in percent of the next largest's. Where totals are secret every battle counts as even,
/// so that neither the choices offered nor the games chosen tell of them.
pub(super) fn lopsidedness(gm: &Gm, battle: &Battle) -> u64 {
    if gm.rules.hides_totals() {
        return 100;
    }
    let mut totals: Vec<u64> = battle.sides.iter().map(|side| side.total().max(1).into()).collect();
    totals.sort_by_key(|&total| Reverse(total));
    totals[0] * 100 / totals.get(1).unwrap_or(&totals[0])
}

pub(super) fn is_hopeless(gm: &Gm, battle: &Battle) -> bool {
    gm.rules.club.hopeless > 0
        && !gm.rules.hides_totals()
        && lopsidedness(gm, battle) >= u64::from(gm.rules.club.hopeless) * 100
}
