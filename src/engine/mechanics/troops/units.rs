//! Forces of counted units. Each unit or ship is one point, and a force's roster has one line for each type.

use super::losses::{Fortune, rounded};
use crate::engine::mechanics::contact::ground;
use crate::engine::mechanics::prelude::*;
use crate::engine::mechanics::sea;
use crate::engine::mechanics::vocabulary::{Counts, EmpireFact, Toll};
use crate::engine::turn::{Input, Refusal};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Units {
    /// What one of an army's units is called.
    pub noun: String,
    /// The first is what garrisons, and troops of no stated type, are made of.
    types: Vec<TroopType>,
    /// The most that an army may have.
    pub largest: Option<u16>,
    /// The most that an army brings to a battle. The rest are its reserve.
    pub fields: Option<u16>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct TroopType {
    /// What one of it is called.
    pub name: String,
    /// What several are called. Without it, the same as one.
    plural: Option<String>,
    /// How it fights and what upkeep it pays. Warships and transports are ships.
    pub arm: Arm,
    /// The gold that one costs. It takes 1 to 65535.
    pub price: u16,
    /// How many of it a new army has.
    #[serde(default)]
    pub draft: u8,
    /// How many of it each realm starts with.
    #[serde(default)]
    pub starting: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Arm {
    Infantry,
    Cavalry,
    Artillery,
    Warship,
    Transport,
}

impl Arm {
    pub fn floats(self) -> bool {
        matches!(self, Self::Warship | Self::Transport)
    }
}

impl TroopType {
    pub fn plural(&self) -> &str {
        self.plural.as_deref().unwrap_or(&self.name)
    }
}

pub fn troop_types(rules: &Rules) -> impl Iterator<Item = (TroopId, &TroopType)> + Clone {
    (0..=u8::MAX).map(TroopId).zip(rules.mechanics.units.iter().flat_map(|units| &units.types))
}

pub fn troop(rules: &Rules, id: TroopId) -> Option<&TroopType> {
    rules.mechanics.units.as_ref()?.types.get(usize::from(id.0))
}

pub fn of_arm(rules: &Rules, arm: Arm) -> Option<&TroopType> {
    troop_types(rules).map(|(_, troop)| troop).find(|troop| troop.arm == arm)
}

fn type_of<'a>(rules: &'a Rules, unit: &Unit) -> Option<&'a TroopType> {
    troop_types(rules).map(|(_, troop)| troop).find(|troop| troop.name == unit.name)
}

/// A type that house rules have since dropped counts as the plainest of its force's kind.
pub fn arm_of(rules: &Rules, force: &Force, unit: &Unit) -> Arm {
    type_of(rules, unit).map_or(if force.id.is_banner() { Arm::Infantry } else { Arm::Transport }, |troop| troop.arm)
}

pub fn count_arm(rules: &Rules, force: &Force, arm: Arm) -> u32 {
    force.units.iter().filter(|unit| arm_of(rules, force, unit) == arm).map(|unit| unit.models).sum()
}

pub fn add_units(force: &mut Force, troop: &TroopType, count: u32) {
    let kind = match troop.arm {
        Arm::Infantry => Kind::Infantry,
        Arm::Cavalry => Kind::Cavalry,
        _ => Kind::Machine,
    };
    if count > 0 {
        merge(force, Unit { name: troop.name.clone(), kind, models: count, points: count, ..Unit::default() }.into());
    }
}

/// Adds units of the first type.
pub fn add_plain(rules: &Rules, force: &mut Force, count: u32) {
    troop(rules, TroopId(0)).into_iter().for_each(|plain| add_units(force, plain, count));
}

pub fn merge(force: &mut Force, troops: Troops) {
    for unit in troops.units {
        match force.units.iter_mut().find(|line| line.name == unit.name) {
            Some(line) => {
                force.points += unit.points;
                line.merge(unit);
            }
            None => force.absorb(unit.into()),
        }
    }
}

pub fn counts(units: &[Unit]) -> Counts {
    units.iter().map(|unit| (unit.name.clone(), unit.models)).collect()
}

/// The units in a new army.
pub fn draft_size(rules: &Rules) -> u32 {
    troop_types(rules).map(|(_, troop)| u32::from(troop.draft)).sum::<u32>().max(1)
}

