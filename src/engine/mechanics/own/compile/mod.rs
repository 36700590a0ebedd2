//! From a rulebook's sections to a `Program`, with a fault for everything in them that could not work.

mod counters;

use strum::IntoEnumIterator;

use self::counters::{declare, define};
use super::formula::{Checker, Frame, Glossary, Kind, Term, Uses};
use super::program::{ActionId, Author, Body, Counter, OwnAction, Program, Repeat, Rule, Scoring};
use super::written::{Actor, CounterOn, Formula, Timing, Trigger, WrittenAction, WrittenRule};
use crate::engine::mechanics::prelude::*;
use crate::engine::names;
use crate::engine::rulebook::{Moment, Rulebook, tame};

pub const MOST_RULES: usize = 60;
pub const MOST_ACTIONS: usize = 20;
/// Counters and places together.
pub const MOST_COUNTERS: usize = 40;
const MOST_LINES: usize = 30;
const MOST_TIES: usize = 5;
const MOST_AWARDS: usize = 20;
/// How often an action that has a price may be ordered in a turn, unless it says.
const MOST_TIMES: u32 = 20;
const LARGEST_BY_DEFAULT: i64 = 1_000_000;

const SHOWN_OFTEN: &str = "it is worked out whenever it is shown";

/// Where a fault is, as a path in the rulebook, and what it is. A rule goes by its place among all the rules.
pub type Fault = (String, String);

#[derive(Default)]
struct Faults(Vec<Fault>);

impl Faults {
    fn add(&mut self, path: &str, key: &str, why: impl Into<String>) {
        self.0.push(([path, key].join(".").trim_end_matches('.').into(), why.into()));
    }

    fn unless(&mut self, holds: bool, path: &str, key: &str, why: &str) {
        if !holds {
            self.add(path, key, why);
        }
    }

    /// Checks a formula, if there is one.
    fn check<T>(
        &mut self,
        path: &str,
        key: &str,
        formula: Option<&Formula>,
        check: impl FnOnce(&str) -> Result<T, String>,
    ) -> Option<T> {
        formula?.text().and_then(|text| check(&text)).map_err(|why| self.add(path, key, why)).ok()
    }
}

/// What has a fault is left out of the program.
pub fn compile(book: &Rulebook) -> (Program, Vec<Fault>) {
    let (mut faults, mut program) = (Faults::default(), Program::default());
    let implied = implied_rules(book);
    let is_scored =
        book.score.as_ref().is_some_and(|it| it.total.is_some() || !it.ties.is_empty() || !it.awards.is_empty());
    let is_blank =
        book.counters.is_empty() && book.places.is_empty() && book.rules.is_empty() && book.actions.is_empty();
    if is_blank && implied.is_empty() && !is_scored && book.tables.values().flat_map(|it| &it.rows).all(|it| !it.acts())
    {
        return (program, faults.0);
    }
    for (section, count, most) in [
        ("counters", book.counters.len() + book.places.len(), MOST_COUNTERS),
        ("rules", book.rules.len(), MOST_RULES),
        ("actions", book.actions.len(), MOST_ACTIONS),
    ] {
        if count > most {
            faults.add(section, "", format!("there are {count}, and the most is {most}"));
            return (program, faults.0);
        }
    }
    let declared = declare(book, &mut faults);
    let (counters, scored) = define(book, &declared, &mut faults);
    let glossary = glossary(book, &counters);
    let checker = &mut Checker::new(&glossary);
    for (place, written) in (1..).zip(&book.rules) {
        let path = format!("rules.{place}");
        let is_new = program.bodies().all(|other| !names::same(&other.name, &written.name));
        faults.unless(is_new, &path, "name", "another rule has this name; give each its own");
        program.rules.extend(rule(checker, &mut faults, &path, written, Author::Club));
    }
    for (path, written, author) in &implied {
        let mut theirs = Faults::default();
        program.rules.extend(rule(checker, &mut theirs, path, written, *author));
        theirs.0.into_iter().for_each(|(_, why)| faults.add(path, "", why));
    }
    for (name, written) in &book.actions {
        let is_new = program.bodies().all(|other| !names::same(&other.name, name))
            && program.action(ActionId::of(name)).is_none();
        faults.unless(is_new, "actions", name, "a rule or another action has this name; give each its own");
        program.actions.extend(action(book, checker, &mut faults, name, written));
    }
    program.scoring = scoring(book, checker, &mut faults, &scored);
    for (name, table) in &book.tables {
        let is_rolled = table.when.is_none() && program.bodies().any(|it| it.uses.tables.contains(name));
        let can_pay = glossary.has_money || table.rows.iter().all(|row| row.gold == 0);
        faults.unless(
            can_pay || !is_rolled,
            "tables",
            name,
            "these rules have no purse; give the row a `do` in place of `gold`",
        );
        let acts = table.rows.iter().any(|row| row.acts());
        if acts
            && table.when.is_none()
            && faults.0.is_empty()
            && program.bodies().all(|it| !it.uses.tables.contains(name))
        {
            let why = "`points`, `gold`, `note` and `do` need a `when`, such as \"each-turn\", or a rule that does";
            faults.add("tables", name, format!("{why} `roll({name})`"));
        }
    }
    program.reads_scores = checker.has_read_scores || !scored.is_empty();
    program.counters = counters;
    (program, faults.0)
}

