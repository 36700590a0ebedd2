//! Times that can be compared on a machine whose speed wanders.

use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

/// The CPU time that some work takes, which other programs disturb less than the time on the wall.
pub fn cpu(work: impl FnOnce()) -> Duration {
    let now = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap();
    let began = now();
    work();
    now() - began
}

/// The median of each figure of a round. A round takes all its figures one after another, so a slow spell falls on each.
pub fn medians<const N: usize>(rounds: usize, mut round: impl FnMut() -> [f64; N]) -> [f64; N] {
    let mut rounds: Vec<_> = (0..rounds).map(|_| round()).collect();
    std::array::from_fn(|column| {
        rounds.sort_by(|a, b| a[column].total_cmp(&b[column]));
        rounds[rounds.len() / 2][column]
    })
}
