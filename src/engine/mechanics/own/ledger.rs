//! What a club's own rules remember, and the values that they work with.

use std::fmt;
use std::sync::Arc;

use super::change::{Piece, Why};
use super::program::Counter;
use super::written::Trigger;
use crate::engine::ids::TeamId;
use crate::engine::mechanics::prelude::*;

/// Each counter's values, by its name. Views and the steps of a campaign share those that have not changed.
pub type Tallies = BTreeMap<String, Arc<BTreeMap<Holder, i64>>>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "OwnLedger")]
pub struct Ledger {
    pub tallies: Tallies,
    /// What waits for each realm's next game.
    pub(super) bonuses: Vec<Bonus>,
    /// Games without forces, which join the turn's battles as those are announced.
    pub(super) booked: Vec<Booking>,
    /// What has happened, and has yet to be put to the rules.
    pub(super) queue: Vec<Happening>,
    /// The rules that wait for a player's choice, or for a safe moment, in the order in which they will be carried out.
    pub(super) waiting: Vec<Waiting>,
    /// The realms that a rule has named as winners.
    pub(super) claims: BTreeSet<RealmId>,
    /// The alliances that the rules have heard of.
    pub(super) allied: BTreeSet<[RealmId; 2]>,
    /// The work that each rule has done this turn.
    pub(super) spent: BTreeMap<String, u32>,
    /// The rules and actions that have ever done anything.
    pub fired: BTreeSet<String>,
    /// Whether the rules for the end have run.
    pub(super) ended: bool,
}

/// Where there are no teams, a realm is its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub enum Thing {
    Campaign,
    Realm(RealmId),
    Team(TeamId),
    Territory(TerritoryId),
    Force(ForceId),
}

/// A yes is 1, and a no is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "OwnValue")]
pub enum Value {
    #[default]
    Nothing,
    Number(i64),
    Text(String),
    Thing(Thing),
    List(Vec<Value>),
}

/// Whose a counter's value is. It is written `l12/t0`, so that it can be a JSON key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
pub struct Holder {
    pub of: Thing,
    pub per: Option<Thing>,
}

/// What a formula's names stand for, in one run of a rule.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Scope {
    pub you: Option<RealmId>,
    /// Where no one realm is concerned.
    pub team: Option<Thing>,
    pub them: Option<RealmId>,
    pub here: Option<TerritoryId>,
    pub force: Option<ForceId>,
    pub it: Value,
    pub game: Option<Arc<GameScope>>,
    pub award: Option<(i64, String)>,
}

