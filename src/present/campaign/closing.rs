//! Closing a phase, or the campaign, by hand.

use chrono::{DateTime, Utc};

use super::battles::Silence;
use crate::engine::ids::BattleId;
use crate::engine::state::Phase;
use crate::present::control::Action;
use crate::present::message::{Message, Tone};
use crate::present::screens::Heading;
use crate::present::text::{bullets, list, moment, stack};

pub struct ClosingPreview {
    pub turn: u32,
    pub phase: Phase,
    /// The games that nobody has reported, each with its sides.
    pub diced: Vec<(BattleId, String)>,
    /// The organiser may have meant an earlier phase.
    pub moved_on: bool,
    /// Of all this, so that the button acts only on what was shown.
    pub digest: u32,
}

impl ClosingPreview {
    pub fn message(self, heading: &Heading) -> Message {
        let (question, label) = match self.phase {
            Phase::Orders => (format!("Close the orders of turn {}?", self.turn), "Close the orders"),
            Phase::Decisions => ("Stop waiting for answers?".into(), "Stop waiting"),
            _ => (format!("Close the battles of turn {}?", self.turn), "Close the battles"),
        };
        let diced = bullets(self.diced.iter().map(|(id, sides)| format!("Battle {}: {sides}", id.0)));
        let text = stack([
            if self.moved_on {
                "The campaign has just moved on, so I have changed nothing.".into()
            } else {
                String::new()
            },
            format!("## {question}"),
            if diced.is_empty() { diced } else { format!("These have no result, so dice would settle them:\n{diced}") },
            heading.deadline(self.phase),
        ]);
        Message::new(text).buttons([heading.button(label, Action::Resolve(self.digest)).tone(Tone::Grave)])
    }
}

pub enum ClosingRefusal {
    OwnReport(BattleId, Silence),
    OwnBattle(BattleId),
    JustReopened(DateTime<Utc>),
    AwaitsRuling(Vec<BattleId>),
    /// With the campaign's name.
    NameNeeded(String),
}

impl From<ClosingRefusal> for String {
    fn from(refusal: ClosingRefusal) -> Self {
        match refusal {
            ClosingRefusal::OwnReport(id, silence) => format!(
                "Your own report of battle {} awaits an answer, so you cannot close the battles yet. {}",
                id.0,
                Self::from(silence)
            ),
            ClosingRefusal::OwnBattle(id) => format!(
                "You fight in battle {}, so you cannot settle it this way. Agree its result with your opponent, set \
                 a deadline with `/gm deadline`, or ask a co-organiser who does not fight in it.",
                id.0
            ),
            ClosingRefusal::JustReopened(until) => format!(
                "You play, and have seen how this turn came out. Your rivals have until {} to make their own changes.",
                moment(until)
            ),
            ClosingRefusal::AwaitsRuling(battles) => format!(
                "Dice may not settle {} yet. It needs an agreed result, or a ruling with `/gm result` by an \
                 organiser who did not fight.",
                list(battles.iter().map(|id| format!("battle {}", id.0)), "or")
            ),
            ClosingRefusal::NameNeeded(name) => {
                format!("Ending a campaign cannot be undone. To be sure, give its name: {name}.")
            }
        }
    }
}

pub enum ClosingNotice {
    /// This and the next two follow the organiser's name.
    Closed(u32, Phase),
    LobbyClosed,
    Ended,
    /// With the next deadline.
    YouClosed(u32, Phase, String),
    /// This and the next have the campaign's name.
    Over(String),
    ClosedUnseen(String),
}

impl From<ClosingNotice> for String {
    fn from(notice: ClosingNotice) -> Self {
        match notice {
            ClosingNotice::Closed(turn, Phase::Orders) => format!("closed the orders of turn {turn}."),
            ClosingNotice::Closed(_, Phase::Decisions) => "stopped waiting for answers.".into(),
            ClosingNotice::Closed(turn, Phase::Over) => format!("ended turn {turn}."),
            ClosingNotice::Closed(turn, _) => format!("closed the battles of turn {turn}."),
            ClosingNotice::LobbyClosed => "closed the lobby.".into(),
            ClosingNotice::Ended => {
                "ended the campaign. This turn is played out at once, and the count decides.".into()
            }
            ClosingNotice::YouClosed(turn, phase, deadline) => {
                format!("You {}\n{deadline}", Self::from(ClosingNotice::Closed(turn, phase)))
            }
            ClosingNotice::Over(name) => format!("{name} is over."),
            ClosingNotice::ClosedUnseen(name) => format!(
                "{name} is closed here. It was exported and may be in play elsewhere, so I have shown none of its \
                 secrets."
            ),
        }
    }
}