fn glossary<'a>(book: &'a Rulebook, counters: &'a [Counter]) -> Glossary<'a> {
    Glossary {
        counters,
        tables: &book.tables,
        has_money: book.mechanics.provides(Feature::Money),
        has_seasons: book.mechanics.includes(MechanicId::Seasons),
        has_forces: book.has_forces(),
        has_alliances: book.mechanics.provides(Feature::Alliances),
    }
}

/// The rules that a table's `when` and the treasury's settings stand for, each with the path of that setting.
fn implied_rules(book: &Rulebook) -> Vec<(String, WrittenRule, Author)> {
    let written = |name: &str, when: &str, effects: String| WrittenRule {
        name: name.into(),
        when: Formula::Text(when.into()),
        effects: Formula::Text(effects),
        about: None,
        each: None,
        order: None,
        choose: None,
        ask: None,
        optional: false,
        test: None,
        otherwise: None,
    };
    let mut rules = Vec::new();
    for (name, when, effects) in book.mechanics.treasury.iter().flat_map(|treasury| treasury.rules()) {
        rules.push(("mechanics.treasury".into(), written(name, when, effects), Author::Treasury));
    }
    for (name, table) in &book.tables {
        let (when, effects) = match table.when {
            None => continue,
            Some(Moment::EachTurn) => ("turn-start", format!("roll(\"{name}\", you)")),
            Some(Moment::BeforeBattle) => ("before-game", format!("roll(\"{name}\")")),
            Some(Moment::EachSide) => ("before-game", format!("roll(\"{name}\", you)")),
            Some(Moment::OnExploring) => ("explore", format!("roll(\"{name}\", you)")),
            Some(Moment::OnWin) => ("win", format!("if leading then roll(\"{name}\", you)")),
        };
        rules.push((format!("tables.{name}"), written(&format!("table {name}"), when, effects), Author::Table));
    }
    rules
}

/// A `for` gives `it`, and whichever of `you`, `here` and `force` its kind of thing has.
fn bind(frame: Frame, kind: Kind) -> Frame {
    Frame {
        it: Some(kind),
        you: frame.you || matches!(kind, Kind::Realm | Kind::Territory | Kind::Force),
        team: frame.team || kind.is_thing(),
        here: frame.here || matches!(kind, Kind::Territory | Kind::Force),
        force: frame.force || kind == Kind::Force,
        ..frame
    }
}

fn frame_of(trigger: Trigger) -> Frame {
    let realm = Frame { you: true, ..Frame::default() };
    let game = Frame { them: true, here: true, force: true, ..realm };
    match trigger {
        Trigger::Start
        | Trigger::Join
        | Trigger::TurnStart
        | Trigger::AfterOrders
        | Trigger::TurnEnd
        | Trigger::End => realm,
        Trigger::AfterMoves => Frame { after_moves: true, ..realm },
        Trigger::Step => Frame { here: true, force: true, step: true, ..realm },
        Trigger::Enter => Frame { here: true, force: true, after_moves: true, ..realm },
        Trigger::BeforeGame => Frame { before_game: true, ..game },
        Trigger::Win | Trigger::Lose | Trigger::Draw | Trigger::AfterGame => Frame { after_game: true, ..game },
        Trigger::Take => Frame { them: true, here: true, ..realm },
        Trigger::AllianceMade | Trigger::AllianceEnded => Frame { them: true, ..realm },
        Trigger::Explore => Frame { here: true, ..realm },
        Trigger::Award => Frame { award: true, ..realm },
    }
}

