//! Features together: seeded whole campaigns through the real use cases, in which players, organisers and the clock do
//! anything in any order. `accounts.rs` has what must hold after every step, and `moves.rs` what can be done.
//!
//! `TOGETHER_SEEDS=1000` plays so many campaigns, and `TOGETHER_SEEDS=41..42` one again, for a failure's own seed.

mod accounts;
mod club;
mod moves;
mod stakes;
mod storage;
mod teams;

use std::collections::BTreeMap;
use std::ops::Range;

use futures_util::{StreamExt, stream};
use warcouncil::internals::engine::rulebook::{BUILT_IN, offered};

use self::club::Club;

const STEPS: usize = 70;

/// Returns how often each kind of move was accepted.
async fn campaign(seed: usize) -> BTreeMap<&'static str, usize> {
    let mut club = Club::open(seed as u64).await;
    club.found(offered()[seed % offered().len()].0).await;
    for _ in 0..STEPS {
        if club.now.is_over() {
            break;
        }
        club.make_a_move().await;
    }
    club.finish().await;
    std::mem::take(&mut club.accepted)
}

/// Every built-in rulebook, and the first two examples of a club's own. A longer hunt goes through them all.
fn seeds() -> Range<usize> {
    let Ok(asked) = std::env::var("TOGETHER_SEEDS") else { return 0..BUILT_IN.len() + 2 };
    let (first, end) = asked.split_once("..").unwrap_or(("0", &asked));
    first.parse().unwrap()..end.parse().unwrap()
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn any_mix_of_tools_play_and_time_loses_nothing() {
    let (mut accepted, mut failed) = (BTreeMap::<_, usize>::new(), Vec::new());
    let play = |seed| async move { (seed, tokio::spawn(campaign(seed)).await) };
    let mut campaigns = stream::iter(seeds()).map(play).buffer_unordered(2);
    while let Some((seed, outcome)) = campaigns.next().await {
        match outcome {
            Ok(moves) => moves.into_iter().for_each(|(kind, times)| *accepted.entry(kind).or_default() += times),
            Err(_) => failed.push(seed),
        }
    }
    println!("{accepted:?}");
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    let usual = [
        "side game",
        "award",
        "event",
        "orders",
        "letter",
        "report",
        "tap",
        "resolve",
        "ruling",
        "correction",
        "rewind",
        "again",
        "import",
    ];
    let missing = Vec::from_iter(usual.into_iter().filter(|kind| !accepted.contains_key(kind)));
    assert!(missing.is_empty() || seeds().len() < BUILT_IN.len(), "never accepted: {missing:?}");
}
