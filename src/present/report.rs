//! A realm's news as a game master would give it: the gravest first, like things gathered in one line, and no dice.
//! The log keeps each event whole.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Voice;
use super::text::{capitalise, count, list, number};
use crate::engine::battle::{Margin, Outcome, Verdict};
use crate::engine::club::ClubFact;
use crate::engine::deals::DealFact;
use crate::engine::events::{Event, Fact, SeaScore};
use crate::engine::ids::{ForceId, RealmId, TerritoryId};
use crate::engine::mechanics::vocabulary::EmpireFact;
use crate::engine::orders::Verb;
use crate::engine::world::Settlement;

/// A winner whose chance was at most this many percent won against the odds.
const LONG_ODDS: u64 = 40;

/// How much a piece of news matters, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub enum Gravity {
    /// A realm's fall or the campaign's end, which never waits for a later message.
    Fateful,
    Capital,
    Battle,
    Loss,
    Gain,
    Other,
    Routine,
}

/// A line of a report.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Line {
    pub gravity: Gravity,
    pub text: String,
}

impl Line {
    pub fn new(gravity: Gravity, text: impl Into<String>) -> Self {
        Self { gravity, text: text.into() }
    }
}

/// The gravest first, and otherwise in the order that they happened.
pub fn ranked(lines: impl IntoIterator<Item = Line>) -> Vec<String> {
    let mut lines: Vec<_> = lines.into_iter().collect();
    lines.sort_by_key(|line| line.gravity);
    lines.into_iter().map(|line| line.text).collect()
}

/// The same for a message, where routine lines give way once there is enough to read.
pub fn digest(lines: impl IntoIterator<Item = Line>) -> Vec<String> {
    const ENOUGH: usize = 3;
    let mut lines: Vec<_> = lines.into_iter().collect();
    if lines.iter().filter(|line| line.gravity != Gravity::Routine).count() >= ENOUGH {
        lines.retain(|line| line.gravity != Gravity::Routine);
    }
    ranked(lines)
}

/// Takes out each "(rolled 4, needed 3)".
pub fn without_dice(line: &str) -> String {
    let mut pieces = line.split(" (rolled ");
    let mut bare = String::from(pieces.next().unwrap_or_default());
    pieces.for_each(|piece| bare += piece.split_once(')').map_or(piece, |(_, rest)| rest));
    bare
}

/// What the dice of a quick battle told a realm, until the battle's result follows.
#[derive(Default)]
struct Diced {
    at: Option<TerritoryId>,
    chances: Vec<(RealmId, u64)>,
}

type Site = (TerritoryId, Option<Settlement>);

/// The events that share a line with others of their kind.
#[derive(Default)]
struct Gathered {
    moves: BTreeMap<ForceId, TerritoryId>,
    troops: BTreeMap<ForceId, i64>,
    /// By their gravity and the other realm.
    taken: BTreeMap<(Gravity, Option<RealmId>), Vec<Site>>,
    lost: BTreeMap<(Gravity, RealmId), Vec<Site>>,
    sites: Vec<String>,
    /// The opponents whose battles wait for a table.
    waiting: Vec<RealmId>,
    /// Whether it is the finale that they wait for.
    is_finale: bool,
}

