//! The games that rules set, and what rules do before and after any game.

use std::sync::Arc;

use super::board::Board;
use super::change::OwnEffect;
use super::ledger::{Booking, GameScope, Scope, Thing, Value};
use super::perform::MOST_POINTS;
use super::program::Repeat;
use super::written::Trigger;
use super::{live, run};
use crate::engine::battle::Verdict;
use crate::engine::games::{Game, GameKind};
use crate::engine::mechanics::contact::ground::{self, PITCHED};
use crate::engine::mechanics::prelude::*;
use crate::engine::sorted_map::SortedMap;

const MOST_GAMES: usize = 200;
const MOST_STAKES: usize = 12;

pub(super) fn trigger(won: Option<bool>) -> Trigger {
    won.map_or(Trigger::Draw, |won| if won { Trigger::Win } else { Trigger::Lose })
}

pub(super) fn stakes(battle: &Battle) -> Vec<TerritoryId> {
    stakes_of(battle.stake, Some(battle.at), &battle.effects)
}

/// What a battle is for: what the rule that set it named, or else the ground that it is fought on.
pub fn stakes_of(stake: Stake, at: Option<TerritoryId>, effects: &[Effect]) -> Vec<TerritoryId> {
    let named = effects
        .iter()
        .find_map(|effect| if let Effect::Own(OwnEffect::Stakes(all)) = effect { Some(all.clone()) } else { None });
    named.unwrap_or_else(|| at.filter(|_| stake.arena() != Arena::OffTheMap).into_iter().collect())
}

/// The verdict that a rule gave a battle, if one did.
pub(super) fn settled(battle: &Battle) -> Option<Verdict> {
    battle.effects.iter().find_map(|effect| match effect {
        Effect::Own(OwnEffect::Settled { winner, .. }) => {
            Some(winner.map_or(Verdict::Draw, |it| Verdict::Won(it, Margin::Minor)))
        }
        _ => None,
    })
}

/// The first rule to settle a battle decides it.
pub(super) fn settle(battle: &mut Battle, rule: &str, winner: Option<RealmId>) -> bool {
    let can =
        battle.stake != Stake::Raid && settled(battle).is_none() && winner.is_none_or(|it| battle.side(it).is_some());
    battle.effects.extend(can.then(|| OwnEffect::Settled { rule: rule.into(), winner }.into()));
    can
}

fn scenario(rules: &Rules) -> &str {
    let scenarios = &rules.book.scenarios;
    [PITCHED, crate::engine::mechanics::contact::field::MEETING]
        .into_iter()
        .find(|name| scenarios.contains_key(*name))
        .unwrap_or(PITCHED)
}

fn natives(points: &Value) -> Points {
    points.number().clamp(1, MOST_POINTS) as Points
}

/// Sets a game without forces. Two realms have one game a turn, which is for all that either of them named.
pub(super) fn book(gm: &mut Gm, attacker: &Value, defender: &Value, mut stakes: Vec<TerritoryId>) -> bool {
    let against = if let Value::Number(_) = defender { Some(RealmId::NEUTRAL) } else { defender.realm() };
    let (Some(by), Some(against)) = (attacker.realm(), against) else { return false };
    let booked = &mut gm.state.mechanics.own.booked;
    if gm.state.world.friends(by, against) || booked.len() >= MOST_GAMES {
        return false;
    }
    match booked
        .iter_mut()
        .find(|game| against != RealmId::NEUTRAL && game.sides.contains(&by) && game.sides.contains(&against))
    {
        Some(game) => {
            stakes.retain(|at| !game.stakes.contains(at));
            game.stakes.extend(stakes);
            game.stakes.truncate(MOST_STAKES);
        }
        None => {
            stakes.truncate(MOST_STAKES);
            booked.push(Booking { sides: [against, by], natives: natives(defender), stakes });
        }
    }
    true
}

