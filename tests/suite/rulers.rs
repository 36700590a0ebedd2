//! Computer rulers, and the simulator that they play in.

use std::collections::BTreeSet;

use clap::Parser;
use warcouncil::internals::engine::deals::Deal;
use warcouncil::internals::engine::dice::{Dice, Key, Secret, Throw};
use warcouncil::internals::engine::ids::RealmId;
use warcouncil::internals::engine::mechanics::vocabulary::EmpireNote;
use warcouncil::internals::engine::offers;
use warcouncil::internals::engine::orders::{Instruction, Sheet};
use warcouncil::internals::engine::rulebook::{BUILT_IN, Rulebook, Rules, Variant, built_in};
use warcouncil::internals::engine::ruler::{Counsel, Ruler, Temper};
use warcouncil::internals::engine::state::Phase;
use warcouncil::internals::engine::turn::Input;
use warcouncil::internals::engine::view::Note;
use warcouncil::internals::simulate::game::{Game, Player};
use warcouncil::internals::simulate::{Args, Statistics};

use crate::games::series::{banners, games, play};

#[derive(Parser)]
struct Command {
    #[command(flatten)]
    args: Args,
}

fn simulate(line: &str) -> Result<Statistics, String> {
    let command =
        Command::try_parse_from(["simulate"].into_iter().chain(line.split(' '))).map_err(|e| e.to_string())?;
    let mut tally = command.args.play().map_err(|error| format!("{error:#}"))?;
    tally.resolve_seconds = 0.0;
    Ok(tally)
}

fn new_game(seats: usize, seed: u64) -> Game {
    Game::new(&banners(), &Variant::default(), seats, 0, Secret::from_seed(seed))
}

#[test]
fn a_ruler_beats_random_orders_nine_times_in_ten() {
    let tally = simulate("--players 2 --random 1 --games 20").unwrap();
    assert_eq!(tally.by_player["random"].seats, 20);
    assert!(tally.by_player["aggressive"].wins + tally.by_player["moderate"].wins >= 18, "{tally}");
}

#[test]
fn most_games_between_four_rulers_end_in_conquest() {
    let tally = simulate("--players 4 --games 4").unwrap();
    assert!(tally.finished >= 3 && tally.battles > 0, "{tally}");
    assert_eq!(tally.wins_by_seat.iter().sum::<u32>(), tally.finished);
}

#[test]
fn rulers_finish_the_wars_of_gold_and_cross_the_sea_to_do_it() {
    for (name, players) in
        [("nations", 3), ("napoleonic", 3), ("napoleonic-conquest", 3), ("napoleonic-continents", 4), ("ancients", 2)]
    {
        let book = Rulebook::parse(built_in(name).unwrap().1).unwrap();
        let (mut game, mut verbs) =
            (Game::new(&book, &Variant::default(), players, 0, Secret::from_seed(1)), BTreeSet::new());
        while game.state.victory.is_none() {
            assert!(game.state.turn <= 200, "{name} does not end");
            for input in game.awaited() {
                if let Input::Close(sheets) = &input {
                    verbs.extend(sheets.values().flat_map(Sheet::lines).map(|line| match line {
                        Instruction::Order(_, order) => order.verb.id(),
                        Instruction::Decree(decree) => decree.parts().verb,
                    }));
                }
                game.apply(&input).unwrap();
            }
        }
        let wanted: &[_] =
            if name == "nations" { &["buy", "raise", "garrison", "trade", "annex", "sail"] } else { &["buy"] };
        assert!(wanted.iter().all(|verb| verbs.contains(verb)), "{name}: {verbs:?}");
    }
}

