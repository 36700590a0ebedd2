//! Three courses and a die, for a player who would rule as the computer does.

use super::Voice;
use super::text::{bullets, stack};
use crate::engine::ruler::{Aim, Temper, courses};

impl Voice<'_> {
    /// The courses that a ruler of this temper would draw up for each of the reader's armies, with the faces of a d6
    /// that pick each.
    pub fn courses(&self, temper: Temper) -> String {
        let armies = self.view.forces_on_map().filter(|force| force.id.is_banner());
        stack(armies.map(|army| {
            let drawn = courses(self.rules, self.view, temper, army);
            let faces: &[_] = match drawn.len() {
                2 => &["Odd: ", "Even: "],
                3 => &["1-2: ", "3-4: ", "5-6: "],
                _ => &["No roll: "],
            };
            let lines = drawn.iter().zip(faces).map(|(&(aim, at), faces)| {
                let deed = match aim {
                    Aim::Conquer => "conquer",
                    Aim::Invade => "invade",
                    Aim::Expand | Aim::Sail => "make for",
                    Aim::Defend => "defend",
                };
                format!("{faces}{deed} {}", self.place(at))
            });
            let none = drawn.is_empty().then(|| "No roll: hold".to_string());
            format!("**{}**\n{}", self.force(army.id), bullets(lines.chain(none)))
        }))
    }
}
