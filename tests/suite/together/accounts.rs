//! What must hold after every step: nothing is halted, something is due, and nothing that people did goes missing.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use sqlx::{SqlitePool, query_as};
use warcouncil::internals::campaign::history::replay::Act;
use warcouncil::internals::campaign::post::mail::Address;
use warcouncil::internals::campaign::request::{Command, Request, Tool};
use warcouncil::internals::campaign::stored::decode::{Record, decode, encode};
use warcouncil::internals::engine::games::GamesInput;
use warcouncil::internals::engine::ids::RealmId;
use warcouncil::internals::engine::orders::Sheet;
use warcouncil::internals::engine::state::{Phase, State};
use warcouncil::internals::engine::turn::Input;
use warcouncil::internals::present::control::Action;
use warcouncil::internals::present::message::{Message, UserId};
use warcouncil::internals::store::{Packed, Status};

/// Who took a step, and by what means.
#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Clock,
    Play(UserId),
    /// A rewind, a result that an organiser gave, or a tap on the desk, which may be either.
    GoingBack(UserId),
    Tool(UserId),
}

impl Step {
    pub fn of(user: u64, request: &Request) -> Self {
        let action = if let Request::Press(control, _) = request { Some(control.action) } else { None };
        match (request, action) {
            (Request::Command(Command::Gm(Tool::Result(_))), _) | (_, Some(Action::GoBack(..) | Action::Desk(_))) => {
                Self::GoingBack(UserId(user))
            }
            (Request::Command(Command::Gm(_)), _) | (_, Some(Action::Resolve(_) | Action::Judge(..))) => {
                Self::Tool(UserId(user))
            }
            _ => Self::Play(UserId(user)),
        }
    }
}

/// A campaign as the database has it.
#[derive(Default)]
pub struct Ledger {
    record: Option<Record>,
    pub state: Option<State>,
    /// The id, input, events and rolls of each step that stands.
    pub steps: Vec<(i64, Option<Input>, String, String)>,
    pub drafts: BTreeMap<(u32, RealmId), Sheet>,
    /// Each with its recipient, the turn that it arrives, and its text.
    pub letters: Vec<(u8, u32, String)>,
    pub reports: Vec<(u32, Option<u8>, String)>,
    /// Those of players. An organiser can cancel an event.
    pub stories: Vec<(u32, u32, String)>,
    alarm: Option<i64>,
    halted: bool,
}

impl Ledger {
    pub async fn read(rows: &SqlitePool, id: i64) -> Self {
        macro_rules! all {
            ($sql:literal) => {
                query_as($sql).bind(id).fetch_all(rows).await.unwrap()
            };
        }
        let campaign: Vec<(String, _, _)> = all!("SELECT record, alarm, halted FROM campaigns WHERE id = ?");
        let state: Vec<(Packed,)> =
            all!("SELECT state FROM steps WHERE campaign = ? AND NOT undone ORDER BY id DESC LIMIT 1");
        let steps: Vec<(_, String, _, _)> =
            all!("SELECT id, input, events, rolls FROM steps WHERE campaign = ? AND NOT undone ORDER BY id");
        let drafts: Vec<(u32, u8, String)> = all!("SELECT turn, realm, sheet FROM drafts WHERE campaign = ?");
        Self {
            record: Some(decode(&campaign[0].0).unwrap()),
            state: state.first().map(|(state,)| decode(&state.text().unwrap()).unwrap()),
            steps: steps
                .into_iter()
                .map(|(id, input, events, rolls)| (id, decode(&input).unwrap(), events, rolls))
                .collect(),
            drafts: drafts
                .iter()
                .map(|(turn, realm, sheet)| ((*turn, RealmId(*realm)), decode(sheet).unwrap()))
                .collect(),
            letters: all!("SELECT recipient, arrives, text FROM letters WHERE campaign = ? ORDER BY id"),
            reports: all!("SELECT turn, realm, text FROM reports WHERE campaign = ? ORDER BY id"),
            stories: all!("SELECT serial, turn, text FROM stories WHERE campaign = ? AND realm != 255 ORDER BY serial"),
            alarm: campaign[0].1,
            halted: campaign[0].2,
        }
    }

    pub fn record(&self) -> &Record {
        self.record.as_ref().unwrap()
    }

    pub fn state(&self) -> &State {
        self.state.as_ref().unwrap()
    }

    pub fn turn(&self) -> u32 {
        self.state.as_ref().map_or(0, |state| state.turn)
    }

    pub fn is_over(&self) -> bool {
        self.record().setup.status == Status::Over
    }

