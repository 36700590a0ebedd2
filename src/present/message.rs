//! A message as data, within Discord's limits. The outbox stores it as JSON.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::control::{CampaignId, Control};
use super::picture::scene::Scene;
use super::text::{clip, fitting, length, plain};
use crate::engine::mechanics::contact::quick::Skirmish;

pub const MOST_TEXT: usize = 2000;
pub const MOST_ROWS: usize = 5;
pub const MOST_BUTTONS: usize = 5;
pub const MOST_ENTRIES: usize = 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct UserId(pub u64);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Message {
    pub text: String,
    /// Drawn when the message is sent.
    pub picture: Option<Scene>,
    /// Drawn in place of the picture, in its realms' colours. It has the names of its sides.
    pub skirmish: Option<(Box<Skirmish>, [String; 2])>,
    pub file: Option<File>,
    pub enclosure: Option<Enclosure>,
    pub rows: Vec<Row>,
    /// The only mentions in the text that notify anyone.
    pub pings: Vec<UserId>,
    /// It is still sent after a rewind, as a letter is.
    pub lasting: bool,
    /// It replaces, by an edit, the campaign's last message with the same slot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slot: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revisable: Option<Revisable>,
}

/// A message that is edited as the thing that it is about moves on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Revisable {
    /// It is posted afresh, and is known by this name from then on.
    Named(String),
    /// It gives new words and controls to the last message of this name, which keeps its picture. Where there is none,
    /// nothing is sent.
    Revises(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct File {
    pub name: String,
    pub text: String,
}

/// A file that is fetched or made when the message is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Enclosure {
    /// By its story's serial.
    Photo(CampaignId, u32),
    Chronicle(CampaignId),
    Film(CampaignId),
    /// The photos of an export, by their stories' first and last serials.
    Album(CampaignId, u32, u32),
    /// A letter's picture, by its serial.
    Letter(CampaignId, u32),
    Spreadsheet(CampaignId),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Row {
    Buttons(Vec<Button>),
    Menu(Menu),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Button {
    pub label: String,
    pub control: Control,
    pub tone: Tone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Tone {
    Plain,
    Main,
    Good,
    Grave,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Menu {
    pub prompt: String,
    pub control: Control,
    pub entries: Vec<Entry>,
}

/// An option of a menu, or a suggestion for a command's option.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Entry {
    pub label: String,
    pub detail: Option<String>,
    pub value: String,
}

/// A pop-up with one box to type in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Form {
    pub title: String,
    pub control: Control,
    pub label: String,
    pub hint: String,
    pub text: String,
    /// The most characters that it takes.
    pub limit: u16,
}

impl UserId {
    pub fn mention(self) -> String {
        format!("<@{}>", self.0)
    }
}

/// As a mention, which notifies nobody unless the message also pings them.
impl std::fmt::Display for UserId {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.mention())
    }
}

impl Button {
    pub fn new(label: &str, control: Control) -> Self {
        Self { label: clip(&plain(label), 80), control, tone: Tone::Plain }
    }

    pub fn tone(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }
}

impl Entry {
    pub fn new(label: &str, value: impl Into<String>) -> Self {
        Self { label: clip(&plain(label), 100), detail: None, value: value.into() }
    }

    pub fn detail(self, detail: &str) -> Self {
        // A first sentence reads better than a whole text that is cut short.
        let whole = plain(detail);
        let detail = whole.split_inclusive(". ").next().filter(|_| length(&whole) > 100).unwrap_or(&whole).trim_end();
        Self { detail: Some(clip(detail, 100)).filter(|detail| !detail.is_empty()), ..self }
    }
}

impl Message {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Marked, below any label, so that it cannot be taken for a confirmation.
    pub fn refusal(why: &str) -> Self {
        match why.split_once('\n').filter(|_| why.starts_with("-# ")) {
            Some((label, why)) => Self::new(format!("{label}\n🚫 {why}")),
            None => Self::new(format!("🚫 {why}")),
        }
    }

    pub fn picture(self, scene: Scene) -> Self {
        Self { picture: Some(scene), ..self }
    }

