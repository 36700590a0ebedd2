//! From a command or a control to its use case.

use super::gm::closing::Intent;
use super::history::archive::Archive;
use super::request::{Answer, Caller, Command, Refused, Reply, refuse};
use super::{Campaign, lookups};
use crate::engine::deals::{Deal, DealInput};
use crate::engine::dice::Secret;
use crate::engine::ids::{DecisionId, RealmId};
use crate::engine::ruler::Temper;
use crate::present::campaign::diplomacy::{LetterAction, Thread};
use crate::present::campaign::requests::{self as words, RequestRefusal};
use crate::present::control::{Action, Control};
use crate::present::message::Form;

impl Campaign {
    pub(super) fn command(&mut self, caller: &Caller, command: Command, archive: Archive, luck: &Secret) -> Answer {
        let user = caller.user;
        self.note_admin(caller);
        match command {
            Command::Join { realm, wishes } => self.join(caller, &realm, &wishes),
            Command::Sides { realm, wishes } => self.choose_sides(user, realm.as_deref(), &wishes),
            Command::Challenge { opponent, place } => {
                self.challenge_by_name(self.player(user)?, &opponent, place.as_deref())
            }
            Command::LogGame(typed) => self.log_game(self.player(user)?, &typed),
            Command::Spreadsheets => self.spreadsheets(),
            Command::Leave => self.leave(user),
            Command::Computers { temper, count } => self.add_computers(user, temper.as_deref(), count),
            Command::Start => self.start(user),
            Command::Status => self.status(user),
            Command::Help => Ok(self.help(user).into()),
            Command::Manage => self.desk(user),
            Command::Export => self.export(user, archive),
            Command::Order { force, verb, to } => self.order(self.commander(user)?, &force, verb, to.as_deref()),
            Command::Goal { force, to } => self.order_goal(self.commander(user)?, &force, &to),
            Command::Write { text } => self.write(self.commander(user)?, text.as_deref()),
            Command::Sheet => self.sheet(self.player(user)?, 0),
            Command::Clear { force } => self.clear(self.commander(user)?, force.as_deref()),
            Command::Ready => self.set_ready(self.commander(user)?, true),
            Command::Counsel { courses } => self.take_counsel(self.player(user)?, &courses, luck),
            Command::Vote { stop } => self.vote_to_stop(user, stop),
            Command::Suggest => self.suggest(self.commander(user)?, Temper::Moderate),
            Command::Letter { to, text, picture, from } => {
                self.send_typed(user, &to, &text, picture.as_ref(), from.as_deref())
            }
            Command::Inbox { with } => self.inbox(user, with.as_deref(), &archive),
            Command::Diplomacy(command) => self.diplomacy(user, command, &archive),
            Command::Ally { with } => self.ally(self.player(user)?, self.named_realm(&with)?),
            Command::Break { with } => self.break_with(self.player(user)?, self.named_realm(&with)?),
            Command::Battles => self.list_battles(user),
            Command::Report(score) => {
                let player = self.place_to_report(user, &score.battle)?;
                let (verdict, score) =
                    self.read_result(&self.battle(None, player.battle)?, &score, Some(player.side))?;
                self.report_scored(player, verdict, score)
            }
            Command::Quick { battle } => self.ask_quick(self.named_place(user, &battle)?),
            Command::Alternatives { battle } => self.alternatives(self.named_place(user, &battle)?),
            Command::Date { battle, when } => self.propose_date(self.named_place(user, &battle)?, Some(&when)),
            Command::Rosters { force } => self.show_rosters(self.realm_of(user)?, force.as_deref()),
            Command::Roster { force, text, file } => {
                let realm = self.player(user)?;
                self.read_roster(realm, self.own_force(realm, &force)?, text.as_deref(), file.as_ref())
            }
            Command::ClearRoster { force } => {
                let realm = self.player(user)?;
                self.set_roster(realm, self.own_force(realm, &force)?, Vec::new())
            }
            Command::Rename { force, name } => {
                let realm = self.player(user)?;
                self.rename(realm, self.own_force(realm, &force)?, name)
            }
            Command::Story { text, photo } => self.tell_story(user, None, text.as_deref(), photo.as_ref()),
            Command::Chat { message } => self.offer_uses(self.player(user)?, message),
            Command::Spreadsheet(command) => self.spreadsheet(user, command),
            Command::Chronicle => self.chronicle(),
            Command::Roll { table } => self.roll(user, &table, luck),
            Command::Map => self.map(user),
            Command::Realm => self.realm(self.realm_of(user)?),
            Command::Log { turn } => self.log(turn, archive),
            Command::Rules { topic } => lookups::rules(&self.rules, Some(&self.heading()), topic.as_deref()),
            Command::Away { turns } => self.go_away(self.player(user)?, turns),
            Command::Back => self.come_back(self.running().and(self.realm_of(user))?),
            Command::Handover { to, realm, keep } => self.hand_over_realm(caller, to, realm.as_deref(), keep),
            Command::Gm(tool) => self.use_tool(caller, tool, archive, luck),
        }
    }

