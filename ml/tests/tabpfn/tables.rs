//! Odd tables get an answer, and bad ones an error.

use dz_ml::tabpfn::{Cell, TabPfn};
use ndarray::{Array2, array, aview1};

use crate::views_model;

fn column(values: &[f32]) -> Array2<Cell> {
    Array2::from_shape_fn((values.len(), 1), |(row, _)| Cell::Number(values[row]))
}

const LABELS: [bool; 4] = [true, false, false, true];

#[test]
fn the_model_can_be_shared_between_threads() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<TabPfn>();
}

#[test]
fn a_bad_table_is_refused_with_the_reason() {
    let model = views_model();
    let refuses = |train: &Array2<Cell>, labels: &[bool], test: &Array2<Cell>, reason: &str| {
        let error = model
            .predict(train.view(), labels, test.view())
            .unwrap_err()
            .to_string();
        assert!(error.contains(reason), "{error}");
    };
    let train = column(&[1.0, 2.0, 3.0, 4.0]);
    let (none, blank) = (column(&[]), |columns| {
        Array2::from_elem((1, columns), Cell::Missing)
    });
    refuses(&none, &[], &train, "0 training rows");
    refuses(&column(&[0.0; 1001]), &[true; 1001], &none, "1001 training");
    refuses(&train, &[true], &train, "1 labels for 4 rows");
    refuses(&blank(0), &[true], &none, "0 columns");
    refuses(&blank(33), &[true], &none, "33 columns");
    refuses(&train, &LABELS, &blank(2), "differ in length");
    refuses(
        &train,
        &LABELS,
        &array![[Cell::Category("a".into())]],
        "column 0 mixes",
    );
}

#[test]
fn no_test_rows_get_no_answers() {
    let answers = views_model().predict(
        column(&[1.0, 2.0, 3.0, 4.0]).view(),
        &LABELS,
        column(&[]).view(),
    );
    assert!(answers.unwrap().is_empty());
}

#[test]
fn with_only_constant_columns_every_row_gets_the_same_answer() {
    let answers = views_model().predict(
        column(&[1.0; 4]).view(),
        &LABELS,
        column(&[1.0, 9.0]).view(),
    );
    let answers = answers.unwrap();
    assert!((answers[0] - answers[1]).abs() < 1e-6);
}

#[test]
fn huge_numbers_are_taken_and_those_not_finite_are_missing() {
    let train = column(&[f32::MAX, f32::MIN, f32::NAN, 0.0]);
    let mut test = column(&[f32::NAN, f32::INFINITY, f32::MAX]);
    test.push_row(aview1(&[Cell::Missing])).unwrap();
    let answers = views_model()
        .predict(train.view(), &LABELS, test.view())
        .unwrap();
    assert!(answers.iter().all(|p| (0.0..=1.0).contains(p)));
    assert!(answers[..2].iter().all(|p| (p - answers[3]).abs() < 1e-6));
}
