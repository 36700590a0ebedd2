//! Players who miss turns, go away, come back, or hand their realm on.

use serde::{Deserialize, Serialize};

use super::Campaign;
use super::mail::Address;
use super::record::Reports;
use super::request::{Answer, Caller, Guest, Refused, Reply, refuse, say};
use super::storage::json;
use crate::engine::ids::RealmId;
use crate::engine::ruler::{Ruler, Temper};
use crate::engine::state::Phase;
use crate::present::control::Action;
use crate::present::message::{Button, Message, Tone};
use crate::present::text::{count, stack};
use crate::store::Status;

const MOST_PLAYERS_A_REALM: usize = 5;
const TURNS_TO_FORGET: u32 = 2;
const LONGEST_LEAVE: i64 = 52;

/// How a realm's players stand with the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Attendance {
    #[default]
    Present,
    /// The last turn was missed, so nobody waits for this one.
    Missed,
    /// A caretaker rules, up to and including this turn or until they return.
    Away(Option<u32>),
}

impl Campaign {
    pub(super) fn attendance(&self, realm: RealmId) -> Attendance {
        self.record.seat(realm).attendance
    }

    fn set_attendance(&mut self, realm: RealmId, attendance: Attendance) {
        let seat = &mut self.record.seats[realm.index()];
        seat.attendance = attendance;
        let caretaker = seat.ruler.take().unwrap_or_else(|| Ruler::new(Temper::Moderate));
        seat.ruler = matches!(attendance, Attendance::Away(_)).then_some(caretaker);
    }

    /// Called as orders close. Any order, and holding or being ready on purpose, counts as playing the turn.
    pub(super) fn note_misses(&mut self) {
        let people = self.state.world.living().into_iter().filter(|&realm| self.is_played(realm));
        let silent: Vec<_> =
            people.filter(|realm| self.record.customs.absence && !self.drafts.contains_key(realm)).collect();
        for realm in silent {
            let (name, turn) = (self.realm_name(realm), self.state.turn);
            let (attendance, news) = match self.attendance(realm) {
                Attendance::Present => {
                    (Attendance::Missed, format!("{name} missed turn {turn}, so I will not wait for its orders"))
                }
                _ => (
                    Attendance::Away(None),
                    format!("{name} missed two turns, so a cautious computer ruler is minding it"),
                ),
            };
            self.set_attendance(realm, attendance);
            // That a realm is not playing shows in who is awaited, so an organiser who plays learns no secret.
            let organisers = self.record.organisers.iter().filter(|&&user| self.record.realm_of(user) != Some(realm));
            for organiser in organisers.copied().collect::<Vec<_>>() {
                self.tell_person(
                    organiser,
                    Message::new(format!("{news}. `/campaign handover` gives it to another player.")),
                );
            }
        }
    }

    /// Called as a turn opens.
    pub(super) fn end_leaves(&mut self) {
        for realm in self.state.world.realm_ids() {
            if matches!(self.attendance(realm), Attendance::Away(Some(last)) if last < self.state.turn) {
                self.set_attendance(realm, Attendance::Present);
            }
        }
    }

    /// Giving any order is as good as saying "I'm back".
    pub(super) fn note_presence(&mut self, realm: RealmId) {
        if matches!(self.attendance(realm), Attendance::Away(_)) {
            self.notice(format!("The player of **{}** is back.", self.realm_name(realm)));
        }
        self.set_attendance(realm, Attendance::Present);
    }

    /// Adds to a card what its reader must know of their own absence.
    pub(super) fn with_attendance(&self, realm: RealmId, message: Message) -> Message {
        let note = match self.attendance(realm) {
            Attendance::Present => return message,
            Attendance::Missed => {
                "You missed the last turn, so this one will not wait for you. Miss it too, and a computer ruler \
                 minds your realm."
            }
            Attendance::Away(_) => "A cautious computer ruler is minding your realm until you are back.",
        };
        let text = stack([message.text.clone(), note.into()]);
        Message { text, ..message }.buttons([self.attendance_button(realm)])
    }

    pub(super) fn attendance_button(&self, realm: RealmId) -> Button {
        let eyes = self.eyes(Some(realm));
        match self.attendance(realm) {
            Attendance::Present => eyes.screens().button("I'm away", Action::Away),
            _ => eyes.screens().button("I'm back", Action::Back).tone(Tone::Good),
        }
    }

    pub(super) fn ask_how_long(&self, realm: RealmId) -> Answer {
        let eyes = self.eyes(Some(realm));
        let spans = [("For 1 turn", 1), ("For 2 turns", 2), ("Until I'm back", 0)];
        let text =
            "A cautious computer ruler will mind your realm. Orders that you have saved still count. For how long?";
        Ok(Message::new(text)
            .buttons(spans.map(|(label, turns)| eyes.screens().button(label, Action::AwayFor(turns))))
            .into())
    }

