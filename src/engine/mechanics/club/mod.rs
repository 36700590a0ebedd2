//! What keeps a club's campaign alive: a game for everyone, a contest to the end, and battles that can wait a week.
//!
//! These mechanics go with any rulebook, so their settings are under `[club]`, and an organiser can change them.

pub(super) mod arrivals;
mod finale;
pub(super) mod league;
mod meetings;
mod newcomer;
pub(super) mod pairing;
pub(super) mod raids;
mod seating;
mod spoils;
pub mod stakes;
mod team_raids;
mod view;
pub(super) mod waiting;

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::league::GameRecord;
pub use self::meetings::{Meeting, Outlook};
pub use self::pairing::Prospect;
pub use self::view::ClubView;
use super::own::stakes_of;
use crate::engine::battle::{Battle, Stake};
use crate::engine::decrees::Decree;
use crate::engine::events::Fact;
use crate::engine::games::{Margins, SideGames, TeamScore, TieBreak};
use crate::engine::ids::{BattleId, DecisionId, RealmId, TeamId, TerritoryId};
use crate::engine::rulebook::Scenario;
use crate::engine::state::State;

pub const RAID: &str = "raid";
pub const FINALE: &str = "finale";

/// A rulebook's `[club]` table. Without one, everything is off.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Club {
    /// Realms begin touching, with their forces on the frontier.
    pub quick_start: bool,
    /// How many games a player has in a turn. The largest stakes are played first. With 0 there is no limit.
    pub games_each: u8,
    /// How many turns a battle waits for a table before the bot fights it. One for a capital or a last city waits
    /// for as long as it must.
    pub waits: u8,
    /// Nothing is asked before a battle, so pairings go out as orders close, and nobody is asked where to retreat.
    pub few_questions: bool,
    /// Idle players command forces that have no player, or are paired in raids.
    pub raids: bool,
    /// How many territories a raid's winner chooses from. With fewer than 2, the bot chooses.
    pub raid_prizes: u8,
    /// A siege ends in an assault on its second turn.
    pub assaults: bool,
    /// A battle at so many to one is a quick battle unless someone asks to play it. With 0, or secret totals, none is.
    pub hopeless: u8,
    /// A brief gives only the opponent, the totals, the stakes and one twist.
    pub short_briefs: bool,
    /// The most, in percent, by which an army may outpoint its opponent on the table. With 0, or secret totals,
    /// there is no cap.
    pub lead_cap: u16,
    /// Games played and won count in the standings.
    pub league: bool,
    /// What the last two in the standings add to their next battle, in percent of a new army.
    pub underdog: u16,
    /// A realm that falls comes back.
    pub second_chance: bool,
    /// The last turn is one game for everyone.
    pub finale: bool,
    /// What games add to a realm's score in the standings, with `league` on.
    pub scores: Scores,
    /// Challenges, and games that are logged afterwards.
    pub side_games: SideGames,
    /// How the score of a game makes its margin.
    pub margins: Margins,
    /// What parts those with the same score in the standings: most `wins`, most `scored` in games, or the best
    /// `difference` between that and what their opponents scored.
    pub tie_break: TieBreak,
    /// A team scores the `sum` of its realms' scores, or that sum `scaled` up to the size of the largest team.
    pub team_score: TeamScore,
    /// Each brief names one of these, if there are any.
    pub missions: Vec<String>,
    /// With `short-briefs` on, each battle on the table draws one of these lines for its brief.
    pub twists: Vec<String>,
    /// The raid and the finale, which rulebooks lack.
    pub scenarios: BTreeMap<String, Scenario>,
}

/// What a game adds in the standings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Scores {
    /// For each game played on the table. Quick battles do not count.
    pub played: u8,
    /// On top of that, for each game won.
    pub won: u8,
    /// On top of those, for each player on the finale's winning side.
    pub finale: u8,
}