    pub fn buttons(mut self, buttons: impl IntoIterator<Item = Button>) -> Self {
        let buttons: Vec<_> = buttons.into_iter().collect();
        self.rows.extend(buttons.chunks(MOST_BUTTONS).map(|row| Row::Buttons(row.into())));
        self
    }

    /// Adds as many menus as the entries need. `control` is given each one's number, since no two may be alike.
    pub fn menu(mut self, prompt: &str, entries: &[Entry], control: impl Fn(u8) -> Control) -> Self {
        for (part, entries) in (0..).zip(entries.chunks(MOST_ENTRIES)) {
            let prompt = clip(&plain(&format!("{prompt}{}", if part > 0 { " (more)" } else { "" })), 150);
            self.rows.push(Row::Menu(Menu { prompt, control: control(part), entries: entries.into() }));
        }
        self
    }

    pub fn named(self, name: String) -> Self {
        Self { revisable: Some(Revisable::Named(name)), ..self }
    }

    /// `None` if it is too long, since an edit cannot be split.
    pub fn revising(self, name: String) -> Option<Self> {
        const FOR_A_LABEL: usize = 250;
        let fits = length(&self.text) + FOR_A_LABEL <= MOST_TEXT && self.rows.len() <= MOST_ROWS;
        fits.then_some(Self { revisable: Some(Revisable::Revises(name)), ..self })
    }

    pub fn is_revision(&self) -> bool {
        matches!(self.revisable, Some(Revisable::Revises(_)))
    }

    /// The name of the message that it is to replace by an edit.
    pub fn replaces(&self) -> Option<&str> {
        self.name().filter(|_| !matches!(self.revisable, Some(Revisable::Named(_))))
    }

    /// The name that it goes by once it is posted.
    pub fn name(&self) -> Option<&str> {
        let name = self.revisable.as_ref().map(|(Revisable::Named(name) | Revisable::Revises(name))| name);
        name.or(self.slot.as_ref()).map(String::as_str)
    }

    /// Puts a line above the text.
    pub fn under(self, line: &str) -> Self {
        Self { text: format!("{line}\n{}", self.text), ..self }
    }

    /// Mentions these people at the top, and notifies them.
    pub fn ping(self, users: &[UserId]) -> Self {
        if users.is_empty() || self.pings == users {
            return self;
        }
        let mentions: Vec<_> = users.iter().map(|user| user.mention()).collect();
        Self { pings: users.into(), ..self.under(&mentions.join(" ")) }
    }

    /// The text, for when Discord will not take the picture or file that goes with it.
    pub fn text_alone(&self) -> String {
        let noted = format!(
            "{}\n-# Discord would not take the attachment here. Commands also work in a DM with me.",
            self.text
        );
        if length(&noted) <= MOST_TEXT { noted } else { self.text.clone() }
    }

    /// As many messages as Discord needs for it, with nothing cut. The picture and the controls follow the text.
    pub fn split(self) -> Vec<Self> {
        let mut parts: Vec<_> = pages(&self.text).into_iter().map(Self::new).collect();
        let mut last = Self {
            picture: self.picture,
            skirmish: self.skirmish,
            file: self.file,
            enclosure: self.enclosure,
            slot: self.slot,
            revisable: self.revisable,
            ..parts.pop().unwrap_or_default()
        };
        for (index, rows) in self.rows.chunks(MOST_ROWS).enumerate() {
            if index > 0 {
                parts.push(std::mem::replace(&mut last, Self::new("More choices:")));
            }
            last.rows = rows.into();
        }
        parts.push(last);
        parts[0].pings = self.pings;
        parts.iter_mut().for_each(|part| part.lasting = self.lasting);
        parts
    }
}

/// Breaks between lines where it can, else between words, and never inside an escape.
fn pages(text: &str) -> Vec<&str> {
    let (mut pages, mut rest) = (Vec::new(), text.trim());
    while length(fitting(rest, MOST_TEXT + 2)) > MOST_TEXT {
        let head = fitting(rest, MOST_TEXT);
        let dangling = (head.len() - head.trim_end_matches('\\').len()) % 2;
        let cut = head.rfind('\n').or(head.rfind(' ')).unwrap_or(head.len() - dangling);
        pages.push(rest[..cut].trim_end());
        rest = rest[cut..].trim_start();
    }
    pages.push(rest);
    pages
}
