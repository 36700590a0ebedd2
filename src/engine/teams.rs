//! Teams, and what a player chooses about a realm besides its name.
//!
//! Realms stay the owners of land and forces. A team's members are friends for good, see what each other sees, and
//! score and win together.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::games::{GamesFact, GamesRefusal};
use super::gm::Gm;
use super::ids::{RealmId, TeamId};
use super::knowledge::Knowledge;
use super::names::{self, fold};
use super::state::Stage;
use super::turn::Refusal;
use super::world::{Realm, World};

/// As many as there are colours.
pub const MOST_TEAMS: usize = Colour::ALL.len();

/// The colours that emoji squares come in, so that a realm looks the same in text and on the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Colour {
    Red,
    Blue,
    Yellow,
    Black,
    Purple,
    Orange,
    Green,
    White,
    Brown,
}

/// What a player has chosen for a realm. Everyone may know it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Profile {
    pub team: Option<TeamId>,
    /// The army that its player brings to the table.
    pub faction: Option<String>,
    pub colour: Option<Colour>,
}

/// A realm that is about to be founded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entrant {
    pub name: String,
    pub profile: Profile,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TeamStanding {
    pub name: String,
    pub colour: Colour,
    /// With those that have fallen.
    pub members: Vec<RealmId>,
    /// What it would count at a last turn, if that is known.
    pub score: Option<u32>,
}

impl Colour {
    pub const ALL: [Self; 9] = {
        use Colour::*;
        [Red, Blue, Yellow, Black, Purple, Orange, Green, White, Brown]
    };

    pub fn index(self) -> usize {
        self as usize
    }

    pub fn id(self) -> &'static str {
        ["red", "blue", "yellow", "black", "purple", "orange", "green", "white", "brown"][self.index()]
    }
}

/// Gives those who chose no colour the ones that nobody chose, in turn.
fn fill(chosen: &[Option<Colour>]) -> Vec<Colour> {
    let free: Vec<_> = Colour::ALL.into_iter().filter(|&colour| !chosen.contains(&Some(colour))).collect();
    let mut spare = if free.is_empty() { Colour::ALL.into() } else { free }.into_iter().cycle();
    chosen.iter().map(|colour| colour.or_else(|| spare.next()).unwrap_or(Colour::Red)).collect()
}

/// A team that is named after a colour has it, unless an earlier team is too.
pub fn team_colours(teams: &[String]) -> Vec<Colour> {
    if teams.is_empty() {
        return Vec::new();
    }
    let mut taken = BTreeSet::new();
    let named = |name: &String| {
        let is_called =
            |colour: &Colour| name.split_whitespace().any(|it| fold(it).trim_end_matches('s') == colour.id());
        Colour::ALL.into_iter().find(is_called).filter(|&colour| taken.insert(colour))
    };
    fill(&teams.iter().map(named).collect::<Vec<_>>())
}

/// Each realm's colour: the one that its player chose, or else its team's, or else one that is free.
pub fn realm_colours(
    teams: &[String],
    profiles: impl Iterator<Item = (Option<Colour>, Option<TeamId>)>,
) -> Vec<Colour> {
    let of_teams = team_colours(teams);
    fill(&profiles.map(|(own, team)| own.or_else(|| of_teams.get(team?.index()).copied())).collect::<Vec<_>>())
}

/// Whether these can be a campaign's teams: none at all, or a few that are told apart by their names.
pub fn are_distinct(teams: &[String]) -> bool {
    let repeats = |(index, name): (usize, &String)| teams[..index].iter().any(|other| names::look_alike(other, name));
    teams.len() != 1
        && teams.len() <= MOST_TEAMS
        && !teams.iter().enumerate().any(repeats)
        && teams.iter().all(|name| !fold(name).is_empty())
}

impl Entrant {
    /// Deals realms out among so many teams, one each in turn.
    pub fn dealt(names: &[String], teams: usize) -> Vec<Self> {
        let entrant = |(seat, name): (usize, &String)| {
            let team = seat.checked_rem(teams).map(|team| TeamId(team as u8));
            Self { name: name.clone(), profile: Profile { team, ..Profile::default() } }
        };
        names.iter().enumerate().map(entrant).collect()
    }
}

