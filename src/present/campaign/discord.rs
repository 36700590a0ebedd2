//! What the bot says when Discord itself is the subject: its faults, files, channels and permissions.

use crate::present::text::count;

pub enum DiscordRefusal {
    CannotDelete(u64),
    Fault,
    Unreadable,
    TooBusy,
    CommandChanged,
    FormTooLate,
}

impl From<DiscordRefusal> for String {
    fn from(refusal: DiscordRefusal) -> Self {
        match refusal {
            DiscordRefusal::CannotDelete(room) => {
                format!("I could not delete <#{room}>. Give me Manage Channels or delete it yourself, then ask again.")
            }
            DiscordRefusal::Fault => {
                "Something went wrong on my side, and nothing was changed. Try again in a minute. If it goes on, \
                 tell whoever hosts the bot: its log has the cause."
                    .into()
            }
            DiscordRefusal::Unreadable => {
                "Discord sent that to me in a form that I cannot read, so nothing was changed. Try another way, \
                 such as a command in place of a button, and tell whoever hosts the bot: it may need an upgrade."
                    .into()
            }
            DiscordRefusal::TooBusy => {
                "I have too much to do just now, so I did not do that. Try again in a minute.".into()
            }
            DiscordRefusal::CommandChanged => "That command has changed. Close Discord, open it, and try again.".into(),
            DiscordRefusal::FormTooLate => "I was too slow to open the form. Please try again.".into(),
        }
    }
}

pub enum CleanUpNotice {
    Rooms(usize),
    Everything(usize),
}

impl From<CleanUpNotice> for String {
    fn from(notice: CleanUpNotice) -> Self {
        match notice {
            CleanUpNotice::Rooms(rooms) => {
                format!("I deleted {deleted}.", deleted = count(rooms, "private channel"))
            }
            CleanUpNotice::Everything(rooms) => {
                format!("I deleted {deleted} and all the campaign's data.", deleted = count(rooms, "private channel"))
            }
        }
    }
}

pub enum DownloadRefusal {
    TooLarge { name: String, most: usize },
    UnknownSource(String),
    Failed { name: String, why: DownloadFault },
}

impl From<DownloadRefusal> for String {
    fn from(refusal: DownloadRefusal) -> Self {
        match refusal {
            DownloadRefusal::TooLarge { name, most } => {
                format!("{name} is over {most} MB, which is the most that I take. Attach a smaller file.")
            }
            DownloadRefusal::UnknownSource(name) => {
                format!("{name} is not stored where I fetch files from. Tell whoever hosts the bot.")
            }
            DownloadRefusal::Failed { name, why } => {
                format!(
                    "I could not fetch {name} from Discord: {why}. Nothing was changed, so send it again.",
                    why = Self::from(why)
                )
            }
        }
    }
}

pub enum DownloadFault {
    TooSlow,
    Connection,
    Answered(String),
}

impl From<DownloadFault> for String {
    fn from(fault: DownloadFault) -> Self {
        match fault {
            DownloadFault::TooSlow => "it took too long".into(),
            DownloadFault::Connection => "the connection failed".into(),
            DownloadFault::Answered(status) => {
                format!("it answered {status}")
            }
        }
    }
}
pub const WITHOUT_MANAGE_CHANNELS: &str = "Without it, private reports go by DM.";
pub const WITHOUT_HISTORY: &str = "Without it, I make no private channels and may post twice after a crash.";
pub const WITHOUT_COMMANDS: &str = "Without it, I cannot let players use commands in their private channels.";
pub const WITHOUT_EVENTS: &str = "Without it, club nights are not listed among the server's events.";
