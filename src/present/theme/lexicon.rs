//! Swapping the bot's words for a theme's, and back.
//!
//! All of `present` is written in one vocabulary, and a theme's words are put in as a message leaves. What people wrote
//! must come through unchanged. It all passes through `text::escape`, which, while a [`Shield`] is up, puts an unseen
//! mark inside each word that would be swapped. A marked word matches nothing, and the swap takes the marks out again.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use crate::engine::names::is_in_word;
use crate::present::text::capitalise;

/// Invisible, in case one were ever to be shown.
const MARK: char = '\u{2064}';
pub const LONGEST_PHRASE: usize = 4;

thread_local! {
    static SHIELDED: RefCell<Option<Arc<Lexicon>>> = const { RefCell::new(None) };
}

/// Phrases and what takes their place.
#[derive(Debug, Default)]
pub struct Lexicon(HashMap<String, String>);

/// While it lives, users' text that is escaped on this thread is kept from a lexicon.
pub struct Shield(Option<Arc<Lexicon>>);

impl Shield {
    pub fn raise(lexicon: &Arc<Lexicon>) -> Self {
        Self(SHIELDED.replace(Some(Arc::clone(lexicon)).filter(|lexicon| !lexicon.0.is_empty())))
    }
}

impl Drop for Shield {
    fn drop(&mut self) {
        SHIELDED.set(self.0.take());
    }
}

/// A user's text, marked so that no word of it is swapped.
pub fn shielded(text: String) -> String {
    SHIELDED.with_borrow(|lexicon| {
        let Some(lexicon) = lexicon else { return text };
        let (words, mut marked) = (words(&text), text.clone());
        for n in (0..words.len()).rev().filter(|&n| lexicon.longest(&text, &words[n..]).is_some()) {
            let first = text[words[n].clone()].chars().next().map_or(0, char::len_utf8);
            marked.insert(words[n].start + first, MARK);
        }
        marked
    })
}

/// A text in the words of the lexicon whose shield is up, for what is put together outside any message.
pub fn spoken(text: &str) -> String {
    SHIELDED.with_borrow(|lexicon| lexicon.as_ref().map_or_else(|| unshielded(text), |lexicon| lexicon.say(text)))
}

pub fn unshielded(text: &str) -> String {
    text.replace(MARK, "")
}

/// How a phrase is looked up: in lower case, with one space between its words.
pub fn key(phrase: &str) -> String {
    words(phrase).into_iter().map(|word| phrase[word].to_lowercase()).collect::<Vec<_>>().join(" ")
}

fn words(text: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    for (at, letter) in text.char_indices().filter(|&(_, it)| is_in_word(it) || it == MARK) {
        match words.last_mut().filter(|word| word.end == at) {
            Some(word) => word.end += letter.len_utf8(),
            None => words.push(at..at + letter.len_utf8()),
        }
    }
    words
}

