//! Teams, side games, scores, awards and story events among everything else, and what must hold of them.

use warcouncil::internals::campaign::games::LoggedGame;
use warcouncil::internals::campaign::games::events::EventOptions;
use warcouncil::internals::campaign::post::mail::Address;
use warcouncil::internals::campaign::request::{Command, Request, Score, Tool};
use warcouncil::internals::campaign::teams::Wishes;
use warcouncil::internals::engine::games::GameResult;
use warcouncil::internals::present::campaign::games::GamesAction;
use warcouncil::internals::present::campaign::teams::TeamAction;
use warcouncil::internals::present::control::{CampaignId, Control};
use warcouncil::internals::present::message::{Message, UserId};

use super::accounts::Ledger;
use super::club::{Club, UMPIRE};

const TEAMS: [&str; 2] = ["Crown", "Rebels"];
const PLAN: &str = "The plan of team ";

impl Club {
    /// In the lobby. Half the campaigns have teams.
    pub async fn choose_teams_and_side_games(&mut self) {
        let teams = self.any(&["Crown, Rebels", "none"]);
        let set =
            |name: &str, value: &str| Command::Gm(Tool::Set { name: Some(name.into()), value: Some(value.into()) });
        for (name, value) in [("teams", teams), ("side-games", "2"), ("tie-break", "difference")] {
            self.run("tool", UMPIRE, set(name, value)).await.unwrap();
        }
        // It is refused where fog hides forces.
        self.run("tool", UMPIRE, set("side-game-places", "any")).await.ok();
    }

    pub async fn play_beside_the_turn(&mut self, organiser: u64) {
        let (user, realm) = (self.any_player(), self.any_realm());
        match self.whim.below(12) {
            0..=4 => self.side_game(user, realm).await,
            5 => {
                let award = Tool::Award { to: realm, points: self.any(&[-2, 1, 3]), reason: "Painting".into() };
                self.run("award", organiser, Command::Gm(award)).await.ok();
            }
            6 => {
                let turn = Some(i64::from(self.now.turn()) + self.any(&[0, 1, 2]));
                let event = EventOptions { text: "A storm".into(), turn, prize: Some(1), ..EventOptions::default() };
                self.run("event", organiser, Command::Gm(Tool::Event(event))).await.ok();
            }
            7 => {
                let games = self.now.state().games.log.iter().rev().filter(|game| !game.kind.is_scheduled());
                let Some(number) = self.whim.pick(&Vec::from_iter(games.take(2).map(|game| game.number.0))) else {
                    return;
                };
                let winner = self.any(&["draw", "void"]).into();
                let result = Score { battle: number.to_string(), winner, margin: None, score: None };
                self.run("game correction", organiser, Command::Gm(Tool::Result(result))).await.ok();
            }
            8 => {
                let wishes = Wishes { team: Some(self.any(&TEAMS).into()), faction: Some("Orks".into()), colour: None };
                for (who, realm) in [(user, None), (UMPIRE, Some(format!("Realm {user}")))] {
                    self.run("team change", who, Command::Sides { realm, wishes: wishes.clone() }).await.ok();
                }
            }
            9 => {
                let Some(battle) = self.any_battle() else { return };
                let (battle, winner) = (battle.id.0.to_string(), realm);
                let report = Score { battle, winner, margin: None, score: Some("85-42".into()) };
                self.run("report", user, Command::Report(report)).await.ok();
            }
            _ => self.write_to_team(user).await,
        }
    }

    /// Logs a game or offers one, and has someone answer what is pending.
    async fn side_game(&mut self, user: u64, realm: String) {
        let opponent = if self.whim.one_in(5) { "guest".into() } else { realm };
        let (winner, score) = (self.any(&["me", "them"]).into(), self.any(&[None, Some("60-40".to_string())]));
        let place = if self.whim.one_in(3) { Some(self.any_place().await) } else { None };
        let command = match self.whim.one_in(3) {
            true => Command::Challenge { opponent, place },
            false => Command::LogGame(LoggedGame { opponent, winner, place, score, size: None }),
        };
        self.run("side game", user, command).await.ok();
        let setup = &self.now.record().setup;
        let pending = setup.side_games.open.iter().filter_map(|(&serial, game)| {
            let asked = game.claim.as_ref().map_or(Some(game.against), |claim| game.opponent_of(claim.reporter))?;
            Some((serial, game.revision, setup.seat(asked).players.first()?.0))
        });
        let Some((serial, revision, asked)) = self.whim.pick(&Vec::from_iter(pending)) else { return };
        let (confirm, won) = (GamesAction::Confirm(serial, revision), GamesAction::Result(serial, GameResult::Won));
        let answers = match revision {
            0 => vec![GamesAction::Accept(serial), won],
            _ => vec![self.any(&[confirm, confirm, confirm, GamesAction::Dispute(serial, revision)])],
        };
        for answer in answers {
            self.press("side game", asked, answer.into()).await.ok();
        }
    }

    async fn write_to_team(&mut self, user: u64) {
        let setup = &self.now.record().setup;
        let Some(team) = setup.realm_of(UserId(user)).and_then(|realm| setup.seat(realm).profile.team) else { return };
        let action = TeamAction::Write.into();
        let control = Control { campaign: CampaignId(self.id), epoch: setup.epoch, turn: 0, realm: None, action };
        self.act("team talk", user, Request::Press(control, Some(format!("{PLAN}{}.", team.0)))).await.ok();
    }
}

impl Ledger {
    /// A team's talk reaches its own realms alone, and no reported side game goes in silence.
    pub fn teams_keep_their_secrets_and_games(&self, before: &Self, posted: &[(Address, Message)], public: &str) {
        let (setup, world) = (&self.record().setup, &self.state().world);
        for (address, message) in posted.iter().filter(|(_, message)| message.text.contains(PLAN)) {
            assert_ne!(*address, Address::Public);
            for reader in self.readers(*address) {
                let team = world[setup.realm_of(UserId(reader)).unwrap()].team.unwrap();
                assert!(message.text.contains(&format!("{PLAN}{}.", team.0)), "{reader} read {}", message.text);
            }
        }
        for (realm, seat) in setup.seats().filter(|_| !self.is_over()) {
            assert_eq!(seat.profile, world[realm].profile());
        }
        let reported = before.record().setup.side_games.open.iter().filter(|(_, game)| game.claim.is_some());
        let gone = reported.filter(|(serial, _)| !setup.side_games.open.contains_key(serial)).count();
        let played = self.state().games.log.len().saturating_sub(before.state().games.log.len());
        let kept = |it: &Self| it.record().progress.replays.iter().filter(|replay| replay.stands_alone()).count();
        let played = played + kept(self).saturating_sub(kept(before));
        let withdrawn = posted.iter().filter(|(_, message)| message.text.contains("took back their report")).count();
        let named = ["never confirmed", "threw out the game"].map(|words| public.matches(words).count());
        assert!(gone <= played + withdrawn + named.iter().sum::<usize>(), "a reported side game is gone");
    }
}
