//! Meetings, and the card of the battles that wait for one.

use crate::engine::club::Outlook;
use crate::present::text::{bullets, moment};
use crate::time::Time;

pub const MEETINGS: &str = "The days on which games are played, if turns run more often. Battles wait for them.";
pub const EXAMPLES: &[&str] = &["first saturday 14:00", "every other sunday 14:00", "last friday 19:00", "none"];
pub const BATTLES_WILL_WAIT: &str = "That is only for games that you have played. The rest wait for the next meeting.";

pub enum MeetingRefusal {
    HasClubNights,
    HasMeetings,
}

impl From<MeetingRefusal> for String {
    fn from(refusal: MeetingRefusal) -> Self {
        match refusal {
            MeetingRefusal::HasClubNights => {
                "Each turn has its own club night already. For turns that run between meetings, first set `schedule` \
                 to something like `sunday 20:00`."
            }
            MeetingRefusal::HasMeetings => {
                "With club nights each turn has its own games, so no battle would wait. Set `meetings` to `none` first."
            }
        }
        .into()
    }
}

/// `battles` are in the order of their stakes. With no meeting they stand as they are.
pub fn card(meeting: Option<Time>, battles: String) -> String {
    match meeting.filter(|_| !battles.is_empty()) {
        Some(at) => format!("### The card for the meeting\n{}. The largest stakes come first.\n{battles}", moment(at)),
        None => battles,
    }
}

/// A mark for a waiting battle, and the words that follow its name.
pub fn outlook(outlook: Outlook) -> (&'static str, &'static str) {
    match outlook {
        Outlook::Table => ("⏳", "waits for the meeting"),
        Outlook::Waits => ("⏭️", "has no table as things stand, and must wait for a later meeting"),
        Outlook::Dice => {
            ("🎲", "has no table as things stand, and goes to dice unless it is played and reported first")
        }
    }
}

/// The coming meetings, each with whether it is skipped.
pub fn calendar(meetings: impl Iterator<Item = (Time, bool)>) -> String {
    let list =
        bullets(meetings.map(|(at, skipped)| format!("{}{}", moment(at), if skipped { ": no meeting" } else { "" })));
    if list.is_empty() {
        list
    } else {
        format!("### Meetings\nTurns keep their schedule, and battles wait for these days.\n{list}")
    }
}

/// A scheduled event's title and description.
pub fn event() -> (String, String) {
    ("meeting".into(), "The battles since the last meeting are played. The card is in the campaign's channel.".into())
}
