//! The game master: pure rules, with no clock, I/O or unordered collection.

pub mod ids;
pub mod map;
