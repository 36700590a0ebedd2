//! Checks what a rule does: its effects, their arguments, and whether each can happen at the rule's moment.

use super::glossary::{look_up, suggest};
use super::syntax::{self, Line, Syntax};
use super::term::{Assignment, Blank, Field, Kind, Statement, Term, Type};
use super::typing::{Checker, NO_FORCES, Uses, as_flag, as_number, misused};
use super::vocabulary::{Attribute, Function, Name, Operation, Quality, SETTLEMENTS, words};
use crate::engine::names;
use crate::engine::rulebook::tame;
use crate::engine::world::Settlement;

/// How many tables deep a row may roll on another.
const DEEPEST_ROLL: usize = 3;
const MOST_LOCALS: usize = 20;

type Checked<T> = Result<T, String>;

impl Checker<'_> {
    pub fn statements(&mut self, text: &str) -> Checked<Vec<Statement>> {
        let glossary = self.glossary;
        syntax::lines(text, &|key| glossary.knows(key))?.iter().map(|line| self.line(line)).collect()
    }

    /// Checks something inside which a `let` names nothing for what follows.
    pub fn enclosed<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.locals.len();
        let checked = check(self);
        self.locals.truncate(outer);
        checked
    }

    fn block(&mut self, lines: &[Line]) -> Checked<Vec<Statement>> {
        self.enclosed(|checker| lines.iter().map(|line| checker.line(line)).collect())
    }

    /// A text with formulas in braces. They are worked out from what its reader knows.
    pub fn text(&mut self, text: &str) -> Checked<Vec<Blank>> {
        let outer = self.frame.no_dice.replace("a text is worked out again for each reader; name the roll with `let`");
        self.in_text = true;
        let mut blanks = Vec::new();
        let words = |words: &str| Blank::Words(tame(&words.replace('\n', " ")));
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('{') {
            let (formula, after) = after.split_once('}').ok_or("a `{` in a text lacks its `}`")?;
            let term = match self.formula(formula)? {
                (_, Type::Flag) => {
                    return Err(format!("`{{{formula}}}` is a yes or no; write `if(…, 'this', 'that')`"));
                }
                (term, _) => term,
            };
            blanks.extend([words(before), Blank::Filled(term)]);
            rest = after;
        }
        blanks.push(words(rest));
        (self.frame.no_dice, self.in_text) = (outer, false);
        Ok(blanks)
    }

    fn line(&mut self, line: &Line) -> Checked<Statement> {
        self.count_part()?;
        match line {
            Line::If(test, then, otherwise) => {
                Ok(Statement::If(self.check(test).and_then(as_flag)?, self.block(then)?, self.block(otherwise)?))
            }
            Line::For(list, body) => match self.check(list)? {
                (list, Type::Many(kind)) => {
                    Ok(Statement::For(list, self.with_it(kind, |checker| checker.block(body))?))
                }
                (_, other) => Err(format!("`for` needs a list, and this is {}", other.noun())),
            },
            Line::Let(name, value) => self.local(name, value),
            Line::Assign(target, how, amount) => self.assignment(target, *how, amount),
            Line::Call(word, arguments) => match look_up(word, words()) {
                Some(operation) => self.effect(word, operation, arguments),
                None if look_up(word, words::<Function>()).is_some() => {
                    Err(format!("`{word}` works something out, but does nothing with it; write an effect round it"))
                }
                None => {
                    let known = words::<Operation>().map(|it| it.0.into()).collect();
                    Err(format!("there is no effect `{word}`{}", suggest(word, known)))
                }
            },
        }
    }

    fn local(&mut self, name: &str, value: &Syntax) -> Checked<Statement> {
        if look_up(name, words::<Name>()).is_some() || names::same(name, "it") {
            return Err(format!("`{name}` has a meaning already; pick another name"));
        } else if self.locals.len() >= MOST_LOCALS {
            return Err(format!("a rule names at most {MOST_LOCALS} things with `let`"));
        }
        // It is checked alone first, to learn whether this one formula reads a secret.
        let outer = std::mem::take(&mut self.uses);
        self.check(value)?;
        let Uses { foreign_counters, foreign_purse, .. } = std::mem::replace(&mut self.uses, outer);
        let is_secret = foreign_purse
            || foreign_counters.iter().any(|&index| self.glossary.counters[index].secret)
            || self.locals.iter().any(|local| local.2);
        let (term, kind) = self.check(value)?;
        self.locals.push((name.into(), kind, is_secret));
        Ok(Statement::Let(self.locals.len() - 1, name.into(), term))
    }

    fn assignment(&mut self, target: &Syntax, how: Assignment, amount: &Syntax) -> Checked<Statement> {
        const WHAT: &str = "only a counter or `points` can be changed, as in `you.gold += 1`";
        let (target, whose) = match target {
            Syntax::Index(target, whose) => (&**target, Some(&**whose)),
            _ => (target, None),
        };
        let (of, field, holder) = match target {
            Syntax::Dot(of, word) => {
                let (of, holder) = self.check(of)?;
                let (field, _) = self.field_of(&of, holder, word, whose)?;
                (of, field, holder.kind())
            }
            Syntax::Word(word) if whose.is_none() => match self.word(word)?.0 {
                Term::Field(of, field) => (*of, field, self.frame.it),
                _ => return Err(WHAT.into()),
            },
            _ => return Err(WHAT.into()),
        };
        match field {
            Field::Counter(index, _) if self.glossary.counters[index].is_worked_out => {
                let name = &self.glossary.counters[index].name;
                return Err(format!("`{name}` is worked out by its `formula`, so no rule can change it"));
            }
            Field::Attribute(Attribute::Points) if holder == Some(Kind::Force) => {
                self.changes_forces("a force's points")?
            }
            Field::Attribute(Attribute::Points)
                if !self.frame.before_game && matches!(how, Assignment::Set | Assignment::Times) =>
            {
                return Err("outside before-game, points are added to the next game; write `+=` or `-=`".into());
            }
            Field::Counter(..) | Field::Attribute(Attribute::Points | Attribute::Gold) => {}
            Field::Attribute(Attribute::Owner) => {
                return Err("write `give(territory, realm)` to change an owner".into());
            }
            Field::Attribute(Attribute::Score) => {
                return Err("a score is worked out; change a counter, and name that in `total` under [score]".into());
            }
            Field::Attribute(_) => return Err(WHAT.into()),
        }
        Ok(Statement::Assign { of, field, how, amount: self.check(amount).and_then(as_number)? })
    }

    fn changes_forces(&mut self, what: &str) -> Checked<()> {
        self.uses.changes_forces = true;
        match self.frame {
            _ if !self.glossary.has_forces => Err(NO_FORCES.into()),
            frame if frame.before_game => {
                Err(format!("{what} cannot be used before a game; use after-moves, or its result"))
            }
            frame if frame.step => {
                Err(format!("{what} cannot be used in the middle of a step; use `when = \"enter\"`"))
            }
            _ => Ok(()),
        }
    }

    fn effect(&mut self, word: &str, operation: Operation, arguments: &[Syntax]) -> Checked<Statement> {
        use Kind::{Force, Number, Realm, Team, Territory};
        use Operation::*;
        use Type::{Many, Nothing, One};
        match operation {
            Build | Remove => return self.site(word, operation, arguments),
            Tell | Note => return self.saying(word, operation, arguments),
            Roll => return self.roll(arguments),
            _ => {}
        }
        let (mut terms, types): (Vec<_>, Vec<_>) =
            arguments.iter().map(|it| self.check(it)).collect::<Result<_, _>>()?;
        let (you, nobody) = (|checker: &mut Self| checker.name(Name::You).map(|it| it.0), Term::Name(Name::Nobody));
        let with_forces = types.iter().any(|it| it.kind() == Some(Force));
        let mut is_on_the_map = false;
        match (operation, &types[..]) {
            (Take, [One(Territory) | Many(Territory)]) => terms.push(you(self)?),
            (Give, [One(Territory) | Many(Territory), One(Realm | Team) | Nothing])
            | (Free, [One(Territory) | Many(Territory)])
            | (Deal, [Many(Territory), One(Number)])
            | (Spread, [One(Number)])
            | (Move, [One(Force) | Many(Force), One(Territory)])
            | (Retreat | Destroy, [One(Force) | Many(Force)])
            | (Stop, [])
            | (Settle, [One(Realm) | Nothing])
            | (Win, [One(Realm | Team) | Many(Realm | Team)])
            | (Eliminate, [One(Realm) | Many(Realm)])
            | (Battle, [One(Realm), One(Realm | Number), One(Territory) | Many(Territory)])
            | (Pair, [Many(Realm), Many(Territory), One(Number)]) => {}
            (EndAlliance, [One(Realm) | Many(Realm)]) => terms.push(you(self)?),
            (Raise, [One(Territory) | Many(Territory)]) => terms.extend([nobody, you(self)?]),
            (Raise, [One(Territory) | Many(Territory), One(Number)]) => terms.push(you(self)?),
            (Battle, [One(Realm | Number)]) => terms = vec![you(self)?, terms.remove(0), nobody],
            (Battle, [One(Realm | Number), One(Territory) | Many(Territory)]) => terms.insert(0, you(self)?),
            (Battle, [One(Realm), One(Realm | Number)]) => terms.push(nobody),
            (
                Battle,
                [One(Territory) | Many(Territory)] | [One(Force) | Many(Force), One(Force | Number) | Many(Force)],
            )
            | (Pair, [Many(Force)]) => is_on_the_map = true,
            (Pair, [Many(Realm)]) => terms.extend([nobody, Term::Number(0)]),
            (Pair, [Many(Realm), Many(Territory)]) => terms.push(Term::Number(1)),
            (Give, [_, Many(Realm | Team)]) | (Move, [_, Many(Territory)]) => {
                return Err(format!(
                    "`{word}` needs just one, and this is a list; write `only(…)` or `random(…)` round it"
                ));
            }
            _ => return Err(misused(word, &types, operation.example())),
        }
        let frame = self.frame;
        match operation {
            Raise | Move | Retreat | Destroy if operation != Retreat || frame.after_game => {
                self.changes_forces(&format!("`{word}`"))?
            }
            Retreat => return Err("`retreat` follows a game; use it with win, lose, draw or after-game".into()),
            Eliminate if frame.before_game || frame.step => {
                return Err("`eliminate` cannot be used at this moment".into());
            }
            EndAlliance if frame.before_game || frame.step => return Err("no alliance can end at this moment".into()),
            Eliminate | EndAlliance => self.uses.changes_forces = true,
            Stop if !frame.step => return Err("`stop` belongs to `when = \"step\"`".into()),
            Settle if !frame.before_game => return Err("`settle` belongs to `when = \"before-game\"`".into()),
            Battle | Pair if frame.before_game => return Err(format!("`{word}` cannot set a game before another")),
            Battle | Pair if is_on_the_map && !with_forces && !self.glossary.has_forces => {
                return Err("name the opponent, as in `battle(it.owner, it)`".into());
            }
            Battle | Pair if is_on_the_map && !frame.after_moves => {
                return Err("forces meet only with `when = \"after-moves\"`".into());
            }
            _ => {}
        }
        self.uses.sets_games |= matches!(operation, Battle | Pair);
        self.uses.sets_force_battles |= is_on_the_map;
        Ok(Statement::Do(operation, terms))
    }

    fn site(&mut self, word: &str, operation: Operation, arguments: &[Syntax]) -> Checked<Statement> {
        let wrong = || format!("write it like `{}`", operation.example());
        let [Syntax::Word(name), rest @ ..] = arguments else { return Err(wrong()) };
        let site = match self.glossary.quality(name) {
            Some(Quality::Settlement(Settlement::Capital)) => return Err(format!("no rule can {word} a capital")),
            Some(site @ (Quality::Place(_) | Quality::Settlement(_))) => site,
            _ => {
                let places = self.glossary.counters.iter().filter(|it| it.is_place).map(|it| it.name.clone());
                let known = places.chain(SETTLEMENTS[1..].iter().map(|it| it.0.into())).collect();
                return Err(format!("there is no place `{name}`{}", suggest(name, known)));
            }
        };
        let (at, kind) = match rest {
            [] => self.name(Name::Here)?,
            [at] => self.check(at)?,
            _ => return Err(wrong()),
        };
        let builds = operation == Operation::Build;
        if kind.kind() == Some(Kind::Territory) { Ok(Statement::Site { builds, site, at }) } else { Err(wrong()) }
    }

    fn saying(&mut self, word: &str, operation: Operation, arguments: &[Syntax]) -> Checked<Statement> {
        let wrong = || format!("write it like `{}`, with the text in single quotes", operation.example());
        let (to, text) = match arguments {
            [Syntax::Text(text)] if operation == Operation::Note && self.frame.before_game => (None, text),
            [Syntax::Text(text)] => (Some(self.name(Name::You)?), text),
            [to, Syntax::Text(text)] => (Some(self.check(to)?), text),
            _ => return Err(wrong()),
        };
        if let Some((_, kind)) = to.as_ref().filter(|(_, kind)| !matches!(kind.kind(), Some(Kind::Realm | Kind::Team)))
        {
            return Err(misused(word, &[*kind, Type::TEXT], operation.example()));
        }
        // A blank shows only what its reader knows, so reading a secret there gives nothing away.
        let before = self.uses.clone();
        let (to, text) = (to.map(|it| it.0), self.text(text)?);
        let Uses { you, team, margin, counters, .. } = std::mem::take(&mut self.uses);
        self.uses = Uses { you, team, margin, counters, ..before };
        let names_a_place = |blank: &Blank| {
            matches!(
                blank,
                Blank::Filled(Term::Name(Name::Here | Name::Force | Name::Chosen) | Term::It(_) | Term::Local(..))
            )
        };
        Ok(match to {
            Some(to) if operation == Operation::Tell => {
                self.uses.tells_whereabouts |=
                    to != Term::Name(Name::You) && self.frame.force && text.iter().any(names_a_place);
                Statement::Tell { to, text }
            }
            to => Statement::Note { to, text },
        })
    }

    fn roll(&mut self, arguments: &[Syntax]) -> Checked<Statement> {
        let (tables, example) = (self.glossary.tables, Operation::Roll.example());
        let [Syntax::Word(name) | Syntax::Text(name), rest @ ..] = arguments else {
            return Err(format!("`roll` takes a table's name, like `{example}`; dice are written as `2d6`"));
        };
        let Some((name, table)) = look_up(name, tables.iter().map(|it| (it.0, it))) else {
            return Err(format!("there is no table `{name}`{}", suggest(name, tables.keys().cloned().collect())));
        };
        self.throws()?;
        let (mut to, mut modifier) = (None, Term::Number(0));
        for argument in rest {
            match self.check(argument)? {
                (term, Type::One(Kind::Realm)) => to = Some(term),
                (term, Type::NUMBER | Type::Flag) => modifier = term,
                (_, other) => return Err(misused("roll", &[other], example)),
            }
        }
        if self.rolling.contains(name) || self.rolling.len() >= DEEPEST_ROLL {
            return Err(format!("a row may roll on another table, {DEEPEST_ROLL} deep at most, but never on its own"));
        }
        self.uses.tables.insert(name.clone());
        self.rolling.push(name.clone());
        let row = |(place, row): (usize, &crate::engine::rulebook::Row)| {
            let lines = row.effects.iter().flat_map(|effects| effects.lines());
            let checked: Checked<Vec<_>> =
                self.enclosed(|checker| lines.map(|line| checker.statements(line)).collect());
            checked.map(|it| it.concat()).map_err(|why| format!("in row {place} of [tables.{name}], {why}"))
        };
        let rows = (1..).zip(&table.rows).map(row).collect::<Checked<_>>();
        self.rolling.pop();
        Ok(Statement::Roll { table: name.clone(), to, modifier, rows: rows? })
    }
}
