//! Lists a folder's receipts and invoices, for an accountant or a spreadsheet.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use dz_classify::{Classification, Kind};
use dz_index::File;
use jiff::{Timestamp, civil::Date, tz::TimeZone};

use crate::{
    Engine, Result, Task, guidance::Guidance, pipeline::Pipeline, slot::locked, update::Update,
};

const COLUMNS: [&str; 8] = [
    "date",
    "vendor",
    "kind",
    "total",
    "currency",
    "document_number",
    "file",
    "status",
];
/// A receipt this many days after an invoice of the same vendor and total is taken to settle it.
const PAYMENT_DAYS: i32 = 60;

/// A receipt or an invoice. What the file does not say is `None`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Receipt {
    /// The day of purchase or issue.
    pub date: Option<Date>,
    /// The seller.
    pub vendor: Option<String>,
    /// `receipt` or `invoice`.
    pub kind: Kind,
    /// The total with two decimals; negative for a refund.
    pub total: Option<String>,
    /// An ISO 4217 code.
    pub currency: Option<String>,
    /// The seller's number for it.
    pub document_number: Option<String>,
    /// Its path within the folder.
    pub file: PathBuf,
    /// `ok`, or `check: ` and what to look at.
    pub status: String,
    /// Whether it is an invoice whose payment is listed too, so that a sum should leave it out.
    pub has_receipt: bool,
    /// The file's id in the index.
    pub id: String,
}

impl Receipt {
    /// `receipts` as CSV. No cell can be taken for a formula.
    pub fn csv(receipts: &[Self]) -> Vec<u8> {
        let text = |cell: Option<&str>| inert(cell.unwrap_or_default());
        let rows = receipts.iter().map(|receipt| {
            [
                receipt
                    .date
                    .map(|date| date.to_string())
                    .unwrap_or_default(),
                text(receipt.vendor.as_deref()),
                receipt.kind.to_string(),
                receipt.total.clone().unwrap_or_default(),
                text(receipt.currency.as_deref()),
                text(receipt.document_number.as_deref()),
                text(Some(&receipt.file.to_string_lossy())),
                text(Some(&receipt.status)),
            ]
        });
        let mut writer = csv::Writer::from_writer(Vec::new());
        let written = [COLUMNS.map(String::from)]
            .into_iter()
            .chain(rows)
            .try_for_each(|row| writer.write_record(row));
        written
            .ok()
            .and_then(|()| writer.into_inner().ok())
            .expect("memory takes every row")
    }
}

/// `text` with an apostrophe wherever a spreadsheet could start a formula. Some split at `;` too.
fn inert(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let is_formula = |part: &str| {
        part.trim_start_matches([' ', '"'])
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    };
    let parts = text
        .split(';')
        .map(|part| format!("{}{part}", if is_formula(part) { "'" } else { "" }));
    parts.collect::<Vec<_>>().join(";")
}

/// A receipt or an invoice, with what is needed to pair them.
struct Paper {
    file: File,
    answer: Classification,
    /// A receipt's text, which may name the invoice that it pays.
    text: String,
}

impl Engine {
    /// The receipts and invoices in `folder` and below, by date. Copies are listed once. `after`
    /// and `before` are inclusive, and apply to a file's own date, else its modification time.
    pub fn receipts(
        &self,
        folder: &Path,
        after: Option<Date>,
        before: Option<Date>,
    ) -> Result<Vec<Receipt>> {
        self.with_pipeline(|pipeline| {
            let folder = pipeline.folder(folder)?;
            let update = Update::begin(pipeline, &folder, pipeline.wait_for(&folder)?);
            update.catch_up()?;
            update.understand()
        })?;
        self.indexed_receipts(folder, after, before)
    }

    /// As [`Self::receipts`], of the files whose kind the index knows so far.
    pub(crate) fn indexed_receipts(
        &self,
        folder: &Path,
        after: Option<Date>,
        before: Option<Date>,
    ) -> Result<Vec<Receipt>> {
        let mut papers =
            self.with_pipeline(|pipeline| pipeline.papers(&pipeline.folder(folder)?))?;
        papers.sort_by(|a, b| {
            (a.answer.date.is_none(), a.answer.date, &a.file.path).cmp(&(
                b.answer.date.is_none(),
                b.answer.date,
                &b.file.path,
            ))
        });

        let modified = |path: &Path| {
            Timestamp::try_from(folder.join(path).metadata().ok()?.modified().ok()?).ok()
        };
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
        Ok(papers
            .iter()
            .zip(payments)
            .map(|(paper, payment)| paper.row(payment.map(|at| &papers[at])))
            .collect())
    }
}