/// What has a meaning at both moments, and what is barred at either.
fn common(a: Frame, b: Frame) -> Frame {
    Frame {
        them: a.them && b.them,
        here: a.here && b.here,
        force: a.force && b.force,
        after_game: a.after_game && b.after_game,
        award: a.award && b.award,
        after_moves: a.after_moves && b.after_moves,
        ..a
    }
}

fn triggers(when: &Formula) -> Result<Vec<Trigger>, String> {
    let known = || Trigger::iter().map(|it| (<&str>::from(it), it));
    let read = |typed: &str| {
        names::find(typed, known()).map_err(|miss| {
            let all: Vec<_> = known().map(|it| it.0).collect();
            let miss = names::Miss { typed: miss.typed.chars().take(60).collect(), ..miss };
            let stop = if miss.nearest.is_some() { "" } else { "." };
            format!("{}{stop} The moments are {}", miss.explain("moment"), all.join(", "))
        })
    };
    let mut all = Vec::new();
    for trigger in when.lines().flat_map(|line| line.split(',')).map(read) {
        all.extend(Some(trigger?).filter(|it| !all.contains(it)));
    }
    match all[..] {
        [] => Err("name a moment, such as \"win\"".into()),
        [_, _, ..] if all.contains(&Trigger::BeforeGame) || all.contains(&Trigger::Step) => {
            Err("before-game and step each need a rule of their own".into())
        }
        _ => Ok(all),
    }
}

/// Checks a `choose`, after which `it` and `chosen` are what was picked. A list of texts offers those texts.
fn choice(checker: &mut Checker, faults: &mut Faults, path: &str, choose: Option<&Formula>) -> Option<(Term, Kind)> {
    let (list, kind) = match choose? {
        Formula::Lines(texts)
            if (1..=25).contains(&texts.len()) && texts.iter().all(|it| (1..=80).contains(&it.chars().count())) =>
        {
            (Term::List(texts.iter().map(|it| Term::Text(tame(&it.replace('\n', " ")))).collect()), Kind::Text)
        }
        Formula::Lines(_) => {
            faults.add(path, "choose", "offer from 1 to 25 texts, of up to 80 characters");
            return None;
        }
        formula => faults.check(path, "choose", Some(formula), |text| checker.list(text))?,
    };
    faults.unless(kind != Kind::Team, path, "choose", "a team cannot be picked; offer its realms");
    let frame = bind(checker.frame, kind);
    checker.frame = Frame { chosen: Some(kind), them: frame.them || kind == Kind::Realm, ..frame };
    Some((list, kind))
}

/// `if`, `do` and `else`.
fn outcomes(
    checker: &mut Checker,
    faults: &mut Faults,
    path: &str,
    formulas: [Option<&Formula>; 3],
    body: Body,
) -> Body {
    let [test, effects, otherwise] = formulas;
    faults.unless(otherwise.is_none() || test.is_some(), path, "else", "it needs an `if`");
    let test = faults.check(path, "if", test, |text| checker.flag(text));
    let [effects, otherwise] = [("do", effects), ("else", otherwise)].map(|(key, formula)| {
        let lines: Vec<_> = formula.into_iter().flat_map(Formula::lines).collect();
        if formula.is_some() && !(1..=MOST_LINES).contains(&lines.len()) {
            faults.add(path, key, format!("list from 1 to {MOST_LINES} effects"));
            return Vec::new();
        }
        checker.enclosed(|checker| {
            let checked = lines.iter().zip(1..).map(|(line, place)| {
                checker.statements(line).map_err(|why| match formula {
                    Some(Formula::Lines(_)) => faults.add(path, &format!("{key}.{place}"), why),
                    _ => faults.add(path, key, why),
                })
            });
            checked.collect::<Result<Vec<_>, _>>().unwrap_or_default().concat()
        })
    });
    Body { test, effects, otherwise, uses: checker.uses.clone(), ..body }
}

