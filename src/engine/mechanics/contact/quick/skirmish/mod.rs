//! A horse-and-musket game on a small table, which the bot plays out for both sides.

mod table;

use std::num::NonZeroU8;

use self::table::Battlefield;
use super::{report, thrower};
use crate::engine::battle::Verdict;
use crate::engine::mechanics::prelude::*;
use crate::engine::mechanics::troops::units::{self, Arm, count_arm};
use crate::engine::mechanics::vocabulary::EmpireFact;

const ARMS: [Arm; 3] = [Arm::Infantry, Arm::Cavalry, Arm::Artillery];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Skirmishes {
    /// Whether each side acts whole in its turn, or as its cards come up, three to a side.
    sequence: Sequence,
    /// The table's side, in inches. It takes 18 to 144.
    table: u8,
    /// A unit is removed at so many hits.
    hits: NonZeroU8,
    /// So many turns make a draw.
    turns: u8,
    /// A side loses with one part in so many of its units left, or fewer.
    breaks_at_one_in: NonZeroU8,
    /// How far cavalry falls back from a target that stands.
    rebound: u8,
    /// Infantry charges with so many times its target's strength.
    charge_odds: u8,
    /// How infantry moves and fights.
    infantry: Profile,
    /// How cavalry moves and fights.
    cavalry: Profile,
    /// How artillery moves and fights.
    artillery: Profile,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Sequence {
    Alternate,
    Cards,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Profile {
    /// How far it moves or charges, in inches.
    moves: u8,
    /// Without one, it only charges.
    range: Option<u8>,
    /// What it rolls for the hits that it does.
    hits: Throw,
    /// How many of it the standard force has.
    standard: u8,
}

/// How a skirmish went, and the table as it ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Skirmish {
    /// The defender first, in this and every pair. Its baseline is at 0.
    pub sides: [RealmId; 2],
    pub table: u8,
    /// The hits that remove a unit.
    pub hits: u32,
    pub turns: u32,
    pub pieces: Vec<Piece>,
    /// The dice that each side threw to hit, and the hits that they did.
    pub dice: [(u32, u32); 2],
    pub winner: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Piece {
    pub side: usize,
    pub arm: Arm,
    /// In inches, or `None` in reserve. One that was removed stays where it fell.
    pub at: Option<[i32; 2]>,
    pub facing: [i32; 2],
    pub hits: u32,
    /// The turn on which it was removed, by which arm, and the die that did it.
    pub fell: Option<(u32, Arm, i64)>,
}

impl Mechanic for Skirmishes {
    fn spec(&self) -> Spec {
        Spec {
            requires: &[Feature::FieldBattles],
            fault: (!(18..=144).contains(&self.table)).then(|| "has a `table` of 18 to 144 inches".into()),
            ..Spec::default()
        }
    }

    /// Plays out a battle in the field between two sides, and leaves any other to another method.
    fn fight(&self, gm: &mut Gm, battle: &Battle) -> Option<Verdict> {
        let [defender, attacker] = &battle.sides[..] else { return None };
        if battle.stake.arena() != Arena::Field {
            return None;
        }
        let sides = [defender, attacker];
        let forces = sides.map(|side| self.muster(gm, side));
        let mut table = Battlefield::new(self, forces, sides.map(|side| thrower(battle, side)));
        let (turns, winner) = self.play(gm, &mut table);
        let fell = |side, arm| {
            table.pieces.iter().filter(|it| it.side == side && it.arm == arm && it.fell.is_some()).count() as u32
        };
        let lost = [0, 1].map(|side| ARMS.map(|arm| (Some(arm), fell(side, arm))));
        if gm.rules.mechanics.units.is_some() {
            gm.state.mechanics.empire.quick.fallen.insert(battle.id, lost.map(Vec::from).into());
        }
        let verdict = winner.map_or(Verdict::Draw, |winner| match &gm.rules.mechanics.quick_battles {
            Some(quick) => quick.verdict(battle, winner, &lost.map(|arms| arms.iter().map(|(_, count)| count).sum())),
            None => Verdict::Won(sides[winner].realm, Margin::Solid),
        });
        let (sides, hits) = (sides.map(|side| side.realm), self.hits.get().into());
        let skirmish =
            Skirmish { sides, table: self.table, hits, turns, pieces: table.pieces, dice: table.dice, winner };
        report(gm, battle, &EmpireFact::Skirmish { at: battle.at, skirmish });
        Some(verdict)
    }
}

impl Hints for Skirmishes {}

impl Skirmishes {
    fn profile(&self, arm: Arm) -> &Profile {
        match arm {
            Arm::Cavalry => &self.cavalry,
            Arm::Artillery => &self.artillery,
            _ => &self.infantry,
        }
    }

    /// How many of each arm a side brings: the units that it has, or where armies are points the standard force.
    fn muster(&self, gm: &Gm, side: &Side) -> [u32; 3] {
        if gm.rules.mechanics.units.is_none() {
            return ARMS.map(|arm| self.profile(arm).standard.into());
        }
        let mut counts =
            ARMS.map(|arm| side.forces().map(|force| count_arm(gm.rules, &gm.state.world[force], arm)).sum::<u32>());
        counts[0] += units::garrison_in(side);
        let reserve = counts.iter().sum::<u32>().saturating_sub(side.total());
        counts[0] = counts[0].saturating_sub(reserve);
        counts
    }

    /// The turns played, and the winner.
    fn play(&self, gm: &mut Gm, table: &mut Battlefield) -> (u32, Option<usize>) {
        for turn in 1..=u32::from(self.turns) {
            table.turn = turn;
            table.close_combat(gm);
            // Each side has three cards, or one go in which it does everything. The attacker goes first.
            let mut deck = if self.sequence == Sequence::Cards { vec![0, 0, 0, 1, 1, 1] } else { vec![1, 0] };
            while table.broken() == [false; 2] && !deck.is_empty() {
                if self.sequence == Sequence::Alternate {
                    table.take_turn(gm, deck.remove(0));
                    continue;
                }
                let cards: Vec<_> = (0..deck.len()).collect();
                let side = deck.remove(gm.pick("skirmish-card", table.throwers[0], &cards).unwrap_or(0));
                table.play_card(gm, side, 3 - deck.iter().filter(|&&card| card == side).count());
            }
            match table.broken() {
                [false, false] => {}
                [true, true] => return (turn, None),
                [defender, _] => return (turn, Some(usize::from(defender))),
            }
        }
        (self.turns.into(), None)
    }
}
