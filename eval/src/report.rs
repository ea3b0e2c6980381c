//! Sums up a run. Rates go from 0 to 1, and are `None` where there is nothing to count.

use std::{collections::BTreeMap, time::Duration};

use serde::Serialize;

use crate::{Field, Mark, Run, rate, run::Trial};

/// Under this confidence a file is held for review.
const CONFIDENT: f32 = 0.5;
const BAND_EDGES: [f64; 6] = [0.0, 0.25, 0.5, 0.75, 0.9, 1.0];

/// How well a set of cases was classified.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// Who answered.
    pub model: Option<String>,
    /// The split that was run, or `all`.
    pub split: Option<String>,
    /// The number of cases.
    pub cases: usize,
    /// The share of right kinds.
    pub category_accuracy: Option<f64>,
    /// The share of right dates.
    pub date_accuracy: Option<f64>,
    /// The share of cases with no valid reply, where the built-in engine's answer is scored.
    pub invalid_rate: Option<f64>,
    /// The time for one case.
    pub latency_ms: Latency,
    /// The scores of each tag's cases.
    pub by_tag: BTreeMap<String, TagScore>,
    /// The scores of the fields that have labels.
    pub by_field: BTreeMap<Field, Tally>,
    /// For each labelled kind, how often each kind was answered. An accepted alternative counts
    /// as the labelled kind.
    pub confusion: BTreeMap<String, BTreeMap<String, usize>>,
    /// What the confidence is worth.
    pub calibration: Calibration,
    /// The cases whose file is not there. Each of their fields is a miss.
    pub missing_files: usize,
    /// Every field that was not right.
    pub misses: Vec<Miss>,
}

/// The score of one field.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Tally {
    /// The cases that label it.
    pub cases: usize,
    /// Right values, and blanks where a blank is right.
    pub right: usize,
    /// Values that differ from the label.
    pub wrong: usize,
    /// Blanks where the label has a value.
    pub blank: usize,
    /// Values that are not listed as unsure.
    pub sure: usize,
    /// Those of them that differ from the label.
    pub sure_wrong: usize,
    /// The share of right ones.
    pub accuracy: f64,
    /// The share of wrong ones.
    pub wrong_rate: f64,
}

/// The scores of the cases with one tag.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TagScore {
    /// The number of cases.
    pub cases: usize,
    /// The share of right kinds.
    pub category_accuracy: Option<f64>,
    /// The share of right dates.
    pub date_accuracy: Option<f64>,
    /// The scores of the fields that have labels.
    pub by_field: BTreeMap<Field, Tally>,
}

/// How confidence goes with getting the kind right.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Calibration {
    /// The share of cases with confidence 0.5 or more.
    pub coverage: Option<f64>,
    /// The share of right kinds among those.
    pub accuracy: Option<f64>,
    /// The cases by confidence, lowest first.
    pub bins: Vec<Band>,
}

/// The cases in a range of confidence.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Band {
    /// The lowest confidence in it.
    pub from: f64,
    /// Where the next one starts.
    pub to: f64,
    /// The number of cases.
    pub cases: usize,
    /// Their mean confidence.
    pub confidence: Option<f64>,
    /// The share of right kinds.
    pub accuracy: Option<f64>,
}

/// Percentiles of wall-clock time, in milliseconds.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Latency {
    /// The median.
    pub p50: Option<f64>,
    /// What 95 in 100 do not exceed.
    pub p95: Option<f64>,
}

/// A field that was wrong or blank.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Miss {
    /// The case.
    pub id: String,
    /// Its file, if it has one.
    pub file: Option<String>,
    /// The field.
    pub field: Field,
    /// The label.
    pub expected: Option<String>,
    /// The answer.
    pub got: Option<String>,
    /// The confidence in the kind.
    pub confidence: f32,
    /// Why the file could not be read.
    pub error: Option<String>,
}

impl Run {
    /// Scores the answers.
    pub fn report(&self) -> Report {
        let trials: Vec<_> = self.trials.iter().collect();
        let mut tagged = BTreeMap::<_, Vec<_>>::new();
        for &trial in &trials {
            for tag in &trial.case.tags {
                tagged.entry(tag).or_default().push(trial);
            }
        }
        let overall = TagScore::of(&trials);
        let answered: Vec<_> = trials
            .iter()
            .filter(|trial| trial.answer.is_some())
            .collect();
        Report {
            model: Some(self.model.clone()),
            split: Some(self.split.clone()),
            cases: overall.cases,
            category_accuracy: overall.category_accuracy,
            date_accuracy: overall.date_accuracy,
            invalid_rate: rate(
                trials.iter().filter(|trial| trial.is_invalid()).count(),
                trials.len(),
            ),
            latency_ms: Latency::of(answered.iter().map(|trial| trial.elapsed).collect()),
            by_tag: tagged
                .into_iter()
                .map(|(tag, trials)| (tag.clone(), TagScore::of(&trials)))
                .collect(),
            by_field: overall.by_field,
            confusion: confusion(&self.trials),
            calibration: Calibration::of(&self.trials),
            missing_files: trials.len() - answered.len(),
            misses: self.trials.iter().flat_map(misses).collect(),
        }
    }
}

