//! Looks up every name in a formula and checks every type, so that a slip is found at loading.

use std::collections::{BTreeMap, BTreeSet};

use super::glossary::{key, look_up, suggest};
use super::syntax::{self, Syntax};
use super::term::{Field, Kind, Operator, Term, Type};
use super::vocabulary::{self, Attribute, CONSTANTS, Function, Name, Operation, Quality, State, words};
use crate::engine::mechanics::own::{Counter, Per};
use crate::engine::names;
use crate::engine::rulebook::{Table, tame};

/// The most parts in all of a rulebook's formulas. A table's rows count once for each rule that rolls on it.
const MOST_PARTS: usize = 50_000;

/// What a rulebook gives its formulas to name.
pub struct Glossary<'a> {
    pub counters: &'a [Counter],
    pub tables: &'a BTreeMap<String, Table>,
    pub has_money: bool,
    pub has_seasons: bool,
    pub has_forces: bool,
    pub has_alliances: bool,
}

/// The names that have a meaning where a formula stands.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    pub you: bool,
    pub team: bool,
    pub them: bool,
    pub here: bool,
    pub force: bool,
    /// The game is still to be played.
    pub before_game: bool,
    pub after_game: bool,
    pub award: bool,
    /// A force is about to take a step.
    pub step: bool,
    pub after_moves: bool,
    pub it: Option<Kind>,
    pub chosen: Option<Kind>,
    /// Why dice cannot be thrown here, if they cannot.
    pub no_dice: Option<&'static str>,
}

/// What some formulas were found to read or do.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Uses {
    pub you: bool,
    pub team: bool,
    pub dice: bool,
    pub score: bool,
    pub margin: bool,
    pub counters: BTreeSet<usize>,
    /// The counters that it reads of something that need not be the realm's own.
    pub foreign_counters: BTreeSet<usize>,
    pub foreign_forces: bool,
    pub foreign_land: bool,
    pub foreign_purse: bool,
    /// It tells others where a force or a game is.
    pub tells_whereabouts: bool,
    pub tables: BTreeSet<String>,
    pub changes_forces: bool,
    pub sets_games: bool,
    pub sets_force_battles: bool,
}

pub struct Checker<'a> {
    pub glossary: &'a Glossary<'a>,
    pub frame: Frame,
    pub uses: Uses,
    /// In any formula so far. `uses` is only for the present rule.
    pub has_read_scores: bool,
    /// Each with whether it may hold a secret.
    pub(super) locals: Vec<(String, Type, bool)>,
    /// The tables whose rows are being checked, the outermost first.
    pub(super) rolling: Vec<String>,
    /// A text's blank is being checked.
    pub(super) in_text: bool,
    parts: usize,
}

pub(super) type Checked = Result<(Term, Type), String>;

impl<'a> Checker<'a> {
    pub fn new(glossary: &'a Glossary<'a>) -> Self {
        let (frame, uses, locals, rolling) = Default::default();
        Self { glossary, frame, uses, has_read_scores: false, locals, rolling, in_text: false, parts: 0 }
    }

    /// Starts on another rule.
    pub fn begin(&mut self, frame: Frame) {
        (self.frame, self.uses, self.locals, self.rolling, self.in_text) =
            (frame, Uses::default(), Vec::new(), Vec::new(), false);
    }

    pub fn formula(&mut self, text: &str) -> Checked {
        let glossary = self.glossary;
        self.check(&syntax::formula(text, &|key| glossary.knows(key))?)
    }

    pub fn number(&mut self, text: &str) -> Result<Term, String> {
        self.formula(text).and_then(as_number)
    }

    pub fn flag(&mut self, text: &str) -> Result<Term, String> {
        self.formula(text).and_then(as_flag)
    }

    /// One thing will do for a list of one.
    pub fn list(&mut self, text: &str) -> Result<(Term, Kind), String> {
        match self.formula(text)? {
            (term, Type::Many(kind)) => Ok((term, kind)),
            (term, Type::One(kind)) if kind.is_thing() => Ok((term, kind)),
            (_, other) => Err(format!("this is {}, and a list is needed, such as `you.territories`", other.noun())),
        }
    }

