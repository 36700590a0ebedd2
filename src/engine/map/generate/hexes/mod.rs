//! Random islands of hexes, on which every realm gets a like start. docs/maps.md describes the steps.
//!
//! What must hold (land enough, all of it joined, capitals apart) holds by construction, so generation cannot fail.
//! What is a matter of degree (equal room, equal obstruction) is improved by drawing again.

mod capitals;
mod island;
mod relief;
mod survey;

use self::island::Island;
use self::relief::Relief;
use super::chance::{self, Chance};
use crate::engine::map::{Map, grid};

/// How many times a step is tried before its fairest result is accepted.
const ATTEMPTS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hexes {
    /// The least number of land hexes for each player.
    pub land_per_player: u16,
    /// The least distance between two capitals, in hexes.
    pub capital_distance: u8,
}

impl Hexes {
    /// Refuses values from which no good map can be made.
    pub(super) fn check(&self) -> Result<(), String> {
        let (land, distance) = (self.land_per_player, u16::from(self.capital_distance));
        if !(12..=40).contains(&land) {
            return Err(format!("land-per-player is {land}, but must be from 12 to 40"));
        }
        // Any nearer and two realms would start with a hex in common.
        if !(3..=7).contains(&distance) {
            return Err(format!("capital-distance is {distance}, but must be from 3 to 7"));
        }
        // The area that each capital takes up when they are packed as tightly as the distance allows.
        let needed = (3 * distance * distance).div_ceil(4);
        if land < needed {
            return Err(format!("capital-distance {distance} needs a land-per-player of {needed} or more, not {land}"));
        }
        Ok(())
    }
}

pub fn generate(recipe: &Hexes, players: usize, chance: &mut Chance) -> Map {
    let island = fairest(|| Island::raise(recipe, players, chance), Island::unfairness);
    let relief = fairest(|| Relief::carve(&island, chance), Relief::unfairness);
    survey::survey(&island, &relief, chance)
}

/// The first attempt with no unfairness, or else the one with least.
fn fairest<T>(mut attempt: impl FnMut() -> T, unfairness: impl Fn(&T) -> i32) -> T {
    let mut best = attempt();
    for _ in 1..ATTEMPTS {
        if unfairness(&best) == 0 {
            break;
        }
        let next = attempt();
        if unfairness(&next) < unfairness(&best) {
            best = next;
        }
    }
    best
}
