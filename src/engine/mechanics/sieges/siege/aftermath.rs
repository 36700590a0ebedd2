//! What battles do to sieges.

use super::{invest, lift_abandoned, take};
use crate::engine::battle::{Arena, Stake};
use crate::engine::events::Rout;
use crate::engine::gm::Gm;
use crate::engine::ids::{ForceId, TerritoryId};
use crate::engine::state::Leaving;
use crate::engine::world::{Force, Place};

pub(super) fn apply_results(gm: &mut Gm) {
    for battle in
        gm.state.battles.iter().filter(|battle| battle.stake.arena() == Arena::Walls).cloned().collect::<Vec<_>>()
    {
        let (defender, Some(besieger)) = (&battle.sides[0], battle.sides[1].force) else { continue };
        match battle.winner() {
            Some(winner) if winner == defender.realm => gm.state.deed(besieger).leaving = Some(Leaving::Beaten),
            Some(winner) if battle.stake == Stake::Walls => {
                defender.force.into_iter().for_each(|banner| gm.scatter(banner, Rout::Stormed));
                take(gm, battle.at, winner);
            }
            // After a draw or a beaten sally the siege goes on.
            _ => {}
        }
    }
    lift_abandoned(gm);
    for (at, banners) in super::before_walls(gm) {
        let world = &gm.state.world;
        let besieger = banners.into_iter().find(|&id| !gm.state.is_leaving(id) && !world.friendly_land(id.realm, at));
        if let Some(besieger) = besieger {
            invest(gm, at, besieger);
        }
    }
    for (banner, at) in behind_walls(gm) {
        release(gm, banner, at);
    }
}

fn behind_walls(gm: &Gm) -> Vec<(ForceId, TerritoryId)> {
    let within = |force: &Force| if let Place::Inside(at) = force.place { Some((force.id, at)) } else { None };
    gm.state.world.forces.values().filter(|force| !force.frozen).filter_map(within).collect()
}

/// Lets a banner out if its siege is over, or sends it away if the walls are no longer a friend's.
fn release(gm: &mut Gm, banner: ForceId, at: TerritoryId) {
    let world = &gm.state.world;
    let hostile = world[at].owner.is_some() && !world.friendly_land(banner.realm, at);
    let outside = world.banners_afield(at).into_iter().find(|&id| !gm.state.is_leaving(id));
    match outside {
        _ if hostile => gm.state.deed(banner).leaving = Some(Leaving::MarchOut),
        _ if world[at].besieged => {}
        Some(other) => {
            gm.state.deed(other).leaving = Some(Leaving::StepBack);
            gm.station(banner, Place::Field(at));
        }
        None => gm.station(banner, Place::Field(at)),
    }
}

/// A turn spent on an assault builds no engines.
pub(super) fn count_the_turn(gm: &mut Gm) {
    let state = &mut gm.state;
    for (&at, siege) in &mut state.mechanics.siege {
        siege.turns += u32::from(
            !state.fought.iter().chain(&state.battles).any(|battle| battle.at == at && battle.stake == Stake::Walls),
        );
    }
}

pub(super) fn open_gates(gm: &mut Gm) {
    lift_abandoned(gm);
    for (banner, at) in behind_walls(gm) {
        if gm.state.world.banners_afield(at).is_empty() {
            gm.station(banner, Place::Field(at));
        }
    }
}
