//! What players, organisers and the clock can do. A new feature adds its move here.

use chrono::TimeDelta;
use warcouncil::internals::campaign::diplomacy::DiplomacyCommand;
use warcouncil::internals::campaign::gm::edits::Change;
use warcouncil::internals::campaign::history::export::{Verification, verify};
use warcouncil::internals::campaign::request::{Command, CreateOptions, Guest, Request, Score, Tool, Upload};
use warcouncil::internals::campaign::stored::decode::decode;
use warcouncil::internals::campaign::stored::decode::encode;
use warcouncil::internals::engine::battle::{Battle, Margin, Verdict};
use warcouncil::internals::engine::map::Map;
use warcouncil::internals::engine::ruler::Temper;
use warcouncil::internals::engine::state::Phase;
use warcouncil::internals::engine::turn::Input;
use warcouncil::internals::present::campaign::diplomacy::DealAction;
use warcouncil::internals::present::campaign::games::GamesAction;
use warcouncil::internals::present::control::{Action, Control};
use warcouncil::internals::present::message::{Enclosure, Row, UserId};

use super::accounts::{Ledger, Step};
use super::club::{Club, FIRST, PEOPLE, UMPIRE, controls};

const SCHEDULES: [&str; 5] = ["every 7 days", "club night thursday 19:00", "sunday 20:00", "every 2 days", "manual"];
const SETTINGS: [(&str, &[&str]); 15] = [
    ("theme", &["fantasy", "planet", "stars", "city"]),
    ("few-questions", &["on", "off"]),
    ("waits", &["on", "off"]),
    ("second-chance", &["on", "off"]),
    ("points", &["4000, 5000, 6000"]),
    ("schedule", &SCHEDULES),
    ("end", &["3 weeks", "6 weeks", "none"]),
    ("turns", &["3", "5", "8"]),
    ("timezone", &["Europe/London", "Pacific/Auckland"]),
    ("raids", &["on", "off"]),
    ("press", &["public", "signed", "forged"]),
    ("meetings", &["first saturday 14:00", "every other friday 19:00", "off"]),
    ("league", &["on", "off"]),
    ("finale", &["on", "off"]),
    ("games-each", &["on", "off"]),
];

fn guest(user: u64) -> Guest {
    Guest { user: UserId(user), admin: false, bot: false }
}

impl Club {
    pub fn any<T: Clone>(&mut self, among: &[T]) -> T {
        self.whim.pick(among).unwrap()
    }

    fn players(&self) -> Vec<u64> {
        self.now.record().setup.seats.iter().flat_map(|seat| &seat.players).map(|user| user.0).collect()
    }

    pub fn any_player(&mut self) -> u64 {
        self.whim.pick(&self.players()).unwrap_or(FIRST)
    }

    pub fn any_realm(&mut self) -> String {
        let names = Vec::from_iter(self.now.record().setup.seats.iter().map(|seat| seat.name.clone()));
        self.any(&names)
    }

    pub async fn any_place(&mut self) -> String {
        let stored =
            sqlx::query_scalar("SELECT map FROM charters WHERE campaign = ? ORDER BY revision DESC").bind(self.id);
        let stored: String = stored.fetch_one(&self.rows).await.unwrap();
        let map: Map = decode(&stored).unwrap();
        map.territories[self.whim.below(map.territories.len())].name.clone()
    }

    pub fn any_battle(&mut self) -> Option<Battle> {
        let state = self.now.state();
        self.whim.pick(&Vec::from_iter(state.open_battles().chain(state.waiting_battles()).cloned()))
    }

