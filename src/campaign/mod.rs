//! Use cases, the calendar and the scheduler.

pub mod clock;
