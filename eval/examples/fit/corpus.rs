//! Reads labelled real files as dz does, and sets some sources aside.

use std::{collections::BTreeSet, path::Path};

use anyhow::{Context, Result};
use dz_classify::Prototypes;
use dz_core::Engine;
use dz_eval::Cases;
use dz_types::Hash;

use crate::sample::Sample;

/// The cases in the file at `path`, and the vectors of the kinds' descriptions.
pub(crate) fn read(engine: &Engine, path: &Path) -> Result<(Vec<Sample>, Prototypes)> {
    let cases = Cases::read(path)?;
    let inputs: Vec<_> = cases
        .as_slice()
        .iter()
        .map(|case| case.input.clone())
        .collect();
    let set = path
        .iter()
        .rev()
        .take(2)
        .map(|part| part.to_string_lossy())
        .reduce(|name, folder| format!("{folder}/{name}").into());
    let (mut samples, mut known) = (Vec::new(), None);
    engine
        .classifier()
        .observe(&inputs, |position, subject, prototypes| {
            let case = &cases.as_slice()[position];
            let mut sample =
                Sample::new(subject.name, subject.content.clone(), case.labels.clone());
            sample.set = set.clone().unwrap_or_default().into();
            sample.source = case.source.clone().unwrap_or_else(|| subject.name.into());
            sample.text_vector = subject.text_vector.map(Vec::from);
            sample.picture_vector = subject.picture_vector.map(Vec::from);
            sample.codes = subject.codes.into();
            samples.push(sample);
            known = known.take().or(prototypes.cloned());
        })?;
    Ok((
        samples,
        known.context("the fit needs the built-in embedder")?,
    ))
}

/// Takes a third out of `samples`: whole sources, in the order of their names' hashes.
pub(crate) fn reserve(samples: &mut Vec<Sample>) -> Vec<Sample> {
    let third = samples.len().div_ceil(3);
    let sources: BTreeSet<_> = samples
        .iter()
        .map(|it| (Hash::of(&it.source).to_string(), it.source.clone()))
        .collect();
    let mut reserved = Vec::new();
    for (_, source) in sources {
        if reserved.len() < third {
            reserved.extend(samples.extract_if(.., |sample| sample.source == source));
        }
    }
    reserved
}
