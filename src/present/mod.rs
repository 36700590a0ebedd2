//! Events and views, turned into words and pictures.

pub mod picture;
