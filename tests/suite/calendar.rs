//! The deadlines that follow from a schedule.

use chrono::TimeDelta;
use warcouncil::internals::campaign::calendar::{Deadlines, Timetable};
use warcouncil::internals::engine::state::Phase;
use warcouncil::internals::time::{Schedule, Time, Zone};

const MONDAY: &str = "2026-01-05 12:00";

fn utc(text: &str) -> Time {
    format!("{text}:00Z").parse().unwrap()
}

/// With its first turn open.
fn calendar(schedule: &str, zone: Zone, now: &str) -> (Timetable, Deadlines) {
    let (timetable, mut calendar) =
        (Timetable::new(Schedule::read(schedule, utc(now).date_naive()).unwrap().0, zone), Deadlines::default());
    calendar.open_turn(&timetable, utc(now));
    (timetable, calendar)
}

/// The order deadlines of turns that each run on time, with no battle.
fn deadlines((timetable, mut calendar): (Timetable, Deadlines), turns: usize) -> Vec<Time> {
    let turn = |_| {
        let due = calendar.due(Phase::Orders).unwrap();
        calendar.close_orders(&timetable, due + TimeDelta::seconds(2));
        calendar.open_turn(&timetable, due + TimeDelta::seconds(2));
        due
    };
    (0..turns).map(turn).collect()
}

#[test]
fn a_clock_schedule_keeps_its_hour_across_daylight_saving() {
    let london = |schedule, from| deadlines(calendar(schedule, Zone::named("Europe/London").unwrap(), from), 3);
    let spring = ["2026-03-22 20:00", "2026-03-29 19:00", "2026-04-05 19:00"];
    assert_eq!(london("sunday 20:00", "2026-03-16 12:00"), spring.map(utc));
    // The clocks skip 01:30 on 29 March, and show it twice on 25 October.
    let skipped = ["2026-03-28 01:30", "2026-03-29 01:30", "2026-03-30 00:30"];
    assert_eq!(london("daily 01:30", "2026-03-27 12:00"), skipped.map(utc));
    let repeated = ["2026-10-24 00:30", "2026-10-25 00:30", "2026-10-26 01:30"];
    assert_eq!(london("daily 01:30", "2026-10-23 12:00"), repeated.map(utc));
}

#[test]
fn the_schedulers_delay_does_not_add_up() {
    assert_eq!(deadlines(calendar("every 7 days", Zone::UTC, MONDAY), 52)[51], utc(MONDAY) + TimeDelta::weeks(52));
}

#[test]
fn battles_are_due_two_thirds_of_the_way_to_the_next_orders() {
    for (schedule, closed, battles, next) in [
        ("every 3 days", "2026-01-08 12:00", "2026-01-10 12:00", "2026-01-11 12:00"),
        ("every 3 days", "2026-01-06 09:00", "2026-01-08 09:00", "2026-01-09 09:00"),
        ("sunday 20:00", "2026-01-11 20:00", "2026-01-16 12:00", "2026-01-18 20:00"),
        ("daily 21:00", "2026-01-05 21:00", "2026-01-06 13:00", "2026-01-06 21:00"),
    ] {
        let (timetable, mut calendar) = calendar(schedule, Zone::UTC, MONDAY);
        calendar.close_orders(&timetable, utc(closed));
        assert_eq!(calendar.due(Phase::Battles), Some(utc(battles)), "{schedule}");
        calendar.open_turn(&timetable, utc(battles));
        assert_eq!(calendar.due(Phase::Orders), Some(utc(next)), "{schedule}");
    }
}

#[test]
fn reminders_come_a_day_and_three_hours_ahead() {
    let (timetable, mut calendar) = calendar("every 7 days", Zone::UTC, MONDAY);
    let reminders = std::iter::from_fn(|| {
        calendar.reminder(&timetable, Phase::Orders).inspect(|&at| calendar.mark_told(&timetable, at))
    });
    assert_eq!(Vec::from_iter(reminders.take(5)), ["2026-01-11 12:00", "2026-01-12 09:00"].map(utc));
}

#[test]
fn a_pause_gives_back_its_time_and_a_clock_keeps_its_day() {
    for (schedule, resumed, due) in [
        ("every 7 days", "2026-01-16 12:00", "2026-01-22 12:00"),
        ("sunday 20:00", "2026-01-07 12:00", "2026-01-11 20:00"),
        ("sunday 20:00", "2026-01-16 12:00", "2026-01-18 20:00"),
    ] {
        let (mut timetable, mut calendar) = calendar(schedule, Zone::UTC, MONDAY);
        timetable.pause(utc("2026-01-06 12:00"), None);
        let span = timetable.resume(utc(resumed));
        calendar.resume(&timetable, Phase::Orders, false, span, utc(resumed));
        assert_eq!(calendar.due(Phase::Orders), Some(utc(due)), "{schedule}");
    }
}

const THURSDAYS: &str = "club night thursday 19:00";

#[test]
fn a_pause_takes_another_club_night_only_if_it_came_before_the_games() {
    for (paused, resumed, due) in [
        ("2026-01-08 22:00", "2026-01-09 14:00", "2026-01-10 14:00"),
        ("2026-01-08 12:00", "2026-01-09 14:00", "2026-01-16 19:00"),
        ("2026-01-06 12:00", "2026-01-07 12:00", "2026-01-09 19:00"),
    ] {
        let (mut timetable, mut calendar) = calendar(THURSDAYS, Zone::UTC, MONDAY);
        calendar.close_orders(&timetable, utc(MONDAY));
        timetable.pause(utc(paused), None);
        let span = timetable.resume(utc(resumed));
        calendar.resume(&timetable, Phase::Battles, false, span, utc(resumed));
        assert_eq!(calendar.due(Phase::Battles), Some(utc(due)), "{paused}");
    }
}

