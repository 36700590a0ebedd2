//! Who plays each battle, and the list of battles.

use chrono::{DateTime, Utc};

use crate::engine::battle::Verdict;
use crate::engine::ids::{BattleId, RealmId};
use crate::engine::view::BattleView;
use crate::present::Voice;
use crate::present::control::Action;
use crate::present::message::{Message, UserId};
use crate::present::screens::Screens;
use crate::present::text::{lines, list, moment, quote, stack};

pub enum TableRefusal {
    NoBattles,
    NoSuchBattle { typed: String, listed: String },
}

impl From<TableRefusal> for String {
    fn from(refusal: TableRefusal) -> Self {
        match refusal {
            TableRefusal::NoBattles => {
                "There is no battle to settle now. `/battle list` shows any game of yours that is open. If dice settled a game that you played, ask the organiser to correct it.".into()
            }
            TableRefusal::NoSuchBattle { typed, listed } => {
                format!("{} is not the name of one open battle. Give its number:\n{listed}", quote(&typed))
            }
        }
    }
}

/// How a report stands before it is the result.
#[derive(Clone, Copy)]
pub enum Reported {
    Unconfirmed(Verdict),
    Disputed,
}

pub struct Arrangements {
    /// Each with the side that they play. The computer plays a side that has nobody.
    pub people: Vec<(RealmId, UserId)>,
    /// Once every side has agreed to it.
    pub date: Option<DateTime<Utc>>,
    pub report: Option<Reported>,
}

impl Arrangements {
    /// A battle's public line: who plays it and when, and how its result stands.
    pub fn billing(&self, public: Voice, battle: &BattleView) -> String {
        let announcement = public.announcement(battle);
        let state = match (battle.outcome, self.report) {
            (Some(outcome), _) => return format!("{announcement} Result: {}.", public.verdict(outcome.verdict)),
            (_, Some(Reported::Disputed)) => Some("The result is disputed.".into()),
            (_, Some(Reported::Unconfirmed(_))) => Some("A result awaits confirmation.".into()),
            _ => self.agreed_date(),
        };
        let state = state.map(|state| format!(" {state}")).unwrap_or_default();
        format!("{announcement}{state}\n-# {}", self.line_up(public, battle, None).join(" v "))
    }

    /// A side's opponents, for its brief.
    pub fn rivals(&self, voice: Voice, battle: &BattleView, side: RealmId) -> String {
        list(self.line_up(voice, battle, Some(side)), "and")
    }

    /// How a report or a date stands, for a brief.
    pub fn state(&self, voice: Voice) -> String {
        match self.report {
            Some(Reported::Disputed) => "⚖️ The result is disputed.".into(),
            Some(Reported::Unconfirmed(verdict)) => {
                format!("📝 Reported, and to be confirmed: {}.", voice.verdict(verdict))
            }
            None => self.agreed_date().unwrap_or_default(),
        }
    }

    fn agreed_date(&self) -> Option<String> {
        self.date.map(|at| format!("📅 Agreed for {}.", moment(at)))
    }

    /// "Redmarch (@red)", for each side but the one given.
    fn line_up(&self, voice: Voice, battle: &BattleView, except: Option<RealmId>) -> Vec<String> {
        let side = |&side: &RealmId| {
            let users = list(self.people.iter().filter(|it| it.0 == side).map(|it| it.1), "and");
            let name = if except.is_some() { voice.side(side) } else { voice.realm(side) };
            format!("{name} ({})", if users.is_empty() { "computer" } else { &users })
        };
        battle.sides.iter().rev().filter(|&&it| Some(it) != except).map(side).collect()
    }
}

pub fn battle_name(id: BattleId) -> String {
    format!("battle {}", id.0)
}

/// `/battle list`. `own` are the battles that the reader plays.
pub fn battles(screens: Screens, billings: Vec<String>, own: impl Iterator<Item = BattleId>) -> Message {
    let waiting = lines(screens.voice.postponements());
    if billings.is_empty() {
        let none = "There are no battles to fight now. They are announced once a turn's orders are carried out.";
        return Message::new(stack([none.into(), waiting]));
    }
    let buttons = own.map(|id| screens.button(&format!("Brief for battle {}", id.0), Action::Brief(id)));
    Message::new(stack([lines(billings), waiting, screens.deadline()])).buttons(buttons)
}
