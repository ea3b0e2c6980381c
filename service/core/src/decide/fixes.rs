//! Makes a corrected fact stick: to the same content, and a vendor's name to that sender's other papers.

use std::collections::HashMap;

use dz_classify::{Classification, Field, Flag, VendorKey, squeezed, without_legal_form};
use dz_filing::{Aspect, Correction};
use dz_index::{File, Index, Part};
use dz_types::{Hash, Money};
use ndarray::aview1;
use serde::{Deserialize, Serialize};

use crate::ingest::Item;

/// The cosine from which a paper with no vendor is taken to be on the same sender's form.
const SAME_FORM: f32 = 0.94;

/// What a sender's other papers are known by. It is stored, so it only ever gains fields.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Likeness {
    /// The vendor that dz had read.
    read: Option<String>,
    /// Whether the right name stood elsewhere in the paper, so that dz had taken another party for the sender.
    was_printed: bool,
}

struct Sender {
    correction: Correction,
    read: Option<VendorKey>,
    was_printed: bool,
}

/// All the user's corrections of facts.
pub(crate) struct Fixes {
    by_content: HashMap<Hash, Vec<Correction>>,
    /// Oldest first.
    senders: Vec<Sender>,
}

fn prints(text: &str, vendor: &str) -> bool {
    let name = squeezed(&without_legal_form(vendor));
    name.chars().count() >= 3 && squeezed(text).contains(&name)
}

/// What other papers of the sender that the user calls `vendor` are to be known by, as it is stored.
pub(super) fn likeness(item: &Item, read: &Classification, vendor: &str) -> String {
    let is_a_respelling = read
        .vendor
        .as_ref()
        .is_some_and(|read| prints(read, vendor));
    let likeness = Likeness {
        read: read.vendor.clone(),
        was_printed: !is_a_respelling && prints(&item.subject().1.first_text(), vendor),
    };
    serde_json::to_string(&likeness).expect("a likeness is plain data")
}

impl Fixes {
    pub(crate) fn among(corrections: &[Correction]) -> Self {
        let (mut by_content, mut senders) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for correction in corrections
            .iter()
            .filter(|it| !matches!(it.aspect, Aspect::Kind | Aspect::Pair | Aspect::LeftOut))
        {
            by_content
                .entry(correction.content)
                .or_default()
                .push(correction.clone());
            if correction.aspect == Aspect::Vendor && !correction.value.is_empty() {
                let Likeness { read, was_printed } =
                    serde_json::from_str(&correction.likeness).unwrap_or_default();
                senders.push(Sender {
                    correction: correction.clone(),
                    read: read.as_deref().map(VendorKey::of),
                    was_printed,
                });
            }
        }
        // The currency is that of the total, whoever gave that.
        by_content
            .values_mut()
            .for_each(|own| own.sort_by_key(|it| it.aspect == Aspect::Currency));
        Self {
            by_content,
            senders,
        }
    }

    /// Whether they may change the answer for a listed `file` that none has changed so far.
    pub(crate) fn may_touch(&self, file: &File) -> bool {
        let vendor = file
            .vendor
            .as_deref()
            .filter(|_| !self.senders.is_empty())
            .map(VendorKey::of);
        let is_its_sender = |sender: &Sender| match (&sender.read, &vendor) {
            (Some(read), Some(vendor)) => read.is_like(vendor),
            (_, vendor) => vendor.is_none() && file.paper.is_some(),
        };
        file.hash
            .is_some_and(|hash| self.by_content.contains_key(&hash))
            || self.senders.iter().any(is_its_sender)
    }

    pub(super) fn apply(&self, index: &Index, item: &Item, answer: &mut Classification) {
        let own = item
            .hash
            .and_then(|hash| self.by_content.get(&hash))
            .map_or(&[][..], Vec::as_slice);
        if own.iter().all(|it| it.aspect != Aspect::Vendor)
            && let Some(sender) = self
                .senders
                .iter()
                .rfind(|it| it.has_sent(index, item, answer))
        {
            let source = format!(
                "you said so of {}, from the same sender",
                sender.correction.name.display()
            );
            set(answer, &sender.correction, &source);
        }
        for correction in own {
            set(answer, correction, "you said so");
        }
    }
}

impl Sender {
    fn has_sent(&self, index: &Index, item: &Item, answer: &Classification) -> bool {
        let is_printed = || prints(&item.subject().1.first_text(), &self.correction.value);
        let is_same_form = || {
            let vector = |hash| index.vectors().get(&hash, Part::Passage(0)).ok().flatten();
            let both = item
                .hash
                .and_then(vector)
                .zip(vector(self.correction.content));
            both.is_some_and(|(a, b)| {
                a.len() == b.len() && aview1(&a).dot(&aview1(&b)) >= SAME_FORM
            })
        };
        match (&self.read, &answer.vendor) {
            (Some(read), Some(vendor)) => {
                read.is_like(&VendorKey::of(vendor)) && (!self.was_printed || is_printed())
            }
            (_, None) => answer.category.is_commercial() && (is_printed() || is_same_form()),
            (None, Some(_)) => false,
        }
    }
}

fn set(
    answer: &mut Classification,
    Correction {
        id, aspect, value, ..
    }: &Correction,
    source: &str,
) {
    let text = Some(value.clone()).filter(|it| !it.is_empty());
    let currency = answer
        .total
        .as_ref()
        .and_then(Money::currency)
        .map(String::from);
    let amount = || Money::from_decimal(value).map(|it| it.in_currency(currency.clone()));
    let field = match aspect {
        Aspect::Date => {
            answer.date = value.parse().ok();
            Some(Field::Date)
        }
        Aspect::DueDate => {
            answer.due_date = value.parse().ok();
            Some(Field::DueDate)
        }
        Aspect::Total => {
            answer.total = amount();
            // The user has looked, and settled what these warn of.
            answer
                .evidence
                .flags
                .retain(|flag| !matches!(flag, Flag::SeveralDocuments | Flag::XmlDisagrees));
            Some(Field::Total)
        }
        Aspect::Tax => {
            answer.tax = amount();
            Some(Field::Tax)
        }
        Aspect::Currency => {
            for money in [&mut answer.total, &mut answer.tax] {
                *money = money.take().map(|it| it.in_currency(text.clone()));
            }
            Some(Field::Currency)
        }
        Aspect::Vendor => {
            answer.vendor = text;
            Some(Field::Vendor)
        }
        Aspect::DocumentNumber => {
            answer.document_number = text;
            Some(Field::DocumentNumber)
        }
        Aspect::Paid => {
            answer.paid = value.parse().ok();
            let state = if answer.paid == Some(true) {
                "paid"
            } else {
                "unpaid"
            };
            answer
                .evidence
                .notes
                .push(format!("Correction {id}: you said that it is {state}."));
            None
        }
        Aspect::Kind | Aspect::Pair | Aspect::LeftOut => return,
    };
    answer.evidence.corrected.insert(aspect.into(), *id);
    if let Some(field) = field {
        answer.credit_the_user(field, value, format!("correction {id}: {source}"));
    }
}
