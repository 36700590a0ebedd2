//! One layer of a picture: shapes and sprites in SVG, which are built up and then painted onto pixels.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::hash::{BuildHasher, Hash};
use std::mem::discriminant;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result};
use hexx::{IVec2, Vec2};
use resvg::tiny_skia::{Pixmap, PixmapMut, Transform};
use svg::Node;
use svg::node::element::{Path, Use};

use super::lettering;
use super::spans::spans;
use super::sprite::{self, Sprite};
use crate::present::theme::Theme;

/// The outline and the lightest part of every piece, whatever the theme.
pub const INK: &str = "#2b2118";
pub const PAPER: &str = "#f7efdc";

const HATCH: &str = r##"<pattern id="hatch" width="15" height="15" patternUnits="userSpaceOnUse"
    patternTransform="rotate(33)"><path d="M0 0h2.4v15h-2.4z" fill="#5a6280" fill-opacity=".3"/></pattern>"##;

pub struct Canvas {
    /// From the lowest.
    things: Vec<Thing>,
    /// The SVG of each recurring sprite so far, by a hash of what it shows. Writing SVG costs more than copying pixels.
    written: HashMap<u64, Rc<str>>,
}

enum Thing {
    Shape(String),
    Sprite(Vec2, Rc<str>),
    /// An outline and its colour.
    Flat(Vec<Vec2>, [u8; 3]),
}

/// A layer that has been drawn, to be laid over any number of pictures.
pub struct Overlay(Vec<(IVec2, Arc<Sprite>)>);

impl Canvas {
    pub fn new() -> Self {
        Self { things: Vec::new(), written: HashMap::new() }
    }

    /// A shape that is drawn afresh each time.
    pub fn add(&mut self, node: impl Node) {
        self.things.push(Thing::Shape(node.to_string()));
    }

    /// An opaque polygon with hard edges, which leave no seam between it and the next.
    pub fn flat(&mut self, outline: Vec<Vec2>, colour: &str) {
        self.things.push(Thing::Flat(outline, channels(colour)));
    }

    /// A small drawing that recurs, made round the origin. It is put at the nearest whole pixel.
    pub fn sprite(&mut self, at: Vec2, node: impl Node) {
        self.things.push(Thing::Sprite(at, node.to_string().into()));
    }

    /// A sprite that is the same as any other with its `key`.
    pub fn recurring<N: Node>(&mut self, at: Vec2, key: impl Hash, draw: impl FnOnce() -> N) {
        let svg = self.written.entry(self.written.hasher().hash_one(key)).or_insert_with(|| draw().to_string().into());
        self.things.push(Thing::Sprite(at, svg.clone()));
    }

    /// A short line, as a sprite that any other of its shape and `style` shares. `draw` is given its path data.
    pub fn line<N: Node>(&mut self, line: &[Vec2], style: impl Hash, draw: impl FnOnce(&str) -> N) {
        // The hair's breadth makes a length that lies between two tenths round the same way everywhere.
        let tenths: Vec<_> = line.iter().map(|&at| ((at - line[0] + 0.02) * 10.0).round().as_ivec2()).collect();
        let points = || Vec::from_iter(tenths.iter().map(|at| at.as_vec2() / 10.0));
        self.recurring(line[0], (&tenths, style), || draw(&data(&points())));
    }

    /// One of the theme's drawings. The scale is rounded, so that a wood needs only a few sprites.
    pub fn stamp(&mut self, name: &str, at: Vec2, scale: f32) {
        let tenths = (scale * 10.0).round();
        self.recurring(at, (name, tenths.to_bits()), || stamp(name, Vec2::ZERO, tenths / 10.0));
    }

    pub fn paint(self, theme: &Theme, onto: &mut PixmapMut, transform: Transform) -> Result<()> {
        self.runs().try_for_each(|run| paint(theme, run, onto, transform))
    }

    /// For pictures of so many pixels.
    pub fn prepare(self, theme: &Theme, (width, height): (u32, u32), transform: Transform) -> Result<Overlay> {
        let mut overlay = Vec::new();
        for run in self.runs() {
            if let Thing::Sprite(..) = run[0] {
                overlay.extend(sprites(theme, run, transform)?.0);
            } else {
                let mut sheet = blank(width, height)?;
                paint(theme, run, &mut sheet.as_mut(), transform)?;
                overlay.push((IVec2::ZERO, Arc::new(Sprite::cut(&sheet, IVec2::ZERO))));
            }
        }
        Ok(Overlay(overlay))
    }

