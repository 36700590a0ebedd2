//! Courses of action: what each force is trying to do, over several turns.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Temper;
use super::survey::{Survey, Times};
use crate::engine::dice::Dice;
use crate::engine::ids::{ForceId, ForceKind, TerritoryId};
use crate::engine::mechanics::Leg;
use crate::engine::orders::Verb;
use crate::engine::view::Sight;
use crate::engine::world::{Force, Place};

/// A course that has not reached its aim in so many turns is thought over again.
const LONGEST: u32 = 8;
/// How far a banner goes out of its way for free land, or to stand guard.
const NEARBY: u32 = 3 * Leg::TURN;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(super) struct Course {
    pub aim: Aim,
    pub at: TerritoryId,
    since: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Aim {
    /// Take an enemy's prize.
    Conquer,
    /// Take an enemy's other land, above all where a prize may be hidden.
    Invade,
    /// Take land that has no owner.
    Expand,
    /// Hold one of the realm's own prizes while an enemy is near.
    Defend,
    /// A fleet's: lie off a place that the army is after, or take its passenger ashore.
    Sail,
}

pub(super) type Courses = BTreeMap<ForceId, Course>;

/// Drops the courses that are over, and finds one for each force that has none.
pub(super) fn review(courses: &mut Courses, survey: &Survey, temper: Temper, dice: &dyn Dice) {
    let view = survey.view;
    if survey.rules.mechanics.any(|hints| hints.unsettles(view)) {
        courses.clear();
    }
    courses.retain(|&id, course| view.force(id).is_some_and(|own| course.goes_on(survey, &own.force)));
    guard_the_capital(courses, survey);
    seek_havens(courses, survey);
    for force in view.forces_on_map() {
        let (Some(here), false) = (force.at(), courses.contains_key(&force.id)) else { continue };
        let times = survey.times(force.id.kind, here, u32::MAX);
        let drawn = match force.id.kind {
            ForceKind::Fleet => station(courses, survey, force, &times).into_iter().collect(),
            _ => draw_up(courses, survey, temper, &times),
        };
        let (_, picked) = super::Counsel::among(survey.rules, drawn.len()).pick(view.turn, force.id.into(), dice);
        if let Some(&(aim, at)) = drawn.get(picked) {
            courses.insert(force.id, Course { aim, at, since: view.turn });
        }
    }
}

impl Course {
    /// A course ends when it reaches its aim, or meets the enemy on the way. A fleet's follows the army's each turn.
    fn goes_on(&self, survey: &Survey, force: &Force) -> bool {
        let (view, Some(here)) = (survey.view, force.afield()) else { return false };
        let wanted = match self.aim {
            Aim::Conquer | Aim::Invade => survey.is_hostile(self.at) || survey.is_coveted(self.at),
            Aim::Expand => survey.is_free(self.at),
            Aim::Defend => view.own_land(self.at) && survey.threatened(self.at),
            Aim::Sail => false,
        };
        let arrived = here == self.at || survey.rules.map.border(here, self.at).is_some();
        wanted && view.turn < self.since + LONGEST && (arrived || !survey.foe_beside(here))
    }
}

/// With an enemy near the capital only one course makes sense for the nearest banner, so there is no roll.
fn guard_the_capital(courses: &mut Courses, survey: &Survey) {
    let view = survey.view;
    let Some(at) = view.capital.filter(|&at| view.own_land(at) && survey.threatened(at)) else { return };
    let times = survey.times(ForceKind::Banner, at, NEARBY);
    let free = view.forces_on_map().filter(|force| !matches!(force.place, Place::Inside(_)));
    let near = free.filter_map(|force| Some((times.to(force.afield().filter(|&at| !view[at].besieged)?)?, force.id)));
    if let Some((_, guard)) = near.min() {
        courses.retain(|_, course| (course.aim, course.at) != (Aim::Defend, at));
        courses.insert(guard, Course { aim: Aim::Defend, at, since: view.turn });
    }
}

/// A force that is unfit for war makes for the nearest place that can put it right.
fn seek_havens(courses: &mut Courses, survey: &Survey) {
    let (rules, view) = (survey.rules, survey.view);
    let own: Vec<_> = rules.map.ids().filter(|&at| view.friendly_land(at) && view[at].settlement.is_some()).collect();
    for force in view.forces_on_map() {
        let mends = |&at: &TerritoryId| rules.mechanics.any(|hints| hints.haven(rules, view, force, at));
        let havens: Vec<_> = own.iter().copied().filter(mends).collect();
        if let Some(here) = force.afield().filter(|_| !havens.is_empty()) {
            let times = survey.times(force.id.kind, here, u32::MAX);
            let nearest = havens.into_iter().filter_map(|at| Some((times.to(at)?, at))).min();
            courses.extend(nearest.map(|(_, at)| (force.id, Course { aim: Aim::Defend, at, since: view.turn })));
        }
    }
}

/// Up to three courses: for an aggressive ruler two of them warlike, and for a moderate one only one.
pub(super) fn draw_up(courses: &Courses, survey: &Survey, temper: Temper, times: &Times) -> Vec<(Aim, TerritoryId)> {
    let best = |aim| Some((aim, target(courses, survey, times, aim)?));
    let (expand, defend) = (best(Aim::Expand), best(Aim::Defend));
    let (conquer, invade) = (best(Aim::Conquer), best(Aim::Invade));
    let drawn = match temper {
        Temper::Aggressive => [conquer, invade, expand.or(defend)],
        Temper::Moderate => [expand, defend, conquer.or(invade)],
    };
    let drawn: Vec<_> = drawn.into_iter().flatten().collect();
    if !drawn.is_empty() {
        return drawn;
    }
    // No enemy is known, so it must be beyond the free land that is too far off to be worth a march otherwise.
    let free = times.reached().filter(|&(at, _)| survey.is_free(at));
    free.min_by_key(|&(_, time)| time).map(|(at, _)| (Aim::Expand, at)).into_iter().collect()
}

/// The nearest territory that suits an aim, counting what makes one better or worse as time saved or lost.
fn target(courses: &Courses, survey: &Survey, times: &Times, aim: Aim) -> Option<TerritoryId> {
    let view = survey.view;
    let suits = |&(at, time): &(TerritoryId, u32)| match aim {
        Aim::Conquer => survey.is_coveted(at),
        Aim::Invade => survey.is_hostile(at) && !survey.is_prize(at),
        Aim::Expand => time <= NEARBY && survey.is_free(at),
        Aim::Defend => time <= NEARBY && view.own_land(at) && survey.is_prize(at) && survey.threatened(at),
        Aim::Sail => false,
    };
    let bound = |at| courses.iter().filter(|(id, course)| id.is_banner() && course.at == at).count() as u32;
    let rank = |(at, time): (TerritoryId, u32)| {
        let others = bound(at);
        let turns = match aim {
            Aim::Conquer if !survey.is_hostile(at) => 2 * others,
            // A prize is worth a second and a third banner, to support the first.
            Aim::Conquer => others.saturating_sub(2) + u32::from(survey.has_foe(at)),
            _ if others > 0 => return None,
            Aim::Invade => u32::from(view.sight[at.index()] != Sight::Never) + u32::from(survey.has_foe(at)),
            _ => 0,
        };
        Some((time + turns * Leg::TURN, at))
    };
    times.reached().filter(suits).filter_map(rank).min().map(|(_, at)| at)
}

/// Sieges come first, since a port that is not blockaded cannot be starved.
fn station(courses: &Courses, survey: &Survey, fleet: &Force, times: &Times) -> Option<(Aim, TerritoryId)> {
    let view = survey.view;
    if survey.rules.verbs().contains(&Verb::Sail) {
        // Where one order moves an army and its ships, a fleet only has to be where an army will need it.
        let bound = view.forces_on_map().filter_map(|army| survey.shore(army.afield()?, courses.get(&army.id)?.at));
        let taken = |at| courses.iter().any(|(id, course)| !id.is_banner() && course.at == at);
        return bound
            .filter(|&at| !taken(at))
            .filter_map(|at| Some((times.to(at)?, at)))
            .min()
            .map(|(_, at)| (Aim::Sail, at));
    }
    let carrying = view.force(fleet.id).is_some_and(|own| own.carrying);
    let ours = |at| view.forces_on_map().any(|force| force.afield() == Some(at));
    let rank = |(at, time): (TerritoryId, u32)| {
        let urgency = if carrying {
            (survey.rules.map[at].terrain.is_land() && !ours(at)).then_some(0)?
        } else if !survey.is_hostile(at) || !survey.is_prize(at) {
            return None;
        } else if ours(at) {
            0
        } else {
            1 + u32::from(!courses.iter().any(|(id, course)| id.is_banner() && course.at == at))
        };
        Some((time + urgency * NEARBY, at))
    };
    times.reached().filter_map(rank).min().map(|(_, at)| (Aim::Sail, at))
}
