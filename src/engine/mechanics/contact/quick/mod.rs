//! Quick battles between counted units or ships. Each gives a winner, a margin, the losses and an account.

mod bout;
mod skirmish;

use std::num::NonZeroU8;

pub use self::bout::{Bout, Method, Round};
#[cfg(feature = "internals")]
pub use self::bout::{pool_dice, pool_losses};
pub use self::skirmish::{Piece, Skirmish, Skirmishes};
use crate::engine::battle::Verdict;
use crate::engine::mechanics::prelude::*;
use crate::engine::mechanics::troops::units::Arm;
use crate::engine::mechanics::vocabulary::{Edict, EmpireFact, EmpireNote, decreed, edicts, notes};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct QuickBattles {
    /// Where none is named, it is `odds`. It takes `dice-pool`.
    land: Option<Method>,
    /// How a battle at sea is fought. Where none is named, it is `odds`.
    sea: Option<Method>,
    /// The loss, in percent, at which an attacker on land gives up, unless it has set its own.
    land_limit: u8,
    /// The loss, in percent, at which a side at sea gives up, unless it has set its own.
    sea_limit: u8,
    /// The loser's loss, in percent, from which a victory is solid.
    solid: u8,
    /// The loser's loss, in percent, from which a victory is a massacre.
    massacre: u8,
    /// The numbers for `dice-pool`.
    pool: Pool,
    /// `naval-margin` sinks two ships on a difference over this.
    heavy_over: u8,
    /// Whether a tie in `naval-double` costs each side a ship, rather than being thrown again.
    #[serde(default)]
    ties_sink: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Pool {
    /// The most dice of the defender, and of the attacker.
    dice: [NonZeroU8; 2],
    /// What a unit counts as in the field. Survivors round up.
    elements: NonZeroU8,
    /// How many elements a unit counts as in a battle for a fort.
    fort_elements: NonZeroU8,
    /// The elements that each lost pair of dice costs.
    hits: NonZeroU8,
}

/// Each side's losses in a quick battle: a count of one arm, or of any arm.
type Fallen = Vec<Vec<(Option<Arm>, u32)>>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Ledger {
    /// Until the losses are taken.
    pub fallen: BTreeMap<BattleId, Fallen>,
    limits: BTreeMap<RealmId, u32>,
}

impl Mechanic for QuickBattles {
    fn spec(&self) -> Spec {
        Spec {
            needs: &[MechanicId::Units],
            fault: self
                .land
                .filter(|&method| method != Method::DicePool)
                .map(|_| "has a `land` that is `dice-pool`, or none for `odds`".into()),
            decree_verbs: &["press"],
            ..Spec::default()
        }
    }

    fn decrees(&self, _: &Rules, view: &View) -> Vec<Decree> {
        let set =
            notes(view).find_map(|note| if let EmpireNote::Press(percent) = *note { Some(percent) } else { None });
        let others = BTreeSet::from([25, self.land_limit.into(), 100])
            .into_iter()
            .filter(|&percent| percent != set.unwrap_or(self.land_limit.into()));
        others.map(|percent| Edict::Press { percent }.into()).collect()
    }

    fn objection(&self, _: &Rules, _: &View, sheet: &Sheet) -> Option<Objection> {
        edicts(sheet).filter(|edict| matches!(edict, Edict::Press { .. })).find_map(|edict| edict.within(1, 100))
    }

    fn plan(&self, stage: Stage, gm: &mut Gm) {
        for (realm, edict) in decreed(gm, stage) {
            if let Edict::Press { percent } = edict {
                gm.state.mechanics.empire.quick.limits.insert(realm, percent);
            }
        }
    }

    /// With three sides or more, the defender meets each attacker in turn, and whoever wins meets the next.
    fn fight(&self, gm: &mut Gm, battle: &Battle) -> Option<Verdict> {
        let at_sea = battle.stake == Stake::Sea;
        let method = if at_sea { self.sea } else { self.land }?;
        let (mut lost, mut holder, mut drawn) = (vec![0; battle.sides.len()], 0, false);
        for challenger in 1..battle.sides.len() {
            let pair = [holder, challenger];
            let units = pair.map(|side| battle.sides[side].total().saturating_sub(lost[side]));
            let bout = self.bout(gm, battle, method, pair.map(|side| &battle.sides[side]), units);
            pair.into_iter().zip(bout.lost).for_each(|(side, count)| lost[side] += count);
            (holder, drawn) = (pair[bout.winner.unwrap_or(0)], bout.winner.is_none());
            report(gm, battle, &EmpireFact::Bout { at: battle.at, bout });
        }
        // Where only some arms fought, only they fall. Ships lost beyond the warships are transports.
        let assault = battle.stake == Stake::Fort && gm.rules.fought_at_once(battle);
        let arms = |(index, (side, &count)): (usize, (&Side, &u32))| match at_sea {
            true => vec![(Some(Arm::Warship), count), (Some(Arm::Transport), count.saturating_sub(side.total()))],
            false => vec![((assault && index > 0).then_some(Arm::Infantry), count)],
        };
        let fallen = battle.sides.iter().zip(&lost).enumerate().map(arms).collect();
        gm.state.mechanics.empire.quick.fallen.insert(battle.id, fallen);
        Some(if drawn { Verdict::Draw } else { self.verdict(battle, holder, &lost) })
    }

    fn reveal(&self, _: &Rules, state: &State, realm: RealmId, notes: &mut Vec<Note>) {
        notes.extend(state.mechanics.empire.quick.limits.get(&realm).map(|&percent| EmpireNote::Press(percent).into()));
    }
}

impl Hints for QuickBattles {}

impl QuickBattles {
    /// The margin follows from the share that the losers lost.
    fn verdict(&self, battle: &Battle, winner: usize, lost: &[u32]) -> Verdict {
        let losers = battle.sides.iter().zip(lost).enumerate().filter(|&(side, _)| side != winner);
        let (had, lost) = losers.fold((0, 0), |(had, sum), (_, (side, lost))| (had + side.total(), sum + lost));
        let reached = |percent: u8| lost * 100 >= had * u32::from(percent);
        Verdict::Won(
            battle.sides[winner].realm,
            Margin::ALL[usize::from(reached(self.solid)) + usize::from(reached(self.massacre))],
        )
    }
}

/// The subject that keys a side's dice. It names the side's leading force, so that two battles in one territory never
/// share a roll.
fn thrower(battle: &Battle, side: &Side) -> Subject {
    let whose = side.force.map_or_else(
        || Subject { realm: Some(side.realm).filter(|&it| it != RealmId::NEUTRAL), ..Subject::default() },
        Subject::from,
    );
    whose.at(battle.at)
}

fn report(gm: &mut Gm, battle: &Battle, fact: &EmpireFact) {
    gm.witnesses(battle).into_iter().for_each(|realm| gm.tell(realm, fact.clone()));
}
