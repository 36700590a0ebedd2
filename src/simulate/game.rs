//! One campaign played by the computer in every seat, a step at a time.

use std::time::{Duration, Instant};

use crate::engine::dice::{Roll, Secret, Subject};
use crate::engine::events::Event;
use crate::engine::ids::RealmId;
use crate::engine::map::generate::generate_under;
use crate::engine::rulebook::{Rulebook, Rules, Variant};
pub use crate::engine::ruler::autoplay::{Player, draw};
use crate::engine::ruler::{Ruler, Temper, autoplay};
use crate::engine::state::State;
use crate::engine::turn::{self, Input, Refusal};
#[cfg(feature = "internals")]
use crate::engine::view::View;

pub struct Game {
    pub rules: Rules,
    pub state: State,
    pub players: Vec<Player>,
    pub secret: Secret,
    /// The players' dice, which are apart from the campaign's.
    pub whim: Secret,
    /// The time spent inside the engine's resolution so far.
    pub resolving: Duration,
}

impl Game {
    /// Dice give out the tempers and the `random` seats, so that a seat's wins say nothing of who sat in it.
    pub fn new(book: &Rulebook, variant: &Variant, seats: usize, random: usize, secret: Secret) -> Self {
        let whim = secret.derive("players");
        let first_random = draw(&whim, "seat", 0, Subject::default(), seats);
        let seat = |seat: usize| {
            let temper = Temper::ALL[draw(&whim, "temper", 0, RealmId(seat as u8).into(), Temper::ALL.len())];
            if (first_random + seat) % seats < random { Player::Random } else { Player::Ruler(Ruler::new(temper)) }
        };
        let players = (0..seats).map(seat).collect();
        let variant = &Variant { last_turn: variant.last_turn.or(book.turns), ..variant.clone() };
        let map = generate_under(variant.fog.unwrap_or(book.fog), &book.map, seats, secret.derive("map").0);
        let rules = Rules::new(book.clone(), map, variant);
        let names: Vec<_> = (1..=seats).map(|seat| format!("Realm {seat}")).collect();
        let state = turn::start(&rules, &names, &secret).state;
        Self { rules, state, players, secret, whim, resolving: Duration::ZERO }
    }

    #[cfg(feature = "internals")]
    pub fn view(&self, realm: RealmId) -> View {
        View::of(&self.rules, &self.state, Some(realm))
    }

    /// The players' inputs for all that the campaign is waiting on, which is nothing once it is over.
    pub fn awaited(&mut self) -> Vec<Input> {
        autoplay::awaited(&self.rules, &self.state, &mut self.players, &self.whim)
    }

    pub fn apply(&mut self, input: &Input) -> Result<(Vec<Event>, Vec<Roll>), Refusal> {
        let state = self.state.clone();
        let began = Instant::now();
        let step = turn::advance(&self.rules, state, input, &self.secret)?;
        self.resolving += began.elapsed();
        self.state = step.state;
        Ok((step.events, step.rolls))
    }
}
