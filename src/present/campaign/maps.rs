//! Choosing the map in a lobby.

use crate::engine::map::{Map, Question};
use crate::engine::names::Miss;
use crate::present::control::Action;
use crate::present::maps;
use crate::present::message::{File, Form, Message, Tone};
use crate::present::screens::Heading;
use crate::present::text::{bullets, count, escape, length, lines, list, quote, stack};

pub enum MapRefusal {
    CannotDeal(String),
    Started(String),
    Faulty(Vec<String>),
    DoesNotFitRules(String),
    OwnFile,
    Unanswered,
}

impl From<MapRefusal> for String {
    fn from(refusal: MapRefusal) -> Self {
        match refusal {
            MapRefusal::CannotDeal(why) => {
                format!("Your map will not do: {}. Attach it again with `/gm map`.", escape(&why))
            }
            MapRefusal::Started(why) => {
                format!("The map is chosen before the start. {why}")
            }
            MapRefusal::Faulty(faults) => {
                format!(
                    "I cannot use that map, and have changed nothing.\n{faults}",
                    faults = bullets(faults.iter().map(|fault| escape(fault)))
                )
            }
            MapRefusal::DoesNotFitRules(why) => {
                format!("I cannot use that map with these rules: {}.", escape(&why))
            }
            MapRefusal::Unanswered => {
                "I still have questions about your map. `/gm map` asks them, or goes back to the rulebook's map.".into()
            }
            MapRefusal::OwnFile => {
                "This map came from your own file. Edit that, and attach it to `/gm map` again.".into()
            }
        }
    }
}

/// What an organiser did, to follow their name.
pub enum MapDeed {
    ChoseOwn(usize),
    DroppedOwn,
}

impl From<MapDeed> for String {
    fn from(deed: MapDeed) -> Self {
        match deed {
            MapDeed::ChoseOwn(territories) => {
                format!("chose the club's own map, with {}.", count(territories, "territory"))
            }
            MapDeed::DroppedOwn => "went back to the rulebook's map.".into(),
        }
    }
}

pub const TAKES_NO_PICTURE: &str = "this map has its own drawing, so it takes no picture";
pub const NOT_CSV: &str = "this is not CSV text; save it as “CSV UTF-8”";
pub const PICTURE_ALONE: &str = "Read each territory's position from the grid, as a square such as C4. List them in a \
    spreadsheet with the columns name, neighbours and position, save that as CSV, and give me both files.";
pub const POOL: &str = "It has no borders, so it is a pool, for rules in which nothing moves.";
pub const WORTH_UNSCORED: &str = "These rules do not count territories, so `worth` scores nothing by itself.";
pub const MEANINGS: &str = "A tile can be a terrain (lowland, woods, hills, marsh, sea, lake), a settlement (village, city, \
    fortress), several of those with commas, `start`, `nothing` if it is only decoration, or `outside` if it is off the map.";

pub fn picture_alone(heading: &Heading, map: &Map) -> Message {
    Message::new(PICTURE_ALONE).picture(maps::preview(map, &heading.name))
}

pub fn exported(toml: String) -> Message {
    let text = "Edit this in any text editor, and attach it to `/gm map`. It has no capitals or settlements: they are \
        dealt afresh, unless you add them.";
    Message { file: Some(File { name: "map.toml".into(), text: toml }), ..Message::new(text) }
}

pub fn rulebooks_map(heading: &Heading, map: &Map, realms: usize) -> Message {
    let text = format!(
        "## The map\nThis is the map for {realms} realms. It changes if more join. Capitals are not shown, so \
         you can still play.\nTo use your own, attach a map file to `/gm map`, such as a sheet of names and neighbours, \
         with a picture or without."
    );
    let buttons = [heading.button("Roll again", Action::RollMap), heading.button("Export", Action::ExportMap)];
    let scene = maps::bare(map, &heading.name, &format!("Preview for {realms} realms"));
    Message::new(text).picture(scene).buttons(buttons)
}

/// How a club's own map suits the rules and the lobby.
pub struct MapFit {
    /// In realms.
    pub room: usize,
    pub notes: Vec<String>,
    /// Why the lobby's realms cannot start on it.
    pub obstacle: Option<String>,
}

pub fn own_map(heading: &Heading, map: &Map, fit: Result<MapFit, String>) -> Message {
    let warning = |why: String| format!("⚠️ Before you can start: {}.", escape(&why));
    let verdict = fit.map_or_else(warning, |MapFit { room, notes, obstacle }| {
        stack([format!("It has room for {room} realms."), bullets(notes), obstacle.map(warning).unwrap_or_default()])
    });
    let message = Message::new(stack(["## Your map".into(), bullets(maps::summary(map)), verdict]));
    let back = heading.button("Use the rulebook's map", Action::DropMap);
    let label = if map.picture.is_some() { "Move territories" } else { "What the tiles mean" };
    let again = map.source.as_ref().map(|_| heading.button(label, Action::AnswerMap));
    message.picture(maps::preview(map, &heading.name)).buttons(again.into_iter().chain([back]))
}

/// A map of which something has still to be asked.
pub fn unfinished(heading: &Heading, map: &Map) -> Message {
    const MOST_NAMED: usize = 12;
    let open: Vec<_> = map.source.iter().flat_map(|source| source.open()).collect();
    let more = open.len().checked_sub(MOST_NAMED + 1).map(|more| format!("{} more", more + 1));
    let named = list(open.iter().take(MOST_NAMED).map(|it| escape(&maps::asked(it))).chain(more), "and");
    let (text, label) = match map.picture {
        Some(_) => (
            format!("## Where is each territory?\nGive each one's square, such as C4. Still to place: {named}."),
            "Place territories",
        ),
        None => (format!("## What do the tiles mean?\nI cannot tell from the file: {named}.\n{MEANINGS}"), "Tell me"),
    };
    let answer = heading.button(label, Action::AnswerMap).tone(Tone::Main);
    let back = heading.button("Use the rulebook's map", Action::DropMap);
    Message::new(text).picture(maps::preview(map, &heading.name)).buttons([answer, back])
}

/// As many as leave room for their answers, the open ones first.
pub fn questions(heading: &Heading, map: &Map) -> Form {
    let mut questions: Vec<_> = map.source.iter().flat_map(|source| &source.questions).collect();
    questions.sort_by_key(|question| !question.answer.is_empty());
    let mut room = 3900;
    let fits = |line: &String| {
        room -= length(line).min(200) as i32 + 10;
        room > 0
    };
    let line = |question: &Question| format!("{} = {}", maps::asked(question), question.answer);
    let (title, label, hint) = match map.picture {
        Some(_) => ("Place territories", "A square after each name", "Ashford = C4"),
        None => ("What the tiles mean", "A meaning after each tile", "tile 7 = woods"),
    };
    let (control, text) = (heading.control(Action::AnswerMap), lines(questions.into_iter().map(line).take_while(fits)));
    Form { title: title.into(), control, label: label.into(), hint: hint.into(), text, limit: 4000 }
}

pub fn not_taken(slips: &[String]) -> Message {
    Message::new(format!(
        "⚠️ I took your other answers, but not these:\n{}",
        bullets(slips.iter().take(20).map(|it| escape(it)))
    ))
}

/// For a kind of place on a sheet that the rules lack.
pub fn unknown_kind(miss: &Miss) -> String {
    let hint = miss.nearest.as_ref().map(|name| format!(" Did you mean {}?", escape(name))).unwrap_or_default();
    format!("The rules have no place called {}, so it will do nothing.{hint}", quote(&miss.typed))
}
