//! What a transcript can assert, and what it reports when that does not hold.

use super::failure::Failure;
use super::stand_in::{Person, Reply, Seen, StandIn};

pub enum Expectation {
    ReplyHas { text: String, wanted: bool },
    ReplyIsPrivate(bool),
    Sees { who: String, text: String, wanted: bool },
    SeesOnce { who: String, text: String },
    NeverSaw { who: String, text: String },
    Picture { who: String, wanted: bool },
    Pinged { who: String, wanted: bool },
}

impl Expectation {
    /// `since` is the revision at which the last action, wait or restart began.
    pub fn check(&self, discord: &StandIn, reply: Option<&Reply>, since: u64) -> Result<(), Failure> {
        let reply = || reply.map(|it| discord.refresh(it)).ok_or_else(|| Failure::bad("the last action had no reply"));
        let news = |who| person(discord, who).map(|person| person.sees_since(since));
        match self {
            Self::ReplyHas { text, wanted } => {
                let reply = reply()?;
                let verdict = if *wanted { "does not contain" } else { "contains" };
                let complaint = || format!("the reply {verdict} {text:?}. It reads:{}", indented(&reply.text()));
                require(reply.contains(text) == *wanted, complaint)
            }
            Self::ReplyIsPrivate(wanted) => {
                let reply = reply()?;
                let is_empty = reply.messages.is_empty() && reply.modal.is_none() && reply.choices.is_empty();
                require(!is_empty, || "the bot acknowledged the action, but replied with nothing".into())?;
                let found = if *wanted { "public" } else { "private" };
                require(reply.is_private() == *wanted, || format!("the reply is {found}:{}", quoted(&reply.messages)))
            }
            Self::Sees { who, text, wanted } => {
                among(&news(who)?, *wanted, &format!("new message for {who} with {text:?}"), |it| it.contains(text))
            }
            Self::Picture { who, wanted } => {
                let has_one = |seen: &Seen| seen.files.iter().any(|file| file.is_picture());
                among(&news(who)?, *wanted, &format!("new message for {who} with a picture"), has_one)
            }
            Self::Pinged { who, wanted } => {
                // An edit does not ping again.
                let pings = |seen: &Seen| seen.posted_at_revision > since && seen.pinged.contains(who);
                among(&news(who)?, *wanted, &format!("new message that pings {who}"), pings)
            }
            Self::NeverSaw { who, text } => {
                let what = format!("message that showed {who} {text:?}");
                among(&person(discord, who)?.ever_saw(), false, &what, |seen| seen.contains(text))
            }
            Self::SeesOnce { who, text } => {
                let found: Vec<_> = person(discord, who)?.sees().into_iter().filter(|it| it.contains(text)).collect();
                require(found.len() == 1, || {
                    format!("{who} sees {text:?} in {} messages{}", found.len(), quoted(&found))
                })
            }
        }
    }
}

pub fn person(discord: &StandIn, name: &str) -> Result<Person, Failure> {
    discord.person(name).ok_or_else(|| {
        let known: Vec<_> = discord.people().iter().map(|person| person.name().to_owned()).collect();
        Failure::bad(format!("nobody is called {name:?}; the people are {}", known.join(", ")))
    })
}

fn among(messages: &[Seen], wanted: bool, what: &str, fits: impl Fn(&Seen) -> bool) -> Result<(), Failure> {
    let found = messages.iter().find(|seen| fits(seen));
    require(found.is_some() == wanted, || match found {
        Some(seen) => format!("there is a {what}:{}", quoted(std::slice::from_ref(seen))),
        None if messages.is_empty() => format!("there is no {what}, nor any other since the last action or wait"),
        None => format!("there is no {what}. The new ones are:{}", quoted(messages)),
    })
}

fn require(holds: bool, complaint: impl FnOnce() -> String) -> Result<(), Failure> {
    if holds { Ok(()) } else { Err(Failure::unmet(complaint())) }
}

fn quoted(messages: &[Seen]) -> String {
    messages.iter().map(|seen| format!("\n  {}{}", seen.place, indented(&seen.text))).collect()
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("\n    {line}")).collect()
}
