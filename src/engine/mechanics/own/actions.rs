//! A club's own orders: which are on offer, what they cost, carrying them out, and what a computer ruler makes of them.

use super::board::Board;
use super::change::{Change, OwnObjection};
use super::forecast;
use super::ledger::{Holder, Scope, Thing, Value};
use super::live::{self, Live};
use super::perform::Performer;
use super::program::{ActionId, OwnAction};
use super::reckon::{MOST_WORK_SHOWN, Reckoned, Reckoner, Workings, shown};
use super::written::{CounterOn, Per, Trigger};
use crate::engine::mechanics::prelude::*;
use crate::engine::purse::Item;

/// The most targets that one action offers. More would not be found in a menu.
const MOST_TARGETS: usize = 500;
/// An action that is worth this much to a computer ruler is paid for before its forces' orders.
const URGENT: i64 = 15;

/// One of a club's actions, as it stands on an order sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Act {
    pub action: ActionId,
    /// The force whose order for the turn it is.
    pub force: Option<ForceId>,
    pub target: Option<Thing>,
    /// The action is ordered once a turn at most, so a second pick takes the place of the first.
    pub sole: bool,
    pub times: u32,
}

impl Act {
    pub fn contradicts(self, other: Self) -> bool {
        (self.force.is_some() && self.force == other.force)
            || (self.action == other.action && (self.sole || (self.force, self.target) == (other.force, other.target)))
    }
}

impl OwnAction {
    /// Whether the same pick can be ordered several times over.
    pub fn repeats(&self) -> bool {
        self.most > 1 && !self.by_force && (self.body.choose.is_none() || !self.costs.is_empty())
    }
}

fn scope(board: &Board, realm: RealmId, force: Option<ForceId>) -> Scope {
    Scope { force, here: force.and_then(|force| board.whereabouts(force)), ..Scope::of(realm) }
}

fn workings(board: &Board, realm: RealmId, force: Option<ForceId>, target: Option<Thing>) -> Workings {
    let mut workings = Workings::new(scope(board, realm, force), MOST_WORK_SHOWN);
    target.into_iter().for_each(|target| workings.choose(board, target.into()));
    workings
}

/// What an action may be aimed at. One with no `choose` has the one target `None`.
pub(super) fn targets(reckoner: &mut Reckoner, action: &OwnAction) -> Reckoned<Vec<Option<Thing>>> {
    if !action.offered.as_ref().map_or(Ok(true), |offered| reckoner.holds(offered))? {
        return Ok(Vec::new());
    }
    let Some((list, _)) = &action.body.choose else { return Ok(vec![None]) };
    let you = reckoner.workings.scope.you;
    let things: BTreeSet<_> = reckoner.value(list)?.items().iter().filter_map(Value::thing).collect();
    Ok(things
        .into_iter()
        .filter(|it| !matches!(it, Thing::Force(force) if Some(force.realm) != you))
        .map(Some)
        .collect())
}

pub(super) fn offered(rules: &Rules, view: &View) -> Vec<Act> {
    let Some(realm) = view.realm.filter(|realm| !view.realms[realm.index()].out) else { return Vec::new() };
    if !view.breaking.is_empty() && !rules.own.actions.is_empty() {
        return offered(rules, &view.after_breaking());
    }
    let (board, mut acts) = (Board::seen(rules, view), Vec::new());
    for action in rules.own.actions.iter().filter(|action| action.verb.is_none()) {
        let armies = view.forces_on_map().filter(|force| force.afield().is_some()).map(|force| Some(force.id));
        for force in if action.by_force { armies.collect() } else { vec![None] } {
            let workings = &mut workings(&board, realm, force, None);
            let mut targets = targets(&mut Reckoner { board, workings, dice: None }, action).unwrap_or_default();
            targets.retain(|target| !matches!(*target, Some(Thing::Territory(at)) if view.is_closed(at)));
            let act = |target| Act { action: action.id, force, target, sole: action.most == 1, times: 1 };
            acts.extend(targets.into_iter().take(MOST_TARGETS).map(act));
        }
    }
    acts
}

