//! Every flow, as a transcript through the real bot.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use warcouncil::internals::practice;

/// Plays a transcript and returns all that it printed. Attachments are saved in `files`.
pub async fn play(text: &str, files: Option<&Path>) -> String {
    let mut shown = Vec::new();
    let outcome = practice::play(text, files, &mut shown).await;
    let shown = String::from_utf8(shown).unwrap();
    let lines: Vec<_> = shown.lines().collect();
    outcome.unwrap_or_else(|failure| panic!("{}\n{failure}", lines[lines.len().saturating_sub(60)..].join("\n")));
    shown
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/play")
}

macro_rules! transcripts {
    ($($name:ident)*) => {
        const PLAYED: &[&str] = &[$(stringify!($name)),*];
        $(#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
        async fn $name() {
            let path = folder().join(stringify!($name).replace('_', "-")).with_extension("play");
            play(&std::fs::read_to_string(path).unwrap(), None).await;
        })*
    };
}

transcripts! {
    alliances bad_input buttons commands dispute fleets fog forty joint_victory letters options owner_plays
    quick_battle reminders schedules several solo unanswered unplayed conquest cannot_play absence counsel organiser
    fair_play last_stand second_thoughts club_calendar club_over_others natives
    shared_realms going_back loose_ends kept_deadlines
    border_wars long_winter set_lists supply_centers supply_centers_small
    nations napoleonic napoleonic_conquest napoleonic_continents ancients
}

/// A transcript may instead be played by another part of the suite, which then names its file.
#[test]
fn no_transcript_is_left_out() {
    let files = |folder: PathBuf| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let suite: String =
        files(folder().join("../suite")).filter_map(|path| std::fs::read_to_string(path).ok()).collect();
    let transcripts = files(folder()).filter(|path| path.extension().is_some_and(|it| it == "play"));
    let names = transcripts.map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned());
    let is_played =
        |name: &String| PLAYED.contains(&name.replace('-', "_").as_str()) || suite.contains(&format!("{name}.play\""));
    assert_eq!(BTreeSet::from_iter(names.filter(|name| !is_played(name))), BTreeSet::new());
}
