//! `/roster`.

use serenity::all::Attachment;

use super::{Context, Done, complete, run, with_file};
use crate::campaign::request::{Command, Request};

/// Army lists, which are optional
#[poise::command(slash_command, subcommands("show", "set", "import", "clear", "name"))]
pub async fn roster(_: Context<'_>) -> Done {
    Ok(())
}

/// Your army lists
#[poise::command(slash_command)]
async fn show(
    ctx: Context<'_>,
    #[description = "One force (default: all)"]
    #[autocomplete = "complete::force"]
    force: Option<String>,
) -> Done {
    run(ctx, Command::Rosters { force }).await
}

/// Type or paste a force's list
#[poise::command(slash_command)]
async fn set(
    ctx: Context<'_>,
    #[description = "Which of your forces"]
    #[autocomplete = "complete::force"]
    force: String,
    #[description = "Such as: 20 Spearmen, core, 180 pts; Captain, hero, 90 pts. Leave it out for a form"] text: Option<
        String,
    >,
) -> Done {
    run(ctx, Command::Roster { force, text, file: None }).await
}

/// Read a force's list from a file
#[poise::command(slash_command)]
async fn import(
    ctx: Context<'_>,
    #[description = "Which of your forces"]
    #[autocomplete = "complete::force"]
    force: String,
    #[description = "A .ros or .rosz file, Old World Builder text, CSV or plain lines"] file: Attachment,
) -> Done {
    with_file(ctx, file, |file| Request::Command(Command::Roster { force, text: None, file: Some(file) })).await
}

/// Drop a force's list, and count it in points alone
#[poise::command(slash_command)]
async fn clear(
    ctx: Context<'_>,
    #[description = "Which of your forces"]
    #[autocomplete = "complete::force"]
    force: String,
) -> Done {
    run(ctx, Command::ClearRoster { force }).await
}

/// Give a force a name
#[poise::command(slash_command)]
async fn name(
    ctx: Context<'_>,
    #[description = "Which of your forces"]
    #[autocomplete = "complete::force"]
    force: String,
    #[description = "Its new name"] name: String,
) -> Done {
    run(ctx, Command::Rename { force, name }).await
}
