//! The page of `/rules` on side games, scores and game sizes.

use super::side_games::worth;
use crate::engine::games::{PlaceRule, TieBreak};
use crate::engine::rulebook::Rules;
use crate::present::text::{bullets, count, list as listed, number};

pub fn page(rules: &Rules) -> String {
    let (games, margins) = (rules.club.side_games, rules.club.margins);
    let rematches = (games.same_opponent > 0 && games.same_opponent < games.each_turn)
        .then(|| format!(", and only {} against the same opponent", games.same_opponent));
    let place = match games.place {
        PlaceRule::None => "",
        PlaceRule::Named => "A game may name the place where it is fought.",
        PlaceRule::Contested => {
            "A game may be for a place that either side holds, or that nobody does. The winner takes it."
        }
        PlaceRule::Any => "A game may be for any place but a capital. The winner takes it, whoever held it.",
    };
    let guests = if games.guests {
        "The opponent may be a `guest` from outside the campaign. All guests count as one opponent."
    } else {
        ""
    };
    let side_games = [
        "Play anyone who is not on your team. Offer a game with `/battle challenge`, or record one afterwards with \
         `/battle log`. Your opponent confirms the result."
            .into(),
        format!(
            "Each turn, {} of yours can count{}. {}",
            count(games.each_turn.into(), "game"),
            rematches.unwrap_or_default(),
            worth(rules)
        ),
        place.into(),
        guests.into(),
    ];
    let steps = [
        (margins.draw, "Scores within {} of each other are a draw."),
        (margins.solid, "A lead of {} is a solid win."),
        (margins.massacre, "A lead of {} is a massacre."),
        (margins.bonus.into(), "A solid win scores {} more, and a massacre twice that."),
    ];
    let steps =
        steps.into_iter().filter(|step| step.0 > 0).map(|(figure, text)| text.replace("{}", &figure.to_string()));
    let ties = match rules.club.tie_break {
        TieBreak::None => "",
        TieBreak::Wins => "Ties in the standings go to whoever has won more games.",
        TieBreak::Scored => "Ties in the standings go to whoever has scored more in games.",
        TieBreak::Difference => "Ties in the standings go to whoever has outscored their opponents by more.",
    };
    let sizes = (!rules.sizes.is_empty()).then(|| {
        let sizes = listed(rules.sizes.iter().map(|&size| number(size)), "and then");
        format!("Turn by turn, games are {sizes} points.")
    });
    let all = side_games.into_iter().filter(|_| games.are_on()).chain(steps).chain([ties.into()]).chain(sizes);
    bullets(all.filter(|line: &String| !line.is_empty()))
}
