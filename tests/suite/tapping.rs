//! Players who have read nothing, and tap whatever they are shown, through the real bot.

use std::collections::BTreeMap;
use std::panic::AssertUnwindSafe;

use chrono::DateTime;
use futures_util::FutureExt;
use warcouncil::internals::bot::Bot;
use warcouncil::internals::campaign::calendar::clock::Clock;
use warcouncil::internals::engine::rulebook::{BUILT_IN, Fog};
use warcouncil::internals::practice::stand_in::{Person, Refused, Reply, Seen, StandIn, TOKEN};
use warcouncil::internals::settings::Settings;

use crate::games::series::Whim;

const PLAYERS: [&str; 3] = ["red", "blue", "green"];
const TURNS: u32 = 4;
/// What a refusal, and so also a fault of the bot's own, begins with.
const REFUSAL: &str = "🚫";
/// Every letter says this.
const LETTER: &str = "Meet me at the ford";
/// Words that are only ever for one realm.
const PRIVATE: [&str; 7] = [LETTER, "1st Banner", "2nd Banner", "1st Fleet", "Your ", "You rule", "allied"];
const NONSENSE: [&str; 6] = [
    "/orders move force:the big one to:north",
    "/orders write text:attack!!; ; 9 move 9",
    "/battle report battle:-1 winner:zzz",
    "/diplomacy ally with:**@everyone**",
    "/roll table:99999999999d0",
    "/log turn:-7",
];

/// A button or a menu's entry, with a text that tells its message or its menu from others.
#[derive(Clone)]
enum Tap {
    Press(String, String),
    Pick(String, String),
}

/// Reads the controls off the foot of a message.
fn taps(message: &Seen) -> Vec<Tap> {
    let (mut taps, mut menu) = (Vec::new(), "");
    let lines = Vec::from_iter(message.text.lines());
    let (words, controls) = lines.split_at(message.content.lines().count());
    let telling = words.iter().max_by_key(|line| line.len()).unwrap_or(&"");
    for line in controls {
        if let Some(entry) = line.strip_prefix("  ( ) ") {
            // An entry's note is in brackets, and so is a hex's grid reference, which is part of its label.
            let is_reference = |rest: &str| {
                rest.split(')').next().unwrap().chars().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit())
            };
            let note = entry.match_indices(" (").map(|(at, _)| at).find(|&at| !is_reference(&entry[at + 2..]));
            taps.push(Tap::Pick(entry[..note.unwrap_or(entry.len())].into(), menu.into()));
        } else if let Some(prompt) = line.strip_suffix(" v]") {
            menu = &prompt[1..];
        } else {
            let labels = line[1..line.len() - 1].split("] [");
            taps.extend(labels.map(|label| Tap::Press(label.into(), telling.to_string())));
        }
    }
    taps
}

struct Club {
    discord: StandIn,
    bot: Bot,
    clock: Clock,
    whim: Whim,
    /// The steps so far, as a transcript.
    steps: Vec<String>,
    /// The revision up to which each player has read.
    read: BTreeMap<String, u64>,
    /// The revision before the last step.
    before: u64,
}

impl Drop for Club {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("To see it, give this to `warcouncil practice`:\n{}", self.steps.join("\n"));
        }
    }
}

impl Club {
    async fn new(seed: u64, database: &std::path::Path) -> Self {
        let clock = Clock::manual("2026-01-05T12:00:00Z".parse::<DateTime<_>>().unwrap());
        let discord = StandIn::start(clock.clone()).await.unwrap();
        discord.add_server("club", "olive", &PLAYERS);
        let settings = Settings::for_stand_in(TOKEN, &format!("sqlite://{}", database.display()), &discord.url());
        let settings = Settings { blank_maps: true, ..settings };
        let bot = Bot::start(settings, clock.clone(), Some(seed)).await.unwrap();
        let steps = vec![format!("seed {seed}"), format!("server club olive {}", PLAYERS.join(" "))];
        Self { discord, bot, clock, whim: Whim::new(&format!("tapping {seed}")), steps, read: [].into(), before: 0 }
    }

    async fn step(&mut self, line: String, act: impl Future<Output = Result<Reply, Refused>>) -> Reply {
        self.steps.push(line);
        self.before = self.discord.revision();
        let reply = act.await.unwrap();
        self.settle().await;
        self.discord.refresh(&reply)
    }

    async fn settle(&self) {
        self.bot.settle().await.unwrap();
        assert_eq!(self.discord.take_violations().first().map(ToString::to_string), None);
        for message in self.discord.messages_since(self.before) {
            let is_private = PRIVATE.iter().any(|words| message.contains(words));
            // The server's owner reads every channel, and so does not play.
            let players = message.readers.iter().filter(|reader| *reader != "olive").count();
            assert!(!is_private || players <= 1, "{players} players can read:\n{}", message.text);
            assert!(!message.contains("went wrong") && !message.contains("A fault"), "{}", message.text);
        }
    }

    async fn run(&mut self, who: &Person, line: &str) -> Reply {
        self.step(format!("{} in general: {line}", who.name()), who.run(who.channel("general").unwrap(), line)).await
    }

