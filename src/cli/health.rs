//! The health check. A running bot keeps a note beside its database, so that no port need be open.

use std::cell::RefCell;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Error, Result, anyhow};

use crate::bot::Bot;
use crate::settings::Settings;
use crate::store::{self, Depth};

const HEALTHY: &str = "healthy";
const LOOK_EVERY: Duration = Duration::from_secs(1);
const WRITE_EVERY: Duration = Duration::from_secs(20);
const EXAMINE_EVERY: Duration = Duration::from_secs(5);
/// Reading every page takes a core from the players, so a larger database rests for longer afterwards.
const BYTES_PER_SECOND_OF_REST: u64 = 100_000;
const STALE_AFTER: Duration = Duration::from_secs(60);

pub struct Note(PathBuf);

impl Note {
    pub fn of(settings: &Settings) -> Result<Self> {
        Ok(Self(store::beside(&store::path(&settings.database_url)?, ".health")))
    }

    /// Keeps the note true. Resolves if the bot has been offline for too long, which serenity does not always mend.
    pub async fn keep(&self, bot: &Bot, settings: &Settings) -> Error {
        let database_fault = RefCell::default();
        tokio::select! {
            error = self.keep_writing(bot, settings.offline_limit, &database_fault) => error,
            never = keep_examining(&settings.database_url, &database_fault) => match never {},
        }
    }

    async fn keep_writing(
        &self,
        bot: &Bot,
        offline_limit: Duration,
        database_fault: &RefCell<Option<String>>,
    ) -> Error {
        let (mut written, mut online) = (None::<(String, Instant)>, Instant::now());
        // Shards connect one at a time, and each new one counts as progress.
        let mut most_connected = 0;
        loop {
            let (connected, shards) = bot.shards().await;
            if connected == shards || connected > most_connected {
                (online, most_connected) = (Instant::now(), connected);
            } else if online.elapsed() > offline_limit {
                return anyhow!("no gateway for {}; check the network", humantime::format_duration(offline_limit));
            }
            let database_fault = database_fault.borrow().clone();
            let checked = match database_fault {
                Some(fault) => Err(anyhow!(fault)),
                None => bot.check().await,
            };
            let state = match checked {
                Err(error) => format!("unhealthy: {error:#}"),
                Ok(()) if connected < shards => format!("unhealthy: {connected} of {shards} shards are connected"),
                Ok(()) => HEALTHY.into(),
            };
            if written.as_ref().is_none_or(|(known, at)| *known != state || at.elapsed() > WRITE_EVERY) {
                self.write(&state).await.unwrap_or_else(|error| tracing::error!("{}: {error}", self.0.display()));
                written = Some((state, Instant::now()));
            }
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }

    /// A reader gets the old note or the new one, never part of either.
    async fn write(&self, state: &str) -> std::io::Result<()> {
        let partial = store::beside(&self.0, ".partial");
        tokio::fs::write(&partial, state).await?;
        tokio::fs::rename(partial, &self.0).await
    }

    pub fn remove(&self) {
        let _ = std::fs::remove_file(&self.0);
    }

    /// Whether the bot is healthy, and a line that says so or why not.
    pub fn read(&self) -> (bool, String) {
        let age = |written: std::time::SystemTime| written.elapsed().unwrap_or_default();
        let read = || Ok::<_, std::io::Error>((age(self.0.metadata()?.modified()?), std::fs::read_to_string(&self.0)?));
        let state = match read() {
            Ok((age, _)) if age > STALE_AFTER => {
                format!(
                    "unhealthy: no sign of life for {} s; the bot is down, or cannot write to its disk",
                    age.as_secs()
                )
            }
            Ok((_, state)) => state,
            Err(error) => format!("unhealthy: no bot is running on this database ({}: {error})", self.0.display()),
        };
        (state == HEALTHY, state)
    }
}

/// The bot's own connections answer from their caches, and write only when someone acts. So this opens the file afresh.
async fn keep_examining(url: &str, fault: &RefCell<Option<String>>) -> std::convert::Infallible {
    let mut rested = Instant::now();
    loop {
        let depth = if rested <= Instant::now() { Depth::EveryPage } else { Depth::Glance };
        let found = match store::examine(url, depth).await {
            Ok(Some(sound)) => {
                if depth == Depth::EveryPage {
                    rested = Instant::now() + Duration::from_secs(sound.bytes / BYTES_PER_SECOND_OF_REST);
                }
                None
            }
            Ok(None) => Some("the database's file is gone; stop the bot, and use `warcouncil restore`".into()),
            Err(error) => Some(format!("{error:#}")),
        };
        if let Some(found) = found.as_ref().filter(|_| *fault.borrow() != found) {
            tracing::error!("{found}");
        }
        fault.replace(found);
        tokio::time::sleep(EXAMINE_EVERY).await;
    }
}
