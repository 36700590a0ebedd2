//! The chronicle as one web page that needs no network. Whatever a person wrote goes in through [`text`].
//!
//! Words, maps and photos each have a share of the file, so that it fits in a message however long the campaign was.

use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use html_escape::encode_safe as text;
use sha2::{Digest, Sha256};

use super::text::{count, plain};

/// Discord's limit is 10 MiB.
pub const MOST_BYTES: usize = 10_000_000;
const FOR_WORDS: usize = 2_500_000;
const FOR_PICTURES: usize = 7_200_000;
/// Of those, if there are enough photos to need it.
const FOR_PHOTOS: usize = 3_000_000;
/// What is kept back from a turn's words for the tags that end it, and for a map's alt text.
const FOR_ENDS: usize = 400;
const FOR_ALT_TEXT: usize = 1500;

const MOST_TURNS: u32 = 1000;
const MOST_MAPS: u32 = 40;
const MOST_PHOTOS: u32 = 120;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

/// How much there is to tell.
#[derive(Clone, Copy)]
pub struct Plan {
    pub turns: u32,
    pub photos: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    News,
    Standings,
    Stories,
    Orders,
    Choices,
    Letters,
    Reports,
    Rolls,
}

/// Whether the nth of so many, counting from 1, is among the most that are kept. They are spread evenly, and end with
/// the last.
fn is_kept(n: u32, all: u32, most: u32) -> bool {
    let [n, all, most] = [n, all.max(1), most].map(u64::from);
    n == 0 || n * most / all > (n - 1) * most / all
}

impl Plan {
    pub fn has_map(self, turn: u32) -> bool {
        is_kept(turn, self.turns, MOST_MAPS)
    }

    /// Base 64 writes three bytes as four.
    pub fn photo_bytes(self) -> usize {
        (FOR_PHOTOS / self.photos.clamp(1, MOST_PHOTOS) as usize / 4 * 3).min(150_000)
    }

    pub fn map_bytes(self) -> usize {
        let photos = self.photo_bytes() / 3 * 4 * self.photos.min(MOST_PHOTOS) as usize;
        ((FOR_PICTURES - photos) / (1 + self.turns.min(MOST_MAPS) as usize) - FOR_ALT_TEXT) / 4 * 3
    }
}

pub struct Book {
    title: String,
    plan: Plan,
    html: String,
    photos: u32,
    /// The bytes of words that are left for the turns to come, and for the open one.
    later: usize,
    room: usize,
    chapter: Option<Chapter>,
    shortened: u32,
}

#[derive(Default)]
struct Chapter {
    part: Option<Part>,
    full: bool,
}

impl Book {
    pub fn new(title: &str, plan: Plan) -> Self {
        let (title, html) = (text(title).into(), String::new());
        Self { title, plan, html, photos: 0, later: FOR_WORDS, room: 0, chapter: None, shortened: 0 }
    }

    /// Turn 0 is the founding. Says whether the turn is in the book.
    pub fn open_chapter(&mut self, turn: u32) -> bool {
        self.close_chapter();
        let turns = self.plan.turns;
        if !is_kept(turn, turns, MOST_TURNS) && !self.plan.has_map(turn) {
            return false;
        }
        // An even share of what is left, so that what a quiet turn does not need goes to the later ones.
        let to_come = u64::from(turns.saturating_sub(turn)) * u64::from(turns.min(MOST_TURNS + MOST_MAPS))
            / u64::from(turns.max(1));
        let share = self.later / (to_come as usize + 1);
        (self.later, self.room) = (self.later - share, share.saturating_sub(FOR_ENDS));
        let name = if turn == 0 { "The founding".into() } else { format!("Turn {turn}") };
        let _ = write!(self.html, "<article id=\"turn-{turn}\"><h2>{name}</h2>");
        self.chapter = Some(Chapter::default());
        true
    }

    fn close_chapter(&mut self) {
        let Some(chapter) = self.chapter.take() else { return };
        self.html += if chapter.part.is_some() { "</details>" } else { "" };
        self.html += if chapter.full { "<p class=\"aside\">The rest of this turn did not fit.</p>" } else { "" };
        self.html += if chapter.part.is_some() { "</div></article>\n" } else { "</article>\n" };
        self.shortened += u32::from(chapter.full);
        self.later += std::mem::take(&mut self.room);
    }

    /// At most [`Plan::map_bytes`], and before any words.
    pub fn map(&mut self, jpeg: &[u8], alt_text: &str) {
        let mut alt_text = text(alt_text).into_owned();
        if alt_text.len() > FOR_ALT_TEXT - 100 {
            alt_text = "The map after this turn.".into();
        }
        let _ = write!(self.html, "<figure>{}</figure>", image(jpeg, &alt_text));
    }

