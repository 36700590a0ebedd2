//! The host's settings: the built-in ones, then the host's file, then the environment.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use toml::{Table, Value};

const BUILT_IN: &str = include_str!("../config/warcouncil.toml");
const USUAL_FILE: &str = "config/warcouncil.toml";

/// Has no `Debug`, so that the token cannot reach a log.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    /// Empty if there is none.
    #[serde(skip)]
    pub token: String,
    /// A proxy or stand-in that takes Discord's place.
    #[serde(skip)]
    pub api_url: Option<String>,
    /// The certificate of an `https://` stand-in.
    #[serde(skip)]
    pub api_ca: Option<PathBuf>,
    pub database_url: String,
    pub log: String,
    pub limits: Limits,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Limits {
    pub campaigns_per_server: usize,
}

impl Settings {
    pub fn load(file: Option<&Path>) -> Result<Self> {
        match dotenvy::dotenv() {
            // dotenvy's own message quotes the line, which may be the token's.
            Err(error) if !error.not_found() => {
                anyhow::bail!("cannot read .env; write each line as NAME=value, in UTF-8")
            }
            _ => {}
        }
        let mut settings = match file.or(Some(Path::new(USUAL_FILE)).filter(|usual| usual.exists())) {
            Some(path) => {
                let read = || Self::over_built_in(&crate::files::read(path)?);
                read().with_context(|| format!("cannot use the settings in {}", path.display()))?
            }
            None => Self::over_built_in("")?,
        };
        let variable =
            |name| std::env::var(name).ok().map(|value| value.trim().to_string()).filter(|value| !value.is_empty());
        settings.token = variable("DISCORD_TOKEN").unwrap_or_default();
        settings.api_url = variable("DISCORD_API_URL");
        settings.api_ca = variable("DISCORD_API_CA").map(PathBuf::from);
        settings.database_url = variable("DATABASE_URL").unwrap_or(settings.database_url);
        settings.log = variable("RUST_LOG").unwrap_or(settings.log);
        Ok(settings)
    }

    /// The built-in settings, for a bot that talks to a stand-in.
    pub fn for_stand_in(token: &str, database_url: &str, api_url: &str) -> Self {
        let built_in = Self::over_built_in("").expect("the built-in settings are tested");
        Self { token: token.into(), database_url: database_url.into(), api_url: Some(api_url.into()), ..built_in }
    }

    fn over_built_in(text: &str) -> Result<Self> {
        let mut table: Table = BUILT_IN.parse()?;
        for (key, value) in text.parse::<Table>()? {
            match (table.get_mut(&key), value) {
                (Some(Value::Table(section)), Value::Table(changes)) => section.extend(changes),
                (_, value) => drop(table.insert(key, value)),
            }
        }
        Ok(table.try_into()?)
    }
}
