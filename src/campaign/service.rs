//! Runs each request as one transaction on one campaign.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use anyhow::{Result, anyhow};
use rand::TryRngCore;
use rand::rngs::OsRng;
use tokio::sync::{Notify, OwnedMutexGuard};

use super::Campaign;
use super::calendar::clock::Clock;
use super::calendar::outages::Watch;
use super::history::moving::Mover;
use super::request::{Answer, Caller, Command, Refused, Reply, Request, Response, Tool, refuse};
use super::seats::create::Founding;
use super::throttle::{Allowances, Gates, Use};
use crate::engine::dice::Secret;
use crate::engine::map::Map;
use crate::present::campaign::diplomacy::LetterAction;
use crate::present::campaign::requests::{self as words, RequestRefusal, Wait};
use crate::present::control::{Action, CampaignId, Control};
use crate::present::message::UserId;
use crate::settings::Limits;
use crate::store::{self, Changes, Header, Store};

pub struct Service {
    pub(super) store: Store,
    pub clock: Clock,
    pub(super) limits: Limits,
    /// With one, every secret follows from it, so that a transcript plays the same each time.
    seed: Option<u64>,
    free_rolls: AtomicU64,
    /// Requests to one campaign take turns, and so do those of one person.
    campaigns: Gates<CampaignId>,
    people: Gates<UserId>,
    allowances: Allowances,
    /// Whether the last commit met a full or failing disk.
    disk_fault: AtomicBool,
    pub(super) watch: Watch,
    /// A commit notifies both, to wake the scheduler and the courier.
    pub(super) alarms_changed: Notify,
    pub mail_owed: Notify,
}

/// A campaign that no other request can read or change.
struct Held(CampaignId, OwnedMutexGuard<()>);

/// Held while a campaign is created, which has no id of its own yet.
const CREATION: CampaignId = CampaignId(0);

impl Service {
    pub fn new(store: Store, clock: Clock, limits: Limits, seed: Option<u64>) -> Self {
        let (free_rolls, campaigns, people, allowances, disk_fault, alarms_changed, mail_owed) = Default::default();
        Self {
            store,
            clock,
            limits,
            seed,
            free_rolls,
            campaigns,
            people,
            allowances,
            disk_fault,
            watch: Watch::default(),
            alarms_changed,
            mail_owed,
        }
    }

    pub async fn close(&self) {
        self.store.close().await;
    }

    /// A request is answered only after what it changed is committed.
    pub async fn handle(&self, caller: &Caller, request: Request) -> Result<Response> {
        if let Err(refused) = self.admit(caller.user, &request) {
            return Ok(Err(refused).into());
        }
        let request = match request {
            Request::Command(Command::Gm(Tool::Resolve)) if self.people.is_busy(&caller.user) => {
                Request::Command(Command::Gm(Tool::ResolveAgain))
            }
            request => request,
        };
        let _gate = self.people.enter(caller.user).await;
        let (why, error) = match self.serve(caller, request).await {
            Ok(response) => return Ok(self.ration_maps(caller.user, response)),
            Err(error) if store::is_disk_fault(&error) => (RequestRefusal::NoDisk, error),
            Err(error) if error.is::<Damaged>() => (RequestRefusal::Damaged, error),
            Err(error) => return Err(error),
        };
        tracing::error!("a request failed: {error:#}");
        Ok(refuse(why).into())
    }

    /// Even a refusal costs a request to Discord, so someone who keeps on after many gets no answer.
    pub fn heeds(&self, user: UserId) -> bool {
        self.spend(user, Use::Attention).is_ok()
    }

    pub fn can_write(&self) -> bool {
        !self.disk_fault.load(Ordering::Relaxed)
    }

    /// Takes one use from a person's allowance, or says in how long there will be one.
    pub(super) fn spend(&self, user: UserId, kind: Use) -> Result<(), Wait> {
        let spent = self.allowances.spend(&self.limits, user, kind, self.clock.now());
        spent.map_err(Wait)
    }

