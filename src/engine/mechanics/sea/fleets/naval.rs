//! Meetings at sea, which the bot fights itself.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::engine::decisions::{Choice, Question, Word};
use crate::engine::dice::{Subject, Throw};
use crate::engine::events::{Fact, Rout, SeaScore};
use crate::engine::gm::Gm;
use crate::engine::ids::{DecisionId, ForceId, RealmId, TerritoryId};
use crate::engine::map::Terrain;
use crate::engine::orders::Verb;
use crate::engine::world::{Force, World};

/// The fleets of a realm and of its allies in one hex.
type Squadron = Vec<ForceId>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(in crate::engine) enum Task {
    Meet { at: TerritoryId, sides: Vec<Squadron>, asked: BTreeMap<RealmId, DecisionId> },
    Drive { beaten: Squadron, to: DecisionId },
}

pub(super) fn plan(gm: &mut Gm) {
    for (at, fleets) in gm.state.world.grouped(Force::afloat).into_iter().filter(|(_, fleets)| fleets.len() > 1) {
        let sides = squadrons(&gm.state.world, fleets);
        if sides.len() < 2 {
            continue;
        }
        let mut asked = BTreeMap::new();
        for side in &sides {
            for &fleet in side {
                if !attacks(gm, side) && !asked.contains_key(&fleet.realm) {
                    asked.insert(fleet.realm, gm.ask_force(fleet, at, Question::Engage, [Word::Avoid, Word::Fight]));
                }
            }
        }
        gm.then(Task::Meet { at, sides, asked });
    }
}

/// Two realms with a common ally present are on one side.
fn squadrons(world: &World, fleets: Vec<ForceId>) -> Vec<Squadron> {
    let mut sides: Vec<Squadron> = Vec::new();
    for fleet in fleets {
        let friendly = |side: &mut Squadron| side.iter().any(|other| world.friends(other.realm, fleet.realm));
        let mut joined: Squadron = sides.extract_if(.., friendly).flatten().chain([fleet]).collect();
        joined.sort();
        sides.push(joined);
    }
    sides.sort();
    sides
}

fn attacks(gm: &Gm, side: &Squadron) -> bool {
    side.iter().any(|&fleet| gm.state.order(fleet).verb == Verb::Attack)
}

fn realms(fleets: &[ForceId]) -> Vec<RealmId> {
    let mut realms: Vec<_> = fleets.iter().map(|fleet| fleet.realm).collect();
    realms.dedup();
    realms
}

impl Task {
    pub fn run(self, gm: &mut Gm) {
        match self {
            Self::Meet { at, sides, asked } => {
                let says_fight = |fleet: &ForceId| gm.chose(asked.get(&fleet.realm).copied(), Word::Fight);
                let eager: Vec<bool> =
                    sides.iter().map(|side| attacks(gm, side) || side.iter().any(says_fight)).collect();
                if comes_to_battle(gm, at, &sides, &eager) {
                    fight(gm, at, &sides);
                } else {
                    realms(&sides.concat()).into_iter().for_each(|realm| gm.tell(realm, Fact::KeptThePeace { at }));
                }
            }
            Self::Drive { beaten, to } => {
                let Some(Choice::Territory(to)) = gm.choice(to) else { return };
                for force in beaten {
                    gm.relocate(force, to);
                    gm.tell(force.realm, Fact::Retreated { force, to, beaten: true });
                }
            }
        }
    }
}

/// Whether the fleets fight. If the sides disagree, the one that wins an opposed roll has its way.
fn comes_to_battle(gm: &mut Gm, at: TerritoryId, sides: &[Squadron], eager: &[bool]) -> bool {
    if eager.iter().all(|&wish| wish == eager[0]) {
        return eager[0];
    }
    let flagships: Vec<_> = sides.iter().map(|side| side[0]).collect();
    let roll = gm.opposed("outsail", &flagships);
    for (index, &force) in flagships.iter().enumerate() {
        gm.tell(force.realm, Fact::Contested { force, at, duel: roll.seen_by(index) });
    }
    roll.winner.is_some_and(|winner| eager[winner])
}

fn fight(gm: &mut Gm, at: TerritoryId, sides: &[Squadron]) {
    let mut scores = Vec::new();
    for side in sides {
        let banners = side.iter().filter_map(|&fleet| gm.state.world.cargo(fleet)).count();
        let roll = gm.throw("naval", Subject::from(side[0].realm).at(at), Throw::D6);
        scores.push(SeaScore { realms: realms(side), roll, ships: side.len(), banners });
    }
    let present = realms(&sides.concat());
    present.iter().for_each(|&realm| gm.tell(realm, Fact::SeaBattle { at, scores: scores.clone() }));
    let best = scores.iter().map(SeaScore::total).max().unwrap_or_default();
    let leaders: Vec<_> = scores.iter().filter(|score| score.total() == best).collect();
    let winners = if let [only] = leaders[..] { only.realms.clone() } else { Vec::new() };
    gm.announce(Fact::SeaBattleHeard { at: gm.in_public(at), sides: present, winners: winners.clone() });
    if let Some(winner) = gm.pick("admiral", at, &winners) {
        for (side, score) in sides.iter().zip(&scores).filter(|(_, score)| score.total() < best) {
            defeat(gm, at, side.clone(), best - score.total(), winner);
        }
    }
}

fn defeat(gm: &mut Gm, at: TerritoryId, mut beaten: Squadron, difference: i64, winner: RealmId) {
    let Some(chart) = &gm.rules.mechanics.fleets else { return };
    if difference >= chart.loses_all_at.into() {
        return beaten.into_iter().for_each(|fleet| gm.scatter(fleet, Rout::Sunk));
    }
    if difference >= chart.loses_one_at.into()
        && let Some(sunk) = gm.pick("sunk", Subject::from(beaten[0].realm).at(at), &beaten)
    {
        gm.scatter(sunk, Rout::Sunk);
        beaten.retain(|&fleet| fleet != sunk);
    }
    let map = &gm.rules.map;
    let mut coast: Vec<_> = map.neighbours(at).filter(|&to| map[to].terrain == Terrain::Coast).collect();
    if coast.is_empty() || beaten.is_empty() {
        return beaten.into_iter().for_each(|fleet| gm.scatter(fleet, Rout::NoCoast));
    }
    let default = gm.pick("drive-default", Subject::from(winner).at(at), &coast);
    coast.sort_by_key(|&to| Some(to) != default);
    let choices = coast.into_iter().map(Choice::Territory).collect();
    let to = gm.ask(winner, Subject::from(winner).at(at), Question::Drive, choices);
    gm.then(Task::Drive { beaten, to });
}
