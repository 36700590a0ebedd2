//! Playing a case through the engine, and telling what happens.

use std::collections::BTreeMap;

use super::cast::{Cast, Named};
use super::probes::{Ending, Record};
use super::script::{Cues, LoadedDice};
use super::source::Fault;
use super::turns::{Line, Played, Turn};
use super::{Case, Report};
use crate::engine::decisions::{Choice, Decision, Question};
use crate::engine::dice::Subject;
use crate::engine::events::{Event, Fact};
use crate::engine::ids::{BattleId, RealmId};
use crate::engine::names::fold;
use crate::engine::notation::{Reader, force_name};
use crate::engine::offers;
use crate::engine::orders::{Instruction, Sheet};
use crate::engine::rulebook::Rules;
use crate::engine::state::{Phase, State};
use crate::engine::turn::{self, Input, Step};
use crate::engine::view::View;
use crate::present::{Voice, plain};

pub(super) fn play(case: &Case, seed: u64) -> Result<Report, Vec<Fault>> {
    let (position, no_start) = (&case.position, Turn::default());
    let mut report = Report { story: vec![case.title.clone()], ..Report::default() };
    let forces = position.cast.forces();
    let legend =
        forces.map(|(id, name)| format!("  {name} is {}'s {}", position.cast.realm_name(id.realm), force_name(id)));
    report.story.extend(legend);
    let mut state = position.state.clone();
    for (number, turn) in [case.start.as_ref().unwrap_or(&no_start)].into_iter().chain(&case.turns).enumerate() {
        let mut game = Game {
            rules: &position.rules,
            cast: &position.cast,
            turn,
            state,
            dice: LoadedDice::new(seed, turn.dice.clone()),
            answers: turn.answers.clone(),
            results: turn.results.iter().collect(),
            asked: Vec::new(),
            record: Record::default(),
            report: &mut report,
        };
        let finished = match number {
            0 if case.start.is_none() => {
                state = position.open(&game.dice)?.state;
                continue;
            }
            0 => {
                game.report.story.push("\nThe start".into());
                game.absorb(position.found(&game.dice));
                Ok(())
            }
            _ => {
                game.report.story.push(format!("\nTurn {number}"));
                game.play()
            }
        };
        game.tell_dice();
        if !game.dice.faults.borrow().is_empty() {
            return Err(game.dice.faults.take());
        }
        if let Err(failure) = finished {
            report.failures.push(failure);
            break;
        }
        game.judge();
        state = game.state;
    }
    report.failures.sort();
    Ok(report)
}

/// One turn in play.
struct Game<'a> {
    rules: &'a Rules,
    cast: &'a Cast,
    turn: &'a Turn,
    state: State,
    dice: LoadedDice,
    answers: Cues<String>,
    /// Those that no battle has used yet.
    results: Vec<&'a Played>,
    asked: Vec<Decision>,
    record: Record,
    report: &'a mut Report,
}

