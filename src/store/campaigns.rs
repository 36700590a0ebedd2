//! A campaign is read whole, and changed in one transaction.

use anyhow::{Result, ensure};
use chrono::{DateTime, TimeDelta, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sqlx::{FromRow, SqliteConnection, query, query_as, query_scalar};

use super::{Authorship, Letter, Packed, Report, Step, Store, Story, time};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(rename_all = "lowercase")]
pub enum Status {
    Lobby,
    Running,
    Over,
}

/// A campaign as it stands.
pub struct Stored {
    pub revision: i64,
    pub record: String,
    pub charter: Charter,
    /// `None` in a lobby.
    pub state: Option<Packed>,
    /// For this turn and, after a rewind, the next.
    pub drafts: Vec<DraftRow>,
    /// Those that were sent this turn, or are still on their way.
    pub letters: Vec<Letter>,
}

#[derive(Clone, FromRow)]
pub struct Charter {
    pub rulebook: String,
    pub map: String,
}

#[derive(FromRow)]
pub struct DraftRow {
    pub turn: u32,
    pub realm: u8,
    pub sheet: String,
    pub ready: bool,
}

/// The record, and what is looked up without it.
pub struct Header {
    pub id: i64,
    /// The revision that was read; 0 for a new campaign.
    pub revision: i64,
    pub record: String,
    pub guild: u64,
    pub channel: u64,
    pub name: String,
    pub status: Status,
    pub turn: u32,
    pub deadline: Option<DateTime<Utc>>,
    pub alarm: Option<DateTime<Utc>>,
    pub now: DateTime<Utc>,
}

#[derive(PartialEq, Eq)]
pub struct Member {
    pub user: u64,
    pub plays: bool,
    pub organises: bool,
}

/// What a use case adds.
#[derive(Default)]
pub struct Changes {
    /// In place of the present ones.
    pub members: Option<Vec<Member>>,
    pub charter: Option<Charter>,
    /// Sets the alarm even if the campaign was halted.
    pub resumes: bool,
    /// The time for which its clock was stopped has been given back.
    pub restarts: bool,
    /// Its deletion has begun.
    pub expires: bool,
    /// Marks the steps from this one on as undone, and drops the messages that are still owed about them.
    pub undo_from: Option<i64>,
    /// Makes a milestone of the last step that was stored.
    pub keeps_last_state: bool,
    pub steps: Vec<Step>,
    /// Nobody can go back any more to a step that ended in this turn or before.
    pub seal_through: Option<u32>,
    pub drafts: Vec<DraftRow>,
    pub letters: Vec<Letter>,
    /// A JPEG, with its serial.
    pub letter_picture: Option<(u32, Vec<u8>)>,
    pub reports: Vec<Report>,
    pub stories: Vec<Story>,
    /// The serials of events that will not be posted after all.
    pub withdrawn_stories: Vec<u32>,
    pub erased: Vec<Authorship>,
    /// Sends what is owed to an address to each of some others instead.
    pub forward: Vec<(String, Vec<String>)>,
    /// Its private channels are in a server that it has left.
    pub forgets_rooms: bool,
    /// A message that cannot be delivered, and why.
    pub park: Option<(i64, String)>,
    /// Addresses whose parked messages are tried again.
    pub unpark: Vec<String>,
    /// Each an address and a message.
    pub posts: Vec<(String, String)>,
}

/// A campaign as it concerns one person in one channel.
#[derive(Clone, FromRow)]
pub struct Listing {
    pub id: i64,
    pub name: String,
    pub status: Status,
    /// Whether the channel is its public one, or one of its realms'.
    pub here: bool,
    pub plays: bool,
    pub organises: bool,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.drafts.is_empty() && self.is_only_orders()
    }

    /// Whether the state or the rulebook may differ from those that were loaded.
    pub fn moves_the_game(&self) -> bool {
        !self.steps.is_empty() || self.undo_from.is_some() || self.charter.is_some()
    }

    pub fn is_only_orders(&self) -> bool {
        let lists = [self.letters.len(), self.posts.len(), self.unpark.len(), self.forward.len()];
        lists == [0; 4] && !self.moves_the_game() && !self.resumes && !self.restarts && self.park.is_none()
    }
}

