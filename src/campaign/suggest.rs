//! Autocomplete. Whatever names something in a game is suggested from the caller's own view.

use std::collections::BTreeSet;

use anyhow::Result;

use super::battles::table::unsettled;
use super::finder::{Aim, Audience, Found};
use super::games::suggest::GamesField;
use super::gm::edits::SETTLEMENTS;
use super::gm::settings;
use super::request::Caller;
use super::seats::lobby::REPORTS;
use super::throttle::Use;
use super::{Campaign, Service, Viewer, lookups};
use crate::campaign::typed::SWITCH;
use crate::engine::battle::Margin;
use crate::engine::decisions::Question;
use crate::engine::goals::worth_marching_on;
use crate::engine::ids::{BattleId, RealmId, TerritoryId};
use crate::engine::names::fold;
use crate::engine::notation::{Half, force_name};
use crate::engine::offers;
use crate::engine::orders::{Instruction, Sheet, Verb};
use crate::engine::rulebook::{Fog, Rulebook, Rules, offered};
use crate::engine::ruler::Temper;
use crate::present::campaign::games::{desk as desk_words, side_games};
use crate::present::campaign::suggest as words;
use crate::present::message::{Entry, MOST_ENTRIES, UserId};
use crate::present::{reference, theme};
use crate::time::{Zone, ZoneFault, zone_names};

/// What an option names, with the other options that narrow it down.
#[derive(Clone)]
pub enum Field {
    Games(GamesField),
    Rulebook,
    Schedule,
    Timezone,
    Fog,
    Theme,
    Reports,
    Temper,
    When,
    Night,
    Switch,
    Setting,
    Value {
        setting: Option<String>,
    },
    Margin,
    Option,
    Table,
    Topic,
    /// Those that can be given this order, or all.
    Force(Option<Verb>),
    Target {
        verb: Verb,
        force: Option<String>,
    },
    /// Any but the caller's own.
    Rival,
    Ally,
    /// Whom a letter goes to, after those that have been typed.
    Addressee(String),
    Signature,
    /// The next term of one half of a deal.
    Terms {
        with: Option<String>,
        half: Half,
        typed: String,
    },
    Until,
    YesOrNo,
    Seat,
    Territory,
    /// Where a force might march to: settlements first, then all other land.
    Goal {
        force: Option<String>,
    },
    Settlement,
    /// Any realm's, for an organiser who may see them.
    ForceOf {
        realm: Option<String>,
    },
    Battle {
        own: bool,
    },
    Winner {
        battle: Option<String>,
    },
}

