//! Questions put privately to one realm.

use serde::{Deserialize, Serialize};

use super::dice::Subject;
use super::ids::{DecisionId, ForceId, TerritoryId};
use super::rulebook::Rolled;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    pub id: DecisionId,
    pub question: Question,
    pub subject: Subject,
    /// The first is the default. An owed roll has the one choice `Roll`.
    pub choices: Vec<Choice>,
    pub answer: Option<Answer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Question {
    Defend,
    Besiege,
    Sally,
    Terms,
    Ambush,
    Support,
    Retreat,
    Dissolve,
    Engage,
    Drive,
    Dragon,
    Roll { table: String, modifier: i32 },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Choice {
    Word(Word),
    Scenario(String),
    Territory(TerritoryId),
    Force(ForceId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Word {
    Siege,
    Field,
    Assault,
    Stay,
    Sally,
    Accept,
    Refuse,
    None,
    Avoid,
    Fight,
    Lives,
    Died,
    Roll,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Answer {
    Chose(Choice),
    Rolled(Rolled),
}

impl Question {
    /// Its name in the rules and in case files.
    pub fn id(&self) -> &str {
        match self {
            Self::Defend => "defend",
            Self::Besiege => "besiege",
            Self::Sally => "sally",
            Self::Terms => "terms",
            Self::Ambush => "ambush",
            Self::Support => "support",
            Self::Retreat => "retreat",
            Self::Dissolve => "dissolve",
            Self::Engage => "engage",
            Self::Drive => "drive",
            Self::Dragon => "dragon",
            Self::Roll { table, .. } => table,
        }
    }
}

impl Word {
    /// The answers that can be given with an order.
    pub const PLANS: [Self; 4] = [Self::Siege, Self::Assault, Self::Stay, Self::Sally];

    pub fn id(self) -> &'static str {
        match self {
            Self::Siege => "siege",
            Self::Field => "field",
            Self::Assault => "assault",
            Self::Stay => "stay",
            Self::Sally => "sally",
            Self::Accept => "accept",
            Self::Refuse => "refuse",
            Self::None => "none",
            Self::Avoid => "avoid",
            Self::Fight => "fight",
            Self::Lives => "lives",
            Self::Died => "died",
            Self::Roll => "roll",
        }
    }

    /// Whether choosing it brings on a battle. Computer rulers weigh a question by this alone.
    pub fn gives_battle(self) -> bool {
        matches!(self, Self::Field | Self::Assault | Self::Sally | Self::Fight)
    }
}

impl From<Word> for Choice {
    fn from(word: Word) -> Self {
        Self::Word(word)
    }
}