impl Pipeline<'_> {
    fn papers(&self, folder: &dz_index::Folder) -> Result<Vec<Paper>> {
        let is_paper = |kind: &str| ["receipt", "invoice"].contains(&kind);
        let mut files = self.index.files(folder)?;
        // Of two copies, the filed one is listed, or else the one with the shorter name.
        files.sort_by_key(|file| (file.path.iter().count() == 1, file.path.as_os_str().len()));
        let mut seen = HashSet::new();
        files.retain(|file| {
            file.category.as_deref().is_some_and(is_paper)
                && file.hash.is_none_or(|hash| seen.insert(hash))
        });

        let (guidance, papers) = (
            Guidance::leniently(self.engine, folder.path()),
            Mutex::new(Vec::new()),
        );
        let gemma = if files.is_empty() {
            None
        } else {
            self.engine.gemma()?
        };
        self.engine
            .work_through(Task::Classify, &files, |reader, _, file| {
                let mut item = self.item_of(reader, folder, file)?;
                item.guidance = guidance.clone();
                let answer = self.judge(reader, &mut item, gemma.as_deref())?;
                let text = item.record.content.text;
                let is_export = text.split_whitespace().take(COLUMNS.len()).eq(COLUMNS);
                if is_paper(answer.kind()) && !is_export {
                    let text = if answer.category == Kind::Receipt {
                        text
                    } else {
                        String::new()
                    };
                    locked(&papers).push(Paper {
                        file: file.clone(),
                        answer,
                        text,
                    });
                }
                Ok(())
            })?;
        Ok(papers.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}

/// For each invoice, the position of its own receipt. A receipt settles one invoice at most.
fn payments(papers: &[Paper]) -> Vec<Option<usize>> {
    let mut by_total: HashMap<_, Vec<_>> = HashMap::new();
    for (at, paper) in papers
        .iter()
        .enumerate()
        .filter(|(_, paper)| paper.answer.category == Kind::Receipt)
    {
        by_total
            .entry(paper.answer.total.as_ref())
            .or_default()
            .push(at);
    }
    let mut pairs = Vec::new();
    for (at, invoice) in papers
        .iter()
        .enumerate()
        .filter(|(_, paper)| paper.answer.category == Kind::Invoice)
    {
        let receipts = by_total
            .get(&invoice.answer.total.as_ref())
            .into_iter()
            .flatten();
        pairs
            .extend(receipts.filter_map(|&receipt| {
                Some((invoice.distance_to(&papers[receipt])?, at, receipt))
            }));
    }
    pairs.sort_unstable();
    let (mut payments, mut used) = (vec![None; papers.len()], HashSet::new());
    for (_, invoice, receipt) in pairs {
        if payments[invoice].is_none() && used.insert(receipt) {
            payments[invoice] = Some(receipt);
        }
    }
    payments
}

impl Paper {
    /// How loosely a `receipt` with the same total fits this invoice, if it may be its payment.
    fn distance_to(&self, receipt: &Self) -> Option<i32> {
        let (asked, paid) = (&self.answer, &receipt.answer);
        if asked
            .document_number
            .as_ref()
            .is_some_and(|number| number.len() >= 4 && receipt.text.contains(number.as_str()))
        {
            return Some(-1);
        }
        let is_alike = asked.total.is_some()
            && asked.has_vendor(paid.vendor.as_deref()) == Some(true)
            && asked
                .currency
                .as_ref()
                .zip(paid.currency.as_ref())
                .is_none_or(|(a, b)| a == b);
        let days = asked
            .date
            .zip(paid.date)
            .map_or(PAYMENT_DAYS, |(asked, paid)| (paid - asked).get_days());
        (is_alike && (0..=PAYMENT_DAYS).contains(&days)).then_some(days)
    }

    fn row(&self, payment: Option<&Self>) -> Receipt {
        let answer = self.answer.clone();
        let doubts = [
            ("kind", answer.confidence < 0.5),
            ("date", answer.date.is_none()),
            ("vendor", answer.vendor.is_none()),
            ("total", answer.total.is_none()),
            (
                "currency",
                answer.total.is_some() && answer.currency.is_none(),
            ),
        ];
        let doubts = doubts
            .into_iter()
            .filter(|(_, applies)| *applies)
            .map(|(field, _)| format!("check: {field}"));
        let twice = payment.map(|receipt| {
            format!(
                "check: same payment as the receipt {}",
                receipt.file.path.display()
            )
        });
        let doubts: Vec<_> = doubts.chain(twice).collect();
        Receipt {
            date: answer.date,
            vendor: answer.vendor,
            kind: answer.category,
            total: answer.total,
            currency: answer.currency,
            document_number: answer.document_number,
            file: self.file.path.clone(),
            status: if doubts.is_empty() {
                "ok".into()
            } else {
                doubts.join("; ")
            },
            has_receipt: payment.is_some(),
            id: self.file.id.to_string(),
        }
    }
}
