//! BattleScribe's tree of selections, which New Recruit writes too: as XML (`.ros`), in a ZIP (`.rosz`), or as JSON.

use std::io::{Cursor, Read};

use roxmltree::{Document, Node, ParsingOptions};
use serde_json::Value;

use super::MOST_BYTES;
use super::found::{Entry, Found};
use super::vocabulary::{counted, is_namesake, is_points, meanings_of_all, whole};
use crate::engine::names::fold;
use crate::present::lists::Fault;

/// Of selections within selections.
const DEEPEST: usize = 32;
/// Elements and runs of text. A large army has a tenth of this.
const MOST_NODES: u32 = 200_000;

/// The roster, a force in it, or a selection.
struct Part {
    name: String,
    /// `unit`, `model` or `upgrade`; empty for the roster and its forces.
    kind: String,
    number: u32,
    /// For all its number, and without its parts'. The roster's is the whole.
    points: Option<f64>,
    /// Whether it has a model's characteristics, as some that are called upgrades do.
    has_profile: bool,
    categories: Vec<String>,
    parts: Vec<Part>,
}

/// An XML element or a JSON object. Both formats use the same names.
trait Element: Copy {
    fn get(self, name: &str) -> Option<String>;
    /// The members of one of its lists, such as `selections`.
    fn all(self, list: &str) -> Vec<Self>;
}

impl Element for Node<'_, '_> {
    fn get(self, name: &str) -> Option<String> {
        self.attribute(name).map(String::from)
    }

    fn all(self, list: &str) -> Vec<Self> {
        let lists = self.children().filter(|child| child.tag_name().name() == list);
        lists.flat_map(|list| list.children()).filter(Node::is_element).collect()
    }
}

impl Element for &Value {
    fn get(self, name: &str) -> Option<String> {
        self[name].as_str().map(String::from).or_else(|| self[name].as_number().map(ToString::to_string))
    }

    fn all(self, list: &str) -> Vec<Self> {
        self[list].as_array().into_iter().flatten().collect()
    }
}

pub fn is_packed(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

/// The stated size may be false, so the unpacking itself stops at the limit.
pub fn unpack(bytes: &[u8]) -> Result<Vec<u8>, Fault> {
    let damaged = |why: &dyn std::fmt::Display| Fault::Damaged("ZIP", why.to_string());
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|why| damaged(&why))?;
    let is_roster = |name: &String| name.to_lowercase().ends_with(".ros") && !name.starts_with("__MACOSX");
    let name = match &archive.file_names().flatten().map(String::from).filter(is_roster).collect::<Vec<_>>()[..] {
        [only] => only.clone(),
        [] => return Err(Fault::NotText),
        _ => return Err(Fault::SeveralArmies),
    };
    let (file, mut unpacked) = (archive.by_name(&name).map_err(|why| damaged(&why))?, Vec::new());
    if file.size() > MOST_BYTES as u64 {
        return Err(Fault::TooManyBytes(MOST_BYTES));
    }
    file.take(MOST_BYTES as u64 + 1).read_to_end(&mut unpacked).map_err(|why| damaged(&why))?;
    if unpacked.len() > MOST_BYTES { Err(Fault::TooManyBytes(MOST_BYTES)) } else { Ok(unpacked) }
}

pub fn read_xml(text: &str) -> Result<Found, Fault> {
    let options = ParsingOptions { nodes_limit: MOST_NODES, ..ParsingOptions::default() };
    match Document::parse_with_options(text, options) {
        Ok(document) if document.root_element().tag_name().name() == "roster" => read(document.root_element()),
        Ok(_) => Err(Fault::NoUnits),
        Err(roxmltree::Error::NodesLimitReached) => Err(Fault::TooManyEntries(MOST_NODES as usize)),
        Err(why) => Err(Fault::Damaged("XML", why.to_string())),
    }
}

pub fn read_json(roster: &Value) -> Result<Found, Fault> {
    read(roster)
}

fn read(roster: impl Element) -> Result<Found, Fault> {
    let roster = Part::of(roster, false, 0)?;
    let mut found = Found { stated: roster.points.map(|points| points.round() as u32), ..Found::default() };
    roster.gather(&[], &mut found.entries);
    Ok(found)
}

