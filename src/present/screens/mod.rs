//! Whole messages: words, a picture and controls.

mod battle;
mod menus;
mod public;
mod report;
mod sheet;

use chrono::{DateTime, Utc};

pub use self::menus::Pick;
use super::Voice;
use super::control::{Action, CampaignId, Control};
use super::message::{Button, Entry, Form, Message, Tone};
use super::picture::scene::Scene;
use super::text::{bullets, clip, escape, moment, plain, stack};
use crate::engine::decisions::{Choice, Decision, Question};
use crate::engine::form;
use crate::engine::orders::Sheet;
use crate::engine::state::Phase;

/// What everyone may know of a campaign, outside its game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading {
    pub id: CampaignId,
    pub epoch: u32,
    pub name: String,
    /// When the current phase closes.
    pub due: Option<DateTime<Utc>>,
    pub paused: bool,
    /// Whether the turn runs as soon as everyone is ready.
    pub runs_early: bool,
    /// Without any, a turn only marks time, and waits for nobody.
    pub has_orders: bool,
    /// The club night of this turn, if it is still to come.
    pub night: Option<DateTime<Utc>>,
}

/// A realm's orders as they stand.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Draft {
    pub sheet: Sheet,
    pub ready: bool,
}

#[derive(Clone, Copy)]
pub struct Screens<'a> {
    pub voice: Voice<'a>,
    pub heading: &'a Heading,
}

impl Heading {
    /// A control that anyone may use, on any turn.
    pub fn control(&self, action: Action) -> Control {
        Control { campaign: self.id, epoch: self.epoch, turn: 0, realm: None, action }
    }

    pub fn button(&self, label: &str, action: Action) -> Button {
        Button::new(label, self.control(action))
    }

    pub fn bold_name(&self) -> String {
        format!("**{}**", escape(&self.name))
    }

    /// The small line that says which campaign a message is about.
    pub fn label(&self) -> String {
        format!("-# {}", escape(&self.name))
    }

    /// "Answers are due in 2 days.", for a message that has more to say than the date.
    fn due_soon(&self, phase: Phase) -> String {
        let what = if phase == Phase::Battles { "Results" } else { "Answers" };
        let due = self.due.filter(|_| !self.paused);
        due.map_or_else(|| self.deadline(phase), |due| format!("⏳ {what} are due <t:{}:R>.", due.timestamp()))
    }

    /// "Orders are due Sunday 20:00 (in 2 days)."
    pub fn deadline(&self, phase: Phase) -> String {
        let what = match phase {
            Phase::Orders => "Orders",
            Phase::Decisions => "Answers",
            Phase::Battles => "Results",
            Phase::Over => return "The campaign is over.".into(),
        };
        match self.due {
            _ if self.paused => "⏸️ The campaign is paused, and no deadline is running.".into(),
            Some(due) if phase == Phase::Orders && !self.has_orders => format!("This turn runs until {}.", moment(due)),
            None if phase == Phase::Orders && !self.has_orders => "There is no deadline. Play when you like.".into(),
            Some(due) => {
                let night = self.night.filter(|_| phase == Phase::Battles);
                let night = night.map(|night| format!("🎲 Club night is {}.\n", moment(night))).unwrap_or_default();
                format!("{night}⏳ {what} are due {}.", moment(due))
            }
            None => format!("⏳ {what} have no deadline. Play goes on when all are in."),
        }
    }
}

impl Screens<'_> {
    pub fn control(&self, action: Action) -> Control {
        let view = self.voice.view;
        Control { turn: view.turn, realm: view.realm, ..self.heading.control(action) }
    }

    pub fn button(&self, label: &str, action: Action) -> Button {
        Button::new(label, self.control(action))
    }

    pub fn scene(&self, sheet: &Sheet) -> Scene {
        self.voice.scene(&self.heading.name, sheet)
    }

    pub fn deadline(&self) -> String {
        self.heading.deadline(self.voice.view.phase)
    }

    /// "Turn 3 of 12".
    pub fn turn(&self) -> String {
        let last = self.voice.rules.last_turn.map(|last| format!(" of {last}")).unwrap_or_default();
        if self.voice.view.turn == 0 {
            return "Before turn 1".into();
        }
        let season = self.voice.season().map(|season| format!(", {season}")).unwrap_or_default();
        format!("Turn {}{last}{season}", self.voice.view.turn)
    }

    /// The one way in which every decision is asked.
    pub fn question(&self, decision: &Decision) -> Message {
        const MOST_BUTTONS: usize = 10;
        let (voice, serial) = (self.voice, decision.id.serial);
        let choices: Vec<_> = decision.choices.iter().map(|choice| voice.choice(&decision.question, choice)).collect();
        let explained = choices.iter().filter(|(_, effect)| !effect.is_empty() && choices.len() <= MOST_BUTTONS);
        let default = match decision.question {
            Question::Roll { .. } => "If you do not roll, the bot rolls for you.".into(),
            _ => format!("If you do not answer: {}.", choices[0].0),
        };
        let message = Message::new(stack([
            format!("❓ {}", voice.question(decision)),
            bullets(explained.map(|(label, effect)| format!("**{label}.** {effect}"))),
            voice.form_hint(decision).unwrap_or_default(),
            format!("{} {default}", self.heading.due_soon(Phase::Decisions)),
        ]));
        let about_places = decision.choices.iter().any(|choice| matches!(choice, Choice::Territory(_)));
        let message = Message { picture: about_places.then(|| self.scene(&Sheet::default())), ..message };
        let typed = decision.form.as_ref().map(|_| self.button("Write it in", Action::Fill(serial)));
        if choices.len() > MOST_BUTTONS {
            let entry = |(index, (label, effect)): (usize, &(String, String))| {
                Entry::new(label, index.to_string()).detail(effect)
            };
            let entries: Vec<_> = choices.iter().enumerate().map(entry).collect();
            return message
                .menu("Pick an answer", &entries, |part| self.control(Action::AnswerFromMenu(serial, part)))
                .buttons(typed);
        }
        let button = |(index, (label, _)): (u8, &(String, _))| self.button(label, Action::Answer(serial, index));
        message.buttons((0..).zip(&choices).map(|choice| button(choice).tone(Tone::Main)).chain(typed))
    }

    pub fn answer_form(&self, decision: &Decision) -> Form {
        let limit = match decision.form {
            Some(form::Form::Number { .. }) => 10,
            Some(form::Form::Text { longest }) => longest.min(4000) as u16,
            _ => 4000,
        };
        Form {
            title: clip(&plain(&self.voice.question(decision)), 45),
            control: self.control(Action::Fill(decision.id.serial)),
            label: "Answer".into(),
            hint: clip(&plain(&self.voice.form_hint(decision).unwrap_or("Your answer".into())), 100),
            text: decision.draft(),
            limit,
        }
    }
}
