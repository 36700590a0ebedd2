//! `/campaign import`: a campaign from its export, paused, with every seat waiting for its player to take it.

mod bounds;
pub mod vet;

use std::collections::BTreeSet;

use anyhow::Result;

use self::vet::{Imported, Vetted};
use super::moving::Mover;
use crate::campaign::calendar::PATIENCE;
use crate::campaign::request::{Answer, Caller, CreateOptions, Guest, Refused, Reply, Response, Upload, refuse, say};
use crate::campaign::seats::create::{Founding, LONGEST_CAMPAIGN_NAME, is_taken};
use crate::campaign::seats::names::tidy_realm_name;
use crate::campaign::seats::under_way::is_meant_as_spreadsheet;
use crate::campaign::stored::decode::{Record, decode};
use crate::campaign::stored::setup::{Reports, Seat, Setup};
use crate::campaign::{Campaign, Service};
use crate::engine::ids::RealmId;
use crate::engine::state::Phase;
use crate::engine::world::Realm;
use crate::present::campaign::faults::unusable;
use crate::present::campaign::moving::{self as words, ExportFault, MovingNotice, MovingRefusal};
use crate::present::control::CampaignId;
use crate::present::message::Message;
use crate::present::text::clip;
use crate::store::Status;

const MOST_FORMER_PLAYERS: usize = 10;
const MOST_REMEMBERED: usize = 1000;

fn unusable_export(fault: impl Into<String>) -> Refused {
    unusable(words::AN_EXPORT, [clip(&fault.into(), 300)]).into()
}

impl Service {
    pub(in crate::campaign) async fn import(&self, caller: &Caller, file: Upload) -> Result<Response> {
        // Reading one takes seconds, in which other campaigns can be created.
        static READER: tokio::sync::Semaphore = tokio::sync::Semaphore::const_new(1);
        let _turn = READER.acquire().await?;
        let (is_sheet, file) = tokio::task::spawn_blocking(move || (is_meant_as_spreadsheet(&file), file)).await?;
        if is_sheet {
            return self.import_spreadsheet(caller, file).await;
        }
        let vetted = match tokio::task::spawn_blocking(move || vet::read(file.text()?).map_err(unusable_export)).await?
        {
            Ok(Imported::Campaign(vetted)) => *vetted,
            Ok(Imported::Album { hash, photos }) => return self.add_album(caller, &hash, &photos).await,
            Ok(Imported::Move(id, hash)) => return self.move_here(caller, Mover::Filed(id, hash)).await,
            Err(refused) => return Ok(Err(refused).into()),
        };
        let (original, hash, user) = (vetted.original, vetted.setup.seals.secret.fingerprint(), caller.user);
        let mut response = self.create(caller, |it, caller| Campaign::import(it, caller, vetted)).await?;
        if let (Some(id), Reply::Private(messages)) = (original, &mut response.reply) {
            let closed = self.transact(id, move |campaign| Ok(campaign.give_way_to_copy(user, &hash))).await;
            messages.extend(matches!(closed, Ok(Ok(true))).then(|| Message::new(MovingNotice::OriginalClosed)));
        }
        Ok(response)
    }

    /// Photos go to the caller's newest campaign in this server that they belong to.
    async fn add_album(&self, caller: &Caller, hash: &str, photos: &[(u32, Vec<u8>)]) -> Result<Response> {
        let listings = self.store.listings(caller.user.0, caller.guild, caller.channel).await?;
        for id in listings.iter().filter(|it| it.organises).map(|it| CampaignId(it.id)) {
            let record = self.store.record(id.0).await?.and_then(|text| decode::<Record>(&text).ok());
            if record.is_some_and(|record| record.setup.seals.first().fingerprint() == hash) {
                return Ok(say(MovingNotice::PhotosAdded(self.store.add_photos(id.0, photos).await? as usize)).into());
            }
        }
        Ok(refuse(MovingRefusal::AlbumBeforeItsCampaign).into())
    }
}

