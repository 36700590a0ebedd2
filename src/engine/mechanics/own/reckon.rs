//! Works out a formula. No arithmetic can overflow, and every step is counted against a limit.

use std::collections::{BTreeMap, BTreeSet};

use super::board::Board;
use super::change::Why;
use super::formula::vocabulary::{Attribute, Function, Name, Quality, State};
use super::formula::{Field, Kind, LARGEST, Operator, Term};
use super::ledger::{GameScope, Holder, Scope, Thing, Value};
use super::program::Counter;
use super::written::Per;
use crate::engine::dice::Throw;
use crate::engine::ids::{RealmId, TerritoryId};
use crate::engine::map::Terrain;
use crate::engine::mechanics::economy::date;
use crate::engine::names;

/// The steps of work that one rule may take in a turn. Looking at one thing is about one step.
pub const MOST_WORK: u32 = 2_000_000;
/// The same for a formula that is only shown, such as a menu or a score, each time that it is.
pub const MOST_WORK_SHOWN: u32 = 100_000;
const WORK_OF_A_ROLL: usize = 200;
/// How deep a formula may go, with the counters that it works out.
const DEEPEST: u8 = 80;
const LONGEST_RANGE: i64 = 100;

/// A formula has used up its work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Runaway;

pub type Reckoned<T> = Result<T, Runaway>;

/// Throws dice for a formula. The flag says that they only pick one of several things.
pub type Thrower<'a> = &'a mut dyn FnMut(Throw, bool) -> i64;

/// All that lasts from one formula of a rule to the next.
#[derive(Clone, Debug, Default)]
pub struct Workings {
    pub scope: Scope,
    pub chosen: Value,
    pub options: Value,
    pub locals: Vec<Value>,
    pub work_left: u32,
    /// The dice and counts that the rule's reader is given as its reasons.
    pub why: Vec<Why>,
    pub met_a_secret: bool,
    /// Dice were needed, and their average stood in.
    pub guessed: bool,
    depth: u8,
    /// The territories of each realm or team that the present formula has asked about.
    holdings: BTreeMap<Thing, Vec<TerritoryId>>,
    /// Above 0, what is being counted is not simply added to the result, and so is no reason for it.
    pub(super) indirect: u8,
}

pub struct Reckoner<'a, 'b> {
    pub board: Board<'a>,
    pub workings: &'b mut Workings,
    /// Without them it is a forecast.
    pub dice: Option<Thrower<'b>>,
}

impl Workings {
    pub fn new(scope: Scope, work_left: u32) -> Self {
        Self { scope, work_left, ..Self::default() }
    }

    pub fn spend(&mut self, work: usize) -> Reckoned<()> {
        let left = self.work_left.checked_sub(u32::try_from(work).unwrap_or(u32::MAX));
        self.work_left = left.unwrap_or(0);
        left.map(drop).ok_or(Runaway)
    }

    /// Makes a choice `it` and `chosen`, and whichever of `them`, `here` and `force` it can be that has no meaning yet.
    pub fn choose(&mut self, board: &Board, chosen: Value) {
        if self.scope.game.is_none() {
            self.scope.them = self.scope.them.or(chosen.realm());
        }
        self.scope = bound(board, &self.scope, chosen.clone());
        self.chosen = chosen;
    }
}

/// A scope in which a thing is `it`, and is also whatever else it can be that has no meaning yet.
pub fn bound(board: &Board, scope: &Scope, it: Value) -> Scope {
    let is_team = |thing: &Thing| matches!(thing, Thing::Team(_));
    Scope {
        you: scope.you.or_else(|| board.owner(it.thing().filter(|it| !is_team(it) && scope.team.is_none())?)),
        team: scope.team.or(it.thing().filter(|it| is_team(it) && scope.you.is_none())),
        here: scope.here.or(it.territory()).or_else(|| board.whereabouts(it.force()?)),
        force: scope.force.or(it.force()),
        it,
        ..scope.clone()
    }
}

/// The scope of a counter's own formulas.
pub fn holder_scope(board: &Board, holder: Holder) -> Scope {
    let sharer = holder.per.map(|per| bound(board, &Scope::default(), per.into())).unwrap_or_default();
    bound(board, &sharer, holder.of.into())
}

/// A formula that is only shown. It is nothing if it runs away.
pub fn shown(board: Board, scope: Scope, term: &Term) -> Value {
    Reckoner { board, workings: &mut Workings::new(scope, MOST_WORK_SHOWN), dice: None }.value(term).unwrap_or_default()
}

