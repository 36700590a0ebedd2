//! Army lists as people type them, a unit on each line. docs/rosters.md has the forms.

use super::outline::{self, BULLETS, Listing, Priced};
use super::{Kind, Role, Tag, Unit, figures};
use crate::engine::names::fold;

pub const MOST_CHARACTERS: usize = 20_000;
pub const MOST_UNITS: usize = 60;
const LONGEST_NAME: usize = 50;
const MOST_ITEMS: usize = 10;
const MOST_MODELS: u32 = 1000;
const MOST_POINTS: u32 = 100_000;
const EXAMPLE: &str = "`20 Spearmen, core, 180 pts`";

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Kind(Kind),
    Role(Role),
    Tag(Tag),
    Points,
    Models,
    Minimum,
    Leadership,
    Item,
    Needs,
    /// A word that may stand beside the others, and says nothing.
    Filler,
}

/// The first word for each key is the one that `write` uses.
const WORDS: [(Key, &str); 22] = [
    (Key::Kind(Kind::Infantry), "infantry foot"),
    (Key::Kind(Kind::Cavalry), "cavalry cav mounted"),
    (Key::Kind(Kind::Chariot), "chariot chariots"),
    (Key::Kind(Kind::Monster), "monster monsters behemoth"),
    (Key::Kind(Kind::Machine), "machine machines warmachine warmachines artillery"),
    (Key::Role(Role::Lord), "lord lords"),
    (Key::Role(Role::Hero), "hero heroes character characters"),
    (Key::Role(Role::Core), "core troops battleline"),
    (Key::Role(Role::Special), "special elite elites"),
    (Key::Role(Role::Rare), "rare"),
    (Key::Tag(Tag::King), "king queen"),
    (Key::Tag(Tag::General), "general warlord"),
    (Key::Tag(Tag::Wizard), "wizard wizards caster mage"),
    (Key::Tag(Tag::Scout), "scout scouts infiltrators"),
    (Key::Tag(Tag::Unique), "unique named"),
    (Key::Points, "pts pt points point p"),
    (Key::Models, "x models model men strong"),
    (Key::Minimum, "min minimum"),
    (Key::Leadership, "ld leadership"),
    (Key::Item, "item items"),
    (Key::Needs, "needs requires"),
    (Key::Filler, "heavy light fast war large magic unit units size of"),
];

fn key(word: &str) -> Option<Key> {
    let word = fold(word);
    WORDS.iter().find(|(_, words)| words.split(' ').any(|known| known == word)).map(|&(key, _)| key)
}

fn word(key: Key) -> &'static str {
    WORDS.iter().find(|(known, _)| *known == key).and_then(|(_, words)| words.split(' ').next()).unwrap_or_default()
}

/// What one line has said so far.
#[derive(Clone, Default)]
struct Line {
    unit: Unit,
    kind: Option<Kind>,
    role: Option<Role>,
    models: Option<u32>,
    points: Option<u32>,
    minimum: Option<u32>,
    leadership: Option<u32>,
    /// Numbers with no word to say what they count.
    bare: Vec<u32>,
}

/// The units of a list, or every fault in it, each with its line.
pub fn parse(text: &str) -> Result<Vec<Unit>, Vec<String>> {
    read(text).map(|listing| listing.units)
}