/// A game, from one side.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GameScope {
    pub attacker: Option<RealmId>,
    pub defender: Option<RealmId>,
    pub your_forces: Vec<ForceId>,
    pub their_force: Option<ForceId>,
    pub stakes: Vec<TerritoryId>,
    /// What its dice are keyed by, which for a raid is no place that its players know.
    pub site: Option<TerritoryId>,
    /// Each side's, before any rule adds to them.
    pub points: Vec<(RealmId, Points)>,
    pub size: Points,
    pub side_game: bool,
    pub leading: bool,
    pub quick: bool,
    pub settled: bool,
    pub margin: u8,
    /// This side's, and the other's.
    pub scores: (u32, u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(super) struct Happening {
    pub trigger: Trigger,
    pub scope: Scope,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(super) struct Waiting {
    pub rule: String,
    pub scope: Scope,
    /// How many rules set each other off to bring it about.
    pub depth: u8,
    /// The question, and what each of its choices stands for.
    pub asked: Option<(DecisionId, Vec<Value>)>,
    pub asked_again: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Bonus {
    pub realm: RealmId,
    pub rule: String,
    pub points: i64,
    pub why: Vec<Why>,
    pub note: Option<Vec<Piece>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "OwnBooking")]
pub(super) struct Booking {
    /// The defender, who may be `RealmId::NEUTRAL`, and the attacker.
    pub sides: [RealmId; 2],
    /// The natives' points.
    pub natives: Points,
    pub stakes: Vec<TerritoryId>,
}

impl Ledger {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The rules that wait for someone's answer.
    pub fn waiting_rules(&self) -> BTreeSet<&str> {
        self.waiting.iter().map(|waiting| waiting.rule.as_str()).collect()
    }

    pub fn get(&self, counter: &Counter, holder: Holder) -> i64 {
        counter.read(&self.tallies, holder)
    }

    /// Keeps the value within the counter's bounds.
    pub fn set(&mut self, counter: &Counter, holder: Holder, value: i64) {
        let value = value.clamp(counter.least, counter.most);
        let values = Arc::make_mut(self.tallies.entry(counter.name.clone()).or_default());
        // These would be many, and nearly all the same.
        if (counter.is_place || counter.per.is_some()) && value == counter.usual() {
            values.remove(&holder);
        } else {
            values.insert(holder, value);
        }
    }
}

impl Counter {
    /// What it is where nothing is stored.
    fn usual(&self) -> i64 {
        let start = self.start.as_ref().filter(|_| !self.is_place).and_then(|start| start.literal());
        start.unwrap_or(0).clamp(self.least, self.most)
    }

    pub(super) fn read(&self, tallies: &Tallies, holder: Holder) -> i64 {
        let stored = tallies.get(&self.name).and_then(|values| values.get(&holder));
        stored.map_or_else(|| self.usual(), |value| (*value).clamp(self.least, self.most))
    }
}

impl Scope {
    pub fn of(realm: RealmId) -> Self {
        Self { you: Some(realm), ..Self::default() }
    }

    pub fn subject(&self) -> Subject {
        Subject { realm: self.you, force: self.force.filter(|force| Some(force.realm) == self.you), at: self.here }
    }
}

impl Value {
    pub fn number(&self) -> i64 {
        if let Self::Number(number) = *self { number } else { 0 }
    }

    pub fn is_true(&self) -> bool {
        self.number() != 0
    }

    pub fn thing(&self) -> Option<Thing> {
        if let Self::Thing(thing) = *self { Some(thing) } else { None }
    }

    pub fn realm(&self) -> Option<RealmId> {
        if let Self::Thing(Thing::Realm(realm)) = *self { Some(realm) } else { None }
    }

    pub fn territory(&self) -> Option<TerritoryId> {
        if let Self::Thing(Thing::Territory(at)) = *self { Some(at) } else { None }
    }

    pub fn force(&self) -> Option<ForceId> {
        if let Self::Thing(Thing::Force(force)) = *self { Some(force) } else { None }
    }

    /// One thing is a list of one, and nothing a list of none.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::Nothing => &[],
            Self::List(items) => items,
            one => std::slice::from_ref(one),
        }
    }

    pub fn into_items(self) -> Vec<Self> {
        match self {
            Self::Nothing => Vec::new(),
            Self::List(items) => items,
            one => vec![one],
        }
    }

    pub fn territories(&self) -> impl Iterator<Item = TerritoryId> {
        self.items().iter().filter_map(Self::territory)
    }

    pub fn forces(&self) -> impl Iterator<Item = ForceId> {
        self.items().iter().filter_map(Self::force)
    }

    pub fn list<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

nest!(Thing { Realm(RealmId), Team(TeamId), Territory(TerritoryId), Force(ForceId) });

impl<T: Into<Thing>> From<T> for Value {
    fn from(thing: T) -> Self {
        Self::Thing(thing.into())
    }
}

impl<T: Into<Thing>> From<T> for Holder {
    fn from(thing: T) -> Self {
        Self { of: thing.into(), per: None }
    }
}

impl fmt::Display for Thing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Campaign => f.write_str("c"),
            Self::Realm(realm) => write!(f, "r{}", realm.0),
            Self::Team(team) => write!(f, "t{}", team.0),
            Self::Territory(at) => write!(f, "l{}", at.0),
            Self::Force(force) => write!(f, "f{force}"),
        }
    }
}

impl From<Holder> for String {
    fn from(Holder { of, per }: Holder) -> Self {
        per.map_or_else(|| of.to_string(), |per| format!("{of}/{per}"))
    }
}

impl TryFrom<String> for Holder {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let thing = |text: &str| {
            Some(match text.split_at_checked(1)? {
                ("c", "") => Thing::Campaign,
                ("r", number) => RealmId(number.parse().ok()?).into(),
                ("t", number) => TeamId(number.parse().ok()?).into(),
                ("l", number) => TerritoryId(number.parse().ok()?).into(),
                ("f", force) => Thing::Force(force.parse().ok()?),
                _ => return None,
            })
        };
        let holder = match text.split_once('/') {
            Some((of, per)) => thing(of).zip(thing(per)).map(|(of, per)| Self { of, per: Some(per) }),
            None => thing(&text).map(Self::from),
        };
        holder.ok_or_else(|| format!("`{text}` holds no counter"))
    }
}
