//! Stable identifiers. The engine hands them out; players never choose one.

use serde::{Deserialize, Serialize};

macro_rules! id {
    ($(#[$doc:meta])* $name:ident($int:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub $int);
    };
}

id!(
    /// A realm's seat, counted from 0.
    RealmId(u8)
);
id!(
    /// A territory's position in its map.
    TerritoryId(u16)
);

impl RealmId {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl TerritoryId {
    pub fn index(self) -> usize {
        self.0.into()
    }
}
