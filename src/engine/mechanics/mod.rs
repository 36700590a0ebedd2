//! The mechanics that rulebooks are made of. Each is its typed settings, and acts through `Mechanic`.

pub(super) mod alliances;
mod allowance;
mod ambush;
mod conquest;
mod engineering;
mod exploration;
mod field;
mod fleets;
mod fortify;
mod homeland;
mod levies;
mod march;
mod raze;
mod retreat;
pub mod routes;
mod scouting;
mod siege;
mod support;

use serde::{Deserialize, Serialize};

use super::battle::{Battle, Side};
use super::gm::Gm;
use super::ids::{ForceId, ForceKind, RealmId, TerritoryId};
use super::offers::{Offer, Warning};
use super::orders::{Decree, Sheet, Verb};
use super::points::{Contribution, Points};
use super::rulebook::Rules;
use super::state::{Stage, State};
use super::view::{Note, View};
use super::world::{Force, Land};

/// Every method has a default, so a mechanic states only what it adds.
#[allow(unused_variables)]
pub(super) trait Mechanic {
    /// The mechanics that it cannot work without.
    fn needs(&self) -> &'static [&'static str] {
        &[]
    }

    fn tables(&self) -> Vec<TableUse> {
        Vec::new()
    }

    fn scenarios(&self) -> &'static [&'static str] {
        &[]
    }

    fn verbs(&self) -> &'static [Verb] {
        &[]
    }

    /// Adds the orders that it lets this force be given.
    fn offer(&self, rules: &Rules, view: &View, force: &Force, offers: &mut Vec<Offer>) {}

    fn decrees(&self, view: &View) -> Vec<Decree> {
        Vec::new()
    }

    fn warnings(&self, view: &View, sheet: &Sheet) -> Vec<Warning> {
        Vec::new()
    }

    /// Does its part as a stage opens. Whatever must wait for an answer goes on the agenda as a task.
    fn plan(&self, stage: Stage, gm: &mut Gm) {}

    /// Query: the troops that it adds to a banner.
    fn strength(&self, rules: &Rules, state: &State, banner: ForceId) -> Vec<Contribution> {
        Vec::new()
    }

    /// Query: what it adds to one side of one battle.
    fn battle_points(&self, rules: &Rules, state: &State, battle: &Battle, side: &Side) -> Option<Contribution> {
        None
    }

    /// Query: the troops that a territory sends to its owner.
    fn levy(&self, rules: &Rules, state: &State, at: TerritoryId) -> Option<Contribution> {
        None
    }

    /// Query: whether the territory holds out against a banner that enters it.
    fn walled(&self, land: &Land) -> bool {
        false
    }

    /// Query: whether a friend's territory counts as having a road.
    fn road_for_friends(&self, land: &Land) -> bool {
        false
    }

    /// Hint: whether victory turns on who owns the territory.
    fn prize(&self, land: &Land) -> bool {
        false
    }

    /// Hint: adds the steps that a kind of force could take from a territory.
    fn steps(&self, rules: &Rules, view: &View, kind: ForceKind, from: TerritoryId, steps: &mut Vec<Leg>) {}

    /// Hint: adds what it would give each side, if the realm's banner fought in a territory.
    fn forecast(&self, rules: &Rules, view: &View, banner: &Force, at: TerritoryId, forecast: &mut Forecast) {}

    /// Adds what a realm knows of its own affairs to its view.
    fn reveal(&self, rules: &Rules, state: &State, realm: RealmId, notes: &mut Vec<Note>) {}
}

/// A step to a neighbouring territory, and the time that it takes on average, where `Leg::TURN` is one turn.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub to: TerritoryId,
    pub time: u32,
}

impl Leg {
    pub const TURN: u32 = 10;
}

/// The points that a realm expects on each side of a battle.
pub(super) struct Forecast {
    pub ours: Points,
    pub theirs: Points,
}

/// A table that a mechanic rolls on, and the outcomes that it understands. With none listed, any will do.
pub(super) struct TableUse {
    pub name: String,
    pub outcomes: Vec<&'static str>,
}

impl TableUse {
    pub fn new(name: &str, outcomes: &[&'static str]) -> Self {
        Self { name: name.into(), outcomes: outcomes.into() }
    }
}

macro_rules! registry {
    ($($name:ident: $settings:ty,)*) => {
        /// A rulebook's `[mechanics.*]` tables.
        #[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct Mechanics {
            $($name: Option<$settings>,)*
        }

        impl Mechanics {
            pub(super) fn named(&self) -> impl Iterator<Item = (&'static str, &dyn Mechanic)> {
                [$(self.$name.as_ref().map(|settings| (stringify!($name), settings as &dyn Mechanic)),)*]
                    .into_iter()
                    .flatten()
            }

            pub(super) fn remove(&mut self, name: &str) {
                $(if name == stringify!($name) {
                    self.$name = None;
                })*
            }
        }
    };
}

// Within a stage, mechanics act in this order.
registry! {
    homeland: homeland::Homeland,
    alliances: alliances::Alliances,
    conquest: conquest::Conquest,
    raze: raze::Raze,
    fleets: fleets::Fleets,
    march: march::March,
    routes: routes::Routes,
    scouting: scouting::Scouting,
    field: field::Field,
    siege: siege::Sieges,
    ambush: ambush::Ambush,
    support: support::Support,
    fortify: fortify::Fortify,
    retreat: retreat::Retreat,
    engineering: engineering::Engineering,
    exploration: exploration::Exploration,
    allowance: allowance::Allowance,
    levies: levies::Levies,
}

impl Mechanics {
    pub(super) fn active(&self) -> impl Iterator<Item = &dyn Mechanic> {
        self.named().map(|(_, mechanic)| mechanic)
    }

    pub fn has(&self, name: &str) -> bool {
        self.named().any(|(known, _)| known == name)
    }

    /// Whether so many allies may win together, of the realms that began.
    pub fn share_victory(&self, allies: usize, began: usize) -> bool {
        self.alliances.as_ref().is_some_and(|terms| terms.few_enough(allies, began))
    }

    /// Whether an enemy must besiege or assault the territory to take it.
    pub fn walled(&self, land: &Land) -> bool {
        land.owner.is_some() && self.active().any(|mechanic| mechanic.walled(land))
    }
}

/// What mechanics remember from turn to turn.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledgers {
    alliances: alliances::Ledger,
    raze: raze::Ledger,
    siege: siege::Ledger,
    exploration: exploration::Ledger,
    levies: levies::Ledger,
}

macro_rules! tasks {
    ($($variant:ident: $task:ty,)*) => {
        /// Work that waits on an answer. It is data, so a restart only has to load the state.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub(super) enum Task {
            $($variant($task),)*
        }

        impl Task {
            pub fn run(self, gm: &mut Gm) {
                match self {
                    $(Self::$variant(task) => task.run(gm),)*
                }
            }
        }

        $(impl From<$task> for Task {
            fn from(task: $task) -> Self {
                Self::$variant(task)
            }
        })*
    };
}

tasks! {
    Naval: fleets::Task,
    Siege: siege::Task,
    Ambush: ambush::Task,
    Support: support::Task,
    Retreat: retreat::Task,
    Dragon: exploration::Task,
    Dissolve: allowance::Task,
}
