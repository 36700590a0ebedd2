//! A campaign's setting: its words, place names, twists, gazette phrases, palette and symbols. docs/themes.md describes
//! the file. No rule reads a theme, so it can change at any time.

mod art;
mod file;
mod interpreter;
pub mod lexicon;
mod naming;

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use serde::Deserialize;

pub use self::file::{is_theme, spellings, with_word};
pub use self::interpreter::Interpreter;
use self::lexicon::Lexicon;
use self::naming::Names;
use crate::engine::map::Map;
pub use crate::engine::map::file::Fault;
use crate::engine::place_names::NameLists;

/// The themes that are built into the binary, the default first. Each may extend one before it.
pub const BUILT_IN: [(&str, &str); 4] = [
    ("fantasy", include_str!("../../../config/themes/fantasy.toml")),
    ("planet", include_str!("../../../config/themes/planet.toml")),
    ("stars", include_str!("../../../config/themes/stars.toml")),
    ("city", include_str!("../../../config/themes/city.toml")),
];

pub const NAMES: [&str; 4] = [BUILT_IN[0].0, BUILT_IN[1].0, BUILT_IN[2].0, BUILT_IN[3].0];

static LOADED: [LazyLock<Arc<Theme>>; 4] =
    [LazyLock::new(|| load(0)), LazyLock::new(|| load(1)), LazyLock::new(|| load(2)), LazyLock::new(|| load(3))];

pub fn built_in() -> impl Iterator<Item = &'static Theme> {
    LOADED.iter().map(|theme| &***theme)
}

fn load(index: usize) -> Arc<Theme> {
    let read = file::read(BUILT_IN[index].1, index > 0);
    Arc::new(read.unwrap_or_else(|faults| panic!("the built-in theme {} is faulty: {faults:?}", NAMES[index])))
}

/// With all that it inherits.
#[derive(Clone, Debug, Default)]
pub struct Theme {
    pub name: String,
    pub about: String,
    pub look: Look,
    /// In place of the built-in twists, in their order.
    pub twists: Vec<String>,
    /// Names for the realms of computer rulers.
    pub rivals: Vec<String>,
    /// The names of hexes, if it has its own.
    pub name_lists: Option<Arc<NameLists>>,
    /// In place of the gazette's own, under keys such as `upset.headline`.
    pub phrases: BTreeMap<String, Vec<String>>,
    /// From the bot's words to the theme's.
    pub spoken: Arc<Lexicon>,
    /// From the theme's words to the bot's, for what players type.
    pub typed: Arc<Lexicon>,
    /// The words that its own file gives, apart from those that it inherits.
    pub own_words: Vec<String>,
    /// The same for any two themes that draw alike.
    pub fingerprint: u64,
    words: BTreeMap<String, [String; 2]>,
    rewording: BTreeMap<String, [String; 2]>,
    names: Option<Names>,
    palette: BTreeMap<String, String>,
    symbols: BTreeMap<String, String>,
}

/// How territories and their borders are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Look {
    /// Country, with shores and rivers.
    #[default]
    Land,
    /// A point for each territory, and a line to each neighbour.
    Lanes,
    /// Blocks of buildings, with a street along each border.
    Streets,
}

impl Theme {
    /// Reads and checks a club's file.
    pub fn read(text: &str) -> Result<Self, Vec<Fault>> {
        file::read(text, true)
    }

    /// The file that chooses a built-in theme.
    pub fn choosing(name: &str) -> Arc<str> {
        format!("extends = \"{name}\"\n").into()
    }

    pub fn of(map: &Map) -> Arc<Self> {
        Self::stored(map.theme.as_deref())
    }

    /// A campaign's file was checked when it was chosen. If it can no longer be read, play goes on in the default.
    pub fn stored(text: Option<&str>) -> Arc<Self> {
        const MOST_KEPT: usize = 24;
        static KEPT: Mutex<VecDeque<(String, Arc<Theme>)>> = Mutex::new(VecDeque::new());
        let Some(text) = text else { return Arc::clone(&LOADED[0]) };
        let kept = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, theme)) = kept().iter().find(|(known, _)| known == text) {
            return Arc::clone(theme);
        }
        let theme = Self::read(text).map_or_else(|_| Arc::clone(&LOADED[0]), Arc::new);
        let mut kept = kept();
        kept.truncate(MOST_KEPT - 1);
        kept.push_front((text.into(), Arc::clone(&theme)));
        theme
    }

    /// One of the palette's, as `#rrggbb`.
    pub fn colour(&self, name: &str) -> &str {
        debug_assert!(self.palette.contains_key(name), "no palette has {name}");
        self.palette.get(name).map_or("#ff00ff", String::as_str)
    }

    /// A drawing's shapes, as SVG.
    pub fn symbol(&self, name: &str) -> Option<&str> {
        self.symbols.get(name).map(String::as_str)
    }

    /// Each of the bot's words that it changes, with its own.
    pub fn changes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.words.iter().map(|(ours, [its, _])| (ours.as_str(), its.as_str())).filter(|(ours, its)| ours != its)
    }
}
