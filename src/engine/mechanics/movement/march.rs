//! Moving banners. All take a step together: route rolls, then swaps with enemies, then making room among friends.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::routes;
use crate::engine::events::{Fact, Hindrance};
use crate::engine::gm::Gm;
use crate::engine::ids::{ForceId, ForceKind, TerritoryId};
use crate::engine::map::BorderKind;
use crate::engine::mechanics::contact::ground;
use crate::engine::mechanics::{Feature, Hints, Leg, Mechanic, MechanicId, Spec};
use crate::engine::offers::{Gist, Offer, Warning};
use crate::engine::orders::{Decree, Order, Sheet, Verb};
use crate::engine::rulebook::{Rolled, Rules};
use crate::engine::sorted_map::SortedMap;
use crate::engine::state::{Conduct, Stage};
use crate::engine::view::View;
use crate::engine::world::{Force, Place, World};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct March {
    /// Whether friendly forces may end in one territory.
    #[serde(default)]
    share: bool,
    /// Whether enemies who would pass each other fight on the border, rather than roll off.
    #[serde(default)]
    clash: bool,
    /// Whether banners of two allies may enter one unfriendly territory together.
    #[serde(default)]
    allies_join: bool,
}

impl Mechanic for March {
    fn spec(&self) -> Spec {
        const SHARED_FRONTIER: &str = "cannot have `share` with `clash` or `allies-join`, which it may have inherited. \
            Leave `share` out; or set those two to false, and use `encounter` and `withdrawal` in place of `frontier` \
            and `retreat`";
        let on_frontiers = self.clash || self.allies_join;
        Spec {
            provides: if self.share { &[Feature::SharedGround] } else { &[] },
            fault: (self.share && on_frontiers).then(|| SHARED_FRONTIER.into()),
            needs: match (self.share, on_frontiers) {
                (true, true) => &[],
                (true, false) => &[MechanicId::Withdrawal],
                (false, true) => &[MechanicId::Frontier],
                (false, false) => &[MechanicId::Field],
            },
            verbs: &[Verb::Move],
            decree_verbs: if self.share { &[] } else { &["give-way"] },
            ..Spec::default()
        }
    }

    fn offer(&self, rules: &Rules, _: &View, force: &Force, offers: &mut Vec<Offer>) {
        let neighbours = force.afield().into_iter().flat_map(|at| rules.map.land_neighbours(at));
        offers.extend(neighbours.map(|to| Offer::new(Order::toward(Verb::Move, to), Gist::Travel)));
    }

    fn warnings(&self, view: &View, sheet: &Sheet) -> Vec<Warning> {
        let banners: Vec<_> = view.forces_on_map().filter(|force| force.id.is_banner() && !self.share).collect();
        let route = |force: &Force| match sheet.order(force.id) {
            Order { verb: Verb::Unload, .. } => force.at().into_iter().collect(),
            order => order.path(),
        };
        let mut warnings = Vec::new();
        for banner in &banners {
            let (force, path) = (banner.id, route(banner));
            for &at in &path {
                for other in banners.iter().filter(|other| other.id != force) {
                    let theirs = route(other);
                    if theirs.is_empty() && other.afield() == Some(at) && sheet.order(other.id).verb != Verb::Load {
                        warnings.push(Warning::Blocked { force, by: other.id, at });
                    } else if other.id > force && theirs.last() == Some(&at) && path.last() == Some(&at) {
                        warnings.push(Warning::Rivals { force, other: other.id, at });
                    }
                }
                let stays_a_friend = |realm| view.is_friend(realm) && !sheet.decrees.contains(&Decree::Break(realm));
                if view.seen_at(at).any(|seen| seen.is_banner_afield() && stays_a_friend(seen.realm)) {
                    warnings.push(Warning::AllyThere { force, at });
                }
            }
        }
        warnings
    }

    fn plan(&self, stage: Stage, gm: &mut Gm) {
        match stage {
            Stage::Move(step) => self.take_step(gm, step),
            Stage::Intercept => report_holds(gm),
            _ => {}
        }
    }
}

impl Hints for March {
    fn steps(&self, rules: &Rules, view: &View, kind: ForceKind, from: TerritoryId, steps: &mut Vec<Leg>) {
        if kind.marches() && rules.map[from].terrain.is_land() {
            let delay = |to| routes::foresee(rules, view, None, from, to).map_or(0, |_| Leg::TURN / 2);
            steps.extend(rules.map.land_neighbours(from).map(|to| Leg { to, time: Leg::TURN + delay(to) }));
        }
    }
}

/// The step that a force is trying to take.
pub struct Stride {
    /// `None` for a banner that is landing.
    pub from: Option<TerritoryId>,
    pub to: TerritoryId,
    route: Option<(BorderKind, Rolled)>,
}

/// The forces that are still on the move in this step.
pub struct Traffic(pub SortedMap<ForceId, Stride>);

