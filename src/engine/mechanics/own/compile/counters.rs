//! Checks a rulebook's counters and places.

use super::{Faults, LARGEST_BY_DEFAULT, SHOWN_OFTEN, bind, glossary};
use crate::engine::map::generate::Recipe;
use crate::engine::mechanics::own::formula::vocabulary::{Function, State, words};
use crate::engine::mechanics::own::formula::{Checker, Frame, Glossary, Term, Type, Uses};
use crate::engine::mechanics::own::{Counter, CounterOn, Per};
use crate::engine::mechanics::prelude::*;
use crate::engine::names::{self, identity};
use crate::engine::rulebook::Rulebook;

/// The counters and places, without their formulas.
pub(super) fn declare(book: &Rulebook, faults: &mut Faults) -> Vec<Counter> {
    let plain = |name: &String, about: &Option<String>, secret| Counter {
        name: name.clone(),
        about: about.clone(),
        on: CounterOn::Territory,
        per: None,
        least: 0,
        most: 1,
        secret,
        shown: true,
        tradable: false,
        table: None,
        is_place: true,
        is_worked_out: false,
        symbol: None,
        start: None,
        each_turn: None,
        formula: None,
    };
    let mut counters: Vec<Counter> = Vec::new();
    for (name, it) in &book.counters {
        let path = &format!("counters.{name}");
        let (least, most) = (it.least.map_or(0, i64::from), it.most.map_or(LARGEST_BY_DEFAULT, i64::from));
        let table =
            it.table.as_ref().map(|typed| names::find(typed, book.tables.keys().map(|name| (name, name.clone()))));
        let table = table.and_then(|found| found.map_err(|miss| faults.add(path, "table", miss.explain("table"))).ok());
        let (is_worked_out, is_set) = (it.formula.is_some(), it.start.is_some() || it.each_turn.is_some());
        let is_money =
            names::same(name, "gold") && it.on == CounterOn::Realm && book.mechanics.provides(Feature::Money);
        faults.unless(
            !Glossary::is_reserved(name, it.on) && !is_money,
            path,
            "",
            "formulas already use this name; pick another",
        );
        faults.unless(least <= most, path, "least", "it is more than `most`");
        faults.unless(
            it.per.is_none() || it.on == CounterOn::Territory,
            path,
            "per",
            "only a counter on a territory has one",
        );
        faults.unless(
            !(is_worked_out && is_set),
            path,
            "formula",
            "it is worked out, so leave out `start` and `each-turn`",
        );
        faults.unless(it.on != CounterOn::Force || book.has_forces(), path, "on", "these rules have no forces");
        let can_trade = it.on == CounterOn::Realm && !is_worked_out;
        faults.unless(
            !it.tradable || can_trade,
            path,
            "tradable",
            "only a realm's own counter, with no `formula`, can be traded",
        );
        faults.unless(
            !it.tradable || book.mechanics.provides(Feature::Alliances),
            path,
            "tradable",
            "these rules have no deals to trade it in; write `add = [\"alliances\"]` at the top of the file",
        );
        counters.push(Counter {
            on: it.on,
            per: it.per,
            least: least.min(most),
            most,
            shown: it.shown.unwrap_or(true),
            tradable: it.tradable,
            is_place: false,
            is_worked_out,
            table,
            ..plain(name, &it.about, it.secret)
        });
    }
    for (name, it) in &book.places {
        let is_free = words::<State>().all(|(word, _)| !names::same(word, name))
            && !Glossary::is_reserved(name, CounterOn::Campaign);
        faults.unless(is_free, "places", name, "formulas already use this name; pick another");
        counters.push(Counter { symbol: it.symbol.clone(), ..plain(name, &it.about, it.secret) });
    }
    for (index, counter) in counters.iter().enumerate() {
        let section = if counter.is_place { "places" } else { "counters" };
        let is_new = counters[..index].iter().all(|other| !names::same(&other.name, &counter.name));
        faults.unless(is_new, section, &counter.name, "another counter or place has this name");
        let is_word = counter.name.starts_with(char::is_alphabetic) && !counter.name.contains('\'');
        let is_dice = identity(&counter.name).parse::<Throw>().is_ok();
        faults.unless(is_word && !is_dice, section, &counter.name, "a formula could not name it; use a plain word");
    }
    counters
}