/// The same, with the priced equipment that was passed over.
pub fn read(text: &str) -> Result<Listing, Vec<String>> {
    if text.chars().count() > MOST_CHARACTERS {
        return Err(vec![format!("The list is over {MOST_CHARACTERS} characters long. Leave out the equipment.")]);
    }
    let (mut priced, mut faults, mut heading, mut section) = (Vec::new(), Vec::new(), Line::default(), 0);
    let (text, mut columns) = (text.replace("\r\n", "\n"), Vec::new());
    let lines = (1..)
        .zip(text.split(['\n', '\r']))
        .flat_map(|(number, line)| entries(line).into_iter().map(move |entry| (number, entry)));
    for (number, typed) in
        lines.filter(|(_, line)| !line.starts_with("```") || line.contains(|c: char| c.is_ascii_digit()))
    {
        let indent = typed.chars().take_while(|c| c.is_whitespace()).count();
        let typed = typed.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '`'));
        let numbered = typed.split_once(") ").filter(|(ordinal, _)| self::number(ordinal).is_some());
        let fields = fields(numbered.map_or(typed, |(_, rest)| rest));
        let Some((first, rest)) = fields.split_first() else { continue };
        let opening = fold(first.split(' ').next().unwrap_or_default());
        if matches!(opening.as_str(), "name" | "unit") && !typed.contains(|c: char| c.is_ascii_digit()) {
            columns = typed.split([',', ';', '|', '\t']).filter_map(column).collect();
            continue;
        } else if typed.starts_with("//") || is_total(first) {
            continue;
        }
        let mut line = Line::default();
        rest.iter().for_each(|field| line.read(field));
        if let Some(found) = line.heading(first, typed) {
            (heading, section) = (found, section + 1);
            continue;
        }
        line.name(first);
        line.label(&columns);
        let bulleted = typed.starts_with(BULLETS);
        match line.finish(&heading) {
            Ok(unit) => priced.push(Priced { unit, indent, bulleted, section }),
            Err(None) if bulleted && !priced.is_empty() => {}
            Err(fault) => {
                let fault = fault.unwrap_or_else(|| format!("it has no points. Write it like {EXAMPLE}"));
                faults.push(format!("Line {number}, “{}”: {fault}.", typed.chars().take(40).collect::<String>()));
            }
        }
    }
    let listing = outline::sort(&priced);
    if listing.units.len() > MOST_UNITS {
        faults.push(format!("The list has {} units, and the most is {MOST_UNITS}. Merge some.", listing.units.len()));
    }
    if faults.is_empty() { Ok(listing) } else { Err(faults) }
}

/// Whether a name is that of a sum, and not of a unit.
pub fn is_total(name: &str) -> bool {
    const SUMS: [&str; 7] = ["total", "totals", "subtotal", "sum", "grandtotal", "armytotal", "totalcost"];
    let words = tokens(name).into_iter().filter(|word| number(word).is_none() && key(word) != Some(Key::Points));
    SUMS.contains(&fold(&words.collect::<String>()).as_str())
}

/// Semicolons part units, if a name and a figure stand on each side of one. Otherwise they part a unit's fields.
fn entries(line: &str) -> Vec<&str> {
    let named = |part: &&str| fields(part).first().is_some_and(|first| Line::default().with(first).is_none());
    let whole = line.split(';').filter(|part| part.contains(|c: char| c.is_ascii_digit())).filter(named);
    if whole.count() > 1 { line.split(';').collect() } else { vec![line] }
}

/// `Level 2 Wizard`, in either order.
pub fn is_wizard(text: &str) -> bool {
    let folded = fold(text);
    folded.contains("level") && folded.contains("wizard")
}

/// What a spreadsheet's header says that a column of numbers counts.
fn column(title: &str) -> Option<Key> {
    match fold(title).as_str() {
        "cost" => Some(Key::Points),
        "size" | "count" | "number" | "qty" => Some(Key::Models),
        _ => title
            .split_whitespace()
            .find_map(key)
            .filter(|key| matches!(key, Key::Points | Key::Models | Key::Minimum | Key::Leadership)),
    }
}

/// A line's parts. `item: Sword` is one.
fn fields(typed: &str) -> Vec<String> {
    let text = figures::plain(typed, |word| key(word) == Some(Key::Points));
    let text = text.replace(" - ", ",").replace(" – ", ",").replace('—', ",");
    let mut fields: Vec<String> = Vec::new();
    for field in text.split([',', ';', '|', '\t', '(', ')', '[', ']', ':', '=', '@']) {
        let field = field.trim_matches(|c: char| c.is_whitespace() || "-+*#•◦\"".contains(c));
        let awaits = |last: &str| !matches!(key(last), None | Some(Key::Kind(_) | Key::Role(_) | Key::Tag(_)));
        match fields.split_last_mut() {
            _ if !field.chars().any(char::is_alphanumeric) => {}
            Some((last, [_, ..])) if awaits(last) || fold(last) == "magicitem" => *last = format!("{last} {field}"),
            _ => fields.push(field.split_whitespace().collect::<Vec<_>>().join(" ")),
        }
    }
    fields
}

