//! Messages that are owed, and the channels that they go to.

use anyhow::Result;
use chrono::{DateTime, Utc};
use sqlx::{FromRow, SqliteConnection, query, query_as, query_scalar};

use super::{Changes, Header, Store, time};

/// The first message that is owed to one address of one campaign.
#[derive(Clone, FromRow)]
pub struct Head {
    pub id: i64,
    pub campaign: i64,
    pub address: String,
}

#[derive(FromRow)]
pub struct Post {
    pub id: i64,
    pub campaign: i64,
    pub address: String,
    pub turn: u32,
    /// In milliseconds since 1970.
    pub written: i64,
    /// The campaign's revision that owed it.
    pub revision: i64,
    pub failures: u32,
    pub message: String,
    /// The campaign's server and public channel.
    pub guild: i64,
    pub channel: i64,
    /// The bot is not in that server.
    pub removed: bool,
}

impl Store {
    /// What may be sent now, oldest first.
    pub async fn heads(&self, now: DateTime<Utc>) -> Result<Vec<Head>> {
        // Beside `min`, SQLite takes `retry` from the row that has the least id.
        let sql = "SELECT min(id) AS id, campaign, address FROM outbox WHERE parked IS NULL
            GROUP BY campaign, address HAVING retry <= ? ORDER BY 1";
        Ok(query_as(sql).bind(now.timestamp_millis()).fetch_all(&self.readers).await?)
    }

    pub async fn next_retry(&self, now: DateTime<Utc>) -> Result<Option<DateTime<Utc>>> {
        let sql = "SELECT min(retry) FROM outbox WHERE parked IS NULL AND retry > ?";
        Ok(time(query_scalar(sql).bind(now.timestamp_millis()).fetch_one(&self.readers).await?))
    }

    /// The message that is first for a head's address now, if its time has come.
    pub async fn post(&self, head: &Head, now: DateTime<Utc>) -> Result<Option<Post>> {
        let sql = "SELECT o.*, guild, channel, removed IS NOT NULL AS removed
            FROM outbox o JOIN campaigns c ON c.id = o.campaign WHERE retry <= ?
            AND o.id = (SELECT min(id) FROM outbox WHERE campaign = ? AND address = ? AND parked IS NULL)";
        let post = query_as(sql).bind(now.timestamp_millis()).bind(head.campaign).bind(&head.address);
        Ok(post.fetch_optional(&self.readers).await?)
    }

    /// Whether a message has been neither delivered, parked nor sent elsewhere.
    pub async fn is_owed(&self, id: i64) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM outbox WHERE id = ? AND parked IS NULL)";
        Ok(query_scalar(sql).bind(id).fetch_one(&self.readers).await?)
    }

    /// The campaign's newest message that is owed, and how many there are.
    pub async fn backlog(&self, campaign: i64) -> Result<(i64, u32)> {
        let sql = "SELECT coalesce(max(id), 0), count(*) FROM outbox WHERE campaign = ? AND parked IS NULL";
        Ok(query_as(sql).bind(campaign).fetch_one(&self.readers).await?)
    }

    /// The message that fills a slot in a channel.
    pub async fn slot(&self, campaign: i64, slot: &str, channel: u64) -> Result<Option<u64>> {
        let found = query_scalar("SELECT message FROM slots WHERE campaign = ? AND slot = ? AND channel = ?");
        let found = found.bind(campaign).bind(slot).bind(channel as i64).fetch_optional(&self.readers).await?;
        Ok(found.map(|message: i64| message as u64))
    }

    /// `posted` is the channel, and the message that it became there.
    pub async fn delivered(&self, post: &Post, posted: Option<(u64, u64)>, slot: Option<&str>) -> Result<()> {
        let mut write = self.write().await?;
        query("DELETE FROM outbox WHERE id = ?").bind(post.id).execute(&mut *write).await?;
        if let Some((channel, message)) = posted {
            // The campaign may have been deleted meanwhile.
            // An edit leaves the bookmark where it is.
            let sql = "INSERT INTO bookmarks SELECT id, ?1, ?2 FROM campaigns WHERE id = ?3
                ON CONFLICT DO UPDATE SET message = max(message, ?2)";
            query(sql).bind(channel as i64).bind(message as i64).bind(post.campaign).execute(&mut *write).await?;
            if let Some(slot) = slot {
                let fill = query("REPLACE INTO slots SELECT id, ?, ?, ? FROM campaigns WHERE id = ?").bind(slot);
                fill.bind(channel as i64).bind(message as i64).bind(post.campaign).execute(&mut *write).await?;
            }
        }
        Ok(write.commit().await?)
    }

    pub async fn retry_at(&self, id: i64, at: DateTime<Utc>) -> Result<()> {
        let update = query("UPDATE outbox SET failures = failures + 1, retry = ? WHERE id = ?");
        update.bind(at.timestamp_millis()).bind(id).execute(&self.writer).await?;
        Ok(())
    }

    pub async fn park(&self, id: i64, reason: &str) -> Result<()> {
        park(&mut *self.writer.acquire().await?, id, reason).await
    }

    /// The messages of the same turn to the same address that are parked already, each with its revision.
    pub async fn parked_before(&self, post: &Post) -> Result<Vec<(i64, String)>> {
        let sql = "SELECT revision, message FROM outbox
            WHERE campaign = ? AND address = ? AND turn = ? AND parked IS NOT NULL";
        Ok(query_as(sql).bind(post.campaign).bind(&post.address).bind(post.turn).fetch_all(&self.readers).await?)
    }

    pub async fn bookmark(&self, campaign: i64, channel: u64) -> Result<Option<u64>> {
        let found = query_scalar("SELECT message FROM bookmarks WHERE campaign = ? AND channel = ?").bind(campaign);
        Ok(found.bind(channel as i64).fetch_optional(&self.readers).await?.map(|message: i64| message as u64))
    }

    /// A realm's private channel, and who was let in.
    pub async fn room(&self, campaign: i64, realm: u8) -> Result<Option<(u64, String)>> {
        let room = query_as("SELECT channel, readers FROM rooms WHERE campaign = ? AND realm = ?");
        let room: Option<(i64, _)> = room.bind(campaign).bind(realm).fetch_optional(&self.readers).await?;
        Ok(room.map(|(channel, readers)| (channel as u64, readers)))
    }

    pub async fn set_room(&self, campaign: i64, realm: u8, room: Option<(u64, &str)>) -> Result<()> {
        let change = match room {
            Some((channel, readers)) => {
                query("REPLACE INTO rooms VALUES (?3, ?4, ?1, ?2)").bind(channel as i64).bind(readers)
            }
            None => query("DELETE FROM rooms WHERE campaign = ? AND realm = ?"),
        };
        change.bind(campaign).bind(realm).execute(&self.writer).await?;
        Ok(())
    }
}

