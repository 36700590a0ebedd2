//! A bot without Discord, and the people round it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use chrono::{DateTime, Utc};
use sqlx::SqlitePool;
use tempfile::TempDir;
use tokio_util::sync::{CancellationToken, DropGuard};
use warcouncil::internals::campaign::Service;
use warcouncil::internals::campaign::calendar::clock::Clock;
use warcouncil::internals::campaign::post::mail::Address;
use warcouncil::internals::campaign::request::{Caller, Command, Reply, Request, Tool};
use warcouncil::internals::campaign::stored::decode::encode;
use warcouncil::internals::present::control::{Action, CampaignId, Control};
use warcouncil::internals::present::message::{Message, Row, UserId};
use warcouncil::internals::settings::{Limits, Settings};
use warcouncil::internals::store::Store;

use super::accounts::{Ledger, Step};
use crate::games::series::Whim;

/// An organiser who does not play.
pub const UMPIRE: u64 = 1;
/// The first player, who organises too.
pub const FIRST: u64 = 10;
/// The players, and then some bystanders who may come to play.
pub const PEOPLE: std::ops::Range<u64> = FIRST..17;

pub type Answer = Result<Vec<Message>, String>;

pub struct Club {
    pub service: Arc<Service>,
    pub rows: SqlitePool,
    pub whim: Whim,
    /// The campaign in play, which an import changes, and its server.
    pub id: i64,
    pub guild: u64,
    pub now: Ledger,
    /// Controls that people were lately shown, each with a value if it is a menu.
    pub shown: Vec<(u64, Control, Option<String>)>,
    pub accepted: BTreeMap<&'static str, usize>,
    diary: Vec<String>,
    _scheduler: DropGuard,
    _folder: TempDir,
}

impl Drop for Club {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("{}\n…\n{}", self.diary[0], self.diary[self.diary.len().saturating_sub(40)..].join("\n"));
        }
    }
}

pub fn controls(message: &Message) -> Vec<(Control, Option<String>)> {
    let of_row = |row: &Row| match row {
        Row::Buttons(buttons) => Vec::from_iter(buttons.iter().map(|it| (it.control, None))),
        Row::Menu(menu) => Vec::from_iter(menu.entries.iter().take(6).map(|it| (menu.control, Some(it.value.clone())))),
    };
    message.rows.iter().flat_map(of_row).collect()
}