impl Traffic {
    /// Takes the next step off the path of each such force.
    pub fn gather(gm: &mut Gm, wanted: impl Fn(ForceId) -> bool) -> Self {
        let world = &gm.state.world;
        let marching = gm.state.deeds.iter_mut().filter(|(id, deed)| wanted(**id) && !deed.path.is_empty());
        let strides = marching.map(|(&id, deed)| {
            let from = world[id].at().filter(|_| world[id].carrier().is_none());
            (id, Stride { from, to: deed.path.remove(0), route: None })
        });
        Self(strides.collect())
    }

    pub fn stop(&mut self, gm: &mut Gm, force: ForceId, cause: Hindrance) {
        let (Some(stride), Some(at)) = (self.0.remove(&force), gm.state.world[force].at()) else { return };
        let deed = gm.state.deed(force);
        deed.path.clear();
        if matches!(cause, Hindrance::Friend(_)) && deed.conduct != Conduct::Moved {
            deed.conduct = Conduct::Held;
        }
        if let Some((_, roll)) = stride.route {
            gm.tell(force.realm, Fact::Rolled { subject: force.into(), roll });
        }
        gm.tell(force.realm, Fact::Stayed { force, at, toward: stride.to, cause });
    }

    /// Hostile forces never pass through each other: the winner of an opposed roll moves, and the loser stays. Forces
    /// of one realm that share a step roll as one.
    pub fn resolve_swaps(&mut self, gm: &mut Gm) {
        let mut columns = BTreeMap::<_, BTreeMap<_, Vec<ForceId>>>::new();
        for (&id, stride) in &self.0 {
            let is_met = |&from: &TerritoryId| self.0.values().any(|it| (it.from, it.to) == (Some(stride.to), from));
            if let Some(from) = stride.from.filter(is_met) {
                columns.entry((from, stride.to)).or_default().entry(id.realm).or_default().push(id);
            }
        }
        let mut beaten = Vec::new();
        for (&(from, to), going) in columns.iter().filter(|((from, to), _)| from < to) {
            let coming = columns.get(&(to, from)).into_iter().flat_map(BTreeMap::values);
            for mut pair in coming.flat_map(|theirs| going.values().map(move |ours| [ours, theirs])) {
                pair.sort();
                if gm.state.world.friends(pair[0][0].realm, pair[1][0].realm) {
                    continue;
                }
                let roll = gm.opposed("swap", &pair.map(|column| column[0]));
                for (side, column) in pair.into_iter().enumerate() {
                    let (duel, force) = (roll.seen_by(side), column[0]);
                    if duel.won {
                        gm.tell(force.realm, Fact::Contested { force, at: self.0[&force].to, duel });
                    } else {
                        beaten.extend(column.iter().map(|&force| (force, duel.clone())));
                    }
                }
            }
        }
        for (force, duel) in beaten {
            self.stop(gm, force, Hindrance::Lost(duel));
        }
    }

    pub fn arrive(self, gm: &mut Gm) {
        for (force, Stride { from, to, route }) in self.0 {
            gm.relocate(force, to);
            gm.state.deed(force).conduct = Conduct::Moved;
            let landed = Fact::Did { force, verb: Verb::Unload, at: to };
            gm.tell(force.realm, if from.is_some() { Fact::Moved { force, to, route } } else { landed });
        }
    }

    fn roll_routes(&mut self, gm: &mut Gm) {
        let mut lost = Vec::new();
        for (&force, stride) in &mut self.0 {
            let barrier =
                stride.from.and_then(|from| routes::barrier(gm.rules, &gm.state.world, force, from, stride.to));
            let hindrance = gm.rules.mechanics.find(|mechanic| mechanic.hinder(gm, force, stride.to));
            let Some(kind) = barrier.filter(|_| hindrance.is_none()) else {
                lost.extend(hindrance.map(|cause| (force, cause)));
                continue;
            };
            let roll = gm.roll(routes::TABLE, force, 0);
            if roll.is(routes::FOUND) {
                stride.route = Some((kind, roll));
            } else {
                lost.push((force, Hindrance::NoRoute(kind, roll)));
            }
        }
        lost.into_iter().for_each(|(force, cause)| self.stop(gm, force, cause));
    }

    /// Stops everyone who heads for a friend that stays, and so on down each chain. Rings keep moving.
    fn yield_to_those_who_stay(&mut self, gm: &mut Gm) {
        let mut staying: Vec<ForceId> = gm.state.world.forces.keys().filter(|id| id.is_banner()).copied().collect();
        staying.retain(|id| !self.0.contains_key(id));
        let heading = self.headings();
        while let Some(stayer) = staying.pop() {
            let (at, inside) = match gm.state.world[stayer].place {
                Place::Field(at) => (at, false),
                Place::Inside(at) => (at, true),
                _ => continue,
            };
            for &(_, mover) in heading[heading.partition_point(|it| it.0 < at)..].iter().take_while(|it| it.0 == at) {
                let world = &gm.state.world;
                // A besieged banner makes room for relief, but its ally cannot take over the siege.
                let relief = inside && world.friendly_land(mover.realm, at);
                if world.friends(mover.realm, stayer.realm) && !relief && self.0.contains_key(&mover) {
                    self.stop(gm, mover, Hindrance::Friend(stayer.realm));
                    staying.push(mover);
                }
            }
        }
    }

