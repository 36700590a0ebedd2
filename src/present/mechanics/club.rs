//! A club's season in words: the league, postponements, arrivals and an organiser's edits.

use crate::engine::battle::{Stake, Verdict};
use crate::engine::club::{ClubFact, FINALE, NoTable, Prospect};
use crate::engine::decisions::Choice;
use crate::engine::edit::Edit;
use crate::engine::ids::RealmId;
use crate::engine::rulebook::Fog;
use crate::engine::view::BattleView;
use crate::present::text::{count, escape, number, stack};
use crate::present::{Voice, settlement_name};

impl Voice<'_> {
    pub(in crate::present) fn club_fact(&self, fact: &ClubFact) -> String {
        match *fact {
            ClubFact::Postponed { battle, ref sides } => {
                format!(
                    "⏭️ Battle {}, between {}, is postponed to the next turn.",
                    battle.0,
                    self.realms(sides.iter().copied())
                )
            }
            ClubFact::AwaitsRuling { battle, ref sides } => {
                format!(
                    "⚖️ Battle {}, between {}, waits for a ruling. The rest of the turn goes on.",
                    battle.0,
                    self.realms(sides.iter().copied())
                )
            }
            ClubFact::AwaitsTable { ref sides, finale, .. } => {
                let until = if finale { "The finale will decide it" } else { "It waits for a free table next turn" };
                format!("⏳ {} face each other. {until}.", self.realms(sides.iter().copied()))
            }
            ClubFact::AwaitsMeeting { battle, ref sides } => format!(
                "⏳ {} face each other in battle {}, which waits for the meeting. Nothing moves there until then.",
                self.realms(sides.iter().copied()),
                battle.0
            ),
            ClubFact::NoTable { battle, why: NoTable::Hopeless } => {
                format!("Battle {} is too one-sided for a table.", battle.0)
            }
            ClubFact::NoTable { battle, why: NoTable::PlayersBusy } => format!("Battle {} found no table.", battle.0),
            ClubFact::PrizeGone(at) => format!("Your raiders found {} defended, or taken already.", self.place(at)),
            ClubFact::Lapsed(battle) => {
                format!("Battle {} will not be fought: its sides no longer face each other.", battle.0)
            }
            ClubFact::Forfeited { battle, by } => format!("🏳️ {} forfeits battle {}.", self.realm(by), battle.0),
            ClubFact::MustAssault(at) => {
                format!("The siege of {} has lasted a turn, so now you assault.", self.place(at))
            }
            ClubFact::NoSpoils => "Your raid found no open land next to your own to take.".into(),
            ClubFact::Arrived { realm, returning } => {
                let how = if returning { "rises again" } else { "joins the campaign" };
                let truce = if self.rules.has_orders() { " Nobody may enter its land for one turn." } else { "" };
                format!("🌅 **{} {how}**.{truce}", self.realm(realm))
            }
        }
    }

    pub(in crate::present) fn game_question(&self) -> String {
        "Which battle do you want to play on the table this turn? I fight the others with dice, and any that your \
         opponent has no time for."
            .into()
    }

    pub(in crate::present) fn game_choice(&self, prospects: &[Prospect], choice: &Choice) -> (String, String) {
        let Some(game) = prospects.iter().find(|game| *choice == Choice::Territory(game.at)) else {
            return ("Only the fair ones".into(), "I fight each hopeless battle for you.".into());
        };
        let theirs = game.theirs.map(|points| format!(" against {}", number(points))).unwrap_or_default();
        let hopeless = if game.hopeless { " It is hopeless for one side." } else { "" };
        let label = format!("{} at {}", self.realms(game.rivals.iter().copied()), self.place(game.at));
        (label, format!("You have {} points{theirs}.{hopeless}", number(game.own)))
    }

    /// A realm's score with its parts, where games count.
    pub(in crate::present) fn league_line(&self, realm: RealmId, score: Option<u32>) -> String {
        let (board, name) = (&self.view.club.board, self.rules.score_name());
        let (record, games) = (board.records.get(&realm).cloned().unwrap_or_default(), board.score(self.rules, realm));
        let land =
            score.map(|score| format!("{}, ", count(score.saturating_sub(games) as usize, name))).unwrap_or_default();
        // Neither means anything once the last game has been played.
        let helps = [
            (board.underdogs.contains(&realm), ", extra troops next game"),
            (board.protected.contains_key(&realm), ", safe this turn"),
        ];
        let marks: String = helps.into_iter().filter(|it| it.0 && self.view.victory.is_none()).map(|it| it.1).collect();
        let won =
            if record.played == 0 { "no games yet".into() } else { format!("won {} of {}", record.won, record.played) };
        format!(": **{}** ({land}{won}{marks})", score.unwrap_or(games))
    }

    /// The battles that wait. Those that have never had a table share a line, since nobody can act on them.
    pub fn postponements(&self) -> Vec<String> {
        let (mut lines, mut for_a_table, mut for_the_finale) = (Vec::new(), Vec::new(), Vec::new());
        for battle in self.by_stakes(self.view.waiting.iter()) {
            let line = |(icon, why)| format!("{icon} Battle {}, {}, {why}.", battle.id.0, self.fixture(battle));
            match self.view.club.board.tables.get(&battle.id) {
                Some(table) if table.awaits_ruling && !table.played_early => {
                    lines.push(line(("⚖️", "waits for a ruling")))
                }
                Some(table) if table.played_early => {
                    lines.push(line(("✅", "has been reported, and is settled with the next battles")))
                }
                Some(table) if let Some(outlook) = table.awaits_meeting => {
                    lines.push(line(crate::present::campaign::meetings::outlook(outlook)));
                }
                Some(table) if table.left_to_finale => for_the_finale.push(self.fixture(battle)),
                Some(table) if table.awaits_table => for_a_table.push(self.fixture(battle)),
                _ => lines.push(line(("⏭️", "is postponed"))),
            }
        }
        for (opening, fixtures) in
            [("Waiting for a free table", for_a_table), ("The finale also decides", for_the_finale)]
        {
            lines.extend((!fixtures.is_empty()).then(|| format!("-# ⏳ {opening}: {}.", fixtures.join("; "))));
        }
        lines
    }

    /// In the order of a meeting's card. With no meetings, the order stays as it is.
    pub fn by_stakes<'b>(&self, battles: impl Iterator<Item = &'b BattleView>) -> std::vec::IntoIter<&'b BattleView> {
        let (mut battles, tables) = (Vec::from_iter(battles), &self.view.club.board.tables);
        battles.sort_by_key(|it| std::cmp::Reverse(tables.get(&it.id).map_or(0, |table| table.stakes)));
        battles.into_iter()
    }

    /// What a result would mean for the reader, who may be only a guest at the table.
    pub fn upshot(&self, battle: &BattleView, verdict: Verdict) -> String {
        let Some(brief) = &battle.brief else { return String::new() };
        match (brief.stake, verdict.winner()) {
            (Stake::Raid, None) => "nothing changes on the map.".into(),
            (Stake::Raid, Some(winner)) if battle.scenario == FINALE => {
                format!("{} side wins the finale.", self.whose(winner))
            }
            (Stake::Raid, Some(winner)) if self.is_reader(winner) => {
                "you take one open territory next to your own.".into()
            }
            (Stake::Raid, Some(winner)) => format!("{} takes one open territory next to its own.", self.realm(winner)),
            _ if brief.guest => "nothing changes for your own realm.".into(),
            _ => self.consequence(battle, verdict),
        }
    }

    /// Who else plays at a battle's table.
    pub(in crate::present) fn guests(&self, battle: &BattleView) -> String {
        let Some(table) = self.view.club.board.tables.get(&battle.id) else { return String::new() };
        let side = |&side: &RealmId| {
            let guests: Vec<_> = table.guests.iter().filter(|guest| *guest.1 == side).map(|guest| *guest.0).collect();
            if side == RealmId::NEUTRAL && battle.commander.is_some_and(|realm| table.replaced.contains(&realm)) {
                return Some(format!(" {} commands the {}.", self.realm(*guests.first()?), self.neutrals()));
            }
            let verb = match (table.replaced.contains(&side), guests.len()) {
                (_, 0) => return None,
                (true, 1) => "commands for",
                (true, _) => "command for",
                (false, 1) => "joins",
                (false, _) => "join",
            };
            Some(format!(" {} {verb} {}.", self.realms(guests), self.realm(side)))
        };
        battle.sides.iter().rev().filter_map(side).collect()
    }

    /// The club's mission and twist.
    pub fn seasoning(&self, battle: &BattleView) -> String {
        let table = self.view.club.board.tables.get(&battle.id).cloned().unwrap_or_default();
        let line = |label: &str, text: Option<String>| {
            text.map(|text| format!("**{label}:** {}", escape(&text))).unwrap_or_default()
        };
        stack([line("Mission", table.mission), line("Twist", table.twist), self.specials()])
    }

    /// What everyone may know of an edit, to follow "The organiser".
    pub fn edit_in_public(&self, edit: Edit) -> String {
        match (edit, edit.realm()) {
            (Edit::Owner(at, owner), _) if self.rules.fog != Fog::Blind => {
                format!("gave {} to {}.", self.place(at), owner.map_or("nobody".into(), |owner| self.realm(owner)))
            }
            (Edit::Owner(..), _) => "changed the owner of a territory.".into(),
            (Edit::Purse(realm, _), _) => format!("changed the purse of {}.", self.realm(realm)),
            (Edit::Raise(realm, _), _) => format!("gave {} a new force.", self.realm(realm)),
            (Edit::Remove(_), Some(realm)) => format!("removed a force of {}.", self.realm(realm)),
            (_, Some(realm)) => format!("changed a force of {}.", self.realm(realm)),
            (_, None) => "changed a settlement.".into(),
        }
    }

    /// For a realm that it touches.
    pub(in crate::present) fn edited(&self, edit: Edit) -> String {
        let deed = match edit {
            Edit::Move(force, to) => format!("moved {} to {}", self.force(force), self.place(to)),
            Edit::Points(force, points) => format!("set {} at {} points", self.force(force), number(points)),
            Edit::Remove(force) => format!("removed {}", self.force(force)),
            Edit::Raise(_, at) => format!("gave you a new force at {}", self.place(at)),
            Edit::Owner(at, owner) => {
                format!("gave {} to {}", self.place(at), owner.map_or("nobody".into(), |it| self.realm(it)))
            }
            Edit::Settlement(at, kind) => format!(
                "made {} {}",
                self.place(at),
                kind.map_or("open land".into(), |it| format!("a {}", settlement_name(it)))
            ),
            Edit::Purse(_, balance) => format!("set your purse at {}", self.money(balance)),
        };
        format!("🛠️ The organiser {deed}.")
    }
}
