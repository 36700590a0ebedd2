//! Army lists and forces' names.

use crate::engine::ids::ForceId;
use crate::engine::mechanics::vocabulary::RosterFault;
use crate::engine::roster;
use crate::engine::roster::Unit;
use crate::engine::view::OwnForce;
use crate::present::Voice;
use crate::present::campaign::faults::faulty;
use crate::present::control::Action;
use crate::present::message::{Form, Message, Tone};
use crate::present::screens::Screens;
use crate::present::text::{bullets, count, escape, lines, number, stack};

pub enum RosterRefusal {
    NoLists,
    ForceGone,
    Unreadable(Vec<String>),
    Illegal(Vec<RosterFault>),
    WouldBeIllegal(Vec<RosterFault>),
    Stale,
}

impl From<RosterRefusal> for String {
    fn from(refusal: RosterRefusal) -> Self {
        match refusal {
            RosterRefusal::NoLists => "These rules take no army lists. `/realm` shows all that you have.".into(),
            RosterRefusal::ForceGone => "That force is no more. `/realm` shows yours.".into(),
            RosterRefusal::Unreadable(faults) => faulty("I could not read that list, so nothing was changed.", faults),
            RosterRefusal::Illegal(faults) => faulty("That list breaks the rules, so nothing was changed.", faults),
            RosterRefusal::WouldBeIllegal(faults) => {
                faulty("That would break the rules, so nothing was changed.", faults)
            }
            RosterRefusal::Stale => {
                "That list was kept already, or another has been read since. `/roster show` has your lists.".into()
            }
        }
    }
}

pub fn rosters(screens: Screens, forces: &[&OwnForce]) -> Message {
    let voice = screens.voice;
    let edit = forces.iter().take(20).map(|own| own.force.id);
    let edit = edit.map(|force| screens.button(&format!("Edit {}", voice.force(force)), Action::List(force)));
    let text = stack([
        lines(forces.iter().map(|own| voice.roster(own))),
        "-# Lists are optional. A force without one is its points.".into(),
    ]);
    Message::new(text).buttons(edit)
}

pub fn form(screens: Screens, own: &OwnForce) -> Form {
    Form {
        title: format!("List, up to {} points", number(roster::budget(own))),
        control: screens.control(Action::List(own.force.id)),
        label: "Units, one on each line".into(),
        hint: "20 Spearmen, core, 180 pts".into(),
        text: roster::write(&own.force.units),
        limit: 4000,
    }
}

/// A list as it was read, before it is kept.
pub fn preview(screens: Screens, force: ForceId, units: &[Unit], notes: &[String], digest: u32) -> Message {
    let total = roster::total(units);
    let text = stack([
        format!(
            "I read {} for {}, **{} points** in all:",
            count(units.len(), "unit"),
            screens.voice.force(force),
            number(total)
        ),
        bullets(roster::write(units).lines().map(escape)),
        lines(notes.iter().map(|note| format!("⚠️ {}", escape(note)))),
        "Nothing is saved until you keep it.".into(),
    ]);
    Message::new(text).buttons([screens.button("Keep this list", Action::KeepList(force, digest)).tone(Tone::Good)])
}

pub fn saved(voice: Voice, force: ForceId) -> String {
    stack(["✅ Saved.".into(), voice.view.force(force).map(|own| voice.roster(own)).unwrap_or_default()])
}

pub fn renamed(voice: Voice, force: ForceId) -> String {
    format!("✅ It is now **{}**.", voice.force(force))
}
