//! The top layer: settlements, marks, forces and orders.

use std::collections::BTreeMap;

use hexx::Vec2;
use svg::node::element::Group;

use super::atlas::Atlas;
use super::canvas::{Canvas, INK, PAPER, placed, polygon, stamp, stroked};
use super::frame::Frame;
use super::lettering::{Face, Lettering};
use super::scene::{Mark, Scene, Shape, Stroke, Tile, Token};
use super::{heraldry, symbol};
use crate::engine::map::BorderKind;

/// The middle of the space under a hex's label.
const STAND: Vec2 = Vec2::new(0.0, 14.0);
/// The roofs of a settlement that nobody is known to own.
pub const UNOWNED: &str = "#b9a98c";

pub fn layer(atlas: &Atlas, frame: &Frame, scene: &Scene) -> Canvas {
    let mut canvas = Canvas::new();
    bridges(&mut canvas, atlas, frame, scene);
    for (id, at) in frame.places(atlas) {
        let tokens: Vec<_> = scene.tokens.iter().filter(|token| token.at == id).collect();
        furnish(&mut canvas, at, &scene.tiles[id.index()], &tokens);
    }
    for order in &scene.arrows {
        let stops: Vec<_> = order.path.iter().filter_map(|&id| atlas.anchor(id)).collect();
        for leg in stops.windows(2).filter(|leg| leg[0] != leg[1]) {
            // Bowed, so that it passes beside the labels and beside an arrow that comes the other way.
            let (from, to) = (leg[0] + STAND, leg[1] + STAND);
            let via = from.midpoint(to) + (to - from).normalize().perp() * 36.0;
            canvas.add(arrow(from.move_towards(via, 22.0), via, to.move_towards(via, 12.0), order.stroke));
        }
    }
    canvas
}

fn bridges(canvas: &mut Canvas, atlas: &Atlas, frame: &Frame, scene: &Scene) {
    for patch in frame.hexes(atlas).filter(|patch| scene.tiles[patch.id.index()].marks.contains(&Mark::Bridge)) {
        for side in patch.sides.iter().filter(|side| side.kind == BorderKind::River) {
            let at = side.line[side.line.len() / 2];
            let turn = (side.beyond_centre - patch.centre).to_angle().to_degrees();
            canvas.add(stamp("bridge", at, 1.0).set("transform", format!("{} rotate({turn})", placed(at, 0.62))));
        }
    }
}

/// Sets out what stands in one territory: big pieces side by side, and small badges round them.
fn furnish(canvas: &mut Canvas, centre: Vec2, tile: &Tile, tokens: &[&Token]) {
    let drawing = |name| stamp(name, Vec2::ZERO, 1.0).set("color", tile.owner.map_or(UNOWNED, heraldry::colour));
    let mut pieces = Vec::from_iter(tile.site.map(|site| Group::new().add(drawing(symbol::site(site).drawing))));
    let mut badges = Vec::new();
    for &mark in &tile.marks {
        let drawing = drawing(symbol::mark(mark).drawing);
        match mark {
            Mark::Road | Mark::Bridge => {}
            Mark::Razed if tile.site.is_some() => {
                let flames = drawing.set("transform", placed(Vec2::new(4.0, 3.0), 0.8));
                pieces[0] = std::mem::take(&mut pieces[0]).add(flames);
            }
            Mark::Harbour if tile.site.is_some() => {
                let anchor = drawing.set("transform", placed(Vec2::new(-13.0, 13.0), 0.52));
                pieces[0] = std::mem::take(&mut pieces[0]).add(anchor);
            }
            Mark::Unexplored if !tokens.is_empty() => badges.push(Group::new().add(drawing)),
            Mark::Battle | Mark::Siege if tokens.is_empty() && tile.site.is_none() => {
                pieces.push(Group::new().add(drawing))
            }
            Mark::Harbour | Mark::Battle | Mark::Siege => badges.push(Group::new().add(drawing)),
            _ => pieces.push(Group::new().add(drawing)),
        }
    }
    pieces.extend(stacks(tokens).into_iter().map(|(token, label)| force(token, label.as_deref())));

    // The owner's charge says whose hex it is to a reader who cannot tell the colours apart.
    match tile.owner {
        Some(owner) if pieces.is_empty() => canvas.add(heraldry::roundel(owner, centre + STAND, 0.66)),
        Some(owner) if tokens.iter().all(|token| token.realm != owner) => {
            badges.insert(0, heraldry::roundel(owner, Vec2::ZERO, 0.85));
        }
        _ => {}
    }

    let rows = if pieces.len() <= 3 { 1 } else { (pieces.len() as f32 / 2.0).sqrt().ceil() as usize };
    let columns = pieces.len().div_ceil(rows).max(1);
    let scale = (2.25 / columns as f32).min(1.3 / rows as f32).min(if columns == 1 { 1.08 } else { 1.0 });
    let count = pieces.len();
    for (n, piece) in pieces.into_iter().enumerate() {
        let (row, column) = (n / columns, n % columns);
        let in_row = columns.min(count - row * columns);
        let offset = Vec2::new(39.0 * spread(column, in_row), 41.0 * spread(row, rows)) * scale;
        canvas.add(piece.set("transform", placed(centre + STAND + offset, scale)));
    }
    // Beside a lone piece there is room; otherwise badges go beside the label, clear of the forces' numbers.
    let spots =
        if count == 1 && tokens.is_empty() { [(30.0, 4.0), (-30.0, 4.0)] } else { [(36.0, -19.0), (-36.0, -19.0)] };
    for (badge, spot) in badges.into_iter().rev().zip(spots.into_iter().chain([(0.0, 40.0), (-24.0, 40.0)])) {
        canvas.add(Group::new().set("transform", placed(centre + Vec2::from(spot), 0.56)).add(badge));
    }
}

