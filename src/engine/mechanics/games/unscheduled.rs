//! Challenges and logged games: who may meet, for which place, and whether the game counts.

use super::{Game, GameKind, GameScore, GamesFact, GamesRefusal, PlaceRule, ScoreFault, Scoreboard, SideGames, record};
use crate::engine::mechanics::prelude::*;
use crate::engine::rulebook::Fog;

/// The most games that one player may have in a turn, whether they count or not.
const MOST_EACH_TURN: usize = 50;
/// More numbers than two turns can use.
const MOST_SKIPPED: u32 = 10_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Opponent {
    Realm(RealmId),
    /// Someone who is not in the campaign, by a name that may be empty.
    Guest(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum GameResult {
    Won,
    Lost,
    Drew,
}

/// An unscheduled game, from the side of whoever challenged or logged it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "GameReport")]
pub struct Report {
    pub by: RealmId,
    pub against: Opponent,
    pub result: GameResult,
    pub margin: Margin,
    pub place: Option<TerritoryId>,
    pub score: Option<GameScore>,
    pub size: Option<Points>,
    /// Whether it was agreed beforehand.
    pub challenge: bool,
    /// `None` until it is settled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub terms: Option<Terms>,
}

/// The turn and the settings under which a game was first settled. When a correction or a rewind has it played again,
/// it is judged by these, whatever has been changed since.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "GameTerms")]
pub struct Terms {
    pub turn: u32,
    pub settings: SideGames,
    /// The number that players know it by.
    #[serde(default)]
    pub number: Option<BattleId>,
}

impl Terms {
    pub fn now(rules: &Rules, turn: u32) -> Self {
        Self { turn, settings: rules.club.side_games, number: None }
    }
}

/// Why another game would not count for a player this turn. Each has the limit that was reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Uncounted {
    EnoughGames(u8),
    SameOpponent(u8),
}

impl Opponent {
    pub fn realm(&self) -> Option<RealmId> {
        if let Self::Realm(realm) = *self { Some(realm) } else { None }
    }
}

impl GameResult {
    /// As the opponent would put it.
    pub fn reversed(self) -> Self {
        match self {
            Self::Won => Self::Lost,
            Self::Lost => Self::Won,
            Self::Drew => Self::Drew,
        }
    }
}

impl Scoreboard {
    /// `None` if a game against this opponent, or a guest, would count for the realm.
    pub fn uncounted(&self, terms: Terms, realm: RealmId, opponent: Option<RealmId>) -> Option<Uncounted> {
        let (limits, games) = (terms.settings, self.this_turn.iter().filter(|game| game.turn == terms.turn));
        let counted: Vec<_> = games.filter(|game| game.counts_for.contains(&realm)).collect();
        let rematches = counted.iter().filter(|game| game.players().find(|&other| other != realm) == opponent).count();
        if counted.len() >= limits.each_turn.into() {
            Some(Uncounted::EnoughGames(limits.each_turn))
        } else {
            let reached = limits.same_opponent > 0 && rematches >= limits.same_opponent.into();
            reached.then_some(Uncounted::SameOpponent(limits.same_opponent))
        }
    }
}

/// Whether a realm may play another, or a guest, for a place. It goes by the public's view, so that a refusal tells no
/// secret.
pub fn check_meeting(
    rules: &Rules,
    settings: SideGames,
    public: &View,
    by: RealmId,
    against: Option<RealmId>,
    place: Option<TerritoryId>,
) -> Result<(), GamesRefusal> {
    if !settings.are_on() {
        return Err(GamesRefusal::NoSideGames);
    }
    for realm in [by].into_iter().chain(against) {
        if public.realms.get(realm.index()).ok_or(GamesRefusal::NoSuchRealm)?.out {
            return Err(GamesRefusal::Fallen);
        } else if public.games.this_turn.iter().filter(|game| game.side_of(realm).is_some()).count() >= MOST_EACH_TURN {
            return Err(GamesRefusal::TooMany(MOST_EACH_TURN));
        }
    }
    match against {
        None if !settings.guests => Err(GamesRefusal::NoGuests),
        Some(other) if other == by => Err(GamesRefusal::AgainstOneself),
        Some(other) if public.team_mates(by, other) => Err(GamesRefusal::AgainstTeamMate),
        _ => place.map_or(Ok(()), |at| check_place(rules, settings.place, public, by, against, at)),
    }
}

fn check_place(
    rules: &Rules,
    rule: PlaceRule,
    public: &View,
    by: RealmId,
    against: Option<RealmId>,
    at: TerritoryId,
) -> Result<(), GamesRefusal> {
    let land = public.lands.get(at.index()).ok_or(GamesRefusal::NeverAtStake)?;
    let is_a_sides = |owner| [by].into_iter().chain(against).any(|side| public.team_mates(side, owner));
    match rule {
        PlaceRule::None => Err(GamesRefusal::NoPlaces),
        PlaceRule::Named => Ok(()),
        _ if !can_stake_places(rules) => Err(GamesRefusal::HiddenForces),
        _ if !can_change_hands(rules, at, land) => Err(GamesRefusal::NeverAtStake),
        PlaceRule::Contested if !land.owner.is_none_or(is_a_sides) => Err(GamesRefusal::HeldByAnother),
        PlaceRule::Contested | PlaceRule::Any => Ok(()),
    }
}

/// A place that a force stands in does not change hands, which under fog would tell everyone where that force is.
pub fn can_stake_places(rules: &Rules) -> bool {
    !rules.has_forces() || rules.fog == Fog::Open
}

/// The places that two sides may play for.
pub fn places(rules: &Rules, public: &View, by: RealmId, against: Option<RealmId>) -> Vec<TerritoryId> {
    rules
        .map
        .ids()
        .filter(|&at| check_place(rules, rules.club.side_games.place, public, by, against, at).is_ok())
        .collect()
}

/// A game that anyone can arrange never takes a capital, or anything else that a realm's survival turns on.
fn can_change_hands(rules: &Rules, at: TerritoryId, land: &Land) -> bool {
    let is_home = land.owner.is_some() && land.settlement == Some(Settlement::Capital);
    rules.map[at].terrain.is_habitable() && !is_home && !rules.mechanics.is_prize(rules, at, land)
}

pub(super) fn play(gm: &mut Gm, report: &Report) -> Result<(), GamesRefusal> {
    if report.result != GameResult::Drew && report.score.is_some_and(|score| !score.allows_a_winner()) {
        return Err(GamesRefusal::Score(ScoreFault::WinnerScoredLess));
    }
    let (rules, public) = (gm.rules, View::for_checks(gm.rules, &gm.state, None));
    let settings = report.terms.map_or(rules.club.side_games, |terms| terms.settings);
    check_meeting(rules, settings, &public, report.by, report.against.realm(), report.place)?;
    settle(gm, settings.place, foresee(rules, &public, report));
    Ok(())
}

/// On a d12, 1 and 2 are a draw, and each side wins on five faces.
pub(super) fn dice(
    gm: &mut Gm,
    by: RealmId,
    against: RealmId,
    place: Option<TerritoryId>,
    terms: Option<Terms>,
) -> Result<(), GamesRefusal> {
    let (rules, public) = (gm.rules, View::for_checks(gm.rules, &gm.state, None));
    let settings = terms.map_or(rules.club.side_games, |terms| terms.settings);
    check_meeting(rules, settings, &public, by, Some(against), place)?;
    let result = match gm.throw("challenge", by, Throw::one(12)) {
        ..=2 => GameResult::Drew,
        3..=7 => GameResult::Lost,
        8.. => GameResult::Won,
    };
    let (against, margin) = (Opponent::Realm(against), Margin::Minor);
    let report = Report { by, against, result, margin, place, score: None, size: None, challenge: true, terms };
    settle(gm, settings.place, Game { kind: GameKind::Diced, ..foresee(rules, &public, &report) });
    Ok(())
}

/// A reported game as it would be settled now, as far as the public's view can tell. A new one has no number yet.
pub fn foresee(rules: &Rules, public: &View, report: &Report) -> Game {
    let (by, against) = (report.by, report.against.realm());
    let terms = report.terms.unwrap_or(Terms::now(rules, public.turn));
    let meetings = [(by, against)].into_iter().chain(against.map(|other| (other, Some(by))));
    let counted = meetings.filter(|&(realm, opponent)| public.games.uncounted(terms, realm, opponent).is_none());
    let mut game = Game {
        number: terms.number.unwrap_or(BattleId(0)),
        turn: terms.turn,
        kind: if report.challenge { GameKind::Challenge } else { GameKind::Logged },
        sides: vec![vec![by], Vec::from_iter(against)],
        winner: [GameResult::Won, GameResult::Lost].iter().position(|&result| result == report.result),
        margin: if report.result == GameResult::Drew { Margin::Minor } else { report.margin },
        place: report.place,
        taken: false,
        score: report.score,
        size: report.size,
        guest: if let Opponent::Guest(name) = &report.against { Some(name.clone()) } else { None },
        counts_for: counted.map(|(realm, _)| realm).collect(),
    };
    let winner = game.winners().first().copied().filter(|winner| game.counts_for.contains(winner));
    game.taken = game.place.zip(winner).is_some_and(|(at, winner)| {
        let rule = terms.settings.place;
        let at_stake = rule.is_at_stake() && check_place(rules, rule, public, by, against, at).is_ok();
        at_stake && !public[at].owner.is_some_and(|owner| public.team_mates(winner, owner))
    });
    game
}

fn settle(gm: &mut Gm, rule: PlaceRule, game: Game) {
    // A game that a rewind kept has its old number, so that correcting that number cannot change another game.
    let next = gm.state.next_number().0;
    gm.state.counters.battles = game.number.0.clamp(next, next + MOST_SKIPPED);
    let mut game = Game { number: BattleId(gm.state.counters.battles), ..game };
    let conquest = conquest(gm, rule, &game);
    game.taken = conquest.is_some();
    gm.announce(GamesFact::Played(game.clone()));
    if let Some((at, winner)) = conquest {
        gm.state.world[at].explored = true;
        gm.set_owner(at, Some(winner), Handover::Raid);
    }
    gm.state.games.board.this_turn.push(game.clone());
    record(gm, &game);
}

/// The place that a game's winner takes. One that a force stands in, or that a battle is about, stays as it is.
fn conquest(gm: &Gm, rule: PlaceRule, game: &Game) -> Option<(TerritoryId, RealmId)> {
    let (rules, state, world) = (gm.rules, &gm.state, &gm.state.world);
    let (at, &winner) = (game.place?, game.winners().first().filter(|winner| game.counts_for.contains(winner))?);
    let is_the_losers = |owner| game.losers().into_iter().any(|loser| world.team_mates(loser, owner));
    let at_stake = match rule {
        PlaceRule::None | PlaceRule::Named => false,
        PlaceRule::Contested => world[at].owner.is_none_or(is_the_losers),
        PlaceRule::Any => true,
    };
    let fought_over =
        state.is_at_stake(at) || state.battles.iter().any(|battle| battle.at == at && battle.is_on_the_map());
    let occupied = world[at].besieged || world.forces.values().any(|force| force.at() == Some(at));
    let free = !fought_over && !occupied && !state.is_closed(at, winner) && !world.friendly_land(winner, at);
    (at_stake && free && can_change_hands(rules, at, &world[at])).then_some((at, winner))
}
