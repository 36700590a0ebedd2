//! A raid's prize: one open territory next to its winner's own.

use std::collections::BTreeSet;

use super::{ClubFact, RAID};
use crate::engine::battle::Battle;
use crate::engine::decisions::{Choice, Question};
use crate::engine::dice::Subject;
use crate::engine::gm::{Gm, Handover};
use crate::engine::ids::{RealmId, TerritoryId};
use crate::engine::mechanics::founding::homeland;
use crate::engine::view::View;

/// Lets each winner choose among the territories that look open to it. It is asked along with the retreats.
pub(super) fn offer(gm: &mut Gm) {
    let (rules, most) = (gm.rules, usize::from(gm.rules.club.raid_prizes));
    let unasked = |raid: &Battle| most > 1 && !gm.state.club.prizes.contains_key(&raid.id);
    for (raid, winner) in won_raids(gm, unasked) {
        let view = View::for_checks(rules, &gm.state, Some(winner));
        let theirs = |at: TerritoryId| view[at].owner.is_some_and(|it| raid.side(it).is_some() && !view.is_friend(it));
        let looks_open = |&at: &TerritoryId| {
            let bare = view[at].settlement.is_none() && !rules.mechanics.is_prize(rules, at, &view[at]);
            let empty = view.seen_at(at).next().is_none() && view.forces_on_map().all(|it| it.at() != Some(at));
            bare && empty && rules.map[at].terrain.is_habitable() && !view.is_closed(at)
        };
        let mut prizes: Vec<_> = neighbours(gm, winner).into_iter().filter(looks_open).collect();
        prizes.retain(|&at| theirs(at) || view[at].owner.is_none());
        // The loser's land comes first, and then whatever rounds off the winner's.
        let touching = |at| rules.map.land_neighbours(at).filter(|&to| view[to].owner == Some(winner)).count();
        prizes.sort_by_key(|&at| (!theirs(at), std::cmp::Reverse(touching(at))));
        if !prizes.is_empty() {
            let choices = prizes.into_iter().take(most).map(Choice::Territory).collect();
            let asked = gm.ask(winner, winner.into(), Question::Spoils, choices);
            gm.state.club.prizes.insert(raid.id, asked);
        }
    }
}

/// Each winner takes what it chose. If that is not open after all, it takes a loser's territory, or else an unowned one.
pub(super) fn pay_out(gm: &mut Gm, is_due: impl Fn(&Battle) -> bool) {
    let mut raids = won_raids(gm, is_due);
    // Two winners may want the same territory.
    while let Some(index) = gm.pick("spoils", Subject::default(), &Vec::from_iter(0..raids.len())) {
        let (raid, winner) = raids.remove(index);
        let (rules, state) = (gm.rules, &gm.state);
        let (world, held) = (&state.world, state.world.garrisoned());
        let chosen = state.club.prizes.get(&raid.id).and_then(|&asked| gm.choice(asked));
        let theirs = |at: TerritoryId| {
            world[at].owner.is_some_and(|owner| raid.side(owner).is_some() && !world.friends(owner, winner))
        };
        let open = |at: TerritoryId| {
            let bare = homeland::is_bare(&rules.map, world, at) && !rules.mechanics.is_prize(rules, at, &world[at]);
            bare && rules.map[at].terrain.is_habitable()
                && !held.contains(&at)
                && !state.is_closed(at, winner)
                && !state.is_at_stake(at)
        };
        let spoils = neighbours(gm, winner).into_iter();
        let spoils = spoils.filter(|&at| open(at) && (theirs(at) || world[at].owner.is_none()));
        let rank = |at| (chosen != Some(Choice::Territory(at)), !theirs(at), at != raid.at);
        let ranked: Vec<_> = spoils.map(|at| (at, rank(at))).collect();
        let taken = gm.least("spoils", winner, ranked);
        if let Some(Choice::Territory(wanted)) = chosen.filter(|it| taken.map(Choice::Territory).as_ref() != Some(it)) {
            gm.tell(winner, ClubFact::PrizeGone(wanted));
        }
        match taken {
            Some(at) => {
                gm.state.world[at].explored = true;
                gm.set_owner(at, Some(winner), Handover::Raid);
            }
            None => gm.tell(winner, ClubFact::NoSpoils),
        }
    }
}

fn won_raids(gm: &Gm, wanted: impl Fn(&Battle) -> bool) -> Vec<(Battle, RealmId)> {
    let raids = gm.state.fought.iter().filter(|battle| battle.scenario == RAID && wanted(battle));
    raids.filter_map(|raid| Some((raid.clone(), raid.winner().filter(|&it| !gm.state.world[it].out)?))).collect()
}

fn neighbours(gm: &Gm, realm: RealmId) -> BTreeSet<TerritoryId> {
    gm.state.world.lands_of(realm).flat_map(|(at, _)| gm.rules.map.land_neighbours(at)).collect()
}
