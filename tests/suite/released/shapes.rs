//! A stored document's shape may only grow. A variant or a field that is removed, renamed or retyped, or a new field
//! with no default, needs an upgrade, which raises the document's version.
//!
//! Each shape is compared with that of each release, and with `tests/shapes`, which guards what has been added or
//! upgraded since. `ACCEPT_SHAPES=1 cargo test shapes` rewrites `tests/shapes`. Additions pass without it.

use std::collections::BTreeSet;
use std::path::Path;

use schemars::{JsonSchema, schema_for};
use serde_json::{Map, Value, json};
use warcouncil::internals::campaign::history::export::{self, Export};
use warcouncil::internals::campaign::post::mail::Address;
use warcouncil::internals::campaign::request::Command;
use warcouncil::internals::campaign::stored::decode::{Document, Record};
use warcouncil::internals::campaign::stored::progress::Checkpoint;
use warcouncil::internals::engine::dice::Roll;
use warcouncil::internals::engine::events::Event;
use warcouncil::internals::engine::map;
use warcouncil::internals::engine::orders::Sheet;
use warcouncil::internals::engine::rulebook::Rulebook;
use warcouncil::internals::engine::state::State;
use warcouncil::internals::engine::turn::Input;
use warcouncil::internals::present::control::Control;
use warcouncil::internals::present::message::Message;

/// Every stored document's name, version and schema.
pub fn documents() -> Vec<(&'static str, u32, Value)> {
    fn of<T: Document + JsonSchema>() -> (&'static str, u32, Value) {
        (T::NAME, T::VERSION, schema_for!(T).into())
    }
    vec![
        of::<Record>(),
        of::<State>(),
        of::<Checkpoint>(),
        of::<Option<Input>>(),
        of::<Vec<Event>>(),
        of::<Vec<Roll>>(),
        of::<Sheet>(),
        of::<map::Map>(),
        of::<Address>(),
        of::<Message>(),
        of::<Command>(),
        ("export", export::VERSION, schema_for!(Export).into()),
        ("rulebook", 1, schema_for!(Rulebook).into()),
        ("control", 1, schema_for!(Control).into()),
    ]
}

/// A schema's list under one of its keywords.
pub fn listed<'a>(schema: &'a Value, keyword: &str) -> &'a [Value] {
    schema[keyword].as_array().map_or(&[], Vec::as_slice)
}

pub fn named<'a>(schema: &'a Value, keyword: &str) -> impl Iterator<Item = (&'a String, &'a Value)> + use<'a> {
    schema[keyword].as_object().into_iter().flat_map(Map::iter)
}

pub fn alternatives(schema: &Value) -> impl Iterator<Item = &Value> {
    ["oneOf", "anyOf", "allOf"].into_iter().flat_map(|keyword| listed(schema, keyword))
}

pub fn constants(schema: &Value) -> impl Iterator<Item = &Value> {
    listed(schema, "enum").iter().chain(schema.get("const"))
}

/// What the values of a map look like.
pub fn entries(schema: &Value) -> impl Iterator<Item = &Value> {
    let any_key = schema.get("additionalProperties").filter(|it| it.is_object());
    named(schema, "patternProperties").map(|(_, it)| it).chain(any_key)
}

/// Whether it is an enum's variant with data: an object whose one key is the variant's name.
pub fn is_variant(schema: &Value) -> bool {
    schema["additionalProperties"] == false && named(schema, "properties").count() == 1 && schema["required"].is_array()
}

/// A line for each thing that may stand at each path, such as `.world.forces.*.points: uint32`. The names of Rust's
/// types and their comments are left out, since they are not stored.
fn outline(root: &Value) -> BTreeSet<String> {
    fn walk<'a>(root: &'a Value, schema: &'a Value, path: &str, within: &[&'a str], lines: &mut BTreeSet<String>) {
        let mut say = |what: &str| lines.extend([format!("{path}: {what}")]);
        let kinds = schema["type"].as_str().into_iter().chain(listed(schema, "type").iter().filter_map(Value::as_str));
        constants(schema).for_each(|constant| say(&constant.to_string()));
        for kind in kinds.filter(|_| constants(schema).next().is_none() && !is_variant(schema)) {
            match (kind, listed(schema, "prefixItems").len()) {
                ("array", length @ 1..) => say(&format!("tuple of {length}")),
                ("integer" | "string", _) => say(schema["format"].as_str().unwrap_or(kind)),
                _ => say(kind),
            }
        }
        if let Some(to) = schema["$ref"].as_str().filter(|to| !within.contains(to)) {
            walk(root, root.pointer(&to[1..]).unwrap(), path, &[within, &[to]].concat(), lines);
        }
        alternatives(schema).for_each(|it| walk(root, it, path, within, lines));
        for (name, field) in named(schema, "properties") {
            if !is_variant(schema) && listed(schema, "required").contains(&json!(name)) {
                lines.insert(format!("{path}.{name}: required"));
            }
            walk(root, field, &format!("{path}.{name}"), within, lines);
        }
        for (place, item) in listed(schema, "prefixItems").iter().enumerate() {
            walk(root, item, &format!("{path}.{place}"), within, lines);
        }
        entries(schema).chain(schema.get("items")).for_each(|it| walk(root, it, &format!("{path}.*"), within, lines));
    }
    let mut lines = BTreeSet::new();
    walk(root, root, "", &["#"], &mut lines);
    lines
}

