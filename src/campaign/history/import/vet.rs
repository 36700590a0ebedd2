//! Reads an export as what it is: a file that anyone may have written.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use chrono::{DateTime, Datelike, NaiveDate, Utc};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::bounds::Bounds;
use crate::campaign::calendar::season;
use crate::campaign::games::events;
use crate::campaign::history::export::{self, Export, ExportedStep, ExportedStory, SideFile, Verification};
use crate::campaign::history::rehearsal;
use crate::campaign::seats::lobby;
use crate::campaign::stored::decode::{Document, Record, decode, encode};
use crate::campaign::stored::progress::{Checkpoint, Progress};
use crate::campaign::stored::rows::Drafts;
use crate::campaign::stored::setup::Setup;
use crate::engine::club::Club;
use crate::engine::dice::Roll;
use crate::engine::events::Event;
use crate::engine::ids::RealmId;
use crate::engine::map::Map;
use crate::engine::names::fold;
use crate::engine::rulebook::{Rulebook, Rules, Variant, tame};
use crate::engine::state::{Phase, State};
use crate::engine::teams;
use crate::engine::turn::Input;
use crate::present::campaign::moving::ExportFault as Fault;
use crate::present::control::CampaignId;
use crate::present::picture::photo;
use crate::present::screens::Draft;
use crate::present::text::clip;
use crate::present::theme::Theme;
use crate::store::{Changes, Packed, Step, Story};

const MOST_TERRITORIES: usize = 2000;
const MOST_HEXES: usize = 40_000;
const FARTHEST_HEX: u16 = 400;
const MOST_FORCES: usize = 5000;
const MOST_MODELS: u32 = 100_000;
const LAST_TURN: u32 = 10_000;
/// Of all the past states together, written out. A few small differences could otherwise ask for hours of work.
const MOST_HISTORY: usize = 1 << 30;

/// What a file attached to `/campaign import` turned out to be.
pub enum Imported {
    Campaign(Box<Vetted>),
    Album { hash: String, photos: Vec<(u32, Vec<u8>)> },
    Move(CampaignId, String),
}

/// An export that can be played on. Its `setup` still names the old server and its people.
pub struct Vetted {
    pub setup: Setup,
    pub progress: Progress,
    pub rules: Rules,
    pub state: State,
    pub drafts: Drafts,
    /// The rows of its past.
    pub changes: Changes,
    pub rolls: Vec<Roll>,
    pub original: Option<CampaignId>,
    pub thinned: Vec<String>,
    pub albums: usize,
}

fn ensure(sound: bool, fault: Fault) -> Result<(), String> {
    if sound { Ok(()) } else { Err(fault.into()) }
}

fn damaged(why: impl ToString) -> String {
    Fault::Damaged(Some(why.to_string())).into()
}

/// The error is plain text.
pub fn read(text: String) -> Result<Imported, String> {
    Ok(match serde_json::from_str(&text) {
        Ok(SideFile::Move { campaign, hash }) => Imported::Move(campaign, hash),
        Ok(SideFile::Album { hash, photos }) => {
            let photos = photos.into_iter().map(|(serial, text)| Ok((serial, jpeg(&text)?)));
            Imported::Album { hash, photos: photos.collect::<Result<_, String>>()? }
        }
        Ok(SideFile::Packed { .. }) | Err(_) => Imported::Campaign(Box::new(vet(&export::unpack(text)?)?)),
    })
}

