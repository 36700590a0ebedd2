//! The generator's randomness. It samples ranges itself, since `rand` changes its sampling between versions.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use crate::engine::map::Cell;

pub struct Chance(ChaCha8Rng);

impl Chance {
    pub fn new(seed: [u8; 32]) -> Self {
        Self(ChaCha8Rng::from_seed(seed))
    }

    /// A number in `0..bound`. The bias, under `bound` in 2^32, is far too small to show on a map.
    pub fn below(&mut self, bound: i32) -> i32 {
        ((i64::from(self.0.next_u32()) * i64::from(bound)) >> 32) as i32
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as i32 + 1) as usize);
        }
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len() as i32) as usize).copied()
    }

    /// The cheapest item, a tie going to any of them alike.
    pub fn least<T, K: Ord>(&mut self, items: impl IntoIterator<Item = T>, cost: impl Fn(&T) -> K) -> Option<T> {
        let priced = items.into_iter().map(|item| ((cost(&item), self.0.next_u32()), item));
        priced.min_by(|a, b| a.0.cmp(&b.0)).map(|(_, item)| item)
    }

    /// Smooth noise whose hills are about `span` hexes across.
    pub fn noise(&mut self, span: i32) -> Noise {
        Noise { knots: (0..KNOTS * KNOTS).map(|_| self.below(100)).collect(), span }
    }
}

/// The noise repeats after this many hills.
const KNOTS: i32 = 12;

pub struct Noise {
    knots: Vec<i32>,
    span: i32,
}

impl Noise {
    /// A number in `0..100`, near to those of the neighbouring cells.
    pub fn at(&self, cell: Cell) -> i32 {
        let span = self.span;
        let split = |n: i16| (i32::from(n).div_euclid(span), i32::from(n).rem_euclid(span));
        let ((q, across), (r, down)) = (split(cell.0), split(cell.1));
        let knot = |q: i32, r: i32| self.knots[(q.rem_euclid(KNOTS) * KNOTS + r.rem_euclid(KNOTS)) as usize];
        let row = |r| knot(q, r) * (span - across) + knot(q + 1, r) * across;
        (row(r) * (span - down) + row(r + 1) * down) / (span * span)
    }
}
