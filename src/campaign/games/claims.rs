//! An unscheduled game's result: one side gives it, and the other confirms or disputes it.

use super::pending::{ClaimStanding, GameClaim, PendingGame};
use super::{LoggedGame, typed};
use crate::campaign::Campaign;
use crate::campaign::battles::rulings::Judges;
use crate::campaign::calendar::PATIENCE;
use crate::campaign::history::replay::{Act, Replay};
use crate::campaign::request::{Answer, Refused, Reply, refuse, say};
use crate::campaign::seats::lobby::POINTS;
use crate::campaign::typed::{whole, within};
use crate::engine::battle::Margin;
use crate::engine::games::{Game, GameResult, GameScore, GamesInput, GamesRefusal, Opponent, Report};
use crate::engine::ids::{RealmId, TerritoryId};
use crate::engine::state::Phase;
use crate::engine::turn::{Input, Refusal};
use crate::present::campaign::games::scores::pending_score_form;
use crate::present::campaign::games::side_games::{self as words, SideGameNotice, SideGameRefusal};
use crate::present::message::{Message, UserId};
use crate::present::text::stack;

const MOST_REVISIONS: u8 = 10;

fn bare_report(by: RealmId, against: Opponent, result: GameResult, place: Option<TerritoryId>) -> Report {
    Report { by, against, result, margin: Margin::Minor, place, score: None, size: None, challenge: false, terms: None }
}

/// The same game, from the side of `by`.
fn turned_to(by: RealmId, report: Report) -> Report {
    if report.by == by {
        return report;
    }
    let score = report.score.map(|score| if report.result == GameResult::Drew { score.reversed() } else { score });
    Report { by, against: Opponent::Realm(report.by), result: report.result.reversed(), score, ..report }
}

/// Whether a second account of a game says nothing that the first does not.
fn repeats(first: &Report, second: &Report) -> bool {
    first.result == second.result
        && second.place.is_none_or(|at| first.place == Some(at))
        && second.score.is_none_or(|score| first.score == Some(score))
        && second.size.is_none_or(|size| first.size == Some(size))
}

/// Whether two reports name different places, and so are most likely of different games.
fn is_elsewhere(one: &Report, other: &Report) -> bool {
    one.place.zip(other.place).is_some_and(|(here, there)| here != there)
}

/// A second account of a game, with whatever it leaves out taken from the first.
fn completed(second: Report, first: &Report) -> Report {
    if is_elsewhere(&second, first) {
        return second;
    }
    let keeps_score = second.score.is_none() && second.result == first.result;
    let (score, margin) = if keeps_score { (first.score, first.margin) } else { (second.score, second.margin) };
    Report { place: second.place.or(first.place), size: second.size.or(first.size), score, margin, ..second }
}

impl Campaign {
    /// The margin that a score makes under the club's settings, unless it contradicts the result.
    pub fn margin_of(&self, score: GameScore, is_draw: bool, given: Option<Margin>) -> Result<Margin, Refused> {
        let margin = self.rules.club.margins.judge(score, is_draw, given);
        Ok(margin.map_err(|fault| Refusal::from(GamesRefusal::Score(fault)))?)
    }

    pub(in crate::campaign) fn with_score(&self, report: Report, typed: Option<&str>) -> Result<Report, Refused> {
        let Some(score) = typed.map(typed::score).transpose()? else { return Ok(report) };
        Ok(Report {
            margin: self.margin_of(score, report.result == GameResult::Drew, None)?,
            score: Some(score),
            ..report
        })
    }

    /// `/battle log`.
    pub fn log_game(&mut self, realm: RealmId, typed: &LoggedGame) -> Answer {
        self.may_meet_anyone()?;
        let against = self.named_opponent(&typed.opponent)?;
        let place = typed.place.as_ref().map(|typed| self.named_territory(typed)).transpose()?;
        self.may_meet(realm, against.realm(), place)?;
        let result = self.named_result(realm, &against, &typed.winner)?;
        let size = typed.size.as_ref().map(|typed| within("size", whole(typed)?, POINTS)).transpose()?;
        let report = Report { size, ..bare_report(realm, against, result, place) };
        self.claim_game(realm, self.with_score(report, typed.score.as_deref())?)
    }

