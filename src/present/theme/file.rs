//! Reading a theme's TOML, over the theme that it extends.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;
use toml::de::Deserializer;
use unicode_normalization::UnicodeNormalization;

use super::lexicon::{LONGEST_PHRASE, Lexicon, key};
use super::naming::Names;
use super::{BUILT_IN, Fault, LOADED, Look, NAMES, Theme, art};
use crate::engine::formats::toml::Document;
use crate::engine::names;
use crate::engine::rulebook::tame;
use crate::present::phrases::USUAL;
use crate::present::text::{capitalise, clip, count, list};

const MOST_BYTES: usize = 96 << 10;
const MOST_FAULTS: usize = 50;
const LONGEST_WORD: usize = 30;
const LONGEST_SENTENCE: usize = 300;
const KEYS: [&str; 12] = [
    "extends",
    "name",
    "about",
    "look",
    "twists",
    "rivals",
    "words",
    "rewording",
    "names",
    "phrases",
    "palette",
    "symbols",
];
/// A drawing that a theme leaves out follows another that it gives, so that its summer trees do not turn into oaks.
const FOLLOWERS: [(&str, &str); 5] =
    [("autumn-woods", "woods"), ("winter-woods", "woods"), ("highland", "hills"), ("lake", "sea"), ("swamp", "marsh")];

type Text = Spanned<String>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    extends: Option<Text>,
    name: Option<Text>,
    about: Option<Text>,
    look: Option<Look>,
    twists: Option<Vec<Text>>,
    rivals: Option<Vec<Text>>,
    words: BTreeMap<Text, Word>,
    rewording: BTreeMap<Text, Word>,
    names: Option<WrittenNames>,
    phrases: BTreeMap<Text, BTreeMap<Text, Vec<Text>>>,
    palette: BTreeMap<Text, String>,
    symbols: BTreeMap<Text, String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "give a word in \"quotes\", or [\"one\", \"several\"]")]
enum Word {
    Regular(String),
    WithPlural([String; 2]),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenNames {
    first: Text,
    last: Option<Text>,
    sea: Option<Text>,
}

/// Whether some text is meant as a theme. A rulebook has `extends` too, but never of a theme.
pub fn is_theme(text: &str) -> bool {
    let is_own = |line: &str| {
        let line = line.split('#').next().unwrap_or_default();
        let folded = names::fold(line);
        (line.contains('[') && ["words", "rewording", "palette", "symbols", "names"].contains(&folded.as_str()))
            || line.trim_start().starts_with("[phrases")
            || folded.strip_prefix("extends").is_some_and(|name| NAMES.contains(&name))
    };
    text.split(['\r', '\n']).any(is_own)
}

/// A campaign's theme file with one word changed. The word may be the bot's or the theme's.
pub fn with_word(text: Option<&str>, old: &str, new: &[String]) -> Result<Arc<str>, Vec<Fault>> {
    let mut file: toml::Table = Document::new(text.unwrap_or_default()).text().parse().unwrap_or_default();
    let ours = key(&Theme::stored(text).typed.say(old));
    let mut words = BTreeMap::new();
    for (_, table) in file.clone().into_iter().filter(|(section, _)| key(section) == "words") {
        words.extend(table.as_table().into_iter().flatten().map(|(word, its)| (key(word), its.clone())));
    }
    words.insert(ours, if let [one] = new { one.as_str().into() } else { new.to_vec().into() });
    file.retain(|section, _| key(section) != "words");
    file.insert("words".into(), words.into());
    let text = file.to_string();
    Theme::read(&text).map(|_| text.into())
}

/// Only the first of the built-in themes `inherits` nothing.
pub fn read(text: &str, inherits: bool) -> Result<Theme, Vec<Fault>> {
    let fault = |line: Option<usize>, message| Fault { line: line.unwrap_or(1), message };
    if text.len() > MOST_BYTES {
        return Err(vec![fault(None, format!("the file is over the limit of {} KiB", MOST_BYTES >> 10))]);
    }
    // A Mac may save an accent apart from its letter, and a player will type the two as one.
    let document = &Document::new(&text.nfc().collect::<String>());
    let parsed = document.parse();
    let mut table = parsed.map_err(|all| all.into_iter().map(|it| fault(it.line, it.text)).collect::<Vec<_>>())?;
    let trusted = BUILT_IN.iter().any(|(_, built_in)| *built_in == text);
    let mut reader = Reader { document, inherits, trusted, theme: Theme::default(), faults: Vec::new() };
    for (typed, value) in std::mem::take(table.get_mut()) {
        let typed = Spanned::new(typed.span(), typed.get_ref().to_string());
        if let Some(known) = reader.known("key", &typed, KEYS) {
            table.get_mut().insert(Spanned::new(typed.span(), known.into()), value);
        }
    }
    match File::deserialize(Deserializer::from(table)) {
        Ok(file) => reader.read(file),
        Err(error) => {
            reader.faults.push(fault(error.span().map(|span| document.line(span.start)), clip(error.message(), 200)));
        }
    }
    reader.faults.sort();
    if reader.faults.is_empty() { Ok(reader.theme) } else { Err(reader.faults) }
}

struct Reader<'a> {
    document: &'a Document,
    inherits: bool,
    trusted: bool,
    theme: Theme,
    faults: Vec<Fault>,
}

