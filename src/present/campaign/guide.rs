//! The few questions that set up a new campaign, and the preview that follows them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::season::ZONES;
use crate::engine::rulebook::Rules;
use crate::present::control::Action;
use crate::present::message::{Entry, Message, Tone};
use crate::present::screens::Heading;
use crate::present::text::{capitalise, number, stack};
use crate::present::theme::lexicon::shielded;
use crate::time::DAYS;

/// A question. Its answer is a position in its list, so those lists only grow at their ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum GuideQuestion {
    Game,
    Size,
    Rhythm,
    /// With the position of the rhythm that was chosen.
    Day(u8),
    Zone,
    /// On the preview. Its answer is a rulebook's name, and the number tells its menus apart.
    Rulebook(u8),
}

pub struct Game {
    label: &'static str,
    detail: &'static str,
    pub rulebook: &'static str,
    pub theme: &'static str,
}

pub const GAMES: [Game; 6] = [
    Game {
        label: "Fantasy or medieval battles",
        detail: "Any game with army points.",
        rulebook: "club",
        theme: "fantasy",
    },
    Game {
        label: "Ancient battles",
        detail: "Armies counted in units, with gold and ships.",
        rulebook: "ancients",
        theme: "fantasy",
    },
    Game {
        label: "Napoleonic battles",
        detail: "Armies counted in divisions.",
        rulebook: "napoleonic",
        theme: "fantasy",
    },
    Game { label: "Science fiction battles", detail: "A war for a far world.", rulebook: "club", theme: "planet" },
    Game { label: "Battles in space", detail: "Star systems, joined by lanes.", rulebook: "club", theme: "stars" },
    Game { label: "Gangs and skirmishes", detail: "A war for the streets.", rulebook: "club", theme: "city" },
];

pub const SIZES: [u32; 8] = [250, 500, 750, 1000, 1250, 1500, 2000, 3000];

/// Each with what comes before the day in its schedule. The last has no night.
pub const RHYTHMS: [(&str, Option<&str>); 4] = [
    ("Every week", Some("club night")),
    ("Every other week", Some("club night every other")),
    ("Once a month", Some("club night first")),
    ("No set night", None),
];

pub fn schedule(rhythm: &str, day: &str) -> String {
    format!("{rhythm} {day} 19:00")
}

pub fn question(heading: &Heading, question: GuideQuestion) -> Message {
    let buttons = |prompt: &str, labels: Vec<String>| {
        let answers =
            (0..).zip(labels).map(|(index, label)| heading.button(&label, Action::Guide(question, Some(index))));
        Message::new(prompt).buttons(answers)
    };
    let menu = |prompt: &str, entries: Vec<(&str, &str)>| {
        let entry = |(index, (label, detail)): (u8, (&str, &str))| Entry::new(label, index.to_string()).detail(detail);
        let entries: Vec<_> = (0..).zip(entries).map(entry).collect();
        Message::new(prompt).menu("Pick one", &entries, |_| heading.control(Action::Guide(question, None)))
    };
    match question {
        GuideQuestion::Game | GuideQuestion::Rulebook(_) => {
            menu("## What do you play?", GAMES.iter().map(|game| (game.label, game.detail)).collect())
        }
        GuideQuestion::Size => buttons(
            "## How large are your games?\nA new army will have this many points.",
            SIZES.map(|points| format!("{} points", number(points))).into(),
        ),
        GuideQuestion::Rhythm => buttons("## How often do you meet?", RHYTHMS.map(|(label, _)| label.into()).into()),
        GuideQuestion::Day(_) => buttons("## On which day?", DAYS.map(capitalise).into()),
        GuideQuestion::Zone => {
            let zones = ZONES.map(|zone| zone.replace('_', " "));
            menu("## Where is your club?\nThis sets the time zone.", zones.iter().map(|zone| (&zone[..], "")).collect())
        }
    }
}

/// `map` is the picture of the map as it would be. `rulebooks` has each one's name, and what it is about.
pub fn preview(
    heading: &Heading,
    rules: &Rules,
    map: Message,
    nights: String,
    rulebooks: &[(&str, String)],
) -> Message {
    let promise = if rules.club.raids { " Everyone gets a game from the first night on." } else { "" };
    let text = stack([
        format!("## Ready for players\n**Rules: {}.** {}", rules.book.name, rules.book.about),
        nights,
        format!("The map will be like this one.{promise}"),
        "Press **Start** once everyone has joined. Until then you can change anything, with `/campaign manage`.".into(),
    ]);
    let entries: Vec<_> =
        rulebooks.iter().map(|(name, about)| Entry::new(&shielded((*name).into()), *name).detail(about)).collect();
    let buttons = [
        heading.button("Join", Action::Join),
        heading.button("Add a computer", Action::AddComputer),
        heading.button("Change the calendar", Action::Season(false)),
        heading.button("Start", Action::Start).tone(Tone::Good),
    ];
    Message { text, rows: Vec::new(), ..map }
        .menu("Another kind of campaign", &entries, |part| {
            heading.control(Action::Guide(GuideQuestion::Rulebook(part), None))
        })
        .buttons(buttons)
}
