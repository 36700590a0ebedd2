//! The methods by which the bot fights battles between counted units.

use std::collections::BTreeMap;

use warcouncil::internals::engine::battle::{Margin, Verdict};
use warcouncil::internals::engine::dice::{Dice, Key, Secret, Throw};
use warcouncil::internals::engine::events::Fact;
use warcouncil::internals::engine::ids::{ForceKind, RealmId};
use warcouncil::internals::engine::mechanics::contact::quick::{Skirmish, pool_dice, pool_losses};
use warcouncil::internals::engine::mechanics::troops::{Arm, add_units, troop_types};
use warcouncil::internals::engine::mechanics::vocabulary::{Edict, EmpireFact};
use warcouncil::internals::engine::orders::Sheet;
use warcouncil::internals::engine::rulebook::{Rulebook, Variant};
use warcouncil::internals::engine::state::Phase;
use warcouncil::internals::engine::turn::{Input, advance};
use warcouncil::internals::present::picture::{draw_skirmish, skirmish_alt_text};
use warcouncil::internals::present::theme::Theme;
use warcouncil::internals::simulate::game::Game;

const SIDES: [RealmId; 2] = [RealmId(0), RealmId(1)];

/// Each side's first d6 in a method's rounds, the defender's and the attacker's. The rest come from a seed.
struct Loaded<'a>([&'a [u64]; 2], u64);

impl Dice for Loaded<'_> {
    fn faces(&self, key: &Key, throw: Throw) -> Vec<u64> {
        let ours = key.purpose == "dice-pool" || key.purpose.starts_with("naval");
        let listed = key.subject.realm.filter(|_| ours).and_then(|realm| self.0[realm.index()].get(key.count as usize));
        listed.map_or_else(|| Secret::from_seed(self.1).faces(key, throw), |&face| vec![face])
    }
}

struct Fought {
    verdict: Verdict,
    /// The units or ships that each side has afterwards.
    left: [u32; 2],
    facts: Vec<Fact>,
}

/// Two realms under a built-in rulebook with some changes, and no taxes or luck to get in the way.
fn arena(extends: &str, changes: &str) -> Game {
    let book = Rulebook::parse(&format!("extends = \"{extends}\"\n{changes}")).unwrap();
    let options = changes.contains("skirmish").then(|| "skirmish".into()).into_iter().collect();
    let mut game = Game::new(&book, &Variant { options, ..Variant::default() }, 2, 0, Secret::from_seed(0));
    game.rules.upkeep = false;
    game.state.world.forces.clear();
    game.state.world.lands.iter_mut().for_each(|land| land.province = Default::default());
    game.state.world.realms.iter_mut().for_each(|realm| realm.purse.balance = 0);
    game
}

/// One battle at the defender's capital, in which the attacker may have set its own limit.
fn fight(game: &Game, forces: [&[(Arm, u32)]; 2], limit: Option<u32>, dice: &Loaded) -> Fought {
    let (rules, mut state) = (&game.rules, game.state.clone());
    let ids = [0, 1].map(|side| {
        let kind = if forces[side][0].0.floats() { ForceKind::Fleet } else { ForceKind::Army };
        let id = state.world.enlist(SIDES[side], kind, rules.map.starts[0], 0);
        for &(arm, count) in forces[side] {
            add_units(&mut state.world[id], troop_types(rules).find(|(_, troop)| troop.arm == arm).unwrap().1, count);
        }
        id
    });
    let decrees = limit.map(|percent| Edict::Press { percent }.into()).into_iter().collect();
    let mut input = Input::Close(BTreeMap::from([(SIDES[1], Sheet { decrees, ..Sheet::default() })]));
    let (mut facts, mut left) = (Vec::new(), forces.map(|units| units.iter().map(|(_, count)| count).sum::<u32>()));
    loop {
        let step = advance(rules, state, &input, dice).unwrap();
        for event in step.events {
            if let Fact::Empire(EmpireFact::UnitsLost { force, ref units, .. }) = event.fact {
                left[usize::from(force == ids[1])] -= units.iter().map(|(_, count)| count).sum::<u32>();
            }
            facts.push(event.fact);
        }
        (state, input) = (step.state, Input::Expire);
        if state.phase() == Phase::Orders {
            break;
        }
    }
    let decided =
        |fact: &Fact| if let Fact::BattleDecided { outcome, .. } = fact { Some(outcome.verdict) } else { None };
    Fought { verdict: facts.iter().find_map(decided).unwrap(), left, facts }
}

