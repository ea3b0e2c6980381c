//! Tells a trained model from one that only has the right shape.

use ndarray::{Array2, ArrayView2, Axis};

use super::{Cell, Error};

const TRAIN_ROWS: u8 = 32;
const TEST_ROWS: u8 = 8;
/// The least probability that the right label must get, on every row.
const SURE: f32 = 2.0 / 3.0;

/// Two groups far apart, which either column tells from each other.
fn row(number: u8) -> [Cell; 2] {
    let (size, name) = match is_large(number) {
        true => (100.0, "large"),
        false => (10.0, "small"),
    };
    [
        Cell::Number(size + f32::from(number % 7)),
        Cell::Category(name.into()),
    ]
}

fn is_large(number: u8) -> bool {
    number.is_multiple_of(2)
}

/// Asks for the rule and for its opposite: random weights may lean the right way once, by luck.
pub(super) fn passes(
    predict: impl Fn(ArrayView2<Cell>, &[bool], ArrayView2<Cell>) -> Result<Vec<f32>, Error>,
) -> Result<bool, Error> {
    let numbers = 0..TRAIN_ROWS + TEST_ROWS;
    let rows = Array2::from(Vec::from_iter(numbers.clone().map(row)));
    let (train, test) = rows.view().split_at(Axis(0), TRAIN_ROWS.into());
    for wanted in [true, false] {
        let labels: Vec<_> = numbers.clone().map(|n| is_large(n) == wanted).collect();
        let (known, hidden) = labels.split_at(train.nrows());
        let is_sure = |(p, &label): (f32, &bool)| if label { p >= SURE } else { 1.0 - p >= SURE };
        let answers = predict(train, known, test)?;
        if !answers.into_iter().zip(hidden).all(is_sure) {
            return Ok(false);
        }
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Copies the label of a training row in the same category.
    fn learner(confidence: f32) -> bool {
        passes(|train, labels, test| {
            let answer = |row: ndarray::ArrayView1<Cell>| {
                let like = train
                    .outer_iter()
                    .position(|known| known[1] == row[1])
                    .unwrap();
                [1.0 - confidence, confidence][usize::from(labels[like])]
            };
            Ok(test.outer_iter().map(answer).collect())
        })
        .unwrap()
    }

    #[test]
    fn a_learner_passes_only_when_it_is_sure_and_right() {
        assert!(learner(0.8));
        assert!(!learner(0.55));
        assert!(!learner(0.1));
    }

    #[test]
    fn a_lucky_model_that_ignores_the_labels_fails() {
        let large =
            |row: ndarray::ArrayView1<Cell>| f32::from(row[1] == Cell::Category("large".into()));
        assert!(!passes(|_, _, test| Ok(test.outer_iter().map(large).collect())).unwrap());
    }
}