/// How many more units an army may take.
pub fn room(rules: &Rules, force: &Force) -> u32 {
    const MOST: u16 = 1000;
    u32::from(rules.mechanics.units.as_ref().and_then(|units| units.largest).unwrap_or(MOST))
        .saturating_sub(force.points)
}

/// How many of so many units an army brings to a battle.
pub fn fielded(rules: &Rules, units: u32) -> u32 {
    rules.mechanics.units.as_ref().and_then(|units| units.fields).map_or(units, |most| units.min(most.into()))
}

/// Where a unit that may be lost stands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Station {
    Force(ForceId),
    Garrison(TerritoryId),
}

/// Units from which some are to be lost at random.
#[derive(Default)]
pub struct LossPool(Vec<Exposed>);

struct Exposed {
    post: Station,
    unit: Option<UnitId>,
    price: u32,
    left: u32,
    lost: u32,
}

impl LossPool {
    pub fn force(mut self, rules: &Rules, force: &Force, wanted: impl Fn(Arm) -> bool) -> Self {
        for unit in force.units.iter().filter(|unit| wanted(arm_of(rules, force, unit))) {
            let price = type_of(rules, unit).map_or(1, |troop| troop.price.max(1).into());
            self.0.push(Exposed {
                post: Station::Force(force.id),
                unit: Some(unit.id),
                price,
                left: unit.models,
                lost: 0,
            });
        }
        self
    }

    pub fn garrison(mut self, at: TerritoryId, count: u32) -> Self {
        self.0.push(Exposed { post: Station::Garrison(at), unit: None, price: 1, left: count, lost: 0 });
        self
    }

    pub fn left(&self) -> u32 {
        self.0.iter().map(|line| line.left).sum()
    }

    /// Marks one unit as lost, and gives its price. No die is thrown where it could change nothing.
    pub fn draw(&mut self, gm: &mut Gm, subject: Subject, all_go: bool) -> Option<u32> {
        let sure = all_go || self.0.iter().filter(|line| line.left > 0).count() < 2;
        let mut face = if sure { 1 } else { gm.throw("casualty", subject, Throw::one(self.left().into())) };
        let line = self.0.iter_mut().find(|line| {
            face -= i64::from(line.left);
            face <= 0
        })?;
        (line.left, line.lost) = (line.left - 1, line.lost + 1);
        Some(line.price)
    }

    fn marked(mut self, gm: &mut Gm, subject: Subject, count: u32) -> Self {
        let all_go = count >= self.left();
        for _ in 0..count.min(self.left()) {
            self.draw(gm, subject, all_go);
        }
        self
    }

    pub fn cull(self, gm: &mut Gm, subject: Subject, count: u32, cause: &Toll) {
        self.marked(gm, subject, count).remove(gm, cause);
    }

    /// Takes away the units that are marked as lost.
    pub fn remove(self, gm: &mut Gm, cause: &Toll) {
        let mut fallen = BTreeMap::<_, Vec<_>>::new();
        for line in self.0.into_iter().filter(|line| line.lost > 0) {
            match line.post {
                Station::Force(force) => fallen.entry(force).or_default().push((line.unit, line.lost)),
                Station::Garrison(at) => thin_garrison(gm, at, line.lost, cause.clone()),
            }
        }
        fallen.into_iter().for_each(|(force, lines)| strike_off(gm, force, lines, cause.clone()));
    }
}

fn thin_garrison(gm: &mut Gm, at: TerritoryId, count: u32, cause: Toll) {
    let land = &mut gm.state.world[at];
    let count = count.min(land.province.garrison);
    land.province.garrison -= count;
    if let Some(owner) = land.owner.filter(|_| count > 0) {
        gm.tell(owner, EmpireFact::GarrisonLost { at, count, cause });
    }
}

fn strike_off(gm: &mut Gm, force: ForceId, lines: Vec<(Option<UnitId>, u32)>, cause: Toll) {
    let lost: Vec<_> =
        lines.into_iter().flat_map(|(unit, count)| gm.state.world[force].take(unit, count).units).collect();
    if !lost.is_empty() {
        gm.tell(force.realm, EmpireFact::UnitsLost { force, units: counts(&lost), cause });
    }
}