    pub(super) fn with_it<T>(&mut self, kind: Kind, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.it.replace(kind);
        let checked = check(self);
        self.frame.it = outer;
        checked
    }

    pub(super) fn count_part(&mut self) -> Result<(), String> {
        self.parts += 1;
        if self.parts > MOST_PARTS {
            Err(format!("the rules have over {MOST_PARTS} parts in all; shorten them"))
        } else {
            Ok(())
        }
    }

    pub(super) fn check(&mut self, syntax: &Syntax) -> Checked {
        self.count_part()?;
        match syntax {
            Syntax::Number(number) => Ok((Term::Number(*number), Type::NUMBER)),
            Syntax::Dice(dice) => self.throws().map(|()| (Term::Dice(*dice), Type::NUMBER)),
            Syntax::Text(text) => Ok((Term::Text(tame(&text.replace('\n', " "))), Type::TEXT)),
            Syntax::Word(word) => self.word(word),
            Syntax::Dot(of, word) => self.check(of).and_then(|of| self.field(of, word, None)),
            Syntax::Index(counter, whose) => match &**counter {
                Syntax::Dot(of, word) => self.check(of).and_then(|of| self.field(of, word, Some(whose))),
                Syntax::Word(word) => self.word("it").and_then(|it| self.field(it, word, Some(whose))),
                _ => {
                    Err("`[ ]` follows a counter that is kept for each realm or team, as in `here.influence[them]`"
                        .into())
                }
            },
            Syntax::Not(inner) => Ok((Term::Not(self.check(inner).and_then(as_flag)?.into()), Type::Flag)),
            Syntax::Binary(operator, left, right) => self.binary(*operator, left, right),
            Syntax::Where(list, test) => match self.check(list)? {
                (list, Type::Many(kind)) => {
                    let test = self.with_it(kind, |checker| checker.check(test)).and_then(as_flag)?;
                    Ok((Term::Where(list.into(), test.into()), Type::Many(kind)))
                }
                (_, other) => Err(format!("`where` follows a list, and this is {}", other.noun())),
            },
            Syntax::Call(word, arguments) => self.call(word, arguments),
            Syntax::List(items) => {
                let (terms, types): (_, Vec<_>) = items.iter().map(|it| self.check(it)).collect::<Result<_, _>>()?;
                match types.first().and_then(|first| first.kind()) {
                    Some(kind) if types.iter().all(|it| it.kind() == Some(kind)) => {
                        Ok((Term::List(terms), Type::Many(kind)))
                    }
                    _ => Err("a list holds things of one kind, as in `[3, 6, 9]`".into()),
                }
            }
        }
    }

    pub(super) fn throws(&mut self) -> Result<(), String> {
        self.uses.dice = true;
        self.frame.no_dice.map_or(Ok(()), |why| Err(format!("no dice can be thrown here, as {why}")))
    }

    pub(super) fn word(&mut self, word: &str) -> Checked {
        let glossary = self.glossary;
        if let Some(slot) = self.locals.iter().rposition(|local| names::same(&local.0, word)) {
            let (name, kind, is_secret) = self.locals[slot].clone();
            if is_secret && self.in_text {
                return Err(format!("`{name}` may hold what is hidden from the reader, so no text can show it"));
            }
            return Ok((Term::Local(slot, name), kind));
        } else if key(word) == "it" {
            let kind = self.frame.it.ok_or("`it` means nothing here; it follows a `where`, a `for` or a `choose`")?;
            return Ok((Term::It(kind), Type::One(kind)));
        } else if look_up(word, glossary.counters_on(None)).is_some() {
            return self.field((Term::Name(Name::Campaign), Type::Nothing), word, None);
        }
        let of_it = self.frame.it.filter(|&kind| look_up(word, glossary.counters_on(Some(kind))).is_some());
        if let Some(name) = look_up(word, words()).filter(|_| of_it.is_none()) {
            return self.name(name);
        } else if let Some(constant) = look_up(word, CONSTANTS.map(|it| (it.0, it))).filter(|_| of_it.is_none()) {
            return Ok((Term::Constant(constant.0, constant.1), Type::NUMBER));
        }
        // Inside a `where` or a `sum`, `worth` is short for `it.worth`, and `free` for `it is free`.
        if let Some(kind) = self.frame.it {
            let it = (Term::It(kind), Type::One(kind));
            if of_it.is_some() || look_up(word, glossary.attributes(kind)).is_some() {
                return self.field(it, word, None);
            } else if let Some(quality) = glossary.quality(word).filter(|quality| quality.suits(kind)) {
                return self.is(it.0, quality);
            }
        }
        Err(self.unknown(word))
    }

