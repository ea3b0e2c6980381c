//! How alike two files are, from 0 to 1. It is a kernel, so a regression can be built on it.

use super::example::{Example, Vector};

const WORDS: f32 = 1.0;
const TEXT: f32 = 1.0;
const PICTURE: f32 = 0.25;
const SENDER: f32 = 0.15;
const KIND: f32 = 0.25;
const CURRENCY: f32 = 0.2;
/// The fall in cosine that cuts a vector's say to about a third.
const REACH: f32 = 0.25;
/// Files that a tree is taken to have beyond its own, so that a tiny one has no words of no weight.
const UNSEEN_FILES: f32 = 5.0;
const WORD_HASHES: usize = 1 << u16::BITS;

pub(super) struct Likeness {
    /// For each word, the square of how rare it is in the tree.
    weights: Vec<f32>,
    pub(super) uses_vectors: bool,
}

/// A file with what its likeness to any other is divided by.
#[derive(Clone, Copy)]
pub(super) struct Weighed<'a> {
    pub(super) example: &'a Example,
    lengths: Lengths,
}

#[derive(Clone, Copy)]
pub(super) struct Lengths {
    words: f32,
    whole: f32,
}

impl Lengths {
    pub(super) fn of(self, example: &Example) -> Weighed<'_> {
        Weighed {
            example,
            lengths: self,
        }
    }
}

impl Likeness {
    /// Vectors count once most of `examples` have one, since the rest would otherwise seem far away.
    pub(super) fn among(examples: &[Example]) -> Self {
        let mut counts = vec![1.0; WORD_HASHES];
        for word in examples.iter().flat_map(|example| &example.print.words) {
            counts[usize::from(*word)] += 1.0;
        }
        let files = examples.len() as f32 + UNSEEN_FILES;
        let read = examples
            .iter()
            .filter(|it| it.print.is_embedded() || !it.print.words.is_empty());
        let (embedded, plain): (Vec<_>, Vec<_>) = read.partition(|it| it.print.is_embedded());
        Self {
            weights: counts
                .iter()
                .map(|count| (files / count).ln().powi(2))
                .collect(),
            uses_vectors: embedded.len() >= plain.len(),
        }
    }

    pub(super) fn lengths(&self, example: &Example) -> Lengths {
        let print = &example.print;
        let words: f32 = print
            .words
            .iter()
            .map(|word| self.weights[usize::from(*word)])
            .sum();
        let whole = weighed_sum([
            (WORDS, words > 0.0),
            (TEXT, self.uses_vectors && print.text.is_some()),
            (PICTURE, self.uses_vectors && print.picture.is_some()),
            (SENDER, example.sender.is_some()),
            (KIND, true),
            (CURRENCY, example.currency().is_some()),
        ]);
        Lengths {
            words: words.sqrt().max(f32::EPSILON),
            whole: whole.sqrt(),
        }
    }

    pub(super) fn weigh<'a>(&self, example: &'a Example) -> Weighed<'a> {
        self.lengths(example).of(example)
    }

    /// A function that gives the likeness of any file to `one`.
    pub(super) fn to<'a>(&'a self, one: Weighed<'a>) -> impl Fn(Weighed) -> f32 + 'a {
        let mut has = vec![false; WORD_HASHES];
        (one.example.print.words.iter()).for_each(|word| has[usize::from(*word)] = true);
        move |other| {
            let (a, b) = (one.example, other.example);
            let words = b.print.words.iter().map(|word| usize::from(*word));
            let shared: f32 = words
                .filter(|word| has[*word])
                .map(|word| self.weights[word])
                .sum();
            let nearness = |a: &Option<Vector>, b: &Option<Vector>| match (a, b) {
                (Some(a), Some(b)) if self.uses_vectors => {
                    ((a.cosine(b).min(1.0) - 1.0) / REACH).exp()
                }
                _ => 0.0,
            };
            let facts = weighed_sum([
                (SENDER, a.has_sender_of(b)),
                (KIND, a.kind == b.kind),
                (
                    CURRENCY,
                    a.currency().is_some() && a.currency() == b.currency(),
                ),
            ]);
            let sum = WORDS * shared / (one.lengths.words * other.lengths.words)
                + TEXT * nearness(&a.print.text, &b.print.text)
                + PICTURE * nearness(&a.print.picture, &b.print.picture);
            (sum + facts) / (one.lengths.whole * other.lengths.whole)
        }
    }
}

fn weighed_sum<const N: usize>(terms: [(f32, bool); N]) -> f32 {
    let holding = terms.into_iter().filter(|(_, holds)| *holds);
    holding.map(|(weight, _)| weight).sum()
}
