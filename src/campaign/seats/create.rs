//! `/campaign create`.

use super::lobby::{DEFAULT_TURNS, MOST_TURNS, POINTS, REPORTS};
use super::names::tidy_name;
use crate::campaign::Campaign;
use crate::campaign::calendar::Timetable;
use crate::campaign::request::{Caller, CreateOptions, Refused, Reply, refuse};
use crate::campaign::stored::progress::Progress;
use crate::campaign::stored::seals::Seals;
use crate::campaign::stored::setup::Setup;
use crate::campaign::typed::{one_of, within};
use crate::engine::dice::Secret;
use crate::engine::map::Map;
use crate::engine::names;
use crate::engine::rulebook::{BUILT_IN, Fog, Rulebook, Rules, Variant, offered};
use crate::engine::state::State;
use crate::present;
use crate::present::campaign::guide::{self, GuideQuestion};
use crate::present::campaign::lobby::{self as words, CreateRefusal};
use crate::present::control::CampaignId;
use crate::settings::Limits;
use crate::store::{Changes, Listing, Status};
use crate::time::{Schedule, Time, Zone};

pub const LONGEST_CAMPAIGN_NAME: usize = 60;

/// What a new campaign is given, and must get along with.
pub struct Founding<'a> {
    pub id: CampaignId,
    pub secret: Secret,
    pub now: Time,
    pub neighbours: Vec<Listing>,
    pub limits: &'a Limits,
}

/// A campaign that is over gives up its name.
pub(in crate::campaign) fn is_taken(name: &str, neighbours: &[Listing]) -> bool {
    neighbours.iter().any(|other| other.status != Status::Over && names::look_alike(&other.name, name))
}

/// Whether a server can take another campaign of this name.
pub fn has_room(name: &str, neighbours: &[Listing], limits: &Limits) -> Result<(), Refused> {
    if is_taken(name, neighbours) {
        return refuse(CreateRefusal::NameTaken(name.into()));
    } else if neighbours.iter().filter(|other| other.status != Status::Over).count() >= limits.campaigns_per_server {
        return refuse(CreateRefusal::ServerFull(limits.campaigns_per_server));
    }
    Ok(())
}

pub fn in_points(rules: &Rules) -> Result<(), Refused> {
    rules.mechanics.unit().map_or(Ok(()), |unit| refuse(CreateRefusal::NoPoints(unit.into())))
}

pub fn can_post(caller: &Caller) -> Result<(), Refused> {
    match caller.bot_lacks.as_slice() {
        [] => Ok(()),
        lacks => refuse(CreateRefusal::CannotPost(lacks.into())),
    }
}

impl Campaign {
    pub fn create(founding: Founding, caller: &Caller, options: CreateOptions) -> Result<(Self, Reply), Refused> {
        let Founding { id, secret, now, neighbours, limits } = founding;
        let Some(guild) = caller.guild else { return refuse(CreateRefusal::OutsideServer) };
        can_post(caller)?;
        let name = tidy_name("campaign", &options.name, LONGEST_CAMPAIGN_NAME)?;
        has_room(&name, &neighbours, limits)?;
        let recommend = options.rulebook.is_none();
        let guided = recommend && options.schedule.is_none();
        let rulebook = options.rulebook.map_or(Ok(BUILT_IN[0].1), |typed| one_of("rulebook", &typed, &offered()))?;
        let book = Rulebook::parse(rulebook)?;
        let turns = options
            .turns
            .map_or(Ok(book.turns.unwrap_or(DEFAULT_TURNS)), |turns| within("turns", turns, 0..=MOST_TURNS))?;
        let variant = Variant {
            fog: options.fog.map(|typed| one_of("fog", &typed, &Fog::ALL.map(|fog| (fog.id(), fog)))).transpose()?,
            points: options.points.map(|points| within("points", points, POINTS)).transpose()?,
            last_turn: Some(turns).filter(|&turns| turns > 0),
            teams: options.teams.map(|typed| crate::campaign::teams::read_teams(&typed)).transpose()?,
            ..Variant::default()
        };
        let chosen = options.timezone.map(|typed| Zone::read(&typed)).transpose()?;
        let read = |typed: String| Schedule::read(&typed, chosen.unwrap_or(Zone::UTC).clock(now).date());
        let (schedule, stated) = options.schedule.map(read).transpose()?.unwrap_or_default();
        let zone = match (stated, chosen) {
            (Some(one), Some(other)) if one != other => return refuse(present::time::two_zones(one, other)),
            (stated, chosen) => stated.or(chosen),
        };
        let (timing, zone) = (present::time::timing(&schedule, zone, now), zone.unwrap_or(Zone::UTC));
        let theme = options.theme.as_deref().map(crate::campaign::gm::themes::named).transpose()?;
        let rules = Rules::new(book, Map { theme, ..Map::default() }, &variant);
        if variant.points.is_some() {
            in_points(&rules)?;
        }
        let progress = Progress { variant: variant.clone(), ..Progress::default() };
        let setup = Setup {
            channel: caller.channel,
            status: Status::Lobby,
            epoch: 0,
            restored_epoch: 0,
            seals: Seals::new(secret),
            organisers: [caller.user].into(),
            abdications: Default::default(),
            all_seeing: Default::default(),
            seats: Vec::new(),
            safeguards: Default::default(),
            reports: options.reports.map(|typed| one_of(words::PLACE_FOR_REPORTS, &typed, &REPORTS)).transpose()?,
            timetable: Timetable::new(schedule, zone),
            map_rolls: 0,
            solo: options.solo.unwrap_or_default(),
            stories: Default::default(),
            side_games: Default::default(),
            events: Vec::new(),
            export_request: None,
            exported: None,
            spreadsheet: None,
            name,
            guild,
            variant,
        };
        let (state, changes) = (State::blank(&rules.map, &[]), Changes::default());
        let (drafts, later_drafts, letters, found) = Default::default();
        let mut campaign =
            Self { id, revision: 0, setup, progress, found, rules, state, drafts, later_drafts, letters, now, changes };
        campaign.fit_to_rules();
        // A list of nights sets the number of turns, unless the organiser did.
        campaign.setup.timetable.ends.take_if(|_| options.turns.is_some());
        campaign.plan_the_end();
        campaign.save_charter();
        campaign.post_lobby();
        let (heading, rules) = (campaign.heading(), &campaign.rules);
        let reply = match guided {
            true => vec![words::created_for_guide(&heading, rules), guide::question(&heading, GuideQuestion::Game)],
            false => vec![words::created(&heading, rules, timing, campaign.season(), recommend)],
        };
        Ok((campaign, Reply::Private(reply)))
    }
}