pub fn vet(text: &str) -> Result<Vetted, String> {
    if let Verification::Faults(mut faults) = export::verify(text)? {
        return Err(Fault::DiceChanged(faults.remove(0)).into());
    }
    let mut export: Export = serde_json::from_str(text).map_err(damaged)?;
    ensure(has_real_dates(&export.record), Fault::Dates)?;
    let Record { mut setup, progress, .. } = document(&export.record)?;
    setup.seals = export.dice.seals();
    let book = Rulebook::imported(&export.rulebook).map_err(first_fault)?;
    let map = map(std::mem::take(&mut export.map))?;
    let bounds = Bounds { realms: setup.seats.len(), territories: map.territories.len() };
    let mut settings = Settings { book: book.clone(), last: None };
    setup.variant = settings.variant(setup.variant)?;
    let progress = settings.progress(bounds, progress)?;
    let rules = Rules::new(book, map, &progress.variant);
    let state = position(bounds, &export.state)?;
    // Some rules ask questions before turn 1, and a campaign can be stopped there.
    let begun = state.turn > 0 || matches!(state.phase(), Phase::Decisions | Phase::Over);
    ensure(begun && state.world.realms.len() == bounds.realms, Fault::RealmsDoNotMatch)?;
    ensure(setup.timetable.can_be_set() && progress.reached <= state.turn + 1, Fault::Settings)?;

    let mut saved = std::mem::take(&mut export.other_drafts);
    saved.insert(state.turn, std::mem::take(&mut export.drafts));
    let seats: Vec<_> = setup.seats.iter().map(|seat| (&seat.replies, &seat.course, seat.leave)).collect();
    let abdications: Vec<_> = setup.abdications.values().collect();
    let subjects: Vec<_> = export.dice.rolls.iter().map(|roll| &roll.key.subject).collect();
    bounds.hold(&(&saved, &export.letters, &export.reports, seats, abdications, subjects)).map_err(damaged)?;
    bounds.hold(&(&setup.side_games, &setup.events)).map_err(damaged)?;
    ensure(setup.side_games.are_among(bounds.realms) && events::can_be_planned(&setup.events), Fault::Settings)?;
    let moves = setup.seats.iter().filter_map(|seat| Some(seat.team_change?.to));
    let mut teams = state.world.realms.iter().filter_map(|realm| realm.team).chain(moves);
    ensure(teams.all(|team| team.index() < rules.teams.len()), Fault::Settings)?;
    ensure(state.games.names_only(bounds.realms), Fault::RealmsDoNotMatch)?;
    ensure(export.letters.iter_mut().all(|letter| letter.vet(bounds.realms)), Fault::RealmsDoNotMatch)?;
    let named = (export.reports.iter().filter_map(|report| report.realm))
        .chain(export.stories.iter().map(|story| story.realm).filter(|&realm| realm != RealmId::NEUTRAL.0))
        .chain(saved.values().flatten().map(|(realm, ..)| realm.0));
    ensure(named.max().is_none_or(|realm| usize::from(realm) < bounds.realms), Fault::RealmsDoNotMatch)?;

    let sheets = Input::Close(saved[&state.turn].iter().map(|(realm, sheet, _)| (*realm, sheet.clone())).collect());
    let sheets_run = state.phase() != Phase::Orders || rehearsal::takes(&rules, &state, &sheets);
    ensure(rehearsal::goes_on(&rules, &state) && sheets_run, Fault::Unplayable)?;
    export.reports.iter_mut().for_each(|report| report.text = tame(&report.text));
    let changes = Changes {
        steps: history(bounds, &mut settings, &mut export, &state)?,
        stories: stories(export.stories)?,
        letters: export.letters,
        reports: export.reports,
        ..Changes::default()
    };
    let drafts = saved.into_iter().map(|(turn, all)| {
        (turn, all.into_iter().map(|(realm, sheet, ready)| (realm, Draft { sheet, ready })).collect())
    });
    let Export { dice, campaign: original, thinned, albums, .. } = export;
    Ok(Vetted {
        setup,
        progress,
        rules,
        state,
        drafts: drafts.collect(),
        changes,
        rolls: dice.rolls,
        original,
        thinned,
        albums,
    })
}

fn document<T: Document>(value: &Value) -> Result<T, String> {
    decode(&value.to_string()).map_err(damaged)
}

/// Sums on a date near the end of time would overflow.
fn has_real_dates(value: &Value) -> bool {
    match value {
        Value::String(text) => {
            let date = text.parse::<NaiveDate>().or_else(|_| text.parse::<DateTime<Utc>>().map(|at| at.date_naive()));
            date.ok().is_none_or(|date| (1970..3000).contains(&date.year()))
        }
        Value::Array(items) => items.iter().all(has_real_dates),
        // A name can be any text.
        Value::Object(entries) => entries.iter().all(|(key, value)| key == "name" || has_real_dates(value)),
        _ => true,
    }
}

fn first_fault(faults: String) -> String {
    Fault::Rulebook(faults.lines().next().unwrap_or_default().into()).into()
}

/// Checks settings against a file's rulebook. Every checkpoint has some, and nearly all have the same.
struct Settings {
    book: Rulebook,
    /// The club settings that were checked last, and what came of them.
    last: Option<(Club, Club)>,
}

