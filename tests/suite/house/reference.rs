//! Writes the JSON Schema and the reference of settings from the code: the types' shapes, their doc comments and the
//! built-in rulebooks. With `WARCOUNCIL_REWRITE=1` the files are brought up to date.

use std::fmt::Write;
use std::path::PathBuf;

use serde_json::{Map, Value, json};
use strum::IntoEnumIterator;
use warcouncil::internals::engine::mechanics::own::Trigger;
use warcouncil::internals::engine::rulebook::shape::{Field, Shape, shape};
use warcouncil::internals::engine::rulebook::{self, BUILT_IN, Rulebook};

fn path(file: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(file)
}

/// The doc comment of a type's field. Without a field it is the type's own, or else the opening of its file's.
fn comment(declared: &str, key: Option<&str>) -> String {
    let (module, name) = declared.trim_start_matches("warcouncil::").rsplit_once("::").unwrap();
    let files = [".rs", "/mod.rs"].map(|end| path(&format!("src/{}{end}", module.replace("::", "/"))));
    let source = files.iter().find_map(|file| std::fs::read_to_string(file).ok()).unwrap();
    let lines: Vec<_> = source.lines().map(str::trim).collect();
    let start = lines.iter().position(|line| line.contains(&format!("struct {name} {{"))).unwrap();
    let is_field = |line: &&str, key: &str| {
        let declares = line.split(':').next().and_then(|head| head.rsplit(' ').next()) == Some(&key.replace('-', "_"));
        !line.starts_with("///") && (declares || line.contains(&format!("rename = \"{key}\"")))
    };
    let body = || lines[start..].iter().take_while(|line| **line != "}");
    let Some(at) = key.map_or(Some(0), |key| body().position(|line| is_field(line, key))) else { return String::new() };
    let above = lines[..start + at].iter().rev().take_while(|line| line.starts_with("///") || line.starts_with("#["));
    let mut said: Vec<_> = above.filter_map(|line| line.strip_prefix("/// ")).collect();
    said.reverse();
    if said.is_empty() && key.is_none() {
        said.extend(lines.iter().map_while(|line| line.strip_prefix("//! ")));
    }
    said.join(" ")
}

fn fields(shape: &Shape) -> &[Field] {
    if let Shape::Record(_, fields) = shape { fields } else { &[] }
}

fn mechanics() -> &'static [Field] {
    fields(&fields(shape()).iter().find(|field| field.key == "mechanics").unwrap().shape)
}

fn about(owner: &str, field: &Field) -> String {
    match field.shape {
        Shape::Record(mechanic, _) if owner.ends_with("::Mechanics") => comment(mechanic, None),
        _ => comment(owner, Some(field.key)),
    }
}

/// A setting that takes less than its type holds says so, in a last sentence such as "It takes 3 to 7."
fn meaning_and_limits(about: &str) -> (&str, Option<&str>) {
    about.split_once(" It takes ").map_or((about, None), |(meaning, takes)| (meaning, takes.strip_suffix('.')))
}

/// Nothing is required, since a file may take any of it from the rulebook that it extends.
fn schema(shape: &Shape) -> Value {
    match shape {
        Shape::Switch => json!({ "type": "boolean" }),
        Shape::Number(range) => json!({ "type": "integer", "minimum": range.start(), "maximum": range.end() }),
        Shape::Text => json!({ "type": "string" }),
        Shape::Word(words) => json!({ "enum": words }),
        Shape::List(item, None) => json!({ "type": "array", "items": schema(item) }),
        Shape::List(item, Some(n)) => json!({ "type": "array", "items": schema(item), "minItems": n, "maxItems": n }),
        Shape::Map(key, value) => {
            json!({ "type": "object", "propertyNames": schema(key), "additionalProperties": schema(value) })
        }
        Shape::Record(owner, fields) => {
            let property = |field: &Field| {
                let (mut property, about) = (schema(&field.shape), about(owner, field));
                let limits = meaning_and_limits(&about).1.and_then(|takes| takes.split_once(" to "));
                if let Some((Ok(least), Ok(most))) = limits.map(|it| (it.0.parse::<u32>(), it.1.parse::<u32>())) {
                    (property["minimum"], property["maximum"]) = (least.into(), most.into());
                }
                if !about.is_empty() {
                    property["description"] = about.into();
                }
                (field.key.to_string(), property)
            };
            let properties: Map<_, _> = fields.iter().map(property).collect();
            json!({ "type": "object", "properties": properties, "additionalProperties": false })
        }
        Shape::Formula => json!({ "type": ["integer", "string", "array"], "items": { "type": "string" } }),
        Shape::Any => json!({}),
    }
}

