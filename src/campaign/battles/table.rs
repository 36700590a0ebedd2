//! Who is at each battle's table, and the briefs that they are sent.

use crate::campaign::post::revisions::brief_name;
use crate::campaign::request::{Answer, Refused, Reply, refuse};
use crate::campaign::stored::progress::{Claim, Fixture};
use crate::campaign::{Campaign, Viewer, lookups};
use crate::engine::battle::{Battle, Verdict};
use crate::engine::forecast::forecast;
use crate::engine::ids::{BattleId, RealmId};
use crate::engine::names::fold;
use crate::engine::turn::Refusal;
use crate::engine::view::{BattleView, View};
use crate::present::campaign::battles::BattleRefusal;
use crate::present::campaign::games::scores::show_score;
use crate::present::campaign::table::{self as words, Arrangements, Reported, TableRefusal};
use crate::present::message::{Message, UserId};
use crate::present::plain;
use crate::present::text::lines;

/// Someone who plays one side of one open battle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Player {
    pub battle: BattleId,
    /// The side, by its leader.
    pub side: RealmId,
    pub who: Who,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Who {
    Realm(RealmId),
    /// A volunteer, who need have no realm.
    StandIn(UserId),
}

/// The battles that can be given a result. One that has never had a table cannot.
pub fn unsettled(view: &View) -> impl Iterator<Item = &BattleView> {
    view.open_battles().chain(view.waiting.iter().filter(|battle| !view.club.board.awaits_table(battle.id)))
}

impl Campaign {
    /// A battle that is open, or that waits for a later round.
    pub fn unsettled(&self, id: BattleId) -> Option<&Battle> {
        let waiting = self.state.waiting_battles().filter(|battle| !self.state.awaits_table(battle.id));
        self.state.open_battles().chain(waiting).find(|battle| battle.id == id)
    }

    pub fn is_open(&self, id: BattleId) -> bool {
        self.state.open_battles().any(|battle| battle.id == id)
    }

    /// An unsettled battle as a realm, or the public, sees it.
    pub fn battle(&self, realm: Option<RealmId>, id: BattleId) -> Result<BattleView, Refused> {
        if self.unsettled(id).is_none() && self.progress.fixtures.get(&id).is_some_and(|it| it.is_reported()) {
            return Err(BattleRefusal::AboutToOpen(id).into());
        }
        Ok(unsettled(&self.viewer(realm).view).find(|battle| battle.id == id).ok_or(Refusal::NotOpen)?.clone())
    }

    pub fn fixture(&mut self, id: BattleId) -> &mut Fixture {
        self.progress.fixtures.entry(id).or_default()
    }

    pub fn claim(&self, id: BattleId) -> Option<&Claim> {
        self.progress.fixtures.get(&id)?.claim.as_ref()
    }

    /// The people who play an unsettled battle. The computer's realms have none.
    pub fn table(&self, id: BattleId) -> Vec<Player> {
        let Some(battle) = self.unsettled(id) else { return Vec::new() };
        let club = &self.state.club;
        let seated = club.board.tables.get(&id).cloned().unwrap_or_default().players(battle).into_iter();
        let fixture = self.progress.fixtures.get(&id);
        // Going away does not leave a game that was played to the other side's word. One that waits may have been.
        let has_played = |realm, side| {
            let was_there = |it: &Fixture| it.is_disputed() || it.said.contains_key(&side);
            (!self.is_open(id) || fixture.is_some_and(was_there)) && !self.setup.seat(realm).players.is_empty()
        };
        let is_here = |realm| !club.absent.contains(&realm) || self.is_played(realm);
        let realms = seated.filter(|&(realm, side)| is_here(realm) || has_played(realm, side));
        let realms = realms.map(|(realm, side)| (side, Who::Realm(realm)));
        let volunteers = fixture.into_iter().flat_map(|fixture| &fixture.stand_ins);
        let volunteers = volunteers.map(|(&side, &user)| (side, Who::StandIn(user)));
        realms.chain(volunteers).map(|(side, who)| Player { battle: id, side, who }).collect()
    }

    pub fn users(&self, who: Who) -> Vec<UserId> {
        match who {
            Who::Realm(realm) => self.setup.seat(realm).players.clone(),
            Who::StandIn(user) => vec![user],
        }
    }