/// Why documents of the old shape would not be read whole as the new.
fn breaks(old: &BTreeSet<String>, new: &BTreeSet<String>) -> Vec<String> {
    const WIDENINGS: [&[&str]; 2] =
        [&["uint8", "uint16", "uint32", "uint", "uint64"], &["int8", "int16", "int32", "int64"]];
    let is_widened = |line: &str| {
        let (path, kind) = line.split_once(": ").unwrap();
        let mut wider = WIDENINGS.iter().flat_map(|kinds| kinds.iter().skip_while(|it| **it != kind));
        wider.any(|kind| new.contains(&format!("{path}: {kind}")))
    };
    let gone = old.difference(new).filter(|line| !line.ends_with(": required") && !is_widened(line));
    let demanded = new
        .difference(old)
        .filter_map(|line| line.strip_suffix(": required"))
        .filter(|field| field.rsplit_once('.').is_some_and(|(owner, _)| old.contains(&format!("{owner}: object"))));
    gone.map(|line| format!("{line} is gone")).chain(demanded.map(|field| format!("{field} needs a default"))).collect()
}

#[test]
fn no_released_shape_changes_without_an_upgrade() {
    let mut faults = Vec::new();
    for released in super::of_each_release("schemas.json.gz") {
        // After an upgrade, the released documents themselves are the guard.
        for (name, _, schema) in documents().into_iter().filter(|it| released[it.0]["version"] == it.1) {
            let found = breaks(&outline(&released[name]["schema"]), &outline(&schema));
            faults.extend(found.into_iter().map(|fault| format!("{name}{fault}")));
        }
    }
    assert!(faults.is_empty(), "What users have stored would not open. Undo this, or add an upgrade: {faults:#?}");
}

#[test]
fn no_accepted_shape_changes_unnoticed() {
    let (folder, mut faults) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/shapes"), Vec::new());
    for (name, version, schema) in documents() {
        let (path, mut lines) = (folder.join(format!("{name}.txt")), outline(&schema));
        lines.insert(format!("#version: {version}"));
        if std::env::var_os("ACCEPT_SHAPES").is_some() {
            std::fs::write(&path, lines.iter().map(|line| format!("{line}\n")).collect::<String>()).unwrap();
        }
        let accepted = std::fs::read_to_string(path).unwrap().lines().map(String::from).collect();
        faults.extend(breaks(&accepted, &lines).into_iter().map(|fault| format!("{name}{fault}")));
    }
    assert!(
        faults.is_empty(),
        "A stored shape has changed. If there is an upgrade, or no release has stored it, run \
         `ACCEPT_SHAPES=1 cargo test shapes`: {faults:#?}"
    );
}

#[test]
#[allow(dead_code, reason = "only the types' schemas are used")]
fn only_additions_pass() {
    macro_rules! shape {
        ($($variants:tt)*) => {{
            #[derive(JsonSchema)]
            enum Fact { $($variants)* }
            outline(&schema_for!(Vec<Fact>).into())
        }};
    }
    let old = shape!(Held, Moved { to: u8 }, Met(u8, u8));
    let grown =
        shape!(Held, Fled, Moved { to: u16, by: Option<u8>, #[serde(default)] far: bool }, Met(u8, u8), Won { by: u8 });
    assert_eq!(breaks(&old, &grown), [""; 0]);
    for (new, fault) in [
        (shape!(Stayed, Moved { to: u8 }, Met(u8, u8)), r#".*: "Held" is gone"#),
        (shape!(Held, Moved { into: Option<u8> }, Met(u8, u8)), ".*.Moved.to: uint8 is gone"),
        (shape!(Held, Moved { to: String }, Met(u8, u8)), ".*.Moved.to: uint8 is gone"),
        (shape!(Held, Moved { to: u8, by: u8 }, Met(u8, u8)), ".*.Moved.by needs a default"),
        (shape!(Held, Moved { to: u8 }, Met(u8, u8, u8)), ".*.Met: tuple of 2 is gone"),
    ] {
        assert_eq!(breaks(&old, &new), [fault]);
    }
}
