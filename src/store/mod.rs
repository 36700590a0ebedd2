//! The database: the only place that knows SQL. Documents pass through it as text; what they mean is for `campaign`.

mod archive;
mod campaigns;
mod outbox;
mod people;
mod removal;

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use chrono::{DateTime, Utc};
use sqlx::migrate::MigrateError;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{Sqlite, SqlitePool, Transaction};

pub use self::archive::{Letter, Report, Step};
pub use self::campaigns::{Changes, Charter, DraftRow, Header, Listing, Member, Status, Stored};
pub use self::outbox::{Head, Post};
pub use self::people::Person;

pub struct Store {
    readers: SqlitePool,
    /// One connection, so that writers queue here in order and never meet SQLite's busy handler.
    writer: SqlitePool,
    /// Held for as long as the store is open.
    lock: File,
}

fn options(url: &str) -> Result<SqliteConnectOptions> {
    let remedy = || format!("DATABASE_URL is `{url}`, but must name an SQLite file, such as sqlite://warcouncil.db");
    if (url.contains("://") && !url.starts_with("sqlite:")) || url.contains(":memory:") {
        bail!(remedy());
    }
    Ok(url.parse::<SqliteConnectOptions>().with_context(remedy)?.busy_timeout(Duration::from_secs(20)))
}

fn lock(database: &Path) -> Result<File> {
    let mut path = database.as_os_str().to_owned();
    path.push(".lock");
    let (path, shown) = (PathBuf::from(path), database.display());
    let file = File::create(&path)
        .with_context(|| format!("cannot write beside {shown}; make its folder, or set DATABASE_URL to another"))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => bail!("another warcouncil is using {shown}; stop it first"),
        Err(TryLockError::Error(error)) => Err(error).with_context(|| format!("cannot lock {}", path.display())),
    }
}

impl Store {
    /// Creates the database if need be, and migrates it.
    pub async fn open(url: &str) -> Result<Self> {
        let options = options(url)?;
        let lock = lock(options.get_filename())?;
        let shown = options.get_filename().display().to_string();
        let options = options.journal_mode(SqliteJournalMode::Wal).synchronous(SqliteSynchronous::Full);
        let pool = |size| SqlitePoolOptions::new().max_connections(size).test_before_acquire(false);
        let writer = pool(1).connect_with(options.clone().create_if_missing(true)).await;
        let writer = writer.with_context(|| format!("cannot open {shown}; if it is damaged, restore a backup"))?;
        match sqlx::migrate!().run(&writer).await {
            Err(MigrateError::VersionMissing(_)) => bail!("{shown} is from a newer warcouncil; upgrade to open it"),
            other => other.with_context(|| format!("cannot bring {shown} up to date"))?,
        }
        Ok(Self { readers: pool(4).connect_with(options).await?, writer, lock })
    }

    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
        // The lock ends with the process in any case.
        let _ = self.lock.unlock();
    }

    async fn write(&self) -> Result<Transaction<'static, Sqlite>> {
        Ok(self.writer.begin_with("BEGIN IMMEDIATE").await?)
    }
}

fn time(milliseconds: Option<i64>) -> Option<DateTime<Utc>> {
    milliseconds.and_then(DateTime::from_timestamp_millis)
}