/// The offset of one of several evenly spaced things from their middle.
fn spread(index: usize, count: usize) -> f32 {
    index as f32 - (count - 1) as f32 / 2.0
}

/// The tokens to draw, each with its label. In a crowd, like forces of one realm become one token with a count.
fn stacks<'a>(tokens: &[&'a Token]) -> Vec<(&'a Token, Option<String>)> {
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    for (n, &token) in tokens.iter().enumerate() {
        let apart = (tokens.len() <= 4).then_some(n);
        alike.entry((token.shape, token.realm, token.stale, apart)).or_default().push(token);
    }
    let labelled = |stack: Vec<&'a Token>| match stack[..] {
        [token] => (token, token.number.map(|number| number.to_string())),
        _ => (stack[0], Some(format!("×{}", stack.len()))),
    };
    alike.into_values().map(labelled).collect()
}

fn force(token: &Token, label: Option<&str>) -> Group {
    let mut group = Group::new();
    group = group
        .add(stamp(symbol::shape(token.shape).drawing, Vec2::ZERO, 1.0).set("color", heraldry::colour(token.realm)));
    group = group.add(match token.shape {
        Shape::Banner | Shape::Army | Shape::Detachment => heraldry::charge(token.realm, Vec2::new(0.0, -3.5), 22.0),
        Shape::Fleet | Shape::Navy => heraldry::charge(token.realm, Vec2::new(0.0, -6.5), 17.0),
    });
    if token.fortified {
        group = group.add(stamp("fortified", Vec2::new(0.0, 16.0), 1.0));
    }
    if let Some(label) = label {
        let at = Vec2::new(12.0, 14.0);
        let number = Lettering::new(label, Face::Sans).boxed(at, Vec2::new(17.0, 14.0)).set("fill", INK);
        group = group.add(stamp("roundel", at, 0.58).set("color", "#fff")).add(number);
    }
    if token.stale { group.set("opacity", 0.62).add(stamp("stale", Vec2::new(12.0, 13.0), 0.55)) } else { group }
}

/// A curve from one point to another, pulled towards a third.
pub fn arrow(from: Vec2, via: Vec2, to: Vec2, stroke: Stroke) -> Group {
    let heading = (to - via).normalize_or_zero();
    let neck = to - heading * 17.0;
    let shaft = format!("M{} {} Q{} {} {} {}", from.x, from.y, via.x, via.y, neck.x, neck.y);
    let head = [to, neck + heading.perp() * 11.0, neck - heading.perp() * 11.0];
    let (core, edge, dashes) = match stroke {
        Stroke::Move => (INK, PAPER, "none"),
        Stroke::Scout => ("#fff", INK, "0.1 10"),
    };
    Group::new()
        .add(stroked(&shaft, edge, 10.0).set("stroke-dasharray", dashes))
        .add(polygon(&head, core).set("stroke", edge).set("stroke-width", 2))
        .add(stroked(&shaft, core, 6.5).set("stroke-dasharray", dashes))
}
