//! Puts the parts together and runs them.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use chrono::{DateTime, Utc};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::campaign::Service;
use crate::campaign::clock::Clock;
use crate::discord::{self, Gateway, Link, courier};
use crate::settings::Settings;
use crate::store::Store;

/// A running bot.
pub struct Bot {
    service: Arc<Service>,
    link: Arc<Link>,
    gateway: Gateway,
    /// The scheduler and the courier.
    tasks: JoinSet<()>,
    stop: CancellationToken,
}

impl Bot {
    /// Opens the database, registers the commands and connects. With a `seed`, campaigns get secrets derived from
    /// it, so that a transcript plays the same every time; otherwise they come from the operating system.
    pub async fn start(settings: Settings, clock: Clock, seed: Option<u64>) -> Result<Self> {
        let store = Store::open(&settings.database_url).await?;
        let service = Arc::new(Service::new(store, clock, settings.limits.clone(), seed));
        let (link, gateway) = discord::connect(&settings, service.clone()).await?;
        let (mut tasks, stop) = (JoinSet::new(), CancellationToken::new());
        tasks.spawn(courier::run(link.clone(), stop.clone()));
        tasks.spawn(service.clone().run_scheduler(stop.clone()));
        Ok(Self { service, link, gateway, tasks, stop })
    }

    /// Resolves if a part has stopped for good, so that the process ends and its host starts it again.
    pub async fn failed(&mut self) -> anyhow::Error {
        tokio::select! {
            error = self.gateway.failed() => error,
            _ = self.tasks.join_next() => anyhow::anyhow!("the scheduler or the courier stopped"),
        }
    }

    /// Returns once no interaction is being handled, everything due by the clock has run, and every message that can
    /// be delivered now has been.
    pub async fn settle(&self) -> Result<()> {
        drop(self.link.quiet().await);
        let is_due = |alarm: DateTime<Utc>| alarm <= self.service.clock.now();
        while self.next_alarm().await?.is_some_and(is_due) || !self.service.heads().await?.is_empty() {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        Ok(())
    }

    /// The next moment at which the scheduler or the outbox has work: a reminder, a deadline or a retry.
    pub async fn next_alarm(&self) -> Result<Option<DateTime<Utc>>> {
        self.service.next_alarm().await
    }

    /// The earliest deadline of any campaign.
    pub async fn next_deadline(&self) -> Result<Option<DateTime<Utc>>> {
        self.service.next_deadline().await
    }

    /// Finishes the work in hand, disconnects and releases the database.
    pub async fn stop(mut self) {
        self.stop.cancel();
        self.gateway.close().await;
        let _quiet = tokio::time::timeout(Duration::from_secs(5), self.link.quiet()).await;
        while self.tasks.join_next().await.is_some() {}
        self.service.close().await;
    }
}
