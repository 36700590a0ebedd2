//! A ruler's answers to questions, whether asked or foreseen.

use super::Temper;
use super::survey::Survey;
use crate::engine::decisions::{Choice, Decision};
use crate::engine::ids::TerritoryId;
use crate::engine::world::{Force, Place};

/// Percent added to a ruler's nerve where it could as well wait, in front of walls or behind them.
const PATIENCE: i32 = 15;
/// The chance that is enough for a force that is shut in, which has little to lose.
const DESPERATE: i32 = 30;

pub(super) fn choose(survey: &Survey, temper: Temper, decision: &Decision) -> Choice {
    let choices = &decision.choices;
    let warlike = |choice: &Choice| matches!(choice, Choice::Word(word) if word.gives_battle());
    let force = decision.subject.force.and_then(|id| survey.view.force(id));
    let odds = || force.zip(decision.subject.at).map_or(100, |(own, at)| survey.chance(&own.force, at));
    if let Some(advice) = survey.rules.mechanics.find(|hints| hints.advise(decision, &odds)) {
        return advice;
    }
    let picked = match (force, decision.subject.at) {
        (Some(own), Some(at)) if choices.iter().any(warlike) => {
            let fight = wants_battle(survey, temper, &own.force, at);
            choices.iter().find(|choice| warlike(choice) == fight)
        }
        // Where a word stands beside places, it is the choice to do nothing.
        _ => choices.iter().find(|choice| matches!(choice, Choice::Territory(_))),
    };
    picked.unwrap_or(&choices[0]).clone()
}

/// Whether a force that may fight in a territory, or wait, should fight.
pub(super) fn wants_battle(survey: &Survey, temper: Temper, force: &Force, at: TerritoryId) -> bool {
    let needed = if matches!(force.place, Place::Inside(_)) { DESPERATE } else { temper.nerve() + PATIENCE };
    survey.chance(force, at) >= needed
}
