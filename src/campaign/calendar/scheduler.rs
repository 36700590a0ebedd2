//! Deadlines and reminders. They are rows and not timers, so a restart loses none and repeats none.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use futures_util::{StreamExt, stream};
use tokio_util::sync::CancellationToken;

use super::outages::PULSE;
use crate::campaign::post::mail::Address;
use crate::campaign::request::Refused;
use crate::campaign::service::Damaged;
use crate::campaign::stored::decode::encode;
use crate::campaign::{Campaign, Service};
use crate::engine::ids::RealmId;
use crate::engine::state::Phase;
use crate::present::campaign::absence::Attendance;
use crate::present::campaign::calendar::{CalendarNotice, Reminder};
use crate::present::campaign::moving::MovingNotice;
use crate::present::control::CampaignId;
use crate::present::message::Message;
use crate::store::Status;
use crate::time::Time;

/// Enough to keep the cores busy while others wait for the disk.
const AT_ONCE: usize = 4;

impl Service {
    pub async fn run_scheduler(self: Arc<Self>, stop: CancellationToken) {
        while !stop.is_cancelled() {
            let next = match self.ring_alarms(&stop).await {
                Ok(()) => self.next_work().await,
                Err(error) => Err(error),
            };
            let alarm = async {
                match next {
                    Ok(Some(alarm)) => self.clock.sleep_until(alarm).await,
                    Ok(None) => std::future::pending().await,
                    Err(error) => {
                        tracing::error!("a deadline waits, as the database failed: {error:#}");
                        tokio::time::sleep(Duration::from_secs(5)).await;
                    }
                }
            };
            tokio::select! {
                () = alarm => {}
                () = tokio::time::sleep(PULSE) => {}
                () = self.alarms_changed.notified() => {}
                () = stop.cancelled() => {}
            }
        }
        self.end_watch().await;
    }

    /// The next moment at which the scheduler or the outbox has work. It is in the past while they are behind.
    pub async fn next_alarm(&self) -> Result<Option<Time>> {
        let retry = self.store.next_retry(self.clock.now()).await?;
        Ok(self.next_work().await?.into_iter().chain(retry).min())
    }

    /// Read in this order, a campaign whose clock is restarted meanwhile is counted.
    async fn next_work(&self) -> Result<Option<Time>> {
        let restart = (!self.store.restartable().await?.is_empty()).then(|| self.clock.now());
        let expiry = self.next_expiry().await?.map(|expiry| expiry.at);
        Ok([restart, expiry, self.store.next_alarm().await?].into_iter().flatten().min())
    }

    pub async fn next_deadline(&self) -> Result<Option<Time>> {
        self.store.next_deadline().await
    }

    async fn ring_alarms(&self, stop: &CancellationToken) -> Result<()> {
        // Only what was due before the watch is rung, in case the host's clock jumps between the two.
        let now = self.clock.now();
        self.keep_watch().await?;
        self.restart_clocks().await?;
        self.expire_campaigns(now).await?;
        let due = stream::iter(self.store.due(now).await?).take_while(|_| std::future::ready(!stop.is_cancelled()));
        let outcomes: Vec<_> = due.map(|id| self.ring(CampaignId(id))).buffer_unordered(AT_ONCE).collect().await;
        outcomes.into_iter().collect()
    }

    /// A campaign that is at fault is halted, so that the others go on. A failure of the database is tried again.
    async fn ring(&self, id: CampaignId) -> Result<()> {
        // A long round is no outage.
        self.keep_watch().await?;
        let mut rung = self.transact(id, Campaign::ring_unless_it_reveals).await;
        if matches!(&rung, Ok(Err(Refused(why))) if *why == String::from(MovingNotice::EndingHeld)) {
            rung = self.transact(id, Campaign::hold_the_ending).await;
        }
        let fault = match rung {
            Ok(Ok(())) => return Ok(()),
            Ok(Err(Refused(why))) => why,
            Err(error) => error.downcast::<Damaged>()?.to_string(),
        };
        tracing::error!(campaign = id.0, "halted: {fault}");
        self.store
            .halt(id.0, &encode(&Address::Public), &encode(&Message::new(CalendarNotice::Halted)), self.clock.now())
            .await?;
        self.mail_owed.notify_one();
        Ok(())
    }
}

