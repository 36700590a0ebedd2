//! A battle's brief: what is at stake, and then what a side needs at the table.

use std::collections::BTreeSet;

use super::text::{bullets, capitalise, count, list, number, stack};
use super::{Voice, reference, settlement_name};
use crate::engine::battle::{Arena, Margin, Stake, Verdict};
use crate::engine::club::{FINALE, Scores};
use crate::engine::forecast::Fate;
use crate::engine::ids::RealmId;
use crate::engine::points::{Source, total};
use crate::engine::view::{BattleView, Brief};
use crate::engine::world::Settlement;

impl Voice<'_> {
    /// "Battle 3: the storming of Oakhurst (L9)".
    pub fn battle_title(&self, battle: &BattleView) -> String {
        let kind = battle.brief.as_ref().and_then(|brief| match brief.stake {
            Stake::Game => Some("brief.field"),
            stake if stake.arena() == Arena::OffTheMap => None,
            Stake::Walls | Stake::Fort => Some("brief.walls"),
            Stake::Approach => Some("brief.approach"),
            Stake::Sally => Some("brief.sally"),
            Stake::Sea => Some("brief.sea"),
            _ => Some("brief.field"),
        });
        let title = match kind.zip(battle.at) {
            Some((kind, at)) => self.phrase(kind, battle.id.0, &[("place", self.place(at))]),
            None if battle.scenario == FINALE => self.scenario_title(battle),
            None => format!("{}{}", self.scenario_title(battle), self.at(battle.at)),
        };
        format!("Battle {}: {title}", battle.id.0)
    }

    /// The brief as it is sent. `rivals` names the other sides, with their players. A club's short brief suits any
    /// game system, and leaves the scenario's rules to the whole one.
    pub fn briefing(&self, battle: &BattleView, rivals: &str) -> String {
        let Some(brief) = &battle.brief else { return self.announcement(battle) };
        let is_short = self.rules.club.short_briefs || brief.guest || brief.stake == Stake::Raid;
        stack([
            format!("### ⚔️ {}", self.battle_title(battle)),
            format!("{}{}", self.situation(battle, brief, rivals), self.guests(battle)),
            self.stakes(battle, brief),
            self.totals(battle, brief),
            if is_short { self.own_lines(battle, brief) } else { self.at_the_table(battle, brief) },
        ])
    }

    /// The whole of it, with how the reader's points are made up. Anyone who does not fight gets the announcement.
    pub fn brief(&self, battle: &BattleView) -> String {
        let Some(brief) = &battle.brief else { return self.announcement(battle) };
        let own = match brief.side {
            _ if brief.guest => String::new(),
            RealmId::NEUTRAL => format!("**The {}**: {}.", self.neutrals(), self.sum(&brief.own)),
            _ if brief.own.is_empty() || matches!(brief.stake, Stake::Sea | Stake::Raid) => String::new(),
            _ => format!("**Your {}**: {}.", self.host(brief), self.sum(&brief.own)),
        };
        stack([
            format!("### ⚔️ Battle {}: {}", battle.id.0, self.fixture(battle)),
            self.stakes(battle, brief),
            self.totals(battle, brief),
            own,
            self.at_the_table(battle, brief),
        ])
    }

    fn situation(&self, battle: &BattleView, brief: &Brief, rivals: &str) -> String {
        let say = |key, site: &str| {
            capitalise(&self.phrase(key, battle.id.0, &[("rivals", rivals.into()), ("site", site.into())]))
        };
        let site = battle.at.filter(|&at| self.view.own_land(at)).and_then(|at| self.view[at].standing());
        let is_defending = battle.sides[0] == brief.side;
        match site {
            _ if battle.sides.len() > 2 => format!("You play {rivals}. It is every side for itself."),
            _ if brief.side == RealmId::NEUTRAL => format!("You command the {}, against {rivals}.", self.neutrals()),
            _ if brief.guest => {
                format!("You play for {}, against {rivals}.", self.side(brief.side))
            }
            _ if brief.stake.arena() == Arena::OffTheMap || brief.stake == Stake::Sally => say("brief.meet", ""),
            Some(site) if is_defending && matches!(brief.stake, Stake::Walls | Stake::Fort) => {
                let is_captured = site == Settlement::Capital && battle.at != self.view.capital;
                say("brief.besieged", settlement_name(if is_captured { Settlement::City } else { site }))
            }
            _ if is_defending => say("brief.defend", ""),
            _ => say("brief.attack", ""),
        }
    }

    /// What a win and a defeat would bring, the graver first.
    fn stakes(&self, battle: &BattleView, brief: &Brief) -> String {
        if battle.scenario == FINALE && self.rules.club.league {
            let Scores { won, finale, .. } = self.rules.club.scores;
            return format!("**Win:** everyone on your side scores {} more.", u16::from(won) + u16::from(finale));
        } else if brief.guest || brief.side == RealmId::NEUTRAL {
            return String::new();
        }
        if brief.stake == Stake::Raid && battle.sides.len() > 2 {
            let prize = self.upshot(battle, Verdict::Won(brief.side, Margin::Minor));
            return format!("**Win:** {prize}\n**Lose:** the winner does, and it may be yours.");
        }
        let rivals = battle.sides.iter().filter(|&&side| side != brief.side);
        let mut winners: Vec<_> = std::iter::once(&brief.side).chain(rivals).copied().collect();
        winners.sort_by_key(|&winner| brief.fates.iter().all(|fate| fate.0 != winner));
        let upshot = |winner| {
            let verdict = Verdict::Won(winner, Margin::Minor);
            format!("{}{}", self.upshot(battle, verdict), self.own_extras(battle, verdict))
        };
        let defeats: BTreeSet<_> = winners.iter().filter(|&&it| it != brief.side).map(|&it| upshot(it)).collect();
        if defeats == BTreeSet::from([upshot(brief.side)]) {
            return format!("**Win or lose:** {}", upshot(brief.side));
        }
        let line = |winner| match defeats.len() {
            _ if winner == brief.side => format!("**Win:** {}", upshot(winner)),
            1 => format!("**Lose:** {}", upshot(winner)),
            _ => format!("**If {} wins:** {}", self.side(winner), upshot(winner)),
        };
        let mut said = BTreeSet::new();
        stack(winners.iter().map(|&winner| line(winner)).filter(|line| said.insert(line.clone())))
    }

    /// " **Your realm falls.**", or nothing where a result decides nothing so grave.
    pub(super) fn fates(&self, brief: &Brief, verdict: Verdict) -> String {
        let Some(winner) = verdict.winner() else { return String::new() };
        let fates = brief.fates.iter().filter(|fate| fate.0 == winner).map(|&(_, fate)| match fate {
            Fate::Falls(realm) if self.is_reader(realm) && self.rules.club.second_chance => {
                "Your realm falls, and you start again elsewhere.".into()
            }
            Fate::Falls(realm) if self.is_reader(realm) => "Your realm falls, and you are out of the campaign.".into(),
            Fate::Falls(realm) => format!("{} falls.", self.realm(realm)),
            Fate::FallsAfter(turn) if winner == brief.side => {
                format!("Hold the capital to the end of turn {turn}, and its realm falls.")
            }
            Fate::FallsAfter(turn) => format!("Retake your capital by the end of turn {turn}, or your realm falls."),
            Fate::WinsCampaign if self.is_reader(winner) => "You win the campaign.".into(),
            Fate::WinsCampaign => format!("{} wins the campaign.", self.realm(winner)),
        });
        fates.map(|fate: String| format!(" **{fate}**")).collect()
    }

    /// "You have **1,400 points** behind the walls, against **1,250**."
    fn totals(&self, battle: &BattleView, brief: &Brief) -> String {
        let own = total(&brief.own);
        let others = battle.sides.iter().zip(&brief.armies).filter(|(side, _)| **side != brief.side);
        let others: Vec<_> = others.map(|(&side, &(points, _))| (side, points)).collect();
        let size = if brief.stake == Stake::Sea { count(own as usize, "warship") } else { self.size(own) };
        if others.iter().all(|&(_, points)| points == Some(own)) {
            return format!("Each side has **{size}**.");
        }
        let theirs = others.iter().map(|&(side, points)| match points {
            None => "an army of unknown strength".into(),
            Some(points) if others.len() > 1 => format!("{} **{}**", self.whose(side), number(points)),
            Some(points) => format!("**{}**", number(points)),
        });
        let note = brief.own.iter().find_map(|part| match part.source {
            Source::Capped(full) => Some(format!(" of your {}", number(full))),
            Source::Underdog => Some(format!(" (with {} extra, as you trail)", number(part.points))),
            _ => None,
        });
        let walls = matches!(brief.stake, Stake::Walls | Stake::Fort) && battle.sides[0] == brief.side;
        let (who, walls) =
            (if brief.guest { "Your side fields" } else { "You field" }, if walls { " behind the walls" } else { "" });
        format!("{who} **{size}**{}{walls}, against {}.", note.unwrap_or_default(), list(theirs, "and"))
    }

    /// The scenario, and all that the campaign adds to it.
    fn at_the_table(&self, battle: &BattleView, brief: &Brief) -> String {
        let summary = self.scenario(battle).map(|scenario| reference::expand(self.rules, &scenario.summary));
        let role = if battle.sides[0] == brief.side { "defender" } else { "attacker" };
        let sides = battle.sides.iter().zip(&brief.armies).filter(|(_, (_, effects))| !effects.is_empty());
        let sides = sides.map(|(&side, (_, effects))| {
            let name = if side == brief.side { "Your side".into() } else { self.realm(side) };
            format!("{name}: {}", effects.iter().map(|effect| self.effect(effect)).collect::<Vec<_>>().join(" "))
        });
        let units = brief.forces.iter().flat_map(|&force| self.reserve(force).into_iter().chain(self.reminders(force)));
        stack([
            format!("**{}**, with you as the {role}. {}", self.scenario_title(battle), summary.unwrap_or_default()),
            stack(brief.effects.iter().map(|effect| self.effect(effect))),
            bullets(sides.chain(units)),
            self.objectives(battle, brief).unwrap_or_default(),
        ])
    }
}
