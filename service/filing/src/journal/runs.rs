//! Runs and undos: what each is to do, and when it has ended.

use std::path::{Path, PathBuf};

use dz_types::{Hash, Place, Result};
use jiff::{SignedDuration, Timestamp};
use rusqlite::{Row, params};

use super::{
    columns::{bytes, json, parsed_in, place_in, root_bytes},
    db::{Db, execute, unusable},
};
use crate::{Item, layout::OWN_FOLDER, stored::Stored};

#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub(crate) id: i64,
    pub(crate) name: String,
    pub(crate) at: Timestamp,
    pub(crate) state: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum State {
    Running,
    Undoing,
    Done,
}

/// The number of a run's files that came to each end.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub(crate) standing: usize,
    pub(crate) returned: usize,
    pub(crate) trashed: usize,
}

/// Where a follow-up is written first, and where undo puts it.
pub(crate) fn follow_up_store(run: &str, number: usize) -> PathBuf {
    Path::new(OWN_FOLDER).join(format!("follow-ups/{run}-{number}.ics"))
}

impl Run {
    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get(0)?,
            name: row.get(1)?,
            at: row.get::<_, String>(2)?.parse().unwrap_or_default(),
            state: parsed_in(row, 3)?,
        })
    }
}

pub(crate) struct RunTable<'a> {
    pub(super) db: &'a Db,
}