/// Pairs the realms that have no game yet. Those who have played least come first, and meet whom they have met least.
pub(super) fn pair_realms(gm: &mut Gm, realms: &Value, lands: &Value, each: i64) -> bool {
    let board = Board::truth(gm.rules, &gm.state);
    let idle = realms.items().iter().filter_map(Value::realm).filter(|&realm| !board.is_busy(realm.into()));
    let idle: Vec<_> = BTreeSet::from_iter(idle)
        .into_iter()
        .map(|realm| (board.results().of(realm).form().played().into(), realm))
        .collect();
    let mut lands: Vec<_> = lands.territories().filter(|&at| !board.is_busy(at.into())).collect();
    let (mut idle, mut paired) = (live::in_order(gm, idle), false);
    while !idle.is_empty() {
        let first = idle.remove(0);
        let met = |other| gm.state.times_met(first, other);
        let rivals = idle.iter().copied().filter(|&other| !gm.state.world.friends(first, other));
        let Some(second) = rivals.min_by_key(|&other| met(other)) else { continue };
        idle.retain(|&other| other != second);
        let mut stakes = Vec::new();
        while stakes.len() < each.clamp(0, MOST_STAKES as i64) as usize
            && let Some(at) = gm.pick("stake", first, &lands)
        {
            lands.retain(|&other| other != at);
            stakes.push(at);
        }
        paired |= book(gm, &first.into(), &second.into(), stakes);
    }
    paired
}

/// Those of some forces that stand in the field and have no battle yet, by territory.
fn ready(gm: &Gm, forces: impl IntoIterator<Item = ForceId>) -> SortedMap<TerritoryId, Vec<ForceId>> {
    let engaged: BTreeSet<_> = gm.state.battles.iter().flat_map(Battle::forces).collect();
    let wanted: BTreeSet<_> = forces.into_iter().filter(|force| !engaged.contains(force)).collect();
    gm.state
        .world
        .grouped(|force| force.afield().filter(|_| wanted.contains(&force.id) && gm.state.stage == Stage::Contact))
}

fn side(forces: &[ForceId]) -> Side {
    Side { others: forces[1..].into(), ..forces[0].into() }
}

/// Sets one battle in each of some territories where enemies stand, for all the forces there.
pub(super) fn meet(gm: &mut Gm, lands: &Value) -> bool {
    let (wanted, before) = (BTreeSet::from_iter(lands.territories()), gm.state.battles.len());
    for (at, forces) in ready(gm, gm.state.world.forces.keys().copied()) {
        let is_hostile = forces.iter().any(|force| force.realm != forces[0].realm)
            || ground::guards(gm.rules, &gm.state, at).is_some();
        if is_hostile && wanted.contains(&at) && gm.state.battles.iter().all(|battle| battle.at != at) {
            let sides = ground::sides(gm, at);
            (sides.len() > 1).then(|| gm.declare(at, Stake::Duel, scenario(gm.rules), sides));
        }
    }
    gm.state.battles.len() > before
}

/// Pairs enemies who stand in one territory, one against one. Those who stood there first defend.
pub(super) fn pair_forces(gm: &mut Gm, forces: &Value) -> bool {
    let before = gm.state.battles.len();
    for (at, forces) in ready(gm, forces.forces()) {
        if forces.iter().all(|force| gm.state.world.friends(force.realm, forces[0].realm)) {
            continue;
        }
        let keyed =
            forces.into_iter().map(|force| ((gm.state.conduct(force) == Conduct::Moved).into(), force)).collect();
        let mut idle: Vec<ForceId> = live::in_order(gm, keyed);
        while !idle.is_empty() {
            let defender = idle.remove(0);
            if let Some(place) = idle.iter().position(|other| !gm.state.world.friends(defender.realm, other.realm)) {
                gm.declare(at, Stake::Duel, scenario(gm.rules), vec![defender.into(), idle.remove(place).into()]);
            }
        }
    }
    gm.state.battles.len() > before
}