    fn unknown(&self, word: &str) -> String {
        let glossary = self.glossary;
        let holder = |kind| match kind {
            Kind::Team => "your_team",
            Kind::Territory => "here",
            Kind::Force => "force",
            _ => "you",
        };
        let has = |&kind: &Kind| look_up(word, glossary.counters_on(Some(kind))).is_some();
        if let Some(kind) = [Kind::Realm, Kind::Team, Kind::Territory, Kind::Force].into_iter().find(has) {
            return format!("say whose `{word}` is meant, as in `{}.{word}`", holder(kind));
        } else if glossary.quality(word).is_some() {
            return format!("`{word}` follows `is`, as in `territories where it is {word}`");
        }
        let own = glossary.counters.iter().map(|it| it.name.clone()).chain(self.locals.iter().map(|it| it.0.clone()));
        let known = own.chain(words::<Name>().map(|it| it.0.into())).chain(CONSTANTS.map(|it| it.0.into()));
        format!("there is no `{word}`{}", suggest(word, known.collect()))
    }

    pub(super) fn name(&mut self, name: Name) -> Checked {
        use Kind::{Force, Realm, Team, Territory};
        use Type::{Flag, Many, One};
        const OF_A_GAME: &str = "it belongs to a game, so use it with before-game, win, lose, draw or after-game";
        const OF_A_RESULT: &str = "it belongs to a result, so use it with win, lose, draw or after-game";
        const WHOSE: &str = "no one realm is concerned; say which, with `for = \"realms\"` or `it`";
        let frame = self.frame;
        let (in_game, chosen) = (frame.before_game || frame.after_game, frame.chosen.unwrap_or(Realm));
        let (kind, is_here, why) = match name {
            Name::Turn | Name::LastTurn | Name::Size => (Type::NUMBER, true, ""),
            Name::Year | Name::Season => {
                (Type::NUMBER, self.glossary.has_seasons, "these rules have no [mechanics.seasons]")
            }
            Name::Realms | Name::Everyone => (Many(Realm), true, ""),
            Name::Teams => (Many(Team), true, ""),
            Name::Territories => (Many(Territory), true, ""),
            Name::Forces => (Many(Force), self.glossary.has_forces, NO_FORCES),
            Name::Nobody | Name::Campaign => (Type::Nothing, true, ""),
            Name::You => (One(Realm), frame.you, WHOSE),
            Name::Rivals => (Many(Realm), frame.you, WHOSE),
            Name::YourTeam => (One(Team), frame.you || frame.team, WHOSE),
            Name::Them => (One(Realm), frame.them, "there is no opponent at this moment"),
            Name::TheirTeam => (One(Team), frame.them, "there is no opponent at this moment"),
            Name::Here => {
                (One(Territory), frame.here, "no one territory is concerned; say which, with `for` or `choose`")
            }
            Name::Force | Name::TheirForce | Name::YourForces if !self.glossary.has_forces => {
                (One(Force), false, NO_FORCES)
            }
            Name::Force => (One(Force), frame.force, "no one force is concerned; say which, with `for` or `choose`"),
            Name::Chosen => (One(chosen), frame.chosen.is_some(), "nothing has been chosen; the rule needs a `choose`"),
            Name::Options => {
                (Many(chosen), frame.chosen.is_some(), "nothing has been chosen; the rule needs a `choose`")
            }
            Name::TheirForce => (One(Force), in_game, OF_A_GAME),
            Name::YourForces => (Many(Force), in_game, OF_A_GAME),
            Name::Attacker | Name::Defender => (One(Realm), in_game, OF_A_GAME),
            Name::Stakes => (Many(Territory), in_game, OF_A_GAME),
            Name::SideGame | Name::Leading => (Flag, in_game, OF_A_GAME),
            Name::Quick | Name::Settled => (Flag, frame.after_game, OF_A_RESULT),
            Name::Margin | Name::YourScore | Name::TheirScore => (Type::NUMBER, frame.after_game, OF_A_RESULT),
            Name::Amount => (Type::NUMBER, frame.award, "it belongs to `when = \"award\"`"),
            Name::Reason => (Type::TEXT, frame.award, "it belongs to `when = \"award\"`"),
        };
        if !is_here {
            return Err(format!("`{}` means nothing here: {why}", <&str>::from(name)));
        }
        let of_a_side = [Name::Them, Name::TheirTeam, Name::Force, Name::TheirForce, Name::YourForces, Name::Leading]
            .contains(&name);
        self.uses.you |= matches!(name, Name::You | Name::Rivals) || (of_a_side && frame.before_game);
        self.uses.team |= name == Name::YourTeam;
        self.uses.margin |= name == Name::Margin;
        self.uses.foreign_forces |= name == Name::Forces;
        Ok((Term::Name(name), kind))
    }

