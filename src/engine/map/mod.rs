//! The one map model: a graph of territories with typed borders. It never changes during a campaign.

pub mod generate;

use std::collections::BTreeMap;
use std::ops::Index;

use pathfinding::prelude::dijkstra_reach;
use serde::{Deserialize, Serialize};

use super::ids::TerritoryId;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Map {
    pub territories: Vec<Territory>,
    /// Where the capitals stand, one for each realm.
    pub starts: Vec<TerritoryId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Territory {
    /// What players type, such as `C4`.
    pub name: String,
    pub terrain: Terrain,
    pub forest: bool,
    /// Sorted by neighbour. Every border is listed from both sides, with one kind.
    pub borders: Vec<Border>,
    /// The hexes that it is drawn as. Empty on a map that is never drawn, such as a rule case's.
    pub cells: Vec<Cell>,
}

/// A hex in axial coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cell(pub i16, pub i16);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Border {
    pub to: TerritoryId,
    pub kind: BorderKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BorderKind {
    Open,
    River,
    Mountain,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Terrain {
    #[default]
    Lowland,
    Highland,
    RiverValley,
    Coast,
    Sea,
    Lake,
    Swamp,
}

impl Terrain {
    /// Whether an army can stand in it and a realm can own it.
    pub fn is_land(self) -> bool {
        !matches!(self, Self::Sea | Self::Lake | Self::Swamp)
    }
}

impl Map {
    pub fn ids(&self) -> impl Iterator<Item = TerritoryId> + use<> {
        (0..self.territories.len() as u16).map(TerritoryId)
    }

    pub fn neighbours(&self, of: TerritoryId) -> impl Iterator<Item = TerritoryId> + '_ {
        self[of].borders.iter().map(|border| border.to)
    }

    pub fn land_neighbours(&self, of: TerritoryId) -> impl Iterator<Item = TerritoryId> + '_ {
        self.neighbours(of).filter(|&to| self[to].terrain.is_land())
    }

    /// How many steps by land each territory is from one, for those that can be reached.
    pub fn steps_by_land(&self, from: TerritoryId) -> BTreeMap<TerritoryId, u32> {
        let reached = dijkstra_reach(&from, |&at| self.land_neighbours(at).map(|to| (to, 1)));
        reached.map(|step| (step.node, step.total_cost)).collect()
    }

    /// The kind of border between two territories, if they touch.
    pub fn border(&self, from: TerritoryId, to: TerritoryId) -> Option<BorderKind> {
        self[from].borders.iter().find(|border| border.to == to).map(|border| border.kind)
    }
}

impl Index<TerritoryId> for Map {
    type Output = Territory;

    fn index(&self, id: TerritoryId) -> &Territory {
        &self.territories[id.index()]
    }
}
