//! Delivers the outbox: in order to each address, fairly across campaigns, and never twice.

use std::collections::{BTreeSet, VecDeque};
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use serenity::all::{ChannelId, CreateMessage, EditMessage, GuildId, MessageFlags, MessageId, Nonce, UserId};
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::failure::{Failure, blames_files, describe, timed_out};
use super::uplink::{self, Queue};
use super::{Link, render};
use crate::campaign::post::mail::{Address, Head, Obstacle, Parcel};
use crate::engine::map::Map;

/// How many addresses are served at once, and how many messages each gets before it queues again.
const AT_ONCE: usize = 16;
const IN_A_ROW: usize = 5;
/// The outbox is read again no sooner than this for each address in it, so that a long one costs little.
const REST: Duration = Duration::from_micros(200);
/// serenity's rate limiter would wait for ever.
const LONGEST_ATTEMPT: Duration = Duration::from_secs(300);
const AFTER_A_FAULT: Duration = Duration::from_secs(5);

pub async fn run(link: Arc<Link>, stop: CancellationToken) {
    let service = &link.service;
    let (mut queue, mut serving, mut sending) = (VecDeque::<Head>::new(), BTreeSet::new(), FuturesUnordered::new());
    // Messages that may have been posted without that being recorded: whatever was next when the last process ended.
    let mut doubtful: Option<Arc<BTreeSet<i64>>> = None;
    let (mut stale, mut rested, mut alarm, mut started) = (true, Instant::now(), None, 0);
    while !stop.is_cancelled() {
        if stale && rested <= Instant::now() {
            // In this order, a retry that falls due between the two is in one or both.
            match (service.next_retry(service.clock.now()).await, service.heads().await) {
                (Ok(retry), Ok(heads)) => {
                    doubtful.get_or_insert_with(|| Arc::new(heads.iter().map(|head| head.id).collect()));
                    (stale, rested, alarm) = (false, Instant::now() + REST * heads.len() as u32, retry);
                    queue = heads.into();
                    queue.retain(|head| !serving.contains(&(head.campaign, head.address.clone())));
                }
                (Err(error), _) | (_, Err(error)) => {
                    tracing::error!("cannot read the outbox: {error:#}");
                    rested = Instant::now() + AFTER_A_FAULT;
                }
            }
        }
        // The oldest go first, so a campaign's maps are drawn together. But one in four is the newest, so that a letter
        // does not wait behind a thousand other campaigns' turns.
        while sending.len() < AT_ONCE
            && let Some(head) = if started % 4 == 3 { queue.pop_back() } else { queue.pop_front() }
        {
            let lane = (head.campaign, head.address.clone());
            serving.insert(lane.clone());
            started = (started + 1) % 4;
            let task = tokio::spawn(link.clone().serve(head, doubtful.clone().unwrap_or_default(), stop.clone()));
            sending.push(task.map(|_| lane));
        }
        stale = tokio::select! {
            Some(lane) = sending.next() => serving.remove(&lane),
            () = tokio::time::sleep_until(rested), if stale => true,
            () = service.clock.sleep_until(alarm.unwrap_or_default()), if alarm.is_some() && !stale => true,
            () = sleep(Duration::from_secs(60)) => true,
            () = service.mail_owed.notified() => true,
            () = stop.cancelled() => break,
        };
    }
    // Whatever is cut off here is in doubt at the next start.
    let _ = timeout(AFTER_A_FAULT, sending.count()).await;
}

/// Where it was posted, if it is a message.
type Outcome = Result<Option<(ChannelId, MessageId)>, Failure>;

impl Link {
    async fn serve(self: Arc<Self>, head: Head, doubtful: Arc<BTreeSet<i64>>, stop: CancellationToken) {
        for _ in (0..IN_A_ROW).take_while(|_| !stop.is_cancelled()) {
            let mut parcel = match self.service.parcel(&head).await {
                Ok(Some(parcel)) => parcel,
                Ok(None) => return,
                Err(error) => {
                    tracing::error!(campaign = head.campaign, "cannot read the outbox: {error:#}");
                    return sleep(AFTER_A_FAULT).await;
                }
            };
            parcel.message = self.commands.in_message(parcel.message);
            let attempt = self.attempt(&parcel, doubtful.contains(&parcel.id()) || parcel.has_failed());
            let outcome = match timeout(LONGEST_ATTEMPT, AssertUnwindSafe(attempt).catch_unwind()).await {
                Ok(Ok(outcome)) => outcome,
                Ok(Err(_)) if parcel.has_failed() => Err(Failure::Broken),
                Ok(Err(_)) => Err(Failure::Passing("it panicked".into())),
                Err(_) => Err(Failure::Passing("it took too long".into())),
            };
            // With a full disk it is the record that is tried again, and never the request.
            while let Err(error) = self.record(&parcel, &outcome).await {
                tracing::error!(post = parcel.id(), "a delivery is not recorded yet: {error:#}");
                if timeout(AFTER_A_FAULT, stop.cancelled()).await.is_ok() {
                    return;
                }
            }
        }
    }