fn won(side: usize, margin: Margin) -> Verdict {
    Verdict::Won(SIDES[side], margin)
}

#[test]
fn dice_pool_has_the_exact_odds_for_each_number_of_dice() {
    // The defender's and attacker's dice, and the throws that cost the defender none, one and two units.
    let exact = [
        ([1, 1], [21, 15, 0]),
        ([1, 2], [91, 125, 0]),
        ([1, 3], [441, 855, 0]),
        ([2, 1], [161, 55, 0]),
        ([2, 2], [581, 420, 295]),
        ([2, 3], [2275, 2611, 2890]),
    ];
    for ([defence, attack], expected) in exact {
        let mut ways = [0; 3];
        for throw in 0..6_i64.pow(defence + attack) {
            let faces: Vec<_> = (0..defence + attack).map(|die| throw / 6_i64.pow(die) % 6 + 1).collect();
            let lost = pool_losses(&mut [faces[..defence as usize].into(), faces[defence as usize..].into()]);
            assert_eq!(lost[0] + lost[1], defence.min(attack));
            ways[lost[0] as usize] += 1;
        }
        assert_eq!(ways, expected, "{attack} dice against {defence}");
    }
    let dice = [[1, 1], [1, 2], [2, 3], [3, 4], [9, 9]].map(|units| pool_dice(units, [2, 3]));
    assert_eq!(dice, [[1, 1], [1, 1], [2, 2], [2, 3], [2, 3]]);
}

#[test]
fn dice_pool_goes_on_until_the_defender_is_gone_or_the_attacker_reaches_its_limit() {
    let (game, armies) = (arena("nations", ""), [&[(Arm::Infantry, 2)][..], &[(Arm::Infantry, 4)]]);
    let swept = fight(&game, armies, None, &Loaded([&[5, 3], &[1, 4, 6]], 0));
    assert_eq!((swept.verdict, swept.left), (won(1, Margin::Massacre), [0, 4]));
    let tied = Loaded([&[6, 6, 1, 1, 1], &[6, 6, 6, 2, 2]], 0);
    let stopped = fight(&game, armies, None, &tied);
    assert_eq!((stopped.verdict, stopped.left), (won(0, Margin::Solid), [2, 2]));
    let pressed = fight(&game, armies, Some(100), &tied);
    assert_eq!((pressed.verdict, pressed.left), (won(1, Margin::Massacre), [0, 2]));
}

#[test]
fn dice_pool_may_count_a_unit_as_two_elements_or_double_its_hits() {
    let armies = [&[(Arm::Infantry, 1)][..], &[(Arm::Infantry, 2)]];
    let doubled = arena("nations", "[mechanics.quick-battles.pool]\nelements = 2");
    let fought = fight(&doubled, armies, None, &Loaded([&[5, 4, 1], &[6, 1, 1, 6, 6]], 0));
    assert_eq!((fought.verdict, fought.left), (won(1, Margin::Massacre), [0, 2]), "3 elements round up to 2 units");
    let bloody = arena("nations", "[mechanics.quick-battles.pool]\nhits = 2");
    assert_eq!(fight(&bloody, armies, None, &Loaded([&[6], &[1]], 0)).left, [1, 0]);
}

#[test]
fn each_naval_method_sinks_what_its_dice_say() {
    let fleets = [&[(Arm::Warship, 4), (Arm::Transport, 3)][..], &[(Arm::Warship, 6)]];
    let cases: [(_, [&[u64]; 2], _, _); 6] = [
        ("sea = \"naval-difference\"", [&[3, 6], &[1, 2]], won(0, Margin::Minor), [7, 4]),
        ("sea = \"naval-difference\"", [&[1], &[4]], won(1, Margin::Massacre), [2, 6]),
        ("sea = \"naval-double\"", [&[3, 4, 3], &[3, 3, 6]], won(1, Margin::Solid), [5, 5]),
        ("sea = \"naval-double\"\nties-sink = true", [&[3, 3], &[3, 5]], won(1, Margin::Solid), [5, 5]),
        ("sea = \"naval-margin\"", [&[5, 5], &[2, 1]], won(0, Margin::Solid), [7, 3]),
        ("sea = \"naval-margin\"", [&[4, 2, 2], &[1, 2, 2]], won(0, Margin::Solid), [5, 3]),
    ];
    for (setting, dice, verdict, left) in cases {
        let game = arena("nations", &format!("[mechanics.quick-battles]\n{setting}"));
        let fought = fight(&game, fleets, None, &Loaded(dice, 0));
        assert_eq!((fought.verdict, fought.left), (verdict, left), "{setting} with {dice:?}");
    }
}