impl Campaign {
    /// It begins as a new campaign, and takes from the file only what is named here. So the file chooses no channel,
    /// organiser or player, and no message to be posted.
    fn import(founding: Founding, caller: &Caller, vetted: Vetted) -> Result<(Self, Reply), Refused> {
        let Vetted { setup, progress, rules, state, drafts, changes, rolls, thinned, albums, original: _ } = vetted;
        let Setup {
            name,
            mut seals,
            mut all_seeing,
            abdications,
            seats,
            variant,
            timetable,
            safeguards,
            solo,
            map_rolls,
            spreadsheet,
            stories,
            side_games,
            events,
            // These belong to the old server, or to the old copy.
            guild: _,
            channel: _,
            status: _,
            epoch: _,
            restored_epoch: _,
            organisers: _,
            reports: _,
            export_request: _,
            exported: _,
        } = setup;
        // The command has no option for another name, so one that is taken gets a number.
        let stem: String = name.chars().take(LONGEST_CAMPAIGN_NAME - 4).collect();
        let mut names = std::iter::once(name).chain((2..).map(|number| format!("{stem} {number}")));
        let name = names.find(|name| !is_taken(name, &founding.neighbours)).unwrap_or_default();
        let (mut campaign, _) = Self::create(founding, caller, CreateOptions { name, ..CreateOptions::default() })?;
        (campaign.rules, campaign.changes) = (rules, changes);
        for (seat, realm) in seats.into_iter().zip(&state.world.realms) {
            campaign.keep_seat(seat, realm)?;
        }
        let over = state.phase() == Phase::Over;
        if !over {
            seals.renew(campaign.setup.seals.secret, &rolls, progress.reached.max(state.turn));
        }
        all_seeing.insert(caller.user);
        campaign.setup = Setup {
            status: if over { Status::Over } else { Status::Running },
            reports: Some(Reports::Dm),
            all_seeing: all_seeing.into_iter().take(MOST_REMEMBERED).collect(),
            abdications: abdications.into_iter().take(MOST_REMEMBERED).collect(),
            // Until it is resumed, this may be the copy that is left behind.
            exported: (!over).then(BTreeSet::new),
            seals,
            variant,
            timetable,
            safeguards,
            solo,
            map_rolls,
            side_games,
            events,
            spreadsheet: spreadsheet.map(|_| Default::default()),
            ..campaign.setup
        };
        // Time spent paused in the old place is given back before the deadlines are judged.
        let (mut progress, now) = (progress, campaign.now);
        let span = campaign.setup.timetable.resume(now);
        if !span.is_zero() && !over {
            let is_played = progress.has_no_game_left(&state);
            progress.deadlines.resume(&campaign.setup.timetable, state.phase(), is_played, span, now);
        }
        for (&turn, saved) in &drafts {
            saved.iter().for_each(|(&realm, draft)| campaign.save_draft_for(turn, realm, draft.clone()));
        }
        campaign.restore(state, progress, drafts);
        campaign.keep_stories(&stories);
        if !over {
            for claim in campaign.progress.fixtures.values_mut().filter_map(|fixture| fixture.claim.as_mut()) {
                claim.stands = claim.stands.map(|_| now + PATIENCE);
            }
            campaign.setup.side_games.delay(span);
            campaign.setup.timetable.pause(now, None);
        }
        campaign.save_charter();
        let vacant = campaign.vacant().map(|realm| campaign.realm_name(realm)).collect();
        let (turn, hash) = (campaign.state.turn, campaign.setup.seals.secret.fingerprint());
        campaign.announce(words::imported(&campaign.heading(), caller.user, turn, over, vacant, &hash));
        if solo {
            campaign.notice(crate::present::campaign::solo::IMPORTED);
        }
        let reply = MovingNotice::YouImported { name: campaign.name(), over, thinned, albums };
        Ok((campaign, Message::new(reply).into()))
    }

    /// Its players become former ones, who have yet to show that they are here and willing.
    fn keep_seat(&mut self, seat: Seat, realm: &Realm) -> Result<(), Refused> {
        let former = seat.holders().into_iter().take(MOST_FORMER_PLAYERS).collect();
        let Seat {
            name,
            computer,
            leave,
            course,
            replies,
            petition,
            team_change,
            // The world has these.
            profile: _,
            chose_team: _,
            // What a player had half typed, and their vote to stop, are theirs to give again.
            unsent: _,
            lists: _,
            bargain: _,
            pictures: _,
            forces: _,
            would_stop: _,
            players: _,
            former: _,
            acting: _,
            admin: _,
            by_dm: _,
        } = seat;
        let name = tidy_realm_name(&name)?;
        if realm.name.replace('\u{200b}', "") != name.replace('\u{200b}', "") {
            return Err(unusable_export(ExportFault::RealmsDoNotMatch));
        }
        self.add_seat(Seat {
            name,
            former,
            computer,
            leave,
            course,
            replies,
            petition,
            team_change,
            profile: realm.profile(),
            ..Seat::default()
        })
    }

    fn vacant(&self) -> impl Iterator<Item = RealmId> {
        self.setup.seats().filter(|(_, seat)| seat.players.is_empty() && !seat.former.is_empty()).map(|it| it.0)
    }

    /// Pressing the button shows that a former player is in this server, and willing.
    pub fn take_seat(&mut self, caller: &Caller) -> Answer {
        let user = caller.user;
        let own = self.setup.seats().filter(|(_, seat)| seat.former.contains(&user));
        let Some((realm, seat)) = own.min_by_key(|(_, seat)| seat.players.contains(&user)) else {
            return refuse(MovingRefusal::NoSeat);
        };
        if seat.players.contains(&user) || (self.setup.realm_of(user).is_some() && !self.setup.solo) {
            return refuse(MovingRefusal::SeatedAlready);
        } else if self.setup.status == Status::Running {
            self.seat_anew(Guest { user, admin: caller.admin, bot: false }, realm)?;
        }
        let seat = &mut self.setup.seats[realm.index()];
        seat.players = BTreeSet::from_iter(seat.players.iter().copied().chain([user])).into_iter().collect();
        seat.admin |= caller.admin;
        self.mark_present(realm);
        self.notice(MovingNotice::SeatTaken(user, self.realm_name(realm)));
        if self.setup.status == Status::Running {
            self.brief_newcomer(realm);
        }
        say(MovingNotice::YourSeat(self.realm_name(realm)))
    }
}
