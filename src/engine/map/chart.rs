//! What follows from the hexes that territories are drawn as: their borders, coasts and islands.

use std::collections::{BTreeMap, BTreeSet};

use super::{Border, BorderKind, Cell, Territory, Trait, grid};
use crate::engine::ids::TerritoryId;

/// Two territories by position, the lower first.
pub type Pair = [usize; 2];

pub fn pair(a: usize, b: usize) -> Pair {
    [a.min(b), a.max(b)]
}

pub struct Chart {
    holders: BTreeMap<Cell, usize>,
}

impl Chart {
    pub fn new(territories: &[Territory]) -> Self {
        let held = territories.iter().enumerate().flat_map(|(id, at)| at.cells.iter().map(move |&cell| (cell, id)));
        Self { holders: held.collect() }
    }

    /// An open border between every two territories that touch.
    pub fn borders(&self) -> BTreeMap<Pair, BorderKind> {
        let mut borders = BTreeMap::new();
        for (&cell, &id) in &self.holders {
            let others = grid::neighbours(cell).into_iter().filter_map(|next| self.holders.get(&next));
            borders.extend(others.filter(|&&other| id < other).map(|&other| ([id, other], BorderKind::Open)));
        }
        borders
    }

    /// Gives the territories these borders, and marks their coasts and islands.
    pub fn apply(&self, territories: &mut [Territory], borders: &BTreeMap<Pair, BorderKind>) {
        let mut walkable = BTreeSet::new();
        // Pairs come in order, so each list of borders does too.
        for (&[a, b], &kind) in borders {
            territories[a].borders.push(Border { to: TerritoryId(b as u16), kind });
            territories[b].borders.push(Border { to: TerritoryId(a as u16), kind });
            if kind != BorderKind::SeaRoute && [a, b].iter().all(|&at| territories[at].terrain.is_land()) {
                walkable.extend([a, b]);
            }
        }
        let ocean = self.ocean();
        let zoned = territories.iter().any(|at| at.terrain.is_sea());
        let (mut coastal, mut shores) = (BTreeSet::new(), BTreeSet::new());
        let holder = |cell: &Cell| self.holders.get(cell).copied();
        let land = |cell: &Cell| holder(cell).filter(|&id| territories[id].terrain.is_land());
        let sea =
            |cell: &Cell| holder(cell).map_or_else(|| ocean.contains(cell), |id| territories[id].terrain.is_sea());
        for (cell, id) in self.holders.keys().filter_map(|cell| Some((*cell, land(cell)?))) {
            let round = grid::neighbours(cell);
            for side in (0..6).filter(|&side| sea(&round[side])) {
                coastal.insert(id);
                let beside = [1, 5].into_iter().filter_map(|turn| land(&round[(side + turn) % 6]));
                shores.extend(beside.filter(|&other| other != id && !zoned).map(|other| (id, other)));
            }
        }
        for id in coastal {
            territories[id].traits.insert(Trait::Coastal);
            territories[id].traits.extend((!walkable.contains(&id)).then_some(Trait::Island));
        }
        for (id, other) in shores {
            territories[id].along_coast.push(TerritoryId(other as u16));
        }
    }

    /// The undrawn hexes that are joined to the outside, and so are no lake.
    fn ocean(&self) -> BTreeSet<Cell> {
        let span = |of: fn(Cell) -> i16| {
            let values = || self.holders.keys().map(|&cell| of(cell));
            values().min().unwrap_or(0) - 1..=values().max().unwrap_or(0) + 1
        };
        let (columns, rows) = (span(|cell| cell.0), span(grid::row));
        let mut ocean = BTreeSet::new();
        let mut found = vec![grid::at(*columns.start(), *rows.start())];
        while let Some(cell) = found.pop() {
            let charted = columns.contains(&cell.0) && rows.contains(&grid::row(cell));
            if charted && !self.holders.contains_key(&cell) && ocean.insert(cell) {
                found.extend(grid::neighbours(cell));
            }
        }
        ocean
    }
}
