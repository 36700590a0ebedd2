//! Everything that a case may expect: its key, what may be written for it, and how to look it up.

use std::collections::BTreeMap;

use super::cast::{Cast, DRAW, Named};
use super::empire::TENURES;
use super::expect::Value::{Count, Flag};
use super::expect::{Expected, Value};
use super::position::{CONDITIONS, SETTLEMENTS};
use super::source::spelling;
use crate::engine::battle::{Battle, Effect, Margin, Side, Verdict};
use crate::engine::ids::{ForceId, ForceKind, RealmId, TerritoryId};
use crate::engine::mechanics::economy::{self, EconomyNote};
use crate::engine::mechanics::intrigue::IntrigueNote;
use crate::engine::mechanics::intrigue::post::{self, Delivery};
use crate::engine::mechanics::vocabulary::SupplyNote;
use crate::engine::names::fold;
use crate::engine::offers::Warning;
use crate::engine::points::total;
use crate::engine::province::Trouble;
use crate::engine::roster::{Unit, away};
use crate::engine::rulebook::{Rulebook, Rules};
use crate::engine::state::State;
use crate::engine::view::{BattleView, Note, Sight, Sighting, View};
use crate::engine::world::{Find, Force, Place};

pub(super) struct Probe<T>(pub &'static str, pub Expected, pub fn(&Ending, T) -> Value);

/// A turn's end.
pub(super) struct Ending<'a> {
    pub rules: &'a Rules,
    pub cast: &'a Cast,
    pub turn: u32,
    /// The next turn has opened in it.
    pub state: &'a State,
    pub record: &'a TurnLog,
}

/// What the engine has forgotten by the time that the next turn opens.
#[derive(Default)]
pub(super) struct TurnLog {
    pub warnings: Vec<Warning>,
    /// Each with its territory, or both of them if it is on a border.
    pub battles: Vec<(Battle, Vec<TerritoryId>)>,
    /// What each realm had to spend on its orders.
    pub budgets: BTreeMap<RealmId, u32>,
    /// Each realm's decisions, with the choices of the last of each name.
    pub asked: BTreeMap<RealmId, BTreeMap<String, Vec<String>>>,
    pub told: BTreeMap<Option<RealmId>, String>,
    /// The battles as each realm was told of them, and as everyone was.
    pub announced: BTreeMap<Option<RealmId>, Vec<BattleView>>,
}

const SETTLEMENT: Expected = Expected::Word(|_| SETTLEMENTS.map(spelling).into());
const FINDS: [Find; 6] =
    [Find::RuinedCity, Find::WizardsTower, Find::DwarfMine, Find::MonsterLair, Find::Temple, Find::LizardSwamp];
const WARNINGS: [&str; 7] = ["blocked", "rivals", "ally-there", "lifts-siege", "no-partner", "ungarrisoned", "fleeing"];
const SIGHTS: [&str; 3] = ["now", "remembered", "never"];
const EFFECTS: [&str; 7] = ["unit-short", "sealed", "missing", "faction", "arms", "ambushing", "own"];
const SCENARIO: Expected = Expected::Word(|book| book.scenarios.keys().cloned().collect());
const COUNTERS: Expected = Expected::ByWord(&Expected::Text);
const TEXTS: Expected = Expected::List(&Expected::Text);

pub(super) const FORCE: &[Probe<ForceId>] = &[
    Probe("counters", COUNTERS, |end, id| super::own::readings(end, Named::Force(id))),
    Probe("at", Expected::Territory, |end, id| end.name(end.force(id).and_then(Force::at).map(Named::Territory))),
    Probe("fortified", Expected::Flag, |end, id| Flag(end.force(id).is_some_and(|force| force.fortified))),
    Probe("inside", Expected::Flag, |end, id| Flag(end.force(id).is_some_and(|f| matches!(f.place, Place::Inside(_))))),
    Probe("scattered", Expected::Flag, |end, id| Flag(end.force(id).is_some_and(|force| force.at().is_none()))),
    Probe("aboard", Expected::Force, |end, id| end.name(end.force(id).and_then(Force::carrier).map(Named::Force))),
    Probe("points", Expected::Count, |end, id| {
        end.force(id).and_then(Force::at).map(|_| Count(total(&end.rules.strength(end.state, id)).into())).into()
    }),
    Probe("living", Expected::Count, |end, id| count(end.force(id).map(|force| force.points))),
    Probe("conditions", Expected::List(&Expected::Word(|_| CONDITIONS.map(spelling).into())), |end, id| {
        Value::list(end.force(id).iter().flat_map(|force| force.conditions.keys()).map(|it| spelt(Some(it))))
    }),
    Probe("roster", TEXTS, |end, id| words(end.force(id).iter().flat_map(|force| &force.units).map(|unit| &unit.name))),
    Probe("warnings", Expected::List(&Expected::Word(|_| WARNINGS.map(String::from).into())), |end, id| {
        Value::list(end.record.warnings.iter().filter_map(|&warning| warned(warning, id)).map(Value::word))
    }),
];

