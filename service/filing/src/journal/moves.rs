//! Each move of each run. A file's first move and its refilings make a chain.

use std::path::{Path, PathBuf};

use dz_os::Identity;
use dz_types::{Hash, Place, Result};
use rusqlite::{Row, ToSql, params};

use super::{
    columns::{bytes, path_in, place_in, root_bytes},
    db::{Db, execute, unusable},
    runs::Run,
};
use crate::{Item, layout::QUARANTINE, sketch::Sketch, stored::Stored};

/// Of a move whose file is still where dz can put it back from.
pub(super) const STANDS: &str = "moves.state IN ('moved', 'returning') AND NOT is_trashed";

#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub(crate) id: i64,
    pub(crate) run: i64,
    pub(crate) source: Place,
    pub(crate) target: Place,
    /// An imported move may have none.
    pub(crate) sha256: Option<Hash>,
    item: Option<String>,
    approved: bool,
    /// The move that this follow-up belongs to.
    pub(crate) follows: Option<i64>,
    pub(crate) content: Option<String>,
    pub(crate) return_edited: bool,
    pub(crate) error: Option<String>,
    /// The first move of its chain, which may be itself.
    pub(crate) origin: i64,
    pub(crate) identity: Option<Identity>,
    pub(crate) sketch: Option<Sketch>,
    /// Where its file was last found.
    pub(crate) place: Place,
    pub(crate) is_lost: bool,
    /// Where the file was set aside, when it was last copied to another disk.
    pub(crate) aside: Option<Place>,
}

/// What a search for a move's file came to: its place and identity, or nothing.
pub(crate) type Finding = (i64, Option<(Place, Option<Identity>)>);

impl Move {
    const COLUMNS: &str = "moves.id, run, source_root, source, target_root, target, coalesce(found_root, target_root), coalesce(found_at, target),
                           sha256, item, approved, follows, content, return_edited, error, coalesce(origin, moves.id), identity, sketch, is_lost, aside_root, aside";

    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get(0)?,
            run: row.get(1)?,
            source: place_in(row, 2)?,
            target: place_in(row, 4)?,
            place: place_in(row, 6)?,
            sha256: Stored::read(row.get(8)?),
            item: row.get(9)?,
            approved: row.get(10)?,
            follows: row.get(11)?,
            content: row.get(12)?,
            return_edited: row.get(13)?,
            error: row.get(14)?,
            origin: row.get(15)?,
            identity: row.get::<_, Option<String>>(16)?.map(Identity::from),
            sketch: row
                .get_ref(17)?
                .as_blob_or_null()?
                .and_then(Sketch::from_bytes),
            is_lost: row.get(18)?,
            aside: (row
                .get_ref(20)?
                .as_blob_or_null()?
                .map(|_| place_in(row, 19)))
            .transpose()?,
        })
    }

    pub(crate) fn item(&self) -> Result<Option<Item>> {
        let item = self
            .item
            .as_deref()
            .map(serde_json::from_str::<Item>)
            .transpose()
            .map_err(unusable)?;
        Ok(item.map(|item| Item {
            approved: self.approved,
            ..item
        }))
    }
}

pub(crate) struct MoveTable<'a> {
    pub(super) db: &'a Db,
}

