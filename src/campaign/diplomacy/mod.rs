//! What passes between players: letters, the umpire's rulings, and deals.

mod addresses;
mod bargaining;
mod deals;
pub(super) mod envelope;
mod inbox;
mod letters;
mod umpire;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::bargaining::Bargain;
use super::Campaign;
use super::gm::settings::{ON_OFF, Setting};
use super::history::archive::Archive;
use super::request::{Answer, Reply, refuse};
use super::typed::{SWITCH, one_of};
use crate::engine::deals::Press;
use crate::engine::mechanics::Feature;
use crate::present::campaign::diplomacy::{LetterAction, Thread};
use crate::present::campaign::letters as words;
use crate::present::campaign::requests::RequestRefusal;
use crate::present::campaign::tools::on_or_off;
use crate::present::message::UserId;
use crate::present::text::id;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub enum DiplomacyCommand {
    /// With no terms, it opens the menus.
    Deal { with: String, give: Option<String>, get: Option<String>, until: Option<String>, public: Option<String> },
    /// A correspondence, but for so many of its newest letters.
    Read(Thread, u32),
}

const PRESSES: [(&str, Press); 5] = [
    ("none", Press::None),
    ("public", Press::Public),
    ("signed", Press::Signed),
    ("unsigned", Press::Unsigned),
    ("forged", Press::Forged),
];

pub(super) const SETTINGS: &[Setting] = &[
    Setting {
        name: "press",
        about: words::PRESS,
        examples: &["none", "public", "signed", "unsigned", "forged"],
        applies: |_| true,
        get: |it| id(&it.rules.diplomacy.press),
        set: |it, typed| {
            let names: Vec<_> = PRESSES.into_iter().chain([("off", Press::None), ("on", Press::Signed)]).collect();
            one_of("press", typed, &names).map(|press| it.setup.variant.diplomacy.press = press)
        },
    },
    Setting {
        name: "gifts",
        about: words::GIFTS,
        examples: ON_OFF,
        applies: |it| it.rules.mechanics.provides(Feature::Alliances),
        get: |it| on_or_off(it.rules.diplomacy.gifts).into(),
        set: |it, typed| one_of("value", typed, &SWITCH).map(|on| it.setup.variant.diplomacy.gifts = on),
    },
];

impl DiplomacyCommand {
    /// The command that a control stands for, if it reads letters.
    pub fn behind(action: LetterAction, picked: Option<&str>) -> Option<Self> {
        match action {
            LetterAction::Open(_) => Some(Self::Read(serde_json::from_str(picked?).ok()?, 0)),
            LetterAction::Read(thread, skipped) => Some(Self::Read(thread, skipped)),
            LetterAction::Write(_) | LetterAction::Roll(_) => None,
        }
    }
}

impl Campaign {
    pub(super) fn diplomacy(&mut self, user: UserId, command: DiplomacyCommand, archive: &Archive) -> Answer {
        match command {
            DiplomacyCommand::Deal { with, give, get, until, public } => {
                let (from, to) = (self.player(user)?, self.named_realm(&with)?);
                self.typed_deal(from, to, [give.as_deref(), get.as_deref()], until.as_deref(), public.as_deref())
            }
            DiplomacyCommand::Read(thread, skipped) => self.read_letters(user, thread, skipped as usize, archive),
        }
    }

    pub(super) fn press_on_letter(&mut self, user: UserId, action: LetterAction, input: Option<&str>) -> Answer {
        match (action, input) {
            (LetterAction::Write(to), Some(text)) => self.reply(user, to, text),
            (LetterAction::Write(to), None) => self.letter_form(user, to).map(Reply::Form),
            (LetterAction::Roll(realm), dice) => self.roll_as_umpire(user, realm, dice),
            (LetterAction::Open(_) | LetterAction::Read(..), _) => refuse(RequestRefusal::StaleButton),
        }
    }
}