    async fn record(&self, parcel: &Parcel, outcome: &Outcome) -> Result<()> {
        let service = &self.service;
        match outcome {
            Ok(posted) => {
                service.delivered(parcel, posted.map(|(channel, message)| (channel.get(), message.get()))).await
            }
            Err(Failure::Withdrawn) => Ok(()),
            Err(Failure::ShutOut) => service.hold_back(parcel).await,
            Err(Failure::Removed) => {
                self.set_present(GuildId::new(parcel.guild()), false).await?;
                service.hold_back(parcel).await
            }
            Err(Failure::Posted) => service.delivered(parcel, None).await,
            Err(Failure::Broken) => service.set_aside(parcel).await,
            Err(Failure::Passing(reason)) => {
                tracing::warn!(post = parcel.id(), "will be tried again: {reason}");
                service.retry_later(parcel).await
            }
            Err(Failure::ChannelGone) => {
                service.undeliverable(parcel, &Obstacle { reason: "the channel is gone".into(), departed: false }).await
            }
            Err(Failure::Lasting(obstacle)) => service.undeliverable(parcel, obstacle).await,
        }
    }

    async fn attempt(&self, parcel: &Parcel, in_doubt: bool) -> Outcome {
        let outcome = match parcel.address {
            Address::Chore(chore) => return self.do_chore(parcel, chore).await.map(|()| None),
            _ if parcel.is_shut_out() => return Err(Failure::ShutOut),
            _ => self.post_somewhere(parcel, in_doubt).await,
        };
        let Err(Failure::Lasting(obstacle)) = outcome else { return outcome.map(Some) };
        // Discord's refusal is the same whether someone has closed their DMs or left, or the bot has been removed.
        let server = GuildId::new(parcel.guild());
        if matches!(self.rest.guild(server).await, Ok(None)) {
            return Err(Failure::Removed);
        }
        let departed = match parcel.address {
            Address::Direct(user) => matches!(self.rest.member(server, UserId::new(user.0)).await, Ok(None)),
            _ => false,
        };
        Err(Failure::Lasting(Obstacle { departed, ..obstacle }))
    }

    /// A private channel that has been deleted is made again, once.
    async fn post_somewhere(&self, parcel: &Parcel, in_doubt: bool) -> Result<(ChannelId, MessageId), Failure> {
        match (self.post(parcel, in_doubt).await, parcel.address) {
            (Err(Failure::ChannelGone), Address::Room(_) | Address::Team(_)) => {
                self.service.set_room(parcel, None).await?
            }
            (Err(Failure::ChannelGone), Address::Direct(user)) => self.service.set_dm(user, None).await?,
            (outcome, _) => return outcome,
        }
        self.post(parcel, false).await
    }

    /// Edits the message that the parcel replaces. `None` if there is none, or it can no longer be edited.
    async fn edit(&self, parcel: &Parcel, channel: ChannelId) -> Result<Option<MessageId>, Failure> {
        let Some(old) = self.service.replaced_by(parcel, channel.get()).await?.map(MessageId::new) else {
            return Ok(None);
        };
        let body = EditMessage::new().content(&parcel.message.text).components(render::rows(&parcel.message));
        let body = body.allowed_mentions(render::mentions(&parcel.message));
        let body = if parcel.message.is_revision() { body } else { body.remove_all_attachments() };
        match channel.edit_message(self.rest.paced().await, old, body).await {
            Ok(_) | Err(serenity::Error::Json(_)) => Ok(Some(old)),
            Err(error) => match Failure::from(error) {
                passing @ Failure::Passing(_) => Err(passing),
                _ => Ok(None),
            },
        }
    }

