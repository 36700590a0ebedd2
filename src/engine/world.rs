//! What stands on the map: realms, lands, forces and treaties.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, IndexMut};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::deals::{Bond, Deal};
use super::ids::{ForceId, ForceKind, RealmId, TeamId, TerritoryId};
use super::points::{Contribution, Points};
use super::province::Province;
use super::purse::Purse;
use super::roster::{Absence, Unit};
use super::sorted_map::{self, SortedMap};
use super::teams::Colour;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct World {
    /// How many realms began the campaign.
    pub began: usize,
    pub realms: Vec<Realm>,
    pub lands: Vec<Land>,
    #[serde(with = "sorted_map")]
    #[schemars(with = "BTreeMap<ForceId, Force>")]
    pub forces: SortedMap<ForceId, Force>,
    /// Those in force.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deals: Vec<Deal>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Realm {
    pub name: String,
    /// Where it was founded, whoever holds the place now.
    pub capital: Option<TerritoryId>,
    pub out: bool,
    /// The realms whose deals with it add up to an alliance. Each lists the other.
    pub allies: BTreeSet<RealmId>,
    /// The last number given to each kind of force.
    pub raised: BTreeMap<ForceKind, u16>,
    #[serde(default)]
    pub purse: Purse,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team: Option<TeamId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub faction: Option<String>,
    /// If its player chose one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub colour: Option<Colour>,
}