    /// The caller's place at a battle that has no result yet, even if it waits for a later round.
    pub fn place(&self, user: UserId, id: BattleId) -> Result<Player, Refused> {
        self.running()?;
        self.unsettled(id).ok_or(Refusal::NotOpen)?;
        if self.has_result(id) {
            return refuse(BattleRefusal::ResultWaits(id));
        }
        let own = self.table(id).into_iter().filter(|player| self.users(player.who).contains(&user));
        let own = own.min_by_key(|player| self.setup.realm_of(user).map(Who::Realm) != Some(player.who));
        own.ok_or_else(|| BattleRefusal::NotPlaying.into())
    }

    /// A battle that waits can be reported, but nothing else can be done with it.
    pub fn in_play(&self, player: Player) -> Result<(), Refused> {
        if self.is_open(player.battle) { Ok(()) } else { refuse(BattleRefusal::Waiting(player.battle)) }
    }

    /// A realm's places at this turn's open battles.
    pub fn places(&self, realm: RealmId) -> Vec<Player> {
        let unplayed = self.state.open_battles().filter(|battle| !self.has_result(battle.id));
        let tables = unplayed.flat_map(|battle| self.table(battle.id));
        tables.filter(|player| player.who == Who::Realm(realm)).collect()
    }

    pub fn opponents(&self, player: Player) -> Vec<Player> {
        self.table(player.battle).into_iter().filter(|other| other.side != player.side).collect()
    }

    /// What a player knows, and their battle with what each result would lead to.
    pub fn at_table(&self, player: Player) -> Result<(Viewer<'_>, BattleView), Refused> {
        let (viewer, mut battle) = self.seen_from(player)?;
        if let Some(brief) = &mut battle.brief {
            brief.fates = forecast(&self.rules, &self.state, &viewer.view, battle.id);
        }
        Ok((viewer, battle))
    }

    /// The same with no forecast. A stand-in learns only what the table shows.
    pub fn seen_from(&self, player: Player) -> Result<(Viewer<'_>, BattleView), Refused> {
        let viewer = match player.who {
            Who::Realm(realm) => self.viewer(Some(realm)),
            Who::StandIn(_) => Viewer {
                view: View::standing_in(&self.rules, &self.state, player.battle, player.side),
                ..self.viewer(None)
            },
        };
        let battle = unsettled(&viewer.view).find(|battle| battle.id == player.battle).ok_or(Refusal::NotOpen)?.clone();
        Ok((viewer, battle))
    }

    pub fn tell_player(&mut self, player: Player, message: Message) {
        match player.who {
            Who::Realm(realm) => self.tell(realm, message),
            Who::StandIn(user) => self.tell_person(user, message),
        }
    }

    /// Who plays a battle and when, and how its result stands.
    fn arrangements(&self, id: BattleId) -> Arrangements {
        let table = self.table(id);
        let people = table.iter().flat_map(|player| self.users(player.who).into_iter().map(|user| (player.side, user)));
        let date = self.progress.fixtures.get(&id).and_then(|fixture| fixture.date.as_ref());
        Arrangements {
            people: people.collect(),
            date: date.filter(|date| table.iter().all(|player| date.agreed.contains(&player.side))).map(|date| date.at),
            report: self.claim(id).map(|claim| {
                if claim.stands.is_none() { Reported::Disputed } else { Reported::Unconfirmed(claim.verdict) }
            }),
        }
    }

    /// A battle's public line.
    pub fn billing(&self, battle: &BattleView) -> String {
        self.arrangements(battle.id).billing(self.viewer(None).voice(), battle)
    }

    /// By its number, its place or its sides, as far as the realm knows them.
    pub fn named_battle(&self, realm: Option<RealmId>, typed: &str) -> Result<BattleId, Refused> {
        let viewer = self.viewer(realm);
        let (voice, open): (_, Vec<_>) = (viewer.voice(), unsettled(&viewer.view).collect());
        let answers_to = |battle: &&&BattleView| {
            let names = [battle.id.0.to_string(), words::battle_name(battle.id), plain(&voice.fixture(battle))];
            let rivals =
                battle.sides.iter().filter(|_| battle.brief.is_some()).map(|&side| viewer.view.name(side).into());
            let place = battle.at.into_iter().flat_map(|at| {
                [self.rules.map[at].name.clone(), plain(&voice.place(at)), plain(&voice.place_name(at))]
            });
            names.into_iter().chain(place).chain(rivals).any(|name| fold(&name) == fold(typed))
        };
        match open.iter().filter(answers_to).collect::<Vec<_>>()[..] {
            [only] => Ok(only.id),
            _ if open.is_empty() => refuse(TableRefusal::NoBattles),
            _ => {
                let listed = lines(open.iter().map(|battle| voice.announcement(battle)));
                refuse(TableRefusal::NoSuchBattle { typed: typed.into(), listed })
            }
        }
    }

