//! What holds after every step of whole games.

mod counted;
mod obedience;
pub mod sanity;
pub mod series;
mod words;

use std::collections::{BTreeMap, BTreeSet};

use warcouncil::internals::engine::battle::{Margin, Verdict};
use warcouncil::internals::engine::decrees::Decree;
use warcouncil::internals::engine::dice::{Roll, Secret};
use warcouncil::internals::engine::events::{Event, Fact};
use warcouncil::internals::engine::ids::{ForceKind, RealmId};
use warcouncil::internals::engine::mechanics::MechanicId;
use warcouncil::internals::engine::notation::{self, Reader};
use warcouncil::internals::engine::offers;
use warcouncil::internals::engine::orders::{Instruction, Order, Sheet, Verb};
use warcouncil::internals::engine::rulebook::{BUILT_IN, Rulebook, Variant};
use warcouncil::internals::engine::state::{Phase, State};
use warcouncil::internals::engine::turn::{Input, Refusal, Step, advance};
use warcouncil::internals::simulate::game::Game;

use self::series::{Whim, banners, games, play};

pub fn step(game: &Game, state: State, input: &Input) -> Step {
    advance(&game.rules, state, input, &game.secret).unwrap()
}

#[test]
fn no_force_is_in_an_impossible_place_and_no_turn_is_stuck() {
    let (mut verbs, mut questions) = (BTreeSet::new(), BTreeSet::new());
    for game in games("sanity", 9, 18) {
        let ended = play(game, |game, inputs| {
            sanity::check(game);
            questions.extend(game.state.open_decisions().map(|asked| asked.question.id().to_owned()));
            if let Some(Input::Close(sheets)) = inputs.first() {
                verbs.extend(sheets.values().flat_map(|sheet| sheet.orders.values()).map(|order| order.verb));
            }
        });
        assert_eq!(ended.state.victory.as_ref().map(|victory| victory.winners.is_empty()), Some(false));
        assert_eq!(advance(&ended.rules, ended.state, &Input::Expire, &ended.secret), Err(Refusal::Over));
    }
    assert_eq!(verbs, Verb::ALL.into(), "the games should try every order");
    let common = [
        "ambush", "besiege", "defend", "dissolve", "engage", "retreat", "sally", "support", "terms", "losses",
        "scenario", "reroll", "flee", "recover", "detach",
    ];
    assert!(common.iter().all(|&id| questions.contains(id)), "the games should raise more than {questions:?}");
}

#[test]
fn a_reloaded_state_plays_on_identically() {
    fn reloaded<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
        serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
    }
    for game in games("reload", 3, 6) {
        assert_eq!((&reloaded(&game.rules.book), &reloaded(&game.rules.map)), (&game.rules.book, &game.rules.map));
        let mut stored = game.state.clone();
        play(game, |game, inputs| {
            assert!(stored == game.state, "the reloaded game went another way on turn {}", game.state.turn);
            if let Some(input) = inputs.first() {
                let next = step(game, reloaded(&stored), &reloaded(input));
                assert_eq!((&reloaded(&next.events), &reloaded(&next.rolls)), (&next.events, &next.rolls));
                stored = next.state;
            }
        });
    }
}

#[test]
fn whatever_is_offered_is_accepted_and_can_be_typed() {
    let whim = &mut Whim::new("offers");
    for game in games("offers", 3, 6) {
        play(game, |game, inputs| {
            for asked in game.state.open_decisions().take(1) {
                asked
                    .choices
                    .iter()
                    .for_each(|c| drop(step(game, game.state.clone(), &Input::Answer(asked.id, c.clone()))));
            }
            let Some(close @ Input::Close(_)) = inputs.first() else { return };
            let events = step(game, game.state.clone(), close).events;
            // An action fails only where a rival's has got to its target first.
            let Input::Close(sheets) = close else { return };
            let given = || sheets.values().flat_map(|sheet| &sheet.decrees);
            let is_contested =
                |it: &Decree| matches!(it, Decree::Own(_)) && given().filter(|other| *other == it).count() > 1;
            let failed = |fact: &Fact| {
                matches!(fact, Fact::Void { .. }) || matches!(fact, Fact::Struck(it) if !is_contested(it))
            };
            assert_eq!(events.iter().find(|event| failed(&event.fact)), None);
            let (rules, view) = (&game.rules, &game.view(whim.pick(&game.state.world.living()).unwrap()));
            let mut lines: Vec<_> = offers::decrees(rules, view).into_iter().map(Instruction::Decree).collect();
            for force in view.forces_on_map() {
                for offer in offers::offers(rules, view, force) {
                    for plan in offer.plans.iter().copied().map(Some).chain([None]) {
                        assert!(offers::allows(rules, view, force, Order { plan, ..offer.order }));
                        lines.push(Instruction::Order(force.id, Order { plan, ..offer.order }));
                    }
                }
            }
            for line in lines {
                let text = notation::write(rules, view, line);
                assert_eq!(Reader { rules, view, aliases: &[] }.line(&text), Ok(line), "{text}");
            }
        });
    }
}

