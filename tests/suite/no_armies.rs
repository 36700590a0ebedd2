//! A player of `frontline` or `open-war` never meets a word about forces, sieges or upkeep.

use std::collections::BTreeSet;
use std::path::Path;

use warcouncil::internals::bot::Bot;
use warcouncil::internals::engine::rulebook::{self, Rulebook, Rules, Variant};
use warcouncil::internals::practice::{Reader, Stage};
use warcouncil::internals::present::reference;

const OF_ARMIES: [&str; 14] = [
    "force", "forces", "banner", "banners", "armies", "fleet", "fleets", "siege", "sieges", "besieged", "upkeep",
    "garrison", "retreat", "troops",
];

/// All that a player of a two-turn campaign is shown, who looks everywhere and tries what does not apply.
async fn shown(rulebook: &str) -> String {
    let book = Rulebook::parse(rulebook::built_in(rulebook).unwrap().1).unwrap();
    let pages = reference::pages(&Rules::new(book, Default::default(), &Variant::default()));
    let mut shown: String = pages.into_iter().map(|page| page.text + "\n").collect();
    let mut stage = Stage::<Bot>::new("2026-01-05T12:00:00Z".parse().unwrap(), Path::new(""), false).await.unwrap();
    let opening = format!(
        "server club olive red blue\nolive in general: /campaign create name:Trial rulebook:{rulebook} turns:2 reports:dm\n\
         red in general: /campaign join realm:Redmarch\nblue in general: /campaign join realm:Bluewater\n\
         olive in general: /campaign start\nred: /rules\nred: /diplomacy inbox\nred: /roll table:nonsense\nred: /roster show"
    );
    let turn = "red: /help\nred: /realm\nred: /map\nred: /orders show\nred: /orders write text:nonsense\n\
        red: /orders clear\nred: press action:Suggest\nred: press action:Adopt\nred: /orders ready\n\
        red: /battle log opponent:Bluewater winner:me\nblue: press Confirm\nwait deadline\nred: /battle list\n\
        red: press Can't play?\nred: press Details\nred: press I won\nblue: press Confirm\nred: /campaign status\nred: /log";
    let mut reader = Reader::default();
    for line in opening.lines().chain(turn.lines()).chain(turn.lines()) {
        // Not every button is there in both rulebooks.
        let done = stage.perform(&reader.read(line).unwrap()).await;
        assert!(done.is_ok() || line.contains("press") || line.starts_with("wait"), "{line}: {}", done.unwrap_err());
    }
    shown.extend(stage.discord.person("red").unwrap().ever_saw().into_iter().map(|seen| seen.text + "\n"));
    stage.stop_bot().await.unwrap();
    shown
}

fn lines_about_armies(text: &str) -> BTreeSet<&str> {
    let is_about =
        |line: &&str| line.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|it| OF_ARMIES.contains(&it));
    text.lines().filter(is_about).collect()
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn their_players_meet_no_word_about_armies() {
    for rulebook in ["frontline", "open-war"] {
        let shown = shown(rulebook).await;
        assert!(shown.contains("Final standings"), "{rulebook} did not end");
        assert_eq!(lines_about_armies(&shown), BTreeSet::new(), "{rulebook}");
    }
    assert!(!lines_about_armies(&shown("banners").await).is_empty());
}
