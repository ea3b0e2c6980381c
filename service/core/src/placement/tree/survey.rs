//! Lists a tree, and brings its index up to date.

use std::{
    collections::{HashMap, HashSet},
    fs,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use dz_filing::{Rules, Tree};
use dz_index::{File, Folder};
use dz_types::{Cause, Error, Place, Result, Root, name};

use crate::{
    Task, Wait,
    ingest::{Store, ignore::Ignores, walk},
    search::Update,
    stages::Stages,
};

/// A plan waits for the models if no more of the tree's files need them.
const FEW_FILES: usize = 120;
/// Otherwise it has so many scans read, since those have no text to go by.
const SCANS_A_PLAN: usize = 40;
/// How often, and how far apart, it tries for an index that a daemon holds in turns.
const TRIES: (usize, Duration) = (100, Duration::from_millis(20));

/// How much of a tree a plan could learn from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TreeState {
    /// Its absolute path.
    pub path: PathBuf,
    /// The files in it that count.
    pub files: usize,
    /// Those that the models have yet to see, and that count by their text alone.
    pub waiting: usize,
}

/// The part of a tree that its user sorts by hand.
pub(in crate::placement) struct Survey {
    pub(in crate::placement) tree: Tree,
    pub(in crate::placement) state: TreeState,
    pub(super) folders: Vec<PathBuf>,
    pub(super) files: Vec<File>,
}

impl Survey {
    /// The folders that are `inboxes` do not count, or their files would go round and round.
    pub(in crate::placement) fn of(
        store: &Store,
        tree: &Path,
        inboxes: &[PathBuf],
        wait: Wait,
    ) -> Result<Self> {
        let away = |cause: &dyn std::fmt::Display| {
            Cause::Folder.error(format!(
                "nothing is filed, since the tree {} cannot be reached: {cause}",
                tree.display()
            ))
        };
        let path = tree.canonicalize().map_err(|error| away(&error))?;
        let is_empty = fs::read_dir(&path)
            .map_err(|error| away(&error))?
            .next()
            .is_none();
        check_is_the_users(&path)?;
        let folder = store.folder(&path)?;
        if is_empty && store.index.files().count(&folder, 0)?.0 > 0 {
            return Err(away(
                &"it has become empty, so its disk may not be mounted (`dz forget` accepts that)",
            ));
        }
        refresh(store, &folder, wait)?;

        let own = store.context.settings.own_folders();
        let listing = walk::list(&path, |it| {
            !own.iter().chain(inboxes).any(|other| other == it) && !is_managed(it)
        })?;
        let counting: HashSet<_> = listing.folders.iter().map(PathBuf::as_path).collect();
        let is_inbox = inboxes.contains(&path);
        let mut files = store.index.files().of(&folder)?;
        files.retain(|file| {
            let above = file.path.parent().unwrap_or(&file.path);
            counting.contains(above) || above.as_os_str().is_empty() && !is_inbox
        });
        let possible = store.context.models.expected_stages() & Stages::UNDERSTAND | Stages::READ;
        Ok(Self {
            tree: Tree {
                rules: Rules::of(&path)?.unwrap_or_default(),
                root: Root::Tree(path.as_path().into()),
            },
            state: TreeState {
                path,
                files: files.len(),
                waiting: files
                    .iter()
                    .filter(|it| Stages::of(it).intersects(possible))
                    .count(),
            },
            folders: listing.folders,
            files,
        })
    }

    /// Whether so much of it is unread that a file may only seem to belong nowhere.
    pub(in crate::placement) fn is_mostly_unread(&self, can_recognise: bool) -> bool {
        let stages = Stages::READ | Stages::OCR.only_if(can_recognise);
        let unread = self
            .files
            .iter()
            .filter(|it| Stages::of(it).intersects(stages));
        unread.count() * 2 > self.files.len()
    }

    /// Its files with their sizes, among which a download may have a twin.
    pub(in crate::placement) fn sizes(&self) -> Vec<(Place, u64)> {
        let sized = |file: &File| (self.tree.root.join(&file.path), file.stamp.size());
        self.files.iter().map(sized).collect()
    }
}

fn refresh(store: &Store, folder: &Folder, wait: Wait) -> Result<()> {
    let mut tries = (0..TRIES.0).filter_map(|_| {
        let writer = store.index.try_writer(folder).transpose();
        writer.or_else(|| {
            thread::sleep(TRIES.1);
            None
        })
    });
    let writer = match wait {
        Wait::Always => Some(store.wait_for(folder)?),
        _ => tries.next().transpose()?,
    };
    let Some(writer) = writer else { return Ok(()) };
    let update = Update::begin(store, folder, writer).quietly();
    update.catch_up()?;
    if wait == Wait::Never {
        return Ok(());
    }
    let stages = store.possible_stages()? & Stages::UNDERSTAND;
    let mut files = store.index.files().pending(folder, stages.bits())?;
    if wait == Wait::Always || files.len() <= FEW_FILES {
        return update.understand();
    }
    // The newest of each folder, then the next of each.
    files.retain(|file| Stages::of(file).contains(Stages::OCR));
    let mut turns: HashMap<_, usize> = HashMap::new();
    files.sort_by_cached_key(|file| {
        let turn = turns
            .entry(file.path.parent().map(PathBuf::from))
            .or_default();
        std::mem::replace(turn, *turn + 1)
    });
    files.truncate(SCANS_A_PLAN);
    update.run_on(files, Task::Understand, Stages::OCR)
}

pub(in crate::placement) fn is_managed(folder: &Path) -> bool {
    name::is_managed(folder, |name| folder.join(name).symlink_metadata().is_ok())
}

pub(crate) fn check_is_the_users(tree: &Path) -> Result<()> {
    let refusal = |what| -> Error {
        Cause::Refused.error(format!(
            "dz does not file into {}, which is {what}",
            tree.display()
        ))
    };
    // Some keep their settings in a repository that is their whole home folder.
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    let is_below_home =
        |folder: &&Path| !home.as_ref().is_some_and(|home| home.starts_with(folder));
    if tree.ancestors().take_while(is_below_home).any(is_managed) {
        Err(refusal(
            "a repository or a program's folder, or lies in one",
        ))
    } else if Ignores::within(tree)?.is_none() {
        Err(refusal("matched by .dropzoneignore"))
    } else {
        Ok(())
    }
}