impl Part {
    fn of(element: impl Element, is_selection: bool, depth: usize) -> Result<Self, Fault> {
        if depth > DEEPEST {
            return Err(Fault::TooDeep(DEEPEST));
        }
        let cost = element.all("costs").into_iter().find(|cost| cost.get("name").is_some_and(|name| is_points(&name)));
        let points = cost.map(|cost| {
            let value = cost.get("value").unwrap_or_default();
            let points = value.trim().parse().ok().filter(|points: &f64| points.is_finite());
            points.ok_or_else(|| Fault::Damaged("roster", format!("cost = “{value}”")))
        });
        let selections = element.all("selections").into_iter().map(|part| Self::of(part, true, depth + 1));
        let forces = element.all("forces").into_iter().map(|part| Self::of(part, false, depth + 1));
        let mut profiles =
            element.all("profiles").into_iter().filter_map(|it| it.get("typeName").or(it.get("profileTypeName")));
        let own_name = element.get("customName").filter(|name| !name.trim().is_empty());
        Ok(Self {
            name: own_name.or_else(|| element.get("name")).unwrap_or_default(),
            kind: if is_selection { element.get("type").unwrap_or_else(|| "upgrade".into()) } else { String::new() },
            number: element.get("number").and_then(|number| whole(&number)).unwrap_or(1),
            points: points.transpose()?,
            has_profile: profiles.any(|kind| kind == "Unit" || kind == "Model"),
            categories: element.all("categories").into_iter().filter_map(|category| category.get("name")).collect(),
            parts: selections.chain(forces).collect::<Result<_, _>>()?,
        })
    }

    fn cost(&self) -> f64 {
        self.points.unwrap_or(0.0) + self.parts.iter().map(Self::cost).sum::<f64>()
    }

    fn holds_models(&self) -> bool {
        self.kind == "model" || self.parts.iter().any(Self::holds_models)
    }

    /// Catalogues mark a model by its type, by its profile, or with a name such as `10 Spearmen`.
    fn models(&self, unit: &str) -> u32 {
        let (each, name) = counted(&self.name);
        let within = self.parts.iter().map(|part| part.models(unit)).fold(0, u32::saturating_add);
        match () {
            _ if self.kind == "model" => self.number.saturating_mul(each),
            _ if within > 0 => within,
            _ if each > 1 && is_namesake(name, unit) => self.number.saturating_mul(each),
            _ if self.has_profile => self.number,
            _ => 0,
        }
    }

    /// A force or a warband, whose parts are units in their own right.
    fn is_group(&self) -> bool {
        let has_units = || self.parts.iter().any(|part| part.kind != "model" && part.holds_models());
        self.kind.is_empty() || (self.kind == "upgrade" && has_units())
    }

    /// A warband's categories are those of its leader, who is a model directly in it.
    fn gather(&self, inherited: &[String], entries: &mut Vec<Entry>) {
        if !self.is_group() {
            let is_troops = self.kind != "upgrade" || self.holds_models();
            return entries.extend((is_troops || self.cost() != 0.0).then(|| self.entry(inherited)));
        }
        let (first, warband) = (entries.len(), !self.kind.is_empty());
        let mut gear = self.points.filter(|_| warband).unwrap_or(0.0);
        for part in &self.parts {
            match part.kind.as_str() {
                "upgrade" if warband && !part.holds_models() => gear += part.cost(),
                "model" if warband => part.gather(&self.categories, entries),
                _ => part.gather(&[], entries),
            }
        }
        if let Some(leader) = entries.get_mut(first) {
            leader.points = (f64::from(leader.points) + gear).round() as u32;
        }
    }

    fn entry(&self, inherited: &[String]) -> Entry {
        let titles =
            self.parts.iter().map(|part| &part.name).filter(|name| ["general", "warlord"].contains(&&*fold(name)));
        let words = meanings_of_all(inherited.iter().chain(&self.categories).chain(titles).map(String::as_str));
        let (name, models, points) = (self.name.clone(), self.models(&self.name).max(1), self.cost().round() as u32);
        Entry { line: None, name, models, points, words }.alone_if_character()
    }
}
