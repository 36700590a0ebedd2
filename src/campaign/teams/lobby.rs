//! Naming the teams, and keeping them level as people join.

use std::cmp::Reverse;

use crate::campaign::Campaign;
use crate::campaign::request::{Refused, refuse};
use crate::campaign::seats::names::tidy_name;
use crate::campaign::stored::setup::Seat;
use crate::engine::ids::{RealmId, TeamId};
use crate::engine::names::{self, fold};
use crate::engine::teams::{self, Entrant, MOST_TEAMS};
use crate::present::campaign::teams::{self as words, TeamNotice, TeamRefusal};
use crate::present::message::Message;
use crate::store::Status;

const LONGEST_TEAM_NAME: usize = 24;

/// Names with commas between them, a number of teams, or `none`.
pub fn read_teams(typed: &str) -> Result<Vec<String>, Refused> {
    let teams = match (fold(typed).as_str(), typed.trim().parse::<usize>()) {
        ("none" | "off" | "no", _) | (_, Ok(0)) => return Ok(Vec::new()),
        (_, Ok(count @ ..=MOST_TEAMS)) => words::usual_names(count),
        _ => {
            // A word parts the names only if no mark does, since a team may be called `Hammer and Anvil`.
            let marked = typed.contains([',', ';', '/', '\n']);
            let text = words::BETWEEN_NAMES
                .iter()
                .filter(|_| !marked)
                .fold(typed.to_string(), |it, word| it.replace(word, ","));
            let names = text.split([',', ';', '/', '\n']).filter(|name| !name.trim().is_empty());
            names.map(|name| tidy_name("team", name, LONGEST_TEAM_NAME)).collect::<Result<_, _>>()?
        }
    };
    if teams.is_empty() || !teams::are_distinct(&teams) {
        return refuse(TeamRefusal::BadTeams(MOST_TEAMS));
    }
    Ok(teams)
}

impl Campaign {
    /// In a lobby, those whose team is gone are placed afresh. In play the teams can only be renamed.
    pub fn set_teams(&mut self, typed: &str) -> Result<(), Refused> {
        let (new, old) = (read_teams(typed)?, self.rules.teams.clone());
        let is_a_realm = |team: &&String| self.setup.seats.iter().any(|seat| names::look_alike(&seat.name, team));
        if let Some(name) = new.iter().find(is_a_realm) {
            return refuse(TeamRefusal::NamedLikeARealm(name.clone()));
        }
        let kept =
            |team: TeamId| new.iter().position(|name| old.get(team.index()).is_some_and(|it| names::same(it, name)));
        let reordered = self.team_ids().any(|team| kept(team).is_some_and(|now| now != team.index()));
        let renamed = new.len() == old.len() && !reordered;
        if !renamed && self.setup.status != Status::Lobby {
            return refuse(TeamRefusal::FixedInPlay);
        }
        for seat in self.setup.seats.iter_mut().filter(|_| !renamed) {
            seat.profile.team = seat.profile.team.and_then(kept).map(|index| TeamId(index as u8));
        }
        for (name, _) in self.setup.events.iter_mut().flat_map(|event| &mut event.awards).filter(|_| renamed) {
            old.iter().position(|team| team == name).into_iter().for_each(|team| name.clone_from(&new[team]));
        }
        self.setup.variant.teams = Some(new);
        Ok(())
    }

    /// Whether a realm could be mistaken for a team by this name.
    pub fn unlike_any_team(&self, name: &str) -> Result<(), Refused> {
        match self.rules.teams.iter().find(|team| names::look_alike(team, name)) {
            Some(team) => refuse(TeamRefusal::NamedLikeATeam(team.clone())),
            None => Ok(()),
        }
    }

    pub(super) fn smallest_team(&self) -> Option<TeamId> {
        self.team_ids().min_by_key(|&team| self.setup.members_of(team).len())
    }

    /// Gives every seat a team. Those who chose theirs stay, and the latest of the others move to even things up.
    pub(super) fn level_teams(&mut self) {
        let teams = self.rules.teams.len();
        for seat in &mut self.setup.seats {
            seat.profile.team.take_if(|team| team.index() >= teams);
            seat.chose_team &= seat.profile.team.is_some();
        }
        while let Some(to) = self.smallest_team() {
            let size = |team| self.setup.members_of(team).len();
            let spare = self
                .setup
                .seats()
                .filter(|(_, seat)| !seat.chose_team && seat.profile.team.is_none_or(|team| size(team) > size(to) + 1));
            // Those with no team go first, in the order that they joined, and computer rulers move before people.
            let urgency = |(realm, seat): &(RealmId, &Seat)| {
                let team = seat.profile.team;
                (team.is_none().then_some(Reverse(*realm)), team.map(size), seat.players.is_empty(), *realm)
            };
            let Some((realm, seat)) = spare.max_by_key(urgency) else { return };
            let (moved, players) = (seat.profile.team.is_some(), seat.players.clone());
            self.setup.seats[realm.index()].profile.team = Some(to);
            let notice = TeamNotice::Placed { realm: self.realm_name(realm), team: self.team_name(to), moved };
            if moved && !players.is_empty() {
                self.announce(Message::new(notice).ping(&players).under(&self.heading().label()));
            } else if !players.is_empty() {
                self.notice(notice);
            }
        }
    }

    /// The seats, for the engine to found.
    pub fn entrants(&self) -> Vec<Entrant> {
        self.setup.seats.iter().map(|seat| Entrant { name: seat.name.clone(), profile: seat.profile.clone() }).collect()
    }

    /// A campaign with teams needs someone on two of them.
    pub fn teams_can_start(&self) -> Result<(), Refused> {
        match self.team_ids().filter(|&team| !self.setup.members_of(team).is_empty()).collect::<Vec<_>>()[..] {
            [only] => refuse(TeamRefusal::AllOnOneTeam(self.team_name(only))),
            _ => Ok(()),
        }
    }
}
