//! How one rulebook differs from another, for the announcement and for `/rules`.

use std::collections::BTreeSet;

use toml::{Table, Value};

use super::source::join;
use super::{Rulebook, Topic};
use crate::engine::mechanics::MechanicId;

/// The topic that lists a club's changes.
pub const HOUSE_RULES: &str = "House rules";
const MOST_LISTED: usize = 30;

/// A line for each difference.
pub fn changes(old: &Rulebook, new: &Rulebook) -> Vec<String> {
    let table = |book: &Rulebook| {
        let mut table = Table::try_from(book).unwrap_or_default();
        table.retain(|key, _| !["name", "about", "credit", "topics"].contains(&key));
        if let Some(Value::Table(mechanics)) = table.get_mut("mechanics") {
            mechanics.remove(MechanicId::HouseTables.name());
        }
        // Rules go by their names, as counters and actions do.
        let named = book.rules.iter().filter_map(|rule| Some((rule.name.clone(), Value::try_from(rule).ok()?)));
        table.insert("rules".into(), Value::Table(named.collect()));
        for section in ["counters", "places", "actions"] {
            table.entry(section).or_insert(Table::new().into());
        }
        Value::Table(table)
    };
    let mut lines = Vec::new();
    compare("", Some(&table(old)), Some(&table(new)), &mut lines);
    let written = new.topics.iter().filter(|topic| topic.title != HOUSE_RULES && !old.topics.contains(topic));
    lines.extend(written.map(|topic| format!("Read `/rules {}`.", topic.title)));
    if lines.len() > MOST_LISTED {
        let more = lines.split_off(MOST_LISTED - 1).len();
        lines.push(format!("And {more} more changes."));
    }
    lines
}

fn compare(path: &str, old: Option<&Value>, new: Option<&Value>, lines: &mut Vec<String>) {
    let name = match path.split_once('.') {
        Some(("mechanics", setting)) if setting.contains('.') => format!("`{setting}`"),
        Some(("mechanics", name)) => format!("The mechanic `{name}`"),
        Some(("tables", name)) => format!("The table `{name}`"),
        Some((section @ ("rules" | "actions" | "counters" | "places"), name)) => {
            format!("The {} `{name}`", section.trim_end_matches('s'))
        }
        Some(("options", name)) if new.is_none() => format!("The switch for `{name}`"),
        _ => format!("`{path}`"),
    };
    let is_whole = ["tables.", "rules.", "actions.", "counters.", "places."].iter().any(|it| path.starts_with(it));
    let is_secret = |value: &Value| value.get("secret") == Some(&Value::Boolean(true));
    let short = |value: &Value| Some(super::tame(&value.to_string())).filter(|it| it.len() <= 40 && !is_secret(value));
    lines.push(match (old, new) {
        _ if old == new => return,
        (Some(Value::Table(old)), Some(Value::Table(new))) if !is_whole => {
            let keys: BTreeSet<_> = old.keys().chain(new.keys()).collect();
            return keys.into_iter().for_each(|key| compare(&join(path, key), old.get(key), new.get(key), lines));
        }
        // These come and go with their mechanics.
        (None, _) | (_, None) if ["texts.", "orders.", "decrees."].iter().any(|it| path.starts_with(it)) => return,
        (None, Some(new)) if new.is_integer() || path == "sizes" => format!("{name} is {new}."),
        (None, _) => format!("{name} is added."),
        (_, None) => format!("{name} is removed."),
        (Some(old), Some(new)) => match short(old).zip(short(new)) {
            Some((old, new)) => format!("{name} is {new}, in place of {old}."),
            None => format!("{name} is changed."),
        },
    });
}

/// Inherited topics may spell out a figure that has changed, so a topic of its own lists every change.
pub(super) fn write_up(base: &Rulebook, book: &mut Rulebook) {
    let listed: String = changes(base, book).iter().map(|line| format!("\n- {line}")).collect();
    let text = format!("These changes to `{}` come before anything that another topic says.{listed}", base.name);
    let own = book.tables.iter().filter(|(name, table)| base.tables.get(*name) != Some(table));
    let tables: Vec<_> = own.map(|(name, _)| name.clone()).collect();
    match book.topics.iter_mut().find(|topic| topic.title == HOUSE_RULES) {
        Some(topic) => (topic.text, topic.tables) = (format!("{}\n{text}", topic.text), tables),
        None if listed.is_empty() => {}
        None => book.topics.insert(0, Topic { title: HOUSE_RULES.into(), mechanic: None, text, tables }),
    }
}

/// What cannot change under a campaign that has begun.
pub fn fixed_in_play(old: &Rulebook, new: &Rulebook) -> Vec<String> {
    let settings = [
        ("map", old.map != new.map),
        ("points", old.points != new.points),
        ("force", old.force != new.force),
        ("teams", old.teams != new.teams),
        ("sizes", old.sizes.first() != new.sizes.first()),
    ];
    let settings = settings.into_iter().filter(|it| it.1).map(|(key, _)| format!("`{key}` is settled at the start"));
    let names = |book: &Rulebook| book.mechanics.specs().map(|(id, _)| id.name()).collect::<BTreeSet<_>>();
    let specs = old.mechanics.specs().chain(new.mechanics.specs());
    let detachable: BTreeSet<_> = specs.filter(|(_, spec)| spec.detachable).map(|(id, _)| id.name()).collect();
    let loose = |name: &str| detachable.contains(name) || old.options.contains_key(name);
    let (before, after) = (names(old), names(new));
    let optional = new.options.keys().map(String::as_str).filter(|name| before.contains(name));
    let firm = before.symmetric_difference(&after).copied().chain(optional).filter(|name| !loose(name));
    let firm = firm.map(|name| format!("`{name}` can be added or removed only before the start"));
    let moved = new.places.iter().filter(|(name, now)| {
        old.places.get(*name).is_some_and(|was| (&was.at, &was.count, &was.among) != (&now.at, &now.count, &now.among))
    });
    // A counter with `per` stores only the values that differ from its start.
    let restarted = new
        .counters
        .iter()
        .filter(|(name, now)| old.counters.get(*name).is_some_and(|was| was.per.is_some() && was.start != now.start));
    let on_the_map = moved.map(|(name, _)| name).chain(restarted.map(|(name, _)| name));
    let on_the_map = on_the_map.map(|name| {
        format!("`{name}` is on the map already; put its first values back, and change it from `/campaign manage`")
    });
    settings.chain(firm).chain(on_the_map).collect()
}
