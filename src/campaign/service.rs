//! Runs each request as one transaction on one campaign.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use anyhow::{Result, anyhow};
use tokio::sync::{Mutex as Gate, Notify, OwnedMutexGuard};

use super::clock::Clock;
use super::request::{Answer, Caller, Command, Refused, Reply, Request, Response, Setup, refuse};
use super::{Campaign, lookups};
use crate::engine::dice::Secret;
use crate::engine::map::Map;
use crate::present::control::{Action, CampaignId};
use crate::settings::Limits;
use crate::store::Store;

pub struct Service {
    pub(super) store: Store,
    pub clock: Clock,
    limits: Limits,
    /// With one, every secret follows from it, so that a transcript plays the same each time.
    seed: Option<u64>,
    free_rolls: AtomicU64,
    gates: Mutex<BTreeMap<CampaignId, Weak<Gate<()>>>>,
    /// Rung by every commit, for the scheduler and for the courier.
    pub(super) alarms_changed: Notify,
    pub mail_owed: Notify,
}

/// Held while a campaign is created, which has no id of its own yet.
const CREATION: CampaignId = CampaignId(0);

impl Service {
    pub fn new(store: Store, clock: Clock, limits: Limits, seed: Option<u64>) -> Self {
        let (alarms_changed, mail_owed) = Default::default();
        Self { store, clock, limits, seed, free_rolls: 0.into(), gates: Mutex::default(), alarms_changed, mail_owed }
    }

    pub async fn close(&self) {
        self.store.close().await;
    }

    /// A request is answered only after what it changed is committed.
    pub async fn handle(&self, caller: &Caller, request: Request) -> Result<Response> {
        match request {
            Request::Help => Ok(Ok(lookups::help().into()).into()),
            Request::Create(setup) => self.create(caller, setup).await,
            Request::Switch => self.switch(caller).await,
            Request::Command(command) => self.route(caller, command).await,
            Request::Press(control, picked) if matches!(control.action, Action::Choose(_)) => {
                self.choose(caller, control, picked).await
            }
            Request::Press(control, typed) => {
                if let Some(command) = super::archive::behind(control.action, typed.as_deref()) {
                    return self.command(control.campaign, caller, command).await;
                }
                let caller = caller.clone();
                self.answer(control.campaign, move |campaign| campaign.press(&caller, control, typed)).await
            }
        }
    }

    pub(super) async fn command(&self, id: CampaignId, caller: &Caller, command: Command) -> Result<Response> {
        let (caller, luck) = (caller.clone(), self.luck()?);
        let archive = self.fetch_archive(id, caller.user, &command).await?;
        // Someone who joins another campaign is asked afresh which one they mean.
        if matches!(command, Command::Join { .. }) {
            self.store.set_choice(caller.user.0, None, None).await?;
        }
        self.answer(id, move |campaign| campaign.command(&caller, command, archive, &luck)).await
    }

    async fn create(&self, caller: &Caller, setup: Setup) -> Result<Response> {
        let _gate = self.gate(CREATION).await;
        let neighbours = self.store.listings(caller.user.0, caller.guild, caller.channel).await?;
        let id = CampaignId(self.store.next_id().await?);
        let secret = self.secret(&format!("campaign {}", id.0))?;
        let founding = super::lobby::Founding { id, secret, now: self.clock.now(), neighbours, limits: &self.limits };
        let (mut campaign, reply) = match Campaign::create(founding, caller, setup) {
            Ok(created) => created,
            Err(refused) => return Ok(Err(refused).into()),
        };
        campaign.changes.members = Some(campaign.record.members());
        self.commit(&campaign).await?;
        tracing::info!(campaign = id.0, "created");
        Ok(Ok(reply).into())
    }

    /// Runs a use case, and names the campaign in its reply.
    async fn answer(
        &self,
        id: CampaignId,
        work: impl FnOnce(&mut Campaign) -> Answer + Send + 'static,
    ) -> Result<Response> {
        let labelled = move |campaign: &mut Campaign| {
            let label = campaign.heading().label();
            let mut reply = work(campaign).map_err(|Refused(why)| format!("{label}\n{why}"))?;
            if let Reply::Private(messages) = &mut reply {
                messages.iter_mut().take(1).for_each(|first| *first = std::mem::take(first).under(&label));
            }
            let drawn = matches!(&reply, Reply::Private(all) if all.iter().any(|message| message.picture.is_some()));
            Ok(Response { reply, map: if drawn { campaign.rules.map.clone() } else { Map::default() } })
        };
        Ok(self.transact(id, labelled).await?.unwrap_or_else(|refused| Err(refused).into()))
    }

    /// Loads a campaign, works on it off the async threads, and commits it unless the work was refused or panicked.
    pub(super) async fn transact<T: Send + 'static>(
        &self,
        id: CampaignId,
        work: impl FnOnce(&mut Campaign) -> Result<T, Refused> + Send + 'static,
    ) -> Result<Result<T, Refused>> {
        let _gate = self.gate(id).await;
        let Some(stored) = self.store.load(id.0).await? else {
            return Ok(refuse("That campaign no longer exists. `/campaign status` shows the current one."));
        };
        let now = self.clock.now();
        let worked = tokio::task::spawn_blocking(move || {
            let mut campaign = Campaign::load(id, stored, now).map_err(Damaged)?;
            let before = campaign.record.clone();
            let outcome = work(&mut campaign);
            campaign.changes.members = Some(campaign.record.members()).filter(|members| *members != before.members());
            let changed = outcome.is_ok() && (campaign.record != before || !campaign.changes.is_empty());
            Ok::<_, Damaged>((outcome, changed.then_some(campaign)))
        });
        let (outcome, changed) = worked.await.map_err(|_| Damaged(anyhow!("a step panicked")))??;
        if let Some(campaign) = changed {
            self.commit(&campaign).await?;
        }
        Ok(outcome)
    }

    async fn commit(&self, campaign: &Campaign) -> Result<()> {
        self.store.commit(&campaign.header(), &campaign.changes).await?;
        self.alarms_changed.notify_one();
        self.mail_owed.notify_one();
        Ok(())
    }

    /// Requests to one campaign take turns.
    async fn gate(&self, id: CampaignId) -> OwnedMutexGuard<()> {
        let gate = {
            let mut gates = self.gates.lock().unwrap_or_else(PoisonError::into_inner);
            gates.retain(|_, gate| gate.strong_count() > 0);
            let gate = gates.get(&id).and_then(Weak::upgrade).unwrap_or_default();
            gates.insert(id, Arc::downgrade(&gate));
            gate
        };
        gate.lock_owned().await
    }

    /// The key of a free roll, which no campaign's dice depend on.
    pub(super) fn luck(&self) -> Result<Secret> {
        self.secret(&format!("free roll {}", self.free_rolls.fetch_add(1, Ordering::Relaxed)))
    }

    fn secret(&self, purpose: &str) -> Result<Secret> {
        if let Some(seed) = self.seed {
            return Ok(Secret::from_seed(seed).derive(purpose));
        }
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).map_err(|error| anyhow!("the system gave no random bytes: {error}"))?;
        Ok(Secret(bytes))
    }
}

/// A fault in one campaign, which trying again will not mend.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
pub(super) struct Damaged(anyhow::Error);
