//! Spies and prisoners in words.

use super::{Label, label};
use crate::engine::decisions::{Choice, Word};
use crate::engine::mechanics::intrigue::{IntrigueFact, IntrigueNote, IntrigueQuestion};
use crate::present::Voice;
use crate::present::text::{escape, number};

impl Voice<'_> {
    pub(in crate::present) fn intrigue_fact(&self, fact: &IntrigueFact) -> String {
        match fact {
            IntrigueFact::Spied { target, roll } => {
                format!("🕵️ Your spy in {}: {}.", self.realm(*target), self.rolled(roll))
            }
            IntrigueFact::SpyCaught { master } => format!("🕵️ You caught a spy of {}.", self.realm(*master)),
            IntrigueFact::NoVictim { target } => {
                format!("Your spy found nobody to work on in {}.", self.realm(*target))
            }
            IntrigueFact::Stabbed { force, unit } => {
                let who = unit.as_deref().map_or("a hero".into(), escape);
                format!("**An assassin wounded {who}** of {}, who misses its next battle.", self.force(*force))
            }
            IntrigueFact::Captured { name, of, by } if self.is_reader(*by) => {
                format!(
                    "You took {} of {} prisoner. Your order sheet has what you may do with him.",
                    escape(name),
                    self.realm(*of)
                )
            }
            IntrigueFact::Captured { name, by, .. } => {
                format!("**{} is a prisoner** of {}.", escape(name), self.realm(*by))
            }
            IntrigueFact::Ransomed { name, price: 0, .. } => format!("{} was set free.", escape(name)),
            IntrigueFact::Ransomed { name, price, paid: true } => {
                format!("{} was ransomed for {}.", escape(name), self.money(*price))
            }
            IntrigueFact::Ransomed { name, .. } => format!("The ransom for {} was refused.", escape(name)),
            IntrigueFact::Sold { name, points } => {
                format!("{} was sold, for {} points of mercenaries.", escape(name), number(*points))
            }
            IntrigueFact::Execution { name, roll } => {
                format!("The execution of {}: {}.", escape(name), self.rolled(roll))
            }
            IntrigueFact::Revenge { name, deed, victim, points } => {
                let victim = victim.as_deref().map_or("troops".into(), escape);
                let deed = match deed.as_str() {
                    "capture" => format!("carried off {victim}"),
                    "steal" => format!("stole {victim}"),
                    _ => format!("destroyed {victim} worth {} points", number(*points)),
                };
                format!("On his way out, {} {deed}.", escape(name))
            }
            IntrigueFact::Rejoined { name, force } => format!("{} has joined {}.", escape(name), self.force(*force)),
        }
    }

    pub(in crate::present) fn intrigue_question(&self, question: &IntrigueQuestion) -> String {
        match question {
            IntrigueQuestion::FalseOrders(realm) => {
                format!("Your spy can forge next turn's order for an army of {}. Where is it sent?", self.realm(*realm))
            }
            IntrigueQuestion::Assassin(realm) => {
                format!("Your assassin is in the camp of {}. Who misses the next battle?", self.realm(*realm))
            }
            IntrigueQuestion::Ransom { name, price, by } => {
                format!(
                    "{} will free {} for {}, out of next turn's. Do you pay?",
                    self.realm(*by),
                    escape(name),
                    self.money(*price)
                )
            }
            IntrigueQuestion::Revenge(name) => {
                format!("{} has broken out. What does he do to his captors?", escape(name))
            }
        }
    }

    pub(in crate::present) fn intrigue_choice(&self, choice: &Choice) -> Option<Label> {
        let instead = "With none to take, he destroys a unit.";
        match choice {
            Choice::Word(Word::Accept) => label("Pay", "He joins your nearest army."),
            Choice::Word(Word::Refuse) => label("Refuse", "He stays a prisoner."),
            Choice::Named(id) if id == "capture" => label("Capture a character", instead),
            Choice::Named(id) if id == "steal" => label("Steal a magic item", instead),
            Choice::Named(_) => label("Destroy a unit", "A die picks it."),
            _ => None,
        }
    }

    pub(in crate::present) fn intrigue_note(&self, note: &IntrigueNote) -> String {
        match note {
            IntrigueNote::Prisoner { name, of, points, spared_until, .. } => {
                let stay = (*spared_until >= self.view.turn)
                    .then(|| format!(" No execution may be tried until turn {}.", spared_until + 1));
                format!(
                    "You hold {} of {}, {} points.{}",
                    escape(name),
                    self.realm(*of),
                    number(*points),
                    stay.unwrap_or_default()
                )
            }
            IntrigueNote::Captive { name, by } => format!("{} is a prisoner of {}.", escape(name), self.realm(*by)),
            IntrigueNote::Homeward { name, turn } => {
                format!("{} has escaped, and is home at the end of turn {turn}.", escape(name))
            }
            IntrigueNote::Mercenaries(points) => {
                format!("{} points of mercenaries will join your next battle.", number(*points))
            }
        }
    }
}
