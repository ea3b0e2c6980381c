//! Files what arrives, or asks about it.

use std::{
    collections::{BTreeMap, HashMap, HashSet, VecDeque},
    mem,
    path::PathBuf,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use dz_core::{Run, Scope};
use dz_filing::{Action, Inbox, Item, Rules, Standing, Verdict};
use dz_os::Mount;
use dz_types::{Cause, Result, count, name::is_partial_download};

use super::{
    arrivals::Arrivals,
    board::Worker,
    event::Event,
    listening::listen,
    questions::{Question, new_token},
    watched::Watched,
};

/// Lets a burst of events pass.
const SETTLE: Duration = Duration::from_millis(150);
/// How often it checks for what no event tells of: a mount, a model, the end of a long write.
const TICK: Duration = Duration::from_secs(1);
const RESCAN: Duration = Duration::from_secs(120);
/// While something is wrong, or there are no events.
const POLL: Duration = Duration::from_secs(3);
const CHECK_OLLAMA: Duration = Duration::from_secs(10);
/// The first wait of a file that was skipped, and of one that could not be moved.
const AFTER_A_SKIP: Duration = Duration::from_secs(10);
const AFTER_A_FAILURE: Duration = Duration::from_secs(60);
/// More files than this are read a few at a time, with newer downloads going first.
const FEW: usize = 24;
const TURN: Duration = Duration::from_millis(700);

/// Files that go in one run, once all have been read.
struct Batch {
    names: Vec<PathBuf>,
    read: usize,
}

pub(super) struct Watcher {
    watched: Arc<Watched>,
    events: Option<notify::RecommendedWatcher>,
    /// The folder that is being watched, as of the last look that went well.
    mount: Option<Mount>,
    arrivals: Arrivals,
    batches: VecDeque<Batch>,
    ollama_checked: Option<Instant>,
    /// The rules, the corrections and the tree that the open questions follow.
    basis: (String, String, Option<PathBuf>),
    /// How many of the models that files may wait for were loaded at the last look.
    loaded_models: usize,
}

impl Watcher {
    /// Notes which files are already there.
    pub(super) fn begin(watched: Arc<Watched>) -> Result<Self> {
        let Watched {
            engine,
            root,
            watch,
            ..
        } = &*watched;
        // Opening the index makes the state folder, which events must know to leave out.
        watched.index.create()?;
        if !watch.no_move {
            engine.filer(root).forced(watch.force).check()?;
            let finished = unless_mendable(watched.filer().finish())?;
            finished
                .iter()
                .for_each(|report| watched.tell(Event::Moved(report)));
        }
        let mut watcher = Self {
            events: None,
            mount: None,
            arrivals: Arrivals::new(engine.settings().stillness),
            batches: VecDeque::new(),
            ollama_checked: None,
            basis: Default::default(),
            loaded_models: 0,
            watched,
        };
        unless_mendable(watcher.look())?;
        Ok(watcher)
    }

    pub(super) fn run(mut self) {
        let watched = self.watched.clone();
        let mut next_look = Instant::now();
        while !watched.is_stopped() {
            self.check_ollama();
            let patience = next_look.saturating_duration_since(Instant::now());
            if watched.watcher.take(patience.min(TICK)).is_some() {
                thread::sleep(SETTLE.min(patience));
                watched.watcher.take(Duration::ZERO);
            } else if !self.has_news() && patience > TICK {
                continue;
            }
            let outcome =
                watched.attempt(Worker::Watcher, || self.look().and_then(|()| self.work()));
            watched.board.post(|board| board.thinking = None);
            next_look = match outcome {
                Some(()) => self.next_look(),
                None => Instant::now() + POLL,
            };
            if next_look > Instant::now() + POLL {
                dz_os::process::release_free_memory();
            }
        }
    }

    fn has_news(&mut self) -> bool {
        let watched = &self.watched;
        let was_written = watched.happenings.lock().take_delayed(Instant::now());
        if was_written {
            watched.relist();
        }
        let loaded = watched.engine.models().loaded_for_pictures();
        let has_new_model = mem::replace(&mut self.loaded_models, loaded) != loaded
            && self.arrivals.wake_those_awaiting_a_model();
        was_written || has_new_model || self.mount.is_some() && watched.mount().ok() != self.mount
    }

    fn next_look(&self) -> Instant {
        let rescan = Instant::now() + if self.events.is_some() { RESCAN } else { POLL };
        let limit = self.watched.engine.settings().bulk_limit;
        match self.arrivals.next_due(limit, self.is_paused()) {
            _ if self.lacks_ollama() => rescan.min(Instant::now() + CHECK_OLLAMA),
            _ if !self.batches.is_empty() && !self.is_paused() => Instant::now(),
            due => due.map_or(rescan, |due| due.min(rescan)),
        }
    }

    fn is_paused(&self) -> bool {
        self.watched.board.lock().state.paused
    }

    fn lacks_ollama(&self) -> bool {
        self.watched.board.lock().has_trouble(Worker::Ollama)
    }

    fn check_ollama(&mut self) {
        let (watched, was_lacking) = (&self.watched, self.lacks_ollama());
        let pause = if was_lacking { POLL } else { CHECK_OLLAMA };
        if self
            .ollama_checked
            .is_some_and(|checked| checked.elapsed() < pause)
        {
            return;
        }
        self.ollama_checked = Some(Instant::now());
        let Some(model) =
            watched.attempt(Worker::Ollama, || watched.engine.models().gemma.recheck())
        else {
            return;
        };
        watched.board.post(|board| {
            let old = mem::replace(&mut board.state.model, model);
            if old != board.state.model {
                // Stored replies count only while their model is in use.
                watched.relist();
            }
            match (old, &board.state.model) {
                (Some(old), None) => {
                    board.remark = Some(format!(
                        "Ollama went away or cannot load {old}, so the built-in engine stands in."
                    ))
                }
                (_, Some(_)) => board.remark = None,
                _ => {}
            }
        });
        if was_lacking {
            watched.watcher.raise();
        }
    }

    /// Lists the loose files, and brings the questions in line with them.
    fn look(&mut self) -> Result<()> {
        let watched = self.watched.clone();
        let Watched {
            engine,
            root,
            watch,
            ..
        } = &*watched;
        let (known, mount) = (self.mount.take(), watched.mount()?);
        let is_new = known.as_ref() != Some(&mount);
        let is_deaf = mem::take(&mut watched.happenings.lock().is_deaf);
        if is_new || is_deaf {
            self.events = listen(&watched);
        }
        if is_new || is_deaf || self.events.is_none() {
            watched.relist();
        }
        let inbox = watched.filer().open()?;
        watched.keep_pause(&inbox)?;
        let loose = engine.files(root).loose()?;
        let mut standings = HashMap::new();
        let sightings = watched.happenings.lock().sightings();
        if !watch.no_move {
            if is_new {
                inbox.residents().begin_watching(watch.include_existing)?;
            }
            standings.extend(inbox.residents().arrivals(&sightings)?);
        }
        self.mount = Some(mount);
        let loose = loose
            .into_iter()
            .filter(|(name, _)| !is_partial_download(name));
        let changed = self.arrivals.update(
            root,
            loose.filter_map(|(name, stamp)| Some((standings.remove(&name)?, name, stamp))),
        );
        // While the folder is locked, no answer comes between the journal and the board.
        let (stale, batches) = watched.board.post(|board| {
            let mut stale = board
                .questions
                .withdraw(&changed, |name| self.arrivals.standing(name).is_some());
            stale.append(&mut board.stale);
            board.awaiting_a_model = self.arrivals.awaiting_a_model();
            (stale, board.questions.set_batches(self.arrivals.batches()))
        });
        watched.post_history(&inbox)?;
        drop(inbox);
        watched.announce(&batches);
        self.arrivals.retry(&stale, Duration::ZERO);

        let rules = Rules::of(root);
        let usable = rules.as_ref().ok().cloned().flatten().unwrap_or_default();
        let basis = (
            usable.source().to_owned(),
            engine.corrections().version()?,
            watched.filer().tree().unwrap_or_default(),
        );
        let held = watched.board.post(|board| {
            board.state.kinds = usable.kinds().cloned().collect();
            (self.basis != basis).then(|| board.questions.held_files())
        });
        self.arrivals.retry(held.iter().flatten(), Duration::ZERO);
        self.basis = basis;
        if watch.no_move {
            Ok(())
        } else {
            rules.map(drop)
        }
    }

    fn work(&mut self) -> Result<()> {
        if self.lacks_ollama() {
            return Ok(());
        }
        let watched = self.watched.clone();
        let (limit, is_paused) = (watched.engine.settings().bulk_limit, self.is_paused());
        let mut names = self.arrivals.due(limit, is_paused);
        if !names.is_empty() {
            let inbox = watched.filer().open()?;
            let parties = self
                .arrivals
                .take(&watched.root, inbox.scanner().parties(&names)?);
            names = self.hold_back_batches(&inbox, parties, limit)?;
        }
        match names.len() {
            0 if is_paused => Ok(()),
            0 => self.go_on_with_a_batch(),
            number if number > FEW && !is_paused => {
                self.batches.push_back(Batch { names, read: 0 });
                Ok(())
            }
            _ => self.file(&names),
        }
    }

    /// Gives the files to plan. Too many new ones make a question instead, and a set stays in the
    /// batch that any of it is in.
    fn hold_back_batches(
        &self,
        inbox: &Inbox,
        parties: Vec<Vec<PathBuf>>,
        limit: usize,
    ) -> Result<Vec<PathBuf>> {
        let standings = |party: &Vec<PathBuf>| {
            party
                .iter()
                .filter_map(|name| self.arrivals.standing(name))
                .cloned()
                .collect::<Vec<_>>()
        };
        let is_new = |party: &Vec<PathBuf>| {
            standings(party)
                .iter()
                .all(|standing| *standing == Standing::New)
        };
        let is_flood = parties
            .iter()
            .filter(|party| is_new(party))
            .flatten()
            .count()
            > limit;
        let flood = Standing::Batched(new_token());
        let (mut batched, mut free) = (Vec::new(), Vec::new());
        for party in &parties {
            let batch = standings(party)
                .into_iter()
                .find(|standing| matches!(standing, Standing::Batched(_)));
            match batch.or_else(|| (is_flood && is_new(party)).then(|| flood.clone())) {
                Some(batch) => batched.extend(party.iter().map(|name| (name, batch.clone()))),
                None => free.extend_from_slice(party),
            }
        }
        if !batched.is_empty() {
            inbox.residents().stand(batched)?;
            self.watched.watcher.raise();
        }
        Ok(free)
    }

    fn go_on_with_a_batch(&mut self) -> Result<()> {
        let Some(batch) = self.batches.front_mut() else {
            return Ok(());
        };
        let (start, mut step) = (Instant::now(), 2);
        while batch.read < batch.names.len() && start.elapsed() < TURN {
            let names = &batch.names[batch.read..batch.names.len().min(batch.read + step)];
            let message = format!(
                "Reading {} ({} of {}).",
                names[0].display(),
                batch.read + 1,
                batch.names.len()
            );
            self.watched
                .board
                .post(|board| board.thinking = Some(message));
            // A file that is now ignored is no longer an arrival, and must not be opened.
            let wanted: Vec<_> = names
                .iter()
                .filter(|name| self.arrivals.is_taken(name))
                .cloned()
                .collect();
            self.watched.filer().read_ahead(&wanted)?;
            batch.read += names.len();
            step *= 2;
        }
        match self
            .batches
            .pop_front_if(|batch| batch.read == batch.names.len())
        {
            Some(mut batch) => {
                batch.names.retain(|name| self.arrivals.is_taken(name));
                self.file(&batch.names)
            }
            None => Ok(()),
        }
    }

    fn file(&mut self, names: &[PathBuf]) -> Result<()> {
        let outcome = self.try_to_file(names);
        if let Err(error) = &outcome {
            self.arrivals.retry(names, POLL);
            if error.cause() == Cause::Model {
                self.ollama_checked = None;
            }
        }
        outcome
    }

    fn try_to_file(&mut self, names: &[PathBuf]) -> Result<()> {
        let watched = self.watched.clone();
        let subject = match names {
            [] => return Ok(()),
            [name] => name.display().to_string(),
            [name, rest @ ..] => {
                format!("{} and {}", name.display(), count(rest.len(), "other file"))
            }
        };
        watched
            .board
            .post(|board| board.thinking = Some(format!("Reading {subject}.")));
        let plan = watched.filer().preview_arrivals(names)?;
        // Reading can take minutes, in which the user may have said or changed anything.
        self.look()?;

        let mut parties: BTreeMap<_, Vec<&Item>> = BTreeMap::new();
        plan.items
            .iter()
            .for_each(|item| parties.entry(item.leader()).or_default().push(item));
        let (mut going, mut standings, mut questions) = (HashSet::new(), Vec::new(), Vec::new());
        for (leader, party) in parties {
            let (item, files) = (party[0], party.iter().map(|item| &item.name));
            let said: Vec<_> = files
                .clone()
                .filter_map(|name| self.arrivals.standing(name))
                .collect();
            let asked = said.iter().find_map(|standing| {
                if let Standing::Asked(token) = standing {
                    Some(token.clone())
                } else {
                    None
                }
            });
            let may_go =
                asked.is_none() && (watched.watch.auto || said.contains(&&Standing::Released));
            if !files.clone().all(|name| self.arrivals.is_taken(name))
                || self.is_paused() && asked.is_none()
            {
                self.arrivals.retry(files, Duration::ZERO);
            } else if item.action == Action::Skip
                && item.verdict == Verdict::Allow
                && item.category.is_some()
            {
                // The user's rule leaves it, so it need not be looked at again.
                standings.extend(files.map(|name| (name, Standing::Kept)));
            } else if item.action == Action::Skip {
                self.arrivals.back_off(files, AFTER_A_SKIP);
            } else if item.awaits_model && asked.is_none() {
                self.arrivals.await_a_model(files);
                watched.watcher.raise();
            } else if may_go && party.iter().all(|item| item.is_ready()) {
                going.insert(leader.to_owned());
            } else {
                let token = asked.unwrap_or_else(new_token);
                let unasked = files.filter(|name| {
                    !matches!(self.arrivals.standing(name), Some(Standing::Asked(_)))
                });
                standings.extend(unasked.map(|name| (name, Standing::Asked(token.clone()))));
                questions.push(Question::about_move(&token, &party));
            }
        }
        if !standings.is_empty() {
            watched.filer().open()?.residents().stand(standings)?;
            watched.watcher.raise();
        }
        if !going.is_empty() {
            let report = watched.change_folder(&format!("Filing {subject}."), |filer| {
                let mut report = filer.run(&Run::of(&plan, Scope::Only(going)))?;
                // Each of those is asked about, or waits.
                report.stayed.clear();
                Ok(report)
            })?;
            self.arrivals.back_off(
                report.failures.iter().map(|failure| &failure.file),
                AFTER_A_FAILURE,
            );
        }
        watched.board.post(|board| board.thinking = None);
        self.ask(names, questions);
        Ok(())
    }

    /// Makes `questions` all that is asked of the moves of `names`.
    fn ask(&self, names: &[PathBuf], mut questions: Vec<Question>) {
        let Watched {
            engine,
            root,
            board,
            ..
        } = &*self.watched;
        let files: Vec<_> = questions
            .iter()
            .flat_map(|question| &question.item)
            .map(|item| item.name.as_path())
            .collect();
        // Without its id a question only lacks a thumbnail.
        let ids = engine.files(root).ids_of(&files).unwrap_or_default();
        questions
            .iter_mut()
            .zip(ids)
            .for_each(|(question, id)| question.file_id = id);
        self.watched.announce(
            &board.post(|board| board.questions.replace(&names.iter().collect(), questions)),
        );
    }
}

/// A bad ignore or rules file does not keep a daemon from starting: it waits for the user to mend it.
fn unless_mendable<T: Default>(outcome: Result<T>) -> Result<T> {
    match outcome {
        Err(error) if matches!(error.cause(), Cause::IgnoreFile | Cause::Rules) => Ok(T::default()),
        outcome => outcome,
    }
}