impl Voice<'_> {
    /// Whether an event belongs in the reader's own report. Its battles do, and other public news does not.
    fn concerns_reader(&self, event: &Event) -> bool {
        match (&event.fact, self.view.realm) {
            (Fact::AllianceOffered { .. }, _) => false,
            (
                Fact::BattleDecided { sides, .. }
                | Fact::Club(
                    ClubFact::Postponed { sides, .. }
                    | ClubFact::AwaitsRuling { sides, .. }
                    | ClubFact::AwaitsMeeting { sides, .. }
                    | ClubFact::AwaitsTable { sides, .. },
                ),
                Some(reader),
            ) => sides.contains(&reader),
            (Fact::Club(ClubFact::Arrived { realm, returning }), Some(reader)) => *returning || *realm == reader,
            (Fact::Fell(_) | Fact::Won(_), _) => true,
            _ => event.to == self.view.realm,
        }
    }

    /// Each event that the reader is told of, with its cause and its dice.
    pub fn log(&self, events: &[Event]) -> Vec<String> {
        events.iter().filter(|event| self.concerns_reader(event)).filter_map(|event| self.fact(&event.fact)).collect()
    }

    pub fn report(&self, events: &[Event]) -> Vec<Line> {
        let (mut lines, mut gathered, mut diced) = (Vec::new(), Gathered::default(), None);
        let took = |place| {
            let own = events.iter().filter(|event| event.to == self.view.realm);
            own.into_iter().any(|event| matches!(event.fact, Fact::Took { at, .. } if at == place))
        };
        for event in events {
            let fact = &event.fact;
            // Whoever saw a battle's dice is told its result, though they led no side.
            let saw_dice = diced.is_some() && matches!(fact, Fact::BattleDecided { .. });
            if !self.concerns_reader(event) && !saw_dice {
                continue;
            }
            match *fact {
                Fact::Held { .. } | Fact::Club(ClubFact::NoTable { .. }) => {}
                // These went as they were ordered, or the brief shows what came of them.
                Fact::Did { verb: Verb::Fortify, .. } | Fact::Club(ClubFact::MustAssault(_)) => {}
                Fact::Supported { side, .. } if self.is_reader(side) => {}
                Fact::Contested { ref duel, .. } if duel.won || duel.name != "claim" => {}
                Fact::Formed { force, at, anew: true } => {
                    let text = format!("{} regrouped at {}.", self.force(force), self.place(at));
                    lines.push(Line::new(Gravity::Gain, text));
                }
                Fact::Club(ClubFact::AwaitsTable { ref sides, finale, .. }) if self.view.realm.is_some() => {
                    gathered.is_finale = finale;
                    gathered.waiting.extend(sides.iter().filter(|&&side| !self.is_reader(side)));
                }
                Fact::Moved { force, to, .. } => _ = gathered.moves.insert(force, to),
                Fact::Joined { force, ref troops } => {
                    *gathered.troops.entry(force).or_default() += i64::from(troops.points);
                }
                Fact::Left { force, ref troops } => {
                    *gathered.troops.entry(force).or_default() -= i64::from(troops.points);
                }
                Fact::Took { at, from, settlement } => {
                    let group = gathered.taken.entry((gravity_of(settlement, Gravity::Gain), from));
                    group.or_default().push((at, settlement));
                }
                Fact::Lost { at, to, settlement } => {
                    let group = gathered.lost.entry((gravity_of(settlement, Gravity::Loss), to));
                    group.or_default().push((at, settlement));
                }
                Fact::Rolled { subject, ref roll }
                    if let Some(at) = subject.at
                        && super::facts::is_survey(roll)
                        && let site = Settlement::from_outcome(&roll.outcome)
                        && (site.is_some() || roll.is("barren"))
                        && (subject.force.is_none() || took(at)) =>
                {
                    gathered.sites.extend(site.filter(|_| !took(at)).map(|site| self.site(at, Some(site))));
                }
                Fact::QuickBattle { at, ref account } => diced = Some(Diced { at, chances: account.chances.clone() }),
                Fact::Empire(EmpireFact::Bout { at, .. } | EmpireFact::Skirmish { at, .. }) => {
                    diced = Some(Diced { at: Some(at), ..Diced::default() });
                }
                Fact::BattleDecided { at, ref sides, outcome, .. } => {
                    lines.push(Line::new(Gravity::Battle, self.fought(at, sides, outcome, diced.take())));
                }
                Fact::SeaBattle { at, ref scores } => lines.push(Line::new(Gravity::Battle, self.at_sea(at, scores))),
                _ => lines.extend(self.fact(fact).map(|text| Line::new(gravity(fact, &text), without_dice(&text)))),
            }
        }
        lines.extend(self.gather(gathered, events));
        lines
    }

    fn gather(
        &self,
        Gathered { mut moves, troops, taken, lost, sites, mut waiting, is_finale }: Gathered,
        events: &[Event],
    ) -> Vec<Line> {
        let mut lines = Vec::new();
        for ((gravity, to), places) in lost {
            lines.push(Line::new(gravity, format!("**You lost {}** to {}.", self.sites(places), self.realm(to))));
        }
        for ((gravity, from), places) in taken {
            let from = from.map(|realm| format!(" from {}", self.realm(realm))).unwrap_or_default();
            lines.push(Line::new(gravity, format!("You took {}{from}.", self.sites(places))));
        }
        if !sites.is_empty() {
            lines.push(Line::new(Gravity::Gain, format!("Your land has {}.", list(sites, "and"))));
        }
        waiting.sort();
        waiting.dedup();
        if !waiting.is_empty() {
            let rivals = list(waiting.into_iter().map(|side| self.side(side)), "and");
            let until = if is_finale { "will be decided by the finale" } else { "waits for a free table" };
            lines.push(Line::new(Gravity::Other, format!("⏳ Your fight with {rivals} {until}.")));
        }
        // A march that ended in a conquest, a siege or a battle has been told.
        moves.retain(|_, &mut to| {
            let own = events.iter().filter(|event| event.to == self.view.realm);
            let mut told = own.map(|event| &event.fact);
            !told.any(|fact| matches!(*fact, Fact::Took { at, .. } | Fact::SiegeBegan { at, .. } if at == to))
                && !self.view.open_battles().any(|battle| battle.brief.is_some() && battle.at == Some(to))
        });
        let marches = moves.into_iter().enumerate().map(|(nth, (force, to))| {
            format!("{} {}to {}", self.force(force), if nth == 0 { "moved " } else { "" }, self.place(to))
        });
        let changes = troops.into_iter().filter(|(_, change)| *change != 0).map(|(force, change)| {
            let verb = if change > 0 { "gained" } else { "lost" };
            format!("{} {verb} {} points", self.force(force), number(change.unsigned_abs()))
        });
        let routine = [list(marches, "and"), list(changes, "and")].into_iter().filter(|text| !text.is_empty());
        lines.extend(routine.map(|text| Line::new(Gravity::Routine, format!("{text}."))));
        lines
    }

    /// Of many, only the greatest are named.
    fn sites(&self, mut sites: Vec<Site>) -> String {
        const MOST_NAMED: usize = 4;
        sites.sort_by_key(|(_, settlement)| (!settlement.is_some_and(Settlement::is_city), settlement.is_none()));
        let rest = sites.split_off(if sites.len() > MOST_NAMED { MOST_NAMED - 1 } else { sites.len() });
        let rest = (!rest.is_empty()).then(|| count(rest.len(), "more territory"));
        list(sites.into_iter().map(|(at, settlement)| self.site(at, settlement)).chain(rest), "and")
    }

    /// "🎲 Against the odds, Greenhold narrowly beat you at Millford (C4)."
    fn fought(&self, at: Option<TerritoryId>, sides: &[RealmId], outcome: Outcome, diced: Option<Diced>) -> String {
        let icon = if diced.is_some() { "🎲" } else { "⚔️" };
        let Diced { at: seen_at, chances } = diced.unwrap_or_default();
        let at = self.at(at.or(seen_at));
        let name = |&side: &RealmId| if self.is_reader(side) { "you".into() } else { self.side(side) };
        let text = match outcome.verdict {
            Verdict::Draw => format!("{} fought to a draw{at}.", list(sides.iter().map(name), "and")),
            Verdict::Won(winner, margin) => {
                let is_upset = chances.iter().any(|&(side, chance)| side == winner && chance <= LONG_ODDS);
                let verb = match margin {
                    Margin::Minor if !chances.is_empty() => "narrowly beat",
                    Margin::Minor => "beat",
                    Margin::Solid => "soundly beat",
                    Margin::Massacre => "crushed",
                };
                let odds = if is_upset && sides.len() == 2 { "Against the odds, " } else { "" };
                let mut losers: Vec<_> = sides.iter().filter(|&&side| side != winner).collect();
                losers.sort_by_key(|&&side| !self.is_reader(side));
                let losers = list(losers.into_iter().map(name), "and");
                format!("{odds}{} {verb} {losers}{at}.", name(&winner))
            }
        };
        format!("{icon} {}", capitalise(&text))
    }

    fn at_sea(&self, at: TerritoryId, scores: &[SeaScore]) -> String {
        let best = scores.iter().map(SeaScore::total).max();
        let (winners, losers): (Vec<_>, Vec<_>) = scores.iter().partition(|score| Some(score.total()) == best);
        let realms = |sides: &[&SeaScore]| self.realms(sides.iter().flat_map(|side| side.realms.iter().copied()));
        let end = match winners.len() {
            1 => format!("{} beat {}", realms(&winners), realms(&losers)),
            _ => format!("{} fought to a draw", realms(&[winners, losers].concat())),
        };
        format!("⚓ At sea off {}, {end}.", self.place(at))
    }
}

fn gravity_of(settlement: Option<Settlement>, otherwise: Gravity) -> Gravity {
    if settlement == Some(Settlement::Capital) { Gravity::Capital } else { otherwise }
}

/// Of an event that keeps its own line. One that is worded in bold is a blow.
fn gravity(fact: &Fact, text: &str) -> Gravity {
    match fact {
        Fact::Fell(_) | Fact::Won(_) | Fact::Club(ClubFact::Arrived { .. }) => Gravity::Fateful,
        Fact::Empire(EmpireFact::Conquered { .. }) => Gravity::Fateful,
        Fact::Empire(EmpireFact::CapitalHeld { .. } | EmpireFact::ObjectiveMet) => Gravity::Capital,
        _ if text.contains("**") => Gravity::Loss,
        Fact::SiegeBegan { .. } | Fact::Allied { .. } | Fact::Deal(DealFact::Made(_)) | Fact::Formed { .. } => {
            Gravity::Gain
        }
        Fact::Did { .. } | Fact::Supported { .. } => Gravity::Routine,
        Fact::Rolled { roll, .. } if roll.is("no-effect") => Gravity::Routine,
        _ => Gravity::Other,
    }
}
