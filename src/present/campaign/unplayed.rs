//! What can be done about a battle that cannot be played as announced.

use chrono::{DateTime, Utc};

use crate::engine::ids::{BattleId, RealmId};
use crate::engine::view::BattleView;
use crate::present::control::Action;
use crate::present::message::{Form, Message, Tone, UserId};
use crate::present::screens::Screens;
use crate::present::text::{bullets, moment, stack};
use crate::time::Zone;

pub enum UnplayedRefusal {
    Reported,
    CannotPostpone,
    CannotConcede,
    DateTooLate(DateTime<Utc>),
    DateChanged,
    NotYourSide,
    InThatBattle,
    NoStandInNeeded,
}

impl From<UnplayedRefusal> for String {
    fn from(refusal: UnplayedRefusal) -> Self {
        match refusal {
            UnplayedRefusal::Reported => {
                "That battle has a reported result, to be confirmed or disputed. `/realm` shows how it stands.".into()
            }
            UnplayedRefusal::CannotPostpone => {
                "A battle can be postponed once, by one of its own sides, before any result and not on the last turn."
                    .into()
            }
            UnplayedRefusal::CannotConcede => {
                "Only a battle of two sides can be conceded, and only by one of them.".into()
            }
            UnplayedRefusal::DateTooLate(due) => {
                format!(
                    "Results are due before that game would be over, {}. Choose an earlier time, or postpone the battle.",
                    moment(due)
                )
            }
            UnplayedRefusal::DateChanged => "Another date has been proposed since. Answer the latest message.".into(),
            UnplayedRefusal::NotYourSide => "Only the realm whose battle it is can ask for a stand-in.".into(),
            UnplayedRefusal::InThatBattle => "You are in that battle yourself, so you cannot stand in.".into(),
            UnplayedRefusal::NoStandInNeeded => "No stand-in is needed there any more.".into(),
        }
    }
}

pub enum UnplayedNotice {
    Fought,
    AskedForQuick(String),
    AskedToPostpone,
    Postponed { by: String, battle: BattleId },
    HelpersReleased,
    EndWaits { battle: BattleId, conceded: bool },
    YouPostponed,
    YouConceded(String),
    TheyMayForfeit,
    NobodyForfeits,
    NothingToObjectTo,
    YouAgreedDate(DateTime<Utc>),
    DateAgreed(DateTime<Utc>),
    AskedForStandIn,
    StandsIn { who: UserId, side: String, battle: BattleId },
}

impl From<UnplayedNotice> for String {
    fn from(notice: UnplayedNotice) -> Self {
        match notice {
            UnplayedNotice::Fought => "🎲 I have fought it. Your report has the dice.".into(),
            UnplayedNotice::AskedForQuick(realms) => {
                format!("I have asked {realms} to agree to a quick battle.")
            }
            UnplayedNotice::AskedToPostpone => {
                "The club night has begun, so the other side must agree. I have asked them.".into()
            }
            UnplayedNotice::Postponed { by, battle } => {
                format!("{} postponed battle {} to the next turn.", by, battle.0)
            }
            UnplayedNotice::HelpersReleased => {
                "Anyone who stood in, or joined a side, is no longer in that battle.".into()
            }
            UnplayedNotice::EndWaits { battle, conceded } => format!(
                "⚔️ Battle {} {}. The campaign ends once the reported side games are confirmed, or at the deadline.",
                battle.0,
                if conceded { "is conceded" } else { "goes to the dice" }
            ),
            UnplayedNotice::YouPostponed => {
                "✅ Postponed. Nothing moves there, and you play it next turn with the same brief.".into()
            }
            UnplayedNotice::YouConceded(effect) => {
                format!("You conceded, so {effect}")
            }
            UnplayedNotice::TheyMayForfeit => {
                "I have told them. Unless they object, they forfeit at the deadline.".into()
            }
            UnplayedNotice::NothingToObjectTo => "That claim no longer stands, so you will not forfeit.".into(),
            UnplayedNotice::NobodyForfeits => {
                "Nobody forfeits. If it is unplayed at the deadline, I fight it with dice.".into()
            }
            UnplayedNotice::YouAgreedDate(at) => {
                format!("📅 You have agreed to {at}. I will announce it once every side has.", at = moment(at))
            }
            UnplayedNotice::DateAgreed(at) => {
                format!("📅 It is agreed: {at}.", at = moment(at))
            }
            UnplayedNotice::AskedForStandIn => {
                "I have asked in public. A stand-in is told the armies' totals and nothing else of your realm.".into()
            }
            UnplayedNotice::StandsIn { who, side, battle } => {
                format!("{} stands in for {} in battle {}.", who, side, battle.0)
            }
        }
    }
}

