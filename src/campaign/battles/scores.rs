//! The score that may come with a battle's result.

use super::table::Player;
use crate::campaign::Campaign;
use crate::campaign::games::typed;
use crate::campaign::request::{Answer, Refused, Reply, Score, refuse};
use crate::engine::battle::Verdict;
use crate::engine::games::GameScore;
use crate::engine::ids::RealmId;
use crate::engine::names::fold;
use crate::engine::view::BattleView;
use crate::present::campaign::battles::BattleRefusal;
use crate::present::campaign::games::scores as words;
use crate::present::campaign::games::side_games::SideGameRefusal;

impl Campaign {
    /// A typed result with its score, which sets its margin where the club has said how. After a draw the score that
    /// is typed first is that of `typed_by`.
    pub fn read_result(
        &self,
        battle: &BattleView,
        typed: &Score,
        typed_by: Option<RealmId>,
    ) -> Result<(Verdict, Option<GameScore>), Refused> {
        let own =
            typed_by.filter(|_| fold(&typed.winner) == "me").map(|side| self.viewer(None).view.name(side).to_owned());
        let verdict = self.read_verdict(battle, own.as_ref().unwrap_or(&typed.winner), typed.margin.as_ref())?;
        let Some(text) = &typed.score else { return Ok((verdict, None)) };
        let (verdict, score) = self.scored(battle, verdict, typed.margin.is_some(), text, typed_by)?;
        Ok((verdict, Some(score)))
    }

    fn scored(
        &self,
        battle: &BattleView,
        verdict: Verdict,
        margin_was_given: bool,
        text: &str,
        typed_by: Option<RealmId>,
    ) -> Result<(Verdict, GameScore), Refused> {
        let (score, margins) = (typed::score(text)?, self.rules.club.margins);
        let binding = margin_was_given || (margins.solid, margins.massacre) == (0, 0);
        let margin = self.margin_of(score, verdict == Verdict::Draw, verdict.margin().filter(|_| binding))?;
        Ok(match verdict {
            Verdict::Won(winner, _) => {
                (self.rules.book.verdict_in(&battle.scenario, Verdict::Won(winner, margin)), score)
            }
            Verdict::Draw if typed_by.is_none_or(|side| battle.sides.first() == Some(&side)) => (verdict, score),
            Verdict::Draw => (verdict, score.reversed()),
        })
    }

    /// Adds a score to one's own report, by a form.
    pub fn score_battle(&mut self, player: Player, typed: Option<&str>) -> Answer {
        let verdict = *self.fixture(player.battle).said.get(&player.side).ok_or(SideGameRefusal::NothingToScore)?;
        let Some(text) = typed else {
            return Ok(Reply::Form(words::battle_score_form(&self.heading(), player.battle)));
        };
        let (verdict, score) =
            self.scored(&self.battle(None, player.battle)?, verdict, false, text, Some(player.side))?;
        self.report_scored(player, verdict, Some(score))
    }

    /// A Confirm button for a report with no score. It cannot confirm one that has since been given a score.
    pub fn confirm_unscored(&mut self, player: Player, verdict: Verdict) -> Answer {
        match self.claim(player.battle).and_then(|claim| claim.score) {
            Some(_) => refuse(BattleRefusal::ReportChanged),
            None => self.confirm(player, verdict),
        }
    }

    pub fn confirm_scored(&mut self, player: Player, revision: u8) -> Answer {
        let fixture = self.progress.fixtures.get(&player.battle).filter(|fixture| fixture.reports == revision);
        let verdict = fixture.and_then(|fixture| fixture.claim.as_ref()).ok_or(BattleRefusal::ReportChanged)?.verdict;
        self.confirm(player, verdict)
    }
}
