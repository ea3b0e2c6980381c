//! Made-up papers, composed at random from a grammar, with the labels of what they print.

mod grammar;
mod ledger;
mod page;
mod writer;

use dz_types::Kind;
use fastrand::Rng;

use crate::sample::Sample;
use grammar::Grammar;
use writer::Writer;

/// Each kind, with its share of the papers.
const KINDS: [(Kind, usize); 8] = [
    (Kind::Receipt, 6),
    (Kind::Invoice, 7),
    (Kind::Booking, 2),
    (Kind::Statement, 2),
    (Kind::Document, 2),
    (Kind::Warranty, 1),
    (Kind::Manual, 1),
    (Kind::Note, 1),
];

pub(crate) fn papers(count: usize, rng: &mut Rng) -> Vec<Sample> {
    let grammar = Grammar::new();
    let kinds = KINDS
        .iter()
        .flat_map(|&(kind, share)| std::iter::repeat_n(kind, share));
    kinds
        .cycle()
        .take(count)
        .map(|kind| Writer::new(&grammar, rng).paper(kind))
        .collect()
}

/// About `count` different cells, each with what it is: `business`, `person` or `other`.
pub(crate) fn cells(count: usize, rng: &mut Rng) -> Vec<(String, &'static str)> {
    let grammar = Grammar::new();
    let sorts = ["business", "business", "person", "other", "other", "other"]
        .into_iter()
        .cycle();
    let mut cells: Vec<_> = sorts
        .take(count)
        .map(|sort| {
            (
                Writer::new(&grammar, rng).expand(&format!("{{cell-{sort}}}")),
                sort,
            )
        })
        .collect();
    cells.retain(|(cell, _)| !cell.is_empty());
    cells.sort();
    cells.dedup_by(|a, b| a.0 == b.0);
    cells
}

#[cfg(test)]
mod tests {
    use dz_eval::Field;

    use super::*;

    #[test]
    fn a_seed_gives_the_same_papers_and_each_is_written_out() {
        let draw = || papers(600, &mut Rng::with_seed(3));
        for (paper, again) in draw().iter().zip(draw()) {
            assert_eq!(paper.content, again.content);
            assert!(
                !paper.content.text.contains(['{', '}', '¤', '|']),
                "{}",
                paper.content.text
            );
            assert!(paper.labels.main(Field::Category).is_some());
        }
    }
}
