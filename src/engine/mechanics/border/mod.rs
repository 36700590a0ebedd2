//! War on a defended border, where the situation chooses the battle.

pub(super) mod battle_events;
pub(super) mod forced_march;
pub(super) mod frontier;
pub(super) mod terrain;
