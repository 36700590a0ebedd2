//! The log, on standard error.

use std::io::IsTerminal;

use anyhow::{Context, Result};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;
use tracing_subscriber::{EnvFilter, fmt};

use crate::discord;

pub fn start(wanted: &str) -> Result<()> {
    let remedy = || format!("RUST_LOG is `{wanted}`, but must be a level such as `info`, or like `warcouncil=debug`");
    // Below a warning, the libraries log whole requests.
    let safe = [("warcouncil", Level::TRACE), (discord::INDISCREET_LOG, Level::ERROR)];
    let safe = Targets::new().with_default(Level::WARN).with_targets(safe);
    let output = fmt::layer().with_writer(std::io::stderr).with_ansi(std::io::stderr().is_terminal());
    let filtered = tracing_subscriber::registry().with(EnvFilter::try_new(wanted).with_context(remedy)?).with(safe);
    Ok(filtered.with(output).try_init()?)
}

/// Logs where a panic happened and not its message, which may quote an order or a letter.
pub fn hide_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        tracing::error!("a bug in warcouncil: a panic at {place}");
    }));
}
