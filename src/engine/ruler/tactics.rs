//! Turning courses into one turn's orders.
//!
//! Each offer gets a worth, on the scale of `Leg::TURN` for a turn's progress along the force's course. Forces then
//! take the best offer that gets in no friend's way.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::course::{Aim, Course, Courses};
use super::survey::{Survey, Times};
use super::{Temper, answers};
use crate::engine::decisions::Word;
use crate::engine::ids::TerritoryId;
use crate::engine::offers::{self, Gist, Offer};
use crate::engine::orders::{Decree, Instruction, Order, Sheet};
use crate::engine::world::Force;

const FREE_LAND: i32 = 8;
const ENEMY_LAND: i32 = 10;
const PRIZE: i32 = 40;
/// Standing in one of the realm's prizes with an enemy at the gates.
const GARRISON: i32 = 25;
/// Standing next to a battle that a friend is to fight.
const SUPPORT: i32 = 12;
const GROWTH: i32 = 12;
const LANDING: i32 = 20;
/// Sickness, hunger or a march in the snow.
const PERIL: i32 = 20;
/// How much a point of odds short of the ruler's nerve counts against a battle that could as well be put off.
const CAUTION: i32 = 3;

/// An order, and where it would leave its force.
#[derive(Clone, Copy)]
struct Move {
    order: Order,
    end: TerritoryId,
    /// Whether it takes up a place ashore that it did not have.
    enters: bool,
    worth: i32,
    price: u32,
}

struct Pending<'a> {
    force: &'a Force,
    moves: Vec<Move>,
}

/// The sheet so far, and what it has used up.
struct SheetInProgress<'a> {
    survey: &'a Survey<'a>,
    sheet: Sheet,
    /// Where a friendly banner will stand, or still stands for want of an order.
    occupied: BTreeSet<TerritoryId>,
    /// The territories that some order is already aimed at.
    claimed: BTreeSet<TerritoryId>,
    battles: BTreeSet<TerritoryId>,
    /// What is still in the purse.
    left: u32,
}

pub(super) fn orders<'a>(survey: &'a Survey<'a>, courses: &Courses, temper: Temper) -> Sheet {
    let view = survey.view;
    let weighed = |force| Pending { force, moves: weigh(survey, temper, force, courses.get(&force.id)) };
    let (mut pending, fleets): (Vec<_>, Vec<_>) =
        view.forces_on_map().map(weighed).partition(|pending| pending.force.id.is_banner());
    pending.sort_by_key(|banner| Reverse(banner.moves.iter().map(|option| option.worth).max()));
    let allied = view.sightings.iter().filter(|s| s.last_seen.is_none() && view.is_friend(s.realm));
    let allied = allied.filter(|seen| seen.is_banner_afield()).map(|seen| seen.at);
    let occupied = view.forces_on_map().filter_map(Force::afield).chain(allied).collect();
    let mut draft = SheetInProgress {
        survey,
        sheet: Sheet::default(),
        occupied,
        claimed: BTreeSet::new(),
        battles: BTreeSet::new(),
        left: view.purse.balance,
    };
    survey.rules.mechanics.each(|hints| draft.decree(hints.duties(survey.rules, view)));
    // A banner whose best way is blocked waits for the others, since one of them may be about to clear it.
    while !pending.is_empty() {
        let unhindered = |banner: &Pending| draft.best(banner, |_| true).is_some_and(|best| draft.is_open(best));
        let next = pending.iter().position(unhindered).unwrap_or(0);
        draft.give(&pending.remove(next));
    }
    for fleet in &fleets {
        let landing = |banner: &Force| banner.carrier() == Some(fleet.force.id) && draft.is_busy(banner);
        if !view.forces_on_map().any(landing) {
            draft.give(fleet);
        }
    }
    for army in view.forces_on_map().filter(|force| !draft.is_busy(force)).collect::<Vec<_>>() {
        let shore = army.afield().zip(courses.get(&army.id)).and_then(|(at, course)| survey.shore(at, course.at));
        if shore.is_some() && shore == army.at() {
            survey.rules.mechanics.each(|hints| draft.decree(hints.ferry(survey.rules, view, army)));
        }
    }
    draft.finish()
}

