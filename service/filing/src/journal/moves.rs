//! Each move of each run. A file's first move and its refilings make a chain.

use std::path::{Path, PathBuf};

use rusqlite::{Row, ToSql, params};

use super::{Journal, Run, execute};
use crate::{
    Item, QUARANTINE, Result,
    sketch::Sketch,
    stored_path::{bytes, path_in},
};

/// Of a move whose file is still where dz can put it back from.
pub(super) const STANDS: &str = "moves.state IN ('moved', 'returning') AND NOT is_trashed";

#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub(crate) id: i64,
    pub(crate) run: i64,
    pub(crate) source: PathBuf,
    pub(crate) target: PathBuf,
    /// Empty for a follow-up that the TypeScript version wrote.
    pub(crate) sha256: String,
    item: Option<String>,
    approved: bool,
    /// The move that this follow-up belongs to.
    pub(crate) follows: Option<i64>,
    pub(crate) content: Option<String>,
    pub(crate) return_edited: bool,
    pub(crate) error: Option<String>,
    /// The first move of its chain, which may be itself.
    pub(crate) origin: i64,
    pub(crate) identity: Option<String>,
    pub(crate) sketch: Option<Sketch>,
    /// Where its file was last found.
    pub(crate) place: PathBuf,
    pub(crate) is_lost: bool,
}

/// What a search for a move's file came to: its path and identity, or nothing.
pub(crate) type Finding = (i64, Option<(PathBuf, Option<String>)>);

impl Move {
    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get(0)?,
            run: row.get(1)?,
            source: path_in(row, 2)?,
            target: path_in(row, 3)?,
            sha256: row.get(4)?,
            item: row.get(5)?,
            approved: row.get(6)?,
            follows: row.get(7)?,
            content: row.get(8)?,
            return_edited: row.get(9)?,
            error: row.get(10)?,
            origin: row.get(11)?,
            identity: row.get(12)?,
            sketch: row
                .get_ref(13)?
                .as_blob_or_null()?
                .and_then(Sketch::from_bytes),
            place: path_in(row, 14)?,
            is_lost: row.get(15)?,
        })
    }

    pub(crate) fn item(&self) -> Result<Option<Item>> {
        let item = self
            .item
            .as_deref()
            .map(serde_json::from_str::<Item>)
            .transpose()?;
        Ok(item.map(|item| Item {
            approved: self.approved,
            ..item
        }))
    }
}

impl Journal {
    /// The folder's moves for which `condition` holds. It may use `value` as `?2`, and must order them.
    fn moves(&self, condition: &str, value: impl ToSql) -> Result<Vec<Move>> {
        let sql = format!(
            "SELECT moves.id, run, source, target, sha256, item, approved, follows, content, return_edited, error,
                    coalesce(origin, moves.id), identity, sketch, coalesce(found_at, target), is_lost
             FROM moves CROSS JOIN runs ON runs.id = run WHERE folder = ?1 AND {condition}"
        );
        self.rows(&sql, params![self.folder, value], Move::from_row)
    }

    fn of_run(&self, run: &Run, condition: &str) -> Result<Vec<Move>> {
        self.moves(
            &format!("run = ?2 AND {condition} ORDER BY moves.id"),
            run.id,
        )
    }

    fn standing(&self, condition: &str, value: impl ToSql) -> Result<Vec<Move>> {
        self.moves(&format!("{STANDS} AND {condition}"), value)
    }

    pub(crate) fn planned(&self, run: &Run) -> Result<Vec<Move>> {
        self.of_run(run, "moves.state = 'planned'")
    }

    /// The moves of `run` that stand, its follow-ups too.
    pub(crate) fn moved(&self, run: &Run) -> Result<Vec<Move>> {
        self.of_run(run, STANDS)
    }

    pub(crate) fn returning(&self, run: &Run) -> Result<Vec<Move>> {
        self.of_run(run, "moves.state = 'returning'")
    }

    pub(crate) fn failed(&self, run: &Run) -> Result<Vec<Move>> {
        self.of_run(run, "moves.state = 'failed' AND follows IS NULL")
    }

    /// The moves whose folders may have been made for nothing.
    pub(crate) fn vacated(&self, run: &Run) -> Result<Vec<Move>> {
        self.of_run(run, "moves.state IN ('failed', 'cancelled', 'returned')")
    }