impl Club {
    pub async fn open(seed: u64) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let url = format!("sqlite://{}", folder.path().join("club.db").display());
        let usual = Settings::for_stand_in("", "", "").limits;
        let limits = Limits { commands_per_minute: 0, letters_per_minute: 0, maps_per_minute: 0, ..usual };
        let clock = Clock::manual("2026-01-05T12:00:00Z".parse().unwrap());
        let service = Arc::new(Service::new(Store::open(&url).await.unwrap(), clock, limits, Some(seed)));
        let stop = CancellationToken::new();
        tokio::spawn(service.clone().run_scheduler(stop.clone()));
        Self {
            service,
            rows: SqlitePool::connect(&url).await.unwrap(),
            whim: Whim::new(&format!("together {seed}")),
            id: 1,
            guild: 1,
            now: Ledger::default(),
            shown: Vec::new(),
            accepted: BTreeMap::new(),
            diary: vec![format!("seed {seed}")],
            _scheduler: stop.drop_guard(),
            _folder: folder,
        }
    }

    /// With no accounting.
    pub async fn send(&mut self, user: u64, request: Request) -> Answer {
        let asked = match &request {
            Request::Command(command) => encode(command),
            Request::Press(control, typed) => format!("{:?} {typed:?}", control.action),
            _ => "a new campaign".into(),
        };
        self.diary.push(format!("{user} on turn {}: {asked}", self.now.turn()));
        let (guild, channel) = (Some(self.guild), self.guild);
        let caller = Caller { user: UserId(user), guild, channel, admin: false, bot_lacks: vec![], bot_wants: vec![] };
        // Unboxed, a debug build keeps a copy of this large future for every `await` in every move.
        let answer = match Box::pin(self.service.handle(&caller, request)).await.unwrap().reply {
            Reply::Private(messages) => Ok(messages),
            Reply::Refused(why) => Err(why),
            _ => Ok(Vec::new()),
        };
        let said = answer.as_ref().map_or_else(Clone::clone, |all| all.iter().map(|it| it.text.as_str()).collect());
        self.diary.push(format!("    {}", said.replace('\n', " / ").chars().take(400).collect::<String>()));
        assert!(!said.contains("A fault"), "{said}");
        answer
    }

    /// One step, after which everything is accounted for.
    pub async fn act(&mut self, kind: &'static str, user: u64, request: Request) -> Answer {
        let step = Step::of(user, &request);
        let answer = self.send(user, request).await;
        for message in answer.iter().flatten() {
            self.shown.extend(controls(message).into_iter().map(|(control, value)| (user, control, value)));
        }
        *self.accepted.entry(kind).or_default() += usize::from(answer.is_ok());
        self.accepted.retain(|_, times| *times > 0);
        self.account_for(step).await;
        answer
    }

    pub async fn run(&mut self, kind: &'static str, user: u64, command: Command) -> Answer {
        self.act(kind, user, Request::Command(command)).await
    }

    pub async fn press(&mut self, kind: &'static str, user: u64, action: Action) -> Answer {
        let (epoch, turn) = (self.now.record().setup.epoch, self.now.turn());
        let control = Control { campaign: CampaignId(self.id), epoch, turn, realm: None, action };
        self.act(kind, user, Request::Press(control, None)).await
    }

    /// A press that must be accepted, with no accounting. `catch_up` follows a run of them.
    pub async fn quick_press(&mut self, user: u64, action: Action) {
        let (epoch, turn) = (self.now.record().setup.epoch, self.now.turn());
        let control = Control { campaign: CampaignId(self.id), epoch, turn, realm: None, action };
        self.send(user, Request::Press(control, None)).await.unwrap();
    }

    pub async fn catch_up(&mut self) {
        self.deliver().await;
        self.now = Ledger::read(&self.rows, self.id).await;
    }

    /// Uses a tool, and says yes if it asks.
    pub async fn insist(&mut self, kind: &'static str, user: u64, tool: Tool) -> Answer {
        let answer = self.run("tool", user, Command::Gm(tool)).await?;
        let asks = |it: &(Control, _)| matches!(it.0.action, Action::Resolve(_) | Action::GoBack(..));
        match answer.iter().flat_map(controls).find(asks) {
            Some((yes, _)) => self.act(kind, user, Request::Press(yes, None)).await,
            None => {
                *self.accepted.entry(kind).or_default() += 1;
                Ok(answer)
            }
        }
    }

    /// Moves the clock on, stopping at each alarm.
    pub async fn wait_until(&mut self, end: DateTime<Utc>) {
        while self.service.clock.now() < end {
            let next = self.service.next_alarm().await.unwrap().map_or(end, |alarm| alarm.min(end));
            self.diary.push(format!("the clock: {next}"));
            self.service.clock.set(next);
            self.account_for(Step::Clock).await;
        }
    }

    /// Lets the scheduler do all that is due, and takes every owed message as the courier would.
    pub async fn deliver(&mut self) -> Vec<(Address, Message)> {
        let rung = async {
            while self.service.next_alarm().await.unwrap().is_some_and(|alarm| alarm <= self.service.clock.now()) {
                tokio::time::sleep(Duration::from_millis(1)).await;
            }
        };
        tokio::time::timeout(Duration::from_secs(120), rung).await.expect("an alarm rings for ever");
        let mut posted = Vec::new();
        for head in self.service.heads().await.unwrap() {
            while let Some(parcel) = self.service.parcel(&head).await.unwrap() {
                self.service.delivered(&parcel, None).await.unwrap();
                posted.extend((head.campaign == self.id).then_some((parcel.address, parcel.message)));
            }
        }
        posted
    }

    pub async fn account_for(&mut self, step: Step) {
        let posted = self.deliver().await;
        let after = Ledger::read(&self.rows, self.id).await;
        let before = std::mem::replace(&mut self.now, after);
        for (address, message) in &posted {
            let readers = match *address {
                Address::Public => Vec::from_iter(self.whim.pick(&Vec::from_iter(PEOPLE))),
                _ => self.now.readers(*address),
            };
            self.diary.extend(
                (*address == Address::Public).then(|| format!("    # {:.200}", message.text.replace('\n', " / "))),
            );
            for (control, value) in controls(message) {
                self.shown.extend(readers.first().map(|&user| (user, control, value)));
            }
        }
        self.shown.drain(..self.shown.len().saturating_sub(60));
        self.now.follows(&before, step, &posted, self.service.clock.now());
    }
}
