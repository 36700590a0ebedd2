//! Hidden state never changes what a realm is shown. What is hidden is worked out here from the rules of fog, not
//! asked of the engine.

mod club;
mod forecasts;
mod ledgers;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use warcouncil::internals::engine::club::ClubFact;
use warcouncil::internals::engine::deals::{Bond, Deal, DealFact, DealInput, Term};
use warcouncil::internals::engine::events::{Event, Fact};
use warcouncil::internals::engine::ids::{ForceId, ForceKind, RealmId, TerritoryId};
use warcouncil::internals::engine::mechanics::MechanicId;
use warcouncil::internals::engine::mechanics::troops::TroopFact;
use warcouncil::internals::engine::mechanics::vocabulary::{EmpireFact, SupplyNote};
use warcouncil::internals::engine::offers;
use warcouncil::internals::engine::orders::{Decree, Instruction, Verb};
use warcouncil::internals::engine::province::{Tenure, Trouble};
use warcouncil::internals::engine::rulebook::Fog;
use warcouncil::internals::engine::state::{Phase, State};
use warcouncil::internals::engine::turn::{Input, Refusal, Step, advance};
use warcouncil::internals::engine::view::{Note, Sight, View};
use warcouncil::internals::engine::world::{Find, Force, Place, Settlement};
use warcouncil::internals::simulate::game::Game;

use crate::games::series::{Whim, games, play};
use crate::games::step;
use crate::teams::{any_side_game, team_games};

const DISGUISED_NAME: &str = "Decoys";

type Reply = Result<(Vec<Event>, Option<View>), Refusal>;

/// The land that is neither in nor next to a territory or force of the reader, or of a realm that shares its map.
fn unseen(game: &Game, reader: Option<RealmId>) -> Vec<TerritoryId> {
    let (world, map) = (&game.state.world, &game.rules.map);
    let friend = |realm| reader.is_some_and(|reader| world.grants(realm, reader, Bond::Sight));
    let forces: BTreeSet<_> =
        world.forces.values().filter(|force| friend(force.id.realm)).filter_map(Force::at).collect();
    let notes = world.realm_ids().filter(|&realm| friend(realm)).flat_map(|realm| game.view(realm).notes);
    let towers = notes.filter_map(|note| match note {
        Note::Supply(SupplyNote::Features { at, outcomes }) if outcomes.iter().any(|it| it == "watchtower") => Some(at),
        _ => None,
    });
    let watched: BTreeSet<_> = towers.flat_map(|at| map.neighbours(at)).collect();
    let post = |at: TerritoryId| world[at].owner.is_some_and(friend) || forces.contains(&at) || watched.contains(&at);
    // Intelligence shows the continents that a friend's land is in or borders, and those next to its homeland's.
    let home = |at| {
        map.continent(at).is_some_and(|it| {
            it.territories
                .iter()
                .any(|&own| world[own].owner.is_some_and(friend) && world[own].province.tenure == Tenure::Controlled)
        })
    };
    let outpost = |at: TerritoryId| world[at].owner.is_some_and(friend) || home(at);
    let watched = |at| {
        map.continent(at)
            .filter(|_| game.rules.mechanics.includes(MechanicId::Intelligence))
            .is_some_and(|it| it.territories.iter().any(|&at| outpost(at) || map.neighbours(at).any(outpost)))
    };
    let hidden =
        |&at: &TerritoryId| map[at].terrain.is_land() && !watched(at) && !post(at) && !map.neighbours(at).any(post);
    map.ids().filter(hidden).filter(|_| game.rules.fog != Fog::Open).collect()
}

