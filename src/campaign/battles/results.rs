//! A battle's result: one side reports, and the others confirm or dispute.

use super::table::{Player, Who};
use crate::campaign::Campaign;
use crate::campaign::calendar::PATIENCE;
use crate::campaign::request::{Answer, Refused, refuse, say};
use crate::campaign::stored::progress::{Claim, Fixture};
use crate::campaign::typed::one_of;
use crate::engine::battle::{Margin, Stake, Verdict};
use crate::engine::games::GameScore;
use crate::engine::ids::{BattleId, RealmId};
use crate::engine::names;
use crate::engine::state::Phase;
use crate::engine::turn::{Input, Refusal};
use crate::engine::view::BattleView;
use crate::present;
use crate::present::campaign::battles::{self as words, BattleNotice, BattleRefusal, Effective, Ruling, Silence};
use crate::present::campaign::games::scores::{battle_score_button, scores_matter, with_score};
use crate::present::message::Message;

const MOST_REPORTS: u8 = 10;

impl Campaign {
    /// What happens to a report if nobody answers it.
    pub fn silence(&self, claim: &Claim) -> Silence {
        match claim.stands {
            Some(_) if self.setup.timetable.is_paused() => Silence::StandsAfterThePause,
            Some(stands) => Silence::Stands(stands),
            None => Silence::CountsForNothing,
        }
    }

    pub fn read_verdict(&self, battle: &BattleView, winner: &str, margin: Option<&String>) -> Result<Verdict, Refused> {
        let public = self.viewer(None);
        let sides = battle.sides.iter().map(|&side| (public.view.name(side), Some(side)));
        let listed = battle.sides.iter().map(|&side| public.voice().realm(side)).chain(["draw".into()]);
        let winner = names::find(winner, sides.chain([("draw", None)]));
        let winner = winner.map_err(|miss| present::miss(words::SIDE_CALLED, &miss, listed))?;
        let margins = Margin::ALL.map(|margin| (margin.id(), margin));
        let margin = margin.map(|typed| one_of("margin", typed, &margins)).transpose()?;
        // A side that repeats a report need not repeat its margin.
        let claimed =
            self.claim(battle.id).map(|claim| claim.verdict).filter(|it| margin.is_none() && it.winner() == winner);
        let typed = winner.map_or(Verdict::Draw, |side| Verdict::Won(side, margin.unwrap_or_default()));
        Ok(self.rules.book.verdict_in(&battle.scenario, claimed.unwrap_or(typed)))
    }

    /// Whether someone only commands beside a realm's own player, and so cannot give that realm's battle away.
    pub fn only_helps(&self, player: Player) -> bool {
        let is_guest = matches!(player.who, Who::Realm(realm) if self.unsettled(player.battle).is_some_and(|battle| {
            battle.played_by(realm).is_none() && battle.stake != Stake::Raid
        }));
        is_guest && self.table(player.battle).contains(&Player { who: Who::Realm(player.side), ..player })
    }

    pub fn may_accept(&self, player: Player, verdict: Verdict) -> Result<(), Refused> {
        if verdict.winner() != Some(player.side) && self.only_helps(player) {
            return refuse(BattleRefusal::OnlyItsOwnPlayer(self.realm_name(player.side)));
        }
        Ok(())
    }

    pub fn report(&mut self, player: Player, verdict: Verdict) -> Answer {
        self.report_scored(player, verdict, None)
    }

