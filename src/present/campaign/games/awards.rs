//! An organiser's awards and story events.

use super::GamesAction;
use crate::engine::games::{Award, Special};
use crate::present::Voice;
use crate::present::message::{Enclosure, Entry, Message, UserId};
use crate::present::screens::{Heading, Screens};
use crate::present::text::{bullets, clip, count, escape, lines, quoted, stack};

pub const POSTED: &str = "📜 Your event is posted.";
pub const UNTOLD: &str = "kept from you, since you play";

pub enum AwardRefusal {
    NoPoints,
    BadReason(usize),
}

impl From<AwardRefusal> for String {
    fn from(refusal: AwardRefusal) -> Self {
        match refusal {
            AwardRefusal::NoPoints => "An award of 0 changes nothing. Give more, or less for a penalty.".into(),
            AwardRefusal::BadReason(most) => format!("Give a reason of up to {most} characters. Everyone will see it."),
        }
    }
}

pub fn recipient_called(has_teams: bool) -> &'static str {
    if has_teams { "realm or team" } else { "realm" }
}

/// Follows the organiser's name.
pub fn gives(points: i32, to_own_side: bool) -> String {
    let what = if points < 0 { "a penalty" } else { "an award" };
    format!("gives {what}{}.", if to_own_side { " to their own side" } else { "" })
}

pub fn given(voice: Voice, awards: &[Award]) -> String {
    let undo = "-# To take it back, give the same again with the opposite sign.".to_string();
    lines(awards.iter().map(|award| voice.award(award)).chain([undo]))
}

pub enum EventRefusal {
    BadLength(usize),
    BadRule(usize),
    TooMany(usize),
    TooManyEffects(usize),
    TurnPassed { turn: u32, now: u32 },
    AfterTheEnd { turn: u32, last: u32 },
    BattlesCounted { turn: u32, is_last: bool },
    HalfAnAward,
    Gone,
}

impl From<EventRefusal> for String {
    fn from(refusal: EventRefusal) -> Self {
        use EventRefusal::*;
        match refusal {
            BadLength(most) => format!("An event has from 1 to {most} characters. Nothing was posted."),
            BadRule(most) => format!("An event's `rule` goes into every brief, so it has at most {most} characters."),
            TooMany(most) => format!("{most} events are planned already. Cancel one from `/campaign manage` first."),
            TooManyEffects(most) => {
                format!("One turn can have {most} rules and prizes. Post this event without its own.")
            }
            TurnPassed { turn, now } => format!("Turn {turn} has passed. Give {now} or later, or leave `turn` out."),
            AfterTheEnd { turn, last } => format!("The campaign ends on turn {last}, so turn {turn} will never open."),
            BattlesCounted { turn, is_last } => {
                let later = if is_last {
                    String::new()
                } else {
                    format!(", or add `turn:{}` to plan it for the next", turn + 1)
                };
                format!(
                    "The battles of turn {turn} have been counted, so it is too late for a `rule` or a `prize`. Give its winners points with `/gm award`{later}."
                )
            }
            HalfAnAward => "For an event to change a score, give both `to` and `points`.".into(),
            Gone => "That event has been posted or cancelled already.".into(),
        }
    }
}

pub struct EventEffect<'a> {
    pub specials: &'a [Special],
    pub awards: &'a [(String, i32)],
}

impl EventEffect<'_> {
    fn listed(&self) -> String {
        let special = |special: &Special| match special {
            Special::Rule(rule) => format!("In every game that turn: {}", escape(rule)),
            Special::Prize(more) => format!("A win that turn scores {} more.", count((*more).into(), "point")),
        };
        let award = |(name, points): &(String, i32)| format!("{} scores {points:+}.", escape(name));
        bullets(self.specials.iter().map(special).chain(self.awards.iter().map(award)))
    }
}

/// Follows the organiser's name. The effect is given if the organiser plays.
pub fn planned_in_public(turn: u32, disclosed: Option<EventEffect>) -> String {
    let effect = disclosed.map(|effect| effect.listed()).filter(|effect| !effect.is_empty());
    let effect = effect.map(|effect| format!(" As they play, its effect is no secret:\n{effect}")).unwrap_or_default();
    format!("planned a story event for turn {turn}.{effect}")
}

pub fn planned(heading: &Heading, turn: u32, effect: EventEffect, plays: bool) -> Message {
    let effect = effect.listed();
    let told = if plays && !effect.is_empty() {
        "You play, so I have told everyone its effect, but not its story."
    } else {
        ""
    };
    let text = stack([format!("📜 I will post your event as turn {turn} opens."), effect, told.into()]);
    Message::new(text).buttons([heading.button("Planned events", GamesAction::Events.into())])
}

/// `picture` is the serial of the story that holds it.
pub fn event(public: Screens, by: Option<UserId>, text: &str, picture: Option<u32>, specials: &[Special]) -> Message {
    let by = by.map(|user| format!("-# Told by {user}")).unwrap_or_default();
    let effects = lines(specials.iter().map(|special| public.voice.special(special)));
    let enclosure = picture.map(|serial| Enclosure::Photo(public.heading.id, serial));
    let text = stack([format!("## 📜 News on turn {}", public.voice.view.turn), quoted(text), effects, by]);
    Message { enclosure, lasting: true, ..Message::new(text) }
}

pub fn award_lost(name: &str) -> String {
    format!("That event's points for {} are not given, as it is no longer in the campaign by that name.", escape(name))
}

/// Each with its turn, serial and text.
pub fn planned_events(heading: &Heading, events: &[(u32, u32, &str)]) -> Message {
    let line = |&(turn, _, text): &(u32, u32, &str)| {
        format!("Turn {turn}: {}", escape(&clip(text.lines().next().unwrap_or_default(), 70)))
    };
    let entries: Vec<_> = events.iter().map(|event| Entry::new(&line(event), event.1.to_string())).collect();
    let text = match events {
        [] => "No events are planned. `/gm event` with a `turn` plans one.".into(),
        _ => stack(["### Planned events".into(), bullets(events.iter().map(line))]),
    };
    Message::new(text).menu("Cancel an event", &entries, |part| heading.control(GamesAction::CancelEvent(part).into()))
}

/// Follows the organiser's name.
pub fn cancelled(turn: u32) -> String {
    format!("cancelled the story event that was planned for turn {turn}.")
}
