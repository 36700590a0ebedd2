//! The last turn. It changes only through an act that everyone is told of.

use crate::campaign::Campaign;
use crate::engine::state::Phase;
use crate::present::campaign::calendar::CalendarNotice;
use crate::store::Status;

impl Campaign {
    /// Works out the last turn from the end date, if there is one, and announces a change.
    pub fn plan_the_end(&mut self) {
        let (turn, planned) = (self.state.turn.max(1), self.setup.variant.last_turn);
        let phase =
            if self.state.turn == 0 || self.setup.status == Status::Lobby { Phase::Orders } else { self.phase() };
        if let Some(left) = self.progress.deadlines.turns_left(&self.setup.timetable, phase, self.now) {
            // Players give their orders knowing whether a turn is the last, and a finale is paired as they close.
            let too_late = phase != Phase::Orders && planned != Some(turn);
            let last = (turn + left.max(too_late.into())).max(self.earliest_last_turn());
            self.setup.variant.last_turn = Some(last);
            if self.setup.status == Status::Running && planned != Some(last) {
                self.notice(CalendarNotice::LastTurnMoved { was: planned, last, overruns: too_late && left == 0 });
            }
        }
        self.adopt_settings();
        self.follow_the_meeting();
    }

    /// Orders that are put off past their club night cost the season that night.
    pub fn replan_the_nights(&mut self) {
        if self.phase() == Phase::Orders && self.setup.timetable.schedule.nights().is_some() {
            self.plan_the_end();
        }
    }

    pub fn earliest_last_turn(&self) -> u32 {
        self.progress.reached.max(self.state.uncounted_turn())
    }

    pub fn make_this_turn_the_last(&mut self) {
        self.progress.variant.last_turn = Some(self.state.uncounted_turn());
        self.reread_rules();
    }
}
