//! What each of a rulebook's mechanics asks of the rest, for `check` to print and the reference to list.

use super::Rulebook;

#[cfg_attr(not(feature = "internals"), allow(dead_code))]
pub struct Needs {
    pub name: &'static str,
    pub mechanics: &'static [&'static str],
    pub rivals: &'static [&'static str],
    /// Each with the outcomes that it understands. With none listed, any will do.
    pub tables: Vec<(String, Vec<String>)>,
}

pub fn needs(book: &Rulebook) -> Vec<Needs> {
    let all = book.mechanics.named().map(|(name, mechanic)| Needs {
        name,
        mechanics: mechanic.needs(),
        rivals: mechanic.excludes(),
        tables: mechanic.tables().into_iter().map(|table| (table.name, table.outcomes)).collect(),
    });
    all.collect()
}
