//! Every variant and field that a release could store, each in a document that is read whole. Those of 0.1.0 came from
//! games, so they are worded and played on from too.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;
use warcouncil::internals::campaign::post::mail::Address;
use warcouncil::internals::campaign::request::Command;
use warcouncil::internals::campaign::stored::decode::{Document, Record, decode, encode};
use warcouncil::internals::campaign::stored::progress::Checkpoint;
use warcouncil::internals::engine::dice::{Roll, Secret};
use warcouncil::internals::engine::events::Event;
use warcouncil::internals::engine::map::Map;
use warcouncil::internals::engine::orders::Sheet;
use warcouncil::internals::engine::rulebook::{Rulebook, Rules};
use warcouncil::internals::engine::state::{Phase, State};
use warcouncil::internals::engine::turn::{Input, advance};
use warcouncil::internals::engine::view::View;
use warcouncil::internals::present::Voice;
use warcouncil::internals::present::control::Control;
use warcouncil::internals::present::message::Message;

use super::shapes::{alternatives, constants, documents, entries, is_variant, listed, named};
use super::{harvest, of_each_release, text};

/// Whether all that is in `old` is in `new` too. What is empty may be left out.
fn keeps(new: &Value, old: &Value) -> bool {
    match old {
        Value::Object(old) => old.iter().all(|(key, old)| keeps(&new[key], old)),
        Value::Array(old) => old.iter().enumerate().all(|(place, old)| keeps(&new[place], old)),
        _ => new == old,
    }
}

/// Rulebooks and exports are kept as whole files, and are not sampled part by part.
pub const KEPT_WHOLE: [&str; 2] = ["rulebook", "export"];

fn read<T: Document + Serialize>(stored: &Value) -> T {
    let document = decode(text(stored)).unwrap_or_else(|error| panic!("{error}: {stored}"));
    assert_whole(T::VERSION, &encode(&document), text(stored));
    document
}

/// Unless the document has been upgraded, nothing of it may be dropped.
fn assert_whole(version: u32, new: &str, old: &str) {
    let [new, old]: [Value; 2] = [new, old].map(|it| serde_json::from_str(it).unwrap());
    assert!(old["version"].as_u64().unwrap_or(1) < version.into() || keeps(&new, &old), "part of this is lost: {old}");
}

/// A document as it is written again after being read.
pub fn rewritten(kind: &str, stored: &str) -> String {
    fn again<T: Document + Serialize>(stored: &str) -> String {
        let document: T = decode(stored).unwrap_or_else(|_| {
            panic!("{}: {stored}", serde_json::from_str::<T>(stored).err().map(|it| it.to_string()).unwrap_or_default())
        });
        encode(&document)
    }
    match kind {
        "address" => again::<Address>(stored),
        "checkpoint" => again::<Checkpoint>(stored),
        "command" => again::<Command>(stored),
        "control" => Control::from_id(stored).expect(stored).id(),
        "events" => again::<Vec<Event>>(stored),
        "input" => again::<Option<Input>>(stored),
        "map" => again::<Map>(stored),
        "message" => again::<Message>(stored),
        "record" => again::<Record>(stored),
        "rolls" => again::<Vec<Roll>>(stored),
        "sheet" => again::<Sheet>(stored),
        "state" => again::<State>(stored),
        _ => panic!("what is a {kind}?"),
    }
}

fn is_filled_in(words: &str) -> bool {
    !words.trim().is_empty() && !words.contains(['{', '}'])
}

#[test]
fn every_step_is_read_worded_and_played_on_from() {
    let steps = harvest("steps.json.gz");
    let books: Vec<_> = listed(&steps, "rulebooks").iter().map(|it| Rulebook::stored(text(it)).unwrap()).collect();
    for step in listed(&steps, "steps") {
        println!("{}", step["from"]);
        let book = books[step["rulebook"].as_u64().unwrap() as usize].clone();
        let mut rules = Rules::new(book, read(&step["map"]), &serde_json::from_str(text(&step["variant"])).unwrap());
        rules.upkeep = step["upkeep"] == true;
        let mut state: State = read(&step["state"]);
        read::<Option<Input>>(&step["input"]);
        read::<Vec<Roll>>(&step["rolls"]);

        let events: Vec<Event> = read(&step["events"]);
        for reader in state.world.realm_ids().map(Some).chain([None]) {
            let view = View::of(&rules, &state, reader);
            let voice = Voice::new(&rules, &view);
            let news = events.iter().filter(|event| event.to == reader).filter_map(|event| voice.fact(&event.fact));
            let questions = view.decisions.iter().map(|asked| voice.question(asked));
            for words in news.chain(questions).chain(view.open_battles().map(|battle| voice.brief(battle))) {
                assert!(is_filled_in(&words), "{words:?}");
            }
        }

        let turn = state.turn;
        for round in 0.. {
            let input = match state.phase() {
                Phase::Over => break,
                _ if state.turn > turn => break,
                Phase::Orders => Input::Close([].into()),
                _ => Input::Expire,
            };
            assert!(round < 30, "turn {turn} does not end");
            state = advance(&rules, state, &input, &Secret::from_seed(1)).unwrap().state;
        }
    }
}

