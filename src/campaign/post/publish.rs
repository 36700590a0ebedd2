//! Turning the events of a step into the messages that are owed, in public and to each realm.
//!
//! A realm is written to when it has something to do, and as a turn opens. News in between is held for the next such
//! message. The log gets every event at once.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::campaign::Campaign;
use crate::campaign::battles::table::Player;
use crate::engine::events::{Event, Fact};
use crate::engine::games::GamesFact;
use crate::engine::ids::{BattleId, DecisionId, RealmId};
use crate::engine::orders::Sheet;
use crate::engine::rulebook::Fog;
use crate::engine::state::{Phase, Stage};
use crate::engine::view::View;
use crate::present::campaign::publish as words;
use crate::present::gazette::{Annals, is_told_by_the_gazette};
use crate::present::message::Message;
use crate::present::report::{Gravity, Line, digest, ranked};
use crate::present::text::{bullets, lines, stack};
use crate::store::Report;

/// What everyone had been told before the step.
pub struct Before {
    pub(super) turn: u32,
    phase: Phase,
    stage: Stage,
    living: Vec<RealmId>,
    questions: BTreeSet<DecisionId>,
    battles: BTreeSet<BattleId>,
    /// Everyone at an open battle's table, with its title as they know it.
    pub(super) seats: Vec<(Player, String)>,
    public: View,
}

/// A line of this turn's news that waits for its reader's next message, or with no reader for the gazette.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct HeldNews {
    pub to: Option<RealmId>,
    pub line: Line,
    /// It has been sent already, under this battle's brief.
    pub beside: Option<BattleId>,
}

impl Before {
    pub(in crate::campaign) fn of(campaign: &Campaign) -> Self {
        let state = &campaign.state;
        let titled = |player| {
            let (viewer, battle) = campaign.seen_from(player).ok()?;
            Some((player, viewer.voice().battle_title(&battle)))
        };
        Self {
            turn: state.turn,
            phase: state.phase(),
            stage: state.stage,
            living: state.world.living(),
            questions: state.open_decisions().map(|decision| decision.id).collect(),
            battles: state.open_battles().map(|battle| battle.id).collect(),
            seats: state.open_battles().flat_map(|battle| campaign.table(battle.id)).filter_map(titled).collect(),
            public: campaign.viewer(None).view,
        }
    }
}

impl Campaign {
    pub fn publish_start(&mut self, events: &[Event], notes: String) {
        let public = self.viewer(None);
        let (gazette, annals) =
            (words::opening(public.screens(), self.standings(), notes), Annals::begin(public.voice()));
        self.progress.known_owners = public.view.lands.iter().map(|land| land.owner).collect();
        self.progress.annals = annals;
        self.announce(gazette);
        for realm in self.state.world.living() {
            let viewer = self.viewer(Some(realm));
            let (voice, screens) = (viewer.voice(), viewer.screens());
            let news = voice.report(events).into_iter().filter(|line| line.gravity != Gravity::Routine);
            let welcome = words::welcome(screens, ranked(news));
            // The first card brings the map, unless there are questions before it.
            let picture = (self.phase() != Phase::Orders).then(|| screens.scene(&Sheet::default()));
            let card = (self.phase() == Phase::Orders).then(|| screens.card(Vec::new()));
            let questions = viewer.view.decisions.iter().map(|decision| screens.question(decision));
            let messages: Vec<_> = [Message { picture, ..welcome }].into_iter().chain(card).chain(questions).collect();
            self.file_report(0, Some(realm), bullets(voice.log(events)));
            messages.into_iter().for_each(|message| self.tell(realm, message));
        }
    }

    pub fn publish(&mut self, before: &Before, events: &[Event]) {
        let public = self.viewer(None).view;
        self.progress.annals.note(events, &[&public, &before.public]);
        self.revise_briefs(before);
        self.note_cessions(events);
        self.publish_in_public(before, events);
        let owed_news = self.progress.news.iter().filter_map(|held| held.to);
        let readers = before.living.iter().copied().chain(self.state.world.living()).chain(owed_news);
        for realm in readers.filter(|&realm| realm != RealmId::NEUTRAL).collect::<BTreeSet<_>>() {
            self.publish_to(realm, before, events);
        }
        if self.has_ended(before) {
            self.progress.news.clear();
        }
        if self.state.turn != before.turn {
            self.deliver_letters();
        }
    }

