//! Rewinds and corrections.

use crate::engine::battle::Verdict;
use crate::engine::edit::Edit;
use crate::engine::games::{Award, Report, foresee};
use crate::engine::ids::{BattleId, RealmId};
use crate::engine::roster::{self, Unit};
use crate::present::Voice;
use crate::present::control::Action;
use crate::present::message::{Entry, Message, Tone};
use crate::present::screens::Heading;
use crate::present::text::{bullets, capitalise, quote, quoted, stack};

const NO_FORGETTING: &str = "It cannot make anyone forget what they have seen.";
const MEND: &str = "Mend the map with `/gm edit`.";

/// Something that happened in public, and that going back can undo. A battle has its number and its sides.
pub enum Deed {
    Orders(u32),
    /// With the verdict, if people gave one.
    Result(BattleId, Vec<RealmId>, Option<Verdict>),
    /// A result that has not been confirmed.
    Report(BattleId, Vec<RealmId>),
    Postponement(BattleId, Vec<RealmId>),
    Edit(Edit),
    SideGame(Report),
    Award(Award),
}

pub fn deed(voice: Voice, deed: &Deed) -> String {
    let battle = |id: &BattleId, sides: &[RealmId]| {
        format!("battle {}, {}", id.0, sides.iter().map(|&side| voice.realm(side)).collect::<Vec<_>>().join(" v "))
    };
    match deed {
        Deed::Orders(turn) if !voice.rules.has_orders() => format!("the running of turn {turn}"),
        Deed::Orders(turn) => format!("the carrying out of turn {turn}'s orders"),
        Deed::Result(id, sides, verdict) => {
            let verdict = verdict.map(|it| format!(" ({})", voice.verdict(it))).unwrap_or_default();
            format!("the result of {}{verdict}", battle(id, sides))
        }
        Deed::Report(id, sides) => format!("the unconfirmed report of {}", battle(id, sides)),
        Deed::Postponement(id, sides) => format!("the postponement of {}", battle(id, sides)),
        Deed::SideGame(report) => {
            format!("the game in which {}", voice.game_result(&foresee(voice.rules, voice.view, report)))
        }
        Deed::Award(award) => format!("the award of {:+} to {}", award.points, voice.recipient(award.to)),
        Deed::Edit(edit) => format!("the edit that {}", voice.edit_in_public(*edit).trim_end_matches('.')),
    }
}

pub struct RewindPreview {
    pub step: i64,
    /// Of `deeds`, so that the button acts only on what was shown.
    pub digest: u32,
    /// An earlier preview was confirmed too late.
    pub moved_on: bool,
    pub deeds: Vec<String>,
    /// The other steps that can be gone back to, latest first.
    pub others: Vec<(i64, String)>,
}

impl RewindPreview {
    pub fn message(self, heading: &Heading) -> Message {
        let text = stack([
            if self.moved_on { "The campaign has moved on since that preview.".into() } else { String::new() },
            "## Rewind?\nThis undoes, with all that followed:".into(),
            bullets(self.deeds),
            "Questions are asked again. The dice stay the same, and so does the length of the campaign. Letters, treaties, army \
             lists and saved orders are kept. A later turn's side games and awards count again when that turn opens."
                .into(),
            NO_FORGETTING.into(),
        ]);
        let entries: Vec<_> =
            self.others.iter().map(|(id, deed)| Entry::new(&capitalise(deed), id.to_string())).collect();
        Message::new(text)
            .buttons([heading.button("Rewind", Action::GoBack(self.step, self.digest)).tone(Tone::Grave)])
            .menu("Or go back to just before…", &entries, |part| heading.control(Action::PastSteps(part)))
    }
}

pub enum HistoryRefusal {
    Unreadable(String),
    NothingToUndo,
    NoSuchBattle(BattleId),
    NotReplayable(BattleId),
    Sealed,
    OrdersSince,
    OwnBattle(BattleId),
    WouldEnd,
}

