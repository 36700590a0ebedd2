//! Everything that a campaign must remember between steps.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::battle::Battle;
use super::club;
use super::decisions::Decision;
use super::dice::Subject;
use super::form::Tally;
use super::games;
use super::ids::{BattleId, ForceId, RealmId, TerritoryId, UnitId};
use super::knowledge::Knowledge;
use super::map::Map;
use super::mechanics::{Ledgers, Task};
use super::orders::{Decree, Order, Verb};
use super::sorted_map::{self, SortedMap};
use super::world::{Land, Realm, World};

/// Raise this, and migrate in the store, whenever a stored `State` changes its meaning or shape.
pub const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct State {
    pub version: u32,
    pub turn: u32,
    pub stage: Stage,
    pub world: World,
    pub mechanics: Ledgers,
    #[serde(default)]
    pub club: club::Ledger,
    #[serde(default)]
    pub games: games::Ledger,
    pub(super) knowledge: Vec<Knowledge>,
    /// The tasks that run once every open decision and battle is settled.
    pub(super) agenda: Vec<Task>,
    /// This turn's, answered ones included.
    pub decisions: Vec<Decision>,
    /// This round's, decided ones included.
    pub battles: Vec<Battle>,
    /// Those of this turn's earlier rounds.
    #[serde(default)]
    pub fought: Vec<Battle>,
    /// Whether a battle of this round leads to another.
    #[serde(default)]
    pub(super) another_round: bool,
    #[serde(with = "sorted_map")]
    #[schemars(with = "BTreeMap<ForceId, Deed>")]
    pub(super) deeds: SortedMap<ForceId, Deed>,
    pub(super) decrees: BTreeSet<(RealmId, Decree)>,
    pub(super) counters: Counters,
    pub victory: Option<Victory>,
}

/// The parts of a turn, in order. Each ends only when all its tasks have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub enum Stage {
    Setup,
    Open,
    /// Waits for the order sheets.
    Orders,
    /// Treaties end, hexes burn and banners embark.
    Prepare,
    /// One step, for all forces together.
    Move(u8),
    /// Meetings at sea, and whoever turns back or flees before a meeting on land.
    Intercept,
    /// Meetings on land: captures, sieges, and which battles there will be.
    Contact,
    /// Takes the place of `Contact` in a later round of battles.
    Pursuit,
    /// Takes its place in a round that is only for battles that wait, when no next turn will come.
    Overtime,
    /// Ambushes, support and the choice of scenario.
    Muster,
    /// Waits for the battles' results.
    Engage,
    /// What fell on the table.
    Losses,
    /// What becomes of the fallen.
    Casualties,
    Aftermath,
    Retreat,
    /// The work of the forces that stayed.
    Settle,
    Upkeep,
    Victory,
    Over,
}

