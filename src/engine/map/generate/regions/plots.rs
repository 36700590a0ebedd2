//! The plane, cut into joined plots of about nineteen hexes.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use crate::engine::map::generate::chance::Chance;
use crate::engine::map::generate::graph::Graph;
use crate::engine::map::{Cell, grid};

const AREA: i32 = 19;
pub const CENTRE: Cell = Cell(0, 0);

pub struct Plots {
    pub sites: Vec<Cell>,
    pub cells: Vec<Vec<Cell>>,
    pub graph: Graph,
    /// Whether each is far enough from the edge to be land with sea round it.
    pub inner: Vec<bool>,
}

impl Plots {
    /// A disc with room for so many plots of land, in whatever shape they take.
    pub fn cut(land: usize, chance: &mut Chance) -> Self {
        let inner = (land as i32 * AREA * 3 / 4).isqrt() + 8;
        let radius = inner + 10;
        // A square of axial coordinates that holds the disc with a hex to spare.
        let half = radius * 7 / 6 + 3;
        let side = 2 * half + 1;
        let index = |cell: Cell| ((i32::from(cell.0) + half) * side + i32::from(cell.1) + half) as usize;
        let within = |cell: Cell, radius: i32| grid::span_squared(cell, CENTRE) <= radius * radius;

        // A slanting lattice, shaken so that plots differ in shape and in their number of neighbours.
        let mut sites = Vec::new();
        for (q, r) in (-half..=half).flat_map(|q| (-half..=half).map(move |r| (q, r))) {
            let cell = Cell(q as i16, r as i16);
            if (q + 8 * r) % AREA == 0 && within(cell, radius - 1) {
                sites.extend(chance.pick(&grid::neighbours(cell)));
            }
        }

        let mut holders = vec![None; (side * side) as usize];
        let mut cells = vec![Vec::new(); sites.len()];
        let mut touching = vec![BTreeSet::new(); sites.len()];
        let mut claims: BinaryHeap<_> = sites.iter().zip(0..).map(|(&site, plot)| Reverse((0, site, plot))).collect();
        while let Some(Reverse((_, cell, plot))) = claims.pop() {
            if holders[index(cell)].is_some() {
                continue;
            }
            holders[index(cell)] = Some(plot);
            cells[plot].push(cell);
            for next in grid::neighbours(cell).into_iter().filter(|&next| within(next, radius)) {
                match holders[index(next)] {
                    None => {
                        let cost = 2 * grid::span_squared(next, sites[plot]) + chance.below(7);
                        claims.push(Reverse((cost, next, plot)));
                    }
                    Some(other) if other != plot => {
                        touching[plot].insert(other);
                        touching[other].insert(plot);
                    }
                    Some(_) => {}
                }
            }
        }
        let inner = sites.iter().map(|&site| within(site, inner)).collect();
        Self { sites, cells, graph: Graph(touching.into_iter().map(Vec::from_iter).collect()), inner }
    }
}
