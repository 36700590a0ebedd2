//! Choosing the map in a lobby: one of the club's own, or another roll of the rulebook's.
//!
//! A lobby's map is empty unless it is the club's own. That is kept as it was read, and fitted to the rules at the
//! start.

use std::collections::BTreeSet;

use super::themes;
use crate::campaign::Campaign;
use crate::campaign::request::{Answer, Refused, Reply, Upload, refuse};
use crate::engine::map::generate::{self, Claimant, Fitting, Recipe};
use crate::engine::map::{Aids, Map, Picture, export, file, sheet, tiles};
use crate::engine::names;
use crate::present::campaign::maps::{self as words, MapDeed, MapFit, MapRefusal};
use crate::present::message::{Message, UserId};
use crate::present::picture::photo;
use crate::present::theme::Theme;

/// What each is about, and the answer.
pub type Answers = Vec<(String, String)>;

/// Whether a file is meant as a map, or as a part of one.
pub fn is_map(upload: &Upload) -> bool {
    let text = crate::files::text(&upload.bytes).unwrap_or_default();
    photo::is_picture(&upload.bytes)
        || (is_sheet(upload, "") && text.is_empty())
        || sheet::is_sheet(&text)
        || file::is_map(&text)
        || tiles::is_tiles(&text)
}

fn is_sheet(upload: &Upload, text: &str) -> bool {
    let ending = upload.name.rsplit('.').next().unwrap_or_default().to_lowercase();
    ["csv", "tsv", "xlsx", "xls", "ods"].contains(&ending.as_str())
        || (ending != "toml" && (sheet::is_sheet(text) || (ending == "txt" && !file::is_map(text))))
}

/// A file that may leave questions, read with the answers so far.
fn read_with(text: &str, picture: Option<Picture>, answers: Answers, theme: &Theme) -> Result<Map, Vec<file::Fault>> {
    let aids = Aids { picture, answers, plain: &|word| theme.typed.say(word) };
    if tiles::is_tiles(text) { tiles::read(text, &aids) } else { sheet::read(text, &aids) }
}

/// Reads a map file, or a sheet and its picture in either order. A picture alone gives a map with no territories.
/// Each fault names its file.
pub fn read(first: &Upload, second: Option<&Upload>, answers: Answers, theme: &Theme) -> Result<Map, Vec<String>> {
    let (written, drawn) = match second {
        _ if photo::is_picture(&first.bytes) => (second, Some(first)),
        second => (Some(first), second),
    };
    let mut faults = Vec::new();
    let mut blame = |upload: &Upload, why: &dyn ToString| faults.push(format!("{}: {}", upload.name, why.to_string()));
    let picture = drawn.and_then(|it| photo::backdrop(&it.bytes).inspect_err(|why| blame(it, why)).ok());
    let map = match written.map(|upload| (upload, crate::files::text(&upload.bytes))) {
        None => Some(Map { picture, ..Map::default() }),
        Some((upload, Ok(text))) => {
            let is_tiles = tiles::is_tiles(&text);
            let is_sheet = !is_tiles && is_sheet(upload, &text);
            if drawn.is_some() && !is_sheet && (is_tiles || file::is_map(&text)) {
                blame(upload, &words::TAKES_NO_PICTURE);
            }
            // With a damaged picture, a sheet's other faults can still be found.
            let picture = picture.or(drawn.map(|_| Picture { size: [u16::MAX; 2], ..Picture::default() }));
            let map = if is_sheet || is_tiles { read_with(&text, picture, answers, theme) } else { file::read(&text) };
            map.inspect_err(|faults| faults.iter().for_each(|fault| blame(upload, fault))).ok()
        }
        Some((upload, Err(why))) => {
            blame(upload, &if is_sheet(upload, "") { words::NOT_CSV.into() } else { why.to_string() });
            None
        }
    };
    map.filter(|_| faults.is_empty()).ok_or(faults)
}