/// A force's units of one folded name. Numbers are summed, but for experience, which is the first's.
pub(super) const UNIT: &[Probe<(ForceId, String)>] = &[
    Probe("models", Expected::Count, |end, of| count(Some(end.units(&of).map(|unit| unit.models).sum()))),
    Probe("points", Expected::Count, |end, of| count(Some(end.units(&of).map(|unit| unit.points).sum()))),
    Probe("absent", Expected::Count, |end, of| count(Some(end.units(&of).map(|unit| away(&unit.record.absent)).sum()))),
    Probe("experience", Expected::Count, |end, of| count(end.units(&of).next().map(|unit| unit.record.experience))),
    Probe("standards", Expected::Count, |end, of| count(Some(end.units(&of).map(|unit| unit.record.standards).sum()))),
    Probe("baggage", Expected::Flag, |end, of| Flag(end.units(&of).any(|unit| unit.record.in_baggage))),
    Probe("items", TEXTS, |end, of| words(end.units(&of).flat_map(|unit| &unit.items))),
    Probe("honours", TEXTS, |end, of| words(end.units(&of).flat_map(|unit| &unit.record.honours))),
    Probe("injuries", TEXTS, |end, of| {
        words(end.units(&of).flat_map(|unit| &unit.record.injuries).map(|it| &it.outcome))
    }),
    Probe("hates", Expected::ByRealm(&Expected::Count), |end, of| {
        let hated = end.units(&of).flat_map(|unit| &unit.record.hates);
        Value::Table(hated.map(|(&realm, &times)| (end.cast.realm_name(realm), Count(times.into()))).collect())
    }),
];

pub(super) const TERRITORY: &[Probe<TerritoryId>] = &[
    Probe("counters", COUNTERS, |end, at| super::own::readings(end, Named::Territory(at))),
    Probe("places", TEXTS, super::own::places_at),
    Probe("owner", Expected::Realm, |end, at| end.realm(end.state.world[at].owner)),
    Probe("settlement", SETTLEMENT, |end, at| spelt(end.state.world[at].settlement)),
    Probe("find", Expected::Word(|_| FINDS.map(spelling).into()), |end, at| spelt(end.state.world[at].find)),
    Probe("explored", Expected::Flag, |end, at| Flag(end.state.world[at].explored)),
    Probe("razed", Expected::Flag, |end, at| Flag(end.state.world[at].razed)),
    Probe("besieged", Expected::Flag, |end, at| Flag(end.state.world[at].besieged)),
    Probe("road", Expected::Flag, |end, at| Flag(end.state.world[at].road)),
    Probe("bridge", Expected::Flag, |end, at| Flag(end.state.world[at].bridge)),
    Probe("forces", Expected::List(&Expected::Force), |end, at| {
        let here = end.state.world.forces.values().filter(|force| force.at() == Some(at));
        Value::list(here.map(|force| end.name(Some(Named::Force(force.id)))))
    }),
    Probe("troops", Expected::ByRealm(&Expected::Count), |end, at| {
        let world = &end.state.world;
        let troops = |realm| world.forces_of(realm).filter(|force| force.at() == Some(at)).map(|it| it.points).sum();
        Value::Table(world.realm_ids().map(|realm| (end.cast.realm_name(realm), count(Some(troops(realm))))).collect())
    }),
    Probe("defence", Expected::Count, |end, at| Count(end.state.world[at].defence.into())),
    Probe("garrison", Expected::Count, |end, at| count(Some(end.state.world[at].province.garrison))),
    Probe("tenure", Expected::Word(|_| TENURES.map(spelling).into()), |end, at| {
        spelt(Some(end.state.world[at].province.tenure))
    }),
    Probe("troubles", Expected::List(&Expected::Word(|_| Trouble::ALL.map(spelling).into())), |end, at| {
        Value::list(end.state.world[at].province.troubles().map(|it| spelt(Some(it))))
    }),
    Probe("features", TEXTS, |end, here| {
        words(end.notes(end.state.world[here].owner).flat_map(|note| match note {
            Note::Supply(SupplyNote::Features { at, outcomes }) if at == here => outcomes,
            _ => Vec::new(),
        }))
    }),
    Probe("pacified", Expected::Flag, |end, here| {
        let pacified =
            |note| matches!(note, Note::Supply(SupplyNote::Garrison { at, risk: Some(_), .. }) if at == here);
        Flag(end.notes(end.state.world[here].owner).any(pacified))
    }),
    Probe("building", Expected::Flag, |end, here| {
        let works = |note| matches!(note, Note::Economy(EconomyNote::Works { at, .. }) if at == here);
        Flag(end.notes(end.state.world[here].owner).any(works))
    }),
    Probe("scenario", SCENARIO, |end, at| end.battle(at).map(|battle| Value::word(&battle.scenario)).into()),
    Probe("scenarios", Expected::List(&SCENARIO), |end, at| words(end.battles(at).map(|battle| &battle.scenario))),
    Probe("commander", Expected::Realm, |end, at| end.realm(end.battle(at).and_then(|battle| battle.commander))),
    Probe("events", Expected::List(&Expected::Word(effects)), |end, at| {
        Value::list(end.battle(at).iter().flat_map(|battle| &battle.effects).map(effect))
    }),
    Probe("defender", Expected::Realm, |end, at| end.realm(end.battle(at).map(|battle| battle.sides[0].realm))),
    Probe("points", Expected::ByRealm(&Expected::Count), |end, at| end.by_side(at, |side| Count(side.total().into()))),
    Probe("effects", Expected::ByRealm(&Expected::List(&Expected::Word(effects))), |end, at| {
        end.by_side(at, |side| Value::list(side.effects.iter().map(effect)))
    }),
    Probe("winner", Expected::RealmOrDraw, |end, at| match end.verdict(at) {
        Some(Verdict::Draw) => Value::word(DRAW),
        verdict => end.realm(verdict.and_then(Verdict::winner)),
    }),
    Probe("margin", Expected::Word(|_| Margin::ALL.map(spelling).into()), |end, at| match end.verdict(at) {
        Some(Verdict::Won(_, margin)) => spelt(Some(margin)),
        _ => Value::none(),
    }),
];

