//! Replies to orders that are given, changed or closed.

use crate::engine::orders::{Instruction, Sheet};
use crate::present::control::Action;
use crate::present::message::{Message, Tone};
use crate::present::screens::{Draft, Screens};
use crate::present::text::{bullets, count, quote, stack};

pub enum OrderRefusal {
    Closed(u32),
    LineCount(usize),
    Faulty(Vec<String>),
    Objection(String),
}

impl From<OrderRefusal> for String {
    fn from(refusal: OrderRefusal) -> Self {
        match refusal {
            OrderRefusal::Closed(turn) => {
                format!("Orders for turn {turn} have closed, so nothing was saved. `/realm` shows what is owed now.")
            }
            OrderRefusal::LineCount(most) => {
                format!("Write from 1 to {most} orders, one on each line. `/orders show` offers them all by menu.")
            }
            OrderRefusal::Faulty(faults) => {
                const MOST_SHOWN: usize = 10;
                let opening =
                    format!("Nothing was saved. Mend {} and send them all again.", count(faults.len(), "line"));
                stack([opening, bullets(faults.into_iter().take(MOST_SHOWN))])
            }
            OrderRefusal::Objection(why) => {
                format!("Nothing was saved. {why}")
            }
        }
    }
}

pub enum OrderNotice {
    Closed(u32),
    ForceCleared(String),
    AllCleared,
    TurnRan(String),
}

impl From<OrderNotice> for String {
    fn from(notice: OrderNotice) -> Self {
        match notice {
            OrderNotice::Closed(turn) => {
                format!("Orders for turn {turn} have closed.")
            }
            OrderNotice::ForceCleared(force) => {
                format!("{force} has no order now, so it holds.")
            }
            OrderNotice::AllCleared => {
                "Your orders are cleared. Until you give new ones, you do nothing this turn.".into()
            }
            OrderNotice::TurnRan(orders) => {
                stack([orders, "✅ Everyone is ready, so the turn has run. Your report is on its way.".into()])
            }
        }
    }
}

/// Names the line, unless `why` begins with it.
pub fn faulty_line(line: &str, why: String) -> String {
    if why.starts_with(&quote(line)) { why } else { format!("{}: {why}", quote(line)) }
}

/// `dropped` is what the new instructions took off the sheet.
pub fn saved(screens: Screens, given: &[Instruction], dropped: &Sheet, draft: &Draft) -> Message {
    let voice = screens.voice;
    let dropped = bullets(dropped.lines().map(|line| voice.instruction(line)));
    let text = stack([
        format!("✅ Saved for turn {}:", voice.view.turn),
        bullets(given.iter().map(|&instruction| voice.instruction(instruction))),
        if dropped.is_empty() { dropped } else { format!("Taken off:\n{dropped}") },
        screens.warnings(&draft.sheet),
        voice.budget(&draft.sheet).unwrap_or_default(),
        screens.deadline(),
    ]);
    let ready = (!draft.ready).then(|| screens.ready_button(false));
    Message::new(text).buttons(std::iter::once(screens.button("Order sheet", Action::Orders)).chain(ready))
}

pub fn withdrawn(screens: Screens, gone: &str) -> Message {
    Message::new(format!("⚠️ These orders can no longer be given. Give others, and press Ready again.\n{gone}"))
        .buttons([screens.button("Give orders", Action::Orders)])
}

pub fn confirm_holding(screens: Screens, sheet: &Sheet) -> Message {
    let text = format!("You have saved orders:\n{}\nHold everything instead?", screens.orders(sheet));
    let hold = screens.button("Yes, hold instead", Action::HoldAnyway).tone(Tone::Grave);
    Message::new(text).buttons([hold, screens.button("Keep my orders", Action::Sheet(0))])
}

pub fn readiness(screens: Screens, orders: String, ready: bool) -> Message {
    let text = stack([orders, screens.readiness(ready).into(), screens.deadline()]);
    Message::new(text).buttons([screens.button("Order sheet", Action::Orders), screens.ready_button(ready)])
}
