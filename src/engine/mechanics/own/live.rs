//! Makes a rule's changes in the real campaign, and tells each realm those that it may know of.

use super::board::Board;
use super::change::{Change, Excess, OwnEffect, OwnFact, Piece, Why};
use super::formula::Blank;
use super::formula::vocabulary::Operation;
use super::ledger::{Bonus, Holder, Scope, Thing, Value};
use super::perform::{Performer, carry_out, fill};
use super::program::Body;
use super::reckon::{MOST_WORK, Reckoned, Reckoner, Runaway, Workings};
use super::{founding, games, tables};
use crate::engine::dice::{Key, Roll};
use crate::engine::events::Event;
use crate::engine::mechanics::victory::conquest;
use crate::engine::rulebook::Fog;

use crate::engine::mechanics::intrigue::alliances;
use crate::engine::mechanics::prelude::*;

pub const MOST_FORCES: usize = 40;
const MOST_BONUSES: usize = 20;
const MOST_NOTES: usize = 20;
/// The most changes by one rule that a realm is told of at once.
const MOST_TOLD: usize = 40;

#[derive(Default)]
struct Told {
    why: Vec<Why>,
    changes: Vec<Change>,
    failed: bool,
}

/// One rule or action being run, for as many realms or things as it has.
pub(super) struct Live<'g, 'a> {
    pub gm: &'g mut Gm<'a>,
    /// The game that is being briefed.
    pub battle: Option<&'g mut Battle>,
    /// A force was stopped.
    pub stopped: bool,
    name: String,
    purpose: String,
    work_left: u32,
    told: BTreeMap<Option<RealmId>, Told>,
    /// Where its reasons go among the step's events: before what it brings about.
    first_event: usize,
    /// Views of the state as it is now.
    views: BTreeMap<Option<RealmId>, View>,
    /// Whether the present run has changed anything.
    acted: bool,
}

/// Runs some work for a rule under its limit for the turn. If it runs away, what it has done so far stands.
pub(super) fn run<'g, 'a>(
    gm: &'g mut Gm<'a>,
    name: &str,
    battle: Option<&'g mut Battle>,
    work: impl FnOnce(&mut Live<'g, 'a>) -> Reckoned<()>,
) {
    let spent = gm.state.mechanics.own.spent.get(name).copied().unwrap_or(0);
    let Some(work_left) = MOST_WORK.checked_sub(spent).filter(|&left| left > 0) else { return };
    let (first_event, purpose) = (gm.events.len(), name.to_lowercase().replace(' ', "-"));
    let (told, views) = Default::default();
    let mut live = Live {
        gm,
        battle,
        stopped: false,
        name: name.into(),
        purpose,
        work_left,
        told,
        first_event,
        views,
        acted: false,
    };
    let outcome = work(&mut live);
    let Live { gm, told, work_left, first_event, .. } = live;
    let (turn, rule) = (gm.state.turn, String::from(name));
    let event = |(to, Told { why, changes, failed })| Event {
        turn,
        to,
        fact: OwnFact::Ruled { rule: rule.clone(), why, changes, failed }.into(),
    };
    gm.events.splice(first_event..first_event, told.into_iter().map(event));
    if !gm.rules.own.is_idle() {
        gm.state.mechanics.own.spent.insert(rule, MOST_WORK - work_left);
    }
    if outcome.is_err() {
        halt(gm, name, Excess::Work);
    }
}

/// Stops a rule for the rest of the turn, and says so in public, where the organiser reads it.
pub(super) fn halt(gm: &mut Gm, name: &str, cause: Excess) {
    if gm.state.mechanics.own.spent.insert(name.into(), u32::MAX) != Some(u32::MAX) {
        gm.announce(OwnFact::RanAway { rule: name.into(), cause });
    }
}

impl Live<'_, '_> {
    /// Does some work in a scope, and counts it against the rule.
    pub fn within<T>(
        &mut self,
        scope: Scope,
        work: impl FnOnce(&mut Self, &mut Workings) -> Reckoned<T>,
    ) -> Reckoned<T> {
        let mut workings = Workings::new(scope, self.work_left);
        let done = workings.spend(2).and_then(|()| work(self, &mut workings));
        self.work_left = workings.work_left;
        done
    }

