//! The one test binary.

mod maps;
