//! The command line, on the real binary.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;
use warcouncil::internals::engine::rulebook::BUILT_IN;

use crate::play::play;

/// An empty folder to run in, with nothing of the host's environment.
struct Shell(TempDir);

impl Shell {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    /// Checks the exit code, and returns the output followed by the errors.
    fn run(&self, line: &str, code: i32) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_warcouncil"));
        let output = command.args(line.split_whitespace()).env_clear().current_dir(&self.0).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(code), "{line}\n{text}");
        text
    }

    fn says(&self, line: &str, code: i32, wanted: &str) {
        let text = self.run(line, code);
        assert!(text.contains(wanted), "`{line}` does not say {wanted:?}:\n{text}");
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(line, 0)).unwrap()
    }
}

#[test]
fn rules_prints_every_rulebook_with_its_figures_filled_in() {
    let shell = Shell::new();
    for (name, _) in BUILT_IN {
        let text = shell.run(&format!("rules {name}"), 0);
        assert!(text.lines().count() > 20 && !text.contains(['{', '}']) && !text.contains("**"), "{text}");
        for (table, entry) in shell.json(&format!("rules {name} --json"))["tables"].as_object().unwrap() {
            let rows = entry["rows"].as_array().unwrap();
            assert!(entry["dice"].is_string() && rows.iter().all(|row| row["outcome"].is_string()), "{table}");
            let follows = |pair: &[Value]| pair[0]["max"].as_i64().unwrap() + 1 == pair[1]["min"];
            assert!(rows.windows(2).all(follows), "{table}");
        }
    }
    shell.says("rules baners", 2, "banners");
}

#[test]
fn rules_reads_a_house_rulebook() {
    let shell = Shell::new();
    shell.write("house.toml", &BUILT_IN[0].1.replace("name = \"banners\"", "name = \"house\""));
    let book = shell.json("rules house.toml --json");
    let route = &book["tables"]["route"];
    assert_eq!(json!([book["name"], route["rows"][1]["min"], route["rows"][1]["max"]]), json!(["house", 3, 6]));
    shell.write("broken.toml", "name = ");
    shell.says("rules broken.toml", 2, "line 1");
}

#[test]
fn adjudicate_tells_a_failed_expectation_from_a_bad_file() {
    let (shell, case) = (Shell::new(), include_str!("../cases/banners/swap.toml"));
    shell.write("good.toml", case);
    shell.says("adjudicate good.toml", 0, "rolled 5 against");
    shell.write("wrong.toml", &case.replace("blue-1 = { at = \"blue-home\" }", "blue-1 = { at = \"red-home\" }"));
    shell.says("adjudicate wrong.toml", 1, "red-home");
    shell.write("bad.toml", &case.replace("red-1 move blue-march", "red-1 move nowhere"));
    shell.says("adjudicate bad.toml", 2, "nowhere");
    shell.says("adjudicate missing.toml", 2, "missing.toml");
}

#[test]
fn simulate_gives_the_same_games_for_the_same_seed() {
    let (shell, line) = (Shell::new(), "simulate --rulebook banners --players 3 --games 2 --turns 6");
    let [first, again, other] = [1, 1, 2].map(|seed| {
        let mut tally = shell.json(&format!("{line} --seed {seed} --json"));
        assert!(tally["resolve_seconds"].take().is_f64());
        tally
    });
    assert_eq!(first, again);
    assert_ne!(first, other);
    let totals = ["games", "finished", "turns", "wins_by_seat"].map(|name| &first[name]);
    assert_eq!(json!(totals), json!([2, 0, 12, [0, 0, 0]]));
    assert!(first["orders"].as_u64() >= Some(30) && first["battles"].is_u64());
    shell.says(&format!("{line} --seed 1"), 0, "2 cut off");
    shell.says("simulate --players 41", 2, "--players");
}

#[test]
fn practice_tells_a_failed_expectation_from_a_bad_file() {
    let shell = Shell::new();
    for (last, code, wanted) in [("> game master", 0, "DM with red"), ("> a teapot", 1, "line 3"), ("?", 2, "line 3")] {
        shell.write("help.play", &format!("server club red\nred: /help\n{last}\n"));
        shell.says("practice help.play", code, wanted);
    }
}

const SHORT_CAMPAIGN: &str = "server club olive
    olive in general: /campaign create name:Short turns:1
    olive in general: /campaign computer count:2
    olive in general: /campaign start
    olive in general: /gm resolve
    olive: press Export";

fn export_in(folder: &Path) -> Value {
    let mut paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let path = paths.find(|path| path.extension().is_some_and(|it| it == "json")).unwrap();
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn verify_passes_a_real_export_and_fails_a_changed_one() {
    let shell = Shell::new();
    let shown = play(SHORT_CAMPAIGN, Some(shell.0.path())).await;
    let export = export_in(shell.0.path());
    let (hash, secret) = (export["hash"].as_str().unwrap(), export["secret"].as_str().unwrap());
    let (start, end) = shown.split_once("/gm resolve\n").unwrap();
    assert!(start.contains(hash) && !start.contains(secret) && end.contains(secret));
    let verify = |pointer: &str, value: Value, code, wanted: &str| {
        let mut changed = export.clone();
        *changed.pointer_mut(pointer).unwrap() = value;
        shell.write("export.json", &changed.to_string());
        shell.says("verify export.json", code, wanted);
    };
    verify("/hash", json!(hash), 0, hash);
    let face = export["rolls"][4]["faces"][0].as_u64().unwrap();
    verify("/rolls/4/faces/0", json!(face % 6 + 1), 1, "roll 5 ");
    verify("/secret", json!("0".repeat(64)), 1, "the secret's hash is");
    verify("/rolls", json!("none"), 2, "/campaign export");
}
