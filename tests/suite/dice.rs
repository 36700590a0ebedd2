//! Keyed dice: fixed for good, and fair.

use std::collections::BTreeSet;

use warcouncil::internals::engine::dice::{Dice, Key, Secret, Subject, Throw};
use warcouncil::internals::engine::free_roll::{FreeRoll, Unrollable};
use warcouncil::internals::engine::ids::{ForceId, RealmId, TerritoryId};
use warcouncil::internals::engine::rulebook::Rulebook;
use warcouncil::internals::present::{self, plain};

use crate::games::series::{Whim, games, play};
use crate::games::step;

fn key(turn: u32, purpose: &str, subject: impl Into<Subject>, count: u32) -> Key {
    Key { turn, purpose: purpose.into(), subject: subject.into(), count }
}

fn secret() -> Secret {
    Secret(std::array::from_fn(|index| index as u8))
}

/// The values come from the Python program in docs/dice.md. If they change, old campaigns no longer verify.
#[test]
fn rolls_have_their_known_values() {
    let force = |id: &str| Subject::from(id.parse::<ForceId>().unwrap());
    let roll = |key: Key, throw: &str| secret().faces(&key, throw.parse().unwrap());
    assert_eq!(secret().fingerprint(), "630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd");
    assert_eq!(roll(key(3, "route", force("1b2"), 0), "d6"), [1]);
    assert_eq!(roll(key(3, "scout-lowland", force("0b1").at(TerritoryId(17)), 0), "2d6"), [6, 6]);
    assert_eq!(roll(key(12, "odds", TerritoryId(40), 0), "d36250000"), [33093778]);
    assert_eq!(roll(key(1, "weakest", RealmId(2), 4), "12d20"), [15, 16, 9, 5, 8, 2, 5, 17, 6, 8, 11, 9]);
    // Half of all draws are thrown away for a die of this size.
    let faces = [1410275251407645299, 5291061102583965980, 423082470934118571];
    assert_eq!(roll(key(1, "long", Subject::default(), 0), "3d9223372036854775809"), faces);
}

/// Two rolls whose keys differ in one part fall on the 36 pairs of faces evenly, so each is fair and tells nothing of
/// the other.
#[test]
fn rolls_are_fair_and_independent() {
    const EACH: u32 = 50;
    // Chi-squared with 35 degrees of freedom passes this once in a thousand times.
    const LIMIT: u32 = 67;
    let d6 = |secret: Secret, key: Key| secret.faces(&key, Throw::D6)[0];
    let base = |turn| key(turn, "route", RealmId(0), 0);
    let seconds: [(&str, &dyn Fn(u32) -> u64); 6] = [
        ("die", &|turn| secret().faces(&base(turn), Throw { dice: 2, ..Throw::D6 })[1]),
        ("turn", &|turn| d6(secret(), base(turn + 1))),
        ("purpose", &|turn| d6(secret(), key(turn, "swap", RealmId(0), 0))),
        ("subject", &|turn| d6(secret(), key(turn, "route", TerritoryId(0), 0))),
        ("count", &|turn| d6(secret(), key(turn, "route", RealmId(0), 1))),
        ("secret", &|turn| d6(secret().derive("free"), base(turn))),
    ];
    for (part, second) in seconds {
        let mut pairs = [0_u32; 36];
        for turn in (0..36 * EACH).map(|n| n * 2) {
            pairs[((d6(secret(), base(turn)) - 1) * 6 + second(turn) - 1) as usize] += 1;
        }
        let chi_squared = pairs.iter().map(|seen| seen.abs_diff(EACH).pow(2)).sum::<u32>() / EACH;
        assert!(chi_squared < LIMIT, "another {part}: {pairs:?}");
    }
}

#[test]
fn every_roll_of_a_game_has_its_own_key_and_follows_from_the_secret() {
    for game in games("dice", 3, 10) {
        let mut keys = BTreeSet::new();
        play(game, |game, inputs| {
            for roll in inputs.first().into_iter().flat_map(|input| step(game, game.state.clone(), input).rolls) {
                assert_eq!(game.secret.faces(&roll.key, roll.throw), roll.faces);
                assert!(keys.insert(roll.key.clone()), "{roll:?} reuses a key");
            }
        });
        assert!(!keys.is_empty());
    }
}

