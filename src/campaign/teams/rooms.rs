//! A team's private channel. Where reports go by DM, the bot passes on what its members write.

use std::collections::BTreeSet;

use crate::campaign::Campaign;
use crate::campaign::post::mail::Address;
use crate::campaign::request::{Answer, Reply, refuse, say};
use crate::campaign::stored::decode::encode;
use crate::campaign::stored::setup::{Reports, Setup};
use crate::engine::ids::TeamId;
use crate::present::campaign::teams::{self as words, TeamRefusal};
use crate::present::message::{Message, UserId};
use crate::store::Status;

const LONGEST_MESSAGE: usize = 1500;

impl Setup {
    /// The people who may read a team's secrets. Someone who is about to change team already may not.
    pub fn team_readers(&self, team: TeamId) -> Vec<UserId> {
        let seats = self.members_of(team).into_iter().map(|realm| self.seat(realm));
        let staying = seats.filter(|seat| seat.next_team().is_none());
        BTreeSet::from_iter(staying.flat_map(|seat| seat.players.iter().copied())).into_iter().collect()
    }
}

impl Campaign {
    /// Sends a message to a team's players alone.
    pub fn tell_team(&mut self, team: TeamId, message: Message) {
        let readers = self.setup.team_readers(team);
        if self.setup.reports == Some(Reports::Channels) && readers.len() > 1 {
            self.post(Address::Team(team), message);
        } else {
            readers.into_iter().for_each(|user| self.tell_person(user, message.clone()));
        }
    }

    /// Sends what is owed to a team's channel to its players instead.
    pub fn forward_to_team(&mut self, team: TeamId) {
        let readers = self.setup.team_readers(team).into_iter().map(|user| encode(&Address::Direct(user)));
        self.changes.forward.push((encode(&Address::Team(team)), readers.collect()));
    }

    /// It is the next message to a private channel that makes it anew for its present readers. So each team whose
    /// readers have changed is sent one.
    pub(super) fn renew_team_rooms(&mut self, before: &Setup) {
        let (begins, by_dm) = (before.status != Status::Running, self.setup.reports != Some(Reports::Channels));
        let moved = before.guild != self.setup.guild || before.reports != self.setup.reports;
        for team in self.team_ids() {
            let old = if begins { Vec::new() } else { before.team_readers(team) };
            let new = self.setup.team_readers(team);
            if (old == new && !moved) || old.len().max(new.len()) < 2 {
                continue;
            }
            let welcome = self.roster().welcome(
                &self.heading(),
                team,
                by_dm,
                !by_dm && !moved && old.len() > 1,
                self.rules.has_orders(),
            );
            match by_dm {
                true => self.tell_team(team, welcome),
                false => self.post(Address::Team(team), welcome.ping(&new)),
            }
        }
    }

    /// With nothing typed, it opens a form.
    pub(super) fn write_to_team(&mut self, user: UserId, typed: Option<&str>) -> Answer {
        let realm = self.realm_of(user)?;
        self.running()?;
        let team = self.setup.seat(realm).profile.team.ok_or(TeamRefusal::NoTeams)?;
        let readers = self.setup.team_readers(team);
        if !readers.contains(&user) {
            return refuse(TeamRefusal::Leaving);
        } else if readers.len() < 2 {
            return refuse(TeamRefusal::Alone);
        }
        let Some(text) = typed.map(str::trim) else {
            return Ok(Reply::Form(words::message_form(&self.heading(), LONGEST_MESSAGE as u16)));
        };
        if !(1..=LONGEST_MESSAGE).contains(&text.chars().count()) {
            return refuse(TeamRefusal::BadLength(LONGEST_MESSAGE));
        }
        let message = words::message(&self.heading(), &self.realm_name(realm), &self.team_name(team), text);
        match self.setup.reports {
            Some(Reports::Channels) => self.tell_team(team, message),
            _ => readers.into_iter().filter(|&it| it != user).for_each(|mate| self.tell_person(mate, message.clone())),
        }
        say(words::sent(&self.team_name(team), text))
    }
}
