//! Finds the papers that are about one purchase: copies, and an invoice with its receipt.

use std::{collections::HashMap, path::PathBuf};

use dz_classify::{VendorKey, squeezed};
use dz_filing::{Aspect, Correction};
use dz_index::File;
use dz_types::{Hash, Kind, Money};

use super::digest::Digest;

/// A receipt that names no invoice pays one of its vendor and total if it follows within so many
/// days, or by the due date. Next month's receipt of a subscription comes later.
const PROMPT_DAYS: i32 = 21;
/// Until then it may still be its payment, which is for the user to say.
const LATEST_DAYS: i32 = 60;
/// A shorter number may stand in another vendor's paper by chance.
const TELLING_NUMBER: usize = 6;

pub(super) struct Paper {
    pub(super) folder: PathBuf,
    pub(super) file: File,
    pub(super) digest: Digest,
    vendor: Option<VendorKey>,
    number: Option<String>,
}

/// How a paper stands to another one, which is given by its position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Standing {
    #[default]
    Alone,
    LeftOut,
    CopyOf(usize),
    /// The other one counts in its place.
    PaidBy(usize),
    MayBeCopyOf(usize),
    MayBePaidBy(usize),
}

impl Standing {
    pub(super) fn counts(self) -> bool {
        matches!(
            self,
            Self::Alone | Self::MayBeCopyOf(_) | Self::MayBePaidBy(_)
        )
    }
}

/// What the user has said about one paper's place in the books.
#[derive(Clone, Copy, Default)]
struct Said {
    is_left_out: Option<bool>,
    /// `Some(None)` if it stands alone.
    partner: Option<Option<usize>>,
}

impl Paper {
    pub(super) fn new(folder: PathBuf, file: File, digest: Digest) -> Self {
        Self {
            vendor: file.vendor.as_deref().map(VendorKey::of),
            number: file.number.as_deref().map(squeezed),
            folder,
            file,
            digest,
        }
    }

    /// The paper that shows most of a payment counts for it.
    fn weight(&self) -> u8 {
        match self.digest.kind {
            Kind::Receipt => 2,
            Kind::Invoice => 1,
            _ => 0,
        }
    }

    /// `None` if either has no vendor.
    fn has_vendor_of(&self, other: &Self) -> Option<bool> {
        let (own, other) = self.vendor.as_ref().zip(other.vendor.as_ref())?;
        let starts = |long: &VendorKey, short: &VendorKey| {
            short.as_str().len() >= 5 && long.as_str().starts_with(short.as_str())
        };
        Some(own.is_like(other) || starts(own, other) || starts(other, own))
    }

    fn has_currency_of(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|it| it.file.total.as_ref().and_then(Money::currency));
        own.zip(other).is_none_or(|(own, other)| own == other)
    }

    /// Whether it is surely a copy of an `other` paper with the same total and date, or only may be.
    fn is_copy_of(&self, other: &Self) -> Option<bool> {
        if !self.digest.print.is_empty() && self.digest.print == other.digest.print {
            return Some(true);
        } else if self.file.total.is_none()
            || self.digest.kind != other.digest.kind
            || self.has_vendor_of(other) == Some(false)
            || !self.has_currency_of(other)
        {
            return None;
        }
        let times = self
            .digest
            .time
            .as_ref()
            .zip(other.digest.time.as_ref())
            .filter(|_| self.digest.kind == Kind::Receipt);
        match (
            self.number
                .as_ref()
                .zip(other.number.as_ref())
                .map(|(a, b)| a == b),
            times.map(|(a, b)| a == b),
        ) {
            (Some(false), _) | (None, Some(false)) => None,
            // Two people's tickets share their booking's number.
            (Some(true), same_time) => {
                Some(same_time != Some(false) && self.digest.kind != Kind::Booking)
            }
            _ if self.file.date.is_none() || self.has_vendor_of(other).is_none() => None,
            (None, same_time) => Some(same_time.is_some()),
        }
    }

    /// Whether a `payment` of the same total is surely this paper's, or only may be, and how far it is in days.
    fn is_paid_by(&self, payment: &Self) -> Option<(bool, i32)> {
        let (
            vendors,
            Digest {
                references,
                invoices,
                ..
            },
        ) = (self.has_vendor_of(payment), &payment.digest);
        let days = self
            .file
            .date
            .zip(payment.file.date)
            .map(|(asked, paid)| (paid - asked).get_days());
        if !self.has_currency_of(payment) {
            return None;
        } else if let Some(number) = &self.number {
            let is_year = number
                .parse()
                .is_ok_and(|year: u32| (1990..2100).contains(&year));
            let is_named = invoices.contains(number)
                || references.contains(number) && number.len() >= 4 && !is_year;
            if is_named && (vendors != Some(false) || number.len() >= TELLING_NUMBER) {
                return Some((true, -1));
            }
            let shape = |code: &str| {
                String::from_iter(
                    code.chars()
                        .map(|c| if c.is_ascii_digit() { '0' } else { c }),
                )
            };
            let is_sibling = |code: &String| {
                number.contains(char::is_alphabetic)
                    && Some(code) != payment.number.as_ref()
                    && shape(code) == shape(number)
            };
            let names_another = !invoices.is_empty() || references.iter().any(is_sibling);
            if names_another && self.digest.kind == Kind::Invoice {
                return None;
            }
        }
        let days = days.filter(|_| vendors == Some(true))?;
        if self.digest.kind == Kind::Booking {
            // Its date is that of the journey, which is paid for before.
            return (-LATEST_DAYS..=PROMPT_DAYS)
                .contains(&days)
                .then_some((days.abs() <= 3, days.abs()));
        }
        let is_in_time = days <= PROMPT_DAYS
            || payment.file.date <= self.digest.due_date && self.digest.paid != Some(true);
        (0..=LATEST_DAYS)
            .contains(&days)
            .then_some((is_in_time, days))
    }
}