    pub async fn found(&mut self, rulebook: &str) {
        let options = CreateOptions {
            name: "Together".into(),
            rulebook: Some(rulebook.into()),
            schedule: Some(self.any(&SCHEDULES).into()),
            turns: Some(self.any(&[3, 5, 8])),
            theme: self.any(&[None, None, Some("planet"), Some("stars"), Some("city")]).map(String::from),
            fog: Some(self.any(&["open", "scouted", "blind"]).into()),
            ..CreateOptions::default()
        };
        self.act("create", UMPIRE, Request::Create(options)).await.unwrap();
        for user in PEOPLE.take(self.any(&[2, 3, 4])) {
            self.run("join", user, Command::Join { realm: format!("Realm {user}"), wishes: Default::default() })
                .await
                .unwrap();
        }
        let count = Some(self.any(&[1, 1, 2]));
        self.run("join", UMPIRE, Command::Computers { temper: None, count }).await.ok();
        self.run("tool", UMPIRE, Command::Gm(Tool::Organiser(guest(FIRST)))).await.unwrap();
        self.choose_teams_and_side_games().await;
        // These bring battles from the first turn on.
        for name in ["quick-start", "raids"] {
            let value = Some(self.any(&["on", "on", "off"]).into());
            self.run("tool", UMPIRE, Command::Gm(Tool::Set { name: Some(name.into()), value })).await.ok();
        }
        while let Err(why) = self.run("start", UMPIRE, Command::Start).await {
            assert!(why.contains("to start, and there"), "{why}");
            self.run("join", UMPIRE, Command::Computers { temper: None, count: None }).await.unwrap();
        }
    }

    pub async fn make_a_move(&mut self) {
        let organiser = self.any(&[UMPIRE, UMPIRE, FIRST]);
        match self.whim.below(35) {
            0..=6 => self.play().await,
            33.. => self.use_the_desk(organiser).await,
            30..=32 => self.bargain().await,
            24..=29 => self.play_beside_the_turn(organiser).await,
            7..=9 => self.tap().await,
            10 => self.chatter().await,
            11 if self.whim.one_in(2) => self.chatter().await,
            11 => self.set_a_goal().await,
            12..=14 => self.pass_time().await,
            15 | 16 => self.resolve_and_perhaps_again(organiser).await,
            17 | 18 => self.give_a_result(organiser).await,
            19 => self.rewind(organiser).await,
            20 if self.whim.one_in(2) => self.export_and_import().await,
            _ => self.use_a_tool(organiser).await,
        }
    }

    /// Follows a trail of picks from the organiser's desk.
    async fn use_the_desk(&mut self, organiser: u64) {
        let mut reply = self.run("desk", organiser, Command::Manage).await;
        for _ in 0..4 {
            let menus = reply.iter().flatten().flat_map(|message| &message.rows).filter_map(|row| match row {
                Row::Menu(menu) if matches!(menu.control.action, Action::Desk(_)) => Some(menu),
                _ => None,
            });
            let picks =
                Vec::from_iter(menus.flat_map(|it| it.entries.iter().map(|one| (it.control, one.value.clone()))));
            let Some((control, value)) = self.whim.pick(&picks) else { break };
            reply = self.act("desk", organiser, Request::Press(control, Some(value))).await;
        }
    }

    async fn set_a_goal(&mut self) {
        let (to, user) = (self.any_place().await, self.any_player());
        self.run("goal", user, Command::Goal { force: "1".into(), to }).await.ok();
    }

    /// Does something that the phase asks for.
    async fn play(&mut self) {
        let asked = Vec::from_iter(self.now.state().open_decisions().map(|it| (it.id, it.choices.len())));
        if let Some((id, choices)) = self.whim.pick(&asked) {
            let (user, choice) =
                (self.now.record().setup.seat(id.realm).players.first().copied(), self.whim.below(choices));
            self.press("answer", user.map_or(FIRST, |user| user.0), Action::Answer(id.serial, choice as u8)).await.ok();
        } else if let Some(battle) =
            self.any_battle().filter(|_| self.now.state().phase() != Phase::Orders || self.whim.one_in(3))
        {
            self.fight(battle).await;
        } else {
            for user in self.players() {
                if !self.whim.one_in(4)
                    && self.press("orders", user, Action::Adopt(Temper::Aggressive)).await.is_ok()
                    && self.whim.one_in(2)
                {
                    self.press("ready", user, Action::Ready).await.ok();
                }
            }
        }
    }