/// Takes away the orders of a force that an action of the same name does not offer.
pub(super) fn limit_offers(rules: &Rules, view: &View, force: &Force, offers: &mut Vec<Offer>) {
    let board = Board::seen(rules, view);
    for action in &rules.own.actions {
        let (Some(verb), Some(offered)) = (action.verb, &action.offered) else { continue };
        let allows = |order: Order| {
            shown(
                board,
                workings(&board, force.id.realm, Some(force.id), order.to.map(Thing::Territory)).scope,
                offered,
            )
            .is_true()
        };
        offers.retain(|offer| offer.order.verb != verb || allows(offer.order));
    }
}

/// The action behind a line of a sheet, with its force, its target and how often it is ordered.
fn behind(rules: &Rules, line: Instruction) -> Option<(&OwnAction, Option<ForceId>, Option<Thing>, u32)> {
    match line {
        Instruction::Decree(Decree::Own(act)) => {
            Some((rules.own.action(act.action)?, act.force, act.target, act.times))
        }
        Instruction::Order(force, order) => {
            let action = rules.own.actions.iter().find(|action| action.verb == Some(order.verb))?;
            Some((action, Some(force), order.to.map(Thing::Territory), 1))
        }
        Instruction::Decree(_) => None,
    }
}

/// What a line of a sheet takes from each counter, by its place in the program, and from whose. `None` is the purse.
pub fn costs(rules: &Rules, view: &View, line: Instruction) -> Vec<(Option<(usize, Holder)>, i64)> {
    view.realm.map(|realm| costs_on(Board::seen(rules, view), realm, line)).unwrap_or_default()
}

fn costs_on(board: Board, realm: RealmId, line: Instruction) -> Vec<(Option<(usize, Holder)>, i64)> {
    let Some((action, force, target, times)) = behind(board.rules, line) else { return Vec::new() };
    let workings = &mut workings(&board, realm, force, target);
    let scope = workings.scope.clone();
    let holder = |index: usize| {
        let counter = &board.rules.own.counters[index];
        let of = match counter.on {
            CounterOn::Campaign => Some(Thing::Campaign),
            CounterOn::Realm => Some(realm.into()),
            CounterOn::Team => Some(board.team(realm)),
            CounterOn::Territory => scope.here.map(Thing::Territory),
            CounterOn::Force => scope.force.map(Thing::Force),
        };
        let per = counter.per.map(|per| if per == Per::Team { board.team(realm) } else { realm.into() });
        (index, Holder { of: of.unwrap_or(Thing::Campaign), per })
    };
    let mut cost = |term| Reckoner { board, workings, dice: None }.number(term).unwrap_or(super::formula::LARGEST);
    let costs =
        action.costs.iter().map(|(counter, term)| (counter.map(holder), cost(term).saturating_mul(times.into())));
    costs.filter(|&(_, cost)| cost > 0).collect()
}

/// What a whole sheet takes from each counter.
pub fn spending(rules: &Rules, view: &View, sheet: &Sheet) -> BTreeMap<(usize, Holder), i64> {
    let mut spent = BTreeMap::<_, i64>::new();
    for (counter, cost) in sheet.lines().flat_map(|line| costs(rules, view, line)) {
        if let Some(sum) = counter.map(|counter| spent.entry(counter).or_default()) {
            *sum = sum.saturating_add(cost);
        }
    }
    spent
}

pub(super) fn objection(rules: &Rules, view: &View, sheet: &Sheet) -> Option<OwnObjection> {
    let mut ordered = BTreeMap::<_, u32>::new();
    for (action, _, _, times) in sheet.lines().filter_map(|line| behind(rules, line)) {
        let (sum, each) = (ordered.entry(action.id).or_default(), if action.repeats() { action.most } else { 1 });
        *sum = sum.saturating_add(times);
        if !(1..=each).contains(&times) || *sum > action.most {
            return Some(OwnObjection::TooOften {
                action: action.id,
                most: if *sum > action.most { action.most } else { each },
            });
        }
    }
    spending(rules, view, sheet).into_iter().find_map(|((index, holder), cost)| {
        let counter = &rules.own.counters[index];
        let has = Board::seen(rules, view).tally(counter, holder).unwrap_or(0);
        (cost > has - counter.least).then_some(OwnObjection::Short { counter: index, cost, has })
    })
}

