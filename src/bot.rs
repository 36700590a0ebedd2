//! Puts the parts together and runs them.

use chrono::{DateTime, Utc};

use crate::campaign::clock::Clock;
use crate::settings::Settings;

/// A running bot.
pub struct Bot {}

impl Bot {
    /// Opens the database, registers the commands and connects. With a `seed`, campaigns get secrets derived from
    /// it, so that a transcript plays the same every time; otherwise they come from the operating system.
    pub async fn start(_settings: Settings, _clock: Clock, _seed: Option<u64>) -> anyhow::Result<Self> {
        anyhow::bail!("the bot is not built yet")
    }

    /// Returns once no interaction is being handled, everything due by the clock has run, and every message that can
    /// be delivered now has been.
    pub async fn settle(&self) -> anyhow::Result<()> {
        Ok(())
    }

    /// The next moment at which the scheduler or the outbox has work: a reminder, a deadline or a retry.
    pub async fn next_alarm(&self) -> anyhow::Result<Option<DateTime<Utc>>> {
        Ok(None)
    }

    /// The earliest deadline of any campaign.
    pub async fn next_deadline(&self) -> anyhow::Result<Option<DateTime<Utc>>> {
        Ok(None)
    }

    /// Finishes the work in hand, disconnects and releases the database.
    pub async fn stop(self) {}
}
