//! Why the engine refused an input, in words.

use std::fmt;

use super::faults::sentences;
use crate::engine::edit::Breach;
use crate::engine::turn::Refusal;

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::OrdersClosed => "Orders are closed for this turn.",
            Self::NotAsked => "That question has already been settled.",
            Self::NotAChoice => "That is not one of the answers.",
            Self::NotOpen => "That battle has already been settled.",
            Self::NotASide => "The winner must be one of the battle's sides.",
            Self::NotARival => {
                "You can only deal with another realm that is still in the campaign, or ally with one that is not your \
                 ally already."
            }
            Self::NoAlliances => "This rulebook has no alliances or other deals.",
            Self::NoAddress => {
                "Your courier does not know where to find that realm. You can make it an offer once you have seen \
                 its land or troops."
            }
            Self::Over => "The campaign is over.",
            Self::NoSuchForce => "That force is no more.",
            Self::CannotWait => "A battle can be postponed once, and not on the last turn.",
            Self::NoRoom => "The map has no room left for another realm.",
            Self::Deal(refusal) => return f.write_str(&super::campaign::deal_terms::refusal_at(*refusal, "That land")),
            Self::Roster(faults) => return f.write_str(&sentences(faults).join("\n")),
            Self::BadName(longest) => {
                let rule = "A force's name begins with a letter";
                return write!(f, "{rule}, has at most {longest} characters, and is unlike your other forces' names.");
            }
            Self::Breach(breach) => return breach.fmt(f),
            Self::Games(refusal) => return refusal.fmt(f),
        })
    }
}

impl std::error::Error for Refusal {}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::MidTurn => "The world can be edited only while orders are open. Try again when the next turn opens.",
            Self::Terrain => "That force cannot stand on that terrain. Armies need land, and fleets sea or coast.",
            Self::Uninhabitable => "Nobody can own or settle that terrain. Choose a territory of land.",
            Self::Occupied => "Another force is there, and the two cannot share a territory. Move that one first.",
            Self::Walls => "A force cannot be put inside an enemy's walls. Change the territory's owner first.",
            Self::Engaged => "A siege or a waiting battle depends on that. Wait until it is over.",
            Self::LastStronghold => "That would put a realm out of the campaign. Give it another stronghold first.",
            Self::Capital => "A capital stays where it is. Choose another territory or kind of settlement.",
            Self::Fallen => "That realm has fallen. Choose one that is still in the campaign.",
            Self::Points => {
                "An army has from 1 to a million points, and at least those on its roster. A fleet has none."
            }
            Self::Purse => "These rules have no money, or that is over a million.",
        })
    }
}
