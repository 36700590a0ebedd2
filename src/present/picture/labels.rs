//! The territories' names. They are the top layer, each with a halo, so that nothing covers them.

use hexx::Vec2;
use svg::node::element::{Group, Path};

use super::atlas::Atlas;
use super::canvas::Canvas;
use super::frame::Frame;
use super::lettering::{Face, Lettering};
use super::pins;
use super::terrain::is_named;

const NAME: f32 = 27.0;

pub fn layer(atlas: &Atlas, frame: &Frame) -> Canvas {
    let mut canvas = Canvas::new();
    for (id, at) in frame.places(atlas).filter(|&(id, _)| is_named(atlas.map[id].terrain)) {
        let (name, at_sea) = (&atlas.map[id].name, atlas.map[id].terrain.is_sea());
        let colours = if at_sea { ["sea-label", "sea-halo"] } else { ["label", "halo"] };
        let (colours, size) = (colours.map(|it| atlas.theme.colour(it)), if at_sea { 0.82 * NAME } else { NAME });
        match &atlas.outlines {
            Some(outlines) => region(&mut canvas, name, at, size, outlines.regions[id.index()].widths[0], colours),
            None if atlas.pins.is_some() => region(&mut canvas, name, at, size, pins::ROOM, colours),
            None => hex(&mut canvas, name, at - Vec2::Y * 13.0, size, colours),
        }
    }
    canvas
}

fn halo(text: Path, colour: &str) -> Path {
    text.set("fill", "none").set("stroke", colour).set("stroke-width", 20)
}

pub fn haloed(text: Path, ink: &str, edge: &str) -> Group {
    Group::new().add(halo(text.clone(), edge)).add(text.set("fill", ink))
}

/// A grid reference is set as its column and its row, of which a map has few.
fn hex(canvas: &mut Canvas, name: &str, at: Vec2, size: f32, [ink, edge]: [&str; 2]) {
    const GAP: f32 = 2.6;
    let (column, row) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
    let parts = [column, row].map(|part| Lettering::new(part, Face::Sans));
    let width = |size| parts[0].width(size) + GAP + parts[1].width(size);
    let size = (size * (58.0 / width(size)).min(1.0)).floor();
    let starts = [-width(size) / 2.0, width(size) / 2.0 - parts[1].width(size)].map(|x| at + Vec2::X * x);
    let (key, text) = (|n: usize| ([column, row][n], size.to_bits()), |n: usize| parts[n].starting(Vec2::ZERO, size));
    (0..2).for_each(|n| canvas.recurring(starts[n], ("halo", key(n), edge), || halo(text(n), edge)));
    (0..2).for_each(|n| canvas.recurring(starts[n], ("ink", key(n), ink), || text(n).set("fill", ink)));
}

/// On one line if that fits, or else on two.
fn region(canvas: &mut Canvas, name: &str, anchor: Vec2, size: f32, width: f32, [ink, edge]: [&str; 2]) {
    let room = (width - 6.0).clamp(136.0, 230.0);
    let whole = Lettering::new(name, Face::Sans);
    let middlemost = name.match_indices([' ', '-']).map(|(at, _)| at + 1).min_by_key(|at| at.abs_diff(name.len() / 2));
    let lines = match middlemost.filter(|_| whole.width(size) > room) {
        Some(at) => [&name[at..], &name[..at]].map(|half| Lettering::new(half, Face::Sans)).to_vec(),
        None => vec![whole],
    };
    let size = lines.iter().fold(size, |size, line| line.fit(size, room));
    let bottom = anchor.y - if lines.len() == 1 { 14.0 } else { 10.0 };
    for (n, line) in lines.iter().enumerate() {
        let at = Vec2::new(anchor.x, bottom - n as f32 * size * 0.95);
        canvas.sprite(at, haloed(line.centred(Vec2::ZERO, size), ink, edge));
    }
}
