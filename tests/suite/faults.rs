//! Faults and allowances that need a clock under the test's hand. `process` has those of the real binary.

use chrono::{DateTime, TimeDelta};
use rand::{Rng, SeedableRng};
use warcouncil::internals::campaign::calendar::{Deadlines, Timetable};
use warcouncil::internals::campaign::throttle::{Allowances, Use};
use warcouncil::internals::engine::state::Phase;
use warcouncil::internals::present::message::UserId;
use warcouncil::internals::settings::{Limits, Settings};
use warcouncil::internals::time::{Schedule, Zone};

#[test]
fn an_allowance_is_a_minutes_worth_and_comes_back_evenly() {
    let limits = Limits { letters_per_minute: 3, maps_per_minute: 1, ..Settings::for_stand_in("", "", "").limits };
    let allowances = Allowances::default();
    let spend = |user, kind, second| {
        allowances.spend(&limits, UserId(user), kind, DateTime::from_timestamp(second, 0).unwrap())
    };
    let letters = |second| [(); 4].map(|()| spend(1, Use::Letter, second));
    let [ok, wait] = [Ok(()), Err(TimeDelta::seconds(20))];
    assert_eq!(letters(1000), [ok, ok, ok, wait]);
    assert_eq!([spend(2, Use::Letter, 1000), spend(1, Use::Map, 1000)], [ok, ok]);
    assert_eq!(spend(1, Use::Letter, 1019), Err(TimeDelta::seconds(1)));
    assert_eq!(letters(1020), [ok, wait, wait, wait]);
    assert_eq!(letters(9000), [ok, ok, ok, wait], "nothing is saved up");
    assert_eq!(letters(0), [ok, ok, ok, wait], "a clock that is set back locks nobody out");
    assert!((0..1000).all(|_| spend(1, Use::Command, 0).is_ok()), "0 is no limit");
}

/// At a random moment of a turn, nobody can act for a random time; or else the clock jumps by as much, and back.
#[test]
fn an_outage_takes_no_time_from_the_players_and_a_wrong_clock_adds_none() {
    let mut random = rand::rngs::StdRng::seed_from_u64(1);
    let schedules = ["every 7 days", "every 2 hours", "sunday 20:00", "daily 21:00", "club night thursday 19:00"];
    for schedule in schedules.repeat(200) {
        let timetable = Timetable::new(
            Schedule::read(schedule, Default::default()).unwrap().0,
            Zone::named("Europe/London").unwrap(),
        );
        let period = timetable.schedule.period().unwrap();
        let opened = DateTime::from_timestamp(random.random_range(1_800_000_000..1_830_000_000), 0).unwrap();
        let (mut deadlines, mut phase) = (Deadlines::default(), Phase::Orders);
        deadlines.open_turn(&timetable, opened);
        if random.random() {
            deadlines.close_orders(&timetable, opened);
            phase = Phase::Battles;
        }
        let due = deadlines.due(phase).unwrap();
        let since = opened + (due - opened) * random.random_range(0..100) / 100;
        let gap = TimeDelta::minutes(1 << random.random_range(1..17));
        let night = deadlines.games(&timetable).filter(|&night| phase == Phase::Orders && night > since + gap);
        let mut after = |since, now| {
            deadlines.make_up(&timetable, phase, deadlines.lost_since(since, now), now);
            deadlines.due(phase).unwrap()
        };
        let (back, case) = (since + gap, format!("{schedule}, {phase:?}, {gap} from {since}"));
        let (moved, to_notice) = (after(since, back), gap.min(period / 7));
        let to_notice = night.map_or(to_notice, |night| to_notice.min((night - back) / 2));
        let kept = if timetable.runs_early() { due + gap } else { due };
        assert_eq!(moved, kept.max(back + to_notice), "{case}");
        let mended = after(back, since);
        assert!(since < mended && mended - since <= period * 2, "{case}: {mended}");
    }
}
