//! When rules run, and in which order.
//!
//! At each moment they run in the order of the rulebook, each for everyone whom it concerns. What they bring about, such
//! as a territory taken, is put to the rules afterwards. A rule with a choice asks everyone at once, and is carried out
//! when the answers are in. A player whose pick has gone to someone earlier is asked again, and those after them wait.

use super::board::Board;
use super::change::{Excess, OwnFact, OwnQuestion};
use super::forecast;
use super::formula::Kind;
use super::ledger::{Happening, Scope, Thing, Value, Waiting};
use super::live::{self, Live};
use super::perform::Performer;
use super::program::{Author, Repeat, Rule};
use super::reckon::{MOST_WORK_SHOWN, Reckoned, Workings, bound};
use super::written::Trigger;
use super::{actions, founding};
use crate::engine::decisions::Question;
use crate::engine::mechanics::prelude::*;

/// How many rules may set each other off in a row.
pub const DEEPEST_CHAIN: u8 = 8;
/// The most questions of any kind that a realm is asked in a turn, before a club's rules add no more.
const MOST_QUESTIONS: usize = 40;
const MOST_WAITING: usize = 1000;
/// Four menus hold these.
const MOST_OPTIONS: usize = 100;

/// Runs the rules of some moments, one after another, once the stage's other work is done.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "OwnTask")]
pub struct Task(pub(super) Vec<Trigger>);

/// What rules may do at once. The rest waits.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Calm {
    Settled,
    /// Nobody is asked.
    Ending,
    /// Nobody is asked, and no force is changed.
    MidStage,
}

impl Task {
    pub(in crate::engine) fn run(mut self, gm: &mut Gm) {
        if !gm.state.agenda.is_empty() || gm.state.open_decisions().next().is_some() {
            return gm.then(self);
        }
        resume(gm);
        drain(gm, 0);
        while gm.state.mechanics.own.waiting.is_empty() && !self.0.is_empty() {
            let trigger = self.0.remove(0);
            if trigger == Trigger::TurnStart {
                founding::start_turn(gm);
            }
            actions::carry_out_due(gm, trigger);
            happen(gm, trigger, Scope::default());
            drain(gm, 0);
        }
        if !gm.state.mechanics.own.waiting.is_empty() {
            gm.then(self);
        }
    }
}

/// Whether a moment is about no one realm.
pub(super) fn is_general(trigger: Trigger) -> bool {
    use Trigger::*;
    matches!(trigger, Start | TurnStart | AfterOrders | AfterMoves | TurnEnd | End)
}

pub(super) fn happen(gm: &mut Gm, trigger: Trigger, scope: Scope) {
    if gm.rules.own.listens_for(trigger) {
        gm.state.mechanics.own.queue.push(Happening { trigger, scope });
    }
}

/// Puts all that has happened to the rules.
pub(super) fn drain(gm: &mut Gm, depth: u8) {
    drain_when(gm, depth, Calm::Settled);
}

pub(super) fn drain_at_the_end(gm: &mut Gm) {
    drain_when(gm, 0, Calm::Ending);
    gm.state.mechanics.own.waiting.clear();
}

/// The same in the middle of a stage, when a question would hold up the battles, and a force may be spoken for.
pub(super) fn drain_carefully(gm: &mut Gm) {
    drain_when(gm, 0, Calm::MidStage);
}

fn drain_when(gm: &mut Gm, depth: u8, calm: Calm) {
    for depth in depth.. {
        let batch = std::mem::take(&mut gm.state.mechanics.own.queue);
        if batch.is_empty() {
            break;
        }
        for rule in gm.rules.own.rules.iter().filter(|rule| rule.author != Author::Treasury) {
            let due: Vec<_> = batch.iter().filter(|it| rule.when.contains(&it.trigger)).collect();
            if !due.is_empty() && depth >= DEEPEST_CHAIN {
                live::halt(gm, &rule.body.name, Excess::Chain);
            } else if !due.is_empty() {
                let scopes = due.into_iter().flat_map(|it| concerned(gm, rule, it)).collect();
                run_rule(gm, rule, scopes, depth, calm);
            }
        }
    }
}

