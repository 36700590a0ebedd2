//! What is wrong with an army list or a typed answer, in plain text that quotes the player's own words.

use std::fmt;

use crate::engine::form::FormFault;
use crate::engine::mechanics::vocabulary::{Quota, RosterFault};
use crate::engine::notation::force_name;

impl fmt::Display for RosterFault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&match self {
            Self::NotListable(force) => format!("{} cannot have a roster.", force_name(*force)),
            Self::Busy => "A list cannot change while its force's battle or question is being settled. Try again next turn.".into(),
            Self::OverBudget { force, listed, most } => format!("The list comes to {listed} points, and {} has {most}.", force_name(*force)),
            Self::UnderMinimum { unit, models, minimum } => format!("{unit} has {models} models, under its minimum of {minimum}."),
            Self::NoCompanion { unit, companion } => format!("{unit} needs {companion}, which is not on the list."),
            Self::LossesLast(cut) => format!(
                "Losses last in this campaign, so a list can be added to, and its namesakes merged, but no more. Put \
                 back as it was: {}.",
                cut.join(", ")
            ),
            Self::ListIsSet(cut) => format!(
                "Lists are set: you may add new troops, and change the rest only after `reorganize`. Put back as it \
                 was: {}.",
                cut.join(", ")
            ),
            Self::TooDear { unit, wizard, cap } => format!("{unit}: no {} may cost over {cap} points.", if *wizard { "wizard" } else { "unit" }),
            Self::OverCaps { characters: (heroes, characters), monsters: (beasts, monsters), wizards, lent } => {
                let more = if *lent > 0 { format!(" Your cities allow {lent} more points of those.") } else { String::new() };
                format!(
                    "A list may have {characters} points of characters, {monsters} of monsters and one wizard.{more} This \
                     one has {heroes} of characters, {beasts} of monsters and {wizards} wizards."
                )
            }
            Self::OverQuota { quota, points, listed, most } => {
                let what = match quota {
                    Quota::Lords => "lords",
                    Quota::Characters => "characters",
                    Quota::Special => "special units",
                    Quota::Rare => "rare units",
                };
                format!("A banner of {points} points may have {most} {what}, and the list has {listed}.")
            }
            Self::NoLeader => "A banner is led by a hero or a lord. Mark one, like `Otto, hero, 120 pts`.".into(),
            Self::SecondKing => "A realm has one king, and no other after him.".into(),
            Self::KingIsNoPlainLord => "The king is a lord who is no special character.".into(),
            Self::KingDropped => "The king stays king. Put `king` back on his line.".into(),
            Self::NoKing => "One of your first banners is led by the king. Mark a lord, like `Karl, lord, 300 pts, king`.".into(),
            Self::ItemTwice(item) => format!("{item}: a magic item exists once in a realm."),
            Self::ItemWithoutSource { item, source } => format!("{item}: after the start, new magic items need a region with `{source}`."),
        })
    }
}

impl fmt::Display for FormFault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&match self {
            Self::NoForm => "This question is answered by picking one of its choices.".into(),
            Self::NotInRange { least, most } => format!("Write a whole number from {least} to {most}."),
            Self::BadLength { longest } => format!("Write from 1 to {longest} characters."),
            Self::NeedsCounts => "Give a number for each unit.".into(),
            Self::NoCount { unit } => format!("Give {unit} a number, like `{unit}: 3`."),
            Self::UnknownUnit { typed, nearest } => {
                let hint = nearest.as_ref().map(|name| format!(" Did you mean {name}?")).unwrap_or_default();
                format!("“{typed:.50}” is no unit of this force.{hint}")
            }
            Self::NotUnderstood { unit, word, feats } => {
                let feats: Vec<_> = feats.iter().map(|feat| format!("`{}`", feat.id())).collect();
                let feats =
                    if feats.is_empty() { String::new() } else { format!(", then any of {}", feats.join(", ")) };
                format!("{unit}: “{word:.20}” is not understood. Write a number or `all`{feats}.")
            }
            Self::OtherForce => "The answer is not for this force's units.".into(),
            Self::TooMany { unit, most } => format!("{unit}: the most is {most}."),
            Self::NotWhole { unit } => {
                format!("{unit}: move all of it or none. Loose models can only join a unit of their own name.")
            }
            Self::TooManyFeats { unit, most } => format!("{unit}: a unit may have at most {most} deeds in a battle."),
            Self::TooManyPoints { points, most } => format!("That comes to {points} points, and the most is {most}."),
        })
    }
}

/// Each fault as a sentence or two.
pub fn sentences(faults: &[impl fmt::Display]) -> Vec<String> {
    faults.iter().map(ToString::to_string).collect()
}