/// A force loses so many units at random, outside a battle.
pub fn lose(gm: &mut Gm, force: ForceId, count: u32, cause: Toll) {
    let Some(own) = gm.state.world.forces.get(&force) else { return };
    LossPool::default().force(gm.rules, own, |_| true).cull(gm, force.into(), count, &cause);
    clear_wrecks(gm);
}

/// A fraction of a unit is the chance of losing one more.
pub fn lose_percent(gm: &mut Gm, force: ForceId, percent: u32, cause: Toll) {
    let Some(own) = gm.state.world.forces.get(&force) else { return };
    let count = rounded(gm, force, own.points * percent, 100);
    lose(gm, force, count, cause);
}

/// Rolls on a table whose outcomes are losses, such as `lose-20`.
pub fn roll_losses(gm: &mut Gm, force: ForceId, table: &str, cause: fn(Rolled) -> Toll) {
    let roll = gm.roll(table, force, 0);
    let before = gm.state.world[force].points;
    lose_percent(gm, force, percent_of(&roll), cause(roll.clone()));
    if gm.state.world.forces.get(&force).is_some_and(|own| own.points == before) {
        gm.tell(force.realm, EmpireFact::UnitsLost { force, units: Vec::new(), cause: cause(roll) });
    }
}

/// Units with no ship left to carry them drown, and a force with nothing left is gone.
pub fn clear_wrecks(gm: &mut Gm) {
    let world = &gm.state.world;
    let berths = |fleet| world.forces.get(&fleet).map_or(0, |fleet| sea::capacity(gm.rules, fleet));
    let over = world.forces.values().filter_map(|army| Some((army.id, army.points.checked_sub(berths(army.ship()?))?)));
    for (army, count) in over.collect::<Vec<_>>() {
        LossPool::default().force(gm.rules, &gm.state.world[army], |_| true).cull(
            gm,
            army.into(),
            count,
            &Toll::Drowned,
        );
    }
    let empty = gm.state.world.forces.values().filter(|force| force.points == 0);
    empty.map(|force| force.id).collect::<Vec<_>>().into_iter().for_each(|force| gm.destroy(force, Rout::WipedOut));
}

/// Troops that an organiser or a case has put on the map with no type are of the first, and no army outlives its ship.
fn tidy(gm: &mut Gm) {
    for force in gm.state.world.forces.values_mut().filter(|force| force.id.is_banner()) {
        let untyped = force.take(None, force.unlisted()).points;
        add_plain(gm.rules, force, untyped);
    }
    let stranded = gm.state.world.forces.values().filter(|force| matches!(force.place, Place::Scattered { .. }));
    stranded.map(|force| force.id).collect::<Vec<_>>().into_iter().for_each(|force| gm.destroy(force, Rout::Stranded));
}

impl Mechanic for Units {
    fn spec(&self) -> Spec {
        let names: BTreeSet<_> = self.types.iter().map(|troop| crate::engine::names::fold(troop.plural())).collect();
        let sound = self.types.first().is_some_and(|first| !first.arm.floats())
            && names.len() == self.types.len()
            && self.types.len() <= 20
            && self.types.iter().all(|troop| troop.price > 0 && (troop.draft == 0 || !troop.arm.floats()))
            && self.types.iter().any(|troop| troop.draft > 0);
        let rule = "needs up to 20 `types` with different names and a price each. The first must be troops, and some \
                    troops but no ships must have a `draft`";
        Spec {
            provides: &[Feature::CountedUnits, Feature::Margins, Feature::Regathering],
            needs: &[MechanicId::Losses],
            excludes: &[MechanicId::Rosters, MechanicId::Fleets, MechanicId::Recruiting, MechanicId::Levies],
            fault: (!sound).then(|| rule.into()),
            ..Spec::default()
        }
    }

    fn losses(&self, _: &Force) -> Option<&'static [Feat]> {
        Some(&[])
    }

    fn receive(&self, gm: &mut Gm, input: &Input) -> Result<(), Refusal> {
        if matches!(input, Input::Club(_) | Input::Edit(_)) && gm.state.stage == Stage::Orders {
            tidy(gm);
        }
        Ok(())
    }

    fn plan(&self, stage: Stage, gm: &mut Gm) {
        match stage {
            Stage::Open | Stage::Orders => tidy(gm),
            Stage::Engage => show_arms(gm),
            Stage::Casualties => gm.state.battles.clone().iter().for_each(|battle| casualties(gm, battle)),
            _ => {}
        }
    }
}

