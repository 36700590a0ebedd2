//! The one test binary.

mod maps;
mod pictures;
