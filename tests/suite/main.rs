//! The one test binary.

mod cases;
mod dice;
mod games;
mod maps;
mod pictures;
mod rulers;
mod secrecy;
mod stand_in;
