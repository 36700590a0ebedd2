//! Seeded changes to every built-in rulebook's numbers, switches, dice, lists, tables and mechanics. Each result that
//! the loader takes is played, from the start and, where that is allowed, from the middle of a campaign.
//!
//! `WARCOUNCIL_MUTATIONS=200` tries so many for each rulebook, in place of a few.

use std::panic::{AssertUnwindSafe, catch_unwind};

use toml::{Table, Value};
use warcouncil::internals::engine::dice::{Secret, Subject, Throw};
use warcouncil::internals::engine::rulebook::shape::{Shape, shape};
use warcouncil::internals::engine::rulebook::{self, BUILT_IN, Rulebook, Rules, Variant};
use warcouncil::internals::engine::state::Phase;
use warcouncil::internals::present::Voice;
use warcouncil::internals::simulate::game::{Game, draw};

struct Whim {
    secret: Secret,
    drawn: u32,
    /// One setting in so many is changed.
    rarity: usize,
    made: Vec<String>,
}

impl Whim {
    fn under(&mut self, bound: usize) -> usize {
        self.drawn += 1;
        draw(&self.secret, "mutation", self.drawn, Subject::default(), bound)
    }

    fn of<T: Clone>(&mut self, among: &[T]) -> T {
        among[self.under(among.len())].clone()
    }

    fn mutate(&mut self, path: &str, shape: &Shape, value: &mut Value) {
        let chosen = self.under(self.rarity) == 0;
        match (shape, &mut *value) {
            (Shape::Record(_, fields), Value::Table(table)) => {
                for field in fields {
                    if let Some(part) = table.get_mut(field.key) {
                        self.mutate(&format!("{path}.{}", field.key), &field.shape, part);
                    }
                }
                return;
            }
            (Shape::Map(..), Value::Table(table)) if chosen && self.under(2) == 0 => table.clear(),
            (Shape::Map(_, shape), Value::Table(table)) => {
                return table.iter_mut().for_each(|(key, part)| self.mutate(&format!("{path}.{key}"), shape, part));
            }
            (Shape::List(_, None), Value::Array(items)) if chosen => items.truncate(self.under(2)),
            (Shape::List(shape, _), Value::Array(items)) => {
                return items.iter_mut().for_each(|item| self.mutate(path, shape, item));
            }
            (Shape::Number(range), _) if chosen => {
                let (least, most) = (*range.start(), *range.end());
                *value = self.of(&[least, least.max(0), 1, 100, most]).min(most).into();
            }
            (Shape::Switch, Value::Boolean(on)) if chosen => *on = !*on,
            (Shape::Word(words), _) if chosen => *value = self.of(words).into(),
            (Shape::Text, Value::String(text)) if chosen && text.parse::<Throw>().is_ok() => {
                *text = self.of(&["d1", "d1-1", "d6-100", "20d1000+1000"]).into();
            }
            _ => return,
        }
        self.made.push(format!("{path} = {value}"));
    }

    /// A table that always gives one of its outcomes.
    fn load(&mut self, name: &str, table: &mut Value) {
        let mut row = self.of(table["rows"].as_array().unwrap());
        (row["min"], row["max"]) = (1.into(), 1.into());
        self.made.push(format!("tables.{name} is always {}", row["outcome"]));
        (table["dice"], table["rows"]) = ("d1".into(), vec![row].into());
    }

