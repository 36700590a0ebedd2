//! Asking which campaign a command is for.

use crate::present::control::{Action, CampaignId, Control};
use crate::present::message::{Button, Entry, MOST_BUTTONS, Message};
use crate::present::text::escape;

pub enum FinderRefusal {
    NoLongerYours,
    NoneInServer,
    NoneOfYours,
}

impl From<FinderRefusal> for String {
    fn from(refusal: FinderRefusal) -> Self {
        match refusal {
            FinderRefusal::NoLongerYours => "That campaign is no longer one of yours. Use `/campaign switch`.".into(),
            FinderRefusal::NoneInServer => "This server has no campaign yet. Open one with `/campaign create`.".into(),
            FinderRefusal::NoneOfYours => {
                "You are in no campaign yet. In your club's server, use `/campaign join` or `/campaign create`. \
                 If you stand in for someone, `/battle list` there has your battle."
                    .into()
            }
        }
    }
}

pub enum FinderNotice {
    Chosen(String),
}

impl From<FinderNotice> for String {
    fn from(notice: FinderNotice) -> Self {
        match notice {
            FinderNotice::Chosen(campaign) => {
                format!("Your commands now go to **{campaign}**.")
            }
        }
    }
}

/// A campaign that a command could be for.
pub struct Candidate<'a> {
    pub id: i64,
    pub name: &'a str,
    pub over: bool,
}

/// `dropped` is whether an earlier command was still waiting for the same answer.
pub fn which_campaign(candidates: &[Candidate], remembered: bool, dropped: bool) -> Message {
    let dropped = match dropped {
        true => "\n⚠️ I asked this of your last command too, and have not carried that one out. Send it again.",
        false => "",
    };
    let promise = if remembered { " I will remember, until you use `/campaign switch`." } else { "" };
    ask(candidates, &format!("Which campaign is that for?{promise}{dropped}"))
}

pub fn switch(candidates: &[Candidate]) -> Message {
    ask(candidates, "Which campaign should your commands go to, when several would fit?")
}

fn ask(candidates: &[Candidate], question: &str) -> Message {
    let control =
        |id, part| Control { campaign: CampaignId(id), epoch: 0, turn: 0, realm: None, action: Action::Choose(part) };
    let label = |it: &Candidate| {
        let twins = candidates.iter().filter(|other| other.name == it.name && other.over == it.over);
        let note = match twins.map(|other| other.id).max() {
            _ if it.over => " (over)".into(),
            Some(newest) if newest > it.id => format!(" (older, no. {})", it.id),
            _ => String::new(),
        };
        format!("{}{note}", escape(it.name))
    };
    if candidates.len() <= MOST_BUTTONS {
        return Message::new(question).buttons(candidates.iter().map(|it| Button::new(&label(it), control(it.id, 0))));
    }
    let entries: Vec<_> = candidates.iter().map(|it| Entry::new(&label(it), it.id.to_string())).collect();
    Message::new(question).menu("Campaign", &entries, |part| control(0, part))
}