impl Lexicon {
    /// The first pair for a phrase counts. A phrase that stands for itself keeps its words from being swapped singly.
    pub fn new(pairs: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut swaps = HashMap::new();
        for (from, to) in pairs {
            swaps.entry(key(&from)).or_insert(to);
        }
        swaps.retain(|from, to| from.contains(' ') || *from != key(to));
        if swaps.iter().all(|(from, to)| *from == key(to)) {
            swaps.clear();
        }
        Self(swaps)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it would change a text.
    pub fn touches(&self, text: &str) -> bool {
        let words = words(text);
        (0..words.len()).any(|n| self.longest(text, &words[n..]).is_some())
    }

    /// The longest phrase that begins with the first of some words: how many it has, and what takes its place.
    fn longest(&self, text: &str, words: &[Range<usize>]) -> Option<(usize, &str)> {
        let (mut phrase, mut found) = (String::new(), None);
        for (n, word) in words.iter().enumerate().take(LONGEST_PHRASE) {
            if n > 0 && ![" ", "-", "'", "’"].contains(&&text[words[n - 1].end..word.start]) {
                break;
            }
            phrase.extend((n > 0).then_some(' ').into_iter().chain(text[word.clone()].to_lowercase().chars()));
            found = self.0.get(&phrase).map(|to| (n + 1, to.as_str())).or(found);
        }
        found
    }

    /// A text of the bot's own, with no name in it.
    pub fn say(&self, text: &str) -> String {
        self.swap(text, &[])
    }

    /// Leaves alone whatever is in the `kept` parts of the text, and whatever a program will read.
    pub fn swap(&self, text: &str, kept: &[Range<usize>]) -> String {
        if self.0.is_empty() {
            return unshielded(text);
        }
        let (words, mut swapped, mut done, mut n) = (words(text), String::new(), 0, 0);
        while n < words.len() {
            let start = words[n].start;
            let Some((count, to)) = self.longest(text, &words[n..]) else {
                n += 1;
                continue;
            };
            let (end, old) = (words[n + count - 1].end, &text[start..words[n + count - 1].end]);
            if kept.iter().any(|part| part.start < end && start < part.end)
                || is_code(text, start..end)
                || is_month(text, start..end)
            {
                n += 1;
                continue;
            }
            n += count;
            if key(old) != key(to) {
                swapped += &text[done..start];
                agree(&mut swapped, to);
                let is_id = old.contains('-') || text[end..].starts_with('-') || text[..start].ends_with('-');
                let new = in_case_of(old, to, follows_ordinal(&text[..start]));
                swapped += &if is_id { new.replace(' ', "-") } else { new };
                done = end;
            }
        }
        unshielded(&(swapped + &text[done..]))
    }
}

/// Whether a word is part of a command, a web address or a file's name. A command's names are the same in every theme,
/// but it takes a theme's words for a force, a table or a topic.
fn is_code(text: &str, word: Range<usize>) -> bool {
    let (before, after) = (&text[..word.start], &text[word.end..]);
    let line = before.rsplit('\n').next().unwrap_or_default();
    let span = line.rsplit('`').next().filter(|_| line.matches('`').count() % 2 == 1).unwrap_or_default();
    let is_value = follows_ordinal(before) || ["/roll ", "/rules "].iter().any(|command| span.starts_with(command));
    (span.starts_with('/') && !is_value)
        || before.rsplit(char::is_whitespace).next().is_some_and(|start| start.contains("://") || start == "/")
        || after.strip_prefix('.').is_some_and(|ending| ending.starts_with(char::is_lowercase))
}

/// As in "5 March".
fn is_month(text: &str, word: Range<usize>) -> bool {
    let follows_a_day =
        text[..word.start].strip_suffix(' ').is_some_and(|it| it.ends_with(|c: char| c.is_ascii_digit()));
    follows_a_day && text[word.clone()].starts_with(char::is_uppercase) && text[word].parse::<chrono::Month>().is_ok()
}

/// As in "2nd Banner".
fn follows_ordinal(before: &str) -> bool {
    let figure = ["st ", "nd ", "rd ", "th "].iter().find_map(|ending| before.strip_suffix(ending));
    figure.is_some_and(|figure| figure.ends_with(|c: char| c.is_ascii_digit()))
}

fn in_case_of(old: &str, new: &str, is_name: bool) -> String {
    match old.starts_with(char::is_uppercase) {
        false => new.into(),
        true if !old.contains(char::is_lowercase) => new.to_uppercase(),
        true if is_name => new.split(' ').map(capitalise).collect::<Vec<_>>().join(" "),
        true => capitalise(new),
    }
}

/// Makes an "a" or "an" at the end of a text suit the word that comes next.
fn agree(text: &mut String, next: &str) {
    let Some(bare) = text.trim_end_matches(['*', '`']).strip_suffix(' ') else { return };
    let (end, article) = (bare.len(), bare.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default());
    let next = next.to_lowercase();
    let vowel =
        next.starts_with(['a', 'e', 'i', 'o', 'u']) && !["uni", "eu", "use"].iter().any(|it| next.starts_with(it));
    match (article, vowel) {
        ("a" | "A", true) => text.insert(end, 'n'),
        ("an" | "An", false) => drop(text.remove(end - 1)),
        _ => {}
    }
}

/// Wherever one of some names stands in a text. `exactly` minds their letter case.
pub fn find_names(text: &str, names: &[String], exactly: bool) -> Vec<Range<usize>> {
    let fold = |text: &str| if exactly { text.to_owned() } else { text.to_ascii_lowercase() };
    let (text, mut found) = (fold(text), Vec::new());
    for name in names.iter().map(|name| fold(name)).filter(|name| !name.is_empty()) {
        let whole = |at: &Range<usize>| {
            !text[..at.start].ends_with(char::is_alphanumeric) && !text[at.end..].starts_with(char::is_alphanumeric)
        };
        found.extend(text.match_indices(&name).map(|(at, _)| at..at + name.len()).filter(whole));
    }
    found
}
