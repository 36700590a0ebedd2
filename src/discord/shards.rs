//! Whether the gateway's connections are alive.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serenity::all::{ConnectionStage, ShardId, ShardManager};
use tokio::sync::Mutex;

/// Over three heartbeats.
const LONGEST_SILENCE: Duration = Duration::from_secs(150);

pub struct Shards {
    pub(super) manager: Arc<ShardManager>,
    wanted: u32,
    /// Each shard's latency, and when that last changed. serenity calls a shard connected even while it hangs in a
    /// reconnection, but only an answered heartbeat gives it a new latency.
    pulses: Mutex<BTreeMap<ShardId, (Option<Duration>, Instant)>>,
}

impl Shards {
    pub(super) fn new(manager: Arc<ShardManager>, wanted: u32) -> Self {
        Self { manager, wanted, pulses: Mutex::default() }
    }

    /// How many are connected, and how many Discord asked for.
    pub async fn count(&self) -> (u32, u32) {
        let (mut pulses, mut connected) = (self.pulses.lock().await, 0);
        for (&id, runner) in self.manager.runners.lock().await.iter() {
            let (is_connected, fresh) = (runner.stage == ConnectionStage::Connected, (runner.latency, Instant::now()));
            let pulse = pulses.entry(id).or_insert(fresh);
            if pulse.0 != runner.latency || !is_connected {
                *pulse = fresh;
            }
            connected += u32::from(is_connected && pulse.1.elapsed() < LONGEST_SILENCE);
        }
        (connected, self.wanted)
    }

    /// Resolves once all are connected, or once one is not.
    pub async fn until_online(&self, online: bool) {
        while let (connected, wanted) = self.count().await
            && (connected == wanted) != online
        {
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
    }
}
