//! Tells `dz-filing` what it cannot see for itself: ignore files, open files and the whole listing.

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
    io,
    path::{Path, PathBuf},
};

use dz_filing::{Host, Notice};

use crate::{Engine, Event, Task, ignore::Ignores, os::Writers};

pub(crate) struct FolderHost<'a> {
    engine: &'a Engine,
    task: Task,
    root: PathBuf,
    /// Those that apply in each folder; `None` if it is ignored, or they cannot be read.
    ignores: RefCell<HashMap<PathBuf, Option<Ignores>>>,
    writers: RefCell<Writers>,
}

impl<'a> FolderHost<'a> {
    /// For the absolute `root`. Progress is told as that of `task`.
    pub(crate) fn new(engine: &'a Engine, task: Task, root: PathBuf) -> Self {
        Self {
            engine,
            task,
            root,
            ignores: RefCell::default(),
            writers: RefCell::default(),
        }
    }
}

impl Host for FolderHost<'_> {
    fn tell(&self, notice: Notice) {
        match notice {
            Notice::Note(note) => self.engine.note(note),
            Notice::Progress(done, total) => {
                self.engine
                    .tell(Event::Progress(self.task, done as u64, total as u64))
            }
            _ => {}
        }
    }

    fn is_ignored(&self, path: &Path) -> bool {
        let path = self.root.join(path);
        let folder = path.parent().unwrap_or(&self.root);
        let mut known = self.ignores.borrow_mut();
        let ignores = known
            .entry(folder.into())
            .or_insert_with(|| Ignores::within(folder).ok().flatten());
        ignores
            .as_ref()
            .is_none_or(|ignores| ignores.matches(&path, false))
    }

    fn visible_files(&self) -> io::Result<Vec<(PathBuf, u64)>> {
        let files = self
            .engine
            .list(&self.root)
            .map_err(io::Error::other)?
            .files;
        Ok(files
            .into_iter()
            .map(|(path, stamp)| (path, stamp.size()))
            .collect())
    }

    fn being_written(&self, folder: &Path) -> HashSet<PathBuf> {
        self.writers.borrow_mut().names_in(&self.root.join(folder))
    }
}
