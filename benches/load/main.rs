//! The real binary under load, against the stand-in over https. Linux only. docs/performance.md has the method.

#[allow(dead_code)]
#[path = "../../tests/suite/process/host.rs"]
mod host;
mod meter;
mod site;

use std::time::{Duration, Instant};

use chrono::Utc;
use meter::{Meter, Times, megabytes};
use site::Site;
use tokio::time::{sleep, timeout};
use warcouncil::internals::practice::stand_in::Rates;

const BENCHMARKS: [&str; 6] = ["each", "turn", "commands", "burst", "flood", "history"];
const NO_LIMITS: &str = "[limits]\ncommands-per-minute = 0\nletters-per-minute = 0\nmaps-per-minute = 0";

fn setting(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |value| value.parse().expect(name))
}

#[tokio::main]
async fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    assert!(wanted.iter().all(|name| BENCHMARKS.contains(&name.as_str())), "the benchmarks are {BENCHMARKS:?}");
    for name in BENCHMARKS.into_iter().filter(|name| wanted.is_empty() || wanted.iter().any(|it| it == name)) {
        println!("\n== {name}");
        match name {
            "each" => each().await,
            "turn" => turn().await,
            "commands" => commands().await,
            "burst" => burst().await,
            "flood" => flood().await,
            _ => history().await,
        }
    }
}

/// Each kind of command on an idle bot, and the cost of a map.
async fn each() {
    let site = Site::open(NO_LIMITS, 20, 7, async |_| {}).await;
    let lines = [
        "/help",
        "/rules",
        "/campaign status",
        "/realm",
        "/log",
        "/battle list",
        "/roll 2d6",
        "/orders write",
        "/orders hold force:1st Banner",
        "/orders show",
        "/orders ready",
        "/orders clear",
        "/diplomacy inbox",
        "/diplomacy send to:Realm 2 message:Peace",
        "/gm deadline when:in 2 days",
        "/gm pause",
        "/gm resume",
        "/gm resolve",
        "/campaign create name:Forty",
        "/campaign join realm:One",
        "/campaign computer count:39",
        "/campaign start",
    ];
    for (state, campaigns) in [("first drawn", Vec::from_iter(1..20)), ("drawn again", vec![19; 19])] {
        let meter = Meter::start(&site.host);
        for &campaign in &campaigns {
            site.run(campaign, 0, "/map").await;
        }
        println!("/map of 7 players, {state}: {:.0?} of CPU each", meter.cpu() / campaigns.len() as u32);
    }
    let (meter, mut slowest) = (Meter::start(&site.host), (Duration::ZERO, ""));
    for line in lines {
        slowest = slowest.max((site.run(0, 0, line).await.acknowledged_in, line));
    }
    println!("slowest acknowledgement of {} commands: {:.1?}, for {}\n{meter}", lines.len(), slowest.0, slowest.1);
}

/// Eight players, from the deadline to the last report, on a map that has not been drawn yet.
async fn turn() {
    const CAMPAIGNS: usize = 7;
    let site = Site::open("", CAMPAIGNS, 8, async |_| {}).await;
    let (host, mut times, mut cpu) = (&site.host, Times::default(), Times::default());
    let whole = Meter::start(host);
    for campaign in 0..CAMPAIGNS {
        for seat in 0..8 {
            let (who, channel) = site.seat(campaign, seat);
            let offered = who.complete(channel, "/orders move force:1st Banner to:").await.unwrap();
            site.run(campaign, seat, &format!("/orders move force:1st Banner to:{}", offered.choices[0].1)).await;
        }
        site.run(campaign, 0, "/gm deadline when:in 2s").await;
        host.drained().await;
        let deadline = host.number("SELECT min(deadline) FROM campaigns").await;
        let (before, meter) = (host.discord.tally(), Meter::start(host));
        let (mut posts, mut last) = (before.posts, Utc::now());
        while posts == before.posts
            || host.discord.until(Duration::from_secs(1), || host.discord.tally().posts > posts).await
        {
            host.discord.until(host::PATIENCE, || host.discord.tally().posts > posts).await;
            (posts, last) = (host.discord.tally().posts, Utc::now());
        }
        assert_eq!(host.number("SELECT count(*) FROM outbox").await, 0, "the machine is too busy to measure on");
        assert!(host.discord.tally().pictures - before.pictures >= 9);
        times.0.push(Duration::from_millis((last.timestamp_millis() - deadline) as u64));
        cpu.0.push(meter.cpu());
    }
    println!("deadline to last message: {times}\nCPU for the turn: {cpu}\n{whole}");
}

