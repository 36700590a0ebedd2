//! Supply centers: the founding of the realms, what each center holds, and victory by holding enough of them.

use crate::engine::map::Trait;
use crate::engine::mechanics::intrigue::alliances;
use crate::engine::mechanics::prelude::*;
use crate::engine::mechanics::victory::conquest;
use crate::engine::mechanics::vocabulary::{SupplyNote, SupplyQuestion};

pub const TABLE: &str = "territory";
pub const HOARD: &str = "treasure-hoard";
const WATCHTOWER: &str = "watchtower";
const NOTHING: &str = "nothing";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Centers {
    /// The troops that each realm starts with, shared equally among its first banners.
    starting: Figure,
    /// The fewest banners that a player may divide the starting troops into.
    least_banners: std::num::NonZeroU8,
    /// The most banners that a player may divide the starting troops into. It takes `least-banners` to 255.
    most_banners: u8,
    /// How many times each capital rolls on `territory`. Its player may roll one of them again.
    capital_rolls: u8,
    /// Two allies win with so many parts in so many of all the centers.
    allied_share: [u8; 2],
}

/// What each region that has been rolled for holds.
pub type Ledger = BTreeMap<TerritoryId, Vec<String>>;

/// A realm's choices before the first turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Task {
    realm: RealmId,
    rolls: Vec<Rolled>,
    reroll: DecisionId,
    banners: DecisionId,
}

pub fn features(state: &State, realm: RealmId) -> impl Iterator<Item = (TerritoryId, &str)> {
    let own = state.mechanics.supply_centers.iter().filter(move |(at, _)| state.world[**at].owner == Some(realm));
    own.flat_map(|(&at, outcomes)| outcomes.iter().map(move |outcome| (at, outcome.as_str())))
}

impl Mechanic for Centers {
    fn spec(&self) -> Spec {
        Spec {
            provides: &[Feature::Founding],
            excludes: &[MechanicId::Homeland, MechanicId::Holdings, MechanicId::Conquest],
            fault: (self.most_banners < self.least_banners.get())
                .then(|| "has `most-banners` of at least its `least-banners`".into()),
            tables: vec![TableUse::new(TABLE, &[])],
            ..Spec::default()
        }
    }

    fn plan(&self, stage: Stage, gm: &mut Gm) {
        match stage {
            Stage::Setup => self.found(gm),
            // Before the garrisons are counted, and before any troops are raised on the strength of it.
            Stage::Settle => survey(gm),
            Stage::Victory => {
                for realm in gm.state.world.living() {
                    let world = &gm.state.world;
                    if world.lands_of(realm).next().is_none() && world.forces_of(realm).next().is_none() {
                        conquest::eliminate(gm, realm);
                    }
                }
            }
            _ => {}
        }
    }

    /// Of several that qualify, one alone goes before a pair, and then more centers before fewer.
    fn winners(&self, rules: &Rules, state: &State) -> Vec<Vec<RealmId>> {
        let (world, (alone, allied)) = (&state.world, self.targets(rules));
        let (living, held) = (world.living(), |realm| held(rules, world, realm));
        if world.camps().len() <= 1 {
            return vec![living];
        }
        let lone = living.iter().copied().filter(|&realm| held(realm) >= alone);
        let mut claims: Vec<_> = lone.map(|realm| (vec![realm], (1, Reverse(held(realm))))).collect();
        for pair in living.iter().flat_map(|&a| world[a].allies.range(a..).map(move |&b| [a, b])) {
            let between: usize = pair.map(held).iter().sum();
            let won = between >= allied && alliances::win_together(rules, world, &pair);
            claims.extend(won.then(|| (pair.into(), (2, Reverse(between)))));
        }
        // A team needs what two allies do.
        for team in world.camps().into_iter().filter(|camp| camp.len() > 1) {
            let between: usize = team.iter().map(|&realm| held(realm)).sum();
            claims.extend((between >= allied).then_some((team, (2, Reverse(between)))));
        }
        let best = claims.iter().map(|&(_, rank)| rank).min();
        claims.into_iter().filter(|&(_, rank)| Some(rank) == best).map(|(realms, _)| realms).collect()
    }

    fn lookouts(&self, state: &State, realm: RealmId) -> Vec<TerritoryId> {
        features(state, realm).filter(|&(_, outcome)| outcome == WATCHTOWER).map(|(at, _)| at).collect()
    }

    fn prize(&self, rules: &Rules, at: TerritoryId, land: &Land) -> bool {
        is_center(rules, at, land)
    }

    fn reveal(&self, rules: &Rules, state: &State, realm: RealmId, notes: &mut Vec<Note>) {
        let (alone, allied) = self.targets(rules);
        let together = !rules.teams.is_empty() || rules.mechanics.share_victory(2, state.world.began);
        let allied = together.then_some(allied);
        notes.push(SupplyNote::Centers { held: held(rules, &state.world, realm), alone, allied }.into());
        for (&at, outcomes) in &state.mechanics.supply_centers {
            let outcomes: Vec<_> = outcomes.iter().filter(|outcome| *outcome != NOTHING).cloned().collect();
            if state.world[at].owner == Some(realm) && !outcomes.is_empty() {
                notes.push(SupplyNote::Features { at, outcomes }.into());
            }
        }
    }
}