/// Pays a line's counters in full, or not at all. The purse has paid its part as the orders closed.
fn pay(gm: &mut Gm, realm: RealmId, line: Instruction) -> bool {
    let is_fixed =
        behind(gm.rules, line).is_none_or(|(action, ..)| action.costs.iter().all(|(_, cost)| cost.literal().is_some()));
    let costs = match is_fixed {
        true => costs_on(Board::truth(gm.rules, &gm.state), realm, line),
        false => costs(gm.rules, &View::for_checks(gm.rules, &gm.state, Some(realm)), line),
    };
    let (counters, ledger) = (&gm.rules.own.counters, &mut gm.state.mechanics.own);
    let left = |(whose, cost): (Option<(usize, Holder)>, i64)| {
        whose.map(|(index, holder)| (&counters[index], holder, ledger.get(&counters[index], holder) - cost))
    };
    let left: Vec<_> = costs.into_iter().filter_map(left).collect();
    let can = left.iter().all(|(counter, _, left)| *left >= counter.least);
    left.into_iter().filter(|_| can).for_each(|(counter, holder, left)| ledger.set(counter, holder, left));
    can
}

/// Pays for the forces' orders that have a price. A team-mate may have spent a shared counter first.
pub(super) fn pay_for_orders(gm: &mut Gm) {
    let orders: Vec<_> = gm.state.deeds.iter().map(|(&force, deed)| (force, deed.order)).collect();
    for (force, order) in orders {
        if behind(gm.rules, Instruction::Order(force, order)).is_some()
            && !pay(gm, force.realm, Instruction::Order(force, order))
        {
            let deed = gm.state.deed(force);
            (deed.order, deed.path, deed.conduct) = (Order::default(), Vec::new(), Conduct::Held);
            gm.tell(force.realm, Fact::Void { force, order });
        }
    }
    // A force that has an action for its order is not on hold.
    for (_, decree) in gm.state.decrees.clone() {
        if let Decree::Own(Act { force: Some(force), .. }) = decree {
            gm.state.deeds.entry(force).and_modify(|deed| deed.conduct = Conduct::Stayed);
        }
    }
}

/// Carries out the actions of a moment. Each is checked again as its go comes, and costs nothing if it cannot be done.
pub(super) fn carry_out_due(gm: &mut Gm, trigger: Trigger) {
    let rules = gm.rules;
    let due = |&(realm, decree): &(RealmId, Decree)| match decree {
        Decree::Own(act) => Some((realm, act, rules.own.action(act.action).filter(|action| action.when == trigger)?)),
        _ => None,
    };
    let mut keyed = Vec::new();
    for (realm, act, action) in gm.state.decrees.iter().filter_map(due).collect::<Vec<_>>() {
        let mut key = 0;
        if let Some(order) = &action.body.order {
            let scope = workings(&Board::truth(rules, &gm.state), realm, act.force, act.target).scope;
            live::run(gm, &action.body.name, None, |live| {
                live.within(scope, |live, workings| live.reckon(workings, |it| it.number(order)))
                    .map(|figure| key = figure)
            });
        }
        keyed.push((key, (realm, act, action)));
    }
    for (realm, act, action) in live::in_order(gm, keyed) {
        let mut left = act.times.min(action.most);
        live::run(gm, &action.body.name, None, |live| {
            while left > 0 && carry_out(live, realm, Act { times: 1, ..act }, action)? {
                left -= 1;
            }
            Ok(())
        });
        if left > 0 {
            let line = Instruction::Decree(Decree::Own(Act { times: left, ..act }));
            if action.costs.iter().any(|(counter, _)| counter.is_none()) {
                let price = price(rules, &View::for_checks(rules, &gm.state, Some(realm)), line);
                let paid = gm.state.world[realm].purse.accounts.iter().find(|it| {
                    it.turn == gm.state.turn && it.item == Item::Order(Instruction::Decree(Decree::Own(act)))
                });
                gm.post(realm, i64::from(price).min(paid.map_or(0, |it| -it.amount)), Item::Order(line));
            }
            gm.tell(realm, Fact::Struck(Decree::Own(Act { times: left, ..act })));
        }
    }
}

