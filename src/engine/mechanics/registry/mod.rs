//! The list of all mechanics, with their settings, ledgers and tasks.

mod ledgers;
mod tasks;

use std::collections::BTreeSet;
use std::sync::OnceLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::ledgers::Ledgers;
pub(in crate::engine) use self::tasks::Task;
use super::{
    Feature, Mechanic, Spec, club, contact, economy, founding, intrigue, movement, own, sea, sieges, troops, victory,
};
use crate::engine::ids::TerritoryId;
use crate::engine::points::Points;
use crate::engine::purse::Currency;
use crate::engine::rulebook::Rules;
use crate::engine::view::View;
use crate::engine::world::Land;

type Lookup = fn(&Mechanics) -> Option<&dyn Mechanic>;

/// What follows from a rulebook's settings, worked out once.
#[derive(Clone, Debug)]
struct Index {
    listed: Vec<(MechanicId, Lookup)>,
    features: BTreeSet<Feature>,
    currency: Option<Currency>,
}

#[derive(Clone, Debug, Default)]
struct LazyIndex(OnceLock<Index>);

/// Equal settings give equal indexes, whether or not either has been worked out yet.
impl PartialEq for LazyIndex {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for LazyIndex {}

macro_rules! registry {
    ([$($always:path,)*] $($name:literal $id:ident $field:ident: $settings:ty,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum MechanicId {
            $($id,)*
        }

        impl MechanicId {
            /// As a rulebook writes it.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$id => $name,)*
                }
            }
        }

        /// A rulebook's `[mechanics.*]` tables.
        #[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct Mechanics {
            $(#[serde(rename = $name)] pub(super) $field: Option<$settings>,)*
            #[serde(skip)]
            index: LazyIndex,
        }

        impl Mechanics {
            const ALL: &[(MechanicId, Lookup)] = &[$((MechanicId::$id, |all| Some(all.$field.as_ref()?)),)*];

            pub(in crate::engine) fn remove(&mut self, name: &str) {
                $(if name == $name {
                    self.$field = None;
                })*
                self.index = LazyIndex::default();
            }

            /// Asks each mechanic in play, in the order in which they act, until one has an answer.
            ///
            /// The calls are written out one by one, so that the compiler drops those to hooks that a mechanic leaves
            /// at their defaults. A loop makes a turn a third slower.
            pub(in crate::engine) fn find<T>(&self, mut ask: impl FnMut(&dyn Mechanic) -> Option<T>) -> Option<T> {
                $(if let Some(answer) = ask(&$always) {
                    return Some(answer);
                })*
                $(if let Some(mechanic) = &self.$field && let Some(answer) = ask(mechanic) {
                    return Some(answer);
                })*
                ask(&own::OwnRules)
            }
        }
    };
}