    /// Reporting what another side reported confirms it, and reporting something else disputes it. Adding the score
    /// does neither: it is a new report, for the other side to confirm.
    pub fn report_scored(&mut self, player: Player, verdict: Verdict, score: Option<GameScore>) -> Answer {
        let (id, side) = (player.battle, player.side);
        let BattleView { sides, scenario, .. } = self.battle(None, id)?;
        let verdict = self.rules.book.verdict_in(&scenario, verdict);
        if verdict.winner().is_some_and(|winner| !sides.contains(&winner)) {
            return Err(Refusal::NotASide.into());
        }
        self.may_accept(player, verdict)?;
        // Someone who plays both sides has nobody else to ask.
        let mut own = self.table(id);
        own.retain(|other| self.users(other.who) == self.users(player.who));
        own.iter().map(|it| it.side).chain([side]).for_each(|side| self.fixture(id).note(side, verdict, score));
        let repeats = |claim: &Claim| claim.verdict == verdict && (score.is_none() || score == claim.score);
        let adds =
            |claim: &Claim| claim.verdict.winner() == verdict.winner() && claim.score.is_none() && score.is_some();
        match self.claim(id) {
            Some(claim) if claim.by != side && repeats(claim) => return self.confirm(player, verdict),
            Some(claim) if claim.by != side && claim.stands.is_some() && !adds(claim) => return self.dispute(player),
            Some(claim) if repeats(claim) && claim.disputed => return say(BattleNotice::StillDisputed),
            Some(claim) if repeats(claim) => return say(BattleNotice::ReportedAlready),
            _ => {}
        }
        // A report may be changed, so each change needs its time, but they must not put the turn off for ever.
        let (is_open, others) = (self.is_open(id), self.opponents(player));
        self.fixture(id).reports += 1;
        if self.fixture(id).reports > MOST_REPORTS {
            return refuse(BattleRefusal::ReportedTooOften);
        } else if is_open && !others.is_empty() {
            self.leave_time_to_answer();
        }
        let stands = self.setup.timetable.time(self.now) + PATIENCE;
        let stands =
            self.progress.deadlines.due(Phase::Battles).filter(|_| is_open).map_or(stands, |due| due.min(stands));
        let fixture = self.fixture(id);
        // Silence is no consent after a dispute, nor from a side that has said otherwise. A score may change the margin.
        let differs =
            |said: &Verdict| if score.is_some() { said.winner() != verdict.winner() } else { *said != verdict };
        let stands = Some(stands).filter(|_| !fixture.is_disputed() && !fixture.said.values().any(differs));
        let knows_the_score =
            |other: RealmId| score.is_none() || other == side || own.iter().any(|it| it.side == other);
        let agreed = fixture.said.iter().filter(|&(&side, said)| *said == verdict && knows_the_score(side));
        let agreed = agreed.map(|(&side, _)| side).collect();
        let claim = Claim { by: side, verdict, agreed, stands, disputed: false, score };
        (fixture.claim, fixture.not_before) = (Some(claim.clone()), None);
        // The game was played after all.
        fixture.quick.clear();
        let asked: Vec<_> = others.into_iter().filter(|other| !claim.agreed.contains(&other.side)).collect();
        if asked.is_empty() {
            return self.confirm(player, verdict);
        }
        for &other in &asked {
            self.confirmation(other).into_iter().for_each(|message| self.tell_player(other, message));
        }
        if stands.is_none() {
            self.ask_for_ruling(id);
        }
        let public = self.viewer(None);
        let asked = sides.into_iter().filter(|&side| asked.iter().any(|other| other.side == side));
        let (result, asked) = (public.voice().verdict(verdict), public.voice().realms(asked));
        let text =
            BattleNotice::YouReported { result: with_score(result, score), asked, silence: self.silence(&claim) };
        let add = (score.is_none() && scores_matter(&self.rules)).then(|| battle_score_button(&self.heading(), id));
        Ok(Message::new(text).buttons(add).into())
    }

    pub fn leave_time_to_answer(&mut self) {
        if self.progress.deadlines.leave_time_to_answer(&self.setup.timetable, self.now) {
            self.notice(BattleNotice::TimeToAnswer { deadline: self.heading().deadline(self.phase()) });
        }
    }