impl SheetInProgress<'_> {
    /// Adds each decree that the sheet can still take.
    fn decree(&mut self, wishes: Vec<Decree>) {
        let (rules, view) = (self.survey.rules, self.survey.view);
        for wish in wishes {
            if !self.sheet.decrees.iter().any(|decree| decree.contradicts(wish))
                && offers::write(rules, view, &mut self.sheet, Instruction::Decree(wish)).is_ok()
            {
                self.left = offers::left(rules, view, &self.sheet);
            }
        }
    }

    fn is_busy(&self, force: &Force) -> bool {
        self.sheet.order(force.id) != Order::default()
    }

    fn is_open(&self, option: Move) -> bool {
        let shared = self.survey.rules.mechanics.shared_ground();
        let clear = |at| shared || !self.occupied.contains(&at);
        let joint = |to| shared && (self.battles.contains(&to) || self.survey.view.friendly_land(to));
        option.order.to.is_none_or(|to| !self.claimed.contains(&to) || joint(to))
            && (!option.enters || (clear(option.end) && option.order.via.into_iter().flatten().all(clear)))
    }

    /// Of equals, the one that was offered first.
    fn best(&self, pending: &Pending, wanted: impl Fn(Move) -> bool) -> Option<Move> {
        let map = &self.survey.rules.map;
        let supports = |at| match self.survey.rules.mechanics.shared_ground() {
            true => self.battles.contains(&at),
            false => pending.force.id.is_banner() && map.neighbours(at).any(|near| self.battles.contains(&near)),
        };
        let worth = |option: &Move| option.worth + if supports(option.end) { SUPPORT } else { 0 };
        let possible = pending.moves.iter().copied().filter(|&option| option.price <= self.left && wanted(option));
        possible.min_by_key(|option| Reverse(worth(option)))
    }

    fn give(&mut self, pending: &Pending) {
        let force = pending.force;
        let (rules, view, mut refused) = (self.survey.rules, self.survey.view, Vec::new());
        let chosen = loop {
            let open =
                |option: Move| !refused.contains(&option.order) && (!force.id.is_banner() || self.is_open(option));
            let Some(best) = self.best(pending, open) else { return };
            match offers::write(rules, view, &mut self.sheet, Instruction::Order(force.id, best.order)) {
                Ok(()) => break best,
                Err(_) => refused.push(best.order),
            }
        };
        self.left -= chosen.price;
        if force.id.is_banner() {
            if chosen.enters {
                self.occupied.retain(|&at| Some(at) != force.afield());
                self.occupied.insert(chosen.end);
            }
            self.claimed.extend(chosen.order.to);
            let guarded = rules.mechanics.shared_ground()
                && self.survey.is_hostile(chosen.end)
                && self.survey.defenders(chosen.end) > 0;
            self.battles.extend((guarded || self.survey.has_foe(chosen.end)).then_some(chosen.end));
        }
    }

    /// A mechanic may see a slip that the ruler cannot. Such an order is struck out, and its force holds. What is
    /// left in the purse is then spent.
    fn finish(mut self) -> Sheet {
        loop {
            let warnings = offers::warnings(self.survey.rules, self.survey.view, &self.sheet);
            if warnings.iter().filter_map(|warning| self.sheet.orders.remove(&warning.force())).count() == 0 {
                break;
            }
        }
        let (rules, view) = (self.survey.rules, self.survey.view);
        rules.mechanics.each(|hints| self.decree(hints.counsel(rules, view, &self.sheet)));
        self.sheet
    }
}

