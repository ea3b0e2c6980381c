//! Who each content comes from, so that one sender gets one spelling.

use dz_types::Hash;
use rusqlite::{OptionalExtension, Row, params};

use crate::{Result, catalogue::Catalogue};

/// The vendor of one content.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sender {
    /// What all spellings of its name share.
    pub key: String,
    /// Its name.
    pub name: String,
    /// Whether OCR read the name.
    pub is_scanned: bool,
}

fn sender(row: &Row) -> rusqlite::Result<Sender> {
    Ok(Sender {
        key: row.get(0)?,
        name: row.get(1)?,
        is_scanned: row.get(2)?,
    })
}

/// The senders in the catalogue.
pub struct Senders<'a>(pub(crate) &'a Catalogue);

impl Senders<'_> {
    /// Sets or clears the sender of a stored content. It goes when the content does.
    pub fn put(&self, hash: &Hash, new: Option<&Sender>) -> Result<()> {
        let db = self.0.db();
        let mut stored =
            db.prepare_cached("SELECT key, name, is_scanned FROM senders WHERE hash = ?")?;
        if stored.query_row([hash.0], sender).optional()?.as_ref() == new {
            return Ok(());
        }
        match new {
            Some(new) => db.execute(
                "REPLACE INTO senders (hash, key, name, is_scanned) SELECT hash, ?, ?, ? FROM contents WHERE hash = ?",
                params![new.key, new.name, new.is_scanned, hash.0],
            ),
            None => db.execute("DELETE FROM senders WHERE hash = ?", [hash.0]),
        }?;
        Ok(())
    }

    /// Whether any content but `own` comes from the sender with this `key`.
    pub fn has(&self, key: &str, own: &Hash) -> Result<bool> {
        Ok(self
            .0
            .db()
            .prepare_cached("SELECT 1 FROM senders WHERE key = ? AND hash != ?")?
            .exists(params![key, own.0])?)
    }

    /// The first spelling that was stored for this `key`.
    pub fn spelling(&self, key: &str) -> Result<Option<String>> {
        let names = self.0.rows(
            "SELECT name FROM senders WHERE key = ? ORDER BY turn LIMIT 1",
            [key],
            |row| row.get(0),
        )?;
        Ok(names.into_iter().next())
    }

    /// The senders with keys of this `length` whose names were typed, or were read alike more than once.
    pub fn trusted(&self, length: usize) -> Result<Vec<Sender>> {
        self.0.rows(
            "SELECT key, name, min(is_scanned) FROM senders WHERE length(key) = ?
             GROUP BY key HAVING NOT min(is_scanned) OR count(*) > 1 ORDER BY count(*) DESC, key",
            [length as i64],
            sender,
        )
    }
}
