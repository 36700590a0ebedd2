//! Matching what people type to the names of things.

/// A name without its letter case, accents, spaces or punctuation.
pub fn fold(name: &str) -> String {
    deunicode::deunicode(name).chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

/// Nothing has the name that was typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Miss {
    pub typed: String,
    pub nearest: Option<String>,
}

/// The item with this name. An item may be listed under several.
pub fn find<T, N: AsRef<str>>(typed: &str, named: impl IntoIterator<Item = (N, T)>) -> Result<T, Miss> {
    const ALIKE: f64 = 0.75;
    let wanted = fold(typed);
    let mut nearest: Option<(f64, String)> = None;
    for (name, item) in named {
        let folded = fold(name.as_ref());
        if folded == wanted {
            return Ok(item);
        }
        let likeness = strsim::jaro_winkler(&folded, &wanted);
        if likeness > nearest.as_ref().map_or(ALIKE, |(best, _)| *best) {
            nearest = Some((likeness, name.as_ref().into()));
        }
    }
    Err(Miss { typed: typed.trim().into(), nearest: nearest.map(|(_, name)| name) })
}

impl Miss {
    /// For files and the terminal, where a name needs no escaping.
    pub fn explain(&self, what: &str) -> String {
        let hint = self.nearest.as_ref().map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
        format!("there is no {what} `{}`{hint}", self.typed)
    }
}
