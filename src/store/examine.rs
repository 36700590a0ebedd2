//! A look at the database from outside the bot, which may be running.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use sqlx::{ConnectOptions, Connection, query, query_scalar};

/// Far longer than the bot itself holds the lock for one step.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// That it opens and can be written, which takes the same time at any size.
    Glance,
    EveryPage,
}

pub struct Examined {
    pub campaigns: u32,
    pub bytes: u64,
}

/// `None` if the bot has yet to make the database. Fails if the bot could not use it. Nothing is changed.
pub async fn examine(url: &str, depth: Depth) -> Result<Option<Examined>> {
    let path = super::path(url)?;
    let (shown, folder) = (path.display(), path.parent().unwrap_or(&path));
    let unwritable =
        || format!("cannot write in {}; make that folder, or set DATABASE_URL to another", folder.display());
    tempfile::tempfile_in(folder).with_context(unwritable)?;
    super::refuse_if_emptied(&path)?;
    let Some(bytes) = path.metadata().ok().map(|file| file.len()).filter(|&bytes| bytes > 0) else { return Ok(None) };
    let damaged = || {
        format!("{shown} is damaged, or is no warcouncil database; put a backup in its place with `warcouncil restore`")
    };
    let mut database = super::options(&path)
        .busy_timeout(PATIENCE)
        .disable_statement_logging()
        .connect()
        .await
        .with_context(damaged)?;
    if depth == Depth::EveryPage {
        let verdict: String =
            query_scalar("PRAGMA quick_check(1)").fetch_one(&mut database).await.with_context(damaged)?;
        ensure!(verdict == "ok", damaged());
    }
    let sql = "SELECT (SELECT max(version) FROM _sqlx_migrations), (SELECT count(*) FROM campaigns)";
    let (version, campaigns) = sqlx::query_as(sql).fetch_one(&mut database).await.with_context(damaged)?;
    ensure!(super::MIGRATIONS.version_exists(version), "{shown} is from a newer warcouncil; upgrade to open it");
    let trial = query("BEGIN IMMEDIATE; UPDATE _sqlx_migrations SET success = success; ROLLBACK");
    let locked =
        || format!("cannot write to {shown}; give it to the bot's user, and close any other program that has it open");
    trial.execute(&mut database).await.with_context(locked)?;
    database.close().await?;
    Ok(Some(Examined { campaigns, bytes }))
}
