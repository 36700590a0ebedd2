//! A rulebook as one campaign has it: with its map, and its organiser's choices on top.

use std::collections::BTreeSet;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Fog, Rulebook};
use crate::engine::battle::Battle;
use crate::engine::club::Club;
use crate::engine::deals::Diplomacy;
use crate::engine::ids::{ForceId, TerritoryId};
use crate::engine::map::Map;
use crate::engine::mechanics::own::{self, Program};
use crate::engine::mechanics::{Feature, Mechanics};
use crate::engine::orders::Verb;
use crate::engine::place_names::NameLists;
use crate::engine::points::{Contribution, Figure, Points, Source};
use crate::engine::purse::Currency;
use crate::engine::state::State;

/// What an organiser chooses on top of a rulebook.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Variant {
    pub fog: Option<Fog>,
    pub points: Option<Points>,
    pub last_turn: Option<u32>,
    pub options: BTreeSet<String>,
    /// In place of the rulebook's.
    pub club: Option<Club>,
    #[serde(default)]
    pub diplomacy: Diplomacy,
    /// Game sizes by turn. With `points` and none of these, games do not grow.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sizes: Vec<Points>,
    /// In place of the rulebook's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub teams: Option<Vec<String>>,
}

/// The rules as one campaign has them.
#[derive(Clone, Debug)]
pub struct Rules {
    pub book: Arc<Rulebook>,
    pub map: Map,
    /// The book's, less the options that are off.
    pub mechanics: Mechanics,
    pub club: Club,
    /// The book's counters, places, rules, actions and score, checked.
    pub own: Arc<Program>,
    pub diplomacy: Diplomacy,
    pub fog: Fog,
    pub banner_points: Points,
    /// Game sizes by turn, or none if every game is a new banner's size.
    pub sizes: Vec<Points>,
    /// By `TeamId`.
    pub teams: Vec<String>,
    pub last_turn: Option<u32>,
    /// Off in most rule cases, so that a tiny position neither dissolves nor wins.
    pub upkeep: bool,
    /// A theme's names for hexes, in place of the usual ones.
    pub name_lists: Option<Arc<NameLists>>,
}

impl Rules {
    /// What a territory scores, where the rules count territories and a club's sheet gave each its worth.
    pub fn worth(&self, at: TerritoryId) -> Option<u32> {
        let given = self.map[at].figures.get("worth").filter(|_| self.book.score.is_none());
        given.map(|&worth| worth.max(0).unsigned_abs())
    }

    /// What one of the standings' score is called.
    pub fn score_name(&self) -> &str {
        if self.map.ids().any(|at| self.worth(at).is_some()) { "point" } else { self.book.score_name() }
    }

    pub fn is_last_turn(&self, turn: u32) -> bool {
        self.last_turn.is_some_and(|last| turn >= last)
    }

    pub fn new(book: impl Into<Arc<Rulebook>>, map: Map, variant: &Variant) -> Self {
        let mut book = book.into();
        let club = variant.club.clone().unwrap_or_else(|| book.club.clone());
        if club.scenarios.iter().any(|(name, scenario)| book.scenarios.get(name) != Some(scenario)) {
            Arc::make_mut(&mut book).scenarios.extend(club.scenarios.clone());
        }
        let mut mechanics = book.mechanics.clone();
        let mut on: BTreeSet<&str> = variant.options.iter().map(String::as_str).collect();
        // An option brings in those that it needs.
        for _ in 0..book.options.len() {
            let wanted = book.mechanics.specs().filter(|(id, _)| on.contains(id.name()));
            let needed: Vec<_> = wanted.flat_map(|(_, spec)| spec.needs).map(|id| id.name()).collect();
            on.extend(needed);
        }
        book.options.keys().filter(|name| !on.contains(name.as_str())).for_each(|name| mechanics.remove(name));
        let sizes: Vec<Points> = match variant.sizes.is_empty() && variant.points.is_none() {
            true => book.sizes.iter().map(|size| size.get().into()).collect(),
            false => variant.sizes.clone(),
        };
        Self {
            own: own::compile(&book).0.into(),
            mechanics,
            club,
            fog: variant.fog.unwrap_or(book.fog),
            banner_points: variant.points.or(sizes.first().copied()).unwrap_or(book.points.get().into()),
            teams: variant.teams.clone().unwrap_or_else(|| book.teams.clone()),
            sizes,
            diplomacy: variant.diplomacy,
            last_turn: variant.last_turn,
            upkeep: true,
            name_lists: None,
            book,
            map,
        }
    }

