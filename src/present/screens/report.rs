//! What a realm is told when the game moves on.

use std::collections::{BTreeMap, BTreeSet};

use super::sheet::is_idle;
use super::{Draft, Screens};
use crate::engine::events::Fact;
use crate::engine::mechanics::contact::quick::Skirmish;
use crate::engine::mechanics::vocabulary::EmpireFact;
use crate::engine::orders::Sheet;
use crate::engine::ruler::Temper;
use crate::engine::state::Phase;
use crate::engine::view::OwnForce;
use crate::engine::world::Place;
use crate::present::campaign::games::side_games::new_game_button;
use crate::present::control::Action;
use crate::present::message::{Button, MOST_ROWS, Message, Tone};
use crate::present::picture::scene::Scene;
use crate::present::text::{bullets, count, escape, lines, list, stack};

impl Screens<'_> {
    /// Puts a turn's news under a brief. With the turn, it adds the button that has the dice.
    pub fn with_news(&self, task: Message, news: Vec<String>, turn: Option<u32>) -> Message {
        if news.is_empty() {
            return task;
        }
        let log = turn.filter(|_| task.rows.len() < MOST_ROWS).map(|turn| self.button("Turn log", Action::Log(turn)));
        Message { text: stack([task.text, "### Your report".into(), bullets(news)]), ..task }.buttons(log)
    }

    /// Puts it above a question, which is best read next to its answers.
    pub fn after_news(&self, question: Message, news: Vec<String>, turn: u32) -> Message {
        let text = stack([bullets(news.clone()), question.text.clone()]);
        Message { text, ..self.with_news(question, news, Some(turn)) }
    }

    /// For a realm that has nothing new to do.
    pub fn news_alone(&self, turn: u32, news: Vec<String>, draft: &Draft) -> Message {
        let text = stack([format!("## Your report for turn {turn}"), bullets(news), self.owed(draft)]);
        Message::new(text).buttons([self.button("Details", Action::Log(turn))])
    }

    /// The picture that goes with an event, if it has one.
    pub fn illustration(&self, fact: &Fact) -> Option<Message> {
        let Fact::Empire(EmpireFact::Skirmish { at, skirmish }) = fact else { return None };
        let names = skirmish.sides.map(|side| self.voice.view.name(side).into());
        let caption = format!("How the skirmish at {} ended.", self.voice.place(*at));
        let colours = Scene { realms: self.scene(&Sheet::default()).realms, ..Scene::default() };
        let skirmish = Some((Box::new(Skirmish::clone(skirmish)), names));
        Some(Message { skirmish, ..Message::new(caption).picture(colours) })
    }

    /// What the realm has to do now.
    pub fn owed(&self, draft: &Draft) -> String {
        let (voice, view) = (self.voice, self.voice.view);
        let battles: Vec<_> = view.open_battles().filter(|battle| battle.brief.is_some()).collect();
        match view.phase {
            Phase::Over => self.deadline(),
            _ if view.realm.is_some_and(|realm| view.realms[realm.index()].out) => "Your realm has fallen.".into(),
            Phase::Orders if !voice.rules.has_orders() => self.deadline(),
            Phase::Orders => stack([self.deadline(), self.readiness(draft.ready).into()]),
            _ if !view.decisions.is_empty() => {
                format!("You have {} to answer.\n{}", count(view.decisions.len(), "question"), self.deadline())
            }
            Phase::Battles if !battles.is_empty() => {
                stack([lines(battles.into_iter().map(|battle| voice.announcement(battle))), self.deadline()])
            }
            Phase::Decisions => "You have nothing to do yet. Play goes on once the others have answered.".into(),
            _ if voice.rules.is_last_turn(view.turn) => {
                "You have nothing more to do. The campaign ends once the others have played.".into()
            }
            _ => "You have nothing more to do. The next turn opens once the others have played.".into(),
        }
    }

    pub fn order_buttons(&self, ready: bool) -> Vec<Button> {
        let rules = self.voice.rules;
        let buttons = [
            Some(self.button("Give orders", Action::Orders).tone(Tone::Main)),
            rules.has_forces().then(|| self.button("Hold all", Action::HoldAll)),
            Some(self.ready_button(ready)),
            Some(self.button("Suggest orders", Action::Suggest(Temper::Moderate))),
        ];
        buttons.into_iter().flatten().filter(|_| rules.has_orders()).collect()
    }

    /// A realm's first message. `lands` is what its land was found to hold.
    pub fn welcome(&self, lands: String) -> Message {
        let (voice, view) = (self.voice, self.voice.view);
        let realm = view.realm.map(|realm| voice.flag(realm)).unwrap_or_default();
        let capital = view.capital.map(|at| format!(" Your capital is {}.", voice.place(at))).unwrap_or_default();
        let how_to_play = match (voice.rules.has_forces(), voice.rules.has_orders()) {
            (true, _) => {
                "Each turn, press **Give orders** and pick one for each force. Everyone's are secret, and run together. \
                 If you meet an enemy, I will send you the battle to play on the table."
            }
            (false, true) => {
                "Each turn, press **Give orders** and make your pick. Everyone's are secret, and run together. Then I \
                 will send you your game to play on the table."
            }
            (false, false) if voice.rules.sets_games() => {
                "As each turn runs, I will ask you anything that I need to know, and send you your game to play."
            }
            (false, false) => "Play when you like, and record each game with `/battle log`. Your opponent confirms it.",
        };
        Message::new(stack([
            format!("## Welcome to {}", escape(&self.heading.name)),
            format!("You rule {realm}.{capital} {}", voice.rules.book.about),
            how_to_play.into(),
            lands,
        ]))
    }

    fn no_forces(&self) -> String {
        let remedy =
            self.voice.rules.currency().map(|_| " To raise one, press **Give orders** and then **Buy and build**.");
        format!("You have no army.{}", remedy.unwrap_or_default())
    }

    /// Opens a turn for a realm, under the news of the one before.
    pub fn card(&self, news: Vec<String>) -> Message {
        let (voice, view) = (self.voice, self.voice.view);
        let marching = Sheet { orders: view.goals.iter().map(|it| (it.force, it.step)).collect(), ..Sheet::default() };
        let force = |own: &OwnForce| {
            let goal = view.goals.iter().find(|goal| goal.force == own.force.id);
            let goal = goal.map(|goal| format!(", marching on {}", voice.place(goal.to)));
            format!("{}{}", voice.muster(own), goal.unwrap_or_default())
        };
        let last = view.turn.saturating_sub(1);
        let details = (last > 0).then(|| self.button("Details", Action::Log(last)));
        let title =
            if last > 0 && !news.is_empty() { format!("### Your report for turn {last}") } else { String::new() };
        let (named, rest) = self.roll_call(&marching);
        let forces = named.into_iter().map(force).chain(rest);
        let text = stack([
            title,
            bullets(news),
            format!("## {} · {}", self.turn(), view.realm.map(|realm| voice.flag(realm)).unwrap_or_default()),
            bullets(forces.chain(self.garrisons(&marching))),
            voice
                .rules
                .currency()
                .map(|_| format!("💰 You have {}.", voice.money(view.purse.balance)))
                .unwrap_or_default(),
            voice.own_status(),
            if view.forces.is_empty() && voice.rules.has_forces() { self.no_forces() } else { String::new() },
            self.lookout(),
            voice.this_turns_games(),
            self.deadline(),
        ]);
        let more = [("My realm", Action::Realm), ("Letters", Action::Inbox), ("Rules", Action::Rules)];
        let message = Message::new(text).picture(self.scene(&marching)).buttons(self.order_buttons(false));
        let side_game = voice.rules.club.side_games.are_on().then(|| new_game_button(self.heading));
        message
            .buttons(side_game.into_iter().chain(more.map(|(label, action)| self.button(label, action))).chain(details))
    }

    /// The forces that get a line on the card, and one line for the others. The order sheet and the map have them all,
    /// so of many only those are named that are on the march or in trouble.
    fn roll_call(&self, marching: &Sheet) -> (Vec<&OwnForce>, Option<String>) {
        const MOST_NAMED: usize = 2;
        let forces: Vec<_> = self.voice.view.forces.iter().filter(|own| !is_idle(own, marching)).collect();
        let stands_out = |own: &&OwnForce| {
            let force = &own.force;
            let is_ready = matches!(force.place, Place::Field(_)) && !force.frozen && force.conditions.is_empty();
            !is_ready || marching.orders.contains_key(&force.id)
        };
        let (named, rest): (Vec<_>, Vec<_>) = forces.iter().copied().partition(stands_out);
        if rest.len() <= MOST_NAMED {
            return (forces, None);
        }
        let mut kinds = BTreeMap::<_, usize>::new();
        rest.iter().for_each(|own| *kinds.entry(own.force.id.kind).or_default() += 1);
        let kinds = list(kinds.into_iter().map(|(kind, how_many)| count(how_many, kind.id())), "and");
        (named, Some(format!("{kinds} await your orders.")))
    }

    /// The rivals' forces that are in sight. The map shows them all, so of many only a threat to the capital is named.
    fn lookout(&self) -> String {
        const MOST_NAMED: usize = 2;
        let (voice, view) = (self.voice, self.voice.view);
        let seen = view.sightings.iter().filter(|seen| seen.last_seen.is_none() && !view.is_friend(seen.realm));
        let capital = view.capital.filter(|&at| view.own_land(at));
        let is_near = |at| capital.is_some_and(|it| it == at || voice.rules.map.border(at, it).is_some());
        let threats: BTreeSet<_> =
            seen.clone().filter(|seen| seen.is_banner_afield() && is_near(seen.at)).map(|seen| seen.realm).collect();
        let named: Vec<_> = seen.map(|seen| voice.sighting(seen)).collect();
        if !threats.is_empty() {
            format!("⚠️ **Your capital is within reach of {}.**", voice.realms(threats))
        } else if (1..=MOST_NAMED).contains(&named.len()) {
            format!("👁️ In sight: {}.", named.join("; "))
        } else {
            String::new()
        }
    }
}
