//! What a ruler makes of its view: distances, prizes, threats and odds.

use std::cell::OnceCell;

use pathfinding::prelude::dijkstra_reach;

use crate::engine::ids::{ForceKind, TerritoryId};
use crate::engine::mechanics::{Forecast, Leg};
use crate::engine::points::{Points, total};
use crate::engine::rulebook::Rules;
use crate::engine::view::{Sighting, View};
use crate::engine::world::Force;

pub(super) struct Survey<'a> {
    pub rules: &'a Rules,
    pub view: &'a View,
    /// The guess at a banner, and at a detachment, whose size is hidden: the mean of the realm's own.
    usual: [Points; 2],
    /// The steps from each territory, for fleets and for banners.
    legs: [OnceCell<Vec<Vec<Leg>>>; 2],
    wanted: OnceCell<Vec<bool>>,
}

/// The time that it takes to travel between one territory and each other, as far as it was worked out.
pub(super) struct Times(Vec<Option<u32>>);

impl Times {
    pub fn to(&self, at: TerritoryId) -> Option<u32> {
        self.0[at.index()]
    }

    pub fn reached(&self) -> impl Iterator<Item = (TerritoryId, u32)> {
        (0..).map(TerritoryId).zip(&self.0).filter_map(|(at, time)| Some((at, (*time)?)))
    }
}

impl<'a> Survey<'a> {
    pub fn new(rules: &'a Rules, view: &'a View) -> Self {
        let usual = [rules.book.force, ForceKind::Detachment].map(|kind| {
            let alike = view.forces.iter().filter(|own| own.force.id.kind == kind);
            let sizes: Vec<u64> = alike.map(|own| total(&own.strength).into()).collect();
            sizes.iter().sum::<u64>().checked_div(sizes.len() as u64).map_or(rules.banner_points, |mean| mean as Points)
        });
        Self { rules, view, usual, legs: Default::default(), wanted: OnceCell::new() }
    }

    /// Times from a territory, for those no further than `limit`.
    pub fn times(&self, kind: ForceKind, from: TerritoryId, limit: u32) -> Times {
        let legs = self.legs[usize::from(kind.marches())].get_or_init(|| self.chart(kind));
        let reached = dijkstra_reach(&from, |at| legs[at.index()].iter().map(|leg| (leg.to, leg.time)));
        let mut times = vec![None; legs.len()];
        for step in reached.take_while(|step| step.total_cost <= limit) {
            times[step.node.index()] = Some(step.total_cost);
        }
        Times(times)
    }

    fn chart(&self, kind: ForceKind) -> Vec<Vec<Leg>> {
        let mut legs = vec![Vec::new(); self.view.lands.len()];
        for (from, steps) in self.rules.map.ids().zip(&mut legs) {
            self.rules.mechanics.each(|hints| hints.steps(self.rules, self.view, kind, from, steps));
        }
        if kind.marches() && !self.view.deals.is_empty() {
            legs.iter_mut().for_each(|steps| steps.retain(|leg| !self.view.is_kept_out(leg.to)));
        }
        legs
    }

    pub fn is_prize(&self, at: TerritoryId) -> bool {
        self.rules.mechanics.is_prize(self.rules, at, &self.view[at]) || (self.is_wanted(at) && !self.view.own_land(at))
    }

    /// Whether the realm has a reason of its own to send an army there.
    pub fn is_wanted(&self, at: TerritoryId) -> bool {
        self.wanted.get_or_init(|| {
            let wants = |at| self.rules.mechanics.any(|hints| hints.wants(self.rules, self.view, at));
            self.rules.map.ids().map(wants).collect()
        })[at.index()]
    }

