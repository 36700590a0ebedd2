//! History: steps, letters and reports. Rows are added, and never rewritten.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sqlx::{FromRow, SqliteConnection, query, query_as, query_scalar};

use super::{Changes, DraftRow, Header, Store};

#[derive(FromRow)]
pub struct Step {
    /// The turn that its state is in.
    pub turn: u32,
    pub input: String,
    pub rolls: String,
    pub events: String,
    pub state: String,
}

#[derive(Clone, FromRow, Serialize, Deserialize)]
pub struct Letter {
    pub sender: u8,
    pub recipient: u8,
    pub sent: u32,
    pub arrives: u32,
    pub text: String,
}

#[derive(FromRow, Serialize, Deserialize)]
pub struct Report {
    pub turn: u32,
    /// `None` is the public.
    pub realm: Option<u8>,
    pub text: String,
}

impl Store {
    /// The last so many letters that a realm has sent to each other one, and has had from it, oldest first.
    pub async fn letters(&self, id: i64, realm: Option<u8>, realms: usize, most: usize) -> Result<Vec<Letter>> {
        let sql = "WITH RECURSIVE others (other) AS (SELECT 0 UNION ALL SELECT other + 1 FROM others LIMIT ?3),
                pairs (author, reader) AS (SELECT ?2, other FROM others UNION ALL SELECT other, ?2 FROM others)
            SELECT l.* FROM pairs CROSS JOIN letters l ON l.id IN (
                SELECT id FROM letters INDEXED BY letters_by_pair
                WHERE campaign = ?1 AND sender = author AND recipient = reader AND (sender = ?2 OR arrives <=
                    (SELECT turn FROM steps WHERE campaign = ?1 AND NOT undone ORDER BY id DESC LIMIT 1))
                ORDER BY id DESC LIMIT ?4)
            ORDER BY l.id";
        let letters = query_as(sql).bind(id).bind(realm).bind(realms as i64).bind(most as i64);
        Ok(letters.fetch_all(&self.readers).await?)
    }

    /// The public's reports and a realm's own, for a turn or else for the last that has any.
    pub async fn reports(&self, id: i64, realm: Option<u8>, turn: Option<i64>) -> Result<Vec<Report>> {
        let sql = "SELECT * FROM reports WHERE campaign = ?1 AND (realm IS NULL OR realm = ?2) AND turn = coalesce(?3,
                (SELECT max(turn) FROM reports WHERE campaign = ?1 AND (realm IS NULL OR realm = ?2)))
            ORDER BY id";
        Ok(query_as(sql).bind(id).bind(realm).bind(turn).fetch_all(&self.readers).await?)
    }

    /// Every step's input and rolls. Of one that was undone, only the rolls remain.
    pub async fn history(&self, id: i64) -> Result<Vec<(String, String)>> {
        let sql = "SELECT iif(undone, 'null', input), rolls FROM steps WHERE campaign = ? ORDER BY id";
        Ok(query_as(sql).bind(id).fetch_all(&self.readers).await?)
    }

    /// The id, revision, input and state of each step in the last two turns, and those turns' orders.
    pub async fn recent(&self, id: i64) -> Result<(Vec<(i64, i64, String, String)>, Vec<DraftRow>)> {
        let sql = "SELECT turn - 1 FROM steps WHERE campaign = ? AND NOT undone ORDER BY id DESC LIMIT 1";
        let from: Option<i64> = query_scalar(sql).bind(id).fetch_optional(&self.readers).await?;
        let sql =
            "SELECT id, revision, input, state FROM steps WHERE campaign = ? AND NOT undone AND turn >= ? ORDER BY id";
        let steps = query_as(sql).bind(id).bind(from).fetch_all(&self.readers).await?;
        let drafts = query_as("SELECT * FROM drafts WHERE campaign = ? AND turn >= ?").bind(id).bind(from);
        Ok((steps, drafts.fetch_all(&self.readers).await?))
    }

    /// The map that pictures are drawn on.
    pub async fn map(&self, id: i64) -> Result<String> {
        let sql = "SELECT map FROM charters WHERE campaign = ? ORDER BY revision DESC LIMIT 1";
        Ok(query_scalar(sql).bind(id).fetch_one(&self.readers).await?)
    }
}

pub(super) async fn append(write: &mut SqliteConnection, header: &Header, changes: &Changes) -> Result<()> {
    if let Some(first) = changes.undo_from {
        let undo = query("UPDATE steps SET undone = 1 WHERE campaign = ? AND id >= ?");
        undo.bind(header.id).bind(first).execute(&mut *write).await?;
        let retire = query("DELETE FROM outbox WHERE campaign = ? AND message ->> 'lasting' IS NOT 1");
        retire.bind(header.id).execute(&mut *write).await?;
    }
    for step in &changes.steps {
        let insert = query("INSERT INTO steps VALUES (NULL, ?, ?, 0, ?, ?, ?, ?, ?, ?)").bind(header.id);
        let insert = insert.bind(header.revision + 1).bind(step.turn).bind(header.now.timestamp_millis());
        insert.bind(&step.input).bind(&step.rolls).bind(&step.events).bind(&step.state).execute(&mut *write).await?;
    }
    for letter in &changes.letters {
        let insert = query("INSERT INTO letters VALUES (NULL, ?, ?, ?, ?, ?, ?)").bind(header.id).bind(letter.sender);
        let insert = insert.bind(letter.recipient).bind(letter.sent).bind(letter.arrives);
        insert.bind(&letter.text).execute(&mut *write).await?;
    }
    for report in &changes.reports {
        let insert = query("INSERT INTO reports VALUES (NULL, ?, ?, ?, ?)").bind(header.id).bind(report.turn);
        insert.bind(report.realm).bind(&report.text).execute(&mut *write).await?;
    }
    Ok(())
}
