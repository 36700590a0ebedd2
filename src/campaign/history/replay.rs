//! Doing again what people did after a step that was undone. Each act waits for its moment, and one whose moment never
//! comes is named to those whom it concerns.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::past::{PastStep, battle_of};
use crate::campaign::Campaign;
use crate::campaign::request::Refused;
use crate::campaign::stored::progress::Fixture;
use crate::engine::battle::Battle;
use crate::engine::club::ClubInput;
use crate::engine::decisions::{Choice, Decision};
use crate::engine::games::{GamesInput, Report};
use crate::engine::ids::{BattleId, RealmId, TerritoryId};
use crate::engine::state::{Phase, State};
use crate::engine::turn::Input;
use crate::present::campaign::games::side_games::SideGameNotice;
use crate::present::campaign::history::{self as words, Deed, HistoryNotice};
use crate::present::message::Message;

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Replay {
    pub turn: u32,
    pub act: Act,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub enum Act {
    /// A result or a postponement, for when the same battle opens.
    Settle(Meeting, Input),
    /// What the sides had said of a battle, likewise.
    Reports(Meeting, Fixture),
    /// For when the same question is asked.
    Answer(Decision, Choice),
    /// For when its turn's orders open.
    WithOrders(Input),
    /// For as soon as nothing earlier is in the way.
    AtOnce(Input),
}

/// What makes a battle the same one when its turn is played again. Its number may by then be another's.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Meeting {
    /// The number that players knew it by.
    number: BattleId,
    at: TerritoryId,
    /// Sorted, since a replay may swap attacker and defender.
    sides: Vec<RealmId>,
    /// How many battles of the turn had the same place and sides before it.
    ordinal: usize,
}

impl Meeting {
    pub fn of(state: &State, battle: &Battle) -> Self {
        let sides = |battle: &Battle| {
            let mut sides: Vec<_> = battle.sides.iter().map(|side| side.realm).collect();
            sides.sort();
            sides
        };
        let earlier = state.all_battles().filter(|it| it.id < battle.id && it.at == battle.at);
        let ordinal = earlier.filter(|it| sides(it) == sides(battle)).count();
        Self { number: battle.id, at: battle.at, sides: sides(battle), ordinal }
    }

    fn find(&self, state: &State) -> Option<BattleId> {
        let same = |battle: &&Battle| Self { number: self.number, ..Self::of(state, battle) } == *self;
        state.open_battles().find(same).map(|battle| battle.id)
    }
}

impl Replay {
    /// Defaults and the roll call are not replayed, since they are made afresh.
    pub fn of(step: &PastStep) -> Option<Self> {
        let (then, input) = (&step.before, step.input.clone());
        let act = match input {
            Input::Expire | Input::Club(ClubInput::Absent(_) | ClubInput::Joining(_)) => return None,
            Input::Answer(id, choice) => Act::Answer(then.decisions.iter().find(|it| it.id == id)?.clone(), choice),
            _ if let Some(battle) = step.battle() => Act::Settle(Meeting::of(then, battle), input),
            _ if then.phase() == Phase::Orders => Act::WithOrders(input),
            _ => Act::AtOnce(input),
        };
        Some(Self { turn: then.turn, act })
    }

    /// The input as it would now be given, if its moment has come.
    fn input(&self, state: &State) -> Option<Input> {
        match &self.act {
            Act::AtOnce(input) => Some(input.clone()).filter(|_| state.turn >= self.turn),
            _ if state.turn != self.turn => None,
            Act::WithOrders(input) => Some(input.clone()).filter(|_| state.phase() == Phase::Orders),
            Act::Settle(meeting, input) => {
                let mut input = input.clone();
                *battle_of(&mut input)? = meeting.find(state)?;
                Some(input)
            }
            Act::Answer(asked, choice) => {
                // Losses that were written in are what left the table, whatever the new result makes usual.
                let written = matches!(choice, Choice::Units(_));
                let same = |it: &&Decision| {
                    let alike =
                        (it.id.realm, &it.question, it.subject) == (asked.id.realm, &asked.question, asked.subject);
                    alike && (written || (&it.choices, &it.form) == (&asked.choices, &asked.form))
                };
                Some(Input::Answer(state.open_decisions().find(same)?.id, choice.clone()))
            }
            Act::Reports(..) => None,
        }
    }

    /// Whether it is a side game, an award or an event's effect. These owe nothing to the steps before them, so a
    /// rewind past one keeps it for its turn.
    pub fn stands_alone(&self) -> bool {
        matches!(self.act, Act::WithOrders(Input::Games(_)) | Act::AtOnce(Input::Games(_)))
    }