impl Tally {
    fn of(trials: &[&Trial], field: Field) -> Option<Self> {
        let marks: Vec<_> = trials
            .iter()
            .filter_map(|trial| trial.mark(field))
            .collect();
        let [right, wrong, blank] = [Mark::Right, Mark::Wrong, Mark::Blank]
            .map(|wanted| marks.iter().filter(|mark| **mark == wanted).count());
        let cases = marks.len();
        let sure = || {
            trials
                .iter()
                .filter(|trial| trial.is_sure(field))
                .filter_map(|trial| trial.mark(field))
        };
        Some(Self {
            cases,
            right,
            wrong,
            blank,
            sure: sure().count(),
            sure_wrong: sure().filter(|mark| *mark == Mark::Wrong).count(),
            accuracy: rate(right, cases)?,
            wrong_rate: rate(wrong, cases)?,
        })
    }
}

impl TagScore {
    fn of(trials: &[&Trial]) -> Self {
        let by_field = Field::ALL
            .into_iter()
            .filter_map(|field| Some((field, Tally::of(trials, field)?)));
        let by_field: BTreeMap<_, _> = by_field.collect();
        let accuracy = |field| by_field.get(&field).map(|tally| tally.accuracy);
        Self {
            cases: trials.len(),
            category_accuracy: accuracy(Field::Category),
            date_accuracy: accuracy(Field::Date),
            by_field,
        }
    }
}

impl Calibration {
    fn of(trials: &[Trial]) -> Self {
        let labelled = || {
            trials
                .iter()
                .filter(|trial| trial.mark(Field::Category).is_some())
        };
        let accuracy =
            |trials: &[&Trial]| Tally::of(trials, Field::Category).map(|tally| tally.accuracy);
        let band = |edges: &[f64]| {
            let (from, to) = (edges[0], edges[1]);
            let holds = |confidence: f32| {
                confidence >= from as f32 && (confidence < to as f32 || to == 1.0)
            };
            let inside: Vec<_> = labelled()
                .filter(|trial| holds(trial.confidence()))
                .collect();
            let sum: f64 = inside
                .iter()
                .map(|trial| f64::from(trial.confidence()))
                .sum();
            let confidence = (!inside.is_empty()).then(|| sum / inside.len() as f64);
            Band {
                from,
                to,
                cases: inside.len(),
                confidence,
                accuracy: accuracy(&inside),
            }
        };
        let confident: Vec<_> = labelled()
            .filter(|trial| trial.confidence() >= CONFIDENT)
            .collect();
        Self {
            coverage: rate(confident.len(), labelled().count()),
            accuracy: accuracy(&confident),
            bins: BAND_EDGES.windows(2).map(band).collect(),
        }
    }
}

impl Latency {
    pub(crate) fn of(mut times: Vec<Duration>) -> Self {
        times.sort();
        let percentile = |percent: usize| {
            let rank = (times.len() * percent).div_ceil(100).checked_sub(1)?;
            Some(times[rank].as_micros() as f64 / 1000.0)
        };
        Self {
            p50: percentile(50),
            p95: percentile(95),
        }
    }
}

fn confusion(trials: &[Trial]) -> BTreeMap<String, BTreeMap<String, usize>> {
    let mut table = BTreeMap::<_, BTreeMap<_, _>>::new();
    for trial in trials {
        if let (Some(label), Some(answer)) = (
            trial.case.label(Field::Category),
            trial.value(Field::Category),
        ) {
            let is_right = trial.mark(Field::Category) == Some(Mark::Right);
            let answer = if is_right { label.clone() } else { answer };
            *table.entry(label).or_default().entry(answer).or_default() += 1;
        }
    }
    table
}

fn misses(trial: &Trial) -> impl Iterator<Item = Miss> {
    let missed = Field::ALL
        .into_iter()
        .filter(|field| trial.mark(*field).is_some_and(|mark| mark != Mark::Right));
    missed.map(|field| Miss {
        id: trial.case.id.clone(),
        file: trial
            .case
            .file
            .as_ref()
            .map(|file| file.to_string_lossy().into_owned()),
        field,
        expected: trial.case.label(field),
        got: trial.value(field),
        confidence: trial.confidence(),
        error: trial.error.clone(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let latency = Latency::of((1..=20).rev().map(Duration::from_millis).collect());
        assert_eq!((latency.p50, latency.p95), (Some(10.0), Some(19.0)));
        assert_eq!(Latency::of(Vec::new()).p50, None);
    }
}
