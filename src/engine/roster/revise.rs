//! Giving a force a new list or a new name.

use super::{ServiceRecord, Unit, away, mean_experience, total};
use crate::engine::gm::Gm;
use crate::engine::ids::{ForceId, UnitId};
use crate::engine::mechanics::Feature;
use crate::engine::mechanics::vocabulary::RosterFault;
use crate::engine::names::fold;
use crate::engine::notation::force_name;
use crate::engine::points::{self, Points};
use crate::engine::rulebook::Rules;
use crate::engine::state::Phase;
use crate::engine::turn::Refusal;
use crate::engine::view::{Brief, OwnForce, View};
use crate::engine::world::Force;

const LONGEST_NAME: usize = 30;

/// The most points that a force's list may come to.
pub fn budget(own: &OwnForce) -> Points {
    let force = &own.force;
    let lent = points::total(&own.strength).saturating_sub(force.fielded());
    force.points.saturating_add(lent).saturating_sub(away(&force.absent).min(force.unlisted()))
}

/// Every rule that forbids this list for this force.
pub fn faults(rules: &Rules, view: &View, force: ForceId, units: &[Unit]) -> Vec<RosterFault> {
    let Some(own) = view.force(force).filter(|_| force.is_banner() && rules.mechanics.provides(Feature::Rosters))
    else {
        return vec![RosterFault::NotListable(force)];
    };
    let fought = |brief: &Brief| brief.forces.contains(&force);
    let decided =
        view.battles.iter().any(|battle| battle.outcome.is_some() && battle.brief.as_ref().is_some_and(fought));
    let asked = view.decisions.iter().any(|decision| decision.subject.force == Some(force));
    if view.phase != Phase::Orders && (decided || asked) {
        return vec![RosterFault::Busy];
    }
    let mut faults = Vec::new();
    let (listed, most) = (total(units), budget(own));
    if listed > most.max(if own.force.list_fixed { total(&own.force.units) } else { 0 }) {
        faults.push(RosterFault::OverBudget { force, listed, most });
    }
    rules.mechanics.each(|mechanic| mechanic.vet(rules, view, own, units, &mut faults));
    faults
}

pub(in crate::engine) fn set(gm: &mut Gm, force: ForceId, units: &[Unit]) -> Result<(), Refusal> {
    gm.state.world.forces.get(&force).ok_or(Refusal::NoSuchForce)?;
    let faults = faults(gm.rules, &View::of(gm.rules, &gm.state, Some(force.realm)), force, units);
    if !faults.is_empty() {
        return Err(Refusal::Roster(faults));
    }
    let old = std::mem::take(&mut gm.state.world[force].units);
    let listed = |(index, unit): (usize, &Unit)| {
        let record = inherited(&old, units, index);
        Unit { id: UnitId(index as u32), record, ..unit.clone() }
    };
    gm.state.world[force].units = units.iter().enumerate().map(listed).collect();
    gm.rules.mechanics.each(|mechanic| mechanic.relisted(gm, force, &old));
    Ok(())
}

/// A unit is known by its name. Units that are split or merged share their experience, and the first keeps the rest.
fn inherited(old: &[Unit], new: &[Unit], index: usize) -> ServiceRecord {
    let name = fold(&new[index].name);
    let namesakes = |units: &[Unit]| units.iter().filter(|unit| fold(&unit.name) == name).cloned().collect::<Vec<_>>();
    let (before, place) = (namesakes(old), namesakes(&new[..index]).len());
    let experience = mean_experience(&before);
    match before.get(place) {
        Some(same) if before.len() == namesakes(new).len() => same.record.clone(),
        Some(first) if place == 0 => {
            let absent = before.iter().flat_map(|unit| unit.record.absent.clone()).collect();
            ServiceRecord { experience, absent, ..first.record.clone() }
        }
        _ if new[index].is_character() => ServiceRecord::default(),
        _ => ServiceRecord { experience, ..ServiceRecord::default() },
    }
}

/// An empty name gives the force its plain one back.
pub(in crate::engine) fn rename(gm: &mut Gm, force: ForceId, typed: &str) -> Result<(), Refusal> {
    let world = &mut gm.state.world;
    world.forces.get(&force).ok_or(Refusal::NoSuchForce)?;
    let name = typed.split_whitespace().collect::<Vec<_>>().join(" ");
    let bears = |other: &Force| other.name.iter().chain([&force_name(other.id)]).any(|it| fold(it) == fold(&name));
    let taken = world.forces_of(force.realm).any(|other| other.id != force && bears(other));
    let readable = fold(&name).starts_with(|c: char| c.is_ascii_alphabetic()) && !name.contains(char::is_control);
    if !name.is_empty() && (taken || !readable || name.chars().count() > LONGEST_NAME) {
        return Err(Refusal::BadName(LONGEST_NAME));
    }
    world[force].name = Some(name).filter(|name| !name.is_empty());
    Ok(())
}
