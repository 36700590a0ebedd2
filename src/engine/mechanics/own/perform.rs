//! Goes through a rule's effects, and turns each into changes. A `Performer` either makes them or only lists them.

use super::board::Board;
use super::change::{Change, Piece};
use super::formula::vocabulary::{Attribute, Name, Operation, Quality};
use super::formula::{Assignment, Blank, Field, Statement, Term};
use super::ledger::{Thing, Value};
use super::program::Body;
use super::reckon::{Reckoned, Reckoner, Workings};
use crate::engine::mechanics::prelude::*;

const WORK_OF_A_CHANGE: usize = 20;
/// Each reader's view is made for it.
const WORK_OF_A_TEXT: usize = 1000;
const MOST_LISTED: usize = 20;
/// In one payment.
const MOST_GOLD: i64 = 10_000_000;
pub const MOST_POINTS: i64 = 1_000_000;

pub trait Performer {
    fn reckon<T>(&mut self, workings: &mut Workings, work: impl FnOnce(&mut Reckoner) -> Reckoned<T>) -> Reckoned<T>;

    /// Fills in a text from what a realm knows, or everyone.
    fn say(&mut self, workings: &mut Workings, reader: Option<RealmId>, text: &[Blank]) -> Reckoned<Vec<Piece>>;

    fn make(&mut self, workings: &mut Workings, change: Change);

    /// Sets games, or shares out land.
    fn arrange(&mut self, workings: &mut Workings, operation: Operation, arguments: &[Value]) -> Reckoned<()>;

    /// Rolls on a table, and gives the place of the row.
    fn roll(&mut self, workings: &mut Workings, table: &str, to: Option<RealmId>, modifier: i64) -> Option<usize>;
}

/// Says whether the rule's `if` held.
pub fn carry_out(performer: &mut impl Performer, workings: &mut Workings, body: &Body) -> Reckoned<bool> {
    let holds = body.test.as_ref().map_or(Ok(true), |test| performer.reckon(workings, |it| it.holds(test)))?;
    // What was counted only to pass the test is no reason for an amount.
    workings.why.retain(|why| matches!(why, super::change::Why::Dice { .. }));
    perform(performer, workings, if holds { &body.effects } else { &body.otherwise }).map(|()| holds)
}

pub fn perform<P: Performer>(performer: &mut P, workings: &mut Workings, statements: &[Statement]) -> Reckoned<()> {
    let value =
        |performer: &mut P, workings: &mut Workings, term: &Term| performer.reckon(workings, |it| it.value(term));
    for statement in statements {
        let mut changes = Vec::new();
        match statement {
            Statement::If(test, then, otherwise) => {
                let holds = value(performer, workings, test)?.is_true();
                perform(performer, workings, if holds { then } else { otherwise })?;
            }
            Statement::For(list, body) => {
                let (items, outer) = (value(performer, workings, list)?.into_items(), workings.scope.it.clone());
                for item in items {
                    workings.spend(1)?;
                    workings.scope.it = item;
                    perform(performer, workings, body)?;
                }
                workings.scope.it = outer;
            }
            Statement::Let(slot, _, term) => {
                let named = value(performer, workings, term)?;
                workings.locals.resize(*slot, Value::Nothing);
                workings.locals.push(named);
            }
            Statement::Assign { of, field, how, amount } => {
                changes = performer.reckon(workings, |it| assign(it, of, field, *how, amount))?;
            }
            Statement::Site { builds, site, at } => {
                changes = performer.reckon(workings, |it| sites(it, *builds, *site, at))?
            }
            Statement::Do(operation, terms) => {
                let arguments =
                    terms.iter().map(|term| value(performer, workings, term)).collect::<Reckoned<Vec<_>>>()?;
                match operation {
                    Operation::Deal | Operation::Spread | Operation::Battle | Operation::Pair => {
                        performer.arrange(workings, *operation, &arguments)?;
                    }
                    _ => changes = performer.reckon(workings, |it| operate(it, *operation, &arguments))?,
                }
            }
            Statement::Tell { to: Term::Name(Name::Everyone), text } => {
                changes.push(Change::Say { to: None, text: said(performer, workings, None, text)? });
            }
            Statement::Tell { to, text } => {
                for realm in performer.reckon(workings, |it| realms(it, to))? {
                    changes.push(Change::Say { to: Some(realm), text: said(performer, workings, Some(realm), text)? });
                }
            }
            // Both sides of a game read each of its notes.
            Statement::Note { to, text } => {
                let text = said(performer, workings, None, text)?;
                let realms = to.as_ref().map(|to| performer.reckon(workings, |it| realms(it, to))).transpose()?;
                let readers = realms.map_or(vec![None], |realms| realms.into_iter().map(Some).collect());
                changes.extend(readers.into_iter().map(|to| Change::Note { to, text: text.clone() }));
            }
            Statement::Roll { table, to, modifier, rows } => {
                workings.spend(WORK_OF_A_TEXT)?;
                let modifier = value(performer, workings, modifier)?.number();
                let to = match to {
                    Some(to) => value(performer, workings, to)?.realm(),
                    None => workings.scope.you,
                };
                if let Some(row) = performer.roll(workings, table, to, modifier).and_then(|row| rows.get(row)) {
                    let outer = workings.scope.you;
                    workings.scope.you = to.or(outer);
                    perform(performer, workings, row)?;
                    workings.scope.you = outer;
                }
            }
        }
        workings.spend(WORK_OF_A_CHANGE * changes.len())?;
        changes.into_iter().for_each(|change| performer.make(workings, change));
    }
    Ok(())
}

