//! What earlier releases stored must open, and play on. Each folder of `tests/released` has one release's database,
//! with a campaign of every rulebook in the middle of a battle, and their exports. Its files are never written again.
//!
//! `WARCOUNCIL_RELEASE=1 cargo test released` makes the folder for this version, if there is none.
//!
//! Each release also has a sample of every stored shape, which the modules below read. Those of 0.1.0 are in a folder of
//! their own, `0.1.0-shapes`.

mod databases;
mod documents;
mod samples;
mod shapes;

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::Value;
use sqlx::{SqlitePool, query, query_as, query_scalar};
use warcouncil::internals::campaign::Service;
use warcouncil::internals::campaign::calendar::clock::Clock;
use warcouncil::internals::campaign::history::export::{Verification, verify};
use warcouncil::internals::campaign::request::{Caller, Command, CreateOptions, Reply, Request, Tool, Upload};
use warcouncil::internals::engine::battle::{Margin, Verdict};
use warcouncil::internals::engine::rulebook::BUILT_IN;
use warcouncil::internals::engine::ruler::Temper;
use warcouncil::internals::engine::state::{Phase, State};
use warcouncil::internals::present::control::{Action, CampaignId, Control};
use warcouncil::internals::present::message::{Message, Row, UserId};
use warcouncil::internals::present::picture::draw;
use warcouncil::internals::settings::{Limits, Settings};
use warcouncil::internals::store::{Packed, Store, back_up};

const DATABASE: &str = "warcouncil.sqlite";
const ORGANISER: u64 = 1;
/// The user in the first seat. The others follow.
const PLAYER: u64 = 10;
const PLAYERS: u64 = 4;
/// Between them they use counters, places, actions, teams and armies.
const EXAMPLES_KEPT: [&str; 3] = ["border-princes", "sector-influence", "monthly-war"];
const LETTER: &str = "Meet me at the ford";

/// A bot without Discord, in which each campaign has the server and channel of its own number.
struct Desk {
    service: Service,
    rows: SqlitePool,
}

impl Desk {
    async fn open(folder: &Path) -> Self {
        let clock = Clock::manual("2026-01-05T12:00:00Z".parse().unwrap());
        let limits = Limits { commands_per_minute: 0, ..Settings::for_stand_in("", "", "").limits };
        let service = Service::new(Store::open(&url(folder)).await.unwrap(), clock, limits, Some(1));
        Self { service, rows: SqlitePool::connect(&url(folder)).await.unwrap() }
    }

    async fn answer(&self, id: i64, user: u64, request: Request) -> Result<Vec<Message>, String> {
        let (user, guild, channel) = (UserId(user), Some(id as u64), id as u64);
        let caller = Caller { user, guild, channel, admin: false, bot_lacks: Vec::new(), bot_wants: Vec::new() };
        match self.service.handle(&caller, request).await.unwrap().reply {
            Reply::Private(messages) => Ok(messages),
            Reply::Refused(why) => Err(why),
            _ => Ok(Vec::new()),
        }
    }

    async fn run(&self, id: i64, user: u64, command: Command) -> String {
        let messages = self.answer(id, user, Request::Command(command)).await.unwrap();
        messages.into_iter().map(|message| message.text).collect()
    }

    async fn press(&self, id: i64, user: u64, action: Action) -> Result<Vec<Message>, String> {
        let control = Control { campaign: CampaignId(id), epoch: 0, turn: self.turn(id).await, realm: None, action };
        self.answer(id, user, Request::Press(control, None)).await
    }

    async fn last_step(&self, id: i64) -> (u32, String) {
        let last = query_as("SELECT turn, state FROM steps WHERE campaign = ? ORDER BY id DESC LIMIT 1");
        let (turn, state) = last.bind(id).fetch_one(&self.rows).await.unwrap();
        (turn, Packed(state).text().unwrap())
    }

    async fn turn(&self, id: i64) -> u32 {
        self.last_step(id).await.0
    }

    /// Closes the phase, and says yes if asked.
    async fn resolve(&self, id: i64) {
        let reply = self.answer(id, ORGANISER, Request::Command(Command::Gm(Tool::Resolve))).await.unwrap();
        if let Some(Row::Buttons(yes)) = reply[0].rows.first() {
            self.answer(id, ORGANISER, Request::Press(yes[0].control, None)).await.unwrap();
        }
    }

