//! The organiser's tools.

mod change_of_rulebook;
mod clearing_up;
pub mod closing;
mod club_settings;
mod counters;
pub(super) mod desk;
pub mod edits;
pub mod house_rules;
pub mod maps;
pub mod oversight;
pub(super) mod settings;
pub mod themes;
pub mod tools;
