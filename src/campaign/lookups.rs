//! Commands that only show things: help, status, map, realm, rules and log.

use super::Campaign;
use super::history::archive::Archive;
use super::request::{Answer, Reply, say};
use crate::campaign::request::refuse;
use crate::engine::ids::RealmId;
use crate::engine::map::Map;
use crate::engine::names;
use crate::engine::orders::Sheet;
use crate::engine::rulebook::{BUILT_IN, Rulebook, Rules, Variant};
use crate::engine::state::Phase;
use crate::present::campaign::help::{self, Standing};
use crate::present::campaign::lookups::{self as words, LogNotice, LogRefusal, StatusPage};
use crate::present::message::{Message, UserId};
use crate::present::screens::Heading;
use crate::present::text::lines;
use crate::present::{self, reference};
use crate::store::Status;

/// For someone who is in no campaign.
pub fn default_rules() -> Rules {
    let book = Rulebook::parse(BUILT_IN[0].1).expect("the built-in rulebooks are tested");
    Rules::new(book, Map::default(), &Variant::default())
}

pub fn rules(rules: &Rules, heading: Option<&Heading>, topic: Option<&str>) -> Answer {
    let Some(topic) = topic else {
        return Ok(words::rules_overview(rules, heading).into());
    };
    let all: Vec<_> = reference::pages(rules).into_iter().chain(reference::tables(rules)).collect();
    let titles = all.iter().map(|page| (&page.title, page));
    let named = titles.chain(all.iter().filter_map(|page| Some((page.alias.as_ref()?, page))));
    say(&names::find(topic, named).map_err(|miss| present::miss("topic", &miss, []))?.text)
}

impl Campaign {
    pub(super) fn help(&self, user: UserId) -> Message {
        let realm = self.setup.realm_of(user);
        let standing = match (self.setup.status, realm) {
            (Status::Lobby, _) => Standing::Lobby { joined: realm.is_some() },
            (Status::Running, Some(realm)) => Standing::Player(self.viewer(Some(realm)).view.into(), self.draft(realm)),
            (Status::Running, None) => Standing::Onlooker,
            (Status::Over, _) => Standing::Over,
        };
        help::help(&self.heading(), &self.rules, standing, self.organiser(user).is_ok())
    }

    pub(super) fn status(&self, user: UserId) -> Answer {
        if self.setup.status == Status::Lobby {
            return Ok(self.lobby().into());
        }
        self.started()?;
        let status = StatusPage {
            awaited: self.awaited(),
            pairings: self.pairings(),
            standings: self.standings(),
            season: (self.phase() != Phase::Over).then(|| self.season()),
            reader_plays: self.setup.realm_of(user).is_some(),
        };
        let teams = (!self.rules.teams.is_empty()).then(|| present::campaign::teams::show_button(&self.heading()));
        let more = teams.into_iter().chain([present::campaign::games::spreadsheets::button(&self.heading())]);
        Ok(status.message(self.viewer(None).screens()).buttons(more).into())
    }

    /// The caller's own map, or the public one.
    pub(super) fn map(&self, user: UserId) -> Answer {
        self.started()?;
        let realm = self.setup.realm_of(user);
        let viewer = self.viewer(realm);
        let sheet = realm
            .filter(|_| self.phase() == Phase::Orders)
            .map_or_else(Sheet::default, |realm| self.draft(realm).sheet);
        Ok(words::map(viewer.screens(), &sheet).into())
    }

    pub(super) fn realm(&self, realm: RealmId) -> Answer {
        let opening = words::realm(self.viewer(Some(realm)).screens(), realm, self.setup.seat(realm).course.as_deref());
        Ok(Reply::Private(self.duties(realm, opening)))
    }

    /// All that is owed, with its buttons, so that a player whom no post reaches can still play.
    pub(super) fn duties(&self, realm: RealmId, opening: String) -> Vec<Message> {
        let (viewer, draft) = (self.viewer(Some(realm)), self.draft(realm));
        let (screens, view) = (viewer.screens(), &viewer.view);
        let playing = view.phase != Phase::Over && !self.state.world[realm].out;
        let mut messages = vec![words::duties(screens, opening, &draft, playing.then(|| self.attendance(realm)))];
        if playing && self.rules.club.side_games.are_on() {
            let button = present::campaign::games::side_games::new_game_button(&viewer.heading);
            messages[0] = std::mem::take(&mut messages[0]).buttons([button]);
        }
        messages.extend(view.decisions.iter().map(|decision| screens.question(decision)));
        messages.extend(self.places(realm).into_iter().flat_map(|player| self.papers(player)));
        messages.extend(self.waiting_reports(realm));
        messages.extend(self.side_game_papers(realm));
        messages.extend(self.offers_to(realm, None).into_iter().filter(|_| playing));
        messages
    }

    pub fn log(&self, turn: Option<i64>, archive: Archive) -> Answer {
        self.started()?;
        let now = self.state.turn;
        let Some(first) = archive.reports.first() else {
            return match turn {
                Some(turn) if !(0..=now.into()).contains(&turn) => refuse(LogRefusal::NoSuchTurn { turn, now }),
                _ => say(LogNotice::NothingYet),
            };
        };
        let texts =
            |own| lines(archive.reports.iter().filter(|it| it.realm.is_some() == own).map(|it| it.text.clone()));
        say(words::log(first.turn, texts(true), texts(false)))
    }
}