fn weigh(survey: &Survey, temper: Temper, force: &Force, course: Option<&Course>) -> Vec<Move> {
    let Some(here) = force.at() else { return Vec::new() };
    let way = course.map(|course| (course, survey.times(force.id.kind, course.at, u32::MAX)));
    // A siege is seen through.
    let pinned = force.afield().is_some_and(|at| survey.view[at].besieged);
    let judge = |offer: &Offer| {
        let end = offer.order.path().last().copied().unwrap_or(here);
        let deed = match offer.gist {
            Gist::Wait => 0,
            _ if pinned => return None,
            Gist::Travel => -1,
            Gist::Grow if survey.foe_beside(here) => GROWTH / 2,
            Gist::Grow => GROWTH,
            Gist::Guard if force.fortified => -1,
            Gist::Guard if survey.threatened(here) => 3,
            Gist::Guard => 1,
            Gist::Improve => 2,
            Gist::Seize => PRIZE,
            Gist::Disembark if force.id.is_banner() => LANDING,
            Gist::Strike if survey.chance(force, end) < 100 && answers::wants_battle(survey, temper, force, end) => 1,
            Gist::Paperwork | Gist::Provisional | Gist::Strike | Gist::Spoil | Gist::Embark | Gist::Disembark => {
                return None;
            }
        };
        let progress = way.as_ref().map_or(0, |(_, times)| progress(times, here, end));
        let defending = way.as_ref().is_some_and(|(course, _)| course.aim == Aim::Defend && course.at == end);
        let peril = survey.rules.mechanics.any(|hints| hints.peril(survey.rules, survey.view, force, end));
        let ground =
            if force.id.is_banner() { ground(survey, temper, force, end) - PERIL * i32::from(peril) } else { 0 };
        let order = Order { plan: plan(survey, temper, force, offer, end), ..offer.order };
        let enters = end != here || offer.gist == Gist::Disembark;
        let price = offers::price(survey.rules, survey.view, Instruction::Order(force.id, order));
        Some(Move { order, end, enters, price, worth: deed + progress + ground + if defending { PRIZE } else { 0 } })
    };
    offers::offers(survey.rules, survey.view, force).iter().filter_map(judge).collect()
}

fn progress(times: &Times, from: TerritoryId, to: TerritoryId) -> i32 {
    times.to(from).zip(times.to(to)).map_or(0, |(before, after)| before as i32 - after as i32)
}

/// What it is worth to a banner to end the turn in a territory.
fn ground(survey: &Survey, temper: Temper, banner: &Force, at: TerritoryId) -> i32 {
    let view = survey.view;
    let value = match (view[at].owner, survey.is_prize(at)) {
        (_, true) if !view.friendly_land(at) => PRIZE,
        _ if survey.is_free(at) => FREE_LAND,
        (_, false) if survey.is_hostile(at) => ENEMY_LAND,
        (_, true) if view.own_land(at) && survey.foe_beside(at) => GARRISON,
        _ => 0,
    };
    // Each point of odds above or below the ruler's nerve counts as one of worth.
    let edge = || survey.chance(banner, at) - temper.nerve();
    let guarded = !view.friendly_land(at) && survey.defenders(at) > 0;
    value
        + match survey.has_foe(at) && banner.at() != Some(at) {
            true => edge(),
            false if guarded => CAUTION * edge().min(0),
            false => 0,
        }
}

/// Battle is asked for in advance only where no enemy can arrive to change the odds. Otherwise the question will come.
fn plan(survey: &Survey, temper: Temper, force: &Force, offer: &Offer, at: TerritoryId) -> Option<Word> {
    if let Some(&prudent) = offer.plans.iter().find(|plan| plan.is_prudent()) {
        return Some(prudent);
    }
    let warlike = offer.plans.iter().copied().find(|plan| plan.gives_battle())?;
    (!survey.foe_beside(at) && answers::wants_battle(survey, temper, force, at)).then_some(warlike)
}
