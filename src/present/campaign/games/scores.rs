//! Asking for a game's score, and showing it with a report.

use super::GamesAction;
use crate::engine::games::{GameScore, TieBreak};
use crate::engine::ids::BattleId;
use crate::engine::rulebook::Rules;
use crate::present::control::Action;
use crate::present::message::{Button, Form, Message, Row};
use crate::present::screens::Heading;
use crate::present::text::stack;

/// Whether a score changes anything here, and so is worth asking for.
pub fn scores_matter(rules: &Rules) -> bool {
    rules.club.margins != Default::default() || matches!(rules.club.tie_break, TieBreak::Scored | TieBreak::Difference)
}

fn score_form(heading: &Heading, action: GamesAction) -> Form {
    Form {
        title: "The game's score".into(),
        control: heading.control(action.into()),
        label: "Score (the winner's first)".into(),
        hint: "85-42".into(),
        text: String::new(),
        limit: 24,
    }
}

pub fn pending_score_form(heading: &Heading, serial: u32) -> Form {
    score_form(heading, GamesAction::AddScore(serial))
}

pub fn battle_score_form(heading: &Heading, battle: BattleId) -> Form {
    score_form(heading, GamesAction::ScoreBattle(battle))
}

pub fn battle_score_button(heading: &Heading, battle: BattleId) -> Button {
    heading.button("Add the score", GamesAction::ScoreBattle(battle).into())
}

/// A result, with its score if it has one.
pub fn with_score(result: String, score: Option<GameScore>) -> String {
    score.map_or(result.clone(), |score| format!("{result}, {score}"))
}

/// Adds a report's score to the request to confirm it. Its Confirm button then names the report's revision, so that it
/// cannot confirm another score.
pub fn show_score(mut request: Message, score: GameScore, revision: u8) -> Message {
    let (first, rest) = request.text.split_once('\n').unwrap_or((&request.text, ""));
    request.text = stack([format!("{first} The score was **{score}**."), rest.into()]);
    for row in &mut request.rows {
        let Row::Buttons(buttons) = row else { continue };
        for button in buttons {
            if let Action::Confirm(battle, _) = button.control.action {
                button.control.action = GamesAction::ConfirmBattle(battle, revision).into();
            }
        }
    }
    request
}