/// Sets forces against other forces in their territory, or against natives of so many points.
pub(super) fn clash(gm: &mut Gm, attackers: &Value, defenders: &Value) -> bool {
    let (before, theirs) = (gm.state.battles.len(), ready(gm, defenders.forces()));
    for (at, mut ours) in ready(gm, attackers.forces()) {
        let (world, leader) = (&gm.state.world, ours[0].realm);
        ours.retain(|force| world.friends(leader, force.realm));
        let mut foes = theirs.get(&at).cloned().unwrap_or_default();
        foes.retain(|foe| ours.iter().all(|force| !world.friends(force.realm, foe.realm)));
        let defence = match (defenders, foes.first().map(|foe| foe.realm)) {
            (Value::Number(_), _) => {
                let points = vec![Contribution { points: natives(defenders), source: Source::Natives }];
                Side { points, ..Side::new(RealmId::NEUTRAL, None) }
            }
            (_, Some(first)) => {
                side(&foes.into_iter().filter(|foe| world.friends(first, foe.realm)).collect::<Vec<_>>())
            }
            (_, None) => continue,
        };
        gm.declare(at, Stake::Duel, scenario(gm.rules), vec![defence, side(&ours)]);
    }
    gm.state.battles.len() > before
}

/// Makes battles of the games that rules have booked, and runs the rules that come before every battle.
pub(super) fn open(gm: &mut Gm) {
    for Booking { sides, natives, stakes } in std::mem::take(&mut gm.state.mechanics.own.booked) {
        let world = &gm.state.world;
        let realms = || sides.into_iter().filter(|&realm| realm != RealmId::NEUTRAL);
        if realms().any(|realm| world[realm].out) || world.friends(sides[1], sides[0]) {
            continue;
        }
        let at = stakes
            .first()
            .copied()
            .or_else(|| realms().find_map(|realm| world[realm].capital))
            .unwrap_or(TerritoryId(0));
        let side = |realm| {
            let (points, source) = match realm {
                RealmId::NEUTRAL => (natives, Source::Natives),
                _ => (gm.rules.game_size(gm.state.turn), Source::Banner),
            };
            Side { points: vec![Contribution { points, source }], ..Side::new(realm, None) }
        };
        gm.declare(at, Stake::Game, scenario(gm.rules), sides.map(side).into());
        gm.state
            .battles
            .last_mut()
            .into_iter()
            .for_each(|game| game.effects.push(OwnEffect::Stakes(stakes.clone()).into()));
    }
    for index in 0..gm.state.battles.len() {
        let mut battle = gm.state.battles[index].clone();
        brief(gm, &mut battle);
        gm.state.battles[index] = battle;
    }
}

fn real(realm: RealmId) -> Option<RealmId> {
    (realm != RealmId::NEUTRAL).then_some(realm)
}

/// A battle as the rules see it for one of its realms, or with none for the game as a whole.
fn scope(battle: &Battle, you: Option<RealmId>, led_by: Option<RealmId>, game: &GameScope) -> Scope {
    let ours = led_by.and_then(|leader| battle.side(leader));
    let others = || battle.sides.iter().filter(|side| ours.is_some_and(|ours| ours != *side));
    let theirs = others().find(|side| Some(side.realm) == battle.winner()).or_else(|| others().next());
    let game = GameScope {
        defender: battle.sides.first().and_then(|side| real(side.realm)),
        attacker: battle.sides.get(1).and_then(|side| real(side.realm)),
        your_forces: ours.into_iter().flat_map(Side::forces).filter(|force| Some(force.realm) == you).collect(),
        their_force: theirs.and_then(|side| side.force),
        stakes: stakes(battle),
        settled: settled(battle).is_some(),
        site: Some(battle.at),
        leading: you == led_by || !battle.is_on_the_map(),
        ..game.clone()
    };
    Scope {
        you,
        them: theirs.and_then(|side| real(side.realm)),
        here: game.stakes.first().copied(),
        force: ours.and_then(|side| side.forces().find(|force| Some(force.realm) == you)),
        game: Some(Arc::new(game)),
        ..Scope::default()
    }
}

