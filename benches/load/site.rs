//! A bot with many campaigns, each on its own server, and the people who use it.

use std::fmt;
use std::time::{Duration, Instant};

use chrono::Utc;
use futures_util::{StreamExt, stream};
use warcouncil::internals::campaign::Service;
use warcouncil::internals::campaign::calendar::clock::Clock;
use warcouncil::internals::campaign::request::{self, Caller, Command, CreateOptions, Request, Tool};
use warcouncil::internals::engine::orders::Verb;
use warcouncil::internals::practice::stand_in::{Id, Person, Reply, Server};
use warcouncil::internals::present::message::UserId;
use warcouncil::internals::settings::{Limits, Settings};
use warcouncil::internals::store::Store;

use crate::host::Host;
use crate::meter::{Meter, Times};

/// The stand-in slows with their number, so in the largest runs each is in four campaigns.
const MOST_PEOPLE: usize = 1000;

/// Of every twenty commands: nine orders, five autocompletes, four lookups, a letter and a map.
const MIX: [(usize, &str); 6] = [
    (5, "/orders fortify force:1st Banner"),
    (4, "/orders hold force:1st Banner"),
    (5, "complete /orders move force:1st Banner to:"),
    (4, "/campaign status"),
    (1, "/diplomacy send to:Realm 1 message:Shall we talk?"),
    (1, "/map"),
];

/// A campaign's server and players. The first is also its organiser.
struct Table {
    server: Server,
    players: Vec<Person>,
}

pub struct Site {
    pub host: Host,
    tables: Vec<Table>,
}

/// Fills the database through the bot's own use cases, without Discord and on a clock that stands still.
pub struct Seeder<'a> {
    service: Service,
    tables: &'a [Table],
}

#[derive(Default)]
pub struct Answers {
    acknowledged: Times,
    texts: Times,
    maps: Times,
}

impl fmt::Display for Answers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "acknowledged: {}\n  whole reply, text: {}\n  whole reply, map: {}",
            self.acknowledged, self.texts, self.maps
        )
    }
}

impl Site {
    /// Starts the binary on campaigns that are on turn 1, unless `prepare` takes them further.
    pub async fn open(settings: &str, campaigns: usize, players: usize, prepare: impl AsyncFnOnce(&Seeder)) -> Self {
        let mut host = Host::new(&format!("{settings}\n[backups]\nkeep = 0")).await;
        host.discord.discard_files();
        let table = |campaign: usize| {
            let names =
                Vec::from_iter((0..players).map(|seat| format!("p{}", (campaign * players + seat) % MOST_PEOPLE)));
            let names = Vec::from_iter(names.iter().map(String::as_str));
            let server = host.discord.add_server(&format!("club{campaign}"), names[0], &names[1..]);
            Table { server, players: names.iter().map(|name| host.discord.person(name).unwrap()).collect() }
        };
        let tables: Vec<_> = (0..campaigns).map(table).collect();
        let limits = Limits { campaigns: u32::MAX, ..Settings::for_stand_in("", "", "").limits };
        let store = Store::open(&host.database_url()).await.unwrap();
        let seeder =
            Seeder { service: Service::new(store, Clock::manual(Utc::now()), limits, Some(1)), tables: &tables };
        stream::iter(0..campaigns).for_each_concurrent(8, |campaign| seeder.begin(campaign)).await;
        for person in host.discord.people() {
            seeder.service.set_dm(UserId(person.id()), Some(person.dm())).await.unwrap();
        }
        host.rows::<()>("DELETE FROM outbox").await;
        prepare(&seeder).await;
        seeder.service.close().await;
        host.rows::<()>("DELETE FROM outbox").await;
        host.start().await;
        // The bot checks its whole database as it starts, which is no part of what is measured.
        loop {
            let meter = Meter::start(&host);
            tokio::time::sleep(Duration::from_secs(1)).await;
            if meter.cpu() < Duration::from_millis(100) {
                break;
            }
        }
        Self { host, tables }
    }

    /// A player, and their campaign's channel.
    pub fn seat(&self, campaign: usize, seat: usize) -> (Person, Id) {
        (self.tables[campaign].players[seat].clone(), self.tables[campaign].server.general)
    }