#[test]
fn the_counsel_die_picks_by_odd_or_even_or_by_the_rulebooks_table() {
    struct Shows(u64);
    impl Dice for Shows {
        fn faces(&self, _: &Key, _: Throw) -> Vec<u64> {
            vec![self.0]
        }
    }
    let bold = "[tables.counsel]\ndice = 'd6'\nrows = [{ min = 1, max = 5, outcome = 'first', text = 'war' }, \
        { min = 6, max = 6, outcome = 'third', text = 'peace' }]";
    for (extends, changes, courses, wanted) in [
        ("nations", "", 1, [0; 6]),
        ("nations", "", 2, [0, 1, 0, 1, 0, 1]),
        ("nations", "", 3, [0, 0, 1, 1, 2, 2]),
        ("banners", "", 3, [0, 0, 1, 1, 2, 2]),
        ("nations", bold, 3, [0, 0, 0, 0, 0, 2]),
    ] {
        let book = Rulebook::parse(&format!("extends = '{extends}'\n{changes}")).unwrap();
        let rules = Rules::new(book, Default::default(), &Variant::default());
        let picks =
            [1, 2, 3, 4, 5, 6].map(|face| Counsel::among(&rules, courses).pick(1, RealmId(0).into(), &Shows(face)));
        assert_eq!(picks.map(|(_, picked)| picked), wanted, "{extends}, {courses} courses");
        assert!(picks.iter().all(|(roll, _)| roll.is_some() == (courses > 1)));
    }
}

#[test]
fn a_new_ruler_draws_up_every_course_afresh() {
    let mut game =
        Game::new(&Rulebook::parse("extends = 'ancients'").unwrap(), &Variant::default(), 2, 0, Secret::from_seed(1));
    let mut ruler = Ruler::new(Temper::Moderate);
    ruler.orders(&game.rules, &game.view(RealmId(0)), &game.whim);
    game.state.turn += 1;
    let begun = |notes: &[Note]| {
        let (mut ruler, mut view) = (ruler.clone(), game.view(RealmId(0)));
        view.notes.extend_from_slice(notes);
        ruler.orders(&game.rules, &view, &game.whim);
        let stored = serde_json::to_value(ruler).unwrap();
        Vec::from_iter(stored["courses"].as_object().unwrap().values().map(|course| course["since"].as_u64().unwrap()))
    };
    assert_eq!([begun(&[]), begun(&[EmpireNote::NewRuler.into()])], [[1], [2]]);
}

#[test]
fn the_napoleonic_rulebooks_say_how_many_may_play() {
    let players = ["napoleonic", "napoleonic-continents"]
        .map(|name| Rulebook::parse(built_in(name).unwrap().1).unwrap().players());
    assert_eq!(players, [2..=6, 4..=6]);
}

#[test]
fn four_in_a_club_have_two_battles_a_turn() {
    let tally = simulate("--rulebook club --players 4 --games 2").unwrap();
    assert!(tally.battles >= 2 * tally.turns && tally.table_games > tally.turns, "{tally}");
}

#[test]
fn a_ruler_gives_only_offered_orders_that_draw_no_warning_and_is_the_same_once_stored() {
    for game in games("rulers", 3, 12) {
        play(game, |game, inputs| {
            let Some(Input::Close(_)) = inputs.first() else { return };
            for realm in game.state.world.living() {
                let Player::Ruler(mut ruler) = game.players[realm.index()].clone() else { continue };
                let (rules, view) = (&game.rules, &game.view(realm));
                assert_eq!(serde_json::from_str::<Ruler>(&serde_json::to_string(&ruler).unwrap()).unwrap(), ruler);
                let sheet = ruler.orders(rules, view, &game.whim);
                assert!(view.forces_on_map().all(|force| offers::allows(rules, view, force, sheet.order(force.id))));
                let open = Vec::from_iter(offers::decrees(rules, view).into_iter().map(|decree| decree.with_amount(0)));
                assert!(sheet.decrees.iter().all(|decree| open.contains(&decree.with_amount(0))));
                assert_eq!(offers::objection(rules, view, &sheet), None);
                assert_eq!(offers::warnings(rules, view, &sheet), []);
            }
        });
    }
}

/// Each course that a temper follows in the first turns of some games: its aim, and the turns that it has lasted.
fn courses(temper: Temper) -> Vec<(String, u64)> {
    let mut followed = Vec::new();
    for seed in 0..3 {
        let mut game = new_game(4, seed);
        game.players.fill(Player::Ruler(Ruler::new(temper)));
        while game.state.turn <= 4 {
            let (turn, ordering) = (u64::from(game.state.turn), game.state.phase() == Phase::Orders);
            game.awaited().iter().for_each(|input| drop(game.apply(input).unwrap()));
            for player in game.players.iter().filter(|_| ordering) {
                let Player::Ruler(ruler) = player else { continue };
                for course in serde_json::to_value(ruler).unwrap()["courses"].as_object().unwrap().values() {
                    followed.push((course["aim"].as_str().unwrap().into(), turn - course["since"].as_u64().unwrap()));
                }
            }
        }
    }
    followed
}