/// Runs the rules that come before a game, and brings into it what has been waiting for its sides.
pub(in crate::engine::mechanics) fn brief(gm: &mut Gm, battle: &mut Battle) {
    let rules = gm.rules;
    if rules.own.is_idle() {
        return;
    }
    for at in stakes(battle).into_iter().take(1) {
        let is_there = |place: &&super::Counter| {
            !place.secret && place.about.is_some() && gm.state.mechanics.own.get(place, at.into()) > 0
        };
        battle
            .effects
            .extend(rules.own.places().filter(is_there).map(|place| OwnEffect::Place(place.name.clone()).into()));
    }
    let strength =
        |side: &Side| side.forces().map(|force| gm.strength(force)).fold(side.total(), Points::saturating_add);
    let points = battle.sides.iter().map(|side| (side.realm, strength(side))).collect();
    let game = GameScope { points, size: rules.game_size(gm.state.turn), ..GameScope::default() };
    let leaders: Vec<_> = battle.sides.iter().filter_map(|side| real(side.realm)).collect();
    for rule in rules.own.rules_at(Trigger::BeforeGame) {
        let scopes = match rule.repeat {
            Repeat::Once => vec![scope(battle, None, None, &game)],
            _ => leaders.iter().map(|&you| scope(battle, Some(you), Some(you), &game)).collect(),
        };
        live::run(gm, &rule.body.name, Some(battle), |live| {
            let scopes = run::expand(live, rule, scopes)?;
            scopes
                .into_iter()
                .try_for_each(|scope| live.within(scope, |live, workings| live.fire(workings, &rule.body)))
        });
    }
    if settled(battle).is_none() {
        (0..battle.sides.len()).for_each(|side| bring_bonuses(gm, battle, side));
    }
}

fn bring_bonuses(gm: &mut Gm, battle: &mut Battle, side: usize) {
    let is_raid = battle.stake == Stake::Raid;
    let (rules, on_the_map, side) = (gm.rules, battle.is_on_the_map(), &mut battle.sides[side]);
    // In a finale, all who play beside a side's leader bring theirs.
    let table = gm.state.club.board.tables.get(&battle.id).filter(|_| is_raid);
    let guests = table.into_iter().flat_map(|table| &table.guests).filter(|(_, led_by)| **led_by == side.realm);
    let realms: Vec<_> = [side.realm].into_iter().chain(guests.map(|(&guest, _)| guest)).collect();
    let ledgers = &mut gm.state.mechanics;
    let mut changes = Vec::new();
    for (table, boon) in realms.iter().filter_map(|realm| ledgers.house_tables.boons.remove(realm)).flatten() {
        let points = i64::from(rules.points(Figure(boon.points.unsigned_abs())));
        side.effects.extend(boon.note.map(Effect::Note));
        changes.push((table, points * i64::from(boon.points.signum()), false));
    }
    for bonus in ledgers.own.bonuses.extract_if(.., |bonus| realms.contains(&bonus.realm)) {
        side.effects.extend(bonus.note.map(|text| OwnEffect::Note(text).into()));
        let reason = OwnEffect::Points { rule: bonus.rule.clone(), by: bonus.points, why: bonus.why };
        side.effects.extend((bonus.points != 0 && !rules.hides_totals()).then(|| reason.into()));
        changes.push((bonus.rule.to_lowercase(), bonus.points, true));
    }
    let size = |points: i64| Points::try_from(points.unsigned_abs()).unwrap_or(Points::MAX);
    let lost = |by_rule| size(changes.iter().filter(|it| it.1 < 0 && it.2 == by_rule).map(|it| it.1).sum());
    // So that there is still a game, a table's rows take at most half of an army, and rules leave at least a tenth.
    let cut = |full: Points| (full - lost(false).min(full / 2)).saturating_sub(lost(true)).max(full / 10);
    if let Some(force) = side.force.filter(|_| lost(false) > 0 || lost(true) > 0) {
        side.caps.insert(force, cut(side.caps.get(&force).copied().unwrap_or(Points::MAX).min(gm.strength(force))));
    } else if let Some(army) = side.points.first_mut().filter(|_| !on_the_map) {
        army.points = cut(army.points);
    }
    let gains = changes.iter().filter(|it| it.1 > 0);
    side.points.extend(
        gains.map(|(name, points, _)| Contribution { points: size(*points), source: Source::Table(name.clone()) }),
    );
}