fn carry_out(live: &mut Live, realm: RealmId, act: Act, action: &OwnAction) -> Reckoned<bool> {
    let board = Board::truth(live.gm.rules, &live.gm.state);
    if live.gm.state.world[realm].out || act.force.is_some_and(|force| board.whereabouts(force).is_none()) {
        return Ok(false);
    }
    live.within(scope(&board, realm, act.force), |live, workings| {
        // What was hidden from the menu is hidden from this check too, or an order that was offered could be refused.
        let open = match action.is_in_the_open(live.gm.rules) {
            true => live.reckon(workings, |it| targets(it, action))?,
            false => live.reckon_as(realm, workings, false, |it| targets(it, action))?,
        };
        if !open.contains(&act.target) || !pay(live.gm, realm, Instruction::Decree(Decree::Own(act))) {
            return Ok(false);
        }
        workings.why.clear();
        workings.options = Value::list(open.into_iter().flatten());
        act.target
            .into_iter()
            .for_each(|target| workings.choose(&Board::truth(live.gm.rules, &live.gm.state), target.into()));
        live.fire(workings, &action.body).map(|()| true)
    })
}

pub(super) fn price(rules: &Rules, view: &View, line: Instruction) -> u32 {
    let gold: i64 =
        costs(rules, view, line).into_iter().filter(|(counter, _)| counter.is_none()).map(|(_, cost)| cost).sum();
    gold.try_into().unwrap_or(u32::MAX)
}

/// Parts choices that are worth the same, differently for each realm and turn, so that rulers do not all pick alike.
pub(super) fn whim(turn: u32, realm: RealmId, thing: Option<Thing>) -> u32 {
    let number = match thing {
        Some(Thing::Territory(at)) => u32::from(at.0),
        Some(Thing::Realm(realm)) => realm.0.into(),
        Some(Thing::Force(force)) => force.number.into(),
        _ => 0,
    };
    [turn, realm.0.into(), number]
        .into_iter()
        .fold(0, |mix: u32, part| (mix ^ part).wrapping_add(1).wrapping_mul(0x9e37_79b1).rotate_left(15))
}

/// The actions that a computer ruler wants, the best first: before its forces have orders only the urgent ones.
pub(super) fn wishes(rules: &Rules, view: &View, sheet: Option<&Sheet>) -> Vec<Decree> {
    let (Some(realm), board) = (view.realm, Board::seen(rules, view)) else { return Vec::new() };
    let mut ranked = Vec::new();
    for act in offered(rules, view) {
        let Some(action) = rules.own.action(act.action) else { continue };
        let workings = &mut workings(&board, realm, act.force, act.target);
        let worth = match &action.appeal {
            Some(appeal) => Reckoner { board, workings, dice: None }.number(appeal).unwrap_or(0),
            None => match forecast::changes(board, workings, &action.body) {
                changes if changes.is_empty() => workings.guessed.into(),
                changes if changes.iter().all(|it| matches!(it, Change::Place { .. } | Change::Counter { .. })) => {
                    // Changing what is nobody's is taken to be worth a try.
                    Some(forecast::worth(&board, realm, &changes)).filter(|&worth| worth != 0).unwrap_or(1)
                }
                changes => forecast::worth(&board, realm, &changes),
            },
        };
        let is_free = act.force.is_none_or(|force| sheet.is_none_or(|sheet| sheet.order(force) == Order::default()));
        if is_free && worth >= if sheet.is_some() { 1 } else { URGENT } && (sheet.is_some() || act.force.is_none()) {
            let most = if action.repeats() && act.target.is_none() { action.most.min(3) } else { 1 };
            let whim = whim(view.turn, realm, act.target);
            ranked.extend((1..=most).map(|times| (Reverse(worth), whim, Reverse(times), Act { times, ..act })));
        }
    }
    ranked.sort();
    ranked.into_iter().map(|(.., act)| Decree::Own(act)).collect()
}

impl OwnAction {
    /// Whether its menu is the same from a realm's view as from the truth.
    fn is_in_the_open(&self, rules: &Rules) -> bool {
        rules.fog == crate::engine::rulebook::Fog::Open
            && self.body.uses.counters.iter().all(|&index| !rules.own.counters[index].secret)
    }
}
