//! A folder's rules, as the classifiers need them.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock},
};

use dz_classify::CustomKind;
use dz_filing::Rules;

use crate::{Engine, Error, Result, pipeline::Pipeline, slot::locked};

pub(crate) struct Guidance {
    pub(crate) rules: Rules,
    plain_kinds: Vec<CustomKind>,
    embedded_kinds: OnceLock<Vec<CustomKind>>,
}

impl Guidance {
    pub(crate) fn new(rules: Rules) -> Arc<Self> {
        let plain_kinds = rules
            .described_kinds()
            .map(|(name, description)| CustomKind::new(name, description, None))
            .collect();
        Arc::new(Self {
            rules,
            plain_kinds,
            embedded_kinds: OnceLock::new(),
        })
    }

    /// For filing, which rules that cannot be read must stop.
    pub(crate) fn strictly(folder: &Path) -> Result<Arc<Self>> {
        Ok(Self::new(Rules::of(folder)?.unwrap_or_default()))
    }

    /// For searching and classifying, which go on without rules that cannot be read.
    pub(crate) fn leniently(engine: &Engine, folder: &Path) -> Option<Arc<Self>> {
        let rules =
            Rules::of(folder).map_err(|error| engine.note(format!("Going on without {error}.")));
        rules.ok()?.map(Self::new)
    }

    pub(crate) fn custom_kinds(
        &self,
        pipeline: &Pipeline,
        with_vectors: bool,
    ) -> Result<&[CustomKind]> {
        if !with_vectors || self.plain_kinds.is_empty() {
            return Ok(&self.plain_kinds);
        } else if let Some(kinds) = self.embedded_kinds.get() {
            return Ok(kinds);
        }
        let mut kinds = Vec::new();
        for (name, description) in self.rules.described_kinds() {
            let vector = pipeline
                .embedder()?
                .map(|embedder| pipeline.phrase(embedder, description))
                .transpose()?;
            kinds.push(CustomKind::new(name, description, vector.flatten()));
        }
        Ok(self.embedded_kinds.get_or_init(|| kinds))
    }
}

/// The proper spelling of a kind that the user typed, if any of `rules` has it.
pub(crate) fn kind_in<'a>(
    rules: impl IntoIterator<Item = &'a Rules>,
    typed: &str,
) -> Result<String> {
    let defaults = Rules::default();
    let mut kinds: Vec<_> = defaults.kinds().collect();
    for kind in rules.into_iter().flat_map(Rules::kinds) {
        kinds.extend((!kinds.contains(&kind)).then_some(kind));
    }
    let kind = typed.trim().to_lowercase();
    if kinds.contains(&kind.as_str()) {
        Ok(kind)
    } else {
        Err(Error::Invalid(format!(
            "{typed:?} is not a kind; the kinds are {}",
            kinds.join(", ")
        )))
    }
}

/// The rules of the folders that loose files lie in, each read once.
#[derive(Default)]
pub(crate) struct Guides(Mutex<HashMap<PathBuf, Option<Arc<Guidance>>>>);

impl Guides {
    /// The nearest rules above `file`.
    pub(crate) fn for_file(&self, engine: &Engine, file: &Path) -> Option<Arc<Guidance>> {
        let mut known = locked(&self.0);
        let mut folders = file
            .ancestors()
            .skip(1)
            .filter(|folder| folder.is_absolute());
        folders.find_map(|folder| {
            known
                .entry(folder.into())
                .or_insert_with(|| Guidance::leniently(engine, folder))
                .clone()
        })
    }
}
