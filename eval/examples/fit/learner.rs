//! Fits the weights of one question: a conditional logit, pulled towards a prior.

use std::collections::HashMap;

use dz_classify::{Ballot, Weights};
use fastrand::Rng;
use ndarray::{Array1, Zip};

const BATCH: usize = 32;
/// Adam's first step, which falls to nothing, and the decay of its two means.
const STEP: f32 = 0.06;
const DECAY: (f32, f32) = (0.9, 0.999);
/// A weight under this changes no answer, and is left out.
const NEGLIGIBLE: f32 = 0.02;

/// How strongly weights are pulled to their prior, against the sum of all examples' losses.
#[derive(Clone, Copy)]
pub(crate) struct Pull {
    pub(crate) shared: f32,
    pub(crate) scoped: f32,
}

/// One ballot whose right answers are known.
pub(crate) struct Example {
    /// Each entry's parameters with their values, and whether it is right.
    entries: Vec<(Vec<(usize, f32)>, bool)>,
    pub(crate) importance: f32,
}

impl Example {
    /// The probability of each entry.
    fn probabilities(&self, weights: &Array1<f32>) -> Array1<f32> {
        let score = |terms: &[(usize, f32)]| {
            terms
                .iter()
                .map(|&(at, value)| weights[at] * value)
                .sum::<f32>()
        };
        let scores = Array1::from_iter(self.entries.iter().map(|(terms, _)| score(terms)));
        let top = scores.fold(f32::MIN, |top, &score| top.max(score));
        let odds = scores.mapv(|score| (score - top).max(-60.0).exp());
        &odds / odds.sum()
    }

    fn right_share(&self, probabilities: &Array1<f32>) -> f32 {
        self.entries
            .iter()
            .zip(probabilities)
            .filter(|((_, is_right), _)| *is_right)
            .map(|(_, share)| share)
            .sum()
    }

    pub(crate) fn loss(&self, weights: &Array1<f32>) -> f32 {
        -self.importance * self.right_share(&self.probabilities(weights)).ln()
    }

    fn add_gradient(&self, weights: &Array1<f32>, gradient: &mut Array1<f32>) {
        let probabilities = self.probabilities(weights);
        let right = self.right_share(&probabilities);
        for ((terms, is_right), probability) in self.entries.iter().zip(&probabilities) {
            let excess = self.importance * probability * (1.0 - f32::from(*is_right) / right);
            terms
                .iter()
                .for_each(|&(at, value)| gradient[at] += excess * value);
        }
    }
}

/// The parameters of one question: a feature and a scope each.
pub(crate) struct Learner {
    question: &'static str,
    pull: Pull,
    parameters: Vec<(String, String, f32)>,
    places: HashMap<(String, String), usize>,
}

impl Learner {
    pub(crate) fn new(question: &'static str, pull: Pull, priors: &Weights) -> Self {
        let mut learner = Self {
            question,
            pull,
            parameters: Vec::new(),
            places: HashMap::new(),
        };
        let mut priors: Vec<_> = priors.iter().filter(|(its, ..)| *its == question).collect();
        priors.sort_by_key(|&(_, feature, scope, _)| (feature, scope));
        for (_, feature, scope, weight) in priors {
            let at = learner.place(feature, scope);
            learner.parameters[at].2 = weight;
        }
        learner
    }

    /// `None` if no entry is right.
    pub(crate) fn example(
        &mut self,
        ballot: &Ballot,
        importance: f32,
        is_right: impl Fn(Option<&str>) -> bool,
    ) -> Option<Example> {
        let scopes = |scope| {
            [Weights::SHARED, scope]
                .into_iter()
                .skip(usize::from(self.pull.shared.is_infinite()))
        };
        let scopes: Vec<Vec<_>> = ballot
            .entries
            .iter()
            .map(|entry| scopes(entry.scope).collect())
            .collect();
        let mut entries = Vec::new();
        for (entry, scopes) in ballot.entries.iter().zip(scopes) {
            let pairs = entry
                .features
                .0
                .iter()
                .flat_map(|feature| scopes.iter().map(move |scope| (feature, scope)));
            let terms =
                pairs.map(|(feature, scope)| (self.place(&feature.name, scope), feature.value));
            entries.push((terms.collect(), is_right(entry.value.as_deref())));
        }
        entries
            .iter()
            .any(|(_, is_right)| *is_right)
            .then_some(Example {
                entries,
                importance,
            })
    }

