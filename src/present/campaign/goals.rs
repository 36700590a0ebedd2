//! Forces that keep marching to a place.

use crate::engine::goals::{Goal, Halt};
use crate::engine::ids::{ForceId, TerritoryId};
use crate::present::Voice;
use crate::present::report::{Gravity, Line};

/// Why a force cannot be given a goal.
pub fn no_way(voice: Voice, force: ForceId, to: TerritoryId) -> String {
    let is_there = voice.view.force(force).is_some_and(|own| own.force.at() == Some(to));
    let (is_fleet, force, to) = (!force.is_banner(), voice.force(force), voice.place(to));
    match is_there {
        false if is_fleet => {
            format!("Only a force on land can be given a goal. `/orders show` has the orders for {force}.")
        }
        true => format!("{force} is at {to} already. Choose another place, or `/orders hold`."),
        false => format!("{force} has no way by land to {to} now. `/orders show` has every order that it can take."),
    }
}

pub fn halted(voice: Voice, goal: Goal, why: Halt) -> Line {
    let why = match why {
        Halt::Enemy(at) => format!("the way is barred at {}", voice.place(at)),
        Halt::Fought => "it had to fight".into(),
        Halt::NoWay => "it can find no way on".into(),
    };
    let (force, to) = (voice.force(goal.force), voice.place_name(goal.to));
    Line::new(Gravity::Loss, format!("{force} has halted its march on {to}: {why}. It awaits your order."))
}

pub fn arrived(voice: Voice, goal: Goal) -> Line {
    let (force, to) = (voice.force(goal.force), voice.place_name(goal.to));
    Line::new(Gravity::Gain, format!("{force} has reached {to}, and awaits your order."))
}
