//! Tells `dz-filing` what it cannot see for itself: ignore files, open files and the whole listing.

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use dz_filing::{Host, Inbox, Notice};
use dz_os::Writers;
use dz_types::Result;

use crate::{
    Event, Task,
    context::Context,
    decide::Guidance,
    ingest::{ignore::Ignores, walk},
};

/// Opens `folder` with its journal. Progress is told as that of `task`.
pub(super) fn open<'a>(context: &'a Context, folder: &Path, task: Task) -> Result<Inbox<'a>> {
    let host = FolderHost {
        context,
        task,
        inbox: folder.canonicalize().unwrap_or_default(),
        own: context.settings.own_folders(),
        ignores: RefCell::default(),
        writers: RefCell::default(),
    };
    Inbox::open(folder, &context.settings.home, host)
}

/// As [`open`], but rules or ignore files that cannot be read are an error.
pub(super) fn open_for_moving<'a>(context: &'a Context, folder: &Path) -> Result<Inbox<'a>> {
    let inbox = open(context, folder, Task::Move)?;
    Guidance::strictly(inbox.path())?;
    Ignores::within(inbox.path())?;
    Ok(inbox)
}

struct FolderHost<'a> {
    context: &'a Context,
    task: Task,
    inbox: PathBuf,
    own: Vec<PathBuf>,
    /// Those that apply in each folder; `None` if it is ignored, or they cannot be read.
    ignores: RefCell<HashMap<PathBuf, Option<Ignores>>>,
    writers: RefCell<Writers>,
}

impl Host for FolderHost<'_> {
    fn tell(&self, notice: Notice) {
        match notice {
            Notice::Note(note) => self.context.note(note),
            Notice::Progress(done, total) => {
                self.context
                    .listener
                    .tell(Event::Progress(self.task, done as u64, total as u64))
            }
        }
    }

    fn is_ignored(&self, path: &Path) -> bool {
        let folder = path.parent().unwrap_or(path);
        let mut known = self.ignores.borrow_mut();
        let ignores = known
            .entry(folder.into())
            .or_insert_with(|| Ignores::within(folder).ok().flatten());
        ignores
            .as_ref()
            .is_none_or(|ignores| ignores.matches(path, false))
    }

    fn is_own(&self, folder: &Path) -> bool {
        // A state folder may hold the user's folder, and then only its top is dz's own.
        let is_in = |own: &PathBuf| {
            folder == own || folder.starts_with(own) && !self.inbox.starts_with(own)
        };
        self.own.iter().any(is_in)
    }

    fn reach(&self) -> Option<Vec<PathBuf>> {
        self.context.settings.reach.clone()
    }

    fn visible_files(&self, root: &Path) -> Result<Vec<(PathBuf, u64)>> {
        let files = walk::list_all(&self.context.settings, root)?.files;
        Ok(files
            .into_iter()
            .map(|(path, stamp)| (path, stamp.size()))
            .collect())
    }

    fn being_written(&self, folder: &Path) -> HashSet<PathBuf> {
        self.writers.borrow_mut().names_in(folder)
    }
}
