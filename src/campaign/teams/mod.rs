//! Teams, factions and colours: choosing them, keeping teams level, each team's private channel, and changing team.

mod changes;
mod lobby;
mod rooms;
mod stand_ins;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::changes::TeamChange;
pub use self::lobby::read_teams;
use super::Campaign;
use super::request::{Answer, Refused, Reply, refuse};
use super::seats::names::tidy_name;
use super::stored::setup::{Seat, Setup};
use super::typed::one_of;
use crate::engine::ids::{RealmId, TeamId};
use crate::engine::names::{self, fold};
use crate::engine::teams::{self, Colour, Profile};
use crate::engine::turn::Input;
use crate::present;
use crate::present::campaign::teams::{self as words, Member, Roster, TeamAction, TeamRefusal};
use crate::present::message::{Message, UserId};
use crate::present::text::escape;
use crate::store::Status;

const LONGEST_FACTION: usize = 40;

/// What a player asks for besides a realm's name, as typed. Whatever is left out stays as it is.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Wishes {
    pub team: Option<String>,
    pub faction: Option<String>,
    pub colour: Option<String>,
}

impl Wishes {
    pub fn are_none(&self) -> bool {
        self.team.is_none() && self.faction.is_none() && self.colour.is_none()
    }
}

impl Setup {
    pub fn members_of(&self, team: TeamId) -> Vec<RealmId> {
        self.seats().filter(|(_, seat)| seat.profile.team == Some(team)).map(|(realm, _)| realm).collect()
    }
}

impl Campaign {
    pub fn team_ids(&self) -> impl Iterator<Item = TeamId> + use<> {
        (0..self.rules.teams.len() as u8).map(TeamId)
    }

    pub fn team_name(&self, team: TeamId) -> String {
        self.rules.teams.get(team.index()).map(|name| escape(name)).unwrap_or_default()
    }

    pub fn named_team(&self, typed: &str) -> Result<TeamId, Refused> {
        if self.rules.teams.is_empty() {
            return refuse(TeamRefusal::NoTeams);
        }
        let found = names::find(typed, self.rules.teams.iter().zip(self.team_ids()));
        found.map_err(|miss| present::miss("team", &miss, self.team_ids().map(|team| self.team_name(team))).into())
    }

    /// Every seat as the lobby and the team cards list it.
    pub fn roster(&self) -> Roster {
        let profiles = self.setup.seats.iter().map(|seat| (seat.profile.colour, seat.profile.team));
        let member = |((realm, seat), colour): ((_, &Seat), _)| Member {
            realm,
            name: seat.name.clone(),
            rulers: self.ruled_by(realm),
            profile: seat.profile.clone(),
            colour,
        };
        let members = self.setup.seats().zip(teams::realm_colours(&self.rules.teams, profiles)).map(member);
        Roster { teams: self.rules.teams.clone(), members: members.collect() }
    }

    /// A seat's profile with the faction and colour that are wished for. `none` takes either away.
    fn dressed(&self, realm: RealmId, wishes: &Wishes) -> Result<Profile, Refused> {
        let mut profile = self.setup.seat(realm).profile.clone();
        let is_named = |typed: &&String| !matches!(fold(typed).as_str(), "none" | "any");
        if let Some(typed) = &wishes.faction {
            let named = Some(typed).filter(is_named).filter(|typed| !typed.trim().is_empty());
            profile.faction = named.map(|typed| tidy_name("faction", typed, LONGEST_FACTION)).transpose()?;
        }
        if let Some(typed) = &wishes.colour {
            let known = Colour::ALL.map(|colour| (colour.id(), colour));
            profile.colour = Some(typed).filter(is_named).map(|typed| one_of("colour", typed, &known)).transpose()?;
            let chosen = |colour| self.setup.seats().find(|it| it.0 != realm && it.1.profile.colour == Some(colour));
            let free: Vec<_> = Colour::ALL.into_iter().filter(|&colour| chosen(colour).is_none()).collect();
            if let Some((other, _)) = profile.colour.and_then(chosen).filter(|_| !free.is_empty()) {
                return refuse(TeamRefusal::ColourTaken { by: self.realm_name(other), free });
            }
        }
        Ok(profile)
    }