    pub fn named_place(&self, user: UserId, typed: &str) -> Result<Player, Refused> {
        self.running()?;
        self.place(user, self.named_battle(self.setup.realm_of(user), typed)?)
    }

    pub fn list_battles(&self, user: UserId) -> Answer {
        self.started()?;
        let viewer = self.viewer(self.setup.realm_of(user));
        let own = viewer.view.open_battles().map(|battle| battle.id).filter(|&id| self.place(user, id).is_ok());
        let billings = viewer.view.battles.iter().map(|battle| self.billing(battle));
        let list = words::battles(viewer.screens(), billings.collect(), own);
        let side_games = self.list_side_games(user);
        let list =
            (side_games.is_empty() || !viewer.view.battles.is_empty() || self.rules.has_orders()).then_some(list);
        let reports = self.setup.realm_of(user).into_iter().flat_map(|realm| self.waiting_reports(realm));
        let messages = list.into_iter().chain(reports).chain(self.team_battles(user)).chain(self.rulings_owed(user));
        Ok(Reply::Private(messages.chain(side_games).collect()))
    }

    pub fn brief(&self, player: Player) -> Option<Message> {
        let (viewer, battle) = self.at_table(player).ok()?;
        let (arrangements, voice, id) = (self.arrangements(battle.id), viewer.voice(), battle.id);
        let (rivals, state) = (arrangements.rivals(voice, &battle, player.side), arrangements.state(voice));
        let brief =
            viewer.screens().brief(&battle, &rivals, state, self.claim(id).is_some(), self.can_be_quick(player));
        Some(brief.named(brief_name(player)))
    }

    /// Asks a player to confirm the report that stands.
    pub fn confirmation(&self, player: Player) -> Option<Message> {
        let claim = self.claim(player.battle).filter(|claim| !claim.agreed.contains(&player.side))?;
        self.may_accept(player, claim.verdict).ok()?;
        let (viewer, battle) = self.at_table(player).ok()?;
        let request = viewer.screens().claim(&battle, claim.by, claim.verdict, &String::from(self.silence(claim)));
        let revision = self.progress.fixtures.get(&player.battle)?.reports;
        Some(claim.score.into_iter().fold(request, |request, score| show_score(request, score, revision)))
    }

    /// A battle's brief, and any report or proposal that awaits the player.
    pub fn papers(&self, player: Player) -> Vec<Message> {
        self.brief(player).into_iter().chain(self.confirmation(player)).chain(self.proposals(player)).collect()
    }

    /// The reports that a realm has yet to answer, of its battles that wait for a later round.
    pub fn waiting_reports(&self, realm: RealmId) -> Vec<Message> {
        let tables = self.state.waiting_battles().flat_map(|battle| self.table(battle.id));
        tables.filter(|player| player.who == Who::Realm(realm)).filter_map(|player| self.confirmation(player)).collect()
    }

    pub fn show_brief(&self, player: Player) -> Answer {
        Ok(Reply::Private(self.papers(player)))
    }

    /// The rulebook's scenario, under the whole of the brief.
    pub fn show_scenario(&self, player: Player) -> Answer {
        let (viewer, battle) = self.at_table(player)?;
        let whole = Message::new(viewer.voice().brief(&battle));
        match lookups::rules(&self.rules, None, Some(&battle.scenario))? {
            Reply::Private(page) => Ok(Reply::Private(std::iter::once(whole).chain(page).collect())),
            other => Ok(other),
        }
    }

    /// Asks by how much, where that changes anything.
    pub fn name_winner(&mut self, player: Player, winner: RealmId) -> Answer {
        let (viewer, battle) = self.at_table(player)?;
        let claimed = self.claim(battle.id).filter(|claim| claim.verdict.winner() == Some(winner));
        match (viewer.screens().margins(&battle, winner), claimed) {
            (Some(question), _) => Ok(question.into()),
            (None, Some(claim)) => self.report(player, claim.verdict),
            (None, None) => self.report(player, Verdict::Won(winner, Default::default())),
        }
    }
}
