//! Everything that a case may expect: its key, what may be written for it, and how to look it up.

use std::collections::BTreeMap;

use super::cast::{Cast, DRAW, Named};
use super::expect::Value::{Count, Flag};
use super::expect::{Shape, Value};
use super::position::SETTLEMENTS;
use super::source::spelling;
use crate::engine::battle::{Battle, Effect, Margin, Side, Verdict};
use crate::engine::ids::{ForceId, ForceKind, RealmId, TerritoryId};
use crate::engine::offers::Warning;
use crate::engine::points::total;
use crate::engine::rulebook::{Rulebook, Rules};
use crate::engine::state::State;
use crate::engine::view::{BattleView, Sight, Sighting, View};
use crate::engine::world::{Find, Force, Place};

pub(super) struct Probe<T>(pub &'static str, pub Shape, pub fn(&Ending, T) -> Value);

/// A turn's end.
pub(super) struct Ending<'a> {
    pub rules: &'a Rules,
    pub cast: &'a Cast,
    pub state: &'a State,
    pub record: &'a Record,
}

/// What the engine has forgotten by the time that the next turn opens.
#[derive(Default)]
pub(super) struct Record {
    pub warnings: Vec<Warning>,
    pub battles: Vec<Battle>,
    /// The battles as each realm was told of them, and as everyone was.
    pub announced: BTreeMap<Option<RealmId>, Vec<BattleView>>,
}

const SETTLEMENT: Shape = Shape::Word(|_| SETTLEMENTS.map(spelling).into());
const FINDS: [Find; 6] =
    [Find::RuinedCity, Find::WizardsTower, Find::DwarfMine, Find::MonsterLair, Find::Temple, Find::LizardSwamp];
const WARNINGS: [&str; 7] = ["blocked", "rivals", "ally-there", "lifts-siege", "no-partner", "ungarrisoned", "fleeing"];
const SIGHTS: [&str; 3] = ["now", "remembered", "never"];
const UNIT_SHORT: &str = "unit-short";

pub(super) const FORCE: &[Probe<ForceId>] = &[
    Probe("at", Shape::Territory, |end, id| end.name(end.force(id).and_then(Force::at).map(Named::Territory))),
    Probe("fortified", Shape::Flag, |end, id| Flag(end.force(id).is_some_and(|force| force.fortified))),
    Probe("inside", Shape::Flag, |end, id| Flag(end.force(id).is_some_and(|f| matches!(f.place, Place::Inside(_))))),
    Probe("scattered", Shape::Flag, |end, id| Flag(end.force(id).is_some_and(|force| force.at().is_none()))),
    Probe("aboard", Shape::Force, |end, id| end.name(end.force(id).and_then(Force::carrier).map(Named::Force))),
    Probe("points", Shape::Count, |end, id| {
        end.force(id).and_then(Force::at).map(|_| Count(total(&end.rules.strength(end.state, id)).into())).into()
    }),
    Probe("warnings", Shape::List(&Shape::Word(|_| WARNINGS.map(String::from).into())), |end, id| {
        Value::list(end.record.warnings.iter().filter_map(|&warning| warned(warning, id)).map(Value::word))
    }),
];

pub(super) const TERRITORY: &[Probe<TerritoryId>] = &[
    Probe("owner", Shape::Realm, |end, at| end.realm(end.state.world[at].owner)),
    Probe("settlement", SETTLEMENT, |end, at| spelt(end.state.world[at].settlement)),
    Probe("find", Shape::Word(|_| FINDS.map(spelling).into()), |end, at| spelt(end.state.world[at].find)),
    Probe("explored", Shape::Flag, |end, at| Flag(end.state.world[at].explored)),
    Probe("razed", Shape::Flag, |end, at| Flag(end.state.world[at].razed)),
    Probe("besieged", Shape::Flag, |end, at| Flag(end.state.world[at].besieged)),
    Probe("road", Shape::Flag, |end, at| Flag(end.state.world[at].road)),
    Probe("bridge", Shape::Flag, |end, at| Flag(end.state.world[at].bridge)),
    Probe("forces", Shape::List(&Shape::Force), |end, at| {
        let here = end.state.world.forces.values().filter(|force| force.at() == Some(at));
        Value::list(here.map(|force| end.name(Some(Named::Force(force.id)))))
    }),
    Probe("scenario", Shape::Word(|book| book.scenarios.keys().cloned().collect()), |end, at| {
        end.battle(at).map(|battle| Value::word(&battle.scenario)).into()
    }),
    Probe("defender", Shape::Realm, |end, at| end.realm(end.battle(at).map(|battle| battle.sides[0].realm))),
    Probe("points", Shape::ByRealm(&Shape::Count), |end, at| end.by_side(at, |side| Count(side.total().into()))),
    Probe("effects", Shape::ByRealm(&Shape::List(&Shape::Word(effects))), |end, at| {
        end.by_side(at, |side| Value::list(side.effects.iter().map(effect)))
    }),
    Probe("winner", Shape::RealmOrDraw, |end, at| match end.verdict(at) {
        Some(Verdict::Draw) => Value::word(DRAW),
        verdict => end.realm(verdict.and_then(Verdict::winner)),
    }),
    Probe("margin", Shape::Word(|_| Margin::ALL.map(spelling).into()), |end, at| match end.verdict(at) {
        Some(Verdict::Won(_, margin)) => spelt(Some(margin)),
        _ => Value::none(),
    }),
];