    pub(super) fn log_by_taps(
        &mut self,
        realm: RealmId,
        against: Option<RealmId>,
        place: Option<TerritoryId>,
        result: GameResult,
    ) -> Answer {
        self.may_meet(realm, against, place)?;
        let against = against.map_or(Opponent::Guest(String::new()), Opponent::Realm);
        self.claim_game(realm, bare_report(realm, against, result, place))
    }

    pub(super) fn report_challenge(&mut self, realm: RealmId, serial: u32, result: GameResult) -> Answer {
        let (_, other) = self.pending_game(realm, serial)?;
        self.claim_game(realm, bare_report(realm, Opponent::Realm(other), result, None))
    }

    /// Adds a score to one's own report, by a form.
    pub(super) fn score_pending_game(&mut self, realm: RealmId, serial: u32, typed: Option<&str>) -> Answer {
        let (game, _) = self.pending_game(realm, serial)?;
        let claim = game.claim.filter(|claim| claim.reporter == realm).ok_or(SideGameRefusal::Changed)?;
        if typed.is_none() {
            return Ok(Reply::Form(pending_score_form(&self.heading(), serial)));
        }
        self.claim_game(realm, self.with_score(turned_to(realm, claim.report), typed)?)
    }

    /// Giving what the other side gave confirms it, and giving another winner disputes it. A guest has no say, so that
    /// game is settled at once, in public.
    fn claim_game(&mut self, realm: RealmId, report: Report) -> Answer {
        let Some(other) = report.against.realm() else { return self.record_game(GamesInput::Play(report)) };
        if self.is_computer(other) {
            return refuse(SideGameRefusal::LoggedAComputer(self.realm_name(other)));
        }
        let known = self.setup.side_games.between(realm, other).filter(|(_, it)| it.accepted || it.claim.is_some());
        let (serial, mut game) = match known {
            Some((serial, game)) => (Some(serial), game.clone()),
            None => (None, PendingGame::new(realm, other, report.place, self.state.turn)),
        };
        let (report, own) = (turned_to(game.by, report), game.take_back(realm));
        let theirs = game.claim.take();
        if let Some(serial) = serial.filter(|_| own.as_ref().is_some_and(|own| repeats(&own.report, &report))) {
            return Ok(self.paper(realm, serial).unwrap_or_default().into());
        }
        // A second game must not wipe out a first that the other side has disputed, or has reported too.
        let is_answered = |own: &&GameClaim| own.standing == ClaimStanding::Disputed || own.rival.is_some();
        let mut answered =
            own.iter().filter(is_answered).map(|own| &own.report).chain(theirs.iter().flat_map(|it| &it.rival));
        if answered.any(|first| is_elsewhere(first, &report)) {
            return refuse(SideGameRefusal::ResultOpen(self.realm_name(other)));
        }
        let earlier = own.iter().map(|own| &own.report).chain(theirs.iter().flat_map(|theirs| &theirs.rival));
        let report = earlier.fold(report, completed);
        let was_disputed = game.disputed;
        if let Some((serial, theirs)) = serial.zip(theirs.clone()) {
            if repeats(&theirs.report, &report) {
                return self.settle_pending(serial, theirs.report);
            } else if theirs.report.result != report.result && !was_disputed {
                let replaces = own.is_some() || theirs.rival.is_some();
                let rival = Some(Report { challenge: game.accepted, ..completed(report, &theirs.report) });
                let revision = game.revision.saturating_add(own.is_some().into());
                (game.claim, game.revision) = (Some(GameClaim { rival, ..theirs }), revision);
                self.setup.side_games.open.insert(serial, game);
                let note = if replaces { words::REPLACES_EARLIER } else { "" };
                return say(stack([note.into(), self.raise_dispute(realm, serial, revision)?]));
            }
        }
        if game.revision >= MOST_REVISIONS {
            return refuse(SideGameRefusal::ChangedTooOften);
        }
        // One that only adds to the last is no replacement, and the other side's report is kept.
        let replaces = own.is_some_and(|own| !repeats(&report, &own.report));
        let rival = theirs.map(|claim| claim.report);
        let report = rival.iter().fold(report, completed);
        let report = Report { place: report.place.or(game.place), challenge: game.accepted, ..report };
        let until = self.setup.timetable.time(self.now) + PATIENCE;
        let standing = if was_disputed { ClaimStanding::Disputed } else { ClaimStanding::Asked(until) };
        let revision = game.revision + 1;
        (game.claim, game.revision) = (Some(GameClaim { reporter: realm, report, standing, rival }), revision);
        let serial = serial.unwrap_or_else(|| self.setup.side_games.add(game.clone()));
        self.setup.side_games.open.insert(serial, game);
        if self.share_a_player(realm, other) {
            return self.confirm_game(other, serial, revision);
        }
        self.send_paper(other, serial);
        if was_disputed {
            self.refer_to_judges(serial, standing);
        }
        let paper = self.paper(realm, serial).unwrap_or_default();
        Ok(if replaces { paper.under(words::REPLACES_EARLIER) } else { paper }.into())
    }

