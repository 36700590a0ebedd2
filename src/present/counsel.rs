//! Three courses and a die, for a player who would rule as the computer does.

use super::Voice;
use super::text::{bullets, stack};
use crate::engine::ruler::{Aim, Counsel, Temper, courses};

impl Voice<'_> {
    /// The courses that a ruler of this temper would draw up for each of the reader's armies, with the faces of a d6
    /// that pick each.
    pub fn courses(&self, temper: Temper) -> String {
        let armies = self.view.forces_on_map().filter(|force| force.id.is_banner());
        stack(armies.map(|army| {
            let drawn = courses(self.rules, self.view, temper, army);
            let counsel = Counsel::among(self.rules, drawn.len());
            let lines = drawn.iter().enumerate().map(|(place, &(aim, at))| {
                let deed = match aim {
                    Aim::Conquer => "conquer",
                    Aim::Invade => "invade",
                    Aim::Expand | Aim::Sail => "make for",
                    Aim::Defend => "defend",
                };
                format!("{}: {deed} {}", counsel.faces(place), self.place(at))
            });
            let none = drawn.is_empty().then(|| "No roll: hold".to_string());
            format!("**{}**\n{}", self.force(army.id), bullets(lines.chain(none)))
        }))
    }
}
