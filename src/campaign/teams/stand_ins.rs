//! A team-mate may play a realm's battle without being asked. The result is the realm's.

use crate::campaign::Campaign;
use crate::campaign::battles::table::Player;
use crate::campaign::request::Refused;
use crate::engine::ids::{BattleId, RealmId};
use crate::present::campaign::teams::{self as words, TeamRefusal};
use crate::present::message::{Message, UserId};

impl Campaign {
    /// The side of an open battle that a team-mate of this person leads, if they could step in for it.
    fn team_mates_side(&self, user: UserId, id: BattleId) -> Option<RealmId> {
        let (own, battle) = (self.player(user).ok()?, self.state.open_battles().find(|battle| battle.id == id)?);
        let stays = self.setup.team_readers(self.state.world[own].team?).contains(&user);
        let side = battle.sides.iter().map(|side| side.realm).find(|&side| self.state.world.team_mates(own, side))?;
        let taken = self.progress.fixtures.get(&id).is_some_and(|it| it.stand_ins.contains_key(&side));
        let seated = self.table(id).iter().any(|player| self.users(player.who).contains(&user));
        (stays && side != own && !taken && !seated).then_some(side)
    }

    pub fn can_step_in(&self, user: UserId, id: BattleId) -> bool {
        self.team_mates_side(user, id).is_some()
    }

    pub fn step_in(&mut self, user: UserId, id: BattleId) -> Result<Player, Refused> {
        if let Ok(player) = self.place(user, id) {
            return Ok(player);
        }
        let side = self.team_mates_side(user, id).ok_or(TeamRefusal::CannotStepIn)?;
        self.fixture(id).wanted.insert(side);
        self.stand_in(user, id, side)?;
        self.place(user, id)
    }

    /// The caller's place at a battle that they name in a report. Reporting a team-mate's battle steps in for them.
    pub fn place_to_report(&mut self, user: UserId, typed: &str) -> Result<Player, Refused> {
        self.running()?;
        let id = self.named_battle(self.setup.realm_of(user), typed)?;
        if self.can_step_in(user, id) { self.step_in(user, id) } else { self.place(user, id) }
    }

    /// Whether someone's team, or the one that they are about to join, has another side in a battle, so that they would
    /// not play this one to win.
    pub fn is_on_the_other_team(&self, user: UserId, sides: &[RealmId], side: RealmId) -> bool {
        let Some(own) = self.setup.stake_of(user) else { return false };
        let next = self.setup.seat(own).next_team();
        let is_joined = |other: RealmId| {
            next.is_some() && self.state.world.realms.get(other.index()).and_then(|it| it.team) == next
        };
        let is_mate = |&other: &RealmId| self.state.world.team_mates(own, other) || is_joined(other);
        sides.iter().filter(|&&other| other != side).any(is_mate)
    }

    /// The team's battles that this person could play, for `/battle list`.
    pub fn team_battles(&self, user: UserId) -> Option<Message> {
        let open = self.state.open_battles().filter_map(|it| Some((it.id, self.team_mates_side(user, it.id)?)));
        let battles: Vec<_> = open.map(|(id, side)| (id, self.realm_name(side))).collect();
        (!battles.is_empty()).then(|| words::team_battles(&self.heading(), &battles))
    }
}
