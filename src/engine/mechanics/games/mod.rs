//! Every game's result, the games that nobody scheduled, and the organiser's awards.
//!
//! A challenge or a logged game never holds up a turn: it is settled as it comes in, at any stage. These go with any
//! rulebook, and take their settings from `[club]`.

mod computer;
mod game;
mod settings;
mod unscheduled;

pub use self::computer::computer_game;
pub use self::game::{Game, GameKind, GameScore};
pub use self::settings::{Margins, PlaceRule, ScoreFault, SideGames, TeamScore, TieBreak};
pub use self::unscheduled::{
    GameResult, Opponent, Report, Terms, Uncounted, can_stake_places, check_meeting, foresee, places,
};
use super::prelude::*;
use crate::engine::ids::TeamId;
use crate::engine::turn::{Input, Refusal};

/// The most that one award gives or takes.
pub const MOST_AWARDED: i32 = 1000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Ledger {
    pub board: Scoreboard,
    /// Every game that was not a quick battle, oldest first. Under blind fog a battle's place is left out.
    pub log: Vec<Game>,
    /// Every award, with its turn.
    pub awards: Vec<(u32, Award)>,
}

/// What everyone may know, and every view has.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Scoreboard {
    pub results: BTreeMap<RealmId, Results>,
    /// The sum of the awards to each team as a whole.
    pub team_awards: BTreeMap<TeamId, i32>,
    /// This turn's unscheduled games.
    pub this_turn: Vec<Game>,
    /// What story events have laid on this turn's games.
    pub specials: Vec<Special>,
}