pub(super) const REALM: &[Probe<RealmId>] = &[
    Probe("banners", Shape::Count, |end, realm| end.on_the_map(realm, ForceKind::Banner)),
    Probe("fleets", Shape::Count, |end, realm| end.on_the_map(realm, ForceKind::Fleet)),
    Probe("territories", Shape::Count, |end, realm| Count(end.state.world.lands_of(realm).count() as u64)),
    Probe("allies", Shape::List(&Shape::Realm), |end, realm| {
        Value::list(end.state.world[realm].allies.iter().map(|&ally| end.realm(Some(ally))))
    }),
    Probe("out", Shape::Flag, |end, realm| Flag(end.state.world[realm].out)),
    Probe("won", Shape::Flag, |end, realm| Flag(end.state.victory.iter().any(|won| won.winners.contains(&realm)))),
];

/// A territory in one realm's view, or in everyone's.
pub(super) const SEEN: &[Probe<(Option<RealmId>, TerritoryId)>] = &[
    Probe("sight", Shape::Word(|_| SIGHTS.map(String::from).into()), |end, (reader, at)| {
        let [now, remembered, never] = SIGHTS.map(Value::word);
        match end.view(reader).sight[at.index()] {
            Sight::Now => now,
            Sight::Remembered(_) => remembered,
            Sight::Never => never,
        }
    }),
    Probe("owner", Shape::Realm, |end, (reader, at)| end.realm(end.view(reader)[at].owner)),
    Probe("settlement", SETTLEMENT, |end, (reader, at)| spelt(end.view(reader)[at].settlement)),
    Probe("razed", Shape::Flag, |end, (reader, at)| Flag(end.view(reader)[at].razed)),
    Probe("forces", Shape::List(&Shape::Realm), |end, (reader, at)| {
        Value::list(end.sightings(reader, at).map(|seen| end.realm(Some(seen.realm))))
    }),
    Probe("sizes", Shape::List(&Shape::Count), |end, (reader, at)| {
        Value::list(end.sightings(reader, at).filter_map(|seen| Some(Count(seen.points?.into()))))
    }),
    Probe("battle", Shape::Flag, |end, (reader, at)| Flag(end.announced(reader, at).is_some())),
    Probe("brief", Shape::Flag, |end, (reader, at)| Flag(end.announced(reader, at).is_some_and(|b| b.brief.is_some()))),
];

impl Ending<'_> {
    fn name(&self, named: Option<Named>) -> Value {
        named.map(|named| Value::Word(self.cast.name(named))).into()
    }

    fn realm(&self, realm: Option<RealmId>) -> Value {
        self.name(realm.map(Named::Realm))
    }

    fn force(&self, id: ForceId) -> Option<&Force> {
        self.state.world.forces.get(&id)
    }

    fn on_the_map(&self, realm: RealmId, kind: ForceKind) -> Value {
        Count(self.state.world.forces_of(realm).filter(|f| f.id.kind == kind && f.at().is_some()).count() as u64)
    }

    fn battle(&self, at: TerritoryId) -> Option<&Battle> {
        self.record.battles.iter().rfind(|battle| battle.at == at)
    }

    fn verdict(&self, at: TerritoryId) -> Option<Verdict> {
        Some(self.battle(at)?.outcome?.verdict)
    }

    fn by_side(&self, at: TerritoryId, look: impl Fn(&Side) -> Value) -> Value {
        let entry = |side: &Side| (self.cast.realm_name(side.realm), look(side));
        self.battle(at).map(|battle| Value::ByRealm(battle.sides.iter().map(entry).collect())).into()
    }

    fn view(&self, reader: Option<RealmId>) -> View {
        View::of(self.rules, self.state, reader)
    }

    fn sightings(&self, reader: Option<RealmId>, at: TerritoryId) -> impl Iterator<Item = Sighting> {
        self.view(reader).sightings.into_iter().filter(move |seen| seen.at == at)
    }

    fn announced(&self, reader: Option<RealmId>, at: TerritoryId) -> Option<&BattleView> {
        self.record.announced.get(&reader)?.iter().find(|battle| battle.at == Some(at))
    }
}

fn spelt(variant: Option<impl serde::Serialize>) -> Value {
    variant.map(|variant| Value::Word(spelling(variant))).into()
}

fn warned(warning: Warning, id: ForceId) -> Option<&'static str> {
    let [blocked, rivals, ally_there, lifts_siege, no_partner, ungarrisoned, fleeing] = WARNINGS;
    match warning {
        Warning::Blocked { force, .. } => (force == id).then_some(blocked),
        Warning::Rivals { force, other, .. } => (force == id || other == id).then_some(rivals),
        Warning::AllyThere { force, .. } => (force == id).then_some(ally_there),
        Warning::LiftsSiege { force, .. } => (force == id).then_some(lifts_siege),
        Warning::NoPartner { force } => (force == id).then_some(no_partner),
        Warning::Ungarrisoned { force, .. } => (force == id).then_some(ungarrisoned),
        Warning::Fleeing { force } => (force == id).then_some(fleeing),
    }
}

fn effects(book: &Rulebook) -> Vec<String> {
    let outcomes = book.tables.values().flat_map(|table| &table.rows).map(|row| row.outcome.clone());
    outcomes.chain([UNIT_SHORT.into()]).collect()
}

fn effect(effect: &Effect) -> Value {
    match effect {
        Effect::Text(id, _) | Effect::Sealed(id) => Value::word(id),
        Effect::Missing(_) => Value::word("missing"),
        Effect::Faction(_) => Value::word("faction"),
        Effect::Rolled(roll) | Effect::Event(roll) => Value::word(&roll.outcome),
        Effect::UnitShort => Value::word(UNIT_SHORT),
    }
}
