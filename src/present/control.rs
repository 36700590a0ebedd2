//! What a button, menu or form does. All of it travels in the `custom_id`, so a control outlives a restart.
//!
//! Posted messages keep their ids for ever: add variants freely, but never rename or reshape one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::campaign::desk::DeskAction;
use super::campaign::diplomacy::{DealAction, LetterAction};
use super::campaign::games::GamesAction;
use super::campaign::guide::GuideQuestion;
use super::campaign::teams::TeamAction;
use super::campaign::under_way::SheetAction;
use super::message::UserId;
use crate::engine::battle::Verdict;
use crate::engine::ids::{BattleId, ForceId, RealmId};
use crate::engine::ruler::Temper;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct CampaignId(pub i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "Packed", into = "Packed")]
pub struct Control {
    pub campaign: CampaignId,
    /// Raised to retire every control that the campaign has posted.
    pub epoch: u32,
    pub turn: u32,
    /// Whose it is; `None` for anyone's.
    pub realm: Option<RealmId>,
    pub action: Action,
}

/// Discord allows an id 100 characters, so the fields go without their names.
type Packed = (CampaignId, u32, u32, Option<RealmId>, Action);

/// A `u8` that is not explained only tells apart the menus of one message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Action {
    /// A menu of the reader's campaigns.
    Choose(u8),
    Join,
    AddComputer,
    Start,
    Options,
    /// A menu of the rulebook's options.
    Switch(u8),
    Status,
    Map,
    Realm,
    Rules,
    Topic(u8),
    Export,
    /// An organiser's, during play.
    ExportAll,
    /// After an import.
    TakeSeat,
    /// Opens the order sheet as a new message.
    Orders,
    /// Turns the sheet to this page.
    Sheet(u8),
    /// A force's menu, on this page of the sheet.
    Give(u8, ForceId, u8),
    /// Turns to this page of the realm's other orders.
    Decrees(u8),
    /// A menu on that page.
    Decree(u8, u8),
    Write,
    HoldAll,
    /// "Hold all" again, in place of saved orders.
    HoldAnyway,
    Ready,
    NotReady,
    Suggest(Temper),
    Adopt(Temper),
    /// A decision's serial, and the position of the choice.
    Answer(u32, u8),
    AnswerFromMenu(u32, u8),
    /// Opens a decision's form.
    Fill(u32),
    List(ForceId),
    /// With the total that was shown.
    KeepList(ForceId, u32),
    Brief(BattleId),
    Scenario(BattleId),
    /// Shows all that the reader was told of this turn, with its dice.
    Log(u32),
    /// Reports a winner, asking for the margin if it matters.
    Winner(BattleId, RealmId),
    Report(BattleId, Verdict),
    Confirm(BattleId, Verdict),
    Dispute(BattleId),
    Quick(BattleId),
    /// Lists what can be done with a battle that cannot be played.
    Alternatives(BattleId),
    Postpone(BattleId),
    /// Whether it has been asked twice.
    Concede(BattleId, bool),
    Came(BattleId),
    Object(BattleId),
    Date(BattleId),
    /// With the time that was proposed, in seconds since 1970.
    AgreeDate(BattleId, i64),
    Wanted(BattleId),
    StandIn(BattleId, RealmId),
    /// An organiser's ruling on a dispute.
    Judge(BattleId, Verdict),
    Inbox,
    Correspondent(u8),
    Letter(RealmId),
    Ally(RealmId),
    Accept(RealmId),
    Decline(RealmId),
    Away,
    /// So many turns, or with 0 until they are back.
    AwayFor(u8),
    Back,
    /// Opens the club set-up, perhaps changing to the rulebook for clubs.
    Season(bool),
    /// One of the set-up's menus.
    SetUp(u8),
    /// A menu of the settings that are switches.
    Flip(u8),
    /// Previews going back to just before this step.
    Rewind(i64),
    /// A menu of the steps that can be gone back to.
    PastSteps(u8),
    /// The first step to undo, and the digest of the preview.
    GoBack(i64, u32),
    /// Closes the phase, with the digest of the preview.
    Resolve(u32),
    /// Agrees to the export that this organiser asked for on this turn.
    AllowExport(UserId, u32),
    RollMap,
    DropMap,
    ExportMap,
    /// Opens the form that asks what a map's tiles mean, or where its territories are.
    AnswerMap,
    /// Of this turn.
    Story(u32),
    Chronicle,
    ShareLetters(bool),
    /// Saves a plain DM, named by its id, as orders.
    DmAsOrders(u64),
    /// A menu of the realms that such a DM can be sent to as a letter.
    DmAsLetter(u64, u8),
    /// Removes the data of whoever presses it, once it has been asked twice.
    Forget(bool),
    Post(LetterAction),
    Deal(DealAction),
    Spreadsheet(SheetAction),
    Games(GamesAction),
    Teams(TeamAction),
    Desk(DeskAction),
    /// A question of a new campaign's set-up, with the answer unless it comes from a menu.
    Guide(GuideQuestion, Option<u8>),
    /// A menu of the reader's other realms.
    PlayAs(u8),
}

