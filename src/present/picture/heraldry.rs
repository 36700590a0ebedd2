//! Each seat's colour and charge. Colours repeat after nine realms; no two of forty share a charge.

use hexx::Vec2;
use svg::node::element::{Group, Path};

use super::canvas::{INK, placed, stamp};
use super::lettering::{Face, Lettering};
use crate::engine::ids::RealmId;

const WHITE: &str = "#fff";

/// The nine colours that emoji squares come in, each with the colour that shows on it. The first ones differ most,
/// in lightness as well as hue, for readers who confuse red and green.
const COLOURS: [(&str, &str, &str); 9] = [
    ("🟥", "#cf2a27", WHITE),
    ("🟦", "#1763d1", WHITE),
    ("🟨", "#ffd21f", INK),
    ("⬛", "#33343d", WHITE),
    ("🟪", "#b455d6", WHITE),
    ("🟧", "#ff8c1a", INK),
    ("🟩", "#009e73", WHITE),
    ("⬜", "#ffffff", INK),
    ("🟫", "#80502a", WHITE),
];

/// The character that is drawn, and the emoji that stands for it in text.
#[rustfmt::skip]
const CHARGES: [(&str, &str); 40] = [
    ("★", "⭐"), ("⚜", "⚜️"), ("☀", "☀️"), ("♞", "🐴"), ("♛", "👑"), ("♠", "♠️"), ("♣", "♣️"), ("♥", "♥️"),
    ("♦", "♦️"), ("✚", "➕"), ("⚡", "⚡"), ("▲", "🔺"), ("✿", "🌸"), ("❄", "❄️"), ("☾", "🌙"), ("✖", "✖️"),
    ("♟", "♟️"), ("◉", "🎯"), ("♫", "🎵"), ("☯", "☯️"), ("▼", "🔻"), ("☂", "☂️"), ("⚙", "⚙️"), ("∞", "♾️"),
    ("☁", "☁️"), ("⚖", "⚖️"), ("✂", "✂️"), ("♈", "♈"), ("♉", "♉"), ("♊", "♊"), ("♋", "♋"), ("♌", "♌"),
    ("♎", "♎"), ("♐", "♐"), ("♓", "♓"), ("☠", "☠️"), ("✳", "✳️"), ("♜", "🏰"), ("⚄", "🎲"), ("✉", "✉️"),
];

/// Two emoji that stand for a realm in text: its colour and its charge on the map.
pub fn emblem(realm: RealmId) -> String {
    format!("{}{}", COLOURS[realm.index() % COLOURS.len()].0, CHARGES[realm.index() % CHARGES.len()].1)
}

pub fn colour(realm: RealmId) -> &'static str {
    COLOURS[realm.index() % COLOURS.len()].1
}

pub fn charge(realm: RealmId, at: Vec2, size: f32) -> Path {
    let (glyph, ink) = (CHARGES[realm.index() % CHARGES.len()].0, COLOURS[realm.index() % COLOURS.len()].2);
    Lettering::new(glyph, Face::Sans).boxed(at, Vec2::splat(size)).set("fill", ink)
}

/// The charge on a disc of the realm's colour, 40 units across at full scale.
pub fn roundel(realm: RealmId, at: Vec2, scale: f32) -> Group {
    let disc = stamp("roundel", Vec2::ZERO, 1.0).set("color", colour(realm));
    Group::new().set("transform", placed(at, scale)).add(disc).add(charge(realm, Vec2::ZERO, 26.0))
}
