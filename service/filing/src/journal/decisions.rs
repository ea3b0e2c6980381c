//! Which moves the user kept, put back or turned down.

use std::path::PathBuf;

use jiff::Timestamp;
use rusqlite::params;

use super::{Journal, execute};
use crate::{Decision, Item, Result, stored_path::path_in};

/// Far more than any gate looks at.
const MOST: u32 = 5000;

pub(crate) struct PastMove {
    pub(crate) item: Item,
    pub(crate) at: Timestamp,
    pub(crate) stands: bool,
    pub(crate) rejected: bool,
}

impl Journal {
    /// All rejected moves and the latest others, newest first.
    pub(crate) fn past_moves(&self) -> Result<Vec<PastMove>> {
        let sql = "SELECT item, at, stands, rejected FROM (
                       SELECT item, at, moves.state != 'returned' AS stands, rejected_at IS NOT NULL AS rejected, moves.id AS turn
                       FROM runs JOIN moves ON runs.id = run
                       WHERE folder = ? AND item IS NOT NULL AND moves.state IN ('moved', 'returning', 'returned')
                       ORDER BY rejected DESC, turn DESC LIMIT ?
                   ) ORDER BY turn DESC";
        let rows = self.rows(sql, params![self.folder, MOST], |row| {
            Ok((
                row.get::<_, String>(0)?,
                row.get::<_, String>(1)?,
                row.get(2)?,
                row.get(3)?,
            ))
        })?;
        let moves = rows.into_iter().map(|(item, at, stands, rejected)| {
            Ok(PastMove {
                item: serde_json::from_str(&item)?,
                at: at.parse().unwrap_or_default(),
                stands,
                rejected,
            })
        });
        moves.collect()
    }

    /// The decisions that no move records.
    pub(crate) fn other_decisions(&self) -> Result<Vec<Decision>> {
        let sql = "SELECT traits, at, rejected FROM decisions WHERE folder = ? ORDER BY rowid";
        let rows = self.rows(sql, [self.folder], |row| {
            Ok((
                row.get::<_, String>(0)?,
                row.get::<_, String>(1)?,
                row.get(2)?,
            ))
        })?;
        rows.into_iter()
            .map(|(traits, at, rejected)| {
                Ok(Decision::new(
                    serde_json::from_str(&traits)?,
                    at.parse().unwrap_or_default(),
                    rejected,
                ))
            })
            .collect()
    }

    /// Each decision replaces any earlier one, or approval, with its fingerprint.
    pub(crate) fn put_decisions(
        &self,
        decisions: impl Iterator<Item = (String, Decision)>,
    ) -> Result<()> {
        self.write(|db| {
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
                    params![self.folder, fingerprint],
                )?;
                let sql = "REPLACE INTO decisions VALUES (?, ?, ?, ?, ?)";
                execute(
                    db,
                    sql,
                    params![
                        self.folder,
                        fingerprint,
                        at.to_string(),
                        serde_json::to_string(&traits)?,
                        rejected
                    ],
                )?;
            }
            Ok(())
        })
    }

    /// The id and target of each move of this file that has not been undone.
    pub(crate) fn standing_moves_of(&self, identity: &str) -> Result<Vec<(i64, PathBuf)>> {
        let sql = "SELECT moves.id, target FROM moves CROSS JOIN runs ON runs.id = run WHERE identity = ? AND folder = ? AND moves.state = 'moved'";
        self.rows(sql, params![identity, self.folder], |row| {
            Ok((row.get(0)?, path_in(row, 1)?))
        })
    }

    pub(crate) fn was_moved(&self, identity: &str) -> Result<bool> {
        let sql = "SELECT 1 FROM moves CROSS JOIN runs ON runs.id = run
                   WHERE identity = ? AND folder = ? AND moves.state IN ('moved', 'returning', 'returned') LIMIT 1";
        Ok(!self
            .rows(sql, params![identity, self.folder], |_| Ok(()))?
            .is_empty())
    }

    /// Records that the user moved these files back by hand.
    pub(crate) fn reject(&self, moves: &[i64]) -> Result<()> {
        if moves.is_empty() {
            return Ok(());
        }
        let (sql, now) = (
            "UPDATE moves SET state = 'returned', rejected_at = ? WHERE id = ?",
            Timestamp::now().to_string(),
        );
        self.write(|db| {
            moves
                .iter()
                .try_for_each(|id| execute(db, sql, params![now, id]).map(drop))
        })
    }
}
