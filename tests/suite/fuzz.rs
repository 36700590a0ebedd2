//! A fuzzer for each parser of ours. It mutates real inputs, and keeps those that are still accepted to mutate further.
//! No input may panic the parser, or the words for its refusal. Formulas have their own, in `own/fuzz.rs`.
//!
//! `FUZZ_ROUNDS=1000` multiplies the tries, and `--nocapture` shows how many were accepted and the slowest.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::{Duration, Instant};

use chrono::{DateTime, NaiveTime, Utc};
use warcouncil::internals::engine::deals::Deal;
use warcouncil::internals::engine::dice::Secret;
use warcouncil::internals::engine::free_roll::FreeRoll;
use warcouncil::internals::engine::ids::RealmId;
use warcouncil::internals::engine::map::{Aids, file, sheet, tiles};
use warcouncil::internals::engine::notation::{self, Half, Reader};
use warcouncil::internals::engine::offers;
use warcouncil::internals::engine::orders::Instruction;
use warcouncil::internals::engine::rulebook::{EXAMPLES, Rulebook, Variant, offered};
use warcouncil::internals::present::campaign::under_way;
use warcouncil::internals::present::theme::Theme;
use warcouncil::internals::present::{Voice, dice};
use warcouncil::internals::simulate::game::Game;
use warcouncil::internals::time::{self, Nights, Schedule, Zone};
use warcouncil::internals::{lists, practice, spreadsheet};

use crate::games::series::Whim;
use crate::maps;

#[rustfmt::skip]
const AWKWARD: [&str; 48] = [
    "", " ", "\n", "\r", "\t", "\0", ",", ";", ":", ".", "-", "+", "/", "\\", "\"", "'", "(", ")", "[", "]", "{", "}", "<",
    ">", "#", "=", "%", "0", "1", "-1", "255", "256", "32767", "65536", "2147483648", "4294967295", "9223372036854775807",
    "99999999999999999999", "é", "e\u{301}", "İ", "ß", "名", "🎲", "½", "٣", "\u{200b}", "\u{feff}",
];
const MOST_KEPT: usize = 500;
const LONGEST_KEPT: usize = 20_000;

/// Each run of letters, each run of digits, and each other character.
fn tokens(text: &str) -> Vec<String> {
    let alike = |a: &char, b: &char| (a.is_alphabetic() && b.is_alphabetic()) || (a.is_numeric() && b.is_numeric());
    Vec::from_iter(text.chars()).chunk_by(alike).map(String::from_iter).collect()
}

fn mutate(whim: &mut Whim, corpus: &[Vec<String>]) -> Vec<String> {
    let mut parts = corpus[whim.below(corpus.len())].clone();
    for _ in 0..=whim.below(4) {
        let (other, from) = (&corpus[whim.below(corpus.len())], whim.below(parts.len() + 1));
        let to = (from + whim.pick(&[0, 1, 1, 1, 2, 8, 60]).unwrap()).min(parts.len());
        let new = match whim.below(8) {
            0..=2 => vec![whim.pick(&AWKWARD).unwrap().into()],
            3 | 4 => other.iter().skip(whim.below(other.len() + 1)).take(1 + whim.below(6)).cloned().collect(),
            5 => vec![parts[from..to].concat().repeat(whim.pick(&[2, 3, 70]).unwrap())],
            6 => vec![parts[from..to].concat().to_uppercase()],
            _ => vec![parts[from..to].concat().chars().take(whim.below(4)).collect()],
        };
        parts.splice(from..to, new);
    }
    parts
}

/// `accepts` runs the parser, and words its refusal.
fn fuzz(name: &str, tries: usize, seeds: impl IntoIterator<Item = impl AsRef<str>>, accepts: impl Fn(&str) -> bool) {
    let tries = tries * std::env::var("FUZZ_ROUNDS").map_or(1, |times| times.parse().unwrap());
    let mut corpus = Vec::from_iter(seeds.into_iter().map(|seed| tokens(seed.as_ref())));
    let (whim, real) = (&mut Whim::new(name), corpus.len());
    let (mut accepted, mut slowest, mut panics) = (0, (Duration::ZERO, String::new()), Vec::new());
    for _ in 0..tries {
        let parts = mutate(whim, &corpus);
        let (text, began) = (parts.concat(), Instant::now());
        match catch_unwind(AssertUnwindSafe(|| accepts(&text))) {
            Ok(true) if text.len() <= LONGEST_KEPT => {
                corpus.push(parts);
                accepted += 1;
            }
            Ok(_) => {}
            Err(_) => panics.push(text.clone()),
        }
        if corpus.len() > real + MOST_KEPT {
            corpus.swap_remove(real + whim.below(MOST_KEPT));
        }
        slowest = slowest.max((began.elapsed(), text));
        assert!(panics.len() < 5, "{name} panics on {panics:#?}");
    }
    println!("{name}: {accepted} of {tries} accepted; slowest {:.1?}, of {} bytes", slowest.0, slowest.1.len());
    assert!(panics.is_empty(), "{name} panics on {panics:#?}");
    assert!(accepted > 0 && accepted < tries, "{name}: {accepted} of {tries} were accepted");
}

fn texts_in(folder: &str) -> Vec<String> {
    let files = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap();
    let mut texts = Vec::from_iter(files.filter_map(|file| std::fs::read_to_string(file.unwrap().path()).ok()));
    texts.sort();
    texts
}