/// A counter's value, unless it is hidden.
pub fn reading(board: Board, counter: &Counter, holder: Holder) -> Option<i64> {
    let workings = &mut Workings::new(Scope::default(), MOST_WORK_SHOWN);
    let value = Reckoner { board, workings, dice: None }.counter(counter, holder).ok()?;
    (!workings.met_a_secret).then_some(value)
}

pub(super) fn number(value: impl TryInto<i64>) -> Value {
    Value::Number(value.try_into().unwrap_or(LARGEST).clamp(-LARGEST, LARGEST))
}

fn maybe(thing: Option<impl Into<Thing>>) -> Value {
    thing.map_or(Value::Nothing, |thing| Value::Thing(thing.into()))
}

impl Reckoner<'_, '_> {
    pub fn value(&mut self, term: &Term) -> Reckoned<Value> {
        self.workings.spend(1)?;
        if self.workings.depth >= DEEPEST {
            return Err(Runaway);
        }
        // "+100 for 8 territories" would mislead if the count was then compared with something, or taken from it.
        let obscures = match term {
            Term::Binary(operator, ..) => !matches!(operator, Operator::Plus | Operator::Times),
            Term::Call(function, _) => *function != Function::Count,
            _ => false,
        };
        self.workings.depth += 1;
        self.workings.indirect += u8::from(obscures);
        let value = self.work_out(term);
        self.workings.indirect -= u8::from(obscures);
        self.workings.depth -= 1;
        if self.workings.depth == 0 {
            self.workings.holdings.clear();
        }
        value
    }

    pub fn number(&mut self, term: &Term) -> Reckoned<i64> {
        self.value(term).map(|value| value.number())
    }

    pub fn holds(&mut self, term: &Term) -> Reckoned<bool> {
        self.value(term).map(|value| value.is_true())
    }

    fn work_out(&mut self, term: &Term) -> Reckoned<Value> {
        Ok(match term {
            Term::Number(figure) | Term::Constant(_, figure) => Value::Number(*figure),
            Term::Dice(dice) => number(self.throw(*dice)?),
            Term::Text(text) => Value::Text(text.clone()),
            Term::Name(name) => self.name(*name).and_then(|value| self.weighed(value))?,
            Term::It(_) => self.workings.scope.it.clone(),
            Term::Local(slot, _) => self.weighed(self.workings.locals.get(*slot).cloned().unwrap_or_default())?,
            Term::Field(of, field) => self.fields(of, field)?,
            Term::Is(thing, quality) => {
                let thing = self.value(thing)?.thing();
                number(thing.map(|thing| self.is(thing, *quality)).transpose()?.unwrap_or(false))
            }
            Term::Not(inner) => number(!self.holds(inner)?),
            Term::Binary(operator, left, right) => self.binary(*operator, left, right)?,
            Term::Where(list, test) => {
                let kept = self.each(list, test)?.into_iter().filter(|(_, holds)| *holds != 0);
                Value::List(kept.map(|(item, _)| item).collect())
            }
            Term::Call(function, arguments) => {
                let value = self.call(*function, arguments)?;
                if let (Function::Count, Some(list)) = (function, arguments.first()) {
                    self.give_reason(list, &arguments[1..], value.number());
                }
                value
            }
            Term::List(items) => {
                let items = items.iter().map(|item| self.value(item)).collect::<Reckoned<Vec<_>>>()?;
                Value::List(items.into_iter().flat_map(Value::into_items).collect())
            }
        })
    }

    fn weighed(&mut self, value: Value) -> Reckoned<Value> {
        self.workings.spend(value.items().len() / 4).map(|()| value)
    }

    /// Each thing of a list, with a formula's figure for it.
    pub(super) fn each(&mut self, list: &Term, figure: &Term) -> Reckoned<Vec<(Value, i64)>> {
        let items = self.value(list)?.into_items();
        self.each_of(items, figure)
    }

    pub(super) fn each_of(&mut self, items: Vec<Value>, figure: &Term) -> Reckoned<Vec<(Value, i64)>> {
        let outer = std::mem::take(&mut self.workings.scope.it);
        self.workings.indirect += 1;
        let figured = items.into_iter().map(|item| {
            self.workings.scope.it = item;
            let figure = self.number(figure)?;
            Ok((std::mem::take(&mut self.workings.scope.it), figure))
        });
        let figured = figured.collect();
        self.workings.indirect -= 1;
        self.workings.scope.it = outer;
        figured
    }

    pub(super) fn throw(&mut self, dice: Throw) -> Reckoned<i64> {
        self.workings.spend(WORK_OF_A_ROLL)?;
        let Some(throw) = &mut self.dice else {
            self.workings.guessed = true;
            return Ok((dice.lowest() + dice.highest() + 1) / 2);
        };
        let total = throw(dice, false);
        self.reason(Why::Dice { dice, total });
        Ok(total)
    }

