//! Runs the models on the folder's files, and keeps the graph, at a priority below all else.
//!
//! Its results are stored by content, which needs no lock. The indexer then updates the files.

use std::{
    cmp::Reverse,
    collections::HashSet,
    sync::PoisonError,
    time::{Duration, Instant},
};

use dz_index::{Folder, Graph, Hash};

use super::{Shared, Worker};
use crate::{Result, os::lower_priority, pipeline::Pipeline, slot::locked, stage};

/// How often models that could not be had, and files that they failed on, are tried again.
const RETRY: Duration = Duration::from_secs(120);
/// The same while a new file waits for a model.
const EAGER_RETRY: Duration = Duration::from_secs(10);
/// How long it works before it hands over, and looks for newer files.
const TURN: Duration = Duration::from_secs(3);

pub(super) fn run(shared: &Shared) {
    shared.attempt(Worker::Background, || shared.engine.with_pipeline(warm_up));
    // Queries keep rayon's global pool, so that they never queue behind this work.
    let pool = rayon::ThreadPoolBuilder::new()
        .start_handler(|_| lower_priority())
        .build();
    let work = || {
        let (mut tried, mut graph, mut is_busy) = (HashSet::new(), None, true);
        let mut retried = Instant::now();
        while !shared.is_stopped() {
            let was_woken = is_busy || shared.background.take(EAGER_RETRY).is_some();
            let is_awaited = locked(&shared.board).awaiting_a_model > 0;
            let is_due = retried.elapsed() >= if is_awaited { EAGER_RETRY } else { RETRY };
            if is_due && !is_busy && (!tried.is_empty() || shared.engine.lacks_a_model()) {
                retried = Instant::now();
                tried.clear();
                shared.engine.forget_failures();
            } else if !was_woken {
                continue;
            }
            let turn = || {
                shared
                    .engine
                    .with_pipeline(|pipeline| take_a_turn(shared, pipeline, &mut tried, &mut graph))
            };
            is_busy = shared.attempt(Worker::Background, turn).unwrap_or(false);
        }
    };
    match pool {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}

/// Does now, at full priority, what the first query or download would otherwise wait for.
fn warm_up(pipeline: &Pipeline) -> Result<()> {
    if let Some(embedder) = pipeline.embedder()? {
        pipeline.embedded(embedder.warm_query("receipt"));
        pipeline.prototypes()?;
    }
    Ok(())
}

/// Gives whether there was anything to do. `shelved` holds the graph while vectors are being added.
fn take_a_turn(
    shared: &Shared,
    pipeline: &Pipeline,
    tried: &mut HashSet<(Hash, u32)>,
    shelved: &mut Option<Graph>,
) -> Result<bool> {
    let folder = pipeline.folder(&shared.root)?;
    let waiting = pipeline
        .index
        .pending(&folder, stage::UNDERSTAND | stage::EMBED_PASSAGES)?;
    let possible = pipeline.fetch_models(
        waiting
            .iter()
            .filter(|file| file.pending & stage::READ == 0)
            .fold(0, |all, file| all | file.pending),
    )?;
    let mut jobs: Vec<_> = (waiting.into_iter())
        .filter(|file| file.pending & (stage::READ | stage::CLASSIFY) == 0)
        .filter_map(|file| {
            let stages = [stage::UNDERSTAND, stage::EMBED_PASSAGES]
                .into_iter()
                .map(|stages| stages & possible & file.pending)
                .find(|stages| *stages != 0)?;
            Some(((file.hash?, stages), file))
        })
        .collect();
    let open: HashSet<_> = jobs.iter().map(|(key, _)| *key).collect();
    tried.retain(|key| open.contains(key));
    jobs.retain(|(key, _)| !tried.contains(key));
    if jobs.is_empty() {
        refresh_graph(shared, pipeline, &folder, shelved)?;
        return Ok(false);
    }
    shelve_graph(shared, shelved);

    // Texts take a fraction of the time of pictures, and later passages matter least.
    jobs.sort_by_key(|((_, stages), file)| {
        (
            *stages == stage::EMBED_PASSAGES,
            stages & stage::LOOK,
            Reverse(file.id),
        )
    });
    let (start, mut reader) = (Instant::now(), shared.engine.reader());
    for ((hash, stages), file) in jobs
        .iter()
        .take_while(|_| start.elapsed() < TURN && !shared.is_stopped())
    {
        let mut item = pipeline.item_of(&mut reader, &folder, file)?;
        pipeline.advance(
            &mut reader,
            &mut item,
            if *stages == stage::EMBED_PASSAGES {
                *stages
            } else {
                stage::UNDERSTAND
            },
        )?;
        if pipeline.missing_stages(&item)? & stages == *stages {
            tried.insert((*hash, *stages));
        } else {
            pipeline.index.mark_pending(hash, stage::CLASSIFY)?;
        }
    }
    shared.indexer.raise();
    Ok(true)
}

/// Queries scan the vectors until the graph is back.
fn shelve_graph(shared: &Shared, shelved: &mut Option<Graph>) {
    *shelved = shared
        .graph
        .write()
        .unwrap_or_else(PoisonError::into_inner)
        .take()
        .or(shelved.take());
}

fn refresh_graph(
    shared: &Shared,
    pipeline: &Pipeline,
    folder: &Folder,
    shelved: &mut Option<Graph>,
) -> Result<()> {
    shelve_graph(shared, shelved);
    let waiting = pipeline
        .index
        .count(folder, shared.engine.expected_stages())?
        .1;
    shared.post(|board| board.state.waiting = waiting);
    if !locked(&shared.board).is_reading {
        let mut graph = shelved.take().unwrap_or_default();
        graph.refresh(&pipeline.index, folder)?;
        *shared.graph.write().unwrap_or_else(PoisonError::into_inner) = Some(graph);
    }
    Ok(())
}