fn skirmishes(sequence: &str, attackers: u32) -> Vec<(Fought, Skirmish)> {
    let changes = format!("[mechanics.skirmish]\nsequence = \"{sequence}\"\n[mechanics.invasion]\ndefend = false");
    let game = arena("napoleonic-conquest", &changes);
    let [one, several] =
        [1, attackers].map(|times| [(Arm::Infantry, 4 * times), (Arm::Cavalry, times), (Arm::Artillery, times)]);
    let told = |fact: &Fact| match fact {
        Fact::Empire(EmpireFact::Skirmish { skirmish, .. }) => Some(skirmish.clone()),
        _ => None,
    };
    let play = |seed| {
        let fought = fight(&game, [&one, &several], None, &Loaded([&[], &[]], seed));
        let skirmish = fought.facts.iter().find_map(told).unwrap();
        (fought, skirmish)
    };
    (0..20).map(play).collect()
}

#[test]
fn a_skirmish_keeps_its_rules_in_both_sequences_and_either_side_can_win() {
    for sequence in ["alternate", "cards"] {
        let mut wins = [0; 2];
        for (fought, skirmish) in skirmishes(sequence, 1) {
            let standing: Vec<_> = skirmish.pieces.iter().filter(|piece| piece.fell.is_none()).collect();
            let left = [0, 1].map(|side| standing.iter().filter(|piece| piece.side == side).count() as u32);
            assert_eq!((left, fought.verdict.winner()), (fought.left, skirmish.winner.map(|side| SIDES[side])));
            assert!(skirmish.pieces.iter().all(|piece| piece.fell.is_some() == (piece.hits >= 15)));
            let places: Vec<_> = standing.iter().filter_map(|piece| piece.at).collect();
            for (index, a) in places.iter().enumerate() {
                assert!(a.iter().all(|inch| (0..=36).contains(inch)), "{a:?} is off the table");
                assert!(places[..index].iter().all(|b| (a[0] - b[0]).pow(2) + (a[1] - b[1]).pow(2) >= 9), "{places:?}");
            }
            match skirmish.winner {
                Some(side) => assert!(left[1 - side] <= 2 && left[side] > 2, "{skirmish:?}"),
                None => assert!(skirmish.turns == 15 || left.iter().all(|&units| units <= 2), "{skirmish:?}"),
            }
            skirmish.winner.into_iter().for_each(|side| wins[side] += 1);
        }
        assert!(wins.iter().all(|&wins| wins >= 2) && wins[0] + wins[1] >= 15, "{sequence}: {wins:?}");
        let outnumbered = skirmishes(sequence, 2).iter().filter(|(_, skirmish)| skirmish.winner == Some(1)).count();
        assert!(outnumbered >= 17, "{sequence}: twice the units won only {outnumbered} of 20");
    }
}

#[test]
fn a_skirmish_is_drawn_as_it_ended() {
    let (_, skirmish) = skirmishes("cards", 2).remove(0);
    let names = ["Redmarch", "Bluewater"];
    let bytes = draw_skirmish(&skirmish, names, &Theme::stored(None), &[]).unwrap();
    let reader = png::Decoder::new(std::io::Cursor::new(&bytes)).read_info().unwrap();
    assert_eq!(reader.info().size(), (720, 848));
    assert_ne!(
        bytes,
        draw_skirmish(
            &Skirmish { pieces: skirmish.pieces[1..].into(), ..skirmish.clone() },
            names,
            &Theme::stored(None),
            &[]
        )
        .unwrap()
    );
    assert!(skirmish_alt_text(&skirmish, names).contains("Redmarch lost: 2 of 6 left"));
}
