//! The one test binary.

mod cases;
mod maps;
mod pictures;
mod stand_in;
