//! Club play, and a campaign's start, tell a realm nothing that its view lacks.

use std::collections::BTreeMap;

use warcouncil::internals::engine::club::{ClubInput, RAID};
use warcouncil::internals::engine::decisions::Question;
use warcouncil::internals::engine::dice::Secret;
use warcouncil::internals::engine::events::Fact;
use warcouncil::internals::engine::ids::TerritoryId;
use warcouncil::internals::engine::map::Map;
use warcouncil::internals::engine::map::generate::{generate, hide_capitals};
use warcouncil::internals::engine::rulebook::{self, Fog, Rulebook, Variant};
use warcouncil::internals::engine::state::{Phase, State};
use warcouncil::internals::engine::turn::Input;
use warcouncil::internals::engine::view::View;
use warcouncil::internals::engine::world::Settlement;
use warcouncil::internals::simulate::game::Game;

use crate::games::step;

fn book(name: &str) -> Rulebook {
    Rulebook::parse(rulebook::built_in(name).unwrap().1).unwrap()
}

fn season(name: &str, fog: Fog, seats: usize) -> Game {
    let variant = Variant { fog: Some(fog), club: Some(book("club").club), last_turn: Some(8), ..Variant::default() };
    Game::new(&book(name), &variant, seats, 0, Secret::from_seed(1))
}

fn play_until(game: &mut Game, mut done: impl FnMut(&mut Game) -> bool) {
    while !done(game) {
        assert_ne!(game.state.phase(), Phase::Over, "it never came to that");
        let input = game.awaited().remove(0);
        game.apply(&input).unwrap();
    }
}

#[test]
fn under_blind_fog_a_raid_names_no_place() {
    for (fog, named) in [(Fog::Blind, false), (Fog::Scouted, true)] {
        let mut game = season("supply-centers", fog, 2);
        game.rules.club.quick_start = false;
        // Everyone holds, so nobody has a battle on the map.
        play_until(&mut game, |game| game.state.phase() == Phase::Orders);
        game.apply(&Input::Close(BTreeMap::new())).unwrap();
        let raid = game.state.open_battles().find(|battle| battle.scenario == RAID).unwrap().clone();
        for side in &raid.sides {
            let seen = game.view(side.realm).battles.into_iter().find(|battle| battle.id == raid.id).unwrap();
            assert_eq!((seen.brief.is_some(), seen.at.is_some()), (true, named));
        }
        let (events, _) = game.apply(&Input::Quick(raid.id)).unwrap();
        let places = events.iter().filter_map(|event| match event.fact {
            Fact::QuickBattle { at, .. } | Fact::BattleDecided { at, .. } => Some(at.is_some()),
            _ => None,
        });
        assert_eq!(Vec::from_iter(places), [named; 3]);
    }
}

/// All that a newcomer is given, but for where it is.
fn endowment(game: &Game, state: State) -> String {
    let world = step(game, state, &Input::Club(ClubInput::Admit("Latecomer".into()))).state.world;
    let realm = world.realm_ids().last().unwrap();
    let mut lands = Vec::from_iter(world.lands_of(realm).map(|(_, land)| (land.settlement, land.province.garrison)));
    lands.sort();
    let armies = Vec::from_iter(world.forces_of(realm).map(|force| (force.points, &force.units)));
    assert!(!lands.is_empty() && !armies.is_empty());
    format!("{} {lands:?} {armies:?}", world[realm].purse.balance)
}

#[test]
fn a_newcomer_is_given_nothing_that_follows_from_a_rivals_secrets() {
    for (name, fog) in
        [("border-wars", Fog::Scouted), ("nations", Fog::Scouted), ("banners", Fog::Blind), ("napoleonic", Fog::Open)]
    {
        let mut game = season(name, fog, 3);
        play_until(&mut game, |game| game.state.turn == 2 && game.state.phase() == Phase::Orders);
        let mut other = game.state.clone();
        other.world.realms.iter_mut().for_each(|realm| realm.purse.balance += 777);
        for force in other.world.forces.values_mut().filter(|force| force.id.is_banner()) {
            force.units.iter_mut().for_each(|unit| unit.name.push('!'));
            force.points += if fog == Fog::Open { 0 } else { 3 };
        }
        for land in other.world.lands.iter_mut().filter(|land| land.owner.is_some() && fog != Fog::Open) {
            land.province.garrison += 2;
            land.settlement.get_or_insert(Settlement::Village);
            land.owner.take_if(|_| fog == Fog::Blind && land.settlement == Some(Settlement::Village));
        }
        assert_eq!(View::of(&game.rules, &game.state, None), View::of(&game.rules, &other, None), "{name}");
        assert_eq!(endowment(&game, game.state.clone()), endowment(&game, other), "{name}");
    }
}

