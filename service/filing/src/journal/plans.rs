//! Saved plans and approvals.

use std::collections::HashSet;

use dz_types::{Cause, Hash, Result};
use rusqlite::params;

use super::{
    columns::{json, path_in},
    db::{Db, execute, unusable},
};
use crate::{Item, Plan};

/// Plans kept for each folder and origin.
const KEPT: u32 = 10;

pub(crate) struct PlanTable<'a> {
    pub(super) db: &'a Db,
}

impl PlanTable<'_> {
    fn digest(&self, body: &str) -> String {
        Hash::of(format!("{}\0{body}", self.db.folder)).into()
    }

    pub(crate) fn put(&self, plan: &Plan) -> Result<()> {
        let (body, origin) = (json(plan), <&str>::from(plan.origin));
        self.db.write(|db| {
            let sql = "INSERT INTO plans (folder, name, origin, digest, body) VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET digest = ?4, body = ?5";
            db.execute(sql, params![self.db.folder, plan.id, origin, self.digest(&body), body])?;
            let sql = "DELETE FROM plans WHERE id IN (SELECT id FROM plans WHERE folder = ? AND origin = ? ORDER BY id DESC LIMIT -1 OFFSET ?)";
            db.execute(sql, params![self.db.folder, origin, KEPT])?;
            Ok(())
        })
    }

    /// The named plan or the user's latest, with its approvals, less what runs have taken on.
    pub(crate) fn get(&self, name: Option<&str>) -> Result<Option<Plan>> {
        let sql = "SELECT digest, CAST(body AS BLOB) FROM plans WHERE folder = ?1 AND (name = ?2 OR ?2 IS NULL AND origin = 'user') ORDER BY id DESC LIMIT 1";
        let read = |row: &rusqlite::Row| {
            Ok((
                row.get::<_, String>(0)?,
                String::from_utf8_lossy(&row.get::<_, Vec<u8>>(1)?).into_owned(),
            ))
        };
        let Some((digest, body)) = self
            .db
            .rows(sql, params![self.db.folder, name], read)?
            .pop()
        else {
            return Ok(None);
        };
        if digest != self.digest(&body) {
            return Err(Cause::Plan
                .error("the saved plan was altered outside dz, so it is refused; make a new one"));
        }
        let mut plan: Plan = serde_json::from_str(&body).map_err(unusable)?;

        let sql = "SELECT source FROM runs JOIN moves ON runs.id = run
                   WHERE folder = ? AND moves.state NOT IN ('failed', 'cancelled') AND (plan = ? OR runs.id > ? AND moves.state != 'planned')";
        let taken: HashSet<_> = self
            .db
            .rows(
                sql,
                params![self.db.folder, plan.id, plan.after_run],
                |row| path_in(row, 0),
            )?
            .into_iter()
            .collect();
        let sql = "SELECT fingerprint FROM approvals WHERE folder = ?";
        let approvals: HashSet<String> = self
            .db
            .rows(sql, [self.db.folder], |row| row.get(0))?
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
        self.db.write(|db| {
            items.iter().try_for_each(|item| {
                execute(db, sql, params![self.db.folder, item.fingerprint()]).map(drop)
            })
        })
    }
}
