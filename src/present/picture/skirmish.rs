//! The table at the end of a skirmish, seen from behind the attacker.

use anyhow::Result;
use hexx::Vec2;
use resvg::tiny_skia::Transform;
use svg::node::element::Group;

use super::canvas::{Canvas, INK, PAPER, blank, polygon, polyline};
use super::heraldry::Heraldry;
use super::lettering::{Face, Lettering};
use super::scene::RealmKey;
use crate::engine::ids::RealmId;
use crate::engine::mechanics::contact::quick::{Piece, Skirmish};
use crate::engine::mechanics::troops::Arm;
use crate::present::theme::Theme;

const SIDE: f32 = 720.0;
const BAND: f32 = 64.0;
const NEUTRAL: &str = "#8c8578";

/// `names` are the sides' as users typed them, the defender's first.
pub fn draw_skirmish(skirmish: &Skirmish, names: [&str; 2], theme: &Theme, realms: &[RealmKey]) -> Result<Vec<u8>> {
    let (mut canvas, inch) = (Canvas::new(), SIDE / f32::from(skirmish.table.max(1)));
    let heraldry = Heraldry { theme, realms };
    canvas.add(polygon(&block(Vec2::splat(SIDE / 2.0), Vec2::splat(SIDE)), theme.colour("lowland")));
    for third in [SIDE / 3.0, 2.0 * SIDE / 3.0] {
        canvas.add(polyline(&[Vec2::new(third, 0.0), Vec2::new(third, SIDE)], PAPER, 2.0));
        canvas.add(polyline(&[Vec2::new(0.0, third), Vec2::new(SIDE, third)], PAPER, 2.0));
    }
    let mut pieces: Vec<_> = skirmish.pieces.iter().collect();
    pieces.sort_by_key(|piece| piece.fell.is_none());
    for (piece, [across, up]) in pieces.into_iter().filter_map(|piece| Some((piece, piece.at?))) {
        let (at, realm) = (Vec2::new(across as f32, up as f32) * inch, skirmish.sides[piece.side % 2]);
        canvas.add(counter(piece, at, inch, if realm == RealmId::NEUTRAL { NEUTRAL } else { heraldry.colour(realm) }));
        if piece.fell.is_none() && piece.hits > 0 {
            canvas.add(polygon(&block(at + Vec2::splat(inch), Vec2::new(1.5, 1.1) * inch), PAPER));
            canvas.add(
                Lettering::new(&piece.hits.to_string(), Face::Sans)
                    .boxed(at + Vec2::splat(inch), Vec2::new(1.2, 0.8) * inch)
                    .set("fill", INK),
            );
        }
    }
    for (side, top) in [(0, -BAND), (1, SIDE)] {
        canvas.add(polygon(&block(Vec2::new(SIDE / 2.0, top + BAND / 2.0), Vec2::new(SIDE, BAND)), PAPER));
        if skirmish.sides[side] != RealmId::NEUTRAL {
            canvas.add(heraldry.roundel(skirmish.sides[side], Vec2::new(BAND / 2.0, top + BAND / 2.0), 1.1));
        }
        let text = Lettering::new(&caption(skirmish, side, names[side]), Face::Serif);
        canvas.add(
            text.starting(Vec2::new(BAND, top + BAND * 0.64), text.fit(26.0, SIDE - BAND * 1.25)).set("fill", INK),
        );
    }
    let mut picture = blank(SIDE as u32, (SIDE + 2.0 * BAND) as u32)?;
    canvas.paint(theme, &mut picture.as_mut(), Transform::from_translate(0.0, BAND))?;
    super::png(&picture)
}

pub fn skirmish_alt_text(skirmish: &Skirmish, names: [&str; 2]) -> String {
    let [defender, attacker] = [0, 1].map(|side| caption(skirmish, side, names[side]));
    format!("The table after {} turns. At the top, {defender}. At the bottom, {attacker}.", skirmish.turns)
}

fn caption(skirmish: &Skirmish, side: usize, name: &str) -> String {
    let own = || skirmish.pieces.iter().filter(|piece| piece.side == side);
    let end = skirmish.winner.map_or("drew", |winner| if winner == side { "won" } else { "lost" });
    let reserve = Some(own().filter(|piece| piece.at.is_none()).count()).filter(|&units| units > 0);
    let reserve = reserve.map(|units| format!(", {units} in reserve")).unwrap_or_default();
    format!("{name} {end}: {} of {} left{reserve}", own().filter(|piece| piece.fell.is_none()).count(), own().count())
}

fn block(centre: Vec2, size: Vec2) -> [Vec2; 4] {
    [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|(x, y)| centre + Vec2::new(x, y) * size)
}

/// The usual map signs: a cross for infantry, a stroke for cavalry and a shot for artillery. The heavy edge is the
/// front, and a unit that was removed is faint.
fn counter(piece: &Piece, at: Vec2, inch: f32, colour: &str) -> Group {
    let ahead = Vec2::new(piece.facing[0] as f32, piece.facing[1] as f32).normalize_or(Vec2::Y);
    let turned =
        |size: Vec2| block(Vec2::ZERO, size * inch).map(|corner| at + ahead * corner.y + ahead.perp() * corner.x);
    let [a, b, c, d] = turned(Vec2::new(2.6, 1.6));
    let body = Group::new().add(polygon(&[a, b, c, d], colour).set("stroke", INK).set("stroke-width", 1.5));
    let signed = match piece.arm {
        Arm::Infantry => body.add(polyline(&[a, c], PAPER, 2.5)).add(polyline(&[b, d], PAPER, 2.5)),
        Arm::Cavalry => body.add(polyline(&[a, c], PAPER, 2.5)),
        _ => body.add(polyline(&[at, at + ahead * 0.1], PAPER, inch * 0.8)),
    };
    signed.add(polyline(&[c, d], INK, 5.0)).set("opacity", if piece.fell.is_some() { 0.25 } else { 1.0 })
}
