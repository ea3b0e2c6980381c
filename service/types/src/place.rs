//! Where a file is, or is to go.

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

/// A folder that paths start from, and never leave.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Root {
    /// The folder whose loose files are filed. It has no path here, since its history follows it when it is renamed.
    #[default]
    Inbox,
    /// Another folder, by its absolute path.
    Tree(Arc<Path>),
}

impl Root {
    /// The place at `path` in it.
    pub fn join(&self, path: impl Into<PathBuf>) -> Place {
        Place {
            root: self.clone(),
            path: path.into(),
        }
    }
}

/// A root, and a path within it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The root.
    pub root: Root,
    /// The path within it; empty for the root itself.
    pub path: PathBuf,
}

impl Place {
    /// The place called `name` in this folder.
    pub fn join(&self, name: impl AsRef<Path>) -> Self {
        self.root.join(self.path.join(name))
    }

    /// The folder that holds it.
    pub fn folder(&self) -> Self {
        self.root.join(self.path.parent().unwrap_or(Path::new("")))
    }

    /// The folders that lead to it, deepest first. The last is its root.
    pub fn folders(&self) -> impl Iterator<Item = Self> {
        self.path
            .ancestors()
            .skip(1)
            .map(|path| self.root.join(path))
    }

    /// The last part of its path.
    pub fn name(&self) -> &Path {
        self.path.file_name().unwrap_or_default().as_ref()
    }

    /// Whether it is a root itself.
    pub fn is_root(&self) -> bool {
        self.path.as_os_str().is_empty()
    }

    /// Whether it lies at the top of the inbox.
    pub fn is_loose(&self) -> bool {
        self.root == Root::Inbox && self.path.iter().count() <= 1
    }

    /// Whether it lies in this `folder` of the inbox.
    pub fn is_in(&self, folder: impl AsRef<Path>) -> bool {
        self.root == Root::Inbox && self.path.starts_with(folder)
    }

    /// The path to it from the inbox, which is absolute if it lies in a tree.
    pub fn to_path(&self) -> PathBuf {
        match &self.root {
            Root::Inbox => self.path.clone(),
            Root::Tree(tree) => tree.join(&self.path),
        }
    }
}

/// A bare path lies in the inbox.
impl<P: AsRef<Path> + ?Sized> From<&P> for Place {
    fn from(path: &P) -> Self {
        Root::Inbox.join(path.as_ref())
    }
}

impl From<&Self> for Place {
    fn from(place: &Self) -> Self {
        place.clone()
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_path().display().fmt(formatter)
    }
}