fn rule(checker: &mut Checker, faults: &mut Faults, path: &str, written: &WrittenRule, author: Author) -> Option<Rule> {
    let before = faults.0.len();
    let when = triggers(&written.when).map_err(|why| faults.add(path, "when", why)).ok()?;
    let moves = when.iter().any(|it| matches!(it, Trigger::Step | Trigger::Enter));
    faults.unless(
        !moves || checker.glossary.has_forces,
        path,
        "when",
        "these rules have no forces, so none ever moves",
    );
    let is_of_alliances = when.iter().any(|it| matches!(it, Trigger::AllianceMade | Trigger::AllianceEnded));
    let why = "these rules have no alliances; write `add = [\"alliances\"]` at the top of the file";
    faults.unless(!is_of_alliances || checker.glossary.has_alliances, path, "when", why);
    checker.begin(when.iter().map(|&it| frame_of(it)).reduce(common)?);
    let each = faults.check(path, "for", written.each.as_ref(), |text| checker.list(text));
    if written.each.is_some() && each.is_none() {
        return None;
    }
    let of_the_list = checker.uses.clone();
    if let Some((_, kind)) = each {
        // A list of teams leaves no one realm to be `you`, unless the moment or the list has one.
        let has_you =
            of_the_list.you || !when.iter().any(|&it| super::run::is_general(it)) || checker.frame.before_game;
        checker.frame = bind(Frame { you: has_you, team: of_the_list.team, ..checker.frame }, kind);
    }
    let order = faults.check(path, "order", written.order.as_ref(), |text| checker.number(text));
    let ask = written.ask.clone().map(Formula::Text);
    let ask = faults.check(path, "ask", ask.as_ref(), |text| checker.text(text));
    let choose = choice(checker, faults, path, written.choose.as_ref());
    if written.choose.is_some() {
        let is_hurried = when.iter().any(|it| matches!(it, Trigger::Step | Trigger::BeforeGame | Trigger::End));
        faults.unless(
            !is_hurried,
            path,
            "choose",
            "nobody can be asked at `step`, `before-game` or `end`; make it an action, or ask at `after-moves` or `turn-end`",
        );
        faults.unless(checker.frame.you, path, "choose", "no one realm is concerned, so nobody could be asked");
        choose.as_ref()?;
    } else {
        faults.unless(written.ask.is_none(), path, "ask", "it needs a `choose`");
        faults.unless(!written.optional, path, "optional", "it needs a `choose`");
    }
    let body = Body { name: written.name.clone(), about: written.about.clone(), order, choose, ..Body::default() };
    let formulas = [written.test.as_ref(), Some(&written.effects), written.otherwise.as_ref()];
    let body = outcomes(checker, faults, path, formulas, body);
    let uses = if each.is_some() && !checker.frame.before_game { &of_the_list } else { &body.uses };
    let repeat = match uses {
        Uses { you: true, .. } => Repeat::EachRealm,
        _ if each.is_none() && body.choose.is_some() => Repeat::EachRealm,
        Uses { team: true, .. } => Repeat::EachTeam,
        _ => Repeat::Once,
    };
    (faults.0.len() == before).then_some(Rule { author, when, repeat, each, ask, optional: written.optional, body })
}

