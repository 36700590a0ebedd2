//! Reports, disputes and rulings.

use chrono::{DateTime, Utc};

use crate::engine::battle::Verdict;
use crate::engine::ids::BattleId;
use crate::engine::view::BattleView;
use crate::present::Voice;
use crate::present::message::UserId;
use crate::present::text::list;

/// A battle with its result: "Redmarch v Bluewater at D6 is **a draw**".
#[derive(Clone)]
pub struct Ruling(String);

impl Ruling {
    pub fn new(voice: Voice, battle: &BattleView, verdict: Verdict) -> Self {
        Self(format!("{} is **{}**", voice.fixture(battle), voice.verdict(verdict)))
    }
}

/// What becomes of a report that nobody answers.
#[derive(Clone, Copy)]
pub enum Silence {
    Stands(DateTime<Utc>),
    StandsAfterThePause,
    CountsForNothing,
}

impl From<Silence> for String {
    fn from(silence: Silence) -> Self {
        match silence {
            Silence::Stands(at) => format!("If nobody answers, it stands <t:{}:R>.", at.timestamp()),
            Silence::StandsAfterThePause => "If nobody answers, it stands within a day of the pause's end.".into(),
            Silence::CountsForNothing => "It counts only if every side confirms it.".into(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JudgedBy {
    Organiser,
    OtherPlayers,
    Nobody,
}

impl JudgedBy {
    fn next(self) -> String {
        let who = match self {
            Self::Organiser => "The organiser will rule, unless the sides agree on a result first.",
            Self::OtherPlayers => "Every organiser fought in it, so I have asked the other players to rule.",
            Self::Nobody => {
                "Every organiser fought in it, so agree on a result and report it again, or appoint someone to rule \
                 with `/gm organiser`."
            }
        };
        format!("{who} Until then the battle waits, and dice will not settle it.")
    }
}

/// When a result changes the map.
pub enum Effective {
    Now,
    WithTheOtherBattles,
    WhenItOpensAgain,
}

pub enum BattleRefusal {
    Fought,
    AlreadyTheResult(Ruling),
    /// With the realm's name.
    OnlyItsOwnPlayer(String),
    ReportedTooOften,
    ReportChanged,
    NothingToDispute,
    NotPlaying,
    Waiting(BattleId),
    ResultWaits(BattleId),
    AboutToOpen(BattleId),
    HasNoTable(BattleId),
}

impl From<BattleRefusal> for String {
    fn from(refusal: BattleRefusal) -> Self {
        match refusal {
            BattleRefusal::Fought => "You fought in that battle, so you cannot rule on it. Report it as a player, or \
                appoint a co-organiser with `/gm organiser`."
                .into(),
            BattleRefusal::AlreadyTheResult(Ruling(ruling)) => format!("The result of {ruling} already."),
            BattleRefusal::OnlyItsOwnPlayer(realm) => {
                format!("It is the army of {realm}, so only its own player can accept anything less than a win.")
            }
            BattleRefusal::ReportedTooOften => {
                "That battle has been reported too often. Confirm the last report, or ask the organiser.".into()
            }
            BattleRefusal::ReportChanged => "That report has since been changed. `/realm` shows the latest.".into(),
            BattleRefusal::NothingToDispute => {
                "There is no report of that battle for you to dispute. `/battle list` shows how it stands.".into()
            }
            BattleRefusal::NotPlaying => "You are not playing that battle. `/battle list` shows yours.".into(),
            BattleRefusal::Waiting(id) => format!(
                "Battle {} is waiting, and `/battle list` says for what. If you have played it, use \
                 `/battle report`.",
                id.0
            ),
            BattleRefusal::AboutToOpen(id) => {
                format!("Battle {} opens again once this turn's questions are answered. Try then.", id.0)
            }
            BattleRefusal::HasNoTable(id) => {
                format!("Battle {} still waits for a table. It can have a result once its brief is out.", id.0)
            }
            BattleRefusal::ResultWaits(id) => {
                format!("Battle {} has its result, which waits to take effect.", id.0)
            }
        }
    }
}

pub enum BattleNotice {
    YouReported {
        result: String,
        asked: String,
        silence: Silence,
    },
    ReportedAlready,
    TimeToAnswer {
        deadline: String,
    },
    YouConfirmed {
        result: String,
    },
    Settled {
        result: String,
        when: Effective,
        effect: String,
    },
    ResultWaits(Ruling),
    EndWaits(Ruling),
    ReportLapsed(BattleId),
    Disputed {
        by: String,
        battle: String,
        judges: JudgedBy,
    },
    YouDisputed(JudgedBy),
    StillDisputed,
    /// This and the next follow the organiser's name.
    Ruled(Ruling),
    Corrected(Ruling),
    PlayerRuled(UserId, Ruling),
    YouRuled(Ruling),
    /// The deadline came, and these battles could neither be settled nor wait for another turn.
    HeldOpen {
        battles: Vec<BattleId>,
        deadline: String,
    },
}

impl From<BattleNotice> for String {
    fn from(notice: BattleNotice) -> Self {
        match notice {
            BattleNotice::YouReported { result, asked, silence } => format!(
                "✅ You reported **{result}**. I have asked {asked} to confirm. {}\nIf that was a slip, report again.",
                Self::from(silence)
            ),
            BattleNotice::ReportedAlready => "You have reported that already. It awaits confirmation.".into(),
            BattleNotice::TimeToAnswer { deadline } => {
                format!("A late report needs time for an answer, so the deadline has moved.\n{deadline}")
            }
            BattleNotice::YouConfirmed { result } => {
                format!("✅ You confirmed **{result}**. Another side has still to confirm.")
            }
            BattleNotice::Settled { result, when, effect } => {
                let when = match when {
                    Effective::Now => "So",
                    Effective::WithTheOtherBattles => "Once every battle of this turn is settled,",
                    Effective::WhenItOpensAgain => "With the next battles,",
                };
                format!("✅ The result is **{result}**. {when} {effect}")
            }
            BattleNotice::ResultWaits(Ruling(ruling)) => format!("⚔️ {ruling}. It takes effect with the next battles."),
            BattleNotice::EndWaits(Ruling(ruling)) => format!(
                "⚔️ {ruling}. The campaign ends once the reported side games are confirmed, or at the deadline."
            ),
            BattleNotice::ReportLapsed(id) => format!(
                "⚠️ The report of battle {} can no longer take effect, since its sides no longer face each other. An \
                 organiser can credit the game with `/gm award`.",
                id.0
            ),
            BattleNotice::Disputed { by, battle, judges } => {
                format!("⚖️ {by} disputes the reported result of {battle}. {}", judges.next())
            }
            BattleNotice::YouDisputed(judges) => format!("You disputed the report. {}", judges.next()),
            BattleNotice::StillDisputed => {
                "That report is disputed already. It waits for a ruling, or for every side to confirm a result.".into()
            }
            BattleNotice::Ruled(Ruling(ruling)) => format!("ruled that {ruling}."),
            BattleNotice::Corrected(Ruling(ruling)) => {
                format!("corrected a result: {ruling}. What followed from it is worked out again.")
            }
            BattleNotice::PlayerRuled(user, Ruling(ruling)) => {
                format!("⚖️ {}, who did not fight, ruled that {ruling}.", user.mention())
            }
            BattleNotice::YouRuled(Ruling(ruling)) => format!("✅ {ruling}."),
            BattleNotice::HeldOpen { battles, deadline } => {
                let battles = list(battles.iter().map(|id| format!("battle {}", id.0)), "and");
                format!("⚖️ The turn waits for {battles}, which dice may not settle.\n{deadline}")
            }
        }
    }
}
pub const SIDE_CALLED: &str = "side in that battle called";
