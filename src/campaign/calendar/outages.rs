//! A campaign's clock runs only while its players can act.
//!
//! The bot notes in the database, every few seconds, that it is taking orders. It cannot do so while it is down, off
//! the gateway or out of disk, and a host's clock that jumps leaves the same gap. Any gap stops every campaign's clock
//! as of its start, and so does the bot's removal from a campaign's server. The time is given back before any alarm rings.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use chrono::TimeDelta;
use tokio::sync::Mutex;

use crate::campaign::service::Damaged;
use crate::campaign::{Campaign, Service};
use crate::present::campaign::post::PostNotice;
use crate::present::control::CampaignId;
use crate::present::message::Message;
use crate::time::Time;

/// How often the bot notes that it is up.
pub const PULSE: Duration = Duration::from_secs(20);
/// A shorter gap, such as a restart leaves, is not an outage.
const LONGEST_GAP: TimeDelta = TimeDelta::minutes(1);
/// Nobody is told of a wait that moves by less, unless it would have ended.
const WORTH_TELLING: TimeDelta = TimeDelta::minutes(10);
/// As many mentions as fit in one message.
const MOST_PINGS: usize = 75;

#[derive(Default)]
pub struct Watch {
    /// Whether the scheduler has been running since it last looked.
    unbroken: Mutex<bool>,
    /// Something could not be saved, which makes an outage of however short a time.
    refused: AtomicBool,
}

impl Watch {
    pub fn note_refusal(&self) {
        self.refused.store(true, Ordering::Relaxed);
    }
}

impl Service {
    /// Notes that players can act now, and stops the clocks if there has been a time when they could not.
    pub async fn keep_watch(&self) -> Result<()> {
        let mut unbroken = self.watch.unbroken.lock().await;
        let (now, recorded) = (self.clock.now(), self.store.last_seen().await?);
        let seen = match recorded {
            Some(seen) => seen,
            // Release 0.1 kept no record, but was not running when an alarm went unanswered.
            None => self.store.next_alarm().await?.map_or(now, |alarm| alarm.min(now)),
        };
        let (gap, refused) = ((now - seen).abs(), self.watch.refused.swap(false, Ordering::Relaxed));
        let lost = refused || (gap > LONGEST_GAP && (self.clock.runs_steadily() || !*unbroken));
        if lost || recorded.is_none() || gap.to_std().is_ok_and(|gap| gap >= PULSE) {
            let marked = self.store.mark_seen(now, lost.then_some(seen)).await;
            marked.inspect_err(|_| self.watch.note_refusal())?;
        }
        if lost {
            tracing::info!("Nobody could act between {seen} and {now}, so campaigns get that time back.");
            self.mail_owed.notify_one();
        }
        *unbroken = true;
        Ok(())
    }

    pub async fn is_watching(&self) -> bool {
        *self.watch.unbroken.lock().await
    }

    /// From now until the next look, nobody can act.
    pub(super) async fn end_watch(&self) {
        // If this is not recorded, the outage counts from a little earlier.
        let _ = self.keep_watch().await;
        *self.watch.unbroken.lock().await = false;
    }

    /// Gives back their time to the campaigns whose players can act again.
    pub(in crate::campaign) async fn restart_clocks(&self) -> Result<()> {
        for (id, since) in self.store.restartable().await? {
            self.keep_watch().await?;
            let restart = move |campaign: &mut Campaign| {
                campaign.make_up_for(since);
                Ok(())
            };
            match self.transact(CampaignId(id), restart).await {
                Err(error) if error.is::<Damaged>() => self.store.restart(id, self.clock.now()).await?,
                restarted => drop(restarted?),
            }
        }
        Ok(())
    }

    /// Every server that has a campaign, and whether the bot is thought to be in it.
    pub async fn servers(&self) -> Result<Vec<(u64, bool)>> {
        self.store.servers().await
    }

    /// The bot has joined a server, or been taken out of it.
    pub async fn set_present(&self, guild: u64, present: bool) -> Result<()> {
        match present {
            true => self.store.enter_server(guild).await?,
            false => self.store.leave_server(guild, self.clock.now()).await?,
        }
        self.alarms_changed.notify_one();
        self.mail_owed.notify_one();
        Ok(())
    }
}

impl Campaign {
    fn make_up_for(&mut self, since: Time) {
        self.changes.restarts = true;
        let (now, phase) = (self.now, self.phase());
        let lost = self.progress.deadlines.lost_since(since, now);
        let put_back = lost < TimeDelta::zero();
        if self.running().is_err() || self.setup.timetable.is_paused() || !(self.setup.safeguards.grace || put_back) {
            return;
        }
        let (before, missed) = (self.waits(), self.deadline().is_some_and(|due| due <= now));
        self.progress.deadlines.make_up(&self.setup.timetable, phase, lost, now);
        self.replan_the_nights();
        let due = self.deadline();
        self.setup.side_games.delay(lost);
        for fixture in self.progress.fixtures.values_mut() {
            let stands = fixture.claim.as_mut().and_then(|claim| claim.stands.as_mut());
            for end in stands.into_iter().chain(&mut fixture.not_before) {
                // None is put off past the deadline.
                let shifted = *end + lost;
                *end = due.map_or(shifted, |due| shifted.min(due.max(*end)));
            }
        }
        let moved: Vec<_> = before.into_iter().zip(self.waits()).filter(|(old, new)| old != new).collect();
        let would_have_ended = moved.iter().any(|&(old, _)| old <= now);
        if !would_have_ended && moved.iter().all(|&(old, new)| (new - old).abs() < WORTH_TELLING) {
            return;
        }
        let deadline = self.heading().deadline(phase);
        let notice = match put_back {
            true => PostNotice::ClockMended { deadline },
            false => PostNotice::TimeGivenBack { missed, deadline },
        };
        // Those who thought that it was too late must hear that it is not.
        let living = self.state.world.living().into_iter().filter(|_| would_have_ended);
        let players: Vec<_> = living.flat_map(|realm| self.setup.seat(realm).players.clone()).collect();
        self.announce(
            Message::new(notice).under(&self.heading().label()).ping(&players[..players.len().min(MOST_PINGS)]),
        );
    }

    /// When the deadline falls, and then when each report stands.
    fn waits(&self) -> Vec<Time> {
        let claims = self.progress.fixtures.values().filter_map(|fixture| fixture.claim.as_ref()?.stands);
        self.deadline().into_iter().chain(claims).collect()
    }
}