    async fn finish_turn(&self, id: i64) {
        let turn = self.turn(id).await;
        for _ in 0..20 {
            if self.turn(id).await > turn {
                return;
            }
            self.resolve(id).await;
        }
        panic!("turn {turn} of campaign {id} does not end");
    }

    /// Starts a campaign, and follows bold advice until a result waits to be confirmed, if that is soon.
    async fn march_to_battle(&self, id: i64, rulebook: &str) -> bool {
        let setup =
            CreateOptions { name: rulebook.into(), rulebook: Some(rulebook.into()), ..CreateOptions::default() };
        self.answer(id, ORGANISER, Request::Create(CreateOptions { reports: Some("dm".into()), ..setup }))
            .await
            .unwrap();
        for seat in 0..PLAYERS {
            self.run(id, PLAYER + seat, Command::Join { realm: format!("Realm {seat}"), wishes: Default::default() })
                .await;
        }
        self.run(id, ORGANISER, Command::Start).await;
        loop {
            let state: State = serde_json::from_str(&self.last_step(id).await.1).unwrap();
            if let Some(battle) = state.open_battles().find(|it| it.players().len() == 2).filter(|_| state.turn > 1) {
                let [reporter, other] = [0, 1].map(|side| battle.players().into_iter().nth(side).unwrap());
                let (user, verdict) =
                    (PLAYER + u64::from(reporter.0), Verdict::Won(battle.sides[0].realm, Margin::Solid));
                // A realm that has a second battle may have had its side given to a guest.
                if self.press(id, user, Action::Report(battle.id, verdict)).await.is_err() {
                    return false;
                }
                // Under blind fog a realm cannot always be written to.
                let letter = Command::Letter {
                    to: format!("Realm {}", other.0),
                    text: LETTER.into(),
                    picture: None,
                    from: None,
                };
                self.answer(id, user, Request::Command(letter)).await.ok();
                return true;
            } else if state.turn > 6 || state.phase() == Phase::Over {
                return false;
            }
            for seat in (0..PLAYERS).filter(|_| state.phase() == Phase::Orders) {
                self.press(id, PLAYER + seat, Action::Adopt(Temper::Aggressive)).await.ok();
            }
            query("DELETE FROM outbox WHERE campaign = ?").bind(id).execute(&self.rows).await.unwrap();
            self.resolve(id).await;
        }
    }

    /// Takes every owed message as the courier would, and returns the Confirm buttons that were among them.
    async fn deliver(&self) -> Vec<Control> {
        let (mut confirms, mut drawn) = (Vec::new(), Vec::new());
        for head in self.service.heads().await.unwrap() {
            while let Some(parcel) = self.service.parcel(&head).await.unwrap() {
                if let Some(scene) = parcel.message.picture.as_ref().filter(|_| !drawn.contains(&head.campaign)) {
                    draw(&self.service.map_for(&parcel).await.unwrap(), scene).unwrap();
                    drawn.push(head.campaign);
                }
                for row in &parcel.message.rows {
                    let Row::Buttons(buttons) = row else { continue };
                    confirms.extend(
                        buttons.iter().map(|it| it.control).filter(|it| matches!(it.action, Action::Confirm(..))),
                    );
                }
                self.service.delivered(&parcel, None).await.unwrap();
            }
        }
        confirms
    }
}

fn url(folder: &Path) -> String {
    format!("sqlite://{}", folder.join(DATABASE).display())
}

fn harvested(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/0.1.0-shapes").join(name)
}

fn unpack(name: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(std::fs::File::open(harvested(name)).unwrap()).read_to_end(&mut bytes).unwrap();
    bytes
}

fn harvest(name: &str) -> Value {
    serde_json::from_slice(&unpack(name)).unwrap()
}