/// The state after some inputs, with their events and rolls in a fixed order.
fn outcome(game: &Game, inputs: &[Input]) -> (State, Vec<String>) {
    let (mut state, mut record) = (game.state.clone(), Vec::new());
    for input in inputs {
        let next = step(game, state, input);
        record.extend(next.events.iter().map(|event: &Event| format!("{event:?}")));
        record.extend(next.rolls.iter().map(|roll: &Roll| format!("{roll:?}")));
        state = next.state;
    }
    record.sort();
    (state, record)
}

/// The same sheet, written a line at a time in another order.
fn rewritten(sheet: &Sheet, whim: &mut Whim) -> Sheet {
    let orders = sheet.orders.iter().map(|(&force, &order)| Instruction::Order(force, order));
    let mut lines: Vec<_> = orders.chain(sheet.decrees.iter().copied().map(Instruction::Decree)).collect();
    whim.shuffle(&mut lines);
    let mut sheet = Sheet::default();
    lines.into_iter().for_each(|line| sheet.write(line));
    sheet
}

#[test]
fn the_order_of_submission_answers_and_results_changes_nothing() {
    let (whim, mut reordered) = (&mut Whim::new("order"), 0);
    for game in games("order", 3, 8) {
        play(game, |game, inputs| {
            let mut other = inputs.to_vec();
            match &mut other[..] {
                [Input::Close(sheets)] => {
                    let mut handed_in: Vec<_> =
                        sheets.iter().map(|(&id, sheet)| (id, rewritten(sheet, whim))).collect();
                    whim.shuffle(&mut handed_in);
                    *sheets = handed_in.into_iter().collect();
                }
                [in_time @ .., Input::Expire] => whim.shuffle(in_time),
                all => whim.shuffle(all),
            }
            if other != inputs || game.state.phase() == Phase::Orders {
                reordered += usize::from(other != inputs);
                assert!(outcome(game, inputs) == outcome(game, &other), "{inputs:?} differs from {other:?}");
            }
        });
    }
    assert!(reordered >= 30, "only {reordered} reorderings were tried");
}

#[test]
fn a_rulebook_without_some_mechanic_is_refused_or_plays_to_the_end() {
    let whole: toml::Table = BUILT_IN[0].1.parse().unwrap();
    let (mut played, secret) = (0, Secret::from_seed(0));
    for name in whole["mechanics"].as_table().unwrap().keys() {
        let mut cut = whole.clone();
        cut["mechanics"].as_table_mut().unwrap().remove(name);
        match Rulebook::parse(&cut.to_string()) {
            Err(faults) => assert!(faults.contains(&format!("needs [mechanics.{name}]")), "{faults}"),
            Ok(book) => {
                println!("without {name}");
                let options = book.options.keys().cloned().collect();
                let variant = Variant { last_turn: Some(8), options, ..Variant::default() };
                let ended = play(Game::new(&book, &variant, 3, 0, secret), |game, _| sanity::check(game));
                assert!(!ended.state.victory.unwrap().winners.is_empty());
                played += 1;
            }
        }
    }
    assert!(played >= 8);
}

#[test]
fn rival_allies_of_a_citys_owner_fight_if_both_march_in() {
    let mut game = Game::new(&banners(), &Variant::default(), 3, 0, Secret::from_seed(0));
    let [host, guests @ ..] = [0, 1, 2].map(RealmId);
    let (map, city) = (game.rules.map.clone(), game.rules.map.starts[0]);
    game.state.world.forces.clear();
    let mut sheets = BTreeMap::<_, Sheet>::new();
    for (guest, at) in guests.into_iter().zip(map.land_neighbours(city)) {
        for (from, to) in [(host, guest), (guest, host)] {
            game.apply(&Input::Consent { from, to }).unwrap();
        }
        let banner = game.state.world.enlist(guest, ForceKind::Banner, at, 4000);
        sheets.entry(guest).or_default().orders.insert(banner, Order::toward(Verb::Move, city));
    }
    game.apply(&Input::Close(sheets)).unwrap();
    let battle = game.state.open_battles().next().unwrap().clone();
    assert_eq!((battle.at, BTreeSet::from_iter(battle.sides.iter().map(|side| side.realm))), (city, guests.into()));
    game.apply(&Input::Report(battle.id, Verdict::Won(guests[0], Margin::Minor))).unwrap();
    assert_eq!(game.state.world[city].owner, Some(host));
}

#[test]
fn a_vote_to_stop_ends_the_campaign_at_any_moment_with_no_winner() {
    let mut phases = Vec::new();
    for game in games("stop", 1, 8).filter(|game| game.rules.mechanics.includes(MechanicId::WinterQuarters)) {
        play(game, |game, inputs| {
            if !inputs.is_empty() {
                let stopped = step(game, game.state.clone(), &Input::Stop).state;
                assert_eq!((stopped.phase(), stopped.open_decisions().count()), (Phase::Over, 0));
                assert_eq!(stopped.victory.map(|victory| victory.winners), Some(Vec::new()));
                phases.push(game.state.phase());
            }
        });
    }
    assert!(phases.contains(&Phase::Orders) && phases.contains(&Phase::Decisions));
}