impl RunTable<'_> {
    /// They are in the order of their ids, since a clock can be wrong.
    fn runs_where(&self, condition: &str, value: impl rusqlite::ToSql) -> Result<Vec<Run>> {
        let sql = format!("SELECT id, name, at, state FROM runs WHERE folder = ?1 AND {condition}");
        self.db
            .rows(&sql, params![self.db.folder, value], Run::from_row)
    }

    /// The folder's runs, oldest first.
    pub(crate) fn all(&self) -> Result<Vec<Run>> {
        self.runs_where("?2 ORDER BY id", true)
    }

    pub(crate) fn get(&self, id: i64) -> Result<Run> {
        self.runs_where("id = ?2", id)?
            .pop()
            .ok_or_else(|| unusable("a run is missing"))
    }

    pub(crate) fn named(&self, name: &str) -> Result<Option<Run>> {
        Ok(self.runs_where("name = ?2 COLLATE NOCASE", name)?.pop())
    }

    /// Those that were interrupted, oldest first.
    pub(crate) fn unfinished(&self) -> Result<Vec<Run>> {
        self.runs_where("state != ?2 ORDER BY id", "done")
    }

    /// The latest run before the id `before` that has a file to put back, or a follow-up that could not be.
    pub(crate) fn last_undoable(&self, before: i64) -> Result<Option<Run>> {
        let condition = "id < ?2 AND (state != 'done' OR NOT is_passed AND EXISTS (
                             SELECT 1 FROM moves WHERE run = runs.id AND state IN ('moved', 'returning') AND NOT is_trashed
                                 AND (follows IS NULL OR error IS NOT NULL)
                         )) ORDER BY id DESC LIMIT 1";
        Ok(self.runs_where(condition, before)?.pop())
    }

    pub(crate) fn last_id(&self) -> Result<i64> {
        self.db.value("SELECT coalesce(max(id), 0) FROM runs", [])
    }

    pub(crate) fn tally(&self, run: &Run) -> Result<Tally> {
        let sql = "SELECT count(*) FILTER (WHERE state IN ('moved', 'returning') AND NOT is_trashed),
                          count(*) FILTER (WHERE state = 'returned'), count(*) FILTER (WHERE is_trashed)
                   FROM moves WHERE run = ? AND follows IS NULL";
        let read = |row: &Row| {
            let count = |column| row.get::<_, u32>(column).map(|count| count as usize);
            Ok(Tally {
                standing: count(0)?,
                returned: count(1)?,
                trashed: count(2)?,
            })
        };
        Ok(self.db.rows(sql, [run.id], read)?.pop().unwrap_or_default())
    }

    /// Records all that a run is to do, so that another process can finish it. Approvals are used up.
    pub(crate) fn begin(&self, plan: &str, items: &[&Item]) -> Result<Run> {
        let at = Timestamp::now();
        let name_at = |at: Timestamp| {
            format!(
                "{}{:03}Z",
                at.strftime("%Y%m%dT%H%M%S"),
                at.subsec_millisecond()
            )
        };
        let mut named_at = at;
        while self.db.exists(
            "SELECT 1 FROM runs WHERE folder = ? AND name = ?",
            params![self.db.folder, name_at(named_at)],
        )? {
            named_at += SignedDuration::from_millis(1);
        }
        let name = name_at(named_at);
        let id = self.db.write(|db| {
            db.execute("UPDATE folders SET former_birth = NULL WHERE id = ?", [self.db.folder])?;
            let sql = "INSERT INTO runs (folder, name, at, plan, state) VALUES (?, ?, ?, ?, 'running')";
            db.execute(sql, params![self.db.folder, name, at.to_string(), plan])?;
            let run = db.last_insert_rowid();
            for (number, item) in items.iter().enumerate() {
                let target = item.target.clone().unwrap_or_else(|| Place::from(&item.name));
                let sql = "INSERT INTO moves (run, source, target_root, target, sha256, state, item, approved, origin) VALUES (?, ?, ?, ?, ?, 'planned', ?, ?, ?)";
                execute(db, sql, params![run, bytes(&item.name), root_bytes(&target), bytes(&target.path), item.sha256.spell(), json(item), item.approved, item.origin])?;
                if let Some((follow_up, document)) = item.follow_up.as_ref().zip(item.sha256) {
                    let (content, store) = (follow_up.calendar(&target, document, at), follow_up_store(&name, number));
                    let (target, hash) = (&follow_up.target, Hash::of(&content).to_string());
                    let sql = "INSERT INTO moves (run, source, target_root, target, sha256, state, follows, content) VALUES (?, ?, ?, ?, ?, 'planned', ?, ?)";
                    execute(db, sql, params![run, bytes(&store), root_bytes(target), bytes(&target.path), hash, db.last_insert_rowid(), content])?;
                }
                execute(db, "DELETE FROM approvals WHERE folder = ? AND fingerprint = ?", params![self.db.folder, item.fingerprint()])?;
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
    /// yet moved is given up. Each move comes by its id, with whether its return is a rejection.
    pub(crate) fn begin_undo(
        &self,
        runs: &[Run],
        moves: impl IntoIterator<Item = (i64, bool)>,
        edited_too: bool,
    ) -> Result<()> {
        self.db.write(|db| {
            for run in runs {
                execute(db, "UPDATE runs SET state = 'undoing' WHERE id = ?", [run.id])?;
                execute(db, "UPDATE moves SET state = 'cancelled' WHERE run = ? AND state = 'planned'", [run.id])?;
            }
            let sql = "UPDATE moves SET state = 'returning', return_rejects = ?, return_edited = ? WHERE id = ?";
            moves.into_iter().try_for_each(|(id, rejects)| execute(db, sql, params![rejects, edited_too, id]).map(drop))
        })
    }

    /// Gives up what `run` has not yet moved, or moved back. With `spares_sets`, a set that is
    /// half-way is still to be finished.
    pub(crate) fn give_up(&self, run: &Run, spares_sets: bool) -> Result<()> {
        let sql = "UPDATE moves SET state = iif(state = 'planned', 'cancelled', 'moved')
                   WHERE run = ?1 AND state IN ('planned', 'returning') AND NOT (?2 AND coalesce(item ->> 'set' IN (
                       SELECT item ->> 'set' FROM moves WHERE run = ?1 AND state = ?3 AND item ->> 'set' IS NOT NULL
                   ), 0))";
        let reached = if run.state == State::Undoing {
            "returned"
        } else {
            "moved"
        };
        self.db
            .write_one(sql, params![run.id, spares_sets, reached])
    }

    /// Lets a plain undo go past the runs after `run` whose files are all gone.
    pub(crate) fn pass_lost_runs(&self, run: &Run) -> Result<()> {
        let sql = "UPDATE runs SET is_passed = 1 WHERE folder = ? AND id > ? AND NOT EXISTS (
                       SELECT 1 FROM moves WHERE run = runs.id AND state IN ('moved', 'returning') AND follows IS NULL AND NOT is_lost AND NOT is_trashed
                   )";
        self.db.write_one(sql, [self.db.folder, run.id])
    }

    pub(crate) fn made_folders(&self) -> Result<Vec<Place>> {
        self.db.rows(
            "SELECT root, path FROM made_folders WHERE folder = ?",
            [self.db.folder],
            |row| place_in(row, 0),
        )
    }

    pub(crate) fn end(&self, run: &Run, removed_folders: &[Place]) -> Result<()> {
        self.db.write(|db| {
            for place in removed_folders {
                execute(
                    db,
                    "DELETE FROM made_folders WHERE folder = ? AND root = ? AND path = ?",
                    params![self.db.folder, root_bytes(place), bytes(&place.path)],
                )?;
            }
            execute(db, "UPDATE runs SET state = 'done' WHERE id = ?", [run.id]).map(drop)
        })
    }
}