    /// Takes back one's own report. The other side's report stays, and so does a challenge that both agreed to.
    pub(super) fn take_back_report(&mut self, realm: RealmId, serial: u32, revision: u8) -> Answer {
        let (mut game, other) = self.pending_game(realm, serial)?;
        game.take_back(realm).filter(|_| game.revision == revision).ok_or(SideGameRefusal::Changed)?;
        let (theirs_stays, revision) = (game.claim.is_some(), game.revision.saturating_add(1));
        match theirs_stays || game.accepted {
            true => self.setup.side_games.open.insert(serial, PendingGame { revision, ..game }),
            false => self.setup.side_games.open.remove(&serial),
        };
        let (by, rival) = (self.realm_name(realm), self.realm_name(other));
        let text = String::from(SideGameNotice::TakenBack { by, other: rival, theirs_stays });
        let notice = |reader| match self.paper(reader, serial) {
            Some(paper) => paper.under(&text),
            None => Message { lasting: true, ..Message::new(&text) },
        };
        let (own, theirs) = (notice(realm), notice(other));
        self.tell(other, theirs);
        Ok(own.into())
    }

    fn claim_to_answer(&self, realm: RealmId, serial: u32, revision: u8) -> Result<GameClaim, Refused> {
        let (game, other) = self.pending_game(realm, serial)?;
        let claim = game.claim.filter(|claim| claim.reporter == other && game.revision == revision);
        Ok(claim.ok_or(SideGameRefusal::Changed)?)
    }

    pub(super) fn confirm_game(&mut self, realm: RealmId, serial: u32, revision: u8) -> Answer {
        let claim = self.claim_to_answer(realm, serial, revision)?;
        self.settle_pending(serial, claim.report)
    }

    pub(super) fn dispute_game(&mut self, realm: RealmId, serial: u32, revision: u8) -> Answer {
        say(self.raise_dispute(realm, serial, revision)?)
    }

    fn raise_dispute(&mut self, realm: RealmId, serial: u32, revision: u8) -> Result<String, Refused> {
        let claim = self.claim_to_answer(realm, serial, revision)?;
        let (by, reporter) = (self.realm_name(realm), self.realm_name(claim.reporter));
        let judges = self.game_judges([realm, claim.reporter]).kind();
        let text = String::from(SideGameNotice::Disputed { by, reporter, judges });
        if claim.standing != ClaimStanding::Disputed {
            self.refer_to_judges(serial, ClaimStanding::Disputed);
            self.tell(claim.reporter, Message { lasting: true, ..Message::new(&text) });
        }
        Ok(text)
    }

    fn refer_to_judges(&mut self, serial: u32, standing: ClaimStanding) {
        let Some(game) = self.setup.side_games.open.get_mut(&serial) else { return };
        game.claim.iter_mut().for_each(|claim| claim.standing = standing);
        game.disputed |= standing == ClaimStanding::Disputed;
        self.ask_for_game_ruling(serial);
    }

    /// Reminds whoever can rule of each side game that waits for them.
    pub fn ask_for_game_rulings(&mut self) {
        let owed = self.setup.side_games.open.iter().filter(|(_, game)| game.needs_ruling());
        owed.map(|(&serial, _)| serial).collect::<Vec<_>>().into_iter().for_each(|it| self.ask_for_game_ruling(it));
    }