    async fn fight(&mut self, battle: Battle) {
        let setup = &self.now.record().setup;
        let people = Vec::from_iter(battle.players().into_iter().flat_map(|it| setup.seat(it).players.clone()));
        let (id, side) = (battle.id, self.any(&battle.sides).realm);
        let won = Verdict::Won(side, self.any(&Margin::ALL));
        let report = Action::Report(id, self.any(&[won, won, Verdict::Draw]));
        let others =
            [Action::Postpone(id), Action::Dispute(id), Action::Quick(id), Action::Came(id), Action::Wanted(id)];
        let rare = self.any(&[Action::Concede(id, true), Action::Report(id, Verdict::Draw), Action::Postpone(id)]);
        for user in people {
            let other = self.any(&others);
            match self.any(&[
                Some(report),
                Some(report),
                Some(report),
                Some(report),
                Some(other),
                Some(other),
                Some(rare),
                None,
            ]) {
                Some(action @ Action::Report(..)) => drop(self.press("report", user.0, action).await),
                Some(action) => drop(self.press("unplayed", user.0, action).await),
                None => {}
            }
        }
    }

    /// Someone presses a control that they were shown, which may by now be stale.
    async fn tap(&mut self) {
        let shown = self
            .shown
            .iter()
            .filter(|(_, control, _)| control.campaign.0 == self.id && control.action != Action::ExportAll);
        if let Some((user, control, value)) = self.whim.pick(&Vec::from_iter(shown.cloned())) {
            self.act("tap", user, Request::Press(control, value)).await.ok();
        }
    }

    async fn chatter(&mut self) {
        let (user, with) = (self.any_player(), self.any_realm());
        let text = format!("Letter number {} ends here", self.now.letters.len());
        let (kind, command) = match self.whim.below(10) {
            0..=3 => {
                let (group, forged) = (format!("{with}, {}", self.any_realm()), self.any_realm());
                let to = self.any(&[&with, &with, &group, &group, "everyone", "umpire"]).into();
                let from = self.whim.one_in(8).then(|| self.any(&["nobody", &forged]).into());
                ("letter", Command::Letter { to, text, picture: None, from })
            }
            4 if self.whim.one_in(2) => ("treaty", Command::Break { with }),
            4 => ("treaty", Command::Ally { with }),
            5 => ("absence", Command::Away { turns: self.any(&[Some(1), None]) }),
            6 => ("absence", Command::Back),
            7 => ("story", Command::Story { text: Some("It was close.".into()), photo: None }),
            8 => ("name", Command::Rename { force: "1".into(), name: "Old Guard".into() }),
            _ => ("vote", Command::Vote { stop: true }),
        };
        self.run(kind, user, command).await.ok();
    }

    /// An offer, which is mostly accepted at once. Otherwise its buttons are left for anyone to tap.
    async fn bargain(&mut self) {
        let (user, with) = (self.any_player(), self.any_realm());
        let give = self.any(&[None, None, None, Some("passage"), Some("map, \"My word\"")]).map(String::from);
        let offer = DiplomacyCommand::Deal { with, give, get: None, until: None, public: None };
        let mut reply = self.run("offer", user, Command::Diplomacy(offer)).await;
        for taps_left in (0..4).rev() {
            let fits = |action| match action {
                Action::Deal(DealAction::Send(..)) => taps_left == 0,
                Action::Deal(DealAction::Give(_) | DealAction::Get(_) | DealAction::Public(..)) => taps_left > 0,
                _ => false,
            };
            let shown = reply.iter().flatten().flat_map(controls).filter(|(control, _)| fits(control.action));
            let Some((control, value)) = self.whim.pick(&Vec::from_iter(shown)) else { break };
            reply = self.act("offer", user, Request::Press(control, value)).await;
        }
        let accepts = |control: &Control| matches!(control.action, Action::Deal(DealAction::Accept(..)));
        let answer =
            self.shown.iter().rfind(|(_, control, _)| control.campaign.0 == self.id && accepts(control)).cloned();
        if let Some((user, control, _)) = answer.filter(|_| !self.whim.one_in(4)) {
            self.act("deal", user, Request::Press(control, None)).await.ok();
        }
    }

    async fn pass_time(&mut self) {
        let soon = self.service.clock.now() + TimeDelta::hours(self.any(&[1, 5, 30]));
        let deadline = self.service.next_deadline().await.unwrap().filter(|_| !self.whim.one_in(3));
        self.wait_until(deadline.unwrap_or(soon)).await;
    }