/// What a weak realm and a strong one are each asked and briefed, when the strong one has so many times the points.
fn meeting(fog: Fog, times: u32) -> [String; 2] {
    let mut game = season("banners", fog, 2);
    std::sync::Arc::make_mut(&mut game.rules.book).secret_totals = true;
    (game.rules.club.raids, game.rules.club.few_questions) = (false, false);
    let (mut before, mut close) = (game.state.clone(), Input::Expire);
    while game.state.battles.iter().all(|battle| battle.sides.iter().any(|side| side.force.is_none())) {
        let input = game.awaited().remove(0);
        if game.state.phase() == Phase::Orders {
            (before, close) = (game.state.clone(), input.clone());
        }
        game.apply(&input).unwrap();
    }
    let [weak, strong] = [0, 1].map(|side| game.state.battles[0].sides[side].force.unwrap());
    let told = |reader, weak_points, strong_points| {
        let mut state = before.clone();
        (state.world[weak].points, state.world[strong].points) = (weak_points, strong_points);
        let (mut state, mut seen) = (step(&game, state, &close).state, Vec::new());
        loop {
            let view = View::of(&game.rules, &state, Some(reader));
            let games = view.decisions.iter().filter(|asked| matches!(asked.question, Question::Game(_)));
            seen.push(format!("{:?} {:?}", Vec::from_iter(games), view.battles));
            if state.phase() != Phase::Decisions {
                return seen.join("\n");
            }
            state = step(&game, state, &Input::Expire).state;
        }
    };
    [told(weak.realm, 10_000, 10_000 * times), told(strong.realm, 60_000 / times, 60_000)]
}

#[test]
fn neither_the_lead_cap_nor_a_hopeless_battle_tells_of_a_secret_total() {
    let even = meeting(Fog::Scouted, 1);
    assert!(even.iter().all(|told| told.contains("Brief")), "{even:?}");
    for times in [2, 6] {
        assert_eq!(meeting(Fog::Scouted, times), even);
    }
    let [capped, hopeless] = [2, 6].map(|times| meeting(Fog::Open, times)[1].clone());
    assert!(capped.contains("Capped") && hopeless.contains("hopeless: true"));
}

/// Percent of games in which the best guess finds the rival, for one who knows their own capital, the map and how it
/// was made.
fn best_guess(map: &Map, name: &str) -> usize {
    const DRAWS: usize = 60;
    let (recipe, mut rivals) = (book(name).map, BTreeMap::<TerritoryId, BTreeMap<TerritoryId, usize>>::new());
    for draw in 0..DRAWS {
        let mut map = map.clone();
        hide_capitals(&mut map, &recipe, Secret::from_seed(draw as u64).0);
        assert!(map.steps_by_land(map.starts[0])[&map.starts[1]] >= 3);
        *rivals.entry(map.starts[0]).or_default().entry(map.starts[1]).or_default() += 1;
    }
    rivals.values().filter_map(|counts| counts.values().max()).sum::<usize>() * 100 / DRAWS
}

#[test]
fn with_two_players_under_blind_fog_the_map_does_not_point_to_the_rivals_capital() {
    for name in ["banners", "club", "supply-centers"] {
        let maps = (0..8).map(|seed| generate(&book(name).map, 2, [seed; 32]));
        let guesses: Vec<_> = maps.map(|map| best_guess(&map, name)).collect();
        assert!(guesses.iter().sum::<usize>() < 60 * guesses.len(), "{name}: {guesses:?}");
    }
}