impl MoveTable<'_> {
    /// The folder's moves for which `condition` holds. It may use `value` as `?2`, and must order them.
    fn select(&self, condition: &str, value: impl ToSql) -> Result<Vec<Move>> {
        let sql = format!(
            "SELECT {} FROM moves CROSS JOIN runs ON runs.id = run WHERE folder = ?1 AND {condition}",
            Move::COLUMNS
        );
        self.db
            .rows(&sql, params![self.db.folder, value], Move::from_row)
    }

    fn of_run(&self, run: &Run, condition: &str) -> Result<Vec<Move>> {
        self.select(
            &format!("run = ?2 AND {condition} ORDER BY moves.id"),
            run.id,
        )
    }

    fn standing(&self, condition: &str, value: impl ToSql) -> Result<Vec<Move>> {
        self.select(&format!("{STANDS} AND {condition}"), value)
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

    /// The move with this id, if it stands.
    pub(crate) fn get(&self, id: i64) -> Result<Option<Move>> {
        Ok(self.standing("moves.id = ?2", id)?.pop())
    }

    /// The standing moves of the file of `moved`, oldest first.
    pub(crate) fn chain(&self, moved: &Move) -> Result<Vec<Move>> {
        // Sorted here, since SQLite would give up both indexes for the order.
        let mut chain = self.standing("(moves.id = ?2 OR origin = ?2)", moved.origin)?;
        chain.sort_by_key(|step| step.id);
        Ok(chain)
    }

    /// The standing moves to `place`, oldest first.
    pub(crate) fn to(&self, place: &Place) -> Result<Vec<Move>> {
        let mut moves = self.standing("target = ?2 ORDER BY moves.id", bytes(&place.path))?;
        moves.retain(|moved| moved.target == *place);
        Ok(moves)
    }

    /// The standing moves that have no hash.
    pub(crate) fn unhashed(&self) -> Result<Vec<Move>> {
        self.standing("length(sha256) != ?2", 64)
    }

    pub(crate) fn set_hash(&self, moved: &Move, hash: Hash) -> Result<()> {
        self.db.write_one(
            "UPDATE moves SET sha256 = ? WHERE id = ?",
            params![hash.to_string(), moved.id],
        )
    }

    /// The standing moves of the file with this identity, oldest first.
    pub(crate) fn of_file(&self, identity: &Identity) -> Result<Vec<Move>> {
        self.standing("identity = ?2 ORDER BY moves.id", identity.as_str())
    }

    /// The standing moves into quarantine, oldest first.
    pub(crate) fn quarantined(&self) -> Result<Vec<Move>> {
        let condition = "target > CAST(?2 || '/' AS BLOB) AND target < CAST(?2 || '0' AS BLOB) ORDER BY moves.id";
        self.standing(condition, QUARANTINE)
    }

    /// The moves that have set a file aside, whether or not they stand.
    pub(crate) fn set_aside(&self) -> Result<Vec<Move>> {
        let condition =
            "moves.id IN (SELECT id FROM moves WHERE aside IS NOT NULL) AND ?2 ORDER BY moves.id";
        self.select(condition, true)
    }

    pub(crate) fn follow_ups_of(&self, moved: &Move) -> Result<Vec<Move>> {
        self.standing("follows = ?2", moved.id)
    }

    /// The follow-ups that have been neither taken back nor dismissed, oldest first.
    pub(crate) fn follow_ups(&self, with_dismissed: bool) -> Result<Vec<Move>> {
        let condition = "moves.id IN (SELECT id FROM moves WHERE follows IS NOT NULL) AND dismissed <= ?2 ORDER BY moves.id";
        self.standing(condition, with_dismissed)
    }

    pub(crate) fn dismiss(&self, follow_up: &Move) -> Result<()> {
        self.db.write_one(
            "UPDATE moves SET dismissed = 1 WHERE id = ?",
            [follow_up.id],
        )
    }

    pub(crate) fn mark_trashed(&self, moved: &Move) -> Result<()> {
        self.db.write_one(
            "UPDATE moves SET is_trashed = 1 WHERE id = ?1 OR origin = ?1",
            [moved.origin],
        )
    }

    /// Makes an undo of `moved` give its file another name.
    pub(crate) fn redirect(&self, moved: &Move, source: &Place) -> Result<()> {
        self.db.write_one(
            "UPDATE moves SET source_root = ?, source = ? WHERE id = ?",
            params![root_bytes(source), bytes(&source.path), moved.id],
        )
    }

    /// Each finding is about the chain with that origin.
    pub(crate) fn record_findings(&self, findings: &[Finding]) -> Result<()> {
        if findings.is_empty() {
            return Ok(());
        }
        let sql = "UPDATE moves SET is_lost = ?2 IS NULL, found_root = coalesce(?4, found_root), found_at = coalesce(?2, found_at), identity = coalesce(?3, identity)
                   WHERE (id = ?1 OR origin = ?1) AND state IN ('moved', 'returning')";
        self.db.write(|db| {
            findings.iter().try_for_each(|(origin, found)| {
                let (place, identity) = found
                    .as_ref()
                    .map(|(place, identity)| (place, identity.as_ref()))
                    .unzip();
                let (path, identity) = (
                    place.map(|place| bytes(&place.path)),
                    identity.flatten().map(Identity::as_str),
                );
                execute(
                    db,
                    sql,
                    params![origin, path, identity, place.map(root_bytes)],
                )
                .map(drop)
            })
        })
    }

    /// Records a file that dz did not move as if `run` had, so that it can be put back.
    pub(crate) fn adopt(
        &self,
        run: &Run,
        source: &Place,
        target: &Place,
        sha256: Option<Hash>,
    ) -> Result<Move> {
        let sql = "INSERT INTO moves (run, source_root, source, target_root, target, sha256, state) VALUES (?, ?, ?, ?, ?, ?, 'moved') RETURNING id";
        let values = params![
            run.id,
            root_bytes(source),
            bytes(&source.path),
            root_bytes(target),
            bytes(&target.path),
            sha256.spell()
        ];
        let id = self
            .db
            .write(|db| db.query_row(sql, values, |row| row.get(0)))?;
        self.get(id)?.ok_or_else(|| unusable("a move is missing"))
    }
}

/// The trees that any folder of the state folder `home` has filed into.
pub fn trees_filed_into(home: &Path) -> Result<Vec<PathBuf>> {
    let sql = "SELECT DISTINCT target_root FROM moves WHERE target_root != x''";
    Db::open_existing(home)?.map_or(Ok(Vec::new()), |db| db.rows(sql, [], |row| path_in(row, 0)))
}
