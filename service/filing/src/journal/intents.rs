//! Renames that are about to happen, and what came of them.

use std::path::PathBuf;

use jiff::Timestamp;
use rusqlite::{Connection, params};

use super::{Journal, execute};
use crate::{
    Result,
    sketch::Sketch,
    stored_path::{bytes, path_in},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Move,
    Return,
    /// Taking back a file that was swapped in just before a rename.
    Repair,
}

impl Purpose {
    fn name(self) -> &'static str {
        match self {
            Self::Move => "move",
            Self::Return => "return",
            Self::Repair => "repair",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Intent {
    /// Names the intent, and the private folder of its link fallback.
    pub(crate) token: String,
    pub(crate) move_id: i64,
    pub(crate) purpose: Purpose,
    pub(crate) source: PathBuf,
    pub(crate) target: PathBuf,
    pub(crate) inode: i64,
    pub(crate) sha256: String,
    pub(crate) by_link: bool,
}

/// How one file of a batch fared.
#[derive(Clone, Debug)]
pub(crate) struct Outcome {
    pub(crate) move_id: i64,
    pub(crate) purpose: Purpose,
    /// With an error it stays where it was.
    pub(crate) result: std::result::Result<(), String>,
}

impl Journal {
    /// Commits intents, each with its file's identity and sketch, and the folders that they will make.
    pub(crate) fn intend<'a>(
        &self,
        intents: impl Iterator<Item = (&'a Intent, Option<String>, Option<Sketch>)>,
        new_folders: &[PathBuf],
    ) -> Result<()> {
        self.write(|db| {
            for (it, identity, sketch) in intents {
                execute(
                    db,
                    "UPDATE moves SET identity = coalesce(?, identity), sketch = coalesce(?, sketch) WHERE id = ?",
                    params![identity, sketch.as_ref().map(Sketch::to_bytes), it.move_id],
                )?;
                let sql = "REPLACE INTO intents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)";
                execute(
                    db,
                    sql,
                    params![
                        it.token,
                        self.folder,
                        it.move_id,
                        it.purpose.name(),
                        bytes(&it.source),
                        bytes(&it.target),
                        it.inode,
                        it.sha256,
                        it.by_link
                    ],
                )?;
            }
            let sql = "INSERT OR IGNORE INTO made_folders VALUES (?, ?)";
            new_folders
                .iter()
                .try_for_each(|path| execute(db, sql, params![self.folder, bytes(path)]).map(drop))
        })
    }

    /// The open intents, repairs first: they put right what the others are judged by.
    pub(crate) fn intents(&self) -> Result<Vec<Intent>> {
        let sql = "SELECT token, move, purpose, source, target, inode, sha256, by_link FROM intents WHERE folder = ? ORDER BY purpose != 'repair', rowid";
        self.rows(sql, [self.folder], |row| {
            let purpose = row.get_ref(2)?.as_str()?;
            Ok(Intent {
                token: row.get(0)?,
                move_id: row.get(1)?,
                purpose: [Purpose::Move, Purpose::Return]
                    .into_iter()
                    .find(|known| known.name() == purpose)
                    .unwrap_or(Purpose::Repair),
                source: path_in(row, 3)?,
                target: path_in(row, 4)?,
                inode: row.get(5)?,
                sha256: row.get(6)?,
                by_link: row.get(7)?,
            })
        })
    }

    /// Closes every open intent. A move with no outcome is still to be done.
    pub(crate) fn conclude(&self, outcomes: &[Outcome]) -> Result<()> {
        self.write(|db| {
            for Outcome {
                move_id,
                purpose,
                result,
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
                match (purpose, result) {
                    (Purpose::Move, Ok(())) => self.forget_resident(db, *move_id)?,
                    (Purpose::Return, Ok(())) => conclude_return(db, *move_id)?,
                    _ => {}
                }
            }
            execute(db, "DELETE FROM intents WHERE folder = ?", [self.folder]).map(drop)
        })
    }

    /// What was said about a loose file must not pass to the next one of its name.
    fn forget_resident(&self, db: &Connection, move_id: i64) -> Result<()> {
        let sql = "DELETE FROM residents WHERE folder = ? AND name = (SELECT source FROM moves WHERE id = ?)";
        execute(db, sql, [self.folder, move_id]).map(drop)
    }
}

/// The later moves of the file are undone with it, and the earlier ones learn where it is.
fn conclude_return(db: &Connection, move_id: i64) -> Result<()> {
    let sql = "UPDATE moves SET rejected_at = ? WHERE id = ? AND return_rejects";
    execute(db, sql, params![Timestamp::now().to_string(), move_id])?;
    let sql = "UPDATE moves SET state = iif(moves.id > back.id, 'returned', moves.state), found_at = back.source, identity = back.identity
               FROM (SELECT id, source, identity FROM moves WHERE id = ?1) AS back
               WHERE moves.id IN (
                   SELECT origin FROM moves WHERE id = ?1
                   UNION SELECT id FROM moves WHERE origin = (SELECT coalesce(origin, id) FROM moves WHERE id = ?1)
               ) AND moves.state IN ('moved', 'returning')";
    execute(db, sql, [move_id]).map(drop)
}