    /// One of so many places in a list.
    pub(super) fn pick(&mut self, among: usize) -> Reckoned<usize> {
        self.workings.spend(WORK_OF_A_ROLL)?;
        let throw = self.dice.as_mut().filter(|_| among > 1);
        Ok(throw.map_or(0, |throw| (throw(Throw::one(among as u64), true) as usize).clamp(1, among) - 1))
    }

    pub(super) fn your_team(&self) -> Option<Thing> {
        let scope = &self.workings.scope;
        scope.you.map(|you| self.board.team(you)).or(scope.team)
    }

    fn name(&mut self, name: Name) -> Reckoned<Value> {
        let (board, scope) = (self.board, &self.workings.scope);
        let of_game = |read: &dyn Fn(&GameScope) -> Value| scope.game.as_deref().map(read).unwrap_or_default();
        Ok(match name {
            Name::Turn => number(board.turn()),
            Name::LastTurn => number(board.rules.last_turn.map_or(LARGEST, i64::from)),
            Name::Year => number(date(board.rules, board.turn()).map_or(0, |date| date.year)),
            Name::Season => number(date(board.rules, board.turn()).map_or(0, |date| date.season as i64 + 1)),
            Name::Size => {
                number(scope.game.as_ref().map_or_else(|| board.rules.game_size(board.turn()), |game| game.size))
            }
            Name::Realms | Name::Everyone => Value::list(board.living()),
            Name::Teams => Value::list(board.teams()),
            Name::Territories => Value::list(board.territories()),
            Name::Forces => Value::list(board.forces().into_iter().map(|(force, _)| force)),
            Name::Nobody => Value::Nothing,
            Name::Campaign => Thing::Campaign.into(),
            Name::You => maybe(scope.you),
            Name::YourTeam => maybe(self.your_team()),
            Name::Rivals => Value::list(board.living().into_iter().filter(|&it| !self.is_friend(it))),
            Name::Them => maybe(scope.them),
            Name::TheirTeam => maybe(scope.them.map(|them| board.team(them))),
            Name::Here => maybe(scope.here),
            Name::Force => maybe(scope.force),
            Name::Chosen => self.workings.chosen.clone(),
            Name::Options => self.workings.options.clone(),
            Name::YourForces => of_game(&|game| Value::list(game.your_forces.iter().copied())),
            Name::TheirForce => of_game(&|game| maybe(game.their_force)),
            Name::Attacker => of_game(&|game| maybe(game.attacker)),
            Name::Defender => of_game(&|game| maybe(game.defender)),
            Name::Stakes => of_game(&|game| Value::list(game.stakes.iter().copied())),
            Name::SideGame => of_game(&|game| number(game.side_game)),
            Name::Leading => of_game(&|game| number(game.leading)),
            Name::Settled => of_game(&|game| number(game.settled)),
            Name::Quick => of_game(&|game| number(game.quick)),
            Name::Margin => of_game(&|game| number(game.margin)),
            Name::YourScore => of_game(&|game| number(game.scores.0)),
            Name::TheirScore => of_game(&|game| number(game.scores.1)),
            Name::Amount => number(scope.award.as_ref().map_or(0, |award| award.0)),
            Name::Reason => Value::Text(scope.award.as_ref().map(|award| award.1.clone()).unwrap_or_default()),
        })
    }

    pub(super) fn is_friend(&self, realm: RealmId) -> bool {
        match self.workings.scope.you {
            Some(you) => self.board.friends(you, realm),
            None => self.your_team() == Some(self.board.team(realm)),
        }
    }

    /// Whose value of a counter is meant. There is none for nobody.
    pub fn holder(&mut self, counter: &Counter, of: Option<Thing>, whose: Option<&Term>) -> Reckoned<Option<Holder>> {
        let per = whose.map(|whose| self.value(whose)).transpose()?.map(|whose| match (whose.thing()?, counter.per) {
            (Thing::Realm(realm), Some(Per::Team)) => Some(self.board.team(realm)),
            (thing, _) => Some(thing),
        });
        Ok(of.filter(|_| per != Some(None)).map(|of| Holder { of, per: per.flatten() }))
    }

    pub fn counter(&mut self, counter: &Counter, holder: Holder) -> Reckoned<i64> {
        let Some(formula) = counter.formula.as_ref().filter(|_| counter.is_worked_out) else {
            return Ok(self.known(self.board.tally(counter, holder)));
        };
        if counter.secret && !self.board.shows(counter, holder) {
            return Ok(self.known(None::<i64>));
        }
        let outer = std::mem::replace(&mut self.workings.scope, holder_scope(&self.board, holder));
        self.workings.indirect += 1;
        let value = self.number(formula);
        self.workings.indirect -= 1;
        self.workings.scope = outer;
        Ok(value?.clamp(counter.least, counter.most))
    }