    /// What each side brings to an even game on this turn.
    pub fn game_size(&self, turn: u32) -> Points {
        let size = self.sizes.get(turn.saturating_sub(1) as usize).or(self.sizes.last());
        size.copied().unwrap_or(self.banner_points)
    }

    /// A figure scaled to this campaign's banners and rounded to 50. It never rounds away to nothing.
    pub fn points(&self, figure: Figure) -> Points {
        const STEP: u64 = 50;
        let (figure, stated) = (u64::from(figure.0), u64::from(self.book.points.get()));
        if u64::from(self.banner_points) == stated || figure == 0 {
            return figure as Points;
        }
        let steps = (figure * u64::from(self.banner_points) + stated * STEP / 2) / (stated * STEP);
        Points::try_from(steps.max(1) * STEP).unwrap_or(Points::MAX)
    }

    pub fn contribution(&self, figure: Figure, source: Source) -> Contribution {
        Contribution { points: self.points(figure), source }
    }

    /// Whether there are forces on the map to give orders to.
    pub fn has_forces(&self) -> bool {
        self.mechanics.provides(Feature::Forces)
    }

    /// Whether players give orders at all. Where they do not, no turn waits for anyone.
    pub fn has_orders(&self) -> bool {
        self.has_forces() || !self.own.actions.is_empty()
    }

    /// Whether a turn can give players a game. If not, they arrange all their own.
    pub fn sets_games(&self) -> bool {
        self.has_orders() || self.club.raids || self.own.bodies().any(|body| body.uses.sets_games)
    }

    /// The orders that these rules have.
    pub fn verbs(&self) -> BTreeSet<Verb> {
        self.mechanics.specs().flat_map(|(_, spec)| spec.verbs).copied().chain([Verb::Hold]).collect()
    }

    /// The verbs of the decrees that these rules have.
    pub fn decree_verbs(&self) -> BTreeSet<&'static str> {
        self.mechanics
            .specs()
            .flat_map(|(_, spec)| spec.decree_verbs)
            .copied()
            .chain(self.club.decree_verbs())
            .collect()
    }

    /// Whether a victory's margin changes anything, and so is worth asking for.
    pub fn margins_matter(&self) -> bool {
        self.mechanics.provides(Feature::Margins) || self.own.bodies().any(|rule| rule.uses.margin)
    }

    /// The realms' money, if they have any.
    pub fn currency(&self) -> Option<Currency> {
        self.mechanics.currency()
    }

    /// Whether the rules have the bot fight a battle as soon as it is set.
    pub fn fought_at_once(&self, battle: &Battle) -> bool {
        own::is_settled(battle)
            || (battle.is_on_the_map() && self.mechanics.any(|mechanic| mechanic.at_once(self, battle)))
    }

    pub fn hides_totals(&self) -> bool {
        self.book.secret_totals && self.fog != Fog::Open
    }

    /// A force's points before any battle's bonuses.
    pub fn strength(&self, state: &State, id: ForceId) -> Vec<Contribution> {
        let force = &state.world[id];
        if !id.is_banner() && force.points == 0 {
            return Vec::new();
        }
        let mut parts = Vec::with_capacity(8);
        parts.push(Contribution { points: force.fielded(), source: Source::Banner });
        self.mechanics.each(|mechanic| mechanic.strength(self, state, id, &mut parts));
        parts.extend(force.retinue.iter().cloned());
        parts
    }
}