/// The standing of each of `papers`. Of two copies, the earlier in the list counts.
pub(super) fn standings(papers: &[Paper], corrections: &[Correction]) -> Vec<Standing> {
    let said = what_was_said(papers, corrections);
    let mut standings = Vec::from_iter(said.iter().map(|it| {
        if it.is_left_out == Some(true) {
            Standing::LeftOut
        } else {
            Standing::Alone
        }
    }));
    let mut by_total = HashMap::<_, Vec<_>>::new();
    for (at, paper) in papers.iter().enumerate() {
        by_total
            .entry(paper.file.total.as_ref().map(Money::amount))
            .or_default()
            .push(at);
    }
    for group in by_total.values() {
        find_copies(papers, group, &said, &mut standings);
    }
    for (at, partner) in said
        .iter()
        .enumerate()
        .filter_map(|(at, it)| Some((at, it.partner??)))
    {
        let (covered, counted) = if papers[at].weight() > papers[partner].weight() {
            (partner, at)
        } else {
            (at, partner)
        };
        if standings[covered].counts() && standings[counted].counts() {
            standings[covered] = Standing::PaidBy(counted);
        }
    }
    for (_, group) in by_total.iter().filter(|(total, _)| total.is_some()) {
        for kind in [Kind::Invoice, Kind::Booking] {
            find_payments(papers, group, kind, &said, &mut standings);
        }
    }
    standings
}

fn what_was_said(papers: &[Paper], corrections: &[Correction]) -> Vec<Said> {
    let places: HashMap<Hash, usize> = papers
        .iter()
        .zip(0..)
        .filter_map(|(it, at)| Some((it.file.hash?, at)))
        .collect();
    let mut said = vec![Said::default(); papers.len()];
    for Correction {
        content,
        aspect,
        value,
        ..
    } in corrections
    {
        match (places.get(content), aspect) {
            (Some(&at), Aspect::LeftOut) => said[at].is_left_out = value.parse().ok(),
            (Some(&at), Aspect::Pair) => {
                let partner = value
                    .parse()
                    .ok()
                    .and_then(|hash: Hash| places.get(&hash).copied());
                // The latest word on either of two papers holds.
                for other in said
                    .iter_mut()
                    .filter(|other| other.partner == Some(Some(at)))
                {
                    other.partner = Some(None);
                }
                said[at].partner = Some(partner);
                partner.inspect(|partner| said[*partner].partner = Some(None));
            }
            _ => {}
        }
    }
    said
}

fn find_copies(papers: &[Paper], group: &[usize], said: &[Said], standings: &mut [Standing]) {
    let mut originals = HashMap::<_, Vec<usize>>::new();
    for &at in group {
        let earlier = originals.entry(papers[at].file.date).or_default();
        let likeness = earlier
            .iter()
            .filter_map(|other| Some((papers[at].is_copy_of(&papers[*other])?, *other)));
        match likeness
            .min_by_key(|(is_sure, _)| !is_sure)
            .filter(|_| said[at].is_left_out.is_none())
        {
            Some((true, other)) => standings[at] = Standing::CopyOf(other),
            Some((false, other)) => standings[at] = Standing::MayBeCopyOf(other),
            None => {}
        }
        earlier.extend((!matches!(standings[at], Standing::CopyOf(_))).then_some(at));
    }
}

/// Gives each paper of this `kind` the weightier one that pays it. That pays no other of the kind.
fn find_payments(
    papers: &[Paper],
    group: &[usize],
    kind: Kind,
    said: &[Said],
    standings: &mut [Standing],
) {
    let free: Vec<_> = group
        .iter()
        .copied()
        .filter(|at| standings[*at].counts() && said[*at].partner.is_none())
        .collect();
    let mut pairs = Vec::new();
    for &asked in free.iter().filter(|at| papers[**at].digest.kind == kind) {
        for &paid in free
            .iter()
            .filter(|at| papers[**at].weight() > papers[asked].weight())
        {
            pairs.extend(
                papers[asked]
                    .is_paid_by(&papers[paid])
                    .map(|(is_sure, days)| (!is_sure, days, asked, paid)),
            );
        }
    }
    pairs.sort_unstable();
    let mut taken = std::collections::HashSet::new();
    for (is_doubtful, _, asked, paid) in pairs {
        if !taken.contains(&asked) && taken.insert(paid) {
            taken.insert(asked);
            standings[asked] = if is_doubtful {
                Standing::MayBePaidBy(paid)
            } else {
                Standing::PaidBy(paid)
            };
        }
    }
}