fn action(
    book: &Rulebook,
    checker: &mut Checker,
    faults: &mut Faults,
    name: &str,
    written: &WrittenAction,
) -> Option<OwnAction> {
    let (before, path) = (faults.0.len(), &format!("actions.{name}"));
    let verbs: Vec<_> = book.mechanics.specs().flat_map(|(_, spec)| spec.verbs).copied().collect();
    let verb = verbs.iter().copied().find(|verb| names::same(verb.id(), name));
    let is_decree = book.mechanics.specs().flat_map(|(_, spec)| spec.decree_verbs).any(|verb| names::same(verb, name));
    faults.unless(
        !is_decree && name != Verb::Hold.id(),
        path,
        "",
        "these rules have an order of this name; pick another",
    );
    let only_priced = [&written.effects, &written.choose, &written.test, &written.order, &written.appeal]
        .iter()
        .all(|it| it.is_none());
    match verb {
        Some(_) if only_priced && written.when.is_none() => {}
        Some(_) => {
            faults.add(path, "", "these rules have this order already, and it takes only `costs`, `offered` and `most`")
        }
        None => faults.unless(written.effects.is_some(), path, "", "`do` is missing; write what the action does"),
    }
    let by_force = verb.is_some() || written.by == Some(Actor::Force);
    faults.unless(!by_force || book.has_forces(), path, "by", "these rules have no forces");
    faults.unless(written.most != Some(0), path, "most", "it is at least 1");
    let when = Trigger::from(written.when.unwrap_or(Timing::AfterOrders));
    let it = verb.map(|_| Kind::Territory);
    checker.begin(Frame { here: by_force, force: by_force, it, no_dice: Some(SHOWN_OFTEN), ..frame_of(when) });
    let offered = faults.check(path, "offered", written.offered.as_ref(), |text| checker.flag(text));
    let choose = choice(checker, faults, path, written.choose.as_ref());
    if written.choose.is_some() && !choose.as_ref()?.1.is_thing() {
        faults.add(
            path,
            "choose",
            "an action picks a territory, a realm or a force; write an action for each other choice",
        );
    }
    let mut costs = Vec::new();
    for (typed, formula) in &written.costs {
        let (key, frame) = (&format!("costs.{typed}"), checker.frame);
        let counters = checker.glossary.counters.iter().enumerate().filter(|(_, it)| !it.is_place && !it.is_worked_out);
        let payable = counters.filter(|(_, it)| match it.on {
            CounterOn::Realm | CounterOn::Team | CounterOn::Campaign => true,
            CounterOn::Territory => frame.here,
            CounterOn::Force => frame.force,
        });
        let purse = checker.glossary.has_money.then_some(("gold", None));
        let counter = names::find(typed, payable.map(|(index, it)| (it.name.as_str(), Some(index))).chain(purse));
        let counter =
            counter.map_err(|miss| faults.add(path, key, miss.explain("counter that could pay, called"))).ok();
        costs.extend(counter.zip(faults.check(path, key, Some(formula), |text| checker.number(text))));
    }
    let appeal = faults.check(path, "appeal", written.appeal.as_ref(), |text| checker.number(text));
    // All of that is worked out from the realm's view, and so gives nothing away.
    checker.uses = Uses { counters: std::mem::take(&mut checker.uses.counters), ..Uses::default() };
    checker.frame.no_dice = None;
    let order = faults.check(path, "order", written.order.as_ref(), |text| checker.number(text));
    let body = Body { name: name.into(), about: written.about.clone(), order, choose, ..Body::default() };
    let body = outcomes(
        checker,
        faults,
        path,
        [&written.test, &written.effects, &written.otherwise].map(Option::as_ref),
        body,
    );
    let most = written.most.map_or(if costs.is_empty() && !by_force { 1 } else { MOST_TIMES }, u32::from);
    let id = ActionId::of(name);
    (faults.0.len() == before).then_some(OwnAction { id, by_force, verb, when, offered, costs, most, appeal, body })
}

fn scoring(book: &Rulebook, checker: &mut Checker, faults: &mut Faults, scored: &BTreeSet<usize>) -> Scoring {
    let Some(score) = &book.score else { return Scoring::default() };
    checker.begin(Frame { you: true, no_dice: Some(SHOWN_OFTEN), ..Frame::default() });
    let total = faults.check("score", "total", score.total.as_ref(), |text| checker.number(text));
    let uses = checker.uses.clone();
    let is_circular = uses.score || !uses.counters.is_disjoint(scored);
    faults.unless(!is_circular, "score", "total", "a score cannot be worked out from a score or a rank");
    faults.unless(
        total.is_none() || score.settlements.is_empty(),
        "score",
        "total",
        "it takes the place of `settlements`; `remove` that",
    );
    faults.unless(score.ties.len() <= MOST_TIES, "score", "ties", &format!("the most is {MOST_TIES}"));
    faults.unless(score.awards.len() <= MOST_AWARDS, "score", "awards", &format!("the most is {MOST_AWARDS}"));
    let mut number = |path, key: &str, formula| {
        checker.uses = Uses::default();
        let term = faults.check(path, key, Some(formula), |text| checker.number(text))?;
        Some((term, checker.uses.team && !checker.uses.you))
    };
    let ties =
        score.ties.iter().zip(1..).filter_map(|(it, place)| number("score.ties", &format!("{place}"), it)).collect();
    let awards = score
        .awards
        .iter()
        .filter_map(|(name, it)| Some((name.clone(), number("score.awards", name, it)?.0)))
        .collect();
    Scoring { total: total.filter(|_| !is_circular), is_for_teams: uses.team && !uses.you, ties, awards, uses }
}
