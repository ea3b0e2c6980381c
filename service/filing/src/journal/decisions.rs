//! Which moves the user kept, put back or turned down.

use dz_os::Identity;
use dz_types::Result;
use jiff::Timestamp;
use rusqlite::params;

use super::{
    columns::{json, json_in, parsed_in},
    db::{Db, execute},
};
use crate::{Decision, Item};

/// Far more than any gate looks at.
const MOST: u32 = 2000;

pub(crate) struct PastMove {
    pub(crate) item: Item,
    pub(crate) at: Timestamp,
    pub(crate) stands: bool,
    pub(crate) rejected: bool,
}

pub(crate) struct DecisionTable<'a> {
    pub(super) db: &'a Db,
}

impl DecisionTable<'_> {
    /// The latest moves that were rejected, and the latest others, newest first.
    pub(crate) fn past_moves(&self) -> Result<Vec<PastMove>> {
        let latest = |condition| {
            format!(
                "SELECT id FROM (SELECT moves.id FROM moves CROSS JOIN runs ON runs.id = run
                 WHERE folder = ?1 AND item IS NOT NULL AND moves.state IN ('moved', 'returning', 'returned') AND rejected_at {condition}
                 ORDER BY moves.id DESC LIMIT ?2)"
            )
        };
        let sql = &format!(
            "SELECT item, at, moves.state != 'returned', rejected_at IS NOT NULL FROM moves CROSS JOIN runs ON runs.id = run
             WHERE moves.id IN ({} UNION {}) ORDER BY moves.id DESC",
            latest("IS NULL"),
            latest("IS NOT NULL")
        );
        self.db.rows(sql, params![self.db.folder, MOST], |row| {
            Ok(PastMove {
                item: json_in(row, 0)?,
                at: parsed_in(row, 1)?,
                stands: row.get(2)?,
                rejected: row.get(3)?,
            })
        })
    }

    /// The decisions that no move records.
    pub(crate) fn others(&self) -> Result<Vec<Decision>> {
        let sql = "SELECT traits, at, rejected FROM decisions WHERE folder = ? ORDER BY rowid";
        self.db.rows(sql, [self.db.folder], |row| {
            Ok(Decision::new(
                json_in(row, 0)?,
                parsed_in(row, 1)?,
                row.get(2)?,
            ))
        })
    }

    /// Each decision replaces any earlier one, or approval, with its fingerprint.
    pub(crate) fn put(&self, decisions: impl Iterator<Item = (String, Decision)>) -> Result<()> {
        self.db.write(|db| {
            for (
                fingerprint,
                Decision {
                    traits,
                    at,
                    rejected,
                },
            ) in decisions
            {
                execute(
                    db,
                    "DELETE FROM approvals WHERE folder = ? AND fingerprint = ?",
                    params![self.db.folder, fingerprint],
                )?;
                let sql = "REPLACE INTO decisions VALUES (?, ?, ?, ?, ?)";
                execute(
                    db,
                    sql,
                    params![
                        self.db.folder,
                        fingerprint,
                        at.to_string(),
                        json(&traits),
                        rejected
                    ],
                )?;
            }
            Ok(())
        })
    }

    pub(crate) fn was_moved(&self, identity: &Identity) -> Result<bool> {
        let sql = "SELECT 1 FROM moves CROSS JOIN runs ON runs.id = run
                   WHERE identity = ? AND folder = ? AND moves.state IN ('moved', 'returning', 'returned')";
        self.db
            .exists(sql, params![identity.as_str(), self.db.folder])
    }

    /// Records that the user moved the files of the chains with these origins back by hand.
    pub(crate) fn reject(&self, origins: &[i64]) -> Result<()> {
        if origins.is_empty() {
            return Ok(());
        }
        let (sql, now) = (
            "UPDATE moves SET state = 'returned', rejected_at = iif(id = ?2, ?1, NULL) WHERE (id = ?2 OR origin = ?2) AND state = 'moved'",
            Timestamp::now().to_string(),
        );
        self.db.write(|db| {
            origins
                .iter()
                .try_for_each(|id| execute(db, sql, params![now, id]).map(drop))
        })
    }
}
