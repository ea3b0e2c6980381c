//! The evidence that costs time, and so is sought only for papers whose facts it may change.

use dz_read::{Content, Format, PAGE_BREAK};
use dz_types::Kind;

use crate::text::lexicon::{self, Party, Tag};
use crate::{Classification, Field};

/// How many cells are embedded at most.
const MOST_NAMES: usize = 5;

/// What is worth finding out about a file that got some answer without it.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Inquiry {
    /// The cells for [`Subject::name_vectors`](crate::Subject::name_vectors).
    pub names: Vec<String>,
    /// The page to look at for [`Subject::codes`](crate::Subject::codes).
    pub code_page: Option<u32>,
}

impl Inquiry {
    /// For the file with this `content` and `answer`.
    pub fn after(content: &Content, answer: &Classification) -> Self {
        let vendors = answer
            .evidence
            .candidates
            .iter()
            .filter(|it| it.field == Field::Vendor);
        let is_stated = content.metadata.invoice.is_some();
        let is_open = |field| !answer.confidences.contains_key(&field) || !answer.is_sure_of(field);
        let may_have_code = matches!(content.format, Format::Pdf | Format::Picture)
            && match answer.category {
                Kind::Receipt | Kind::Invoice => [Field::Date, Field::Total, Field::Vendor]
                    .into_iter()
                    .any(is_open),
                Kind::Booking => [Field::Date, Field::Vendor, Field::DocumentNumber]
                    .into_iter()
                    .any(is_open),
                _ => false,
            };
        Self {
            names: vendors
                .filter(|_| !is_stated)
                .take(MOST_NAMES)
                .map(|it| it.value.clone())
                .collect(),
            code_page: (may_have_code && !is_stated).then(|| account_page(content)),
        }
    }
}

/// A payment code stands by the bank account.
fn account_page(content: &Content) -> u32 {
    let names_account = |page: &str| {
        page.lines().take(200).any(|line| {
            lexicon::marks(&line[..line.floor_char_boundary(200)])
                .iter()
                .any(|mark| mark.tag == Tag::Party(Party::Account))
        })
    };
    (0..4)
        .zip(content.text.split(PAGE_BREAK))
        .find(|(_, page)| names_account(page))
        .map_or(0, |(number, _)| number)
}