impl Control {
    pub fn id(self) -> String {
        serde_json::to_string(&self).expect("a control is plain data")
    }

    pub fn from_id(id: &str) -> Option<Self> {
        serde_json::from_str(id).ok()
    }
}

impl Action {
    /// Whether its reply takes the place of the message that it is on. Such a control is never on a public message.
    pub fn replaces(self) -> bool {
        use Action::*;
        match self {
            Self::Games(action) => return action.replaces(),
            Self::Teams(action) => return action.replaces(),
            Self::Deal(action) => return action.replaces(),
            _ => {}
        }
        matches!(
            self,
            Switch(_)
                | Accept(_)
                | Decline(_)
                | SetUp(_)
                | Guide(..)
                | Desk(DeskAction::Pick(..))
                | PastSteps(_)
                | RollMap
                | DropMap
                | Flip(_)
                | Sheet(_)
                | Give(..)
                | Decrees(_)
                | Decree(..)
                | HoldAnyway
                | Confirm(..)
                | Adopt(_)
                | Answer(..)
                | AnswerFromMenu(..)
        )
    }

    /// Whether pressing it opens a form, which Discord allows only as the first response.
    pub fn opens_form(self) -> bool {
        if matches!(self, Self::Post(action) if action.opens_form())
            || matches!(self, Self::Deal(DealAction::Type(_)) | Self::Spreadsheet(SheetAction::Forces))
        {
            return true;
        }
        match self {
            Self::Games(action) => return action.opens_form(),
            Self::Teams(action) => return action.opens_form(),
            _ => {}
        }
        matches!(
            self,
            Self::Desk(DeskAction::Write(..))
                | Self::Join
                | Self::AnswerMap
                | Self::Write
                | Self::Fill(_)
                | Self::List(_)
                | Self::Date(_)
                | Self::Letter(_)
                | Self::Story(_)
        )
    }

    /// Whether a rewind retires it.
    pub fn is_about_play(self) -> bool {
        use Action::*;
        match self {
            Self::Games(action) => return action.is_about_play(),
            Self::Teams(action) => return action.is_about_play(),
            _ => {}
        }
        !matches!(
            self,
            TakeSeat
                | Join
                | Log(_)
                | Status
                | Desk(DeskAction::Open | DeskAction::Tools(_))
                | PlayAs(_)
                | Map
                | Realm
                | Rules
                | Topic(_)
                | Orders
                | Letter(_)
                | Post(_)
                | DmAsLetter(..)
                | Away
                | AwayFor(_)
                | Back
                | AllowExport(..)
        )
    }

    /// Whether it means something else on another turn, so that an old one must be refused.
    pub fn expires(self) -> bool {
        use Action::*;
        matches!(
            self,
            Give(..) | Decree(..) | Write | DmAsOrders(_) | HoldAll | HoldAnyway | Ready | NotReady | Adopt(_)
        )
    }
}

impl From<Packed> for Control {
    fn from((campaign, epoch, turn, realm, action): Packed) -> Self {
        Self { campaign, epoch, turn, realm, action }
    }
}

impl From<Control> for Packed {
    fn from(Control { campaign, epoch, turn, realm, action }: Control) -> Self {
        (campaign, epoch, turn, realm, action)
    }
}