fn whole_schema() -> String {
    let mut root = schema(shape());
    let list = |about: &str| json!({ "type": "array", "items": { "type": "string" }, "description": about });
    let properties = &mut root["properties"];
    properties["extends"] = json!({ "enum": Vec::from_iter(rulebook::extendable().map(|it| it.0)), "description": "The rulebook to start from." });
    let moments = json!({ "enum": Vec::from_iter(Trigger::iter().map(<&str>::from)) });
    let when = &mut properties["rules"]["items"]["properties"]["when"];
    *when = json!({ "anyOf": [moments, { "type": "array", "items": moments }], "description": when["description"] });
    properties["add"] = list("Mechanics to bring in with all that they use, as `post` or `post from supply-centers`.");
    properties["remove"] = list("Mechanics, or parts such as `topics.Fog`, to leave out.");
    let loans = list("Single parts of this rulebook, such as `tables.route`.");
    properties["borrow"] = json!({ "type": "object", "additionalProperties": loans });
    (root["$schema"], root["title"]) = ("http://json-schema.org/draft-07/schema#".into(), "warcouncil rulebook".into());
    // A line for each mechanic and section keeps the file short, and a change to it readable.
    fn written(value: &Value, depth: usize) -> String {
        let Some(entries) = value.as_object().filter(|_| value.to_string().len() > 100 && depth < 6) else {
            return value.to_string();
        };
        let indent = "  ".repeat(depth);
        let mut lines: Vec<_> =
            entries.iter().map(|(key, it)| format!("{indent}  {key:?}: {}", written(it, depth + 1))).collect();
        lines.sort();
        format!("{{\n{}\n{indent}}}", lines.join(",\n"))
    }
    written(&root, 0) + "\n"
}

fn kind(shape: &Shape, declared: &str) -> String {
    match shape {
        Shape::Switch => "true or false".into(),
        Shape::Number(_) if declared.contains("::Figure") => "points".into(),
        Shape::Number(range) => format!("{} to {}", range.start(), range.end()),
        Shape::Text if declared.contains("::Throw") => "dice".into(),
        Shape::Text => "text".into(),
        Shape::Word(words) => format!("one of {}", words.join(", ")),
        Shape::List(item, None) => format!("a list, each {}", kind(item, declared)),
        Shape::List(item, Some(length)) => format!("{length} entries, each {}", kind(item, declared)),
        Shape::Map(key, value) if matches!(**key, Shape::Text) => format!("by name, each {}", kind(value, declared)),
        Shape::Map(key, value) => format!("by {}: each {}", kind(key, ""), kind(value, declared)),
        Shape::Record(..) => "the settings below".into(),
        Shape::Formula => "a [formula](rule-language.md)".into(),
        Shape::Any => "see its meaning".into(),
    }
}