impl Settings {
    fn variant(&mut self, mut variant: Variant) -> Result<Variant, String> {
        if let Some(given) = variant.club.take() {
            let checked = match self.last.take().filter(|(last, _)| *last == given) {
                Some((_, checked)) => checked,
                None => {
                    let book = Rulebook { club: season::completed(given.clone()), ..self.book.clone() };
                    let checked = Rulebook::imported(&book.text()).map_err(first_fault)?.club;
                    // What was filled in only lets the check pass.
                    Club { twists: if given.twists.is_empty() { Vec::new() } else { checked.twists }, ..checked }
                }
            };
            (variant.club, self.last) = (Some(checked.clone()), Some((given, checked)));
        }
        variant.options.retain(|name| self.book.options.contains_key(name));
        variant.teams.iter_mut().flatten().for_each(|name| *name = clip(&tame(name), 60));
        let sound = variant.points.iter().chain(&variant.sizes).all(|points| lobby::POINTS.contains(points))
            && variant.sizes.len() <= LAST_TURN as usize
            && variant.teams.as_deref().is_none_or(teams::are_distinct)
            && variant.last_turn.is_none_or(|turn| turn <= LAST_TURN);
        ensure(sound, Fault::Settings).map(|()| variant)
    }

    /// Without the people that it names, since a file must not choose whom the bot writes to.
    fn progress(&mut self, bounds: Bounds, mut progress: Progress) -> Result<Progress, String> {
        progress.forget_people();
        // Nor may it choose the bot's words.
        progress.news.clear();
        let variant = self.variant(std::mem::take(&mut progress.variant))?;
        let progress: Progress = sound(bounds, &serde_json::to_value(progress).unwrap_or_default())?;
        Ok(Progress { variant, ..progress })
    }
}

fn map(mut map: Map) -> Result<Map, String> {
    let (territories, picture) = (map.territories.len(), map.picture.take());
    let theme = map.theme.take();
    ensure(theme.as_deref().is_none_or(|text| Theme::read(text).is_ok()) && map.source.is_none(), Fault::Map)?;
    ensure((1..=MOST_TERRITORIES).contains(&territories), Fault::Map)?;
    let value = serde_json::to_value(&map).unwrap_or_default();
    let map: Map = sound(Bounds { realms: 0, territories }, &value)?;
    let cells = || map.territories.iter().flat_map(|territory| &territory.cells);
    let drawn = match &picture {
        Some(picture) => {
            let inside = |pin: &[u16; 2]| pin[0] <= picture.size[0] && pin[1] <= picture.size[1];
            picture.pins.len() == territories
                && picture.pins.iter().all(inside)
                && !picture.size.contains(&0)
                && BASE64_STANDARD.decode(&*picture.jpeg).is_ok_and(|jpeg| photo::decode(&jpeg).is_ok())
        }
        None => map.territories.iter().all(|territory| !territory.cells.is_empty()),
    };
    let near = cells().all(|cell| cell.0.unsigned_abs().max(cell.1.unsigned_abs()) <= FARTHEST_HEX);
    ensure(drawn && near && cells().count() <= MOST_HEXES, Fault::Map)?;
    let mutual = |at| map[at].borders.iter().all(|it| it.to != at && map.border(it.to, at) == Some(it.kind));
    ensure(map.ids().all(mutual), Fault::Map)?;
    let named = map.territories.iter().all(|it| !fold(&it.name).is_empty() && it.name.chars().count() <= 50);
    ensure(named, Fault::Map)?;
    Ok(Map { picture, theme, ..map })
}

/// A document as its type, within bounds, and with every text unable to ping or link.
fn sound<T: DeserializeOwned + Serialize>(bounds: Bounds, value: &Value) -> Result<T, String> {
    fn tame_all(value: &mut Value) {
        match value {
            Value::String(text) if text.contains(|c: char| !c.is_ascii_alphanumeric()) => *text = tame(text),
            Value::Array(items) => items.iter_mut().for_each(tame_all),
            Value::Object(entries) => entries.values_mut().for_each(tame_all),
            _ => {}
        }
    }
    let mut value = value.clone();
    tame_all(&mut value);
    let read = serde_json::from_value(value).map_err(damaged)?;
    bounds.hold(&read).map_err(damaged)?;
    Ok(read)
}