pub(super) const REALM: &[Probe<RealmId>] = &[
    Probe("counters", COUNTERS, |end, realm| super::own::readings(end, Named::Realm(realm))),
    Probe("banners", Expected::Count, |end, realm| end.on_the_map(realm, end.rules.book.force)),
    Probe("detachments", Expected::Count, |end, realm| end.on_the_map(realm, ForceKind::Detachment)),
    Probe("fleets", Expected::Count, |end, realm| end.on_the_map(realm, ForceKind::Fleet)),
    Probe("territories", Expected::Count, |end, realm| Count(end.state.world.lands_of(realm).count() as u64)),
    Probe("allies", Expected::List(&Expected::Realm), |end, realm| {
        Value::list(end.state.world[realm].allies.iter().map(|&ally| end.realm(Some(ally))))
    }),
    Probe("living", Expected::Count, |end, realm| {
        count(Some(end.state.world.forces_of(realm).map(|it| it.points).sum()))
    }),
    Probe("score", Expected::Count, |end, realm| count(end.view(Some(realm)).realms[realm.index()].score)),
    Probe("team-score", Expected::Count, |end, realm| {
        let view = end.view(Some(realm));
        count(view.team_of(realm).and_then(|team| view.teams[team.index()].score))
    }),
    Probe("budget", Expected::Count, |end, realm| count(end.record.budgets.get(&realm).copied())),
    Probe("purse", Expected::Count, |end, realm| {
        let purse = &end.state.world[realm].purse;
        let since: i64 = purse.accounts.iter().filter(|line| line.turn > end.turn).map(|line| line.amount).sum();
        count(u32::try_from(i64::from(purse.balance) - since).ok())
    }),
    Probe("season", Expected::Text, |end, _| spelt(economy::date(end.rules, end.turn).map(|date| date.season))),
    Probe("ceiling", Expected::Count, |end, realm| {
        count(end.notes(Some(realm)).find_map(|note| match note {
            Note::Supply(SupplyNote::Ceiling { supports, .. }) => Some(supports),
            _ => None,
        }))
    }),
    Probe("prisoners", TEXTS, |end, realm| {
        words(end.notes(Some(realm)).filter_map(|note| match note {
            Note::Intrigue(IntrigueNote::Prisoner { name, .. }) => Some(name),
            _ => None,
        }))
    }),
    Probe("letters", Expected::ByRealm(&Expected::Count), |end, realm| {
        let view = end.view(Some(realm));
        let turns = |to| match post::delivery(end.rules, &view, to, 0, None).ok()? {
            Delivery::AtOnce => Some(0),
            Delivery::OnTurn { travel, .. } => Some(travel),
        };
        Value::Table(view.realm_ids().map(|to| (end.cast.realm_name(to), count(turns(to)))).collect())
    }),
    Probe("asked", TEXTS, |end, realm| words(end.record.asked.get(&realm).into_iter().flat_map(BTreeMap::keys))),
    Probe("choices", Expected::ByWord(&TEXTS), |end, realm| {
        let asked = end.record.asked.get(&realm).into_iter().flatten();
        Value::Table(asked.map(|(name, choices)| (name.to_lowercase(), words(choices))).collect())
    }),
    Probe("told", Expected::Phrases(true), |end, realm| end.told(realm)),
    Probe("untold", Expected::Phrases(false), |end, realm| end.told(realm)),
    Probe("out", Expected::Flag, |end, realm| Flag(end.state.world[realm].out)),
    Probe("won", Expected::Flag, |end, realm| Flag(end.state.victory.iter().any(|won| won.winners.contains(&realm)))),
];

