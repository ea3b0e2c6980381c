//! A folder's rules, as the classifiers need them.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use dz_classify::CustomKind;
use dz_filing::Rules;
use dz_types::{AnyKind, Cause, Result};
use parking_lot::Mutex;

use crate::{
    context::Context,
    ingest::{Item, Store},
};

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
    pub(crate) fn leniently(context: &Context, folder: &Path) -> Option<Arc<Self>> {
        let rules =
            Rules::of(folder).map_err(|error| context.note(format!("Going on without {error}.")));
        rules.ok()?.map(Self::new)
    }

    /// The first rule that claims `item`, by its text or by any name that it has had, and the reason.
    pub(super) fn rule_for(&self, item: &Item) -> Option<(&AnyKind, String)> {
        let by_former_name = || {
            item.former_names
                .iter()
                .find_map(|name| self.rules.decide(name, ""))
        };
        let by_wrapped_text = || {
            self.rules
                .decide(&item.name, &item.wrapped()?.content.first_text())
        };
        self.rules
            .decide(&item.name, &item.record.content.first_text())
            .or_else(by_wrapped_text)
            .or_else(by_former_name)
    }

    pub(super) fn custom_kinds(&self, store: &Store, with_vectors: bool) -> Result<&[CustomKind]> {
        if !with_vectors || self.plain_kinds.is_empty() {
            return Ok(&self.plain_kinds);
        } else if let Some(kinds) = self.embedded_kinds.get() {
            return Ok(kinds);
        }
        let mut kinds = Vec::new();
        for (name, description) in self.rules.described_kinds() {
            let vector = store
                .embedder()?
                .map(|embedder| store.phrase(embedder, description))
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
) -> Result<AnyKind> {
    let defaults = Rules::default();
    let mut kinds: Vec<_> = defaults.kinds().collect();
    for kind in rules.into_iter().flat_map(Rules::kinds) {
        kinds.extend((!kinds.contains(&kind)).then_some(kind));
    }
    let kind = AnyKind::from(typed);
    if kinds.contains(&&kind) {
        Ok(kind)
    } else {
        Err(Cause::Invalid.error(format!(
            "{typed:?} is not a kind; the kinds are {}",
            Vec::from_iter(kinds.into_iter().map(AnyKind::as_str)).join(", ")
        )))
    }
}

/// The rules of the folders that loose files lie in, each read once.
#[derive(Default)]
pub(crate) struct Guides(Mutex<HashMap<PathBuf, Option<Arc<Guidance>>>>);

impl Guides {
    /// The nearest rules above `file`.
    pub(crate) fn for_file(&self, context: &Context, file: &Path) -> Option<Arc<Guidance>> {
        let mut known = self.0.lock();
        let mut folders = file
            .ancestors()
            .skip(1)
            .filter(|folder| folder.is_absolute());
        folders.find_map(|folder| {
            known
                .entry(folder.into())
                .or_insert_with(|| Guidance::leniently(context, folder))
                .clone()
        })
    }
}