    /// The latest `limit` moves of files that stand, newest first.
    pub(crate) fn latest(&self, limit: usize) -> Result<Vec<Move>> {
        let limit = i64::try_from(limit).unwrap_or(-1);
        self.standing("follows IS NULL ORDER BY moves.id DESC LIMIT ?2", limit)
    }

    pub(crate) fn standing_move(&self, id: i64) -> Result<Option<Move>> {
        Ok(self.standing("moves.id = ?2", id)?.pop())
    }

    /// The standing moves of the file of `moved`, oldest first.
    pub(crate) fn chain(&self, moved: &Move) -> Result<Vec<Move>> {
        let condition = "moves.id IN (SELECT ?2 UNION SELECT id FROM moves WHERE origin = ?2) ORDER BY moves.id";
        self.standing(condition, moved.origin)
    }

    /// The standing moves to `path`, oldest first.
    pub(crate) fn moves_to(&self, path: &Path) -> Result<Vec<Move>> {
        self.standing("target = ?2 ORDER BY moves.id", bytes(path))
    }

    /// The standing moves of the file with this identity, oldest first.
    pub(crate) fn moves_of(&self, identity: &str) -> Result<Vec<Move>> {
        self.standing("identity = ?2 ORDER BY moves.id", identity)
    }

    /// The standing moves into quarantine, oldest first.
    pub(crate) fn quarantined(&self) -> Result<Vec<Move>> {
        let condition = "target > CAST(?2 || '/' AS BLOB) AND target < CAST(?2 || '0' AS BLOB) ORDER BY moves.id";
        self.standing(condition, QUARANTINE)
    }

    pub(crate) fn follow_ups_of(&self, moved: &Move) -> Result<Vec<Move>> {
        self.standing("follows = ?2", moved.id)
    }

    /// The follow-ups that have been neither taken back nor dismissed, oldest first.
    pub(crate) fn follow_ups(&self) -> Result<Vec<Move>> {
        let condition = "moves.id IN (SELECT id FROM moves WHERE follows IS NOT NULL) AND dismissed = ?2 ORDER BY moves.id";
        self.standing(condition, false)
    }

    pub(crate) fn dismiss(&self, follow_up: &Move) -> Result<()> {
        self.write_one(
            "UPDATE moves SET dismissed = 1 WHERE id = ?",
            [follow_up.id],
        )
    }

    pub(crate) fn mark_trashed(&self, moved: &Move) -> Result<()> {
        self.write_one(
            "UPDATE moves SET is_trashed = 1 WHERE id = ?1 OR origin = ?1",
            [moved.origin],
        )
    }

    /// Makes an undo of `moved` give its file another name.
    pub(crate) fn redirect(&self, moved: &Move, source: &Path) -> Result<()> {
        self.write_one(
            "UPDATE moves SET source = ? WHERE id = ?",
            params![bytes(source), moved.id],
        )
    }

    /// Each finding is about the chain with that origin.
    pub(crate) fn record_findings(&self, findings: &[Finding]) -> Result<()> {
        if findings.is_empty() {
            return Ok(());
        }
        let sql = "UPDATE moves SET is_lost = ?2 IS NULL, found_at = coalesce(?2, found_at), identity = coalesce(?3, identity)
                   WHERE (id = ?1 OR origin = ?1) AND state IN ('moved', 'returning')";
        self.write(|db| {
            findings.iter().try_for_each(|(origin, found)| {
                let place = found.as_ref().map(|(place, _)| bytes(place));
                let identity = found.as_ref().and_then(|(_, identity)| identity.as_ref());
                execute(db, sql, params![origin, place, identity]).map(drop)
            })
        })
    }

    /// Records a file that dz did not move as if `run` had, so that it can be put back.
    pub(crate) fn adopt(
        &self,
        run: &Run,
        source: &Path,
        target: &Path,
        sha256: &str,
    ) -> Result<Move> {
        let sql = "INSERT INTO moves (run, source, target, sha256, state) VALUES (?, ?, ?, ?, 'moved') RETURNING id";
        let values = params![run.id, bytes(source), bytes(target), sha256];
        let id = self.write(|db| Ok(db.query_row(sql, values, |row| row.get(0))?))?;
        Ok(self
            .standing_move(id)?
            .ok_or(rusqlite::Error::QueryReturnedNoRows)?)
    }
}
