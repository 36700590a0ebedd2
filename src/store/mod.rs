//! The database: the only place that knows SQL. Documents pass through it as text; what they mean is for `campaign`.

mod archive;
mod backup;
mod campaigns;
mod examine;
mod location;
mod outages;
mod outbox;
mod people;
mod removal;
mod steps;
mod stories;

use std::ffi::c_int;
use std::fs::File;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use chrono::{DateTime, Utc};
use libsqlite3_sys::{SQLITE_DBCONFIG_ENABLE_QPSG, sqlite3_db_config};
use sha2::{Digest, Sha384};
use sqlx::migrate::{MigrateError, Migrator};
use sqlx::sqlite::{SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{Sqlite, SqliteConnection, SqlitePool, Transaction};

pub use self::archive::{Letter, Report};
pub use self::backup::{Restoration, back_up, inspect};
pub use self::campaigns::{Changes, Charter, DraftRow, Header, Listing, Member, Status, Stored};
pub use self::examine::{Depth, examine};
pub use self::location::{beside, path};
use self::location::{create_private, lock, options, refuse_if_emptied};
pub use self::outbox::{Head, Post};
pub use self::people::Authorship;
pub use self::removal::Expiry;
pub use self::steps::{Packed, Step};
pub use self::stories::Story;

static MIGRATIONS: Migrator = sqlx::migrate!();

pub struct Store {
    readers: SqlitePool,
    /// One connection, so that writers queue here in order and never meet SQLite's busy handler.
    writer: SqlitePool,
    /// Held for as long as the store is open.
    lock: Option<File>,
}

/// Whether the database is at fault: its disk is full or failing, or it is locked, read-only or damaged.
pub fn is_disk_fault(error: &anyhow::Error) -> bool {
    const BUSY: u32 = 5;
    const READ_ONLY: u32 = 8;
    const IO_ERROR: u32 = 10;
    const CORRUPT: u32 = 11;
    const FULL: u32 = 13;
    const NOT_A_DATABASE: u32 = 26;
    let code = || error.downcast_ref::<sqlx::Error>()?.as_database_error()?.code()?.parse::<u32>().ok();
    code().is_some_and(|extended| {
        matches!(extended & 0xff, BUSY | READ_ONLY | IO_ERROR | CORRUPT | FULL | NOT_A_DATABASE)
    })
}

/// Stops SQLite from planning a statement afresh whenever a parameter changes, which is a tenth of a command's cost.
/// No pragma has this setting.
async fn keep_plans(connection: &mut SqliteConnection) -> sqlx::Result<()> {
    let mut handle = connection.lock_handle().await?;
    let (database, unwanted) = (handle.as_raw_handle().as_ptr(), std::ptr::null_mut::<c_int>());
    // SAFETY: the handle is open and locked, and this option takes an `int` and an `int *` that may be null.
    unsafe { sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_QPSG, 1 as c_int, unwanted) };
    Ok(())
}

/// A migration's checksum covers its line endings, which a checkout on Windows may have changed.
async fn migrate(database: &SqlitePool) -> Result<(), MigrateError> {
    loop {
        let outcome = MIGRATIONS.run(database).await;
        let Err(MigrateError::VersionMismatch(version)) = outcome else { return outcome };
        let Some(ours) = MIGRATIONS.iter().find(|it| it.version == version) else { return outcome };
        let plain = ours.sql.as_str().replace("\r\n", "\n");
        let [unix, windows] = [&plain, &plain.replace('\n', "\r\n")].map(|sql| Sha384::digest(sql).to_vec());
        let mend = sqlx::query("UPDATE _sqlx_migrations SET checksum = ? WHERE checksum IN (?, ?)");
        if mend.bind(&*ours.checksum).bind(unix).bind(windows).execute(database).await?.rows_affected() == 0 {
            return outcome;
        }
    }
}

impl Store {
    /// Creates the database if need be, and migrates it.
    pub async fn open(url: &str) -> Result<Self> {
        let path = path(url)?;
        refuse_if_emptied(&path)?;
        let store = Self::connect(&path, Some(lock(&path)?)).await?;
        let campaigns: i64 = sqlx::query_scalar("SELECT count(*) FROM campaigns").fetch_one(&store.readers).await?;
        let plural = if campaigns == 1 { "" } else { "s" };
        tracing::info!("The database is {}, with {campaigns} campaign{plural}.", path.display());
        Ok(store)
    }

    /// Opens a database that exists, beside any bot that is using it. A commit of either fails if it crosses the other's.
    pub async fn join(url: &str) -> Result<Self> {
        let path = path(url)?;
        ensure!(path.is_file(), "there is no database at {}; set DATABASE_URL to the bot's", path.display());
        refuse_if_emptied(&path)?;
        Self::connect(&path, lock(&path).ok()).await
    }

    async fn connect(path: &Path, lock: Option<File>) -> Result<Self> {
        let (options, shown) = (options(path), path.display());
        if !path.exists() {
            create_private(path).with_context(|| format!("cannot create {shown}"))?;
        }
        // What is deleted is overwritten, so that it cannot be read from the file afterwards.
        let options = options.pragma("secure_delete", "ON");
        let options = options.journal_mode(SqliteJournalMode::Wal).synchronous(SqliteSynchronous::Full);
        // Otherwise every request of a rush would log its wait.
        let pool = || SqlitePoolOptions::new().acquire_slow_threshold(Duration::MAX);
        let pool = |size| {
            pool().max_connections(size).test_before_acquire(false).after_connect(|it, _| Box::pin(keep_plans(it)))
        };
        let writer = pool(1).connect_with(options.clone()).await;
        let writer = writer.with_context(|| format!("cannot open {shown}; if it is damaged, restore a backup"))?;
        if lock.is_none() {
            let version = sqlx::query_scalar("SELECT max(version) FROM _sqlx_migrations").fetch_one(&writer).await?;
            let ours = MIGRATIONS.iter().map(|migration| migration.version).max();
            ensure!(ours == version, "another release of warcouncil is using {shown}; stop it first");
        }
        match migrate(&writer).await {
            Err(MigrateError::VersionMissing(_)) => bail!("{shown} is from a newer warcouncil; upgrade to open it"),
            other => other.with_context(|| format!("cannot bring {shown} up to date"))?,
        }
        let store = Self { readers: pool(4).connect_with(options).await?, writer, lock };
        store.pack_released_steps().await.with_context(|| format!("cannot bring {shown} up to date"))?;
        Ok(store)
    }

    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
        // The lock ends with the process in any case.
        let _ = self.lock.as_ref().map(File::unlock);
    }

    /// How many lobbies and running campaigns there are.
    pub async fn live_campaigns(&self) -> Result<u32> {
        Ok(sqlx::query_scalar("SELECT count(*) FROM campaigns WHERE status != 'over'").fetch_one(&self.readers).await?)
    }

    async fn write(&self) -> Result<Transaction<'static, Sqlite>> {
        Ok(self.writer.begin_with("BEGIN IMMEDIATE").await?)
    }
}

fn time(milliseconds: Option<i64>) -> Option<DateTime<Utc>> {
    milliseconds.and_then(DateTime::from_timestamp_millis)
}
