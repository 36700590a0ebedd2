//! Tells priced equipment from units in a typed list, by how its lines are bulleted and indented.

use super::Unit;
use crate::engine::ids::UnitId;

pub const BULLETS: [char; 5] = ['-', '•', '◦', '*', '+'];

/// A line with a name and a price.
pub struct Priced {
    pub unit: Unit,
    pub indent: usize,
    pub bulleted: bool,
    /// How many headings stand above it.
    pub section: usize,
}

pub struct Listing {
    pub units: Vec<Unit>,
    /// The names of the lines whose price was taken to be part of their unit's.
    pub equipment: Vec<String>,
}

impl Priced {
    fn depth(&self) -> (usize, bool) {
        (self.indent, self.bulleted)
    }
}

/// Equipment is bulleted under a unit, further in, and no dearer. A line that is alone at its depth has none, since
/// it may be a title or a general at the head of a bulleted army.
pub fn sort(lines: &[Priced]) -> Listing {
    let (mut listing, mut above) = (Listing { units: Vec::new(), equipment: Vec::new() }, None);
    for line in lines {
        let carries = |unit: &Priced| {
            let under = line.bulleted && line.section == unit.section && line.depth() > unit.depth();
            let peers = || lines.iter().filter(|other| other.depth() == unit.depth());
            under && line.unit.points <= unit.unit.points && peers().nth(1).is_some()
        };
        if above.is_some_and(carries) {
            listing.equipment.push(line.unit.name.clone());
        } else {
            listing.units.push(Unit { id: UnitId(listing.units.len() as u32), ..line.unit.clone() });
            above = Some(line);
        }
    }
    listing
}