    /// The leave starts with the next orders to close.
    pub(super) fn go_away(&mut self, realm: RealmId, turns: Option<i64>) -> Answer {
        if turns.is_some_and(|turns| !(1..=LONGEST_LEAVE).contains(&turns)) {
            return refuse(format!(
                "Give from 1 to {LONGEST_LEAVE} turns, or none to be away until you say you are back."
            ));
        }
        let first = self.state.turn + u32::from(self.phase() != Phase::Orders);
        let last = turns.map(|turns| first + turns as u32 - 1);
        self.set_attendance(realm, Attendance::Away(last));
        let span = turns.map_or("until they are back".into(), |turns| format!("for {}", count(turns as usize, "turn")));
        self.notice(format!(
            "The player of **{}** is away {span}. A computer ruler minds the realm.",
            self.realm_name(realm)
        ));
        let until = last.map(|last| format!(" It is yours again on turn {}.", last + 1)).unwrap_or_default();
        // The caretaker answers what is open, and the turn may have been waiting for this realm alone.
        self.apply([])?;
        self.close_if_ready()?;
        let back = self.running().is_ok().then(|| self.attendance_button(realm));
        Ok(Message::new(format!("A cautious computer ruler is minding your realm.{until}")).buttons(back).into())
    }

    pub(super) fn come_back(&mut self, realm: RealmId) -> Answer {
        self.note_presence(realm);
        if self.phase() == Phase::Orders {
            self.save_draft(realm, self.draft(realm));
        }
        Ok(Reply::Private(self.duties(realm, "Welcome back. Your realm is yours to rule.".into())))
    }

    /// A player may hand on their own realm, and an organiser any. With `keep`, its present players stay.
    pub(super) fn hand_over_realm(&mut self, caller: &Caller, to: Guest, realm: Option<&str>, keep: bool) -> Answer {
        if caller.guild.is_none() {
            return refuse("Use this in the campaign's server, where I can see who the new player is.");
        }
        let (user, own) = (caller.user, self.record.realm_of(caller.user));
        let realm = realm.map(|typed| self.named_realm(typed)).transpose()?.or(own);
        let realm = realm.ok_or_else(|| Refused("Say which realm to hand over, with the option `realm`.".into()))?;
        if Some(realm) != own {
            self.organiser(user)?;
        }
        self.may_seat(to, realm)?;
        let (name, seat) = (self.realm_name(realm), &mut self.record.seats[realm.index()]);
        if keep && seat.players.len() >= MOST_PLAYERS_A_REALM {
            return refuse(format!("A realm has at most {MOST_PLAYERS_A_REALM} players. Hand it over without `keep`."));
        }
        let former = if keep { Vec::new() } else { std::mem::take(&mut seat.players) };
        seat.players.push(to.user);
        (seat.admin, seat.by_dm, seat.stop) = (to.admin || (keep && seat.admin), false, false);
        self.set_attendance(realm, Attendance::Present);
        for player in former {
            self.record.abdications.insert(player, (realm, self.state.turn));
            self.changes.forward.push((json(&Address::Direct(player)), Vec::new()));
            self.tell_person(player, Message::new(format!("**{name}** has a new player, and is no longer yours.")));
        }
        let deed = format!(
            "{} **{name}** {} {}.",
            if keep { "shared" } else { "handed" },
            if keep { "with" } else { "over to" },
            to.user.mention()
        );
        match Some(realm) == own {
            true => self.notice(format!("{} {deed}", user.mention())),
            false => self.proclaim(user, &deed),
        }
        if self.record.status == Status::Running {
            self.brief_newcomer(realm);
        }
        say(format!("You {deed}"))
    }

    /// Whether someone can be given a realm without learning another's secrets.
    pub(super) fn may_seat(&mut self, guest: Guest, realm: RealmId) -> Result<(), Refused> {
        let abdicated = self.record.abdications.get(&guest.user).filter(|&&(held, turn)| {
            turn > 0 && held != realm && !self.state.world[held].out && self.state.turn < turn + TURNS_TO_FORGET
        });
        let who = guest.user.mention();
        let in_channels = self.record.status == Status::Running && self.record.reports == Some(Reports::Channels);
        match self.record.realm_of(guest.user) {
            _ if self.record.status == Status::Over => self.running(),
            _ if guest.bot => refuse("That is a bot. Name a person."),
            Some(realm) => {
                refuse(format!("{who} already plays {}, and nobody may have two realms.", self.realm_name(realm)))
            }
            _ if self.record.all_seeing.contains(&guest.user) => refuse(format!(
                "{who} has looked at the realms' secrets as an organiser, so cannot play in this campaign."
            )),
            _ if let Some(&(held, turn)) = abdicated => refuse(format!(
                "{who} still knows the secrets of {}, so can have no other realm before turn {}.",
                self.realm_name(held),
                turn + TURNS_TO_FORGET
            )),
            _ if guest.admin && in_channels => refuse(format!(
                "{who} can read every private channel of this server. First use `/gm set reports dm`, then `/gm \
                 archive`."
            )),
            _ => Ok(()),
        }
    }

    pub(super) fn brief_newcomer(&mut self, realm: RealmId) {
        let eyes = self.eyes(Some(realm));
        let past = "`/log` has your realm's past reports, and `/diplomacy inbox` its letters.";
        let welcome = eyes.screens().welcome(stack([eyes.voice().affairs(), past.into()]));
        let welcome = welcome.picture(eyes.screens().scene(&self.draft(realm).sheet));
        for message in std::iter::once(welcome).chain(self.duties(realm, "### Now".into())) {
            self.tell(realm, message);
        }
    }
}