    fn admit(&self, user: UserId, request: &Request) -> Result<(), Refused> {
        self.spend(user, Use::Command).map_err(RequestRefusal::TooFast)?;
        let letter = match request {
            Request::Command(Command::Letter { text, .. }) => text,
            Request::Press(control, Some(text))
                if matches!(control.action, Action::Letter(_) | Action::Post(LetterAction::Write(_))) =>
            {
                text
            }
            _ => return Ok(()),
        };
        self.spend(user, Use::Letter)
            .map_err(|wait| RequestRefusal::LettersTooFast { wait, letter: letter.clone() }.into())
    }

    fn ration_maps(&self, user: UserId, mut response: Response) -> Response {
        let Reply::Private(messages) = &mut response.reply else { return response };
        for message in messages.iter_mut().filter(|message| message.picture.is_some()) {
            if let Err(wait) = self.spend(user, Use::Map) {
                message.picture = None;
                message.text += &words::map_withheld(wait);
            }
        }
        response
    }

    async fn serve(&self, caller: &Caller, request: Request) -> Result<Response> {
        match request {
            Request::Create(setup) => self.create(caller, |it, caller| Campaign::create(it, caller, setup)).await,
            Request::Import(file) => self.import(caller, file).await,
            Request::Move(name) => self.move_here(caller, Mover::Named(name)).await,
            Request::Privacy => self.privacy(caller.user).await,
            Request::Press(Control { action: Action::Forget(sure), .. }, _) => {
                self.ask_to_forget(caller.user, sure).await
            }
            Request::Press(control @ Control { action: Action::Desk(action), .. }, input) => {
                self.tap_desk(caller, control, action, input).await
            }
            Request::Switch => self.switch(caller).await,
            Request::Command(command) => self.route(caller, command).await,
            Request::Press(control, picked) if matches!(control.action, Action::Choose(_)) => {
                self.choose(caller, control, picked).await
            }
            Request::Press(control, typed) => {
                if let Some(command) = super::history::archive::behind(control.action, typed.as_deref()) {
                    return match self.check_restores(control).await? {
                        Ok(()) => self.command(control.campaign, caller, command).await,
                        Err(refused) => Ok(Err(refused).into()),
                    };
                }
                let (caller, held) = (caller.clone(), self.hold(control.campaign).await);
                self.answer(held, caller.user, move |campaign| {
                    campaign
                        .hear_form(caller.user, control.action, typed, |it, typed| it.press(&caller, control, typed))
                })
                .await
            }
        }
    }

    pub(super) async fn command(&self, id: CampaignId, caller: &Caller, command: Command) -> Result<Response> {
        let (caller, luck) = (caller.clone(), self.luck()?);
        // The history must be that of the state which is loaded.
        let held = self.hold(id).await;
        let archive = self.fetch_archive(id, caller.user, &command).await?;
        // Someone who joins another campaign is asked afresh which one they mean.
        if matches!(command, Command::Join { .. }) {
            self.store.set_choice(caller.user.0, None, None).await?;
        }
        self.answer(held, caller.user, move |campaign| {
            campaign.hear(caller.user, command, |it, command| it.command(&caller, command, archive, &luck))
        })
        .await
    }

    pub(super) async fn create(
        &self,
        caller: &Caller,
        found: impl FnOnce(Founding, &Caller) -> Result<(Campaign, Reply), Refused>,
    ) -> Result<Response> {
        let _gate = self.campaigns.enter(CREATION).await;
        if self.store.live_campaigns().await? >= self.limits.campaigns {
            return Ok(refuse(RequestRefusal::TooManyCampaigns).into());
        }
        let neighbours = self.store.listings(caller.user.0, caller.guild, caller.channel).await?;
        let id = CampaignId(self.store.next_id().await?);
        let secret = self.secret(&format!("campaign {}", id.0))?;
        let founding = Founding { id, secret, now: self.clock.now(), neighbours, limits: &self.limits };
        let (mut campaign, reply) = match found(founding, caller) {
            Ok(created) => created,
            Err(refused) => return Ok(Err(refused).into()),
        };
        let reply = campaign.voiced(caller.user, Ok(reply));
        campaign.changes.members = Some(campaign.setup.members(&campaign.progress));
        self.commit(&campaign.header(), &campaign.changes).await?;
        self.wake();
        tracing::info!(campaign = id.0, "created");
        Ok(reply.into())
    }