impl Hints for Units {
    fn forecast(&self, rules: &Rules, view: &View, banner: &Force, at: TerritoryId, forecast: &mut Forecast) {
        let reserve = |units: u32| units - fielded(rules, units);
        let foes = view.seen_at(at).filter(|seen| seen.kind.marches() && !seen.aboard && !view.is_friend(seen.realm));
        forecast.theirs = forecast.theirs.saturating_sub(foes.filter_map(|seen| seen.points).map(reserve).sum());
        // Armies that stand together go in together, and so do all that are at the gates of a capital.
        let gates = |it| {
            view[at].settlement == Some(Settlement::Capital)
                && !view.friendly_land(at)
                && rules.map.land_neighbours(at).any(|near| near == it)
        };
        let near = |it| it == at || Some(it) == banner.at() || gates(it);
        let beside = |other: &&Force| other.id != banner.id && other.afield().is_some_and(near);
        let help: u32 = ground::armies(view).filter(beside).map(|other| fielded(rules, other.points)).sum();
        forecast.ours = (forecast.ours + help).saturating_sub(reserve(banner.points));
    }
}

/// Where units differ, a side must know what to put on the table for the other, which may be the computer's.
fn show_arms(gm: &mut Gm) {
    let types = || troop_types(gm.rules).map(|(_, troop)| troop).filter(|troop| !troop.arm.floats());
    let ashore = gm.state.battles.iter_mut().filter(|battle| battle.stake != Stake::Sea);
    for side in ashore.flat_map(|battle| &mut battle.sides).filter(|_| types().count() > 1 && !gm.rules.hides_totals())
    {
        let units: Vec<_> = side.forces().flat_map(|force| &gm.state.world[force].units).collect();
        let count = |troop: &TroopType| units.iter().filter(|it| it.name == troop.name).map(|it| it.models).sum();
        let arms: Counts = types().map(|troop| (troop.name.clone(), count(troop))).filter(|it| it.1 > 0).collect();
        side.effects.retain(|effect| !matches!(effect, Effect::Arms(_)));
        side.effects.extend((!arms.is_empty()).then_some(Effect::Arms(arms)));
    }
}

/// Losses last. A quick battle has counted them, and otherwise they are as the players reported.
fn casualties(gm: &mut Gm, battle: &Battle) {
    let counted = gm.state.mechanics.empire.quick.fallen.remove(&battle.id);
    for (index, side) in battle.sides.iter().enumerate() {
        let (subject, garrison) = (Subject::from(side.realm).at(battle.at), garrison_in(side));
        let Some(fallen) = counted.as_ref().and_then(|sides| sides.get(index)) else {
            for force in side.forces() {
                let lines = gm.state.deed(force).losses.iter().map(|tally| (tally.unit, tally.count)).collect();
                strike_off(gm, force, lines, Toll::Battle);
            }
            let percent = gm.rules.mechanics.losses.as_ref().map_or(0, |it| it.unreported(Fortune::of(battle, side)));
            let count = rounded(gm, battle.at, garrison * percent, 100);
            thin_garrison(gm, battle.at, count, Toll::Battle);
            continue;
        };
        let mut wounded = LossPool::default();
        for &(arm, count) in fallen {
            let wanted = |it: Arm| arm.is_none_or(|arm| arm == it);
            let guards = LossPool::default().garrison(battle.at, if wanted(Arm::Infantry) { garrison } else { 0 });
            let levy = side.forces().fold(guards, |levy, force| levy.force(gm.rules, &gm.state.world[force], wanted));
            wounded.0.extend(levy.marked(gm, subject, count).0);
        }
        wounded.remove(gm, &Toll::Battle);
    }
}

pub fn garrison_in(side: &Side) -> u32 {
    side.points.iter().filter(|part| part.source == Source::Garrison).map(|part| part.points).sum()
}

/// The figure that ends an outcome such as `lose-20`, or 0.
pub fn percent_of(roll: &Rolled) -> u32 {
    roll.outcome.rsplit('-').next().and_then(|figure| figure.parse::<u8>().ok()).map_or(0, |it| it.min(100).into())
}
