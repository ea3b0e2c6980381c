//! Fits every question, once for each fold and once on all the data.

use std::collections::{BTreeSet, HashMap};

use dz_classify::{Inquiry, Prototypes, Weights, ballots, classify_as, name_ballot};
use dz_eval::{Field, Mark};
use dz_types::{Decider, Kind};
use fastrand::Rng;

use crate::learner::{Example, Learner, Pull};
use crate::{papers, sample::Sample};

pub(crate) const SEED: u64 = 1;
pub(crate) const FOLDS: usize = 5;
pub(crate) const PAPERS: usize = 6_600;
pub(crate) const CELLS: usize = 2_400;
const EPOCHS: usize = 10;

/// What a made-up paper counts for, where a real file counts for 1. Real receipts are plentiful, so made-up ones
/// count for less. None shows a picture, so all say little about kinds.
const MADE_UP: f32 = 0.15;
const MADE_UP_RECEIPT: f32 = 0.06;
const MADE_UP_KIND: f32 = 0.02;
/// Where a set has more files of one kind than this, each counts for less, so that no set drowns the others.
const PLENTY: f32 = 40.0;

const FACT_PULL: Pull = Pull {
    shared: 0.35,
    scoped: 2.0,
};
const KIND_PULL: Pull = Pull {
    shared: 2.0,
    scoped: 1.0,
};
const NAME_PULL: Pull = Pull {
    shared: f32::INFINITY,
    scoped: 6.0,
};
/// The factors by which a question's weights may be scaled, so that its probabilities come true.
const SCALES: [f32; 9] = [0.6, 0.7, 0.8, 0.9, 1.0, 1.1, 1.2, 1.3, 1.4];

const QUESTIONS: [Field; 8] = [
    Field::Category,
    Field::Date,
    Field::Total,
    Field::Vendor,
    Field::Tax,
    Field::DueDate,
    Field::DocumentNumber,
    Field::ValidUntil,
];

/// Gives the vector of a cell.
pub(crate) type Embed<'a> = &'a mut dyn FnMut(&str) -> Vec<i8>;

pub(crate) struct Fit {
    pub(crate) weights: Weights,
    /// For each source, the weights that were fitted without it.
    folds: Vec<Weights>,
    fold_of: HashMap<String, usize>,
}

impl Fit {
    /// The weights that have not seen `sample`.
    pub(crate) fn blind_to(&self, sample: &Sample) -> &Weights {
        self.fold_of
            .get(&sample.source)
            .map_or(&self.weights, |&fold| &self.folds[fold])
    }
}

/// Fits on `real` and on made-up papers. Both `real` and `reserved` get the vectors of their likeliest names.
pub(crate) fn fit(
    real: &mut [Sample],
    reserved: &mut [Sample],
    prototypes: &Prototypes,
    embed: Embed,
) -> Fit {
    let mut rng = Rng::with_seed(SEED);
    let names = fit_names(embed, &mut rng);
    let made_up = papers::papers(PAPERS, &mut rng);
    // Some candidates rest on an earlier choice, as the tax does on the total. A rough fit makes those choices.
    let rough = fit_folds(
        &made_up[..PAPERS / 4],
        &[],
        &names,
        &names,
        prototypes,
        &mut rng,
    )
    .weights;
    for sample in real.iter_mut().chain(reserved) {
        let Some(kind) = sample.kind() else { continue };
        let answer = sample.show(&rough, |subject| {
            classify_as(subject, &kind.into(), Decider::Rule, "")
        });
        let cells = Inquiry::after(&sample.content, &answer).names.into_iter();
        sample.name_vectors = cells.map(|cell| (cell.clone(), embed(&cell))).collect();
    }
    fit_folds(&made_up, real, &names, &rough, prototypes, &mut rng)
}

/// What reads like a name is learned from made-up cells alone, so no real file has to be held out for it.
fn fit_names(embed: Embed, rng: &mut Rng) -> Weights {
    let mut learner = Learner::new("name", NAME_PULL, &Weights::default());
    let cells = papers::cells(CELLS, rng).into_iter();
    let examples = cells.filter_map(|(cell, sort)| {
        learner.example(&name_ballot(&embed(&cell)), 1.0, |value| {
            value == Some(sort)
        })
    });
    let (examples, mut weights): (Vec<_>, _) = (examples.collect(), Weights::default());
    learner.write(
        &learner.fit(&Vec::from_iter(&examples), 4 * EPOCHS, rng),
        &mut weights,
    );
    weights
}

