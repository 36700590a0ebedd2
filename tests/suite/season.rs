//! A club's whole season through the real bot. The players here read their messages and tap, so the test outlives a
//! change of dice or rules. What they did is kept as a transcript for `warcouncil practice`: `RECORD=1` rewrites it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use chrono::{DateTime, TimeDelta, Utc};
use warcouncil::internals::bot::Bot;
use warcouncil::internals::practice::stand_in::Seen;
use warcouncil::internals::practice::{Reader, Stage};

const TRANSCRIPT: &str = "tests/play/season.play";
const FOUNDERS: [(&str, &str); 6] = [
    ("olive", "Olivet"),
    ("red", "Redmarch"),
    ("blue", "Bluewater"),
    ("green", "Greenhold"),
    ("gold", "Goldvale"),
    ("pink", "Pinkfell"),
];
const SKIPPED_WEEK: i64 = 10;
const MOST_TAPS: u32 = 12;
/// What a player is sent in a usual turn.
const MOST_MESSAGES: usize = 4;
const MOST_WORDS: usize = 250;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mishap {
    Postponed,
    Disputed,
    Wrong,
}

struct Season {
    /// Those still to come, last first, each with the week from which it befalls the first game that it can.
    mishaps: Vec<(i64, Mishap)>,
    stage: Stage<Bot>,
    reader: Reader,
    lines: Vec<String>,
    /// Who is playing this week, and which realm.
    active: BTreeMap<&'static str, &'static str>,
    /// The revision up to which each has read, and their taps this week.
    read: BTreeMap<&'static str, u64>,
    taps: BTreeMap<String, u32>,
    /// This week's briefs, by reader.
    briefs: BTreeMap<&'static str, Seen>,
    /// The messages that were posted as replies to someone's own tap.
    replies: BTreeSet<u64>,
}

impl Drop for Season {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("To see it, give this to `warcouncil practice`:\n{}", self.lines.join("\n"));
        }
    }
}

impl Season {
    /// Plays steps, one on each line.
    async fn play(&mut self, steps: &str) {
        for line in steps.lines().map(str::trim) {
            self.lines.push(line.into());
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            if let Some((who, action)) = line.split_once(": ").filter(|(who, _)| !who.contains(' ')) {
                // A menu is opened, and then picked from.
                *self.taps.entry(who.into()).or_default() += if action.starts_with("pick") { 2 } else { 1 };
            }
            let step = self.reader.read(line).unwrap_or_else(|why| panic!("{line}: {why}"));
            let revision = self.stage.discord.revision();
            if let Err(failure) = self.stage.perform(&step).await {
                let reply = self.stage.reply.as_ref().map(|reply| reply.text()).unwrap_or_default();
                panic!("{failure}\nThe last reply was:\n{reply}");
            }
            let replies = self.stage.reply.iter().flat_map(|reply| self.stage.discord.refresh(reply).messages);
            self.replies.extend(replies.filter(|it| it.posted_at_revision > revision).map(|it| it.id));
        }
    }

    async fn wait_until(&mut self, moment: DateTime<Utc>) {
        let minutes = (moment - self.stage.clock.now()).num_minutes();
        assert!(minutes > 0, "{moment} has passed");
        self.play(&format!("wait {minutes} minutes")).await;
    }

    /// An organiser's override, which everyone must hear of.
    async fn overrides(&mut self, command: &str, announced: &str) {
        self.play(&format!("olive in general: {command}\n>! 🚫\nred sees 🛠️\nred sees {announced}")).await;
    }

    /// An organiser's mistake, which must be refused with its reason and change nothing.
    async fn slips(&mut self, command: &str, reason: &str) {
        self.play("red: /realm").await;
        let before = self.whole_reply();
        self.play(&format!(
            "olive in general: {command}\nreply is private\n> 🚫\n> {reason}\nred sees no 🛠️\nred: /realm"
        ))
        .await;
        assert_eq!(self.whole_reply(), before);
        *self.taps.get_mut("red").unwrap() -= 2;
    }

    /// With any part of it that followed the first.
    fn whole_reply(&self) -> String {
        self.stage.discord.refresh(self.stage.reply.as_ref().unwrap()).text()
    }

