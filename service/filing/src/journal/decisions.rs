//! Which moves the user kept, put back or turned down.

use jiff::Timestamp;
use rusqlite::params;

use super::{Journal, execute};
use crate::{Decision, Item, Result};

/// Far more than any gate looks at.
const MOST: u32 = 2000;

pub(crate) struct PastMove {
    pub(crate) item: Item,
    pub(crate) at: Timestamp,
    pub(crate) stands: bool,
    pub(crate) rejected: bool,
}

impl Journal {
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

    pub(crate) fn was_moved(&self, identity: &str) -> Result<bool> {
        let sql = "SELECT 1 FROM moves CROSS JOIN runs ON runs.id = run
                   WHERE identity = ? AND folder = ? AND moves.state IN ('moved', 'returning', 'returned')";
        self.exists(sql, params![identity, self.folder])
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
        self.write(|db| {
            origins
                .iter()
                .try_for_each(|id| execute(db, sql, params![now, id]).map(drop))
        })
    }
}
