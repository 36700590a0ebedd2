//! The organiser's tools. Every use is announced in public.

use chrono::NaiveTime;

use crate::campaign::Campaign;
use crate::campaign::gm::closing::Intent;
use crate::campaign::history::archive::Archive;
use crate::campaign::post::mail::Address;
use crate::campaign::request::{Answer, Caller, Refused, Tool, refuse, say};
use crate::campaign::seats::create::can_post;
use crate::campaign::stored::decode::encode;
use crate::campaign::typed::{SWITCH, one_of};
use crate::engine::dice::Secret;
use crate::present;
use crate::present::campaign::tools::{self as words, ToolDeed, ToolNotice, ToolRefusal, you_did};
use crate::present::message::UserId;
use crate::present::reference::expand;
use crate::store::Status;
use crate::time::{self, Time};

/// The hour of a deadline, and of the end of a pause, where only a day is given.
const END_OF_DAY: NaiveTime = NaiveTime::from_hms_opt(23, 59, 0).unwrap();
const NOON: NaiveTime = NaiveTime::from_hms_opt(12, 0, 0).unwrap();

impl Campaign {
    pub fn organiser(&self, user: UserId) -> Result<(), Refused> {
        let organisers = &self.setup.organisers;
        match organisers.contains(&user) {
            true => Ok(()),
            false => refuse(ToolRefusal::NotOrganiser(organisers.iter().copied().collect())),
        }
    }

    /// Tells everyone what an organiser did.
    pub fn proclaim(&mut self, user: UserId, deed: impl Into<String>) {
        self.notice(words::organiser_did(user, deed));
    }

    pub fn use_tool(&mut self, caller: &Caller, tool: Tool, archive: Archive, luck: &Secret) -> Answer {
        let user = caller.user;
        // Otherwise a campaign whose organisers have all gone could never be run, ended or deleted.
        let rescue = matches!(tool, Tool::Organiser(_)) && caller.admin && caller.guild == Some(self.setup.guild);
        if !rescue {
            self.organiser(user)?;
        }
        let (deadlines, steps) = (self.progress.deadlines.clone(), self.changes.steps.len());
        let reply = match tool {
            Tool::Resolve => self.resolve(user, Intent::Typed),
            Tool::ResolveAgain => self.resolve(user, Intent::Doubtful),
            Tool::Deadline { when } => self.move_deadline(user, &when),
            Tool::Pause { until } => self.pause(user, until.as_deref()),
            Tool::Resume => self.resume(user),
            Tool::Option { name, state } => self.switch_option(user, name.as_deref(), state.as_deref()),
            Tool::Result(score) => self.set_result(user, &score, &archive),
            Tool::Remove { realm } => self.remove(user, &realm),
            Tool::Channel => self.move_channel(caller),
            Tool::Set { name, value } => self.settings(user, name.as_deref(), value.as_deref()),
            Tool::Rules { file } => self.house_rules(user, file.as_ref()),
            Tool::Counter { name, typed } => self.set_counter(user, &name, &typed),
            Tool::Export => self.export_in_play(user, archive, luck),
            Tool::Season => self.open_set_up(user, false),
            Tool::Map { file, picture } => self.choose_map(user, file.as_ref(), picture.as_ref()),
            Tool::Skip { date, to } => self.skip(user, date.as_deref(), to.as_deref()),
            Tool::Organiser(guest) => self.appoint(user, guest),
            Tool::Message { text, to: None } => self.message_all(user, &text),
            Tool::Message { text, to: Some(to) } => self.message_some(user, &to, &text),
            Tool::Check => self.check_up(caller, &archive.unreachable),
            Tool::View { realm } => self.look_in(user, realm.as_deref()),
            Tool::Rewind { shown, digest } => self.rewind(user, shown, digest, &archive),
            Tool::Edit { change, reason } => self.edit(user, &change, &reason),
            Tool::Admit { guest, realm, wishes } => self.admit(user, guest, &realm, &wishes),
            Tool::Award { to, points, reason } => self.award(user, &to, points, &reason),
            Tool::Event(typed) => self.plan_event(user, &typed),
            Tool::PlannedEvents => self.planned_events(user),
            Tool::Archive => self.archive(user),
            Tool::Delete { name } => self.delete(user, &name),
            Tool::End { name } => self.end(user, &name),
        }?;
        if self.changes.steps.len() == steps && self.changes.undo_from.is_none() {
            self.guard_deadlines(user, &deadlines)?;
        }
        Ok(reply)
    }

