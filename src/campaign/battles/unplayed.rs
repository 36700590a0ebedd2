//! A battle that cannot be played as announced: another date, another player, a week's wait, or no game at all.

use std::collections::BTreeSet;

use chrono::TimeDelta;

use crate::campaign::Campaign;
use crate::campaign::battles::table::{Player, Who};
use crate::campaign::calendar::A_GAME;
use crate::campaign::request::{Answer, Refused, Reply, refuse, say};
use crate::campaign::stored::progress::{Date, GivenUp};
use crate::engine::battle::Verdict;
use crate::engine::club::ClubInput;
use crate::engine::ids::{BattleId, RealmId};
use crate::engine::state::Phase;
use crate::engine::turn::Input;
use crate::present::campaign::battles::{BattleNotice, BattleRefusal};
use crate::present::campaign::teams::TeamRefusal;
use crate::present::campaign::unplayed::{self as words, Alternative, Proposal, UnplayedNotice, UnplayedRefusal};
use crate::present::message::{Message, UserId};
use crate::present::text::stack;
use crate::time::{self, Schedule};

impl Campaign {
    /// What becomes of a battle whose time is up. An unopposed report stands, a disputed one waits for a ruling, a lone
    /// no-show forfeits, and otherwise the odds decide. With `None` it stays open.
    pub fn unplayed(&self, id: BattleId) -> Option<Input> {
        let fixture = self.progress.fixtures.get(&id).cloned().unwrap_or_default();
        let absent = self.table(id).into_iter().map(|player| player.side).find(|side| !fixture.came.contains(side));
        match (&fixture.claim, absent.filter(|_| self.can_forfeit(id) && fixture.came.len() == 1)) {
            _ if let Some(kept) = fixture.settlement(id) => Some(kept),
            (None, _) if self.misses_meeting(id) => Some(Input::Club(ClubInput::AwaitMeeting(id))),
            _ if fixture.not_before > Some(self.setup.timetable.time(self.now)) => None,
            (Some(claim), _) if claim.stands.is_some() => Some(Input::result(id, claim.verdict, claim.score)),
            (Some(_), _) => (!self.rules.is_last_turn(self.state.turn)).then_some(Input::Club(ClubInput::Wait(id))),
            (None, Some(side)) => Some(Input::Club(ClubInput::Forfeit(id, side))),
            (None, None) => Some(Input::Quick(id)),
        }
    }

    /// Gives a new deadline to battles that are still open after the last one.
    pub fn wait_for_held_battles(&mut self) {
        const FOR_A_RULING: TimeDelta = TimeDelta::days(3);
        let (timetable, battles) = (&self.setup.timetable, Vec::from_iter(self.state.open_battles().map(|it| it.id)));
        if self.phase() != Phase::Battles || !self.progress.deadlines.is_overdue(timetable, self.now) {
            return;
        }
        let now = timetable.time(self.now);
        let until = battles.iter().filter_map(|id| self.progress.fixtures.get(id)?.not_before).filter(|&at| at > now);
        self.progress.deadlines.move_to(timetable, Phase::Battles, until.min().unwrap_or(now + FOR_A_RULING), self.now);
        self.notice(BattleNotice::HeldOpen { battles, deadline: self.heading().deadline(Phase::Battles) });
    }

    fn is_a_duel(&self, id: BattleId) -> bool {
        self.state.battle(id).is_some_and(|battle| battle.sides.len() == 2)
    }

    fn can_forfeit(&self, id: BattleId) -> bool {
        self.setup.safeguards.forfeits && self.is_a_duel(id)
    }

    /// Only a realm with a stake in a battle may put it off or give it up.
    fn commands(&self, player: Player) -> bool {
        player.who == Who::Realm(player.side)
    }

    /// Once another side has reported a result, conceding would only soften its margin.
    fn can_concede(&self, player: Player) -> bool {
        let fixture = self.progress.fixtures.get(&player.battle);
        let unreported = fixture.is_none_or(|it| it.said.keys().all(|&side| side == player.side));
        self.commands(player) && self.is_a_duel(player.battle) && unreported
    }

    /// The sides may agree to settle a dispute with dice, but dice do not replace a report that stands.
    pub fn can_be_quick(&self, player: Player) -> bool {
        self.claim(player.battle).is_none_or(|claim| claim.stands.is_none()) && !self.only_helps(player)
    }

    fn can_postpone(&self, player: Player) -> bool {
        let again = self.state.club.board.tables.get(&player.battle).is_some_and(|table| table.postponed);
        let last = self.rules.is_last_turn(self.state.turn);
        self.setup.safeguards.postponing
            && self.commands(player)
            && !again
            && !last
            && self.claim(player.battle).is_none()
    }

