//! Changing team in play. It takes two people, since it shows the mover and the new team what the other sees: the
//! realm's player, and an organiser or someone of the new team.
//!
//! The mover leaves the old team's channel at once, and joins the new team only as the next turn opens. The plans that
//! they have read are spent by then.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::campaign::Campaign;
use crate::campaign::request::{Answer, Refused, refuse, say};
use crate::campaign::stored::setup::Seat;
use crate::engine::club::ClubInput;
use crate::engine::games::GamesRefusal;
use crate::engine::ids::{RealmId, TeamId};
use crate::engine::rulebook::Fog;
use crate::engine::state::Phase;
use crate::engine::teams::Profile;
use crate::engine::turn::{Input, Refusal};
use crate::present::campaign::teams::{self as words, TeamNotice, TeamRefusal};
use crate::present::message::{Message, UserId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct TeamChange {
    pub to: TeamId,
    /// Whether the realm's own player asked. Otherwise an organiser did, and the player is to agree.
    pub by_its_player: bool,
    /// Once both have agreed, the first turn on which it can happen.
    pub from_turn: Option<u32>,
}

impl Campaign {
    /// Those who can allow a realm's player into a team: the other organisers, or else that team's players.
    fn gatekeepers(&self, realm: RealmId, to: TeamId) -> Vec<UserId> {
        let mut organisers: Vec<_> = self.setup.organisers.iter().copied().collect();
        organisers.retain(|&user| self.setup.stake_of(user) != Some(realm));
        if organisers.is_empty() { self.setup.team_readers(to) } else { organisers }
    }

    pub(super) fn ask_to_change_team(&mut self, user: UserId, realm: RealmId, to: TeamId) -> Answer {
        let (seat, by_its_player) = (self.setup.seat(realm), self.setup.realm_of(user) == Some(realm));
        let (name, team) = (self.realm_name(realm), self.team_name(to));
        let others = self.state.world.living().into_iter().filter(|&other| other != realm);
        match seat.team_change {
            Some(TeamChange { from_turn: Some(turn), to, .. }) => {
                return refuse(TeamRefusal::AlreadyMoving { realm: name, team: self.team_name(to), turn });
            }
            _ if seat.profile.team == Some(to) => return refuse(TeamRefusal::AlreadyOn { realm: name, team }),
            _ if others.into_iter().all(|other| self.state.world[other].team == Some(to)) => {
                return Err(Refusal::from(GamesRefusal::NoRivalsLeft).into());
            }
            Some(asked) if asked.to == to && asked.by_its_player != by_its_player => {
                return self.agree_to_team_change(user, realm, to, true);
            }
            _ => {}
        }
        self.turn_of_team_change()?;
        let asked = if by_its_player { self.gatekeepers(realm, to) } else { seat.players.clone() };
        let change = TeamChange { to, by_its_player, from_turn: None };
        if asked.is_empty() {
            return self.begin_team_change(user, realm, change);
        }
        if self.setup.seats[realm.index()].team_change.replace(change) != Some(change) {
            let request = words::change_request(&self.heading(), user, (realm, &name), (to, &team));
            asked.iter().for_each(|&person| self.tell_person(person, request.clone()));
        }
        say(TeamNotice::Asked { realm: name, team, whom: asked })
    }

    /// The changes of team that players have asked for, and that wait for this person's word.
    pub fn team_requests(&self, user: UserId) -> Vec<Message> {
        let request = |(realm, seat): (RealmId, &Seat)| {
            let TeamChange { to, .. } = seat.team_change.filter(|it| it.by_its_player && it.from_turn.is_none())?;
            let by = *seat.players.first().filter(|_| self.gatekeepers(realm, to).contains(&user))?;
            Some(words::change_request(
                &self.heading(),
                by,
                (realm, &self.realm_name(realm)),
                (to, &self.team_name(to)),
            ))
        };
        self.setup.seats().filter_map(request).collect()
    }

    pub(super) fn agree_to_team_change(&mut self, user: UserId, realm: RealmId, to: TeamId, agrees: bool) -> Answer {
        self.running()?;
        let asked = self.setup.seats.get(realm.index()).and_then(|seat| seat.team_change);
        let change =
            asked.filter(|change| change.to == to && change.from_turn.is_none()).ok_or(TeamRefusal::NotAsked)?;
        let deciders =
            if change.by_its_player { self.gatekeepers(realm, to) } else { self.setup.seat(realm).players.clone() };
        if !deciders.contains(&user) {
            return refuse(TeamRefusal::NotYoursToDecide);
        } else if agrees {
            return self.begin_team_change(user, realm, change);
        }
        self.setup.seats[realm.index()].team_change = None;
        let text =
            String::from(TeamNotice::Refused { who: user, realm: self.realm_name(realm), team: self.team_name(to) });
        match change.by_its_player {
            true => self.tell(realm, Message::new(&text)),
            false => self.gatekeepers(realm, to).into_iter().for_each(|it| self.tell_person(it, Message::new(&text))),
        }
        say(text)
    }

    /// When a change that is agreed now would happen, and whether that is at once. With no fog and no orders a team has
    /// no secrets on the map, so nothing needs to wait.
    fn turn_of_team_change(&self) -> Result<(u32, bool), Refused> {
        let at_once = self.rules.fog == Fog::Open && !self.rules.has_orders() && self.phase() == Phase::Orders;
        let turn = self.state.turn.max(self.progress.reached) + u32::from(!at_once);
        if self.rules.last_turn.is_some_and(|last| turn > last) {
            return refuse(TeamRefusal::LastTurn);
        }
        Ok((turn, at_once))
    }

    fn begin_team_change(&mut self, user: UserId, realm: RealmId, change: TeamChange) -> Answer {
        let (turn, at_once) = self.turn_of_team_change()?;
        self.setup.seats[realm.index()].team_change = Some(TeamChange { from_turn: Some(turn), ..change });
        let (name, team) = (self.realm_name(realm), self.team_name(change.to));
        let text = String::from(TeamNotice::Agreed { who: user, realm: name, team, turn: (!at_once).then_some(turn) });
        self.notice(&text);
        self.apply([])?;
        say(text)
    }

    fn team_change_input(&self, realm: RealmId) -> Option<Result<Input, Refused>> {
        let (to, turn) =
            self.setup.seats.get(realm.index())?.team_change.and_then(|it| Some((it.to, it.from_turn?)))?;
        let own = &self.state.world[realm];
        let input = Input::Profile(realm, Profile { team: Some(to), ..own.profile() });
        let due = turn <= self.state.turn && self.phase() == Phase::Orders && own.team != Some(to);
        // Team-mates have no games, so one that has been reported must be settled first.
        let reported = self.setup.side_games.open.values().filter(|game| game.claim.is_some());
        let mut opponents = reported.filter_map(|game| game.opponent_of(realm));
        due.then(|| match opponents.any(|other| self.state.world[other].team == Some(to)) {
            true => Err(Refusal::from(GamesRefusal::BattleWaits).into()),
            false => self.try_step(&input).map(|_| input),
        })
    }

    /// What the engine must be told of changes of team before it gives out the tables.
    pub fn joiners_changed(&self) -> Option<Input> {
        let joining = self.setup.seats().filter_map(|(realm, seat)| Some((realm, seat.next_team()?))).collect();
        (joining != self.state.club.joining).then_some(Input::Club(ClubInput::Joining(joining)))
    }

    /// A change of team whose turn has come. It is made before anyone is sent the turn's map.
    pub fn due_team_change(&self) -> Option<Input> {
        self.state.world.realm_ids().find_map(|realm| self.team_change_input(realm)?.ok())
    }

    /// Brings the seats into line with the world. A change that could not be made waits for another turn, unless it
    /// would leave nobody to fight.
    pub(super) fn note_team_changes(&mut self) {
        for realm in self.state.world.realm_ids().take(self.setup.seats.len()) {
            let (now, seat) = (self.state.world[realm].profile(), &mut self.setup.seats[realm.index()]);
            let arrived = seat.team_change.take_if(|change| Some(change.to) == now.team).is_some();
            seat.profile = now;
            if arrived {
                // Going back would show the old team's secrets to someone who now knows the new one's.
                self.seal_history();
            } else if let Some(Err(Refused(why))) = self.team_change_input(realm) {
                let hopeless = why == Refusal::from(GamesRefusal::NoRivalsLeft).to_string();
                let change = &mut self.setup.seats[realm.index()].team_change;
                *change =
                    change.filter(|_| !hopeless).map(|it| TeamChange { from_turn: Some(self.state.turn + 1), ..it });
                self.notice(TeamNotice::Delayed { realm: self.realm_name(realm), why, for_good: hopeless });
            }
        }
    }
}
