//! A rulebook is data: mechanics with their settings, tables, and the words that explain them.

mod changes;
mod check;
mod inherit;
mod needs;
pub mod shape;
mod source;
mod table;
mod tidy;

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU16;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub use changes::{HOUSE_RULES, changes, fixed_in_play};
pub use needs::needs;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
pub use table::{Moment, Rolled, Row, Table};
pub use tidy::tame;

use self::inherit::Origin;
use super::battle::{Battle, Margin, Verdict};
use super::club::Club;
use super::deals::Diplomacy;
use super::ids::{ForceId, ForceKind, TerritoryId};
use super::map::generate::Recipe;
use super::map::{Map, ThemeName};
use super::mechanics::own::{self, Formula, Program, WrittenAction, WrittenCounter, WrittenPlace, WrittenRule};
use super::mechanics::{Feature, Mechanics};
use super::names::{self, Miss};
use super::orders::Verb;
use super::place_names::NameLists;
use super::points::{Contribution, Figure, Points, Source};
use super::purse::Currency;
use super::quick::Odds;
use super::state::State;
use super::world::Settlement;

/// The rulebooks that are built into the binary, the default first.
pub const BUILT_IN: [(&str, &str); 13] = [
    ("banners", include_str!("../../../config/rulebooks/banners.toml")),
    ("club", include_str!("../../../config/rulebooks/club.toml")),
    ("supply-centers", include_str!("../../../config/rulebooks/supply-centers.toml")),
    ("supply-centers-small", include_str!("../../../config/rulebooks/supply-centers-small.toml")),
    ("border-wars", include_str!("../../../config/rulebooks/border-wars.toml")),
    ("long-winter", include_str!("../../../config/rulebooks/long-winter.toml")),
    ("nations", include_str!("../../../config/rulebooks/nations.toml")),
    ("napoleonic", include_str!("../../../config/rulebooks/napoleonic.toml")),
    ("napoleonic-conquest", include_str!("../../../config/rulebooks/napoleonic-conquest.toml")),
    ("napoleonic-continents", include_str!("../../../config/rulebooks/napoleonic-continents.toml")),
    ("ancients", include_str!("../../../config/rulebooks/ancients.toml")),
    ("frontline", include_str!("../../../config/rulebooks/frontline.toml")),
    ("open-war", include_str!("../../../config/rulebooks/open-war.toml")),
];

/// Campaigns that clubs have published, written as a club would write its own.
pub const EXAMPLES: [(&str, &str); 11] = [
    ("planetary-war", include_str!("../../../config/examples/planetary-war.toml")),
    ("sector-influence", include_str!("../../../config/examples/sector-influence.toml")),
    ("drop-in-league", include_str!("../../../config/examples/drop-in-league.toml")),
    ("border-princes", include_str!("../../../config/examples/border-princes.toml")),
    ("winter-economy", include_str!("../../../config/examples/winter-economy.toml")),
    ("free-form-map", include_str!("../../../config/examples/free-form-map.toml")),
    ("gang-territories", include_str!("../../../config/examples/gang-territories.toml")),
    ("monthly-war", include_str!("../../../config/examples/monthly-war.toml")),
    ("star-map", include_str!("../../../config/examples/star-map.toml")),
    ("border-stakes", include_str!("../../../config/examples/border-stakes.toml")),
    ("stronghold-queue", include_str!("../../../config/examples/stronghold-queue.toml")),
];

/// These are only for a club's own rules to extend.
const BASES: [(&str, &str); 2] = [
    ("blank", include_str!("../../../config/bases/blank.toml")),
    ("armies", include_str!("../../../config/bases/armies.toml")),
];

/// The rulebooks that a campaign can be created with, the default first.
pub fn offered() -> Vec<(&'static str, &'static str)> {
    BUILT_IN.into_iter().chain(EXAMPLES).collect()
}

/// The rulebooks that a file can extend.
pub fn extendable() -> impl Iterator<Item = (&'static str, &'static str)> {
    BUILT_IN.into_iter().chain(BASES).chain(EXAMPLES)
}

