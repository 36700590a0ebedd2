//! Keyed dice: fixed for good, and fair.

use std::collections::BTreeSet;

use warcouncil::internals::engine::dice::{Dice, Key, Secret, Subject, Throw};
use warcouncil::internals::engine::ids::{ForceId, RealmId, TerritoryId};

use crate::games::series::{games, play};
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
    for (typed, read) in [("d6", "d6"), ("1D6", "d6"), (" 2d6 + 1 ", "2d6+1"), ("100d3-2", "100d3-2")] {
        assert_eq!(typed.parse::<Throw>().unwrap().to_string(), read);
    }
    for typed in ["", "6", "d", "d0", "0d6", "101d6", "d6+", "d6+1+1", "d6+99999", "-d6", "d99999999999999999999"] {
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