fn fit_folds(
    made_up: &[Sample],
    real: &[Sample],
    names: &Weights,
    rough: &Weights,
    prototypes: &Prototypes,
    rng: &mut Rng,
) -> Fit {
    let priors: Weights = include_str!("../../data/kind-priors.tsv")
        .parse()
        .expect("the priors are well formed");
    let mut sources = Vec::from_iter(BTreeSet::from_iter(
        real.iter().map(|sample| sample.source.clone()),
    ));
    // A change to the made-up papers must not deal other folds.
    Rng::with_seed(SEED).shuffle(&mut sources);
    let fold_of: HashMap<_, _> = sources.into_iter().zip((0..FOLDS).cycle()).collect();

    let pull = |field| {
        if field == Field::Category {
            KIND_PULL
        } else {
            FACT_PULL
        }
    };
    let mut questions = QUESTIONS.map(|field| {
        (
            field,
            Learner::new(field.key(), pull(field), &priors),
            Vec::new(),
        )
    });
    let mut ask = |sample: &Sample, importance: &dyn Fn(Field) -> f32| {
        let Some(kind) = sample.kind() else { return };
        for ballot in sample.show(rough, |subject| ballots(subject, Some(prototypes), kind)) {
            let Some((field, learner, examples)) = questions
                .iter_mut()
                .find(|(field, ..)| field.key() == ballot.question)
            else {
                continue;
            };
            let is_right =
                |value: Option<&str>| sample.labels.mark(*field, value) == Some(Mark::Right);
            // Where no candidate is right, a blank is the best answer.
            let is_found = ballot
                .entries
                .iter()
                .any(|entry| entry.value.is_some() && is_right(entry.value.as_deref()));
            let is_best = |value: Option<&str>| is_right(value) || value.is_none() && !is_found;
            let example = sample
                .labels
                .0
                .contains_key(field)
                .then(|| learner.example(&ballot, importance(*field), is_best));
            examples.extend(
                example
                    .flatten()
                    .map(|example| (example, fold_of.get(&sample.source).copied())),
            );
        }
    };
    for sample in made_up {
        let for_facts = if sample.kind() == Some(Kind::Receipt) {
            MADE_UP_RECEIPT
        } else {
            MADE_UP
        };
        ask(sample, &|field| {
            if field == Field::Category {
                MADE_UP_KIND
            } else {
                for_facts
            }
        });
    }
    for sample in real {
        let is_alike = |other: &&Sample| other.set == sample.set && other.kind() == sample.kind();
        let importance = (PLENTY / real.iter().filter(is_alike).count() as f32)
            .sqrt()
            .min(1.0);
        // The same weights serve with and without the embedder.
        ask(sample, &|_| 0.75 * importance);
        ask(&sample.without_vectors(), &|_| 0.25 * importance);
    }

    let mut fit = Fit {
        weights: names.clone(),
        folds: vec![names.clone(); FOLDS],
        fold_of,
    };
    for (_, learner, examples) in &questions {
        let those = |keep: &dyn Fn(Option<usize>) -> bool| -> Vec<&Example> {
            examples
                .iter()
                .filter(|(_, fold)| keep(*fold))
                .map(|(example, _)| example)
                .collect()
        };
        let whole = learner.fit(&those(&|_| true), EPOCHS, rng);
        if those(&|fold| fold.is_some()).is_empty() {
            fit.folds
                .iter_mut()
                .chain([&mut fit.weights])
                .for_each(|weights| learner.write(&whole, weights));
            continue;
        }
        let parts: Vec<_> = (0..FOLDS)
            .map(|fold| learner.fit(&those(&|its| its != Some(fold)), EPOCHS, rng))
            .collect();
        let loss = |scale: f32| -> f32 {
            let scaled: Vec<_> = parts.iter().map(|part| part * scale).collect();
            examples
                .iter()
                .filter_map(|(example, fold)| Some(example.loss(&scaled[(*fold)?])))
                .sum()
        };
        let scale = SCALES
            .into_iter()
            .min_by(|a, b| loss(*a).total_cmp(&loss(*b)))
            .unwrap_or(1.0);
        learner.write(&(whole * scale), &mut fit.weights);
        parts
            .iter()
            .zip(&mut fit.folds)
            .for_each(|(part, weights)| learner.write(&(part * scale), weights));
    }
    fit
}
