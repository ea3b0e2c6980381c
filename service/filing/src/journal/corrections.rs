//! The kinds that the user has put right. They hold for all of a user's folders.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::{FILE, Journal};
use crate::{
    Result,
    probe::Probe,
    stored_path::{bytes, path_in},
};

/// The user's word on what one content is.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Correction {
    /// Names it. It is given when the correction is saved, and never given again.
    pub id: i64,
    /// When it was made.
    pub at: Timestamp,
    /// The hash of the content.
    pub content: String,
    /// What the file was called.
    pub name: PathBuf,
    /// The kind that the user gave it.
    pub kind: String,
    /// What the caller knows similar files by.
    pub likeness: String,
}

/// What a correction changed, kept with the move that it caused so that undo can take it back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Amendment {
    content: String,
    kind: String,
    /// The kind that an earlier correction gave the same content.
    earlier: Option<String>,
}

impl Journal {
    /// Gives whether the correction was still in force.
    pub(crate) fn withdraw(
        &self,
        Amendment {
            content,
            kind,
            earlier,
        }: &Amendment,
    ) -> Result<bool> {
        let sql = "REPLACE INTO corrections (at, content, name, kind, likeness)
                   SELECT at, content, name, ?3, likeness FROM corrections WHERE content = ?1 AND kind = ?2";
        self.write(|db| {
            let changed = match earlier {
                Some(earlier) => db.execute(sql, [content, kind, earlier])?,
                None => db.execute(
                    "DELETE FROM corrections WHERE content = ? AND kind = ?",
                    [content, kind],
                )?,
            };
            Ok(changed > 0)
        })
    }
}

impl Correction {
    /// A text that changes whenever the corrections in the state folder `home` do; empty with none.
    pub fn version(home: &Path) -> Result<String> {
        if !home.join(FILE).exists() {
            return Ok(String::new());
        }
        let sql = "SELECT coalesce(count(*) || ' up to ' || max(id), '') FROM corrections";
        Ok(Journal::open(home, Probe::default())?
            .db
            .query_row(sql, [], |row| row.get(0))?)
    }

    /// The corrections in the state folder `home`, oldest first.
    pub fn all(home: &Path) -> Result<Vec<Self>> {
        if !home.join(FILE).exists() {
            return Ok(Vec::new());
        }
        let sql = "SELECT id, at, content, name, kind, likeness FROM corrections ORDER BY id";
        Journal::open(home, Probe::default())?.rows(sql, [], |row| {
            let at = row.get::<_, String>(1)?.parse().unwrap_or_default();
            Ok(Self {
                id: row.get(0)?,
                at,
                content: row.get(2)?,
                name: path_in(row, 3)?,
                kind: row.get(4)?,
                likeness: row.get(5)?,
            })
        })
    }

    /// Saves it, in the place of any other for the same content.
    pub fn save(&mut self, home: &Path) -> Result<Amendment> {
        let journal = Journal::open(home, Probe::default())?;
        let sql = "SELECT kind FROM corrections WHERE content = ?";
        let earlier = journal.rows(sql, [&self.content], |row| row.get(0))?.pop();
        let sql = "REPLACE INTO corrections (at, content, name, kind, likeness) VALUES (?, ?, ?, ?, ?) RETURNING id";
        self.at = Timestamp::now();
        let values = params![
            self.at.to_string(),
            self.content,
            bytes(&self.name),
            self.kind,
            self.likeness
        ];
        self.id = journal.write(|db| Ok(db.query_row(sql, values, |row| row.get(0))?))?;
        Ok(Amendment {
            content: self.content.clone(),
            kind: self.kind.clone(),
            earlier,
        })
    }

    /// Forgets it.
    pub fn remove(&self, home: &Path) -> Result<()> {
        Journal::open(home, Probe::default())?
            .write_one("DELETE FROM corrections WHERE id = ?", [self.id])
    }
}