#[test]
fn dice_are_read_as_people_write_them() {
    for (typed, read) in [("d6", "d6"), ("1D6", "d6"), (" 2d6 + 1 ", "2d6+1"), ("100d3-2", "100d3-2"), ("d%", "d100")] {
        assert_eq!(typed.parse::<Throw>().unwrap().to_string(), read);
    }
    for typed in
        ["", "6", "d", "d0", "0d6", "101d6", "d6+", "d6+1+1", "d6+99999", "-d6", "3 2d6", "d99999999999999999999"]
    {
        assert!(typed.parse::<Throw>().unwrap_err().contains("2d6+1"), "{typed}");
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_d66_is_two_d6_read_as_tens_and_units() {
    let shown = crate::play::play(&format!("server club red\n{}", "red: /roll d66\n".repeat(12)), None).await;
    let rolls: Vec<_> = shown.lines().filter_map(|line| Some(line.split_once("🎲 d66: ")?.1)).collect();
    assert_eq!(rolls.len(), 12);
    assert!(rolls.iter().all(|roll| roll.len() == 2 && roll.chars().all(|face| ('1'..='6').contains(&face))));
}

/// Shows 1, 2, 3 and so on, afresh for each part of a sum.
struct Counting;

impl Dice for Counting {
    fn faces(&self, _: &Key, throw: Throw) -> Vec<u64> {
        (0..u64::from(throw.dice)).map(|die| die % throw.sides + 1).collect()
    }
}

#[test]
fn a_free_roll_says_what_it_understood() {
    for (typed, said) in [
        ("d6", "d6: 1"),
        ("roll 2 d6 + 1", "2d6+1: 4 (rolled 1, 2)"),
        ("d%", "d100: 1"),
        ("d6+d3", "d6+d3: 2 (rolled 1, 1)"),
        ("3d6 minus d3", "3d6-d3: 5 (rolled 1, 2, 3, 1)"),
        ("3+2d6", "3+2d6: 6 (rolled 1, 2)"),
        ("4d6kh3", "4d6kh3: 9 (rolled 1 dropped, 2, 3, 4)"),
        ("4d6 drop lowest", "4d6kh3: 9 (rolled 1 dropped, 2, 3, 4)"),
        ("3d6dh1", "3d6kl2: 3 (rolled 1, 2, 3 dropped)"),
        ("2D6x10", "2d6×10: 30 (rolled 1, 2)"),
        ("2d6 * 100 + 50", "2d6×100+50: 350 (rolled 1, 2)"),
        ("5d6 4+", "5d6 4+: 2 of 5 dice (rolled 1, 2, 3, 4, 5; 15 in all)"),
        ("5d6>=4 to hit", "5d6 4+ “to hit”: 2 of 5 dice (rolled 1, 2, 3, 4, 5; 15 in all)"),
        ("2d6 7+", "2d6 7+: 3, a fail (rolled 1, 2)"),
        ("d20+5 6+", "d20+5 6+: 6, a pass (rolled 1)"),
        ("2 2d6", "2d6, 2 times:\n- 3 (rolled 1, 2)\n- 3 (rolled 1, 2)"),
        ("2d66+1", "2d66+1: 47 (rolled 12, 34)"),
        ("2d6 charge", "2d6 “charge”: 3 (rolled 1, 2)"),
        ("Storm the keep: d6", "d6 “Storm the keep”: 1"),
        ("d6 keep", "d6 “keep”: 1"),
    ] {
        let roll: FreeRoll = typed.parse().unwrap_or_else(|why| panic!("{typed}: {why:?}"));
        assert_eq!(plain(&present::dice::thrown(&roll, &roll.throw(&Counting))), said);
    }
}

#[test]
fn a_free_roll_throws_no_word_away() {
    let fault = |typed: &str| typed.parse::<FreeRoll>().unwrap_err();
    for typed in ["2d6 reroll 1s", "2d6 and d3", "2d6 3", "d6!", "2d6/2", "2d6+", "4d6kh9", "2d6 charge +1", "1.5 d6"] {
        assert!(matches!(fault(typed), Unrollable::Unknown(_)), "{typed}");
    }
    for typed in ["101d6", "0d6", "d0", "d1000001", "60d6+60d6", "11 10d6", "999 2d6"] {
        assert_eq!(fault(typed), Unrollable::TooMany, "{typed}");
    }
    assert_eq!([fault("omens"), fault("10d6+1 4+")], [Unrollable::NoDice, Unrollable::TargetOfSum]);
    assert!(present::dice::unrollable(&fault("3x2d6"), &Default::default()).ends_with("`3 2d6` or `2d6×3`."));
}

#[test]
fn any_free_roll_that_is_read_can_be_thrown_and_reads_back_as_it_is_shown() {
    let pieces =
        "d6|2d6|d|d%|d66|d1000000|100|0|3|65535|99999999999999999999|+|-|x|×|kh|kl|dl|>=|>|4+|charge|é|İ|🎲| | | ";
    let (pieces, whim, mut read) = (Vec::from_iter(pieces.split('|')), &mut Whim::new("free rolls"), 0);
    for _ in 0..6000 {
        let typed: String = (0..=whim.below(6)).map(|_| whim.pick(&pieces).unwrap()).collect();
        let Ok(roll) = typed.parse::<FreeRoll>() else { continue };
        assert_eq!(roll.throw(&Counting).len(), usize::from(roll.times));
        assert_eq!(roll.to_string().parse(), Ok(FreeRoll { label: String::new(), ..roll }), "{typed}");
        read += 1;
    }
    assert!(read >= 300, "only {read} were read");
}

#[test]
fn a_d66_table_is_rolled_as_tens_and_units() {
    let table = |rows: &str| {
        let rows = rows.split(' ').map(|row| row.replace('-', ", max = "));
        let rows: Vec<_> =
            rows.enumerate().map(|(n, row)| format!("{{ min = {row}, outcome = 'r{n}', text = 'r' }}")).collect();
        let text = format!("extends = 'banners'\n[tables.injury]\ndice = 'd66'\nrows = [{}]", rows.join(", "));
        Rulebook::parse(&text).map(|book| book.tables["injury"].clone())
    };
    for rows in ["11-16 21-66", "11-20 21-66", "11-16 17-66"] {
        let (table, mut faces) = (table(rows).unwrap(), [3, 5].into_iter());
        assert_eq!(table.roll(|throw| faces.next().filter(|_| throw == Throw::D6).unwrap()), 35);
        assert_eq!((table.chance("r0"), table.throws(35)), ((1, 6), vec![3, 5]));
    }
    assert!(table("11-16 22-66").is_err_and(|why| why.contains("upward from 21")));
    assert!(table("11-15 21-66").is_err_and(|why| why.contains("upward from 16")));
    assert_eq!(table("1-33 34-66").unwrap().roll(|throw| throw.sides as i64), 66);
}
