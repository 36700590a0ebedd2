//! The organiser's desk: its page, its tools' names, and the questions that they ask.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::engine::state::Phase;
use crate::present::control::{Action, Control};
use crate::present::message::{Button, Entry, Form, Message, Tone};
use crate::present::screens::Heading;
use crate::present::text::{bullets, capitalise, clip, count, escape, list, plain, stack};
use crate::store::Status;

/// The keys of what has been picked so far.
pub type Picks = [Option<u16>; 4];

/// A control of the desk. A tool is named by its code, and a last `u8` tells apart the menus of one message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum DeskAction {
    Open,
    Tools(u8),
    Pick(u8, Picks, u8),
    /// Opens the form for a tool's last answer.
    Write(u8, Picks),
}

/// A tool's label, and a line on what it does.
pub type ToolWords = (&'static str, &'static str);

pub mod tools {
    use super::ToolWords;

    pub const START: ToolWords = ("Start the campaign", "Makes the map and opens turn 1.");
    pub const SET_UP: ToolWords = ("Night, size and length", "Set up your club's season, and see its calendar.");
    pub const MAP: ToolWords = ("Preview the map", "Roll another, or use your own.");
    pub const COMPUTER: ToolWords = ("Add a computer ruler", "A rival that needs no player.");
    pub const REMOVE: ToolWords = ("Remove a realm", "Takes it out of the lobby.");
    pub const RESUME: ToolWords = ("Resume", "Starts the clock again.");
    pub const DEADLINE: ToolWords = ("Move the deadline", "Give everyone more time, or less.");
    pub const RESOLVE: ToolWords = ("Move on now", "Closes the orders or the results without waiting.");
    pub const RESULT: ToolWords = ("Set or correct a result", "For a recent battle that you did not fight.");
    pub const MESSAGE: ToolWords = ("Write to everyone", "Posted in public, and sent to each player.");
    pub const SKIP: ToolWords = ("Skip a club night", "Or put one back.");
    pub const MOVE_NIGHT: ToolWords = ("Move a club night", "To another day or hour. Its deadlines follow.");
    pub const PAUSE: ToolWords = ("Pause", "Stops every deadline.");
    pub const SETTINGS: ToolWords = ("Change a setting", "The schedule, the length, and how games are arranged.");
    pub const OPTIONS: ToolWords = ("Optional rules", "Switch them on or off.");
    pub const REWIND: ToolWords = ("Go back", "Undo a step of this turn or the last, after a preview.");
    pub const EDIT: ToolWords = ("Change the map or a force", "That you changed something is announced.");
    pub const PEOPLE: ToolWords = ("Players and organisers", "Let someone in, hand a realm on, or share the work.");
    pub const VIEW: ToolWords = ("Look at secrets", "It is announced, and you can no longer take a realm.");
    pub const RULES: ToolWords = ("House rules", "Get the present rules as a file, to change and send back.");
    pub const CHECK: ToolWords = ("Check the bot", "Its permissions, and whom it cannot reach.");
    pub const CHANNEL: ToolWords = ("Use another channel", "Or another server.");
    pub const CHRONICLE: ToolWords = ("The chronicle", "The whole story as a web page.");
    pub const EXPORT: ToolWords = ("Export", "The campaign as a file.");
    pub const END: ToolWords = ("End the campaign", "This cannot be undone.");
    pub const ARCHIVE: ToolWords = ("Delete the private channels", "The campaign's data is kept.");
    pub const DELETE: ToolWords = ("Delete the campaign", "Its channels and all its data. This cannot be undone.");
}

pub const GONE: &str = "That no longer applies. `/campaign manage` shows what you can do now.";
pub const CHANNEL: &str = "Go to the channel that should have the public reports. Use `/gm channel` there, or `/campaign move` if it is in \
     another server.";
pub const FORCES_ARE_SECRET: &str =
    "That realm's forces are secret. An organiser who does not play can see them with `/gm view`, which is announced.";
pub const NO_FORCES: &str = "That realm has no force on the map. You can give it a new one.";