/// A territory in one realm's view, or in everyone's.
pub(super) const SEEN: &[Probe<(Option<RealmId>, TerritoryId)>] = &[
    Probe("sight", Expected::Word(|_| SIGHTS.map(String::from).into()), |end, (reader, at)| {
        let [now, remembered, never] = SIGHTS.map(Value::word);
        match end.view(reader).sight[at.index()] {
            Sight::Now => now,
            Sight::Remembered(_) => remembered,
            Sight::Never => never,
        }
    }),
    Probe("owner", Expected::Realm, |end, (reader, at)| end.realm(end.view(reader)[at].owner)),
    Probe("settlement", SETTLEMENT, |end, (reader, at)| spelt(end.view(reader)[at].settlement)),
    Probe("razed", Expected::Flag, |end, (reader, at)| Flag(end.view(reader)[at].razed)),
    Probe("forces", Expected::List(&Expected::Realm), |end, (reader, at)| {
        Value::list(end.sightings(reader, at).map(|seen| end.realm(Some(seen.realm))))
    }),
    Probe("sizes", Expected::List(&Expected::Count), |end, (reader, at)| {
        Value::list(end.sightings(reader, at).filter_map(|seen| Some(Count(seen.points?.into()))))
    }),
    Probe("battle", Expected::Flag, |end, (reader, at)| Flag(end.announced(reader, at).is_some())),
    Probe("brief", Expected::Flag, |end, (reader, at)| {
        Flag(end.announced(reader, at).is_some_and(|b| b.brief.is_some()))
    }),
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

    fn units(&self, (force, name): &(ForceId, String)) -> impl Iterator<Item = &Unit> {
        self.force(*force).into_iter().flat_map(|force| &force.units).filter(move |unit| fold(&unit.name) == *name)
    }

    fn notes(&self, reader: Option<RealmId>) -> impl Iterator<Item = Note> {
        self.view(reader).notes.into_iter()
    }

    fn told(&self, realm: RealmId) -> Value {
        Value::Word([None, Some(realm)].iter().filter_map(|to| self.record.told.get(to).cloned()).collect())
    }

    fn battles(&self, at: TerritoryId) -> impl Iterator<Item = &Battle> {
        self.record.battles.iter().filter(move |(_, places)| places.contains(&at)).map(|(battle, _)| battle)
    }

    fn battle(&self, at: TerritoryId) -> Option<&Battle> {
        self.battles(at).last()
    }

    fn verdict(&self, at: TerritoryId) -> Option<Verdict> {
        Some(self.battle(at)?.outcome?.verdict)
    }

    fn by_side(&self, at: TerritoryId, look: impl Fn(&Side) -> Value) -> Value {
        let entry = |side: &Side| (self.cast.realm_name(side.realm), look(side));
        self.battle(at).map(|battle| Value::Table(battle.sides.iter().map(entry).collect())).into()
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

fn count(number: Option<u32>) -> Value {
    number.map(|number| Count(number.into())).into()
}

fn words(words: impl IntoIterator<Item = impl AsRef<str>>) -> Value {
    Value::list(words.into_iter().map(|word| Value::word(word.as_ref())))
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
    outcomes.chain(book.texts.keys().cloned()).chain(EFFECTS.map(String::from)).collect()
}

fn effect(effect: &Effect) -> Value {
    let [unit_short, sealed, missing, faction, arms, ambushing, own] = EFFECTS.map(Value::word);
    match effect {
        Effect::Text(id, _) => Value::word(id),
        Effect::Sealed(_) => sealed,
        Effect::Missing(_) => missing,
        Effect::Faction(_) => faction,
        Effect::Rolled(roll) | Effect::Event(roll) => Value::word(&roll.outcome),
        Effect::Note(note) => Value::word(note),
        Effect::Own(_) => own,
        Effect::Ambushing => ambushing,
        Effect::UnitShort => unit_short,
        Effect::Arms(_) => arms,
    }
}