    /// A player's private messages since they last looked. Blue's DMs are closed, so blue looks in from the server.
    async fn news(&mut self, who: &'static str) -> Vec<Seen> {
        let seen = self.read.insert(who, self.stage.discord.revision()).unwrap_or_default();
        let mut news = self.stage.discord.person(who).unwrap().sees_since(seen);
        let owed = |message: &Seen| {
            message.public && (message.pinged.iter().any(|it| it == who) || message.contains("[My realm]"))
        };
        if who == "blue" && news.iter().any(owed) {
            self.play("blue: press My realm\nreply is private").await;
            self.read.insert(who, self.stage.discord.revision());
            return self.stage.discord.refresh(self.stage.reply.as_ref().unwrap()).messages;
        }
        news.retain(|message| !message.public && !message.edited);
        news
    }

    /// Everyone answers whatever they are asked, until nobody is asked any more.
    async fn attend(&mut self) {
        loop {
            let before = self.lines.len();
            for who in self.active.keys().copied().collect::<Vec<_>>() {
                let mut asked = BTreeSet::new();
                for message in self.news(who).await.into_iter().rev() {
                    let question = message.text.lines().find_map(|line| line.strip_prefix("❓ "));
                    let choice = message.text.lines().find_map(|line| line.strip_prefix('[')?.split(']').next());
                    if let Some((question, choice)) =
                        question.zip(choice).filter(|(question, _)| asked.insert(question.to_string()))
                    {
                        self.play(&format!("{who}: press \"{choice}\" on \"{question}\"")).await;
                    } else if message.contains("[I won]") {
                        self.briefs.insert(who, message);
                    }
                }
            }
            if self.lines.len() == before {
                return;
            }
        }
    }

    async fn give_orders(&mut self) {
        self.attend().await;
        for who in self.active.keys().copied().collect::<Vec<_>>() {
            self.play(&format!(
                "{who}: press Suggest orders\n{who}: press Use these orders\n{who}: press Ready\n> You are ready"
            ))
            .await;
        }
    }

    /// This week's games, each with its players.
    fn games(&self) -> BTreeMap<u32, Vec<&'static str>> {
        let mut games = BTreeMap::<_, Vec<_>>::new();
        for (&who, brief) in &self.briefs {
            let number = brief.text.split("Battle ").nth(1).unwrap().split(':').next().unwrap();
            games.entry(number.parse().unwrap()).or_default().push(who);
        }
        games
    }

    /// For each turn of each player whose DMs are open, from one card to the next: how many messages the bot sent them
    /// unasked, and how many words those had.
    fn reading(&self) -> Vec<(usize, usize)> {
        let mut turns = Vec::new();
        for who in self.active.keys().filter(|&&who| who != "blue") {
            let (mut sent, mut own) = (self.stage.discord.person(who).unwrap().ever_saw(), Vec::new());
            sent.dedup_by_key(|message| message.id);
            for message in sent.iter().filter(|it| it.is_dm() && !self.replies.contains(&it.id)) {
                if message.contains("[Rules]") {
                    own.push((0, 0));
                }
                let words = message.text.lines().filter(|line| !line.starts_with('[')).flat_map(str::split_whitespace);
                if let Some(turn) = own.last_mut() {
                    *turn = (turn.0 + 1, turn.1 + words.filter(|word| word.contains(char::is_alphanumeric)).count());
                }
            }
            turns.extend(own);
        }
        turns
    }

    /// One player reports, and one from each other side confirms.
    async fn settle(&mut self, battle: u32, players: &[&'static str], result: &str) {
        let (reporter, others) = players.split_first().unwrap();
        self.play(&format!("{reporter}: press \"{result}\" on \"Battle {battle}:\"\n>! 🚫")).await;
        for who in others {
            if *who == "blue" {
                self.play("blue: press My realm").await;
            }
            let asked = self.stage.discord.person(who).unwrap().sees().into_iter().rev().take(4);
            if asked.into_iter().any(|it| it.contains("[Confirm]") && it.contains(&format!("Battle {battle} "))) {
                self.play(&format!("{who}: press Confirm on \"Battle {battle} \"")).await;
            }
        }
    }
}

fn london(week: i64, day: i64, hour: i64) -> DateTime<Utc> {
    let first_night: DateTime<Utc> = "2026-02-05T00:00:00Z".parse().unwrap();
    // The clocks go forward on the Sunday before the ninth night.
    first_night + TimeDelta::days((week - 1) * 7 + day) + TimeDelta::hours(hour - i64::from(week >= 9))
}