pub const WHICH_REALM: &str = "Which realm?";
pub const WHOSE_SECRETS: &str = "Whose secrets? Everyone will be told that you looked.";
pub const WHICH_BATTLE: &str = "Which battle?";
pub const WHO_WON: &str = "Who won?";
pub const BY_HOW_MUCH: &str = "By how much?";
pub const WHICH_SETTING: &str = "Which setting?";
pub const WHAT_CHANGE: &str = "What do you want to change?";
pub const WHY: &str = "Why? The players will see the reason.";
pub const WHICH_SETTLEMENT: &str = "What should stand there?";
pub const WHICH_FORCE: &str = "Which force?";

pub const YES: &str = "Yes, now";
pub const DRAW: &str = "A draw";
pub const NOBODY: &str = "Nobody";
pub const EVERYONE: &str = "Everyone's";
pub const UNTIL_RESUMED: &str = "Until I resume";
pub const REASONS: [&str; 3] = ["To mend a mistake", "Agreed at the club", "A story event"];

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub enum EditKind {
    Owner,
    Move,
    Points,
    Raise,
    Remove,
    Settlement,
    Purse,
}

impl EditKind {
    pub const ALL: [Self; 7] =
        [Self::Owner, Self::Move, Self::Points, Self::Raise, Self::Remove, Self::Settlement, Self::Purse];

    pub fn label(self) -> &'static str {
        match self {
            Self::Owner => "Who owns a territory",
            Self::Move => "Where a force is",
            Self::Points => "A force's size",
            Self::Raise => "Add a force",
            Self::Remove => "Remove a force",
            Self::Settlement => "A settlement",
            Self::Purse => "A realm's purse",
        }
    }
}

pub struct DeskPage {
    pub status: Status,
    pub seats: usize,
    /// The realms that it takes to start.
    pub fewest: usize,
    pub awaited: Vec<String>,
    pub vanished: Vec<String>,
    /// The numbers of the disputed battles that nobody can rule on.
    pub deadlocked: Vec<u32>,
    /// How many messages that want an answer follow the page.
    pub waiting: usize,
    pub tools: Vec<(u8, ToolWords)>,
}

impl DeskPage {
    pub fn message(self, heading: &Heading, turn: u32, phase: Phase) -> Message {
        let mut needs = Vec::new();
        let now = match self.status {
            Status::Lobby => {
                needs.push(match self.fewest.saturating_sub(self.seats) {
                    0 => "Start the campaign, once everyone has joined.".into(),
                    more => {
                        format!("It takes {} more to start. Wait for players, or add a computer.", count(more, "realm"))
                    }
                });
                format!("{} joined so far.", capitalise(&count(self.seats, "realm")))
            }
            Status::Running => {
                let awaited =
                    (!self.awaited.is_empty()).then(|| format!("Waiting for {}.", list(&self.awaited, "and")));
                stack([format!("Turn {turn}. {}", heading.deadline(phase)), awaited.unwrap_or_default()])
            }
            Status::Over => "The campaign is over.".into(),
        };
        needs.extend(self.deadlocked.iter().map(|battle| {
            format!("Battle {battle} is disputed, and all who could rule played in it. Agree its result, or add a co-organiser with `/gm organiser`.")
        }));
        if self.waiting > 0 {
            needs.push(format!("{} below, for you to answer.", capitalise(&count(self.waiting, "matter"))));
        }
        if heading.paused && self.status == Status::Running {
            needs.push("Nothing moves until you resume.".into());
        }
        needs.extend(self.vanished.iter().map(|realm| {
            format!("{realm} has stopped playing, and the computer minds it. `/campaign handover` gives it to someone.")
        }));
        let needs = if needs.is_empty() {
            "Nothing needs you now.".into()
        } else {
            format!("### Needs you\n{}", bullets(needs))
        };
        let tools =
            self.tools.iter().map(|&(code, (label, detail))| Entry::new(label, code.to_string()).detail(detail));
        Message::new(stack(["## Your desk".into(), now, needs]))
            .menu("Pick a tool", &Vec::from_iter(tools), |part| heading.control(Action::Desk(DeskAction::Tools(part))))
    }
}

pub fn button(heading: &Heading) -> Button {
    heading.button("Organiser's desk", Action::Desk(DeskAction::Open))
}

pub fn back(heading: &Heading) -> Button {
    heading.button("Back to the desk", Action::Desk(DeskAction::Open))
}

/// One thing that a tool needs to know.
pub struct Question {
    pub prompt: String,
    pub entries: Vec<Entry>,
    /// If the answer can be typed: an example of one.
    pub hint: Option<String>,
}