    pub fn confirm(&mut self, player: Player, verdict: Verdict) -> Answer {
        self.may_accept(player, verdict)?;
        let (id, table, was_open) = (player.battle, self.table(player.battle), self.is_open(player.battle));
        let (viewer, battle) = self.at_table(player)?;
        let (result, effect) = (viewer.voice().verdict(verdict), viewer.voice().upshot(&battle, verdict));
        let fixture = self.fixture(id);
        let Some(claim) = fixture.claim.as_mut().filter(|claim| claim.verdict == verdict) else {
            return refuse(BattleRefusal::ReportChanged);
        };
        let score = claim.score;
        claim.agreed.insert(player.side);
        let is_agreed = table.iter().all(|other| claim.agreed.contains(&other.side));
        fixture.note(player.side, verdict, score);
        if !is_agreed {
            return say(BattleNotice::YouConfirmed { result });
        }
        // A side that gives in need not repeat the other's score.
        let score = score.or(fixture.score_for(verdict));
        let story = self.story_button(self.state.turn);
        self.settle(id, verdict, score)?;
        let when = match self.phase() {
            _ if !was_open => Effective::WhenItOpensAgain,
            Phase::Battles => Effective::WithTheOtherBattles,
            _ => Effective::Now,
        };
        Ok(Message::new(BattleNotice::Settled { result, when, effect }).buttons([story]).into())
    }

    /// Gives a battle its result. One that waits for a later round, or for the last side games, keeps it until then.
    pub fn settle(&mut self, id: BattleId, verdict: Verdict, score: Option<GameScore>) -> Result<(), Refused> {
        let is_open = self.is_open(id);
        if is_open && !self.end_awaits_side_games() {
            return self.apply([Input::result(id, verdict, score)]).map(drop);
        }
        let ruling = Ruling::new(self.viewer(None).voice(), &self.battle(None, id)?, verdict);
        let fixture = self.fixture(id);
        (fixture.claim, fixture.result, fixture.score) = (None, Some(verdict), score);
        self.notice(if is_open { BattleNotice::EndWaits(ruling) } else { BattleNotice::ResultWaits(ruling) });
        Ok(())
    }

    pub fn has_result(&self, id: BattleId) -> bool {
        self.progress.fixtures.get(&id).is_some_and(|fixture| fixture.settlement(id).is_some())
    }

    /// Applies a result that was kept for side games, once the last of them has been confirmed or has gone. It also
    /// frees the players of a waiting battle that has been reported.
    pub fn apply_kept_results(&mut self) -> Result<(), Refused> {
        let is_kept = self.state.open_battles().any(|battle| self.has_result(battle.id));
        let is_news = self.phase() == Phase::Orders && self.played_early().is_some();
        if ((is_kept && !self.end_awaits_side_games()) || is_news) && self.running().is_ok() {
            self.apply([]).map(drop)
        } else {
            Ok(())
        }
    }

    pub fn dispute(&mut self, player: Player) -> Answer {
        let id = player.battle;
        if self.claim(id).is_some_and(|claim| claim.disputed) {
            return say(BattleNotice::StillDisputed);
        }
        let Some(claim) = self.fixture(id).claim.as_mut().filter(|claim| claim.by != player.side) else {
            return refuse(BattleRefusal::NothingToDispute);
        };
        (claim.stands, claim.disputed) = (None, true);
        claim.agreed.remove(&player.side);
        let (reporter, verdict, score) = (claim.by, claim.verdict, claim.score);
        // Whoever disputes a report no longer says the same.
        let Fixture { said, scores, .. } = self.fixture(id);
        let has_own_score = scores.get(&player.side).is_some_and(|&own| Some(own) != score);
        said.retain(|&side, said| side != player.side || *said != verdict || has_own_score);
        scores.retain(|side, _| said.contains_key(side));
        let (public, judges) = (self.viewer(None), self.judges(id).kind());
        let (by, battle) = (public.voice().realm(player.side), public.voice().fixture(&self.battle(None, id)?));
        let news = String::from(BattleNotice::Disputed { by, battle, judges });
        self.ask_for_ruling(id);
        self.notice(&news);
        for reporter in self.table(id).into_iter().filter(|other| other.side == reporter) {
            self.tell_player(reporter, Message::new(&news));
        }
        say(BattleNotice::YouDisputed(judges))
    }
}
