//! Letters, the inbox and the umpire.

use super::diplomacy::{Circle, DealAction, LetterAction, Thread};
use crate::engine::deals::Press;
use crate::engine::ids::{RealmId, TerritoryId};
use crate::present::Voice;
use crate::present::control::Action;
use crate::present::message::{Button, Enclosure, Entry, Form, Message, Tone};
use crate::present::screens::Screens;
use crate::present::text::{clip, count, escape, lines, list, number, plain, quote, quoted, stack};

pub const PRESS: &str = "Which letters may be sent: none, public, signed, unsigned or forged.";
pub const GIFTS: &str = "Money and land may change hands in a deal.";
pub const ABOUT_PICTURE: &str = "A picture that came with a letter";
/// As `to` takes them.
pub const EVERYONE: &str = "everyone";
pub const UMPIRE: &str = "umpire";
pub const NOBODY: &str = "nobody";

pub enum LetterRefusal {
    OwnRealm,
    Fallen(String),
    Empty,
    TooLong {
        text: String,
        most: u16,
    },
    /// With the realm that was nearly typed, if any.
    Unknown {
        typed: String,
        nearest: Vec<String>,
    },
    Mixed,
    /// The campaign's `press`, which allows less.
    Press(Press),
    NoUmpire,
    SignedForUmpire,
    ForgedToItself(String),
    NoAddress,
    BadPicture {
        file: String,
        why: String,
    },
    TooManyPictures(u32),
    NotARealm,
}

impl From<LetterRefusal> for String {
    fn from(refusal: LetterRefusal) -> Self {
        match refusal {
            LetterRefusal::OwnRealm => "That is your own realm, or a team with nobody else in it. Name another.".into(),
            LetterRefusal::Fallen(name) => format!("{name} has fallen. Name a realm that is still in the campaign."),
            LetterRefusal::Empty => "The letter is empty. Write something in it.".into(),
            LetterRefusal::TooLong { text, most } => {
                let (length, most) = (number(text.chars().count() as u64), number(most));
                let why = format!("That letter is too long: it has {length} characters, and the most is {most}.");
                format!("{why} Nothing was sent. Send it as two. Here it is to copy:\n{}", quoted(&text))
            }
            LetterRefusal::Unknown { typed, nearest } => {
                let names =
                    crate::present::text::list(nearest.iter().map(|name| format!("**{}**", escape(name))), "or");
                let hint = if nearest.is_empty() { String::new() } else { format!(" Did you mean {names}?") };
                format!(
                    "There is no realm {}.{hint} Name one realm or several, `everyone`, or `umpire` for the organiser.",
                    quote(&typed)
                )
            }
            LetterRefusal::Mixed => {
                "A letter goes to realms, to `everyone` or to the `umpire`. Send each its own.".into()
            }
            LetterRefusal::Press(press) => {
                let allowed = match press {
                    Press::None => "This campaign has no letters between realms. You can still offer a deal.",
                    Press::Public => "This campaign has only proclamations. Send it to `everyone`.",
                    Press::Signed => "Every letter is signed in this campaign. Leave out `from`.",
                    _ => "No letter is forged in this campaign. Leave out `from`, or send it from `nobody`.",
                };
                format!("{allowed} The organiser's `press` setting decides.")
            }
            LetterRefusal::NoUmpire => {
                "This campaign has no umpire, since every organiser plays. Nothing was sent. An organiser can appoint \
                 someone who does not with `/gm organiser`."
                    .into()
            }
            LetterRefusal::SignedForUmpire => "The umpire must know who writes. Leave out `from`.".into(),
            LetterRefusal::ForgedToItself(name) => {
                format!("{name} would know that it did not write that. Send it to others, or in another name.")
            }
            LetterRefusal::NoAddress => "An unsigned letter cannot be answered. Name a realm, or `everyone`.".into(),
            LetterRefusal::BadPicture { file, why } => {
                format!("I cannot use {}: {why}. Nothing was sent.", quote(&file))
            }
            LetterRefusal::TooManyPictures(most) => {
                format!("Your realm has sent its {most} pictures. Send it without.")
            }
            LetterRefusal::NotARealm => {
                "As umpire you write to one realm or several. To write to everyone, use `/gm message`.".into()
            }
        }
    }
}

