//! The coordinates that a map's file uses, ruled over its preview: pixels on a picture, else columns and rows.

use std::collections::BTreeMap;

use hexx::Vec2;

use super::atlas::Atlas;
use super::canvas::{Canvas, polyline};
use super::frame::Frame;
use super::lettering::{Face, Lettering};
use super::regions::terrain::haloed;

const RULE: &str = "#a3125c";
const MOST_LINES: i32 = 16;

pub fn layer(atlas: &Atlas, frame: &Frame) -> Canvas {
    let (mut canvas, size) = (Canvas::new(), frame.size.max_element() / 56.0);
    let (low, high) = (frame.corner, frame.corner + frame.size);
    let axes = ticks(atlas);
    let last = axes.iter().filter_map(|ticks| ticks.keys().last()).max().copied().unwrap_or(0);
    let step = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000].into_iter().find(|step| last / step <= MOST_LINES);
    for (axis, ticks) in axes.iter().enumerate() {
        for (number, &at) in ticks.iter().filter(|&(&number, _)| number > 0 && number % step.unwrap_or(5000) == 0) {
            let label = Lettering::new(&number.to_string(), Face::Sans);
            let (line, label) = match axis {
                0 => ([low.with_x(at), high.with_x(at)], label.centred(Vec2::new(at, low.y + 1.2 * size), size)),
                _ => (
                    [low.with_y(at), high.with_y(at)],
                    label.starting(Vec2::new(low.x + size / 4.0, at + size / 3.0), size),
                ),
            };
            canvas.add(polyline(&line, "#fff", size / 6.0).set("stroke-opacity", 0.3));
            canvas.add(polyline(&line, RULE, size / 16.0).set("stroke-opacity", 0.6));
            haloed(&mut canvas, label, RULE, "#fff");
        }
    }
    canvas
}

/// Across and down, where each number lies on the page.
fn ticks(atlas: &Atlas) -> [BTreeMap<i32, f32>; 2] {
    if let (Some(pins), Some(picture)) = (&atlas.pins, &atlas.map.picture) {
        return picture.size.map(|size| (0..size).map(|pixel| (pixel.into(), f32::from(pixel) * pins.scale)).collect());
    }
    // A hex is named by its column and row already.
    let mut ticks = [BTreeMap::new(), BTreeMap::new()];
    for (territory, region) in atlas.map.territories.iter().zip(atlas.outlines.iter().flat_map(|it| &it.regions)) {
        for (cell, centre) in territory.cells.iter().zip(&region.centres) {
            ticks[0].insert(i32::from(cell.0) + 1, centre.x);
            ticks[1]
                .entry(i32::from(cell.1 + cell.0.div_euclid(2)) + 1)
                .and_modify(|y: &mut f32| *y = y.min(centre.y))
                .or_insert(centre.y);
        }
    }
    ticks
}
