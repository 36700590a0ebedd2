//! The lobby: joining, leaving, and starting the first turn.

use std::ops::RangeInclusive;

use super::names::{LONGEST_REALM_NAME, computer_names};
use crate::campaign::Campaign;
use crate::campaign::request::{Answer, Caller, Refused, Reply, refuse, say};
use crate::campaign::stored::setup::{Reports, Seat, Setup};
use crate::campaign::teams::Wishes;
use crate::campaign::typed::{one_of, within};
use crate::engine::ids::MOST_REALMS;
use crate::engine::ids::RealmId;
use crate::engine::ruler::Temper;
use crate::present::campaign::lobby::{self as words, LobbyNotice, LobbyPage, LobbyRefusal};
use crate::present::message::{Form, Message, UserId};
use crate::present::text::{escape, stack};
use crate::store::Status;

pub const DEFAULT_TURNS: u32 = 12;
pub const MOST_TURNS: u32 = 1000;
pub const POINTS: RangeInclusive<u32> = 50..=100_000;

pub const REPORTS: [(&str, Reports); 2] = [("channels", Reports::Channels), ("dm", Reports::Dm)];

impl Campaign {
    pub fn lobby(&self) -> Message {
        let Setup { timetable, variant, organisers, .. } = &self.setup;
        let page = LobbyPage {
            solo: self.setup.solo,
            schedule: timetable.schedule.clone(),
            zone: timetable.zone,
            turns: variant.last_turn,
            organisers: organisers.iter().copied().collect(),
            season: self.season(),
            seats: self.roster().listed(),
        };
        page.message(&self.heading(), &self.rules)
    }

    /// Posts the lobby in public, or brings that post up to date.
    pub fn post_lobby(&mut self) {
        self.announce(Message { slot: Some("lobby".into()), ..self.lobby() });
    }

    /// Who rules a realm, to follow its name.
    pub fn ruled_by(&self, realm: RealmId) -> String {
        words::ruled_by(&self.setup.seat(realm).players, self.is_played(realm))
    }

    pub fn in_lobby(&self) -> Result<(), Refused> {
        match self.setup.status {
            Status::Lobby => Ok(()),
            Status::Running => refuse(LobbyRefusal::Started(self.name())),
            Status::Over => refuse(LobbyRefusal::Over(self.name())),
        }
    }

    fn joinable(&self) -> Result<(), Refused> {
        match self.setup.status {
            Status::Running => refuse(LobbyRefusal::TooLateToJoin(self.name())),
            _ => self.in_lobby(),
        }
    }

    pub fn join_form(&self, user: UserId) -> Result<Form, Refused> {
        self.joinable()?;
        let name =
            self.setup.realm_of(user).filter(|_| !self.setup.solo).map(|realm| self.setup.seat(realm).name.clone());
        Ok(words::join_form(&self.heading(), name.unwrap_or_default(), LONGEST_REALM_NAME as u16))
    }

    /// Joining again renames the realm, or in a solo campaign adds another.
    pub fn join(&mut self, caller: &Caller, typed: &str, wishes: &Wishes) -> Answer {
        self.joinable()?;
        self.unlike_any_team(typed)?;
        let own = self.setup.realm_of(caller.user).filter(|_| !self.setup.solo);
        let name = self.setup.free_name(typed, own)?;
        let shown = escape(&name);
        match own.map(|realm| &mut self.setup.seats[realm.index()]) {
            Some(seat) => (seat.name, seat.admin) = (name, caller.admin || (seat.admin && seat.players.len() > 1)),
            None => self.add_seat(Seat { name, players: vec![caller.user], admin: caller.admin, ..Seat::default() })?,
        }
        let realm = own.unwrap_or(RealmId(self.setup.seats.len() as u8 - 1));
        self.enrol(realm, wishes)?;
        self.notice(LobbyNotice::Joined {
            sides: self.roster().sides(realm),
            who: caller.user,
            realm: shown.clone(),
            renamed: own.is_some(),
            realms: self.setup.seats.len(),
        });
        let text = LobbyNotice::YouJoined(shown);
        let card = self.sides_card(realm, true);
        Ok(match self.setup.organisers.contains(&caller.user) {
            true => Reply::Private(vec![words::organiser_panel(&self.heading(), &self.rules, text), card]),
            false => card.under(&String::from(text)).into(),
        })
    }

