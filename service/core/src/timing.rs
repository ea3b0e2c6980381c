//! Times each stage of the pipeline by itself.

use std::{path::Path, time::Instant};

use dz_classify::Subject;
use dz_read::{Detail, Spot};
use serde::Serialize;

use dz_types::{Error, Result};

use crate::{
    context::Context,
    ingest::{source, walk},
    models::Embedder,
};

const QUERY: &str = "photo of a receipt";
/// Repeated until it is longer than a passage.
const SENTENCE: &str =
    "Rinse the filter, dry the lid and check the hinge before you store the pump. ";
const REPEATS: usize = 15;
const MOST_FILES: usize = 50;

/// How long one stage takes.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Timing {
    /// The stage.
    pub stage: &'static str,
    /// How often it ran.
    pub runs: usize,
    /// The median of the wall-clock times.
    pub median_ms: f64,
    /// Their mean, which includes any set-up on first use.
    pub mean_ms: f64,
}

#[derive(Default)]
struct Stopwatch(Vec<(&'static str, Vec<f64>)>);

impl Stopwatch {
    /// Work that fails is not counted.
    fn time<T>(&mut self, stage: &'static str, work: impl FnOnce() -> Option<T>) -> Option<T> {
        let start = Instant::now();
        let value = work()?;
        let milliseconds = start.elapsed().as_secs_f64() * 1000.0;
        match self.0.iter_mut().find(|(known, _)| *known == stage) {
            Some((_, times)) => times.push(milliseconds),
            None => self.0.push((stage, vec![milliseconds])),
        }
        Some(value)
    }

    fn timings(self) -> Vec<Timing> {
        let summarise = |(stage, mut times): (_, Vec<f64>)| {
            times.sort_by(f64::total_cmp);
            Timing {
                stage,
                runs: times.len(),
                median_ms: times[times.len() / 2],
                mean_ms: times.iter().sum::<f64>() / times.len() as f64,
            }
        };
        self.0.into_iter().map(summarise).collect()
    }
}

pub(crate) fn time_stages(context: &Context, folder: &Path) -> Result<Vec<Timing>> {
    let root = folder.canonicalize().map_err(Error::folder(folder))?;
    let (mut watch, embedder) = (Stopwatch::default(), context.models.embedder()?);
    if let Some(embedder) = embedder {
        watch.time("query, first", || embedder.query(QUERY).ok());
        for _ in 0..REPEATS {
            watch.time("passage of 256 tokens", || {
                embedder.passage(&SENTENCE.repeat(20)).ok()
            });
            watch.time("query, warm", || embedder.warm_query(QUERY).ok());
        }
    }
    let mut reader = context.reader();
    for (path, _) in walk::list_all(&context.settings, &root)?
        .files
        .iter()
        .take(MOST_FILES)
    {
        let (Ok(source), name) = (source::open(&root.join(path)), source::name_of(path)) else {
            continue;
        };
        let Some(content) = watch.time("read a file", || reader.read(&source.bytes, &name).ok())
        else {
            continue;
        };
        watch.time("classify a file", || {
            Some(dz_classify::classify(&Subject::new(&name, &content), None))
        });
        let Some(picture) = content.picture_pages.first().and_then(|&page| {
            let spot = Spot {
                page,
                ..Spot::default()
            };
            watch.time("decode a picture", || {
                reader.draw(&source.bytes, &name, &spot, Detail::Print).ok()
            })
        }) else {
            continue;
        };
        if let Some(Embedder::Builtin(text)) = embedder
            && let Some(tower) = context.models.picture_embedder()
        {
            watch.time("picture of 70 tokens", || {
                tower.embed(text, &picture.pixels).ok()
            });
        }
        context
            .models
            .ocr()
            .and_then(|ocr| watch.time("OCR of a picture", || ocr.read(&picture.pixels).ok()));
    }
    Ok(watch.timings())
}