    /// What everyone knew of it. Answers, treaties and lists are secret.
    pub fn deed(&self) -> Option<Deed> {
        match &self.act {
            Act::Settle(Meeting { number, sides, .. }, input) => Some(match input {
                Input::Club(ClubInput::Postpone(_) | ClubInput::Wait(_) | ClubInput::AwaitMeeting(_)) => {
                    Deed::Postponement(*number, sides.clone())
                }
                Input::Report(_, verdict) | Input::Scored(_, verdict, _) => {
                    Deed::Result(*number, sides.clone(), Some(*verdict))
                }
                _ => Deed::Result(*number, sides.clone(), None),
            }),
            Act::Reports(Meeting { number, sides, .. }, fixture) => {
                fixture.is_reported().then(|| Deed::Report(*number, sides.clone()))
            }
            Act::WithOrders(Input::Close(_)) => Some(Deed::Orders(self.turn)),
            Act::WithOrders(Input::Edit(edit)) => Some(Deed::Edit(*edit)),
            Act::WithOrders(Input::Games(input)) | Act::AtOnce(Input::Games(input)) => match input {
                GamesInput::Play(report) => Some(Deed::SideGame(report.clone())),
                GamesInput::Award(award) => Some(Deed::Award(award.clone())),
                GamesInput::Dice { .. } | GamesInput::Special(_) | GamesInput::Struck => None,
            },
            _ => None,
        }
    }
}

impl Campaign {
    /// Takes the first act whose moment has come, and that the engine accepts. A later turn's side games, awards and
    /// end, and all that followed them, wait until the turn that is being `told` has had its gazette.
    pub(super) fn next_replay(&mut self, told: u32) -> Option<Input> {
        let (state, progress) = (&self.state, &mut self.progress);
        progress.replays.retain(|replay| match &replay.act {
            Act::Reports(meeting, fixture) if replay.turn == state.turn => {
                meeting.find(state).map(|id| progress.fixtures.insert(id, fixture.clone())).is_none()
            }
            _ => true,
        });
        loop {
            let is_news = |it: &Replay| it.stands_alone() || matches!(it.act, Act::WithOrders(Input::Close(_)));
            let held = self.progress.replays.iter().position(|it| it.turn > told && is_news(it)).unwrap_or(usize::MAX);
            let mut replays = self.progress.replays.iter().enumerate().filter(|&(n, it)| it.turn <= told || n < held);
            let (index, input) = replays.find_map(|(index, replay)| Some((index, replay.input(&self.state)?)))?;
            let replay = self.progress.replays.remove(index);
            if self.try_step(&input).is_ok() {
                return Some(input);
            } else if let Some(placeless) = self.without_its_place(&input) {
                return Some(placeless);
            }
            self.name_lost(replay);
        }
    }

    /// A side game whose place is no longer at stake still counts, for its points.
    fn without_its_place(&mut self, input: &Input) -> Option<Input> {
        let Input::Games(game) = input else { return None };
        let (at, placeless) = match *game {
            GamesInput::Play(ref report) => (report.place?, GamesInput::Play(Report { place: None, ..report.clone() })),
            GamesInput::Dice { by, against, place, terms } => {
                (place?, GamesInput::Dice { by, against, place: None, terms })
            }
            _ => return None,
        };
        let placeless = Some(Input::Games(placeless)).filter(|it| self.try_step(it).is_ok())?;
        self.notice(SideGameNotice::PlaceGone(self.viewer(None).voice().place(at)));
        Some(placeless)
    }

    /// Side games and awards that a rewind kept for a later turn count now, if this turn is the last.
    pub(in crate::campaign) fn bring_forward_replays(&mut self) -> Result<(), Refused> {
        let turn = self.state.turn;
        let is_stranded = |replay: &Replay| replay.stands_alone() && replay.turn > turn;
        if !self.rules.is_last_turn(turn) || !self.progress.replays.iter().any(is_stranded) {
            return Ok(());
        }
        for replay in self.progress.replays.iter_mut().filter(|replay| is_stranded(replay)) {
            if let Act::WithOrders(input) | Act::AtOnce(input) = replay.act.clone() {
                *replay = Replay { turn, act: Act::AtOnce(input) };
            }
        }
        self.apply([]).map(drop)
    }

    pub(super) fn drop_missed_replays(&mut self) {
        let state = &self.state;
        // Once a battle's number has gone to another, its players must be told at once that this is a new game.
        let missed = |replay: &mut Replay| match &replay.act {
            _ if state.phase() == Phase::Over || replay.turn < state.turn => true,
            Act::Settle(meeting, _) | Act::Reports(meeting, _) => {
                state.open_battles().any(|battle| battle.id == meeting.number)
            }
            _ => false,
        };
        for replay in self.progress.replays.extract_if(.., missed).collect::<Vec<_>>() {
            self.name_lost(replay);
        }
    }

    fn name_lost(&mut self, replay: Replay) {
        if let Some(deed) = replay.deed() {
            let deed = words::deed(self.viewer(None).voice(), &deed);
            return self.notice(HistoryNotice::NoLongerApplies(deed));
        }
        let (realm, notice) = match replay.act {
            Act::Answer(asked, _) => (asked.id.realm, HistoryNotice::AnswerLost),
            Act::WithOrders(input) | Act::AtOnce(input) => match input {
                Input::Roster(force, units) => {
                    (force.realm, HistoryNotice::ListLost(self.viewer(Some(force.realm)).voice().force(force), units))
                }
                Input::Name(force, name) => (force.realm, HistoryNotice::NameLost(name)),
                Input::Deal(step) => (step.parties().0, HistoryNotice::TreatyLost(self.realm_name(step.parties().1))),
                Input::Consent { from, to } => (from, HistoryNotice::TreatyLost(self.realm_name(to))),
                _ => return,
            },
            _ => return,
        };
        self.tell(realm, Message { lasting: true, ..Message::new(notice) });
    }
}