impl Reader<'_> {
    fn fault(&mut self, at: &Text, message: String) {
        if self.faults.len() < MOST_FAULTS {
            self.faults.push(Fault { line: self.document.line(at.span().start), message });
        }
    }

    /// One of some names, however it was spelt.
    fn known<N: AsRef<str>>(&mut self, what: &str, typed: &Text, all: impl IntoIterator<Item = N>) -> Option<String> {
        let all: Vec<String> = all.into_iter().map(|name| name.as_ref().into()).collect();
        let found = names::find(&clip(typed.get_ref(), 60), all.iter().map(|name| (name, name.clone())));
        let blame = |miss: &names::Miss| {
            let choices =
                if miss.nearest.is_none() { format!("; choose from {}", all.join(", ")) } else { String::new() };
            self.fault(typed, miss.explain(what) + &choices);
        };
        found.inspect_err(blame).ok()
    }

    /// A key that the default theme has. That theme's own are all good.
    fn inherited<T>(&mut self, what: &str, typed: &Text, of: fn(&Theme) -> &BTreeMap<String, T>) -> Option<String> {
        if self.inherits { self.known(what, typed, of(&LOADED[0]).keys()) } else { Some(typed.get_ref().clone()) }
    }

    fn sentence(&mut self, text: &Text) -> String {
        let line = text.get_ref().split_whitespace().collect::<Vec<_>>().join(" ");
        if !(1..=LONGEST_SENTENCE).contains(&line.chars().count()) {
            self.fault(text, format!("a text has from 1 to {LONGEST_SENTENCE} characters"));
        }
        tame(&line)
    }

    /// Letters and spaces, so that it can stand anywhere in a message and be typed back.
    fn is_word(&mut self, at: &Text, word: &str) -> bool {
        let fits = word.chars().all(|c| names::is_in_word(c) || " -'’".contains(c))
            && word.starts_with(char::is_alphabetic)
            && word.chars().count() <= LONGEST_WORD
            && key(word).split(' ').count() <= LONGEST_PHRASE;
        if !fits {
            let limit = format!("up to {LONGEST_PHRASE} words and {LONGEST_WORD} letters, with no punctuation");
            self.fault(at, format!("`{}` cannot be used; give {limit}", clip(word, 60)));
        }
        fits
    }

    fn forms(&mut self, at: &Text, word: Word) -> Option<[String; 2]> {
        let forms = match word {
            Word::Regular(one) => [one.trim().to_owned(), plural(one.trim())],
            Word::WithPlural(both) => both.map(|form| form.trim().to_owned()),
        };
        forms.iter().all(|form| self.is_word(at, form)).then_some(forms)
    }

    fn read(&mut self, file: File) {
        if self.inherits {
            let parent = file.extends.and_then(|typed| self.known("theme", &typed, NAMES));
            let parent = NAMES.iter().position(|&name| Some(name) == parent.as_deref()).unwrap_or(0);
            self.theme = Theme::clone(&LOADED[parent]);
        }
        if let Some(name) = file.name.filter(|name| self.is_word(name, name.get_ref())) {
            self.theme.name = name.into_inner();
        }
        if let Some(about) = file.about {
            self.theme.about = self.sentence(&about);
        }
        self.theme.look = file.look.unwrap_or(self.theme.look);
        if let Some(twists) = file.twists {
            self.theme.twists = twists.iter().map(|twist| self.sentence(twist)).collect();
        }
        if let Some(mut rivals) = file.rivals {
            rivals.retain(|name| self.is_word(name, name.get_ref()));
            self.theme.rivals = rivals.into_iter().map(Text::into_inner).collect();
        }
        if let Some(written) = file.names {
            self.names(&written);
        }
        self.phrases(file.phrases);
        self.words(file.words, file.rewording);
        self.art(file.palette, file.symbols);
    }

    /// A phrase may use any blank that the gazette's own forms of it do.
    fn phrases(&mut self, phrases: BTreeMap<Text, BTreeMap<Text, Vec<Text>>>) {
        for (typed, entries) in phrases {
            let Some(table) = self.known("table of phrases", &typed, USUAL.keys()) else { continue };
            for (typed, forms) in entries {
                let Some(key) = self.known("phrase", &typed, USUAL[&table].keys()) else { continue };
                let known: BTreeSet<_> = USUAL[&table][&key].iter().flat_map(|form| blanks(form)).collect();
                for form in &forms {
                    if let Some(blank) = blanks(form.get_ref()).find(|blank| !known.contains(blank)) {
                        let known = list(known.iter().map(|blank| format!("{{{blank}}}")), "and");
                        let remedy =
                            if known.is_empty() { "it has no blanks".into() } else { format!("it has {known}") };
                        self.fault(form, format!("this phrase has no {{{}}}; {remedy}", clip(blank, 30)));
                    }
                }
                if forms.is_empty() {
                    self.fault(&typed, "a phrase needs at least one form".into());
                }
                let forms = forms.iter().map(|form| self.sentence(form)).collect();
                self.theme.phrases.insert(format!("{table}.{key}"), forms);
            }
        }
    }

    fn names(&mut self, written: &WrittenNames) {
        let mut parts = |text: Option<&Text>| -> Vec<String> {
            let Some(text) = text else { return Vec::new() };
            let parts = text.get_ref().split([' ', ',', '\n', '\t']).filter(|part| !part.is_empty());
            let fits = |part: &&str| {
                part.chars().count() <= 16 && part.chars().all(|c| names::is_in_word(c) || "_'-".contains(c))
            };
            let (good, bad): (Vec<_>, Vec<_>) = parts.partition(fits);
            for part in bad {
                self.fault(text, format!("`{}` cannot be part of a name; give up to 16 letters", clip(part, 60)));
            }
            good.into_iter().map(String::from).collect()
        };
        let (first, last, sea) =
            (parts(Some(&written.first)), parts(written.last.as_ref()), parts(written.sea.as_ref()));
        if first.is_empty() || first.iter().any(|stem| names::fold(stem).is_empty()) {
            self.fault(&written.first, "`first` needs the beginnings of names, parted by spaces".into());
        }
        let names = Names { first, last, sea };
        (self.theme.name_lists, self.theme.names) = (Some(Arc::new(names.for_hexes())), Some(names));
    }

    fn words(&mut self, words: BTreeMap<Text, Word>, rewording: BTreeMap<Text, Word>) {
        let mut given = Vec::new();
        for (typed, word) in words {
            if let (Some(ours), Some(forms)) =
                (self.inherited("word", &typed, |it| &it.words), self.forms(&typed, word))
            {
                self.theme.rewording.remove(&ours);
                self.theme.words.insert(ours.clone(), forms);
                given.push((typed, ours));
            }
        }
        let changed =
            given.iter().map(|(_, ours)| (ours, &self.theme.words[ours][0])).filter(|(ours, its)| ours != its);
        self.theme.own_words = changed.map(|(_, its)| its.clone()).collect();
        for (typed, ours) in given {
            let its = key(&self.theme.words[&ours][0]);
            if let Some((other, _)) = self.theme.words.iter().find(|(other, it)| **other != ours && key(&it[0]) == its)
            {
                self.fault(&typed, format!("`{its}` is the word for `{other}` too, so an order could mean either"));
            }
        }
        for (typed, word) in rewording {
            if let (true, Some(forms)) = (self.is_word(&typed, typed.get_ref()), self.forms(&typed, word)) {
                self.theme.rewording.insert(key(typed.get_ref()), forms);
            }
        }
        let pairs = |table: &BTreeMap<String, [String; 2]>, form: usize| -> Vec<(String, String)> {
            let ours = |word: &String| if form == 0 { word.clone() } else { plural(word) };
            table.iter().map(|(word, its)| (ours(word), its[form].clone())).collect()
        };
        let (words, rewording) = (&self.theme.words, &self.theme.rewording);
        let both_ways = [pairs(words, 0), pairs(words, 1)].concat();
        let swaps = [pairs(rewording, 0), both_ways.clone(), pairs(rewording, 1)].concat();
        // The theme's own phrases stay as they are, so that "void fleet" never becomes "void void fleet".
        let own: Vec<_> = swaps.iter().map(|(_, its)| (its.clone(), its.clone())).collect();
        self.theme.spoken = Arc::new(Lexicon::new(swaps.into_iter().chain(own)));
        self.theme.typed = Arc::new(Lexicon::new(both_ways.into_iter().map(|(ours, its)| (its, ours))));
    }

    fn art(&mut self, palette: BTreeMap<Text, String>, symbols: BTreeMap<Text, String>) {
        for (typed, colour) in palette {
            let digits = colour.trim().trim_start_matches('#').to_lowercase();
            let digits = if digits.len() == 3 { digits.chars().flat_map(|digit| [digit; 2]).collect() } else { digits };
            if digits.len() != 6 || !digits.chars().all(|digit| digit.is_ascii_hexdigit()) {
                self.fault(&typed, format!("`{}` is no colour; write one like \"#c48a66\"", clip(&colour, 60)));
            } else if let Some(name) = self.inherited("colour", &typed, |it| &it.palette) {
                self.theme.palette.insert(name, format!("#{digits}"));
            }
        }
        let mut drawn = BTreeMap::new();
        for (typed, svg) in symbols {
            // A drawing may have a new name, for a place in the club's own rules.
            let name = key(typed.get_ref()).replace(' ', "-");
            match art::shapes(&svg, self.trusted) {
                Ok(_) if name.is_empty() => self.fault(&typed, "a drawing's name needs a letter".into()),
                Ok(shapes) => drop(drawn.insert(name, shapes)),
                Err(why) => self.fault(&typed, format!("the drawing `{}` {}", clip(&name, 60), clip(&why, 200))),
            }
        }
        for (follower, leader) in FOLLOWERS {
            if let Some(shapes) = drawn.get(leader).cloned() {
                drawn.entry(follower.into()).or_insert(shapes);
            }
        }
        self.theme.symbols.extend(drawn);
        let mut hasher = DefaultHasher::new();
        (self.theme.look, &self.theme.palette, &self.theme.symbols).hash(&mut hasher);
        self.theme.fingerprint = hasher.finish();
    }
}

fn blanks(form: &str) -> impl Iterator<Item = &str> {
    form.split('{').skip(1).filter_map(|rest| rest.split('}').next())
}

/// The ways in which a rulebook's name for something, such as `hive-city`, may be shown or typed.
pub fn spellings(name: &str) -> Vec<String> {
    let spaced = name.replace('-', " ");
    [plural(&spaced), spaced, name.into()].into_iter().flat_map(|form| [capitalise(&form), form]).collect()
}

/// A word that ends in a lone "s" is taken to be plural already.
fn plural(word: &str) -> String {
    match word {
        _ if word.ends_with('s') && !word.ends_with("ss") => word.into(),
        _ if word.ends_with("sh") || word.ends_with("ch") => format!("{word}es"),
        _ => count(2, word).split_off("2 ".len()),
    }
}
