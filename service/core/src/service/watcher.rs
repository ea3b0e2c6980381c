//! Files what arrives, or asks about it.

use std::{
    collections::{HashSet, VecDeque},
    fs,
    os::unix::fs::MetadataExt,
    path::PathBuf,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use dz_filing::{Action, Item, Rules, is_partial_download};
use dz_index::Stamp;

use super::{Question, Shared, Worker, events, stillness::Arrivals};
use crate::{Error, Event, Result, engine::count, guidance::Guidance, slot::locked, walk};

/// Lets a burst of events pass.
const SETTLE: Duration = Duration::from_millis(150);
const RESCAN: Duration = Duration::from_secs(120);
/// While something is wrong, or there are no events.
const POLL: Duration = Duration::from_secs(3);
const CHECK_OLLAMA: Duration = Duration::from_secs(10);
/// For a file that was skipped or could not be moved.
const RETRY: Duration = Duration::from_secs(3600);
/// More files than this are read a few at a time, with newer downloads going first.
const FEW: usize = 24;
const TURN: Duration = Duration::from_millis(700);

/// Files that go in one run, once all have been read.
struct Batch {
    names: Vec<PathBuf>,
    read: usize,
    is_approved: bool,
}

pub(super) struct Watcher {
    shared: Arc<Shared>,
    events: Option<notify::RecommendedWatcher>,
    /// The device and inode of the folder that is being watched.
    place: Option<(u64, u64)>,
    arrivals: Arrivals,
    batches: VecDeque<Batch>,
    ollama_checked: Option<Instant>,
}

impl Watcher {
    /// Notes which files are already there.
    pub(super) fn begin(shared: Arc<Shared>) -> Result<Self> {
        let Shared {
            engine,
            root,
            watch,
            ..
        } = &*shared;
        // Opening the index makes the state folder, which events must know to leave out.
        engine.with_pipeline(|pipeline| pipeline.folder(root))?;
        if !watch.no_move {
            if !watch.force {
                engine.inbox(root)?.check_is_meant_for_filing()?;
            }
            let finished = unless_mendable(engine.finish(root))?;
            finished
                .iter()
                .for_each(|report| engine.tell(Event::Moved(report)));
        }
        let mut watcher = Self {
            shared,
            events: None,
            place: None,
            arrivals: Arrivals::default(),
            batches: VecDeque::new(),
            ollama_checked: None,
        };
        unless_mendable(watcher.look())?;
        Ok(watcher)
    }

    pub(super) fn run(mut self) {
        let shared = self.shared.clone();
        let mut next_look = Instant::now();
        while !shared.is_stopped() {
            self.check_ollama();
            let patience = next_look.saturating_duration_since(Instant::now());
            if shared.watcher.take(patience.min(CHECK_OLLAMA)).is_some() {
                thread::sleep(SETTLE.min(patience));
                shared.watcher.take(Duration::ZERO);
            } else if patience > CHECK_OLLAMA {
                continue;
            }
            let outcome =
                shared.attempt(Worker::Watcher, || self.look().and_then(|()| self.work()));
            shared.post(|board| board.thinking = None);
            next_look = match outcome {
                Some(()) => self.next_look(),
                None => Instant::now() + POLL,
            };
        }
    }

    fn next_look(&self) -> Instant {
        let rescan = Instant::now() + if self.events.is_some() { RESCAN } else { POLL };
        match self
            .arrivals
            .next_due(self.shared.engine.settings.bulk_limit)
        {
            _ if self.is_waiting() => rescan.min(Instant::now() + CHECK_OLLAMA),
            _ if !self.batches.is_empty() => Instant::now(),
            due => due.map_or(rescan, |due| due.min(rescan)),
        }
    }

    fn is_waiting(&self) -> bool {
        let board = locked(&self.shared.board);
        board.state.paused || board.has_trouble(Worker::Ollama)
    }

    fn check_ollama(&mut self) {
        let shared = &self.shared;
        let pause = if locked(&shared.board).has_trouble(Worker::Ollama) {
            POLL
        } else {
            CHECK_OLLAMA
        };
        if self
            .ollama_checked
            .is_some_and(|checked| checked.elapsed() < pause)
        {
            return;
        }
        self.ollama_checked = Some(Instant::now());
        let was_waiting = self.is_waiting();
        let Some(model) = shared.attempt(Worker::Ollama, || shared.engine.recheck_gemma()) else {
            return;
        };
        shared.post(|board| {
            let old = std::mem::replace(
                &mut board.state.model,
                model.map(|model| model.name().into()),
            );
            match (old, &board.state.model) {
                (Some(old), None) => {
                    board.remark = Some(format!(
                        "Ollama went away, so the built-in engine stands in for {old}."
                    ))
                }
                (_, Some(_)) => board.remark = None,
                _ => {}
            }
        });
        if was_waiting && !self.is_waiting() {
            shared.watcher.raise();
        }
    }

    /// Lists the loose files, and withdraws the questions about those that have gone or changed.
    fn look(&mut self) -> Result<()> {
        let shared = self.shared.clone();
        let Shared {
            engine,
            root,
            watch,
            ..
        } = &*shared;
        let known_place = self.place.take();
        let place = fs::metadata(root)
            .map(|folder| (folder.dev(), folder.ino()))
            .map_err(Error::folder(root))?;
        if known_place != Some(place) {
            self.events = events::listen(&shared);
        }
        if known_place != Some(place) || self.events.is_none() {
            shared.relist();
        }
        let loose: Vec<(PathBuf, Stamp)> = walk::list(root, |_| false)?.files;
        let names: Vec<_> = loose.iter().map(|(name, _)| name.clone()).collect();
        let inbox = engine.inbox(root)?;
        let (mut new, renewed) = (
            HashSet::new(),
            std::mem::take(&mut locked(&shared.board).renewed),
        );
        if !watch.no_move {
            if known_place != Some(place) {
                inbox.begin_watching(&names, watch.include_existing)?;
            }
            new.extend(
                inbox
                    .arrivals(&names, &renewed)?
                    .into_iter()
                    .filter(|name| !is_partial_download(name)),
            );
        }
        self.place = Some(place);
        shared.post_history(&inbox)?;
        drop(inbox);

        let changed = self.arrivals.update(
            root,
            loose.into_iter().filter(|(name, _)| new.contains(name)),
        );
        let (stale, released) = shared.post(|board| {
            board.withdraw(&changed);
            (
                std::mem::take(&mut board.stale),
                std::mem::take(&mut board.released),
            )
        });
        self.arrivals.retry(&stale, Duration::ZERO);
        self.batches.extend(released.into_iter().map(|names| Batch {
            names,
            read: 0,
            is_approved: true,
        }));

        let rules = Rules::of(root);
        let kinds = rules
            .as_ref()
            .ok()
            .cloned()
            .flatten()
            .unwrap_or_default()
            .kinds()
            .map(String::from)
            .collect();
        shared.post(|board| board.state.kinds = kinds);
        Ok(if watch.no_move {
            Ok(())
        } else {
            rules.map(drop)
        }?)
    }

    fn work(&mut self) -> Result<()> {
        if self.is_waiting() {
            return Ok(());
        }
        let shared = self.shared.clone();
        let limit = shared.engine.settings.bulk_limit;
        let names = self.arrivals.take(&shared.root, limit);
        match names.len() {
            0 => self.go_on_with_a_batch(),
            number if number > limit => {
                shared.ask(vec![Question::about_batch(names)]);
                Ok(())
            }
            number if number > FEW => {
                self.batches.push_back(Batch {
                    names,
                    read: 0,
                    is_approved: false,
                });
                Ok(())
            }
            _ => self.file(&names, false),
        }
    }

    fn go_on_with_a_batch(&mut self) -> Result<()> {
        let Some(batch) = self.batches.front_mut() else {
            return Ok(());
        };
        let Shared { engine, root, .. } = &*self.shared;
        let (start, guidance) = (Instant::now(), Guidance::strictly(root)?);
        let mut step = 2;
        while batch.read < batch.names.len() && start.elapsed() < TURN {
            let names = &batch.names[batch.read..batch.names.len().min(batch.read + step)];
            let message = format!(
                "Reading {} ({} of {}).",
                names[0].display(),
                batch.read + 1,
                batch.names.len()
            );
            self.shared.post(|board| board.thinking = Some(message));
            // A file that is now ignored is no longer an arrival, and must not be opened.
            let wanted: Vec<_> = names
                .iter()
                .filter(|name| self.arrivals.is_taken(name))
                .cloned()
                .collect();
            engine.propose_each(root, &guidance, &wanted)?;
            batch.read += names.len();
            step *= 2;
        }
        match self
            .batches
            .pop_front_if(|batch| batch.read == batch.names.len())
        {
            Some(mut batch) => {
                batch.names.retain(|name| self.arrivals.is_taken(name));
                self.file(&batch.names, batch.is_approved)
            }
            None => Ok(()),
        }
    }

    fn file(&mut self, names: &[PathBuf], is_approved: bool) -> Result<()> {
        let outcome = self.try_to_file(names, is_approved);
        if let Err(error) = &outcome {
            self.arrivals.retry(names, POLL);
            if matches!(error, Error::Model(_)) {
                self.ollama_checked = None;
            }
        }
        outcome
    }

    fn try_to_file(&mut self, names: &[PathBuf], is_approved: bool) -> Result<()> {
        let shared = self.shared.clone();
        let Shared {
            engine,
            root,
            watch,
            ..
        } = &*shared;
        let subject = match names {
            [] => return Ok(()),
            [name] => name.display().to_string(),
            [name, rest @ ..] => {
                format!("{} and {}", name.display(), count(rest.len(), "other file"))
            }
        };
        shared.post(|board| board.thinking = Some(format!("Reading {subject}.")));
        let plan = engine.preview_arrivals(root, names)?;
        if self.is_waiting() {
            self.arrivals.retry(names, Duration::ZERO);
            return Ok(());
        }

        let goes = |item: &Item| item.is_ready() && (watch.auto || is_approved);
        let (skipped, planned): (Vec<_>, Vec<_>) = plan
            .items
            .iter()
            .partition(|item| item.action == Action::Skip);
        self.arrivals
            .retry(skipped.iter().map(|item| &item.name), RETRY);
        if planned.iter().any(|item| goes(item)) {
            let report = shared.change_folder(&format!("Filing {subject}."), || {
                engine.run(root, &plan.id, &[], true)
            })?;
            self.arrivals
                .retry(report.failures.iter().map(|failure| &failure.file), RETRY);
        }
        let questions =
            shared.questions_about(planned.into_iter().filter(|item| !goes(item)).collect());
        shared.post(|board| board.thinking = None);
        shared.ask(questions);
        Ok(())
    }
}

/// A bad ignore or rules file does not keep a service from starting: it waits for the user to mend it.
fn unless_mendable<T: Default>(outcome: Result<T>) -> Result<T> {
    match outcome {
        Err(Error::IgnoreFile { .. } | Error::Filing(dz_filing::Error::Rules(_))) => {
            Ok(T::default())
        }
        outcome => outcome,
    }
}
