//! Maps that someone drew, as TOML. docs/map-files.md describes the format.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;

use serde::Deserialize;
use toml::Spanned;

use super::chart::{Chart, Pair, pair};
use super::{BorderKind, Continent, Map, Terrain, Territory, Trait, grid};
use crate::engine::ids::TerritoryId;
use crate::engine::names;

pub const BUILT_IN: [(&str, &str); 1] = [("world", include_str!("../../../config/maps/world.toml"))];

const MOST_BYTES: usize = 512 << 10;
const MOST_HEXES_ACROSS: usize = 200;
const MOST_TERRITORIES: usize = 2000;
const LONGEST_NAME: usize = 40;
/// After so many, the rest are seldom news, and finding a suggestion for each takes time.
const MOST_FAULTS: usize = 50;
const NOTHING: &str = ".";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fault {
    pub line: usize,
    pub message: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

type Name = Spanned<String>;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct File {
    drawing: Spanned<String>,
    #[serde(default)]
    starts: Vec<Name>,
    #[serde(default)]
    borders: Lines,
    #[serde(default)]
    continents: BTreeMap<String, u32>,
    #[serde(default)]
    territories: BTreeMap<Name, Entry>,
    #[serde(default)]
    hexes: BTreeMap<Name, Ground>,
}

/// The borders that are not plain open ones.
#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields, default)]
struct Lines {
    rivers: Vec<Spanned<Vec<Name>>>,
    mountains: Vec<Spanned<Vec<Name>>>,
    passes: Vec<Spanned<Vec<Name>>>,
    impassable: Vec<Spanned<Vec<Name>>>,
    sea_routes: Vec<Spanned<Vec<Name>>>,
    straits: Vec<Spanned<Vec<Name>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    key: Name,
    #[serde(default)]
    terrain: Terrain,
    #[serde(default)]
    forest: bool,
    #[serde(default)]
    traits: BTreeSet<Trait>,
    continent: Option<Name>,
    /// This and `coast` follow from the drawing. Where they are written they catch a slip in it.
    touches: Option<Spanned<Vec<Name>>>,
    coast: Option<Spanned<bool>>,
}

/// What each hex drawn with one key is like.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Ground {
    terrain: Terrain,
    forest: bool,
    traits: BTreeSet<Trait>,
}

/// Reads a map, or gives its faults in the order of their lines.
pub fn read(text: &str) -> Result<Map, Vec<Fault>> {
    let mut reader = Reader { text, faults: Vec::new(), map: Map::default(), named: BTreeMap::new() };
    if text.len() > MOST_BYTES {
        reader.fault(0..0, format!("the file is over the limit of {} KiB", MOST_BYTES >> 10));
    } else {
        match toml::from_str(text) {
            Ok(file) => reader.read(&file),
            Err(error) => reader.fault(error.span().unwrap_or(0..0), error.message().into()),
        }
    }
    reader.faults.sort();
    if reader.faults.is_empty() { Ok(reader.map) } else { Err(reader.faults) }
}

struct Reader<'a> {
    text: &'a str,
    faults: Vec<Fault>,
    map: Map,
    /// Each territory's position and line, by its folded name.
    named: BTreeMap<String, (usize, usize)>,
}

