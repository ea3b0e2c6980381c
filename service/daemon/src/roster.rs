//! Keeps the daemon's folders in line with `config.toml`.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Weak},
    thread,
    time::Duration,
};

use dz_core::Watching;
use dz_types::{Cause, Error, Result};
use parking_lot::Mutex;

use crate::{Daemon, Event, Service, Watch};

/// How soon a change of the file, or a folder that has come back, is noticed.
const LOOK_EVERY: Duration = Duration::from_secs(1);

/// A folder that the daemon has, or is to have.
#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) watching: Watching,
    /// Whether it is searched only because another folder files into it.
    pub(crate) is_tree: bool,
    pub(crate) service: Result<Service>,
}

/// The folders of one daemon: one that was named, or else those of `config.toml`, or else the
/// default one. Their trees are searched too.
pub struct Roster {
    pub(crate) daemon: Daemon,
    watch: Watch,
    /// It is locked while folders are started and stopped.
    named: Mutex<Option<PathBuf>>,
    entries: Mutex<Vec<Entry>>,
    trouble: Mutex<Option<Error>>,
}

impl Roster {
    /// Starts to watch, and fails if no folder can be. Each is watched as `watch` says.
    pub fn start(daemon: Daemon, named: Option<PathBuf>, watch: Watch) -> Result<Arc<Self>> {
        let roster = Arc::new(Self {
            daemon,
            watch,
            named: Mutex::new(named),
            entries: Mutex::default(),
            trouble: Mutex::default(),
        });
        roster.follow(false)?;
        roster.first()?;
        (roster.entries().iter()).for_each(|entry| roster.tell(entry.service.as_ref().err()));
        let weak = Arc::downgrade(&roster);
        thread::spawn(move || keep_following(&weak));
        Ok(roster)
    }

    /// Waits for the moves in hand, and lets no other begin.
    pub fn stop(&self) {
        let _turn = self.named.lock();
        self.daemon.stop();
    }

    /// The folders that are being watched, the trees last.
    pub fn services(&self) -> Vec<Service> {
        self.entries()
            .into_iter()
            .flat_map(|it| it.service)
            .collect()
    }

    /// The folder that is meant where none is named.
    pub fn first(&self) -> Result<Service> {
        let mut entries = self.entries();
        entries.retain(|entry| !entry.is_tree);
        entries.sort_by_key(|entry| (entry.service.is_err(), entry.watching.search_only));
        let none = || Cause::Missing.error("no folder is being watched");
        entries.into_iter().next().ok_or_else(none)?.service
    }

    pub(crate) fn entries(&self) -> Vec<Entry> {
        self.entries.lock().clone()
    }

    /// Why `config.toml` cannot be followed.
    pub(crate) fn trouble(&self) -> Option<Error> {
        self.trouble.lock().clone()
    }

    pub(crate) fn may_change(&self) -> bool {
        !self.watch.no_move
    }

    /// Adds `folder` to `config.toml`, or changes it there.
    pub(crate) fn add(&self, folder: &Watching) -> Result<()> {
        if !folder.search_only {
            let path = dz_core::expanded(&folder.path);
            self.daemon
                .engine()
                .filer(&path)
                .forced(self.watch.force)
                .check()?;
        }
        self.change(|| {
            self.daemon
                .engine()
                .settings()
                .config_file
                .add(folder)
                .map(drop)
        })
    }

    pub(crate) fn remove(&self, folder: &Path) -> Result<()> {
        let mut own = self.entries().into_iter().filter(|entry| !entry.is_tree);
        if own.all(|entry| entry.watching.is(folder)) {
            // The default folder would take its place, unasked.
            return Err(
                Cause::Refused.error("the last folder cannot be removed; add another first")
            );
        }
        self.change(|| self.daemon.engine().settings().config_file.remove(folder))
    }

