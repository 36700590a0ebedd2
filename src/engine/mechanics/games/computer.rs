//! The side games that computer rulers play among themselves.

use super::{GamesInput, check_meeting, places};
use crate::engine::dice::{Dice, Key};
use crate::engine::mechanics::prelude::*;
use crate::engine::turn::Input;

/// The next game between two of these realms that have had none this turn, where the rules have side games. It is chosen
/// from the public's view. The challenger plays for a place that is not its team's, next to its own land if it can.
pub fn computer_game(rules: &Rules, state: &State, realms: &[RealmId], dice: &dyn Dice) -> Option<Input> {
    let has_played = |realm| state.games.board.this_turn.iter().any(|game| game.side_of(realm).is_some());
    let mut idle = realms.to_vec();
    idle.retain(|&realm| rules.club.side_games.are_on() && !has_played(realm));
    if idle.len() < 2 {
        return None;
    }
    let public = View::of(rules, state, None);
    let draw = |purpose: &str, realm: RealmId, bound: usize| {
        let key = Key { turn: public.turn, purpose: purpose.into(), subject: realm.into(), count: 0 };
        dice.faces(&key, Throw::one(bound as u64))[0] as usize - 1
    };
    idle.sort_by_cached_key(|&realm| draw("challenger", realm, 1000));
    let mut pairs = idle.iter().flat_map(|&by| idle.iter().map(move |&against| (by, against)));
    let (by, against) = pairs
        .find(|&(by, against)| check_meeting(rules, rules.club.side_games, &public, by, Some(against), None).is_ok())?;

    let is_ours = |at: TerritoryId| public[at].owner.is_some_and(|owner| public.team_mates(by, owner));
    let mut wanted = places(rules, &public, by, Some(against));
    // Nobody else loses land to these dice.
    wanted.retain(|&at| !is_ours(at) && public[at].owner.is_none_or(|owner| realms.contains(&owner)));
    let near: Vec<_> = wanted.iter().copied().filter(|&at| rules.map.neighbours(at).any(is_ours)).collect();
    let among = if near.is_empty() { wanted } else { near };
    let place = among.get(draw("challenge-place", by, among.len().max(1))).copied();
    Some(GamesInput::Dice { by, against, place, terms: None }.into())
}