/// A rule that speaks of `you` runs for each realm, and one that speaks of `your_team` for each team.
fn concerned(gm: &Gm, rule: &Rule, happening: &Happening) -> Vec<Scope> {
    let board = Board::truth(gm.rules, &gm.state);
    match rule.repeat {
        Repeat::EachRealm if is_general(happening.trigger) => board.living().into_iter().map(Scope::of).collect(),
        Repeat::EachTeam if is_general(happening.trigger) => {
            board.teams().into_iter().map(|team| Scope { team: Some(team), ..Scope::default() }).collect()
        }
        _ => vec![happening.scope.clone()],
    }
}

/// Runs the treasury's rules, which keep its place among the mechanics.
pub(in crate::engine::mechanics) fn run_treasury(gm: &mut Gm, trigger: Trigger) {
    for rule in gm.rules.own.rules.iter().filter(|rule| rule.author == Author::Treasury && rule.when.contains(&trigger))
    {
        let scopes = concerned(gm, rule, &Happening { trigger, scope: Scope::default() });
        run_rule(gm, rule, scopes, 0, Calm::Settled);
    }
}

/// Applies a rule's `for` and `order`.
pub(super) fn expand(live: &mut Live, rule: &Rule, scopes: Vec<Scope>) -> Reckoned<Vec<Scope>> {
    let mut all = Vec::new();
    for scope in scopes {
        let Some((list, _)) = &rule.each else {
            all.push(scope);
            continue;
        };
        all.extend(live.within(scope.clone(), |live, workings| {
            live.reckon(workings, |it| {
                let items = it.value(list)?.into_items();
                it.workings.spend(4 * items.len())?;
                Ok(items.into_iter().map(|item| bound(&it.board, &scope, item)).collect::<Vec<_>>())
            })
        })?);
    }
    if rule.body.order.is_none() && rule.body.choose.is_none() {
        return Ok(all);
    }
    let mut keyed = Vec::new();
    for scope in all {
        let key = live.within(scope.clone(), |live, workings| {
            workings.spend(200)?;
            rule.body.order.as_ref().map_or(Ok(0), |order| live.reckon(workings, |it| it.number(order)))
        });
        keyed.push((key?, scope));
    }
    Ok(live.in_order(keyed))
}

fn run_rule(gm: &mut Gm, rule: &Rule, scopes: Vec<Scope>, depth: u8, calm: Calm) {
    let (name, mut is_too_many) = (&rule.body.name, false);
    live::run(gm, name, None, |live| {
        for scope in expand(live, rule, scopes)? {
            let mut waiting = Waiting { rule: name.clone(), scope, depth, asked: None, asked_again: false };
            let must_wait = (calm != Calm::Settled && rule.body.choose.is_some())
                || (calm == Calm::MidStage && rule.body.uses.changes_forces);
            if !must_wait && rule.body.choose.is_none() {
                live.within(waiting.scope, |live, workings| live.fire(workings, &rule.body))?;
            } else if is_overasked(&live.gm.state, &waiting) {
                is_too_many = true;
            } else if must_wait || ask(live, rule, &mut waiting)? {
                live.gm.state.mechanics.own.waiting.push(waiting);
            }
        }
        Ok(())
    });
    if is_too_many {
        live::halt(gm, name, Excess::Questions);
    }
}

fn is_overasked(state: &State, waiting: &Waiting) -> bool {
    let asked = state.decisions.iter().filter(|decision| Some(decision.id.realm) == waiting.scope.you);
    asked.count() >= MOST_QUESTIONS || state.mechanics.own.waiting.len() >= MOST_WAITING
}

