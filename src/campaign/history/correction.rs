//! Giving a settled battle another result, and playing again all that followed. The dice are keyed, so nothing is
//! rolled anew.

use super::archive::Archive;
use super::past::PastStep;
use super::play::Haste;
use super::replay::Replay;
use crate::campaign::Campaign;
use crate::campaign::request::{Answer, Refused, Score, refuse, say};
use crate::engine::ids::BattleId;
use crate::engine::state::Phase;
use crate::engine::turn::Input;
use crate::engine::view::View;
use crate::present::campaign::battles::{BattleNotice, BattleRefusal, Ruling};
use crate::present::campaign::history::{HistoryNotice, HistoryRefusal};
use crate::present::message::UserId;
use crate::present::text::stack;

impl Campaign {
    pub fn correct(&mut self, user: UserId, id: BattleId, score: &Score, archive: &Archive) -> Answer {
        let mut past = archive.past()?;
        let Some(settled) = past.iter().rposition(|step| step.settles(id)) else {
            let arose = self.state.has_numbered(id);
            return refuse(if arose { HistoryRefusal::NotReplayable(id) } else { HistoryRefusal::NoSuchBattle(id) });
        };
        let then = past[settled].before.clone();
        let public = View::of(&self.rules, &then, None);
        let (Some(battle), Some(seen)) = (then.battle(id), public.battles.iter().find(|it| it.id == id)) else {
            return refuse(HistoryRefusal::NotReplayable(id));
        };
        if self.fought_in(user, &then, battle) {
            return refuse(BattleRefusal::Fought);
        }
        let (verdict, given) = self.read_result(seen, score, None)?;
        let kept = match past[settled].input {
            Input::Scored(_, old, score) if old == verdict => Some(score),
            _ => None,
        };
        let ruling = Ruling::new(self.viewer(None).voice(), seen, verdict);
        let corrected = Input::result(id, verdict, given.or(kept));
        if std::mem::replace(&mut past[settled].input, corrected.clone()) == corrected {
            return refuse(BattleRefusal::AlreadyTheResult(ruling));
        }
        let Some(start) = past[..=settled].iter().rposition(|step| step.checkpoint.is_some()) else {
            return refuse(HistoryRefusal::Sealed);
        };
        if past[start..].iter().any(|step| matches!(step.input, Input::Close(_))) {
            return refuse(HistoryRefusal::OrdersSince);
        }
        // A battle that arose from this one may not arise again.
        self.may_undo(user, &past[start..], |id| !past[start].before.has_numbered(id))?;
        let turn = self.state.turn;
        self.play_again(user, &past[start..], archive, BattleNotice::Corrected(ruling.clone()))?;
        let waits = (self.state.turn < turn).then(|| String::from(HistoryNotice::TurnWaits(turn)));
        say(stack([BattleNotice::YouRuled(ruling).into(), waits.unwrap_or_default()]))
    }

    pub(super) fn play_again(
        &mut self,
        user: UserId,
        steps: &[PastStep],
        archive: &Archive,
        deed: impl Into<String>,
    ) -> Result<(), Refused> {
        let (deadlines, turn, phase) = (self.progress.deadlines.clone(), self.state.turn, self.phase());
        let mut replays = self.reports_since(&steps[0]);
        replays.extend(steps.iter().filter_map(Replay::of));
        replays.append(&mut self.progress.replays);
        self.go_back(steps, archive);
        self.progress.replays = replays;
        self.proclaim(user, deed);
        // If play comes back to where it was, nobody's time has changed.
        self.apply_then([], Haste::None, |campaign| {
            if (campaign.state.turn, campaign.phase()) == (turn, phase) && phase != Phase::Decisions {
                campaign.progress.deadlines = deadlines;
            }
        })?;
        self.still_in_play()?;
        if self.phase() != Phase::Orders {
            self.ask_again(HistoryNotice::ButtonsRetiredByCorrection);
        }
        self.hand_back_later_orders();
        Ok(())
    }
}