    /// Runs `if`, `do` and `else`, and gives the realm that it is about its reasons.
    pub fn fire(&mut self, workings: &mut Workings, body: &Body) -> Reckoned<()> {
        self.acted = false;
        let held = carry_out(self, workings, body)?;
        if self.acted && !self.gm.rules.own.is_idle() && !self.gm.state.mechanics.own.fired.contains(&self.name) {
            self.gm.state.mechanics.own.fired.insert(self.name.clone());
        }
        let has_dice = workings.why.iter().any(|why| matches!(why, Why::Dice { .. }));
        let you = workings.scope.you.filter(|_| self.gm.state.stage != Stage::Setup);
        // Dice that let a force go on its way, or that a brief shows, need no line.
        let has_own_line = self.battle.is_some() || matches!(self.gm.state.stage, Stage::Move(_));
        if you.is_some() && ((has_dice && !has_own_line) || (self.acted && self.told.contains_key(&you))) {
            let told = self.told.entry(you).or_default();
            told.failed = !held && !self.acted && (told.failed || told.why.is_empty());
            told.why.extend(workings.why.drain(..).take(MOST_TOLD.saturating_sub(told.why.len())));
        }
        Ok(())
    }

    /// Works out a formula from what a realm knows.
    pub fn reckon_as<T>(
        &mut self,
        reader: RealmId,
        workings: &mut Workings,
        real_dice: bool,
        work: impl FnOnce(&mut Reckoner) -> Reckoned<T>,
    ) -> Reckoned<T> {
        workings.spend(500)?;
        let (view, subject) = (View::for_checks(self.gm.rules, &self.gm.state, Some(reader)), workings.scope.subject());
        let (gm, purpose) = (&mut *self.gm, &self.purpose);
        let board = Board::seen(gm.rules, &view);
        let mut throw = |dice, picks| gm.throw(&purpose_of(purpose, picks), subject, dice);
        work(&mut Reckoner { board, workings, dice: if real_dice { Some(&mut throw) } else { None } })
    }

    /// Sorts by a figure, with a die for ties.
    pub fn in_order<T>(&mut self, keyed: Vec<(i64, T)>) -> Vec<T> {
        in_order(self.gm, keyed)
    }

    pub fn tell(&mut self, to: Option<RealmId>, change: Change) {
        // A realm's welcome says what it starts with.
        if self.gm.state.stage == Stage::Setup && !matches!(change, Change::Say { .. }) {
            return;
        }
        let changes = &mut self.told.entry(to).or_default().changes;
        let earlier = changes.iter_mut().find_map(|earlier| match (earlier, &change) {
            (
                Change::Counter { name, holder, by, now },
                Change::Counter { name: same, holder: whose, by: more, now: last },
            ) if name == same && holder == whose => {
                *now = *last;
                Some((by, *more))
            }
            (Change::Gold { realm, by, now }, Change::Gold { realm: same, by: more, now: last }) if realm == same => {
                *now = *last;
                Some((by, *more))
            }
            _ => None,
        });
        match earlier {
            Some((by, more)) => *by = by.saturating_add(more),
            None => changes.extend((changes.len() < MOST_TOLD).then_some(change)),
        }
    }

    /// Tells those whose thing was changed, and the rule's own realm too if everyone may know of it.
    fn tell_holders(&mut self, workings: &Workings, holder: Holder, is_public: bool, change: &Change) {
        let mut readers =
            BTreeSet::from_iter(Board::truth(self.gm.rules, &self.gm.state).members(holder.per.unwrap_or(holder.of)));
        readers.extend(workings.scope.you.filter(|_| is_public));
        if holder.of == Thing::Campaign {
            is_public.then(|| self.tell(None, change.clone()));
        } else {
            readers.into_iter().for_each(|reader| self.tell(Some(reader), change.clone()));
        }
    }

    /// Whether a rule may move or remove a force: not while a battle or its own march still needs it.
    fn is_free(&self, id: ForceId) -> bool {
        let state = &self.gm.state;
        let is_set = (Stage::Contact..Stage::Aftermath).contains(&state.stage)
            && state.battles.iter().any(|it| it.forces().any(|it| it == id));
        let is_met = state.stage < Stage::Aftermath && state.deeds.get(&id).is_some_and(|deed| deed.clash.is_some());
        state.world.forces.get(&id).is_some_and(|force| force.afield().is_some()) && !is_set && !is_met
    }

    /// Whether a force may be put in a territory, where forces that are not at war may not share one.
    fn has_room(&self, realm: RealmId, at: TerritoryId) -> bool {
        let (rules, state) = (self.gm.rules, &self.gm.state);
        !state.is_closed(at, realm) && (rules.mechanics.shared_ground() || state.world.banners_afield(at).is_empty())
    }

    fn add_bonus(&mut self, realm: RealmId, points: i64, why: Vec<Why>, note: Option<Vec<Piece>>) {
        let bonuses = &mut self.gm.state.mechanics.own.bonuses;
        if bonuses.iter().filter(|it| it.realm == realm).count() >= MOST_BONUSES {
            bonuses.iter().position(|it| it.realm == realm).map(|oldest| bonuses.remove(oldest));
        }
        bonuses.push(Bonus { realm, rule: self.name.clone(), points, why, note });
    }