impl Reader<'_> {
    fn line(&self, span: Range<usize>) -> usize {
        1 + self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count()
    }

    fn is_full(&self) -> bool {
        self.faults.len() >= MOST_FAULTS
    }

    fn fault(&mut self, span: Range<usize>, message: String) {
        if !self.is_full() {
            self.fault_on(self.line(span), message);
        }
    }

    fn fault_on(&mut self, line: usize, message: String) {
        if !self.is_full() {
            self.faults.push(Fault { line, message });
        }
    }

    fn name(&self, id: usize) -> &str {
        &self.map.territories[id].name
    }

    fn find(&mut self, name: &Name) -> Option<usize> {
        let found = self.named.get(&names::fold(name.get_ref())).map(|&(id, _)| id);
        if found.is_none() && !self.is_full() {
            let typed: String = name.get_ref().chars().take(2 * LONGEST_NAME).collect();
            let miss = names::find(&typed, self.map.territories.iter().map(|at| (&at.name, ()))).err()?;
            self.fault(name.span(), miss.explain("territory"));
        }
        found
    }

    fn read(&mut self, file: &File) {
        let mut entries: Vec<_> = file.territories.iter().collect();
        entries.sort_by_key(|(name, _)| name.span().start);
        if let Err(limit) = self.draw(file, &entries) {
            return self.fault(file.drawing.span(), limit);
        }
        let chart = Chart::new(&self.map.territories);
        let touching = chart.borders();
        let borders = self.borders(&file.borders, &touching);
        chart.apply(&mut self.map.territories, &borders);

        let continent = |(name, &bonus): (&String, _)| Continent { name: name.clone(), bonus, ..Continent::default() };
        self.map.continents = file.continents.iter().map(continent).collect();
        for (id, (_, entry)) in entries.iter().enumerate() {
            self.enrol(id, entry);
            self.compare(id, entry, &touching);
        }
        self.map.continents.retain(|continent| !continent.territories.is_empty());
        for name in &file.starts {
            let Some(id) = self.find(name).map(|id| TerritoryId(id as u16)) else { continue };
            if !self.map[id].terrain.is_habitable() || self.map.starts.contains(&id) {
                self.fault(name.span(), format!("`{name}` cannot be a start: it is one already, or cannot be owned"));
            }
            self.map.starts.push(id);
        }
        self.reach(&file.drawing);
    }

    fn add(&mut self, territory: Territory, line: usize) -> Result<(), String> {
        let (name, id) = (&territory.name, self.map.territories.len());
        let folded = names::fold(name);
        if id == MOST_TERRITORIES {
            return Err(format!("the map has more than the limit of {MOST_TERRITORIES} territories"));
        } else if folded.is_empty() || name.chars().count() > LONGEST_NAME || name.contains(char::is_control) {
            self.fault_on(line, format!("a name needs a letter or digit, and at most {LONGEST_NAME} characters"));
        } else if let Some((_, first)) = self.named.insert(folded, (id, line)) {
            self.fault_on(line, format!("`{name}` is typed like the name on line {first}; rename one"));
        }
        self.map.territories.push(territory);
        Ok(())
    }

    /// Makes the territories and gives them their hexes. Fails at a limit.
    fn draw(&mut self, file: &File, entries: &[(&Name, &Entry)]) -> Result<(), String> {
        for (name, Entry { terrain, forest, traits, .. }) in entries {
            let (terrain, forest, traits) = (*terrain, *forest, traits.clone());
            let territory = Territory { name: name.get_ref().clone(), terrain, forest, traits, ..Territory::default() };
            self.add(territory, self.line(name.span()))?;
        }
        let mut keys = BTreeMap::new();
        let whole = entries.iter().enumerate().map(|(id, (_, entry))| (&entry.key, Key::Territory(id)));
        for (key, meaning) in whole.chain(file.hexes.iter().map(|(key, ground)| (key, Key::Hex(ground)))) {
            let text = key.get_ref().as_str();
            if text.is_empty() || text == NOTHING || text.contains(char::is_whitespace) {
                self.fault(key.span(), "a key cannot be empty, be `.` or have a space in it".into());
            } else if keys.insert(text, meaning).is_some() {
                self.fault(key.span(), format!("the key `{text}` is used twice; choose another"));
            }
        }

        let spaced = keys.keys().any(|key| key.chars().count() > 1);
        // TOML drops a line break that follows the opening quotes.
        let written = self.text.get(file.drawing.span()).unwrap_or_default();
        let dropped = written.lines().next().is_some_and(|first| first.len() == 3 && written.len() > 3);
        let top = self.line(file.drawing.span()) + usize::from(dropped);
        let rows = (top..).zip(file.drawing.get_ref().lines()).filter(|(_, row)| !row.trim().is_empty());
        let mut unknown = BTreeSet::new();
        for (row, (line, text)) in rows.enumerate() {
            let words = text.split_whitespace().flat_map(|word| word.split_inclusive(move |_| !spaced));
            for (column, key) in words.enumerate() {
                if row.max(column) >= MOST_HEXES_ACROSS {
                    return Err(format!("the drawing is more than the limit of {MOST_HEXES_ACROSS} hexes across"));
                }
                let cell = grid::at(column as i16, row as i16);
                match keys.get(key) {
                    Some(&Key::Territory(id)) => self.map.territories[id].cells.push(cell),
                    Some(&Key::Hex(&Ground { terrain, forest, ref traits })) => {
                        let (name, traits, cells) = (grid::reference(cell), traits.clone(), vec![cell]);
                        self.add(Territory { name, terrain, forest, traits, cells, ..Territory::default() }, line)?;
                    }
                    None if key == NOTHING || !unknown.insert(key) => {}
                    None => self.fault_on(line, format!("`{key}` is no key in [territories] or [hexes]; add it")),
                }
            }
        }
        Ok(())
    }

    fn borders(&mut self, lines: &Lines, touching: &BTreeMap<Pair, BorderKind>) -> BTreeMap<Pair, BorderKind> {
        use BorderKind::*;
        let (mut borders, mut listed) = (touching.clone(), BTreeSet::new());
        for (list, kind) in [
            (&lines.rivers, Some(River)),
            (&lines.mountains, Some(Mountain)),
            (&lines.passes, Some(Pass)),
            (&lines.impassable, None),
            (&lines.sea_routes, Some(SeaRoute)),
            (&lines.straits, Some(Strait)),
        ] {
            for ends in list {
                let [one, other] = &ends.get_ref()[..] else {
                    self.fault(ends.span(), "a border is two names, such as [\"C4\", \"C5\"]".into());
                    continue;
                };
                let (Some(a), Some(b)) = (self.find(one), self.find(other)) else { continue };
                let (between, by_sea) = (pair(a, b), kind.is_some_and(BorderKind::is_by_sea));
                let fault = match (touching.contains_key(&between), by_sea) {
                    _ if a == b => "are one territory",
                    _ if !listed.insert(between) => "are listed twice; a border has one kind",
                    (true, true) => "touch in the drawing, so no water lies between them",
                    (false, false) => "do not touch in the drawing",
                    _ => {
                        borders.remove(&between);
                        borders.extend(kind.map(|kind| (between, kind)));
                        continue;
                    }
                };
                self.fault(ends.span(), format!("`{one}` and `{other}` {fault}"));
            }
        }
        borders
    }

    fn enrol(&mut self, id: usize, entry: &Entry) {
        let Some(name) = entry.continent.as_ref().filter(|_| !self.is_full()) else { return };
        match names::find(name.get_ref(), self.map.continents.iter().map(|continent| &continent.name).zip(0..)) {
            Ok(continent) => self.map.continents[continent].territories.push(TerritoryId(id as u16)),
            Err(miss) => self.fault(name.span(), miss.explain("continent")),
        }
    }

    /// Holds what an entry says against the drawing.
    fn compare(&mut self, id: usize, entry: &Entry, touching: &BTreeMap<Pair, BorderKind>) {
        let name = self.name(id).to_owned();
        if self.map.territories[id].cells.is_empty() {
            return self
                .fault(entry.key.span(), format!("`{name}` is not in the drawing; draw it with `{}`", entry.key));
        }
        let coastal = self.map.territories[id].has(Trait::Coastal);
        if let Some(coast) = entry.coast.as_ref().filter(|coast| *coast.get_ref() != coastal) {
            let truth = if coastal { "touches" } else { "does not touch" };
            self.fault(coast.span(), format!("`{name}` {truth} the open sea in the drawing; change that or `coast`"));
        }
        let Some(touches) = &entry.touches else { return };
        let listed: BTreeSet<_> = touches.get_ref().iter().filter_map(|other| self.find(other)).collect();
        for other in 0..self.map.territories.len() {
            let truth = match (touching.contains_key(&pair(id, other)), listed.contains(&other)) {
                (true, false) => "touches",
                (false, true) => "does not touch",
                _ => continue,
            };
            let other = self.name(other);
            self.fault(touches.span(), format!("`{name}` {truth} `{other}` in the drawing; change that or `touches`"));
        }
    }

    /// Every piece of land must be within reach of the first, by land or by sea.
    fn reach(&mut self, drawing: &Name) {
        let map = &self.map;
        let land: Vec<_> = map.ids().filter(|&id| map[id].terrain.is_land() && !map[id].cells.is_empty()).collect();
        let [first, _, ..] = land[..] else {
            return self.fault(drawing.span(), "the drawing needs at least two territories of land".into());
        };
        let (mut reached, mut found) = (BTreeSet::new(), vec![first]);
        while let Some(at) = found.pop() {
            if (map[at].terrain.is_land() || map[at].terrain.is_sea()) && reached.insert(at) {
                found.extend(map.neighbours(at));
            }
        }
        for id in land.into_iter().filter(|id| !reached.contains(id)) {
            let (name, first) = (self.name(id.index()), self.name(first.index()));
            let line = self.named.get(&names::fold(name)).map_or(1, |&(_, line)| line);
            self.fault_on(line, format!("`{name}` cannot be reached from `{first}`; join them, or add a sea route"));
        }
    }
}

/// What a key in the drawing stands for.
enum Key<'a> {
    Territory(usize),
    Hex(&'a Ground),
}