    pub async fn run(&self, campaign: usize, seat: usize, line: &str) -> Reply {
        let (who, channel) = self.seat(campaign, seat);
        who.run(channel, line).await.unwrap()
    }

    /// The usual mix of commands, spread over every campaign and every player but the organisers.
    pub async fn traffic(&self, each_second: u32, until: impl Future) -> Answers {
        let lines: Vec<_> = MIX.into_iter().flat_map(|(count, line)| std::iter::repeat_n(line, count)).collect();
        self.send(each_second, until, |count| (count % self.tables.len(), 1 + count % 3, lines[count * 7 % 20])).await
    }

    /// Sends commands on time, however slowly they are answered. `nth` gives each its campaign, seat and line.
    async fn send(
        &self,
        each_second: u32,
        until: impl Future,
        nth: impl Fn(usize) -> (usize, usize, &'static str),
    ) -> Answers {
        let (mut ticks, mut sent) = (tokio::time::interval(Duration::from_secs(1) / each_second), Vec::new());
        let sending = async {
            loop {
                ticks.tick().await;
                let (campaign, seat, line) = nth(sent.len());
                let (who, channel) = self.seat(campaign, seat);
                sent.push(tokio::spawn(async move {
                    let began = Instant::now();
                    let reply = match line.strip_prefix("complete ") {
                        Some(line) => who.complete(channel, line).await,
                        None => who.run(channel, line).await,
                    };
                    (reply.unwrap(), began.elapsed(), line)
                }));
            }
        };
        tokio::select! {
            _ = sending => {}
            _ = until => {}
        }
        let mut answers = Answers::default();
        for task in sent {
            let (reply, took, line) = task.await.unwrap();
            assert!(!reply.contains("went wrong"), "{line}: {}", reply.text());
            answers.acknowledged.0.push(reply.acknowledged_in);
            let has_map = reply.messages.iter().any(|message| !message.files.is_empty());
            if has_map { &mut answers.maps } else { &mut answers.texts }.0.push(took);
        }
        answers
    }
}

impl Seeder<'_> {
    async fn ask(&self, campaign: usize, seat: usize, request: Request) {
        let Table { server, players } = &self.tables[campaign];
        let (user, guild) = (UserId(players[seat].id()), Some(server.id));
        let caller =
            Caller { user, guild, channel: server.general, admin: false, bot_lacks: Vec::new(), bot_wants: Vec::new() };
        if let request::Reply::Refused(why) = self.service.handle(&caller, request).await.unwrap().reply {
            panic!("{why}");
        }
    }

    async fn command(&self, campaign: usize, seat: usize, command: Command) {
        self.ask(campaign, seat, Request::Command(command)).await;
    }

    async fn begin(&self, campaign: usize) {
        let setup = CreateOptions {
            name: format!("War {campaign}"),
            turns: Some(0),
            reports: Some("dm".into()),
            ..CreateOptions::default()
        };
        self.ask(campaign, 0, Request::Create(setup)).await;
        for seat in 0..self.tables[campaign].players.len() {
            self.command(
                campaign,
                seat,
                Command::Join { realm: format!("Realm {}", seat + 1), wishes: Default::default() },
            )
            .await;
        }
        self.command(campaign, 0, Command::Start).await;
    }

    pub async fn all_due_in(&self, seconds: usize) {
        self.service.clock.set(Utc::now());
        let due = |campaign| self.command(campaign, 0, Command::Gm(Tool::Deadline { when: format!("in {seconds}s") }));
        stream::iter(0..self.tables.len()).for_each_concurrent(8, due).await;
    }

    /// Each turn, everyone gives an order and sends a letter. Nobody moves, so that only the history grows.
    pub async fn play_to(&self, campaign: usize, turn: u32) {
        for _ in 1..turn {
            for seat in 0..4 {
                self.command(campaign, seat, Command::Order { force: "1st Banner".into(), verb: Verb::Hold, to: None })
                    .await;
                let letter = Command::Letter {
                    to: format!("Realm {}", (seat + 1) % 4 + 1),
                    text: "Peace. ".repeat(30),
                    picture: None,
                    from: None,
                };
                self.command(campaign, seat, letter).await;
            }
            self.command(campaign, 0, Command::Gm(Tool::Resolve)).await;
        }
    }
}
