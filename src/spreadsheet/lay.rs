//! Holds a spreadsheet's names against a campaign's map and rules, and makes a position of them.

use std::collections::BTreeMap;

use super::{Fault, ForceRow, Problem, RowNumber, Spreadsheet, unless_faulty};
use crate::engine::ids::{RealmId, TerritoryId};
use crate::engine::map::{Map, Terrain, Trait};
use crate::engine::names::{self, fold};
use crate::engine::rulebook::Rules;
use crate::engine::under_way::{Army, Estate, Position};
use crate::engine::world::Settlement;

/// Past so many, a file is plainly for another map, and searching for what was meant only takes time.
const MOST_FAULTS: usize = 100;
const SETTLEMENTS: [(&str, Option<Settlement>); 11] = [
    ("none", None),
    ("barren", None),
    // The realms say where the capitals are.
    ("capital", Some(Settlement::City)),
    ("city", Some(Settlement::City)),
    ("fortress", Some(Settlement::Fortress)),
    ("village", Some(Settlement::Village)),
    ("castle", Some(Settlement::Castle)),
    ("fort", Some(Settlement::Fort)),
    ("settlement", Some(Settlement::Town)),
    ("town", Some(Settlement::Town)),
    ("keep", Some(Settlement::Fortress)),
];

struct Layer<'a> {
    map: &'a Map,
    by_name: BTreeMap<String, Vec<TerritoryId>>,
    faults: Vec<Fault>,
}

impl<'a> Layer<'a> {
    fn new(map: &'a Map) -> Self {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        map.ids().for_each(|at| by_name.entry(fold(&map[at].name)).or_default().push(at));
        Self { map, by_name, faults: Vec::new() }
    }

    fn territory(&mut self, row: &RowNumber, typed: &str) -> Option<TerritoryId> {
        if let Some(&[only]) = self.by_name.get(&fold(typed)).map(Vec::as_slice) {
            return Some(only);
        }
        let named = self.map.ids().map(|at| (&self.map[at].name, at));
        let found = (self.faults.len() < MOST_FAULTS).then(|| names::find(typed, named))?;
        found.map_err(|miss| self.faults.push(row.fault(Problem::UnknownTerritory(miss)))).ok()
    }

    fn land(&mut self, row: &RowNumber, typed: &str) -> Option<TerritoryId> {
        let at = self.territory(row, typed)?;
        self.require(self.map[at].terrain.is_land(), row, Problem::NotLand(self.map[at].name.clone())).map(|()| at)
    }

    fn require(&mut self, holds: bool, row: &RowNumber, problem: Problem) -> Option<()> {
        self.faults.extend((!holds).then(|| row.fault(problem)));
        holds.then_some(())
    }

    /// Other realms' forces may stand there too: refusing that would tell one player where another's are.
    fn army(&mut self, rules: &Rules, realm: RealmId, row: &ForceRow, earlier: &[Army]) -> Option<Army> {
        self.require(rules.has_forces(), &row.at, Problem::NoForces)?;
        let mut words = row.name.iter().flat_map(|name| name.split_whitespace()).map(fold);
        let is_fleet = words.any(|word| ["fleet", "ships"].contains(&word.as_str())) && rules.has_fleets();
        let at = if is_fleet { self.territory(&row.at, &row.territory) } else { self.land(&row.at, &row.territory) }?;
        let (place, name) = (&self.map[at], self.map[at].name.clone());
        let floats = place.terrain.is_sea()
            || place.terrain == Terrain::Coast
            || place.has(Trait::Coastal)
            || place.has(Trait::Port);
        self.require(floats || !is_fleet, &row.at, Problem::NoHarbour(name.clone()))?;
        let crowded = earlier.iter().any(|other| (other.realm, other.at, other.is_fleet) == (realm, at, false));
        self.require(is_fleet || !crowded || rules.mechanics.shared_ground(), &row.at, Problem::Crowded(name))?;
        Some(Army { realm, at, points: row.points, name: row.name.clone(), is_fleet })
    }
}

