//! Choosing a theme.

use crate::present::message::Message;
use crate::present::text::{bullets, count, escape, list};
use crate::present::theme::{Fault, Theme};

pub const THEME: &str = "The words, and the look of the map.";
pub const WORD: &str = "Changes one of my words, as in `army = host`.";
pub const WORD_EXAMPLES: &[&str] = &["army = host", "realm = house", "territory = province"];

pub enum ThemeRefusal {
    NotTwoWords,
    BadWord(Vec<Fault>),
    Faulty(Vec<Fault>),
}

impl From<ThemeRefusal> for String {
    fn from(refusal: ThemeRefusal) -> Self {
        match refusal {
            ThemeRefusal::NotTwoWords => {
                "Give my word and then yours, as in `army = host`. Add an odd plural after a comma.".into()
            }
            ThemeRefusal::BadWord(faults) => {
                format!("I have changed nothing: {}.", list(faults.iter().map(|fault| escape(&fault.message)), "and"))
            }
            ThemeRefusal::Faulty(faults) => format!(
                "I cannot use that theme, and have changed nothing.\n{}",
                bullets(faults.iter().map(|fault| escape(&fault.to_string())))
            ),
        }
    }
}

/// The two halves of `army = host`, or of `army to host`.
pub fn old_and_new(typed: &str) -> Option<(&str, &str)> {
    ["=", "->", "→", ":", " is ", " to "].iter().find_map(|mark| typed.split_once(mark))
}

/// The words that the club has changed, beyond its theme's.
pub fn own_words(theme: &Theme) -> String {
    if theme.own_words.is_empty() { "none".into() } else { theme.own_words.join(", ") }
}

/// To follow an organiser's name.
pub fn chose(theme: &Theme) -> String {
    format!("chose the club's own theme, {}.", escape(&theme.name))
}

pub fn taken(theme: &Theme) -> Message {
    Message::new(escape(&summary(theme)))
}

pub fn summary(theme: &Theme) -> String {
    let (words, twists) = (count(theme.changes().count(), "word"), count(theme.twists.len(), "twist"));
    format!("The theme {} changes {words}, and has {twists} of its own.", theme.name)
}
