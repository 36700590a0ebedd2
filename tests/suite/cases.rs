//! The rule cases, and the case format itself.

use std::path::Path;
use std::process::ExitCode;

use warcouncil::internals::case::{self, Case, Fault};
use warcouncil::internals::engine::rulebook::BUILT_IN;

const POSITION: &str = r#"rulebook = "banners"
[territories]
west = { owner = "red", rivers = ["east"], borders = ["keep"] }
east = { owner = "blue" }
keep = { owner = "blue", settlement = "fortress" }
[forces]
red-1 = { realm = "red", at = "west" }
blue-1 = { realm = "blue", at = "east" }
[[turn]]
"#;

/// What `warcouncil adjudicate` makes of a file, which has `house.toml` beside it.
fn adjudicate(text: impl AsRef<[u8]>) -> (ExitCode, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("case.toml");
    std::fs::write(&path, text).unwrap();
    std::fs::write(folder.path().join("house.toml"), BUILT_IN[0].1.replace("garrison = 1000", "garrison = 1750"))
        .unwrap();
    let mut out = Vec::new();
    let code = case::run(&path, &mut out);
    (code, String::from_utf8(out).unwrap().replace(&format!("{}", path.display()), "case"))
}

#[track_caller]
fn assert_ends(text: impl AsRef<[u8]>, code: u8, says: &[&str]) {
    let (exit, out) = adjudicate(text);
    assert_eq!(exit, ExitCode::from(code), "{out}");
    says.iter().for_each(|words| assert!(out.contains(words), "no `{words}` in:\n{out}"));
}

/// A turn played from `POSITION`. It begins on line 10.
fn turn(text: &str) -> String {
    format!("{POSITION}{text}")
}

test_listing::each_case!(crate::cases::passes);

/// Several seeds show that the case does not lean on a roll that it does not list.
fn passes(path: &Path) {
    let failed = |case: Case| {
        (0..4).find_map(|seed| match case.play(seed) {
            Ok(report) if report.met == 0 && report.failures.is_empty() => {
                Some(vec![Fault { line: None, text: "it expects nothing".into() }])
            }
            Ok(report) => Some(report.failures).filter(|failures| !failures.is_empty()),
            Err(faults) => Some(faults),
        })
    };
    let faults = Case::load(path).map_or_else(Some, failed).unwrap_or_default();
    let located = |fault: &Fault| format!("\n{}:{}: {}", path.display(), fault.line.unwrap_or(1), fault.text);
    assert!(faults.is_empty(), "{}", faults.iter().map(located).collect::<String>());
}

#[test]
fn the_example_in_the_manual_passes() {
    let example = include_str!("../../docs/cases.md").split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    assert_ends(example, 0, &["The case passes"]);
}

#[test]
fn a_passing_case_tells_what_happened() {
    let text = turn("orders = ['red-1 move east']\ndice = { route = [2] }\nexpect.red-1.at = 'west'");
    assert_ends(text, 0, &["Turn 1", "[red] Order: red-1 move east", "stayed at west", "route:red-1 2", "met: 1."]);
}

#[test]
fn a_failed_expectation_says_what_happened_instead() {
    let text = turn(
        "orders = ['red-1 move east']\ndice.route = 3\nresults.east = 'red'\n[turn.expect]\nred-1.at = 'west'\n\
         east = { owner = 'red', points = { red = 4500 } }\nblue.banners = 1",
    );
    let says = [
        "line 14: expected `at` of red-1 to be west, but it is east",
        "line 15: expected `points` of east to be { red = 4500 }, but it is { blue = 4000, red = 4000 }",
        "line 16: expected `banners` of blue to be 1, but it is 0",
        "Expectations met: 1. Failures: 3.",
    ];
    assert_ends(text, 1, &says);
}

#[test]
fn whatever_is_listed_must_be_used() {
    for (text, says) in [
        ("orders = ['red-1 move east']\ndice.route = [1, 5]", "line 11: the 5 listed for `route` was never rolled"),
        ("orders = ['red-1 move east']\ndice = { route = 1, rout = 1 }", "never rolled; did you mean `route`?"),
        ("orders = ['red-1 move east']\ndice = { route = 1, 'route:blue' = 1 }", "`route:blue` was never rolled"),
        ("answers.besiege = 'siege'", "line 10: the answer `siege` to `besiege` was never used"),
        ("orders = ['red-1 move keep']\nanswers.besiege = 'storm'", "asked `besiege:red-1` (siege, assault)"),
        ("results.east = 'red'", "line 10: there was no battle at east"),
        ("orders = ['red-1 move east']\ndice.route = 6", "line 9: `results` has none for the battle at east"),
        ("orders = ['blue-1 move keep']", "line 10: `blue-1 move keep` is refused"),
        ("refused = ['red-1 move keep']", "line 10: expected `red-1 move keep` to be refused"),
    ] {
        assert_ends(turn(text), 1, &[says]);
    }
}

#[test]
fn an_answer_that_the_engine_gave_itself_must_agree() {
    let text = POSITION.replace("rivers = [\"east\"], borders = [\"keep\"]", "borders = [\"east\"]")
        + "orders = ['red-1 move east']\nresults.east = 'blue'\nanswers.'retreat:red' = ";
    assert_ends(format!("{text}'west'"), 0, &[]);
    assert_ends(format!("{text}'keep'"), 1, &["the answer `keep` to `retreat:red` was never used"]);
}

