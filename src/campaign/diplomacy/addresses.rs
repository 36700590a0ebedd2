//! Whom a letter is for, and in whose name, as people type them.

use crate::campaign::Campaign;
use crate::campaign::request::{Refused, refuse};
use crate::engine::deals::Press;
use crate::engine::ids::RealmId;
use crate::engine::names::{self, Miss, fold};
use crate::present;
use crate::present::campaign::diplomacy::{Circle, Thread};
use crate::present::campaign::letters::{self as words, LetterRefusal, Writer};
use crate::present::message::UserId;

const UMPIRE: [&str; 8] = ["umpire", "theumpire", "gm", "thegm", "organiser", "organizer", "referee", "gamemaster"];
const EVERYONE: [&str; 5] = ["everyone", "everybody", "all", "public", "proclamations"];
const NOBODY: [&str; 5] = ["nobody", "noone", "none", "unsigned", "anonymous"];

impl Campaign {
    pub fn named_realm(&self, typed: &str) -> Result<RealmId, Refused> {
        let known = self.setup.seats().map(|(realm, _)| self.realm_name(realm));
        self.find_realm(typed).map_err(|miss| present::miss("realm", &miss, known).into())
    }

    fn find_realm(&self, typed: &str) -> Result<RealmId, Miss> {
        names::find(typed, self.setup.seats().map(|(realm, seat)| (&seat.name, realm)))
    }

    /// One name or several. A team stands for its realms, but for the `writer`'s own.
    pub(super) fn addressed(&self, typed: &str, writer: Writer) -> Result<Thread, Refused> {
        const MOST_NAMES: usize = 80;
        let whole = self.addressee(typed, writer);
        let listed = typed.replace(" and ", ",");
        let parts = listed.split([',', ';', '&', '+']).filter(|part| !part.trim().is_empty()).take(MOST_NAMES);
        let parts: Vec<_> = parts.collect();
        if parts.is_empty() || (whole.is_ok() && parts.len() == 1) || self.find_realm(typed).is_ok() {
            return whole;
        }
        let mut realms = Vec::new();
        for part in &parts {
            match self.addressee(part, writer)? {
                Thread::Realms(circle) => realms.extend(circle.realms()),
                other if parts.len() == 1 => return Ok(other),
                _ => return refuse(LetterRefusal::Mixed),
            }
        }
        Ok(Thread::Realms(Circle::of(realms)))
    }

    /// Where a realm has taken one of the words as its name, the reading that keeps a secret comes first.
    fn addressee(&self, typed: &str, writer: Writer) -> Result<Thread, Refused> {
        let name = fold(typed);
        let mention =
            typed.trim().strip_prefix("<@").and_then(|id| id.trim_matches(['!', '>']).parse().ok()).map(UserId);
        let teams = self.state.world.realm_ids().filter_map(|realm| self.state.world[realm].team);
        let team = names::find(typed, teams.map(|team| (&self.rules.teams[team.index()], team)));
        Ok(match (self.find_realm(typed), team) {
            _ if UMPIRE.contains(&name.as_str()) || mention.is_some_and(|user| self.is_umpire(user)) => Thread::Umpire,
            _ if let Some(realm) = mention.and_then(|user| self.setup.realm_of(user)) => Thread::with(realm),
            (Ok(realm), _) => Thread::with(realm),
            (_, Ok(team)) => {
                let mut members = self.state.world.living();
                members.retain(|&realm| self.state.world[realm].team == Some(team) && Writer::Realm(realm) != writer);
                members.retain(|&realm| self.setup.seat(realm).next_team().is_none());
                Thread::Realms(Circle::of(members))
            }
            _ if EVERYONE.contains(&name.as_str()) => Thread::Everyone,
            _ if NOBODY.contains(&name.as_str()) => Thread::Nobody,
            (Err(miss), _) => {
                // A name that is only somewhat like a realm's may be the organiser's, and the letter no secret for it.
                let is_slip = |near: &String| {
                    strsim::damerau_levenshtein(&fold(near), &name) <= 2 || fold(near).starts_with(&name)
                };
                let nearest = miss.nearest.into_iter().chain(miss.rival).filter(is_slip).collect();
                return refuse(LetterRefusal::Unknown { typed: miss.typed, nearest });
            }
        })
    }

    pub(super) fn signature(&self, typed: &str) -> Result<Writer, Refused> {
        match self.find_realm(typed) {
            Err(_) if NOBODY.contains(&fold(typed).as_str()) => Ok(Writer::Nobody),
            _ => self.named_realm(typed).map(Writer::Realm),
        }
    }

    /// For autocomplete: each name that could come next, after those that have been typed.
    pub(in crate::campaign) fn addressees(&self, user: UserId, typed: &str) -> Vec<String> {
        let (own, press) = (self.setup.realm_of(user), self.rules.diplomacy.press);
        let (done, _) = typed.rsplit_once(',').unwrap_or_default();
        let named: Vec<_> = done.split(',').filter_map(|name| self.find_realm(name).ok()).collect();
        let realms = self.state.world.living().into_iter().filter(|&it| Some(it) != own && !named.contains(&it));
        let realms = realms.filter(|_| press >= Press::Signed || own.is_none());
        let names = realms.map(|realm| &self.setup.seat(realm).name).chain(&self.rules.teams);
        if !named.is_empty() {
            return names
                .map(|name| format!("{}, {name}", done.trim()))
                .filter(|all| all.chars().count() <= 100)
                .collect();
        }
        let others = [(words::EVERYONE, press >= Press::Public), (words::UMPIRE, self.umpires().next().is_some())];
        let others = others.into_iter().filter(|&(_, allowed)| allowed && own.is_some()).map(|(name, _)| name.into());
        others.chain(names.cloned()).collect()
    }

    /// For autocomplete: the names that a letter may be sent in.
    pub(in crate::campaign) fn signatures(&self) -> Vec<String> {
        let press = self.rules.diplomacy.press;
        let realms = self.setup.seats.iter().filter(|_| press >= Press::Forged).map(|seat| seat.name.clone());
        (press >= Press::Unsigned).then(|| words::NOBODY.into()).into_iter().chain(realms).collect()
    }
}