    /// Fills in the form too, if one opens.
    async fn tap(&mut self, who: &Person, tap: Tap) -> Reply {
        let name = who.name();
        let line = |verb, label: &str, on: &str| format!("{name}: {verb} \"{label}\" on \"{on}\"");
        let mut reply = match &tap {
            Tap::Press(label, on) => self.step(line("press", label, on), who.press(label, Some(on))).await,
            Tap::Pick(label, on) => self.step(line("pick", label, on), who.pick(label, Some(on))).await,
        };
        if let Some(field) = reply.modal.as_ref().and_then(|form| form.lines().nth(1)) {
            let text = match field.split([' ', ':', ',']).next().unwrap() {
                "Realm" => format!("Realm:{name}land"),
                "Letter" if reply.modal.iter().any(|form| form.to_lowercase().contains("everyone")) => {
                    "Letter:Hear this, all".into()
                }
                "Letter" => format!("Letter:{LETTER}"),
                _ => return reply,
            };
            reply = self.step(format!("{name}: fill {text}"), who.fill(&text)).await;
        }
        // Taps by chance can reach the limit on changing a report, which no button shows.
        let is_refused = reply.contains(REFUSAL) && !reply.contains("reported too often");
        assert!(!is_refused, "what was offered is refused:\n{}", reply.text());
        assert!(reply.is_private() || !reply.messages.iter().any(|it| it.public));
        reply
    }

    async fn press(&mut self, who: &Person, label: &str) -> Reply {
        self.tap(who, Tap::Press(label.into(), label.into())).await
    }

    /// Opens the realm's page, and follows a trail of taps from there.
    async fn visit(&mut self, who: &Person) {
        if self.whim.one_in(6) {
            let line = self.whim.pick(&NONSENSE).unwrap();
            let reply = self.run(who, line).await;
            assert!(reply.is_private() && reply.contains(REFUSAL), "{}", reply.text());
        }
        let mut reply = self.press(who, "My realm").await;
        for _ in 0..4 {
            let offered = Vec::from_iter(reply.messages.iter().flat_map(taps));
            // Left to chance, too few taps would be orders for the realms ever to meet.
            let is_eager = |tap: &&Tap| {
                let (Tap::Press(label, _) | Tap::Pick(label, _)) = tap;
                ["Give orders", "Move", "Attack", "Use these"].iter().any(|start| label.starts_with(start))
            };
            let eager = Vec::from_iter(offered.iter().filter(is_eager).cloned());
            let among = if eager.is_empty() || self.whim.one_in(2) { offered } else { eager };
            let Some(tap) = self.whim.pick(&among) else { break };
            reply = self.tap(who, tap).await;
        }
        self.answer_news(who).await;
    }

    /// Whoever has just been sent something may tap it, while it is fresh.
    async fn answer_news(&mut self, except: &Person) {
        let who = self.discord.person(self.whim.pick(&PLAYERS).unwrap()).unwrap();
        let read = self.read.insert(who.name().into(), self.discord.revision()).unwrap_or(0);
        let news = who.sees_since(self.before.max(read));
        let offered = Vec::from_iter(news.iter().filter(|it| !it.ephemeral && !it.public).flat_map(taps));
        if let Some(tap) = self.whim.pick(&offered).filter(|_| who.id() != except.id() && !self.is_over()) {
            self.tap(&who, tap).await;
        }
    }

    async fn wait_for_the_deadline(&mut self) {
        self.steps.push("wait deadline".into());
        let due = self.bot.next_deadline().await.unwrap().expect("a running campaign has a deadline");
        while let Some(alarm) = self.bot.next_alarm().await.unwrap().filter(|&alarm| alarm <= due) {
            self.before = self.discord.revision();
            self.clock.set(alarm);
            self.settle().await;
        }
    }

    fn is_over(&self) -> bool {
        self.discord.messages_since(0).iter().any(|message| message.public && message.contains("[Export]"))
    }
}

/// Returns how many orders were picked.
async fn campaign(rulebook: &str, seed: u64) -> usize {
    let folder = tempfile::tempdir().unwrap();
    let mut club = Club::new(seed, &folder.path().join("club.db")).await;
    let (olive, players) = (club.discord.person("olive").unwrap(), PLAYERS.map(|it| club.discord.person(it).unwrap()));
    let (fog, reports) = (club.whim.pick(&Fog::ALL).unwrap().id(), club.whim.pick(&["channels", "dm"]).unwrap());
    let create = format!("/campaign create name:Tapped rulebook:{rulebook} turns:{TURNS} fog:{fog} reports:{reports}");
    club.run(&olive, &create).await;
    for player in &players {
        club.press(player, "Join").await;
    }
    club.press(&olive, "Add a computer").await;
    club.press(&olive, "Start").await;
    // A turn has its orders, its battles, and a few rounds of questions before and after them.
    for _ in 0..TURNS * 8 {
        for player in &players {
            if !club.whim.one_in(5) {
                club.visit(player).await;
            }
        }
        if club.is_over() {
            return club.steps.iter().filter(|step| step.contains(" on \"Order for ")).count();
        }
        club.wait_for_the_deadline().await;
        club.answer_news(&olive).await;
    }
    panic!("{rulebook} did not reach its last turn");
}

/// `GAME_SEEDS=50` plays so many campaigns of each rulebook, for a longer hunt.
#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn tapping_alone_plays_every_rulebook_to_its_end() {
    for round in 0..std::env::var("GAME_SEEDS").map_or(1, |times| times.parse().unwrap()) {
        let (mut orders, mut failed) = (0, Vec::new());
        for (seed, (rulebook, _)) in (round * 100..).zip(BUILT_IN) {
            match AssertUnwindSafe(campaign(rulebook, seed)).catch_unwind().await {
                Ok(picked) => orders += picked,
                Err(_) => failed.push(rulebook),
            }
        }
        assert!(failed.is_empty(), "these failed: {failed:?}");
        assert!(orders >= 3 * BUILT_IN.len(), "only {orders} orders were picked");
    }
}