/// What a realm may pick from, as far as it knows. Of forces, only its own can be named.
fn options(
    live: &mut Live,
    workings: &mut Workings,
    rule: &Rule,
    you: RealmId,
    real_dice: bool,
) -> Reckoned<Vec<Value>> {
    let Some((list, kind)) = &rule.body.choose else { return Ok(Vec::new()) };
    live.reckon_as(you, workings, real_dice, |it| {
        let mut options = it.value(list)?.into_items();
        options.retain(|option| option.force().is_none_or(|force| force.realm == you));
        // The first is the default, and what a computer ruler takes, so the best comes first.
        if kind.is_thing() && real_dice {
            let (board, scope) = (it.board, it.workings.scope.clone());
            let (mut ranked, all) = (Vec::new(), Value::List(options.clone()));
            for option in options {
                let mut trial = Workings::new(scope.clone(), MOST_WORK_SHOWN);
                trial.options = all.clone();
                trial.choose(&board, option.clone());
                let worth = forecast::worth(&board, you, &forecast::changes(board, &mut trial, &rule.body));
                it.workings.spend((MOST_WORK_SHOWN - trial.work_left) as usize + all.items().len() / 4)?;
                ranked.push((Reverse(worth), actions::whim(board.turn(), you, option.thing()), option));
            }
            ranked.sort();
            options = ranked.into_iter().map(|(.., option)| option).collect();
        }
        Ok(options)
    })
}

/// Puts a rule's question, and says whether there was anything to pick.
fn ask(live: &mut Live, rule: &Rule, waiting: &mut Waiting) -> Reckoned<bool> {
    let Some(you) = waiting.scope.you.filter(|&you| !live.gm.state.world[you].out) else { return Ok(false) };
    let (mut options, text) = live.within(waiting.scope.clone(), |live, workings| {
        let options = options(live, workings, rule, you, true)?;
        Ok((options, rule.ask.as_ref().map(|text| live.say(workings, Some(you), text)).transpose()?))
    })?;
    if options.is_empty() {
        return Ok(false);
    }
    options.truncate(MOST_OPTIONS - usize::from(rule.optional));
    options.extend(rule.optional.then_some(Value::Nothing));
    let choice = |option: &Value| match *option {
        Value::Thing(Thing::Territory(at)) => Choice::Territory(at),
        Value::Thing(Thing::Force(force)) => Choice::Force(force),
        Value::Thing(Thing::Realm(realm)) => Choice::Realm(realm),
        Value::Number(number @ 0..) => Choice::Number(number as u32),
        Value::Number(number) => Choice::Named(number.to_string()),
        Value::Text(ref text) => Choice::Named(text.clone()),
        _ => Word::None.into(),
    };
    let question = Question::Own(OwnQuestion { rule: rule.body.name.clone(), text, again: waiting.asked_again });
    let id = live.gm.ask(you, you.into(), question, options.iter().map(choice).collect());
    waiting.asked = Some((id, options));
    Ok(true)
}

/// Carries out the waiting rules that can be. Those whose question is still open go on waiting.
pub(super) fn resume(gm: &mut Gm) {
    let all = std::mem::take(&mut gm.state.mechanics.own.waiting);
    let (mut kept, mut held_up, mut depth) = (Vec::new(), BTreeSet::new(), 0);
    for mut waiting in all {
        let Some(rule) = gm.rules.own.rule(&waiting.rule) else { continue };
        let decision = waiting.asked.as_ref().map(|(id, _)| gm.state.decisions.iter().find(|it| it.id == *id));
        if decision.flatten().is_some_and(|it| it.answer.is_none()) || held_up.contains(&waiting.rule) {
            kept.push(waiting);
            continue;
        }
        let picked = waiting.asked.as_ref().and_then(|(id, options)| {
            let answer = gm.choice(*id)?;
            options.get(decision.flatten()?.choices.iter().position(|choice| *choice == answer)?).cloned()
        });
        depth = depth.max(waiting.depth + 1);
        let mut waits = false;
        live::run(gm, &rule.body.name, None, |live| {
            proceed(live, rule, &mut waiting, picked).map(|still| waits = still)
        });
        if waits {
            held_up.extend((waiting.asked_again && gm.state.stage != Stage::Orders).then(|| waiting.rule.clone()));
            kept.push(waiting);
        }
    }
    gm.state.mechanics.own.waiting = kept;
    drain(gm, depth);
}

