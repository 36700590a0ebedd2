//! After a paste or a change of channel, Discord sends a suggestion's label in place of its value. Such a command is
//! run again with the value, so that no command need know.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serenity::all::{CommandDataOption, CommandDataOptionValue, FullEvent, Interaction, ResolvedValue};

use super::{Context, Link};

/// The suggestions wait for their campaign, and the command must still be acknowledged in time.
const PATIENCE: Duration = Duration::from_secs(2);

pub fn accept(commands: &mut [poise::Command<Arc<Link>, anyhow::Error>]) {
    for command in commands {
        accept(&mut command.subcommands);
        if command.parameters.iter().any(|parameter| parameter.autocomplete_callback.is_some()) {
            command.checks.push(|ctx| Box::pin(has_no_label(ctx)));
        }
    }
}

async fn has_no_label(ctx: poise::Context<'_, Arc<Link>, anyhow::Error>) -> anyhow::Result<bool> {
    let poise::Context::Application(ctx) = ctx else { return Ok(true) };
    ctx.set_invocation_data(Instant::now()).await;
    let Ok(Some((name, value))) = tokio::time::timeout(PATIENCE, first_label(ctx)).await else { return Ok(true) };
    let mut mended = ctx.interaction.clone();
    set(&mut mended.data.options, name, &value);
    let interaction = match ctx.interaction_type {
        poise::CommandInteractionType::Command => Interaction::Command(mended),
        poise::CommandInteractionType::Autocomplete => Interaction::Autocomplete(mended),
    };
    poise::dispatch_event(ctx.framework, FullEvent::InteractionCreate { interaction }).await;
    Ok(false)
}

/// The first option that holds a label, and the value that it stands for. Later suggestions depend on earlier options.
async fn first_label(ctx: Context<'_>) -> Option<(&str, String)> {
    for parameter in &ctx.command().parameters {
        let given = ctx.args.iter().find(|option| option.name == parameter.name).map(|option| &option.value);
        let (Some(suggest), Some(&ResolvedValue::String(typed))) = (parameter.autocomplete_callback, given) else {
            continue;
        };
        // A label that differs from its value has several words. A force's name has two, and its label more.
        if typed.split_whitespace().count() <= if parameter.name == "force" { 2 } else { 1 } {
            continue;
        }
        let suggested = serde_json::to_value(suggest(ctx, typed).await).ok()?;
        let choices = || suggested["choices"].as_array().into_iter().flatten();
        let meant = choices().find(|choice| choice["name"].as_str().map(str::trim) == Some(typed.trim()));
        if let Some(meant) = meant.filter(|_| choices().all(|choice| choice["value"] != typed)) {
            return Some((&parameter.name, meant["value"].as_str()?.into()));
        }
    }
    None
}

fn set(options: &mut [CommandDataOption], name: &str, value: &str) {
    for option in options {
        match &mut option.value {
            CommandDataOptionValue::SubCommand(inner) | CommandDataOptionValue::SubCommandGroup(inner) => {
                set(inner, name, value);
            }
            CommandDataOptionValue::String(typed) if option.name == name => *typed = value.into(),
            _ => {}
        }
    }
}
