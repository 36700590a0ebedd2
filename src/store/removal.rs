//! Finding and deleting what belongs to a campaign.

use anyhow::Result;
use sqlx::{query, query_scalar};

use super::Store;

impl Store {
    pub async fn rooms(&self, campaign: i64) -> Result<Vec<u64>> {
        let rooms = query_scalar("SELECT channel FROM rooms WHERE campaign = ?").bind(campaign);
        Ok(rooms.fetch_all(&self.readers).await?.into_iter().map(|channel: i64| channel as u64).collect())
    }

    pub async fn forget_room(&self, channel: u64) -> Result<()> {
        query("DELETE FROM rooms WHERE channel = ?").bind(channel as i64).execute(&self.writer).await?;
        Ok(())
    }

    /// The addresses to which a message of the campaign's latest turns is parked.
    pub async fn parked_addresses(&self, campaign: i64) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT address FROM outbox WHERE campaign = ?1 AND parked IS NOT NULL
            AND turn >= (SELECT coalesce(max(turn), 0) - 1 FROM steps WHERE campaign = ?1)";
        Ok(query_scalar(sql).bind(campaign).fetch_all(&self.readers).await?)
    }

    /// Deletes a campaign with every row that refers to it, and the people who are in no other.
    pub async fn erase(&self, campaign: i64) -> Result<()> {
        let mut write = self.write().await?;
        query("PRAGMA secure_delete = ON").execute(&mut *write).await?;
        query("DELETE FROM campaigns WHERE id = ?").bind(campaign).execute(&mut *write).await?;
        query("DELETE FROM people WHERE user NOT IN (SELECT user FROM members)").execute(&mut *write).await?;
        Ok(write.commit().await?)
    }
}