    /// Runs a use case, and names the campaign in its reply.
    async fn answer(
        &self,
        held: Held,
        user: UserId,
        work: impl FnOnce(&mut Campaign) -> Answer + Send + 'static,
    ) -> Result<Response> {
        let labelled = move |campaign: &mut Campaign| {
            let label = campaign.heading().label();
            let answer = work(campaign).map_err(|Refused(why)| format!("{label}\n{why}").into()).map(|mut reply| {
                campaign.note_play(user);
                campaign.label(user, &mut reply);
                reply
            });
            let reply = campaign.voiced(user, answer)?;
            let drawn = matches!(&reply, Reply::Private(all) if all.iter().any(|message| message.picture.is_some()));
            Ok(Response { reply, map: if drawn { campaign.rules.map.clone() } else { Map::default() } })
        };
        Ok(self.work_on(held, labelled).await?.unwrap_or_else(|refused| Err(refused).into()))
    }

    async fn hold(&self, id: CampaignId) -> Held {
        Held(id, self.campaigns.enter(id).await)
    }

    pub(super) async fn transact<T: Send + 'static>(
        &self,
        id: CampaignId,
        work: impl FnOnce(&mut Campaign) -> Result<T, Refused> + Send + 'static,
    ) -> Result<Result<T, Refused>> {
        self.work_on(self.hold(id).await, work).await
    }

    /// Loads a campaign, works on it off the async threads, and commits it unless the work was refused or panicked.
    async fn work_on<T: Send + 'static>(
        &self,
        Held(id, _gate): Held,
        work: impl FnOnce(&mut Campaign) -> Result<T, Refused> + Send + 'static,
    ) -> Result<Result<T, Refused>> {
        let Some(stored) = self.store.load(id.0).await? else {
            return Ok(refuse(RequestRefusal::NoSuchCampaign));
        };
        let now = self.clock.now();
        let worked = tokio::task::spawn_blocking(move || {
            let mut campaign = Campaign::load(id, stored, now).map_err(|error| Damaged(id.0, error))?;
            let (before, progress) = (campaign.setup.clone(), campaign.progress.clone());
            let (alarm, _shield) = (campaign.alarm(), campaign.shield());
            let outcome = work(&mut campaign).and_then(|done| campaign.follow_up(&before).map(|()| done));
            let outcome = outcome.inspect(|_| campaign.revise_arranged_battles(&progress));
            let members = campaign.setup.members(&campaign.progress);
            campaign.changes.members = (members != before.members(&progress)).then_some(members);
            let same = campaign.setup == before && campaign.progress == progress && campaign.changes.is_empty();
            let as_planned = campaign.setup == before && campaign.alarm() == alarm;
            let changed = (outcome.is_ok() && !same).then(|| (campaign.header(), campaign.changes, as_planned));
            Ok::<_, Damaged>((outcome, changed))
        });
        let (outcome, changed) = worked.await.map_err(|_| Damaged(id.0, anyhow!("a step panicked")))??;
        if let Some((header, changes, as_planned)) = changed {
            self.commit(&header, &changes).await?;
            // Most commits only save an order, and each waking costs several queries.
            if !(as_planned && changes.is_only_orders()) {
                self.wake();
            }
        }
        Ok(outcome)
    }

    async fn commit(&self, header: &Header, changes: &Changes) -> Result<()> {
        let committed = self.store.commit(header, changes).await;
        self.disk_fault.store(committed.as_ref().is_err_and(store::is_disk_fault), Ordering::Relaxed);
        committed.inspect_err(|_| self.watch.note_refusal())
    }

    fn wake(&self) {
        self.alarms_changed.notify_one();
        self.mail_owed.notify_one();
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
        OsRng.try_fill_bytes(&mut bytes).map_err(|error| anyhow!("the system gave no random bytes: {error}"))?;
        Ok(Secret(bytes))
    }
}

/// A fault in one campaign, which trying again will not mend.
#[derive(Debug, thiserror::Error)]
#[error("campaign {0}: {1:#}")]
pub(super) struct Damaged(i64, anyhow::Error);