    pub fn readers(&self, address: Address) -> Vec<u64> {
        match address {
            Address::Public | Address::Chore(_) => Vec::new(),
            Address::Room(realm) => self.record().setup.seat(realm).players.iter().map(|user| user.0).collect(),
            Address::Direct(user) => vec![user.0],
            Address::Team(team) => self.record().setup.team_readers(team).iter().map(|user| user.0).collect(),
        }
    }

    /// How many of the acts that `is` stand, or wait to be done again.
    fn standing(&self, is: fn(&Input) -> bool) -> usize {
        let waiting = self.record().progress.replays.iter().filter_map(|replay| match &replay.act {
            Act::Settle(_, input) | Act::WithOrders(input) | Act::AtOnce(input) => Some(input),
            _ => None,
        });
        self.steps.iter().filter_map(|step| step.1.as_ref()).chain(waiting).filter(|input| is(input)).count()
    }

    pub fn follows(&self, before: &Self, step: Step, posted: &[(Address, Message)], now: DateTime<Utc>) {
        assert!(!self.halted, "the campaign is halted");
        if before.state.is_none() {
            return;
        }
        let public: String = posted.iter().filter(|it| it.0 == Address::Public).map(|it| it.1.text.as_str()).collect();
        let told = |realm: RealmId, text: &str| {
            let players = self.readers(Address::Room(realm));
            let own = posted.iter().filter(|(to, _)| players.first().is_some_and(|it| self.readers(*to).contains(it)));
            (!players.is_empty()).then(|| own.filter(|(_, message)| message.text.contains(text)).count())
        };
        let newest = before.steps.last().map_or(0, |step| step.0);
        let taken = Vec::from_iter(self.steps.iter().filter(|step| step.0 > newest).filter_map(|step| step.1.as_ref()));
        self.time_runs(before, step, &public, now);
        self.results_stand(before, step, &public, &taken);
        self.orders_stand(before, step, &taken, told);
        self.teams_keep_their_secrets_and_games(before, posted, &public);
        self.letters_arrive_once(before, told);
        assert!(self.reports.starts_with(&before.reports) && self.stories.starts_with(&before.stories));
    }

    fn time_runs(&self, before: &Self, step: Step, public: &str, now: DateTime<Utc>) {
        let (setup, state) = (&self.record().setup, self.state());
        let stands_still = self.is_over() || setup.timetable.is_paused() || setup.timetable.schedule.period().is_none();
        assert!(stands_still || self.alarm > Some(now.timestamp_millis()), "nothing is due");
        let [was, last] = [before, self].map(|it| it.record().setup.variant.last_turn);
        let announced =
            ["last turn is now", "`turns`", "ended the campaign"].iter().any(|words| public.contains(words));
        assert!(was == last || announced, "the last turn went from {was:?} to {last:?} unannounced");
        assert!(last.is_none_or(|last| state.turn <= last), "turn {} is past the last", state.turn);
        if before.steps.iter().any(|step| self.steps.iter().all(|kept| kept.0 != step.0)) {
            assert!(matches!(step, Step::GoingBack(_)), "steps were undone by the way");
            assert!(!self.is_over(), "going back ended the campaign");
            assert!(was == last || state.turn > before.record().progress.reached, "going back moved the last turn");
        }
        assert!(state.phase() != Phase::Over || state.waiting_battles().next().is_none(), "a battle was never fought");
    }

    fn results_stand(&self, before: &Self, step: Step, public: &str, taken: &[&Input]) {
        type Kind = fn(&Input) -> bool;
        let kinds: [(Kind, _); 4] = [
            (|it| matches!(it, Input::Report(..) | Input::Scored(..)), "the result of battle"),
            (|it| matches!(it, Input::Games(GamesInput::Play(_) | GamesInput::Struck)), "the game in which"),
            (|it| matches!(it, Input::Games(GamesInput::Award(_))), "the award of"),
            (|it| matches!(it, Input::Edit(_)), "the edit that"),
        ];
        for (is, words) in kinds {
            let lost = before.standing(is).saturating_sub(self.standing(is));
            assert!(lost <= public.matches(words).count(), "{lost} went in silence: {words}");
        }
        let progress = &self.record().progress;
        for (&id, _) in before.record().progress.fixtures.iter().filter(|(_, fixture)| fixture.is_reported()) {
            let kept = progress
                .fixtures
                .iter()
                .any(|(&it, fixture)| fixture.is_reported() && (it == id || matches!(step, Step::GoingBack(_))))
                || progress.replays.iter().any(|replay| matches!(replay.act, Act::Reports(..)));
            let settled = taken.iter().any(|input| {
                matches!(input, Input::Report(it, _) | Input::Scored(it, ..) if *it == id) || **input == Input::Stop
            });
            let named = public.contains(&format!("report of battle {}", id.0)) || public.contains("called off");
            // The sides can agree on dice, and one can concede.
            assert!(kept || settled || named || matches!(step, Step::Play(_)), "the report of {id:?} is gone");
        }
        let (Step::Tool(user) | Step::GoingBack(user)) = step else { return };
        let setup = &before.record().setup;
        let own = before.state().open_battles().filter(|battle| {
            let people =
                Vec::from_iter(battle.players().into_iter().flat_map(|realm| setup.seat(realm).players.clone()));
            people.contains(&user) && people.iter().any(|&other| other != user)
        });
        for battle in own {
            let settled =
                taken.iter().any(|input| matches!(input, Input::Report(it, _) | Input::Scored(it, ..) | Input::Quick(it) if *it == battle.id));
            let redone = matches!(step, Step::GoingBack(_)) && self.record().setup.epoch != setup.epoch;
            assert!(!settled || redone, "an organiser settled their own {:?}", battle.id);
        }
    }