/// How many of the questions about its file have no answer.
pub fn open_questions(map: &Map) -> usize {
    map.source.iter().flat_map(|source| source.open()).count()
}

impl Campaign {
    pub fn has_own_map(&self) -> bool {
        !self.rules.map.territories.is_empty() || self.rules.map.source.is_some()
    }

    /// The map that the campaign would begin on.
    pub fn starting_map(&self, realms: usize) -> Result<Map, Refused> {
        let seed = match self.setup.map_rolls {
            0 => self.setup.seals.secret.derive("map").0,
            rolls => self.setup.seals.secret.derive(&format!("map {rolls}")).0,
        };
        let (recipe, theme) = (&self.rules.book.map, self.theme_file());
        if !self.has_own_map() {
            let mut map = Map { theme, ..generate::generate_under(self.rules.fog, recipe, realms, seed) };
            let is_named =
                matches!(recipe, Recipe::Drawn(_)) || matches!(recipe, Recipe::Pool(it) if !it.names.is_empty());
            if !is_named {
                themes::name_places(&mut map, self.setup.seals.secret.derive("place names").0);
            }
            return Ok(map);
        } else if open_questions(&self.rules.map) > 0 {
            return refuse(MapRefusal::Unanswered);
        }
        let dealt = self.fitting(&self.rules.map).and_then(|it| it.deal(realms, seed));
        dealt.map(|map| Map { theme, ..map }).map_err(|why| MapRefusal::CannotDeal(why).into())
    }

