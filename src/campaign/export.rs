//! A finished campaign as one JSON file, and the check of its dice. docs/dice.md describes both.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Campaign;
use super::archive::Archive;
use super::request::{Answer, refuse};
use super::storage::json;
use crate::engine::dice::{Dice, Key, Roll, Secret};
use crate::engine::map::Map;
use crate::engine::rulebook::Variant;
use crate::engine::state::State;
use crate::present::message::{File, Message};
use crate::store::Status;

const FORMAT: &str = "warcouncil-export";
const VERSION: u32 = 1;

/// Letters are left out: they stay between their writers and readers.
#[derive(Serialize)]
struct Export<'a> {
    format: &'a str,
    version: u32,
    name: &'a str,
    /// The SHA-256 that was announced at the start.
    hash: String,
    secret: Secret,
    rolls: Vec<Value>,
    realms: Vec<&'a str>,
    rulebook: &'a str,
    variant: &'a Variant,
    map: &'a Map,
    /// Every order, answer and result, in the order in which they were carried out.
    inputs: Vec<Value>,
    state: &'a State,
}

/// The part of an export that `verify` reads.
#[derive(Deserialize)]
struct Sealed {
    format: String,
    version: u32,
    hash: String,
    secret: Secret,
    rolls: Vec<Roll>,
}

pub enum Verification {
    /// So many rolls all follow from the secret with this hash.
    Sound {
        rolls: usize,
        hash: String,
    },
    Faults(Vec<String>),
}

impl Campaign {
    pub(super) fn export(&self, archive: Archive) -> Answer {
        self.started()?;
        if self.record.status != Status::Over {
            return refuse(
                "An export holds every realm's secrets and the dice to come, so ask again once the campaign is over.",
            );
        }
        let read = |text: &String| serde_json::from_str(text).unwrap_or(Value::Null);
        let rolls =
            archive.steps.iter().flat_map(|(_, rolls)| serde_json::from_str::<Vec<Value>>(rolls).unwrap_or_default());
        let export = Export {
            format: FORMAT,
            version: VERSION,
            name: &self.record.name,
            hash: self.record.secret.fingerprint(),
            secret: self.record.secret,
            rolls: rolls.collect(),
            realms: self.record.seats.iter().map(|seat| seat.name.as_str()).collect(),
            rulebook: &self.rulebook,
            variant: &self.record.variant,
            map: &self.rules.map,
            inputs: archive.steps.iter().map(|(input, _)| read(input)).filter(|input| !input.is_null()).collect(),
            state: &self.state,
        };
        let file = File { name: format!("campaign-{}.json", self.id.0), text: json(&export) };
        let text = "Here is every order, result and roll. `warcouncil verify` checks the rolls against the hash that was announced at the start.";
        Ok(Message { file: Some(file), ..Message::new(text) }.into())
    }
}

/// The error says why the text is not an export.
pub fn verify(text: &str) -> Result<Verification, String> {
    let remedy = "take it from `/campaign export` once the campaign is over";
    let sealed: Sealed =
        serde_json::from_str(text).map_err(|error| format!("this is not a campaign's export ({error}); {remedy}"))?;
    if sealed.format != FORMAT {
        return Err(format!("this is not a campaign's export; {remedy}"));
    } else if sealed.version > VERSION {
        return Err("this export is from a newer warcouncil; upgrade to check it".into());
    }
    let mut faults = Vec::new();
    if !sealed.secret.fingerprint().eq_ignore_ascii_case(&sealed.hash) {
        faults.push(format!(
            "the secret's hash is {}, but the export says {}",
            sealed.secret.fingerprint(),
            sealed.hash
        ));
    }
    let keys: BTreeSet<_> = sealed.rolls.iter().map(|roll| &roll.key).collect();
    for (index, Roll { key, throw, faces }) in sealed.rolls.iter().enumerate() {
        let (which, fair) =
            (format!("roll {} (turn {}, {})", index + 1, key.turn, key.purpose), sealed.secret.faces(key, *throw));
        if fair != *faces {
            faults.push(format!("{which} is recorded as {faces:?}, but the secret gives {fair:?}"));
        } else if key.count > 0 && !keys.contains(&Key { count: key.count - 1, ..key.clone() }) {
            faults.push(format!("{which} follows a roll that is missing"));
        }
    }
    Ok(if faults.is_empty() {
        Verification::Sound { rolls: sealed.rolls.len(), hash: sealed.hash }
    } else {
        Verification::Faults(faults)
    })
}
