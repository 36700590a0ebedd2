//! Missed turns, going away and coming back.

use crate::present::control::Action;
use crate::present::message::{Button, Message, Tone};
use crate::present::screens::Screens;
use crate::present::text::{count, stack};

pub enum AbsenceRefusal {
    BadLength(i64),
}

impl From<AbsenceRefusal> for String {
    fn from(refusal: AbsenceRefusal) -> Self {
        match refusal {
            AbsenceRefusal::BadLength(most) => {
                format!("Give from 1 to {most} turns, or none to be away until you say you are back.")
            }
        }
    }
}

pub enum AbsenceNotice {
    Back(String),
    Away { realm: String, turns: Option<i64> },
    WelcomeBack,
}

impl From<AbsenceNotice> for String {
    fn from(notice: AbsenceNotice) -> Self {
        match notice {
            AbsenceNotice::Back(realm) => {
                format!("The player of **{realm}** is back.")
            }
            AbsenceNotice::Away { realm, turns } => {
                let span = turns
                    .map_or("until they are back".into(), |turns| format!("for {}", count(turns as usize, "turn")));
                format!("The player of **{}** is away {span}. A computer ruler minds the realm.", realm)
            }
            AbsenceNotice::WelcomeBack => "Welcome back. Your realm is yours to rule.".into(),
        }
    }
}

/// Whether a realm's players are taking part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attendance {
    Present,
    /// The last turn was missed, so nobody waits for this one.
    Missed,
    /// A caretaker rules, up to and including this turn or until they return.
    Away(Option<u32>),
}

impl Attendance {
    /// Adds to a card what its reader must know of their own absence.
    pub fn add_to(self, screens: Screens, card: Message) -> Message {
        let note = match self {
            Self::Present => return card,
            Self::Missed => {
                "You missed the last turn, so this one will not wait for you. Miss it too, and a computer \
                 ruler minds your realm."
            }
            Self::Away(_) => "A cautious computer ruler is minding your realm until you are back.",
        };
        Message { text: stack([card.text, note.into()]), ..card }.buttons([self.button(screens)])
    }

    pub fn button(self, screens: Screens) -> Button {
        match self {
            Self::Present => screens.button("I'm away", Action::Away),
            _ => screens.button("I'm back", Action::Back).tone(Tone::Good),
        }
    }
}

/// For an organiser. `minded` is whether a caretaker has now taken over.
pub fn missed(name: &str, turn: u32, minded: bool) -> Message {
    let news = match minded {
        false => format!("{name} missed turn {turn}, so I will not wait for its orders"),
        true => format!("{name} missed two turns, so a cautious computer ruler is minding it"),
    };
    Message::new(format!("{news}. `/campaign handover` gives it to another player."))
}

pub fn how_long(screens: Screens) -> Message {
    let spans = [("For 1 turn", 1), ("For 2 turns", 2), ("Until I'm back", 0)];
    let text = "A cautious computer ruler will mind your realm. Orders that you have saved still count. For how long?";
    Message::new(text).buttons(spans.map(|(label, turns)| screens.button(label, Action::AwayFor(turns))))
}

/// There is no `attendance` if the campaign has ended meanwhile.
pub fn gone_away(screens: Screens, last_turn: Option<u32>, has_game: bool, attendance: Option<Attendance>) -> Message {
    let until = last_turn.map(|last| format!(" It is yours again on turn {}.", last + 1)).unwrap_or_default();
    let game = if has_game { " This turn's game is still yours to play: see `/battle list`." } else { "" };
    Message::new(format!("A cautious computer ruler is minding your realm.{until}{game}"))
        .buttons(attendance.map(|it| it.button(screens)))
}
