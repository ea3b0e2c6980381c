//! The same answers as the `tabpfn` package.

use std::fs;

use dz_ml::tabpfn::{Cell, TabPfn};
use serde_json::Value;

use crate::{fixture, random_model, views_model};

const TOLERANCE: f32 = 1e-4;

struct Case(Value);

impl Case {
    fn all() -> Vec<Self> {
        let lines = fs::read_to_string(fixture("tables.jsonl")).unwrap();
        let case = |line| Self(serde_json::from_str(line).unwrap());
        lines.lines().map(case).collect()
    }

    fn named(name: &str) -> Self {
        let mut all = Self::all().into_iter();
        all.find(|case| case.0["name"] == name).unwrap()
    }

    fn field<T: serde::de::DeserializeOwned>(&self, name: &str) -> Vec<T> {
        serde_json::from_value(self.0[name].clone()).unwrap()
    }

    fn rows(&self, name: &str) -> ndarray::Array2<Cell> {
        let cell = |value: Value| match value {
            Value::Null => Cell::Missing,
            Value::String(name) => Cell::Category(name),
            number => Cell::Number(number.as_f64().unwrap() as f32),
        };
        let rows: Vec<Vec<Value>> = self.field(name);
        ndarray::Array2::from_shape_fn((rows.len(), rows[0].len()), |(row, column)| {
            cell(rows[row][column].clone())
        })
    }

    /// The largest difference from the package, with the test rows repeated to `count`.
    fn gap(&self, model: &TabPfn, weights: &str, count: Option<usize>) -> f32 {
        let expected: Vec<f32> = self.field(weights);
        let count = count.unwrap_or(expected.len());
        let test = self.rows("test").select(
            ndarray::Axis(0),
            &Vec::from_iter((0..expected.len()).cycle().take(count)),
        );
        let answers = model.predict(
            self.rows("train").view(),
            &self.field("labels"),
            test.view(),
        );
        let answers = answers.unwrap();
        assert_eq!(answers.len(), count);
        let gaps = answers.iter().zip(expected.iter().cycle());
        let gaps = gaps.map(|(ours, theirs)| (ours - theirs).abs());
        let gap = gaps.max_by(f32::total_cmp).unwrap();
        println!("{gap:.1e} on {} with {weights} weights", self.0["name"]);
        gap
    }
}

#[test]
fn every_table_gets_the_answers_of_the_package() {
    let Some(model) = random_model() else { return };
    let mut cases = Case::all();
    assert_eq!(cases.len(), 14);
    cases.retain(|case| case.gap(&model, "random", None) >= TOLERANCE);
    assert_eq!(cases.len(), 0, "some tables differ");
}

#[test]
fn the_recorded_answers_vary_far_more_than_the_tolerance() {
    for case in Case::all() {
        let (labels, mut answers) = (case.field::<bool>("labels"), case.field::<f32>("random"));
        if answers.len() > 1 && labels.contains(&true) && labels.contains(&false) {
            answers.sort_by(f32::total_cmp);
            let spread = answers[answers.len() - 1] - answers[0];
            assert!(spread > 100.0 * TOLERANCE, "{}", case.0["name"]);
        }
    }
}

#[test]
fn batches_of_test_rows_change_no_answer() {
    let Some(model) = random_model() else { return };
    assert!(Case::named("one column").gap(&model, "random", Some(523)) < TOLERANCE);
}

#[test]
fn a_file_from_torch_with_views_parameters_and_other_floats_is_read_alike() {
    assert!(Case::named("missing values").gap(&views_model(), "views", None) < TOLERANCE);
}

#[test]
fn random_weights_fail_the_self_check() {
    for model in [Some(views_model()), random_model()].iter().flatten() {
        assert!(!model.separates_an_obvious_rule().unwrap());
    }
}
