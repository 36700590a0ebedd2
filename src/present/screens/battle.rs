//! A battle's brief, and the messages that settle its result.

use std::collections::BTreeMap;

use super::Screens;
use crate::engine::battle::{Margin, Stake, Verdict};
use crate::engine::games::GameScore;
use crate::engine::ids::RealmId;
use crate::engine::state::Phase;
use crate::engine::view::BattleView;
use crate::present::campaign::games::scores::with_score;
use crate::present::control::Action;
use crate::present::gazette::{Game, Settled};
use crate::present::message::{Button, Message, Tone};
use crate::present::text::{bullets, capitalise, stack};

impl Screens<'_> {
    /// `rivals` names the other sides with their players, and `state` says how a report or a date stands.
    pub fn brief(
        &self,
        battle: &BattleView,
        rivals: &str,
        state: String,
        is_reported: bool,
        can_be_quick: bool,
    ) -> Message {
        let (voice, id) = (self.voice, battle.id);
        let is_short = voice.rules.club.short_briefs;
        let when = match (self.heading.night.filter(|_| !self.heading.paused), self.heading.due) {
            _ if voice.view.waiting.iter().any(|waiting| waiting.id == id) => "⏭️ It waits for the next turn.".into(),
            (Some(night), _) => format!("📅 Club night is <t:{}:F>.", night.timestamp()),
            (None, Some(_)) if !is_reported => {
                format!("{} After that, I fight it with dice.", self.heading.deadline(Phase::Battles))
            }
            (None, _) => self.heading.deadline(Phase::Battles),
        };
        let helper =
            if self.only_helps(battle) { "-# Only your side's own player can report a loss or a draw." } else { "" };
        let text = stack([voice.briefing(battle, rivals), voice.seasoning(battle), when, state, helper.into()]);
        let extras = [
            (can_be_quick && !is_short).then(|| self.button("Quick battle", Action::Quick(id))),
            Some(self.button("Can't play?", Action::Alternatives(id))),
            Some(self.button("Details", Action::Scenario(id))),
        ];
        Message::new(text).buttons(self.results(battle)).buttons(extras.into_iter().flatten())
    }

    fn results(&self, battle: &BattleView) -> Vec<Button> {
        let (id, own) = (battle.id, battle.brief.as_ref().map(|brief| brief.side));
        let mut results = Vec::new();
        for &side in &battle.sides {
            let won = |label: &str| self.button(label, Action::Winner(id, side));
            match battle.sides.len() {
                _ if Some(side) == own => results.insert(0, won("I won").tone(Tone::Good)),
                2 => results.push(won("I lost").tone(Tone::Grave)),
                _ => results.push(won(&format!("{} won", self.voice.realm(side))).tone(Tone::Grave)),
            }
        }
        results.push(self.button("Draw", Action::Report(id, Verdict::Draw)));
        results.truncate(if self.only_helps(battle) { 1 } else { results.len() });
        results
    }

    /// A guest beside a realm's own player cannot give that realm's battle away.
    fn only_helps(&self, battle: &BattleView) -> bool {
        battle.brief.as_ref().is_some_and(|brief| {
            let table = self.voice.view.club.board.tables.get(&battle.id);
            let is_replaced = table.is_some_and(|it| it.replaced.contains(&brief.side));
            let is_ours = brief.side != RealmId::NEUTRAL && brief.stake != Stake::Raid;
            brief.guest && is_ours && !is_replaced && self.voice.view.realm.is_some()
        })
    }

    /// The reminder of a battle that has no report.
    pub fn who_won(&self, battle: &BattleView) -> Message {
        let text = format!("🔔 **Who won?** {}.", self.voice.battle_title(battle));
        let more = [("Can't play?", Action::Alternatives(battle.id)), ("Brief", Action::Brief(battle.id))];
        let message = Message::new(stack([text, self.heading.due_soon(Phase::Battles)])).buttons(self.results(battle));
        message.buttons(more.map(|(label, action)| self.button(label, action)))
    }

    /// "**a victory for Redmarch**, by forfeit".
    pub(super) fn outcome(&self, game: &Game) -> String {
        let how = match game.settled {
            Settled::OnTheTable => game.score.map(|score| format!(", {score}")).unwrap_or_default(),
            Settled::ByTheFinale => ", as the finale went".into(),
            Settled::ByForfeit => ", by forfeit".into(),
            Settled::ByDice => ", in a quick battle".into(),
        };
        format!("**{}**{how}", self.voice.verdict(game.verdict))
    }

    /// What a brief becomes once its battle, of this turn, has a result.
    pub fn settled(&self, title: &str, game: &Game, turn: u32, story: Option<Button>) -> Message {
        let text = format!("✅ {title} ended in {}.", self.outcome(game));
        let story = story.filter(|_| game.settled == Settled::OnTheTable);
        Message::new(text).buttons(story.into_iter().chain([self.button("Details", Action::Log(turn))]))
    }

    /// Asks by how much a side won, if that changes anything.
    pub fn margins(&self, battle: &BattleView, winner: RealmId) -> Option<Message> {
        let rules = self.voice.rules;
        let fixed = rules.book.fixed_margin(&battle.scenario).is_some();
        let on_the_map = battle.brief.as_ref().is_some_and(|brief| brief.stake != Stake::Raid);
        let button = |margin: Margin| {
            self.button(&capitalise(margin.id()), Action::Report(battle.id, Verdict::Won(winner, margin)))
        };
        let text = format!(
            "How great was the victory of {}? It sets the losses, unless a side gives its own.",
            self.voice.realm(winner)
        );
        (rules.margins_matter() && on_the_map && !fixed).then(|| Message::new(text).buttons(Margin::ALL.map(button)))
    }

    /// Asks the reader to confirm another side's report. `stands` says when it will stand unanswered.
    pub fn claim(&self, battle: &BattleView, by: RealmId, verdict: Verdict, stands: &str) -> Message {
        let voice = self.voice;
        let text = stack([
            format!(
                "⚔️ Battle {}{}: {} reports **{}**.",
                battle.id.0,
                voice.at(battle.at),
                voice.realm(by),
                voice.verdict(verdict)
            ),
            format!("If you confirm, {}", voice.upshot(battle, verdict)),
            stands.into(),
        ]);
        Message::new(text).buttons([
            self.button("Confirm", Action::Confirm(battle.id, verdict)).tone(Tone::Good),
            self.button("Dispute", Action::Dispute(battle.id)).tone(Tone::Grave),
        ])
    }

    /// Asks someone who did not fight to rule on a dispute. `said` is what each side last reported.
    pub fn dispute(
        &self,
        battle: &BattleView,
        said: &BTreeMap<RealmId, Verdict>,
        scores: &BTreeMap<RealmId, GameScore>,
    ) -> Message {
        let voice = self.voice;
        let report = |&side: &RealmId| match said.get(&side) {
            Some(&verdict) => {
                format!(
                    "{} reported {}.",
                    voice.realm(side),
                    with_score(voice.verdict(verdict), scores.get(&side).copied())
                )
            }
            None => format!("{} has given no result of its own.", voice.realm(side)),
        };
        let text = stack([
            format!("⚖️ The result of battle {}, {}, is disputed.", battle.id.0, voice.fixture(battle)),
            bullets(battle.sides.iter().rev().map(report)),
            "Ask the players, then rule here. The battle waits until someone does.".into(),
            if scores.len() > 1 { "-# To rule on the score too, use `/gm result`.".into() } else { String::new() },
        ]);
        let mut rulings = Vec::new();
        let usual = battle.sides.iter().map(|&side| Verdict::Won(side, Margin::Minor)).chain([Verdict::Draw]);
        let unclaimed = usual.filter(|it| said.values().all(|said| said.winner() != it.winner()));
        for ruling in said.values().copied().chain(unclaimed) {
            rulings.extend((!rulings.contains(&ruling)).then_some(ruling));
        }
        let button = |ruling| self.button(&capitalise(&voice.verdict(ruling)), Action::Judge(battle.id, ruling));
        Message::new(text).buttons(rulings.into_iter().map(button))
    }
}