    /// `input` is what was picked from a menu or typed into a form.
    pub(super) fn press(&mut self, caller: &Caller, control: Control, input: Option<String>) -> Answer {
        control.realm.into_iter().for_each(|owner| self.setup.act_as(caller.user, owner));
        self.check(caller, control)?;
        self.note_admin(caller);
        let (user, input) = (caller.user, input.as_deref());
        let picked = input.unwrap_or_default();
        match control.action {
            Action::Join => match input {
                Some(name) => self.join(caller, name, &Default::default()),
                None => self.join_form(user).map(Reply::Form),
            },
            Action::AddComputer => self.add_computers(user, None, None),
            Action::TakeSeat => self.take_seat(caller),
            Action::Start => self.start(user),
            Action::Resolve(seen) => self.organiser(user).and_then(|()| self.resolve(user, Intent::Confirmed(seen))),
            Action::AllowExport(by, turn) => self.allow_export(user, by, turn),
            Action::Options => self.organiser(user).and_then(|()| self.switch_option(user, None, None)),
            Action::Switch(_) => self.organiser(user).and_then(|()| self.switch_option(user, input, None)),
            Action::Flip(_) => self.organiser(user).and_then(|()| self.settings(user, input, None)),
            Action::Season(for_clubs) => self.open_set_up(user, for_clubs),
            Action::SetUp(menu) => self.set_up(user, Some((menu, picked))),
            Action::Guide(question, answer) => {
                self.guide(user, question, &answer.map_or(picked.into(), |position| position.to_string()))
            }
            Action::PlayAs(_) => self.play_as(user, picked),
            Action::Away => self.ask_how_long(self.player(user)?),
            Action::AwayFor(turns) => self.go_away(self.player(user)?, Some(turns.into()).filter(|_| turns > 0)),
            Action::Back => self.come_back(self.running().and(self.realm_of(user))?),
            Action::RollMap => self.roll_map(user),
            Action::DropMap => self.drop_map(user),
            Action::AnswerMap => self.answer_map(user, input),
            Action::ExportMap => self.export_map(user),
            Action::Story(turn) => self.tell_story(user, Some(turn), input, None),
            Action::Spreadsheet(action) => self.press_on_sheet(user, action, input),
            Action::Chronicle => self.chronicle(),
            Action::ShareLetters(open) => self.share_letters(user, open),
            Action::Status => self.status(user),
            Action::Map => self.map(user),
            Action::Realm => self.realm(self.realm_of(user)?),
            Action::Rules | Action::Topic(_) => lookups::rules(&self.rules, Some(&self.heading()), input),
            Action::Orders => self.sheet(self.player(user)?, 0),
            Action::Sheet(page) => self.sheet(self.player(user)?, page),
            Action::Give(page, force, _) => self.pick_order(self.commander(user)?, force, picked, page),
            Action::Decrees(page) => self.decrees(self.commander(user)?, page),
            Action::Decree(page, _) => self.pick_decree(self.commander(user)?, picked, page),
            Action::Write => {
                let realm = self.commander(user)?;
                self.with_retry(realm, control, input, |it| it.rewrite(realm, input))
            }
            Action::DmAsOrders(_) => self.write(self.commander(user)?, Some(picked)),
            Action::HoldAll => self.hold_all(self.commander(user)?, false),
            Action::HoldAnyway => self.hold_all(self.commander(user)?, true),
            Action::Ready => self.set_ready(self.commander(user)?, true),
            Action::NotReady => self.set_ready(self.commander(user)?, false),
            Action::Suggest(temper) => self.suggest(self.commander(user)?, temper),
            Action::Adopt(temper) => self.adopt(self.commander(user)?, temper),
            Action::Answer(serial, index) => {
                self.answer(DecisionId { realm: self.player(user)?, serial }, Some(index.into()))
            }
            Action::AnswerFromMenu(serial, _) => {
                self.answer(DecisionId { realm: self.player(user)?, serial }, picked.parse().ok())
            }
            Action::Fill(serial) => {
                let realm = self.player(user)?;
                self.with_retry(realm, control, input, |it| it.fill(DecisionId { realm, serial }, input))
            }
            Action::List(force) => {
                let realm = self.player(user)?;
                self.with_retry(realm, control, input, |it| it.read_roster(realm, force, input, None))
            }
            Action::KeepList(force, shown) => self.keep_roster(self.player(user)?, force, shown),
            Action::Brief(battle) => self.show_brief(self.place(user, battle)?),
            Action::Scenario(battle) => self.show_scenario(self.place(user, battle)?),
            Action::Winner(battle, winner) => self.name_winner(self.place(user, battle)?, winner),
            Action::Report(battle, verdict) => self.report(self.place(user, battle)?, verdict),
            Action::Confirm(battle, verdict) => self.confirm_unscored(self.place(user, battle)?, verdict),
            Action::Dispute(battle) => self.dispute(self.place(user, battle)?),
            Action::Quick(battle) => self.ask_quick(self.place(user, battle)?),
            Action::Alternatives(battle) => self.alternatives(self.place(user, battle)?),
            Action::Postpone(battle) => self.postpone(self.place(user, battle)?),
            Action::Concede(battle, sure) => self.concede(self.place(user, battle)?, sure),
            Action::Object(battle) => self.object(self.place(user, battle)?),
            Action::Came(battle) => self.came(self.place(user, battle)?),
            Action::Date(battle) => self.propose_date(self.place(user, battle)?, input),
            Action::AgreeDate(battle, at) => self.agree_date(self.place(user, battle)?, at),
            Action::Wanted(battle) => self.seek_stand_in(self.place(user, battle)?),
            Action::StandIn(battle, side) => self.stand_in(user, battle, side),
            Action::Judge(battle, verdict) => self.judge(user, battle, verdict, None),
            Action::Games(action) => self.press_games(user, action, input),
            Action::Teams(action) => self.press_teams(user, action, input),
            Action::Letter(to) => self.press_on_letter(user, LetterAction::Write(Thread::with(to)), input),
            Action::Post(action) => self.press_on_letter(user, action, input),
            Action::Deal(action) => self.press_on_deal(user, action, input),
            Action::Ally(with) => self.ally(self.player(user)?, with),
            Action::Accept(with) => {
                self.answer_offer(self.player(user)?, with, Deal::is_plain_alliance, DealInput::Accept)
            }
            Action::Decline(with) => {
                self.answer_offer(self.player(user)?, with, Deal::is_plain_alliance, DealInput::Decline)
            }
            // The service answers these from the archive, before any campaign is asked.
            Action::Choose(_)
            | Action::Desk(_)
            | Action::DmAsLetter(..)
            | Action::Forget(_)
            | Action::Rewind(_)
            | Action::PastSteps(_)
            | Action::GoBack(..)
            | Action::Log(_)
            | Action::Export
            | Action::ExportAll
            | Action::Inbox
            | Action::Correspondent(_) => refuse(RequestRefusal::StaleButton),
        }
    }

