//! Splits `force:1st Banner to:C4` into values, for command options and the fields of a modal.

use super::{Refused, listing};
use crate::practice::quoting;

/// Reads `name:value` pairs, and returns each value with the index of its field. A field may have several names, of
/// which the first is the one to show. A value runs to the next name, unless it is quoted. Text before any name goes to
/// the first field.
pub fn split(line: &str, fields: &[Vec<String>], owner: &str) -> Result<Vec<(usize, String)>, Refused> {
    let mut values: Vec<(usize, String)> = Vec::new();
    let mut rest = line.trim();
    while !rest.is_empty() {
        let (field, after) = match name_at(rest, fields) {
            Some(found) => found,
            None if values.is_empty() && !fields.is_empty() && !looks_named(rest) => (0, rest),
            None => {
                let word = rest.split_whitespace().next().unwrap_or_default();
                let known = listing(fields.iter().filter_map(|names| names.first()).map(|name| format!("{name}:")));
                return Err(Refused::Mistyped(format!("{owner} does not take {word:?}; it takes {known}")));
            }
        };
        if values.iter().any(|(earlier, _)| *earlier == field) {
            let name = rest[..rest.len() - after.len()].trim();
            return Err(Refused::Mistyped(format!("{name} is given twice; quote the value if it is part of one")));
        }
        let (value, after) = value_at(after, fields);
        values.push((field, value));
        rest = after.trim_start();
    }
    Ok(values)
}

/// The field whose `name:` starts `text`, and what follows the colon.
fn name_at<'a>(text: &'a str, fields: &[Vec<String>]) -> Option<(usize, &'a str)> {
    fields.iter().enumerate().find_map(|(field, names)| {
        names.iter().find_map(|name| {
            let (start, rest) = text.split_at_checked(name.len())?;
            Some((field, rest.strip_prefix(':').filter(|_| start.eq_ignore_ascii_case(name))?))
        })
    })
}

/// A misspelt `name:` must not be taken for a value, but `20:00` is one.
fn looks_named(text: &str) -> bool {
    text.split_once(':').is_some_and(|(name, _)| name.chars().all(|c| c.is_alphabetic() || "-_".contains(c)))
}

fn value_at<'a>(text: &'a str, fields: &[Vec<String>]) -> (String, &'a str) {
    if let Some((value, after)) = quoting::leading(text.trim_start())
        && (after.trim().is_empty() || looks_named(after.trim_start()) || name_at(after.trim_start(), fields).is_some())
    {
        return (value, after);
    }
    let mut gaps = text.char_indices().filter(|(_, c)| c.is_whitespace()).map(|(at, _)| at);
    let end = gaps.find(|at| name_at(text[*at..].trim_start(), fields).is_some()).unwrap_or(text.len());
    (text[..end].trim().into(), &text[end..])
}
