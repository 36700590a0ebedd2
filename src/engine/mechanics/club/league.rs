//! Keeping it a contest: standings that count games, a bonus for the last two, and a cap on a lead.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FINALE, Noticeboard, Seating};
use crate::engine::battle::Battle;
use crate::engine::dice::Subject;
use crate::engine::gm::Gm;
use crate::engine::ids::RealmId;
use crate::engine::mechanics::{Feature, Hints, Mechanic};
use crate::engine::points::{Contribution, Source, share};
use crate::engine::rulebook::{Fog, Rules};
use crate::engine::state::{Stage, State};
use crate::engine::victory;

const UNDERDOGS: usize = 2;

/// One player's games on the table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GameRecord {
    pub played: u32,
    pub won: u32,
    pub won_finale: bool,
    /// How often they were the odd one out, and how often they have met each other player.
    pub odd: u32,
    pub met: BTreeMap<RealmId, u32>,
}

pub struct League;

impl Mechanic for League {
    fn plan(&self, stage: Stage, gm: &mut Gm) {
        match stage {
            Stage::Orders => name_underdogs(gm),
            Stage::Losses => record_games(gm),
            _ => {}
        }
    }

    fn score(&self, rules: &Rules, state: &State, realm: RealmId) -> u32 {
        state.club.board.score(rules, realm)
    }
}

impl Hints for League {}

impl Noticeboard {
    /// What a realm's games add to its score.
    pub fn score(&self, rules: &Rules, realm: RealmId) -> u32 {
        let (scores, record) = (rules.club.scores, self.records.get(&realm).filter(|_| rules.club.league));
        let worth =
            |it: &GameRecord| [(it.played, scores.played), (it.won, scores.won), (it.won_finale.into(), scores.finale)];
        record.map(worth).into_iter().flatten().map(|(times, each)| times * u32::from(each)).sum()
    }
}

impl Seating {
    /// Each realm whose player is at the table, with the side that they play on.
    pub fn players(&self, battle: &Battle) -> Vec<(RealmId, RealmId)> {
        let own = battle.players().into_iter().filter(|realm| !self.replaced.contains(realm));
        let own = own.filter_map(|realm| Some((realm, battle.played_by(realm)?.realm)));
        own.chain(self.guests.iter().map(|(&guest, &side)| (guest, side))).collect()
    }
}

/// A quick battle is nobody's game, and a forfeit is only its winner's.
fn record_games(gm: &mut Gm) {
    let board = &mut gm.state.club.board;
    for battle in gm.state.battles.iter().filter(|battle| battle.outcome.is_some_and(|outcome| !outcome.quick)) {
        let table = board.tables.get(&battle.id).cloned().unwrap_or_default();
        let players = table.players(battle);
        for &(realm, side) in players.iter().filter(|&&(_, side)| Some(side) != table.forfeit) {
            let (record, won) = (board.records.entry(realm).or_default(), battle.winner() == Some(side));
            record.played += 1;
            record.won += u32::from(won);
            record.won_finale |= won && battle.scenario == FINALE;
            players
                .iter()
                .filter(|other| other.1 != side)
                .for_each(|other| *record.met.entry(other.0).or_default() += 1);
        }
    }
}

/// The living realms, best first, with a die for ties. Under blind fog land is secret, so only games count.
pub(super) fn table(gm: &mut Gm) -> Vec<(RealmId, u32)> {
    let (rules, state) = (gm.rules, &gm.state);
    let lands = if rules.fog == Fog::Blind { &[] } else { &state.world.lands[..] };
    let scored = |realm| (realm, victory::score(rules, state, realm, lands));
    let mut rest: Vec<_> = state.world.living().into_iter().map(scored).collect();
    let mut ranked = Vec::new();
    while let Some(best) =
        gm.least("standings", Subject::default(), rest.iter().map(|&it| (it, std::cmp::Reverse(it.1))))
    {
        rest.retain(|&other| other != best);
        ranked.push(best);
    }
    ranked
}

/// Nobody who is level with the leader is an underdog, and nor is anyone who is away.
pub(super) fn name_underdogs(gm: &mut Gm) {
    gm.state.club.board.underdogs.clear();
    if gm.rules.club.underdog > 0 && gm.state.turn > 1 {
        let mut ranked = table(gm);
        ranked.retain(|(realm, _)| !gm.state.club.absent.contains(realm));
        let behind = ranked.iter().rev().take(UNDERDOGS).filter(|last| last.1 < ranked[0].1);
        gm.state.club.board.underdogs = behind.map(|last| last.0).collect();
    }
}

/// Evens up a battle that is to be played on the table. The bonus is good for one.
pub(super) fn handicap(rules: &Rules, board: &mut Noticeboard, battle: &mut Battle) {
    let round = |points: u32| {
        if rules.mechanics.provides(Feature::CountedUnits) { points.max(1) } else { (points / 50 * 50).max(50) }
    };
    for side in battle.sides.iter_mut().filter(|side| board.underdogs.remove(&side.realm)) {
        let points = round(share(rules.banner_points, rules.club.underdog.into(), 100));
        side.points.push(Contribution { points, source: Source::Underdog });
    }
    // A capped total would tell its owner the opponent's.
    let capped = rules.club.lead_cap > 0 && !rules.hides_totals();
    let smallest = battle.sides.iter().map(|side| side.total()).min().filter(|_| capped);
    let Some(smallest) = smallest.filter(|&points| points > 0) else { return };
    let most = smallest.saturating_add(share(smallest, rules.club.lead_cap.into(), 100));
    for side in battle.sides.iter_mut().filter(|side| side.total() > most) {
        side.points = vec![Contribution { points: most, source: Source::Capped(side.total()) }];
    }
}
