//! The host's settings.

use std::path::PathBuf;

#[derive(Clone)]
pub struct Settings {
    pub token: String,
    pub database_url: String,
    /// A proxy or stand-in that takes Discord's place.
    pub api_url: Option<String>,
    /// The certificate of an `https://` stand-in.
    pub api_ca: Option<PathBuf>,
}

impl Settings {
    /// The built-in settings, for a bot that talks to a stand-in.
    pub fn for_stand_in(token: &str, database_url: &str, api_url: &str) -> Self {
        Self { token: token.into(), database_url: database_url.into(), api_url: Some(api_url.into()), api_ca: None }
    }
}