    fn ask_for_game_ruling(&mut self, serial: u32) {
        let Some(sides) = self.setup.side_games.open.get(&serial).map(|game| [game.by, game.against]) else { return };
        let Some(request) = self.game_ruling_request(serial) else { return };
        match self.game_judges(sides) {
            Judges::Organisers(users) => users.into_iter().for_each(|user| self.tell_person(user, request.clone())),
            Judges::Realms(realms) => realms.into_iter().for_each(|realm| self.tell(realm, request.clone())),
        }
    }

    /// Whether someone plays one of these realms, or did until lately.
    pub(in crate::campaign) fn plays_one_of(&self, user: UserId, realms: &[RealmId]) -> bool {
        let handed_on = self.setup.abdications.get(&user).filter(|it| it.1 + 1 >= self.state.turn).map(|it| it.0);
        realms.iter().any(|&realm| handed_on == Some(realm) || self.setup.seat(realm).holders().contains(&user))
    }

    /// The organisers who did not play, or else the other players.
    pub(super) fn game_judges(&self, sides: [RealmId; 2]) -> Judges {
        let is_free = |&user: &UserId| !self.plays_one_of(user, &sides);
        let organisers: Vec<_> = self.setup.organisers.iter().copied().filter(is_free).collect();
        let free = self.setup.seats().filter(|(_, seat)| !seat.players.is_empty() && seat.players.iter().all(is_free));
        match organisers.is_empty() {
            true => Judges::Realms(free.map(|(realm, _)| realm).collect()),
            false => Judges::Organisers(organisers),
        }
    }

    pub(super) fn may_rule_on(&self, user: UserId, game: &PendingGame) -> bool {
        game.needs_ruling()
            && match self.game_judges([game.by, game.against]) {
                Judges::Organisers(users) => users.contains(&user),
                Judges::Realms(realms) => self.setup.realm_of(user).is_some_and(|own| realms.contains(&own)),
            }
    }

    /// `result` is that of whoever challenged or first logged it. With none, the game is thrown out.
    pub(super) fn rule_on_game(
        &mut self,
        user: UserId,
        serial: u32,
        revision: u8,
        result: Option<GameResult>,
    ) -> Answer {
        self.running()?;
        let game = self.setup.side_games.open.get(&serial).cloned().ok_or(SideGameRefusal::Gone)?;
        let Some(claim) = game.claim.clone().filter(|_| self.may_rule_on(user, &game)) else {
            return refuse(SideGameRefusal::NotTheJudge);
        };
        if game.revision != revision {
            return Ok(self.game_ruling_request(serial).unwrap_or_default().under(words::CHANGED_SINCE).into());
        }
        let sides = [game.by, game.against].map(|realm| self.realm_name(realm));
        let text = String::from(SideGameNotice::Ruled { who: user, sides, counts: result.is_some() });
        self.notice(&text);
        match result {
            Some(result) if result == claim.report.result => self.settle_pending(serial, claim.report),
            _ if let Some(rival) = claim.rival.filter(|it| Some(it.result) == result) => {
                self.settle_pending(serial, rival)
            }
            Some(result) => {
                self.settle_pending(serial, Report { result, margin: Margin::Minor, score: None, ..claim.report })
            }
            None => {
                self.setup.side_games.open.remove(&serial);
                say(text)
            }
        }
    }

    /// Before an organiser ends the campaign by hand, every reported game is put to whoever can rule on it. This is the
    /// reply if the end must wait for that. It waits for other people's rulings only once.
    pub fn hold_the_end_for_side_games(&mut self, user: UserId) -> Option<Reply> {
        let any_fresh = self.refer_reported_games(|_| true);
        let own = self.side_game_rulings(user);
        // An organiser who plays cannot be rid of a rival's report by ending the campaign on it.
        let is_against = |game: &PendingGame, realm| {
            game.claim.as_ref().is_some_and(|claim| game.opponent_of(claim.reporter) == Some(realm))
        };
        let mut open = self.setup.side_games.open.values();
        let played = self.setup.stake_of(user).is_some_and(|realm| open.any(|game| is_against(game, realm)));
        let opening = Message::new(words::end_waits(!own.is_empty(), played));
        (any_fresh || played || !own.is_empty()).then(|| Reply::Private([vec![opening], own].concat()))
    }