/// What `it`, `you` and the rest mean in a counter's own formulas.
fn holder_frame(counter: &Counter) -> Frame {
    let mut frame = counter.on.kind().map_or_else(Frame::default, |kind| bind(Frame::default(), kind));
    if counter.per == Some(Per::Team) {
        frame.you = false;
    }
    frame
}

/// The counters with their formulas, and those of them that are worked out from a score.
pub(super) fn define(book: &Rulebook, declared: &[Counter], faults: &mut Faults) -> (Vec<Counter>, BTreeSet<usize>) {
    let (mut counters, glossary) = (declared.to_vec(), glossary(book, declared));
    let (checker, mut reads) = (&mut Checker::new(&glossary), vec![Uses::default(); declared.len()]);
    for (index, counter) in counters.iter_mut().enumerate() {
        if let Some(it) = book.places.get(&counter.name).filter(|_| counter.is_place) {
            let path = &format!("places.{}", counter.name);
            checker.begin(Frame::default());
            counter.start = faults.check(path, "count", it.count.as_ref(), |text| match checker.formula(text)? {
                (list, Type::Many(_)) => Ok(Term::Call(Function::Count, vec![list])),
                _ => checker.number(text),
            });
            checker.begin(Frame { no_dice: Some("the places are drawn by dice already"), ..holder_frame(counter) });
            counter.formula = faults.check(path, "where", it.among.as_ref(), |text| checker.flag(text));
            faults.unless(it.among.is_none() || it.count.is_some(), path, "where", "it needs a `count`");
            if let Recipe::Pool(pool) = &book.map
                && !pool.names.is_empty()
            {
                let misses =
                    it.at.iter().filter_map(|typed| names::find(typed, pool.names.iter().map(|name| (name, ()))).err());
                misses.for_each(|miss| faults.add(path, "at", miss.explain("territory")));
            }
        } else if let Some(it) = book.counters.get(&counter.name) {
            let path = &format!("counters.{}", counter.name);
            checker.begin(holder_frame(counter));
            counter.start = faults.check(path, "start", it.start.as_ref(), |text| checker.number(text));
            counter.each_turn = faults.check(path, "each-turn", it.each_turn.as_ref(), |text| checker.number(text));
            for (key, term) in [("start", &counter.start), ("each-turn", &counter.each_turn)] {
                let (least, most) = (counter.least, counter.most);
                match term.as_ref().map(Term::literal) {
                    Some(None) if counter.per.is_some() => faults.add(path, key, "with `per`, write a plain number"),
                    Some(Some(number)) if !(least..=most).contains(&number) => {
                        faults.add(
                            path,
                            key,
                            format!("write a number from {least} to {most}, or change `least` or `most`"),
                        );
                    }
                    _ => {}
                }
            }
            checker.begin(Frame { no_dice: Some(SHOWN_OFTEN), ..holder_frame(counter) });
            counter.formula = faults.check(path, "formula", it.formula.as_ref(), |text| checker.number(text));
            reads[index] = checker.uses.clone();
        }
    }
    let mut scored = BTreeSet::new();
    for (index, counter) in counters.iter_mut().enumerate() {
        let onward = |&from: &usize| reads[from].counters.clone();
        let reached: Vec<_> = pathfinding::prelude::bfs_reach(index, onward).collect();
        if reached.iter().any(|&other| reads[other].counters.contains(&index)) {
            faults.add(&format!("counters.{}", counter.name), "formula", "it is worked out from itself");
            counter.formula = None;
        }
        // What is worked out from a secret is one too.
        counter.secret |= reached.iter().any(|&other| declared[other].secret);
        scored.extend(reached.iter().any(|&other| reads[other].score).then_some(index));
    }
    (counters, scored)
}