/// 200 commands a second.
async fn commands() {
    let site = Site::open("", setting("CAMPAIGNS", 1000), 4, async |_| {}).await;
    site.host.discord.set_rates(Some(Rates::DISCORD));
    println!("idle: {} MB", megabytes(&site.host, "VmRSS"));
    let meter = Meter::start(&site.host);
    let answers = site.traffic(200, sleep(Duration::from_secs(15))).await;
    println!("{answers}\n{meter}\npeak: {} MB", megabytes(&site.host, "VmHWM"));
    site.host.drained().await;
    sleep(Duration::from_secs(15)).await;
    println!("idle again, 15 s later: {} MB", megabytes(&site.host, "VmRSS"));
}

/// Every campaign due in the same second.
async fn burst() {
    let campaigns = setting("CAMPAIGNS", 1000);
    let site = Site::open("", campaigns, 4, async |seeder| seeder.all_due_in(setting("LEAD", 10)).await).await;
    let host = &site.host;
    host.discord.set_rates(Some(Rates::DISCORD));
    let deadline = host.number("SELECT max(deadline) FROM campaigns").await;
    let lead = u64::try_from(deadline - Utc::now().timestamp_millis()).expect("too slow to set up; raise LEAD");
    sleep(Duration::from_millis(lead)).await;
    let (began, meter, due) =
        (Instant::now(), Meter::start(host), format!("SELECT count(*) FROM campaigns WHERE deadline <= {deadline}"));
    let watch = async {
        while host.number(&due).await > 0 {
            sleep(Duration::from_millis(100)).await;
        }
        println!("{campaigns} turns committed: {meter}");
        let (before, meter) = (host.discord.tally(), Meter::start(host));
        let (until, mut owed) = (Duration::from_secs(setting("DELIVER", 20) as u64), 1);
        while owed > 0 && meter.wall() < until {
            sleep(Duration::from_secs(1)).await;
            owed = host.number("SELECT count(*) FROM outbox WHERE turn = 2").await;
        }
        let (after, seconds) = (host.discord.tally(), meter.wall().as_secs_f64());
        let [posts, maps] =
            [after.posts - before.posts, after.pictures - before.pictures].map(|count| f64::from(count) / seconds);
        println!("then {posts:.1} messages and {maps:.1} maps a second: {meter}");
        let end = began.elapsed().as_secs_f64() + owed as f64 / posts;
        println!("{owed} messages are left, so the last goes {end:.0} s after the deadline; 429s: {}", after.limited);
    };
    let answers = site.traffic(20, watch).await;
    println!("meanwhile, {answers}\npeak: {} MB", megabytes(host, "VmHWM"));
}

/// Others' commands, with and without one person sending 200 a second.
async fn flood() {
    let site = Site::open("", 100, 4, async |_| {}).await;
    site.host.discord.set_rates(Some(Rates::DISCORD));
    for flooded in [false, true] {
        let (meter, span) = (Meter::start(&site.host), Duration::from_secs(15));
        let lines = ["/map", "/diplomacy send to:Realm 2 message:Spam", "/orders hold force:1st Banner"];
        let (flooder, channel) = site.seat(0, 0);
        // Most of it is never answered, so nothing waits for it.
        let flood = async {
            let mut ticks = tokio::time::interval(Duration::from_millis(5));
            for line in lines.into_iter().cycle().take(if flooded { 200 * span.as_secs() as usize } else { 0 }) {
                ticks.tick().await;
                let flooder = flooder.clone();
                tokio::spawn(
                    async move { timeout(Duration::from_millis(1), flooder.run(channel, line)).await.is_ok() },
                );
            }
        };
        let (answers, ()) = tokio::join!(site.traffic(20, sleep(span)), flood);
        println!("{}, {answers}\n{meter}", if flooded { "flooded" } else { "quiet" });
    }
}

/// The same commands in a campaign on turn 2 and in one on turn 200.
async fn history() {
    let site = Site::open(NO_LIMITS, 2, 4, async |seeder| {
        seeder.play_to(0, 2).await;
        seeder.play_to(1, 200).await;
    })
    .await;
    let meter = Meter::start(&site.host);
    for line in ["/orders hold force:1st Banner", "/campaign status", "/log", "/diplomacy inbox"] {
        let mut times = [Times::default(), Times::default()];
        for campaign in (0..600).map(|count| count % 2) {
            let began = Instant::now();
            site.run(campaign, 0, line).await;
            times[campaign].0.push(began.elapsed());
        }
        println!("{line}: median {:.2?} on turn 2, {:.2?} on turn 200", times[0].at(50), times[1].at(50));
    }
    let bytes = site.host.number("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").await;
    println!("{meter}\nthe database holds {} kB for each turn", bytes / 200 / 1000);
}