    /// A rulebook that passes, with each of a few rounds of changes that does not stop it from passing.
    fn rulebook(&mut self, base: &Rulebook, mechanics: &[&str]) -> Rulebook {
        let (Shape::Record(_, fields), mut book) = (shape(), base.clone()) else { unreachable!() };
        for round in 0..5 {
            let (mut table, made): (Table, _) = (book.text().parse().unwrap(), self.made.len());
            if round < 2 {
                let own: Vec<_> = rulebook::needs(&book).iter().map(|it| it.name).collect();
                let (verb, name) =
                    if self.under(2) == 0 { ("add", self.of(mechanics)) } else { ("remove", self.of(&own)) };
                self.made.push(format!("{verb} {name}"));
                table = Table::from_iter([("extends".into(), base.name.clone().into()), (verb.into(), name.into())]);
                let steps = |verb| self.made.iter().filter_map(move |line| line.strip_prefix(verb)).collect::<Vec<_>>();
                table.extend([("add".into(), steps("add ").into()), ("remove".into(), steps("remove ").into())]);
            } else if round == 2 {
                for (name, rows) in table["tables"].as_table_mut().unwrap() {
                    if self.under(self.rarity) == 0 {
                        self.load(name, rows);
                    }
                }
            } else {
                for field in fields.iter().filter(|it| ["mechanics", "odds", "club"].contains(&it.key)) {
                    self.mutate(field.key, &field.shape, &mut table[field.key]);
                }
            }
            match Rulebook::parse(&table.to_string()) {
                Ok(changed) => book = changed,
                Err(_) => self.made.truncate(made),
            }
        }
        book
    }
}

fn play(game: &mut Game, turns: u32) {
    let last = game.state.turn + turns;
    for _ in 0..2000 {
        if game.state.phase() == Phase::Over || (game.state.turn >= last && game.state.phase() == Phase::Orders) {
            return;
        }
        let inputs = game.awaited();
        assert!(!inputs.is_empty(), "the turn waits for nobody");
        for input in inputs {
            let (events, _) = game.apply(&input).unwrap();
            for realm in game.state.world.realm_ids().filter(|_| !events.is_empty()) {
                let view = game.view(realm);
                let voice = Voice::new(&game.rules, &view);
                events.iter().filter(|it| it.to.is_none_or(|to| to == realm)).for_each(|it| drop(voice.fact(&it.fact)));
                view.battles.iter().for_each(|battle| drop(voice.brief(battle)));
                view.decisions.iter().for_each(|decision| drop(voice.question(decision)));
            }
        }
    }
    panic!("the turn never ends");
}

#[test]
fn no_rulebook_that_passes_breaks_a_turn() {
    let asked = std::env::var("WARCOUNCIL_MUTATIONS").ok().map(|count| count.parse().unwrap());
    let (tries, turns) = asked.map_or((1, 4), |tries| (tries, 12));
    let books = BUILT_IN.map(|(_, text)| super::book(text));
    let mechanics: Vec<_> = books.iter().flat_map(rulebook::needs).map(|it| it.name).collect();
    let (mut broken, mut changes) = (Vec::new(), 0);
    for (seed, (index, base)) in (0..tries).flat_map(|seed| books.iter().enumerate().map(move |it| (seed, it))) {
        let secret = Secret::from_seed(seed * 100 + index as u64);
        let mut whim = Whim { secret, drawn: 0, rarity: [4, 12, 30][(seed as usize + index) % 3], made: Vec::new() };
        let book = whim.rulebook(base, &mechanics);
        let midway = (seed as usize + index).is_multiple_of(2) && rulebook::fixed_in_play(base, &book).is_empty();
        let variant =
            |book: &Rulebook| Variant { options: book.options.keys().cloned().collect(), ..Variant::default() };
        let played = catch_unwind(AssertUnwindSafe(|| {
            let first = if midway { base } else { &book };
            let mut game = Game::new(first, &variant(first), (*first.players().start()).max(3), 1, secret);
            if midway {
                play(&mut game, turns / 2);
                game.rules = Rules::new(book.clone(), game.rules.map.clone(), &variant(&book));
            }
            play(&mut game, turns);
        }));
        changes += whim.made.len();
        if played.is_err() {
            eprintln!("{} with seed {seed}, midway {midway}: {}", base.name, whim.made.join("; "));
            broken.push((&base.name, seed));
        }
    }
    assert!(broken.is_empty(), "{broken:?}");
    assert!(changes >= 3 * books.len() * tries as usize, "only {changes} changes passed");
}