impl From<HistoryRefusal> for String {
    fn from(refusal: HistoryRefusal) -> Self {
        const BARRIERS: &str =
            "new house rules, a newcomer's arrival, a change of team, or a fallen player's taking another realm";
        match refusal {
            HistoryRefusal::Unreadable(why) => format!("I cannot go back: {why}."),
            HistoryRefusal::NothingToUndo => format!(
                "That would be a rewind too far. I go back within this turn and the last, and never past {BARRIERS}. \
                 {MEND}"
            ),
            HistoryRefusal::NoSuchBattle(id) => format!("There is no battle {}. `/log` has their numbers.", id.0),
            HistoryRefusal::NotReplayable(id) => format!(
                "Battle {} was fought as it arose, or before the last turn, so I cannot replay it. {MEND}",
                id.0
            ),
            HistoryRefusal::Sealed => format!("That battle must stand: I never go back past {BARRIERS}. {MEND}"),
            HistoryRefusal::OrdersSince => "Orders have been carried out since that battle. Mend the map with \
                `/gm edit` and the score with `/gm award`. Or `/gm rewind` those orders first, which also undoes \
                this turn's games."
                .into(),
            HistoryRefusal::OwnBattle(id) => format!(
                "That would undo the result of battle {}, which you fought in. Ask a co-organiser who did not, or \
                 appoint one with `/gm organiser`.",
                id.0
            ),
            HistoryRefusal::WouldEnd => "That would end the campaign, which cannot be undone, so I have changed \
                nothing. If you mean it, `/gm rewind` to the battle and then give its result."
                .into(),
        }
    }
}

pub enum HistoryNotice {
    /// For the log.
    WentBackHere,
    /// Follows the organiser's name.
    Rewound {
        deeds: Vec<String>,
        deadline: String,
    },
    YouRewound {
        deadline: String,
    },
    ButtonsRetiredByRewind,
    ButtonsRetiredByCorrection,
    OrdersStillSaved(u32),
    /// A correction has stopped short of this turn.
    TurnWaits(u32),
    NoLongerApplies(String),
    AnswerLost,
    /// With the force's name.
    ListLost(String, Vec<Unit>),
    /// As it was typed.
    NameLost(String),
    /// With the other realm's name.
    TreatyLost(String),
}

impl From<HistoryNotice> for String {
    fn from(notice: HistoryNotice) -> Self {
        const AFTER: &str = "⚠️ After the organiser's change,";
        match notice {
            HistoryNotice::WentBackHere => {
                "⏪ The organiser went back here. Where what follows differs from what is above, it replaces it.".into()
            }
            HistoryNotice::Rewound { deeds, deadline } => {
                stack(["rewound the campaign, undoing:".into(), bullets(deeds), NO_FORGETTING.into(), deadline])
            }
            HistoryNotice::YouRewound { deadline } => format!("Rewound.\n{deadline}"),
            HistoryNotice::TurnWaits(turn) => format!(
                "That leaves players something to settle first. Turn {turn} then opens again, with its orders, side \
                 games and awards. `/gm resolve` settles it now."
            ),
            HistoryNotice::ButtonsRetiredByRewind => {
                "⏪ The organiser rewound the campaign. Older buttons no longer work.".into()
            }
            HistoryNotice::ButtonsRetiredByCorrection => {
                "A result was corrected, so older buttons no longer work.".into()
            }
            HistoryNotice::OrdersStillSaved(turn) => format!(
                "Your orders for turn {turn} are still saved, but some may have become impossible. Look them over \
                 when it opens again, and press Ready."
            ),
            HistoryNotice::NoLongerApplies(deed) => format!("{AFTER} this no longer applies: {deed}."),
            HistoryNotice::AnswerLost => {
                format!("{AFTER} one of your answers no longer applies, since that question did not come up again.")
            }
            HistoryNotice::ListLost(force, units) => format!(
                "{AFTER} I could not keep your last list for {force}. Give it again with `/roster set` once the \
                 losses are settled. Here it is to copy:\n{}",
                quoted(&roster::write(&units))
            ),
            HistoryNotice::NameLost(name) => {
                format!("{AFTER} I could not keep the name {} for your force.", quote(&name))
            }
            HistoryNotice::TreatyLost(with) => {
                format!("{AFTER} your offer or answer to {with} no longer applies. `/realm` lists your deals.")
            }
        }
    }
}