/// Follows a refusal, so that nobody types a letter twice.
pub fn with_copy(why: &str, text: &str) -> String {
    format!("{why}\nHere is your letter to copy:\n{}", quoted(text))
}

/// A realm, the umpire, or someone who did not sign.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Writer {
    Realm(RealmId),
    Umpire,
    Nobody,
}

pub enum Picture {
    Kept(u32),
    /// Exports hold none.
    LeftBehind,
}

/// A letter as one reader may know it.
pub struct ShownLetter<'a> {
    pub thread: Thread,
    /// Who it says that it is from.
    pub signed: Writer,
    /// The reader wrote it.
    pub own: bool,
    pub turn: u32,
    pub text: &'a str,
    pub picture: Option<Picture>,
}

impl Writer {
    pub fn name(self, voice: Voice) -> String {
        match self {
            Self::Realm(realm) => voice.realm(realm),
            Self::Umpire => "The umpire".into(),
            Self::Nobody => "Unsigned".into(),
        }
    }
}

impl Thread {
    fn name(self, voice: Voice) -> String {
        match self {
            _ if let Some(realm) = self.only() => voice.flag(realm),
            Self::Realms(circle) => voice.realms(circle.realms()),
            Self::Umpire => "the umpire".into(),
            Self::Everyone => "everyone".into(),
            Self::Nobody => "no name".into(),
        }
    }

    fn title(self, voice: Voice) -> String {
        match self {
            Self::Realms(circle) => voice.realms(circle.realms()),
            Self::Umpire => "The umpire".into(),
            Self::Everyone => "Proclamations".into(),
            Self::Nobody => "Unsigned letters".into(),
        }
    }
}

impl ShownLetter<'_> {
    fn author(&self, voice: Voice) -> String {
        match self.signed {
            Writer::Realm(realm) if self.own && !voice.is_reader(realm) => format!("You, as {}", voice.realm(realm)),
            Writer::Nobody if self.own => "You, unsigned".into(),
            _ if self.own => "You".into(),
            signed => signed.name(voice),
        }
    }

    fn message(&self, screens: Screens, heading: String) -> Message {
        let (enclosure, note) = match self.picture {
            Some(Picture::Kept(serial)) => (Some(Enclosure::Letter(screens.heading.id, serial)), ""),
            Some(Picture::LeftBehind) => (None, "-# Its picture was left behind when the campaign moved."),
            None => (None, ""),
        };
        Message { enclosure, ..Message::new(stack([heading, quoted(self.text), note.into()])) }
    }

    /// As it arrives. The umpire reads with the public's view.
    pub fn delivered(&self, screens: Screens) -> Message {
        let voice = screens.voice;
        let (kind, others) = match (self.thread, self.signed) {
            (Thread::Everyone, _) => ("proclamation", String::new()),
            (Thread::Realms(circle), Writer::Realm(from)) if self.thread.only().is_none() => {
                let others = circle.realms().filter(|&realm| realm != from).map(|realm| voice.realm(realm));
                ("letter", format!(", to {}", list(std::iter::once("you".into()).chain(others), "and")))
            }
            _ => ("letter", String::new()),
        };
        let mark = if self.thread == Thread::Everyone { "📯" } else { "✉️" };
        let heading = match self.signed {
            Writer::Realm(from) if voice.view.realm.is_none() && self.thread != Thread::Everyone => {
                format!("⚖️ {} writes to you in secret, as umpire:", voice.flag(from))
            }
            Writer::Realm(from) => format!("{mark} A {kind} from {}{others}:", voice.flag(from)),
            Writer::Umpire => "⚖️ From the umpire, for your eyes only:".into(),
            Writer::Nobody => format!("{mark} An unsigned {kind}:"),
        };
        let alone = match self.signed {
            Writer::Realm(from) if self.thread != Thread::with(from) => Some(
                screens
                    .button(&format!("Only to {}", voice.realm(from)), LetterAction::Write(Thread::with(from)).into()),
            ),
            _ => None,
        };
        let buttons = replies(screens, self.thread, false).into_iter().chain(alone);
        Message { lasting: true, ..self.message(screens, heading) }.buttons(buttons)
    }
}

