//! Fits the weights of search: those that order the hits, and those that say whether a file fits.

use std::{collections::HashMap, fmt::Write, fs, path::Path};

use anyhow::{Result, ensure};
use dz_classify::Weights;
use dz_core::{Engine, Search};
use dz_index::{Feature, Features};
use dz_types::Hash;
use fastrand::Rng;
use serde::Deserialize;

use crate::learner::{Learner, Pull};

const FOLDS: u8 = 5;
const EPOCHS: usize = 800;
/// How strongly the weights are pulled to their priors. The queries are few and short, so the order
/// is kept near estimates that serve long queries too.
const ORDER_PULL: f32 = 5.0;
const FIT_PULL: f32 = 0.05;
const ORDER_PRIORS: [(Feature, f32); 6] = [
    (Feature::Cosine, 5.0),
    (Feature::Slight, -1.5),
    (Feature::Labels, 0.75),
    (Feature::Identifier, 7.5),
    (Feature::Coverage, 1.5),
    (Feature::Bm25, 1.0),
];
/// So many of the likeliest files for an absent thing show what does not fit.
const MISFITS: usize = 15;
/// The share of right first answers that may be taken for no answer. They are still shown as near misses.
const LOSS: f32 = 0.03;

#[derive(Deserialize)]
struct Line {
    query: String,
    relevant: Vec<String>,
}

struct Query {
    fold: u8,
    is_absent: bool,
    /// Each with whether it is relevant.
    files: Vec<(Features, bool)>,
}

struct Model(HashMap<&'static str, f32>);

impl Model {
    fn score(&self, features: &Features) -> f32 {
        features
            .iter()
            .map(|(feature, value)| value * self.0[<&str>::from(feature)])
            .sum()
    }

    fn best<'a>(&self, query: &'a Query) -> Option<&'a (Features, bool)> {
        query
            .files
            .iter()
            .max_by(|a, b| self.score(&a.0).total_cmp(&self.score(&b.0)))
    }
}

type Entries = Vec<(Vec<(&'static str, f32)>, bool)>;

fn learn(ballots: impl Iterator<Item = Entries>, pull: f32, priors: &[(Feature, f32)]) -> Model {
    let mut weights = Weights::default();
    for (feature, weight) in priors {
        weights.add("search", feature.into(), Weights::SHARED, *weight);
    }
    let mut learner = Learner::new(
        "search",
        Pull {
            shared: pull,
            scoped: pull,
        },
        &weights,
    );
    let examples: Vec<_> = ballots
        .map(|entries| learner.plain_example(&entries))
        .collect();
    let fitted = learner.fit(&Vec::from_iter(&examples), EPOCHS, &mut Rng::with_seed(1));
    Model(
        Features::default()
            .iter()
            .map(|(it, _)| (it.into(), learner.weight(&fitted, it.into())))
            .collect(),
    )
}

fn values(features: &Features, is_used: impl Fn(Feature) -> bool) -> Vec<(&'static str, f32)> {
    features
        .iter()
        .filter(|(it, _)| is_used(*it))
        .map(|(it, value)| (it.into(), value))
        .collect()
}

fn learn_order(queries: &[&Query]) -> Model {
    let answered = queries
        .iter()
        .filter(|query| query.files.iter().any(|(_, is_relevant)| *is_relevant));
    let ballots = answered.map(|query| {
        query
            .files
            .iter()
            .map(|(it, is_relevant)| (values(it, |_| true), *is_relevant))
            .collect()
    });
    learn(ballots, ORDER_PULL, &ORDER_PRIORS)
}

/// A query is answered once its best relevant file fits.
fn learn_fit(queries: &[&Query]) -> Model {
    let files = queries.iter().flat_map(|query| {
        let files = query
            .files
            .iter()
            .filter(|(_, is_relevant)| *is_relevant != query.is_absent);
        files.take(if query.is_absent { MISFITS } else { 1 })
    });
    let ballots = files.map(|(it, fits)| {
        vec![
            (values(it, |it| !it.is_relative()), *fits),
            (Vec::new(), !fits),
        ]
    });
    learn(ballots, FIT_PULL, &[])
}

fn read(engine: &Engine, folder: &Path, path: &Path) -> Result<Vec<Query>> {
    engine.indexer().index(folder)?;
    let mut queries = Vec::new();
    for line in fs::read_to_string(path)?.lines() {
        let Line { query, relevant } = serde_json::from_str(line)?;
        let observed = engine.searcher().observe(&Search::new(&query), folder)?;
        let is_relevant = |file: &Path| relevant.iter().any(|it| Path::new(it).ends_with(file));
        // The queries for one file stay in one fold.
        let group = relevant
            .iter()
            .filter_map(|it| it.rsplit('/').next())
            .min()
            .map_or(query.to_lowercase(), String::from);
        queries.push(Query {
            fold: Hash::of(group).0[0] % FOLDS,
            is_absent: relevant.is_empty(),
            files: observed
                .into_iter()
                .map(|(file, features)| (features, is_relevant(&file)))
                .collect(),
        });
    }
    Ok(queries)
}

/// `arguments` are folders, each followed by its queries.
pub(crate) fn fit(engine: &Engine, arguments: &[String]) -> Result<()> {
    ensure!(
        !arguments.is_empty() && arguments.len().is_multiple_of(2),
        crate::USAGE
    );
    let mut queries = Vec::new();
    for pair in arguments.chunks(2) {
        queries.extend(read(engine, pair[0].as_ref(), pair[1].as_ref())?);
    }
    // For each held-out query, whether its first file is right, and how well its best one fits.
    let mut trials = Vec::new();
    for fold in 0..FOLDS {
        let (held_out, rest): (Vec<_>, Vec<_>) =
            queries.iter().partition(|query| query.fold == fold);
        let (order, fit) = (learn_order(&rest), learn_fit(&rest));
        trials.extend(held_out.into_iter().map(|query| {
            let fitness = fit
                .best(query)
                .map_or(f32::MIN, |(features, _)| fit.score(features));
            (
                query.is_absent,
                order
                    .best(query)
                    .is_some_and(|(_, is_relevant)| *is_relevant),
                fitness,
            )
        }));
    }
    let mut right: Vec<_> = trials
        .iter()
        .filter(|(_, is_right, _)| *is_right)
        .map(|(.., fitness)| *fitness)
        .collect();
    right.sort_by(f32::total_cmp);
    let lost = (right.len() as f32 * LOSS) as usize;
    let absent: Vec<_> = trials.iter().filter(|(is_absent, ..)| *is_absent).collect();
    let refused = absent
        .iter()
        .filter(|(.., fitness)| *fitness < right[lost])
        .count();

    let all = Vec::from_iter(&queries);
    let (order, mut fit) = (learn_order(&all), learn_fit(&all));
    fit.0
        .entry(Feature::Base.into())
        .and_modify(|base| *base -= right[lost]);
    let mut table = format!(
        "# Version 1. Written by the example `fit --search` of dz-eval; docs/eval.md names the data.\n\
         # Cross-validated, by these weights alone: the right file is first for {} of {} queries, and {lost} of\n\
         # those are taken for no answer. No file fits for {refused} of {} absent things.\nfeature\torder\tfit\n",
        right.len(),
        trials.len() - absent.len(),
        absent.len()
    );
    for (feature, _) in Features::default().iter() {
        let name = <&str>::from(feature);
        writeln!(table, "{name}\t{:.2}\t{:.2}", order.0[name], fit.0[name])?;
    }
    print!("{table}");
    Ok(fs::write(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../index/src/rank/weights.tsv"),
        table,
    )?)
}
