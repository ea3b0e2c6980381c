//! Lists a tree, and brings its index up to date.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use dz_filing::{Rules, Tree};
use dz_index::File;
use dz_types::{Cause, Error, Place, Result, Root, name};

use crate::{
    Wait,
    ingest::{Store, ignore::Ignores, walk},
    search::refresh,
    stages::Stages,
};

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
    pub(in crate::placement) fn of(store: &Store, tree: &Path, inboxes: &[PathBuf], wait: Wait) -> Result<Self> {
        let away = |cause: &dyn std::fmt::Display| {
            Cause::Folder.error(format!("nothing is filed, since the tree {} cannot be reached: {cause}", tree.display()))
        };
        let path = tree.canonicalize().map_err(|error| away(&error))?;
        let is_empty = fs::read_dir(&path).map_err(|error| away(&error))?.next().is_none();
        check_is_the_users(&path)?;
        let folder = store.folder(&path)?;
        if is_empty && store.index.count(&folder, 0)?.0 > 0 {
            return Err(away(&"it has become empty, so its disk may not be mounted (`dz forget` accepts that)"));
        }
        refresh(store, &folder, wait)?;

        let own = store.context.settings.own_folders();
        let listing = walk::list(&path, |it| !own.iter().chain(inboxes).any(|other| other == it) && !is_managed(it))?;
        let counting: HashSet<_> = listing.folders.iter().map(PathBuf::as_path).collect();
        let is_inbox = inboxes.contains(&path);
        let mut files = store.index.files(&folder)?;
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
                waiting: files.iter().filter(|it| Stages::of(it).intersects(possible)).count(),
            },
            folders: listing.folders,
            files,
        })
    }

    /// Its files with their sizes, among which a download may have a twin.
    pub(in crate::placement) fn sizes(&self) -> Vec<(Place, u64)> {
        let sized = |file: &File| (self.tree.root.join(&file.path), file.stamp.size());
        self.files.iter().map(sized).collect()
    }
}

pub(super) fn is_managed(folder: &Path) -> bool {
    name::is_managed(folder, |name| folder.join(name).symlink_metadata().is_ok())
}

fn check_is_the_users(tree: &Path) -> Result<()> {
    let refusal = |what| -> Error {
        Cause::Refused.error(format!("dz does not file into {}, which is {what}", tree.display()))
    };
    // Some keep their settings in a repository that is their whole home folder.
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    let is_below_home = |folder: &&Path| !home.as_ref().is_some_and(|home| home.starts_with(folder));
    if tree.ancestors().take_while(is_below_home).any(is_managed) {
        Err(refusal("a repository or a program's folder, or lies in one"))
    } else if Ignores::within(tree)?.is_none() {
        Err(refusal("matched by .dropzoneignore"))
    } else {
        Ok(())
    }
}