fn replies(screens: Screens, thread: Thread, is_first: bool) -> Vec<Button> {
    let write = |label| screens.button(label, LetterAction::Write(thread).into());
    match (thread, thread.only()) {
        (Thread::Nobody, _) => Vec::new(),
        (Thread::Everyone, _) => vec![write(if is_first { "Write" } else { "Reply in public" })],
        (_, Some(realm)) if screens.voice.view.realm.is_none() => {
            vec![write("Answer").tone(Tone::Main), screens.button("Roll for it", LetterAction::Roll(realm).into())]
        }
        _ if is_first => vec![write("Write")],
        (Thread::Realms(_), None) => vec![write("Reply to all")],
        _ => vec![write("Reply")],
    }
}

/// Some letters of one correspondence.
pub struct Page<'a> {
    pub thread: Thread,
    /// Oldest first.
    pub letters: &'a [ShownLetter<'a>],
    /// How many come before and after these.
    pub older: usize,
    pub newer: usize,
    pub may_write: bool,
    pub may_deal: bool,
}

impl Page<'_> {
    /// A message has one picture, so each picture ends one.
    pub fn messages(&self, screens: Screens) -> Vec<Message> {
        let (voice, thread) = (screens.voice, self.thread);
        let mut messages = vec![Message::new(stack([
            match thread {
                Thread::Everyone | Thread::Nobody => format!("## {}", thread.title(voice)),
                _ => format!("## Letters with {}", thread.name(voice)),
            },
            match self.older {
                0 if self.letters.is_empty() => "None yet.".into(),
                0 => String::new(),
                older => format!("-# After {}.", count(older, "older letter")),
            },
        ]))];
        for letter in self.letters {
            let next = letter.message(screens, format!("**{}**, turn {}:", letter.author(voice), letter.turn));
            match messages.last_mut().filter(|last| last.enclosure.is_none()) {
                Some(last) => *last = next.under(&last.text),
                None => messages.push(next),
            }
        }
        let read = LetterAction::Read(thread, (self.newer + self.letters.len()) as u32);
        let older = (self.older > 0).then(|| screens.button("Older letters", read.into()));
        let write = replies(screens, thread, self.letters.is_empty()).into_iter().filter(|_| self.may_write);
        let with = thread.only().filter(|_| self.may_deal);
        let deal = with.map(|with| screens.button("Offer a deal", DealAction::Draft(with).into()));
        let ally = with
            .filter(|&it| !voice.view.is_allied(it))
            .map(|it| screens.button("Offer an alliance", Action::Ally(it)));
        let last = messages.pop().unwrap_or_default();
        messages.push(last.buttons(write.chain(older).chain(deal).chain(ally)));
        messages
    }
}

/// The last letter of each correspondence, newest first, and a menu of those and the `others` that could begin.
pub fn inbox(screens: Screens, latest: &[&ShownLetter], others: &[Thread]) -> Message {
    let voice = screens.voice;
    let summaries = lines(latest.iter().map(|last| {
        let opening = escape(&clip(&last.text.replace('\n', " "), 120));
        let name = last.thread.only().map_or_else(|| last.thread.title(voice), |realm| voice.flag(realm));
        format!("{name}, turn {}. {}: {opening}", last.turn, last.author(voice))
    }));
    let entry = |thread: Thread| Entry::new(&thread.title(voice), serde_json::to_string(&thread).unwrap_or_default());
    let entries: Vec<_> = latest.iter().map(|it| it.thread).chain(others.iter().copied()).map(entry).collect();
    let text = stack(["## Letters".into(), if summaries.is_empty() { "You have none yet.".into() } else { summaries }]);
    Message::new(text).menu("Read or write to…", &entries, |part| screens.control(LetterAction::Open(part).into()))
}

pub fn form(screens: Screens, thread: Thread, limit: u16) -> Form {
    let to = if let Thread::Realms(_) = thread { thread.title(screens.voice) } else { thread.name(screens.voice) };
    Form {
        title: clip(&format!("To {}", plain(&to)), 45),
        control: screens.control(LetterAction::Write(thread).into()),
        label: "Letter".into(),
        hint: match thread {
            _ if screens.voice.view.realm.is_none() => "Only that realm reads it. To change the map too, use /gm edit.",
            Thread::Umpire => "Try anything. No other player is told.",
            Thread::Everyone => "Everyone will read it.",
            _ => "Letters bind nobody.",
        }
        .into(),
        text: String::new(),
        limit,
    }
}

