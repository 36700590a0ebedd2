//! Makes a release's samples of every stored shape. Each is built from its schema, and then read and written again by
//! the release's own types, so that it is just what the release would store.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Map, Value, json};

use super::documents::{KEPT_WHOLE, all_parts, rewritten, used};
use super::shapes::{alternatives, constants, documents, entries, listed, named};

/// Deeper than any shape goes, unless it holds itself.
const DEEPEST: usize = 40;
const MOST_TRIES: usize = 200_000;

struct Sampler<'a> {
    root: &'a Value,
    /// How often each choice in the schema has been met, by its address. Its alternatives are taken in rotation.
    visits: BTreeMap<*const Value, usize>,
}

impl Sampler<'_> {
    fn next_of<'v>(&mut self, choice: &Value, among: Vec<&'v Value>) -> Option<&'v Value> {
        let visits = self.visits.entry(choice).or_default();
        *visits += 1;
        among.get(*visits % among.len().max(1)).copied()
    }

    /// Every field is filled in. `name` is that of the nearest type or field.
    fn sample(&mut self, schema: &Value, name: &str, depth: usize) -> Value {
        if let Some(to) = schema["$ref"].as_str() {
            return self.sample(self.root.pointer(&to[1..]).unwrap(), to.rsplit('/').next().unwrap(), depth + 1);
        } else if let Some(constant) = self.next_of(&schema["enum"], constants(schema).collect()) {
            return constant.clone();
        }
        let real = alternatives(schema).filter(|it| it["type"] != "null").collect();
        let chosen = self.next_of(schema, real).map(|it| self.sample(it, name, depth + 1));
        let mut inner = |schema, name| self.sample(schema, name, depth + 1);
        match schema["type"].as_str().or_else(|| listed(schema, "type").first()?.as_str()) {
            Some("object") => {
                let mut fields = chosen.and_then(|it| it.as_object().cloned()).unwrap_or_default();
                fields.extend(named(schema, "properties").map(|(field, it)| (field.clone(), inner(it, field))));
                let key = match name {
                    _ if schema.get("patternProperties").is_some() => "1",
                    "tallies" => "l1",
                    "moved" => text_for("date"),
                    "conditions" => "defeated",
                    "raised" => "banner",
                    _ => "1b1",
                };
                fields.extend(entries(schema).filter(|_| depth < DEEPEST).map(|it| (key.into(), inner(it, name))));
                fields.into()
            }
            Some("array") => {
                let length = schema["minItems"].as_u64().unwrap_or((depth < DEEPEST).into()) as usize;
                let items = listed(schema, "prefixItems").iter().chain(schema.get("items").into_iter().cycle());
                items.take(length).map(|it| inner(it, name)).collect()
            }
            Some("string") => text_for(schema["format"].as_str().unwrap_or(name)).into(),
            Some("boolean") => true.into(),
            Some("integer") => 1.into(),
            _ => chosen.unwrap_or_default(),
        }
    }
}

/// A text for a format, a type or a field.
fn text_for(name: &str) -> &'static str {
    match name {
        "date-time" => "2026-01-05T12:00:00Z",
        "partial-date-time" => "2026-01-05T19:00:00",
        "date" => "2026-01-05",
        "partial-time" => "19:00:00",
        "ForceId" => "1b1",
        "Holder" => "l1/t1",
        "Throw" => "2d6",
        "Zone" => "Europe/London",
        // It will do as a secret or a file's bytes, as well as for any words.
        _ => "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef",
    }
}

/// Documents of one kind, each of which holds a variant or a field that those before it lack.
fn cover(kind: &str, version: u32, schema: &Value) -> Vec<String> {
    let (mut sampler, mut lacking) = (Sampler { root: schema, visits: BTreeMap::new() }, all_parts(kind, schema));
    let mut kept = Vec::new();
    for _ in 0..MOST_TRIES {
        let mut sample = sampler.sample(schema, kind, 0);
        sample.get_mut("version").into_iter().for_each(|stated| *stated = version.into());
        let (stored, mut held) = (rewritten(kind, &sample.to_string()), BTreeSet::new());
        used(schema, schema, &serde_json::from_str(&stored).unwrap(), kind, &mut held);
        if kept.is_empty() || held.iter().any(|part| lacking.contains(part)) {
            lacking.retain(|part| !held.contains(part));
            kept.push(stored);
        }
        if lacking.is_empty() {
            return kept;
        }
    }
    panic!("no sample of a {kind} has {lacking:?}");
}

pub fn store(folder: &Path) {
    let (mut schemas, mut samples) = (Map::new(), Map::new());
    for (kind, version, schema) in documents() {
        if !KEPT_WHOLE.contains(&kind) {
            samples.insert(kind.into(), cover(kind, version, &schema).into());
        }
        schemas.insert(kind.into(), json!({ "version": version, "schema": schema }));
    }
    for (name, contents) in [("schemas.json.gz", schemas), ("documents.json.gz", samples)] {
        let mut file = GzEncoder::new(std::fs::File::create(folder.join(name)).unwrap(), Compression::best());
        std::io::Write::write_all(&mut file, Value::from(contents).to_string().as_bytes()).unwrap();
        file.finish().unwrap();
    }
}