    fn move_deadline(&mut self, user: UserId, typed: &str) -> Answer {
        self.running()?;
        let (phase, timetable) = (self.phase(), &self.setup.timetable);
        if timetable.is_paused() {
            return refuse(ToolRefusal::Paused);
        }
        let to = time::moment(typed, self.now, timetable.zone, END_OF_DAY)?;
        let sooner = self.deadline().is_none_or(|due| to < due);
        self.progress.deadlines.move_to(timetable, phase, to, self.now);
        self.replan_the_nights();
        let deadline = self.heading().deadline(phase);
        self.proclaim(user, ToolDeed::MovedDeadline(deadline.clone()));
        for realm in self.at_risk().into_iter().filter(|_| sooner) {
            let mut duties = self.duties(realm, present::time::SOONER.into());
            duties[0] = std::mem::take(&mut duties[0]).ping(&self.setup.seat(realm).players);
            duties.into_iter().for_each(|message| self.tell(realm, message));
        }
        say(deadline)
    }

    fn pause(&mut self, user: UserId, until: Option<&str>) -> Answer {
        self.running()?;
        let timetable = &mut self.setup.timetable;
        if timetable.is_paused() && until.is_none() {
            return refuse(ToolRefusal::AlreadyPaused);
        }
        let until = until.map(|typed| time::moment(typed, self.now, timetable.zone, NOON)).transpose()?;
        timetable.pause(self.now, until);

        self.proclaim(user, ToolDeed::Paused(until));

        say(ToolNotice::Paused { until, runs_early: self.setup.timetable.runs_early() })
    }

    /// It also sets the clock of a campaign that was halted by a fault.
    fn resume(&mut self, user: UserId) -> Answer {
        self.running()?;
        self.changes.resumes = true;
        // Starting the clock again says that this is the copy in play.
        self.setup.exported.take_if(|_| self.setup.timetable.is_paused());
        self.restart_clock();
        self.proclaim(user, ToolDeed::Resumed(self.heading().deadline(self.phase())));
        self.close_if_ready()?;
        say(ToolNotice::Resumed(self.heading().deadline(self.phase())))
    }

    pub fn restart_clock(&mut self) {
        let (phase, span) = (self.phase(), self.setup.timetable.resume(self.now));
        let is_played = self.progress.has_no_game_left(&self.state);
        self.progress.deadlines.resume(&self.setup.timetable, phase, is_played, span, self.now);
        let later = |at: &mut Option<Time>| *at = at.map(|at| at + span);
        later(&mut self.progress.deadlines.reopened_until);
        self.setup.side_games.delay(span);
        for fixture in self.progress.fixtures.values_mut() {
            later(&mut fixture.not_before);
            fixture.claim.iter_mut().for_each(|claim| later(&mut claim.stands));
        }
        self.plan_the_end();
    }

    /// With no name it only shows the options, and with no state it flips one.
    pub fn switch_option(&mut self, user: UserId, name: Option<&str>, state: Option<&str>) -> Answer {
        if let Some(typed) = name {
            if self.setup.status != Status::Lobby {
                self.running()?;
                self.orders_open().map_err(|_| Refused::from(ToolRefusal::OrdersClosed))?;
            }
            let known = self.rules.book.options.keys().map(|name| format!("`{name}`"));
            let name = self.rules.book.option(typed).map_err(|miss| present::miss("option", &miss, known))?.to_string();
            let was = self.setup.variant.options.contains(&name);
            let on = state.map_or(Ok(!was), |typed| one_of("setting", typed, &SWITCH))?;
            if on != was {
                let about = if on { expand(&self.rules, &self.rules.book.options[&name]) } else { String::new() };
                self.proclaim(user, ToolDeed::Switched { name: name.clone(), on, about });
                if on {
                    self.setup.variant.options.insert(name)
                } else {
                    self.setup.variant.options.remove(&name)
                };
                self.adopt_settings();
            }
        }
        Ok(words::options(&self.heading(), &self.rules, |name| self.setup.variant.options.contains(name)).into())
    }

    fn remove(&mut self, user: UserId, typed: &str) -> Answer {
        self.in_lobby()?;
        let realm = self.named_realm(typed)?;
        let deed = String::from(ToolDeed::Removed(self.realm_name(realm)));
        self.setup.seats.remove(realm.index());
        self.proclaim(user, &deed);
        say(you_did(deed))
    }

    fn move_channel(&mut self, caller: &Caller) -> Answer {
        can_post(caller)?;
        self.setup.channel = caller.channel;
        self.changes.unpark.push(encode(&Address::Public));
        self.proclaim(caller.user, ToolDeed::MovedChannel);
        say(ToolNotice::MovedChannel)
    }
}