    /// Of friends who head for one hex, only one goes.
    fn resolve_right_of_way(&mut self, gm: &mut Gm, allies_join: bool) {
        for crowd in self.headings().chunk_by(|a, b| a.0 == b.0).filter(|crowd| crowd.len() > 1) {
            let (at, mut movers) = (crowd[0].0, Vec::from_iter(crowd.iter().map(|it| it.1)));
            let jostle = |world: &World, a: ForceId, b: ForceId| {
                let invade =
                    a.realm != b.realm && !world.friendly_land(a.realm, at) && !world.friendly_land(b.realm, at);
                a != b && world.friends(a.realm, b.realm) && !(allies_join && invade)
            };
            let gives = |a: ForceId, b: ForceId| gm.state.decrees.contains(&(a.realm, Decree::GiveWay(b.realm)));
            let polite = |&a: &ForceId| Some((a, *movers.iter().find(|&&b| gives(a, b) && !gives(b, a))?));
            for (force, ally) in movers.iter().filter_map(polite).collect::<Vec<_>>() {
                self.stop(gm, force, Hindrance::GaveWay(ally.realm));
            }
            loop {
                movers.retain(|mover| self.0.contains_key(mover));
                let world = &gm.state.world;
                let crowded = |a: &&ForceId| movers.iter().any(|&b| jostle(world, **a, b));
                let rivals: Vec<ForceId> = movers.iter().filter(crowded).copied().collect();
                let roll = gm.opposed("right-of-way", &rivals);
                let Some(first) = roll.winner else { break };
                let force = rivals[first];
                gm.tell(force.realm, Fact::Contested { force, at, duel: roll.seen_by(first) });
                for (index, &rival) in rivals.iter().enumerate() {
                    if jostle(&gm.state.world, rival, force) {
                        self.stop(gm, rival, Hindrance::Lost(roll.seen_by(index)));
                    }
                }
            }
        }
    }

    /// Enemies who would pass each other both stay, to fight on the border. Nobody enters where they stand.
    fn resolve_clashes(&mut self, gm: &mut Gm) {
        for force in self.0.keys().copied().collect::<Vec<_>>() {
            let Some(&Stride { from: Some(from), to, .. }) = self.0.get(&force) else { continue };
            let oncoming = self.0.iter().filter(|(_, stride)| (stride.from, stride.to) == (Some(to), from));
            let foes: Vec<_> =
                oncoming.map(|(&id, _)| id).filter(|id| !gm.state.world.friends(id.realm, force.realm)).collect();
            let taken = gm.state.deeds.values().filter_map(|deed| deed.clash).any(|(_, at)| at == from || at == to);
            if let Some(foe) = gm.pick("clash", force, &foes).filter(|_| !taken) {
                for (one, other, at) in [(force, foe, to), (foe, force, from)] {
                    self.stop(gm, one, Hindrance::Clash(other.realm));
                    gm.state.deed(one).clash = Some((other, at));
                }
            }
        }
        let (mut heading, clashes) = (self.headings(), gm.state.deeds.values().filter_map(|deed| deed.clash));
        let mut barred = Vec::new();
        clashes.for_each(|(_, at)| barred.extend(heading.extract_if(.., |it| it.0 == at).map(|it| it.1)));
        barred.into_iter().for_each(|force| self.stop(gm, force, Hindrance::BorderBattle));
    }

    /// Each force with its destination, in the order of those.
    fn headings(&self) -> Vec<(TerritoryId, ForceId)> {
        let mut headings: Vec<_> = self.0.iter().map(|(&id, stride)| (stride.to, id)).collect();
        headings.sort_unstable();
        headings
    }
}

impl March {
    fn take_step(&self, gm: &mut Gm, step: u8) {
        let mut traffic = Traffic::gather(gm, ForceId::is_banner);
        let met = |force: ForceId, at: TerritoryId| {
            step > 1 && !gm.rules.map[at].terrain.is_deep() && ground::opposed(gm.rules, &gm.state, force.realm, at)
        };
        let stopped = traffic.0.iter().filter(|(force, stride)| stride.from.is_some_and(|at| met(**force, at)));
        for force in stopped.map(|(&force, _)| force).collect::<Vec<_>>() {
            traffic.stop(gm, force, Hindrance::MetEnemy);
            gm.state.deed(force).cut_short = true;
        }
        traffic.roll_routes(gm);
        if self.clash {
            traffic.resolve_clashes(gm)
        } else {
            traffic.resolve_swaps(gm)
        }
        if !self.share {
            traffic.yield_to_those_who_stay(gm);
            traffic.resolve_right_of_way(gm, self.allies_join);
            traffic.yield_to_those_who_stay(gm);
        }
        traffic.arrive(gm);
    }
}

fn report_holds(gm: &mut Gm) {
    for (force, at) in gm.state.ordered(Verb::Hold) {
        if gm.state.conduct(force) == Conduct::Held
            && gm.state.world[force].carrier().is_none()
            && force.kind != ForceKind::Detachment
        {
            gm.tell(force.realm, Fact::Held { force, at });
        }
    }
}