impl Store {
    /// The id for the next campaign. The caller lets nobody else ask until it has committed.
    pub async fn next_id(&self) -> Result<i64> {
        let sql = "SELECT coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'campaigns'), 0) + 1";
        Ok(query_scalar(sql).fetch_one(&self.readers).await?)
    }

    pub async fn record(&self, id: i64) -> Result<Option<String>> {
        Ok(query_scalar("SELECT record FROM campaigns WHERE id = ?").bind(id).fetch_optional(&self.readers).await?)
    }

    /// The caller lets no other request change the campaign meanwhile. Each query is a trip to another thread, so one
    /// that would find nothing is not made.
    pub async fn load(&self, id: i64) -> Result<Option<Stored>> {
        let mut read = self.readers.acquire().await?;
        let sql = "SELECT c.revision, record, rulebook, map, coalesce(turn, 0), state,
                EXISTS (SELECT 1 FROM drafts d WHERE d.campaign = c.id AND d.turn >= coalesce(s.turn, 0)),
                EXISTS (SELECT 1 FROM letters l WHERE l.campaign = c.id AND l.arrives >= coalesce(s.turn, 0))
            FROM campaigns c
            JOIN charters r ON r.campaign = c.id
                AND r.revision = (SELECT max(revision) FROM charters WHERE campaign = c.id)
            LEFT JOIN steps s ON s.id =
                (SELECT id FROM steps WHERE campaign = c.id AND NOT undone ORDER BY id DESC LIMIT 1)
            WHERE c.id = ?";
        let row: Option<(_, _, _, _, u32, _, _, _)> = query_as(sql).bind(id).fetch_optional(&mut *read).await?;
        let Some((revision, record, rulebook, map, turn, state, has_drafts, has_letters)) = row else {
            return Ok(None);
        };
        let (mut drafts, mut letters) = Default::default();
        if has_drafts {
            let sql = "SELECT * FROM drafts WHERE campaign = ? AND turn >= ?";
            drafts = query_as(sql).bind(id).bind(turn).fetch_all(&mut *read).await?;
        }
        if has_letters {
            let sql = "SELECT * FROM letters WHERE campaign = ?1 AND arrives >= ?2 AND (sent = ?2 OR arrives > ?2)
                ORDER BY id";
            letters = query_as(sql).bind(id).bind(turn).fetch_all(&mut *read).await?;
        }
        Ok(Some(Stored { revision, record, charter: Charter { rulebook, map }, state, drafts, letters }))
    }

