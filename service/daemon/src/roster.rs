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

/// Which folders a daemon has.
pub enum Choice {
    /// Those of `config.toml`, or else the default one.
    Kept,
    /// This one alone.
    Named(PathBuf),
    /// Those that a new user is trying out. Nothing in them moves, and nothing is kept until the user agrees.
    Tentative(Vec<Watching>),
}

/// The folders of one daemon. Their trees are searched too.
pub struct Roster {
    pub(crate) daemon: Daemon,
    watch: Watch,
    /// It is locked while folders are started and stopped.
    choice: Mutex<Choice>,
    /// While the choice is tentative, whether it has any folder.
    trying: Mutex<Option<bool>>,
    entries: Mutex<Vec<Entry>>,
    trouble: Mutex<Option<Error>>,
}

impl Roster {
    /// Starts to watch, and fails if no folder can be. Each is watched as `watch` says.
    pub fn start(daemon: Daemon, choice: Choice, watch: Watch) -> Result<Arc<Self>> {
        let roster = Arc::new(Self {
            daemon,
            watch,
            choice: Mutex::new(choice),
            trying: Mutex::default(),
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
        let _turn = self.choice.lock();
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
        !self.watch.no_move && !self.is_tentative()
    }

    /// Whether a new user has yet to agree to any folder.
    pub fn is_tentative(&self) -> bool {
        self.trying().is_some()
    }

    /// If so, whether they are trying some out.
    pub(crate) fn trying(&self) -> Option<bool> {
        *self.trying.lock()
    }

    /// Has a new user try out these `folders`, in the place of any others.
    pub(crate) fn try_out(&self, folders: &[Watching]) -> Result<()> {
        let folders = folders
            .iter()
            .map(|folder| self.checked(folder))
            .collect::<Result<_>>()?;
        match &mut *self.choice.lock() {
            Choice::Tentative(tried) => *tried = folders,
            _ => return Err(Cause::Refused.error("dz is set up already")),
        }
        self.follow(true)
    }

    /// Keeps the folders that are being tried out, and starts to file them.
    pub(crate) fn agree(&self) -> Result<()> {
        let mut choice = self.choice.lock();
        match &*choice {
            Choice::Tentative(tried) if !tried.is_empty() => {
                tried.iter().try_for_each(|folder| {
                    self.daemon
                        .engine()
                        .settings()
                        .config_file
                        .add(folder)
                        .map(drop)
                })?;
            }
            _ => return Err(Cause::Refused.error("no folder is being tried out")),
        }
        *choice = Choice::Kept;
        drop(choice);
        self.follow(true)
    }

    fn checked(&self, folder: &Watching) -> Result<Watching> {
        let folder = folder.resolved()?;
        if !folder.search_only {
            self.daemon
                .engine()
                .filer(&folder.path)
                .forced(self.watch.force)
                .check()?;
        }
        Ok(folder)
    }

    /// Adds `folder` to `config.toml`, or changes it there.
    pub(crate) fn add(&self, folder: &Watching) -> Result<()> {
        self.checked(folder)?;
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
        let (file, mut choice) = (
            &self.daemon.engine().settings().config_file,
            self.choice.lock(),
        );
        let kept = file.read()?.folders;
        for Entry { watching, .. } in self.entries().iter().filter(|entry| !entry.is_tree) {
            let is_implied = matches!(*choice, Choice::Named(_)) || kept.is_empty();
            if is_implied && !kept.iter().any(|it| it.is(&watching.path)) {
                file.add(watching)?;
            }
        }
        change()?;
        *choice = Choice::Kept;
        drop(choice);
        self.follow(true)
    }

    /// Each with whether it is only a tree.
    fn wanted(&self, choice: &mut Choice) -> Result<Vec<(Watching, bool)>> {
        let settings = self.daemon.engine().settings();
        let mut folders = settings.config_file.read()?.folders;
        if matches!(choice, Choice::Tentative(_)) && !folders.is_empty() {
            // The user has chosen in a terminal meanwhile.
            *choice = Choice::Kept;
        }
        let named = if let Choice::Named(named) = choice {
            Some(named.clone())
        } else {
            None
        };
        if let Choice::Tentative(tried) = choice {
            folders.clone_from(tried);
            // Requests need a folder to be about, and none of the user's is read unasked.
            folders.extend(tried.is_empty().then(nothing).transpose()?);
            folders
                .iter_mut()
                .for_each(|folder| folder.search_only = true);
        } else if named.is_some() || folders.is_empty() {
            let path = named.map_or_else(|| settings.inbox(), Ok)?;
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
        let mut choice = self.choice.lock();
        let (wanted, old) = (self.wanted(&mut choice)?, self.entries());
        let is_same = |a: &Watching, b: &Watching| {
            a.search_only == b.search_only
                && (!a.search_only || a.into == b.into)
                && (a.path == b.path || a.is(&b.path))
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
        *self.trying.lock() = if let Choice::Tentative(tried) = &*choice {
            Some(!tried.is_empty())
        } else {
            None
        };
        if is_news {
            self.daemon.show_change();
        }
        Ok(())
    }

    fn begin(&self, folder: &Watching) -> Result<Service> {
        let watch = Watch {
            no_move: self.watch.no_move || folder.search_only,
            into: self
                .watch
                .into
                .clone()
                .or(folder.into.clone().filter(|_| folder.search_only)),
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

/// An empty folder of dz's own.
fn nothing() -> Result<Watching> {
    let path = crate::state_file("nothing")?;
    std::fs::create_dir_all(&path).map_err(Error::folder(&path))?;
    Ok(Watching {
        path,
        ..Watching::default()
    })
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