    /// A field of a list gives the list of each one's, where those are things.
    pub(super) fn field(&mut self, (of, holder): (Term, Type), word: &str, whose: Option<&Syntax>) -> Checked {
        let (field, gives) = self.field_of(&of, holder, word, whose)?;
        let gives = match (holder, gives) {
            (Type::Many(_), Type::One(kind) | Type::Many(kind)) if kind.is_thing() => Type::Many(kind),
            (Type::Many(_), _) => {
                return Err(format!("a list has no one `{word}`; add them up with `sum(list, {word})`"));
            }
            _ => gives,
        };
        let is_own = matches!(of, Term::Name(Name::You | Name::YourTeam | Name::Force));
        match field {
            Field::Counter(index, _) if !is_own => drop(self.uses.foreign_counters.insert(index)),
            Field::Attribute(Attribute::Forces) => self.uses.foreign_forces |= !is_own,
            Field::Attribute(Attribute::Gold) => self.uses.foreign_purse |= !is_own,
            Field::Attribute(Attribute::Territories | Attribute::Owner) => self.uses.foreign_land |= !is_own,
            Field::Attribute(Attribute::Score | Attribute::Rank) => {
                (self.uses.score, self.has_read_scores) = (true, true)
            }
            Field::Attribute(Attribute::Points) if holder == Type::One(Kind::Realm) && !self.frame.before_game => {
                return Err("a realm's `points` are known only before a game; its score is `.score`".into());
            }
            _ => {}
        }
        Ok((Term::Field(of.into(), field), gives))
    }

    pub(super) fn field_of(
        &mut self,
        of: &Term,
        holder: Type,
        word: &str,
        whose: Option<&Syntax>,
    ) -> Result<(Field, Type), String> {
        let glossary = self.glossary;
        let kind = holder.kind().filter(|kind| kind.is_thing());
        if kind.is_none() && *of != Term::Name(Name::Campaign) {
            return Err(format!("{} has no `{word}`", holder.noun()));
        }
        let counter = look_up(word, glossary.counters_on(kind));
        let per = counter.and_then(|index| glossary.counters[index].per);
        let whose = match (per, whose) {
            (None, None) => None,
            (None, Some(_)) => {
                return Err(format!("`{word}` is not kept for each realm or team, so it takes no `[ ]`"));
            }
            (Some(Per::Realm), None) => Some(self.name(Name::You)?.0),
            (Some(Per::Team), None) => Some(self.name(Name::YourTeam)?.0),
            (Some(per), Some(whose)) => match (per, self.check(whose)?) {
                (_, (term, Type::One(Kind::Realm))) | (Per::Team, (term, Type::One(Kind::Team))) => Some(term),
                (_, (_, other)) => return Err(format!("`{word}` is not kept for {}", other.noun())),
            },
        };
        if let Some(index) = counter {
            self.uses.counters.insert(index);
            return Ok((Field::Counter(index, whose.map(Box::new)), Type::NUMBER));
        }
        let attributes = || kind.into_iter().flat_map(|kind| glossary.attributes(kind));
        let Some((attribute, gives)) = look_up(word, attributes()).and_then(|it| Some((it, it.of(kind?)?))) else {
            let noun = kind.map_or("campaign", Kind::noun);
            let elsewhere = glossary.counters.iter().find(|it| names::same(&it.name, word));
            let known = glossary.counters_on(kind).map(|it| it.0.clone()).chain(attributes().map(|it| it.0.into()));
            return Err(match elsewhere {
                Some(it) if it.is_place => format!("`{word}` is a place; write `it is {word}`"),
                Some(it) => format!(
                    "`{word}` is kept on a {}, and this is a {noun}",
                    it.on.kind().map_or("campaign", Kind::noun)
                ),
                None => format!("a {noun} has no `{word}`{}", suggest(word, known.collect())),
            });
        };
        if attribute == Attribute::Forces && !glossary.has_forces {
            return Err(format!("`forces` means nothing here: {NO_FORCES}"));
        }
        Ok((Field::Attribute(attribute), gives))
    }

