//! The settings of teams, side games, scores and game sizes.

use crate::engine::games::{Margins, SideGames};
use crate::present::text::number;

pub const TEAMS: &str = "Their names, with commas between. In play they can only be renamed.";
pub const TEAM_SCORE: &str = "The `sum` of a team's scores, or that sum `scaled` to the largest team.";
pub const SIDE_GAMES: &str = "How many challenges and logged games count for a player in a turn.";
pub const SAME_OPPONENT: &str = "How many of those may be against one opponent.";
pub const SIDE_GAME_POINTS: &str = "What a side game scores.";
pub const SIDE_GAME_PLACES: &str = "Whether a side game is fought for a place, and for whose.";
pub const GUESTS: &str = "A game against someone outside the campaign counts.";
pub const MARGINS: &str = "The leads in a game's score that make a draw, a solid win and a massacre.";
pub const TIE_BREAK: &str = "What parts those who are level in the standings.";

pub const TEAMS_EXAMPLES: &[&str] = &["Crown, Rebels", "Crown, Rebels, Raiders", "none"];
pub const SIDE_GAME_POINTS_EXAMPLES: &[&str] = &["win 3, draw 2, loss 1", "win 3, draw 1, loss 0"];
pub const MARGINS_EXAMPLES: &[&str] = &["solid 15, massacre 30", "draw 5, solid 15, massacre 30, bonus 1", "none"];

pub enum GameSettingRefusal {
    NoTeams,
    NoSideGames,
    ResultOpen([String; 2]),
    BadWorth(u32),
    BadMargins,
    BadSizes(u32),
    FixedSize(u32),
    Shrinks(u32),
}

impl From<GameSettingRefusal> for String {
    fn from(refusal: GameSettingRefusal) -> Self {
        use GameSettingRefusal::*;
        match refusal {
            NoTeams => "This campaign has no teams, so that would change nothing. Set `teams` first.".into(),
            NoSideGames => "Side games are off, so that would change nothing. Set `side-games` first.".into(),
            ResultOpen([one, other]) => format!(
                "The game between {one} and {other} would be lost, since its result is not settled. Turn side games \
                 off once it is. If it is not confirmed within a day, I ask for a ruling."
            ),
            BadWorth(most) => format!(
                "Write it as `win 3, draw 1, loss 0`. Each is from 0 to {most}, and no more than the one before."
            ),
            BadMargins => {
                "Write it as `draw 5, solid 15, massacre 30, bonus 1`, with any part left out, or as `none`. \
                 Each lead must be larger than the one before."
                    .into()
            }
            BadSizes(most) => format!("Give from 1 to {most} sizes, one for each turn, as in `500, 750, 1000`."),
            FixedSize(first) => format!(
                "The campaign has already started with {} points. For games to grow, list every turn's size from turn \
                 1, as in `{first}, {first}, {}`.",
                number(first),
                first + first / 2
            ),
            Shrinks(first) => format!("Games only grow, so no size can be under the first, {} points.", number(first)),
        }
    }
}

pub fn worth(games: &SideGames) -> String {
    let [win, draw, loss] = [games.won, games.drawn, 0].map(|more| u32::from(games.played) + u32::from(more));
    format!("win {win}, draw {draw}, loss {loss}")
}

pub fn margins(margins: &Margins) -> String {
    let parts = [
        ("draw", margins.draw),
        ("solid", margins.solid),
        ("massacre", margins.massacre),
        ("bonus", margins.bonus.into()),
    ];
    let set: Vec<_> = parts.iter().filter(|part| part.1 > 0).map(|(name, figure)| format!("{name} {figure}")).collect();
    if set.is_empty() { "none".into() } else { set.join(", ") }
}