    /// Things of one kind that follow each other are painted together.
    fn runs(&self) -> impl Iterator<Item = &[Thing]> {
        self.things.chunk_by(|a, b| discriminant(a) == discriminant(b))
    }

    #[cfg(feature = "internals")]
    pub fn svg(self, Transform { sx, sy, tx, ty, .. }: Transform) -> String {
        let placed = |thing| match thing {
            Thing::Shape(svg) => svg,
            Thing::Sprite(at, svg) => format!("<g transform=\"translate({} {})\">{svg}</g>", at.x, at.y),
            Thing::Flat(outline, [red, green, blue]) => polygon(&outline, &format!("rgb({red},{green},{blue})"))
                .set("shape-rendering", "crispEdges")
                .to_string(),
        };
        let inner: String = self.things.into_iter().map(placed).collect();
        format!("<g transform=\"matrix({sx} 0 0 {sy} {tx} {ty})\">{inner}</g>")
    }
}

impl Overlay {
    pub fn lay(&self, onto: &mut PixmapMut) {
        self.0.iter().for_each(|(at, sprite)| sprite.lay(onto, *at));
    }

    /// At most, since sprites are shared.
    pub fn bytes(&self) -> usize {
        self.0.iter().map(|(_, sprite)| sprite.bytes()).sum()
    }
}

fn paint(theme: &Theme, run: &[Thing], onto: &mut PixmapMut, transform: Transform) -> Result<()> {
    let (size, mut shapes) = ((onto.width(), onto.height()), String::new());
    for thing in run {
        match thing {
            Thing::Sprite(..) => return sprites(theme, run, transform).map(|sprites| sprites.lay(onto)),
            Thing::Shape(svg) => shapes += svg,
            &Thing::Flat(ref outline, [red, green, blue]) => {
                let pixels = onto.data_mut().as_chunks_mut().0;
                for span in spans(outline, transform, size) {
                    pixels[span.start as usize..span.end as usize].fill([red, green, blue, 255]);
                }
            }
        }
    }
    if !shapes.is_empty() {
        resvg::render(&lettering::parse(&document(theme, &shapes))?, transform, onto);
    }
    Ok(())
}

fn sprites(theme: &Theme, run: &[Thing], transform: Transform) -> Result<Overlay> {
    let pixel = |at: Vec2| (at * transform.sx + Vec2::new(transform.tx, transform.ty)).round().as_ivec2();
    let (places, drawings): (Vec<_>, Vec<_>) = (run.iter())
        .filter_map(|thing| if let Thing::Sprite(at, svg) = thing { Some((pixel(*at), &**svg)) } else { None })
        .unzip();
    Ok(Overlay(places.into_iter().zip(sprite::fetch(theme, transform.sx, &drawings)?).collect()))
}

/// Some SVG as a whole document, with those of the theme's drawings that it uses.
pub fn document(theme: &Theme, body: &str) -> String {
    let used: BTreeSet<_> = body.split("href=\"#").skip(1).filter_map(|rest| rest.split('"').next()).collect();
    let define = |name: &str| Some(format!("<g id=\"{name}\">{}</g>", theme.symbol(name.strip_prefix('_')?)?));
    let drawings: String = used.into_iter().filter_map(define).collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" stroke-linejoin=\"round\" stroke-linecap=\"round\">\
        <defs>{HATCH}{drawings}</defs>{body}</svg>"
    )
}

/// The red, green and blue of `#rrggbb`.
pub fn channels(colour: &str) -> [u8; 3] {
    let [_, channels @ ..] = u32::from_str_radix(colour.trim_start_matches('#'), 16).unwrap_or(0).to_be_bytes();
    channels
}

pub fn blank(width: u32, height: u32) -> Result<Pixmap> {
    Pixmap::new(width, height).context("the picture has no area")
}

/// One of the theme's drawings. Its id has a prefix, so that no name that a club gives one can be any other id.
pub fn stamp(name: &str, at: Vec2, scale: f32) -> Use {
    Use::new().set("href", format!("#_{name}")).set("transform", placed(at, scale))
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