fn same(names: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<Entry> {
    names
        .into_iter()
        .map(|name| Entry { label: name.as_ref().into(), detail: None, value: name.as_ref().into() })
        .collect()
}

impl Service {
    pub async fn suggest(&self, caller: &Caller, field: Field, typed: &str) -> Result<Vec<Entry>> {
        if self.spend(caller.user, Use::Suggestion).is_err() {
            return Ok(Vec::new());
        }
        let mut entries = match fixed(&field, typed) {
            Some(entries) => entries,
            None => {
                let organising = matches!(
                    field,
                    Field::Option
                        | Field::Setting
                        | Field::Night
                        | Field::Seat
                        | Field::Games(GamesField::Recipient)
                        | Field::Territory
                        | Field::Settlement
                        | Field::ForceOf { .. }
                        | Field::Battle { own: false }
                );
                match self
                    .find(caller, if organising { Audience::Organiser(Aim::Here) } else { Audience::Player })
                    .await?
                {
                    Found::One(id) => {
                        let user = caller.user;
                        self.transact(id, move |campaign| Ok(campaign.themed_entries(user, field)))
                            .await?
                            .unwrap_or_default()
                    }
                    _ => from_rules(&lookups::default_rules(), &field),
                }
            }
        };
        let typed = fold(typed);
        entries.retain(|entry| fold(&entry.label).contains(&typed) || fold(&entry.value).contains(&typed));
        let mut seen = BTreeSet::new();
        entries.retain(|entry| seen.insert(entry.value.clone()));
        entries.sort_by_key(|entry| !fold(&entry.value).starts_with(&typed));
        entries.truncate(MOST_ENTRIES);
        Ok(entries)
    }
}

/// The suggestions that need no campaign.
fn fixed(field: &Field, typed: &str) -> Option<Vec<Entry>> {
    const COMMON_ZONES: [&str; 8] = [
        "UTC",
        "Europe/London",
        "Europe/Berlin",
        "America/New_York",
        "America/Chicago",
        "America/Denver",
        "America/Los_Angeles",
        "Australia/Sydney",
    ];
    let book =
        |(name, text): (&str, _)| Some(Entry::new(&format!("{name}: {}", Rulebook::parse(text).ok()?.about), name));
    Some(match field {
        Field::Rulebook => offered().into_iter().filter_map(book).collect(),
        Field::Schedule => same(words::SCHEDULES),
        Field::Timezone if typed.is_empty() => same(COMMON_ZONES),
        Field::Timezone => {
            let meant = match Zone::read(typed) {
                Ok(zone) => vec![zone],
                Err(ZoneFault::Several { zones, .. }) => zones,
                Err(ZoneFault::Unknown { .. }) => Vec::new(),
            };
            // A zone that goes by another name is labelled with that too, or it would not be shown.
            let other = meant.iter().map(Zone::to_string).filter(|name| !fold(name).contains(&fold(typed)));
            other.map(|name| Entry::new(&format!("{name} ({typed})"), name)).chain(same(zone_names())).collect()
        }
        Field::Fog => Fog::ALL.map(|fog| Entry::new(crate::present::campaign::lobby::fog(fog), fog.id())).into(),
        Field::Theme => {
            theme::built_in().map(|it| Entry::new(&format!("{}: {}", it.name, it.about), &it.name)).collect()
        }
        Field::Reports => same(REPORTS.map(|(name, _)| name)),
        Field::Temper => same(Temper::ALL.map(Temper::id)),
        Field::Until => same(crate::present::campaign::deals::LAST_TURNS),
        Field::YesOrNo => same(["yes", "no"]),
        Field::When => same(words::MOMENTS),
        Field::Switch => same(SWITCH.map(|(name, _)| name)),
        Field::Value { setting } => match settings::named(setting.as_deref().unwrap_or_default()) {
            Ok(setting) if setting.name == "rulebook" => return fixed(&Field::Rulebook, typed),
            Ok(setting) if setting.name == "timezone" => return fixed(&Field::Timezone, typed),
            found => same(found.map(|setting| setting.examples).unwrap_or_default()),
        },
        Field::Margin => same(Margin::ALL.map(Margin::id)),
        _ => return None,
    })
}

fn setting(setting: &settings::Setting) -> Entry {
    Entry::new(&format!("{}: {}", setting.name, setting.about), setting.name)
}

fn from_rules(rules: &Rules, field: &Field) -> Vec<Entry> {
    match field {
        Field::Settlement => same(SETTLEMENTS.map(|(name, _)| name)),
        Field::Setting => settings::all().map(setting).collect(),
        Field::Option => same(rules.book.options.keys()),
        Field::Table => same(["d6", "2d6"].into_iter().chain(rules.book.tables.keys().map(String::as_str))),
        Field::Topic => {
            same(reference::pages(rules).into_iter().chain(reference::tables(rules)).map(|page| page.title))
        }
        _ => Vec::new(),
    }
}

impl Campaign {
    /// A force that has been typed already may be in the theme's words, and so are the labels.
    fn themed_entries(&self, user: UserId, mut field: Field) -> Vec<Entry> {
        let interpreter = self.interpreter(Some(user));
        if let Field::Target { force: Some(force), .. } = &mut field {
            *force = interpreter.hear(force);
        }
        let mut entries = self.entries(user, &field);
        entries.iter_mut().for_each(|entry| interpreter.entry(entry));
        entries
    }

    fn entries(&self, user: UserId, field: &Field) -> Vec<Entry> {
        let realm = self.realm_of(user).ok();
        let viewer = self.viewer(realm);
        let (view, voice) = (&viewer.view, viewer.voice());
        let names = |realms: Vec<RealmId>| same(realms.into_iter().map(|realm| view.name(realm)));
        match field {
            Field::Setting => self.settings_in_use().map(setting).collect(),
            Field::Games(field) => self.games_entries(user, field),
            Field::Force(verb) => forces(&viewer, *verb),
            Field::Target { verb, force } => targets(
                &viewer,
                &realm.map(|realm| self.draft(realm).sheet).unwrap_or_default(),
                *verb,
                force.as_deref(),
            ),
            Field::Rival => {
                names(self.state.world.living().into_iter().filter(|&other| Some(other) != realm).collect())
            }
            Field::Ally => names(view.partners().into_iter().collect()),
            Field::Addressee(typed) => same(self.addressees(user, typed)),
            Field::Signature => same(self.signatures()),
            Field::Terms { with, half, typed } => same(self.next_terms(user, with.as_deref(), *half, typed)),
            Field::Night => self.night_entries(),
            Field::Seat => same(self.setup.seats.iter().map(|seat| &seat.name)),
            Field::Territory => places(&viewer, self.rules.map.ids()),
            Field::Goal { force } => goals(&viewer, force.as_deref()),
            Field::ForceOf { realm: typed } => {
                let trusted = self.setup.all_seeing.contains(&user) && self.organiser(user).is_ok() && realm.is_none();
                let named = typed.as_ref().and_then(|typed| self.named_realm(typed).ok());
                named
                    .filter(|&it| trusted || Some(it) == realm)
                    .map(|it| forces(&self.viewer(Some(it)), None))
                    .unwrap_or_default()
            }
            Field::Battle { own } => {
                let battles = unsettled(view)
                    .filter(|battle| !own || self.place(user, battle.id).is_ok() || self.can_step_in(user, battle.id));
                let games = self.recent_side_games().filter(|_| !own);
                let games = games.map(|it| Entry::new(&desk_words::game(voice, it), it.number.0.to_string()));
                battles
                    .map(|it| Entry::new(&format!("{}: {}", it.id.0, voice.fixture(it)), it.id.0.to_string()))
                    .chain(games)
                    .collect()
            }
            Field::Winner { battle: Some(typed) }
                if let Some(game) = typed.trim().parse().ok().and_then(|number| self.side_game(BattleId(number))) =>
            {
                let guest = game.guest.as_ref().map(|_| side_games::GUEST);
                same(game.players().map(|side| view.name(side)).chain(guest).chain(["draw", side_games::STRUCK_OUT[0]]))
            }
            Field::Winner { battle } => {
                let named = battle.as_ref().and_then(|typed| self.named_battle(realm, typed).ok());
                let battles = unsettled(view).filter(|it| named.map_or(it.brief.is_some(), |id| it.id == id));
                let sides: BTreeSet<_> = battles.flat_map(|battle| battle.sides.clone()).collect();
                same(sides.into_iter().map(|side| view.name(side)).chain(["draw"]))
            }
            Field::Table => {
                let owed = view.decisions.iter().filter_map(|decision| match &decision.question {
                    Question::Roll { table, .. } => Some(words::owed_roll(table)),
                    _ => None,
                });
                owed.chain(from_rules(&self.rules, field)).collect()
            }
            _ => from_rules(&self.rules, field),
        }
    }
}

fn forces(viewer: &Viewer, verb: Option<Verb>) -> Vec<Entry> {
    let can = |force| {
        offers::offers(viewer.rules, &viewer.view, force).iter().any(|it| verb.is_none_or(|verb| it.order.verb == verb))
    };
    let able = viewer.view.forces.iter().filter(|own| can(&own.force));
    able.map(|own| Entry::new(&viewer.voice().muster(own), force_name(own.force.id))).collect()
}

fn places(viewer: &Viewer, places: impl Iterator<Item = TerritoryId>) -> Vec<Entry> {
    places.map(|at| Entry::new(&viewer.voice().place(at), &viewer.rules.map[at].name)).collect()
}

fn goals(viewer: &Viewer, force: Option<&str>) -> Vec<Entry> {
    let named = force.and_then(|typed| viewer.read(|reader| reader.force(typed)).ok());
    let forces = viewer.view.forces_on_map().filter(|force| named.is_none_or(|id| id == force.id));
    let wanted = forces.flat_map(|force| worth_marching_on(viewer.rules, &viewer.view, force)).map(|(at, _)| at);
    let map = &viewer.rules.map;
    places(viewer, wanted.chain(map.ids().filter(|&at| map[at].terrain.is_land())))
}

fn targets(viewer: &Viewer, sheet: &Sheet, verb: Verb, force: Option<&str>) -> Vec<Entry> {
    let named = force.and_then(|typed| viewer.read(|reader| reader.force(typed)).ok());
    let mut entries: Vec<Entry> = Vec::new();
    for force in viewer.view.forces_on_map().filter(|force| named.is_none_or(|id| id == force.id)) {
        for order in offers::offers(viewer.rules, &viewer.view, force).into_iter().map(|offer| offer.order) {
            let affordable = || offers::admits(viewer.rules, &viewer.view, sheet, Instruction::Order(force.id, order));
            let Some(to) = order.to.filter(|_| order.verb == verb && affordable()).map(|to| &viewer.rules.map[to].name)
            else {
                continue;
            };
            if entries.iter().all(|entry| entry.value != *to) {
                entries.push(Entry::new(&viewer.voice().order(force, order), to));
            }
        }
    }
    entries
}