    /// What is being watched is written down first, so that a change to one folder drops no other.
    fn change(&self, change: impl FnOnce() -> Result<()>) -> Result<()> {
        let (file, mut named) = (
            &self.daemon.engine().settings().config_file,
            self.named.lock(),
        );
        let kept = file.read()?.folders;
        for Entry { watching, .. } in self.entries().iter().filter(|entry| !entry.is_tree) {
            let is_implied = named.is_some() || kept.is_empty();
            if is_implied && !kept.iter().any(|it| it.is(&watching.path)) {
                file.add(watching)?;
            }
        }
        change()?;
        *named = None;
        drop(named);
        self.follow(true)
    }

    /// Each with whether it is only a tree.
    fn wanted(&self, named: Option<&Path>) -> Result<Vec<(Watching, bool)>> {
        let settings = self.daemon.engine().settings();
        let mut folders = settings.config_file.read()?.folders;
        if named.is_some() || folders.is_empty() {
            let path = named.map_or_else(|| settings.inbox(), |named| Ok(named.into()))?;
            let mut folder = folders
                .into_iter()
                .find(|it| it.is(&path))
                .unwrap_or_default();
            folder.into = self.watch.into.clone().or(folder.into);
            folder.path = path;
            folders = vec![folder];
        }
        let mut wanted: Vec<_> = folders
            .iter()
            .map(|folder| (folder.clone(), false))
            .collect();
        for tree in folders.into_iter().filter_map(|folder| folder.into) {
            if !wanted.iter().any(|(folder, _)| folder.is(&tree)) {
                let searched = Watching {
                    path: tree,
                    into: None,
                    search_only: true,
                };
                wanted.push((searched, true));
            }
        }
        Ok(wanted)
    }

    /// Starts and stops folders. A new trouble with one is said if the daemon `is_running`.
    fn follow(&self, is_running: bool) -> Result<()> {
        let named = self.named.lock();
        let (wanted, old) = (self.wanted(named.as_deref())?, self.entries());
        let is_same = |a: &Watching, b: &Watching| {
            a.search_only == b.search_only && (a.path == b.path || a.is(&b.path))
        };
        let is_wanted = |entry: &&Entry| wanted.iter().any(|(it, _)| is_same(it, &entry.watching));
        let unwanted = old.iter().filter(|entry| !is_wanted(entry));
        (unwanted.flat_map(|entry| &entry.service)).for_each(|it| self.daemon.unwatch(it));

        let entries = wanted.iter().map(|(watching, is_tree)| {
            let known = old.iter().find(|entry| is_same(watching, &entry.watching));
            let known = known.map(|entry| entry.service.clone());
            let service = known
                .clone()
                .and_then(Result::ok)
                .map_or_else(|| self.begin(watching), Ok);
            let before = known.and_then(Result::err);
            self.tell(
                service
                    .as_ref()
                    .err()
                    .filter(|it| is_running && Some(*it) != before.as_ref()),
            );
            Entry {
                watching: watching.clone(),
                is_tree: *is_tree,
                service,
            }
        });
        let entries: Vec<_> = entries.collect();
        let shown = |it: &Entry| (it.watching.clone(), it.is_tree, it.service.clone().err());
        let is_news = !old.iter().map(shown).eq(entries.iter().map(shown));
        *self.entries.lock() = entries;
        if is_news {
            self.daemon.show_change();
        }
        Ok(())
    }

    fn begin(&self, folder: &Watching) -> Result<Service> {
        let watch = Watch {
            no_move: self.watch.no_move || folder.search_only,
            ..self.watch.clone()
        };
        self.daemon.watch(&folder.path, watch)
    }

    fn tell(&self, error: Option<&Error>) {
        if let Some(error) = error {
            self.daemon.tell(Event::Trouble(error));
        }
    }
}

fn keep_following(roster: &Weak<Roster>) {
    loop {
        thread::sleep(LOOK_EVERY);
        let Some(roster) = roster.upgrade().filter(|it| !it.daemon.is_stopped()) else {
            return;
        };
        let trouble = roster.follow(true).err();
        let before = std::mem::replace(&mut *roster.trouble.lock(), trouble.clone());
        if before != trouble {
            roster.tell(trouble.as_ref());
            roster.daemon.show_change();
        }
    }
}
