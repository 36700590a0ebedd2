//! `/gm event`: a piece of the story, now or as a later turn opens, with a picture and an effect if it has them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::awards::{one_line, points};
use crate::campaign::Campaign;
use crate::campaign::request::{Answer, Refused, Upload, refuse, say};
use crate::campaign::seats::lobby::MOST_TURNS;
use crate::campaign::typed::within;
use crate::engine::games::{Award, GamesInput, Special};
use crate::engine::state::{Phase, Stage};
use crate::engine::turn::Input;
use crate::present::campaign::games::awards::{self as words, EventEffect, EventRefusal};
use crate::present::message::UserId;
use crate::present::text::clip;
use crate::store::Status;

const LONGEST_EVENT: usize = 1500;
const LONGEST_RULE: usize = 200;
const MOST_PRIZE: u32 = 100;
const MOST_PLANNED: usize = 50;
/// Every brief lists them.
const MOST_SPECIALS: usize = 4;

/// `/gm event`, as typed.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct EventOptions {
    pub text: String,
    pub picture: Option<Upload>,
    pub turn: Option<i64>,
    pub rule: Option<String>,
    pub prize: Option<i64>,
    pub to: Option<String>,
    pub points: Option<i64>,
}

/// An event that waits for its turn. It is posted once, whatever is rewound.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlannedEvent {
    /// Among the campaign's stories, where its picture is kept.
    pub serial: u32,
    pub turn: u32,
    pub text: String,
    pub has_picture: bool,
    pub specials: Vec<Special>,
    /// Each recipient by name, since seats move in a lobby.
    pub awards: Vec<(String, i32)>,
    /// Otherwise its story is kept from any organiser who plays.
    pub by_a_player: bool,
}

/// Whether these are within the limits that `/gm event` sets, as an imported file's must be.
pub fn can_be_planned(events: &[PlannedEvent]) -> bool {
    let is_short = |special: &Special| !matches!(special, Special::Rule(rule) if rule.chars().count() > LONGEST_RULE);
    let fits = |event: &PlannedEvent| {
        let effects = event.specials.len() <= MOST_SPECIALS && event.awards.len() <= MOST_PLANNED;
        event.text.chars().count() <= LONGEST_EVENT && effects && event.specials.iter().all(is_short)
    };
    events.len() <= MOST_PLANNED && events.iter().all(fits)
}

impl PlannedEvent {
    fn effect(&self) -> EventEffect<'_> {
        EventEffect { specials: &self.specials, awards: &self.awards }
    }
}

impl Campaign {
    pub fn plan_event(&mut self, user: UserId, typed: &EventOptions) -> Answer {
        if self.setup.status != Status::Lobby {
            self.running()?;
        }
        let (text, turn) = (typed.text.trim(), self.event_turn(typed.turn)?);
        if !(1..=LONGEST_EVENT).contains(&text.chars().count()) {
            return refuse(EventRefusal::BadLength(LONGEST_EVENT));
        } else if self.setup.events.len() >= MOST_PLANNED && turn > self.state.turn {
            return refuse(EventRefusal::TooMany(MOST_PLANNED));
        }
        let (specials, awards) = (self.event_specials(typed, turn)?, self.event_awards(typed)?);
        let serial = self.keep_event(turn, text, typed.picture.as_ref())?;
        let (has_picture, plays) = (typed.picture.is_some(), self.setup.stake_of(user).is_some());
        let event = PlannedEvent { serial, turn, text: text.into(), has_picture, specials, awards, by_a_player: plays };
        if turn == self.state.turn {
            self.post_event(&event, Some(user))?;
            return say(words::POSTED);
        }
        // An organiser who plays must not be the only one who knows what is coming.
        let disclosed = plays.then(|| event.effect());
        self.proclaim(user, words::planned_in_public(turn, disclosed));
        let reply = words::planned(&self.heading(), turn, event.effect(), plays);
        self.setup.events.push(event);
        Ok(reply.into())
    }

    /// With none given it is now, which in a lobby is as turn 1 opens.
    fn event_turn(&self, typed: Option<i64>) -> Result<u32, Refused> {
        let now = self.state.turn.max(1);
        match (typed.map(|turn| within("turn", turn, 1..=MOST_TURNS)).transpose()?.unwrap_or(now), self.rules.last_turn)
        {
            (turn, _) if turn < now => refuse(EventRefusal::TurnPassed { turn, now }),
            (turn, Some(last)) if turn > last.max(now) => refuse(EventRefusal::AfterTheEnd { turn, last }),
            (turn, _) => Ok(turn),
        }
    }