/// The same state, as far as the reader may know, and as unlike it as can be in the rest.
fn disguise(game: &Game, reader: Option<RealmId>, whim: &mut Whim) -> State {
    let (mut state, fog, hidden) = (game.state.clone(), game.rules.fog, unseen(game, reader));
    let foreign = |realm| Some(realm) != reader;
    ledgers::forget_what_is_foreign(&mut state, reader, fog);
    let mut strangers = state.world.living();
    strangers.retain(|&realm| reader.is_none_or(|reader| !state.world.grants(realm, reader, Bond::Sight)));
    for &at in &hidden {
        let land = &mut state.world[at];
        land.defence += 1;
        land.province.garrison += 3;
        land.province.set(Trouble::Famine, !land.province.has(Trouble::Famine));
        if (land.settlement != Some(Settlement::Capital) && !game.rules.book.known_settlements) || fog == Fog::Blind {
            land.settlement = whim.pick(&[None, Some(Settlement::City), Some(Settlement::Village)]).flatten();
        }
        (land.razed, land.road, land.bridge) = (!land.razed, !land.road, !land.bridge);
        (land.besieged, land.explored, land.find) = (!land.besieged, !land.explored, Some(Find::Temple));
        if fog == Fog::Blind {
            land.owner = whim.pick(&strangers);
        }
    }
    for force in state.world.forces.values_mut().filter(|force| foreign(force.id.realm)) {
        force.came_from = None;
        (force.name, force.conditions) = (Some(DISGUISED_NAME.into()), BTreeMap::new());
        if fog != Fog::Open {
            (force.units, force.absent) = Default::default();
        }
        force.points += if fog == Fog::Open { 0 } else { 750 };
        if force.afield().is_some_and(|at| hidden.contains(&at)) {
            (force.place, force.fortified) = (Place::Field(whim.pick(&hidden).unwrap()), !force.fortified);
        }
    }
    if let (Some(realm), Some(at)) = (whim.pick(&strangers), whim.pick(&hidden)) {
        state.world.enlist(realm, ForceKind::Banner, at, 1000);
    }
    for realm in state.world.realm_ids().filter(|&realm| foreign(realm)) {
        state.world[realm].purse.balance += 7;
    }
    // Other realms' secret deals are torn up, and those with no public deal between them become secret allies.
    state.world.deals.retain(|deal| deal.public || !foreign(deal.from) || !foreign(deal.to));
    for (&a, &b) in strangers.iter().flat_map(|a| strangers.iter().map(move |b| (a, b))) {
        if a != b && state.world.deals.iter().all(|deal| !deal.joins(a, b)) {
            state.world.deals.push(Deal::alliance(a, b));
            state.world[a].allies.insert(b);
            state.world[b].allies.insert(a);
        }
    }
    for realm in state.world.realm_ids().filter(|&realm| foreign(realm)) {
        let written = |other: &RealmId| !foreign(*other) || state.world.deals.iter().any(|it| it.joins(realm, *other));
        state.world[realm].allies = state.world[realm].allies.iter().copied().filter(written).collect();
    }
    state.decisions.iter_mut().filter(|asked| foreign(asked.id.realm)).for_each(|asked| asked.choices.reverse());
    let guests = |id| game.state.club.board.tables.get(&id).into_iter().flat_map(|table| table.guests.keys().copied());
    for battle in
        state.battles.iter_mut().filter(|battle| battle.players().into_iter().chain(guests(battle.id)).all(foreign))
    {
        battle.sides.iter_mut().for_each(|side| (side.force, side.points, side.effects) = Default::default());
        battle.at = whim.pick(&hidden).filter(|_| fog == Fog::Blind).unwrap_or(battle.at);
    }
    state
}

/// What the engine answers when the reader tries each thing that takes effect at once: a refusal, or else the events
/// that the reader hears and the view that is left.
fn replies(game: &Game, state: &State, reader: RealmId) -> Vec<Reply> {
    let rival = game.state.world.living().into_iter().find(|&realm| realm != reader);
    let force = game.state.world.forces_of(reader).next().map(|force| force.id);
    let inputs = [
        rival.map(|to| Input::Consent { from: reader, to }),
        rival.map(|to| Input::Decline { from: reader, to }),
        // Whether the other side could pay is its own secret.
        rival
            .map(|to| Deal { get: [Term::Money(5)].into(), ..Deal::between(reader, to) })
            .map(|it| Input::Deal(DealInput::Offer(it))),
        force.map(|force| Input::Name(force, DISGUISED_NAME.into())),
        force.map(|force| Input::Roster(force, Vec::new())),
    ];
    let reply = |input: Input| {
        let Step { state, mut events, .. } = advance(&game.rules, state.clone(), &input, &game.secret)?;
        events.retain(|event| event.to.is_none_or(|to| to == reader));
        // A new ally shares its sight, which was disguised.
        let allied = state
            .world
            .realm_ids()
            .any(|it| state.world.grants(it, reader, Bond::Sight) != game.state.world.grants(it, reader, Bond::Sight));
        Ok((events, (!allied).then(|| View::of(&game.rules, &state, Some(reader)))))
    };
    inputs.into_iter().flatten().map(reply).collect()
}