    /// Grants a new seat's wishes, or those of any in a lobby. One with no team goes to the spreadsheet's, or the smallest.
    pub fn enrol(&mut self, realm: RealmId, wishes: &Wishes) -> Result<(), Refused> {
        let mut profile = self.dressed(realm, wishes)?;
        let chosen = wishes.team.as_ref().map(|typed| self.named_team(typed)).transpose()?;
        let listed = self.setup.spreadsheet.as_ref().and_then(|read| self.team_in(read, &self.setup.seat(realm).name));
        profile.team = chosen.or(profile.team).or(listed).or_else(|| self.smallest_team());
        let seat = &mut self.setup.seats[realm.index()];
        (seat.profile, seat.chose_team) = (profile, seat.chose_team || chosen.is_some());
        Ok(())
    }

    /// Tells everyone a newcomer's team and faction, if it has either.
    pub fn introduce(&mut self, realm: RealmId) {
        if !self.roster().sides(realm).is_empty() {
            self.notice(self.roster().changed(realm));
        }
    }

    /// What brings the world into line with a seat's team, faction and colour.
    pub fn profile_input(&self, realm: RealmId) -> Input {
        Input::Profile(realm, self.setup.seat(realm).profile.clone())
    }

    /// `/campaign team`: shows a realm's team, faction and colour, or changes them.
    pub fn choose_sides(&mut self, user: UserId, realm: Option<&str>, wishes: &Wishes) -> Answer {
        let own = self.setup.realm_of(user);
        let Some(realm) = realm.map(|typed| self.named_realm(typed)).transpose()?.or(own) else {
            return if wishes.are_none() { Ok(self.roster().page().into()) } else { refuse(TeamRefusal::NoRealm) };
        };
        if wishes.are_none() {
            return Ok(self.sides_card(realm, own == Some(realm)).into());
        } else if own != Some(realm) {
            self.organiser(user)?;
        }
        let before = self.setup.seat(realm).profile.clone();
        if self.setup.status == Status::Lobby {
            self.enrol(realm, wishes)?;
        } else {
            self.running()?;
            self.setup.seats[realm.index()].profile = self.dressed(realm, wishes)?;
            self.apply([self.profile_input(realm)])?;
        }
        if self.setup.seat(realm).profile != before {
            let text = self.roster().changed(realm);
            match own == Some(realm) {
                true => self.notice_in(&format!("sides-{}", realm.0), text),
                false => self.proclaim(user, words::changed_for_another(&text)),
            }
        }
        match wishes.team.as_ref().filter(|_| self.setup.status != Status::Lobby) {
            Some(typed) => self.ask_to_change_team(user, realm, self.named_team(typed)?),
            None => Ok(self.sides_card(realm, own == Some(realm)).into()),
        }
    }

    /// A realm's team, faction and colour, with the controls to change them if it is the reader's own.
    pub fn sides_card(&self, realm: RealmId, own: bool) -> Message {
        self.roster().card(&self.heading(), realm, own.then_some(self.setup.status == Status::Lobby))
    }

    /// `input` is what was picked from a menu or typed into a form.
    pub(super) fn press_teams(&mut self, user: UserId, action: TeamAction, input: Option<&str>) -> Answer {
        let (typed, none) = (input.map(String::from), Wishes::default());
        match action {
            TeamAction::Show => self.choose_sides(user, None, &none),
            TeamAction::PickTeam => self.choose_sides(user, None, &Wishes { team: typed, ..none }),
            TeamAction::PickColour => self.choose_sides(user, None, &Wishes { colour: typed, ..none }),
            TeamAction::Faction if typed.is_some() => self.choose_sides(user, None, &Wishes { faction: typed, ..none }),
            TeamAction::Faction => {
                let seat = self.setup.seat(self.setup.realm_of(user).ok_or(TeamRefusal::NoRealm)?);
                let faction = seat.profile.faction.clone().unwrap_or_default();
                Ok(Reply::Form(words::faction_form(&self.heading(), faction, LONGEST_FACTION as u16)))
            }
            TeamAction::Write => self.write_to_team(user, input),
            TeamAction::Agree(realm, to) => self.agree_to_team_change(user, realm, to, true),
            TeamAction::Refuse(realm, to) => self.agree_to_team_change(user, realm, to, false),
            TeamAction::StepIn(battle) => self.step_in(user, battle).and_then(|player| self.show_brief(player)),
        }
    }

    pub(super) fn keep_teams_in_order(&mut self, before: &Setup) {
        match self.setup.status {
            Status::Lobby => self.level_teams(),
            Status::Running => {
                self.note_team_changes();
                self.renew_team_rooms(before);
            }
            Status::Over => {}
        }
    }
}
