//! Maps as PNG pictures.

pub mod scene;