#[test]
fn a_force_that_was_never_raised_meets_no_expectation() {
    let text = format!("upkeep = true\n{}", turn("expect.red-7.at = 'none'"));
    assert_ends(text, 1, &["red-7 to be none, but it was never raised"]);
}

#[test]
fn no_turn_follows_a_victory() {
    let text = format!("upkeep = true\n{}", turn("[[turn]]").replace("fortress", "capital"));
    assert_ends(text, 1, &["line 11: this is refused: The campaign is over."]);
}

#[test]
fn a_bad_file_lists_every_fault_with_its_line() {
    let text = r#"rulebook = "baners"
options = ["enginering"]
[territories]
west = { owner = "red", terain = "coast", rivers = ["eest"] }
east = { settlement = "citadel", forest = "yes" }
none = {}
[forces]
red-1 = { realm = "red", at = "wst", points = -5 }
east = { realm = "red", at = "west" }
[[turn]]
orders = ["red-1 mve east", "red-1 move eats", "rd-1 hold"]
dice = { route = [7], "swap:bleu" = [1] }
results = { east = "red masacre" }
[turn.expect]
west = { ownr = "red", scenario = "asault" }
red-1 = { at = "red" }
"#;
    let says = [
        "line 1: there is no rulebook `baners`; did you mean `banners`?",
        "line 2: there is no option `enginering`; did you mean `engineering`?",
        "line 4: there is no key `terain`; did you mean `terrain`?",
        "line 4: there is no territory `eest`; did you mean",
        "line 5: there is no settlement `citadel`",
        "line 5: `forest` must be true or false",
        "line 6: `none` is reserved",
        "line 8: there is no territory `wst`; did you mean `west`?",
        "line 8: `points` must be a whole number from 0 to 1000000",
        "line 9: `east` is taken by the territory `east`",
        "line 11: there is no order in `red-1 mve east`; did you mean `move`?",
        "line 11: there is no force or realm `rd-1`; did you mean `red-1`?",
        "line 12: `route` must be a whole number from 1 to 6",
        "line 12: there is no force, realm or territory `bleu`",
        "line 13: there is no margin `masacre`; did you mean `massacre`?",
        "line 15: there is no key `ownr`; did you mean `owner`?",
        "line 15: there is no scenario `asault`; did you mean `assault`?",
        "line 16: `red` is a realm, not a territory",
    ];
    assert_ends(text, 2, &says);
}

#[test]
fn impossible_positions_are_bad_files() {
    for (from, to, says) in [
        ("east = { owner", "east = { mountains = ['west'], owner", "listed as two kinds"),
        ("east = { owner", "east = { borders = ['east'], owner", "cannot border itself"),
        ("east = { owner", "east = { terrain = 'sea', owner", "cannot stand in `east`"),
        ("\"blue\", at = \"east\"", "'red', at = 'west'", "cannot share `west`"),
        ("at = \"east\"", "at = 'east', kind = 'fleet'", "must be sea or coast"),
        ("at = \"east\"", "at = 'east', aboard = 'red-1'", "a friendly, empty fleet"),
        ("at = \"east\"", "at = 'east', points = 200", "includes the 300 that settlements send"),
        (", at = \"east\"", "", "blue-1 needs `at`"),
        ("rulebook", "players = 1\nrulebook", "`players` must be a whole number from 2"),
        ("rulebook", "last-turn = 3\nrulebook", "needs `upkeep = true`"),
        ("rulebook", "allies = ['red', 'blue']\nrulebook", "each alliance is a list"),
        ("[[turn]]", "", "add a `[[turn]]`"),
        ("[[turn]]", "[start]", "give every realm a capital"),
        (
            "[[turn]]",
            "[[turn]]\norders = ['red-1 move east']\ndice = { route = 6, odds-draw = 13 }\ndeadline = true",
            "d12, which cannot show 13",
        ),
    ] {
        assert_ends(POSITION.replace(from, to), 2, &[says]);
    }
}

#[test]
fn a_file_that_is_not_toml_is_bad() {
    assert_ends("rulebook = 'banners'\n[territories\n", 2, &["line 2: this is not valid TOML"]);
    assert_ends("rulebook = \u{201c}banners\u{201d}", 2, &["line 1: this is not valid TOML", "use straight quotes"]);
    assert_ends("", 2, &["needs `rulebook`", "needs `territories`"]);
    assert_ends(b"title = \"caf\xe9\"", 2, &["save it as UTF-8"]);
    assert_eq!(case::run(Path::new("no/such/case.toml"), &mut Vec::new()), ExitCode::from(2));
}

#[test]
fn names_are_read_as_people_type_them() {
    let text = turn("Orders = 'RED 1 Move to Kéep'\nanswers.'Besiege:keep' = 'Siege'\nexpect.KEEP.besieged = true");
    assert_ends(format!("\u{feff}{}", text.replace('\n', "\r\n")), 0, &["met: 1."]);
    assert_ends(format!("```toml\n{}\n```", text.replacen("= ", "=\u{a0}", 1)), 0, &["met: 1."]);
}

#[test]
fn a_case_can_try_house_rules() {
    let text = turn("orders = ['red-1 move keep assault']\nresults.keep = 'red'\nexpect.keep.points.blue = 1750");
    assert_ends(text.replace("\"banners\"", "'house.toml'"), 0, &["met: 1."]);
    assert_ends(
        text.replace("\"banners\"", "'lost.toml'"),
        2,
        &["line 1: rulebook `lost.toml`: the file cannot be read"],
    );
}