    fn has_ended(&self, before: &Before) -> bool {
        self.state.turn != before.turn || self.phase() == Phase::Over
    }

    fn has_closed(&self, before: &Before) -> bool {
        before.phase == Phase::Orders && self.phase() != Phase::Orders
    }

    /// Whether the step moved a turn on, or settled one of its battles, rather than doing something beside it.
    fn is_in_the_turn(&self, before: &Before, events: &[Event]) -> bool {
        let settles = |id: &BattleId| !self.is_open(*id);
        let decides = |event: &Event| matches!(event.fact, Fact::BattleDecided { .. });
        self.has_ended(before)
            || self.state.stage != before.stage
            || before.battles.iter().any(settles)
            || (before.phase != Phase::Orders && events.iter().any(decides))
    }

    pub fn hold_news(&mut self, to: Option<RealmId>, lines: impl IntoIterator<Item = Line>) {
        self.progress.news.extend(lines.into_iter().map(|line| HeldNews { to, line, beside: None }));
    }

    fn take_news(&mut self, to: Option<RealmId>) -> Vec<Line> {
        self.progress.news.extract_if(.., |held| held.to == to && held.beside.is_none()).map(|held| held.line).collect()
    }

    fn publish_in_public(&mut self, before: &Before, events: &[Event]) {
        let (public, turn) = (self.viewer(None), before.turn);
        let voice = public.voice();
        let (of_battles, mut other): (Vec<_>, Vec<_>) =
            events.iter().cloned().partition(|it| is_told_by_the_gazette(&it.fact));
        // A side game that is played again with its turn would be held for a gazette that tells of it anyway.
        let is_held = self.is_in_the_turn(before, events);
        other.retain(|it| !(is_held && matches!(it.fact, Fact::Games(GamesFact::Played(_)))));
        let (news, results) = (voice.report(&other), voice.log(&of_battles));
        let new: Vec<_> = public.view.open_battles().filter(|battle| !before.battles.contains(&battle.id)).collect();
        // The lifting of a blind fog is not news of conquests.
        let owners = if self.rules.fog == Fog::Blind { Vec::new() } else { self.progress.known_owners.clone() };
        let conquests = if self.has_ended(before) { voice.conquests(&owners) } else { Vec::new() };
        let log = voice.log(events).into_iter().chain(new.iter().map(|it| voice.announcement(it))).chain(conquests);
        let (log, has_pairings) = (bullets(log), !new.is_empty());
        self.file_report(turn, None, log);

        let mut at_once = Vec::new();
        match is_held {
            true => self.hold_news(None, news),
            false => at_once = ranked(news),
        }
        if !results.is_empty()
            && before.phase != Phase::Orders
            && !self.revise_pairings(turn)
            && !self.has_ended(before)
        {
            at_once.extend(results);
        }
        let is_asking = self.has_closed(before) && !has_pairings && !self.has_ended(before);
        if is_asking || !at_once.is_empty() {
            self.announce(words::bulletin(self.viewer(None).screens(), &at_once, is_asking.then_some(turn)));
        }
        if self.has_ended(before) {
            self.publish_gazette(turn, &owners);
        } else if has_pairings {
            self.post_pairings();
        }
    }

    fn publish_gazette(&mut self, turn: u32, owners: &[Option<RealmId>]) {
        let (mut annals, mut news) = (std::mem::take(&mut self.progress.annals), self.take_news(None));
        let (public, over) = (self.viewer(None), self.phase() == Phase::Over);
        let (voice, screens) = (public.voice(), public.screens());
        if !over && self.only_computers_are_left() {
            news.push(Line::new(Gravity::Fateful, words::only_computers_are_left(self.state.turn)));
        }
        let edition = annals.publish(voice, turn, owners);
        let standings = voice.standings(|realm| edition.climb(realm) + &self.ruled_by(realm));
        let waiting = self.as_card(lines(voice.postponements()));
        let mut gazette = screens.gazette(turn, &edition, news, standings, waiting, turn < self.progress.reached);
        if over {
            gazette.text = stack([gazette.text, words::dice_secret(&self.setup.seals.secret)]);
        }
        self.progress.known_owners = public.view.lands.iter().map(|land| land.owner).collect();
        self.progress.annals = annals;
        self.announce(gazette);
        self.publish_stories(turn);
        if over {
            self.publish_chronicle();
        }
    }

