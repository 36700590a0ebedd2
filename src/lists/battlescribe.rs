//! BattleScribe's XML, which New Recruit writes too: `.ros`, or `.rosz` in a ZIP.

use std::io::{Cursor, Read};

use quick_xml::events::{BytesStart, Event};

use super::{Entry, Found, MOST_BYTES, is_points, meanings, too_large};
use crate::engine::names::fold;

const DEEPEST: usize = 64;
const MOST_PARTS: usize = 20_000;
const REMEDY: &str = "Export it from the army builder again.";

/// The roster, a force in it, or a selection.
#[derive(Default)]
struct Part {
    name: String,
    /// `unit`, `model` or `upgrade`; empty for the roster and its forces.
    kind: String,
    number: u32,
    /// For all its number, and without its parts'. The roster's is the whole.
    points: Option<f64>,
    categories: Vec<String>,
    parts: Vec<Part>,
}

pub fn is_packed(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

pub fn is_xml(text: &str) -> bool {
    ["<?xml", "<roster", "<!"].iter().any(|start| text.trim_start().starts_with(start))
}

/// The stated size may be false, so the unpacking itself stops at the limit.
pub fn unpack(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let damaged = |why: &dyn std::fmt::Display| format!("The ZIP cannot be opened ({why}). {REMEDY}");
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|why| damaged(&why))?;
    let is_roster = |name: &&str| name.to_lowercase().ends_with(".ros") && !name.starts_with("__MACOSX");
    let name = match archive.file_names().filter(is_roster).collect::<Vec<_>>()[..] {
        [only] => only.to_owned(),
        [] => return Err("There is no .ros file inside. If this is a spreadsheet, save it as “CSV UTF-8”.".into()),
        _ => return Err("There are several .ros files inside. Give one army alone.".into()),
    };
    let (file, mut unpacked) = (archive.by_name(&name).map_err(|why| damaged(&why))?, Vec::new());
    if file.size() > MOST_BYTES as u64 {
        return Err(too_large());
    }
    file.take(MOST_BYTES as u64 + 1).read_to_end(&mut unpacked).map_err(|why| damaged(&why))?;
    if unpacked.len() > MOST_BYTES { Err(too_large()) } else { Ok(unpacked) }
}

pub(super) fn read(text: &str) -> Result<Found, String> {
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let roster = tree(&mut reader).map_err(|why| {
        let line = 1 + text.bytes().take(reader.buffer_position() as usize).filter(|&byte| byte == b'\n').count();
        format!("Line {line}: {why}. {REMEDY}")
    })?;
    let mut found = Found { stated: roster.points.map(|points| points.round() as u32), ..Found::default() };
    roster.gather(&[], &mut found.entries);
    Ok(found)
}

fn tree(reader: &mut quick_xml::Reader<&[u8]>) -> Result<Part, String> {
    let (mut open, mut depth, mut parts) = (Vec::<Part>::new(), 0, 0);
    let is_part = |tag: &[u8]| matches!(tag, b"roster" | b"force" | b"selection");
    loop {
        match reader.read_event().map_err(|why| format!("the XML is damaged ({why})"))? {
            Event::Start(tag) => {
                let name = tag.local_name().into_inner();
                (depth, parts) = (depth + 1, parts + usize::from(is_part(name) || name == b"category"));
                match (name, open.last_mut()) {
                    _ if depth > DEEPEST => return Err(format!("it is nested over {DEEPEST} deep")),
                    _ if parts > MOST_PARTS => return Err(format!("it has over {MOST_PARTS} entries")),
                    (b"roster", None) | (b"roster" | b"force" | b"selection", Some(_)) => open.push(Part::of(&tag)?),
                    (_, None) => return Err("this XML is not a roster".into()),
                    (b"category", Some(part)) => part.categories.push(attribute(&tag, "name")?),
                    (b"cost", Some(part)) if is_points(&attribute(&tag, "name")?) => {
                        let value = attribute(&tag, "value")?.trim().parse().ok().filter(|it: &f64| it.is_finite());
                        part.points = Some(value.ok_or("a cost is not a number")?);
                    }
                    _ => {}
                }
            }
            Event::End(tag) => {
                depth -= 1;
                match (open.pop_if(|_| is_part(tag.local_name().into_inner())), open.last_mut()) {
                    (Some(part), Some(whole)) => whole.parts.push(part),
                    (Some(roster), None) => return Ok(roster),
                    (None, _) => {}
                }
            }
            Event::Eof => return Err("the file ends before the roster does".into()),
            _ => {}
        }
    }
}

/// Empty if it is not there.
fn attribute(tag: &BytesStart, name: &str) -> Result<String, String> {
    let read = || tag.try_get_attribute(name)?.map(|it| it.unescape_value()).transpose();
    Ok(read().map_err(|why| format!("the XML is damaged ({why})"))?.unwrap_or_default().into())
}

impl Part {
    fn of(tag: &BytesStart) -> Result<Self, String> {
        let own = attribute(tag, "customName")?;
        Ok(Self {
            name: if own.trim().is_empty() { attribute(tag, "name")? } else { own },
            kind: if tag.local_name().as_ref() == b"selection" { attribute(tag, "type")? } else { String::new() },
            number: attribute(tag, "number")?.parse().unwrap_or(1),
            ..Self::default()
        })
    }

    fn cost(&self) -> f64 {
        self.points.unwrap_or(0.0) + self.parts.iter().map(Self::cost).sum::<f64>()
    }

    fn models(&self) -> u32 {
        let within = || self.parts.iter().map(Self::models).fold(0, u32::saturating_add);
        if self.kind == "model" { self.number } else { within() }
    }

    /// A force or a warband, whose parts are units in their own right.
    fn is_group(&self) -> bool {
        let has_units = || self.parts.iter().any(|part| part.kind != "model" && part.models() > 0);
        self.kind.is_empty() || (self.kind == "upgrade" && has_units())
    }

    /// A warband's categories are those of its leader, who is a model directly in it.
    fn gather(&self, inherited: &[String], entries: &mut Vec<Entry>) {
        if !self.is_group() {
            let is_troops = self.kind != "upgrade" || self.models() > 0;
            return entries.extend((is_troops || self.cost() != 0.0).then(|| self.entry(inherited)));
        }
        let (first, warband) = (entries.len(), !self.kind.is_empty());
        let mut gear = self.points.filter(|_| warband).unwrap_or(0.0);
        for part in &self.parts {
            match part.kind.as_str() {
                "upgrade" if warband && part.models() == 0 => gear += part.cost(),
                "model" if warband => part.gather(&self.categories, entries),
                _ => part.gather(&[], entries),
            }
        }
        if let Some(leader) = entries.get_mut(first) {
            leader.points = (f64::from(leader.points) + gear).round() as u32;
        }
    }

    fn entry(&self, inherited: &[String]) -> Entry {
        let titles = self.parts.iter().map(|part| fold(&part.name)).filter(|it| it == "general" || it == "warlord");
        let labels = inherited.iter().chain(&self.categories).cloned().chain(titles);
        let mut words: Vec<_> = labels.flat_map(|label| meanings(&label)).collect();
        words.sort();
        words.dedup();
        let (name, points) = (self.name.clone(), self.cost().round() as u32);
        Entry { place: "The unit".into(), name, models: self.models().max(1), points, words }.alone_if_character()
    }
}
