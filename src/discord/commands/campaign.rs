//! `/campaign`.

use serenity::all::{Attachment, User};

use super::{Context, Done, complete, guest, request, run, with_file};
use crate::campaign::request::{Command, CreateOptions, Request, SheetCommand};
use crate::campaign::teams::Wishes;

/// Create, join and follow campaigns
#[poise::command(
    slash_command,
    subcommands(
        "create",
        "manage",
        "join",
        "team",
        "leave",
        "computer",
        "start",
        "status",
        "away",
        "back",
        "handover",
        "vote",
        "switch",
        "export",
        "import",
        "move_here",
        "chronicle"
    )
)]
pub async fn campaign(_: Context<'_>) -> Done {
    Ok(())
}

/// Open a campaign, with its public reports in this channel
#[poise::command(slash_command)]
#[allow(clippy::too_many_arguments, reason = "poise takes one for each option")]
async fn create(
    ctx: Context<'_>,
    #[description = "What the campaign is called"] name: String,
    #[description = "The rules to play by (default: I ask what you play)"]
    #[autocomplete = "complete::rulebook"]
    rulebook: Option<String>,
    #[description = "When orders are due: every 7 days (default), sunday 20:00, daily 21:00, manual"]
    #[autocomplete = "complete::schedule"]
    schedule: Option<String>,
    #[description = "For the schedule, such as Europe/London (default: UTC)"]
    #[autocomplete = "complete::timezone"]
    timezone: Option<String>,
    #[description = "The last turn; 0 for no limit (default: 12, or the rulebook's own length)"] turns: Option<i64>,
    #[description = "The size of a new army; every other figure scales with it"] points: Option<i64>,
    #[description = "How much players see: open, scouted or blind"]
    #[autocomplete = "complete::fog"]
    fog: Option<String>,
    #[description = "Where private reports go: channels or dm"]
    #[autocomplete = "complete::reports"]
    reports: Option<String>,
    #[description = "The teams' names, such as: Crown, Rebels, Raiders"] teams: Option<String>,
    #[description = "The words and the look of the map: fantasy (default), planet, stars or city"]
    #[autocomplete = "complete::theme"]
    theme: Option<String>,
    #[description = "Let one person run several realms, and see the secrets of each"] solo: Option<bool>,
) -> Done {
    request(
        ctx,
        Request::Create(CreateOptions {
            name,
            rulebook,
            schedule,
            timezone,
            turns,
            points,
            fog,
            reports,
            theme,
            solo,
            teams,
        }),
    )
    .await
}

/// Organiser: what needs you now, and all your tools
#[poise::command(slash_command)]
async fn manage(ctx: Context<'_>) -> Done {
    run(ctx, Command::Manage).await
}

/// Join the campaign
#[poise::command(slash_command)]
async fn join(
    ctx: Context<'_>,
    #[description = "A name for your realm"] realm: String,
    #[description = "Your team, where there are teams (default: the smallest)"]
    #[autocomplete = "complete::team"]
    team: Option<String>,
    #[description = "The army that you play"] faction: Option<String>,
    #[description = "Your colour on the map"]
    #[autocomplete = "complete::colour"]
    colour: Option<String>,
) -> Done {
    run(ctx, Command::Join { realm, wishes: Wishes { team, faction, colour } }).await
}

/// See or change your team, faction and colour
#[poise::command(slash_command)]
async fn team(
    ctx: Context<'_>,
    #[description = "The team to change to"]
    #[autocomplete = "complete::team"]
    team: Option<String>,
    #[description = "The army that you play"] faction: Option<String>,
    #[description = "Your colour on the map"]
    #[autocomplete = "complete::colour"]
    colour: Option<String>,
    #[description = "Organiser: which realm (default: your own)"]
    #[autocomplete = "complete::seat"]
    realm: Option<String>,
) -> Done {
    run(ctx, Command::Sides { realm, wishes: Wishes { team, faction, colour } }).await
}

/// Leave a campaign that has not started, or a realm that you share
#[poise::command(slash_command)]
async fn leave(ctx: Context<'_>) -> Done {
    run(ctx, Command::Leave).await
}

/// Organiser: add computer rulers to the lobby
#[poise::command(slash_command)]
async fn computer(
    ctx: Context<'_>,
    #[description = "aggressive or moderate (default: some of each)"]
    #[autocomplete = "complete::temper"]
    temper: Option<String>,
    #[description = "How many (default: 1)"] count: Option<i64>,
) -> Done {
    run(ctx, Command::Computers { temper, count }).await
}

/// Organiser: make the map and open turn 1
#[poise::command(slash_command)]
async fn start(ctx: Context<'_>) -> Done {
    run(ctx, Command::Start).await
}

/// The turn, the deadline, the standings and who is awaited
#[poise::command(slash_command)]
async fn status(ctx: Context<'_>) -> Done {
    run(ctx, Command::Status).await
}

/// Choose which of your campaigns your commands go to
#[poise::command(slash_command)]
async fn switch(ctx: Context<'_>) -> Done {
    request(ctx, Request::Switch).await
}

/// The campaign as a file, with every order and roll
#[poise::command(slash_command)]
async fn export(ctx: Context<'_>) -> Done {
    run(ctx, Command::Export).await
}

/// Have a computer ruler mind your realm while you are away
#[poise::command(slash_command)]
async fn away(
    ctx: Context<'_>,
    #[description = "For how many turns (default: until you are back)"] turns: Option<i64>,
) -> Done {
    run(ctx, Command::Away { turns }).await
}

/// Take your realm back from its caretaker
#[poise::command(slash_command)]
async fn back(ctx: Context<'_>) -> Done {
    run(ctx, Command::Back).await
}

/// Give a realm to another player, or share it
#[poise::command(slash_command)]
async fn handover(
    ctx: Context<'_>,
    #[description = "The new player"] to: User,
    #[description = "Organiser: which realm (default: your own)"]
    #[autocomplete = "complete::seat"]
    realm: Option<String>,
    #[description = "Keep its present players too"] keep: Option<bool>,
) -> Done {
    run(ctx, Command::Handover { to: guest(ctx, &to), realm, keep: keep.unwrap_or_default() }).await
}

/// A finished campaign as a web page, with the fog lifted
#[poise::command(slash_command)]
async fn chronicle(ctx: Context<'_>) -> Done {
    run(ctx, Command::Chronicle).await
}

/// Vote to stop the campaign with no winner; it takes every player
#[poise::command(slash_command)]
async fn vote(ctx: Context<'_>, #[description = "True to stop, or False to take your vote back"] stop: bool) -> Done {
    run(ctx, Command::Vote { stop }).await
}

/// Play on from an export or a spreadsheet. With no file, get the sheet to fill in
#[poise::command(slash_command)]
async fn import(
    ctx: Context<'_>,
    #[description = "The file from /campaign export, or a spreadsheet (.xlsx or CSV)"] file: Option<Attachment>,
) -> Done {
    match file {
        Some(file) => with_file(ctx, file, Request::Import).await,
        None => run(ctx, Command::Spreadsheet(SheetCommand::HandOut)).await,
    }
}

/// Bring a campaign that you organise in another server to this channel
#[poise::command(slash_command, rename = "move")]
async fn move_here(ctx: Context<'_>, #[description = "The campaign's name"] name: Option<String>) -> Done {
    request(ctx, Request::Move(name)).await
}
