//! Lists a user's purchases, for an accountant or a spreadsheet.
//!
//! ```text
//! digests in the index -> purchases: copies and pairs -> rows -> sums, CSV, workbook, bundle
//! ```

mod bundle;
mod digest;
mod purchases;
mod receipt;
mod sheet;
mod sums;

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use dz_classify::squeezed;
use dz_index::{Days, File, Folder};
use dz_types::{Cause, Result};
use jiff::civil::Date;
use parking_lot::Mutex;

use crate::{
    Task,
    context::Context,
    decide::{Effort, Guidance, Judge},
    ingest::{Store, work_through},
    search::{Update, list_if_free},
    stages::Stages,
};
pub use bundle::bundle;
pub(crate) use digest::{Digest, is_purchase};
use purchases::{Paper, standings};
pub use receipt::{Receipt, Tie};
pub use sheet::csv;
pub use sums::{Grouping, Sum};

/// How long a page waits for the models' word on files that they have yet to see.
const PATIENCE: Duration = Duration::from_secs(30);
/// So many files that the index has listed, and not read yet, are read for a list that waits for nothing.
const FEW_UNREAD: usize = 50;

/// Which rows are wanted. Copies and pairs are found among all, so a purchase counts in one period only.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    /// Only those of this day or later, by their own date or else their modification time.
    pub after: Option<Date>,
    /// Only those of this day or earlier.
    pub before: Option<Date>,
    /// Only those whose vendor's name holds this.
    pub vendor: Option<String>,
    /// Only the invoices that have yet to be paid, by due date.
    pub unpaid: bool,
}

impl Rows {
    /// Those among `all`.
    pub fn among(&self, mut all: Vec<Receipt>) -> Result<Vec<Receipt>> {
        let days = Days::default().shared_with(Days {
            first: self.after,
            last: self.before,
        });
        let days = days.ok_or_else(|| {
            Cause::Invalid.error("no day is both after the first date and before the second")
        })?;
        let vendor = self.vendor.as_deref().map(squeezed);
        all.retain(|row| {
            let is_its_vendor = |wanted: &String| {
                row.vendor
                    .as_deref()
                    .is_some_and(|own| squeezed(own).contains(wanted))
            };
            days.holds(row.day)
                && vendor.as_ref().is_none_or(is_its_vendor)
                && (!self.unpaid || row.is_owed())
        });
        if self.unpaid {
            all.sort_by_key(|row| (row.due_date.is_none(), row.due_date));
        }
        Ok(all)
    }
}

/// Lists the purchases in some folders and below, by date. Paths are given within the first folder.
pub struct Books<'a> {
    pub(crate) context: &'a Context,
}

