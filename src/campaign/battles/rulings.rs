//! Who may rule on a battle, and their rulings. A game that was played is never diced, so a dispute waits for one.

use crate::campaign::Campaign;
use crate::campaign::history::archive::Archive;
use crate::campaign::request::{Answer, Score, refuse, say};
use crate::engine::battle::{Battle, Verdict};
use crate::engine::games::GameScore;
use crate::engine::ids::{BattleId, RealmId};
use crate::engine::names::fold;
use crate::engine::state::State;
use crate::engine::turn::Refusal;
use crate::present::campaign::battles::{BattleNotice, BattleRefusal, JudgedBy, Ruling};
use crate::present::message::{Message, UserId};

/// Those who may rule on a dispute.
pub enum Judges {
    Organisers(Vec<UserId>),
    /// Every organiser fought in it. There may be no other realm either.
    Realms(Vec<RealmId>),
}

impl Judges {
    pub fn kind(&self) -> JudgedBy {
        match self {
            Self::Organisers(_) => JudgedBy::Organiser,
            Self::Realms(realms) if realms.is_empty() => JudgedBy::Nobody,
            Self::Realms(_) => JudgedBy::OtherPlayers,
        }
    }
}

impl Campaign {
    /// Whether someone plays a battle of `state`, or has a realm in it. Handing that realm on changes nothing.
    pub fn fought_in(&self, user: UserId, state: &State, battle: &Battle) -> bool {
        let guests = state.club.board.tables.get(&battle.id).into_iter().flat_map(|table| table.guests.keys().copied());
        let handed_on = self.setup.abdications.get(&user).filter(|&&(_, turn)| turn + 1 >= state.turn).map(|it| it.0);
        let is_own = |realm| handed_on == Some(realm) || self.setup.seat(realm).holders().contains(&user);
        let stood_in =
            self.progress.fixtures.get(&battle.id).is_some_and(|it| it.stand_ins.values().any(|&by| by == user));
        stood_in || battle.players().into_iter().chain(guests).any(is_own)
    }

    /// Whether someone fights a battle against another person. Against the computer alone, nobody is wronged.
    pub fn has_a_stake(&self, user: UserId, battle: &Battle) -> bool {
        let seated = battle.players().into_iter().flat_map(|realm| self.setup.seat(realm).holders());
        let mut people = seated.chain(self.table(battle.id).into_iter().flat_map(|player| self.users(player.who)));
        self.fought_in(user, &self.state, battle) && people.any(|person| person != user)
    }

    pub fn judges(&self, id: BattleId) -> Judges {
        let is_free = |&user: &UserId| self.unsettled(id).is_some_and(|it| !self.fought_in(user, &self.state, it));
        let organisers: Vec<_> = self.setup.organisers.iter().copied().filter(is_free).collect();
        if !organisers.is_empty() {
            return Judges::Organisers(organisers);
        }
        let free = self.setup.seats().filter(|(_, seat)| !seat.players.is_empty() && seat.players.iter().all(is_free));
        Judges::Realms(free.map(|(realm, _)| realm).collect())
    }

    pub fn disputes(&self) -> Vec<BattleId> {
        let disputed = self.progress.fixtures.iter().filter(|(_, fixture)| fixture.is_disputed());
        disputed.map(|(&id, _)| id).collect()
    }

    fn is_judge(&self, user: UserId, id: BattleId) -> bool {
        match self.judges(id) {
            Judges::Organisers(organisers) => organisers.contains(&user),
            Judges::Realms(realms) => {
                self.disputes().contains(&id) && self.setup.realm_of(user).is_some_and(|own| realms.contains(&own))
            }
        }
    }

    /// Every side's report, with a button for each ruling.
    fn ruling_request(&self, id: BattleId) -> Option<Message> {
        let (battle, fixture) = (self.battle(None, id).ok()?, self.progress.fixtures.get(&id)?);
        Some(self.viewer(None).screens().dispute(&battle, &fixture.said, &fixture.scores))
    }

    /// The disputes that wait for this person's ruling.
    pub fn rulings_owed(&self, user: UserId) -> Vec<Message> {
        let own = self.disputes().into_iter().filter(|&id| self.is_judge(user, id));
        own.filter_map(|id| self.ruling_request(id)).collect()
    }

    pub fn ask_for_ruling(&mut self, id: BattleId) {
        let Some(request) = self.ruling_request(id) else { return };
        match self.judges(id) {
            Judges::Organisers(users) => users.into_iter().for_each(|user| self.tell_person(user, request.clone())),
            Judges::Realms(realms) => realms.into_iter().for_each(|realm| self.tell(realm, request.clone())),
        }
    }

    pub fn ask_for_rulings(&mut self) {
        self.disputes().into_iter().for_each(|id| self.ask_for_ruling(id));
        self.ask_for_game_rulings();
    }

    /// `/gm result`: rules on an unsettled battle, or corrects a settled one, which is named by its number.
    pub fn set_result(&mut self, user: UserId, score: &Score, archive: &Archive) -> Answer {
        self.running()?;
        let number =
            fold(&score.battle).trim_start_matches("battle").trim_start_matches("game").parse().ok().map(BattleId);
        if let Some(game) = number.and_then(|number| self.side_game(number)).cloned() {
            return self.correct_side_game(user, &game, score, archive);
        }
        if let Some(waiting) = number.filter(|&id| self.state.awaits_table(id)) {
            return refuse(BattleRefusal::HasNoTable(waiting));
        }
        if let Some(settled) = number.filter(|&id| self.unsettled(id).is_none()) {
            return self.correct(user, settled, score, archive);
        }
        let battle = self.battle(None, self.named_battle(None, &score.battle)?)?;
        let (verdict, score) = self.read_result(&battle, score, None)?;
        self.judge(user, battle.id, verdict, score)
    }

    pub fn judge(&mut self, user: UserId, id: BattleId, verdict: Verdict, score: Option<GameScore>) -> Answer {
        self.running()?;
        let battle = self.battle(None, id)?;
        if !self.is_judge(user, id) {
            self.organiser(user)?;
            return refuse(BattleRefusal::Fought);
        } else if verdict.winner().is_some_and(|winner| !battle.sides.contains(&winner)) {
            return Err(Refusal::NotASide.into());
        }
        let verdict = self.rules.book.verdict_in(&battle.scenario, verdict);
        let ruling = Ruling::new(self.viewer(None).voice(), &battle, verdict);
        match self.organiser(user) {
            Ok(()) => self.proclaim(user, BattleNotice::Ruled(ruling.clone())),
            Err(_) => self.notice(BattleNotice::PlayerRuled(user, ruling.clone())),
        }
        // A ruling for a side's report takes its score too.
        let claimed = self.progress.fixtures.get(&id).and_then(|fixture| fixture.score_for(verdict));
        self.settle(id, verdict, score.or(claimed))?;
        say(BattleNotice::YouRuled(ruling))
    }
}
