//! Places by number, and the steps between them.

use std::collections::VecDeque;

/// The steps to a place that cannot be reached.
pub const FAR: i32 = 999;

/// For each place, its neighbours.
pub struct Graph(pub Vec<Vec<usize>>);

impl Graph {
    pub fn places(&self) -> std::ops::Range<usize> {
        0..self.0.len()
    }

    pub fn round(&self, at: usize) -> impl Iterator<Item = usize> + '_ {
        self.0[at].iter().copied()
    }

    /// The steps to each place from the nearest of several, entering only those that are open.
    pub fn steps(&self, from: impl IntoIterator<Item = usize>, open: impl Fn(usize) -> bool) -> Vec<i32> {
        let mut steps = vec![FAR; self.0.len()];
        let mut queue = VecDeque::from_iter(from);
        queue.iter().for_each(|&at| steps[at] = 0);
        while let Some(at) = queue.pop_front() {
            for &next in &self.0[at] {
                if steps[next] == FAR && open(next) {
                    steps[next] = steps[at] + 1;
                    queue.push_back(next);
                }
            }
        }
        steps
    }

    /// The steps between every two places.
    pub fn all_steps(&self) -> Vec<Vec<i32>> {
        self.places().map(|from| self.steps([from], |_| true)).collect()
    }

    /// Whether some places are all joined without passing through any other.
    pub fn joins(&self, places: impl IntoIterator<Item = usize>) -> bool {
        let mut rest = vec![false; self.0.len()];
        let (mut count, mut reached) = (0, Vec::new());
        for at in places {
            count += 1;
            if reached.is_empty() { reached.push(at) } else { rest[at] = true }
        }
        while let Some(at) = reached.pop() {
            count -= 1;
            reached.extend(self.round(at).filter(|&next| std::mem::take(&mut rest[next])));
        }
        count == 0
    }

    /// Grows a homeland round each capital, a place at a time in turn, taking the cheapest that is open and free. A
    /// homeland that is hemmed in stays small.
    pub fn homelands(
        &self,
        capitals: &[usize],
        size: usize,
        mut cost: impl FnMut(usize, usize) -> Option<i32>,
    ) -> Vec<Vec<usize>> {
        let mut homelands: Vec<_> = capitals.iter().map(|&capital| vec![capital]).collect();
        let mut taken = vec![false; self.0.len()];
        capitals.iter().for_each(|&at| taken[at] = true);
        for _ in 1..size {
            for (seat, homeland) in homelands.iter_mut().enumerate() {
                let free = homeland.iter().flat_map(|&at| self.round(at)).filter(|&at| !taken[at]);
                if let Some((_, at)) = free.filter_map(|at| Some((cost(seat, at)?, at))).min() {
                    taken[at] = true;
                    homeland.push(at);
                }
            }
        }
        homelands
    }
}