pub fn roll_form(screens: Screens, realm: RealmId) -> Form {
    Form {
        title: clip(&format!("A roll for {}", screens.voice.view.name(realm)), 45),
        control: screens.control(LetterAction::Roll(realm).into()),
        label: "Dice, or one of the rulebook's tables".into(),
        hint: "2d6+1 to poison the wells".into(),
        text: "2d6".into(),
        limit: 100,
    }
}

/// As a letter from the umpire, which is plain text.
pub fn umpires_roll(result: &str) -> String {
    format!("🎲 {}", plain(result))
}

/// What the umpire is shown of a roll, which the player has seen too.
pub fn rolled(screens: Screens, realm: RealmId, result: &str) -> Message {
    let text = format!("🎲 {result}\n{} has been told the roll. Now say what comes of it.", screens.voice.realm(realm));
    Message::new(text).buttons(replies(screens, Thread::with(realm), false))
}

/// The writer's receipt. `late` has the turn as which each slow copy arrives.
pub struct Sent<'a> {
    pub letter: ShownLetter<'a>,
    pub late: Vec<(Thread, u32)>,
    pub computers: Circle,
}

impl Sent<'_> {
    pub fn message(&self, screens: Screens) -> Message {
        let (voice, thread) = (screens.voice, self.letter.thread);
        let to = if let Thread::Realms(_) = thread { thread.title(voice) } else { thread.name(voice) };
        let travel = match &self.late[..] {
            [] => String::new(),
            [(_, turn), rest @ ..] if rest.iter().all(|(_, other)| other == turn) => {
                format!(", to arrive as turn {turn} opens")
            }
            late => {
                let each = late.iter().map(|(to, turn)| format!("{} as turn {turn} opens", to.title(voice)));
                format!(", to reach {}", list(each, "and"))
            }
        };
        let name = match self.letter.signed {
            Writer::Realm(realm) if !voice.is_reader(realm) => format!(" in the name of {}", voice.realm(realm)),
            Writer::Nobody => " unsigned".into(),
            _ => String::new(),
        };
        let mut message = self.letter.message(screens, format!("✉️ Sent to **{to}**{name}{travel}:"));
        if thread == Thread::Umpire {
            message.text += "\nNo other player is told. The answer will come as a letter.";
        } else if self.computers.realms().next().is_some() {
            let realms = voice.realms(self.computers.realms());
            message.text +=
                &format!("\nThe computer rules {realms}, and reads no letters. It does answer `/diplomacy deal`.");
        }
        message
    }
}

/// Follows the organiser's name. Whom it went to is told only of an organiser who plays.
pub fn wrote_in_private(voice: Voice, to: Option<Circle>) -> String {
    to.map_or("sent a private message.".into(), |to| format!("wrote in private to {}.", voice.realms(to.realms())))
}

/// For the organiser's desk.
pub fn petition(screens: Screens, realm: RealmId, turn: u32) -> (String, Button) {
    let name = screens.voice.realm(realm);
    let read = screens.button(&format!("Read {name}'s letter"), LetterAction::Read(Thread::with(realm), 0).into());
    (format!("⚖️ {name} wrote to the umpire on turn {turn}, and waits for an answer."), read)
}

/// A letter's heading in the chronicle.
pub fn in_chronicle(voice: Voice, from: Writer, signed: Writer, to: Thread) -> String {
    let mask = match signed {
        _ if signed == from => String::new(),
        Writer::Realm(realm) => format!(", in the name of {}", voice.realm(realm)),
        _ => ", unsigned".into(),
    };
    let name = if let Writer::Realm(realm) = from { voice.flag(realm) } else { from.name(voice) };
    format!("{name} to {}{mask}", to.name(voice))
}

/// Follows the name of an organiser who does not play, and who may be ruling on a secret.
pub const MADE_AN_EDIT: &str = "made an edit.";

/// For a realm that an edit did not touch, but that can see what it did.
pub fn edit_in_sight(screens: Screens, places: &[TerritoryId]) -> Message {
    let places = list(places.iter().map(|&at| screens.voice.place(at)), "and");
    Message::new(format!("🛠️ The organiser has changed what you see at {places}."))
        .buttons([screens.button("My map", Action::Map)])
}