async fn set_up() -> Season {
    let stage = Stage::new("2026-01-05T12:00:00Z".parse().unwrap(), Path::new(""), false).await.unwrap();
    let (reader, lines, read, taps, briefs, replies) = Default::default();
    let mut season = Season {
        mishaps: vec![(6, Mishap::Wrong), (3, Mishap::Disputed), (2, Mishap::Postponed)],
        stage,
        reader,
        lines,
        active: FOUNDERS.into(),
        read,
        taps,
        briefs,
        replies,
    };
    season
        .play(
            "# Seven players meet on Thursdays for twelve weeks. Recorded by tests/suite/season.rs.
            server club olive red blue green gold pink teal gwen
            blue closes dms
            wait 25 days
            olive in general: /campaign create name:Thursday War
            olive: press Set up a club season
            olive: pick Thursday
            olive: pick Europe/London
            olive: pick \"1,000 points\"
            olive: pick \"12 weeks\"
            > Thu 5 Feb: turn 1
            > Thu 23 Apr: turn 12, the last",
        )
        .await;
    for (who, realm) in FOUNDERS {
        season.play(&format!("{who}: press Join\n{who}: fill Realm:{realm}")).await;
    }
    season
        .play("olive: press Start\nred sees Maps and reports come by DM, because\nblue sees I cannot send you DMs")
        .await;
    season
}

/// What happens, out of the ordinary, while a week's orders are open.
async fn before_the_orders(season: &mut Season, week: i64) {
    match week {
        1 => {
            season.slips("/gm rewind", "rewind too far").await;
            season.slips("/gm view", "You play in this campaign").await;
            season.play("red: /diplomacy send to:goldvale message:We strike Olivet at dawn").await;
        }
        3 => {
            season.overrides("/gm admit user:teal realm:Tealmoor", "Tealmoor joins the campaign").await;
            season.play("teal sees You rule").await;
            season.active.insert("teal", "Tealmoor");
        }
        4 => drop(season.active.remove("green")),
        6 => {
            season.play("gold: /campaign away turns:1\nred sees Goldvale is away for 1 turn").await;
            season.play("olive sees once Greenhold missed turn 4\nolive sees once Greenhold missed two turns").await;
            season.active.remove("gold");
        }
        7 => {
            season.slips("/campaign handover to:gwen realm:Greenhole", "Did you mean Greenhold?").await;
            season.overrides("/campaign handover to:gwen realm:Greenhold", "handed Greenhold over to @gwen").await;
            season.play("gwen sees You rule\ngreen: /realm\n> 🚫").await;
            season.active.extend([("gwen", "Greenhold"), ("gold", "Goldvale")]);
        }
        8 => {
            season.play("olive in general: complete /gm edit owner territory:").await;
            let sea = season.stage.reply.as_ref().unwrap().choices[0].1.clone();
            season.slips(&format!("/gm edit owner territory:{sea} owner:Olivet reason:a slip"), "Nobody can own").await;
            season.slips("/gm edit remove realm:Redmarch force:1 reason:prying", "could tell you a secret").await;
            season
                .overrides(
                    "/gm edit points realm:Olivet force:1 points:5000 reason:a typing slip",
                    "changed a force of Olivet",
                )
                .await;
            season
                .play("olive in general: /gm rewind\n> the edit that changed a force of Olivet\nolive: press Rewind")
                .await;
            season.play("red sees rewound the campaign\nolive: /realm\n>! 5,000").await;
            season.overrides("/gm skip date:9 April", "skipped the club night of Thursday 9 April 2026").await;
        }
        9 => {
            season
                .play("red: /campaign status\n> Monday 30 March 2026 18:00 UTC\n> Thu 23 Apr: turn 11, the last")
                .await
        }
        _ => {}
    }
}