// Within a stage, mechanics act in this order.
registry! {
    // These go with any rulebook. Club play takes its settings from `[club]`.
    [
        club::arrivals::Arrivals,
        club::waiting::WaitingBattles,
        club::league::League,
        super::games::Games,
        club::raids::Raids,
        club::pairing::Pairing,
        troops::regathering::Regathering,
    ]
    "seasons" Seasons seasons: economy::seasons::Seasons,
    "homeland" Homeland homeland: founding::homeland::Homeland,
    "homes" Homes homes: own::Homes,
    "supply-centers" SupplyCenters supply_centers: founding::centers::Centers,
    "holdings" Holdings holdings: founding::holdings::Holdings,
    "alliances" Alliances alliances: intrigue::alliances::Alliances,
    "conquest" Conquest conquest: victory::conquest::Conquest,
    "treasury" Treasury treasury: economy::treasury::Treasury,
    "campaign-points" CampaignPoints campaign_points: economy::campaign_points::CampaignPoints,
    "recruiting" Recruiting recruiting: economy::recruiting::Recruiting,
    "castles" Castles castles: economy::castles::Castles,
    "raze" Raze raze: economy::raze::Raze,
    "fleets" Fleets fleets: sea::fleets::Fleets,
    "march" March march: movement::march::March,
    "founding" Founding founding: founding::map_homelands::Founding,
    "units" Units units: troops::units::Units,
    "disasters" Disasters disasters: economy::disasters::Disasters,
    "trade" Trade trade: economy::trade::Trade,
    "taxes" Taxes taxes: economy::taxes::Taxes,
    "resources" Resources resources: economy::resources::Resources,
    "reinforcements" Reinforcements reinforcements: economy::resources::Reinforcements,
    "ratings" Ratings ratings: economy::ratings::Ratings,
    "upkeep" Upkeep upkeep: economy::upkeep::Upkeep,
    "rising-prices" RisingPrices rising_prices: economy::prices::RisingPrices,
    "purchases" Purchases purchases: economy::purchases::Purchases,
    "fixed-garrisons" FixedGarrisons fixed_garrisons: sieges::fixed_garrisons::FixedGarrisons,
    "paces" Paces paces: movement::paces::Paces,
    "winter-marches" WinterMarches winter_marches: movement::winter::WinterMarches,
    "sea-battles" SeaBattles sea_battles: sea::battles::SeaBattles,
    "admirals" Admirals admirals: sea::battles::Admirals,
    "shipping" Shipping shipping: sea::shipping::Shipping,
    "formations" Formations formations: troops::formations::Formations,
    "voyages" Voyages voyages: sea::voyages::Voyages,
    "invasion" Invasion invasion: contact::invasion::Invasion,
    "investment" Investment investment: sieges::investment::Investment,
    "occupation" Occupation occupation: sieges::occupation::Occupation,
    "blockades" Blockades blockades: sea::blockades::Blockades,
    "theatres" Theatres theatres: movement::theatres::Theatres,
    "supply-lines" SupplyLines supply_lines: troops::supply_lines::SupplyLines,
    "mobility" Mobility mobility: movement::mobility::Mobility,
    "winter-quarters" WinterQuarters winter_quarters: movement::winter::WinterQuarters,
    "capitals" Capitals capitals: victory::capitals::Capitals,
    "objectives" Objectives objectives: victory::objectives::Objectives,
    "intelligence" Intelligence intelligence: intrigue::intelligence::Intelligence,
    "skirmish" Skirmish skirmish: contact::quick::Skirmishes,
    "quick-battles" QuickBattles quick_battles: contact::quick::QuickBattles,
    "forced-march" ForcedMarch forced_march: movement::forced_march::ForcedMarch,
    "marches" Marches marches: movement::marches::Marches,
    "forming" Forming forming: troops::forming::Forming,
    "garrisons" Garrisons garrisons: sieges::garrisons::Garrisons,
    "crown" Crown crown: troops::crown::Crown,
    "ceiling" Ceiling ceiling: economy::ceiling::Ceiling,
    "routes" Routes routes: movement::routes::Routes,
    "scouting" Scouting scouting: movement::scouting::Scouting,
    "morale" Morale morale: troops::morale::Morale,
    "flight" Flight flight: movement::flight::Flight,
    "rosters" Rosters rosters: troops::rosters::Rosters,
    "baggage-train" BaggageTrain baggage_train: troops::baggage_train::BaggageTrain,
    "field" Field field: contact::field::OpenGround,
    "frontier" Frontier frontier: contact::frontier::Frontier,
    "encounter" Encounter encounter: contact::encounter::Encounter,
    "siege" Siege siege: sieges::siege::Sieges,
    "natives" Natives natives: contact::natives::Natives,
    "initiative" Initiative initiative: contact::initiative::Initiative,
    "reinforcement" Reinforcement reinforcement: contact::reinforcement::Reinforcement,
    "ambush" Ambush ambush: contact::ambush::Ambush,
    "support" Support support: contact::support::Support,
    "fortify" Fortify fortify: contact::fortify::Fortify,
    "terrain" Terrain terrain: contact::terrain::TableTerrain,
    "battle-events" BattleEvents battle_events: contact::battle_events::BattleEvents,
    "losses" Losses losses: troops::losses::Losses,
    "baggage" Baggage baggage: troops::baggage::Baggage,
    "honours" Honours honours: troops::honours::Honours,
    "experience" Experience experience: troops::experience::Experience,
    "dilution" Dilution dilution: troops::experience::Dilution,
    "fates" Fates fates: troops::fates::Fates,
    "convalescence" Convalescence convalescence: troops::convalescence::Convalescence,
    "recovery" Recovery recovery: troops::recovery::Recovery,
    "retreat" Retreat retreat: movement::retreat::Retreat,
    "withdrawal" Withdrawal withdrawal: movement::withdrawal::Withdrawal,
    "set-lists" SetLists set_lists: troops::set_lists::SetLists,
    "engineering" Engineering engineering: movement::engineering::Engineering,
    "exploration" Exploration exploration: economy::exploration::Exploration,
    "allowance" Allowance allowance: economy::allowance::Allowance,
    "levies" Levies levies: economy::levies::Levies,
    "scattering" Scattering scattering: troops::scattering::Scattering,
    "prisoners" Prisoners prisoners: intrigue::prisoners::Prisoners,
    "injuries" Injuries injuries: troops::injuries::Injuries,
    "spies" Spies spies: intrigue::spies::Spies,
    "post" Post post: intrigue::post::Post,
    "house-tables" HouseTables house_tables: own::tables::HouseTables,
}