    /// Keeps what was typed into a long form that is refused, so that nobody has to type it again on a phone.
    fn with_retry(
        &mut self,
        realm: RealmId,
        control: Control,
        typed: Option<&str>,
        work: impl FnOnce(&mut Self) -> Answer,
    ) -> Answer {
        let (steps, answer) = (self.changes.steps.len(), work(self));
        let unsent = &mut self.setup.seats[realm.index()].unsent;
        match (answer, typed) {
            (Ok(Reply::Form(form)), _) => {
                let kept = unsent.clone().filter(|(action, _)| *action == control.action);
                Ok(Reply::Form(Form { text: kept.map_or(form.text.clone(), |(_, text)| text), ..form }))
            }
            (Err(Refused(why)), Some(typed)) if self.changes.steps.len() == steps => {
                *unsent = Some((control.action, typed.into()));
                Ok(words::refused_form(&why, control).into())
            }
            (answer, _) => {
                *unsent = None;
                answer
            }
        }
    }

    /// Whether this person may use the control, and it still means what it did.
    pub(super) fn check(&self, caller: &Caller, control: Control) -> Result<(), Refused> {
        super::history::backup::check_restores(self.setup.restored_epoch, control)?;
        let named = match control.action {
            Action::Letter(realm) | Action::Ally(realm) | Action::Accept(realm) | Action::Decline(realm) => Some(realm),
            _ => None,
        };
        if control.realm.is_some_and(|owner| self.setup.realm_of(caller.user) != Some(owner)) {
            refuse(RequestRefusal::AnothersButton)
        } else if (control.epoch != self.setup.epoch && control.action.is_about_play())
            || named.is_some_and(|realm| realm.index() >= self.setup.seats.len())
        {
            refuse(RequestRefusal::StaleButton)
        } else if control.action.expires() && control.turn != self.state.turn {
            refuse(RequestRefusal::EarlierTurn { then: control.turn, now: self.state.turn })
        } else {
            Ok(())
        }
    }
}