impl Hints for Centers {}

fn held(rules: &Rules, world: &World, realm: RealmId) -> usize {
    world.lands_of(realm).filter(|&(at, land)| is_center(rules, at, land)).count()
}

/// Each center is rolled for when it is first taken.
fn survey(gm: &mut Gm) {
    let world = &gm.state.world;
    let taken = world.lands().filter(|&(at, land)| is_center(gm.rules, at, land) && land.settlement.is_none());
    let taken: Vec<_> = taken.filter_map(|(at, land)| Some((at, land.owner?))).collect();
    for (at, owner) in taken {
        if !gm.state.mechanics.supply_centers.contains_key(&at) {
            let roll = gm.roll_openly(TABLE, Subject::from(owner).at(at), 0);
            gm.state.mechanics.supply_centers.insert(at, vec![roll.outcome]);
        }
    }
}

/// Adds to what a region holds. A center that is being taken for the first time has its own roll as well.
pub fn endow(gm: &mut Gm, at: TerritoryId, outcome: &str) {
    survey(gm);
    gm.state.mechanics.supply_centers.entry(at).or_default().push(outcome.into());
}

impl Centers {
    fn found(&self, gm: &mut Gm) {
        gm.state.world.lands.iter_mut().for_each(|land| land.explored = true);
        for (realm, &at) in gm.state.world.realm_ids().zip(&gm.rules.map.starts) {
            gm.state.world[realm].capital = Some(at);
            gm.state.world[at].settlement = Some(Settlement::Capital);
            gm.set_owner(at, Some(realm), Handover::Founding);
            let map = &gm.rules.map;
            let given = map.homelands.get(realm.index()).filter(|_| map.has_owners()).into_iter().flatten();
            for &land in given.filter(|&&land| land != at) {
                gm.set_owner(land, Some(realm), Handover::Founding);
            }
            let subject = Subject::from(realm).at(at);
            let rolls: Vec<_> = (0..self.capital_rolls).map(|_| gm.roll_openly(TABLE, subject, 0)).collect();
            let again = Choice::named(rolls.iter().map(|roll| roll.outcome.as_str()).collect::<BTreeSet<_>>());
            let choices = [Word::None.into()].into_iter().chain(again).collect();
            let reroll = gm.ask(realm, subject, SupplyQuestion::Reroll(rolls.clone()), choices);
            let (least, most) =
                (u32::from(self.least_banners.get()), self.most_banners.max(self.least_banners.get()).into());
            let counts = (least..=most).take(4).map(Choice::Number).collect();
            let form = (most > least).then_some(Form::Number { least, most });
            let banners = gm.ask_with(realm, subject, SupplyQuestion::Banners, counts, form);
            gm.then(Task { realm, rolls, reroll, banners });
        }
    }

    /// The centers that win alone, and between two allies. Only the map is counted, since capitals are secret.
    fn targets(&self, rules: &Rules) -> (usize, usize) {
        let all = rules.map.with(Trait::SupplyCenter).count();
        let [part, whole] = self.allied_share.map(usize::from);
        (all / 2 + 1, (all * part).div_ceil(whole.max(1)).max(1))
    }
}

impl Task {
    pub fn run(self, gm: &mut Gm) {
        let Self { realm, mut rolls, reroll, banners } = self;
        let (Some(at), Some(centers)) = (gm.state.world[realm].capital, &gm.rules.mechanics.supply_centers) else {
            return;
        };
        let unwanted = gm.choice(reroll);
        if let Some(roll) = rolls.iter_mut().find(|roll| unwanted == Some(Choice::Named(roll.outcome.clone()))) {
            *roll = gm.roll_openly(TABLE, Subject::from(realm).at(at), 0);
        }
        gm.state.mechanics.supply_centers.insert(at, rolls.into_iter().map(|roll| roll.outcome).collect());
        let Some(Choice::Number(count)) = gm.choice(banners) else { return };
        let points = gm.rules.points(centers.starting);
        for nth in 0..count {
            gm.enlist(realm, gm.rules.book.force, at, points / count + if nth == 0 { points % count } else { 0 });
        }
    }
}

/// A figure for each kind of region. A rival's capital is a supply center like any other.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct ByRegion {
    /// For the realm's own capital.
    capital: Figure,
    /// For any other supply center.
    center: Figure,
    /// For a region that is no supply center.
    other: Figure,
}

impl ByRegion {
    pub fn of(&self, rules: &Rules, world: &World, realm: RealmId, at: TerritoryId) -> Points {
        rules.points(match is_center(rules, at, &world[at]) {
            _ if world[realm].capital == Some(at) => self.capital,
            true => self.center,
            false => self.other,
        })
    }
}

pub fn is_center(rules: &Rules, at: TerritoryId, land: &Land) -> bool {
    rules.map[at].has(Trait::SupplyCenter) || land.settlement == Some(Settlement::Capital)
}