    /// What is hidden counts as 0.
    fn known(&mut self, figure: Option<impl Into<i64>>) -> i64 {
        self.workings.met_a_secret |= figure.is_none();
        figure.map_or(0, Into::into)
    }

    fn fields(&mut self, of: &Term, field: &Field) -> Reckoned<Value> {
        match (self.value(of)?, field) {
            (of, Field::Counter(index, whose)) => {
                let counter = &self.board.rules.own.counters[*index];
                let holder = self.holder(counter, of.thing(), whose.as_deref())?;
                Ok(number(holder.map(|holder| self.counter(counter, holder)).transpose()?.unwrap_or(0)))
            }
            (Value::List(items), Field::Attribute(attribute)) => {
                let mut all = BTreeSet::new();
                for thing in items.iter().filter_map(Value::thing) {
                    let value = self.attribute(thing, *attribute)?;
                    all.extend(self.weighed(value)?.into_items());
                }
                Ok(Value::List(all.into_iter().collect()))
            }
            (of, Field::Attribute(attribute)) => match of.thing() {
                Some(thing) => self.attribute(thing, *attribute),
                None if attribute.of(Kind::Realm) == Some(super::formula::Type::NUMBER) => Ok(number(0)),
                None => Ok(Value::Nothing),
            },
        }
    }

    pub(super) fn attribute(&mut self, thing: Thing, attribute: Attribute) -> Reckoned<Value> {
        let board = self.board;
        let (owner, force) = (|| board.owner(thing), Value::from(thing).force());
        let games = |count: fn(crate::engine::games::WinsAndLosses) -> u32| {
            number(
                board
                    .members(thing)
                    .into_iter()
                    .map(|realm| i64::from(count(board.results().of(realm).form())))
                    .sum::<i64>(),
            )
        };
        Ok(match attribute {
            Attribute::Name => Value::Text(board.name(thing).into()),
            Attribute::Faction => {
                Value::Text(owner().and_then(|realm| board.faction(realm)).unwrap_or_default().into())
            }
            Attribute::Team => maybe(owner().map(|realm| board.team(realm))),
            Attribute::Realms => Value::list(board.members(thing)),
            Attribute::Allies => {
                let is_ally =
                    |&other: &RealmId| owner().is_some_and(|realm| realm != other && board.friends(realm, other));
                Value::list(board.living().into_iter().filter(is_ally))
            }
            Attribute::Territories => self.holdings(thing)?,
            Attribute::Forces => {
                let all = board.forces();
                self.workings.spend(all.len() / 4)?;
                let there = all
                    .into_iter()
                    .filter(|&(force, at)| Thing::Territory(at) == thing || board.belongs(force.realm, thing));
                Value::list(there.map(|(force, _)| force))
            }
            Attribute::Home => maybe(owner().and_then(|realm| board.home(realm))),
            Attribute::Score => number(self.score(thing)?),
            Attribute::Rank => {
                let all = if let Thing::Team(_) = thing {
                    board.teams()
                } else {
                    board.living().into_iter().map(Thing::Realm).collect()
                };
                let (own, scores) =
                    (self.score(thing)?, all.into_iter().map(|it| self.score(it)).collect::<Reckoned<Vec<_>>>()?);
                number(1 + scores.into_iter().filter(|&score| score > own).count())
            }
            Attribute::Games => games(|form| form.played()),
            Attribute::Wins => games(|form| form.won),
            Attribute::Draws => games(|form| form.drawn),
            Attribute::Losses => games(|form| form.lost),
            Attribute::Points => number(match force {
                Some(force) => self.known(board.force_points(force)),
                None => {
                    let sides = self.workings.scope.game.iter().flat_map(|game| &game.points);
                    let points = sides.filter(|side| Some(side.0) == owner()).map(|side| side.1).next();
                    self.known(points.filter(|_| board.is_truth() || !board.rules.hides_totals()))
                }
            }),
            Attribute::Gold => number(self.known(owner().and_then(|realm| board.purse(realm)))),
            Attribute::Owner => maybe(owner()),
            Attribute::Neighbours => {
                Value::list(Value::from(thing).territory().into_iter().flat_map(|at| board.neighbours(at)))
            }
            Attribute::At => maybe(force.and_then(|force| board.whereabouts(force))),
            Attribute::From => maybe(force.and_then(|force| board.force(force)?.came_from)),
        })
    }

