//! Players' stories, and the history as the chronicle reads it: a turn at a time, so that no campaign is too long.

use anyhow::Result;
use sqlx::{FromRow, SqliteConnection, query, query_as, query_scalar};

use super::{Letter, Step, Store};

#[derive(FromRow)]
pub struct Story {
    /// Counted through its campaign.
    pub serial: u32,
    pub turn: u32,
    pub realm: u8,
    pub text: String,
    /// A JPEG.
    pub photo: Option<Vec<u8>>,
}

#[derive(FromRow)]
pub struct Numbered {
    pub id: i64,
    #[sqlx(flatten)]
    pub step: Step,
}

impl Store {
    pub async fn photo(&self, campaign: i64, serial: u32) -> Result<Option<Vec<u8>>> {
        let photo = query_scalar("SELECT photo FROM stories WHERE campaign = ? AND serial = ?").bind(campaign);
        Ok(photo.bind(serial).fetch_optional(&self.readers).await?.flatten())
    }

    pub async fn count_photos(&self, campaign: i64) -> Result<u32> {
        let count = query_scalar("SELECT count(*) FROM stories WHERE campaign = ? AND photo IS NOT NULL");
        Ok(count.bind(campaign).fetch_one(&self.readers).await?)
    }

    pub async fn stories(&self, campaign: i64, turn: u32) -> Result<Vec<Story>> {
        let stories = query_as("SELECT * FROM stories WHERE campaign = ? AND turn = ? ORDER BY serial");
        Ok(stories.bind(campaign).bind(turn).fetch_all(&self.readers).await?)
    }

    pub async fn letters_sent(&self, campaign: i64, turn: u32) -> Result<Vec<Letter>> {
        let letters = query_as("SELECT * FROM letters WHERE campaign = ?1 AND arrives >= ?2 AND sent = ?2 ORDER BY id");
        Ok(letters.bind(campaign).bind(turn).fetch_all(&self.readers).await?)
    }

    /// The steps after one that no rewind undid, up to the one that ended a turn.
    pub async fn steps_of(&self, campaign: i64, turn: u32, after: i64) -> Result<Vec<Numbered>> {
        let sql = "SELECT * FROM steps WHERE campaign = ?1 AND NOT undone AND id > ?3 AND id <= coalesce(
                (SELECT id FROM steps WHERE campaign = ?1 AND NOT undone AND id > ?3 AND turn > ?2 ORDER BY id LIMIT 1),
                (SELECT max(id) FROM steps))
            ORDER BY id";
        Ok(query_as(sql).bind(campaign).bind(turn).bind(after).fetch_all(&self.readers).await?)
    }
}

pub(super) async fn append(write: &mut SqliteConnection, campaign: i64, stories: &[Story]) -> Result<()> {
    for story in stories {
        let insert = query("INSERT INTO stories VALUES (?, ?, ?, ?, ?, ?)").bind(campaign).bind(story.serial);
        insert.bind(story.turn).bind(story.realm).bind(&story.text).bind(&story.photo).execute(&mut *write).await?;
    }
    Ok(())
}