impl Question {
    pub fn menu(prompt: &str, entries: Vec<Entry>) -> Self {
        Self { prompt: prompt.into(), entries, hint: None }
    }

    /// Each is given to the tool as if it had been typed.
    pub fn choices(prompt: &str, choices: &[&str]) -> Self {
        Self::menu(prompt, choices.iter().map(|&choice| Entry::new(&capitalise(choice), choice)).collect())
    }

    pub fn or_typed(self, hint: &str) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub fn message(self, heading: &Heading, tool: u8, picks: Picks, (title, _): ToolWords) -> Message {
        let write = self.hint.map(|_| {
            let label = if self.entries.is_empty() { "Write it in" } else { "Something else" };
            heading.button(label, Action::Desk(DeskAction::Write(tool, picks))).tone(Tone::Main)
        });
        Message::new(format!("### {title}\n{}", self.prompt))
            .menu("Pick one", &self.entries, |part| heading.control(Action::Desk(DeskAction::Pick(tool, picks, part))))
            .buttons(write.into_iter().chain([back(heading)]))
    }

    pub fn form(self, control: Control, (title, _): ToolWords) -> Form {
        let hint = clip(&plain(&self.hint.unwrap_or_default()), 100);
        Form { title: title.into(), control, label: "Answer".into(), hint, text: String::new(), limit: 1500 }
    }
}

pub fn new_deadline() -> Question {
    let soon = ["in 3 hours", "in 1 day", "in 2 days", "in 3 days", "in 1 week"];
    Question::choices("When should it be?", &soon).or_typed("friday 20:00")
}

pub fn close_now(phase: Phase) -> String {
    let what = match phase {
        Phase::Orders => "Carry out the orders now? Whoever has given none holds.",
        Phase::Decisions => "Close the questions now? Those with no answer take their defaults.",
        _ => "Close the results now? I will ask again before dice settle any game.",
    };
    what.into()
}

pub fn your_message() -> Question {
    Question::menu("What do you want to tell everyone?", Vec::new()).or_typed("Bring terrain on Thursday")
}

pub const WHICH_NIGHT: &str = "Which night?";

pub fn which_night(nights: Vec<Entry>) -> Question {
    let next = Entry::new("The next one", "next");
    Question::menu(WHICH_NIGHT, [next].into_iter().chain(nights).collect()).or_typed("5 March")
}

pub fn move_night_to() -> Question {
    Question::choices("To which day? It keeps its hour.", &crate::time::DAYS).or_typed("7 March 14:00")
}

pub fn how_long(open_ended: Entry) -> Question {
    let spans = ["1 week", "2 weeks", "1 month"].map(|span| Entry::new(&format!("For {span}"), format!("in {span}")));
    Question::menu("For how long?", [open_ended].into_iter().chain(spans).collect()).or_typed("5 March")
}

pub fn type_the_name(campaign: &str) -> Question {
    Question::menu(&format!("This cannot be undone. To go on, write the campaign's name, {campaign}."), Vec::new())
        .or_typed("The campaign's name")
}

pub fn which_place() -> Question {
    Question::menu("Which territory?", Vec::new()).or_typed("Its name, as on the map")
}

pub fn how_much() -> Question {
    Question::menu("How much should it be?", Vec::new()).or_typed("1000")
}

pub fn setting(name: &str, value: &str) -> String {
    format!("{}: {}", capitalise(&name.replace('-', " ")), escape(value))
}

pub fn new_value(name: &str, about: &str, value: &str, examples: &[&str]) -> Question {
    let question = Question::choices(&format!("{}. {about}", setting(name, value)), examples);
    if examples == ["on", "off"] { question } else { question.or_typed(examples.first().unwrap_or(&"Its new value")) }
}

pub fn people(in_play: bool) -> String {
    let admit = in_play.then_some("`/gm admit` lets a newcomer in, with a realm of their own.");
    let others = [
        "`/campaign handover` gives a realm to another player, or shares it.",
        "`/gm organiser` adds a co-organiser, or removes one.",
    ];
    format!(
        "### Players and organisers\nTap a command, and Discord asks you who.\n{}",
        bullets(admit.into_iter().chain(others).map(String::from))
    )
}
