//! A few turns played in secret by computer rulers, before rules or a position from a file are trusted with real ones.
//!
//! The loaders bound every value, but cannot foresee every way of combining them. This is the net under them.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::engine::dice::{Dice, Key, Secret, Throw};
use crate::engine::events::{Event, Fact};
use crate::engine::map::generate::generate;
use crate::engine::mechanics::own::{self, OwnFact};
use crate::engine::orders::Sheet;
use crate::engine::rulebook::{Rulebook, Rules, Variant};
use crate::engine::ruler::autoplay::{self, Player};
use crate::engine::ruler::{Ruler, Temper};
use crate::engine::state::{Phase, State};
use crate::engine::turn::{self, Input};
use crate::engine::view::View;
use crate::present::own::manual::{self, Trial};
use crate::present::{Voice, reference};

const TURNS: u32 = 4;
/// Both are for each realm, and many times what a built-in rulebook takes.
const MOST_STEPS: usize = 500;
const MOST_ROLLS: usize = 50_000;

/// Never a campaign's own dice, so that a rehearsal foretells nothing.
struct Rationed {
    secret: Secret,
    left: Cell<usize>,
}

impl Dice for Rationed {
    fn faces(&self, key: &Key, throw: Throw) -> Vec<u64> {
        self.left.set(self.left.get().checked_sub(1).unwrap_or_else(|| resume_unwind(Box::new(()))));
        self.secret.faces(key, throw)
    }
}

/// Whether a new campaign gets through its first turns, with every option on.
pub fn opens(book: &Rulebook) -> bool {
    survives(|| {
        let (seats, options) = (*book.players().start(), book.options.keys().cloned().collect());
        let variant = Variant { options, last_turn: Some(TURNS), ..Variant::default() };
        let rules = Rules::new(book.clone(), generate(&book.map, seats, [0; 32]), &variant);
        let (names, dice) = (Vec::from_iter((0..seats).map(|seat| format!("Realm {seat}"))), dice(seats));
        play(&rules, turn::start(&rules, &names, &dice).state, &dice, TURNS, &mut |state, events| {
            word(&rules, state, events)
        })
        .map(drop)
    })
}

/// Plays a few whole campaigns under a club's own rules. There is none for rules that have none of their own.
pub fn trial(book: &Rulebook) -> Option<Trial> {
    const GAMES: u8 = 3;
    const PLAYERS: usize = 4;
    const USUAL_TURNS: u32 = 12;
    const MOST_TURNS: u32 = 24;
    let program = own::compile(book).0;
    let mut unfired: Vec<String> = program.fireable().map(String::from).collect();
    let players = PLAYERS.max(book.teams.len()).clamp(*book.players().start(), *book.players().end());
    let variant = Variant { last_turn: Some(book.turns.unwrap_or(USUAL_TURNS)), ..Variant::default() };
    let (mut trial, mut runaways) = (Trial { games: GAMES.into(), players, ..Trial::default() }, BTreeSet::new());
    unfired.first()?;
    for game in 0..GAMES {
        survives(|| {
            let rules = Rules::new(book.clone(), generate(&book.map, players, [game; 32]), &variant);
            let dice = Rationed { secret: Secret::from_seed(game.into()), ..dice(players) };
            let opening =
                turn::start(&rules, &Vec::from_iter((1..=players).map(|seat| format!("Realm {seat}"))), &dice);
            let mut note = |_: &State, events: &[Event]| {
                runaways.extend(events.iter().filter_map(|event| match &event.fact {
                    Fact::Own(OwnFact::RanAway { rule, .. }) => Some(rule.clone()),
                    _ => None,
                }));
            };
            note(&opening.state, &opening.events);
            let end = play(&rules, opening.state, &dice, MOST_TURNS, &mut note)?;
            let public = View::of(&rules, &end, None);
            unfired.retain(|rule| !end.mechanics.own.fired.contains(rule));
            trial.turns = trial.turns.max(end.turn.min(MOST_TURNS));
            trial.winners.extend(end.victory.map(|it| manual::trial_winners(Voice::new(&rules, &public), &it.winners)));
            Some(())
        });
    }
    Some(Trial { unfired, runaways: runaways.into_iter().collect(), ..trial })
}

/// Whether a campaign gets through its next turns.
pub fn goes_on(rules: &Rules, state: &State) -> bool {
    let dice = dice(state.world.realms.len());
    survives(|| play(rules, state.clone(), &dice, TURNS, &mut |state, events| word(rules, state, events)).map(drop))
}

fn survives(trial: impl FnOnce() -> Option<()>) -> bool {
    catch_unwind(AssertUnwindSafe(trial)).is_ok_and(|ended| ended.is_some())
}

fn dice(realms: usize) -> Rationed {
    Rationed { secret: Secret::from_seed(0), left: Cell::new(MOST_ROLLS * realms) }
}

/// `visit` sees the steps that close a turn's orders or open the next's.
fn play(
    rules: &Rules,
    mut state: State,
    dice: &Rationed,
    turns: u32,
    visit: &mut dyn FnMut(&State, &[Event]),
) -> Option<State> {
    let (last, realms) = (state.turn + turns, state.world.realms.len());
    let mut rulers: Vec<_> = Temper::ALL.into_iter().cycle().take(realms).map(Ruler::new).map(Player::Ruler).collect();
    reference::pages(rules);
    visit(&state, &[]);
    for _ in 0..MOST_STEPS * realms {
        if state.phase() == Phase::Over || (state.phase() == Phase::Orders && state.turn >= last) {
            return Some(state);
        }
        for input in autoplay::awaited(rules, &state, &mut rulers, &dice.secret) {
            let step = turn::advance(rules, state, &input, dice).ok()?;
            state = step.state;
            if matches!(input, Input::Close(_)) || matches!(state.phase(), Phase::Orders | Phase::Over) {
                visit(&state, &step.events);
            }
        }
    }
    None
}

/// Puts into words what each realm would be told.
fn word(rules: &Rules, state: &State, events: &[Event]) {
    for realm in state.world.realm_ids() {
        let view = View::of(rules, state, Some(realm));
        let voice = Voice::new(rules, &view);
        events.iter().filter(|event| event.to.is_none_or(|to| to == realm)).for_each(|it| drop(voice.fact(&it.fact)));
        view.decisions.iter().for_each(|decision| drop(voice.question(decision)));
        view.battles.iter().for_each(|battle| drop(voice.brief(battle)));
        drop((voice.affairs(), voice.scene("", &Sheet::default())));
    }
}

/// Whether the engine takes an input.
pub fn takes(rules: &Rules, state: &State, input: &Input) -> bool {
    survives(|| turn::advance(rules, state.clone(), input, &dice(state.world.realms.len())).ok().map(drop))
}
