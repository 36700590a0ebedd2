//! Time: the timetable that a club chose, this turn's deadlines, and the scheduler that acts on them.

pub mod clock;
mod deadlines;
mod last_turn;
pub(super) mod meetings;
mod nights;
pub(super) mod outages;
mod scheduler;
pub(super) mod season;
mod timetable;

pub use self::deadlines::{A_GAME, Deadlines, PATIENCE};
pub use self::timetable::{Timetable, Week};
