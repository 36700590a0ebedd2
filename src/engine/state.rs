//! Everything that a campaign must remember between steps.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::battle::Battle;
use super::decisions::Decision;
use super::dice::Subject;
use super::ids::{BattleId, ForceId, RealmId, TerritoryId};
use super::knowledge::Knowledge;
use super::map::Map;
use super::mechanics::{Ledgers, Task};
use super::orders::{Decree, Order, Verb};
use super::world::{Land, Realm, World};

/// Raise this, and migrate in the store, whenever a stored `State` changes its meaning or shape.
pub const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    pub version: u32,
    pub turn: u32,
    pub stage: Stage,
    pub world: World,
    pub mechanics: Ledgers,
    pub(super) knowledge: Vec<Knowledge>,
    /// The tasks that run once every open decision and battle is settled.
    pub(super) agenda: Vec<Task>,
    /// This turn's, answered ones included.
    pub decisions: Vec<Decision>,
    /// This turn's, decided ones included.
    pub battles: Vec<Battle>,
    pub(super) deeds: BTreeMap<ForceId, Deed>,
    pub(super) decrees: BTreeSet<(RealmId, Decree)>,
    pub(super) counters: Counters,
    pub victory: Option<Victory>,
}

/// The parts of a turn, in order. Each ends only when all its tasks have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Stage {
    Setup,
    Open,
    /// Waits for the order sheets.
    Orders,
    /// Treaties end, hexes burn and banners embark.
    Prepare,
    /// One step, for all forces together.
    Move(u8),
    /// Meetings at sea.
    Intercept,
    /// Meetings on land: captures, sieges, and which battles there will be.
    Contact,
    /// Ambushes and support.
    Muster,
    /// Waits for the battles' results.
    Engage,
    Aftermath,
    Retreat,
    /// The work of the forces that stayed.
    Settle,
    Upkeep,
    Victory,
    Over,
}

/// What one force was told to do this turn, and what became of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Deed {
    pub order: Order,
    /// Where it began the turn.
    pub from: Option<TerritoryId>,
    /// The steps that it has still to take.
    pub path: Vec<TerritoryId>,
    pub conduct: Conduct,
    pub fought: bool,
    pub leaving: Option<Leaving>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Conduct {
    /// On hold, or as good as: it may lie in ambush.
    Held,
    #[default]
    Stayed,
    Moved,
}

/// Why a banner must leave its territory after the battles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Leaving {
    Beaten,
    /// A relief force makes room for the banner that it freed.
    StepBack,
    /// The walls that it stood behind are no longer a friend's.
    MarchOut,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Counters {
    pub battles: u32,
    pub decisions: BTreeMap<RealmId, u32>,
    /// This turn's rolls, by purpose and subject.
    pub rolls: BTreeMap<String, u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Victory {
    pub winners: Vec<RealmId>,
    /// By the rulebook's own rule, rather than by the count at the last turn.
    pub conquest: bool,
}

/// What a campaign is waiting for. Everyone may know it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    Orders,
    Decisions,
    Battles,
    Over,
}

impl Counters {
    pub fn next_roll(&mut self, purpose: &str, subject: Subject) -> u32 {
        let count = self.rolls.entry(format!("{purpose}|{subject}")).or_default();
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
            world: World { began: names.len(), realms, lands, forces: BTreeMap::new() },
            mechanics: Ledgers::default(),
            knowledge: vec![Knowledge::default(); names.len()],
            agenda: Vec::new(),
            decisions: Vec::new(),
            battles: Vec::new(),
            deeds: BTreeMap::new(),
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

    pub fn open_decisions(&self) -> impl Iterator<Item = &Decision> {
        self.decisions.iter().filter(|decision| decision.answer.is_none())
    }

    /// The battles that are announced and have no result yet.
    pub fn open_battles(&self) -> impl Iterator<Item = &Battle> {
        self.battles.iter().filter(|battle| self.stage == Stage::Engage && battle.outcome.is_none())
    }

    pub fn battle(&self, id: BattleId) -> Option<&Battle> {
        self.battles.iter().find(|battle| battle.id == id)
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
