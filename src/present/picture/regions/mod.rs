//! Maps whose territories are clusters of hexes. The hexes are never shown: only the smoothed outlines are.

pub mod holdings;
mod outlines;
mod routes;
pub mod terrain;

pub use self::outlines::Outlines;
