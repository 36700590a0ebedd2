//! `/diplomacy`.

use super::{Context, Done, complete, run};
use crate::campaign::request::Command;

/// Letters and alliances
#[poise::command(slash_command, subcommands("send", "inbox", "ally", "break_with"))]
pub async fn diplomacy(_: Context<'_>) -> Done {
    Ok(())
}

/// Send a private letter to another realm
#[poise::command(slash_command)]
async fn send(
    ctx: Context<'_>,
    #[description = "Which realm"]
    #[autocomplete = "complete::rival"]
    to: String,
    #[description = "Your letter"] message: String,
) -> Done {
    run(ctx, Command::Letter { to, text: message }).await
}

/// Read your letters
#[poise::command(slash_command)]
async fn inbox(
    ctx: Context<'_>,
    #[description = "One realm (default: all)"]
    #[autocomplete = "complete::rival"]
    with: Option<String>,
) -> Done {
    run(ctx, Command::Inbox { with }).await
}

/// Offer an alliance, or accept one
#[poise::command(slash_command)]
async fn ally(
    ctx: Context<'_>,
    #[description = "Which realm"]
    #[autocomplete = "complete::rival"]
    with: String,
) -> Done {
    run(ctx, Command::Ally { with }).await
}

/// Secretly end an alliance as the orders are carried out
#[poise::command(slash_command, rename = "break")]
async fn break_with(
    ctx: Context<'_>,
    #[description = "Which ally"]
    #[autocomplete = "complete::ally"]
    with: String,
) -> Done {
    run(ctx, Command::Break { with }).await
}