    /// Friend and foe are so to `you`, or else to `your_team`.
    fn takes_a_side(&mut self) -> Result<(), String> {
        self.name(if self.frame.team && !self.frame.you { Name::YourTeam } else { Name::You }).map(drop)
    }

    fn is(&mut self, thing: Term, quality: Quality) -> Checked {
        match quality {
            Quality::State(State::Yours | State::Friendly | State::Enemy) => self.takes_a_side()?,
            Quality::Place(index) => {
                self.uses.counters.insert(index);
                self.uses.foreign_counters.insert(index);
            }
            _ => {}
        }
        Ok((Term::Is(thing.into(), quality), Type::Flag))
    }

    fn binary(&mut self, operator: Operator, left: &Syntax, right: &Syntax) -> Checked {
        use Operator::*;
        let (left, ours) = self.check(left)?;
        if let (Is, Syntax::Word(word), Type::One(kind)) = (operator, right, ours)
            && kind.is_thing()
            && !self.locals.iter().any(|local| names::same(&local.0, word))
        {
            match self.glossary.quality(word) {
                Some(quality) if quality.suits(kind) => return self.is(left, quality),
                Some(_) => return Err(format!("a {} cannot be `{word}`", kind.noun())),
                None if key(word) != "it" && look_up(word, words::<Name>()).is_none() && self.word(word).is_err() => {
                    let places = self.glossary.counters.iter().filter(|it| it.is_place).map(|it| it.name.clone());
                    let known =
                        places.chain(vocabulary::qualities().filter(|it| it.1.suits(kind)).map(|it| it.0.into()));
                    return Err(format!("no {} is `{word}`{}", kind.noun(), suggest(word, known.collect())));
                }
                None => {}
            }
        }
        let (right, theirs) = self.check(right)?;
        let (left, right, gives) = match operator {
            Or | And => (as_flag((left, ours))?, as_flag((right, theirs))?, Type::Flag),
            Is if are_alike(ours, theirs) => (left, right, Type::Flag),
            Is if matches!(theirs, Type::Many(_)) => {
                return Err("`is` compares two things; for a list, write `in`".into());
            }
            Is => return Err(format!("{} is never {}", ours.noun(), theirs.noun())),
            In if can_hold(theirs, ours) => (left, right, Type::Flag),
            In => return Err(format!("{} is never in {}", ours.noun(), theirs.noun())),
            _ => {
                let gives = match operator {
                    To => Type::Many(Kind::Number),
                    Plus | Minus | Times | Divide => Type::NUMBER,
                    _ => Type::Flag,
                };
                (as_number((left, ours))?, as_number((right, theirs))?, gives)
            }
        };
        Ok((Term::Binary(operator, left.into(), right.into()), gives))
    }

