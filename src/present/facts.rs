//! Each event as a line of a report, with its cause and its dice.

use std::collections::BTreeSet;

use super::text::{capitalise, count, list, number};
use super::{Voice, dice};
use crate::engine::dice::Subject;
use crate::engine::events::{Duel, Fact, Hindrance, Overruled, Rout, SeaScore, Setback};
use crate::engine::games::Recipient;
use crate::engine::ids::{RealmId, TerritoryId};
use crate::engine::map::BorderKind;
use crate::engine::mechanics::MechanicId;
use crate::engine::mechanics::founding::TERRITORY_TABLE;
use crate::engine::mechanics::movement::routes;

use crate::engine::orders::Verb;
use crate::engine::rulebook::Rolled;
use crate::engine::state::Victory;
use crate::engine::world::Land;

impl Voice<'_> {
    /// `None` for an event that has a message of its own.
    pub fn fact(&self, fact: &Fact) -> Option<String> {
        let name = |force: &_| self.force(*force);
        let place = |at: &TerritoryId| self.place(*at);
        Some(match fact {
            Fact::Void { force, order } => {
                format!("**{} held**: its order to {} was no longer possible.", name(force), self.bare_order(*order))
            }
            Fact::Held { force, at } => format!("{} held at {}.", name(force), place(at)),
            Fact::Moved { force, to, route: None } => format!("{} moved to {}.", name(force), place(to)),
            Fact::Moved { force, to, route: Some((kind, roll)) } => {
                format!("{} crossed the {} to {} ({}).", name(force), barrier(*kind), place(to), self.route(roll))
            }
            Fact::Stayed { force, at, toward, cause } => {
                format!("{} stayed at {}: {}.", name(force), place(at), self.hindrance(cause, *toward))
            }
            Fact::Contested { force, at, duel } => format!("{} {}.", name(force), self.duel(duel, Some(*at))),
            Fact::Rolled { subject, roll } => self.table_roll(*subject, roll),
            Fact::Did { force, verb, at } => {
                format!("{} {} {}.", name(force), done(*verb, force.is_banner()), place(at))
            }
            Fact::Failed { force, verb, cause } => {
                format!("{} could not {}: {}.", name(force), task(*verb), self.setback(cause))
            }
            Fact::Took { at, from, settlement } => {
                let from = from.map(|realm| format!(" from {}", self.realm(realm))).unwrap_or_default();
                format!("You took {}{from}.", self.site(*at, *settlement))
            }
            Fact::Lost { at, to, settlement } => {
                format!("**You lost {}** to {}.", self.site(*at, *settlement), self.realm(*to))
            }
            Fact::Raided { at } => format!("Raiders razed {}.", place(at)),
            Fact::Joined { force, troops } => {
                format!("{} gained {} points: {}.", name(force), number(troops.points), self.origin(troops))
            }
            Fact::Left { force, troops } => {
                format!("{} lost {} points: {}.", name(force), number(troops.points), self.origin(troops))
            }
            Fact::Defaulted { question, subject, choice } => {
                let choice = self.choice(question, choice).0;
                format!("Time ran out{}, so I chose for you: {choice}.", self.at(subject.at))
            }
            Fact::Withdrew { force, at } => format!("{} went behind the walls of {}.", name(force), place(at)),
            Fact::SiegeBegan { at, besieger, owner } if self.is_reader(*besieger) => match *owner {
                RealmId::NEUTRAL => format!("You laid siege to {}.", place(at)),
                owner => format!("You laid siege to {} walls at {}.", self.whose(owner), place(at)),
            },
            Fact::SiegeBegan { at, besieger, .. } => {
                format!("**{} laid siege to {}.**", self.realm(*besieger), place(at))
            }
            Fact::SiegeEnded { at } => format!("The siege of {} is over.", place(at)),
            Fact::FedBySea { at } => {
                format!("{} is fed from the sea, and will not starve until a fleet blockades it.", place(at))
            }
            Fact::TermsRefused { at } => format!("The surrender of {} was refused, and the siege goes on.", place(at)),
            Fact::Supported { force, at, side } => {
                format!("{} lent troops to {} side at {}.", name(force), self.whose(*side), place(at))
            }
            Fact::BattleAnnounced(_) => return None,
            Fact::BattleDecided { at, sides, outcome, .. } => self.result(*at, sides, *outcome),
            Fact::QuickBattle { at, account } => self.account(*at, account),
            Fact::SeaBattle { at, scores } => {
                let scores: Vec<_> = scores.iter().map(|score| self.sea_score(score)).collect();
                format!("At sea off {}, {}.", place(at), scores.join("; "))
            }
            Fact::SeaBattleHeard { at, sides, winners } => {
                let end = match winners.as_slice() {
                    [] => "It was a draw".into(),
                    _ => format!("{} won", self.realms(winners.iter().copied())),
                };
                format!("⚓ The fleets of {} fought{}. {end}.", self.realms(sides.iter().copied()), self.at(*at))
            }
            Fact::KeptThePeace { at } => format!("The fleets at {} kept the peace.", place(at)),
            Fact::Retreated { force, to, beaten } => {
                format!(
                    "{} {} to {}.",
                    name(force),
                    if *beaten { "retreated" } else { "made way, and went" },
                    place(to)
                )
            }
            Fact::Scattered { force, cause } => {
                format!("**{} was routed**: {}. It is off the map until it regroups.", name(force), self.rout(cause))
            }
            Fact::Formed { force, at, anew: true }
                if force.is_banner() && self.rules.mechanics.includes(MechanicId::Allowance) =>
            {
                format!(
                    "{} formed again at {}, as if newly raised. It keeps any list that it had.",
                    name(force),
                    place(at)
                )
            }
            Fact::Formed { force, at, anew: true } => format!("{} formed again at {}.", name(force), place(at)),
            Fact::Formed { force, at, anew: false } => format!("You raised {} at {}.", name(force), place(at)),
            Fact::CouldNotForm { capital_held: true } => "No banner can form while an enemy is at your capital.".into(),
            Fact::CouldNotForm { capital_held: false } => {
                "You may field another banner, but there is no free hex of yours in or next to your capital.".into()
            }
            Fact::Dissolved { force, allowance: 0 } if !force.is_banner() => {
                format!("**{} was dissolved**: you have no harbour for it.", name(force))
            }
            Fact::Dissolved { force, allowance } => {
                let allowed = count(*allowance, if force.is_banner() { "banner" } else { "fleet" });
                format!("**{} was dissolved**: your land now keeps {allowed}.", name(force))
            }
            Fact::Deal(fact) => return self.deal_fact(fact),
            Fact::AllianceOffered { by } => format!("{} offers you an alliance.", self.realm(*by)),
            Fact::AllianceDeclined { by } => format!("{} declined your offer of alliance.", self.realm(*by)),
            Fact::Allied { with } => format!("🤝 You are now allied with {}.", self.realm(*with)),
            Fact::AllianceEnded { with, by_us: true } => format!("You ended your alliance with {}.", self.realm(*with)),
            Fact::AllianceEnded { with, .. } => format!("**{} has ended your alliance.**", self.realm(*with)),
            Fact::Fell(realm) if self.rules.club.second_chance => format!("💀 **{} has fallen.**", self.realm(*realm)),
            Fact::Fell(realm) => format!("💀 **{} has fallen**, and is out of the campaign.", self.realm(*realm)),
            Fact::Edited(edit) => self.edited(*edit),
            Fact::Club(fact) => self.club_fact(fact),
            Fact::Games(fact) => self.games_fact(fact),
            Fact::Won(victory) => self.victory(victory),
            Fact::Own(fact) => self.own_fact(fact),
            Fact::Struck(decree) => {
                format!("This order could no longer be carried out, and cost nothing: {}.", self.decree(*decree))
            }
            Fact::Overruled { force, cause: Overruled::FalseOrders } => {
                format!("**{} followed false orders**, in place of yours.", name(force))
            }
            Fact::Overruled { force, cause: Overruled::Fleeing } => {
                format!("{} was not rallied, and ran on.", name(force))
            }
            Fact::Destroyed { force, cause } => format!("**{} was destroyed**: {}.", name(force), self.rout(cause)),
            Fact::Troops(fact) => self.troop_fact(fact),
            Fact::Economy(fact) => self.economy_fact(fact),
            Fact::Empire(fact) => self.empire_fact(fact),
            Fact::Supply(fact) => self.supply_fact(fact),
            Fact::Hardship(fact) => self.hardship_fact(fact),
            Fact::Intrigue(fact) => self.intrigue_fact(fact),
        })
    }

    pub fn victory(&self, victory: &Victory) -> String {
        let (names, how) = (
            self.realms(victory.winners.iter().copied()),
            match victory.conquest {
                true if self.view.realms.iter().filter(|realm| !realm.out).count() > victory.winners.len() => {
                    "by the terms of victory"
                }
                true => "by conquest",
                false if self.rules.club.league || self.rules.book.score.is_some() || self.has_scoreboard() => {
                    "with the highest score"
                }
                false => "with the most land",
            },
        );
        let team = victory.winners.first().and_then(|&winner| self.view.team_of(winner));
        match victory.winners.len() {
            _ if let Some(team) =
                team.filter(|&team| self.view.teams[team.index()].members.len() == victory.winners.len()) =>
            {
                format!(
                    "🏆 **{} wins the campaign** {how}: {names}!{}",
                    capitalise(&self.recipient(Recipient::Team(team))),
                    self.tie(victory).unwrap_or_default()
                )
            }
            0 => "The campaign ends with no winner.".into(),
            1 => format!("🏆 **{names} wins the campaign** {how}!{}", self.tie(victory).unwrap_or_default()),
            _ => format!("🏆 **{names} win the campaign together** {how}!"),
        }
    }

    /// What parted the winner from those who were level with it at the last turn.
    fn tie(&self, victory: &Victory) -> Option<String> {
        let (view, winner) = (self.view, *victory.winners.first().filter(|_| !victory.conquest)?);
        // A team is counted as one, and so is a realm that has none.
        let camp = |realm: RealmId| {
            let standing = view.realms.get(realm.index()).filter(|standing| !standing.out)?;
            let (name, members, score) = match standing.team.and_then(|id| Some((id, view.teams.get(id.index())?))) {
                Some((id, team)) => (self.team(id), team.members.clone(), team.score?),
                None => (self.realm(realm), vec![realm], standing.score?),
            };
            let is_theirs = |land: &&Land| land.owner.is_some_and(|owner| members.contains(&owner));
            let settlements = view.lands.iter().filter(is_theirs).filter(|land| land.standing().is_some()).count();
            Some((name, score, view.games.tie_break(self.rules, &members), settlements))
        };
        let (name, score, games, settlements) = camp(winner)?;
        let level: BTreeSet<_> = view.realm_ids().filter_map(camp).filter(|it| it.0 != name && it.1 == score).collect();
        let how = match level.iter().map(|it| (it.2, it.3)).max()? {
            _ if self.rules.book.score.as_ref().is_some_and(|score| !score.ties.is_empty()) => {
                "the tie-breaks in `/rules`".into()
            }
            (theirs, _) if games > theirs => format!("the better record on the table, {games} to {theirs}"),
            (_, theirs) if settlements > theirs => format!("having more settlements, {settlements} to {theirs}"),
            _ => "a roll of the die, as their settlements were level too".into(),
        };
        Some(format!(" It was a tie with {} on {score}, won by {how}.", list(level.iter().map(|it| &it.0), "and")))
    }

    fn origin(&self, troops: &crate::engine::points::Contribution) -> String {
        let source = self.source(&troops.source);
        if source.starts_with("from ") { format!("troops {source}") } else { source }
    }

    fn route(&self, roll: &Rolled) -> String {
        let needed = self.rules.book.tables.get(&roll.table).and_then(|table| table.needed(routes::FOUND));
        needed.map_or_else(|| dice(roll), |needed| format!("{}, needed {needed}", dice(roll)))
    }

    fn table_roll(&self, subject: Subject, roll: &Rolled) -> String {
        let (table, result) = (roll.table.replace('-', " "), self.rolled(roll));
        match (subject.force.map(|force| self.force(force)), subject.at) {
            (Some(force), Some(at)) if roll.table.starts_with("scout") => {
                format!("{force} explored {} and found {result}.", self.place(at))
            }
            (None, Some(at)) if is_survey(roll) => format!("{} has {result}.", self.place(at)),
            (Some(force), at) => format!("{force}, {table} roll{}: {result}.", self.at(at)),
            (None, at) => format!("{}{}: {result}.", capitalise(&table), self.at(at)),
        }
    }

    fn hindrance(&self, cause: &Hindrance, toward: TerritoryId) -> String {
        let to = self.place(toward);
        match cause {
            Hindrance::NoRoute(BorderKind::River, roll) => {
                format!("no ford on the river to {to} ({})", self.route(roll))
            }
            Hindrance::NoRoute(_, roll) => format!("no pass through the mountains to {to} ({})", self.route(roll)),
            Hindrance::Rule(rule, why) => {
                format!("**{}** kept it from {to}{}", super::own::title(rule), super::own::reasons(why))
            }
            Hindrance::Lost(duel) => format!("it {}", self.duel(duel, Some(toward))),
            Hindrance::Friend(realm) if self.is_reader(*realm) => format!("another of your banners was still in {to}"),
            Hindrance::Friend(realm) => format!("a banner of your ally {} was still in {to}", self.realm(*realm)),
            Hindrance::GaveWay(realm) => format!("it gave way to {} at {to}", self.realm(*realm)),
            Hindrance::Clash(realm) => format!("it met {} on the border of {to}", self.realm(*realm)),
            Hindrance::BorderBattle => format!("a battle on the border barred the way to {to}"),
            Hindrance::Stuck(roll) => format!("it stuck in {to}, and turned back ({})", dice(roll)),
            Hindrance::Closed if self.view.is_kept_out(toward) => "your peace gives you no passage there".into(),
            Hindrance::Closed => {
                format!("{to} is closed this turn, for a battle that waits there or a new realm's protection")
            }
            Hindrance::Unrest => format!("unrest kept it from setting out for {to}"),
            Hindrance::MetEnemy => format!("it met an enemy before it could go on to {to}"),
        }
    }

    fn duel(&self, duel: &Duel, at: Option<TerritoryId>) -> String {
        let prize = match duel.name.as_str() {
            "swap" => "to march first against an oncoming enemy".into(),
            "claim" => "to claim the land".into(),
            "ambush" => "over an ambush".into(),
            "defender" => "to be the attacker".into(),
            "outsail" => "to outsail the enemy".into(),
            other => format!("for {}", other.replace('-', " ")),
        };
        let throws = |throws: &[i64]| throws.iter().map(i64::to_string).collect::<Vec<_>>().join(" then ");
        let rival = |(realm, theirs): &(_, Vec<i64>)| {
            format!(
                "{} {}",
                if self.is_reader(*realm) { "your other force's".into() } else { self.whose(*realm) },
                throws(theirs)
            )
        };
        let tied = duel.rivals.iter().all(|(_, theirs)| *theirs == duel.own);
        let verb = if duel.won {
            "won"
        } else if tied {
            "tied"
        } else {
            "lost"
        };
        let against = list(duel.rivals.iter().map(rival), "and");
        format!("{verb} the roll {prize}{} (rolled {} against {against})", self.at(at), throws(&duel.own))
    }

    fn setback(&self, cause: &Setback) -> String {
        match cause {
            Setback::Fought => "it had a battle to fight".into(),
            Setback::Dislodged => "it was driven from its ground".into(),
            Setback::Alone => "no other force was left there that it could join".into(),
            Setback::Forestalled => {
                "it was not left in peace there, or another army did. Its price was paid back".into()
            }
            Setback::Merged => "it had joined another force".into(),
            Setback::PutAshore => "its fleet was ordered to put it ashore".into(),
            Setback::NoEnemy => "no hostile fleet was there".into(),
            Setback::Outdone => "another army took it first, by a die".into(),
            Setback::Entered => "a banner marched in first".into(),
            Setback::Lost(duel) => format!("it {}", self.duel(duel, None)),
            Setback::NoPartner => "the fleet or banner that it needed was not free".into(),
        }
    }

    fn rout(&self, cause: &Rout) -> String {
        match cause {
            Rout::WipedOut => "it had no troops left".into(),
            Rout::Broken => "it was attacked while broken".into(),
            Rout::Disaster => "its flight became a rout".into(),
            Rout::Starved => "it had nothing to eat".into(),
            Rout::Overrun => "an enemy took the settlement that it stood by".into(),
            Rout::NoRefuge => "it had no settlement left to gather at".into(),
            Rout::NoRetreat if self.rules.mechanics.shared_ground() => "it had nowhere to retreat to".into(),
            Rout::NoRetreat => "it had no free, friendly hex to retreat to".into(),
            Rout::LostRetreat(duel) => format!("with one way out, it {}", self.duel(duel, None)),
            Rout::Stormed => "its walls were stormed".into(),
            Rout::Betrayed => "its walls were betrayed".into(),
            Rout::Sunk => "it was lost at sea".into(),
            Rout::NoCoast => "it had no coast to be driven to".into(),
            Rout::Stranded => "it lost the use of its ship".into(),
        }
    }

    fn sea_score(&self, score: &SeaScore) -> String {
        let (ships, aboard) = (count(score.ships, "ship"), count(score.banners, "banner"));
        let side = self.realms(score.realms.iter().copied());
        format!("{side} scored {} (rolled {} + {ships} + {aboard} aboard)", score.total(), score.roll)
    }
}

/// Whether a roll says what stands in a territory.
pub(super) fn is_survey(roll: &Rolled) -> bool {
    roll.table.starts_with("scout") || roll.table.starts_with("realm") || roll.table == TERRITORY_TABLE
}

pub(super) fn barrier(kind: BorderKind) -> &'static str {
    if kind == BorderKind::River { "river" } else { "mountains" }
}

fn task(verb: Verb) -> String {
    if verb == Verb::Take {
        "take the settlement".into()
    } else {
        verb.id().replace("build-", "build a ").replace('-', " ")
    }
}

fn done(verb: Verb, banner: bool) -> &'static str {
    match verb {
        Verb::Fortify => "is now fortified at",
        Verb::Raze => "razed",
        Verb::ScoutTerrain => "studied the ground at",
        Verb::Load if banner => "went aboard at",
        Verb::Load => "took a banner aboard at",
        Verb::Unload => "landed at",
        Verb::BuildBridge => "bridged the rivers of",
        Verb::BuildRoad => "laid a road in",
        _ => "finished its work at",
    }
}
