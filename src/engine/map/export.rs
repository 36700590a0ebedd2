//! A map as a map file, to be edited.

use std::collections::{BTreeMap, BTreeSet};

use toml::Value;

use super::chart::Chart;
use super::draft::{TERRAINS, TRAITS, word};
use super::{BorderKind, Map, Territory, Trait, grid};
use crate::engine::ids::TerritoryId;

const PREAMBLE: &str = "\
# A warcouncil map. Edit it, try it with `warcouncil check`, and attach it to `/gm map`.
# Each line of the drawing is a row of hexes, and `.` is open water.
# Capitals are dealt in secret, unless you list where they may be:
# starts = [\"one territory\", \"another\"]
";

/// Leaves out the starts, and whatever stands in a territory, from which a capital could be told.
pub fn write(map: &Map) -> String {
    let hexes = map.territories.iter().all(|at| matches!(at.cells[..], [cell] if grid::reference(cell) == at.name));
    let (mut keys, mut entries) = (Vec::new(), BTreeMap::new());
    for id in map.ids() {
        let (territory, mut facts) = (&map[id], facts(&map[id]));
        let key = if hexes {
            let known = entries.iter().find(|(_, entry)| **entry == facts).map(|(key, _): (&String, _)| key.clone());
            known.unwrap_or_else(|| free_key(word(&TERRAINS, territory.terrain), 1, &entries))
        } else {
            let key = free_key(&territory.name, 2, &entries);
            facts.insert(0, format!("key = {}", quoted(&key)));
            facts.extend(map.continent(id).map(|continent| format!("continent = {}", quoted(&continent.name))));
            key
        };
        entries.insert(key.clone(), facts);
        keys.push(key);
    }
    let entry = |name: &str, key: &String| format!("{} = {{ {} }}\n", quoted(name), entries[key].join(", "));
    let listed: String = match hexes {
        true => entries.keys().map(|key| entry(key, key)).collect(),
        false => map.territories.iter().zip(&keys).map(|(at, key)| entry(&at.name, key)).collect(),
    };
    let continents: String = map.continents.iter().map(|it| format!("{} = {}\n", quoted(&it.name), it.bonus)).collect();
    let tables =
        [(if hexes { "hexes" } else { "territories" }, listed), ("continents", continents), ("borders", borders(map))];
    let tables = tables.iter().filter(|(_, body)| !body.is_empty()).map(|(name, body)| format!("\n[{name}]\n{body}"));
    format!("{PREAMBLE}drawing = '''\n{}'''\n{}", drawing(map, &keys, hexes), tables.collect::<String>())
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

fn facts(territory: &Territory) -> Vec<String> {
    use Trait::*;
    let public =
        territory.traits.iter().filter(|it| matches!(it, Port | Fertile | FreshWater | Resources | SupplyCenter));
    let traits: Vec<_> = public.map(|&it| quoted(word(&TRAITS, it))).collect();
    let facts = [
        Some(format!("terrain = {}", quoted(word(&TERRAINS, territory.terrain)))),
        territory.forest.then(|| "forest = true".into()),
        (!traits.is_empty()).then(|| format!("traits = [{}]", traits.join(", "))),
    ];
    facts.into_iter().flatten().collect()
}

/// The start of a name if that is free, in either case, or else a number.
fn free_key<T>(name: &str, length: usize, taken: &BTreeMap<String, T>) -> String {
    let letters: Vec<_> = crate::engine::names::fold(name).chars().collect();
    let spelt = |last: usize| letters.iter().take(length - 1).chain(letters.get(last)).collect::<String>();
    let spellings = (length - 1..letters.len()).map(spelt).flat_map(|key| [key.to_lowercase(), key.to_uppercase()]);
    spellings.chain((0..).map(|n| format!("{n:0length$}"))).find(|key| !taken.contains_key(key)).unwrap_or_default()
}

fn drawing(map: &Map, keys: &[String], from_origin: bool) -> String {
    let drawn = map.territories.iter().zip(keys);
    let drawn: BTreeMap<_, _> =
        drawn.flat_map(|(at, key)| at.cells.iter().map(move |&cell| ((grid::row(cell), cell.0), key))).collect();
    let span = |of: fn(&(i16, i16)) -> i16| {
        let values = || drawn.keys().map(of);
        (if from_origin { 0 } else { values().min().unwrap_or(0) }, values().max().unwrap_or(0))
    };
    let ((top, bottom), (left, right)) = (span(|at| at.0), span(|at| at.1));
    let width = keys.iter().map(String::len).max().unwrap_or(1);
    let row = |row| {
        // Only an even column can be the first, since odd ones sit lower.
        let keys = (left & !1..=right).map(|column| drawn.get(&(row, column)).map_or(".", |key| key));
        format!("{}\n", keys.map(|key| format!("{key:width$} ")).collect::<String>().trim_end())
    };
    (top..=bottom).map(row).collect()
}

fn borders(map: &Map) -> String {
    let touching = Chart::new(&map.territories).borders().into_keys().map(|ends| ends.map(|id| TerritoryId(id as u16)));
    let joined = map.ids().flat_map(|id| map.neighbours(id).filter(move |&to| id < to).map(move |to| [id, to]));
    let mut lists = BTreeMap::<_, String>::new();
    for [a, b] in touching.chain(joined).collect::<BTreeSet<_>>() {
        let list = match map.border(a, b) {
            Some(BorderKind::Open) => continue,
            Some(BorderKind::River) => "rivers",
            Some(BorderKind::Mountain) => "mountains",
            Some(BorderKind::Pass) => "passes",
            Some(BorderKind::SeaRoute) => "sea-routes",
            Some(BorderKind::Strait) => "straits",
            None => "impassable",
        };
        *lists.entry(list).or_default() += &format!("  [{}, {}],\n", quoted(&map[a].name), quoted(&map[b].name));
    }
    lists.iter().map(|(name, pairs)| format!("{name} = [\n{pairs}]\n")).collect()
}