    /// A waiting battle's brief has this button too, so it is answered and not refused.
    pub fn alternatives(&self, player: Player) -> Answer {
        if let Err(Refused(why)) = self.in_play(player) {
            return say(why);
        }
        let (viewer, battle) = self.at_table(player)?;
        let (id, people) = (battle.id, !self.opponents(player).is_empty());
        let options = [
            (people, Alternative::Date),
            (self.can_postpone(player), Alternative::Postpone),
            (self.commands(player), Alternative::StandIn),
            (self.can_be_quick(player), Alternative::Quick),
            (people && self.can_forfeit(id) && self.claim(id).is_none(), Alternative::NoShow),
            (self.can_concede(player), Alternative::Concede),
        ];
        let open = options.into_iter().filter_map(|(open, option)| open.then_some(option));
        Ok(words::alternatives(viewer.screens(), &battle, open).into())
    }

    fn put_to_opponents(&mut self, player: Player, proposal: Proposal) -> Result<(), Refused> {
        let mut asked = self.opponents(player);
        asked.retain(|&other| !matches!(proposal, Proposal::Quick) || self.can_be_quick(other));
        for other in asked {
            let (viewer, battle) = self.at_table(other)?;
            let message = proposal.message(viewer.screens(), &battle, player.side);
            self.tell_player(other, message);
        }
        Ok(())
    }

    /// What the other sides have put to a player, who has yet to answer.
    pub fn proposals(&self, player: Player) -> Vec<Message> {
        let id = player.battle;
        let Some(fixture) = self.progress.fixtures.get(&id).filter(|_| self.is_open(id)) else { return Vec::new() };
        let open = [
            (self.can_forfeit(id) && fixture.claim.is_none()).then_some((Proposal::Forfeit, &fixture.came)),
            self.can_be_quick(player).then_some((Proposal::Quick, &fixture.quick)),
            self.can_postpone(player).then_some((Proposal::Postpone, &fixture.postpone)),
            fixture.date.as_ref().map(|date| (Proposal::Date(date.at), &date.agreed)),
        ];
        let unanswered = open.into_iter().flatten().filter(|(_, sides)| !sides.contains(&player.side));
        let message = |(proposal, sides): (Proposal, &BTreeSet<RealmId>)| {
            let (&by, (viewer, battle)) = (sides.first()?, self.seen_from(player).ok()?);
            Some(proposal.message(viewer.screens(), &battle, by))
        };
        unanswered.filter_map(message).collect()
    }

    /// The bot fights a battle once every side that a person plays has asked.
    pub fn ask_quick(&mut self, player: Player) -> Answer {
        self.in_play(player)?;
        let id = player.battle;
        if self.only_helps(player) {
            return refuse(BattleRefusal::OnlyItsOwnPlayer(self.realm_name(player.side)));
        } else if !self.can_be_quick(player) {
            return refuse(UnplayedRefusal::Reported);
        }
        let new = self.fixture(id).quick.insert(player.side);
        let mut others: Vec<_> = self.opponents(player).iter().map(|other| other.side).collect();
        others.retain(|side| !self.progress.fixtures[&id].quick.contains(side));
        others.dedup();
        if others.is_empty() {
            return self.give_up(id, GivenUp::ToDice, UnplayedNotice::Fought);
        }
        if new {
            self.put_to_opponents(player, Proposal::Quick)?;
        }
        say(UnplayedNotice::AskedForQuick(self.viewer(None).voice().realms(others)))
    }

    pub fn postpone(&mut self, player: Player) -> Answer {
        self.in_play(player)?;
        if !self.can_postpone(player) {
            return refuse(UnplayedRefusal::CannotPostpone);
        }
        let (id, others) = (player.battle, self.opponents(player));
        // Once the club night has begun the game may have been played, so one side's word is not enough.
        let begun = self.progress.deadlines.games(&self.setup.timetable).is_some_and(|games| games <= self.now);
        let asked = &mut self.fixture(id).postpone;
        let new = asked.insert(player.side);
        if begun && others.iter().any(|other| other.who == Who::Realm(other.side) && !asked.contains(&other.side)) {
            if new {
                self.put_to_opponents(player, Proposal::Postpone)?;
            }
            return say(UnplayedNotice::AskedToPostpone);
        }
        let (viewer, battle) = self.at_table(player)?;
        let is_helper = |it: &Player| !matches!(it.who, Who::Realm(realm) if self.unsettled(id).is_some_and(|it| it.played_by(realm).is_some()));
        let released =
            if self.table(id).iter().any(is_helper) { UnplayedNotice::HelpersReleased.into() } else { String::new() };
        let postponed = UnplayedNotice::Postponed { by: viewer.voice().realm(player.side), battle: battle.id };
        let text = stack([postponed.into(), released.clone()]);
        for other in self.table(id).into_iter().filter(|&other| other != player) {
            self.tell_player(other, Message::new(&text));
        }
        self.apply([Input::Club(ClubInput::Postpone(player.battle))])?;
        say(stack([UnplayedNotice::YouPostponed.into(), released]))
    }

    pub fn concede(&mut self, player: Player, sure: bool) -> Answer {
        self.in_play(player)?;
        let (viewer, battle) = self.at_table(player)?;
        let Some(&winner) = battle
            .sides
            .iter()
            .find(|&&side| side != player.side)
            .filter(|_| self.commands(player) && self.is_a_duel(battle.id))
        else {
            return refuse(UnplayedRefusal::CannotConcede);
        };
        if !self.can_concede(player) {
            return refuse(UnplayedRefusal::Reported);
        }
        let effect = viewer.voice().upshot(&battle, Verdict::Won(winner, Default::default()));
        if !sure {
            return Ok(words::confirm_conceding(viewer.screens(), battle.id, &effect).into());
        }
        self.give_up(battle.id, GivenUp::By(player.side), UnplayedNotice::YouConceded(effect))
    }