    fn event_specials(&self, typed: &EventOptions, turn: u32) -> Result<Vec<Special>, Refused> {
        let rule = |typed: &String| one_line(typed, LONGEST_RULE).ok_or(EventRefusal::BadRule(LONGEST_RULE));
        let rule = typed.rule.as_ref().map(rule).transpose()?.map(Special::Rule);
        let prize = typed.prize.map(|prize| within("prize", prize, 1..=MOST_PRIZE)).transpose()?;
        let specials: Vec<_> = rule.into_iter().chain(prize.map(|prize| Special::Prize(prize as u8))).collect();
        let planned = self.setup.events.iter().filter(|event| event.turn == turn).flat_map(|event| &event.specials);
        let others = planned.chain(self.state.games.board.specials.iter().filter(|_| turn == self.state.turn)).count();
        if !specials.is_empty() && others + specials.len() > MOST_SPECIALS {
            return refuse(EventRefusal::TooManyEffects(MOST_SPECIALS));
        } else if !specials.is_empty() && turn == self.state.turn && self.battles_are_counted() {
            return refuse(EventRefusal::BattlesCounted { turn, is_last: self.rules.is_last_turn(turn) });
        }
        Ok(specials)
    }

    /// Whether the turn waits only for what follows its battles, so that a rule or a prize would reach none of them.
    fn battles_are_counted(&self) -> bool {
        self.phase() == Phase::Decisions && self.state.stage > Stage::Engage
    }

    fn event_awards(&self, typed: &EventOptions) -> Result<Vec<(String, i32)>, Refused> {
        match (&typed.to, typed.points) {
            (None, None) => Ok(Vec::new()),
            (Some(to), Some(typed)) => {
                let (named, points) = (self.named_recipients(to)?, points(typed)?);
                let recipients = self.recipients().into_iter().filter(|(_, to)| named.contains(to));
                Ok(recipients.map(|(name, _)| (name.into(), points)).collect())
            }
            _ => refuse(EventRefusal::HalfAnAward),
        }
    }

    pub(super) fn post_due_events(&mut self) -> Result<(), Refused> {
        let turn = if self.setup.status == Status::Running { self.state.turn } else { 0 };
        self.post_events_up_to(turn)
    }

    /// Events whose turns have been cut from the campaign wait until the last moment, since those may be put back.
    pub(in crate::campaign) fn post_events_past_the_end(&mut self) -> Result<(), Refused> {
        if self.setup.variant.last_turn == Some(self.state.turn) { self.post_events_up_to(u32::MAX) } else { Ok(()) }
    }

    fn post_events_up_to(&mut self, turn: u32) -> Result<(), Refused> {
        let due: Vec<_> = self.setup.events.extract_if(.., |event| event.turn <= turn).collect();
        due.iter().try_for_each(|event| self.post_event(event, None))
    }

    /// `by` is the organiser, if it is posted as they give it.
    fn post_event(&mut self, event: &PlannedEvent, by: Option<UserId>) -> Result<(), Refused> {
        const LONGEST_REASON: usize = 80;
        let picture = event.has_picture.then_some(event.serial);
        let specials = if self.battles_are_counted() { &[] } else { &event.specials[..] };
        let message = words::event(self.viewer(None).screens(), by, &event.text, picture, specials);
        self.announce(message.under(&self.heading().label()));
        let mut inputs: Vec<Input> = specials.iter().cloned().map(|it| GamesInput::Special(it).into()).collect();
        let reason = clip(event.text.lines().next().unwrap_or_default(), LONGEST_REASON);
        for (name, points) in &event.awards {
            let to = self.recipients().into_iter().find(|(known, _)| known == name).map(|(_, to)| to);
            let award =
                to.map(|to| Input::from(GamesInput::Award(Award { to, points: *points, reason: reason.clone() })));
            match award.filter(|award| self.try_step(award).is_ok()) {
                Some(award) => inputs.push(award),
                None => self.notice(words::award_lost(name)),
            }
        }
        if inputs.is_empty() { Ok(()) } else { self.apply(inputs).map(drop) }
    }

    pub fn planned_events(&self, user: UserId) -> Answer {
        let may_read = |event: &PlannedEvent| event.by_a_player || self.setup.stake_of(user).is_none();
        let events = self.setup.events.iter();
        let mut events: Vec<_> =
            events.map(|it| (it.turn, it.serial, if may_read(it) { &it.text } else { words::UNTOLD })).collect();
        events.sort();
        Ok(words::planned_events(&self.heading(), &events).into())
    }

    pub(super) fn cancel_event(&mut self, user: UserId, picked: &str) -> Answer {
        let index = self.setup.events.iter().position(|event| picked.parse() == Ok(event.serial));
        let event = self.setup.events.remove(index.ok_or(EventRefusal::Gone)?);
        self.changes.withdrawn_stories.push(event.serial);
        self.proclaim(user, words::cancelled(event.turn));
        self.planned_events(user)
    }
}