impl Realm {
    pub fn profile(&self) -> Profile {
        Profile { team: self.team, faction: self.faction.clone(), colour: self.colour }
    }

    pub(super) fn adopt(&mut self, Profile { team, faction, colour }: Profile) {
        (self.team, self.faction, self.colour) = (team, faction, colour);
    }
}

impl World {
    pub fn team_of(&self, realm: RealmId) -> Option<TeamId> {
        self.realms.get(realm.index())?.team
    }

    /// The same realm, or two of one team.
    pub fn team_mates(&self, a: RealmId, b: RealmId) -> bool {
        a == b || self.team_of(a).is_some_and(|team| self.team_of(b) == Some(team))
    }

    /// With those that have fallen.
    pub fn members(&self, team: TeamId) -> Vec<RealmId> {
        self.realm_ids().filter(|&realm| self[realm].team == Some(team)).collect()
    }

    /// The living realms, each with its team or alone.
    pub fn camps(&self) -> Vec<Vec<RealmId>> {
        let mut camps: Vec<Vec<_>> = Vec::new();
        for realm in self.living() {
            match camps.iter_mut().find(|camp| self.team_mates(camp[0], realm)) {
                Some(camp) => camp.push(realm),
                None => camps.push(vec![realm]),
            }
        }
        camps
    }

    /// Whether a force of one realm stands on the other's land, or beside a force of the other.
    fn are_entangled(&self, a: RealmId, b: RealmId) -> bool {
        let places = |realm| self.forces_of(realm).filter_map(|force| force.at());
        let intrudes = |guest, host| places(guest).any(|at| self[at].owner == Some(host));
        let carries = |owner, other| self.forces_of(other).any(|it| it.ship().is_some_and(|ship| ship.realm == owner));
        let together = places(a).any(|at| places(b).any(|other| other == at));
        together || intrudes(a, b) || intrudes(b, a) || carries(a, b) || carries(b, a)
    }
}

pub(super) fn set_profile(gm: &mut Gm, realm: RealmId, profile: &Profile) -> Result<(), Refusal> {
    let old = gm.state.world.realms.get(realm.index()).ok_or(GamesRefusal::NoSuchRealm)?.team;
    if profile.team != old {
        let to = profile.team.filter(|team| team.index() < gm.rules.teams.len()).ok_or(GamesRefusal::NoSuchTeam)?;
        change_team(gm, realm, to)?;
    }
    gm.state.world[realm].adopt(profile.clone());
    Ok(())
}

/// The realm forgets all that it saw with its old team, and they forget where its forces are.
fn change_team(gm: &mut Gm, realm: RealmId, to: TeamId) -> Result<(), Refusal> {
    let (world, from) = (&gm.state.world, gm.state.world[realm].team);
    let mut old = from.map(|team| world.members(team)).unwrap_or_default();
    old.retain(|&other| other != realm);
    let new = world.members(to);
    if gm.state.stage != Stage::Orders {
        return Err(GamesRefusal::MidTurn.into());
    } else if from.is_some() && world.living().iter().all(|other| *other == realm || new.contains(other)) {
        return Err(GamesRefusal::NoRivalsLeft.into());
    } else if gm.state.waiting_battles().any(|battle| battle.side(realm).is_some()) {
        return Err(GamesRefusal::BattleWaits.into());
    } else if old.iter().chain(&new).any(|&other| world.are_entangled(realm, other)) {
        return Err(GamesRefusal::Entangled.into());
    }
    for mate in new {
        gm.state.world[mate].allies.remove(&realm);
        gm.state.world[realm].allies.remove(&mate);
    }
    if let Some(from) = from {
        gm.state.knowledge[realm.index()] = Knowledge::default();
        for mate in old {
            gm.state.knowledge[mate.index()].forces.retain(|force, _| force.realm != realm);
        }
        gm.announce(GamesFact::ChangedTeam { realm, from, to });
    }
    Ok(())
}