/// One realm's games, other than quick battles and those that did not count for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Results {
    pub scheduled: WinsAndLosses,
    pub unscheduled: WinsAndLosses,
    /// One for each solid win, and two for each massacre.
    pub margins: u32,
    /// The sums of its own scores and of its opponents', in the games that were reported with one.
    pub scored: u32,
    pub conceded: u32,
    /// The sum of its awards, and of the prizes that story events put on its wins.
    pub awards: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct WinsAndLosses {
    pub won: u32,
    pub drawn: u32,
    pub lost: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Recipient {
    Realm(RealmId),
    Team(TeamId),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Award {
    pub to: Recipient,
    /// A penalty is less than 0.
    pub points: i32,
    pub reason: String,
}

/// Something that holds for every game until the turn ends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Special {
    /// For the players to apply on the table.
    Rule(String),
    /// A win scores so much more.
    Prize(u8),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum GamesInput {
    /// A game that was played on a table, though the turn did not set it.
    Play(Report),
    /// The bot settles a challenge with even dice.
    Dice {
        by: RealmId,
        against: RealmId,
        place: Option<TerritoryId>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        terms: Option<Terms>,
    },
    Award(Award),
    Special(Special),
    /// Stands for a game that an organiser struck out, so that later ones keep their numbers.
    Struck,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum GamesFact {
    /// An unscheduled game.
    Played(Game),
    Awarded(Award),
    ChangedTeam {
        realm: RealmId,
        from: TeamId,
        to: TeamId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GamesRefusal {
    NoSideGames,
    NoGuests,
    NoPlaces,
    HiddenForces,
    NoSuchRealm,
    NoSuchTeam,
    Fallen,
    AgainstOneself,
    AgainstTeamMate,
    /// With the most that a player may log in a turn.
    TooMany(usize),
    /// Nobody can hold it, or it is a realm's home.
    NeverAtStake,
    /// It is neither side's to lose.
    HeldByAnother,
    Score(ScoreFault),
    AwardOutOfRange,
    /// Teams change only while orders are open.
    MidTurn,
    NoRivalsLeft,
    BattleWaits,
    /// The realm that would change team shares ground with an old or a new team-mate.
    Entangled,
}

nest!(Fact { Games(GamesFact) });
nest!(Refusal { Games(GamesRefusal) });
nest!(Input { Games(GamesInput) });

impl GamesInput {
    /// Where a side game keeps its terms.
    pub fn terms(&mut self) -> Option<&mut Option<Terms>> {
        match self {
            Self::Play(Report { terms, .. }) | Self::Dice { terms, .. } => Some(terms),
            Self::Award(_) | Self::Struck | Self::Special(_) => None,
        }
    }
}

pub struct Games;

impl Mechanic for Games {
    fn plan(&self, stage: Stage, gm: &mut Gm) {
        match stage {
            Stage::Orders => {
                let board = &mut gm.state.games.board;
                (board.this_turn, board.specials) = Default::default();
            }
            Stage::Losses => {
                let state = &gm.state;
                let games: Vec<_> = state.battles.iter().filter_map(|battle| Game::of_battle(state, battle)).collect();
                games.into_iter().for_each(|game| record(gm, &game));
            }
            _ => {}
        }
    }

    fn receive(&self, gm: &mut Gm, input: &Input) -> Result<(), Refusal> {
        let Input::Games(input) = input else { return Ok(()) };
        match input {
            GamesInput::Play(report) => unscheduled::play(gm, report)?,
            &GamesInput::Dice { by, against, place, terms } => unscheduled::dice(gm, by, against, place, terms)?,
            GamesInput::Award(given) => award(gm, given)?,
            GamesInput::Struck => gm.state.counters.battles += 1,
            GamesInput::Special(special) => gm.state.games.board.specials.push(special.clone()),
        }
        Ok(())
    }

    fn score(&self, rules: &Rules, state: &State, realm: RealmId) -> u32 {
        state.games.board.of(realm).worth(rules)
    }
}

impl Hints for Games {}

impl Ledger {
    /// Whether every game and award is of one of so many realms, as an imported file's must be.
    pub fn names_only(&self, realms: usize) -> bool {
        let players = self.log.iter().chain(&self.board.this_turn).flat_map(Game::players);
        let honoured =
            self.awards.iter().filter_map(|it| if let Recipient::Realm(realm) = it.1.to { Some(realm) } else { None });
        players.chain(honoured).all(|realm| realm.index() < realms)
    }
}

impl WinsAndLosses {
    pub fn played(self) -> u32 {
        self.won.saturating_add(self.drawn).saturating_add(self.lost)
    }
}

impl Results {
    /// Its scheduled and unscheduled games together.
    pub fn form(&self) -> WinsAndLosses {
        let (a, b) = (self.scheduled, self.unscheduled);
        WinsAndLosses {
            won: a.won.saturating_add(b.won),
            drawn: a.drawn.saturating_add(b.drawn),
            lost: a.lost.saturating_add(b.lost),
        }
    }

    /// What its unscheduled games and its margins add to its score.
    pub fn worth(&self, rules: &Rules) -> u32 {
        let (each, form) = (rules.club.side_games, self.unscheduled);
        let parts = [
            (form.played(), each.played),
            (form.won, each.won),
            (form.drawn, each.drawn),
            (self.margins, rules.club.margins.bonus),
        ];
        parts.into_iter().fold(0, |sum: u32, (times, each)| sum.saturating_add(times.saturating_mul(each.into())))
    }
}

impl Scoreboard {
    pub fn of(&self, realm: RealmId) -> Results {
        self.results.get(&realm).copied().unwrap_or_default()
    }

    /// What parts these realms from others with the same score. More is better.
    pub fn tie_break(&self, rules: &Rules, realms: &[RealmId]) -> i64 {
        let figure = |results: Results| match rules.club.tie_break {
            TieBreak::None => 0,
            TieBreak::Wins => results.form().won.into(),
            TieBreak::Scored => results.scored.into(),
            TieBreak::Difference => i64::from(results.scored) - i64::from(results.conceded),
        };
        realms.iter().map(|&realm| figure(self.of(realm))).sum()
    }

    /// What story events add to a win this turn.
    pub fn prize(&self) -> i32 {
        self.specials.iter().map(|special| if let Special::Prize(more) = *special { more.into() } else { 0 }).sum()
    }

    fn count(&mut self, game: &Game, realm: RealmId, prize: i32) {
        let results = self.results.entry(realm).or_default();
        let form = if game.kind.is_scheduled() { &mut results.scheduled } else { &mut results.unscheduled };
        let won = game.winners().contains(&realm);
        let tally = match game.winner {
            None => &mut form.drawn,
            Some(_) if won => &mut form.won,
            Some(_) => &mut form.lost,
        };
        *tally = tally.saturating_add(1);
        if won {
            results.margins = results.margins.saturating_add(game.margin as u32);
            results.awards = results.awards.saturating_add(prize);
        }
        let (own, theirs) = game.score_of(realm).unwrap_or_default();
        (results.scored, results.conceded) =
            (results.scored.saturating_add(own), results.conceded.saturating_add(theirs));
    }
}

/// Enters a settled game in the books, and tells every mechanic of it.
fn record(gm: &mut Gm, game: &Game) {
    if game.kind != GameKind::Quick {
        let earlier = gm.state.club.board.tables.get(&game.number).and_then(|table| table.prize);
        let prize = earlier.unwrap_or(gm.state.games.board.prize());
        game.counts_for.iter().for_each(|&realm| gm.state.games.board.count(game, realm, prize));
        let mut public = game.clone();
        if game.kind.is_scheduled() {
            public.place = game.place.and_then(|at| gm.in_public(at));
        }
        gm.state.games.log.push(public);
    }
    if !game.counts_for.is_empty() {
        gm.rules.mechanics.each(|mechanic| mechanic.game_settled(gm, game));
    }
}

fn award(gm: &mut Gm, award: &Award) -> Result<(), GamesRefusal> {
    let board = &mut gm.state.games.board;
    let sum = match award.to {
        _ if !(-MOST_AWARDED..=MOST_AWARDED).contains(&award.points) => return Err(GamesRefusal::AwardOutOfRange),
        Recipient::Realm(realm) if realm.index() >= gm.state.world.realms.len() => {
            return Err(GamesRefusal::NoSuchRealm);
        }
        Recipient::Team(team) if team.index() >= gm.rules.teams.len() => return Err(GamesRefusal::NoSuchTeam),
        Recipient::Realm(realm) => &mut board.results.entry(realm).or_default().awards,
        Recipient::Team(team) => board.team_awards.entry(team).or_default(),
    };
    *sum = sum.saturating_add(award.points);
    gm.state.games.awards.push((gm.state.turn, award.clone()));
    gm.announce(GamesFact::Awarded(award.clone()));
    gm.rules.mechanics.each(|mechanic| mechanic.awarded(gm, award));
    Ok(())
}
