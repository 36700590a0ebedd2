//! `/campaign manage`: what needs the organiser now, and each tool that applies, by taps.
//!
//! A tool asks for what its command needs, one thing at a time, and then runs that command. The answers so far travel
//! in the control, so the desk stores nothing and adds no rule of its own.

mod edits;
pub mod tools;

use serde::Serialize;

use crate::campaign::request::{Answer, Caller, Command, Refused, Reply, Response, refuse};
use crate::campaign::stored::decode::digest;
use crate::campaign::{Campaign, Service};
use crate::present::campaign::battles::JudgedBy;
use crate::present::campaign::desk::{self as words, DeskAction, DeskPage, Picks, Question, ToolWords};
use crate::present::campaign::requests::RequestRefusal;
use crate::present::control::Control;
use crate::present::message::{Entry, Message, UserId};
use crate::store::Status;

/// Marks a menu's value as a pick. Any other value is taken as if it had been typed.
const PICK: char = '#';

pub struct DeskTool {
    /// Posted controls carry it, so it never changes.
    pub code: u8,
    pub words: ToolWords,
    pub applies: fn(&Campaign, UserId) -> bool,
    pub step: fn(&Campaign, UserId, Answers) -> Result<Step, Refused>,
}

/// What the organiser has answered so far. Only a tool's last answer can be typed.
#[derive(Clone, Copy)]
pub struct Answers<'a> {
    pub picks: &'a [u16],
    pub typed: Option<&'a str>,
}

#[allow(clippy::large_enum_variant, reason = "there is one for each tap, and none is stored")]
pub enum Step {
    Ask(Question),
    Run(Command),
    /// Discord takes a person or a file only in a slash command, so this names the command.
    Say(String),
}

/// What a tap on the desk comes to.
#[allow(clippy::large_enum_variant, reason = "there is one for each tap, and none is stored")]
enum Tapped {
    Reply(Reply),
    Run(Command),
}

/// An entry of a menu, for a thing that `picked` finds again even if its list has changed.
pub fn pick(label: &str, thing: &impl Serialize) -> Entry {
    Entry::new(label, format!("{PICK}{}", digest(thing) as u16))
}

pub fn picked<T: Serialize>(among: impl IntoIterator<Item = T>, key: u16) -> Result<T, Refused> {
    among.into_iter().find(|thing| digest(thing) as u16 == key).ok_or_else(|| words::GONE.into())
}

impl Service {
    pub(in crate::campaign) async fn tap_desk(
        &self,
        caller: &Caller,
        control: Control,
        action: DeskAction,
        input: Option<String>,
    ) -> anyhow::Result<Response> {
        let who = caller.clone();
        let tap = move |campaign: &mut Campaign| {
            let answer = match campaign.tap_desk(&who, control, action, input.as_deref()) {
                Ok(Tapped::Run(command)) => return Ok(Tapped::Run(command)),
                Ok(Tapped::Reply(mut reply)) => {
                    campaign.label(who.user, &mut reply);
                    Ok(reply)
                }
                Err(refused) => Err(refused),
            };
            campaign.voiced(who.user, answer).map(Tapped::Reply)
        };
        match self.transact(control.campaign, tap).await? {
            Ok(Tapped::Run(command)) => self.command(control.campaign, caller, command).await,
            Ok(Tapped::Reply(reply)) => Ok(Ok(reply).into()),
            Err(refused) => Ok(Err(refused).into()),
        }
    }
}

impl Campaign {
    pub fn desk(&self, user: UserId) -> Answer {
        self.organiser(user)?;
        let running = self.setup.status == Status::Running;
        let absent = self.state.world.living().into_iter().filter(|&realm| running && self.has_vanished(realm));
        let rulings =
            [self.rulings_owed(user), self.side_game_rulings(user), self.team_requests(user), self.petitions(user)]
                .concat();
        let page = DeskPage {
            status: self.setup.status,
            seats: self.setup.seats.len(),
            fewest: *self.rules.book.players().start(),
            awaited: self.awaited().into_iter().map(|realm| self.realm_name(realm)).collect(),
            vanished: absent.map(|realm| self.realm_name(realm)).collect(),
            deadlocked: self
                .disputes()
                .into_iter()
                .filter(|&id| self.judges(id).kind() == JudgedBy::Nobody)
                .map(|id| id.0)
                .collect(),
            waiting: rulings.len(),
            tools: tools::all().filter(|tool| (tool.applies)(self, user)).map(|it| (it.code, it.words)).collect(),
        };
        let page = page.message(&self.heading(), self.state.turn, self.phase());
        Ok(Reply::Private(std::iter::once(page).chain(rulings).collect()))
    }

    /// `input` is what was picked from a menu or typed into a form.
    fn tap_desk(
        &mut self,
        caller: &Caller,
        control: Control,
        action: DeskAction,
        input: Option<&str>,
    ) -> Result<Tapped, Refused> {
        let user = caller.user;
        self.check(caller, control)?;
        self.organiser(user)?;
        let (code, mut picks, mut typed) = match action {
            DeskAction::Open => return self.desk(user).map(Tapped::Reply),
            DeskAction::Tools(_) => (input.and_then(|code| code.parse().ok()).unwrap_or_default(), Vec::new(), None),
            DeskAction::Pick(code, picks, _) | DeskAction::Write(code, picks) => {
                (code, picks.into_iter().flatten().collect(), input)
            }
        };
        if let (DeskAction::Pick(..), Some(key)) = (action, typed.and_then(|it| it.strip_prefix(PICK)?.parse().ok())) {
            picks.push(key);
            typed = None;
        }
        let Some(tool) = tools::all().find(|tool| tool.code == code) else {
            return refuse(RequestRefusal::StaleButton);
        };
        if !(tool.applies)(self, user) {
            return refuse(words::GONE);
        }
        let so_far: Picks = std::array::from_fn(|index| picks.get(index).copied());
        Ok(match (tool.step)(self, user, Answers { picks: &picks, typed })? {
            Step::Run(command) => Tapped::Run(command),
            Step::Say(text) => Tapped::Reply(Message::new(text).buttons([words::back(&self.heading())]).into()),
            Step::Ask(question) if matches!(action, DeskAction::Write(..)) => {
                Tapped::Reply(Reply::Form(question.form(control, tool.words)))
            }
            Step::Ask(question) => Tapped::Reply(question.message(&self.heading(), code, so_far, tool.words).into()),
        })
    }
}
