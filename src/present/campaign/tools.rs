//! The organiser's tools, and how their use is announced.

use chrono::{DateTime, Utc};

use crate::engine::rulebook::Rules;
use crate::present::control::Action;
use crate::present::message::{Entry, Message, UserId};
use crate::present::reference::expand;
use crate::present::screens::Heading;
use crate::present::text::{bullets, list, moment, stack};

pub enum ToolRefusal {
    NotOrganiser(Vec<UserId>),
    Paused,
    AlreadyPaused,
    OrdersClosed,
}

impl From<ToolRefusal> for String {
    fn from(refusal: ToolRefusal) -> Self {
        match refusal {
            ToolRefusal::NotOrganiser(organisers) => {
                format!(
                    "Only an organiser can do that. Ask {}.\n-# If they have gone, a server administrator can \
                     appoint another with `/gm organiser`.",
                    list(organisers, "or")
                )
            }
            ToolRefusal::Paused => "The campaign is paused. Use `/gm resume`, and then move the deadline.".into(),
            ToolRefusal::AlreadyPaused => "The campaign is already paused. `/gm resume` starts the clock again.".into(),
            ToolRefusal::OrdersClosed => "Options change only while orders are open. Try again next turn.".into(),
        }
    }
}

/// What an organiser did, to follow their name.
pub enum ToolDeed {
    MovedDeadline(String),
    Paused(Option<DateTime<Utc>>),
    Resumed(String),
    Switched { name: String, on: bool, about: String },
    Removed(String),
    MovedChannel,
}

impl From<ToolDeed> for String {
    fn from(deed: ToolDeed) -> Self {
        match deed {
            ToolDeed::MovedDeadline(deadline) => {
                format!("moved the deadline.\n{deadline}")
            }
            ToolDeed::Paused(until) => {
                format!(
                    "paused the campaign{until}. No deadline runs, and you can still give orders and report results.",
                    until = until_when(until)
                )
            }
            ToolDeed::Resumed(deadline) => {
                format!("resumed the campaign.\n{deadline}")
            }
            ToolDeed::Switched { name, on, about } => {
                format!("switched `{name}` {}. {about}", on_or_off(on)).trim_end().into()
            }
            ToolDeed::Removed(realm) => {
                format!("removed **{realm}** from the lobby.")
            }
            ToolDeed::MovedChannel => "made this the channel for public reports.".into(),
        }
    }
}

pub enum ToolNotice {
    Paused { until: Option<DateTime<Utc>>, runs_early: bool },
    Resumed(String),
    MovedChannel,
}

impl From<ToolNotice> for String {
    fn from(notice: ToolNotice) -> Self {
        match notice {
            ToolNotice::Paused { until, runs_early } => {
                let effect = match runs_early {
                    true => "gives every deadline back the time that it had",
                    false => "starts the clock again, and moves any deadline that has become too near",
                };
                format!("Paused{until}. `/gm resume` {effect}.", until = until_when(until))
            }
            ToolNotice::Resumed(deadline) => {
                format!("The campaign is running.\n{deadline}")
            }
            ToolNotice::MovedChannel => "Public reports now come here, starting with any that I could not post.".into(),
        }
    }
}

pub fn organiser_did(user: UserId, deed: impl Into<String>) -> String {
    format!("🛠️ The organiser {}", someone_did(user, deed))
}

pub fn someone_did(user: UserId, deed: impl Into<String>) -> String {
    format!("{user} {}", deed.into())
}

pub fn you_did(deed: impl Into<String>) -> String {
    format!("You {}", deed.into())
}

pub fn on_or_off(on: bool) -> &'static str {
    if on { "on" } else { "off" }
}

fn until_when(until: Option<DateTime<Utc>>) -> String {
    until.map(|until| format!(" until {}", moment(until))).unwrap_or_default()
}

pub fn options(heading: &Heading, rules: &Rules, is_on: impl Fn(&String) -> bool) -> Message {
    let options = &rules.book.options;
    let listed = bullets(
        options
            .iter()
            .map(|(name, about)| format!("`{name}` is **{}**. {}", on_or_off(is_on(name)), expand(rules, about))),
    );
    let entries: Vec<_> =
        options.keys().map(|name| Entry::new(&format!("Switch {name} {}", on_or_off(!is_on(name))), name)).collect();
    let text = stack(["## Options".into(), if options.is_empty() { "These rules have none.".into() } else { listed }]);
    Message::new(text).menu("Switch an option", &entries, |part| heading.control(Action::Switch(part)))
}

pub fn you_did_reversibly(deed: impl Into<String>) -> String {
    format!("{} The same command undoes it.", you_did(deed))
}

/// With no date, `/gm skip` means the next night, which is by now another.
pub fn you_skipped(deed: impl Into<String>, night: chrono::NaiveDate) -> String {
    format!("{} `/gm skip date:{night}` undoes it.", you_did(deed))
}
