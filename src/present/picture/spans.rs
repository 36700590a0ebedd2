//! The pixels that a polygon covers, with hard edges. Polygons that share an edge share no pixel and leave none out.

use std::ops::Range;

use hexx::Vec2;
use resvg::tiny_skia::Transform;

/// Each run of pixels whose centres lie inside, counted from the first pixel of a picture of some size.
pub fn spans(outline: &[Vec2], transform: Transform, (width, height): (u32, u32)) -> Vec<Range<u32>> {
    // Rounding makes a corner the same point for each polygon that has it.
    let place = |at: &Vec2| (*at * 8.0).round() / 8.0 * transform.sx + Vec2::new(transform.tx, transform.ty);
    let points: Vec<_> = outline.iter().map(place).collect();
    let pixel = |at: f32, most: u32| ((at + 0.5) as u32).min(most);
    let mut crossings = Vec::new();
    for (&from, &to) in points.iter().zip(points.iter().cycle().skip(1)) {
        let (top, foot) = if from.y < to.y { (from, to) } else { (to, from) };
        let slope = (foot.x - top.x) / (foot.y - top.y);
        let crossing = |row: u32| row * width + pixel(top.x + slope * (row as f32 + 0.5 - top.y), width);
        crossings.extend((pixel(top.y, height)..pixel(foot.y, height)).map(crossing));
    }
    crossings.sort();
    crossings.as_chunks().0.iter().map(|&[start, end]| start..end).collect()
}

/// The outline of a thick straight line with round ends.
pub fn capsule([from, to]: [Vec2; 2], width: f32) -> Vec<Vec2> {
    let side = (to - from).normalize_or(Vec2::X).perp() * width / 2.0;
    let turn = Vec2::from_angle(std::f32::consts::PI / 5.0);
    let half = || std::iter::successors(Some(side), |&arm| Some(turn.rotate(arm))).take(6);
    half().map(|arm| from + arm).chain(half().map(|arm| to - arm)).collect()
}