impl Campaign {
    /// When the clock next has work here.
    pub fn alarm(&self) -> Option<Time> {
        let (timetable, deadlines) = (&self.setup.timetable, &self.progress.deadlines);
        let claims = self.progress.fixtures.values().filter_map(|fixture| fixture.claim.as_ref()?.stands);
        let claims = claims.chain(self.setup.side_games.next_due().map(|(due, _)| due));
        let alarms = claims.chain(deadlines.due(self.phase())).chain(deadlines.reminder(timetable, self.phase()));
        let alarm = if timetable.is_paused() { timetable.resumes() } else { alarms.min() };
        alarm.filter(|_| self.setup.status == Status::Running)
    }

    /// The clock never ends a campaign that may have moved, since that would lift the fog of the copy in play.
    fn ring_unless_it_reveals(&mut self) -> Result<(), Refused> {
        let was_running = self.running().is_ok();
        self.ring()?;
        let reveals = was_running && self.phase() == Phase::Over && self.setup.exported.is_some();
        if reveals { Err(MovingNotice::EndingHeld.into()) } else { Ok(()) }
    }

    fn hold_the_ending(&mut self) -> Result<(), Refused> {
        self.setup.timetable.pause(self.now, None);
        self.notice(MovingNotice::EndingHeld);
        Ok(())
    }

    /// Does one thing that is due. Whatever else is due leaves the alarm set.
    fn ring(&mut self) -> Result<(), Refused> {
        let now = self.now;
        if self.alarm().is_none_or(|alarm| alarm > now) {
            return Ok(());
        }
        let phase = self.phase();
        if self.setup.timetable.is_paused() {
            self.restart_clock();
            self.notice(CalendarNotice::PauseOver(self.heading().deadline(phase)));
            return self.close_if_ready().map(drop);
        }
        if self.deadline().is_some_and(|due| due <= now) {
            if self.put_off_the_end_for_side_games() {
                return Ok(());
            }
            tracing::info!(campaign = self.id.0, turn = self.state.turn, phase = ?self.phase(), "deadline");
            self.close_phase()?;
            self.pause_if_deserted();
            return Ok(());
        }
        if let Some((_, serial)) = self.setup.side_games.next_due().filter(|&(due, _)| due <= now) {
            return self.time_is_up(serial);
        }
        let standing = self.progress.fixtures.iter().find_map(|(&battle, fixture)| {
            let claim = fixture.claim.as_ref().filter(|claim| claim.stands.is_some_and(|stands| stands <= now))?;
            Some((battle, claim.verdict, claim.score))
        });
        match standing {
            Some((battle, verdict, score)) => self.settle(battle, verdict, score)?,
            None => self.remind(),
        }
        Ok(())
    }

    /// Computer rulers do not play on by themselves once every player has vanished.
    fn pause_if_deserted(&mut self) {
        let mut people = self.state.world.living();
        people.retain(|&realm| self.setup.seat(realm).computer.is_none());
        if self.running().is_ok() && !people.is_empty() && people.into_iter().all(|realm| self.has_vanished(realm)) {
            self.setup.timetable.pause(self.now, None);
            self.notice(CalendarNotice::Deserted);
        }
    }

    /// The realms that stand to lose by the current deadline.
    pub fn at_risk(&self) -> Vec<RealmId> {
        let mut awaited = self.awaited();
        let late = |&realm: &RealmId| self.phase() == Phase::Orders && self.attendance(realm) == Attendance::Missed;
        awaited.extend(self.state.world.living().into_iter().filter(late));
        awaited.extend(self.state.open_decisions().map(|decision| decision.id.realm));
        awaited.sort();
        awaited.dedup();
        awaited
    }

    fn remind(&mut self) {
        self.progress.deadlines.mark_told(&self.setup.timetable, self.now);
        self.ask_for_rulings();
        for realm in self.at_risk() {
            let opening = match self.phase() {
                Phase::Orders if self.draft(realm).sheet.is_empty() => Reminder::NoOrders,
                Phase::Orders => Reminder::SavedOrders,
                Phase::Battles => Reminder::Result,
                _ => Reminder::Answers,
            };
            self.reminders(realm, opening.into()).into_iter().for_each(|message| self.tell(realm, message));
        }
    }
}