#[derive(Clone, Copy)]
pub enum Alternative {
    Date,
    Postpone,
    StandIn,
    Quick,
    NoShow,
    Concede,
}

pub fn alternatives(screens: Screens, battle: &BattleView, open: impl Iterator<Item = Alternative>) -> Message {
    let id = battle.id;
    let describe = |option| match option {
        Alternative::Date => ("Agree a date", "I will show it with the battle.", Action::Date(id)),
        Alternative::Postpone => {
            ("Postpone", "Play it next turn, while the rest goes on. Once only.", Action::Postpone(id))
        }
        Alternative::StandIn => {
            ("Find a stand-in", "I ask the club for someone to play your side.", Action::Wanted(id))
        }
        Alternative::Quick => ("Quick battle", "If every side agrees, I fight it with dice.", Action::Quick(id)),
        Alternative::NoShow => ("They did not come", "Unless they object, you win at the deadline.", Action::Came(id)),
        Alternative::Concede => ("Concede", "You lose it now.", Action::Concede(id, false)),
    };
    let options: Vec<_> = open.map(describe).collect();
    let text = stack([
        format!("### Can't play {}?", screens.voice.fixture(battle)),
        bullets(options.iter().map(|(label, about, _)| format!("**{label}.** {about}"))),
    ]);
    Message::new(text).buttons(options.iter().map(|&(label, _, action)| screens.button(label, action)))
}

/// What one side puts to its opponents, who answer with a button.
#[derive(Clone, Copy)]
pub enum Proposal {
    Quick,
    Postpone,
    Forfeit,
    Date(DateTime<Utc>),
}

impl Proposal {
    pub fn message(self, screens: Screens, battle: &BattleView, by: RealmId) -> Message {
        let id = battle.id;
        let (text, label, action) = match self {
            Self::Quick => (
                "asks to settle it with dice, with no game. To play it on the table, ignore this.",
                "Agree to a quick battle",
                Action::Quick(id),
            ),
            Self::Postpone => (
                "asks to postpone it to the next turn. If you have played it, report the result instead.",
                "Agree to postpone",
                Action::Postpone(id),
            ),
            Self::Forfeit => (
                "says that you did not come to play. Unless you object or settle it, you forfeit at the deadline.",
                "I object",
                Action::Object(id),
            ),
            Self::Date(at) => (&*format!("proposes {}.", moment(at)), "Agree", Action::AgreeDate(id, at.timestamp())),
        };
        let text = format!("⚔️ {}: {} {text}", screens.voice.fixture(battle), screens.voice.realm(by));
        Message::new(text).buttons([screens.button(label, action).tone(Tone::Main)])
    }
}

pub fn confirm_conceding(screens: Screens, battle: BattleId, effect: &str) -> Message {
    let concede = screens.button("Yes, concede", Action::Concede(battle, true)).tone(Tone::Grave);
    Message::new(format!("If you concede, {effect}")).buttons([concede])
}

pub fn date_form(screens: Screens, battle: BattleId, zone: Zone) -> Form {
    Form {
        title: format!("A date for battle {}", battle.0),
        control: screens.control(Action::Date(battle)),
        label: "When".into(),
        hint: format!("friday 19:00 ({zone})"),
        text: String::new(),
        limit: 40,
    }
}

pub fn stand_in_wanted(public: Screens, battle: &BattleView, side: RealmId) -> Message {
    let Screens { voice, heading } = public;
    let text = format!("🙋 {} needs someone to play its side of {}.", voice.realm(side), voice.fixture(battle));
    let volunteer = heading.button("I'll stand in", Action::StandIn(battle.id, side)).tone(Tone::Main);
    Message::new(text).under(&heading.label()).buttons([volunteer])
}
