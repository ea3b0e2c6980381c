//! The answers that are right for one case.

use std::collections::BTreeMap;

use crate::Field;

/// The right values of each labelled field, the main one first. `None` is a blank.
#[derive(Clone, Debug, Default)]
pub struct Labels(pub BTreeMap<Field, Vec<Option<String>>>);

/// How an answer did in one field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// It has a right value, or is rightly blank.
    Right,
    /// It has another value.
    Wrong,
    /// It lacks a value.
    Blank,
}

impl Labels {
    /// The main label of `field`, unless it is unknown or blank.
    pub fn main(&self, field: Field) -> Option<&str> {
        self.0.get(&field)?.first()?.as_deref()
    }

    /// `None` if there is no label for `field`.
    pub fn mark(&self, field: Field, value: Option<&str>) -> Option<Mark> {
        let labels = self.0.get(&field)?;
        Some(match value {
            Some(value)
                if labels
                    .iter()
                    .flatten()
                    .any(|label| field.agrees(label, value)) =>
            {
                Mark::Right
            }
            Some(_) => Mark::Wrong,
            None if labels.contains(&None) => Mark::Right,
            None => Mark::Blank,
        })
    }
}