    /// A formula may ask for these once for each territory, so the map is searched only the first time.
    fn holdings(&mut self, of: Thing) -> Reckoned<Value> {
        if !self.workings.holdings.contains_key(&of) {
            self.workings.spend(self.board.rules.map.territories.len() / 8)?;
        }
        let held = self.workings.holdings.entry(of).or_insert_with(|| self.board.holdings(of));
        let held = Value::list(held.iter().copied());
        self.weighed(held)
    }

    fn score(&mut self, thing: Thing) -> Reckoned<i64> {
        // The score's own formula runs under a limit of its own, so this is what it is taken to cost.
        self.workings.spend(self.board.members(thing).len() * self.board.score_work())?;
        Ok(self.known(self.board.score(thing)))
    }

    fn is(&mut self, thing: Thing, quality: Quality) -> Reckoned<bool> {
        let (board, value) = (self.board, Value::from(thing));
        let (owner, at, force) = (|| board.owner(thing), value.territory(), value.force());
        let ground = at.map(|at| &board.rules.map[at]);
        Ok(match quality {
            Quality::State(State::Yours) => match (self.workings.scope.you, thing) {
                (Some(you), Thing::Realm(_) | Thing::Territory(_) | Thing::Force(_)) => owner() == Some(you),
                _ => owner().is_some_and(|it| self.your_team() == Some(board.team(it))),
            },
            Quality::State(State::Friendly) => owner().is_some_and(|it| self.is_friend(it)),
            Quality::State(State::Enemy) => owner().is_some_and(|it| !self.is_friend(it)),
            Quality::State(State::Free) => owner().is_none(),
            Quality::State(State::Home) => at.is_some_and(|at| board.is_home(at)),
            Quality::State(State::Razed) => at.is_some_and(|at| board.land(at).razed),
            Quality::State(State::Busy) => self.workings.spend(10).map(|()| board.is_busy(thing))?,
            Quality::State(State::Moved) => force.is_some_and(|force| board.has_moved(force)),
            Quality::State(State::Fortified) => force.is_some_and(|force| board.is_fortified(force)),
            Quality::Place(index) => self.counter(&board.rules.own.counters[index], thing.into())? > 0,
            Quality::Settlement(kind) => at.is_some_and(|at| board.land(at).standing() == Some(kind)),
            Quality::Terrain(terrain) => {
                ground.is_some_and(|it| it.terrain == terrain || (it.forest && terrain == Terrain::Woods))
            }
            Quality::Trait(wanted) => ground.is_some_and(|it| it.has(wanted)),
        })
    }

    fn are_same(&self, one: &Value, other: &Value) -> bool {
        match (one, other) {
            (Value::Text(one), Value::Text(other)) => {
                one == other || (names::same(one, other) && !names::identity(one).is_empty())
            }
            (Value::Thing(thing), Value::Text(name)) | (Value::Text(name), Value::Thing(thing)) => {
                names::same(self.board.name(*thing), name)
            }
            _ => one == other,
        }
    }

    fn binary(&mut self, operator: Operator, left: &Term, right: &Term) -> Reckoned<Value> {
        let left = self.value(left)?;
        match operator {
            Operator::And if !left.is_true() => return Ok(number(false)),
            Operator::Or if left.is_true() => return Ok(number(true)),
            _ => {}
        }
        let right = self.value(right)?;
        let (a, b) = (left.number(), right.number());
        if matches!(left, Value::Text(_)) || matches!(right.items().first(), Some(Value::Text(_))) {
            self.workings.spend(20 * right.items().len())?;
        }
        Ok(match operator {
            Operator::And | Operator::Or => number(b != 0),
            Operator::Is => number(self.are_same(&left, &right)),
            Operator::In => number(match (&right, left.thing()) {
                (&Value::Thing(holder), Some(thing)) => {
                    self.board.owner(thing).is_some_and(|it| self.board.belongs(it, holder))
                }
                _ => right.items().iter().any(|item| self.are_same(&left, item)),
            }),
            Operator::Under => number(a < b),
            Operator::AtMost => number(a <= b),
            Operator::Over => number(a > b),
            Operator::AtLeast => number(a >= b),
            Operator::To => self.weighed(Value::List((a..=b.min(a + LONGEST_RANGE)).map(Value::Number).collect()))?,
            Operator::Plus => number(a.saturating_add(b)),
            Operator::Minus => number(a.saturating_sub(b)),
            Operator::Times => number(a.saturating_mul(b)),
            Operator::Divide => number(a.checked_div(b).unwrap_or(0)),
        })
    }
}