    async fn post(&self, parcel: &Parcel, in_doubt: bool) -> Result<(ChannelId, MessageId), Failure> {
        let (channel, message) = (self.channel(parcel).await?, &parcel.message);
        if let Some(edited) = self.edit(parcel, channel).await? {
            return Ok((channel, edited));
        } else if message.is_revision() {
            // What it would have edited was never posted, or has been deleted, so it is done with.
            return Err(Failure::Posted);
        }
        if in_doubt && let Some(posted) = self.already_posted(parcel, channel).await? {
            return Ok((channel, posted));
        }
        let body = CreateMessage::new().components(render::rows(message));
        let body = body.allowed_mentions(render::mentions(message)).flags(MessageFlags::SUPPRESS_EMBEDS);
        let body = body.nonce(Nonce::String(parcel.nonce())).enforce_nonce(true);
        let map = if message.picture.is_some() { self.service.map_for(parcel).await } else { Ok(Map::default()) };
        // The text goes even if the map cannot be read.
        let map = map.inspect_err(|error| tracing::error!(post = parcel.id(), "{error:#}")).unwrap_or_default();
        let mut files = self.render_pool.for_post(message, &map).await;
        files.extend(self.named_file(message).await);
        let has_files = !files.is_empty();
        let patient = uplink::is_large(&files).then(|| self.rest.wire.patient_http().build());
        let send = async |text: String, files| {
            let usual = self.rest.paced().await;
            channel.send_message(patient.as_ref().unwrap_or(usual), body.clone().content(text).add_files(files)).await
        };
        let sent = match self.uplink.send(Queue::Outbox, files, |files| send(message.text.clone(), files)).await {
            // The bot may be allowed to write here but not to attach, or its connection may be too slow for the file.
            Err(error) if has_files && (blames_files(&error) || (timed_out(&error) && parcel.has_failed())) => {
                tracing::warn!(post = parcel.id(), "is sent without its attachment: {}", describe(&error));
                send(message.text_alone(), Vec::new()).await
            }
            sent => sent,
        };
        match sent {
            // Only a success is decoded, so sending again would post it twice.
            Err(serenity::Error::Json(_)) => Err(Failure::Posted),
            sent => Ok((channel, sent?.id)),
        }
    }

    async fn channel(&self, parcel: &Parcel) -> Result<ChannelId, Failure> {
        Ok(ChannelId::new(match parcel.address {
            Address::Public | Address::Chore(_) => parcel.public_channel(),
            Address::Room(_) | Address::Team(_) => {
                self.check_readers(parcel).await?;
                self.room(parcel).await?
            }
            Address::Direct(user) => match self.service.dm(user).await? {
                Some(channel) => channel,
                None => {
                    let channel = self.rest.open_dm(UserId::new(user.0)).await?.id.get();
                    self.service.set_dm(user, Some(channel)).await?;
                    channel
                }
            },
        }))
    }

    /// A nonce lasts only minutes, so after an uncertain send the channel is searched, back to the last sure one.
    async fn already_posted(&self, parcel: &Parcel, channel: ChannelId) -> Result<Option<MessageId>, Failure> {
        const PAGE: usize = 100;
        const MOST_PAGES: usize = 10;
        let sure = self.service.bookmark(parcel, channel.get()).await?.unwrap_or_default();
        let (mut before, texts) = (None, [parcel.message.text.clone(), parcel.message.text_alone()]);
        for _ in 0..MOST_PAGES {
            // Where the history may not be read, or cannot be decoded, the nonce is the only guard.
            let page = match self.rest.history(channel, PAGE, before).await.map_err(Failure::from) {
                Err(Failure::Lasting(_)) => break,
                page => page?,
            };
            let unsure: Vec<_> = page.iter().filter(|message| message.id.get() > sure).collect();
            let posts = unsure.iter().filter(|message| message.author.id == self.me && message.webhook_id.is_none());
            if let Some(found) =
                posts.into_iter().find(|message| texts.iter().any(|text| message.content.trim() == text.trim()))
            {
                return Ok(Some(found.id));
            }
            match unsure.iter().map(|message| message.id).min() {
                Some(oldest) if unsure.len() == PAGE => before = Some(oldest),
                _ => break,
            }
        }
        Ok(None)
    }
}
