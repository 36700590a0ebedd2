//! What each realm scores, and who has won. Mechanics answer queries about both, and only this module decides.

use std::cmp::Reverse;

use super::dice::Subject;
use super::events::Fact;
use super::games::TeamScore;
use super::gm::Gm;
use super::ids::{RealmId, TeamId};
use super::mechanics::Mechanic;
use super::points::share;
use super::rulebook::Rules;
use super::state::{State, Victory};
use super::world::Land;

/// A realm's score, counting those of `lands` that it owns. Pass the lands as a reader knows them to get the score that
/// the reader may see, or none to get the part that everyone may.
pub(super) fn score(rules: &Rules, state: &State, realm: RealmId, lands: &[Land]) -> u32 {
    let worth = |(at, land): (_, &Land)| match rules.book.settlement_score() {
        Some(score) => land.standing().and_then(|kind| score.settlements.get(&kind)).map_or(0, |&worth| worth.into()),
        None => rules.worth(at).unwrap_or(1),
    };
    let owned = rules.map.ids().zip(lands).filter(|(_, land)| land.owner == Some(realm));
    let own_way = rules.mechanics.find(|mechanic| mechanic.land_score(rules, state, realm, lands));
    let for_land = own_way.unwrap_or_else(|| owned.map(worth).sum());
    let earned = rules.mechanics.sum(|mechanic| mechanic.score(rules, state, realm));
    earned.saturating_add(for_land).saturating_add_signed(state.games.board.of(realm).awards)
}

/// What a team's realms score, with what it has earned as a whole.
pub(super) fn team_score(rules: &Rules, state: &State, team: TeamId, lands: &[Land]) -> u32 {
    let members = state.world.members(team);
    let sum = members.iter().map(|&realm| score(rules, state, realm, lands)).fold(0, u32::saturating_add);
    let size = |team| state.world.members(TeamId(team as u8)).len() as u32;
    let of_members = match rules.club.team_score {
        TeamScore::Sum => sum,
        TeamScore::Scaled => share(sum, (0..rules.teams.len()).map(size).max().unwrap_or(0), members.len() as u32),
    };
    let earned = rules.mechanics.sum(|mechanic| mechanic.team_score(rules, state, team));
    let awards = state.games.board.team_awards.get(&team).copied().unwrap_or(0);
    earned.saturating_add(of_members).saturating_add_signed(awards)
}

/// Ends the campaign, if a rule names winners or the last turn is over.
pub(super) fn declare(gm: &mut Gm) {
    if gm.rules.mechanics.any(|mechanic| mechanic.delays_victory(&gm.state)) {
        return;
    }
    gm.state.victory = by_rule(gm).or_else(|| gm.rules.is_last_turn(gm.state.turn).then(|| by_count(gm)));
    if let Some(Victory { winners, .. }) = &mut gm.state.victory {
        // A team wins together, with those of it that have fallen.
        let (world, named) = (&gm.state.world, winners.clone());
        let mates = world.realm_ids().filter(|&realm| named.iter().any(|&winner| world.team_mates(winner, realm)));
        winners.extend(mates.filter(|realm| !named.contains(realm)));
    }
    if let Some(victory) = gm.state.victory.clone() {
        gm.announce(Fact::Won(victory));
    }
}

/// If several mechanics name winners, the last of them to act decides.
fn by_rule(gm: &mut Gm) -> Option<Victory> {
    let claims = |mechanic: &dyn Mechanic| Some(mechanic.winners(gm.rules, &gm.state)).filter(|it| !it.is_empty());
    let claims = gm.rules.mechanics.gather(claims).pop()?;
    let winners = gm.pick("victor", Subject::default(), &Vec::from_iter(&claims))?.clone();
    Some(Victory { winners, conquest: true })
}

/// The best score of a team or a lone realm wins, then the tie-breaks, then the most settlements, then a die.
fn by_count(gm: &mut Gm) -> Victory {
    let (rules, state, world) = (gm.rules, &gm.state, &gm.state.world);
    let rank = |camp: Vec<RealmId>| {
        let lands = camp.iter().flat_map(|&realm| world.lands_of(realm));
        let settlements = lands.filter(|(_, land)| land.standing().is_some()).count();
        let (score, members) = match world[camp[0]].team {
            Some(team) => (team_score(rules, state, team, &world.lands), world.members(team)),
            None => (score(rules, state, camp[0], &world.lands), camp.clone()),
        };
        let ties = rules.mechanics.gather(|it| it.tie_breaks(rules, state, &members));
        (camp[0], Reverse((score, ties, state.games.board.tie_break(rules, &members), settlements)))
    };
    let ranked: Vec<_> = world.camps().into_iter().map(rank).collect();
    Victory { winners: gm.least("last-turn", Subject::default(), ranked).into_iter().collect(), conquest: false }
}