    /// The clock does not end a campaign while a loser's silence keeps a game from counting. Such games are put to
    /// whoever can rule on them, who has a day. Says whether the end now waits.
    pub fn put_off_the_end_for_side_games(&mut self) -> bool {
        let phase = self.phase();
        let ends = self.rules.is_last_turn(self.state.turn) && (phase == Phase::Battles || !self.rules.sets_games());
        if !ends || self.progress.deadlines.end_put_off || !self.setup.side_games.open.values().any(would_lapse) {
            return false;
        }
        self.ask_for_game_rulings();
        self.refer_reported_games(would_lapse);
        let (deadlines, timetable) = (&mut self.progress.deadlines, &self.setup.timetable);
        let until = timetable.time(self.now) + timetable.share(2, PATIENCE);
        deadlines.move_to(timetable, phase, until, self.now);
        deadlines.end_put_off = true;
        self.notice(SideGameNotice::EndPutOff(until));
        true
    }

    /// Whether the one open battle's result would end the campaign while a reported game may yet be confirmed.
    pub fn end_awaits_side_games(&self) -> bool {
        self.rules.is_last_turn(self.state.turn)
            && self.state.open_battles().count() == 1
            && self.setup.side_games.open.values().any(|game| game.claim.is_some())
    }

    /// Asks for a ruling on each reported game that is `wanted` and has not been put up for one. Says if there was any.
    fn refer_reported_games(&mut self, wanted: fn(&PendingGame) -> bool) -> bool {
        let is_fresh = |game: &PendingGame| game.claim.is_some() && !game.needs_ruling() && wanted(game);
        let open = self.setup.side_games.open.iter().filter(|(_, game)| is_fresh(game));
        let fresh: Vec<_> = open.map(|(&serial, _)| serial).collect();
        fresh.iter().for_each(|&serial| self.refer_to_judges(serial, ClaimStanding::Unanswered));
        !fresh.is_empty()
    }

    /// A claim's day has passed. A challenge's result stands, and any other goes to be ruled on.
    pub fn time_is_up(&mut self, serial: u32) -> Result<(), Refused> {
        let Some(game) = self.setup.side_games.open.get(&serial).cloned() else { return Ok(()) };
        let stands = game.stands_unanswered();
        let Some(GameClaim { reporter, report, .. }) = game.claim.clone() else { return Ok(()) };
        if stands && self.may_meet(game.by, Some(game.against), None).is_ok() {
            return self.settle_pending(serial, report).map(drop);
        }
        self.refer_to_judges(serial, ClaimStanding::Unanswered);
        game.opponent_of(reporter).into_iter().for_each(|other| self.send_paper(other, serial));
        Ok(())
    }

    /// A game whose place has since gone to someone else still counts, for no place.
    fn settle_pending(&mut self, serial: u32, report: Report) -> Answer {
        let place = report.place.filter(|&at| self.may_meet(report.by, report.against.realm(), Some(at)).is_ok());
        if let Some(at) = report.place.filter(|_| place.is_none()) {
            self.notice(SideGameNotice::PlaceGone(self.viewer(None).voice().place(at)));
        }
        self.setup.side_games.open.remove(&serial);
        self.record_game(GamesInput::Play(Report { place, ..report }))
    }

    pub(super) fn record_game(&mut self, input: GamesInput) -> Answer {
        let (turn, logged, latest) = (self.state.turn, self.state.games.log.len(), self.progress.reached);
        // A correction has gone back only to ask a question. The game belongs to the turn that the players are in.
        if turn < latest && self.phase() == Phase::Decisions {
            let input = Input::Games(input);
            self.try_step(&input)?;
            self.progress.replays.push(Replay { turn: latest, act: Act::WithOrders(input) });
            return say(SideGameNotice::CountsLater(latest));
        }
        self.apply([Input::Games(input)])?;
        let game: Option<&Game> = self.state.games.log.get(logged);
        let text = game.map(|game| words::recorded(self.viewer(None).voice(), game)).unwrap_or_default();
        Ok(Message::new(text).buttons([self.story_button(turn)]).into())
    }
}

fn would_lapse(game: &PendingGame) -> bool {
    game.claim.is_some() && !game.stands_unanswered()
}
