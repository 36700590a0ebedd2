//! One layer of a picture: an SVG document that is built up and then painted onto pixels.

use std::fmt::Write;

use anyhow::{Context, Result};
use hexx::Vec2;
use resvg::tiny_skia::{Pixmap, PixmapMut, Transform};
use svg::node::Blob;
use svg::node::element::{Group, Path, Use};
use svg::{Document, Node};

use super::lettering;

pub const INK: &str = "#2b2118";
pub const PAPER: &str = "#f7efdc";

pub struct Canvas(Group);

impl Canvas {
    pub fn new() -> Self {
        Self(Group::new())
    }

    pub fn document(self) -> Document {
        let document = Document::new().set("stroke-linejoin", "round").set("stroke-linecap", "round");
        document.add(Blob::new(include_str!("symbols.svg"))).add(self.0)
    }

    #[cfg(feature = "internals")]
    pub fn nest(&mut self, layer: Self, Transform { sx, sy, tx, ty, .. }: Transform) {
        self.add(layer.0.set("transform", format!("matrix({sx} 0 0 {sy} {tx} {ty})")));
    }

    pub fn add(&mut self, node: impl Node) {
        self.0.append(node);
    }

    pub fn paint(self, onto: &mut PixmapMut, transform: Transform) -> Result<()> {
        resvg::render(&lettering::parse(&self.document())?, transform, onto);
        Ok(())
    }
}

pub fn blank(width: u32, height: u32) -> Result<Pixmap> {
    Pixmap::new(width, height).context("the picture has no area")
}

/// A drawing from symbols.svg.
pub fn stamp(name: &str, at: Vec2, scale: f32) -> Use {
    Use::new().set("href", format!("#{name}")).set("transform", placed(at, scale))
}

/// A drawing turned so that its x axis points along a heading.
pub fn turned(name: &str, at: Vec2, scale: f32, heading: Vec2) -> Use {
    stamp(name, at, scale)
        .set("transform", format!("{} rotate({})", placed(at, scale), heading.to_angle().to_degrees()))
}

pub fn placed(at: Vec2, scale: f32) -> String {
    format!("translate({} {}) scale({scale})", at.x, at.y)
}

pub fn polygon(points: &[Vec2], colour: &str) -> Path {
    Path::new().set("d", data(points) + "Z").set("fill", colour)
}

pub fn polyline(points: &[Vec2], colour: &str, width: f32) -> Path {
    stroked(&data(points), colour, width)
}

pub fn stroked(data: &str, colour: &str, width: f32) -> Path {
    Path::new().set("d", data).set("fill", "none").set("stroke", colour).set("stroke-width", width)
}

pub fn data(points: &[Vec2]) -> String {
    points.iter().fold("M".to_owned(), |mut data, point| {
        let _ = write!(data, "{:.1} {:.1} ", point.x, point.y);
        data
    })
}
