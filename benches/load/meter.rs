//! What the bot's process has used, as `/proc` tells it.

use std::fmt;
use std::time::{Duration, Instant};

use crate::host::Host;

/// Prints the time on the wall, the bot's CPU time, and the machine's load.
pub struct Meter {
    pid: i32,
    began: Instant,
    used: Duration,
}

impl Meter {
    pub fn start(host: &Host) -> Self {
        let pid = host.pid().as_raw_pid();
        Self { pid, began: Instant::now(), used: used(pid) }
    }

    pub fn wall(&self) -> Duration {
        self.began.elapsed()
    }

    pub fn cpu(&self) -> Duration {
        used(self.pid) - self.used
    }
}

impl fmt::Display for Meter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let load = std::fs::read_to_string("/proc/loadavg").unwrap();
        write!(
            f,
            "{:.1?} on the wall, {:.1?} of CPU, load {}",
            self.wall(),
            self.cpu(),
            load.split(' ').next().unwrap()
        )
    }
}

/// User and system time, which are the 14th and 15th fields, in hundredths of a second.
fn used(pid: i32) -> Duration {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    stat.split(' ').skip(13).take(2).map(|ticks| Duration::from_millis(10) * ticks.parse().unwrap()).sum()
}

/// `VmRSS` is resident memory now, and `VmHWM` its peak.
pub fn megabytes(host: &Host, field: &str) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", host.pid().as_raw_pid())).unwrap();
    let line = status.lines().find(|line| line.starts_with(field)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() * 1024 / 1_000_000
}

#[derive(Default)]
pub struct Times(pub Vec<Duration>);

impl Times {
    pub fn at(&self, percentile: usize) -> Duration {
        let mut sorted = self.0.clone();
        sorted.sort();
        sorted.get((sorted.len() * percentile).div_ceil(100).saturating_sub(1)).copied().unwrap_or_default()
    }
}

impl fmt::Display for Times {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "median {:.1?}, p99 {:.1?}, worst {:.1?} of {}", self.at(50), self.at(99), self.at(100), self.0.len())
    }
}
