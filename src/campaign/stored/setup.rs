//! What no rewind touches: the people, the settings, the timetable, the dice's secret, and who knows whose secrets.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::progress::Progress;
use super::seals::Seals;
use crate::campaign::battles::stories::Stories;
use crate::campaign::calendar::Timetable;
use crate::campaign::games::events::PlannedEvent;
use crate::campaign::games::pending::PendingGames;
use crate::campaign::teams::TeamChange;
use crate::engine::ids::{ForceId, RealmId, TeamId};
use crate::engine::roster::Unit;
use crate::engine::rulebook::Variant;
use crate::engine::ruler::Temper;
use crate::engine::teams::Profile;
use crate::present::control::Action;
use crate::present::message::UserId;
use crate::spreadsheet::{ForceRow, Spreadsheet};
use crate::store::{Member, Status};

/// Has no `Debug`, so that it cannot reach a log.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Setup {
    pub name: String,
    pub guild: u64,
    /// The public channel.
    pub channel: u64,
    pub status: Status,
    /// Posted buttons carry it, so raising it retires those that are about play.
    pub epoch: u32,
    /// The epoch that began when the host last restored a backup. No button of an earlier one does anything.
    #[serde(default)]
    pub restored_epoch: u32,
    pub seals: Seals,
    pub organisers: BTreeSet<UserId>,
    /// Those who have seen every realm's secrets, and so may not be given a realm.
    pub all_seeing: BTreeSet<UserId>,
    /// Those who have handed a realm on: which realm, and on what turn.
    #[serde(default)]
    pub abdications: BTreeMap<UserId, (RealmId, u32)>,
    /// By `RealmId`.
    pub seats: Vec<Seat>,
    /// The settings that lie over the rulebook, as the organiser last chose them.
    pub variant: Variant,
    /// `None` until the start, unless the organiser chose.
    pub reports: Option<Reports>,
    pub timetable: Timetable,
    pub safeguards: Safeguards,
    /// One person may play several realms.
    #[serde(default)]
    pub solo: bool,
    /// How often the organiser asked for another map.
    #[serde(default)]
    pub map_rolls: u32,
    #[serde(default)]
    pub stories: Stories,
    #[serde(default)]
    pub side_games: PendingGames,
    #[serde(default)]
    pub events: Vec<PlannedEvent>,
    #[serde(default)]
    pub export_request: Option<ExportRequest>,
    /// Set by an export in play, after which the real campaign may be a copy elsewhere. It lists the realms that have
    /// played here since, and is cleared once they are most.
    #[serde(default)]
    pub exported: Option<BTreeSet<RealmId>>,
    /// The campaign that a lobby is to take up. From the start it is empty, and says only that there was one.
    #[serde(default)]
    pub spreadsheet: Option<Spreadsheet>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Seat {
    pub name: String,
    pub players: Vec<UserId>,
    /// Its players before an import, who may take it again.
    pub former: Vec<UserId>,
    /// Set if the realm is the computer's own. One that is only minded for an absent player has none.
    pub computer: Option<Temper>,
    pub leave: Option<Leave>,
    /// Of the several realms that its player has, this is the one that their commands go to.
    pub acting: bool,
    /// A player of it can read every channel of the server.
    pub admin: bool,
    /// Its private channel could not be used.
    pub by_dm: bool,
    /// What the die last chose of the courses that its player wrote.
    pub course: Option<String>,
    /// What was last typed into a form and refused, for that form to open with.
    pub unsent: Option<(Action, String)>,
    /// Its players who have voted to stop with no winner.
    pub would_stop: BTreeSet<UserId>,
    /// The army lists that have been read, and wait to be kept. A force has at most one.
    pub lists: Vec<(ForceId, Vec<Unit>)>,
    /// The fewest turns that a letter from each realm has taken, which a reply takes too.
    pub replies: BTreeMap<RealmId, u32>,
    /// The offer that its players are drawing up.
    pub bargain: Option<crate::campaign::diplomacy::Bargain>,
    /// The turn of its first letter that the umpire has yet to answer.
    pub petition: Option<u32>,
    /// How many pictures its letters have carried.
    pub pictures: u32,
    /// In a lobby that takes up a spreadsheet, those that its player has entered.
    pub forces: Vec<ForceRow>,
    /// Its team, faction and colour. Once the campaign has begun, a copy of the world's.
    pub profile: Profile,
    /// Its team was chosen, and so is not changed to keep the teams level.
    pub chose_team: bool,
    pub team_change: Option<TeamChange>,
}

/// An absence that a player announced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Leave {
    /// With none, it lasts until they say that they are back.
    pub last_turn: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Reports {
    Channels,
    Dm,
}

/// What keeps a campaign from waiting on one person. All are on unless switched off.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Safeguards {
    pub postponing: bool,
    pub forfeits: bool,
    pub absence: bool,
    pub grace: bool,
}

/// An organiser who plays has asked the other realms to allow an export. It lapses with its turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ExportRequest {
    pub by: UserId,
    pub turn: u32,
    pub agreed: BTreeSet<RealmId>,
}

impl Default for Safeguards {
    fn default() -> Self {
        Self { postponing: true, forfeits: true, absence: true, grace: true }
    }
}

impl Seat {
    /// The team that it joins next turn, once a change has been agreed.
    pub fn next_team(&self) -> Option<TeamId> {
        self.team_change.filter(|change| change.from_turn.is_some()).map(|change| change.to)
    }

    /// Its players, with those who have yet to take their seats again after an import.
    pub fn holders(&self) -> BTreeSet<UserId> {
        self.players.iter().chain(&self.former).copied().collect()
    }
}

impl Setup {
    pub fn realm_of(&self, user: UserId) -> Option<RealmId> {
        self.realms_of(user).min_by_key(|&realm| !self.seat(realm).acting)
    }

    /// The realm that someone plays, or could take again. Guards of secrets ask this, and not `realm_of`.
    pub fn stake_of(&self, user: UserId) -> Option<RealmId> {
        let waiting = || self.seats().find(|(_, seat)| seat.former.contains(&user)).map(|(realm, _)| realm);
        self.realm_of(user).or_else(waiting)
    }

    pub fn seats(&self) -> impl Iterator<Item = (RealmId, &Seat)> {
        (0..).map(RealmId).zip(&self.seats)
    }

    pub fn seat(&self, realm: RealmId) -> &Seat {
        &self.seats[realm.index()]
    }

    /// Those whose commands by DM can be meant for it. A stand-in need have no realm.
    pub fn members(&self, progress: &Progress) -> Vec<Member> {
        let stand_ins = progress.fixtures.values().flat_map(|fixture| fixture.stand_ins.values());
        let players = self.seats.iter().flat_map(|seat| &seat.players);
        let users: BTreeSet<_> = players.chain(&self.organisers).chain(stand_ins).collect();
        let member = |&user: &UserId| Member {
            user: user.0,
            plays: self.realm_of(user).is_some(),
            organises: self.organisers.contains(&user),
        };
        users.into_iter().map(member).collect()
    }
}
