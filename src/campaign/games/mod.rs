//! Games that nobody scheduled, and what an organiser adds to the score: awards and story events.

mod awards;
mod challenges;
mod claims;
pub(super) mod desk;
pub mod events;
mod lookups;
pub mod pending;
pub(super) mod settings;
pub mod suggest;
pub mod typed;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Campaign;
use super::request::{Answer, Refused};
use super::stored::setup::Setup;
use crate::present::campaign::games::GamesAction;
use crate::present::message::UserId;

/// `/battle log`, as typed.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct LoggedGame {
    pub opponent: String,
    pub winner: String,
    pub place: Option<String>,
    pub score: Option<String>,
    pub size: Option<String>,
}

impl Campaign {
    /// `input` is what was picked from a menu or typed into a form.
    pub(super) fn press_games(&mut self, user: UserId, action: GamesAction, input: Option<&str>) -> Answer {
        let picked = input.unwrap_or_default();
        match action {
            GamesAction::NewGame => self.choose_opponent(self.player(user)?),
            GamesAction::Opponent(_) => {
                let against = self.named_opponent(picked)?.realm();
                self.plan_game(self.player(user)?, against, None)
            }
            GamesAction::Place(against, _) => {
                let place = self.named_territory(picked)?;
                self.plan_game(self.player(user)?, against, Some(place))
            }
            GamesAction::Challenge(against, place) => self.challenge(self.player(user)?, against, place),
            GamesAction::Dice(against, place) => self.dice_against_computer(self.player(user)?, against, place),
            GamesAction::Log(against, place, result) => self.log_by_taps(self.player(user)?, against, place, result),
            GamesAction::Accept(serial) => self.accept_challenge(self.player(user)?, serial),
            GamesAction::TakeBack(serial, revision) => self.take_back_report(self.player(user)?, serial, revision),
            GamesAction::CallOff(serial) => self.call_off(self.player(user)?, serial),
            GamesAction::Result(serial, result) => self.report_challenge(self.player(user)?, serial, result),
            GamesAction::AddScore(serial) => self.score_pending_game(self.player(user)?, serial, input),
            GamesAction::Confirm(serial, revision) => self.confirm_game(self.player(user)?, serial, revision),
            GamesAction::Dispute(serial, revision) => self.dispute_game(self.player(user)?, serial, revision),
            GamesAction::Rule(serial, revision, result) => self.rule_on_game(user, serial, revision, result),
            GamesAction::ScoreBattle(battle) => self.score_battle(self.place(user, battle)?, input),
            GamesAction::ConfirmBattle(battle, revision) => self.confirm_scored(self.place(user, battle)?, revision),
            GamesAction::Spreadsheets => self.spreadsheets(),
            GamesAction::Events => self.organiser(user).and_then(|()| self.planned_events(user)),
            GamesAction::CancelEvent(_) => self.organiser(user).and_then(|()| self.cancel_event(user, picked)),
        }
    }

    /// Whatever a use case has made due, by whichever route: a turn that opened, or a seat that changed hands.
    pub(super) fn follow_up(&mut self, before: &Setup) -> Result<(), Refused> {
        self.keep_teams_in_order(before);
        self.apply_kept_results()?;
        self.post_due_events()?;
        self.drop_lapsed_games();
        if self.changes.moves_the_game() || self.setup.variant != before.variant {
            self.withdraw_impossible_orders();
        }
        Ok(())
    }
}
