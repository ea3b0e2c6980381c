//! One row of the books.

use std::path::PathBuf;

use dz_types::{Hash, Kind, Money, name};
use jiff::{civil::Date, tz::TimeZone};

use super::purchases::{Paper, Standing};

/// A receipt, an invoice or a booking with a price. What the file does not say is `None`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Receipt {
    /// The day of purchase or issue.
    pub date: Option<Date>,
    /// The seller.
    pub vendor: Option<String>,
    /// `receipt`, `invoice` or `booking`, whatever kind of their own the user has given it.
    pub kind: Kind,
    /// The total; negative for a refund.
    pub total: Option<Money>,
    /// The tax within it.
    pub tax: Option<Money>,
    /// The seller's number for it.
    pub document_number: Option<String>,
    /// When it must be paid.
    pub due_date: Option<Date>,
    /// Whether it has been. A credit note does not say, nor does every booking.
    pub paid: Option<bool>,
    /// Its path: within the first folder, or else absolute.
    pub file: PathBuf,
    /// The indexed folder that holds it.
    pub folder: PathBuf,
    /// The keys of the facts that a person should check.
    pub unsure: Vec<String>,
    /// How it stands to the other rows.
    pub tie: Tie,
    /// The other paper of that tie: its id, and its path as `file` has it.
    pub partner: Option<(String, PathBuf)>,
    /// The file's id in the index.
    pub id: String,
    pub(crate) content: Option<Hash>,
    /// Its own date, or else that of its modification time.
    pub(super) day: Date,
    pub(super) source: PathBuf,
    pub(super) title: String,
    flags: Vec<String>,
}

/// How a row stands to the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "camelCase")]
pub enum Tie {
    /// It counts.
    None,
    /// The user has left it out.
    LeftOut,
    /// It is the same paper as its partner, which counts.
    Copy,
    /// Its partner is the payment, and counts.
    Paired,
    /// It counts, unless the user finds it to be a copy of its partner.
    MaybeCopy,
    /// It counts, unless the user pairs it with its partner.
    MaybePaired,
}

impl Receipt {
    /// `first` is the folder that paths are given within.
    pub(super) fn all(
        papers: &[Paper],
        standings: &[Standing],
        first: &std::path::Path,
    ) -> Vec<Self> {
        let zone = TimeZone::system();
        let shown = |paper: &Paper| {
            let source = paper.folder.join(&paper.file.path);
            source
                .strip_prefix(first)
                .map_or(source.clone(), PathBuf::from)
        };
        let row = |(paper, standing): (&Paper, &Standing)| {
            let (file, digest) = (&paper.file, paper.digest.clone());
            let (tie, partner) = match *standing {
                Standing::Alone => (Tie::None, None),
                Standing::LeftOut => (Tie::LeftOut, None),
                Standing::CopyOf(other) => (Tie::Copy, Some(&papers[other])),
                Standing::PaidBy(other) => (Tie::Paired, Some(&papers[other])),
                Standing::MayBeCopyOf(other) => (Tie::MaybeCopy, Some(&papers[other])),
                Standing::MayBePaidBy(other) => (Tie::MaybePaired, Some(&papers[other])),
            };
            let has_receipt =
                tie == Tie::Paired && partner.is_some_and(|it| it.digest.kind == Kind::Receipt);
            let is_a_bill = digest.kind == Kind::Invoice
                && file.total.as_ref().is_none_or(|total| total.amount() > 0);
            let currency = file
                .total
                .as_ref()
                .and_then(Money::currency)
                .map(String::from);
            Self {
                date: file.date,
                vendor: file.vendor.clone(),
                kind: digest.kind,
                total: file.total.clone(),
                tax: digest
                    .tax
                    .as_deref()
                    .and_then(Money::from_decimal)
                    .map(|tax| tax.in_currency(currency)),
                document_number: file.number.clone(),
                due_date: digest.due_date,
                paid: (has_receipt && !digest.is_ticked)
                    .then_some(true)
                    .or(digest.paid)
                    .or(is_a_bill.then_some(false)),
                file: shown(paper),
                folder: paper.folder.clone(),
                unsure: digest.unsure,
                tie,
                partner: partner.map(|it| (it.file.id.to_string(), shown(it))),
                id: file.id.to_string(),
                content: file.hash,
                day: file.date.unwrap_or_else(|| file.stamp.modified_on(&zone)),
                source: paper.folder.join(&file.path),
                title: digest.title,
                flags: digest.flags,
            }
        };
        papers.iter().zip(standings).map(row).collect()
    }

    /// Its total, if that adds to the sums. One with no currency cannot.
    pub fn counted(&self) -> Option<&Money> {
        let counts = matches!(self.tie, Tie::None | Tie::MaybeCopy | Tie::MaybePaired);
        self.total
            .as_ref()
            .filter(|total| counts && total.currency().is_some())
    }

    /// Whether it is an invoice that has yet to be paid.
    pub fn is_owed(&self) -> bool {
        self.kind == Kind::Invoice
            && self.paid == Some(false)
            && !matches!(self.tie, Tie::Copy | Tie::LeftOut)
    }

    /// `ok`, or `check: ` and what to look at.
    pub fn status(&self) -> String {
        let partner = self
            .partner
            .as_ref()
            .map(|(_, path)| path.display().to_string())
            .unwrap_or_default();
        let tie = match self.tie {
            Tie::None => None,
            Tie::LeftOut => Some("you left it out".into()),
            Tie::Copy => Some(format!("a copy of {partner}")),
            Tie::Paired => Some(format!("same payment as the receipt {partner}")),
            Tie::MaybeCopy => Some(format!("it may be a copy of {partner}")),
            Tie::MaybePaired => Some(format!("it may be the same payment as {partner}")),
        };
        let doubts = self.unsure.iter().chain(&self.flags).chain(&tie);
        let doubts = Vec::from_iter(doubts.map(|doubt| format!("check: {doubt}")));
        if doubts.is_empty() {
            "ok".into()
        } else {
            doubts.join("; ")
        }
    }

    /// Whether a person should look at it. A copy or a pair that dz is sure of needs no look.
    pub fn needs_a_look(&self) -> bool {
        match self.tie {
            Tie::MaybeCopy | Tie::MaybePaired => true,
            Tie::Copy | Tie::LeftOut => false,
            Tie::None | Tie::Paired => !(self.unsure.is_empty() && self.flags.is_empty()),
        }
    }

    /// The stem and the extension of a name that says what it is.
    pub(super) fn good_name(&self) -> (String, String) {
        let date = self
            .date
            .map(|date| date.to_string())
            .filter(|date| !self.title.contains(date));
        let stem = date.map_or(self.title.clone(), |date| format!("{date}-{}", self.title));
        let ending = name::ending(&self.source).replace(|c: char| !c.is_ascii_alphanumeric(), "");
        (
            stem,
            if ending.is_empty() {
                ending
            } else {
                format!(".{ending}")
            },
        )
    }
}
