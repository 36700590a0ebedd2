//! Leaving a hex after the battles. All go at once, and no two end in one hex.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::routes;
use crate::engine::decisions::{Choice, Question};
use crate::engine::dice::Subject;
use crate::engine::events::{Duel, Fact, Rout};
use crate::engine::gm::Gm;
use crate::engine::ids::{DecisionId, ForceId, TerritoryId};
use crate::engine::mechanics::{Feature, Hints, Mechanic, Spec};
use crate::engine::state::{Leaving, Stage};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Retreat {}

/// The banners that have yet to leave.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Task {
    leavers: BTreeMap<ForceId, Leaver>,
    asked: BTreeMap<ForceId, DecisionId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
struct Leaver {
    beaten: bool,
    /// The hexes that are still open to it.
    exits: Vec<TerritoryId>,
    /// The roll by which it last lost a hex to another.
    lost: Option<Duel>,
}

impl Mechanic for Retreat {
    fn spec(&self) -> Spec {
        Spec { requires: &[Feature::FieldBattles], ..Spec::default() }
    }

    fn plan(&self, stage: Stage, gm: &mut Gm) {
        if stage != Stage::Retreat {
            return;
        }
        let taken = gm.state.world.garrisoned();
        let leaving = gm.state.deeds.iter().filter_map(|(&id, deed)| Some((id, deed.leaving?)));
        let leaver = |id, why| Leaver { beaten: why == Leaving::Beaten, exits: exits(gm, id, why, &taken), lost: None };
        let leavers = leaving.map(|(id, why)| (id, leaver(id, why))).collect();
        Task { leavers, asked: BTreeMap::new() }.run(gm);
    }
}

impl Hints for Retreat {}

fn exits(gm: &Gm, id: ForceId, why: Leaving, taken: &[TerritoryId]) -> Vec<TerritoryId> {
    let (rules, world) = (gm.rules, &gm.state.world);
    let Some(from) = world[id].at() else { return Vec::new() };
    let free = rules.map.land_neighbours(from).filter(|to| !taken.contains(to));
    let (mut friendly, mut foreign): (Vec<_>, Vec<_>) = free.partition(|&to| world.friendly_land(id.realm, to));
    foreign.retain(|&to| !rules.mechanics.walled(&world[to]));
    match why {
        Leaving::Beaten => friendly.retain(|&to| routes::barrier(rules, world, id, from, to).is_none()),
        Leaving::GoBack => {
            friendly.extend(foreign.into_iter().filter(|&to| world[to].owner.is_none()));
            if let Some(back) = world[id].came_from.filter(|back| friendly.contains(back)) {
                return vec![back];
            }
        }
        Leaving::StepBack if !friendly.is_empty() => {}
        Leaving::StepBack | Leaving::MarchOut => friendly.append(&mut foreign),
    }
    friendly
}

impl Task {
    /// Banners with one way out take it before those with a choice are asked.
    pub fn run(mut self, gm: &mut Gm) {
        let answers = std::mem::take(&mut self.asked).into_iter().filter_map(|(id, asked)| match gm.choice(asked)? {
            Choice::Territory(to) => Some((id, to)),
            _ => None,
        });
        let mut wishes: Vec<_> = answers.collect();
        loop {
            self.grant(gm, wishes);
            let forced = self.leavers.iter().filter(|(_, leaver)| leaver.exits.len() == 1);
            wishes = forced.map(|(&id, leaver)| (id, leaver.exits[0])).collect();
            if wishes.is_empty() {
                break;
            }
        }
        for (force, leaver) in std::mem::take(&mut self.leavers) {
            if leaver.exits.is_empty() {
                gm.scatter(force, leaver.lost.map_or(Rout::NoRetreat, Rout::LostRetreat));
            } else {
                self.asked.insert(force, ask(gm, force, &leaver.exits));
                self.leavers.insert(force, leaver);
            }
        }
        if !self.leavers.is_empty() {
            gm.then(self);
        }
    }

    fn grant(&mut self, gm: &mut Gm, wishes: Vec<(ForceId, TerritoryId)>) {
        let mut wanted = BTreeMap::<_, Vec<_>>::new();
        wishes.into_iter().for_each(|(id, to)| wanted.entry(to).or_default().push(id));
        for (to, rivals) in wanted {
            let roll = gm.opposed("right-of-way", &rivals);
            for (index, &force) in rivals.iter().enumerate() {
                let duel = roll.seen_by(index);
                if !duel.won {
                    self.leavers.entry(force).and_modify(|leaver| leaver.lost = Some(duel));
                } else if let Some(Leaver { beaten, .. }) = self.leavers.remove(&force) {
                    if rivals.len() > 1 {
                        gm.tell(force.realm, Fact::Contested { force, at: to, duel });
                    }
                    gm.relocate(force, to);
                    gm.tell(force.realm, Fact::Retreated { force, to, beaten });
                }
            }
            self.leavers.values_mut().for_each(|leaver| leaver.exits.retain(|&exit| exit != to));
        }
    }
}

/// The default is a friendly hex, and of those the nearest to the capital.
fn ask(gm: &mut Gm, force: ForceId, exits: &[TerritoryId]) -> DecisionId {
    let world = &gm.state.world;
    let outward = world[force.realm].capital.into_iter().flat_map(|capital| gm.rules.map.outward(capital));
    let steps: BTreeMap<_, _> = outward.filter(|(at, _)| exits.contains(at)).take(exits.len()).collect();
    let rank = |to| (!world.friendly_land(force.realm, to), steps.get(&to).copied().unwrap_or(u32::MAX));
    let ranked: Vec<_> = exits.iter().map(|&to| (to, rank(to))).collect();
    let subject = Subject { at: world[force].at(), ..force.into() };
    let default = gm.least("retreat-default", force, ranked);
    let choices = default.into_iter().chain(exits.iter().copied().filter(|&to| Some(to) != default));
    gm.ask(force.realm, subject, Question::Retreat, choices.map(Choice::Territory).collect())
}