impl Game<'_> {
    /// An error is a failure after which the turn cannot go on.
    fn play(&mut self) -> Result<(), Fault> {
        let sheets = self.give_orders();
        self.advance(self.turn.line, &Input::Close(sheets))?;
        loop {
            let (line, input) = match self.state.phase() {
                Phase::Orders | Phase::Over => return Ok(()),
                Phase::Decisions => (self.turn.line, self.decide()),
                Phase::Battles => self.fight()?,
            };
            self.advance(line, &input)?;
        }
    }

    fn advance(&mut self, line: Option<usize>, input: &Input) -> Result<(), Fault> {
        let step = turn::advance(self.rules, self.state.clone(), input, &self.dice);
        self.absorb(step.map_err(|refusal| Fault { line, text: format!("this is refused: {refusal}") })?);
        Ok(())
    }

    fn give_orders(&mut self) -> BTreeMap<RealmId, Sheet> {
        let mut sheets = BTreeMap::<_, Sheet>::new();
        for order in &self.turn.orders {
            self.say(Some(order.realm), &format!("Order: {}", order.text));
            let given = match &order.diplomacy {
                Some(input) => self.advance(order.line, input),
                None => self
                    .read(order)
                    .map(|instruction| sheets.entry(order.realm).or_default().write(instruction))
                    .map_err(|why| Fault { line: order.line, text: format!("`{}` is refused: {why}", order.text) }),
            };
            self.report.failures.extend(given.err());
        }
        for order in &self.turn.refused {
            let refusal = match &order.diplomacy {
                Some(input) => {
                    turn::advance(self.rules, self.state.clone(), input, &self.dice).err().map(|r| r.to_string())
                }
                None => self.read(order).err(),
            };
            if let Some(why) = refusal {
                self.say(Some(order.realm), &format!("Refused: {}. {why}", order.text));
                self.report.met += 1;
            } else {
                self.fail(order.line, format!("expected `{}` to be refused, but it is allowed", order.text));
            }
        }
        for (&realm, sheet) in &sheets {
            self.record.warnings.extend(offers::warnings(self.rules, &self.view(Some(realm)), sheet));
        }
        sheets
    }

    fn read(&self, order: &Line) -> Result<Instruction, String> {
        let view = self.view(Some(order.realm));
        let aliases: Vec<_> =
            view.forces.iter().map(|own| own.force.id).map(|id| (self.cast.name(Named::Force(id)), id)).collect();
        let reader = Reader { rules: self.rules, view: &view, aliases: &aliases };
        reader.line(&order.text).map_err(|slip| plain(&Voice::new(self.rules, &view).slip(&slip)))
    }

    /// Listed answers go first, so that a deadline takes only what is left.
    fn decide(&mut self) -> Input {
        let open: Vec<_> = self.state.open_decisions().cloned().collect();
        let listed = open.iter().find_map(|asked| {
            Some((asked, self.listed_answer(asked.question.id(), asked.subject, &asked.choices)?, ""))
        });
        let default = || open.first().map(|asked| (asked, asked.choices[0].clone(), ", by default"));
        let Some((asked, choice, how)) = listed.or_else(|| default().filter(|_| !self.turn.deadline)) else {
            return Input::Expire;
        };
        if !matches!(asked.question, Question::Roll { .. }) {
            let text =
                format!("Decision {}: {}{how}", self.label(asked.question.id(), asked.subject), self.word(&choice));
            self.say(Some(asked.id.realm), &text);
        }
        Input::Answer(asked.id, choice)
    }

    fn listed_answer(&mut self, question: &str, subject: Subject, choices: &[Choice]) -> Option<Choice> {
        let words: Vec<_> = choices.iter().map(|choice| (fold(&self.word(choice)), choice)).collect();
        let chosen =
            |typed: &String| words.iter().find(|(word, _)| *word == fold(typed)).map(|&(_, choice)| choice.clone());
        self.answers.take(question, subject, |_, typed| chosen(typed))
    }

    fn fight(&mut self) -> Result<(Option<usize>, Input), Fault> {
        let open: Vec<_> = self.state.open_battles().map(|battle| (battle.id, battle.at)).collect();
        for &(id, at) in &open {
            if let Some(index) = self.results.iter().position(|played| played.at == at) {
                let played = self.results.remove(index);
                return Ok((
                    played.line,
                    played.verdict.map_or(Input::Quick(id), |verdict| Input::Report(id, verdict)),
                ));
            }
        }
        if self.turn.deadline {
            return Ok((self.turn.line, Input::Expire));
        }
        let places: Vec<_> = open.iter().map(|&(_, at)| self.rules.map[at].name.as_str()).collect();
        Err(Fault { line: self.turn.line, text: format!("`results` has none for the battle at {}", places.join(", ")) })
    }

    fn absorb(&mut self, step: Step) {
        self.state = step.state;
        for Event { to, fact, .. } in &step.events {
            if let Some(text) = Voice::new(self.rules, &self.view(*to)).fact(fact) {
                self.say(*to, &plain(&text));
            }
            self.note(fact);
        }
        for decision in self.state.decisions.clone() {
            if self.asked.iter().all(|asked| asked.id != decision.id) {
                self.asked.push(decision);
            }
        }
    }

    /// The engine asks nothing where there is one choice. An answer that agrees with what it did counts as used.
    fn note(&mut self, fact: &Fact) {
        let (question, subject, choice) = match *fact {
            Fact::Retreated { force, to, .. } if force.is_banner() => {
                (Question::Retreat, force.into(), Choice::Territory(to))
            }
            Fact::Retreated { to, .. } => {
                let others = self.state.world.realm_ids().map(Subject::from);
                return others.for_each(|winner| {
                    drop(self.listed_answer(Question::Drive.id(), winner, &[Choice::Territory(to)]))
                });
            }
            Fact::Supported { force, at, .. } => (Question::Support, force.into(), Choice::Territory(at)),
            Fact::Dissolved { force, .. } => (Question::Dissolve, force.into(), Choice::Force(force)),
            Fact::BattleAnnounced(id) => return self.note_battle(id),
            Fact::BattleDecided { battle, outcome, .. } => {
                let decided = self.record.battles.iter_mut().filter(|noted| noted.id == battle);
                return decided.for_each(|noted| noted.outcome = Some(outcome));
            }
            _ => return,
        };
        self.listed_answer(question.id(), subject, &[choice]);
    }

    fn note_battle(&mut self, id: BattleId) {
        self.record.battles.extend(self.state.battle(id).cloned());
        for reader in self.state.world.realm_ids().map(Some).chain([None]) {
            let view = self.view(reader);
            for battle in view.battles.iter().filter(|battle| battle.id == id) {
                if battle.brief.is_some() {
                    self.say(reader, &plain(&Voice::new(self.rules, &view).brief(battle)));
                }
                self.record.announced.entry(reader).or_default().push(battle.clone());
            }
        }
    }

    fn judge(&mut self) {
        let mut failures = self.dice.unused();
        for (cue, answer) in self.answers.unused() {
            let alike = self.asked.iter().filter(|asked| fold(asked.question.id()) == fold(&cue.name));
            let mut asked: Vec<_> = alike.map(|asked| self.describe(asked)).collect();
            if asked.is_empty() {
                asked = self.asked.iter().map(|asked| self.describe(asked)).collect();
            }
            let instead = if asked.is_empty() { "nothing".into() } else { asked.join("; ") };
            let text = format!("the answer `{answer}` to `{}` was never used; the turn asked {instead}", cue.label);
            failures.push(Fault { line: cue.line, text });
        }
        for played in &self.results {
            let text = format!("there was no battle at {} for this result", self.rules.map[played.at].name);
            failures.push(Fault { line: played.line, text });
        }
        let ending = Ending { rules: self.rules, cast: self.cast, state: &self.state, record: &self.record };
        for expectation in &self.turn.expectations {
            match expectation.check(&ending) {
                Ok(()) => self.report.met += 1,
                Err(failure) => failures.push(failure),
            }
        }
        self.report.failures.extend(failures);
    }
}