/// Says whether the rule still waits, on a new question.
fn proceed(live: &mut Live, rule: &Rule, waiting: &mut Waiting, picked: Option<Value>) -> Reckoned<bool> {
    let (Some((_, kind)), Some(you)) = (&rule.body.choose, waiting.scope.you) else {
        return live.within(waiting.scope.clone(), |live, workings| live.fire(workings, &rule.body)).map(|()| false);
    };
    let (Some(picked), Some((_, mut offered))) = (picked, waiting.asked.clone()) else {
        return ask(live, rule, waiting);
    };
    if picked == Value::Nothing {
        return Ok(false);
    } else if !matches!(kind, Kind::Number | Kind::Text) {
        let open = live.within(waiting.scope.clone(), |live, workings| options(live, workings, rule, you, false))?;
        if !open.contains(&picked) {
            let waits = !std::mem::replace(&mut waiting.asked_again, true) && ask(live, rule, waiting)?;
            if !waits {
                live.gm.tell(you, OwnFact::PickGone { rule: rule.body.name.clone() });
            }
            return Ok(waits);
        }
        offered.retain(|option| open.contains(option));
    }
    live.within(waiting.scope.clone(), |live, workings| {
        workings.options = Value::List(offered);
        workings.choose(&Board::truth(live.gm.rules, &live.gm.state), picked);
        live.fire(workings, &rule.body).map(|()| false)
    })
}

/// While orders are open no task runs, so each answer is acted on as it comes.
pub(super) fn keep_up(gm: &mut Gm) {
    drain(gm, 0);
    let is_ready = |gm: &Gm, waiting: &Waiting| {
        waiting.asked.as_ref().is_none_or(|(id, _)| gm.state.open_decisions().all(|it| it.id != *id))
    };
    while gm.state.mechanics.own.waiting.iter().any(|waiting| is_ready(gm, waiting)) {
        resume(gm);
    }
}

/// A question that was put while orders were open takes its default as they close.
pub(super) fn close_questions(gm: &mut Gm) {
    let asked: Vec<_> = gm.state.mechanics.own.waiting.iter().filter_map(|it| Some(it.asked.as_ref()?.0)).collect();
    let mut defaults = Vec::new();
    for decision in gm.state.decisions.iter_mut().filter(|it| it.answer.is_none() && asked.contains(&it.id)) {
        let Some(choice) = decision.choices.first().cloned() else { continue };
        decision.answer = Some(crate::engine::decisions::Answer::Chose(choice.clone()));
        defaults.push((
            decision.id.realm,
            Fact::Defaulted { question: decision.question.clone(), subject: decision.subject, choice },
        ));
    }
    defaults.into_iter().for_each(|(realm, fact)| gm.tell(realm, fact));
}

/// Runs the rules for a force's step, and gives the one that stops it, with its dice.
pub(super) fn step(gm: &mut Gm, force: ForceId, to: TerritoryId) -> Option<Hindrance> {
    let scope = Scope { force: Some(force), here: Some(to), ..Scope::of(force.realm) };
    let mut cause = None;
    for rule in gm.rules.own.rules_at(Trigger::Step) {
        live::run(gm, &rule.body.name, None, |live| {
            for scope in expand(live, rule, vec![scope.clone()])? {
                live.within(scope, |live, workings| {
                    live.fire(workings, &rule.body)?;
                    if std::mem::take(&mut live.stopped) {
                        cause = Some(Hindrance::Rule(rule.body.name.clone(), std::mem::take(&mut workings.why)));
                    }
                    Ok(())
                })?;
            }
            Ok(())
        });
        if cause.is_some() {
            break;
        }
    }
    cause
}