#[test]
fn what_is_hidden_changes_no_view_and_no_reply() {
    let (whim, mut lands, mut ledgers, mut asked) = (&mut Whim::new("disguise"), 0, 0, 0);
    for game in games("disguise", 4, 8).chain(team_games("disguise")) {
        play(game, |game, inputs| {
            let Some(input) = inputs.first() else { return };
            let reader = whim.pick(&game.state.world.living()).filter(|_| !whim.one_in(5));
            let other = disguise(game, reader, whim);
            lands += usize::from(other.world.lands != game.state.world.lands);
            ledgers += usize::from(other.mechanics != game.state.mechanics);
            assert_eq!(View::of(&game.rules, &game.state, reader), View::of(&game.rules, &other, reader));
            if let (Input::Close(_), Some(reader)) = (input, reader) {
                assert_eq!(replies(game, &game.state, reader), replies(game, &other, reader));
                // What a side game takes can show that a force is there, but whether it is allowed shows nothing.
                let side_game = any_side_game(game, reader, whim);
                let refusal = |state: &State| advance(&game.rules, state.clone(), &side_game, &game.secret).err();
                assert_eq!(refusal(&game.state), refusal(&other));
                asked += 1;
            }
        });
    }
    assert!(lands >= 100 && ledgers >= 100 && asked >= 100, "only {lands} lands, {ledgers} ledgers, {asked} replies");
}

/// One turn with every question and battle left to its deadline: each state that it stops at, with its events.
fn turn(game: &Game, close: &Input) -> Vec<(State, Vec<Event>)> {
    let first = step(game, game.state.clone(), close);
    let next = |(state, _): &(State, _)| {
        let waiting = matches!(state.phase(), Phase::Decisions | Phase::Battles);
        waiting.then(|| step(game, state.clone(), &Input::Expire)).map(|step| (step.state, step.events))
    };
    std::iter::successors(Some((first.state, first.events)), next).collect()
}

#[test]
fn orders_that_a_realm_does_not_see_carried_out_change_nothing_that_it_is_sent() {
    let (whim, mut changed) = (&mut Whim::new("orders"), 0);
    for game in games("orders", 4, 8).filter(|game| game.rules.fog != Fog::Open) {
        play(game, |game, inputs| {
            let Some(close @ Input::Close(sheets)) = inputs.first() else { return };
            let (world, reader) = (&game.state.world, whim.pick(&game.state.world.living()));
            let sent = |close: &Input| {
                let hears = |event: &Event| event.to.is_none() || event.to == reader;
                let project = |(state, events): (State, Vec<Event>)| {
                    (View::of(&game.rules, &state, reader), Vec::from_iter(events.into_iter().filter(hears)))
                };
                turn(game, close).into_iter().map(project).collect::<Vec<_>>()
            };
            // Banners that stay, out of sight and in no battle, may as well hold as dig in, study the ground, split or
            // build a road.
            let mut idle = Vec::from_iter(world.forces.values().filter_map(|force| Some((force.id, force.afield()?))));
            for (state, _) in turn(game, close) {
                let sight = View::of(&game.rules, &state, reader).sight;
                idle.retain(|&(_, at)| sight[at.index()] == Sight::Never && state.battles.iter().all(|b| b.at != at));
            }
            idle.retain(|&(_, at)| world.forces.values().all(|force| force.afloat() != Some(at)));
            let mut others = sheets.clone();
            let (rules, verbs) = (&game.rules, game.rules.verbs());
            let battles = Vec::from_iter(turn(game, close).into_iter().flat_map(|(state, _)| state.battles));
            for (force, at) in idle {
                let (view, sheet) = (game.view(force.realm), others.entry(force.realm).or_default());
                let quiet = |decree: &Decree| match *decree {
                    Decree::Form { force: own, .. } => own == force,
                    decree => decree == Decree::BuildRoad(at),
                };
                // A realm that fights might have paid for its fallen instead.
                let at_peace = sheet.order(force).path().is_empty()
                    && battles.iter().all(|battle| battle.side(force.realm).is_none());
                if let Some(decree) = offers::decrees(rules, &view).into_iter().find(quiet).filter(|_| at_peace) {
                    changed += usize::from(offers::write(rules, &view, sheet, Instruction::Decree(decree)).is_ok());
                }
                let order = sheet.orders.entry(force).or_default();
                order.verb = match order.verb {
                    Verb::Hold if verbs.contains(&Verb::Fortify) => Verb::Fortify,
                    Verb::Hold if verbs.contains(&Verb::ScoutTerrain) => Verb::ScoutTerrain,
                    Verb::Fortify | Verb::BuildRoad | Verb::BuildBridge => Verb::Hold,
                    _ => continue,
                };
                changed += 1;
            }
            assert_eq!(sent(close), sent(&Input::Close(others)));
        });
    }
    assert!(changed >= 5, "only {changed} orders were changed");
}

