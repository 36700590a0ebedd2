//! The daily backups.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use chrono::{NaiveDate, Utc};

use crate::settings::Settings;
use crate::store;

/// How soon a new day is noticed, or a backup that failed is tried again.
const LOOK_EVERY: Duration = Duration::from_secs(3600);

pub async fn keep_making(settings: Settings) {
    if settings.backups.keep == 0 {
        return;
    }
    loop {
        make(&settings).await.unwrap_or_else(|error| tracing::error!("today's backup failed: {error:#}"));
        tokio::time::sleep(LOOK_EVERY).await;
    }
}

/// Makes today's if there is none, and only then deletes the oldest. It touches no file that it would not have named.
async fn make(settings: &Settings) -> Result<()> {
    let database = store::path(&settings.database_url)?;
    let folder = database.parent().unwrap_or(Path::new("")).join(&settings.backups.folder);
    let prefix = format!("{}-", database.file_stem().unwrap_or_default().to_string_lossy());
    let path = |day: NaiveDate| folder.join(format!("{prefix}{day}.db"));
    let today = Utc::now().date_naive();
    if !path(today).exists() {
        std::fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        store::back_up(&settings.database_url, &path(today)).await?;
        tracing::info!("Backed up to {}", path(today).display());
    }
    let mut days = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let day = |suffix| name.strip_prefix(&prefix)?.strip_suffix(suffix)?.parse::<NaiveDate>().ok();
        days.extend(day(".db").filter(|&day| day <= today && path(day) == entry.path()));
        // A crash left it.
        if day(".db.partial").is_some() {
            std::fs::remove_file(entry.path())?;
        }
    }
    days.sort();
    Ok(days.into_iter().rev().skip(settings.backups.keep).map(path).try_for_each(std::fs::remove_file)?)
}
