//! The recipe for a picture: all that is drawn over the terrain. It holds only what its reader may know.

use serde::{Deserialize, Serialize};

use crate::engine::ids::{RealmId, TerritoryId};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scene {
    /// The campaign's name, as a user typed it.
    pub title: String,
    /// Such as "Turn 3 · Redmarch".
    pub subtitle: String,
    /// Whose map this is; `None` for the public one.
    pub reader: Option<RealmId>,
    /// Every realm, by seat.
    pub realms: Vec<RealmKey>,
    /// One for each territory, in the map's order.
    pub tiles: Vec<Tile>,
    pub tokens: Vec<Token>,
    pub arrows: Vec<Arrow>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RealmKey {
    /// As a user typed it.
    pub name: String,
    pub out: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tile {
    pub haze: Haze,
    pub owner: Option<RealmId>,
    pub site: Option<Site>,
    pub marks: Vec<Mark>,
}

/// How well the reader sees a territory. The terrain itself is never secret.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Haze {
    #[default]
    Clear,
    /// Drawn as it was last seen.
    Remembered,
    /// Never seen.
    Unseen,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Site {
    Capital,
    City,
    Fortress,
    Village,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Mark {
    /// In sight, but nobody has explored it yet.
    Unexplored,
    Razed,
    Siege,
    Battle,
    Harbour,
    /// Joins the roads of neighbouring territories.
    Road,
    /// Spans every river on the territory's borders.
    Bridge,
    Ruins,
    Tower,
    Mine,
    Lair,
    Temple,
    Lizards,
}

/// A force on the map.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Token {
    pub realm: RealmId,
    pub at: TerritoryId,
    pub shape: Shape,
    /// Shown on the reader's own forces: 2 for its 2nd Banner.
    pub number: Option<u16>,
    pub fortified: bool,
    /// Last seen here on an earlier turn.
    pub stale: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Shape {
    Banner,
    Fleet,
}

/// One of the reader's orders.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arrow {
    /// Two or three territories, starting where the force stands.
    pub path: Vec<TerritoryId>,
    pub stroke: Stroke,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Stroke {
    Move,
    Scout,
}
