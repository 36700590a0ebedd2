//! The one set of names that a case's realms, territories and forces share.

use std::collections::BTreeMap;

use super::source::Node;
use crate::engine::ids::MOST_REALMS;
use crate::engine::ids::{ForceId, ForceKind, RealmId, TerritoryId};
use crate::engine::names::{self, fold};

pub(super) const NONE: &str = "none";
pub(super) const DRAW: &str = "draw";
/// What a neutral side is called, unless the case has taken the name for something else.
const NEUTRAL: [&str; 2] = ["natives", "neutral"];
pub(super) const STAND_IN: &str = "stand-in";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Named {
    Realm(RealmId),
    Territory(TerritoryId),
    Force(ForceId),
}

#[derive(Default)]
pub(super) struct Cast {
    names: BTreeMap<Named, String>,
    folded: BTreeMap<String, Named>,
    /// Whether forces can be raised in play, and so have names that the file does not declare.
    pub raises: bool,
    /// The rulebook's own kind of force, which a name need not spell out.
    pub plain: ForceKind,
}

impl Named {
    pub fn realm(self) -> Option<RealmId> {
        if let Self::Realm(id) = self { Some(id) } else { None }
    }

    pub fn territory(self) -> Option<TerritoryId> {
        if let Self::Territory(id) = self { Some(id) } else { None }
    }

    pub fn force(self) -> Option<ForceId> {
        if let Self::Force(id) = self { Some(id) } else { None }
    }

    fn kind(self) -> &'static str {
        match self {
            Self::Realm(_) => "realm",
            Self::Territory(_) => "territory",
            Self::Force(_) => "force",
        }
    }
}

impl Cast {
    pub fn declare(&mut self, name: &str, named: Named) -> Result<(), String> {
        let folded = fold(name);
        if folded.is_empty() {
            return Err(format!("the name `{name}` needs a letter or a digit"));
        }
        if folded == NONE || folded == DRAW {
            return Err(format!("`{name}` is reserved; give the {} another name", named.kind()));
        }
        if let Some(&other) = self.folded.get(&folded) {
            let (kind, taken) = (other.kind(), self.name(other));
            return Err(format!("`{name}` is taken by the {kind} `{taken}`; give the {} another name", named.kind()));
        }
        self.folded.insert(folded, named);
        self.names.insert(named, name.into());
        Ok(())
    }

    /// A realm is declared by being named.
    pub fn enrol(&mut self, node: Node, name: &str) -> Option<RealmId> {
        if let Some(&Named::Realm(known)) = self.folded.get(&fold(name)) {
            return Some(known);
        }
        let count = self.realms().count();
        if count == MOST_REALMS {
            return node.or_fault(Err(format!("a case may have at most {MOST_REALMS} realms")));
        }
        let id = RealmId(count as u8);
        node.or_fault(self.declare(name, Named::Realm(id))).map(|()| id)
    }

    pub fn realms(&self) -> impl Iterator<Item = (RealmId, &String)> {
        self.names.iter().map_while(|(named, name)| Some((named.realm()?, name)))
    }

    pub fn forces(&self) -> impl Iterator<Item = (ForceId, &String)> {
        self.names.iter().filter_map(|(named, name)| Some((named.force()?, name)))
    }

    /// A force that is raised in play is `red-2`, or with its kind `red-fleet-1`.
    pub fn name(&self, named: Named) -> String {
        match (self.names.get(&named), named) {
            (None, Named::Force(id)) if id.kind == self.plain => format!("{}-{}", self.realm_name(id.realm), id.number),
            (None, Named::Force(id)) => format!("{}-{}-{}", self.realm_name(id.realm), id.kind.id(), id.number),
            (None, Named::Realm(id)) => if id == RealmId::NEUTRAL { NEUTRAL[0] } else { STAND_IN }.into(),
            (name, _) => name.cloned().unwrap_or_default(),
        }
    }

    pub fn realm_name(&self, realm: RealmId) -> String {
        self.name(Named::Realm(realm))
    }

    fn raised(&self, folded: &str) -> Option<Named> {
        self.realms().filter(|_| self.raises).find_map(|(realm, name)| {
            let rest = folded.strip_prefix(&fold(name))?;
            let spelt = ForceKind::ALL.into_iter().find_map(|kind| Some((kind, rest.strip_prefix(kind.id())?)));
            let (kind, number) = spelt.unwrap_or((self.plain, rest));
            let number = number.parse().ok().filter(|&number| number > 0)?;
            let later = |(id, _): (ForceId, _)| (id.realm, id.kind) == (realm, kind) && id.number >= number;
            (!self.forces().any(later)).then_some(Named::Force(ForceId { realm, kind, number }))
        })
    }

    /// The thing with this name, among those that `wanted` accepts.
    pub fn find<T>(&self, what: &str, typed: &str, wanted: impl Fn(Named) -> Option<T>) -> Result<T, String> {
        let folded = fold(typed);
        match self.folded.get(&folded).copied().or_else(|| self.raised(&folded)) {
            Some(named) => wanted(named).ok_or_else(|| format!("`{typed}` is a {}, not a {what}", named.kind())),
            None => names::find(typed, self.names.iter().filter_map(|(&named, name)| Some((name, wanted(named)?))))
                .map_err(|miss| miss.explain(what)),
        }
    }

    pub fn any(&self, typed: &str) -> Result<Named, String> {
        self.find("force, realm or territory", typed, Some)
    }

    pub fn realm(&self, typed: &str) -> Result<RealmId, String> {
        self.find("realm", typed, Named::realm)
    }

    /// A realm, or the neutrals.
    pub fn side(&self, typed: &str) -> Result<RealmId, String> {
        self.realm(typed)
            .or_else(|miss| NEUTRAL.contains(&fold(typed).as_str()).then_some(RealmId::NEUTRAL).ok_or(miss))
    }

    pub fn territory(&self, typed: &str) -> Result<TerritoryId, String> {
        self.find("territory", typed, Named::territory)
    }

    pub fn force(&self, typed: &str) -> Result<ForceId, String> {
        self.find("force", typed, Named::force)
    }
}
