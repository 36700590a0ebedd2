//! Giving a side game another result, or striking it out, and playing again all that followed.

use super::archive::Archive;
use super::past::PastStep;
use crate::campaign::Campaign;
use crate::campaign::games::typed;
use crate::campaign::request::{Answer, Refused, Score, refuse, say};
use crate::campaign::typed::one_of;
use crate::engine::battle::Margin;
use crate::engine::games::{self, Game, GameKind, GameResult, GamesInput, Opponent, Report};
use crate::engine::ids::BattleId;
use crate::engine::names::fold;
use crate::engine::state::Phase;
use crate::engine::turn::Input;
use crate::present::campaign::battles::BattleRefusal;
use crate::present::campaign::games::side_games::{self as words, SideGameRefusal};
use crate::present::campaign::history::{HistoryNotice, HistoryRefusal};
use crate::present::campaign::tools::you_did;
use crate::present::message::UserId;

fn is_side_game(step: &PastStep) -> bool {
    matches!(step.input, Input::Games(GamesInput::Play(_) | GamesInput::Dice { .. }))
}

impl Campaign {
    pub fn side_game(&self, number: BattleId) -> Option<&Game> {
        self.state.games.log.iter().find(|game| game.number == number && !game.kind.is_scheduled())
    }

    /// The game as the organiser now gives it, or `None` if it is struck out.
    fn read_correction(&self, game: &Game, typed: &Score) -> Result<Option<Report>, Refused> {
        let mut players = game.players();
        let by = players.next().ok_or(SideGameRefusal::TooLateToCorrect(game.number))?;
        let against =
            players.next().map_or_else(|| Opponent::Guest(game.guest.clone().unwrap_or_default()), Opponent::Realm);
        let result = match self.named_result(by, &against, &typed.winner) {
            Err(_) if words::STRUCK_OUT.contains(&fold(&typed.winner).as_str()) => return Ok(None),
            result => result?,
        };
        let margins = Margin::ALL.map(|margin| (margin.id(), margin));
        let given = typed.margin.as_ref().map(|typed| one_of("margin", typed, &margins)).transpose()?;
        let same_winner = [GameResult::Won, GameResult::Lost].iter().position(|&it| it == result) == game.winner;
        let score = typed.score.as_deref().map(typed::score).transpose()?.or(game.score.filter(|_| same_winner));
        let margin = match score {
            _ if result == GameResult::Drew && given.is_some() => return refuse(SideGameRefusal::MarginNeedsAWinner),
            Some(score) => self.margin_of(score, result == GameResult::Drew, given)?,
            None => given.unwrap_or(if same_winner { game.margin } else { Margin::Minor }),
        };
        let (place, size, challenge) = (game.place, game.size, game.kind != GameKind::Logged);
        Ok(Some(Report { by, against, result, margin, place, score, size, challenge, terms: None }))
    }

    pub fn correct_side_game(&mut self, user: UserId, game: &Game, typed: &Score, archive: &Archive) -> Answer {
        if self.plays_one_of(user, &Vec::from_iter(game.players())) {
            return refuse(BattleRefusal::Fought);
        }
        let (report, mut past) = (self.read_correction(game, typed)?, archive.past()?);
        // Each side game in the log was one step, so they can be counted off from the end.
        let later = self.state.games.log.iter().filter(|it| !it.kind.is_scheduled() && it.number > game.number).count();
        let too_late = || Refused::from(SideGameRefusal::TooLateToCorrect(game.number));
        let settled =
            (0..past.len()).rev().filter(|&index| is_side_game(&past[index])).nth(later).ok_or_else(too_late)?;
        let start = past[..=settled].iter().rposition(|step| step.checkpoint.is_some()).ok_or_else(too_late)?;
        // Orders were given on the map as the game left it. Where there are none, closing a turn only ends it.
        if self.rules.has_orders() && past[start..].iter().any(|step| matches!(step.input, Input::Close(_))) {
            return refuse(HistoryRefusal::OrdersSince);
        }
        let terms =
            if let Input::Games(first) = &mut past[settled].input { first.terms().and_then(|it| *it) } else { None };
        let report = report.map(|report| Report { terms, ..report });
        let corrected = Input::Games(report.clone().map_or(GamesInput::Struck, GamesInput::Play));
        if std::mem::replace(&mut past[settled].input, corrected.clone()) == corrected {
            return refuse(SideGameRefusal::AlreadyTheResult);
        }
        self.may_undo(user, &past[start..], |id| !past[start].before.has_numbered(id))?;
        let public = self.viewer(None);
        let now = report.map(|report| games::foresee(&self.rules, &public.view, &report));
        let deed = words::corrected(public.voice(), game, now.as_ref());
        let same_turn = past[start].before.turn == self.state.turn;
        self.play_again(user, &past[start..], archive, deed.clone())?;
        if same_turn && self.phase() == Phase::Orders && self.rules.has_orders() {
            self.ask_again(HistoryNotice::ButtonsRetiredByCorrection);
        }
        say(you_did(deed))
    }

    /// Nobody takes back a side game of their own by going back to just before it.
    pub(super) fn may_undo_side_game(&self, user: UserId, undone: &[PastStep]) -> Result<(), Refused> {
        let is_own = |step: &PastStep| match &step.input {
            Input::Games(GamesInput::Play(report)) => {
                report.against.realm().is_some_and(|other| self.plays_one_of(user, &[report.by, other]))
            }
            _ => false,
        };
        if undone.iter().any(is_own) { refuse(SideGameRefusal::OwnGame) } else { Ok(()) }
    }
}