    fn fitting(&self, map: &Map) -> Result<Fitting<'_>, String> {
        let claimants = self.setup.seats.iter().map(|seat| {
            let team = seat.profile.team.and_then(|team| self.rules.teams.get(team.index()));
            Claimant { name: seat.name.clone(), team: team.cloned() }
        });
        Fitting::new(&self.rules.book.map, map.clone()).map(|fitting| fitting.among(claimants.collect()))
    }

    fn may_change_map(&self, user: UserId) -> Result<(), Refused> {
        self.organiser(user)?;
        self.in_lobby().map_err(|Refused(why)| MapRefusal::Started(why).into())
    }

    /// `/gm map`. With no file, it shows the present one.
    pub fn choose_map(&mut self, user: UserId, file: Option<&Upload>, picture: Option<&Upload>) -> Answer {
        if let Some(theme) = file.filter(|file| themes::is_theme(file)) {
            return self.take_theme(user, theme);
        }
        self.may_change_map(user)?;
        let Some(first) = file.or(picture) else { return self.preview_map() };
        let map = read(first, file.and(picture), Answers::new(), &self.theme()).map_err(MapRefusal::Faulty)?;
        if map.territories.is_empty() && map.source.is_none() {
            return self.show(words::picture_alone(&self.heading(), &map), map);
        }
        self.adopt_map(user, map)
    }

    /// The form that asks what each tile means or where each territory is, and its answers.
    pub fn answer_map(&mut self, user: UserId, typed: Option<&str>) -> Answer {
        self.may_change_map(user)?;
        let Some(source) = &self.rules.map.source else { return self.preview_map() };
        let Some(typed) = typed else { return Ok(Reply::Form(words::questions(&self.heading(), &self.rules.map))) };
        let mut answers: Answers = source.questions.iter().map(|it| (it.about.clone(), it.answer.clone())).collect();
        let (picture, theme, mut slips) = (self.rules.map.picture.clone(), self.theme(), Vec::new());
        for line in typed.lines().filter(|line| !line.trim().is_empty()) {
            match source.answer(line) {
                Ok(answer) => answers.push(answer),
                Err(why) => slips.push(why),
            }
        }
        // The good answers are kept, so that nobody has to type them all again.
        let (map, bad) = match read_with(&source.text, picture.clone(), answers.clone(), &theme) {
            Ok(map) => (Ok(map), Vec::new()),
            Err(faults) => {
                let is_blamed = |(about, _): &(String, String)| {
                    faults.iter().any(|it| it.message.starts_with(&format!("`{about}`")))
                };
                let kept = source.questions.len();
                let good =
                    answers.iter().enumerate().filter(|(n, it)| *n < kept || !is_blamed(it)).map(|it| it.1.clone());
                (read_with(&source.text, picture, good.collect(), &theme), faults)
            }
        };
        slips.extend(bad.into_iter().map(|fault| fault.message));
        let Ok(map) = map else { return refuse(MapRefusal::Faulty(slips)) };
        let mut reply = self.adopt_map(user, map)?;
        if let (Reply::Private(messages), false) = (&mut reply, slips.is_empty()) {
            messages.insert(0, words::not_taken(&slips));
        }
        Ok(reply)
    }

    fn adopt_map(&mut self, user: UserId, map: Map) -> Answer {
        let is_whole = open_questions(&map) == 0;
        if is_whole && let Err(why) = self.fitting(&map) {
            return refuse(MapRefusal::DoesNotFitRules(why));
        }
        self.rules.map = Map { theme: self.rules.map.theme.take(), ..map };
        self.save_charter();
        if is_whole {
            let deed = MapDeed::ChoseOwn(self.rules.map.territories.len());
            self.proclaim(user, deed);
        }
        self.preview_map()
    }

    /// An old button leaves a map of the club's own as it is.
    pub fn roll_map(&mut self, user: UserId) -> Answer {
        self.may_change_map(user)?;
        self.setup.map_rolls = self.setup.map_rolls.wrapping_add((!self.has_own_map()).into());
        self.preview_map()
    }

    pub fn drop_map(&mut self, user: UserId) -> Answer {
        self.may_change_map(user)?;
        if self.has_own_map() {
            self.rules.map = Map { theme: self.rules.map.theme.take(), ..Map::default() };
            self.save_charter();
            self.proclaim(user, MapDeed::DroppedOwn);
        }
        self.preview_map()
    }

    pub fn export_map(&self, user: UserId) -> Answer {
        self.may_change_map(user)?;
        if self.has_own_map() {
            return refuse(MapRefusal::OwnFile);
        }
        Ok(words::exported(export::write(&self.starting_map(self.likely_realms())?)).into())
    }

    pub(in crate::campaign) fn likely_realms(&self) -> usize {
        let players = self.rules.book.players();
        self.setup.seats.len().min(*players.end()).max(*players.start())
    }

    pub fn preview_map(&mut self) -> Answer {
        let heading = self.heading();
        if !self.has_own_map() {
            let realms = self.likely_realms();
            let map = self.starting_map(realms)?;
            return self.show(words::rulebooks_map(&heading, &map, realms), map);
        }
        let (map, realms) = (self.rules.map.clone(), self.setup.seats.len().max(2));
        if open_questions(&map) > 0 {
            return self.show(words::unfinished(&heading, &map), map);
        }
        let unscored =
            self.rules.book.score.is_some() && map.territories.iter().any(|at| at.figures.contains_key("worth"));
        let kinds: BTreeSet<_> = map.territories.iter().flat_map(|at| &at.kinds).collect();
        let places = || self.rules.book.places.keys().map(|name| (name, ()));
        let strange = kinds.into_iter().filter_map(|kind| names::find(kind, places()).err());
        let notes =
            strange.map(|miss| words::unknown_kind(&miss)).chain(unscored.then(|| words::WORTH_UNSCORED.into()));
        let fit = self.fitting(&map).map(|fitting| MapFit {
            room: fitting.room().min(*self.rules.book.players().end()),
            obstacle: fitting.seat(realms).err(),
            notes: fitting.notes.into_iter().chain(notes).collect(),
        });
        self.show(words::own_map(&heading, &map, fit), map)
    }

    /// A reply's picture is drawn on the campaign's map, so `map` replaces that for this reply. It is not saved.
    pub fn show(&mut self, message: Message, map: Map) -> Answer {
        self.rules.map = Map { theme: self.theme_file(), ..map };
        Ok(message.into())
    }
}
