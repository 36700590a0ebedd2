//! What holds in every rulebook when it is played in teams, with side games, awards and changes of team.

use std::collections::BTreeSet;

use warcouncil::internals::engine::battle::Margin;
use warcouncil::internals::engine::club::Club;
use warcouncil::internals::engine::dice::Secret;
use warcouncil::internals::engine::games::{
    Award, GameResult, GameScore, GamesInput, Opponent, PlaceRule, Recipient, Report, SideGames,
};
use warcouncil::internals::engine::ids::{RealmId, TeamId};
use warcouncil::internals::engine::rulebook::{self, BUILT_IN, Fog, Rulebook, Variant};
use warcouncil::internals::engine::state::{Phase, Stage};
use warcouncil::internals::engine::teams::Profile;
use warcouncil::internals::engine::turn::Input;
use warcouncil::internals::engine::view::View;
use warcouncil::internals::present::Voice;
use warcouncil::internals::present::campaign::games::spreadsheets;
use warcouncil::internals::simulate::game::Game;

use crate::games::sanity;
use crate::games::series::Whim;

const TURNS: u32 = 4;

fn book(name: &str) -> Rulebook {
    Rulebook::parse(rulebook::built_in(name).unwrap().1).unwrap()
}

/// A short game of each rulebook, in two or three uneven teams, with a game for everyone and side games for places.
/// `GAME_SEEDS=50` multiplies them.
pub fn team_games(label: &str) -> impl Iterator<Item = Game> {
    let times = std::env::var("GAME_SEEDS").map_or(1, |times| times.parse().unwrap());
    let (secret, for_clubs) = (Secret::from_seed(0).derive(label), book("club").club);
    (0..BUILT_IN.len() * times).map(move |number| {
        let book = book(BUILT_IN[number % BUILT_IN.len()].0);
        let place = [PlaceRule::Contested, PlaceRule::Any][number % 2];
        let side_games = SideGames { each_turn: 2, place, ..SideGames::default() };
        let club =
            Club { side_games, ..if book.club == Club::default() { for_clubs.clone() } else { book.club.clone() } };
        let teams = Vec::from_iter(["Crown", "Rebels", "Raiders"].into_iter().take(2 + number % 2).map(String::from));
        let (fog, last_turn) = (Some(Fog::ALL[number % 3]), Some(TURNS));
        let variant = Variant { fog, last_turn, club: Some(club), teams: Some(teams), ..Variant::default() };
        let seats = 5.clamp(*book.players().start(), *book.players().end());
        println!("team game {number} of `{label}`: {}, {seats} players", book.name);
        Game::new(&book, &variant, seats, 0, secret.derive(&number.to_string()))
    })
}

/// A side game that may well be refused.
pub fn any_side_game(game: &Game, by: RealmId, whim: &mut Whim) -> Input {
    let other = whim.pick(&game.state.world.living()).filter(|_| !whim.one_in(5));
    let report = Report {
        by,
        against: other.map_or(Opponent::Guest("Sam".into()), Opponent::Realm),
        result: whim.pick(&[GameResult::Won, GameResult::Lost, GameResult::Drew]).unwrap(),
        margin: Margin::Minor,
        place: whim.pick(&Vec::from_iter(game.rules.map.ids())).filter(|_| !whim.one_in(3)),
        score: Some(GameScore([60, 40])),
        size: None,
        challenge: whim.one_in(2),
        terms: None,
    };
    GamesInput::Play(report).into()
}

/// Something that people may do at any moment.
fn interruption(game: &Game, whim: &mut Whim) -> Input {
    let realm = whim.pick(&game.state.world.living()).unwrap();
    let team = TeamId(whim.below(game.rules.teams.len()) as u8);
    match whim.below(6) {
        0 => Input::Profile(realm, Profile { team: Some(team), ..Profile::default() }),
        1 => {
            let to = whim.pick(&[Recipient::Realm(realm), Recipient::Team(team)]).unwrap();
            GamesInput::Award(Award { to, points: whim.below(7) as i32 - 3, reason: "Painting".into() }).into()
        }
        _ => any_side_game(game, realm, whim),
    }
}

fn nobody_faces_a_team_mate(game: &Game) {
    let (state, world) = (&game.state, &game.state.world);
    for battle in state.open_battles() {
        let seated = state.club.board.tables.get(&battle.id).cloned().unwrap_or_default().players(battle);
        let owners = battle.sides.iter().flat_map(|side| side.realms().map(|realm| (realm, side.realm)));
        let all: Vec<_> = seated.into_iter().chain(owners).filter(|it| it.0 != RealmId::NEUTRAL).collect();
        let clash = all.iter().any(|a| all.iter().any(|b| a.1 != b.1 && world.team_mates(a.0, b.0)));
        assert!(!clash, "team-mates face each other: {all:?} in {battle:?}");
    }
}

fn no_more_count_than_the_rules_allow(game: &Game) {
    for realm in game.state.world.realm_ids() {
        let counted = game.state.games.board.this_turn.iter().filter(|it| it.counts_for.contains(&realm));
        let opponents = Vec::from_iter(counted.map(|it| it.players().find(|&other| other != realm)));
        assert!(opponents.len() <= 2 && BTreeSet::from_iter(&opponents).len() == opponents.len(), "{opponents:?}");
        let logged = game.state.games.log.iter().filter(|it| it.counts_for.contains(&realm)).count();
        assert_eq!(game.state.games.board.of(realm).form().played() as usize, logged);
    }
}

