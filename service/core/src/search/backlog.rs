//! Runs the models on a folder's files, and keeps it warm.
//!
//! The results are stored by content, which needs no lock. The next refresh then updates the files.

use std::{
    cmp::Reverse,
    collections::HashSet,
    time::{Duration, Instant},
};

use dz_index::WarmFolder;
use dz_types::{Hash, Result};

use super::live::LiveIndex;
use crate::{
    ingest::{Ingest, Item, Store, Turn},
    stages::Stages,
};

/// How long it works before it hands over, and looks for newer files.
const TURN: Duration = Duration::from_secs(3);

/// What the models have yet to do for one [`LiveIndex`].
#[derive(Default)]
pub struct Backlog {
    /// The jobs that came to nothing.
    failed: HashSet<(Hash, Stages)>,
    /// The warm folder, while vectors are being added. Queries scan the vectors until it is back.
    shelved: Option<WarmFolder>,
}

impl Backlog {
    /// Works for a few seconds, or until it `is_stopped`. Gives whether there was anything to do.
    pub fn take_a_turn(&mut self, live: &LiveIndex, is_stopped: impl Fn() -> bool) -> Result<bool> {
        Store::with(&live.context, |store| self.work(live, store, &is_stopped))
    }

    /// Brings the warm folder up to date, and lets queries use it.
    pub fn keep_warm(&mut self, live: &LiveIndex) -> Result<()> {
        self.shelve(live);
        Store::with(&live.context, |store| {
            let mut warm = self.shelved.take().unwrap_or_default();
            warm.refresh(&store.index, &store.folder(&live.root)?)?;
            *live.warm.write() = Some(warm);
            Ok(())
        })
    }

    /// Lets the jobs that came to nothing be tried again, and gives whether there were any.
    pub fn forget_failures(&mut self) -> bool {
        !std::mem::take(&mut self.failed).is_empty()
    }

    fn shelve(&mut self, live: &LiveIndex) {
        self.shelved = live.warm.write().take().or(self.shelved.take());
    }

    fn work(
        &mut self,
        live: &LiveIndex,
        store: &Store,
        is_stopped: impl Fn() -> bool,
    ) -> Result<bool> {
        let folder = store.folder(&live.root)?;
        let mut waiting = store
            .index
            .files()
            .pending(&folder, (Stages::UNDERSTAND | Stages::DEEPEN).bits())?;
        waiting.retain(|file| !Stages::of(file).contains(Stages::READ));
        let possible = store.fetch_models(waiting.iter().map(Stages::of).collect())?;
        let mut jobs: Vec<_> = (waiting.into_iter())
            .filter(|file| !Stages::of(file).contains(Stages::CLASSIFY))
            .filter_map(|file| {
                let steps = [
                    Stages::UNDERSTAND,
                    Stages::LATER_PAGES,
                    Stages::EMBED_PASSAGES,
                ]
                .map(|stages| stages & possible & Stages::of(&file));
                Some((
                    (
                        file.hash?,
                        steps.into_iter().find(|stages| !stages.is_empty())?,
                    ),
                    file,
                ))
            })
            .collect();
        let open: HashSet<_> = jobs.iter().map(|(key, _)| *key).collect();
        self.failed.retain(|key| open.contains(key));
        jobs.retain(|(key, _)| !self.failed.contains(key));
        self.shelve(live);

        // Texts take a fraction of the time of pictures, and later pages matter least.
        jobs.sort_by_key(|((_, stages), file)| {
            (
                *stages == Stages::LATER_PAGES,
                *stages == Stages::EMBED_PASSAGES,
                stages.contains(Stages::LOOK),
                Reverse(file.id),
            )
        });
        let (start, mut reader) = (Instant::now(), live.context.reader());
        let mut ingest = Ingest::new(store, &mut reader).with_patience(TURN);
        for &((hash, stages), ref file) in jobs
            .iter()
            .take_while(|_| start.elapsed() < TURN && !is_stopped())
        {
            let mut item = ingest.read_listed(&folder, file)?;
            let left = |item: &Item| -> Result<usize> {
                let passages = store.unembedded(item, stages & Stages::EMBED_PASSAGES)?;
                Ok(item.record.unread_pages(Turn::Later).len() + passages.len())
            };
            let before = left(&item)?;
            ingest.advance(
                &mut item,
                if Stages::DEEPEN.contains(stages) {
                    stages
                } else {
                    Stages::UNDERSTAND
                },
            )?;
            if ingest.missing_stages(&item)?.contains(stages) && left(&item)? >= before {
                self.failed.insert((hash, stages));
            } else {
                store
                    .index
                    .files()
                    .mark_pending(&hash, Stages::CLASSIFY.bits())?;
            }
        }
        Ok(!jobs.is_empty())
    }
}
