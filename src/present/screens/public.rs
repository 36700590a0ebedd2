//! What the public channel is told: the pairings, which are revised as results come in, and the gazette.

use super::Screens;
use crate::engine::orders::Sheet;
use crate::engine::state::Phase;
use crate::present::control::Action;
use crate::present::gazette::{Edition, Game, Occasion, Settled};
use crate::present::message::Message;
use crate::present::report::{Gravity, Line, ranked};
use crate::present::text::{bullets, escape, stack};

impl Screens<'_> {
    /// The first word of a campaign.
    pub fn opening(&self, standings: String) -> Message {
        let title = format!("## {} · the campaign begins", escape(&self.heading.name));
        self.with_map(stack([title, self.what_next(standings, String::new())]))
    }

    /// A turn's battles. `open` has a line for each that has no result, and `games` are those that have.
    pub fn pairings(&self, turn: u32, open: String, games: &[Game]) -> Message {
        let voice = self.voice;
        let result = |game: &Game| {
            let icon = if game.settled == Settled::ByDice { "🎲" } else { "✅" };
            let fixture = voice.versus(&game.sides, game.at);
            format!("{icon} Battle {}: {fixture}: {}.", game.id.0, self.outcome(game))
        };
        let is_on = voice.view.turn == turn && voice.view.open_battles().next().is_some();
        let title = format!("## {} · turn {turn} battles", escape(&self.heading.name));
        let due = if is_on { self.heading.deadline(Phase::Battles) } else { String::new() };
        let buttons = [self.heading.button("My realm", Action::Realm), self.heading.button("Status", Action::Status)];
        Message::new(stack([
            title,
            open,
            stack(games.iter().filter(|game| game.occasion != Occasion::SideGame).map(result)),
            due,
        ]))
        .buttons(buttons)
    }

    /// `news` is whatever else the public is to hear of the turn. It `is_revised` if the turn has been played before.
    pub fn gazette(
        &self,
        turn: u32,
        edition: &Edition,
        news: Vec<Line>,
        standings: String,
        waiting: String,
        is_revised: bool,
    ) -> Message {
        let name = escape(&self.heading.name);
        if turn == 0 {
            let title = format!("## {name} · the realms are founded");
            return self.with_map(stack([title, bullets(ranked(news)), self.what_next(standings, String::new())]));
        }
        let (fateful, other): (Vec<_>, Vec<_>) = news.into_iter().partition(|line| line.gravity == Gravity::Fateful);
        let items = edition.items.iter().map(|item| item.text.clone());
        let text = stack([
            format!("-# {name} · {}turn {turn} report", if is_revised { "revised " } else { "" }),
            format!("## {}", edition.headline),
            edition.lead.as_ref().map(|lead| lead.text.clone()).unwrap_or_default(),
            stack(ranked(fateful)),
            bullets(items.chain(ranked(other))),
            waiting,
            self.what_next(standings, edition.outlook.clone()),
        ]);
        self.with_map(text).buttons([self.heading.button("Details", Action::Log(turn))])
    }

    fn what_next(&self, standings: String, outlook: String) -> String {
        let next = match self.voice.view.phase {
            Phase::Over => return stack(["### Final standings".into(), standings]),
            Phase::Orders => format!("### {} is open", self.turn()),
            Phase::Decisions | Phase::Battles => "Commanders are making their choices.".into(),
        };
        stack(["### Standings".into(), standings, outlook, next, self.deadline()])
    }

    fn with_map(&self, text: String) -> Message {
        let buttons = match self.voice.view.phase {
            Phase::Orders if self.voice.rules.has_orders() => {
                vec![("Give orders", Action::Orders), ("My map", Action::Map), ("Status", Action::Status)]
            }
            Phase::Over => vec![("Export", Action::Export)],
            _ => vec![("My realm", Action::Realm), ("Status", Action::Status)],
        };
        let buttons = buttons.into_iter().map(|(label, action)| self.heading.button(label, action));
        Message::new(text).picture(self.scene(&Sheet::default())).buttons(buttons)
    }
}
