//! One column, from cells to the z-scores that the network takes.

use std::collections::BTreeSet;

use ndarray::{Array1, ArrayView1, s};

use super::Cell;

const OUTLIER_SIGMAS: f64 = 12.0;
const LARGEST_SCORE: f64 = 100.0;
const UNSEEN_CATEGORY: f64 = -1.0;

/// The training rows, then the test rows. Statistics come from the training rows alone.
pub(super) struct Column {
    /// A missing value is the mean, so it scores 0.
    pub(super) scores: Array1<f32>,
    pub(super) missing: Array1<bool>,
}

impl Column {
    /// Gives nothing for a column whose `train` first cells are all the same.
    pub(super) fn encode(cells: ArrayView1<Cell>, train: usize) -> Option<Self> {
        let mut values = numbers(cells, train);
        if values[..train].iter().all(|value| *value == values[0]) {
            return None;
        }
        soften_outliers(&mut values, train);

        let (fill, _) = mean_and_deviation(values[..train].iter().flatten().copied());
        let filled = values.iter().map(|value| value.unwrap_or(fill));
        let (mean, deviation) = mean_and_deviation(filled.clone().take(train));
        let unit = if deviation == 0.0 { 1.0 } else { deviation } + f64::from(f32::EPSILON);
        let score = |value: f64| ((value - mean) / unit).clamp(-LARGEST_SCORE, LARGEST_SCORE);
        Some(Self {
            scores: filled.map(|value| score(value) as f32).collect(),
            missing: values.iter().map(Option::is_none).collect(),
        })
    }

    /// A column that is constant but for its gaps does not vary.
    pub(super) fn varies(&self) -> bool {
        self.scores.iter().any(|&score| score != self.scores[0])
    }
}

/// A category's number is its rank among those of the training rows.
fn numbers(cells: ArrayView1<Cell>, train: usize) -> Vec<Option<f64>> {
    let names = cells
        .slice_move(s![..train])
        .into_iter()
        .filter_map(|cell| match cell {
            Cell::Category(name) => Some(name),
            _ => None,
        });
    let names = Vec::from_iter(BTreeSet::from_iter(names));
    let number = |cell: &Cell| match cell {
        Cell::Number(value) => value.is_finite().then_some(f64::from(*value)),
        Cell::Category(name) => {
            let rank = names.binary_search(&name);
            Some(rank.map_or(UNSEEN_CATEGORY, |rank| rank as f64))
        }
        Cell::Missing => None,
    };
    cells.iter().map(number).collect()
}

/// Beyond the usual range, values grow only by their logarithm.
fn soften_outliers(values: &mut [Option<f64>], train: usize) {
    let range_within = |(low, high): (f64, f64)| {
        let known = values[..train].iter().flatten().copied();
        let (mean, deviation) = mean_and_deviation(known.filter(|v| (low..=high).contains(v)));
        let reach = OUTLIER_SIGMAS * deviation;
        (mean - reach, mean + reach)
    };
    // The second pass keeps outliers from widening the range.
    let (low, high) = range_within(range_within((f64::MIN, f64::MAX)));
    for value in values.iter_mut().flatten() {
        *value = value.max(low - value.abs().ln_1p());
        *value = value.min(high + value.abs().ln_1p());
    }
}

fn mean_and_deviation(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let count = values.clone().count() as f64;
    let mean = values.clone().sum::<f64>() / count.max(1.0);
    let squares: f64 = values.map(|value| (value - mean).powi(2)).sum();
    (mean, (squares / (count - 1.0).max(1.0)).sqrt())
}