/// What one force was told to do this turn, and what became of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Deed {
    pub order: Order,
    /// Where it began the turn.
    pub from: Option<TerritoryId>,
    /// The steps that it has still to take.
    pub path: Vec<TerritoryId>,
    pub conduct: Conduct,
    pub fought: bool,
    pub leaving: Option<Leaving>,
    /// What its order cost.
    pub paid: u32,
    /// Whether an enemy stopped it between two steps.
    pub cut_short: bool,
    /// The enemy that it met on a border, and where that enemy stands.
    pub clash: Option<(ForceId, TerritoryId)>,
    /// In this round's battle.
    pub losses: Vec<Tally>,
    /// If it has just won under a general: his unit, where it has a roster.
    pub victor: Option<General>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(super) struct General {
    pub unit: Option<UnitId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(super) enum Conduct {
    /// On hold, or as good as: it may lie in ambush.
    Held,
    #[default]
    Stayed,
    Moved,
}

/// Why a banner must leave its territory after the battles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(super) enum Leaving {
    Beaten,
    /// A relief force makes room for the banner that it freed.
    StepBack,
    /// The walls that it stood behind are no longer a friend's.
    MarchOut,
    /// An ally came first.
    GoBack,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(super) struct Counters {
    pub battles: u32,
    pub decisions: BTreeMap<RealmId, u32>,
    /// This turn's rolls, by purpose and subject.
    pub rolls: BTreeMap<String, u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Victory {
    pub winners: Vec<RealmId>,
    /// By the rulebook's own rule, rather than by the count at the last turn.
    pub conquest: bool,
}

/// What a campaign is waiting for. Everyone may know it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Phase {
    Orders,
    Decisions,
    Battles,
    Over,
}

impl Counters {
    pub fn next_roll(&mut self, purpose: &str, subject: Subject) -> u32 {
        let mut key = String::with_capacity(32);
        let _ = write!(key, "{purpose}|{subject}");
        let count = self.rolls.entry(key).or_default();
        *count += 1;
        *count - 1
    }
}

impl State {
    /// An empty map and landless realms, before the first turn.
    pub fn blank(map: &Map, names: &[String]) -> Self {
        let realms = names.iter().map(|name| Realm { name: name.clone(), ..Realm::default() }).collect();
        let lands = vec![Land::default(); map.territories.len()];
        Self {
            version: VERSION,
            turn: 0,
            stage: Stage::Setup,
            world: World { began: names.len(), realms, lands, forces: SortedMap::new(), deals: Vec::new() },
            mechanics: Ledgers::default(),
            club: club::Ledger::default(),
            games: games::Ledger::default(),
            knowledge: vec![Knowledge::default(); names.len()],
            agenda: Vec::new(),
            decisions: Vec::new(),
            battles: Vec::new(),
            fought: Vec::new(),
            another_round: false,
            deeds: SortedMap::new(),
            decrees: BTreeSet::new(),
            counters: Counters::default(),
            victory: None,
        }
    }

    pub fn phase(&self) -> Phase {
        match self.stage {
            Stage::Orders => Phase::Orders,
            Stage::Over => Phase::Over,
            _ if self.open_decisions().next().is_some() => Phase::Decisions,
            _ => Phase::Battles,
        }
    }

    /// The turn whose count comes next. While the questions that open a turn wait, `turn` is still the one before.
    pub fn uncounted_turn(&self) -> u32 {
        self.turn + u32::from(matches!(self.stage, Stage::Setup | Stage::Open))
    }

    pub fn open_decisions(&self) -> impl Iterator<Item = &Decision> {
        self.decisions.iter().filter(|decision| decision.answer.is_none())
    }

    /// The battles that are announced and have no result yet.
    pub fn open_battles(&self) -> impl Iterator<Item = &Battle> {
        self.battles
            .iter()
            .filter(|battle| self.stage == Stage::Engage && !self.is_pairing() && battle.outcome.is_none())
    }

    /// The battles of this turn's earlier rounds, those of this round, and those that wait.
    pub fn all_battles(&self) -> impl Iterator<Item = &Battle> {
        self.fought.iter().chain(&self.battles).chain(self.waiting_battles())
    }

    /// One of this turn's battles, unless it waits.
    pub fn battle(&self, id: BattleId) -> Option<&Battle> {
        self.fought.iter().chain(&self.battles).find(|battle| battle.id == id)
    }

    /// The number that the next battle or side game gets.
    pub fn next_number(&self) -> BattleId {
        BattleId(self.counters.battles + 1)
    }

    /// Whether a battle's number has been given out. After a rewind, later numbers are given again.
    pub fn has_numbered(&self, id: BattleId) -> bool {
        id.0 <= self.counters.battles
    }

    /// This turn's decrees, if the stage is one of those at which a mechanic carries them out.
    pub(super) fn decreed(&self, stage: Stage, at: &[Stage]) -> Vec<(RealmId, Decree)> {
        if at.contains(&stage) { self.decrees.iter().copied().collect() } else { Vec::new() }
    }

    pub(super) fn order(&self, force: ForceId) -> Order {
        self.deeds.get(&force).map(|deed| deed.order).unwrap_or_default()
    }

    pub(super) fn conduct(&self, force: ForceId) -> Conduct {
        self.deeds.get(&force).map(|deed| deed.conduct).unwrap_or_default()
    }

    pub(super) fn is_leaving(&self, force: ForceId) -> bool {
        self.deeds.get(&force).is_some_and(|deed| deed.leaving.is_some())
    }

    pub(super) fn deed(&mut self, force: ForceId) -> &mut Deed {
        self.deeds.entry(force).or_default()
    }

    /// The forces that were given this order and are still on the map, with where they are now.
    pub(super) fn ordered(&self, verb: Verb) -> Vec<(ForceId, TerritoryId)> {
        let given = self.deeds.iter().filter(|(_, deed)| deed.order.verb == verb);
        given.filter_map(|(&id, _)| Some((id, self.world.forces.get(&id)?.at()?))).collect()
    }
}
