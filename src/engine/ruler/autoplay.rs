//! The computer in every seat, for `simulate` and for the rehearsal of rules from a file.

use super::Ruler;
use crate::engine::decisions::{Choice, Decision};
use crate::engine::dice::{Dice, Key, Secret, Subject, Throw};
use crate::engine::games::computer_game;
use crate::engine::ids::RealmId;
use crate::engine::offers;
use crate::engine::orders::{Decree, Instruction, Order, Sheet};
use crate::engine::rulebook::Rules;
use crate::engine::state::{Phase, State};
use crate::engine::turn::Input;
use crate::engine::view::View;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Player {
    Ruler(Ruler),
    /// Takes any order, purchase or answer that it can, each as likely as the next: the yardstick for rulers.
    Random,
}

impl Player {
    pub fn id(&self) -> &'static str {
        match self {
            Self::Ruler(ruler) => ruler.temper().id(),
            Self::Random => "random",
        }
    }

    pub fn orders(&mut self, rules: &Rules, view: &View, dice: &Secret) -> Sheet {
        if let Self::Ruler(ruler) = self {
            return ruler.orders(rules, view, dice);
        }
        let mut sheet = Sheet::default();
        for force in view.forces_on_map() {
            let offered = offers::offers(rules, view, force);
            let offer = &offered[draw(dice, "order", view.turn, force.id.into(), offered.len())];
            let plan = offer.plans.get(draw(dice, "plan", view.turn, force.id.into(), offer.plans.len() + 1));
            let order = Order { plan: plan.copied(), ..offer.order };
            offers::write(rules, view, &mut sheet, Instruction::Order(force.id, order)).ok();
        }
        let mut priced = offers::decrees(rules, view);
        priced.retain(|&decree| {
            matches!(decree, Decree::Own(_)) || offers::price(rules, view, Instruction::Decree(decree)) > 0
        });
        if let Some(&decree) = priced.get(draw(
            dice,
            "decree",
            view.turn,
            view.realm.map(Subject::from).unwrap_or_default(),
            priced.len().max(1),
        )) {
            offers::write(rules, view, &mut sheet, Instruction::Decree(decree)).ok();
        }
        sheet
    }

    pub fn answer(&self, rules: &Rules, view: &View, decision: &Decision, dice: &Secret) -> Choice {
        let Decision { question, subject, choices, .. } = decision;
        match self {
            Self::Ruler(ruler) => ruler.answer(rules, view, decision),
            Self::Random => choices[draw(dice, question.id(), view.turn, *subject, choices.len())].clone(),
        }
    }
}

/// A number under `bound`.
pub fn draw(dice: &Secret, purpose: &str, turn: u32, subject: Subject, bound: usize) -> usize {
    let key = Key { turn, purpose: purpose.into(), subject, count: 0 };
    dice.faces(&key, Throw::one(bound as u64))[0] as usize - 1
}

/// The players' inputs for all that a campaign is waiting on, which is nothing once it is over. Side games come one at a
/// time, since each changes the map for the next.
pub fn awaited(rules: &Rules, state: &State, players: &mut [Player], dice: &Secret) -> Vec<Input> {
    let view = |realm| View::of(rules, state, Some(realm));
    match state.phase() {
        Phase::Orders if let Some(game) = computer_game(rules, state, &state.world.living(), dice) => vec![game],
        Phase::Orders => {
            let sheet = |realm: RealmId| (realm, players[realm.index()].orders(rules, &view(realm), dice));
            vec![Input::Close(state.world.living().into_iter().map(sheet).collect())]
        }
        Phase::Decisions => {
            let mut asked: Vec<_> = state.open_decisions().map(|decision| decision.id.realm).collect();
            asked.sort();
            asked.dedup();
            let answers = |realm: RealmId| {
                let (view, player) = (view(realm), &players[realm.index()]);
                let answer = |it: &Decision| Input::Answer(it.id, player.answer(rules, &view, it, dice));
                view.decisions.iter().map(answer).collect::<Vec<_>>()
            };
            asked.into_iter().flat_map(answers).collect()
        }
        Phase::Battles => state.open_battles().map(|battle| Input::Quick(battle.id)).collect(),
        Phase::Over => Vec::new(),
    }
}
