//! Slash commands, buttons and delivery: the only place that knows serenity.

mod commands;
pub mod courier;
mod errands;
mod failure;
mod http;
mod interactions;
mod render;
mod rooms;
mod uploads;

use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use serenity::all::{ClientBuilder, Command, GatewayIntents, Http, Permissions, ShardManager, UserId};
use tokio::sync::{RwLock, oneshot};
use tokio::task::JoinHandle;

use self::failure::describe;
use self::render::Easel;
pub use self::uploads::Porter;
use crate::campaign::Service;
use crate::settings::Settings;

/// What the invite link asks for.
const PERMISSIONS: Permissions = Permissions::VIEW_CHANNEL
    .union(Permissions::SEND_MESSAGES)
    .union(Permissions::ATTACH_FILES)
    .union(Permissions::READ_MESSAGE_HISTORY)
    .union(Permissions::MANAGE_CHANNELS);

/// What every interaction and delivery works with.
pub struct Link {
    service: Arc<Service>,
    http: Arc<Http>,
    me: UserId,
    easel: Easel,
    porter: Porter,
    /// Read while an interaction is handled, so that writing waits for all of them.
    busy: RwLock<()>,
}

pub struct Gateway {
    shards: Arc<ShardManager>,
    task: JoinHandle<serenity::Result<()>>,
}

impl Link {
    /// Waits for the interactions in hand, and holds back new ones until the guard is dropped.
    pub async fn quiet(&self) -> impl Drop {
        self.busy.write().await
    }
}

/// Registers the commands and connects. Everything that can fail does so here, before any interaction arrives.
pub async fn connect(settings: &Settings, service: Arc<Service>) -> Result<(Arc<Link>, Gateway)> {
    let http = Arc::new(http::client(settings)?);
    let me = http.get_current_user().await.map_err(failure::at_login)?.id;
    let application = http.get_current_application_info().await.map_err(failure::at_login)?.id;
    http.set_application_id(application);
    let address = http.get_bot_gateway().await.map_err(failure::at_login)?;
    let commands = commands::all();
    let registered = Command::set_global_commands(&http, poise::builtins::create_application_commands(&commands)).await;
    registered.map_err(|error| anyhow!("cannot register the commands: {}", describe(&error)))?;

    let link = Arc::new(Link {
        service,
        http,
        me,
        easel: Easel::new(),
        porter: Porter::new(settings)?,
        busy: RwLock::default(),
    });
    let (ready, connected) = oneshot::channel();
    let options = poise::FrameworkOptions {
        commands,
        on_error: |error| Box::pin(interactions::on_error(error)),
        event_handler: |framework, event| Box::pin(interactions::on_event(framework.user_data, event)),
        initialize_owners: false,
        ..Default::default()
    };
    let data = link.clone();
    let framework = poise::Framework::new(options, move |_, _, _| {
        let _ = ready.send(());
        Box::pin(std::future::ready(Ok(data)))
    });
    let builder = ClientBuilder::new_with_http(http::client(settings)?, GatewayIntents::empty()).framework(framework);
    let mut client = builder.await.map_err(failure::at_login)?;
    // The builder falls back to Discord's own gateway if its request for one fails.
    *client.ws_url.lock().await = address.url;
    let shards = client.shard_manager.clone();
    let mut gateway =
        Gateway { shards, task: tokio::spawn(async move { client.start_shards(address.shards.max(1)).await }) };
    tokio::select! {
        error = gateway.failed() => return Err(error),
        connected = connected => connected.context("the gateway closed before it was ready")?,
    }
    let (scope, permissions) = ("bot+applications.commands", PERMISSIONS.bits());
    tracing::info!(
        "Ready. Invite the bot with https://discord.com/oauth2/authorize?client_id={application}&scope={scope}&permissions={permissions}"
    );
    Ok((link, gateway))
}

impl Gateway {
    /// Resolves only if Discord ends the connection for good. serenity reconnects after anything less.
    pub async fn failed(&mut self) -> anyhow::Error {
        match (&mut self.task).await {
            Ok(Err(error)) => anyhow!("Discord closed the gateway: {}. Check DISCORD_TOKEN", describe(&error)),
            _ => anyhow!("the gateway stopped"),
        }
    }

    pub async fn close(self) {
        let _ = tokio::time::timeout(std::time::Duration::from_secs(2), self.shards.shutdown_all()).await;
        self.task.abort();
    }
}
