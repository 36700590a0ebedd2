//! The game master: pure rules, with no clock, I/O or unordered collection.

/// Lets a family of mechanics keep its facts, questions or notes in an enum of its own, inside a shared one.
macro_rules! nest {
    ($outer:ty { $($variant:ident($inner:ty)),* $(,)? }) => {
        $(impl From<$inner> for $outer {
            fn from(inner: $inner) -> Self {
                Self::$variant(inner)
            }
        })*
    };
}

pub mod battle;
pub mod deals;
pub mod decisions;
pub mod decrees;
pub mod dice;
pub mod edit;
pub mod events;
pub mod figures;
pub mod forecast;
pub mod form;
pub mod formats;
pub mod free_roll;
mod gm;
pub mod goals;
pub mod ids;
mod knowledge;
pub mod map;
pub mod mechanics;
pub mod names;
pub mod notation;
pub mod offers;
pub mod orders;
pub mod place_names;
pub mod points;
pub mod province;
pub mod purse;
pub mod quick;
pub mod roster;
pub mod rulebook;
pub mod ruler;
mod sorted_map;
pub mod state;
pub mod teams;
pub mod turn;
pub mod under_way;
mod victory;
pub mod view;
pub mod world;

pub use self::mechanics::{club, games};
