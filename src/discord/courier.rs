//! Delivers the outbox: in order to each address, fairly across campaigns, and never twice.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use serenity::all::{ChannelId, CreateMessage, GetMessages, MessageFlags, MessageId, Nonce, UserId};
use tokio_util::sync::CancellationToken;

use super::failure::Failure;
use super::{Link, render};
use crate::campaign::mail::{Address, Head, Parcel};
use crate::engine::map::Map;

/// How many addresses are served at once.
const AT_ONCE: usize = 16;
/// serenity's rate limiter would wait for ever.
const LONGEST_ATTEMPT: Duration = Duration::from_secs(90);
const AFTER_A_FAULT: Duration = Duration::from_secs(5);

pub async fn run(link: Arc<Link>, stop: CancellationToken) {
    let service = &link.service;
    let (mut queue, mut serving, mut sending) = (VecDeque::<Head>::new(), BTreeSet::new(), FuturesUnordered::new());
    // Messages that may have been posted without that being recorded: whatever was next when the last process ended.
    let mut doubtful: Option<BTreeSet<i64>> = None;
    while !stop.is_cancelled() {
        let (mut alarm, now) = (None, service.clock.now());
        if queue.is_empty() {
            match (service.heads().await, service.next_retry(now).await) {
                (Ok(heads), Ok(retry)) => {
                    doubtful.get_or_insert_with(|| heads.iter().map(|head| head.id).collect());
                    queue.extend(
                        heads.into_iter().filter(|head| !serving.contains(&(head.campaign, head.address.clone()))),
                    );
                    alarm = retry;
                }
                (Err(error), _) | (_, Err(error)) => tracing::error!("cannot read the outbox: {error:#}"),
            }
        }
        while let Some(head) = (sending.len() < AT_ONCE).then(|| queue.pop_front()).flatten() {
            serving.insert((head.campaign, head.address.clone()));
            let (link, in_doubt) = (link.clone(), doubtful.get_or_insert_default().remove(&head.id));
            let task = tokio::spawn(async move { link.deliver(head.id, in_doubt).await });
            sending.push(async move {
                let outcome = task.await.unwrap_or_else(|_| Err(anyhow::anyhow!("it panicked")));
                if let Err(error) = &outcome {
                    tracing::error!(post = head.id, "a delivery was not recorded: {error:#}");
                    tokio::time::sleep(AFTER_A_FAULT).await;
                }
                (head, outcome.is_ok())
            });
        }
        tokio::select! {
            Some((head, recorded)) = sending.next() => {
                doubtful.get_or_insert_default().extend((!recorded).then_some(head.id));
                serving.remove(&(head.campaign, head.address));
            }
            () = service.clock.sleep_until(alarm.unwrap_or(now)), if alarm.is_some() => {}
            () = tokio::time::sleep(Duration::from_secs(60)) => {}
            () = service.mail_owed.notified() => {}
            () = stop.cancelled() => {}
        }
    }
    // Whatever is cut off here is in doubt at the next start.
    let _ = tokio::time::timeout(AFTER_A_FAULT, sending.count()).await;
}

impl Link {
    async fn deliver(&self, id: i64, in_doubt: bool) -> Result<()> {
        let service = &self.service;
        let Some(parcel) = service.parcel(id).await? else { return Ok(()) };
        let attempt =
            tokio::time::timeout(LONGEST_ATTEMPT, self.attempt(&parcel, in_doubt || parcel.has_failed())).await;
        match attempt.unwrap_or_else(|_| Err(Failure::Passing("it took too long".into()))) {
            Ok((channel, message)) => service.delivered(&parcel, Some((channel.get(), message.get()))).await,
            Err(Failure::MessageGone) => service.delivered(&parcel, None).await,
            Err(Failure::Passing(reason)) => {
                tracing::warn!(post = id, "will be tried again: {reason}");
                service.retry_later(&parcel).await
            }
            Err(Failure::ChannelGone) => service.undeliverable(&parcel, "the channel is gone").await,
            Err(Failure::Lasting(reason)) => service.undeliverable(&parcel, &reason).await,
        }
    }

    /// A private channel that has been deleted is made again, once.
    async fn attempt(&self, parcel: &Parcel, in_doubt: bool) -> Result<(ChannelId, MessageId), Failure> {
        match (self.post(parcel, in_doubt).await, parcel.address) {
            (Err(Failure::ChannelGone), Address::Room(realm)) => self.service.set_room(parcel, realm, None).await?,
            (Err(Failure::ChannelGone), Address::Direct(user)) => self.service.set_dm(user, None).await?,
            (outcome, _) => return outcome,
        }
        self.post(parcel, false).await
    }

    async fn post(&self, parcel: &Parcel, in_doubt: bool) -> Result<(ChannelId, MessageId), Failure> {
        let (channel, message) = (self.channel(parcel).await?, &parcel.message);
        if in_doubt && let Some(posted) = self.already_posted(parcel, channel).await? {
            return Ok((channel, posted));
        }
        let body = CreateMessage::new().content(&message.text).components(render::rows(message));
        let body = body.allowed_mentions(render::mentions(message)).flags(MessageFlags::SUPPRESS_EMBEDS);
        let body = body.nonce(Nonce::String(parcel.nonce())).enforce_nonce(true);
        let map = if message.picture.is_some() { self.service.map_for(parcel).await? } else { Map::default() };
        let attachments = self.easel.attachments(message, &map).await;
        let bare = (!attachments.is_empty()).then(|| body.clone());
        match (channel.send_message(&self.http, body.add_files(attachments)).await.map_err(Failure::from), bare) {
            // The bot may be allowed to write here but not to attach.
            (Err(Failure::Lasting(_)), Some(bare)) => Ok((channel, channel.send_message(&self.http, bare).await?.id)),
            (sent, _) => Ok((channel, sent?.id)),
        }
    }

    async fn channel(&self, parcel: &Parcel) -> Result<ChannelId, Failure> {
        Ok(ChannelId::new(match parcel.address {
            Address::Public => parcel.public_channel(),
            Address::Room(realm) => self.room(parcel, realm).await?,
            Address::Direct(user) => match self.service.dm(user).await? {
                Some(channel) => channel,
                None => {
                    let channel = UserId::new(user.0).create_dm_channel(&self.http).await?.id.get();
                    self.service.set_dm(user, Some(channel)).await?;
                    channel
                }
            },
        }))
    }

    /// A nonce lasts only minutes, so after an uncertain send the channel is searched, back to the last sure one.
    async fn already_posted(&self, parcel: &Parcel, channel: ChannelId) -> Result<Option<MessageId>, Failure> {
        const PAGE: u8 = 100;
        const MOST_PAGES: usize = 10;
        let sure = self.service.bookmark(parcel, channel.get()).await?.unwrap_or_default();
        let mut request = GetMessages::new().limit(PAGE);
        for _ in 0..MOST_PAGES {
            let page = match channel.messages(&self.http, request).await.map_err(Failure::from) {
                // Without the right to read, the nonce is the only guard.
                Err(Failure::Lasting(_)) => break,
                page => page?,
            };
            let unsure: Vec<_> = page.iter().filter(|message| message.id.get() > sure).collect();
            let posts = unsure.iter().filter(|message| message.author.id == self.me && message.webhook_id.is_none());
            if let Some(found) = posts.into_iter().find(|message| message.content == parcel.message.text) {
                return Ok(Some(found.id));
            }
            match unsure.iter().map(|message| message.id).min() {
                Some(oldest) if unsure.len() == usize::from(PAGE) => request = request.before(oldest),
                _ => break,
            }
        }
        Ok(None)
    }
}