/// Words and numbers, so that `180pts` is two.
fn tokens(field: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in field.replace('×', "x").chars() {
        if spaced.ends_with(|last: char| last.is_ascii_digit() != c.is_ascii_digit()) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    spaced.split_whitespace().filter(|token| token.chars().any(char::is_alphanumeric)).map(String::from).collect()
}

/// A number too long to hold is over every limit.
fn number(token: &str) -> Option<u32> {
    token.bytes().all(|byte| byte.is_ascii_digit()).then(|| token.parse().unwrap_or(u32::MAX))
}

impl Line {
    /// A part that is not wholly understood is equipment, and is passed over.
    fn read(&mut self, field: &str) {
        let words: Vec<_> = field.split(' ').skip_while(|word| key(word) == Some(Key::Filler)).collect();
        match words.split_first().map(|(first, rest)| (key(first), rest.join(" "))) {
            _ if fold(field) == "specialcharacter" => drop(self.unit.tags.insert(Tag::Unique)),
            _ if is_wizard(field) => drop(self.unit.tags.insert(Tag::Wizard)),
            Some((Some(Key::Item), name)) if !name.is_empty() => self.unit.items.push(name),
            Some((Some(Key::Needs), name)) if !name.is_empty() => self.unit.needs = Some(name),
            _ => *self = self.with(field).unwrap_or_else(|| self.clone()),
        }
    }

    fn with(&self, field: &str) -> Option<Self> {
        let (mut line, mut tokens) = (self.clone(), tokens(field));
        tokens.retain(|token| key(token) != Some(Key::Filler));
        let mut rest = &tokens[..];
        while let [token, more @ ..] = rest {
            let next = more.first();
            let figure = match number(token) {
                Some(figure) => next.and_then(|word| key(word)).zip(Some(figure)),
                None => key(token).zip(next.and_then(|word| number(word))),
            };
            let led = number(token).is_none();
            let slot = match figure {
                Some((Key::Points, _)) => Some(&mut line.points),
                Some((Key::Models, _)) => Some(&mut line.models),
                Some((Key::Minimum, _)) if led || more.len() == 1 => Some(&mut line.minimum),
                Some((Key::Leadership, _)) if led || more.len() == 1 => Some(&mut line.leadership),
                _ => None,
            };
            rest = more;
            match (slot, number(token), key(token)) {
                (Some(slot), ..) => {
                    // A unit costs more than any model or equipment whose price stands beside its own.
                    let (read, priced) = (figure.map(|it| it.1), figure.is_some_and(|it| it.0 == Key::Points));
                    (*slot, rest) = (if priced { read.max(*slot) } else { slot.or(read) }, &more[1..]);
                }
                (_, Some(bare), _) => line.bare.push(bare),
                (.., Some(Key::Kind(kind))) => line.kind = Some(kind),
                (.., Some(Key::Role(role))) => line.role = Some(role),
                (.., Some(Key::Tag(tag))) => drop(line.unit.tags.insert(tag)),
                _ => return None,
            }
        }
        Some(line)
    }

    /// `Core`, `Heroes:` or `++ Special Units [254 pts] ++`, which says what the units under it are.
    fn heading(&self, first: &str, typed: &str) -> Option<Self> {
        let found = Self::default().with(first)?;
        let marked = typed.starts_with(['#', '=']) || typed.starts_with("++") || typed.ends_with(':');
        let plural = matches!(fold(first).as_str(), "lords" | "heroes" | "characters" | "core" | "special" | "rare")
            || fold(first).ends_with("units");
        let figures = self.points.is_some() || !self.bare.is_empty();
        let sorted = found.role.is_some() || found.kind.is_some();
        (sorted && found.bare.is_empty() && (marked || plural || !figures)).then_some(found)
    }

    /// The name, with any count before it and any count or points after it.
    fn name(&mut self, field: &str) {
        let mut words: Vec<&str> = field.split(' ').collect();
        let numbered = |word: &str| word.strip_suffix('.').and_then(number).is_some();
        words.drain(..usize::from(words.len() > 1 && numbered(words[0])));
        let count = |word: &str| {
            Some(word.trim_end_matches(['x', 'X', '×'])).filter(|digits| !digits.is_empty()).and_then(number)
        };
        if let (Some(models), [_, _, ..]) = (count(words[0]), &words[..]) {
            self.models = Some(models);
            words.drain(..if words.len() > 2 && matches!(words[1], "x" | "X" | "×") { 2 } else { 1 });
        }
        let priced = self.points.is_some() || !self.bare.is_empty();
        let tail = (1..words.len()).find_map(|start| {
            let line = self.with(&words[start..].join(" "))?;
            let figure = words[start].contains(|c: char| c.is_ascii_digit()) || key(words[start]) == Some(Key::Models);
            (figure && !(priced && line.bare.len() > self.bare.len())).then_some((start, line))
        });
        if let Some((start, line)) = tail {
            *self = line;
            words.truncate(start);
        }
        self.unit.name = words.join(" ");
    }

    /// Gives the bare numbers the meanings that a header gave their columns.
    fn label(&mut self, columns: &[Key]) {
        // One number alone is the points, whichever cells were left empty.
        let labelled = if self.bare.len() > 1 { columns.len().min(self.bare.len()) } else { 0 };
        for (column, figure) in columns.iter().zip(self.bare.drain(..labelled)) {
            *match column {
                Key::Points => &mut self.points,
                Key::Models => &mut self.models,
                Key::Minimum => &mut self.minimum,
                _ => &mut self.leadership,
            } = Some(figure);
        }
    }

    /// Bare numbers are the models, the points and the minimum size, in that order; one alone is the points. The
    /// fault is `None` for a line with no points.
    fn finish(self, heading: &Self) -> Result<Unit, Option<String>> {
        let Self { unit, mut models, mut points, mut minimum, bare, .. } = self;
        let lone = points.is_none() && bare.len() == 1;
        let open = [&mut models, &mut points, &mut minimum].into_iter().skip(lone.into()).filter(|slot| slot.is_none());
        open.zip(bare).for_each(|(slot, figure)| *slot = Some(figure));
        let (points, models, minimum) = (points.ok_or(None)?, models.unwrap_or(1), minimum.unwrap_or(1));
        let tagged = |tag, role| unit.is(tag).then_some(role);
        let implied = [Tag::General, Tag::Wizard, Tag::Unique].into_iter().find_map(|tag| tagged(tag, Role::Hero));
        let titled = if let Some(Key::Role(role)) = key(&unit.name) { Some(role) } else { None };
        let role =
            self.role.or(tagged(Tag::King, Role::Lord)).or(heading.role).or(implied).or(titled).unwrap_or_default();
        let (kind, leadership) = (self.kind.or(heading.kind).unwrap_or_default(), self.leadership);
        let unit = Unit { kind, role, models, points, minimum, leadership: leadership.map(|ld| ld as u8), ..unit };
        let wordy = [&unit.name]
            .into_iter()
            .chain(&unit.items)
            .chain(&unit.needs)
            .any(|name| name.chars().count() > LONGEST_NAME);
        Err(Some(match () {
            _ if !unit.name.chars().any(char::is_alphabetic) => format!("it has no name. Write it like {EXAMPLE}"),
            _ if wordy => {
                format!("a name may have at most {LONGEST_NAME} characters")
            }
            _ if !(1..=MOST_POINTS).contains(&points) => format!("a unit costs from 1 to {MOST_POINTS} points"),
            _ if !(1..=MOST_MODELS).contains(&models) || minimum > MOST_MODELS => {
                format!("a unit has from 1 to {MOST_MODELS} models")
            }
            _ if unit.is_character() && models > 1 => "a character is one model, so give each its own line".into(),
            _ if leadership.is_some_and(|ld| !(2..=12).contains(&ld)) => "Leadership runs from 2 to 12".into(),
            _ if unit.items.len() > MOST_ITEMS => format!("a unit carries at most {MOST_ITEMS} items"),
            _ => return Ok(unit),
        }))
    }
}

/// A list as `parse` reads it back, for its owner to edit.
pub fn write(units: &[Unit]) -> String {
    let line = |unit: &Unit| {
        let counted =
            unit.models > 1 || unit.name.starts_with(|c: char| c.is_ascii_digit()) || key(&unit.name).is_some();
        let mut parts = vec![if counted { format!("{}x {}", unit.models, unit.name) } else { unit.name.clone() }];
        parts.push(word(Key::Role(unit.role)).into());
        parts.extend((unit.kind != Kind::default()).then(|| word(Key::Kind(unit.kind)).into()));
        parts.push(format!("{} pts", unit.points));
        parts.extend((unit.minimum != 1).then(|| format!("min {}", unit.minimum)));
        parts.extend(unit.tags.iter().map(|&tag| word(Key::Tag(tag)).into()));
        parts.extend(unit.leadership.map(|leadership| format!("ld {leadership}")));
        parts.extend(unit.needs.iter().map(|name| format!("needs {name}")));
        parts.extend(unit.items.iter().map(|name| format!("item {name}")));
        parts.join(", ")
    };
    units.iter().map(line).collect::<Vec<_>>().join("\n")
}
