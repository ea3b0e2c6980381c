//! Saved plans, approvals, and the hashes that scans keep for each other.

use std::collections::HashSet;

use rusqlite::params;
use sha2::{Digest, Sha256};

use super::{Journal, execute};
use crate::{
    Error, Item, Origin, Plan, Result,
    scan::Hashes,
    stored_path::{bytes, path_in},
};

/// Plans kept for each folder and origin.
const KEPT: u32 = 10;

fn origin_name(origin: Origin) -> &'static str {
    match origin {
        Origin::User => "user",
        Origin::Watcher => "watcher",
        Origin::Correction => "correction",
        Origin::Assistant => "assistant",
    }
}

impl Journal {
    fn digest(&self, body: &str) -> String {
        hex::encode(Sha256::digest(format!("{}\0{body}", self.folder)))
    }

    pub(crate) fn put_plan(&self, plan: &Plan) -> Result<()> {
        let (body, origin) = (serde_json::to_string(plan)?, origin_name(plan.origin));
        self.write(|db| {
            let sql = "INSERT INTO plans (folder, name, origin, digest, body) VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET digest = ?4, body = ?5";
            db.execute(sql, params![self.folder, plan.id, origin, self.digest(&body), body])?;
            let sql = "DELETE FROM plans WHERE id IN (SELECT id FROM plans WHERE folder = ? AND origin = ? ORDER BY id DESC LIMIT -1 OFFSET ?)";
            db.execute(sql, params![self.folder, origin, KEPT])?;
            Ok(())
        })
    }

    /// The named plan or the user's latest, with its approvals, less what runs have taken on.
    pub(crate) fn plan(&self, name: Option<&str>) -> Result<Option<Plan>> {
        let sql = "SELECT digest, CAST(body AS BLOB) FROM plans WHERE folder = ?1 AND (name = ?2 OR ?2 IS NULL AND origin = 'user') ORDER BY id DESC LIMIT 1";
        let read = |row: &rusqlite::Row| {
            Ok((
                row.get::<_, String>(0)?,
                String::from_utf8_lossy(&row.get::<_, Vec<u8>>(1)?).into_owned(),
            ))
        };
        let Some((digest, body)) = self.rows(sql, params![self.folder, name], read)?.pop() else {
            return Ok(None);
        };
        if digest != self.digest(&body) {
            return Err(Error::Plan(
                "the saved plan was altered outside dz, so it is refused; make a new one".into(),
            ));
        }
        let mut plan: Plan = serde_json::from_str(&body)?;

        let sql = "SELECT source FROM runs JOIN moves ON runs.id = run
                   WHERE folder = ? AND moves.state NOT IN ('failed', 'cancelled') AND (plan = ? OR runs.id > ? AND moves.state != 'planned')";
        let taken: HashSet<_> = self
            .rows(sql, params![self.folder, plan.id, plan.after_run], |row| {
                path_in(row, 0)
            })?
            .into_iter()
            .collect();
        let sql = "SELECT fingerprint FROM approvals WHERE folder = ?";
        let approvals: HashSet<String> = self
            .rows(sql, [self.folder], |row| row.get(0))?
            .into_iter()
            .collect();
        plan.taken = plan
            .items
            .extract_if(.., |item| taken.contains(&item.name))
            .collect();
        plan.items
            .iter_mut()
            .for_each(|item| item.approved = approvals.contains(&item.fingerprint()));
        Ok(Some(plan))
    }

    pub(crate) fn set_approved(&self, items: &[Item], is_approved: bool) -> Result<()> {
        let sql = if is_approved {
            "INSERT OR IGNORE INTO approvals VALUES (?, ?)"
        } else {
            "DELETE FROM approvals WHERE folder = ? AND fingerprint = ?"
        };
        self.write(|db| {
            items.iter().try_for_each(|item| {
                execute(db, sql, params![self.folder, item.fingerprint()]).map(drop)
            })
        })
    }

    pub(crate) fn hashes(&self) -> Result<Hashes> {
        let sql = "SELECT path, stamp, sha256 FROM hashes WHERE folder = ?";
        Ok(self
            .rows(sql, [self.folder], |row| {
                Ok((path_in(row, 0)?, (row.get(1)?, row.get(2)?)))
            })?
            .into_iter()
            .collect())
    }

    pub(crate) fn put_hashes(&self, hashes: &Hashes) -> Result<()> {
        self.write(|db| {
            db.execute("DELETE FROM hashes WHERE folder = ?", [self.folder])?;
            hashes.iter().try_for_each(|(path, (stamp, hash))| {
                execute(
                    db,
                    "INSERT INTO hashes VALUES (?, ?, ?, ?)",
                    params![self.folder, bytes(path), stamp, hash],
                )
                .map(drop)
            })
        })
    }
}
