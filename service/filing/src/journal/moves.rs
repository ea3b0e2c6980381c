//! Runs, and the state of each of their moves.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use jiff::{SignedDuration, Timestamp};
use rusqlite::{Row, params};
use sha2::{Digest, Sha256};

use super::{Journal, execute};
use crate::{
    Item, OWN_FOLDER, Result,
    stored_path::{bytes, path_in},
};

#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub(crate) id: i64,
    pub(crate) name: String,
    pub(crate) at: Timestamp,
    pub(crate) state: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    Running,
    Undoing,
    Done,
}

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
    pub(crate) was_tried_back: bool,
}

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
            was_tried_back: row.get(10)?,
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

/// Where a follow-up is written first, and where undo puts it.
pub(crate) fn follow_up_store(run: &str, number: usize) -> PathBuf {
    Path::new(OWN_FOLDER).join(format!("follow-ups/{run}-{number}.ics"))
}

impl Journal {
    /// The folder's runs, oldest first.
    pub(crate) fn runs(&self) -> Result<Vec<Run>> {
        self.rows(
            "SELECT id, name, at, state FROM runs WHERE folder = ? ORDER BY name",
            [self.folder],
            |row| {
                let state = match row.get_ref(3)?.as_str()? {
                    "running" => State::Running,
                    "undoing" => State::Undoing,
                    _ => State::Done,
                };
                Ok(Run {
                    id: row.get(0)?,
                    name: row.get(1)?,
                    at: row.get::<_, String>(2)?.parse().unwrap_or_default(),
                    state,
                })
            },
        )
    }

    fn moves(&self, run: Option<&Run>, condition: &str) -> Result<Vec<Move>> {
        self.ordered_moves(run, &format!("{condition} ORDER BY runs.name, moves.id"))
    }

    fn ordered_moves(&self, run: Option<&Run>, condition: &str) -> Result<Vec<Move>> {
        let sql = format!(
            "SELECT moves.id, run, source, target, sha256, item, approved, follows, content, return_edited, error IS NOT NULL
             FROM runs JOIN moves ON runs.id = run WHERE folder = ?1 AND (?2 IS NULL OR runs.id = ?2) AND moves.state {condition}"
        );
        self.rows(
            &sql,
            params![self.folder, run.map(|run| run.id)],
            Move::from_row,
        )
    }

    pub(crate) fn planned(&self, run: &Run) -> Result<Vec<Move>> {
        self.moves(Some(run), "= 'planned'")
    }

    /// The moves that stand, of one run or of all, oldest first.
    pub(crate) fn moved(&self, run: Option<&Run>) -> Result<Vec<Move>> {
        self.moves(run, "IN ('moved', 'returning')")
    }

    /// The latest `limit` moves of files that stand, newest first.
    pub(crate) fn latest(&self, limit: usize) -> Result<Vec<Move>> {
        let limit = i64::try_from(limit).unwrap_or(-1);
        self.ordered_moves(None, &format!("IN ('moved', 'returning') AND follows IS NULL ORDER BY runs.name DESC, moves.id DESC LIMIT {limit}"))
    }

    /// For each run, the number of its files that have not been put back.
    pub(crate) fn standing_counts(&self) -> Result<HashMap<i64, usize>> {
        let sql = "SELECT run, count(*) FROM runs JOIN moves ON runs.id = run
                   WHERE folder = ? AND moves.state IN ('moved', 'returning') AND follows IS NULL GROUP BY run";
        Ok(self
            .rows(sql, [self.folder], |row| {
                Ok((row.get(0)?, row.get::<_, u32>(1)? as usize))
            })?
            .into_iter()
            .collect())
    }

    /// The standing moves of files that were not loose, oldest first.
    pub(crate) fn refilings(&self) -> Result<Vec<Move>> {
        self.moves(
            None,
            "= 'moved' AND follows IS NULL AND instr(source, x'2f')",
        )
    }

    /// The follow-ups that have been neither taken back nor dismissed, oldest first.
    pub(crate) fn follow_ups(&self) -> Result<Vec<Move>> {
        self.moves(None, "= 'moved' AND follows IS NOT NULL AND NOT dismissed")
    }

    pub(crate) fn dismiss(&self, follow_up: &Move) -> Result<()> {
        self.write_one(
            "UPDATE moves SET dismissed = 1 WHERE id = ?",
            [follow_up.id],
        )
    }

