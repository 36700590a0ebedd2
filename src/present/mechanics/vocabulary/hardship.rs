//! Marches, flight, hunger and the taking of settlements in words.

use crate::engine::decisions::{Choice, Word};
use crate::engine::mechanics::vocabulary::{HardshipFact, HardshipNote, HardshipQuestion};
use crate::engine::world::Condition;
use crate::present::Voice;
use crate::present::mechanics::{Label, handful, label};
use crate::present::text::{count, number};

/// Its name, and what it means.
pub(in crate::present) fn condition(condition: Condition) -> (&'static str, &'static str) {
    match condition {
        Condition::Defeated => ("defeated", "It cannot attack until it regroups in a castle or fortress."),
        Condition::Broken => {
            ("broken", "Until it regroups in a castle or fortress it cannot attack, and is routed if attacked.")
        }
        Condition::Slowed => ("slowed", "Next turn it moves half as far."),
        Condition::Spent => ("spent", "Next turn it pays more to move."),
        Condition::Fleeing => ("fleeing", "Next turn it runs on, unless you pay to rally it."),
        Condition::NoTrain => ("without its baggage train", "It must live off the land."),
    }
}

impl Voice<'_> {
    pub(in crate::present) fn hardship_fact(&self, fact: &HardshipFact) -> String {
        match *fact {
            HardshipFact::TurnedBack { force, from, to, deep } => {
                let why = if deep { "no army can stay there" } else { "it cannot attack until it regroups" };
                format!("{} went back from {} to {}: {why}.", self.force(force), self.place(from), self.place(to))
            }
            HardshipFact::Taking { force, at, turns, of } => {
                format!(
                    "{} has spent {turns} of {of} turns on taking {}. Order `take` again.",
                    self.force(force),
                    self.place(at)
                )
            }
            HardshipFact::Strengthened { at, defence } => {
                format!("The defence of {} is now {defence}.", self.place(at))
            }
            HardshipFact::RoadBuilt { at } => format!("{} now has a road.", self.place(at)),
            HardshipFact::Nerve { force, roll, leadership } => {
                let test = if roll <= leadership.into() {
                    "passed its test to flee in good order"
                } else {
                    "failed its test to flee in good order"
                };
                format!("{} {test} (rolled {roll} against Leadership {leadership}).", self.force(force))
            }
            HardshipFact::Fled { force, to } => format!("{} got away to {}.", self.force(force), self.place(to)),
            HardshipFact::EnemyFled { realm, at } => {
                format!("An army of {} fled from you at {}.", self.realm(realm), self.place(at))
            }
            HardshipFact::Wasted { force, points, ref rolls } => {
                let rolls = if rolls.is_empty() { String::new() } else { format!(" ({})", handful(rolls)) };
                format!("{} lost {} points{rolls}.", self.force(force), number(points))
            }
            HardshipFact::Became { force, condition: state } => {
                format!("{} is {}. {}", self.force(force), condition(state).0, condition(state).1)
            }
            HardshipFact::Regrouped { force } => format!("{} has regrouped.", self.force(force)),
            HardshipFact::TrainTaken { from } => format!("You captured a baggage train from {}.", self.realm(from)),
            HardshipFact::WillReturn { force, at, roll, turn } => format!(
                "{} will gather at {} for turn {turn} (rolled {roll}), unless an enemy takes it first.",
                self.force(force),
                self.place(at)
            ),
        }
    }

    pub(in crate::present) fn hardship_question(
        &self,
        question: &HardshipQuestion,
        force: &str,
        place: &str,
    ) -> String {
        match question {
            HardshipQuestion::Flee => format!("{force} is attacked at {place}. Does it stand?"),
            HardshipQuestion::Caught => format!("{force} was caught as it fled from {place}. What does it do?"),
            HardshipQuestion::Support => format!("{force} is near the battle at {place}. Does it try to help?"),
            HardshipQuestion::Starving => format!("{force} is starving. What does it do?"),
        }
    }

    pub(in crate::present) fn hardship_choice(&self, choice: &Choice) -> Option<Label> {
        let Choice::Named(id) = choice else {
            return label("Stay out", "It still retreats if your side loses.").filter(|_| *choice == Word::None.into());
        };
        match id.as_str() {
            "stand" => label("Stand", "A battle now."),
            "flee" => label("Flee", "It rolls on `flee`, and may get away, be caught, or meet disaster."),
            "rear-guard" => label(
                "Leave a rear guard",
                "A battle against twice its points. The army gives up the region either way.",
            ),
            "disaster" => {
                label("Run for it", "The baggage is lost, each unit may be wiped out, and the rest are routed.")
            }
            "help" => {
                label("March to help", "It may come with part of its points. Next turn both armies pay more to move.")
            }
            "lose-half" => label("Hold together", "It loses half its models."),
            "scatter" => label("Disperse", "It leaves the map for some turns."),
            _ => None,
        }
    }

    pub(in crate::present) fn hardship_note(&self, note: &HardshipNote) -> String {
        match *note {
            HardshipNote::Taking { at, turns } => {
                format!("You have spent {turns} of {} turns on taking {}.", self.view[at].defence, self.place(at))
            }
            HardshipNote::Returns { force, at, turn } => {
                format!("{} gathers at {} for turn {turn}.", self.force(force), self.place(at))
            }
            HardshipNote::Trains(trains) => {
                format!("You hold {}, to help your next recovery roll.", count(trains.into(), "captured baggage train"))
            }
        }
    }
}
