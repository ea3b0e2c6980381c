//! Odd tables get an answer, and bad ones an error.

use dz_ml::tabpfn::{Cell, TabPfn};

use crate::views_model;

fn column(values: &[f32]) -> Vec<Vec<Cell>> {
    values.iter().map(|&v| vec![Cell::Number(v)]).collect()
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
    let refuses = |train: &[Vec<Cell>], labels: &[bool], test: &[Vec<Cell>], reason: &str| {
        let error = model.predict(train, labels, test).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    };
    let train = column(&[1.0, 2.0, 3.0, 4.0]);
    refuses(&[], &[], &train, "0 training rows");
    refuses(&column(&[0.0; 1001]), &[true; 1001], &[], "1001 training");
    refuses(&train, &[true], &train, "1 labels for 4 rows");
    refuses(&[vec![]], &[true], &[], "0 columns");
    refuses(&[vec![Cell::Missing; 33]], &[true], &[], "33 columns");
    refuses(&train, &LABELS, &[vec![]], "differ in length");
    let word = vec![Cell::Category("a".into())];
    refuses(&train, &LABELS, &[word], "column 0 mixes");
}

#[test]
fn no_test_rows_get_no_answers() {
    let answers = views_model().predict(&column(&[1.0, 2.0, 3.0, 4.0]), &LABELS, &[]);
    assert!(answers.unwrap().is_empty());
}

#[test]
fn with_only_constant_columns_every_row_gets_the_same_answer() {
    let answers = views_model().predict(&column(&[1.0; 4]), &LABELS, &column(&[1.0, 9.0]));
    let answers = answers.unwrap();
    assert!((answers[0] - answers[1]).abs() < 1e-6);
}

#[test]
fn huge_numbers_are_taken_and_those_not_finite_are_missing() {
    let train = column(&[f32::MAX, f32::MIN, f32::NAN, 0.0]);
    let mut test = column(&[f32::NAN, f32::INFINITY, f32::MAX]);
    test.push(vec![Cell::Missing]);
    let answers = views_model().predict(&train, &LABELS, &test).unwrap();
    assert!(answers.iter().all(|p| (0.0..=1.0).contains(p)));
    assert!(answers[..2].iter().all(|p| (p - answers[3]).abs() < 1e-6));
}