    /// One whose entries have these named values, and say whether they are right.
    pub(crate) fn plain_example(&mut self, entries: &[(Vec<(&str, f32)>, bool)]) -> Example {
        let entries = entries.iter().map(|(values, is_right)| {
            let terms = values
                .iter()
                .map(|(name, value)| (self.place(name, Weights::SHARED), *value));
            (terms.collect(), *is_right)
        });
        Example {
            entries: entries.collect(),
            importance: 1.0,
        }
    }

    /// The weight that `fitted` gives a feature of such examples.
    pub(crate) fn weight(&self, fitted: &Array1<f32>, feature: &str) -> f32 {
        self.places
            .get(&(feature.into(), Weights::SHARED.into()))
            .map_or(0.0, |at| fitted[*at])
    }

    fn place(&mut self, feature: &str, scope: &str) -> usize {
        *self
            .places
            .entry((feature.into(), scope.into()))
            .or_insert_with(|| {
                self.parameters.push((feature.into(), scope.into(), 0.0));
                self.parameters.len() - 1
            })
    }

    /// Minimises the loss with Adam, in `epochs` passes.
    pub(crate) fn fit(&self, examples: &[&Example], epochs: usize, rng: &mut Rng) -> Array1<f32> {
        let prior = Array1::from_iter(self.parameters.iter().map(|(.., prior)| *prior));
        let pull = |scope: &str| {
            if scope == Weights::SHARED {
                self.pull.shared
            } else {
                self.pull.scoped
            }
        };
        let pulls = Array1::from_iter(self.parameters.iter().map(|(_, scope, _)| pull(scope)));
        let mut weights = prior.clone();
        let (mut mean, mut square) = (
            Array1::<f32>::zeros(prior.len()),
            Array1::<f32>::zeros(prior.len()),
        );
        let (mut order, mut step, steps) = (
            examples.to_vec(),
            0,
            epochs * examples.len().div_ceil(BATCH),
        );
        for _ in 0..epochs {
            rng.shuffle(&mut order);
            for batch in order.chunks(BATCH) {
                let mut gradient =
                    (&weights - &prior) * &pulls * (batch.len() as f32 / examples.len() as f32);
                batch
                    .iter()
                    .for_each(|example| example.add_gradient(&weights, &mut gradient));
                step += 1;
                let unbiased = (1.0 - DECAY.1.powi(step)).sqrt() / (1.0 - DECAY.0.powi(step));
                let size = STEP * unbiased * (1.0 - step as f32 / steps as f32);
                Zip::from(&mut weights)
                    .and(&mut mean)
                    .and(&mut square)
                    .and(&gradient)
                    .for_each(|weight, mean, square, slope| {
                        *mean = DECAY.0 * *mean + (1.0 - DECAY.0) * slope;
                        *square = DECAY.1 * *square + (1.0 - DECAY.1) * slope * slope;
                        *weight -= size * *mean / (square.sqrt() + 1e-2);
                    });
            }
        }
        weights
    }

    /// Puts `fitted` into `weights`, as their file would give them back.
    pub(crate) fn write(&self, fitted: &Array1<f32>, weights: &mut Weights) {
        for ((feature, scope, _), weight) in self
            .parameters
            .iter()
            .zip(fitted)
            .filter(|(_, weight)| weight.abs() >= NEGLIGIBLE)
        {
            weights.add(
                self.question,
                feature,
                scope,
                (weight * 100.0).round() / 100.0,
            );
        }
    }
}
