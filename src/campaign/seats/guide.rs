//! Setting up a new campaign by a few taps. Each answer is a setting, and the lobby's post is edited to match.

use crate::campaign::Campaign;
use crate::campaign::gm::settings;
use crate::campaign::request::{Answer, Refused};
use crate::engine::mechanics::Feature;
use crate::engine::rulebook::{Rulebook, offered};
use crate::present::campaign::guide::{self as words, GAMES, GuideQuestion, RHYTHMS, SIZES};
use crate::present::campaign::maps::rulebooks_map;
use crate::present::campaign::requests::RequestRefusal;
use crate::present::campaign::season::ZONES;
use crate::present::message::UserId;
use crate::time::{DAYS, Zone};

/// A club's map is previewed for this many, until more have joined.
const USUAL_PLAYERS: usize = 6;

impl Campaign {
    /// Takes the answer to one question, and asks the next that is still open.
    pub fn guide(&mut self, user: UserId, question: GuideQuestion, answer: &str) -> Answer {
        self.organiser(user)?;
        self.in_lobby()?;
        let position = answer.parse().unwrap_or(u8::MAX);
        let next = match question {
            GuideQuestion::Game => {
                let game = nth(&GAMES, position)?;
                if !self.has_own_rules() {
                    self.take_rulebook(game.rulebook)?;
                }
                // A theme that was asked for outlasts an answer that names none but the default.
                if game.theme != crate::present::theme::NAMES[0] {
                    self.set_quietly("theme", game.theme)?;
                }
                let is_sized = self.setup.variant.points.is_some()
                    || (self.has_own_rules() && !self.rules.sizes.is_empty())
                    || self.rules.mechanics.provides(Feature::CountedUnits);
                Some(if is_sized { GuideQuestion::Rhythm } else { GuideQuestion::Size })
            }
            GuideQuestion::Size => {
                self.set_quietly("points", &nth(&SIZES, position)?.to_string())?;
                Some(GuideQuestion::Rhythm)
            }
            GuideQuestion::Rhythm => nth(&RHYTHMS, position)?.1.map(|_| GuideQuestion::Day(position)),
            GuideQuestion::Day(rhythm) => {
                let rhythm = nth(&RHYTHMS, rhythm)?.1.unwrap_or_default();
                self.set_quietly("schedule", &words::schedule(rhythm, nth(&DAYS, position)?))?;
                (self.setup.timetable.zone == Zone::UTC).then_some(GuideQuestion::Zone)
            }
            GuideQuestion::Zone => self.set_quietly("timezone", nth(&ZONES, position)?).map(|()| None)?,
            GuideQuestion::Rulebook(_) => self.take_rulebook(answer).map(|()| None)?,
        };
        self.post_lobby();
        match next {
            Some(question) => Ok(words::question(&self.heading(), question).into()),
            None => self.preview(),
        }
    }

    fn set_quietly(&mut self, setting: &str, value: &str) -> Result<(), Refused> {
        (settings::named(setting)?.set)(self, value)?;
        self.plan_the_end();
        Ok(())
    }

    fn take_rulebook(&mut self, name: &str) -> Result<(), Refused> {
        self.set_quietly("rulebook", name)?;
        self.switches_for_a_game_each().iter().try_for_each(|setting| self.set_quietly(setting, "on"))
    }

    fn preview(&mut self) -> Answer {
        let (heading, players) = (self.heading(), self.rules.book.players());
        let realms = self.setup.seats.len().max(USUAL_PLAYERS).clamp(*players.start(), *players.end());
        let map = if self.has_own_map() { self.rules.map.clone() } else { self.starting_map(realms)? };
        let about = |&(name, text): &(&'static str, &str)| Some((name, Rulebook::parse(text).ok()?.about));
        let rulebooks: Vec<_> = offered().iter().filter_map(about).collect();
        let picture = rulebooks_map(&heading, &map, realms);
        let preview = words::preview(&heading, &self.rules, picture, self.season(), &rulebooks);
        self.show(preview, map)
    }
}

fn nth<T>(answers: &[T], position: u8) -> Result<&T, Refused> {
    answers.get(usize::from(position)).ok_or_else(|| RequestRefusal::StaleButton.into())
}