/// The oldest release's first.
fn of_each_release(name: &str) -> Vec<Value> {
    let releases = harvested("..").read_dir().unwrap().map(|release| release.unwrap().path().join(name));
    let files = BTreeSet::from_iter(releases.filter(|file| file.exists()));
    files.iter().map(|file| harvest(file.to_str().unwrap())).collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

async fn store_this_release(folder: &Path) {
    let scratch = tempfile::tempdir().unwrap();
    let (desk, mut id) = (Desk::open(scratch.path()).await, 1);
    std::fs::create_dir_all(folder).unwrap();
    // This takes minutes, so a second try keeps what the first made.
    if !folder.join("documents.json.gz").exists() {
        samples::store(folder);
    }
    // `open-war` sets no battles.
    let wanted = |name: &&str| *name != "open-war";
    for rulebook in BUILT_IN.map(|(name, _)| name).into_iter().filter(wanted).chain(EXAMPLES_KEPT) {
        while !desk.march_to_battle(id, rulebook).await {
            desk.service.erase(CampaignId(id)).await.unwrap();
            id += 1;
        }
        let export = desk.press(id, ORGANISER, Action::ExportAll).await.unwrap().remove(0).file.unwrap();
        std::fs::write(folder.join(format!("{rulebook}.json")), export.text).unwrap();
        id += 1;
    }
    back_up(&url(scratch.path()), &folder.join(DATABASE)).await.unwrap();
}

async fn opens_and_plays_on(release: &Path) {
    let scratch = tempfile::tempdir().unwrap();
    std::fs::copy(release.join(DATABASE), scratch.path().join(DATABASE)).unwrap();
    let desk = Desk::open(scratch.path()).await;
    let campaigns: Vec<(i64, String)> = query_as("SELECT id, name FROM campaigns").fetch_all(&desk.rows).await.unwrap();
    let confirms = desk.deliver().await;
    let undelivered: i64 = query_scalar("SELECT count(*) FROM outbox").fetch_one(&desk.rows).await.unwrap();
    assert!(campaigns.len() >= 11 && undelivered == 0, "{campaigns:?}, with {undelivered} messages unread");
    for (moved, (id, rulebook)) in (campaigns.last().unwrap().0 + 1..).zip(&campaigns) {
        let (id, turn) = (*id, desk.turn(*id).await);
        let confirm = *confirms.iter().find(|it| it.campaign.0 == id).expect(rulebook);
        desk.answer(id, PLAYER + u64::from(confirm.realm.unwrap().0), Request::Press(confirm, None)).await.unwrap();
        let senders = query_scalar::<_, u8>("SELECT sender FROM letters WHERE campaign = ?").bind(id);
        for sender in senders.fetch_all(&desk.rows).await.unwrap() {
            assert!(desk.run(id, PLAYER + u64::from(sender), Command::Inbox { with: None }).await.contains(LETTER));
        }
        desk.finish_turn(id).await;
        assert!(desk.run(id, PLAYER, Command::Log { turn: Some(1) }).await.contains("Your report"), "{rulebook}");
        let log = desk.run(id, PLAYER, Command::Log { turn: Some(turn.into()) }).await;
        assert!(log.lines().any(|line| line.contains("victory for") && !line.contains("quick battle")), "{log}");

        let export = std::fs::read_to_string(release.join(format!("{rulebook}.json"))).unwrap();
        assert!(matches!(verify(&export), Ok(Verification::Sound { rolls: 1.., .. })), "{rulebook}");
        let file = Upload { name: "campaign.json".into(), bytes: export.into() };
        desk.answer(moved, ORGANISER, Request::Import(file)).await.unwrap();
        for seat in 0..PLAYERS {
            desk.press(moved, PLAYER + seat, Action::TakeSeat).await.unwrap();
        }
        assert_eq!(desk.turn(moved).await, turn);
        assert!(desk.run(moved, ORGANISER, Command::Battles).await.contains("Battle"), "{rulebook}");
        desk.run(moved, ORGANISER, Command::Gm(Tool::Resume)).await;
        desk.finish_turn(moved).await;
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn every_release_opens_and_plays_on() {
    let releases = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/released");
    let this = releases.join(env!("CARGO_PKG_VERSION"));
    if std::env::var_os("WARCOUNCIL_RELEASE").is_some() && !this.join(DATABASE).exists() {
        store_this_release(&this).await;
    }
    assert!(this.exists(), "this version has no files yet; run `WARCOUNCIL_RELEASE=1 cargo test released`");
    for release in releases.read_dir().unwrap().map(|it| it.unwrap().path()).filter(|it| *it != harvested("")) {
        opens_and_plays_on(&release).await;
    }
}