    /// Says whether the change could be made.
    fn apply(&mut self, workings: &Workings, change: Change) -> bool {
        let rules = self.gm.rules;
        match change {
            Change::Counter { ref name, holder, now, .. } => {
                let Some(counter) = rules.own.counter(name) else { return false };
                self.gm.state.mechanics.own.set(counter, holder, now);
                let is_public = Board::truth(rules, &self.gm.state).is_public(counter);
                counter.shown.then(|| self.tell_holders(workings, holder, is_public, &change));
            }
            Change::Place { at, ref name, built } => {
                let Some(place) = rules.own.counter(name) else { return false };
                self.gm.state.mechanics.own.set(place, at.into(), built.into());
                self.tell_holders(workings, at.into(), !place.secret && rules.fog != Fog::Blind, &change);
            }
            Change::Settlement { at, kind, built } => {
                let land = &mut self.gm.state.world[at];
                (land.settlement, land.razed, land.explored) = (built.then_some(kind), land.razed && !built, true);
                self.tell_holders(workings, at.into(), rules.fog == Fog::Open, &change);
            }
            Change::Gold { realm, by, .. } => {
                self.gm.post(realm, by, self.purpose.as_str());
                self.tell(Some(realm), change);
            }
            Change::Points { realm, by } => {
                // The other side reads them too.
                let is_public = |why: &&Why| matches!(why, Why::Dice { .. }) || rules.fog == Fog::Open;
                let why = workings
                    .why
                    .iter()
                    .filter(|_| workings.scope.you == Some(realm))
                    .filter(is_public)
                    .cloned()
                    .collect();
                self.add_bonus(realm, by, why, None);
                self.battle.is_none().then(|| self.tell(Some(realm), change));
            }
            Change::Note { to: Some(realm), ref text } => {
                self.add_bonus(realm, 0, Vec::new(), Some(text.clone()));
                self.battle.is_none().then(|| self.tell(Some(realm), change));
            }
            Change::Note { to: None, text } => match &mut self.battle {
                Some(battle) if battle.effects.len() < MOST_NOTES => battle.effects.push(OwnEffect::Note(text).into()),
                _ => return false,
            },
            Change::Say { to, .. } => self.tell(to, change),
            Change::Owner { at, to } => return self.hand_over(workings, at, to),
            Change::Troops { force, by } if self.gm.state.world.forces.contains_key(&force) => {
                let host = &mut self.gm.state.world[force];
                // Its roster accounts for the rest of its points, and only a battle or its owner changes that.
                let listed = roster::total(&host.units).min(host.points);
                let (old, now) = (host.points, (i64::from(host.points) + by).max(listed.into()));
                host.points = now as Points;
                self.tell(Some(force.realm), Change::Troops { force, by: now - i64::from(old) });
            }
            Change::Raise { realm, at, points }
                if self.has_room(realm, at) && self.gm.state.world.forces_of(realm).count() < MOST_FORCES =>
            {
                let force = self.gm.enlist(realm, rules.book.force, at, points);
                (self.gm.state.stage != Stage::Setup)
                    .then(|| self.gm.tell(realm, Fact::Formed { force, at, anew: false }));
                founding::furnish_force(self.gm, force);
            }
            Change::Move { force, to } if self.is_free(force) && self.has_room(force.realm, to) => {
                self.gm.relocate(force, to);
                if let Some(deed) = self.gm.state.deeds.get_mut(&force) {
                    (deed.path, deed.leaving) = (Vec::new(), None);
                }
                self.tell(Some(force.realm), change);
            }
            Change::Retreat(force) if self.is_free(force) && self.gm.state.stage == Stage::Aftermath => {
                self.gm.state.deed(force).leaving = Some(Leaving::Beaten);
            }
            Change::Destroy(force) if self.is_free(force) => {
                self.gm.disband(force);
                self.tell(Some(force.realm), change);
            }
            Change::EndAlliance([one, other]) if self.gm.state.world[one].allies.contains(&other) => {
                alliances::dissolve(self.gm, one, other);
                self.gm.state.mechanics.own.allied.remove(&[one.min(other), one.max(other)]);
            }
            Change::Stop => self.stopped = true,
            Change::Settle(winner) => {
                return self.battle.as_mut().is_some_and(|battle| games::settle(battle, &self.name, winner));
            }
            Change::Win(realm) => drop(self.gm.state.mechanics.own.claims.insert(realm)),
            Change::Eliminate(realm) => {
                let world = &self.gm.state.world;
                let is_tied = world.forces_of(realm).any(|force| force.afield().is_some() && !self.is_free(force.id));
                if is_tied || world[realm].out || world.living().len() < 2 {
                    return false;
                }
                conquest::eliminate(self.gm, realm);
            }
            _ => return false,
        }
        true
    }

