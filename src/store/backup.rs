//! Whole copies of the database, and putting one back.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, query, query_scalar};

use super::{beside, create_private, lock, options};

/// Copies the database as it is at one moment, whether or not a bot is using it. `to` is replaced whole or not at all.
pub async fn back_up(url: &str, to: &Path) -> Result<()> {
    let database = super::path(url)?;
    ensure!(database.is_file(), "there is no database at {}; set DATABASE_URL to the bot's", database.display());
    let shown = to.display();
    if to.exists() {
        let mut start = Vec::new();
        File::open(to).and_then(|file| file.take(15).read_to_end(&mut start)).with_context(|| shown.to_string())?;
        ensure!(start.is_empty() || start == b"SQLite format 3", "{shown} exists, and is no backup; name another file");
        let to = to.canonicalize()?;
        let is_live = to == database.canonicalize()? || beside(&to, ".lock").exists();
        ensure!(!is_live, "{shown} is a bot's own database; name another file");
    }
    let partial = copy(options(url)?, to).await;
    partial.and_then(|partial| put(&partial, to)).with_context(|| format!("cannot back up to {shown}"))
}

/// Puts a backup in the database's place. Returns where the database that was there has gone.
pub async fn restore(url: &str, from: &Path) -> Result<Option<PathBuf>> {
    let database = super::path(url)?;
    let _lock = lock(&database)?;
    let source = SqliteConnectOptions::new().filename(from).read_only(true);
    let partial = async {
        let mut backup = source.connect().await?;
        let verdict: String = query_scalar("PRAGMA integrity_check(1)").fetch_one(&mut backup).await?;
        ensure!(verdict == "ok", "it is damaged");
        let version = query_scalar("SELECT max(version) FROM _sqlx_migrations, (SELECT count(*) FROM campaigns)");
        let version: i64 = version.fetch_one(&mut backup).await.context("it is not a warcouncil database")?;
        ensure!(super::MIGRATIONS.version_exists(version), "it is from a newer warcouncil; upgrade to open it");
        backup.close().await?;
        copy(source, &database).await
    };
    let partial =
        partial.await.with_context(|| format!("nothing was changed, as {} cannot be used", from.display()))?;
    let free = (1..).map(|count| beside(&database, &format!(".replaced-{count}"))).find(|aside| !aside.exists());
    let (aside, existed) = (free.unwrap_or_default(), database.exists());
    // A write-ahead log that stayed would be played into the backup.
    for suffix in ["", "-wal", "-shm"].into_iter().filter(|suffix| beside(&database, suffix).exists()) {
        std::fs::rename(beside(&database, suffix), beside(&aside, suffix))?;
    }
    put(&partial, &database)?;
    Ok(existed.then_some(aside))
}

/// Writes a copy beside `to`, and returns its path.
async fn copy(source: SqliteConnectOptions, to: &Path) -> Result<PathBuf> {
    let partial = std::path::absolute(beside(to, ".partial"))?;
    let copied = async {
        create_private(&partial)?.set_len(0)?;
        // A copy of a large database is slow by nature, and worth no warning.
        let mut source = source.disable_statement_logging().connect().await?;
        query("VACUUM INTO ?").bind(partial.to_str().context("its name is not UTF-8")?).execute(&mut source).await?;
        source.close().await?;
        anyhow::Ok(create_private(&partial)?.sync_all()?)
    };
    copied.await.inspect_err(|_| drop(std::fs::remove_file(&partial)))?;
    Ok(partial)
}

fn put(partial: &Path, to: &Path) -> Result<()> {
    std::fs::rename(partial, to)?;
    // Not every system can sync a folder.
    let _ = partial.parent().map(|folder| File::open(folder)?.sync_all());
    Ok(())
}
