//! `/gm rewind`: going back to a step of this turn or the last, after a preview of all that it undoes.

use super::archive::Archive;
use super::past::PastStep;
use super::replay::{Act, Meeting, Replay};
use super::restore::is_unsettled;
use crate::campaign::Campaign;
use crate::campaign::request::{Answer, refuse, say};
use crate::campaign::stored::decode::digest;
use crate::engine::state::Phase;
use crate::engine::turn::Input;
use crate::present::campaign::history::{self as words, Deed, HistoryNotice, HistoryRefusal, RewindPreview};
use crate::present::message::UserId;
use crate::present::screens::Draft;

fn deed(step: &PastStep) -> Option<Deed> {
    Replay::of(step)?.deed()
}

/// Where each step that everyone knows of begins, with what it did first, oldest first. Answers and treaties are
/// secret, so they are never steps to choose.
fn public_steps(past: &[PastStep]) -> Vec<(usize, Deed)> {
    let starts = (0..past.len()).filter(|&index| past[index].is_deliberate());
    let with_followers =
        |start: usize| past[start..].iter().enumerate().take_while(|(n, it)| *n == 0 || !it.is_deliberate());
    // A side game or an award that merely followed would be kept, so it cannot name the step.
    let names = |(n, step): (usize, &PastStep)| Replay::of(step).filter(|it| n == 0 || !it.stands_alone())?.deed();
    starts.filter_map(|start| Some((start, with_followers(start).find_map(names)?))).collect()
}

/// The side game or the awards that the organiser chose to go back to, if it was to those. They alone are undone.
fn chosen(undone: &[PastStep]) -> &[PastStep] {
    let is_chosen = |(index, step): &(usize, &PastStep)| {
        let is_a_deed = Replay::of(step).is_some_and(|it| it.stands_alone() && it.deed().is_some());
        is_a_deed && (*index == 0 || !step.is_deliberate())
    };
    &undone[..undone.iter().enumerate().take_while(is_chosen).count()]
}

impl Campaign {
    /// Shows what going back to a step would undo; with none named, to the last. Given the digest of that very
    /// preview, it goes back.
    pub fn rewind(&mut self, user: UserId, to: Option<i64>, seen: Option<u32>, archive: &Archive) -> Answer {
        self.running()?;
        let past = archive.past()?;
        let steps = public_steps(&past);
        let named = steps.iter().find(|(start, _)| Some(past[*start].id) == to);
        // An organiser's own side game does not stand between them and the steps before it.
        let newest = steps.iter().rfind(|(start, _)| self.may_undo_side_game(user, chosen(&past[*start..])).is_ok());
        let Some(&(start, _)) = named.or(newest).or(steps.last()) else { return refuse(HistoryRefusal::NothingToUndo) };
        let undone = &past[start..];
        self.may_undo(user, undone, |_| true)?;
        self.may_undo_side_game(user, chosen(undone))?;

        let public = self.viewer(None);
        let deeds: Vec<_> = self.undone_deeds(undone).iter().map(|it| words::deed(public.voice(), it)).collect();
        let shown = digest(&deeds);
        if seen != Some(shown) || named.is_none() {
            let others = steps.iter().rev().filter(|(other, _)| *other != start);
            let preview = RewindPreview {
                step: past[start].id,
                digest: shown,
                moved_on: seen.is_some(),
                others: others.map(|(other, deed)| (past[*other].id, words::deed(public.voice(), deed))).collect(),
                deeds,
            };
            return Ok(preview.message(&public.heading).into());
        }

        let waiting = std::mem::take(&mut self.progress.replays);
        self.go_back(undone, archive);
        // What players did in private is theirs, and is done again at once wherever it still can be.
        let later = undone[chosen(undone).len()..].iter().filter_map(Replay::of).chain(waiting);
        let (kept, rest): (Vec<_>, Vec<_>) = later.partition(Replay::stands_alone);
        let acts = rest.into_iter().filter_map(|replay| match replay.act {
            Act::WithOrders(input) | Act::AtOnce(input) => Some(input),
            _ => None,
        });
        let private = acts.filter(|input| !matches!(input, Input::Close(_) | Input::Edit(_) | Input::Club(_)));
        let turn = self.state.turn;
        self.progress.replays = private.map(|input| Replay { turn, act: Act::AtOnce(input) }).chain(kept).collect();
        self.proclaim(user, HistoryNotice::Rewound { deeds, deadline: self.heading().deadline(self.phase()) });
        // Otherwise the turn would run again at once.
        for (realm, draft) in
            self.drafts.clone().into_iter().filter(|_| self.phase() == Phase::Orders).collect::<Vec<_>>()
        {
            self.save_draft(realm, Draft { ready: false, ..draft });
        }
        self.ask_again(HistoryNotice::ButtonsRetiredByRewind);
        self.apply([])?;
        self.still_in_play()?;
        self.hand_back_later_orders();
        say(HistoryNotice::YouRewound { deadline: self.heading().deadline(self.phase()) })
    }

    /// All that everyone knew of and that goes with these steps: what they did, the reports of battles that they
    /// began, and whatever an earlier correction has yet to do again.
    fn undone_deeds(&self, undone: &[PastStep]) -> Vec<Deed> {
        let reports = self.reports_since(&undone[0]);
        let (chosen, later) = undone.split_at(chosen(undone).len());
        let later = later.iter().filter_map(Replay::of).chain(reports).chain(self.progress.replays.iter().cloned());
        chosen.iter().filter_map(deed).chain(later.filter(|it| !it.stands_alone()).filter_map(|it| it.deed())).collect()
    }

    /// What the sides have said of the battles that arose from this step on.
    pub(super) fn reports_since(&self, first: &PastStep) -> Vec<Replay> {
        let then = first.checkpoint.as_ref().and_then(|checkpoint| checkpoint.progress.as_ref());
        // A battle has its number while the questions before it are still open, and is announced only after them.
        let is_newly_reported = |id| {
            let now = self.progress.fixtures.get(&id).filter(|fixture| fixture.is_reported());
            !is_unsettled(&first.before, id) && now.is_some() && then.and_then(|it| it.fixtures.get(&id)) != now
        };
        let arisen =
            self.state.all_battles().filter(|it| !first.before.has_numbered(it.id) || is_newly_reported(it.id));
        let reports = arisen.filter_map(|battle| {
            let fixture = self.progress.fixtures.get(&battle.id)?.clone();
            Some(Replay { turn: self.state.turn, act: Act::Reports(Meeting::of(&self.state, battle), fixture) })
        });
        reports.collect()
    }
}