impl Mechanics {
    fn index(&self) -> &Index {
        self.index.0.get_or_init(|| {
            let specs = || Self::ALL.iter().filter_map(|(_, lookup)| Some(lookup(self)?.spec()));
            Index {
                listed: Self::ALL.iter().copied().filter(|(_, lookup)| lookup(self).is_some()).collect(),
                features: specs().flat_map(|spec| spec.features()).collect(),
                currency: specs().find_map(|spec| spec.currency),
            }
        })
    }

    /// The name of every mechanic that there is.
    pub(in crate::engine) fn names() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|(id, _)| id.name())
    }

    /// The mechanics that the rulebook lists.
    fn listed(&self) -> impl Iterator<Item = (MechanicId, &dyn Mechanic)> {
        self.index().listed.iter().filter_map(|&(id, lookup)| Some((id, lookup(self)?)))
    }

    /// What each mechanic that the rulebook lists declares.
    pub fn specs(&self) -> impl Iterator<Item = (MechanicId, Spec)> {
        self.listed().map(|(id, mechanic)| (id, mechanic.spec()))
    }

    pub fn spec(&self, wanted: MechanicId) -> Option<Spec> {
        self.listed().find(|&(id, _)| id == wanted).map(|(_, mechanic)| mechanic.spec())
    }

    /// Calls on every mechanic in play, in the order in which they act.
    pub(in crate::engine) fn each(&self, mut act: impl FnMut(&dyn Mechanic)) {
        self.find(
            #[inline(always)]
            |mechanic| {
                act(mechanic);
                None::<()>
            },
        );
    }

    pub(in crate::engine) fn any(&self, mut ask: impl FnMut(&dyn Mechanic) -> bool) -> bool {
        self.find(
            #[inline(always)]
            |mechanic| ask(mechanic).then_some(()),
        )
        .is_some()
    }

    /// The answers of all, in one list.
    pub(in crate::engine) fn gather<A: IntoIterator>(&self, mut ask: impl FnMut(&dyn Mechanic) -> A) -> Vec<A::Item> {
        let mut answers = Vec::new();
        self.each(
            #[inline(always)]
            |mechanic| {
                for answer in ask(mechanic) {
                    answers.push(answer)
                }
            },
        );
        answers
    }

    pub(in crate::engine) fn sum(&self, mut ask: impl FnMut(&dyn Mechanic) -> u32) -> u32 {
        let mut sum = 0;
        self.each(
            #[inline(always)]
            |mechanic| sum = ask(mechanic).saturating_add(sum),
        );
        sum
    }

    pub fn provides(&self, feature: Feature) -> bool {
        self.index().features.contains(&feature)
    }

    /// For words that are about one mechanic. A rule asks `provides`.
    pub fn includes(&self, wanted: MechanicId) -> bool {
        self.listed().any(|(id, _)| id == wanted)
    }

    /// For a name that a rulebook gives, as in its `[options]` and its topics.
    pub fn has(&self, name: &str) -> bool {
        self.listed().any(|(id, _)| id.name() == name)
    }

    pub fn currency(&self) -> Option<Currency> {
        self.index().currency
    }

    /// What the rulebook calls one unit, where armies are counted in units.
    pub fn unit(&self) -> Option<&str> {
        self.units.as_ref().map(|units| units.noun.as_str())
    }

    /// Whether so many allies may win together, of the realms that began.
    pub fn share_victory(&self, allies: usize, began: usize) -> bool {
        self.alliances.as_ref().is_some_and(|terms| terms.few_enough(allies, began))
    }

    /// Whether victory or a realm's survival turns on who owns the territory.
    pub(in crate::engine) fn is_prize(&self, rules: &Rules, at: TerritoryId, land: &Land) -> bool {
        self.any(|mechanic| mechanic.prize(rules, at, land))
    }

    /// Whether friendly forces may stand in one territory.
    pub fn shared_ground(&self) -> bool {
        self.provides(Feature::SharedGround)
    }

    /// The troops that a realm may expect to defend a territory without being a force.
    pub fn defenders(&self, rules: &Rules, view: &View, at: TerritoryId) -> Points {
        self.sum(|hints| hints.defenders(rules, view, at))
    }

    /// Whether it takes more than standing in the territory, or winning there, to own it.
    pub fn holds_out(&self, land: &Land) -> bool {
        self.any(|mechanic| mechanic.holds_out(land))
    }

    /// Whether an enemy must besiege or assault the territory to take it.
    pub fn walled(&self, land: &Land) -> bool {
        land.owner.is_some() && self.any(|mechanic| mechanic.walled(land))
    }
}