#[test]
fn a_team_never_fights_itself_and_wins_together_and_no_side_game_holds_up_a_turn() {
    let (whim, mut taken, mut uncounted, mut moves) = (&mut Whim::new("teams"), 0, 0, 0);
    for mut game in team_games("teams") {
        while game.state.phase() != Phase::Over {
            let (input, before) = (interruption(&game, whim), game.state.clone());
            if game.apply(&input).is_ok() {
                assert_eq!((game.state.turn, game.state.stage), (before.turn, before.stage));
                assert_eq!(game.state.battles, before.battles);
                moves += usize::from(
                    game.state.world.realms.iter().zip(&before.world.realms).any(|(a, b)| a.team != b.team),
                );
            }
            for input in game.awaited() {
                nobody_faces_a_team_mate(&game);
                game.apply(&input).unwrap();
            }
            // A realm that has just lost land in a side game keeps its forces until the turn ends.
            if game.state.games.board.this_turn.iter().all(|it| !it.taken) {
                sanity::check(&game);
            }
            no_more_count_than_the_rules_allow(&game);
        }
        let (world, winners) = (&game.state.world, &game.state.victory.as_ref().unwrap().winners);
        for team in winners.iter().map(|&winner| world[winner].team.unwrap()) {
            assert!(world.members(team).iter().all(|member| winners.contains(member)), "{winners:?}");
        }
        taken += game.state.games.log.iter().filter(|it| it.taken).count();
        uncounted += game.state.games.log.iter().filter(|it| it.counts_for.len() < it.players().count()).count();
    }
    assert!(taken >= 10 && uncounted >= 5 && moves >= 1, "only {taken} taken, {uncounted} uncounted, {moves} moves");
}

#[test]
fn teams_of_any_sizes_get_a_game_each() {
    for sizes in [&[3, 3, 3][..], &[4, 1], &[3, 2], &[5, 2, 1], &[2, 2, 1], &[1, 1, 1], &[4, 4]] {
        let teams =
            Some(Vec::from_iter(["Crown", "Rebels", "Raiders"].into_iter().take(sizes.len()).map(String::from)));
        let variant = Variant { teams, ..Variant::default() };
        let mut game = Game::new(&book("club"), &variant, sizes.iter().sum(), 0, Secret::from_seed(1));
        let dealt = sizes.iter().zip(0..).flat_map(|(&size, team)| vec![Some(TeamId(team)); size]);
        game.state.world.realms.iter_mut().zip(dealt).for_each(|(realm, team)| realm.team = team);
        // Everyone holds, so every game is a raid.
        game.apply(&Input::Close(Default::default())).unwrap();
        assert_eq!(game.state.stage, Stage::Engage);
        nobody_faces_a_team_mate(&game);
        let tables = game
            .state
            .open_battles()
            .map(|it| game.state.club.board.tables.get(&it.id).cloned().unwrap_or_default().players(it));
        let tables: Vec<_> = tables.collect();
        let mut seated = Vec::from_iter(tables.iter().flatten().map(|player| player.0));
        seated.sort();
        assert_eq!(seated, game.state.world.living(), "{sizes:?}");
        let (all, largest): (usize, usize) = (sizes.iter().sum(), *sizes.iter().max().unwrap());
        assert_eq!(tables.len(), (all / 2).min(all - largest), "{sizes:?} could have had more tables");
    }
}

#[test]
fn no_name_in_a_spreadsheet_can_run_as_a_formula() {
    let teams = Some(vec!["+Crown".into(), "Rebels; =1".into()]);
    let variant = Variant { teams, fog: Some(Fog::Open), ..Variant::default() };
    let mut game = Game::new(&book("banners"), &variant, 2, 0, Secret::from_seed(1));
    game.rules.club.side_games.each_turn = 1;
    game.state.world.realms[0].name = "=HYPERLINK(\"x\",\"y\")".into();
    game.state.world.realms[0].faction = Some("@Orks, \"da\" boyz".into());
    let report = Report {
        by: RealmId(0),
        against: Opponent::Realm(RealmId(1)),
        result: GameResult::Lost,
        margin: Margin::Solid,
        place: None,
        score: Some(GameScore([85, 42])),
        size: Some(1000),
        challenge: false,
        terms: None,
    };
    let award = Award { to: Recipient::Team(TeamId(0)), points: -2, reason: " -2+3".into() };
    for input in [GamesInput::Play(report), GamesInput::Award(award)] {
        game.apply(&input.into()).unwrap();
    }
    let (view, books) = (View::of(&game.rules, &game.state, None), &game.state.games);
    let files = spreadsheets::all(Voice::new(&game.rules, &view), &books.log, &books.awards);
    let rows = |index: usize| {
        let text = files[index].file.as_ref().unwrap().text.strip_prefix('\u{feff}').unwrap();
        let records = csv::Reader::from_reader(text.as_bytes()).into_records();
        Vec::from_iter(records.map(|row| Vec::from_iter(row.unwrap().iter().map(String::from))))
    };
    let name = "'=HYPERLINK(\"x\",\"y\")";
    assert_eq!(rows(0)[0][..3], ["1", "Realm 2", "Rebels; =1"]);
    assert_eq!(rows(0)[1][..4], ["2", name, "'+Crown", "'@Orks, \"da\" boyz"]);
    assert_eq!(rows(0)[1][7..13], ["1", "0", "0", "1", "42", "85"]);
    assert_eq!(rows(1), [["1", "1", "logged", "Realm 2", "beat", name, "solid", "85", "42", "", "1000", ""]]);
    assert_eq!(rows(2), [["1", "'+Crown", "-2", "' -2+3"]]);
}