/// All that anyone with a territory in sight can see of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Land {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<RealmId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settlement: Option<Settlement>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub find: Option<Find>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub explored: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub razed: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub besieged: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub road: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub bridge: bool,
    /// Of its settlement, where the rules give one.
    #[serde(skip_serializing_if = "is_zero")]
    pub defence: u8,
    #[serde(skip_serializing_if = "Province::is_plain")]
    pub province: Province,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Settlement {
    Capital,
    City,
    Fortress,
    Village,
    Castle,
    Fort,
    /// Where the rules know no villages and cities, but only settlements.
    #[serde(rename = "settlement")]
    Town,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Find {
    RuinedCity,
    WizardsTower,
    DwarfMine,
    MonsterLair,
    Temple,
    LizardSwamp,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Force {
    pub id: ForceId,
    pub place: Place,
    /// Its own troops, without those that settlements send.
    pub points: Points,
    pub fortified: bool,
    /// The neighbour from which it entered the territory that it is in, or the place where it was scattered.
    pub came_from: Option<TerritoryId>,
    /// Troops that follow this force and no other.
    pub retinue: Vec<Contribution>,
    /// It waits for a postponed battle, and can do nothing else.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub frozen: bool,
    /// What its owner calls it.
    #[serde(default)]
    pub name: Option<String>,
    /// The turn on which it was raised.
    #[serde(default)]
    pub raised: u32,
    /// Its roster, which accounts for some or all of its points.
    #[serde(default)]
    pub units: Vec<Unit>,
    /// Whether the time for correcting its roster has passed, where the rules set one.
    #[serde(default)]
    pub list_fixed: bool,
    /// Of its unlisted points.
    #[serde(default)]
    pub absent: Vec<Absence>,
    /// Each with its last turn.
    #[serde(default)]
    pub conditions: BTreeMap<Condition, u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Condition {
    Defeated,
    Broken,
    /// It moves half as far.
    Slowed,
    /// It gave or sought support, and pays more to move.
    Spent,
    Fleeing,
    NoTrain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Place {
    Field(TerritoryId),
    /// Behind besieged walls, where it does not count as occupying the territory.
    Inside(TerritoryId),
    Aboard {
        fleet: ForceId,
        at: TerritoryId,
    },
    /// On the open sea until it arrives, on that turn. An army names its fleet.
    Voyage {
        to: TerritoryId,
        due: u32,
        fleet: Option<ForceId>,
    },
    /// Off the map until it can form again.
    Scattered {
        at_sea: bool,
    },
}

impl Settlement {
    /// The settlement that a table's outcome names, if any.
    pub fn from_outcome(outcome: &str) -> Option<Self> {
        match outcome {
            "city" => Some(Self::City),
            "fortress" => Some(Self::Fortress),
            "village" => Some(Self::Village),
            _ => None,
        }
    }

    /// Where the rules have castles, a capital is one.
    pub fn is_castle(self) -> bool {
        matches!(self, Self::Capital | Self::Castle)
    }

    pub fn is_city(self) -> bool {
        matches!(self, Self::Capital | Self::City)
    }
}

fn is_zero(value: &u8) -> bool {
    *value == 0
}

impl Land {
    /// Its settlement, unless razed.
    pub fn standing(&self) -> Option<Settlement> {
        self.settlement.filter(|_| !self.razed)
    }

    pub fn has_city(&self) -> bool {
        self.standing().is_some_and(Settlement::is_city)
    }
}

impl Force {
    pub fn new(id: ForceId, at: TerritoryId, points: Points) -> Self {
        Self {
            id,
            place: Place::Field(at),
            points,
            fortified: false,
            came_from: None,
            retinue: Vec::new(),
            frozen: false,
            name: None,
            raised: 0,
            units: Vec::new(),
            list_fixed: false,
            absent: Vec::new(),
            conditions: BTreeMap::new(),
        }
    }

    pub fn is(&self, condition: Condition) -> bool {
        self.conditions.contains_key(&condition)
    }

    pub fn at(&self) -> Option<TerritoryId> {
        match self.place {
            Place::Field(at) | Place::Inside(at) | Place::Aboard { at, .. } => Some(at),
            Place::Voyage { .. } | Place::Scattered { .. } => None,
        }
    }

    /// Where it stands, if it is a banner that is free to march and to fight.
    pub fn afield(&self) -> Option<TerritoryId> {
        match self.place {
            Place::Field(at) if self.id.is_banner() && !self.frozen => Some(at),
            _ => None,
        }
    }

    /// Where it lies, if it is a fleet.
    pub fn afloat(&self) -> Option<TerritoryId> {
        self.at().filter(|_| !self.id.is_banner())
    }

    /// The fleet that it is in, on the map or on the open sea.
    pub fn ship(&self) -> Option<ForceId> {
        if let Place::Voyage { fleet, .. } = self.place { fleet } else { self.carrier() }
    }

    pub fn carrier(&self) -> Option<ForceId> {
        if let Place::Aboard { fleet, .. } = self.place { Some(fleet) } else { None }
    }
}

impl World {
    pub fn realm_ids(&self) -> impl Iterator<Item = RealmId> + use<> {
        (0..self.realms.len() as u8).map(RealmId)
    }

    pub fn living(&self) -> Vec<RealmId> {
        self.realm_ids().filter(|&realm| !self[realm].out).collect()
    }

    /// The same realm, team-mates or allies.
    pub fn friends(&self, a: RealmId, b: RealmId) -> bool {
        self.grants(a, b, Bond::Peace)
    }

    pub fn friendly_land(&self, realm: RealmId, at: TerritoryId) -> bool {
        self[at].owner.is_some_and(|owner| self.friends(realm, owner))
    }

    pub fn lands(&self) -> impl Iterator<Item = (TerritoryId, &Land)> {
        (0..).map(TerritoryId).zip(&self.lands)
    }

    pub fn lands_of(&self, realm: RealmId) -> impl Iterator<Item = (TerritoryId, &Land)> {
        self.lands().filter(move |(_, land)| land.owner == Some(realm))
    }

    /// Quicker than sifting a realm's lands, since settlements are few.
    pub fn settlements_of(&self, realm: RealmId) -> impl Iterator<Item = (TerritoryId, &Land)> {
        self.lands().filter(move |(_, land)| land.settlement.is_some() & (land.owner == Some(realm)))
    }

    pub fn forces_of(&self, realm: RealmId) -> impl Iterator<Item = &Force> {
        let first = ForceId { realm, kind: ForceKind::Banner, number: 0 };
        self.forces.range(first..).map(|(_, force)| force).take_while(move |force| force.id.realm == realm)
    }

    /// Forces grouped by the territory that `place` gives them, leaving out those that it gives none.
    pub fn grouped(&self, place: impl Fn(&Force) -> Option<TerritoryId>) -> SortedMap<TerritoryId, Vec<ForceId>> {
        let mut placed: Vec<_> = self.forces.values().filter_map(|force| Some((place(force)?, force.id))).collect();
        placed.sort_unstable();
        placed.chunk_by(|a, b| a.0 == b.0).map(|group| (group[0].0, group.iter().map(|it| it.1).collect())).collect()
    }

    pub fn banners_afield(&self, at: TerritoryId) -> Vec<ForceId> {
        self.forces.values().filter(|force| force.afield() == Some(at)).map(|force| force.id).collect()
    }

    /// The territories with a banner in them, in the field or behind walls.
    pub fn garrisoned(&self) -> Vec<TerritoryId> {
        let ashore = self.forces.values().filter(|force| force.id.is_banner() && force.carrier().is_none());
        ashore.filter_map(Force::at).collect()
    }

    pub fn cargo(&self, fleet: ForceId) -> Option<ForceId> {
        self.forces.values().find(|force| force.carrier() == Some(fleet)).map(|force| force.id)
    }

    /// Puts a new force on the map.
    pub fn enlist(&mut self, realm: RealmId, kind: ForceKind, at: TerritoryId, points: Points) -> ForceId {
        let last = self[realm].raised.entry(kind).or_default();
        *last = last.wrapping_add(1);
        let id = ForceId { realm, kind, number: *last };
        self.forces.insert(id, Force::new(id, at, points));
        id
    }
}

macro_rules! indexed {
    ($id:ty => $item:ty, $field:ident) => {
        impl Index<$id> for World {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$field[id.index()]
            }
        }

        impl IndexMut<$id> for World {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.index()]
            }
        }
    };
}

indexed!(RealmId => Realm, realms);
indexed!(TerritoryId => Land, lands);

impl Index<ForceId> for World {
    type Output = Force;

    fn index(&self, id: ForceId) -> &Force {
        &self.forces[&id]
    }
}

impl IndexMut<ForceId> for World {
    fn index_mut(&mut self, id: ForceId) -> &mut Force {
        self.forces.get_mut(&id).expect("a task names only forces that exist")
    }
}
