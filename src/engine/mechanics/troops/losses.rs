//! What each force lost on the table. It is asked after the result, and only where some rule uses it.

use super::TroopQuestion;
use crate::engine::mechanics::prelude::*;

/// The most dice that one force's unlisted troops throw. Larger losses go in larger lots.
const MOST_LOTS: u32 = 400;

/// Unreported losses, in percent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Losses {
    /// The losses after a minor victory, for a force that reports none.
    minor: Rates,
    /// The losses after a solid victory, for a force that reports none.
    solid: Rates,
    /// The losses after a massacre, for a force that reports none.
    massacre: Rates,
    /// The percent that each force loses after a draw, if it reports no losses.
    draw: u8,
    /// Unlisted troops roll in lots of so many points, each as one model.
    lot: Figure,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Rates {
    /// The percent that the winner loses.
    winner: u8,
    /// The percent that the loser loses.
    loser: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Task {
    force: ForceId,
    report: DecisionId,
    /// The part of the force that was on the table, in percent.
    engaged: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fortune {
    Won(Margin),
    Drew,
    Lost(Margin),
}

/// A force that has just fought.
pub struct Veteran {
    pub force: ForceId,
    pub battle: BattleId,
    pub fortune: Fortune,
    /// The leader of the side that beat it, or else of the first that it faced.
    pub enemy: Side,
    pub losses: Vec<Tally>,
}

impl Fortune {
    pub fn of(battle: &Battle, side: &Side) -> Self {
        match battle.outcome.and_then(|outcome| outcome.verdict.winner().zip(outcome.verdict.margin())) {
            Some((winner, margin)) if winner == side.realm => Self::Won(margin),
            Some((_, margin)) => Self::Lost(margin),
            None => Self::Drew,
        }
    }
}

impl Veteran {
    pub fn lost(&self) -> bool {
        matches!(self.fortune, Fortune::Lost(_))
    }
}

pub fn veterans(gm: &Gm) -> Vec<Veteran> {
    let mut veterans = Vec::new();
    for battle in &gm.state.battles {
        for side in &battle.sides {
            let fortune = Fortune::of(battle, side);
            let enemies = battle.sides.iter().filter(|other| other.realm != side.realm);
            let Some(enemy) = enemies.min_by_key(|other| Some(other.realm) != battle.winner()) else { continue };
            for force in side.forces().filter(|force| gm.state.world.forces.contains_key(force)) {
                let losses = gm.state.deeds.get(&force).map(|deed| deed.losses.clone()).unwrap_or_default();
                veterans.push(Veteran { force, battle: battle.id, fortune, enemy: enemy.clone(), losses });
            }
        }
    }
    veterans
}

/// A force, less the units that missed this round's battle.
pub fn on_the_table(state: &State, id: ForceId) -> Force {
    let mut force = state.world[id].clone();
    let stragglers = state.battles.iter().flat_map(|battle| &battle.sides).flat_map(|side| &side.stragglers);
    for &(_, unit) in stragglers.filter(|(of, _)| *of == id) {
        force.take(Some(unit), u32::MAX);
    }
    force
}

impl Mechanic for Losses {
    fn spec(&self) -> Spec {
        Spec { requires: &[Feature::FieldBattles], ..Spec::default() }
    }

    fn plan(&self, stage: Stage, gm: &mut Gm) {
        if stage != Stage::Losses {
            return;
        }
        for Veteran { force, battle, fortune, .. } in veterans(gm) {
            let Some(battle) = gm.state.battle(battle) else { continue };
            let whole = &gm.state.world[force];
            let wants = gm.rules.mechanics.gather(|it| it.losses(whole));
            if wants.is_empty() {
                continue;
            }
            let cap = battle.side(force.realm).and_then(|side| side.caps.get(&force));
            let troops = on_the_table(&gm.state, force);
            let missing = whole.fielded() - troops.fielded();
            let engaged = cap.map_or(100, |&cap| share(cap, 100, gm.strength(force).saturating_sub(missing)).min(100));
            let usual = self.unreported(fortune);
            let form = UnitForm { feats: wants.concat(), ..UnitForm::of(&troops, usual * engaged / 100) };
            if form.lines.is_empty() {
                continue;
            }
            let mut choices = vec![Choice::Percent(usual)];
            let tabletop = battle.outcome.is_some_and(|outcome| !outcome.quick);
            let others = (0..=10).map(|tenths| tenths * 10).filter(|&percent| tabletop && percent != usual);
            choices.extend(others.map(Choice::Percent));
            let (subject, form) = (Subject::from(force).at(battle.at), tabletop.then_some(Form::Units(form)));
            let report = gm.ask_with(force.realm, subject, TroopQuestion::Losses, choices, form);
            gm.then(Task { force, report, engaged });
        }
    }
}

impl Hints for Losses {}

impl Losses {
    pub fn unreported(&self, fortune: Fortune) -> u32 {
        let rates = |margin| match margin {
            Margin::Minor => &self.minor,
            Margin::Solid => &self.solid,
            Margin::Massacre => &self.massacre,
        };
        let percent = match fortune {
            Fortune::Won(margin) => rates(margin).winner,
            Fortune::Drew => self.draw,
            Fortune::Lost(margin) => rates(margin).loser,
        };
        percent.min(100).into()
    }
}

impl Task {
    pub fn run(self, gm: &mut Gm) {
        let force = self.force;
        gm.state.deed(force).losses = match gm.choice(self.report) {
            Some(Choice::Units(tallies)) => tallies,
            Some(Choice::Percent(percent)) => by_share(gm, force, percent * self.engaged / 100),
            _ => Vec::new(),
        };
    }
}

/// The same share of every unit.
pub fn by_share(gm: &mut Gm, force: ForceId, percent: u32) -> Vec<Tally> {
    let lines = UnitForm::of(&on_the_table(&gm.state, force), 0).lines;
    // Where units are counted, the share is of the whole force: the types with the largest fractions lose the odd ones.
    let mut odd = Vec::new();
    let counted = gm.rules.mechanics.provides(Feature::CountedUnits);
    if counted {
        odd.extend(lines.iter().filter(|line| line.unit.is_some()).map(|line| (line.most * percent % 100, line.unit)));
        odd.sort_by_key(|&(fraction, _)| Reverse(fraction));
        odd.truncate(rounded(gm, force, odd.iter().map(|(fraction, _)| fraction).sum(), 100) as usize);
    }
    let tallies = lines.into_iter().map(|line| {
        let count = match line.unit {
            Some(_) if counted => line.most * percent / 100 + u32::from(odd.iter().any(|(_, unit)| *unit == line.unit)),
            Some(_) => rounded(gm, force, line.most * percent, 100),
            None => share(line.most, percent, 100),
        };
        Tally { unit: line.unit, count, feats: Vec::new() }
    });
    tallies.collect()
}

/// A fraction is the chance of one more.
pub fn rounded(gm: &mut Gm, subject: impl Into<Subject>, amount: u32, each: u32) -> u32 {
    let over = i64::from(amount % each);
    amount / each + u32::from(over > 0 && gm.throw("loss-fraction", subject, Throw::one(each.into())) <= over)
}

/// How many dice a line of losses throws, and the models or points that each stands for.
pub fn heads(gm: &mut Gm, force: ForceId, tally: &Tally) -> (u32, u32) {
    if tally.unit.is_some() {
        return (tally.count, 1);
    }
    let lot = gm.rules.mechanics.losses.as_ref().map_or(1, |losses| gm.rules.points(losses.lot));
    let lot = lot.max(tally.count.div_ceil(MOST_LOTS)).max(1);
    (rounded(gm, force, tally.count, lot), lot)
}
