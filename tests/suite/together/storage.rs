//! A campaign's history grows with its realms, and not with their square.

use sqlx::query_scalar;
use warcouncil::internals::campaign::request::{Command, CreateOptions, Request, Tool};

use super::club::{Club, UMPIRE};

/// The bytes in use in a database that holds one campaign of computer rulers.
async fn stored(realms: i64, turns: u32) -> i64 {
    let mut club = Club::open(1).await;
    let options = CreateOptions { name: "Crowd".into(), turns: Some(0), ..CreateOptions::default() };
    club.act("create", UMPIRE, Request::Create(options)).await.unwrap();
    club.run("join", UMPIRE, Command::Computers { temper: None, count: Some(realms) }).await.unwrap();
    club.run("start", UMPIRE, Command::Start).await.unwrap();
    while club.now.turn() <= turns {
        club.insist("resolve", UMPIRE, Tool::Resolve).await.unwrap();
    }
    let sql = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    query_scalar(sql).fetch_one(&club.rows).await.unwrap()
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn four_times_the_realms_take_at_most_six_times_the_room() {
    let (ten, forty) = (stored(10, 6).await, stored(40, 6).await);
    println!("six turns take {ten} bytes with 10 realms, and {forty} with 40");
    assert!(forty <= 7_500_000 && forty <= 6 * ten, "{ten} bytes with 10 realms, and {forty} with 40");
}