    /// Settles a battle with no game. Like a result, that waits if it would end the campaign on a reported side game.
    fn give_up(&mut self, id: BattleId, how: GivenUp, done: UnplayedNotice) -> Answer {
        if !self.end_awaits_side_games() {
            self.apply([how.input(id)])?;
            return say(done);
        }
        let fixture = self.fixture(id);
        (fixture.claim, fixture.given_up) = (None, Some(how));
        let text = String::from(UnplayedNotice::EndWaits { battle: id, conceded: how != GivenUp::ToDice });
        self.notice(&text);
        say(text)
    }

    /// Says that this side came, or is ready, to play.
    pub fn came(&mut self, player: Player) -> Answer {
        self.in_play(player)?;
        let (id, first) = (player.battle, self.fixture(player.battle).came.is_empty());
        if first && self.claim(id).is_some() {
            return refuse(UnplayedRefusal::Reported);
        }
        if self.fixture(id).came.insert(player.side) && first && self.can_forfeit(id) {
            self.leave_time_to_answer();
            self.put_to_opponents(player, Proposal::Forfeit)?;
        }
        say(match self.progress.fixtures[&id].came.len() {
            1 if self.can_forfeit(id) => UnplayedNotice::TheyMayForfeit,
            _ => UnplayedNotice::NobodyForfeits,
        })
    }

    /// Answers a claim that this side did not come. With none open, it accuses nobody.
    pub fn object(&mut self, player: Player) -> Answer {
        let is_claimed = self.progress.fixtures.get(&player.battle).is_some_and(|fixture| !fixture.came.is_empty());
        if is_claimed { self.came(player) } else { say(UnplayedNotice::NothingToObjectTo) }
    }

    pub fn propose_date(&mut self, player: Player, typed: Option<&str>) -> Answer {
        self.in_play(player)?;
        let (id, zone) = (player.battle, self.setup.timetable.zone);
        let Some(typed) = typed else {
            return Ok(Reply::Form(words::date_form(self.at_table(player)?.0.screens(), id, zone)));
        };
        let at = time::moment(typed, self.now, zone, Schedule::USUAL_START)?;
        if let Some(due) = self.deadline().filter(|&due| at + self.setup.timetable.share(20, A_GAME) > due) {
            return refuse(UnplayedRefusal::DateTooLate(due));
        }
        self.fixture(id).date = Some(Date { at, agreed: Default::default() });
        self.put_to_opponents(player, Proposal::Date(at))?;
        self.agree_date(player, at.timestamp())
    }

    pub fn agree_date(&mut self, player: Player, shown: i64) -> Answer {
        let (id, table) = (player.battle, self.table(player.battle));
        let Some(date) = self.fixture(id).date.as_mut().filter(|date| date.at.timestamp() == shown) else {
            return refuse(UnplayedRefusal::DateChanged);
        };
        let (new, at) = (date.agreed.insert(player.side), date.at);
        if !table.iter().all(|other| date.agreed.contains(&other.side)) {
            return say(UnplayedNotice::YouAgreedDate(at));
        }
        if new {
            // Whoever missed the last date has been given another.
            self.fixture(id).came.clear();
            self.notice(self.billing(&self.battle(None, id)?));
        }
        say(UnplayedNotice::DateAgreed(at))
    }

    pub fn seek_stand_in(&mut self, player: Player) -> Answer {
        self.in_play(player)?;
        if !self.commands(player) {
            return refuse(UnplayedRefusal::NotYourSide);
        }
        if self.fixture(player.battle).wanted.insert(player.side) {
            let (public, battle) = (self.viewer(None), self.battle(None, player.battle)?);
            self.announce(words::stand_in_wanted(public.screens(), &battle, player.side));
        }
        say(UnplayedNotice::AskedForStandIn)
    }

    pub fn stand_in(&mut self, user: UserId, id: BattleId, side: RealmId) -> Answer {
        self.running()?;
        let battle = self.battle(None, id)?;
        if self.place(user, id).is_ok() || self.setup.stake_of(user).is_some_and(|realm| battle.sides.contains(&realm))
        {
            return refuse(UnplayedRefusal::InThatBattle);
        } else if self.is_on_the_other_team(user, &battle.sides, side) {
            return refuse(TeamRefusal::OnTheOtherTeam);
        } else if !self.is_open(id) || !self.fixture(id).wanted.remove(&side) {
            return refuse(UnplayedRefusal::NoStandInNeeded);
        }
        self.fixture(id).stand_ins.insert(side, user);
        let text = String::from(UnplayedNotice::StandsIn { who: user, side: self.realm_name(side), battle: id });
        self.notice(text.clone());
        self.tell(side, Message::new(text));
        self.show_brief(self.place(user, id)?)
    }
}
