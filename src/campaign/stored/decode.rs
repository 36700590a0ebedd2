//! The one way in which a stored document is read, whether it comes from the database or from an export.

use anyhow::{Result, anyhow, ensure};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::progress::{Checkpoint, Progress};
use super::setup::Setup;
use super::upgrades;
use crate::campaign::post::mail::Address;
use crate::campaign::request::Command;
use crate::engine::dice::Roll;
use crate::engine::events::Event;
use crate::engine::map::Map;
use crate::engine::orders::Sheet;
use crate::engine::state::State;
use crate::engine::turn::Input;
use crate::present::message::{Message, UserId};

/// Turns a document of one version into the next. `None` means that it is damaged.
pub type Upgrade = fn(Value) -> Option<Value>;

/// A new field needs only a default. Any other change of shape or meaning needs an upgrade at the end of the chain.
pub trait Document: DeserializeOwned {
    const NAME: &str;
    /// The first takes version 1. A document with no `version` is of version 1.
    const UPGRADES: &[Upgrade] = &[];
    const VERSION: u32 = Self::UPGRADES.len() as u32 + 1;
}

/// All that is stored of a campaign outside its rules and its history.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Record {
    version: u32,
    pub setup: Setup,
    pub progress: Progress,
}

impl Record {
    pub fn new(setup: Setup, progress: Progress) -> Self {
        Self { version: Self::VERSION, setup, progress }
    }
}

impl Document for Record {
    const NAME: &str = "record";
    const UPGRADES: &[Upgrade] = &[upgrades::split_record];
}

macro_rules! never_upgraded {
    ($($name:literal: $document:ty,)*) => {
        $(impl Document for $document {
            const NAME: &str = $name;
        })*
    };
}

never_upgraded! {
    "state": State,
    "checkpoint": Checkpoint,
    "input": Option<Input>,
    "events": Vec<Event>,
    "rolls": Vec<Roll>,
    "sheet": Sheet,
    "map": Map,
    "address": Address,
    "message": Message,
    "readers": Vec<UserId>,
    "command": Command,
}

pub fn encode(document: &impl Serialize) -> String {
    serde_json::to_string(document).expect("stored types are plain data")
}

/// Short enough for a button, which can then tell whether what it was shown with still holds.
pub fn digest(shown: &impl Serialize) -> u32 {
    Sha256::digest(encode(shown)).iter().take(4).fold(0, |digest, &byte| digest << 8 | u32::from(byte))
}

/// The error says where the fault is and not what is there, since that may be a secret and errors are logged.
pub fn decode<T: Document>(text: &str) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let damaged = |error: serde_json::Error| anyhow!("the stored {} is damaged at column {}", T::NAME, error.column());
    // Most documents state no version, and a search is much quicker than a parse.
    let stated = (text.starts_with('{') && text.contains("\"version\""))
        .then(|| serde_json::from_str::<Versioned>(text).ok())
        .flatten();
    let version = stated.map_or(1, |it| it.version.max(1));
    ensure!(version <= T::VERSION, "the stored {} is from a newer warcouncil; upgrade to open it", T::NAME);
    if version == T::VERSION {
        return serde_json::from_str(text).map_err(damaged);
    }
    let old = serde_json::from_str(text).map_err(damaged)?;
    let upgraded = T::UPGRADES[version as usize - 1..].iter().try_fold(old, |document, upgrade| upgrade(document));
    serde_json::from_value(upgraded.ok_or_else(|| anyhow!("the stored {} is damaged", T::NAME))?).map_err(damaged)
}
