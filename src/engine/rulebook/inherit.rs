//! A rulebook that `extends` a built-in one, or that has to `borrow` a few of its parts.

use toml::{Table, Value};

use super::built_in;

/// The whole of a rulebook, or `None` if its text stands alone. No built-in rulebook leads back to itself.
pub(super) fn resolve(text: &str) -> Result<Option<Table>, String> {
    let mut own: Table = text.parse().map_err(|error: toml::de::Error| error.to_string())?;
    let (extends, borrow) = (own.remove("extends"), own.remove("borrow"));
    if extends.is_none() && borrow.is_none() {
        return Ok(None);
    }
    let mut whole = match extends {
        Some(Value::String(name)) => lender(&name)?,
        Some(_) => return Err("`extends` takes a rulebook's name, in quotes".into()),
        None => Table::new(),
    };
    let shape = |_| "[borrow] takes a list for each rulebook, such as banners = [\"tables.route\"]".to_string();
    let loans: std::collections::BTreeMap<String, Vec<String>> =
        borrow.map_or(Ok(Default::default()), Value::try_into).map_err(shape)?;
    let mut topics = Vec::new();
    for (name, paths) in loans {
        let book = lender(&name)?;
        for path in paths {
            let missing = || format!("[borrow]: `{name}` has no `{path}`");
            let (section, key) = path.split_once('.').ok_or_else(missing)?;
            let titled = |topic: &&Value| topic.get("title").and_then(Value::as_str) == Some(key);
            match book.get(section).ok_or_else(missing)? {
                Value::Array(pages) => topics.push(pages.iter().find(titled).ok_or_else(missing)?.clone()),
                parts => {
                    let part = Table::from_iter([(key.into(), parts.get(key).ok_or_else(missing)?.clone())]);
                    merge(&mut whole, Table::from_iter([(section.into(), part.into())]));
                }
            }
        }
    }
    merge(&mut whole, own);
    if let Value::Array(pages) = whole.entry("topics").or_insert(Value::Array(Vec::new())) {
        pages.extend(topics);
    }
    Ok(Some(whole))
}

fn lender(name: &str) -> Result<Table, String> {
    let (_, text) = built_in(name).map_err(|miss| miss.explain("rulebook"))?;
    resolve(text)?.map_or_else(|| text.parse().map_err(|error: toml::de::Error| error.to_string()), Ok)
}

/// Tables are merged key by key. Anything else, a list included, is replaced.
fn merge(base: &mut Table, over: Table) {
    for (key, value) in over {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(inner)), Value::Table(value)) => merge(inner, value),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}