    /// Stores everything or nothing, and nothing if the campaign has changed since it was read.
    pub async fn commit(&self, header: &Header, changes: &Changes) -> Result<()> {
        let mut write = self.write().await?;
        let sql = "INSERT INTO campaigns (id, revision, record, guild, channel, name, status, deadline, alarm)
            VALUES (?1, ?2 + 1, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
            ON CONFLICT (id) DO UPDATE SET revision = ?2 + 1, record = ?3, guild = ?4, channel = ?5, name = ?6,
                status = ?7, deadline = ?8, alarm = iif(halted AND NOT ?10, NULL, ?9), halted = halted AND NOT ?10
            WHERE revision = ?2";
        let save = query(sql).bind(header.id).bind(header.revision).bind(&header.record);
        let save = save.bind(header.guild as i64).bind(header.channel as i64).bind(&header.name).bind(header.status);
        // Rounded up, or the row would be due before its campaign is.
        let millis = |at: DateTime<Utc>| (at + TimeDelta::nanoseconds(999_999)).timestamp_millis();
        let [deadline, alarm] = [header.deadline, header.alarm].map(|at| at.map(millis));
        let saved = save.bind(deadline).bind(alarm).bind(changes.resumes).execute(&mut *write).await?;
        ensure!(saved.rows_affected() == 1, "campaign {} changed while a step was being worked out", header.id);
        save_settings(&mut write, header, changes).await?;
        super::steps::append(&mut write, header, changes).await?;
        super::archive::append(&mut write, header, changes).await?;
        super::stories::append(&mut write, header.id, &changes.stories).await?;
        super::stories::withdraw(&mut write, header.id, &changes.withdrawn_stories).await?;
        super::outbox::update(&mut write, header, changes).await?;
        super::outages::update(&mut write, header, changes).await?;
        super::removal::update(&mut write, header, changes).await?;
        Ok(write.commit().await?)
    }

    /// A server's campaigns or, in a DM, the person's own.
    pub async fn listings(&self, user: u64, guild: Option<u64>, channel: u64) -> Result<Vec<Listing>> {
        let sql = "SELECT id, name, status, coalesce(plays, 0) AS plays, coalesce(organises, 0) AS organises,
                channel = ?3 OR EXISTS (SELECT 1 FROM rooms r WHERE r.campaign = id AND r.channel = ?3) AS here
            FROM campaigns LEFT JOIN members m ON m.campaign = id AND m.user = ?1
            WHERE id IN (SELECT id FROM campaigns WHERE guild = ?2
                UNION ALL SELECT campaign FROM members WHERE user = ?1 AND ?2 IS NULL)
            ORDER BY id DESC";
        let listings = query_as(sql).bind(user as i64).bind(guild.map(|guild| guild as i64)).bind(channel as i64);
        Ok(listings.fetch_all(&self.readers).await?)
    }

    pub async fn due(&self, now: DateTime<Utc>) -> Result<Vec<i64>> {
        let due = query_scalar("SELECT id FROM campaigns WHERE alarm <= ? AND stopped IS NULL ORDER BY alarm, id");
        Ok(due.bind(now.timestamp_millis()).fetch_all(&self.readers).await?)
    }

    pub async fn next_alarm(&self) -> Result<Option<DateTime<Utc>>> {
        let sql = "SELECT min(alarm) FROM campaigns WHERE alarm IS NOT NULL AND stopped IS NULL";
        Ok(time(query_scalar(sql).fetch_one(&self.readers).await?))
    }

    pub async fn next_deadline(&self) -> Result<Option<DateTime<Utc>>> {
        Ok(time(query_scalar("SELECT min(deadline) FROM campaigns").fetch_one(&self.readers).await?))
    }

    /// Stops the clock of a campaign that cannot be read or stepped, and owes an address one message about it.
    pub async fn halt(&self, id: i64, address: &str, message: &str, now: DateTime<Utc>) -> Result<()> {
        let mut write = self.write().await?;
        query("UPDATE campaigns SET alarm = NULL, deadline = NULL, halted = 1 WHERE id = ?")
            .bind(id)
            .execute(&mut *write)
            .await?;
        super::outbox::owe(&mut write, id, 0, now, address, message).await?;
        Ok(write.commit().await?)
    }
}

async fn save_settings(write: &mut SqliteConnection, header: &Header, changes: &Changes) -> Result<()> {
    if let Some(members) = &changes.members {
        query("DELETE FROM members WHERE campaign = ?").bind(header.id).execute(&mut *write).await?;
        for member in members {
            let insert = query("INSERT INTO members VALUES (?, ?, ?, ?)").bind(member.user as i64).bind(header.id);
            insert.bind(member.plays).bind(member.organises).execute(&mut *write).await?;
        }
    }
    if let Some(charter) = &changes.charter {
        let insert = query("INSERT INTO charters VALUES (?, ?, ?, ?)").bind(header.id).bind(header.revision + 1);
        insert.bind(&charter.rulebook).bind(&charter.map).execute(&mut *write).await?;
    }
    if changes.forgets_rooms {
        query("DELETE FROM rooms WHERE campaign = ?").bind(header.id).execute(&mut *write).await?;
    }
    for authorship in &changes.erased {
        super::people::erase_writings(write, header.id, authorship).await?;
    }
    for draft in &changes.drafts {
        let insert = query("REPLACE INTO drafts VALUES (?, ?, ?, ?, ?)").bind(header.id).bind(draft.turn);
        insert.bind(draft.realm).bind(&draft.sheet).bind(draft.ready).execute(&mut *write).await?;
    }
    Ok(())
}