#[test]
fn every_other_document_is_read_whole() {
    for samples in of_each_release("documents.json.gz") {
        for (kind, version, _) in documents() {
            for stored in listed(&samples, kind).iter().map(text) {
                assert_whole(version, &rewritten(kind, stored), stored);
            }
        }
    }
}

pub fn all_parts(kind: &str, schema: &Value) -> BTreeSet<String> {
    let mut all = BTreeSet::new();
    parts(schema, kind, &mut all);
    named(schema, "$defs").for_each(|(name, it)| parts(it, name, &mut all));
    all
}

/// Names every variant and field of a schema, as `Fact.Moved.to`.
fn parts(schema: &Value, owner: &str, found: &mut BTreeSet<String>) {
    found.extend(constants(schema).filter_map(Value::as_str).map(|name| format!("{owner}.{name}")));
    for (name, field) in named(schema, "properties") {
        found.insert(format!("{owner}.{name}"));
        parts(field, &format!("{owner}.{name}"), found);
    }
    let inner = alternatives(schema).chain(listed(schema, "prefixItems")).chain(entries(schema));
    inner.chain(schema.get("items")).for_each(|it| parts(it, owner, found));
}

/// Names those that a value has. A field counts only if there is something in it.
pub fn used(root: &Value, schema: &Value, value: &Value, owner: &str, found: &mut BTreeSet<String>) {
    if let Some(name) = schema["$ref"].as_str().and_then(|to| to.strip_prefix("#/$defs/")) {
        used(root, &root["$defs"][name], value, name, found);
    }
    alternatives(schema).for_each(|it| used(root, it, value, owner, found));
    match value {
        Value::String(name) if constants(schema).any(|it| it == value) => _ = found.insert(format!("{owner}.{name}")),
        Value::Array(items) => {
            let schemas = listed(schema, "prefixItems").iter().chain(schema.get("items").into_iter().cycle());
            schemas.zip(items).for_each(|(schema, item)| used(root, schema, item, owner, found));
        }
        Value::Object(fields) => {
            for (name, value) in fields {
                entries(schema).for_each(|it| used(root, it, value, owner, found));
                let Some(field) = schema["properties"].get(name) else { continue };
                let is_empty = value.is_null()
                    || value.as_array().is_some_and(Vec::is_empty)
                    || value.as_object().is_some_and(|it| it.is_empty());
                found.extend((is_variant(schema) || !is_empty).then(|| format!("{owner}.{name}")));
                used(root, field, value, &format!("{owner}.{name}"), found);
            }
        }
        _ => {}
    }
}

#[test]
fn the_documents_hold_every_variant_and_field_of_the_released_schemas() {
    // Only 0.1.0 has steps.
    let steps = [harvest("steps.json.gz")].into_iter().chain(std::iter::repeat(Value::Null));
    let [schemas, others] = ["schemas.json.gz", "documents.json.gz"].map(of_each_release);
    for ((schemas, others), steps) in schemas.into_iter().zip(others).zip(steps) {
        let (mut all, mut held) = (BTreeSet::new(), BTreeSet::new());
        for (kind, released) in schemas.as_object().unwrap().iter().filter(|it| !KEPT_WHOLE.contains(&&**it.0)) {
            let schema = &released["schema"];
            all.extend(all_parts(kind, schema));
            let of_steps = listed(&steps, "steps").iter().filter_map(|step| step.get(kind)?.as_str());
            for stored in of_steps.chain(listed(&others, kind).iter().map(text)) {
                used(schema, schema, &serde_json::from_str(stored).unwrap(), kind, &mut held);
            }
        }
        assert!(all.iter().filter(|part| part.contains("Fact.") && part.matches('.').count() == 1).count() >= 150);
        assert_eq!(Vec::from_iter(all.difference(&held)), [""; 0]);
    }
}