    fn most_realms(&self) -> usize {
        (*self.rules.book.players().end()).min(MOST_REALMS)
    }

    pub fn add_seat(&mut self, seat: Seat) -> Result<(), Refused> {
        if self.setup.seats.len() >= self.most_realms() {
            return refuse(LobbyRefusal::Full(self.most_realms()));
        }
        self.setup.seats.push(seat);
        Ok(())
    }

    pub fn leave(&mut self, user: UserId) -> Answer {
        let own = self.setup.realm_of(user);
        if let Some(realm) = own.filter(|&realm| self.setup.seat(realm).players.len() > 1) {
            return self.leave_shared_realm(user, realm);
        } else if own.is_some() && self.setup.status == Status::Running {
            return refuse(LobbyRefusal::InPlay);
        }
        self.in_lobby()?;
        let Some(realm) = own else {
            return refuse(LobbyRefusal::NotJoined);
        };
        self.notice(LobbyNotice::Left(self.realm_name(realm)));
        self.setup.seats.remove(realm.index());
        say(LobbyNotice::YouLeft)
    }

    /// With no temper given, the computer rulers alternate.
    pub fn add_computers(&mut self, user: UserId, temper: Option<&str>, how_many: Option<i64>) -> Answer {
        self.organiser(user)?;
        self.in_lobby()?;
        let temper = temper.map(|typed| one_of("temper", typed, &Temper::ALL.map(|it| (it.id(), it)))).transpose()?;
        let mut seated = Vec::new();
        for _ in 0..within("count", how_many.unwrap_or(1), 1..=MOST_REALMS as u32)? {
            let computers = self.setup.seats.iter().filter(|seat| seat.computer.is_some()).count();
            let temper = temper.unwrap_or(Temper::ALL[computers % Temper::ALL.len()]);
            let name = computer_names(&self.theme())
                .filter(|name| self.unlike_any_team(name).is_ok())
                .find_map(|name| self.setup.free_name(&name, None).ok())
                .unwrap_or_default();
            seated.push((name.clone(), temper));
            self.add_seat(Seat { name, computer: Some(temper), ..Seat::default() })?;
        }
        let text = String::from(LobbyNotice::Computers { seated, realms: self.setup.seats.len() });
        self.notice(text.clone());
        Ok(words::organiser_panel(&self.heading(), &self.rules, text).into())
    }

    pub fn start(&mut self, user: UserId) -> Answer {
        self.organiser(user)?;
        self.in_lobby()?;
        let position = self.seat_spreadsheet()?;
        let seats = self.setup.seats.len();
        let fewest = *self.rules.book.players().start();
        if seats < fewest {
            return refuse(LobbyRefusal::TooFew { fewest, seats });
        }
        if seats > self.most_realms() {
            return refuse(LobbyRefusal::TooMany { most: self.most_realms(), seats });
        }
        self.teams_can_start()?;
        if position.is_none() {
            self.rules.map = self.starting_map(seats)?;
        }
        self.save_charter();
        // The calendar counts from the turn that opens.
        self.state.turn = position.as_ref().map_or(0, |position| position.turn);
        self.plan_the_end();
        self.setup.status = Status::Running;
        let reports = stack([self.settle_reports(), self.roster().unevenness()]);
        self.begin(position, words::opening_notes(self.season(), reports, &self.setup.seals.secret.fingerprint()));
        say(words::started(self.state.turn, &self.heading().deadline(self.phase())))
    }

    /// Decides where private reports go, and says why.
    fn settle_reports(&mut self) -> String {
        let admins = self.setup.seats().filter(|(_, seat)| seat.admin).map(|(realm, _)| self.realm_name(realm));
        let admins: Vec<_> = admins.collect();
        let reports = self.setup.reports.get_or_insert(if admins.is_empty() { Reports::Channels } else { Reports::Dm });
        words::where_reports_go(*reports == Reports::Dm, &admins)
    }
}