pub(super) async fn update(write: &mut SqliteConnection, header: &Header, changes: &Changes) -> Result<()> {
    for (from, others) in &changes.forward {
        for to in others {
            let sql = "INSERT INTO outbox (campaign, address, turn, written, revision, message)
                SELECT campaign, ?, turn, written, revision, message FROM outbox
                WHERE campaign = ? AND address = ? AND parked IS NULL ORDER BY id";
            query(sql).bind(to).bind(header.id).bind(from).execute(&mut *write).await?;
        }
        let delete = query("DELETE FROM outbox WHERE campaign = ? AND address = ? AND parked IS NULL");
        delete.bind(header.id).bind(from).execute(&mut *write).await?;
    }
    if let Some((id, reason)) = &changes.park {
        park(write, *id, reason).await?;
    }
    for address in &changes.unpark {
        let sql = "UPDATE outbox SET parked = NULL WHERE campaign = ? AND address = ? AND parked IS NOT NULL";
        query(sql).bind(header.id).bind(address).execute(&mut *write).await?;
    }
    for (address, message) in &changes.posts {
        owe(write, header.id, header.turn, header.now, address, message).await?;
    }
    Ok(())
}

pub(super) async fn owe(
    write: &mut SqliteConnection,
    campaign: i64,
    turn: u32,
    now: DateTime<Utc>,
    address: &str,
    message: &str,
) -> Result<()> {
    // Only the latest words for a slot are worth sending.
    if message.contains("\"slot\":") {
        let sql = "DELETE FROM outbox WHERE campaign = ? AND address = ? AND parked IS NULL
            AND iif(json_valid(message), message ->> 'slot', NULL) = ? ->> 'slot'";
        query(sql).bind(campaign).bind(address).bind(message).execute(&mut *write).await?;
    }
    let sql = "INSERT INTO outbox (campaign, address, turn, written, message, revision)
        SELECT id, ?2, ?3, ?4, ?5, revision FROM campaigns WHERE id = ?1";
    query(sql)
        .bind(campaign)
        .bind(address)
        .bind(turn)
        .bind(now.timestamp_millis())
        .bind(message)
        .execute(write)
        .await?;
    Ok(())
}

async fn park(write: &mut SqliteConnection, id: i64, reason: &str) -> Result<()> {
    query("UPDATE outbox SET parked = ? WHERE id = ?").bind(reason).bind(id).execute(write).await?;
    Ok(())
}