    pub fn standings(&self) -> String {
        self.viewer(None).voice().standings(|realm| self.ruled_by(realm))
    }

    pub fn pairings(&self) -> String {
        let public = self.viewer(None);
        let open = public.voice().by_stakes(public.view.open_battles()).map(|battle| self.billing(battle));
        self.as_card(lines(open.chain(public.voice().postponements())))
    }

    fn publish_to(&mut self, realm: RealmId, before: &Before, events: &[Event]) {
        let viewer = self.viewer(Some(realm));
        let (voice, screens) = (viewer.voice(), viewer.screens());
        let (fresh, log) = (voice.report(events), bullets(voice.log(events)));
        let own = || events.iter().filter(|event| event.to == Some(realm));
        let mut messages: Vec<_> = own().filter_map(|event| screens.illustration(&event.fact)).collect();
        let offers = self.offers_to(realm, Some(events));
        let tasks = self.new_tasks(realm, before);
        self.file_report(before.turn, Some(realm), log);

        // Once battles are announced, the next card may be days away.
        let has_pairings = self.state.open_battles().any(|battle| !before.battles.contains(&battle.id));
        let is_due = self.has_ended(before) || self.has_closed(before) || has_pairings || !tasks.is_empty();
        if is_due || fresh.iter().any(|line| line.gravity == Gravity::Fateful) {
            self.hold_news(Some(realm), fresh);
            let news = self.take_news(Some(realm));
            messages.extend(self.report_with(realm, before, news, tasks));
        } else if self.is_in_the_turn(before, events) {
            self.hold_news(Some(realm), fresh);
        } else if !fresh.is_empty() {
            messages.push(Message::new(bullets(ranked(fresh))));
        }
        messages.into_iter().chain(offers).for_each(|message| self.tell(realm, message));
    }

    /// The realm's briefs and questions that it has not been sent, each brief with its battle.
    fn new_tasks(&self, realm: RealmId, before: &Before) -> Vec<(Option<BattleId>, Message)> {
        let viewer = self.viewer(Some(realm));
        let questions = viewer.view.decisions.iter().filter(|it| !before.questions.contains(&it.id));
        let places = self.places(realm).into_iter().filter(|place| !before.battles.contains(&place.battle));
        let briefs = places.filter_map(|place| Some((Some(place.battle), self.brief(place)?)));
        briefs.chain(questions.map(|decision| (None, viewer.screens().question(decision)))).collect()
    }

    /// The news goes on the turn's card, or else with the first thing to do. Only with neither is it sent by itself.
    fn report_with(
        &mut self,
        realm: RealmId,
        before: &Before,
        news: Vec<Line>,
        tasks: Vec<(Option<BattleId>, Message)>,
    ) -> Vec<Message> {
        let (viewer, turn, told) = (self.viewer(Some(realm)), before.turn, digest(news.clone()));
        let (screens, mut tasks, mut beside) = (viewer.screens(), tasks.into_iter(), None);
        let map = screens.scene(&Sheet::default());
        let first = if self.state.turn != turn && self.phase() == Phase::Orders && !self.state.world[realm].out {
            Some(self.attendance(realm).add_to(screens, screens.card(told)))
        } else if let Some((battle, task)) = tasks.next() {
            beside = battle;
            let task = match battle {
                Some(_) => screens.with_news(task, told, Some(turn)),
                None => screens.after_news(task, told, turn),
            };
            Some(if self.has_closed(before) || battle.is_some() { task.picture(map) } else { task })
        } else {
            (!told.is_empty()).then(|| screens.news_alone(turn, told, &self.draft(realm)).picture(map))
        };
        let messages = first.into_iter().chain(tasks.map(|(_, task)| task)).collect();
        let kept = news.into_iter().filter(|_| beside.is_some());
        self.progress.news.extend(kept.map(|line| HeldNews { to: Some(realm), line, beside }));
        messages
    }

    pub fn file_report(&mut self, turn: u32, realm: Option<RealmId>, text: String) {
        if !text.is_empty() {
            self.changes.reports.push(Report { turn, realm: realm.map(|realm| realm.0), text });
        }
    }
}
