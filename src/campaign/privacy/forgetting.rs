//! Showing a person what is stored of them, and removing it. Their realms play on without them.

use anyhow::Result;

use crate::campaign::post::mail::Address;
use crate::campaign::request::{Refused, Response, say};
use crate::campaign::service::Damaged;
use crate::campaign::stored::decode::{decode, encode};
use crate::campaign::stored::progress::{Checkpoint, Progress};
use crate::campaign::stored::setup::{Seat, Setup};
use crate::campaign::{Campaign, Service};
use crate::engine::ids::RealmId;
use crate::engine::ruler::Temper;
use crate::present::campaign::privacy::{self, ERASED_LETTER, Holdings, Membership, PrivacyNotice, SOMEONE};
use crate::present::control::CampaignId;
use crate::present::message::{Message, UserId};
use crate::store::{Authorship, Packed, Status};

/// The campaigns that a person was taken out of, and those that are too damaged to change.
#[derive(Default)]
pub struct Forgotten {
    pub campaigns: Vec<CampaignId>,
    pub damaged: Vec<CampaignId>,
}

impl Service {
    pub(in crate::campaign) async fn privacy(&self, user: UserId) -> Result<Response> {
        let (mut listings, person) = (self.store.listings(user.0, None, 0).await?, self.store.person(user.0).await?);
        listings.retain(|it| it.plays || it.organises);
        let holdings = Holdings {
            others: self.store.campaigns_naming(user.0).await?.len().saturating_sub(listings.len()),
            campaigns: (listings.into_iter())
                .map(|it| Membership { name: it.name, plays: it.plays, organises: it.organises })
                .collect(),
            dm: person.dm.is_some(),
            pending: person.pending.is_some(),
            kept_days: [self.limits.keep_finished_days, self.limits.keep_removed_days],
        };
        Ok(Ok(privacy::holdings(&holdings).into()).into())
    }

    pub(in crate::campaign) async fn ask_to_forget(&self, user: UserId, sure: bool) -> Result<Response> {
        if !sure {
            return Ok(Ok(privacy::are_you_sure().into()).into());
        }
        let damaged = self.forget(user).await?.damaged.len();
        Ok(say(if damaged == 0 { PrivacyNotice::Forgotten } else { PrivacyNotice::NotWhollyForgotten(damaged) }).into())
    }

    /// It can be repeated if it is cut off.
    pub async fn forget(&self, user: UserId) -> Result<Forgotten> {
        let mut forgotten = Forgotten::default();
        for id in self.store.campaigns_naming(user.0).await?.into_iter().map(CampaignId) {
            match self.transact(id, move |campaign| Ok(campaign.forget(user))).await {
                Err(error) if error.is::<Damaged>() => {
                    tracing::error!("a person is not forgotten: {error}");
                    forgotten.damaged.push(id);
                }
                outcome => {
                    if outcome?.is_ok_and(|changed| changed) {
                        forgotten.campaigns.push(id);
                        // Whatever stops the game from going on now stops it at its deadline, and is reported there.
                        let _ = self.transact(id, Campaign::carry_on).await;
                    }
                }
            }
        }
        self.forget_in_checkpoints(user).await?;
        self.store.erase_person(user.0, &encode(&Address::Direct(user)), &user.mention(), SOMEONE).await?;
        Ok(forgotten)
    }

    /// Otherwise a rewind could bring them back as a stand-in.
    async fn forget_in_checkpoints(&self, user: UserId) -> Result<()> {
        let (mut after, id) = (0, user.0.to_string());
        while let rows @ [.., (last, _)] = &self.store.checkpoints_after(after).await?[..] {
            for (step, packed) in rows {
                let text = packed.text().ok().filter(|text| text.contains(&id));
                let Some(mut checkpoint) = text.and_then(|text| decode::<Checkpoint>(&text).ok()) else { continue };
                checkpoint.progress.iter_mut().for_each(|progress| progress.forget_person(user));
                self.store.replace_checkpoint(*step, &Packed::of(&encode(&checkpoint))).await?;
            }
            after = *last;
        }
        Ok(())
    }
}

impl Progress {
    fn forget_person(&mut self, user: UserId) {
        self.deadlines.closed_by.take_if(|(by, _)| *by == user);
        self.every_fixture().for_each(|fixture| fixture.stand_ins.retain(|_, stand_in| *stand_in != user));
    }
}

impl Campaign {
    /// Says whether the campaign knew them.
    fn forget(&mut self, user: UserId) -> bool {
        let before = (self.setup.clone(), self.progress.clone());
        if let Some((realm, turn)) = self.setup.abdications.remove(&user) {
            self.erase_writings(realm, turn);
        }
        while let Some(realm) = self.setup.stake_of(user) {
            self.vacate(realm, user);
        }
        let organised = self.setup.organisers.remove(&user);
        let Setup { seats, all_seeing, stories, export_request, organisers, .. } = &mut self.setup;
        all_seeing.remove(&user);
        stories.open_letters.remove(&user);
        stories.withdraw(&user.mention());
        export_request.take_if(|request| request.by == user);
        seats.iter_mut().for_each(|seat| _ = seat.would_stop.remove(&user));
        let heir = seats.iter().flat_map(Seat::holders).next().filter(|_| organisers.is_empty());
        organisers.extend(heir);
        self.progress.forget_person(user);
        if self.setup.organisers.is_empty() {
            self.setup.status = Status::Over;
            self.changes.posts.clear();
            self.delete_soon();
        } else if organised && self.setup.status != Status::Over {
            self.notice(PrivacyNotice::OrganiserLeft(heir));
        }
        (&self.setup, &self.progress) != (&before.0, &before.1)
    }

    /// Nothing records which player of a shared realm wrote what, so its writings stay with the others.
    fn vacate(&mut self, realm: RealmId, user: UserId) {
        let (name, status) = (self.realm_name(realm), self.setup.status);
        let seat = &mut self.setup.seats[realm.index()];
        [&mut seat.players, &mut seat.former].into_iter().for_each(|people| people.retain(|&other| other != user));
        let alone = seat.holders().is_empty();
        if alone && self.started().is_err() {
            self.setup.seats.remove(realm.index());
        } else if alone {
            let Seat { name, replies, profile, team_change, .. } = std::mem::take(&mut self.setup.seats[realm.index()]);
            self.setup.seats[realm.index()] =
                Seat { name, replies, profile, team_change, computer: Some(Temper::Moderate), ..Seat::default() };
            self.progress.missed.remove(&realm);
            self.changes.forward.push((encode(&Address::Room(realm)), Vec::new()));
            self.erase_writings(realm, u32::MAX);
        }
        match status {
            Status::Running if alone => self.notice(PrivacyNotice::LeftToComputer(name)),
            Status::Running => {
                // It is the next message to a private channel that makes it anew, without the one who left.
                self.tell(realm, Message::new(PrivacyNotice::LeftSeat(name.clone())));
                self.notice(PrivacyNotice::LeftSeat(name));
            }
            Status::Lobby => self.notice(PrivacyNotice::LeftSeat(name)),
            Status::Over => {}
        }
    }

    fn erase_writings(&mut self, realm: RealmId, through: u32) {
        if through == u32::MAX {
            let flag = self.viewer(None).voice().flag(realm);
            self.setup.stories.withdraw(&flag);
        }
        self.changes.erased.push(Authorship { realm: realm.0, through, notice: ERASED_LETTER });
    }

    /// The computer answers what is open, and the turn may have been waiting for that realm alone.
    fn carry_on(&mut self) -> Result<(), Refused> {
        self.running()?;
        self.apply([])?;
        self.close_if_ready().map(drop)
    }
}