fn position(bounds: Bounds, value: &Value) -> Result<State, String> {
    let state: State = sound(bounds, &serde_json::to_value(document::<State>(value)?).unwrap_or_default())?;
    let world = &state.world;
    let fits = world.lands.len() == bounds.territories && world.realms.len() <= bounds.realms;
    ensure(fits && state.turn <= LAST_TURN, Fault::Position)?;
    let owned = world.lands.iter().filter_map(|land| land.owner).all(|owner| owner.index() < world.realms.len());
    let mustered = world
        .forces
        .iter()
        .all(|(id, force)| *id == force.id && force.units.iter().all(|unit| (1..=MOST_MODELS).contains(&unit.models)));
    ensure(owned && mustered && world.forces.len() <= MOST_FORCES, Fault::Position)?;
    Ok(state)
}

/// The steps, oldest first, of which the last has the present state. The first takes the rolls that have no step.
fn history(bounds: Bounds, settings: &mut Settings, export: &mut Export, present: &State) -> Result<Vec<Step>, String> {
    let (mut steps, mut room, mut rolls) = (Vec::<Step>::new(), MOST_HISTORY, &export.dice.rolls[..]);
    let mut first_rolls = rolls;
    for ExportedStep { input, events, rolls: made, state, passing, checkpoint } in export.history.drain(..).rev() {
        let mut step = Step {
            input: encode(&sound::<Option<Input>>(bounds, &input)?),
            events: encode(&sound::<Vec<Event>>(bounds, &events)?),
            milestone: !passing,
            ..Step::default()
        };
        if let Some(patch) = state {
            patch.apply(&mut export.state).ok_or(Fault::History)?;
            let state = position(bounds, &export.state)?;
            let text = encode(&state);
            room = room.checked_sub(text.len()).ok_or(Fault::History)?;
            ensure(!steps.is_empty() || state == *present, Fault::History)?;
            (step.turn, step.state) = (state.turn, Some(Packed::of(&text)));
        }
        // Going back to a step needs the state that the one before left.
        ensure(step.state.is_some() || !(steps.is_empty() || step.milestone), Fault::History)?;
        steps.last_mut().filter(|_| step.state.is_none()).into_iter().for_each(|next| next.checkpoint = None);
        if let Some(checkpoint) = checkpoint {
            ensure(has_real_dates(&checkpoint), Fault::Dates)?;
            let Checkpoint { deliberate, progress } = document(&checkpoint)?;
            let progress = progress.map(|it| settings.progress(bounds, it)).transpose()?;
            step.checkpoint = Some(Packed::of(&encode(&Checkpoint { deliberate, progress })));
        }
        let (earlier, own) = rolls.split_at(rolls.len().saturating_sub(made));
        (step.rolls, first_rolls, rolls) = (encode(&own), rolls, earlier);
        steps.push(step);
    }
    if steps.is_empty() {
        let (input, events) = (encode(&None::<Input>), encode(&Vec::<Event>::new()));
        let state = Some(Packed::of(&encode(present)));
        steps.push(Step { turn: present.turn, milestone: true, input, events, state, ..Step::default() });
    }
    steps.reverse();
    steps[0].rolls = encode(&first_rolls);
    // A step that kept no state did not change the turn.
    for index in 1..steps.len() {
        if steps[index].state.is_none() {
            steps[index].turn = steps[index - 1].turn;
        }
    }
    Ok(steps)
}

fn jpeg(text: &str) -> Result<Vec<u8>, String> {
    Ok(BASE64_STANDARD.decode(text).ok().filter(|jpeg| photo::decode(jpeg).is_ok()).ok_or(Fault::Photo)?)
}

fn stories(exported: Vec<ExportedStory>) -> Result<Vec<Story>, String> {
    const MOST_STORIES: u32 = 1_000_000;
    let mut stories = BTreeMap::new();
    for (ExportedStory { serial, turn, realm, text, photo }, place) in exported.into_iter().zip(1..) {
        let (serial, photo) = (serial.unwrap_or(place).min(MOST_STORIES), photo.as_deref().map(jpeg).transpose()?);
        stories.insert(serial, Story { serial, turn, realm, text, photo });
    }
    Ok(stories.into_values().collect())
}