/// The night's games. One without the organiser or Blue has the week's mishap, if there is one.
async fn club_night(season: &mut Season, week: i64) {
    let mut games = season.games();
    let is_plain =
        |players: &Vec<&str>| players.len() == 2 && !players.contains(&"olive") && !players.contains(&"blue");
    let own_side = |who: &str| !season.briefs[who].contains("Your side");
    let plain = games.iter().find(|(_, players)| is_plain(players) && players.iter().all(|who| own_side(who)));
    let mishap = plain
        .map(|(&battle, players)| (battle, players[0], players[1]))
        .filter(|_| season.mishaps.last().is_some_and(|&(from, _)| from <= week));
    let kind = mishap.and_then(|_| season.mishaps.pop()).map(|(_, kind)| kind);
    if let Some((battle, one, other)) = mishap {
        games.remove(&battle);
        let on = format!("on \"Battle {battle}:\"");
        match kind {
            Some(Mishap::Postponed) => {
                season
                    .play(&format!("{one}: press Can't play? {on}\n{one}: press Postpone\n{other}: press Agree to postpone\nred sees is postponed"))
                    .await
            }
            Some(Mishap::Disputed) => {
                season.play(&format!("{one}: press I won {on}\n{other}: press Dispute\nolive sees is disputed")).await;
                season.play("olive: press A draw\nred sees 🛠️\nred sees ruled that").await;
            }
            _ => season.settle(battle, &[one, other], "I won").await,
        }
    }
    for (index, (battle, players)) in games.into_iter().enumerate() {
        let two_sided = season.briefs[players[0]].contains("[I lost]");
        season
            .settle(battle, &players, if two_sided && (index as i64 + week) % 2 == 0 { "I lost" } else { "I won" })
            .await;
    }
    season.attend().await;
    if let Some((battle, _, winner)) = mishap.filter(|_| kind == Some(Mishap::Wrong)) {
        let realm = season.active[winner];
        season.slips(&format!("/gm result battle:{battle} winner:Nobodia"), "There is no side").await;
        season
            .overrides(&format!("/gm result battle:{battle} winner:{realm}"), &format!("a victory for {realm}"))
            .await;
        season.attend().await;
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_season_reaches_its_last_night() {
    let (mut season, mut ordinary_weeks) = (set_up().await, 0);
    for week in (1..=12).filter(|&week| week != SKIPPED_WEEK) {
        season.play(&format!("\n# Week {week}")).await;
        let (first_line, mishaps) = (season.lines.len(), season.mishaps.len());
        season.taps.clear();
        before_the_orders(&mut season, week).await;
        season.give_orders().await;
        season.briefs.clear();
        season.wait_until(london(week, -3, 19)).await;
        season.play("red sees turn").await;
        season.attend().await;
        // Whoever has vanished lets their questions run out.
        season.wait_until(london(week, 0, 19)).await;
        season.attend().await;
        assert_eq!(Vec::from_iter(season.briefs.keys()), Vec::from_iter(season.active.keys()), "games in week {week}");
        assert!(
            season.briefs.values().all(|brief| brief.content.len() < 1100),
            "a brief outgrew a phone in week {week}"
        );
        season.wait_until(london(week, 0, 22)).await;
        season.play("red sees Who won?").await;
        club_night(&mut season, week).await;
        if [5, 11, 12].contains(&week) && season.mishaps.len() == mishaps {
            ordinary_weeks += 1;
            assert!(season.lines[first_line..].iter().all(|line| !line.contains(": /") && !line.contains(": fill")));
            assert!(season.taps.values().all(|&taps| taps <= MOST_TAPS), "week {week}: {:?}", season.taps);
        }
        if week < 12 {
            season.wait_until(london(week, 1, 20)).await;
        }
    }
    assert!(season.mishaps.is_empty() && ordinary_weeks >= 2, "{:?}", season.mishaps);
    assert!(season.stage.clock.now() < london(12, 1, 0));
    season.play("\n# The end\ngreen sees once wins the campaign\nred: /campaign status\n> Turn 11 of 11 · over").await;
    season.play("olive never saw We strike Olivet").await;
    for seen in season.stage.discord.person("olive").unwrap().ever_saw() {
        let private =
            ["You rule", "Your orders", "Your report", "You field", "Banner"].iter().any(|words| seen.contains(words));
        assert!(!private || seen.readers == ["olive"], "the organiser saw:\n{}", seen.text);
    }
    let reading = season.reading();
    let light = reading.iter().filter(|turn| turn.0 <= MOST_MESSAGES && turn.1 <= MOST_WORDS).count();
    println!("{light} of {} turns were light reading: {reading:?}", reading.len());
    assert!(reading.len() >= 50 && light * 3 > reading.len() * 2);
    let seen = season.stage.discord.person("red").unwrap().sees();
    let gazettes = seen.iter().filter(|it| it.public && it.contains(" report\n## "));
    let headlines: BTreeSet<_> = gazettes.filter_map(|gazette| gazette.text.lines().nth(1)).collect();
    assert!(headlines.len() >= 10, "{headlines:?}");
    assert!(seen.iter().any(|message| message.content.contains("</realm:")), "no command is a mention");
    let everyone = season.stage.discord.people();
    let shown: String = everyone.iter().flat_map(|it| it.ever_saw()).map(|seen| seen.text + "\n").collect();
    crate::absences::assert_can_fail(&season.lines.join("\n"), &shown);
    season.stage.stop_bot().await.unwrap();

    let (path, played) = (Path::new(env!("CARGO_MANIFEST_DIR")).join(TRANSCRIPT), season.lines.join("\n") + "\n");
    if std::env::var_os("RECORD").is_some() {
        std::fs::write(&path, &played).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == played, "{TRANSCRIPT} is out of date; run with RECORD=1");
}
