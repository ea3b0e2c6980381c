//! Lists a folder's receipts and invoices, for an accountant or a spreadsheet.

mod paper;
mod sheet;

use std::{
    collections::HashSet,
    path::Path,
    time::{Duration, Instant},
};

use dz_index::{File, Folder};
use dz_types::{AnyKind, Kind, Result};
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use parking_lot::Mutex;

use crate::{
    Task,
    context::Context,
    decide::{Effort, Guidance, Judge},
    ingest::{Store, work_through},
    search::Update,
};
use paper::{Paper, payments};
use sheet::COLUMNS;
pub use sheet::Receipt;

/// How long a page waits for the chat model's word on files that do not look like receipts.
const PATIENCE: Duration = Duration::from_secs(30);

/// Lists receipts and invoices by date, and copies once. `after` and `before` are inclusive, and
/// apply to a file's own date, else its modification time.
pub struct Books<'a> {
    pub(crate) context: &'a Context,
}

impl Books<'_> {
    /// All those in `folder` and below.
    pub fn receipts(
        &self,
        folder: &Path,
        after: Option<Date>,
        before: Option<Date>,
    ) -> Result<Vec<Receipt>> {
        let papers = Store::with(self.context, |store| {
            let folder = store.folder(folder)?;
            let update = Update::begin(store, &folder, store.wait_for(&folder)?);
            update.catch_up()?;
            update.understand()?;
            drop(update);
            papers(store, &folder, Duration::MAX)
        })?;
        Ok(rows(papers, folder, after, before))
    }

    /// Those that are known so far. With a chat model, each call gets further through the other files.
    pub fn known_receipts(
        &self,
        folder: &Path,
        after: Option<Date>,
        before: Option<Date>,
    ) -> Result<Vec<Receipt>> {
        let papers = Store::with(self.context, |store| {
            papers(store, &store.folder(folder)?, PATIENCE)
        })?;
        Ok(rows(papers, folder, after, before))
    }
}

fn is_paper(kind: &AnyKind) -> bool {
    matches!(kind.built_in(), Some(Kind::Receipt | Kind::Invoice))
}

fn papers(store: &Store, folder: &Folder, patience: Duration) -> Result<Vec<Paper>> {
    let is_likely = |file: &File| file.category.as_ref().is_some_and(is_paper);
    let mut files = store.index.files(folder)?;
    // Of two copies, the filed one is listed, or else the one with the shorter name.
    files.sort_by_key(|file| {
        (
            !is_likely(file),
            file.path.iter().count() == 1,
            file.path.as_os_str().len(),
        )
    });
    // The index has not asked the chat model, which may recognise any file.
    let has_chat = !files.is_empty() && store.context.models.gemma.get()?.is_some();
    let mut seen = HashSet::new();
    files.retain(|file| {
        (is_likely(file) || has_chat && file.hash.is_some())
            && file.hash.is_none_or(|hash| seen.insert(hash))
    });

    let (judge, guidance) = (
        Judge::new(store),
        Guidance::leniently(store.context, folder.path()),
    );
    let (papers, start) = (Mutex::new(Vec::new()), Instant::now());
    work_through(store, Task::Classify, &files, |ingest, _, file| {
        let mut item = ingest.read_listed(folder, file)?;
        let effort = if is_likely(file) || start.elapsed() < patience {
            Effort::Full
        } else {
            Effort::Least
        };
        let answer = judge.decide(ingest, &mut item, guidance.as_deref(), effort)?;
        let text = item.subject().1.text.clone();
        let is_export = text.split_whitespace().take(COLUMNS.len()).eq(COLUMNS);
        if is_paper(&answer.kind()) && !is_export {
            let text = if answer.category == Kind::Receipt {
                text
            } else {
                String::new()
            };
            papers.lock().push(Paper {
                file: file.clone(),
                answer,
                text,
            });
        }
        Ok(())
    })?;
    Ok(papers.into_inner())
}

fn rows(
    mut papers: Vec<Paper>,
    folder: &Path,
    after: Option<Date>,
    before: Option<Date>,
) -> Vec<Receipt> {
    papers.sort_by(|a, b| {
        (a.answer.date.is_none(), a.answer.date, &a.file.path).cmp(&(
            b.answer.date.is_none(),
            b.answer.date,
            &b.file.path,
        ))
    });

    let modified =
        |path: &Path| Timestamp::try_from(folder.join(path).metadata().ok()?.modified().ok()?).ok();
    papers.retain(|paper| {
        let day = paper.answer.date.or_else(|| {
            Some(
                TimeZone::system()
                    .to_datetime(modified(&paper.file.path)?)
                    .date(),
            )
        });
        after.is_none_or(|after| day >= Some(after))
            && before.is_none_or(|before| day <= Some(before))
    });
    let payments = payments(&papers);
    papers
        .iter()
        .zip(payments)
        .map(|(paper, payment)| paper.row(payment.map(|at| &papers[at])))
        .collect()
}