/// Queues a result for each realm that it counts for.
pub(super) fn record(gm: &mut Gm, game: &Game) {
    let battle = game.kind.is_scheduled().then(|| gm.state.battle(game.number).cloned()).flatten();
    // Its players have been shown on their cards what was waiting for it.
    if matches!(game.kind, GameKind::Challenge | GameKind::Logged) {
        gm.state.mechanics.own.bonuses.retain(|bonus| !game.counts_for.contains(&bonus.realm));
    }
    if battle.is_none() {
        note_terms(gm, game);
    }
    for (index, side) in game.sides.iter().enumerate() {
        // Someone who stands in for an absent realm plays for it, and not for their own.
        let stands_in = |realm| battle.as_ref().is_some_and(|it| it.stake == Stake::Game && it.side(realm).is_none());
        for &you in side.iter().filter(|&&realm| game.counts_for.contains(&realm) && !stands_in(realm)) {
            let result = GameScope {
                size: game.size.unwrap_or_else(|| gm.rules.game_size(game.turn)),
                quick: matches!(game.kind, GameKind::Quick | GameKind::Diced),
                margin: game.winner.map_or(0, |_| game.margin as u8 + 1),
                scores: game.score_of(you).unwrap_or_default(),
                ..GameScope::default()
            };
            let scope = match &battle {
                Some(battle) => scope(battle, Some(you), battle.sides.get(index).map(|side| side.realm), &result),
                None => {
                    let leader = |side: usize| game.sides.get(side)?.first().copied();
                    let stakes = game.place.into_iter().collect();
                    let result = GameScope {
                        attacker: leader(0),
                        defender: leader(1),
                        stakes,
                        side_game: true,
                        leading: true,
                        ..result
                    };
                    Scope {
                        them: leader(usize::from(index == 0)),
                        here: game.place,
                        game: Some(Arc::new(result)),
                        ..Scope::of(you)
                    }
                }
            };
            run::happen(gm, trigger(game.winner.map(|winner| winner == index)), scope.clone());
            run::happen(gm, Trigger::AfterGame, scope);
        }
    }
}

/// The rules before a game are only shown for a side game, and for the trial that is to have fired.
fn note_terms(gm: &mut Gm, game: &Game) {
    let (rules, fired) = (gm.rules, &gm.state.mechanics.own.fired);
    if rules.own.rules_at(Trigger::BeforeGame).all(|rule| fired.contains(&rule.body.name)) {
        return;
    }
    let public = View::for_checks(rules, &gm.state, None);
    let sides = [0, 1].map(|side| game.sides.get(side).and_then(|side| side.first().copied()));
    let shown =
        [None, Some(0), Some(1)].map(|side| super::forecast::of_challenge(rules, &public, sides, side, game.place));
    gm.state
        .mechanics
        .own
        .fired
        .extend(shown.iter().flatten().filter(|it| !it.is_unsure).map(|it| it.rule.body.name.clone()));
}

/// The places that a reader knows to stand in a territory.
pub fn places_at<'a>(rules: &'a Rules, view: &View, at: TerritoryId) -> Vec<&'a super::Counter> {
    let board = Board::seen(rules, view);
    rules
        .own
        .places()
        .filter(|place| board.tally(place, Thing::Territory(at).into()).is_some_and(|stands| stands > 0))
        .collect()
}
