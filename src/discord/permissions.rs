//! What the bot asks to be allowed in a server, and what happens without each.

use serenity::all::{ApplicationId, Permissions};

use crate::present::campaign::discord as words;

/// What the invite link asks for.
const INVITE: Permissions = IN_ROOMS
    .union(Permissions::SEND_MESSAGES_IN_THREADS)
    .union(Permissions::MANAGE_CHANNELS)
    .union(Permissions::CREATE_EVENTS);

/// What a realm's private channel gives to its players and to the bot, which can give only what it holds itself.
pub const IN_ROOMS: Permissions = Permissions::VIEW_CHANNEL
    .union(Permissions::SEND_MESSAGES)
    .union(Permissions::ATTACH_FILES)
    .union(Permissions::READ_MESSAGE_HISTORY)
    .union(Permissions::USE_APPLICATION_COMMANDS);

pub fn invite_link(application: ApplicationId) -> String {
    let query = format!("client_id={application}&scope=bot+applications.commands&permissions={}", INVITE.bits());
    format!("https://discord.com/oauth2/authorize?{query}")
}

fn lacks(held: Permissions, permission: Permissions) -> bool {
    !held.administrator() && !held.contains(permission)
}

/// The names of the permissions that posting reports in a channel needs, and that are not held there.
pub fn needed(held: Permissions, in_thread: bool) -> Vec<&'static str> {
    let write = match in_thread {
        true => (Permissions::SEND_MESSAGES_IN_THREADS, "Send Messages in Threads"),
        false => (Permissions::SEND_MESSAGES, "Send Messages"),
    };
    let needed = [(Permissions::VIEW_CHANNEL, "View Channel"), write, (Permissions::ATTACH_FILES, "Attach Files")];
    needed.into_iter().filter(|&(permission, _)| lacks(held, permission)).map(|(_, name)| name).collect()
}

/// Those that are not held and can be done without, each with what it is for.
pub fn wanted(held: Permissions) -> Vec<(&'static str, &'static str)> {
    let wanted = [
        (Permissions::MANAGE_CHANNELS, ("Manage Channels", words::WITHOUT_MANAGE_CHANNELS)),
        (Permissions::READ_MESSAGE_HISTORY, ("Read Message History", words::WITHOUT_HISTORY)),
        (Permissions::USE_APPLICATION_COMMANDS, ("Use Application Commands", words::WITHOUT_COMMANDS)),
        (Permissions::CREATE_EVENTS, ("Create Events", words::WITHOUT_EVENTS)),
    ];
    wanted.into_iter().filter(|&(permission, _)| lacks(held, permission)).map(|(_, why)| why).collect()
}
