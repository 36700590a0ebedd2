//! The game master: pure rules, with no clock, I/O or unordered collection.

pub mod battle;
pub mod decisions;
pub mod dice;
pub mod events;
mod gm;
pub mod ids;
mod knowledge;
pub mod map;
pub mod mechanics;
pub mod names;
pub mod notation;
pub mod offers;
pub mod orders;
pub mod points;
pub mod quick;
pub mod rulebook;
pub mod ruler;
pub mod state;
pub mod turn;
pub mod view;
pub mod world;