impl Books<'_> {
    /// All of them, once the models have seen every file.
    pub fn complete(&self, folders: &[PathBuf]) -> Result<Vec<Receipt>> {
        self.list(folders, Duration::MAX, |store, folder| {
            let update = Update::begin(store, folder, store.wait_for(folder)?);
            update.catch_up()?;
            update.understand()?;
            update.seek_clues()
        })
    }

    /// Those that are known so far. Each call has the models see some more.
    pub fn known(&self, folders: &[PathBuf]) -> Result<Vec<Receipt>> {
        self.list(folders, PATIENCE, |_, _| Ok(()))
    }

    /// Those that are known so far. No model runs.
    pub fn at_hand(&self, folders: &[PathBuf]) -> Result<Vec<Receipt>> {
        self.list(folders, Duration::ZERO, list_if_free)
    }

    /// Every folder that was indexed, and is still there.
    pub fn indexed_folders(&self) -> Result<Vec<PathBuf>> {
        let folders = Store::with(self.context, |store| Ok(store.index.folders()?))?;
        Ok(folders.iter().map(|folder| folder.path().into()).collect())
    }

    fn list(
        &self,
        folders: &[PathBuf],
        patience: Duration,
        prepare: impl Fn(&Store, &Folder) -> Result<()>,
    ) -> Result<Vec<Receipt>> {
        let corrections = self.context.corrections().all()?;
        let (mut papers, first) = Store::with(self.context, |store| {
            let (mut papers, mut seen) = (Vec::new(), Vec::<PathBuf>::new());
            for path in folders {
                let folder = match store.folder(path) {
                    Err(error) if !seen.is_empty() && error.cause() != Cause::IndexDamaged => {
                        self.context.note(format!("Left out: {error}"));
                        continue;
                    }
                    folder => folder?,
                };
                if !seen.iter().any(|known| known == folder.path()) {
                    seen.push(folder.path().into());
                    prepare(store, &folder)?;
                    papers.extend(papers_in(store, &folder, patience)?);
                }
            }
            Ok((papers, seen.into_iter().next().unwrap_or_default()))
        })?;
        // Of two copies, the filed one is listed, or else the one with the shorter name.
        papers.sort_by_cached_key(|it| {
            (
                it.file.path.iter().count() == 1,
                it.file.path.as_os_str().len(),
                it.file.path.clone(),
            )
        });
        let mut seen = HashSet::new();
        papers.retain(|it| seen.insert(it.file.hash.ok_or_else(|| it.folder.join(&it.file.path))));
        let mut rows = Receipt::all(
            &papers,
            &standings(&papers, &corrections),
            Path::new(&first),
        );
        rows.sort_by(|a, b| {
            (a.date.is_none(), a.date, &a.file).cmp(&(b.date.is_none(), b.date, &b.file))
        });
        Ok(rows)
    }
}

/// A file whose digest may be outdated is judged again, by the models for as long as `patience` lasts.
fn papers_in(store: &Store, folder: &Folder, patience: Duration) -> Result<Vec<Paper>> {
    let files = store.index.files().of(folder)?;
    // The index has not asked the chat model, which may recognise any file.
    let has_chat =
        !patience.is_zero() && !files.is_empty() && store.context.models.gemma.get()?.is_some();
    let reads_new = files
        .iter()
        .filter(|file| file.hash.is_none() && Stages::of(file).contains(Stages::READ))
        .count()
        <= FEW_UNREAD;
    let is_outdated = |file: &File| match Stages::of(file) {
        stages if file.hash.is_none() => reads_new && stages.contains(Stages::READ),
        stages => {
            has_chat
                || stages.intersects(Stages::KEYWORDS)
                || !patience.is_zero() && stages.contains(Stages::CLUES)
        }
    };
    let (mut outdated, current): (Vec<_>, Vec<_>) = files.into_iter().partition(is_outdated);
    outdated.sort_by_key(|file| file.paper.is_none());
    let stored = current.into_iter().filter_map(|file| {
        let digest = serde_json::from_str(file.paper.as_ref()?).ok()?;
        Some(Paper::new(folder.path().into(), file, digest))
    });

    let (judge, guidance) = (
        Judge::new(store),
        Guidance::leniently(store.context, folder.path()),
    );
    let (papers, start) = (Mutex::new(Vec::from_iter(stored)), Instant::now());
    work_through(store, Task::Classify, &outdated, |ingest, _, file| {
        let mut item = ingest.read_listed(folder, file)?;
        let is_worth_it = start.elapsed() < patience && (has_chat || file.paper.is_some());
        let answer = judge.decide(
            ingest,
            &mut item,
            guidance.as_deref(),
            if is_worth_it {
                Effort::Full
            } else {
                Effort::Least
            },
        )?;
        if let Some(hash) = item
            .hash
            .filter(|_| is_worth_it && Stages::of(file).contains(Stages::CLUES))
        {
            store
                .index
                .files()
                .mark_pending(&hash, Stages::CLASSIFY.bits())?;
        }
        if let Some(digest) = Digest::of(&item, &answer) {
            let mut file = file.clone();
            (file.hash, file.date, file.vendor) = (item.hash, answer.date, answer.vendor);
            (file.total, file.number) = (answer.total, answer.document_number);
            papers
                .lock()
                .push(Paper::new(folder.path().into(), file, digest));
        }
        Ok(())
    })?;
    Ok(papers.into_inner())
}