/// The name and text of a built-in rulebook.
pub fn built_in(typed: &str) -> Result<(&'static str, &'static str), Miss> {
    names::find(typed, extendable().map(|book| (book.0, book)))
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Rulebook {
    /// What players see the rules called. House rules without one are named after what they extend.
    pub name: String,
    /// A sentence or two that introduce the rules, in the lobby and in `/rules`.
    pub about: String,
    /// The house rules that it follows.
    pub credit: String,
    /// `open` shows all, `scouted` hides distant forces, and `blind` also hides owners and capitals.
    pub fog: Fog,
    /// The size of a new banner, which every other figure is stated for.
    /// It takes 50 to 65535, or from 1 where armies are counted in units.
    pub points: NonZeroU16,
    /// The size of a game on each turn, if games grow. The last holds from then on, and the first is a new banner's.
    /// It takes a list, each 50 to 65535 and none less than the first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sizes: Vec<NonZeroU16>,
    /// The names of its teams, unless the organiser names others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub teams: Vec<String>,
    /// What it calls a force that marches under a leader.
    #[serde(default, deserialize_with = "led_force")]
    pub force: ForceKind,
    /// Its own length, if it has one. It takes 1 to 1000.
    pub turns: Option<u32>,
    /// The fewest realms that may begin. It takes 2 to 40, if the map has room.
    pub fewest_players: Option<u8>,
    /// The most realms that may begin. Without it, as many as the map has room for. It takes 2 to 40.
    pub most_players: Option<u8>,
    /// Whether a brief keeps the opponent's points from a player, unless the fog is open.
    #[serde(default)]
    pub secret_totals: bool,
    /// Whether everyone knows where the settlements are, unless the fog is blind.
    #[serde(default)]
    pub known_settlements: bool,
    /// Without one, territories are counted.
    pub score: Option<Score>,
    /// How the map is made: give `land-per-player` with `capital-distance`, or `regions`, `drawn` or `pool`.
    pub map: Recipe,
    /// The words and the look of the map, unless the organiser chooses another. Without one it is `fantasy`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub theme: Option<ThemeName>,
    /// How the bot settles a battle by the odds of the two sides' points.
    pub odds: Odds,
    pub mechanics: Mechanics,
    /// Settings for a club's season, which go with any rulebook.
    #[serde(default)]
    pub club: Club,
    /// Mechanics that are off unless the organiser switches them on, each with a line about it.
    #[serde(default)]
    pub options: BTreeMap<String, String>,
    /// A line about each order.
    pub orders: BTreeMap<Verb, String>,
    /// A line about each order of the realm as a whole, by its verb.
    #[serde(default)]
    pub decrees: BTreeMap<String, String>,
    /// The lines that mechanics put into briefs and accounts.
    #[serde(default)]
    pub texts: BTreeMap<String, String>,
    /// The games that battles are fought as, each under the name that mechanics know it by.
    pub scenarios: BTreeMap<String, Scenario>,
    /// The dice tables, each under the name that mechanics and `/roll` know it by.
    pub tables: BTreeMap<String, Table>,
    /// A club's own named numbers, such as gold or glory.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub counters: BTreeMap<String, WrittenCounter>,
    /// A club's own kinds of territory and building.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub places: BTreeMap<String, WrittenPlace>,
    /// A club's own orders.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub actions: BTreeMap<String, WrittenAction>,
    /// What happens when, in a club's own campaign. They run in this order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<WrittenRule>,
    /// The pages of `/rules`, in order.
    pub topics: Vec<Topic>,
}

/// Only two kinds of force march under a leader, so only those are offered as choices.
fn led_force<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ForceKind, D::Error> {
    #[derive(Deserialize)]
    #[serde(rename_all = "kebab-case")]
    enum Led {
        Banner,
        Army,
    }
    Ok(match Led::deserialize(deserializer)? {
        Led::Banner => ForceKind::Banner,
        Led::Army => ForceKind::Army,
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Fog {
    Open,
    Scouted,
    Blind,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Scenario {
    /// What players see it called, in briefs and in `/rules`.
    pub title: String,
    /// One or two sentences, for the brief.
    pub summary: String,
    /// Its rules in full, for `/rules` and the brief's **Details** button.
    pub text: String,
    /// Each player sets the opponent one objective for so many points of the setter's army.
    pub objective_per: Option<Figure>,
    /// The margin of every victory in it, whatever is reported.
    pub margin: Option<Margin>,
}

/// What decides a last turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Score {
    /// What one of it is called.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// What each unrazed settlement of a kind scores. A kind that is not listed scores nothing.
    #[serde(default)]
    pub settlements: BTreeMap<Settlement, u8>,
    /// A formula for a realm's score, in place of its land. One that speaks only of `your_team` is a team's score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub total: Option<Formula>,
    /// Formulas that part those with the same score, the first of them first. More is better.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ties: Vec<Formula>,
    /// Titles that go at the end to whoever has the most by a formula.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub awards: BTreeMap<String, Formula>,
}

/// A page of the player's reference.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Topic {
    /// The page's heading, by which `/rules` finds it.
    pub title: String,
    /// Shown only while this mechanic is in play.
    pub mechanic: Option<String>,
    /// `{500}` is a figure in points, and `{siege.garrison}` a mechanic's; both are scaled to the campaign.
    /// `{#castles.turns}` is a setting as it stands, and `{score}` is what wins at the last turn.
    pub text: String,
    /// The tables to print under it.
    #[serde(default)]
    pub tables: Vec<String>,
}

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

impl Fog {
    pub const ALL: [Self; 3] = [Self::Open, Self::Scouted, Self::Blind];

    pub fn id(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Scouted => "scouted",
            Self::Blind => "blind",
        }
    }
}

impl Rulebook {
    /// Reads and checks a rulebook. The error lists every fault found.
    pub fn parse(text: &str) -> Result<Self, String> {
        inherit::read(text, Origin::Club)
    }

    /// Reads and checks the rulebook in an export. A campaign under way keeps any mechanic that could never act.
    pub fn imported(text: &str) -> Result<Self, String> {
        inherit::read(text, Origin::Export)
    }

    /// The whole of it as a file that leans on no other, so that no later release can change it.
    pub fn text(&self) -> String {
        toml::to_string(self).expect("a rulebook was read from TOML")
    }

    /// Reads what `text` wrote. That was checked when it was chosen.
    pub fn stored(text: &str) -> Result<Self, String> {
        toml::from_str(text).map_err(|error| error.message().into())
    }

    /// How many realms may begin.
    pub fn players(&self) -> RangeInclusive<usize> {
        let most = self.most_players.map_or(usize::MAX, usize::from).min(self.map.most_players());
        self.fewest_players.map_or(2, usize::from).max(2)..=most
    }

    /// Some scenarios are always won by the same margin.
    pub fn fixed_margin(&self, scenario: &str) -> Option<Margin> {
        self.scenarios.get(scenario)?.margin
    }

    /// What a reported result counts as.
    pub fn verdict_in(&self, scenario: &str, verdict: Verdict) -> Verdict {
        match (verdict, self.fixed_margin(scenario)) {
            (Verdict::Won(winner, _), Some(margin)) => Verdict::Won(winner, margin),
            _ => verdict,
        }
    }

    /// What one of the standings' score is called.
    pub fn score_name(&self) -> &str {
        match &self.score {
            Some(score) if !score.name.is_empty() => &score.name,
            Some(score) if score.total.is_some() || !score.settlements.is_empty() => "point",
            _ => "territory",
        }
    }

    /// The score that settlements give, where that is how land scores.
    pub fn settlement_score(&self) -> Option<&Score> {
        self.score.as_ref().filter(|score| !score.settlements.is_empty())
    }

    /// Whether there are forces on the map to give orders to.
    pub fn has_forces(&self) -> bool {
        self.mechanics.provides(Feature::Forces)
    }

    pub fn option(&self, typed: &str) -> Result<&str, Miss> {
        names::find(typed, self.options.keys().map(|name| (name, name.as_str())))
    }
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
