//! Realms' and campaigns' names.

use crate::campaign::request::{Refused, refuse};
use crate::campaign::stored::setup::Setup;
use crate::engine::ids::{MOST_REALMS, RealmId};
use crate::engine::names;
use crate::engine::names::fold;
use crate::present::campaign::lobby::NameRefusal;
use crate::present::theme::Theme;

pub(super) const LONGEST_REALM_NAME: usize = 32;

pub fn tidy_realm_name(typed: &str) -> Result<String, Refused> {
    tidy_name("realm", typed, LONGEST_REALM_NAME)
}

pub fn tidy_name(what: &'static str, typed: &str, longest: usize) -> Result<String, Refused> {
    // Control characters and direction overrides would let a name disguise the text after it.
    let hidden = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let name = typed.replace(hidden, " ").split_whitespace().collect::<Vec<_>>().join(" ");
    match name.chars().count() {
        length if length > longest => refuse(NameRefusal::TooLong { what, longest, length }),
        _ if fold(&name).is_empty() => refuse(NameRefusal::Blank(what)),
        _ => Ok(name),
    }
}

/// Once a theme's names are used up, they are numbered.
pub(super) fn computer_names(theme: &Theme) -> impl Iterator<Item = String> + use<> {
    const STARTS: [&str; 11] =
        ["Ash", "Dun", "Elder", "Frost", "Grim", "Iron", "Raven", "Salt", "Thorn", "Wolf", "Yew"];
    const ENDS: [&str; 8] = ["moor", "wick", "fell", "gard", "mark", "vale", "reach", "heath"];
    let numbered = (2..=MOST_REALMS).flat_map(|n| theme.rivals.iter().map(move |name| format!("{name} {n}")));
    let themed: Vec<_> = theme.rivals.iter().cloned().chain(numbered).collect();
    let usual = |index: usize| format!("{}{}", STARTS[index % STARTS.len()], ENDS[index % ENDS.len()]);
    themed.into_iter().chain((0..STARTS.len() * ENDS.len()).map(usual))
}

impl Setup {
    pub fn free_name(&self, typed: &str, own: Option<RealmId>) -> Result<String, Refused> {
        let name = tidy_realm_name(typed)?;
        let others = self.seats().filter(|&(realm, _)| Some(realm) != own).map(|(_, seat)| seat.name.as_str());
        let mut taken = others.chain(["draw", "none", "nobody", "natives", "neutrals"]);
        match taken.find(|other| names::look_alike(other, &name)) {
            Some(other) if !names::same(other, &name) => {
                refuse(NameRefusal::LooksLike { name: name.clone(), other: other.into() })
            }
            Some(_) => refuse(NameRefusal::Taken(name)),
            None => Ok(name),
        }
    }
}
