//! `/gm`. Who may use it is checked by `campaign`, since an organiser needs no role in the server.

use super::{Context, Done, complete, run};
use crate::campaign::request::{Command, Score, Tool};

/// The organiser's tools
#[poise::command(
    slash_command,
    interaction_context = "Guild",
    subcommands("resolve", "deadline", "pause", "resume", "option", "result", "remove", "channel", "end")
)]
pub async fn gm(_: Context<'_>) -> Done {
    Ok(())
}

/// Close the current phase now
#[poise::command(slash_command)]
async fn resolve(ctx: Context<'_>) -> Done {
    run(ctx, Command::Gm(Tool::Resolve)).await
}

/// Move the current deadline
#[poise::command(slash_command)]
async fn deadline(
    ctx: Context<'_>,
    #[description = "Such as: in 2 days, friday 20:00"]
    #[autocomplete = "complete::when"]
    when: String,
) -> Done {
    run(ctx, Command::Gm(Tool::Deadline { when })).await
}

/// Stop the clock
#[poise::command(slash_command)]
async fn pause(ctx: Context<'_>) -> Done {
    run(ctx, Command::Gm(Tool::Pause)).await
}

/// Start the clock again
#[poise::command(slash_command)]
async fn resume(ctx: Context<'_>) -> Done {
    run(ctx, Command::Gm(Tool::Resume)).await
}

/// Switch an optional rule on or off
#[poise::command(slash_command)]
async fn option(
    ctx: Context<'_>,
    #[description = "Which option (default: list them)"]
    #[autocomplete = "complete::option"]
    name: Option<String>,
    #[description = "on or off (default: the opposite of now)"]
    #[autocomplete = "complete::switch"]
    state: Option<String>,
) -> Done {
    run(ctx, Command::Gm(Tool::Option { name, state })).await
}

/// Rule on the result of a battle that you did not fight
#[poise::command(slash_command)]
async fn result(
    ctx: Context<'_>,
    #[description = "Which battle"]
    #[autocomplete = "complete::any_battle"]
    battle: String,
    #[description = "A realm, or draw"]
    #[autocomplete = "complete::winner"]
    winner: String,
    #[description = "minor (default), solid or massacre"]
    #[autocomplete = "complete::margin"]
    margin: Option<String>,
) -> Done {
    run(ctx, Command::Gm(Tool::Result(Score { battle, winner, margin }))).await
}

/// Take a realm out of the lobby
#[poise::command(slash_command)]
async fn remove(
    ctx: Context<'_>,
    #[description = "Which realm"]
    #[autocomplete = "complete::seat"]
    realm: String,
) -> Done {
    run(ctx, Command::Gm(Tool::Remove { realm })).await
}

/// Post the public reports in this channel from now on
#[poise::command(slash_command)]
async fn channel(ctx: Context<'_>) -> Done {
    run(ctx, Command::Gm(Tool::Channel)).await
}

/// End the campaign now; this cannot be undone
#[poise::command(slash_command)]
async fn end(ctx: Context<'_>, #[description = "The campaign's name, to be sure"] name: String) -> Done {
    run(ctx, Command::Gm(Tool::End { name })).await
}
