//! Old World Builder's text: a title, `++ Sections [500 pts] ++`, and units with their options listed under them.

use super::{Entry, Found, counted, is_points, meanings, price};
use crate::engine::names::fold;
use crate::engine::roster::is_wizard;

/// What stands before `[120 pts]`, and the points.
fn priced(line: &str) -> Option<(&str, u32)> {
    line.match_indices('[').take(8).find_map(|(at, _)| {
        let inside = line[at + 1..].split_once(']')?.0.trim();
        let (figure, word) = inside.split_at(inside.find(char::is_alphabetic)?);
        let name = line[..at].trim_matches(|c: char| c.is_whitespace() || "+#*=-•".contains(c));
        Some((name, price(figure.trim()).filter(|_| is_points(word))?))
    })
}

fn is_section(line: &str) -> bool {
    line.starts_with(['+', '#'])
}

fn is_rule(line: &str, mark: char) -> bool {
    line.len() >= 3 && line.chars().all(|c| c == mark)
}

/// `None` if the text is not in this form.
pub(super) fn read(text: &str) -> Option<Found> {
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    if matches!(lines[..], [only] if only.starts_with("===") && priced(only).is_some()) {
        let fault = "The list has lost its line breaks. Paste it into the form that opens when you give no text.";
        return Some(Found { faults: vec![fault.into()], ..Found::default() });
    }
    // The title is between two rules, or else above the first section.
    let closed = lines.iter().enumerate().filter(|(_, line)| is_rule(line, '=')).nth(1).map(|(at, _)| at);
    let body = closed.or_else(|| lines.iter().position(|line| is_section(line) && priced(line).is_some()))?;
    let mut found = Found { stated: lines[..body].iter().find_map(|line| Some(priced(line)?.1)), ..Found::default() };
    let mut section = Vec::new();
    for (number, &line) in (1..).zip(&lines).skip(body).take_while(|(_, line)| !is_rule(line, '-')) {
        let is_option = line.starts_with(['-', '•', '(']) || line.starts_with("* ") || line.starts_with(". ");
        match (priced(line), found.entries.last_mut()) {
            _ if is_section(line) => section = meanings(line),
            (priced, Some(unit)) if is_option => {
                unit.words.extend(line.split(',').filter_map(option));
                // BattleScribe and New Recruit list a unit's models under it, each type with its price.
                let models = priced.filter(|_| !line.starts_with('-') && !unit.is_character());
                unit.models =
                    unit.models.max(models.map_or(1, |(name, _)| counted(name.trim_start_matches(['.', ' '])).0));
            }
            (Some((name, points)), _) => {
                let options = line.split_once("]:").into_iter().flat_map(|(_, options)| options.split(','));
                let words = section.iter().cloned().chain(options.filter_map(option)).collect();
                found.entries.push(unit(number, name, points, words));
            }
            (None, _) if line.split(|c: char| !c.is_alphabetic()).any(is_points) => {
                found.faults.push(format!("Line {number}: write its points in brackets, as in `Archers [90 pts]`."));
            }
            _ => {}
        }
    }
    Some(found).filter(|found| !found.entries.is_empty())
}

fn unit(line: usize, name: &str, points: u32, words: Vec<String>) -> Entry {
    let (models, name) = counted(name);
    Entry { place: format!("Line {line}"), name: name.into(), models, points, words }.alone_if_character()
}

/// The few options that the campaign's rules care about.
fn option(text: &str) -> Option<String> {
    let named = ["general", "scouts"].into_iter().find(|word| fold(text) == *word);
    named.or(is_wizard(text).then_some("wizard")).map(String::from)
}