    /// A rewind and the same input give the same outcome.
    async fn resolve_and_perhaps_again(&mut self, organiser: u64) {
        let (orders, turn) = (self.now.state().phase() == Phase::Orders, self.now.turn());
        // Nothing before a change of team can be rewound.
        let orders = orders && self.now.record().setup.seats.iter().all(|seat| seat.team_change.is_none());
        // A report that a correction has put by comes back as the orders close, and is one more input the second time.
        let orders = orders && self.now.record().progress.replays.is_empty();
        let resolved = self.insist("resolve", organiser, Tool::Resolve).await.is_ok();
        // On the last turn it may only have asked for rulings on side games.
        let has_run = (self.now.turn(), self.now.state().phase()) != (turn, Phase::Orders);
        if resolved && orders && has_run && !self.now.is_over() && self.whim.one_in(2) {
            let outcome = self.now.state().clone();
            self.insist("rewind", UMPIRE, Tool::Rewind { shown: None, digest: None }).await.unwrap();
            assert_eq!((self.now.turn(), self.now.state().phase()), (turn, Phase::Orders));
            self.insist("again", UMPIRE, Tool::Resolve).await.unwrap();
            assert_same("playing the same orders again", &encode(&outcome), &encode(self.now.state()));
        }
    }

    async fn give_a_result(&mut self, organiser: u64) {
        let settled = self.now.steps.iter().rev().filter_map(|step| match step.1 {
            Some(Input::Report(id, _) | Input::Quick(id)) => Some(id),
            _ => None,
        });
        let settled = self.whim.pick(&Vec::from_iter(settled.take(3))).map(|id| ("correction", id));
        let open = self.any_battle().map(|battle| ("ruling", battle.id));
        let Some((kind, id)) = self.whim.pick(&Vec::from_iter(settled.into_iter().chain(open))) else { return };
        let epoch = self.now.record().setup.epoch;
        for winner in [self.any_realm(), self.any_realm(), "draw".into()] {
            let score = Score {
                battle: id.0.to_string(),
                winner,
                margin: Some(self.any(&Margin::ALL).id().into()),
                score: None,
            };
            if self.run(kind, organiser, Command::Gm(Tool::Result(score))).await.is_ok() {
                return assert_eq!(self.now.record().setup.epoch != epoch, kind == "correction");
            }
        }
    }

    async fn rewind(&mut self, organiser: u64) {
        let preview = self.run("tool", organiser, Command::Gm(Tool::Rewind { shown: None, digest: None })).await;
        let steps = Vec::from_iter(preview.iter().flatten().flat_map(controls).map(|(_, step)| step));
        if let Some(step) = self.whim.pick(&steps) {
            let shown = step.map(|id| id.parse().unwrap());
            self.insist("rewind", organiser, Tool::Rewind { shown, digest: None }).await.ok();
        }
    }

    async fn use_a_tool(&mut self, organiser: u64) {
        let (realm, person, reason) = (self.any_realm(), self.any(&Vec::from_iter(PEOPLE)), "a prize".to_string());
        let (setting, values) = self.any(&SETTINGS);
        let tool = match self.whim.below(14) {
            _ if self.now.record().setup.timetable.is_paused() && self.whim.one_in(2) => Tool::Resume,
            0 => Tool::Pause { until: self.any(&[None, Some("in 9 days".into())]) },
            1 => Tool::Deadline { when: self.any(&["in 5 seconds", "in 2 hours", "in 9 days"]).into() },
            2 => Tool::Skip { date: None, to: None },
            3..=5 => Tool::Set { name: Some(setting.into()), value: Some(self.any(values).into()) },
            6 => Tool::Edit { change: Change::Points { realm, force: "1".into(), points: 4444 }, reason },
            7 => Tool::Edit { change: Change::Remove { realm, force: "2".into() }, reason },
            8 => Tool::Edit { change: Change::Purse { realm, amount: 77 }, reason },
            9 => Tool::Admit { guest: guest(person), realm: format!("Newland {person}"), wishes: Default::default() },
            10 => Tool::Option { name: Some("experience".into()), state: None },
            11 => {
                self.guild += 1;
                return drop(self.act("move", UMPIRE, Request::Move(Some("Together".into()))).await.unwrap());
            }
            _ => {
                let handover = Command::Handover { to: guest(person), realm: Some(realm), keep: self.whim.one_in(3) };
                return drop(self.run("handover", organiser, handover).await);
            }
        };
        self.run("tool", organiser, Command::Gm(tool)).await.ok();
    }

