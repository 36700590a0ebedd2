//! What is remembered of a person across campaigns.

use anyhow::Result;
use sqlx::{FromRow, query, query_as};

use super::Store;

#[derive(Default, FromRow)]
pub struct Person {
    pub dm: Option<i64>,
    pub chosen: Option<i64>,
    pub pending: Option<String>,
}

impl Store {
    pub async fn person(&self, user: u64) -> Result<Person> {
        let person = query_as("SELECT * FROM people WHERE user = ?").bind(user as i64);
        Ok(person.fetch_optional(&self.readers).await?.unwrap_or_default())
    }

    /// Discord blocks a bot that opens many DM channels, so each is opened once.
    pub async fn set_dm(&self, user: u64, channel: Option<u64>) -> Result<()> {
        let sql = "INSERT INTO people (user, dm) VALUES (?1, ?2) ON CONFLICT (user) DO UPDATE SET dm = ?2";
        query(sql).bind(user as i64).bind(channel.map(|channel| channel as i64)).execute(&self.writer).await?;
        Ok(())
    }

    pub async fn set_choice(&self, user: u64, chosen: Option<i64>, pending: Option<&str>) -> Result<()> {
        let sql = "INSERT INTO people (user, chosen, pending) VALUES (?1, ?2, ?3)
            ON CONFLICT (user) DO UPDATE SET chosen = ?2, pending = ?3";
        query(sql).bind(user as i64).bind(chosen).bind(pending).execute(&self.writer).await?;
        Ok(())
    }
}