    fn call(&mut self, word: &str, arguments: &[Syntax]) -> Checked {
        use Function::*;
        use Kind::{Force, Number, Realm, Team, Territory};
        use Type::{Flag, Many, Nothing, One};
        let Some(function) = look_up(word, words::<Function>()) else {
            return Err(match look_up(word, words::<Operation>()) {
                Some(_) => format!("`{word}` is an effect, which belongs in `do`"),
                None => format!(
                    "there is no function `{word}`{}",
                    suggest(word, words::<Function>().map(|it| it.0.into()).collect())
                ),
            });
        };
        let (mut terms, mut types) = (Vec::new(), Vec::new());
        for argument in arguments {
            let (term, kind) = match types[..] {
                [Many(kind)] if function.looks_at_each() => self.with_it(kind, |checker| checker.check(argument))?,
                _ => self.check(argument)?,
            };
            terms.push(term);
            types.push(kind);
        }
        let is_somewhere = |it: &Type| matches!(it.kind(), Some(Territory | Realm | Team | Force));
        let gives = match (function, &types[..]) {
            (Count, [Many(_)] | [Many(_), Flag])
            | (Sum | Min | Max, [Many(Number)] | [Many(_), One(Number) | Flag])
            | (Abs | Scaled, [One(Number)])
            | (Percent | Remainder | Dice, [One(Number), One(Number)]) => Type::NUMBER,
            (Min | Max, all @ [_, _, ..]) if all.iter().all(|it| *it == Type::NUMBER) => Type::NUMBER,
            (Most | Fewest, &[Many(kind), One(Number)] | &[Many(kind), One(Number), One(Number)])
            | (Random, &[Many(kind), One(Number)]) => Many(kind),
            (Only | Random, &[Many(kind)]) => One(kind),
            (Any, [Many(_)]) | (Any | All, [Many(_), Flag]) => Flag,
            (If, &[Flag, then, Nothing] | &[Flag, Nothing, then]) if then.kind().is_some_and(Kind::is_thing) => then,
            (If, &[Flag, then, otherwise]) if then == otherwise => then,
            (NextTo | Connected, both @ [_, _]) if both.iter().all(is_somewhere) => Flag,
            (Distance, both @ [_, _]) if both.iter().all(is_somewhere) => Type::NUMBER,
            _ => return Err(misused(word, &types, function.example())),
        };
        match function {
            Random | Dice => self.throws()?,
            Connected => self.takes_a_side()?,
            _ => {}
        }
        Ok((Term::Call(function, terms), gives))
    }
}

pub(super) const NO_FORCES: &str =
    "these rules have no forces on the map; begin with `extends = \"armies\"` to have some";

pub(super) fn misused(word: &str, given: &[Type], example: &str) -> String {
    let given: Vec<_> = given.iter().map(|it| it.noun()).collect();
    let given = if given.is_empty() { "nothing".into() } else { given.join(" and ") };
    format!("`{word}` cannot be given {given}; write it like `{example}`")
}

/// A yes counts as 1, and a no as 0.
pub(super) fn as_number((term, kind): (Term, Type)) -> Result<Term, String> {
    match kind {
        Type::NUMBER | Type::Flag => Ok(term),
        Type::Many(_) => Err(format!("this is {}, and a number is needed; write `count(…)` round it", kind.noun())),
        _ => Err(format!("this is {}, and a number is needed", kind.noun())),
    }
}

pub(super) fn as_flag((term, kind): (Term, Type)) -> Result<Term, String> {
    let remedy = match kind {
        Type::Flag => return Ok(term),
        Type::NUMBER => "compare it, as in `… > 0`",
        Type::Many(_) => "write `any(…)` round it",
        _ => "compare it, as in `… is you`",
    };
    Err(format!("this is {}, and a yes or no is needed; {remedy}", kind.noun()))
}

/// A thing may be compared with a text, which is its name.
fn are_alike(one: Type, other: Type) -> bool {
    let is_named = |it| matches!(it, Type::One(Kind::Realm | Kind::Team | Kind::Territory));
    let is_thing = |it| matches!(it, Type::One(kind) if kind.is_thing());
    let fits = |a, b| (is_thing(a) && b == Type::Nothing) || (is_named(a) && b == Type::TEXT);
    (one == other && !matches!(one, Type::Many(_))) || fits(one, other) || fits(other, one)
}

fn can_hold(holder: Type, thing: Type) -> bool {
    match (thing, holder) {
        (Type::One(_), Type::Many(kind)) => are_alike(thing, Type::One(kind)),
        (Type::One(Kind::Realm | Kind::Territory | Kind::Force), Type::One(Kind::Team)) => true,
        (Type::One(Kind::Territory | Kind::Force), Type::One(Kind::Realm)) => true,
        _ => false,
    }
}