fn said(
    performer: &mut impl Performer,
    workings: &mut Workings,
    reader: Option<RealmId>,
    text: &[Blank],
) -> Reckoned<Vec<Piece>> {
    workings.spend(WORK_OF_A_TEXT)?;
    performer.say(workings, reader, text)
}

/// A text as the reader of a view is shown it.
pub fn fill(board: Board, workings: &mut Workings, text: &[Blank]) -> Reckoned<Vec<Piece>> {
    let why = std::mem::take(&mut workings.why);
    let piece = |blank: &Blank| {
        let term = match blank {
            Blank::Words(words) => return Ok(Piece::Words(words.clone())),
            Blank::Filled(term) => term,
        };
        workings.met_a_secret = false;
        let value = Reckoner { board, workings, dice: None }.value(term)?;
        let table = match term {
            Term::Field(_, Field::Counter(index, _)) => board.rules.own.counters[*index].table.clone(),
            _ => None,
        };
        Ok(match (value, table) {
            _ if workings.met_a_secret => Piece::Hidden,
            (value, Some(table)) => Piece::Row(table, value.number()),
            (Value::List(items), None) => Piece::Value(Value::List(items.into_iter().take(MOST_LISTED).collect())),
            (value, None) => Piece::Value(value),
        })
    };
    let pieces = text.iter().map(piece).collect();
    workings.why = why;
    pieces
}

fn realms(reckoner: &mut Reckoner, whom: &Term) -> Reckoned<Vec<RealmId>> {
    let whom = reckoner.value(whom)?;
    Ok(members(&reckoner.board, &whom))
}

fn members(board: &Board, whom: &Value) -> Vec<RealmId> {
    whom.items().iter().filter_map(Value::thing).flat_map(|thing| board.members(thing)).collect()
}

fn assign(reckoner: &mut Reckoner, of: &Term, field: &Field, how: Assignment, amount: &Term) -> Reckoned<Vec<Change>> {
    let (things, amount) = (reckoner.value(of)?, reckoner.number(amount)?);
    let mut changes = Vec::new();
    for thing in things.items().iter().filter_map(Value::thing) {
        match (field, thing) {
            (Field::Counter(index, whose), _) => {
                let counter = &reckoner.board.rules.own.counters[*index];
                let Some(holder) = reckoner.holder(counter, Some(thing), whose.as_deref())? else { continue };
                let old = reckoner.counter(counter, holder)?;
                let now = how.apply(old, amount).clamp(counter.least, counter.most);
                changes.extend((now != old).then(|| Change::Counter {
                    name: counter.name.clone(),
                    holder,
                    by: now - old,
                    now,
                }));
            }
            (Field::Attribute(attribute), _) => {
                let old = reckoner.attribute(thing, *attribute)?.number();
                let by = match (attribute, thing) {
                    (Attribute::Gold, _) => how.apply(old, amount).max(0).saturating_sub(old).min(MOST_GOLD),
                    (_, Thing::Force(_)) => how.apply(old, amount).clamp(0, MOST_POINTS) - old,
                    _ => how.apply(old, amount).saturating_sub(old).clamp(-MOST_POINTS, MOST_POINTS),
                };
                changes.extend((by != 0).then_some(match (attribute, thing) {
                    (Attribute::Gold, Thing::Realm(realm)) => Change::Gold { realm, by, now: old + by },
                    (_, Thing::Realm(realm)) => Change::Points { realm, by },
                    (_, Thing::Force(force)) => Change::Troops { force, by },
                    _ => continue,
                }));
            }
        }
    }
    Ok(changes)
}

