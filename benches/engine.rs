//! The engine's cost for each order, beside the `diplomacy` crate's. docs/performance.md has the method.

mod timing;

use std::hint::black_box;
use std::time::Duration;

use diplomacy::geo::standard_map;
use diplomacy::judge::{self, MappedMainOrder, Submission};
use timing::{cpu, medians};
use warcouncil::internals::engine::dice::Secret;
use warcouncil::internals::engine::rulebook::{BUILT_IN, Rulebook, Variant};
use warcouncil::internals::engine::state::State;
use warcouncil::internals::engine::turn::{self, Input};
use warcouncil::internals::simulate::game::Game;

const TURNS: u32 = 12;
const ROUNDS: usize = 15;

/// A turn from the middle of a game: all 34 units, with supports, a convoy, bounces and dislodgements.
const DIPLOMACY: &str = "\
ENG: F nth convoys yor -> bel; ENG: A yor -> bel; ENG: F eng supports A yor -> bel; ENG: F nwy -> swe
ENG: F iri -> mao; FRA: A pic -> bel; FRA: A bur supports A pic -> bel; FRA: F bre -> mao; FRA: A mar -> pie
FRA: F por supports F bre -> mao; GER: A hol hold; GER: A ruh supports A hol; GER: F den supports F nwy -> swe
GER: A mun -> sil; GER: A ber supports A mun -> sil; ITA: A ven -> tri; ITA: A tyr supports A ven -> tri
ITA: F ion -> gre; ITA: F nap -> ion; AUS: A tri hold; AUS: A vie -> tyr; AUS: A ser supports F gre; AUS: F gre hold
AUS: A bud -> gal; RUS: F swe hold; RUS: A war -> gal; RUS: A ukr supports A rum; RUS: A rum hold; RUS: F sev -> bla
RUS: A stp -> nwy; TUR: A bul -> rum; TUR: F bla supports A bul -> rum; TUR: A arm -> sev; TUR: F aeg -> gre";

/// Seconds for each order: from a list of orders to their outcomes.
fn diplomacy_round(orders: &[MappedMainOrder]) -> f64 {
    let turns = vec![orders.to_vec(); 200];
    let count = turns.len() * orders.len();
    let adjudicate = |orders| {
        let submission = Submission::with_inferred_state(standard_map(), orders);
        black_box(submission.adjudicate(judge::Rulebook::default()));
    };
    cpu(|| turns.into_iter().for_each(adjudicate)).as_secs_f64() / count as f64
}

/// A game as computer rulers played it, so that it can be replayed without them.
struct Recording {
    game: Game,
    opening: State,
    inputs: Vec<Input>,
    orders: usize,
}

fn record(book: &Rulebook, players: usize, seed: u64) -> Recording {
    let mut game = Game::new(book, &Variant::default(), players, 0, Secret::from_seed(seed));
    let (opening, mut inputs, mut orders) = (game.state.clone(), Vec::new(), 0);
    while let awaited = game.awaited()
        && !awaited.is_empty()
        && game.state.turn <= TURNS
    {
        for input in awaited {
            if let Input::Close(sheets) = &input {
                orders += sheets.keys().map(|&realm| game.view(realm).forces_on_map().count()).sum::<usize>();
            }
            inputs.extend(game.apply(&input).is_ok().then_some(input));
        }
    }
    Recording { game, opening, inputs, orders }
}

/// Seconds for each order: every step of every turn, with its battles, questions, upkeep and fog.
fn own_round(recordings: &[Recording]) -> f64 {
    let replay = |Recording { game, opening, inputs, .. }: &Recording| {
        let step = |state, input| turn::advance(&game.rules, state, input, &game.secret).unwrap().state;
        let opening = opening.clone();
        cpu(|| drop(black_box(inputs.iter().fold(opening, step))))
    };
    let orders: usize = recordings.iter().map(|recording| recording.orders).sum();
    recordings.iter().map(replay).sum::<Duration>().as_secs_f64() / orders as f64
}

fn main() {
    let orders: Vec<MappedMainOrder> =
        DIPLOMACY.split([';', '\n']).map(|order| order.trim().parse().unwrap()).collect();
    assert_eq!(Submission::with_inferred_state(standard_map(), orders.clone()).adjudicated_orders().count(), 34);
    let mut wanted: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    wanted.extend(wanted.is_empty().then(|| "banners".into()));
    println!("CPU time for each order, median of {ROUNDS} interleaved rounds");
    println!(
        "{:12} {:>9} {:>9} {:>9} {:>10} {:>12} {:>7}",
        "rulebook", "4", "7", "40", "diplomacy", "7/diplomacy", "40/4"
    );
    for (name, text) in BUILT_IN.into_iter().filter(|(name, _)| wanted.iter().any(|it| it == name)) {
        let book = Rulebook::parse(text).unwrap();
        let games =
            [4, 7, 40].map(|players| Vec::from_iter((0..80 / players).map(|seed| record(&book, players, seed as u64))));
        let round = || [own_round(&games[0]), own_round(&games[1]), own_round(&games[2]), diplomacy_round(&orders)];
        let [four, seven, forty, theirs] = medians(ROUNDS, round).map(|seconds| seconds * 1e6);
        let (against, growth) = (seven / theirs, forty / four);
        println!("{name:12} {four:6.2} µs {seven:6.2} µs {forty:6.2} µs {theirs:7.2} µs {against:12.2} {growth:7.2}");
    }
}