    /// The first shore on an army's quickest way to a place, if it has water to cross.
    pub fn shore(&self, from: TerritoryId, goal: TerritoryId) -> Option<TerritoryId> {
        let (times, mut at) = (self.times(ForceKind::Banner, goal, u32::MAX), from);
        while at != goal {
            let legs = self.legs[1].get()?[at.index()].iter().filter(|leg| times.to(leg.to) < times.to(at));
            let dry = |leg: &Leg| self.rules.map.land_neighbours(at).any(|near| near == leg.to);
            let (_, wet, to) = legs.filter_map(|leg| Some((times.to(leg.to)? + leg.time, !dry(leg), leg.to))).min()?;
            if wet {
                return Some(at);
            }
            at = to;
        }
        None
    }

    /// Whether it is a prize, and an enemy's or nobody's.
    pub fn is_coveted(&self, at: TerritoryId) -> bool {
        !self.view.friendly_land(at) && self.is_prize(at)
    }

    /// Whether it is land that is there for the taking, or its own and in need of an army.
    pub fn is_free(&self, at: TerritoryId) -> bool {
        (self.view[at].owner.is_none() && self.rules.map[at].terrain.is_habitable())
            || (self.view.own_land(at) && self.is_wanted(at))
    }

    /// The troops that are expected to defend a territory without being a force.
    pub fn defenders(&self, at: TerritoryId) -> Points {
        self.rules.mechanics.defenders(self.rules, self.view, at)
    }

    pub fn is_hostile(&self, at: TerritoryId) -> bool {
        self.view[at].owner.is_some() && !self.view.friendly_land(at)
    }

    /// The hostile forces of one kind that are seen in a territory and could fight there.
    fn foes(&self, kind: ForceKind, at: TerritoryId) -> impl Iterator<Item = &Sighting> {
        self.view.seen_at(at).filter(move |seen| {
            seen.kind.marches() == kind.marches() && !seen.aboard && !self.view.is_friend(seen.realm)
        })
    }

    pub fn has_foe(&self, at: TerritoryId) -> bool {
        self.foes(ForceKind::Banner, at).next().is_some()
    }

    /// Whether a hostile banner is in the territory or next to it.
    pub fn foe_beside(&self, at: TerritoryId) -> bool {
        self.has_foe(at) || self.rules.map.neighbours(at).any(|near| self.has_foe(near))
    }

    /// Whether a hostile banner is within two steps of the territory.
    pub fn threatened(&self, at: TerritoryId) -> bool {
        self.rules.map.land_neighbours(at).any(|near| self.foe_beside(near))
    }

    /// The chance, in percent, that a force would win in a territory against what is seen there.
    pub fn chance(&self, force: &Force, at: TerritoryId) -> i32 {
        let Forecast { ours, theirs } =
            if force.id.is_banner() { self.forecast(force, at) } else { self.count_ships(force, at) };
        let (ours, theirs) = (u128::from(ours).pow(2), u128::from(theirs).pow(2));
        (ours * 100).checked_div(ours + theirs).map_or(100, |chance| chance as i32)
    }

    fn forecast(&self, banner: &Force, at: TerritoryId) -> Forecast {
        let sizes = self
            .foes(ForceKind::Banner, at)
            .map(|seen| seen.points.unwrap_or(self.usual[usize::from(seen.kind == ForceKind::Detachment)]));
        let ours = self.view.force(banner.id).map_or(0, |own| total(&own.strength));
        let theirs = if self.rules.mechanics.shared_ground() {
            sizes.fold(0, Points::saturating_add)
        } else {
            sizes.max().unwrap_or(0)
        };
        let mut forecast = Forecast { ours, theirs };
        *(if self.view.friendly_land(at) { &mut forecast.ours } else { &mut forecast.theirs }) += self.defenders(at);
        self.rules.mechanics.each(|hints| hints.forecast(self.rules, self.view, banner, at, &mut forecast));
        forecast
    }

    fn count_ships(&self, fleet: &Force, at: TerritoryId) -> Forecast {
        let ours = self.view.forces_on_map().filter(|own| own.id == fleet.id || own.afloat() == Some(at));
        Forecast { ours: ours.count() as Points, theirs: self.foes(ForceKind::Fleet, at).count() as Points }
    }
}