    pub fn has_room(&self) -> bool {
        self.chapter.as_ref().is_some_and(|chapter| !chapter.full)
    }

    /// Counts a photo, and says whether it is one of those that are shown.
    pub fn takes_photo(&mut self) -> bool {
        self.photos += 1;
        self.photos <= self.plan.photos && is_kept(self.photos, self.plan.photos, MOST_PHOTOS) && self.has_room()
    }

    /// The heading and the lines are in Discord's markdown.
    pub fn list(&mut self, part: Part, heading: &str, lines: impl IntoIterator<Item = String>) {
        let mut opening =
            if heading.is_empty() { "<ul>".into() } else { format!("<h4>{}</h4><ul>", text(&plain(heading))) };
        for line in lines {
            if !self.add(part, &format!("{opening}<li>{}</li>", text(&plain(&line)))) {
                break;
            }
            opening.clear();
        }
        if opening.is_empty() {
            self.html += "</ul>";
            self.room = self.room.saturating_sub("</ul>".len());
        }
    }

    /// A person's own words, with a photo of at most [`Plan::photo_bytes`].
    pub fn quote(&mut self, part: Part, heading: &str, words: &str, photo: Option<&[u8]>) {
        let words = if words.is_empty() { String::new() } else { format!("<blockquote>{}</blockquote>", text(words)) };
        if self.add(part, &format!("<h4>{}</h4>{words}", text(&plain(heading)))) {
            self.html.extend(photo.map(|jpeg| image(jpeg, "A photo of the battle.")));
        }
    }

    /// Says whether it fitted. Once something has not, nothing more of that turn is taken.
    fn add(&mut self, part: Part, html: &str) -> bool {
        let Some(chapter) = self.chapter.as_mut().filter(|chapter| !chapter.full) else { return false };
        let (title, open) = match part {
            Part::News => ("What happened", true),
            Part::Standings => ("Standings", true),
            Part::Stories => ("Stories", true),
            Part::Orders => ("Orders", true),
            Part::Choices => ("Choices", false),
            Part::Letters => ("Letters", true),
            Part::Reports => ("What each realm was told", false),
            Part::Rolls => ("Every roll", false),
        };
        let summary = format!("<details{}><summary>{title}</summary>", if open { " open" } else { "" });
        let opening = match chapter.part {
            None => format!("<div>{summary}"),
            Some(last) if last != part => format!("</details>{summary}"),
            Some(_) => String::new(),
        };
        let Some(room) = self.room.checked_sub(opening.len() + html.len()) else {
            chapter.full = true;
            return false;
        };
        (self.room, chapter.part) = (room, Some(part));
        self.html.extend([&opening, html]);
        true
    }

    /// `seal` is the hash of the dice's secret.
    pub fn finish(mut self, seal: &str) -> String {
        self.close_chapter();
        let Self { title, html, plan: Plan { turns, photos }, shortened, .. } = self;
        let thinned = [
            (turns > MOST_TURNS, format!("Only about {MOST_TURNS} of the turns are told.")),
            (turns > MOST_MAPS, format!("Only {MOST_MAPS} of the turns have a map.")),
            (photos > MOST_PHOTOS, format!("Only {MOST_PHOTOS} of the {photos} photos are shown.")),
            (
                shortened > 0,
                format!(
                    "{} did not fit whole; the export has every order and roll.",
                    count(shortened as usize, "turn")
                ),
            ),
        ];
        let thinned: String = thinned.iter().filter(|(so, _)| *so).map(|(_, how)| format!(" {how}")).collect();
        // Even if some name were not escaped, it could neither run nor fetch anything.
        let script = BASE64_STANDARD.encode(Sha256::digest(SCRIPT));
        let policy =
            format!("default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{script}'");
        let (turns, seal) = (count(turns as usize, "turn"), text(seal));
        format!(
            r#"<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}: the chronicle</title><style>{STYLE}</style></head><body>
<header><h1>{title}</h1><p>A chronicle of {turns}, with the fog lifted</p></header>
<nav hidden><button aria-label="Earlier turn">‹</button><input type="range" min="0" value="0" aria-label="Turn">
<button aria-label="Later turn">›</button><output></output></nav>
<main>{html}</main>
<footer>Letters appear only where both realms agreed.{thinned}
The dice were sealed with the SHA-256 <code>{seal}</code>.</footer>
<script>{SCRIPT}</script></body></html>
"#
        )
    }
}

fn image(jpeg: &[u8], alt_text: &str) -> String {
    format!("<img alt=\"{alt_text}\" src=\"data:image/jpeg;base64,{}\">", BASE64_STANDARD.encode(jpeg))
}