    fn orders_stand(&self, before: &Self, step: Step, taken: &[&Input], told: impl Fn(RealmId, &str) -> Option<usize>) {
        for (&(turn, realm), saved) in &before.drafts {
            let kept = self.drafts.get(&(turn, realm)).unwrap_or_else(|| panic!("{realm:?} lost turn {turn}'s orders"));
            let own_doing = matches!(step, Step::Play(user) if before.record().setup.realm_of(user) == Some(realm));
            assert!(
                kept == saved || own_doing || told(realm, "no longer be given") != Some(0),
                "orders changed in silence"
            );
            let closed =
                taken.iter().find_map(|input| if let Input::Close(sheets) = input { sheets.get(&realm) } else { None });
            if let Some(sheet) =
                closed.filter(|_| (turn, Phase::Orders) == (before.turn(), before.state().phase()) && !kept.is_empty())
            {
                assert_eq!(sheet, kept, "the orders that ran were not those that were saved");
            }
        }
    }

    fn letters_arrive_once(&self, before: &Self, told: impl Fn(RealmId, &str) -> Option<usize>) {
        assert!(self.letters.starts_with(&before.letters));
        let [was, reached] = [before, self].map(|it| it.record().progress.reached);
        for (place, (to, arrives, text)) in self.letters.iter().enumerate() {
            let due = *arrives <= reached && (*arrives > was || place >= before.letters.len());
            let is_realm = |code: u8| usize::from(code) < self.record().setup.seats.len();
            let told = |realm| told(RealmId(realm), text);
            assert!(!is_realm(*to) || told(*to).is_none_or(|times| times == usize::from(due)), "{text} due: {due}");
            let is_reader = |realm| self.letters.iter().any(|it| (it.0, &it.2) == (realm, text));
            let mut others = (0..).take_while(|&realm| is_realm(realm)).filter(|&realm| !is_reader(realm));
            assert!(others.all(|realm| told(realm).unwrap_or(0) == 0), "{text} went to another realm");
        }
    }

    /// All that must survive an export and an import.
    pub fn travelling(&self) -> [String; 7] {
        let Record { setup, progress, .. } = self.record();
        let reports = Vec::from_iter(progress.fixtures.iter().filter(|it| it.1.is_reported()).map(|(id, it)| {
            (id, &it.said, it.result, it.claim.as_ref().map(|claim| (claim.verdict, &claim.agreed)), it.is_disputed())
        }));
        let seats =
            Vec::from_iter(setup.seats.iter().map(|seat| (&seat.name, seat.holders(), seat.computer, seat.leave)));
        let drafts = Vec::from_iter(self.drafts.iter().filter(|((turn, _), _)| turn + 1 >= progress.reached));
        // The rolls of undone steps join the first step's.
        let steps =
            Vec::from_iter(self.steps.iter().enumerate().map(|(n, it)| (&it.1, &it.2, (n > 0).then_some(&it.3))));
        [
            encode(self.state()),
            encode(&steps),
            encode(&(reports, &progress.rulers, progress.reached, &progress.variant, progress.replays.len())),
            encode(&(
                seats,
                &setup.abdications,
                &setup.variant,
                &setup.safeguards,
                &setup.events,
                setup.side_games.open.len(),
            )),
            encode(&(&setup.timetable.schedule, &setup.timetable.skipped, setup.timetable.ends)),
            encode(&(drafts, (!self.is_over()).then_some(&self.letters))),
            encode(&(&self.reports, &self.stories)),
        ]
    }
}
