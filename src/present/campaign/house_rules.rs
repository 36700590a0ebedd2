//! A club's own rulebook.

use crate::present::campaign::faults::unusable;
use crate::present::campaign::tools::you_did;
use crate::present::control::Action;
use crate::present::message::{File, Message};
use crate::present::screens::Screens;
use crate::present::text::{count, escape, lines, list, stack};
use crate::present::theme::lexicon::shielded;

pub enum RulesRefusal {
    OrdersClosed,
    Unchanged,
    Faulty(String),
    FixedInPlay(Vec<String>),
    BreaksDown,
}

impl From<RulesRefusal> for String {
    fn from(refusal: RulesRefusal) -> Self {
        match refusal {
            RulesRefusal::OrdersClosed => "Rules change only while orders are open. Try again next turn.".into(),
            RulesRefusal::Unchanged => "Those are the rules already, so nothing has changed.".into(),
            RulesRefusal::Faulty(faults) => unusable("those rules", faults.lines()),
            RulesRefusal::FixedInPlay(faults) => unusable("those rules now that play has begun", faults),
            RulesRefusal::BreaksDown => unusable("those rules from here", [UNPLAYABLE]),
        }
    }
}

pub const UNPLAYABLE: &str = "\
a trial of these rules broke down within a few turns; put back the settings furthest from the usual ones, or the \
mechanics that were added or removed, until it passes";

/// Settings that new rules would have changed, but which stay once play has begun.
#[derive(Default)]
pub struct KeptSettings {
    pub fog: bool,
    pub last_turn: bool,
    pub sizes: bool,
}

pub fn present_rules(toml: String) -> Message {
    let sample = shielded("```toml\nextends = \"banners\"\n\n[mechanics.siege]\nwalls = 750\n```".into());
    let text = format!(
        "These are the campaign's rules in full, and `/gm set` shows the settings that lie over them. \
         To change them, attach this file edited, or a short one with only your changes:\n{sample}"
    );
    Message { file: Some(File { name: "rules.toml".into(), text: toml }), ..Message::new(text) }
}

pub fn table_must_stay(name: &str) -> String {
    format!("the table `{name}` must stay until the postponed battles are played, since their briefs may quote it")
}

pub fn rule_must_stay(name: &str) -> String {
    format!("the rule `{name}` must keep that name until its question has been answered, or the turn has run")
}

/// Follows the organiser's name.
pub fn changed(book: &str, changes: &str) -> String {
    stack([format!("changed the rules to **{}**. `/rules` has them in full.", escape(book)), changes.into()])
}

pub fn you_changed(deed: &str, kept: KeptSettings) -> String {
    let notes = [
        (kept.fog, "The fog stays as it was."),
        (kept.last_turn, "The last turn stays as it was."),
        (kept.sizes, "Game sizes stay as `/gm set points` has them."),
    ];
    stack([you_did(deed), lines(notes.into_iter().filter(|note| note.0).map(|note| note.1.into()))])
}

pub fn replaced(book: &str) -> String {
    format!(
        "📜 The house rules **{}** no longer apply. To have them back, attach their file to `/gm rules` again.",
        escape(book)
    )
}

pub fn settings_dropped(book: &str, names: &[&str]) -> String {
    let names = list(names.iter().map(|name| format!("`{name}`")), "and");
    format!(
        "📜 **{}** has no use for what was chosen for {names}, so that is dropped. All other settings stay.",
        escape(book)
    )
}

/// `dropped` is how many of the reader's orders the new rules forbid.
pub fn orders_reopened(screens: Screens, changes: &str, dropped: usize, was_ready: bool) -> Message {
    let text = stack([
        "📜 The organiser has changed the rules, from this turn on.".into(),
        changes.into(),
        "-# If the scoring has changed, the standings count the whole season by it.".into(),
        if dropped > 0 {
            format!("{} of yours can no longer be given.", count(dropped, "order"))
        } else {
            String::new()
        },
        if was_ready { "Look over your orders, and press Ready again.".into() } else { String::new() },
    ]);
    let orders = screens.heading.has_orders.then(|| screens.button("Give orders", Action::Orders));
    Message::new(text).buttons(orders.into_iter().chain([screens.button("Rules", Action::Rules)]))
}