fn forces_named(value: &Value) -> Vec<ForceId> {
    match value {
        Value::String(text) => text.parse().into_iter().collect(),
        Value::Array(items) => items.iter().flat_map(forces_named).collect(),
        Value::Object(fields) => fields.values().flat_map(forces_named).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn nobody_is_told_of_another_realms_force_and_the_public_only_of_battles_and_endings() {
    for game in games("events", 4, 10) {
        play(game, |game, inputs| {
            let Some(input) = inputs.first() else { return };
            let next = step(game, game.state.clone(), input);
            for event in next.events {
                let named = forces_named(&serde_json::to_value(&event).unwrap());
                assert!(named.iter().all(|force| Some(force.realm) == event.to), "{event:?}");
                match event.fact {
                    Fact::BattleDecided { at, .. } | Fact::SeaBattleHeard { at, .. } => {
                        assert_eq!(at.is_none(), game.rules.fog == Fog::Blind);
                    }
                    Fact::Deal(DealFact::Ceded { .. }) => assert_ne!(game.rules.fog, Fog::Blind),
                    Fact::Deal(DealFact::Made(ref deal) | DealFact::Expired(ref deal)) => {
                        assert!(event.to.map_or(deal.public, |to| deal.involves(to)), "{event:?}");
                    }
                    Fact::Deal(DealFact::Broken { ref deals, .. }) => {
                        assert!(deals.iter().all(|it| event.to.map_or(it.public, |to| it.involves(to))), "{event:?}");
                    }
                    Fact::Troops(TroopFact::BattleBook { .. })
                    | Fact::Empire(
                        EmpireFact::Conquered { .. } | EmpireFact::ObjectiveHeld { .. } | EmpireFact::BordersOpen,
                    )
                    | Fact::Club(
                        ClubFact::Arrived { .. }
                        | ClubFact::Postponed { .. }
                        | ClubFact::AwaitsRuling { .. }
                        | ClubFact::AwaitsTable { .. }
                        | ClubFact::NoTable { .. }
                        | ClubFact::AwaitsMeeting { .. }
                        | ClubFact::Lapsed(_)
                        | ClubFact::Forfeited { .. },
                    )
                    | Fact::Games(_)
                    | Fact::BattleAnnounced(_)
                    | Fact::Fell(_)
                    | Fact::Won(_) => {}
                    _ => assert!(event.to.is_some(), "{event:?} is public"),
                }
            }
            for asked in next.state.open_decisions() {
                let named = forces_named(&serde_json::to_value(asked).unwrap());
                assert!(named.iter().all(|force| force.realm == asked.id.realm), "{asked:?}");
            }
        });
    }
}
