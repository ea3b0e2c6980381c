//! Recognises the common sorts of a kind, such as the CV and the payslip among documents.

use std::collections::{BTreeMap, BTreeSet};

use dz_types::Kind;

use crate::reading::Reading;
use crate::text::lexicon::{Party, Tag};
use crate::text::row::{Row, word_count};

/// The rows in which a sort's name can be a heading, and those in which its phrases are sought.
const HEAD_ROWS: usize = 10;
const OPENING_ROWS: usize = 120;
/// How many different typical phrases tell a sort. A heading counts for as many.
const TELLING: usize = 4;

pub(crate) struct Sort {
    /// In English.
    pub(crate) name: &'static str,
    /// The heading that names it, if one does.
    pub(crate) heading: Option<String>,
}

impl Sort {
    /// Whether `text` says what sort it is, in any language.
    pub(crate) fn is_named_in(&self, text: &str) -> bool {
        Row::new(text)
            .marks
            .iter()
            .any(|mark| matches!(mark.tag, Tag::Sort(_, name) if name == self.name))
    }
}

/// The sort that a file of this `kind` has the most signs of.
pub(crate) fn of(reading: &Reading, kind: Kind) -> Option<Sort> {
    let mut found: BTreeMap<&str, (Option<&str>, BTreeSet<&str>)> = BTreeMap::new();
    let mut order = Vec::new();
    for (index, row) in reading.rows.iter().take(OPENING_ROWS).enumerate() {
        for mark in &row.marks {
            let cell = &row.text[row.cell_at(mark.span.start)];
            match mark.tag {
                Tag::Sort(its, name) if its == kind => {
                    let is_high = index < HEAD_ROWS
                        || row.page == 0 && reading.prominence(row, mark.span.start) > 0.4;
                    let is_subject = mark.phrase.contains(' ')
                        && cell
                            .split(':')
                            .next()
                            .is_some_and(|lead| lead.len() == mark.span.len());
                    let is_field = row.cells().count() > 2
                        || cell.contains(':') && !is_subject
                        || row.has_in(&(mark.span.end..mark.span.end + 2), Tag::NumberWord);
                    if is_high
                        && !is_field
                        && word_count(cell) <= if is_subject { 10 } else { 6 }
                        && !cell.ends_with(['.', ','])
                    {
                        found.entry(name).or_default().0.get_or_insert(cell);
                        order.push(name);
                    }
                }
                Tag::Typical(its, name) if its == kind => {
                    found.entry(name).or_default().1.insert(mark.phrase);
                }
                // A greeting and a closing make a letter, so each counts for two phrases.
                Tag::Party(party @ (Party::Salutation | Party::Closing))
                    if kind == Kind::Document && word_count(cell) <= 6 =>
                {
                    let signs = if party == Party::Closing {
                        ["closing", "signature"]
                    } else {
                        ["salutation", "addressee"]
                    };
                    found.entry("letter").or_default().1.extend(signs);
                }
                _ => {}
            }
        }
    }
    // A long text has some of every sort's phrases.
    let needed = TELLING
        + reading
            .rows
            .iter()
            .take(OPENING_ROWS)
            .map(|row| word_count(&row.text))
            .sum::<usize>()
            / 500;
    let signs = |name: &str, (heading, phrases): &(Option<&str>, BTreeSet<&str>)| {
        // Many sorts come as a letter, and then the other name says more.
        let is_general = matches!(name, "letter" | "form" | "contract");
        let count = phrases.len() + heading.map_or(0, |_| needed);
        (count >= needed).then_some((
            heading.is_some() && order.first() == Some(&name),
            !is_general,
            count,
        ))
    };
    let (_, name, heading) = found
        .iter()
        .filter_map(|(name, its)| Some((signs(name, its)?, *name, its.0)))
        .max()?;
    Some(Sort {
        name,
        heading: heading.map(String::from),
    })
}
