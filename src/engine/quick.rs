//! Battles that the bot fights itself, by the `odds` method.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::battle::{Battle, Margin, Verdict};
use super::dice::Throw;
use super::events::Fact;
use super::gm::Gm;
use super::ids::RealmId;
use super::rulebook::Rolled;

pub const MARGIN_TABLE: &str = "odds-margin";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Odds {
    /// One battle in this many is drawn.
    pub draw_one_in: std::num::NonZeroU16,
    /// A winner with this many percent of the largest loser's points, or more, has +1 on the margin.
    pub large_percent: u16,
}

/// The dice of a quick battle, for its sides.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Account {
    /// A 1 is a draw.
    pub draw_roll: i64,
    /// Each side's share of the winning die, in percent, in the order that they lie on it. Empty if totals are secret.
    pub chances: Vec<(RealmId, u64)>,
    /// Unless it was drawn: the winner, where the die fell in percent, and the roll for any open margin.
    pub win: Option<(RealmId, u64, Option<Rolled>)>,
}

pub(super) fn fight(gm: &mut Gm, battle: &Battle) -> Verdict {
    if let Some(verdict) = gm.rules.mechanics.find(|mechanic| mechanic.ruling(gm, battle)) {
        return verdict;
    }
    // A raid has no forces for another method to count.
    if battle.is_on_the_map()
        && let Some(verdict) = gm.rules.mechanics.find(|mechanic| mechanic.fight(gm, battle))
    {
        return verdict;
    }
    let odds = &gm.rules.book.odds;
    // Every side has some chance, and no sum of squares can overflow the die.
    let points: Vec<u64> = battle.sides.iter().map(|side| u64::from(side.total()).clamp(1, 10_000_000)).collect();
    let sum: u64 = points.iter().map(|points| points * points).sum();
    let chances = battle.sides.iter().zip(&points).map(|(side, a)| (side.realm, (a * a * 100 + sum / 2) / sum));
    let draw_roll = gm.throw("odds-draw", battle.at, Throw::one(odds.draw_one_in.get().into()));
    let mut account = Account { draw_roll, chances: chances.collect(), win: None };
    let mut verdict = Verdict::Draw;
    if draw_roll > 1 {
        let face = gm.throw("odds", battle.at, Throw::one(sum)) as u64;
        let mut reach = 0;
        let lands_on = |a: &u64| {
            reach += a * a;
            face <= reach
        };
        let winner = points.iter().position(lands_on).unwrap_or_default();
        let losers = points.iter().enumerate().filter(|&(side, _)| side != winner);
        let rival = losers.map(|(_, &points)| points).max().unwrap_or_default();
        let large = points[winner] * 100 >= rival * u64::from(odds.large_percent);
        let modifier = i32::from(large) - i32::from(points[winner] < rival);
        // A scenario's fixed margin is applied as the battle is settled.
        let roll =
            gm.rules.book.fixed_margin(&battle.scenario).is_none().then(|| gm.roll(MARGIN_TABLE, battle.at, modifier));
        let rolled = Margin::ALL.into_iter().find(|margin| roll.as_ref().is_some_and(|roll| roll.is(margin.id())));
        verdict = Verdict::Won(battle.sides[winner].realm, rolled.unwrap_or_default());
        account.win = Some((battle.sides[winner].realm, (face * 100).div_ceil(sum), roll));
    }
    if gm.rules.hides_totals() {
        account.chances.clear();
        // The margin's modifier follows from the totals too.
        account.win.iter_mut().for_each(|(_, fell, margin)| (*fell, *margin) = (0, None));
    }
    for realm in gm.witnesses(battle) {
        let at = if battle.shows_place_to(realm) { Some(battle.at) } else { gm.in_public(battle.at) };
        gm.tell(realm, Fact::QuickBattle { at: at.filter(|_| battle.has_place()), account: account.clone() });
    }
    verdict
}