#[test]
fn courses_last_several_turns_and_an_aggressive_rulers_are_more_warlike() {
    let [aggressive, moderate] = Temper::ALL.map(|temper| {
        let followed = courses(temper);
        assert!(followed.iter().any(|&(_, turns)| turns >= 2), "{temper:?} keeps to no course");
        100 * followed.iter().filter(|(aim, _)| aim == "conquer" || aim == "invade").count() / followed.len()
    });
    assert!(aggressive > moderate, "warlike courses: {aggressive}% against {moderate}%");
}

#[test]
fn a_ruler_allies_only_against_a_common_enemy_and_within_a_joint_victory() {
    let [us, friend, third] = [0, 1, 2].map(RealmId);
    let accepts =
        |game: &Game, temper, from| Ruler::new(temper).accepts(&game.rules, &game.view(us), &Deal::alliance(from, us));
    assert!(!accepts(&new_game(2, 0), Temper::Moderate, friend));

    let mut game = new_game(4, 0);
    assert!(accepts(&game, Temper::Moderate, friend) && accepts(&game, Temper::Aggressive, friend));
    game.state
        .world
        .lands
        .iter_mut()
        .filter(|land| land.owner == Some(friend))
        .skip(2)
        .for_each(|land| land.owner = None);
    assert!(accepts(&game, Temper::Moderate, friend) && !accepts(&game, Temper::Aggressive, friend));

    for (from, to) in [(us, friend), (friend, us)] {
        game.apply(&Input::Consent { from, to }).unwrap();
    }
    assert!(!accepts(&game, Temper::Moderate, third));
}

#[test]
fn one_seed_gives_the_same_games_and_a_cut_off_game_is_not_finished() {
    let [first, again, other] =
        [7, 7, 8].map(|seed| simulate(&format!("--players 2 --games 2 --turns 9 --seed {seed}")));
    assert!(first == again && first != other);

    let json = serde_json::to_value(simulate("--players 3 --games 2 --turns 1 --fog Blind").unwrap()).unwrap();
    assert_eq!([&json["games"], &json["finished"], &json["turns"], &json["battles"]], [2, 0, 2, 0]);
    assert_eq!(json["wins_by_seat"], serde_json::json!([0, 0, 0]));
    assert!(json["orders"].as_u64().unwrap() >= 6);
}

#[test]
fn the_simulator_plays_a_clubs_own_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let orders = |text: &str| {
        std::fs::write(&file, text).unwrap();
        simulate(&format!("--rulebook {} --players 2 --games 1 --turns 1", file.path().display())).map(|t| t.orders)
    };
    let text = BUILT_IN[0].1;
    assert_eq!(orders(&text.replace("\nbanners = 1", "\nbanners = 3")), orders(text).map(|orders| orders + 4));
    assert!(orders(&text.replace("\nbanners = 1", "\nbaners = 1")).unwrap_err().contains("did you mean `banners`?"));
}

#[test]
fn rulers_go_to_war_in_every_rulebook() {
    for (name, _) in BUILT_IN {
        let tally = simulate(&format!("--rulebook {name} --players 6 --games 1 --turns 8")).unwrap();
        assert!(tally.battles > 0, "nobody fights in `{name}`");
    }
}

#[test]
fn bad_arguments_name_the_cause() {
    for (line, cause) in [
        ("--rulebook baners", "did you mean `banners`?"),
        ("--rulebook no/such.toml", "`no/such.toml`: the file cannot be read"),
        ("--players 1", "2..=40"),
        ("--games 0", "1..=1000000"),
        ("--turns 0", "1..=10000"),
        ("--option enginering", "did you mean `engineering`?"),
        ("--fog thick", "open, scouted, blind"),
        ("--players 2 --random 3", "only 2 players"),
    ] {
        let error = simulate(line).unwrap_err();
        assert!(error.contains(cause), "{line}: {error}");
    }
}
