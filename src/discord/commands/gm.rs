//! `/gm`. Who may use it is checked by `campaign`, since an organiser needs no role in the server.

use serenity::all::{Attachment, User};

use super::edit::edit;
use super::{Context, Done, complete, guest, run, with_files};
use crate::campaign::games::events::EventOptions;
use crate::campaign::request::{Command, Request, Score, Tool};
use crate::campaign::teams::Wishes;

/// The organiser's tools
#[poise::command(
    slash_command,
    interaction_context = "Guild",
    subcommands(
        "resolve",
        "deadline",
        "pause",
        "resume",
        "option",
        "result",
        "award",
        "event",
        "remove",
        "set",
        "setup",
        "map",
        "rules",
        "skip",
        "organiser",
        "message",
        "check",
        "view",
        "rewind",
        "edit",
        "admit",
        "channel",
        "end",
        "archive",
        "delete"
    )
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
async fn pause(
    ctx: Context<'_>,
    #[description = "When to resume, such as 5 March or in 2 weeks (default: at /gm resume)"]
    #[autocomplete = "complete::when"]
    until: Option<String>,
) -> Done {
    run(ctx, Command::Gm(Tool::Pause { until })).await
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
    #[description = "The game's score, the winner's first, such as 85-42"] score: Option<String>,
) -> Done {
    run(ctx, Command::Gm(Tool::Result(Score { battle, winner, margin, score }))).await
}

/// Give points to a realm or a team, in public
#[poise::command(slash_command)]
async fn award(
    ctx: Context<'_>,
    #[description = "A realm or a team, or several with commas between"]
    #[autocomplete = "complete::recipient"]
    to: String,
    #[description = "How many; less than 0 for a penalty"] points: i64,
    #[description = "What it is for; everyone will see it"] reason: String,
) -> Done {
    run(ctx, Command::Gm(Tool::Award { to, points, reason })).await
}

/// Post a story event, now or as a later turn opens
#[poise::command(slash_command)]
#[allow(clippy::too_many_arguments, reason = "poise takes one for each option")]
async fn event(
    ctx: Context<'_>,
    #[description = "What happens"] text: String,
    #[description = "A PNG, JPEG or WebP"] picture: Option<Attachment>,
    #[description = "Post it as this turn opens (default: now)"] turn: Option<i64>,
    #[description = "Effect: a rule for every game that turn, shown in each brief"] rule: Option<String>,
    #[description = "Effect: extra points for every win that turn"] prize: Option<i64>,
    #[description = "Effect: a realm or team that gains or loses points"]
    #[autocomplete = "complete::recipient"]
    to: Option<String>,
    #[description = "Effect: how many points that is"] points: Option<i64>,
) -> Done {
    let event = |[picture]: [_; 1]| EventOptions { text, picture, turn, rule, prize, to, points };
    with_files(ctx, [picture], |files| Request::Command(Command::Gm(Tool::Event(event(files))))).await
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

/// Show or change the settings
#[poise::command(slash_command)]
async fn set(
    ctx: Context<'_>,
    #[description = "Which setting (default: list them)"]
    #[autocomplete = "complete::setting"]
    setting: Option<String>,
    #[description = "Its new value"]
    #[autocomplete = "complete::value"]
    value: Option<String>,
) -> Done {
    run(ctx, Command::Gm(Tool::Set { name: setting, value })).await
}

/// Set up a club's season by menu, and see its calendar
#[poise::command(slash_command)]
async fn setup(ctx: Context<'_>) -> Done {
    run(ctx, Command::Gm(Tool::Season)).await
}

/// Skip or move a club night, or put one back
#[poise::command(slash_command)]
async fn skip(
    ctx: Context<'_>,
    #[description = "Which night, such as 5 March (default: the next)"]
    #[autocomplete = "complete::night"]
    date: Option<String>,
    #[description = "Move it there instead: friday, 20:00, 7 March 14:00"] to: Option<String>,
) -> Done {
    run(ctx, Command::Gm(Tool::Skip { date, to })).await
}

/// Add a co-organiser, or remove one
#[poise::command(slash_command)]
async fn organiser(ctx: Context<'_>, #[description = "Who"] user: User) -> Done {
    run(ctx, Command::Gm(Tool::Organiser(guest(ctx, &user)))).await
}

/// Write to every player, or in private to some
#[poise::command(slash_command)]
async fn message(
    ctx: Context<'_>,
    #[description = "Your message"] text: String,
    #[description = "A realm or team (default: everyone)"]
    #[autocomplete = "complete::addressee"]
    to: Option<String>,
) -> Done {
    run(ctx, Command::Gm(Tool::Message { text, to })).await
}

/// Check the bot's permissions, and whom it cannot reach
#[poise::command(slash_command)]
async fn check(ctx: Context<'_>) -> Done {
    run(ctx, Command::Gm(Tool::Check)).await
}

/// If you do not play: see everything, or the map as one realm sees it
#[poise::command(slash_command)]
async fn view(
    ctx: Context<'_>,
    #[description = "Which realm (default: all, with no fog)"]
    #[autocomplete = "complete::seat"]
    realm: Option<String>,
) -> Done {
    run(ctx, Command::Gm(Tool::View { realm })).await
}

/// Go back to a step of this turn or the last, after a preview
#[poise::command(slash_command)]
async fn rewind(ctx: Context<'_>) -> Done {
    run(ctx, Command::Gm(Tool::Rewind { shown: None, digest: None })).await
}

/// Delete the private channels, and keep the data
#[poise::command(slash_command)]
async fn archive(ctx: Context<'_>) -> Done {
    run(ctx, Command::Gm(Tool::Archive)).await
}

/// Delete a finished campaign's private channels and all its data
#[poise::command(slash_command)]
async fn delete(ctx: Context<'_>, #[description = "The campaign's name, to be sure"] name: String) -> Done {
    run(ctx, Command::Gm(Tool::Delete { name })).await
}

/// Let a newcomer into a campaign under way, with a realm of their own
#[poise::command(slash_command)]
async fn admit(
    ctx: Context<'_>,
    #[description = "Who"] user: User,
    #[description = "A name for their realm"] realm: String,
    #[description = "Their team, where there are teams (default: the smallest)"]
    #[autocomplete = "complete::team"]
    team: Option<String>,
    #[description = "The army that they play"] faction: Option<String>,
    #[description = "Their colour on the map"]
    #[autocomplete = "complete::colour"]
    colour: Option<String>,
) -> Done {
    run(ctx, Command::Gm(Tool::Admit { guest: guest(ctx, &user), realm, wishes: Wishes { team, faction, colour } }))
        .await
}

/// In the lobby: preview the map, roll another, or use your own
#[poise::command(slash_command)]
async fn map(
    ctx: Context<'_>,
    #[description = "A sheet of names and neighbours (CSV), a map (TOML, Tiled, Text Mapper), or a theme"] file: Option<
        Attachment,
    >,
    #[description = "Your own picture (PNG or JPEG)"] picture: Option<Attachment>,
) -> Done {
    with_files(ctx, [file, picture], |[file, picture]| Request::Command(Command::Gm(Tool::Map { file, picture }))).await
}

/// Play by house rules, or get the present rules as a file
#[poise::command(slash_command)]
async fn rules(ctx: Context<'_>, #[description = "A rulebook, in TOML"] file: Option<Attachment>) -> Done {
    with_files(ctx, [file], |[file]| Request::Command(Command::Gm(Tool::Rules { file }))).await
}
