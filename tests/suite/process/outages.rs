//! Time in which nobody could act, as the real binary meets it. `tests/play/outages` has the rule's other cases.

use super::club::{Club, times_seen};

const HOUR: i64 = 3_600_000;

impl Club {
    async fn deadline(&self) -> i64 {
        self.number("SELECT deadline FROM campaigns").await
    }
}

#[tokio::test]
async fn a_bot_that_is_kicked_while_it_is_down_runs_no_turn_until_it_is_back() {
    let mut club = Club::playing("", "").await;
    club.expect(&club.olive, "/gm deadline when:in 5s", "due").await;
    club.drained().await;
    club.kill();
    club.discord.set_bot_member(club.server.id, false);
    club.start().await;
    let due = club.deadline().await;
    club.eventually("the deadline is past", async || chrono::Utc::now().timestamp_millis() > due + 1000).await;
    club.drained().await;
    assert_eq!((club.turn().await, club.discord.tally().refused), (1, 0));
    club.discord.set_bot_member(club.server.id, true);
    club.eventually("the turn has run", async || times_seen(&club.red, "turn 1 report") == 1).await;
    assert_eq!(times_seen(&club.red, "everyone gets more time"), 1);
}

/// A machine that sleeps, or a clock that jumps, leaves the last sign of life an hour behind.
#[tokio::test]
async fn a_gap_under_a_running_bot_is_given_back() {
    let club = Club::playing("", "").await;
    let due = club.deadline().await;
    let earlier = "strftime('%Y-%m-%dT%H:%M:%SZ', 'now', '-2 hours')";
    club.drained().await;
    club.rows::<()>(&format!("UPDATE campaigns SET record = json_set(record, '$.progress.deadlines.told', {earlier})"))
        .await;
    club.rows::<()>(&format!("UPDATE uptime SET seen = seen - {HOUR}")).await;
    club.send("Ysgard").await;
    club.eventually("players are told", async || times_seen(&club.red, "everyone gets more time") == 1).await;
    assert!((HOUR..HOUR + HOUR / 10).contains(&(club.deadline().await - due)));
}

#[tokio::test]
async fn a_refusal_shows_that_the_bot_was_removed_and_the_message_waits() {
    let club = Club::playing("", "").await;
    club.discord.limit_posts(u32::MAX);
    club.send("Ysgard").await;
    club.discord.remove_bot_silently(club.server.id);
    club.discord.limit_posts(0);
    club.drained().await;
    assert_eq!(club.number("SELECT count(stopped) FROM campaigns").await, 1);
    club.discord.set_bot_member(club.server.id, true);
    club.eventually("the letter arrives", async || times_seen(&club.blue, "Ysgard") == 1).await;
    assert!(club.blue.sees().iter().all(|seen| !seen.is_dm()), "the private channel is still used");
}