fn rows(page: &mut String, prefix: &str, shape: &Shape, example: Option<&toml::Value>) {
    match shape {
        Shape::List(item, _) => rows(page, prefix, item, example.and_then(|it| it.get(0))),
        Shape::Map(_, item) => {
            rows(page, &format!("{prefix}NAME."), item, example.and_then(|it| it.as_table()?.values().next()));
        }
        Shape::Record(owner, fields) => {
            for field in fields.iter().filter(|field| !(prefix.is_empty() && field.key == "mechanics")) {
                let example = example.and_then(|it| it.get(field.key));
                let short = |text: &String| text.len() <= 40 && !text.contains(['\n', '`']);
                let shown = example.map(ToString::to_string).filter(short).map(|text| format!("`{text}`"));
                let (key, about) = (field.key, about(owner, field));
                let (about, limits) = meaning_and_limits(&about);
                let kind = limits.map_or_else(|| kind(&field.shape, field.declared), String::from);
                writeln!(page, "| `{prefix}{key}` | {kind} | {} | {about} |", shown.unwrap_or_default()).unwrap();
                rows(page, &format!("{prefix}{key}."), &field.shape, example);
            }
        }
        _ => {}
    }
}

fn reference() -> String {
    let books: Vec<Rulebook> = BUILT_IN.iter().map(|it| it.1).chain(super::EXAMPLES).map(super::book).collect();
    let whole = |book: &Rulebook| toml::Value::try_from(book).unwrap();
    let head = |book: &Rulebook| format!("\n| setting | takes | in {} | meaning |\n|---|---|---|---|\n", book.name);
    let mut page = "# Settings\n\nEvery setting of a rulebook, for writing [house rules](house-rules.md). \
        \"Points\" are from 0 to \
        65535, and scale with the\ncampaign's. This page is generated from the code: `WARCOUNCIL_REWRITE=1 cargo test \
        house::reference` writes it again.\n\n## The rulebook\n"
        .to_string()
        + &head(&books[0]);
    rows(&mut page, "", shape(), Some(&whole(&books[0])));
    page +=
        "\n## Mechanics\n\nEach is a `[mechanics.NAME]` section. Within a stage of the turn they act in this order.\n";
    // No rulebook needs `house-tables` any more, and it is kept only for those that were stored with it.
    for Field { key, shape, .. } in mechanics().iter().filter(|field| field.key != "house-tables") {
        let users: Vec<_> = books.iter().filter(|book| book.mechanics.has(key)).collect();
        let (Shape::Record(declared, settings), Some(first)) = (shape, users.first()) else {
            panic!("no rulebook or example has the mechanic `{key}`")
        };
        let needs = rulebook::needs(first).into_iter().find(|it| it.name == *key).unwrap();
        writeln!(page, "\n### {key}\n\n{}\n", comment(declared, None)).unwrap();
        let names: Vec<_> = users.iter().map(|book| book.name.as_str()).filter(|name| !name.contains(' ')).collect();
        for (label, names) in [("In", &names[..]), ("Needs", &needs.mechanics), ("Not with", &needs.rivals)] {
            page.extend((!names.is_empty()).then(|| format!("- {label}: {}\n", names.join(", "))));
        }
        for (table, outcomes) in needs.tables {
            let outcomes = if outcomes.is_empty() { "any outcomes".into() } else { outcomes.join(", ") };
            writeln!(page, "- Rolls `{table}`: {outcomes}").unwrap();
        }
        if !settings.is_empty() {
            page += &head(first);
            rows(&mut page, "", shape, whole(first)["mechanics"].get(key));
        }
    }
    page
}

#[test]
fn the_schema_and_the_reference_are_current() {
    for (file, text) in [("config/rulebook.schema.json", whole_schema()), ("docs/settings.md", reference())] {
        if std::env::var_os("WARCOUNCIL_REWRITE").is_some() {
            std::fs::write(path(file), &text).unwrap();
        }
        let current = std::fs::read_to_string(path(file)).is_ok_and(|written| written == text);
        assert!(current, "{file} is out of date; run `WARCOUNCIL_REWRITE=1 cargo test house::reference`");
    }
}

/// A setting of no known shape would be neither bounded nor described.
#[test]
fn every_setting_has_a_shape() {
    assert!(!format!("{:?}", shape()).contains("Any"), "{:#?}", shape());
}
