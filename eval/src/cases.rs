//! Labelled cases.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    path::{Path, PathBuf},
};

use dz_core::Input;

use dz_types::{Cause, Result};

use crate::{
    Field, Labels,
    lines::{self, Object, Parsed},
};

const MADE_UP: &[u8] = include_bytes!("../data/cases.jsonl");
/// The split that stands for every case.
const ALL: &str = "all";

/// Files or texts, each with the answers that are right for it.
#[derive(Clone, Debug)]
pub struct Cases {
    pub(crate) cases: Vec<Case>,
    pub(crate) split: String,
}

/// A file or a text, with the answers that are right for it.
#[derive(Clone, Debug)]
pub struct Case {
    pub(crate) id: String,
    /// What is classified.
    pub input: Input,
    /// Where its file should be, if it has one.
    pub(crate) file: Option<PathBuf>,
    /// What is right.
    pub labels: Labels,
    /// Who made it, if that is given. Cases of one source are alike.
    pub source: Option<String>,
    pub(crate) tags: Vec<String>,
    split: Option<String>,
}

impl Cases {
    /// Reads a cases file.
    pub fn read(path: &Path) -> Result<Self> {
        lines::read(path, parser(lines::folder_of(path))).map(Self::new)
    }

    /// The made-up set that ships with this crate.
    pub fn made_up() -> Self {
        let nowhere = Path::new("");
        Self::new(
            lines::parse(nowhere, MADE_UP, parser(nowhere))
                .expect("the shipped set is well formed"),
        )
    }

    fn new(cases: Vec<Case>) -> Self {
        Self {
            cases,
            split: ALL.into(),
        }
    }

    /// The cases, in their order.
    pub fn as_slice(&self) -> &[Case] {
        &self.cases
    }

    /// Keeps the cases of one split, or every case for `all`.
    pub fn select(mut self, split: &str) -> Result<Self> {
        self.split = split.trim().to_lowercase();
        if self.split == ALL {
            return Ok(self);
        }
        let splits = self.cases.iter().filter_map(|case| case.split.as_deref());
        let splits: BTreeSet<_> = splits.chain([ALL]).collect();
        if !splits.contains(self.split.as_str()) {
            let splits = Vec::from_iter(splits).join(", ");
            return Err(Cause::Invalid.error(format!(
                "no case is in the split {split:?}; `--split` takes: {splits}"
            )));
        }
        self.cases
            .retain(|case| case.split.as_ref() == Some(&self.split));
        Ok(self)
    }
}

/// Parses the lines of one file, whose ids must differ.
fn parser(folder: &Path) -> impl FnMut(&Object) -> Parsed<Case> {
    let mut ids = HashSet::new();
    move |line| {
        let case = Case::parse(line, folder)?;
        match ids.insert(case.id.clone()) {
            true => Ok(case),
            false => Err(format!("the id {:?} is already taken", case.id)),
        }
    }
}

impl Case {
    /// The main label of `field`, unless it is unknown or blank.
    pub(crate) fn label(&self, field: Field) -> Option<String> {
        self.labels.main(field).map(String::from)
    }

    fn parse(line: &Object, folder: &Path) -> Parsed<Self> {
        let id = line.text("id")?.ok_or("it has no `id`")?;
        let file = line.text("file")?.map(|file| folder.join(file));
        let input = match (&file, line.text("name")?) {
            (Some(file), _) => Input::file(file),
            (None, Some(name)) => Input::text(name, line.text("text")?.unwrap_or_default()),
            (None, None) => return Err("it needs a `file`, or a `name` and a `text`".into()),
        };
        let labels = line
            .get("expected")
            .and_then(Object::new)
            .ok_or("it has no `expected` object")?;
        let mut expected = BTreeMap::new();
        for field in Field::ALL {
            if let Some(values) = right_values(&labels, field)? {
                expected.insert(field, values);
            }
        }
        if expected.is_empty() {
            return Err(format!(
                "`expected` has none of {}",
                Field::ALL.map(Field::key).join(", ")
            ));
        }
        let origin = line.get("origin").and_then(Object::new);
        let split = line.text("split")?.map(|split| split.trim().to_lowercase());
        Ok(Self {
            id,
            input,
            file,
            labels: Labels(expected),
            source: line
                .text("issuer")?
                .or(origin.map(|it| it.text("repo")).transpose()?.flatten()),
            tags: line.texts("tags")?,
            split,
        })
    }
}

/// The label of `field` and its alternatives, unless it is unknown.
fn right_values(labels: &Object, field: Field) -> Parsed<Option<Vec<Option<String>>>> {
    let key = field.key();
    let Some(main) = labels.get(key) else {
        return Ok(None);
    };
    let other_kinds = if field == Field::Category {
        labels.list("also")
    } else {
        &[]
    };
    let values = [main]
        .into_iter()
        .chain(labels.list(&format!("{key}Also")))
        .chain(other_kinds);
    let values = values.map(|value| {
        let label = lines::scalar(key, value)?.unwrap_or_default();
        match label.trim() {
            "" if field != Field::Category => Ok(None),
            label => field.parse(label).map(Some),
        }
    });
    values.collect::<Parsed<_>>().map(Some)
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn parse(text: &str) -> Result<Vec<Case>> {
        lines::parse(Path::new("cases"), text.as_bytes(), parser(Path::new("")))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_damaged_line_is_read_or_named(at in 0..120usize, length in 0..8usize, junk in "\\PC{0,6}") {
            let good = r#"{"id": 1, "name": "a", "expected": {"category": "note"}}"#;
            let mut line = r#"{"id": 2, "name": "b", "tags": ["t"], "expected": {"category": "note", "date": "2025-03-09", "total": "1.50"}}"#.to_owned();
            line.replace_range(at.min(line.len())..(at + length).min(line.len()), &junk);
            match parse(&format!("{good}\n\n{line}")) {
                Ok(cases) => prop_assert_eq!(cases.len(), 2),
                Err(error) => prop_assert!(error.to_string().starts_with("cases, line 3: "), "{}", error),
            }
        }
    }
}