/// Whether it was read. A refusal must have words.
fn is_read<T, Why: ToString>(read: Result<T, impl IntoIterator<Item = Why>>) -> bool {
    let worded = |whys: Vec<String>| assert!(!whys.is_empty() && whys.iter().all(|why| !why.is_empty()));
    read.map_err(|whys| worded(whys.into_iter().map(|why| why.to_string()).collect())).is_ok()
}

#[test]
fn orders_and_the_terms_of_deals() {
    let wanted =
        ["banners", "supply-centers", "border-wars", "long-winter", "nations", "ancients", "frontline", "star-map"];
    for (name, text) in offered().into_iter().filter(|(name, _)| wanted.contains(name)) {
        let book = Rulebook::parse(text).unwrap();
        let game = Game::new(&book, &Variant::default(), *book.players().start(), 0, Secret::from_seed(1));
        let (rules, view) = (&game.rules, &game.view(RealmId(0)));
        let orders = view.forces_on_map().flat_map(|force| {
            offers::offers(rules, view, force).into_iter().map(|offer| Instruction::Order(force.id, offer.order))
        });
        let lines = orders.chain(offers::decrees(rules, view).into_iter().map(Instruction::Decree));
        let loose = ["please march my 1st to the north, then hold", "200 gold, peace and map", "passage; \"My word\""];
        let seeds = lines.map(|line| notation::write(rules, view, line)).chain(loose.map(String::from));
        let reader = Reader { rules, view, aliases: &[] };
        fuzz(&format!("orders of {name}"), 60, seeds, |text| {
            let terms = reader.terms(text, &mut Deal::between(RealmId(0), RealmId(1)), Half::Give);
            is_read(reader.lines(text).map_err(|slip| [Voice::new(rules, view).slip(&slip)])) || terms.is_ok()
        });
    }
}

#[test]
fn free_rolls() {
    let seeds = ["2d6+1", "d20 - 2 for morale", "4d6kh3", "10d6 4+", "3x 2d6", "d66", "d%", "2D6 + d3 >= 7", "6 dice"];
    fuzz("dice", 1000, seeds, |text| {
        text.parse::<FreeRoll>().map(|roll| dice::thrown(&roll, &roll.throw(&Secret::from_seed(1)))).is_ok()
    });
}

#[test]
fn times_schedules_and_zones() {
    #[rustfmt::skip]
    let seeds = [
        "in 2 days", "in 1h 30m", "friday 20:00", "tomorrow at 7.30pm", "9 April 2026", "2026-03-29 01:30", "29/3 noon",
        "every 7 days", "daily 21:00 CET", "club night every other thursday 19:00 Europe/London", "first saturday 14:00",
        "club night 5 Feb, 19 Feb, 5 March 19:00", "last friday of the month", "UTC+5:30", "new york", "<t:1767614400:F>",
    ];
    let (now, zone): (DateTime<Utc>, _) =
        ("2026-01-05T12:00:00Z".parse().unwrap(), Zone::named("Europe/London").unwrap());
    fuzz("times", 300, seeds, |text| {
        let schedule = Schedule::read(text, now.date_naive()).map(|(it, own)| it.after(now, own.unwrap_or(zone), 7));
        let nights = Nights::read(text, now.date_naive(), None);
        is_read(time::moment(text, now, zone, NaiveTime::MIN).map_err(|why| [why]))
            | is_read(time::date(text, now.date_naive()).map_err(|why| [why]))
            | is_read(schedule.map_err(|why| [why]))
            | is_read(nights.map(|(it, _)| it.on_and_after(now.date_naive()).take(3).count()).map_err(|why| [why]))
            | is_read(Zone::read(text).map_err(|why| [why]))
    });
}

#[test]
fn army_lists() {
    let seeds = [texts_in("tests/lists"), texts_in("tests/lists/layouts")].concat();
    fuzz("lists", 100, seeds, |text| is_read(lists::read(text.as_bytes())));
}

#[test]
fn map_files() {
    fuzz("map files", 200, [maps::files::example(0), maps::files::example(1)], |text| is_read(file::read(text)));
    let hexes = [maps::tiles::TEXT_MAPPER.into(), maps::tiles::csv(r#"staggeraxis="x" staggerindex="odd""#)];
    fuzz("tiles", 200, hexes, |text| is_read(tiles::read(text, &Aids::default())));
    let sheets = [
        "name,neighbours,terrain,owner,worth,notes\nAsh,\"Elm, Oak\",hills,Red,2,Old\nElm,Ash,woods,,1,\nOak,Ash,,Blue,3,",
        "name;place\nThe Docks;mine\nOld Town;\nSpire;tower",
    ];
    fuzz("map sheets", 20, sheets, |text| is_read(sheet::read(text, &Aids::default())));
}

#[test]
fn transcripts() {
    fuzz("transcripts", 200, texts_in("tests/play/teams"), |text| {
        is_read(practice::read_transcript(text, &mut practice::Reader::default()).map_err(|why| [why]))
    });
}

#[test]
fn spreadsheets() {
    fuzz("spreadsheets", 200, [include_str!("../play/spreadsheet/week-five.csv")], |text| {
        is_read(spreadsheet::read(text.as_bytes()).map_err(|faults| [under_way::faults("ours.csv", &faults)]))
    });
}

#[test]
fn rulebooks_and_themes() {
    fuzz("rulebooks", 40, EXAMPLES.map(|(_, text)| text), |text| is_read(Rulebook::parse(text).map_err(|why| [why])));
    let theme = include_str!("../../docs/themes.md").split("```toml\n").nth(1).unwrap().split("```").next();
    fuzz("themes", 40, theme, |text| is_read(Theme::read(text)));
}
