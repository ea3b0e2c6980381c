//! Renames that are about to happen, and what came of them.

use dz_os::{Identity, Serial};
use dz_types::{Hash, Place, Result};
use jiff::Timestamp;
use rusqlite::{Connection, params};

use super::{
    columns::{bytes, parsed_in, place_in, root_bytes},
    db::{Db, execute},
};
use crate::{sketch::Sketch, stored::Stored};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Purpose {
    Move,
    Return,
    /// Taking back a file that was swapped in just before a rename.
    Repair,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Method {
    Rename,
    /// Where the file system cannot rename without replacing.
    Link,
    /// To another disk.
    Copy,
}

#[derive(Clone, Debug)]
pub(crate) struct Intent {
    /// Names the intent, and what its link or its copy needs a name for.
    pub(crate) token: String,
    pub(crate) move_id: i64,
    pub(crate) purpose: Purpose,
    pub(crate) source: Place,
    pub(crate) target: Place,
    pub(crate) serial: Serial,
    /// A repair has none.
    pub(crate) sha256: Option<Hash>,
    pub(crate) method: Method,
}

/// How one file of a batch fared.
#[derive(Clone, Debug)]
pub(crate) struct Outcome {
    pub(crate) move_id: i64,
    pub(crate) purpose: Purpose,
    /// With an error it stays where it was.
    pub(crate) result: std::result::Result<(), String>,
    /// Of a file that was copied: the copy's identity, and where the file itself is set aside.
    pub(crate) copy: Option<(Option<Identity>, Option<Place>)>,
}

impl Outcome {
    pub(crate) fn new(move_id: i64, purpose: Purpose, result: Result<(), String>) -> Self {
        Self {
            move_id,
            purpose,
            result,
            copy: None,
        }
    }
}

pub(crate) struct IntentTable<'a> {
    pub(super) db: &'a Db,
}

impl IntentTable<'_> {
    /// Commits intents, each with its file's identity and sketch, and the folders that they will make.
    pub(crate) fn commit<'a>(
        &self,
        intents: impl Iterator<Item = (&'a Intent, Option<Identity>, Option<Sketch>)>,
        new_folders: &[Place],
    ) -> Result<()> {
        self.db.write(|db| {
            for (it, identity, sketch) in intents {
                execute(
                    db,
                    "UPDATE moves SET identity = coalesce(?, identity), sketch = coalesce(?, sketch) WHERE id = ?",
                    params![identity.as_ref().map(Identity::as_str), sketch.as_ref().map(Sketch::to_bytes), it.move_id],
                )?;
                let sql = "REPLACE INTO intents (token, folder, move, purpose, source_root, source, target_root, target, serial, sha256, method)
                           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
                let Intent { token, move_id, source, target, method, .. } = it;
                let (purpose, serial, hash) = (<&str>::from(it.purpose), it.serial.to_string(), it.sha256.spell());
                execute(db, sql, params![token, self.db.folder, move_id, purpose, root_bytes(source), bytes(&source.path), root_bytes(target), bytes(&target.path), serial, hash, <&str>::from(method)])?;
            }
            let sql = "INSERT OR IGNORE INTO made_folders VALUES (?, ?, ?)";
            new_folders.iter().try_for_each(|place| execute(db, sql, params![self.db.folder, root_bytes(place), bytes(&place.path)]).map(drop))
        })
    }

    /// The open intents, repairs first: they put right what the others are judged by.
    pub(crate) fn open(&self) -> Result<Vec<Intent>> {
        let sql = "SELECT token, move, purpose, source_root, source, target_root, target, serial, sha256, method
                   FROM intents WHERE folder = ? ORDER BY purpose != 'repair', rowid";
        self.db.rows(sql, [self.db.folder], |row| {
            Ok(Intent {
                token: row.get(0)?,
                move_id: row.get(1)?,
                purpose: parsed_in(row, 2)?,
                source: place_in(row, 3)?,
                target: place_in(row, 5)?,
                serial: parsed_in(row, 7)?,
                sha256: Stored::read(row.get(8)?),
                method: parsed_in(row, 9)?,
            })
        })
    }

    /// Closes every open intent. A move with no outcome is still to be done.
    pub(crate) fn conclude(&self, outcomes: &[Outcome]) -> Result<()> {
        self.db.write(|db| {
            for Outcome {
                move_id,
                purpose,
                result,
                copy,
            } in outcomes
            {
                let state = match (purpose, result) {
                    (Purpose::Move, Ok(())) | (Purpose::Return, Err(_)) => "moved",
                    (Purpose::Move, Err(_)) => "failed",
                    (Purpose::Return, Ok(())) => "returned",
                    (Purpose::Repair, _) => continue,
                };
                execute(
                    db,
                    "UPDATE moves SET state = ?, error = ? WHERE id = ?",
                    params![state, result.as_ref().err(), move_id],
                )?;
                if let Some((identity, aside)) = copy {
                    let sql =
                        "UPDATE moves SET identity = ?, aside_root = ?, aside = ? WHERE id = ?";
                    let (root, path) = aside
                        .as_ref()
                        .map(|it| (root_bytes(it), bytes(&it.path)))
                        .unzip();
                    execute(
                        db,
                        sql,
                        params![identity.as_ref().map(Identity::as_str), root, path, move_id],
                    )?;
                }
                match (purpose, result) {
                    (Purpose::Move, Ok(())) => self.forget_resident(db, *move_id)?,
                    (Purpose::Return, Ok(())) => conclude_return(db, *move_id)?,
                    _ => {}
                }
            }
            execute(db, "DELETE FROM intents WHERE folder = ?", [self.db.folder]).map(drop)
        })
    }

    /// What was said about a loose file must not pass to the next one of its name.
    fn forget_resident(&self, db: &Connection, move_id: i64) -> rusqlite::Result<()> {
        let sql = "DELETE FROM residents WHERE folder = ? AND name = (SELECT source FROM moves WHERE id = ?)";
        execute(db, sql, [self.db.folder, move_id]).map(drop)
    }
}

/// The later moves of the file are undone with it, and the earlier ones learn where it is.
fn conclude_return(db: &Connection, move_id: i64) -> rusqlite::Result<()> {
    let sql = "UPDATE moves SET rejected_at = ? WHERE id = ? AND return_rejects";
    execute(db, sql, params![Timestamp::now().to_string(), move_id])?;
    let sql = "DELETE FROM edits WHERE (folder, name, sha256) IN (
                   SELECT folder, source, sha256 FROM moves JOIN runs ON runs.id = run WHERE moves.id = ? AND return_rejects
               )";
    execute(db, sql, [move_id])?;
    let sql = "SELECT 1 FROM moves WHERE id = ?1 AND origin IS NOT NULL OR origin = ?1";
    if !db.prepare_cached(sql)?.exists([move_id])? {
        return Ok(());
    }
    let sql = "UPDATE moves SET state = iif(moves.id > back.id, 'returned', moves.state), found_root = back.source_root, found_at = back.source, identity = back.identity
               FROM (SELECT id, source_root, source, identity FROM moves WHERE id = ?1) AS back
               WHERE moves.id IN (
                   SELECT origin FROM moves WHERE id = ?1
                   UNION SELECT id FROM moves WHERE origin = (SELECT coalesce(origin, id) FROM moves WHERE id = ?1)
               ) AND moves.state IN ('moved', 'returning')";
    execute(db, sql, [move_id]).map(drop)
}