    /// What arrives is what left, and play goes on in the copy.
    async fn export_and_import(&mut self) {
        let file = self.press("export", UMPIRE, Action::ExportAll).await.unwrap().remove(0).file.unwrap();
        assert!(matches!(verify(&file.text), Ok(Verification::Sound { .. })));
        let (left, secret) = (self.now.travelling(), self.now.record().setup.seals.secret);
        (self.id, self.guild) = (self.id + 1, self.guild + 1);
        let upload = Upload { name: file.name, bytes: file.text.clone().into() };
        self.send(UMPIRE, Request::Import(upload)).await.unwrap();
        *self.accepted.entry("import").or_default() += 1;
        self.now = Ledger::read(&self.rows, self.id).await;
        for (arrived, left) in self.now.travelling().into_iter().zip(left) {
            assert_same("an import", &left, &arrived);
        }
        self.account_for(Step::Clock).await;
        if self.now.is_over() {
            return;
        }
        let [old, new] = [secret, self.now.record().setup.seals.secret].map(|it| serde_json::to_string(&it).unwrap());
        assert!(old != new && !file.text.contains(&old) && !file.text.contains(&new), "the file foretells dice");
        for user in self.now.record().setup.seats.iter().flat_map(|seat| seat.holders()).collect::<Vec<_>>() {
            self.press("seat", user.0, Action::TakeSeat).await.unwrap();
        }
        self.run("tool", UMPIRE, Command::Gm(Tool::Organiser(guest(FIRST)))).await.unwrap();
        self.run("tool", UMPIRE, Command::Gm(Tool::Resume)).await.unwrap();
    }

    /// Whatever state the campaign is in, it can be ended, read and moved.
    pub async fn finish(&mut self) {
        for _ in 0..3 {
            let fixtures = self.now.record().progress.fixtures.iter().filter(|_| !self.now.is_over());
            for id in Vec::from_iter(fixtures.filter(|it| it.1.is_disputed()).map(|it| *it.0)) {
                let ruled = self.press("ruling", UMPIRE, Action::Judge(id, Verdict::Draw)).await;
                assert!(ruled.as_ref().err().is_none_or(|why| why.contains("opens again")), "{:?}", ruled.err());
            }
            let reported = self.now.record().setup.side_games.open.iter().filter(|(_, game)| game.needs_ruling());
            for (serial, revision) in Vec::from_iter(reported.map(|(&serial, game)| (serial, game.revision))) {
                for organiser in [UMPIRE, FIRST] {
                    self.press("ruling", organiser, GamesAction::Rule(serial, revision, None).into()).await.ok();
                }
            }
            if self.now.is_over() {
                break;
            }
            // A try may only put unconfirmed side games, or a dispute that comes up again, to the organisers.
            self.run("end", UMPIRE, Command::Gm(Tool::End { name: "Together".into() })).await.unwrap();
        }
        assert_eq!(self.now.state().phase(), Phase::Over);
        let chronicle = Enclosure::Chronicle(warcouncil::internals::present::control::CampaignId(self.id));
        let page = self.service.enclosure(chronicle, false).await.unwrap().unwrap();
        assert!(String::from_utf8(page.bytes).unwrap().contains("Realm 10"));
        self.export_and_import().await;
    }
}

/// Shows only where two long documents first differ.
fn assert_same(deed: &str, before: &str, after: &str) {
    let from = after.bytes().zip(before.bytes()).take_while(|(a, b)| a == b).count().saturating_sub(80);
    let near = |text: &str| String::from_utf8_lossy(&text.as_bytes()[from..text.len().min(from + 300)]).into_owned();
    assert!(before == after, "{deed} changed\n{}\nto\n{}", near(before), near(after));
}