/// What everyone may know of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Noticeboard {
    pub records: BTreeMap<RealmId, GameRecord>,
    /// Those who have the bonus this turn.
    pub underdogs: BTreeSet<RealmId>,
    /// Nothing enters their land until this turn is over.
    pub protected: BTreeMap<RealmId, u32>,
    /// How this turn's games are set up.
    pub tables: BTreeMap<BattleId, Seating>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Seating {
    /// Players with no force in the battle, each with the side that they play on.
    pub guests: BTreeMap<RealmId, RealmId>,
    /// Realms in the battle whose own players are not at this table.
    pub replaced: BTreeSet<RealmId>,
    pub mission: Option<String>,
    pub twist: Option<String>,
    /// Its players have postponed it, and cannot again.
    pub postponed: bool,
    /// It was last put off to wait for a ruling, so it takes nobody's game for the turn.
    pub awaits_ruling: bool,
    /// It was reported while it waited, so it takes nobody's game either.
    pub played_early: bool,
    /// What story events added to a win on the turn that it was played, if its ruling came later.
    pub prize: Option<i32>,
    /// It was last put off because its players had other games, so it has not been announced.
    pub awaits_table: bool,
    /// The turns for which it has been put off in that way.
    pub waited: u8,
    /// No later turn will come, so the finale's result decides it.
    pub left_to_finale: bool,
    /// It waits for the group's next meeting.
    pub awaits_meeting: Option<Outlook>,
    /// Where there are meetings, its place on the card: the greater, the higher.
    pub stakes: u8,
    /// The side that conceded or did not come.
    pub forfeit: Option<RealmId>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Ledger {
    pub board: Noticeboard,
    /// Realms with nobody to come to the table.
    pub absent: BTreeSet<RealmId>,
    /// Realms whose change of team is agreed but not yet made, each with its new team.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub joining: BTreeMap<RealmId, TeamId>,
    /// `None` unless games are played at meetings.
    pub meeting: Option<Meeting>,
    /// Battles that wait for the next turn, with their briefs as they were.
    pub postponed: Vec<Battle>,
    /// From upkeep to the count: the battles that were waiting at upkeep. If they are fought, the count follows at once.
    overtime: BTreeSet<BattleId>,
    /// This turn's battles are set, but not yet announced.
    pairing: bool,
    /// The last turn on which players were paired.
    paired: u32,
    /// The realms are being founded, rather than laid out by hand.
    founding: bool,
    /// The question put to each of this turn's raids' winners.
    prizes: BTreeMap<BattleId, DecisionId>,
    /// The realms whose fall a waiting battle put off, at the latest upkeep before the last turn.
    pub(in crate::engine) reprieved: BTreeSet<RealmId>,
    /// What each realm had before the last upkeep that it lived to see. One that falls comes back with no more.
    estates: BTreeMap<RealmId, newcomer::Estate>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum ClubInput {
    /// Says which realms have nobody to come to the table.
    Absent(BTreeSet<RealmId>),
    /// The players put an open battle off to the next turn, which they may do once.
    Postpone(BattleId),
    /// An open battle waits for a ruling until the next turn, as often as need be.
    Wait(BattleId),
    /// One side of two gives the battle up, or did not come.
    Forfeit(BattleId, RealmId),
    /// Founds a realm of this name.
    Admit(String),
    /// Says whether this turn's battles wait for a meeting.
    Meeting(Option<Meeting>),
    /// An open battle waits, since the meeting that it was for has not taken place.
    AwaitMeeting(BattleId),
    /// Says which realms are about to change team.
    Joining(BTreeMap<RealmId, TeamId>),
    /// Says which of the waiting battles have been reported already.
    Played(BTreeSet<BattleId>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum ClubFact {
    Postponed {
        battle: BattleId,
        sides: Vec<RealmId>,
    },
    AwaitsRuling {
        battle: BattleId,
        sides: Vec<RealmId>,
    },
    /// A waiting battle will not be fought: a side has no force left for it, or the campaign was stopped.
    Lapsed(BattleId),
    Forfeited {
        battle: BattleId,
        by: RealmId,
    },
    AwaitsMeeting {
        battle: BattleId,
        sides: Vec<RealmId>,
    },
    MustAssault(TerritoryId),
    /// A raid's winner found no open land next to its own.
    NoSpoils,
    Arrived {
        realm: RealmId,
        returning: bool,
    },
    /// Its players have other games tonight. It waits for the next turn, or on the last for the finale's result.
    AwaitsTable {
        battle: BattleId,
        sides: Vec<RealmId>,
        finale: bool,
    },
    /// The bot is about to fight a battle that people could have played.
    NoTable {
        battle: BattleId,
        why: NoTable,
    },
    /// The territory that a raid's winner chose turned out not to be open.
    PrizeGone(TerritoryId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum NoTable {
    Hopeless,
    PlayersBusy,
}

nest!(Fact { Club(ClubFact) });

impl Noticeboard {
    /// Whether a battle's game was played on an earlier turn, or while it waited.
    pub fn is_played(&self, id: BattleId) -> bool {
        self.tables.get(&id).is_some_and(|table| table.awaits_ruling || table.played_early)
    }

    pub fn awaits_table(&self, id: BattleId) -> bool {
        self.tables.get(&id).is_some_and(|table| table.awaits_table)
    }
}

impl Club {
    /// The same numbers and texts, with everything switched off.
    pub fn switched_off(&self) -> Self {
        Self { scores: self.scores, twists: self.twists.clone(), scenarios: self.scenarios.clone(), ..Self::default() }
    }

    /// Where nobody is asked which battle to play, a hopeless one is asked for with the orders.
    pub(in crate::engine) fn decree_verbs(&self) -> Option<&'static str> {
        (self.few_questions && self.hopeless > 0).then_some(Decree::PlayOut.parts().verb)
    }

    pub(in crate::engine) fn faults(&self) -> Vec<String> {
        let needed = [(self.raids, RAID), (self.finale, FINALE)];
        let missing = needed.into_iter().filter(|&(on, name)| on && !self.scenarios.contains_key(name));
        let margins = (!self.margins.rise()).then(|| "[club.margins]: `draw`, `solid` and `massacre` must rise".into());
        missing.map(|(_, name)| format!("[club] needs [club.scenarios.{name}]")).chain(margins).collect()
    }
}

/// All that the rest of the engine asks of club play.
impl State {
    /// The battles that are put off to the next turn.
    pub fn waiting_battles(&self) -> impl Iterator<Item = &Battle> {
        self.club.postponed.iter()
    }

    /// Whether a waiting battle has yet to be given a table, so that nobody can have played it.
    pub fn awaits_table(&self, id: BattleId) -> bool {
        self.waiting_battles().any(|battle| battle.id == id) && self.club.board.awaits_table(id)
    }

    /// Whether a waiting battle holds the territory as it is.
    pub(in crate::engine) fn is_frozen(&self, at: TerritoryId) -> bool {
        self.waiting_battles().any(|battle| battle.at == at && battle.is_on_the_map())
    }

    /// Whether a game that is still to be played is for the territory, so that nobody else may be given it.
    pub(in crate::engine) fn is_at_stake(&self, at: TerritoryId) -> bool {
        let is_for_it =
            |game: &Battle| game.stake == Stake::Game && stakes_of(game.stake, None, &game.effects).contains(&at);
        self.is_frozen(at) || self.open_battles().chain(self.waiting_battles()).any(is_for_it)
    }

    /// Whether a realm may neither enter a territory nor take it.
    pub(in crate::engine) fn is_closed(&self, at: TerritoryId, to: RealmId) -> bool {
        let sheltered = |owner| self.club.board.protected.contains_key(&owner) && !self.world.friends(owner, to);
        self.is_frozen(at) || self.world.keeps_out(at, to) || self.world[at].owner.is_some_and(sheltered)
    }

    /// Whether a waiting battle may yet change the realm's fate.
    pub(in crate::engine) fn awaits_battle(&self, realm: RealmId) -> bool {
        self.waiting_battles().any(|battle| battle.side(realm).is_some() && battle.is_on_the_map())
    }

    /// Whether the realm has nobody to come to the table.
    pub(in crate::engine) fn is_absent(&self, realm: RealmId) -> bool {
        self.club.absent.contains(&realm)
    }

    /// How often two players have met on the table. A game that is played, and has yet to be counted, is one of those.
    pub(in crate::engine) fn times_met(&self, one: RealmId, other: RealmId) -> u32 {
        let board = &self.club.board;
        let counted = board.records.get(&one).and_then(|record| record.met.get(&other).copied()).unwrap_or(0);
        let is_theirs = |it: &&Battle| board.is_played(it.id) && it.side(one).is_some() && it.side(other).is_some();
        counted + self.battles.iter().chain(self.waiting_battles()).filter(is_theirs).count() as u32
    }

    /// Whether a realm is about to join another's team, so that its player would not play to win for a third against it.
    pub(in crate::engine) fn is_joining(&self, realm: RealmId, other: RealmId) -> bool {
        self.club
            .joining
            .get(&realm)
            .is_some_and(|&team| self.world.realms.get(other.index()).is_some_and(|it| it.team == Some(team)))
    }

    /// Whether this round's battles are set, but wait for players to pick their games before they are announced.
    pub(in crate::engine) fn is_pairing(&self) -> bool {
        self.club.pairing
    }
}
