//! The one test binary.

mod maps;
mod pictures;
mod stand_in;
