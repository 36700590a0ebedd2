//! All that play changes outside the engine's state. It is kept with each step that an organiser can go back to, and
//! `history/restore.rs` gives every field its policy.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::campaign::calendar::Deadlines;
use crate::campaign::history::replay::{Act, Replay};
use crate::campaign::post::publish::HeldNews;
use crate::campaign::theming::Openings;
use crate::engine::battle::Verdict;
use crate::engine::club::ClubInput;
use crate::engine::games::GameScore;
use crate::engine::goals::Goal;
use crate::engine::ids::{BattleId, RealmId};
use crate::engine::rulebook::Variant;
use crate::engine::ruler::Ruler;
use crate::engine::state::{Phase, Stage, State};
use crate::engine::turn::Input;
use crate::present::gazette::Annals;
use crate::present::message::UserId;
use crate::time::Time;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Progress {
    pub deadlines: Deadlines,
    /// The settings in force, with the last turn. They differ from the organiser's latest only while an earlier turn
    /// is being played again, or once only computer rulers are left.
    pub variant: Variant,
    pub fixtures: BTreeMap<BattleId, Fixture>,
    /// How many turns in a row each realm's players have missed.
    pub missed: BTreeMap<RealmId, u8>,
    /// The plans of the computer's rulers, caretakers included.
    pub rulers: BTreeMap<RealmId, Ruler>,
    /// The furthest turn that has ever opened. Every letter that was due by then has been delivered.
    pub reached: u32,
    /// Each territory's owner as the public was last told.
    pub known_owners: Vec<Option<RealmId>>,
    /// For marking on pictures what has changed hands.
    pub openings: Openings,
    /// What the gazette remembers, and this turn's news that waits to be sent.
    pub annals: Annals,
    pub news: Vec<HeldNews>,
    /// Where forces are marching to.
    pub goals: Vec<Goal>,
    /// What people did after a step that was corrected, waiting for its moment to be done again.
    pub replays: Vec<Replay>,
    /// The turn that an organiser went back from, and when its orders were due. They are due no sooner once it reopens.
    pub promised: Option<(u32, Time)>,
}

/// Marks a step that an organiser can go back to the start of.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Checkpoint {
    /// A person or the clock took the step. Otherwise it followed from the step before.
    pub deliberate: bool,
    /// As the step found it. Steps from release 0.1 have none.
    pub progress: Option<Progress>,
}

/// What the sides of an unsettled battle have said of it. Each side is known by its leader. Once the battle is settled,
/// only its stand-ins are kept, who may not correct its result.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Fixture {
    pub claim: Option<Claim>,
    /// The result that each side last reported.
    pub said: BTreeMap<RealmId, Verdict>,
    /// The score that went with it, if any did.
    pub scores: BTreeMap<RealmId, GameScore>,
    /// How many results have been reported.
    pub reports: u8,
    /// The result of a battle that waits for the next turn. It takes effect as the battle opens again.
    pub result: Option<Verdict>,
    /// That result's score.
    pub score: Option<GameScore>,
    /// It is not to be played, and waits only for the campaign's last side games.
    pub given_up: Option<GivenUp>,
    /// An organiser who fights in it brought the deadline forward, which does not settle it before this.
    pub not_before: Option<Time>,
    /// The sides that have asked the bot to fight it.
    pub quick: BTreeSet<RealmId>,
    /// The sides that have asked to postpone it.
    pub postpone: BTreeSet<RealmId>,
    /// The sides that say they came to play.
    pub came: BTreeSet<RealmId>,
    pub date: Option<Date>,
    /// The sides that seek a stand-in, and those that have one.
    pub wanted: BTreeSet<RealmId>,
    pub stand_ins: BTreeMap<RealmId, UserId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum GivenUp {
    ToDice,
    /// The side that conceded.
    By(RealmId),
}

impl GivenUp {
    pub fn input(self, id: BattleId) -> Input {
        match self {
            Self::ToDice => Input::Quick(id),
            Self::By(side) => Input::Club(ClubInput::Forfeit(id, side)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Date {
    pub at: Time,
    pub agreed: BTreeSet<RealmId>,
}

/// The reported result that the other sides are asked to confirm.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Claim {
    pub by: RealmId,
    pub verdict: Verdict,
    pub agreed: BTreeSet<RealmId>,
    /// When it stands unanswered; `None` once any report of the battle has been disputed.
    pub stands: Option<Time>,
    /// This very report has been disputed, so nobody owes it an answer.
    #[serde(default)]
    pub disputed: bool,
    #[serde(default)]
    pub score: Option<GameScore>,
}

impl Progress {
    /// Whether this turn's battles have been set, and each is settled or reported.
    pub fn has_no_game_left(&self, state: &State) -> bool {
        let is_reported = |id| self.fixtures.get(&id).is_some_and(Fixture::is_reported);
        let are_set = state.stage > Stage::Engage || state.phase() == Phase::Battles;
        are_set && state.open_battles().all(|battle| is_reported(battle.id))
    }

    /// Takes out every person that it names.
    pub fn forget_people(&mut self) {
        self.deadlines.closed_by = None;
        self.every_fixture().for_each(|fixture| fixture.stand_ins.clear());
    }

    /// With those that wait to be played again.
    pub fn every_fixture(&mut self) -> impl Iterator<Item = &mut Fixture> {
        let replayed = self.replays.iter_mut().filter_map(|replay| match &mut replay.act {
            Act::Reports(_, fixture) => Some(fixture),
            _ => None,
        });
        self.fixtures.values_mut().chain(replayed)
    }
}

impl Fixture {
    /// A side that repeats its result need not repeat its score.
    pub fn note(&mut self, side: RealmId, verdict: Verdict, score: Option<GameScore>) {
        if self.said.insert(side, verdict) != Some(verdict) {
            self.scores.remove(&side);
        }
        self.scores.extend(score.map(|score| (side, score)));
    }

    /// The score of the reports that give this result, unless they differ.
    pub fn score_for(&self, verdict: Verdict) -> Option<GameScore> {
        let claimed = self.claim.as_ref().filter(|claim| claim.verdict == verdict).and_then(|claim| claim.score);
        let given = self.scores.iter().filter(|(side, _)| self.said.get(side) == Some(&verdict)).map(|(_, &it)| it);
        let mut scores = claimed.into_iter().chain(given);
        scores.next().filter(|&first| scores.all(|score| score == first))
    }

    /// What is to settle the battle, if that has been decided and kept.
    pub fn settlement(&self, id: BattleId) -> Option<Input> {
        let result = self.result.map(|verdict| Input::result(id, verdict, self.score));
        result.or(self.given_up.map(|how| how.input(id)))
    }

    /// Whether a side says that the game was played. Dice then settle it only if every side asks.
    pub fn is_reported(&self) -> bool {
        self.claim.is_some() || self.result.is_some()
    }

    pub fn is_disputed(&self) -> bool {
        self.claim.as_ref().is_some_and(|claim| claim.stands.is_none())
    }

    /// Who plays it and when, with nothing that could settle it.
    pub fn arrangements(self) -> Self {
        Self { date: self.date, wanted: self.wanted, stand_ins: self.stand_ins, ..Self::default() }
    }
}
