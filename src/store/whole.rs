//! A campaign's history for its export, with no more of it in memory than a file could hold.

use anyhow::Result;
use sqlx::{query_as, query_scalar};

use super::{Letter, Report, Step, Store, Story};

/// Of the newest steps' states together. An export stores them as differences, which are far smaller.
pub const MOST_HISTORY: usize = 64 << 20;
const MOST_PHOTOS: i64 = 7 << 20;

/// Each list is oldest first.
#[derive(Default)]
pub struct Whole {
    /// Those that no rewind undid.
    pub steps: Vec<Step>,
    pub letters: Vec<Letter>,
    pub reports: Vec<Report>,
    pub stories: Vec<Story>,
    pub lacks_steps: bool,
    pub lacks_photos: bool,
}

impl Store {
    pub async fn whole(&self, id: i64) -> Result<Whole> {
        let sql = "SELECT * FROM steps WHERE id IN (SELECT id FROM (
                SELECT id, sum(octet_length(state)) OVER (ORDER BY id DESC) AS size
                FROM steps WHERE campaign = ? AND NOT undone) WHERE size <= ?)
            ORDER BY id";
        let steps: Vec<Step> = query_as(sql).bind(id).bind(MOST_HISTORY as i64).fetch_all(&self.readers).await?;
        let sql = "SELECT count(*) FROM steps WHERE campaign = ? AND NOT undone";
        let all_steps: i64 = query_scalar(sql).bind(id).fetch_one(&self.readers).await?;
        let sql = "SELECT serial, turn, realm, text, iif(size <= ?2, photo, NULL) AS photo FROM stories JOIN (
                SELECT serial, sum(length(photo)) OVER (ORDER BY serial DESC) AS size FROM stories WHERE campaign = ?1)
            USING (serial) WHERE campaign = ?1 ORDER BY serial";
        let stories: Vec<Story> = query_as(sql).bind(id).bind(MOST_PHOTOS).fetch_all(&self.readers).await?;
        let letters = query_as("SELECT * FROM letters WHERE campaign = ? ORDER BY id").bind(id);
        let reports = query_as("SELECT * FROM reports WHERE campaign = ? ORDER BY id").bind(id);
        Ok(Whole {
            lacks_steps: (steps.len() as i64) < all_steps,
            lacks_photos: stories.iter().flat_map(|it| &it.photo).count() < self.count_photos(id).await? as usize,
            letters: letters.fetch_all(&self.readers).await?,
            reports: reports.fetch_all(&self.readers).await?,
            steps,
            stories,
        })
    }
}
