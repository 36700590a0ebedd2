//! Players who miss turns, go away and come back.

use crate::campaign::Campaign;
use crate::campaign::request::{Answer, Reply, refuse};
use crate::campaign::stored::setup::Leave;
use crate::engine::ids::RealmId;
use crate::engine::offers;
use crate::engine::ruler::{Ruler, Temper};
use crate::engine::state::Phase;
use crate::present::campaign::absence::{self as words, AbsenceNotice, AbsenceRefusal, Attendance};

const LONGEST_LEAVE: i64 = 52;
/// After this many missed turns in a row, a computer ruler minds the realm.
const MOST_MISSED: u8 = 2;

impl Campaign {
    pub fn attendance(&self, realm: RealmId) -> Attendance {
        let leave = self.setup.seat(realm).leave.filter(|it| it.last_turn.is_none_or(|last| self.state.turn <= last));
        match (leave, self.progress.missed.get(&realm)) {
            (Some(leave), _) => Attendance::Away(leave.last_turn),
            (None, Some(MOST_MISSED..)) => Attendance::Away(None),
            (None, Some(1..)) => Attendance::Missed,
            _ => Attendance::Present,
        }
    }

    /// Whether a realm's players stopped playing without a word.
    pub fn has_vanished(&self, realm: RealmId) -> bool {
        self.progress.missed.get(&realm) >= Some(&MOST_MISSED)
    }

    /// Whether a person, rather than the computer, decides for the realm.
    pub fn is_played(&self, realm: RealmId) -> bool {
        self.setup.seat(realm).computer.is_none() && !matches!(self.attendance(realm), Attendance::Away(_))
    }

    /// The computer's ruler of a realm that no person decides for, with the plans that it has made.
    pub fn ruler(&self, realm: RealmId) -> Option<Ruler> {
        let temper = self.setup.seat(realm).computer.unwrap_or(Temper::Moderate);
        let known = self.progress.rulers.get(&realm).filter(|ruler| ruler.temper() == temper);
        (!self.is_played(realm)).then(|| known.cloned().unwrap_or_else(|| Ruler::new(temper)))
    }

    /// Puts a realm in its players' hands.
    pub fn mark_present(&mut self, realm: RealmId) {
        let seat = &mut self.setup.seats[realm.index()];
        (seat.computer, seat.leave) = (None, None);
        self.progress.missed.remove(&realm);
    }

    /// Called as orders close. Any order, and holding or being ready on purpose, counts as playing the turn.
    pub fn note_misses(&mut self) {
        let second_counts = self.progress.deadlines.is_time_for_second_miss(&self.setup.timetable, self.now);
        let people = self.state.world.living().into_iter().filter(|&realm| self.is_played(realm));
        // Nobody misses a turn on which there was nothing to order.
        let can_order =
            |realm| self.rules.has_forces() || !offers::decrees(&self.rules, &self.viewer(Some(realm)).view).is_empty();
        let people = people.filter(|&realm| can_order(realm));
        let people = people.filter(|&realm| second_counts || self.attendance(realm) == Attendance::Present);
        let silent: Vec<_> =
            people.filter(|realm| self.setup.safeguards.absence && !self.drafts.contains_key(realm)).collect();
        for realm in silent {
            let (name, turn) = (self.realm_name(realm), self.state.turn);
            *self.progress.missed.entry(realm).or_default() += 1;
            self.progress.deadlines.mark_miss(&self.setup.timetable, self.now);
            let minded = self.attendance(realm) != Attendance::Missed;
            if self.rules.is_last_turn(turn) {
                continue;
            }
            // That a realm is not playing shows in who is awaited, so an organiser who plays learns no secret.
            let organisers = self.setup.organisers.iter().filter(|&&user| self.setup.realm_of(user) != Some(realm));
            for organiser in organisers.copied().collect::<Vec<_>>() {
                self.tell_person(organiser, words::missed(&name, turn, minded));
            }
        }
    }

    /// Giving any order is as good as saying "I'm back".
    pub fn note_presence(&mut self, realm: RealmId) {
        if matches!(self.attendance(realm), Attendance::Away(_)) {
            self.notice_in(&format!("away {}", realm.0), AbsenceNotice::Back(self.realm_name(realm)));
        }
        self.mark_present(realm);
    }

    pub fn ask_how_long(&self, realm: RealmId) -> Answer {
        Ok(words::how_long(self.viewer(Some(realm)).screens()).into())
    }

    /// The leave starts with the next orders to close.
    pub fn go_away(&mut self, realm: RealmId, turns: Option<i64>) -> Answer {
        if turns.is_some_and(|turns| !(1..=LONGEST_LEAVE).contains(&turns)) {
            return refuse(AbsenceRefusal::BadLength(LONGEST_LEAVE));
        }
        let first = self.state.turn + u32::from(self.phase() != Phase::Orders);
        let last = turns.map(|turns| first + turns as u32 - 1);
        self.mark_present(realm);
        self.setup.seats[realm.index()].leave = Some(Leave { last_turn: last });

        self.notice_in(&format!("away {}", realm.0), AbsenceNotice::Away { realm: self.realm_name(realm), turns });

        // The caretaker answers what is open, and the turn may have been waiting for this realm alone.
        self.apply([])?;
        self.close_if_ready()?;
        let attendance = self.running().is_ok().then(|| self.attendance(realm));
        Ok(words::gone_away(self.viewer(Some(realm)).screens(), last, !self.places(realm).is_empty(), attendance)
            .into())
    }

    pub fn come_back(&mut self, realm: RealmId) -> Answer {
        self.note_presence(realm);
        if self.phase() == Phase::Orders {
            self.save_draft(realm, self.draft(realm));
        }
        Ok(Reply::Private(self.duties(realm, AbsenceNotice::WelcomeBack.into())))
    }
}