/// Words.
impl Game<'_> {
    fn view(&self, reader: Option<RealmId>) -> View {
        View::of(self.rules, &self.state, reader)
    }

    fn fail(&mut self, line: Option<usize>, text: String) {
        self.report.failures.push(Fault { line, text });
    }

    fn say(&mut self, to: Option<RealmId>, text: &str) {
        let audience = to.map_or("all".into(), |realm| self.cast.realm_name(realm));
        self.report.story.push(format!("  [{audience}] {}", text.trim().replace('\n', "\n      ")));
    }

    fn word(&self, choice: &Choice) -> String {
        match choice {
            Choice::Word(word) => word.id().into(),
            Choice::Scenario(id) => id.clone(),
            Choice::Territory(at) => self.cast.name(Named::Territory(*at)),
            Choice::Force(force) => self.cast.name(Named::Force(*force)),
            Choice::Named(text) | Choice::Text(text) | Choice::Person(_, Some(text)) => text.clone(),
            Choice::Number(number) => number.to_string(),
            Choice::Percent(percent) => format!("{percent}%"),
            Choice::Unit(force, unit) => {
                let unit = self.state.world.forces.get(force).and_then(|force| force.unit(*unit));
                unit.map(|unit| unit.name.clone()).unwrap_or_default()
            }
            Choice::Units(_) => "by unit".into(),
            Choice::Person(at, None) => self.cast.name(Named::Territory(*at)),
            Choice::Route(from, to) => [from, to].map(|at| self.cast.name(Named::Territory(*at))).join(" "),
        }
    }

    /// The key by which a case would list this roll or decision.
    fn label(&self, name: &str, subject: Subject) -> String {
        let named = subject.force.map(Named::Force).or(subject.realm.map(Named::Realm));
        let named = named.or(subject.at.map(Named::Territory));
        named.map_or(name.into(), |named| format!("{name}:{}", self.cast.name(named)))
    }

    fn describe(&self, asked: &Decision) -> String {
        let choices: Vec<_> = asked.choices.iter().map(|choice| self.word(choice)).collect();
        format!("`{}` ({})", self.label(asked.question.id(), asked.subject), choices.join(", "))
    }

    fn tell_dice(&mut self) {
        let thrown = self.dice.thrown.borrow();
        let rolls = thrown.iter().map(|(key, total, listed)| {
            format!("{} {total}{}", self.label(&key.purpose, key.subject), if *listed { "" } else { " (not listed)" })
        });
        let rolls = rolls.collect::<Vec<_>>().join(", ");
        self.report.story.extend((!rolls.is_empty()).then(|| format!("  Dice: {rolls}")));
    }
}