    pub(crate) fn returning(&self, run: &Run) -> Result<Vec<Move>> {
        self.moves(Some(run), "= 'returning'")
    }

    /// The moves whose folders may have been made for nothing.
    pub(crate) fn vacated(&self, run: &Run) -> Result<Vec<Move>> {
        self.moves(Some(run), "IN ('failed', 'cancelled', 'returned')")
    }

    /// Records all that a run is to do, so that another process can finish it. Approvals are used up.
    pub(crate) fn begin_run(&self, plan: &str, items: &[&Item]) -> Result<Run> {
        // Names sort runs, so one must follow the last even if the clock was set back.
        let after_last = self
            .runs()?
            .last()
            .map(|last| last.at + SignedDuration::from_millis(1));
        let at = Timestamp::now().max(after_last.unwrap_or_default());
        let name = format!(
            "{}{:03}Z",
            at.strftime("%Y%m%dT%H%M%S"),
            at.subsec_millisecond()
        );
        let id = self.write(|db| {
            let sql = "INSERT INTO runs (folder, name, at, plan, state) VALUES (?, ?, ?, ?, 'running')";
            db.execute(sql, params![self.folder, name, at.to_string(), plan])?;
            let run = db.last_insert_rowid();
            for (number, item) in items.iter().enumerate() {
                let target = item.target.as_deref().unwrap_or(&item.name);
                let sql = "INSERT INTO moves (run, source, target, sha256, state, item, approved) VALUES (?, ?, ?, ?, 'planned', ?, ?)";
                execute(db, sql, params![run, bytes(&item.name), bytes(target), item.sha256, serde_json::to_string(item)?, item.approved])?;
                if let Some(follow_up) = &item.follow_up {
                    let content = follow_up.calendar(target, &item.sha256, at);
                    let (store, hash) = (follow_up_store(&name, number), hex::encode(Sha256::digest(&content)));
                    let sql = "INSERT INTO moves (run, source, target, sha256, state, follows, content) VALUES (?, ?, ?, ?, 'planned', ?, ?)";
                    execute(db, sql, params![run, bytes(&store), bytes(&follow_up.target), hash, db.last_insert_rowid(), content])?;
                }
                execute(db, "DELETE FROM approvals WHERE folder = ? AND fingerprint = ?", params![self.folder, item.fingerprint()])?;
            }
            Ok(run)
        })?;
        Ok(Run {
            id,
            name,
            at,
            state: State::Running,
        })
    }

    /// Records what an undo is to do, so that another process can finish it. What `runs` had not
    /// yet moved is given up.
    pub(crate) fn begin_undo(
        &self,
        runs: &[Run],
        moves: &[Move],
        rejected: bool,
        edited_too: bool,
    ) -> Result<()> {
        let rejected_at = rejected.then(|| Timestamp::now().to_string());
        self.write(|db| {
            for run in runs {
                execute(db, "UPDATE runs SET state = 'undoing' WHERE id = ?", [run.id])?;
                execute(db, "UPDATE moves SET state = 'cancelled' WHERE run = ? AND state = 'planned'", [run.id])?;
            }
            let sql = "UPDATE moves SET state = 'returning', rejected_at = coalesce(?, rejected_at), return_edited = ? WHERE id = ?";
            moves.iter().try_for_each(|moved| execute(db, sql, params![rejected_at.as_ref().filter(|_| moved.follows.is_none()), edited_too, moved.id]).map(drop))
        })
    }

    /// Gives up what `run` has not yet moved, or moved back.
    pub(crate) fn give_up(&self, run: &Run) -> Result<()> {
        let sql = "UPDATE moves SET state = iif(state = 'planned', 'cancelled', 'moved') WHERE run = ? AND state IN ('planned', 'returning')";
        self.write_one(sql, [run.id])
    }

    pub(crate) fn made_folders(&self) -> Result<Vec<PathBuf>> {
        self.rows(
            "SELECT path FROM made_folders WHERE folder = ?",
            [self.folder],
            |row| path_in(row, 0),
        )
    }

    pub(crate) fn end_run(&self, run: &Run, removed_folders: &[PathBuf]) -> Result<()> {
        self.write(|db| {
            for path in removed_folders {
                execute(
                    db,
                    "DELETE FROM made_folders WHERE folder = ? AND path = ?",
                    params![self.folder, bytes(path)],
                )?;
            }
            execute(db, "UPDATE runs SET state = 'done' WHERE id = ?", [run.id]).map(drop)
        })
    }
}