    pub fn hand_over(&mut self, workings: &Workings, at: TerritoryId, to: Option<RealmId>) -> bool {
        let state = &self.gm.state;
        let is_gift = workings.scope.you.is_some() && workings.scope.you == state.world[at].owner;
        let cause = match to {
            _ if state.stage == Stage::Setup => Handover::Founding,
            _ if state.is_frozen(at) || state.world[at].besieged => return false,
            Some(taker) if state.is_closed(at, taker) && !is_gift => return false,
            Some(_) => Handover::Conquest,
            None => Handover::Revolt,
        };
        if let Some(loser) = state.world[at].owner.filter(|_| to.is_none()) {
            self.tell(Some(loser), Change::Owner { at, to });
        }
        self.gm.state.world[at].explored = true;
        self.gm.set_owner(at, to, cause);
        true
    }
}

impl Performer for Live<'_, '_> {
    fn reckon<T>(&mut self, workings: &mut Workings, work: impl FnOnce(&mut Reckoner) -> Reckoned<T>) -> Reckoned<T> {
        // The formula reads the state while its dice are counted in it, so the count is taken out meanwhile.
        let Gm { rules, state, dice, rolls, .. } = &mut *self.gm;
        let (mut counts, subject, turn) = (std::mem::take(&mut state.counters), workings.scope.subject(), state.turn);
        let mut throw = |throw: Throw, picks| {
            let purpose = purpose_of(&self.purpose, picks);
            let key = Key { turn, count: counts.next_roll(&purpose, subject), purpose, subject };
            let faces = dice.faces(&key, throw);
            let total = throw.total(&faces);
            rolls.push(Roll { key, throw, faces });
            total
        };
        let done = work(&mut Reckoner { board: Board::truth(rules, state), workings, dice: Some(&mut throw) });
        state.counters = counts;
        done
    }

    fn say(&mut self, workings: &mut Workings, reader: Option<RealmId>, text: &[Blank]) -> Reckoned<Vec<Piece>> {
        if let [Blank::Words(words)] = text {
            return Ok(vec![Piece::Words(words.clone())]);
        }
        let view = self.views.entry(reader).or_insert_with(|| View::for_checks(self.gm.rules, &self.gm.state, reader));
        fill(Board::seen(self.gm.rules, view), workings, text)
    }

    fn make(&mut self, workings: &mut Workings, change: Change) {
        if !matches!(change, Change::Say { .. } | Change::Note { .. } | Change::Points { .. }) {
            self.views.clear();
        }
        self.acted |= self.apply(workings, change);
    }

    fn arrange(&mut self, workings: &mut Workings, operation: Operation, arguments: &[Value]) -> Reckoned<()> {
        self.views.clear();
        let size = arguments.iter().map(|it| it.items().len()).sum::<usize>();
        workings.spend(100 + 20 * size + self.gm.state.world.forces.len())?;
        self.acted |= match (operation, arguments) {
            (Operation::Deal, [lands, each]) => {
                founding::deal(self, workings, lands.territories().collect(), each.number())?
            }
            (Operation::Spread, [each]) => founding::spread(self, workings, each.number())?,
            (Operation::Pair, [forces]) => games::pair_forces(self.gm, forces),
            (Operation::Pair, [realms, lands, each]) => {
                workings.spend(250 * realms.items().len() * (2 + each.number().clamp(0, 12) as usize))?;
                games::pair_realms(self.gm, realms, lands, each.number())
            }
            (Operation::Battle, [lands]) => games::meet(self.gm, lands),
            (Operation::Battle, [attackers, defenders]) => games::clash(self.gm, attackers, defenders),
            (Operation::Battle, [attacker, defender, stakes]) => {
                games::book(self.gm, attacker, defender, stakes.territories().collect())
            }
            _ => return Err(Runaway),
        };
        Ok(())
    }

    fn roll(&mut self, workings: &mut Workings, table: &str, to: Option<RealmId>, modifier: i64) -> Option<usize> {
        self.views.clear();
        self.acted = true;
        let modifier = modifier.clamp(-1000, 1000) as i32;
        tables::roll(self.gm, self.battle.as_deref_mut(), &workings.scope, table, to, modifier)
    }
}

fn purpose_of(rule: &str, picks: bool) -> String {
    if picks { format!("{rule}-pick") } else { rule.into() }
}

/// Sorts by a figure, with a die for ties.
pub(super) fn in_order<T>(gm: &mut Gm, mut keyed: Vec<(i64, T)>) -> Vec<T> {
    keyed.sort_by_key(|&(key, _)| key);
    for level in keyed.chunk_by_mut(|a, b| a.0 == b.0) {
        for next in 0..level.len() - 1 {
            let face = gm.throw("order-of-play", Subject::default(), Throw::one((level.len() - next) as u64));
            level.swap(next, next + face as usize - 1);
        }
    }
    keyed.into_iter().map(|(_, item)| item).collect()
}
