//! A battle's brief, and the messages that settle its result.

use super::Screens;
use crate::engine::battle::{Margin, Verdict};
use crate::engine::ids::RealmId;
use crate::engine::view::BattleView;
use crate::present::control::Action;
use crate::present::message::{Message, Tone};
use crate::present::text::{capitalise, stack};

impl Screens<'_> {
    /// `arrangements` says who plays it, and when.
    pub fn brief(&self, battle: &BattleView, arrangements: String) -> Message {
        let (voice, id) = (self.voice, battle.id);
        let report = |label: &str, verdict| self.button(label, Action::Report(id, verdict));
        let mut results = Vec::new();
        for &side in &battle.sides {
            let won = Verdict::Won(side, Margin::Minor);
            match battle.sides.len() {
                _ if battle.brief.as_ref().is_some_and(|brief| brief.side == side) => {
                    results.insert(0, report("I won", won).tone(Tone::Good))
                }
                2 => results.push(report("I lost", won).tone(Tone::Grave)),
                _ => results.push(report(&format!("{} won", voice.realm(side)), won).tone(Tone::Grave)),
            }
        }
        results.push(report("Draw", Verdict::Draw));
        let unplayed = if self.heading.due.is_some() { " After that, the bot fights it by the odds." } else { "" };
        let text = stack([voice.brief(battle), arrangements, format!("{}{unplayed}", self.deadline())]);
        let extras =
            [self.button("Scenario rules", Action::Scenario(id)), self.button("Quick battle", Action::Quick(id))];
        Message::new(text).buttons(results).buttons(extras)
    }

    /// Asks the reader to confirm another side's report. `stands` says when it will stand unanswered.
    pub fn claim(&self, battle: &BattleView, by: RealmId, verdict: Verdict, stands: &str) -> Message {
        let voice = self.voice;
        let text = stack([
            format!(
                "⚔️ Battle {}{}: {} reports **{}**.",
                battle.id.0,
                voice.at(battle.at),
                voice.realm(by),
                voice.verdict(verdict)
            ),
            format!("If you confirm, {}", voice.consequence(battle, verdict)),
            stands.into(),
        ]);
        Message::new(text).buttons([
            self.button("Confirm", Action::Confirm(battle.id, verdict)).tone(Tone::Good),
            self.button("Dispute", Action::Dispute(battle.id)).tone(Tone::Grave),
        ])
    }

    /// Asks an organiser to rule on a disputed report.
    pub fn dispute(&self, battle: &BattleView, by: RealmId, verdict: Verdict) -> Message {
        let voice = self.voice;
        let text = stack([
            format!("⚖️ The result of battle {}, {}, is disputed.", battle.id.0, voice.fixture(battle)),
            format!(
                "{} reported {}. Ask the players, then rule here or with `/gm result`.",
                voice.realm(by),
                voice.verdict(verdict)
            ),
            self.deadline(),
        ]);
        let ruling = |side| match verdict {
            Verdict::Won(winner, _) if winner == side => verdict,
            _ => Verdict::Won(side, Margin::Minor),
        };
        let rulings = battle.sides.iter().map(|&side| ruling(side)).chain([Verdict::Draw]);
        let button = |ruling| self.button(&capitalise(&voice.verdict(ruling)), Action::Judge(battle.id, ruling));
        Message::new(text).buttons(rulings.map(button))
    }
}