fn sites(reckoner: &mut Reckoner, built: bool, site: Quality, at: &Term) -> Reckoned<Vec<Change>> {
    let (board, mut changes) = (reckoner.board, Vec::new());
    for at in reckoner.value(at)?.territories() {
        match (site, board.land(at).standing()) {
            (Quality::Place(index), _) => {
                let place = &board.rules.own.counters[index];
                let stands = reckoner.counter(place, at.into())? > 0;
                changes.extend((stands != built).then(|| Change::Place { at, name: place.name.clone(), built }));
            }
            (_, Some(Settlement::Capital)) => {}
            (Quality::Settlement(kind), there) if (there == Some(kind)) != built => {
                changes.push(Change::Settlement { at, kind, built })
            }
            _ => {}
        }
    }
    Ok(changes)
}

fn operate(reckoner: &mut Reckoner, operation: Operation, arguments: &[Value]) -> Reckoned<Vec<Change>> {
    let board = reckoner.board;
    let forces = |forces: &Value| {
        forces.forces().filter(|&force| board.whereabouts(force).is_some()).collect::<Vec<_>>().into_iter()
    };
    let ownable = |lands: &Value| {
        lands.territories().filter(|&at| board.rules.map[at].terrain.is_habitable()).collect::<Vec<_>>()
    };
    Ok(match (operation, arguments) {
        (Operation::Take | Operation::Give, [lands, Value::Thing(whom)]) => {
            let mut changes = Vec::new();
            for at in ownable(lands) {
                if !board.land(at).owner.is_some_and(|owner| board.belongs(owner, *whom)) {
                    changes.extend(heir(reckoner, *whom, at)?.map(|realm| Change::Owner { at, to: Some(realm) }));
                }
            }
            changes
        }
        (Operation::Free, [lands]) => ownable(lands)
            .into_iter()
            .filter(|&at| board.land(at).owner.is_some())
            .map(|at| Change::Owner { at, to: None })
            .collect(),
        (Operation::Raise, [lands, points, Value::Thing(Thing::Realm(realm))]) => {
            let points = if let Value::Number(points) = *points {
                points.clamp(0, MOST_POINTS) as Points
            } else {
                board.rules.banner_points
            };
            ownable(lands)
                .into_iter()
                .filter(|_| points > 0)
                .map(|at| Change::Raise { realm: *realm, at, points })
                .collect()
        }
        (Operation::Move, [moved, Value::Thing(Thing::Territory(to))]) => forces(moved)
            .filter(|&force| board.whereabouts(force) != Some(*to))
            .map(|force| Change::Move { force, to: *to })
            .collect(),
        (Operation::Retreat, [beaten]) => forces(beaten).map(Change::Retreat).collect(),
        (Operation::Destroy, [lost]) => forces(lost).map(Change::Destroy).collect(),
        (Operation::EndAlliance, [others, Value::Thing(Thing::Realm(you))]) => {
            members(&board, others).into_iter().map(|other| Change::EndAlliance([*you, other])).collect()
        }
        (Operation::Stop, _) => vec![Change::Stop],
        (Operation::Settle, [winner]) => vec![Change::Settle(winner.realm())],
        (Operation::Win, [winners]) => members(&board, winners).into_iter().map(Change::Win).collect(),
        (Operation::Eliminate, [losers]) => members(&board, losers).into_iter().map(Change::Eliminate).collect(),
        _ => Vec::new(),
    })
}

/// Realms own land, so a team's goes to the realm that the rule is about, or else to the one with most forces there, or
/// else to the one that has least.
fn heir(reckoner: &mut Reckoner, whom: Thing, at: TerritoryId) -> Reckoned<Option<RealmId>> {
    let mut members = reckoner.board.members(whom);
    let living = reckoner.board.living();
    members.retain(|realm| living.contains(realm));
    if members.len() < 2 || reckoner.workings.scope.you.is_some_and(|you| members.contains(&you)) {
        return Ok(reckoner.workings.scope.you.filter(|you| members.contains(you)).or(members.first().copied()));
    }
    let (mut sizes, forces) = (Vec::new(), reckoner.board.forces());
    for realm in members {
        let there = forces.iter().filter(|&&(force, place)| force.realm == realm && place == at).count();
        sizes.push((std::cmp::Reverse(there), reckoner.board.holdings(realm.into()).len(), realm));
    }
    Ok(sizes.into_iter().min().map(|(.., realm)| realm))
}