#[test]
fn no_club_night_serves_two_turns() {
    let (now, (timetable, mut calendar)) = (utc(MONDAY), calendar(THURSDAYS, Zone::UTC, MONDAY));
    calendar.close_orders(&timetable, now);
    calendar.open_turn(&timetable, now);
    for phase in [Phase::Orders, Phase::Decisions, Phase::Battles] {
        let mut calendar = calendar.clone();
        calendar.replan(&timetable, phase, now);
        assert_eq!(calendar.week(&timetable).unwrap().games, utc("2026-01-15 19:00"), "{phase:?}");
    }
}

#[test]
fn deadlines_that_are_opened_again_keep_their_night_and_leave_time_to_act() {
    for (phase, now, night, due) in [
        (Phase::Orders, MONDAY, "2026-01-08 19:00", "2026-01-06 12:00"),
        (Phase::Orders, "2026-01-07 19:00", "2026-01-08 19:00", "2026-01-08 07:00"),
        (Phase::Orders, "2026-01-08 18:00", "2026-01-15 19:00", "2026-01-12 19:00"),
        (Phase::Battles, "2026-01-06 12:00", "2026-01-08 19:00", "2026-01-09 19:00"),
        (Phase::Battles, "2026-01-08 23:00", "2026-01-08 19:00", "2026-01-09 23:00"),
        (Phase::Battles, "2026-03-02 12:00", "2026-03-05 19:00", "2026-03-06 19:00"),
    ] {
        let (timetable, mut calendar) = calendar(THURSDAYS, Zone::UTC, MONDAY);
        if phase == Phase::Battles {
            calendar.close_orders(&timetable, utc(MONDAY));
        }
        calendar.reopen(&timetable, phase, utc(now));
        assert_eq!(calendar.week(&timetable).unwrap().games, utc(night), "{phase:?} at {now}");
        assert_eq!(calendar.due(phase), Some(utc(due)), "{phase:?} at {now}");
    }
}

#[test]
fn every_schedule_that_is_typed_can_be_imported() {
    for typed in ["every 5 seconds", "every 366 days", "daily 21:00", "sunday 20:00", THURSDAYS, "manual"] {
        assert!(Schedule::read(typed, utc(MONDAY).date_naive()).unwrap().0.can_be_set(), "{typed}");
    }
    assert!(!Schedule::Every(0).can_be_set() && !Schedule::Every(u32::MAX).can_be_set());
}

#[test]
fn club_nights_fall_on_the_days_that_were_named() {
    for (schedule, nights) in [
        ("club night every other thursday 19:00", ["2026-01-08 19:00", "2026-01-22 19:00", "2026-02-05 19:00"]),
        ("every other tuesday", ["2026-01-13 19:00", "2026-01-27 19:00", "2026-02-10 19:00"]),
        ("every other thursday 7:30 from 15 January", ["2026-01-15 19:30", "2026-01-29 19:30", "2026-02-12 19:30"]),
        ("club night thursday starting 22 Jan", ["2026-01-22 19:00", "2026-01-29 19:00", "2026-02-05 19:00"]),
        ("club night first friday 19:00", ["2026-02-06 19:00", "2026-03-06 19:00", "2026-04-03 18:00"]),
        ("last saturday of the month 2pm", ["2026-01-31 14:00", "2026-02-28 14:00", "2026-03-28 14:00"]),
        ("second and fourth monday", ["2026-01-12 19:00", "2026-01-26 19:00", "2026-02-09 19:00"]),
        ("8 Jan, 22 Jan, 12 Feb 19:30", ["2026-01-08 19:30", "2026-01-22 19:30", "2026-02-12 19:30"]),
        ("club nights 22 Jan; 8 Jan and 12 Feb", ["2026-01-08 19:00", "2026-01-22 19:00", "2026-02-12 19:00"]),
        ("2026-01-08 2026-01-22 2026-02-12, 18:00", ["2026-01-08 18:00", "2026-01-22 18:00", "2026-02-12 18:00"]),
        (
            "Thu, January 8, 2026, 7pm, Sat, January 24, 2026, 2pm, Feb 12",
            ["2026-01-08 19:00", "2026-01-24 14:00", "2026-02-12 14:00"],
        ),
        ("1 June, 1 Nov, 2 Jan", ["2026-06-01 18:00", "2026-11-01 19:00", "2027-01-02 19:00"]),
    ] {
        let (timetable, mut calendar) = calendar(schedule, Zone::named("Europe/London").unwrap(), MONDAY);
        for night in nights {
            let week = calendar.week(&timetable).unwrap();
            assert_eq!(week.games, utc(night), "{schedule}");
            calendar.close_orders(&timetable, week.orders);
            calendar.open_turn(&timetable, week.results);
        }
        // No campaign waits for ever because its list has run out.
        calendar.close_orders(&timetable, calendar.due(Phase::Orders).unwrap());
        assert!(calendar.due(Phase::Battles).is_some(), "{schedule}");
    }
}