impl ForceRow {
    /// One realm's forces, checked by themselves.
    pub fn lay(rows: &[Self], rules: &Rules, map: &Map, realm: RealmId) -> Result<Vec<Army>, Vec<Fault>> {
        let (mut layer, mut armies) = (Layer::new(map), Vec::new());
        for row in rows {
            armies.extend(layer.army(rules, realm, row, &armies));
        }
        unless_faulty(armies, layer.faults)
    }
}

impl Spreadsheet {
    /// `seats` has the name of each of its realms, by `RealmId`.
    pub fn lay(&self, rules: &Rules, map: &Map, seats: &[String]) -> Result<Position, Vec<Fault>> {
        let (mut layer, whole) = (Layer::new(map), RowNumber::default());
        let realm = |name: &str| names::find(name, seats.iter().zip((0..).map(RealmId))).ok();
        let turn = self.turn.unwrap_or(0);
        layer.require(turn > 0, &whole, Problem::NoTurn);
        let mut position = Position { turn, realms: vec![Estate::default(); seats.len()], ..Position::default() };
        let mut listed = Vec::new();
        for row in &self.lands {
            let Some(at) = layer.land(&row.at, &row.territory) else { continue };
            if let Some(owner) = row.owner.as_deref().and_then(realm) {
                let first = *position.owners.entry(at).or_insert(owner);
                listed.push(at);
                let owners = [first, owner].map(|realm| seats[realm.index()].clone());
                layer.require(first == owner, &row.at, Problem::TwoOwners { territory: map[at].name.clone(), owners });
            }
            match row.settlement.as_deref().map(|typed| names::find(typed, SETTLEMENTS)) {
                Some(Ok(kind)) => _ = position.settlements.insert(at, kind),
                Some(Err(miss)) => layer.faults.push(row.at.fault(Problem::UnknownSettlement(miss))),
                None => {}
            }
        }
        let rows = || self.realms.iter().filter_map(|row| Some((realm(&row.name)?, row)));
        for (realm, row) in rows() {
            let capital = row.capital.as_ref().and_then(|typed| layer.land(&row.at, typed));
            if let Some(at) = capital {
                let is_free = position.realms.iter().all(|other| other.capital != capital);
                layer.require(is_free, &row.at, Problem::SharedCapital(map[at].name.clone()));
                position.owners.entry(at).or_insert(realm);
            }
            layer.require(row.money.unwrap_or(0) == 0 || rules.currency().is_some(), &row.at, Problem::NoMoney);
            position.realms[realm.index()] = Estate { capital, score: row.score, money: row.money };
        }
        // Rules in which realms start with no land have no capitals.
        for (realm, row) in rows().filter(|_| !map.starts.is_empty()) {
            let is_taken = |at| position.realms.iter().any(|other| other.capital == Some(at));
            let owned: Vec<_> =
                position.owners.iter().filter(|(_, owner)| **owner == realm).map(|(&at, _)| at).collect();
            let first = listed.iter().chain(&owned).copied().find(|&at| owned.contains(&at) && !is_taken(at));
            let seat = position.realms[realm.index()].capital.or(first);
            let is_misspelt = layer.faults.iter().any(|fault| fault.at == row.at);
            layer.require(
                (seat.is_some() && !owned.is_empty()) || is_misspelt,
                &row.at,
                Problem::Landless(row.name.clone()),
            );
            position.realms[realm.index()].capital = seat;
        }
        for row in &self.forces {
            position.armies.extend(realm(&row.realm).and_then(|realm| layer.army(rules, realm, row, &position.armies)));
        }
        for row in self.realms.iter().filter(|_| !rules.teams.is_empty()) {
            let found = row.team.as_ref().map(|typed| names::find(typed, rules.teams.iter().map(|team| (team, ()))));
            layer.faults.extend(found.and_then(Result::err).map(|miss| row.at.fault(Problem::UnknownTeam(miss))));
        }
        unless_faulty(position, layer.faults)
    }
}
