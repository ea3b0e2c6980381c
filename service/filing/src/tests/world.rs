//! A folder and a journal for one test, with a stand-in for the classifier.

use std::{
    collections::{BTreeMap, HashSet},
    fs, io,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    rc::Rc,
    time::SystemTime,
};

use jiff::civil::date;
use tempfile::TempDir;

use dz_types::{Result, Root};

use crate::{
    Basis, Condition, Destination, Host, Inbox, Item, Notice, Occasion, Origin, Plan, Proposal,
    Report, Rules, Undo,
    probe::{Probe, Step},
};

pub(super) struct World {
    pub(super) root: PathBuf,
    pub(super) home: PathBuf,
    _keep: Option<TempDir>,
}

/// Each path with its bytes, mode and modification time; `None` for a folder.
pub(super) type Tree = BTreeMap<PathBuf, Option<(Vec<u8>, u32, SystemTime)>>;

/// A file is ignored if its path has `ignored` in it, and open for writing if its name has `written`.
pub(super) struct Surroundings;

impl Host for Surroundings {
    fn tell(&self, _: Notice) {}

    fn is_ignored(&self, path: &Path) -> bool {
        path.to_string_lossy().contains("ignored")
    }

    fn is_own(&self, folder: &Path) -> bool {
        folder.ends_with("state")
    }

    fn reach(&self) -> Option<Vec<PathBuf>> {
        None
    }

    fn visible_files(&self, root: &Path) -> Result<Vec<(PathBuf, u64)>> {
        let files = tree(root, "".as_ref()).into_iter();
        let files = files.filter(|(path, _)| {
            !path.as_os_str().as_encoded_bytes().starts_with(b".") && !self.is_ignored(path)
        });
        Ok(files
            .filter_map(|(path, file)| Some((path, file?.0.len() as u64)))
            .collect())
    }

    fn being_written(&self, folder: &Path) -> HashSet<PathBuf> {
        let names = fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.file_name());
        names
            .filter(|name| name.to_string_lossy().contains("written"))
            .map(PathBuf::from)
            .collect()
    }
}

impl World {
    pub(super) fn with(files: &[(&str, &str)]) -> Self {
        // The sweeps flush a few hundred thousand times, which costs nothing in memory.
        let keep = TempDir::new_in("/dev/shm")
            .or_else(|_| TempDir::new())
            .unwrap();
        let mut world = Self::at(keep.path());
        world._keep = Some(keep);
        fs::create_dir(&world.root).unwrap();
        files
            .iter()
            .for_each(|(name, content)| world.write(name, content));
        world
    }

    pub(super) fn at(place: &Path) -> Self {
        Self {
            root: place.join("inbox"),
            home: place.join("home"),
            _keep: None,
        }
    }

    pub(super) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(name)
    }

    pub(super) fn write(&self, name: impl AsRef<Path>, content: &str) {
        fs::create_dir_all(self.path(&name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub(super) fn read(&self, name: impl AsRef<Path>) -> Option<String> {
        fs::read_to_string(self.path(name)).ok()
    }

    pub(super) fn open(&self) -> Inbox<'static> {
        Inbox::open(&self.root, &self.home, Surroundings).unwrap()
    }

    pub(super) fn open_with(
        &self,
        hook: impl Fn(Step) -> io::Result<()> + 'static,
    ) -> Result<Inbox<'static>> {
        Inbox::open_with(
            &self.root,
            &self.home,
            Box::new(Surroundings),
            Probe(Some(Rc::new(hook))),
        )
    }

    pub(super) fn whole_tree(&self) -> Tree {
        tree(&self.root, "".as_ref())
    }

    /// Everything but dz's own folder.
    pub(super) fn tree(&self) -> Tree {
        listing(&self.root)
    }

    /// Whether some file holds `content`, in dz's own folder or not.
    pub(super) fn holds(&self, content: &[u8]) -> bool {
        self.whole_tree()
            .values()
            .flatten()
            .any(|(bytes, ..)| bytes == content)
    }

    pub(super) fn preview(&self) -> Plan {
        self.preview_as(Origin::User)
    }

    /// A file's kind is the first word in it, and its title the second.
    pub(super) fn preview_as(&self, origin: Origin) -> Plan {
        self.plan(origin, Root::Inbox)
    }

    pub(super) fn plan(&self, origin: Origin, root: Root) -> Plan {
        let inbox = self.open();
        let files = inbox
            .scanner()
            .scan(|_| true, &[])
            .unwrap()
            .into_iter()
            .map(|file| {
                let is_read = matches!(
                    file.condition,
                    Condition::Ordinary | Condition::Duplicate(_)
                );
                let proposal = is_read.then(|| propose(&self.read(&file.name).unwrap(), &root));
                (file, proposal)
            });
        let files = files.collect();
        let tree = (root != Root::Inbox).then(|| crate::Tree {
            root,
            rules: Rules::default(),
        });
        let basis = Basis {
            rules: &Rules::of(&self.root).unwrap().unwrap_or_default(),
            tree: tree.as_ref(),
            corrections: String::new(),
            gate: &mut |_| Vec::new(),
        };
        inbox.planner().plan(&files, origin, basis).unwrap()
    }

    pub(super) fn run(&self) -> Report {
        run(&self.open()).unwrap()
    }

    pub(super) fn tidy(&self) -> Report {
        self.preview();
        self.run()
    }

    pub(super) fn undo(&self) -> Report {
        self.open().undoer().undo(&Undo::default()).unwrap()
    }

    pub(super) fn undo_file(&self, name: &str) -> Report {
        self.open()
            .undoer()
            .undo(&Undo {
                files: vec![name.into()],
                ..Undo::default()
            })
            .unwrap()
    }
}

pub(super) fn run(inbox: &Inbox) -> Result<Report> {
    inbox
        .runner()
        .run(&inbox.plans().latest()?.unwrap().id, |_| true)
}

/// In a tree, each kind has a folder of its own name.
fn propose(content: &str, root: &Root) -> Proposal {
    let mut words = content.split(' ');
    let category: String = words.next().unwrap().into();
    Proposal {
        title: words.next().map(String::from),
        confidence: if content.contains("unsure") { 0.4 } else { 0.9 },
        date: (category == "invoice").then_some(date(2026, 10, 1)),
        reminder: content
            .contains("due")
            .then_some((Occasion::Due, date(2999, 1, 31))),
        vendor: Some("Café; Crème, \"Ltd\"\r\nEND:VEVENT".into()),
        destination: (*root != Root::Inbox).then(|| Destination {
            folder: root.join(&category),
            stem: None,
            reason: "like the others".into(),
            is_sure: true,
            alternatives: Vec::new(),
        }),
        category: category.into(),
        ..Proposal::default()
    }
}

/// Everything below `root` but dz's own folders.
pub(super) fn listing(root: &Path) -> Tree {
    let mut tree = tree(root, "".as_ref());
    tree.retain(|path, _| !path.iter().any(|name| name == crate::layout::OWN_FOLDER));
    tree
}

fn tree(root: &Path, folder: &Path) -> Tree {
    let mut all = Tree::new();
    for entry in fs::read_dir(root.join(folder))
        .unwrap()
        .map(io::Result::unwrap)
    {
        let (path, metadata) = (folder.join(entry.file_name()), entry.metadata().unwrap());
        if metadata.is_dir() {
            all.extend(tree(root, &path));
        }
        let bytes = || {
            if metadata.is_file() {
                fs::read(entry.path()).unwrap()
            } else {
                Vec::new()
            }
        };
        all.insert(
            path,
            (!metadata.is_dir()).then(|| (bytes(), metadata.mode(), metadata.modified().unwrap())),
        );
    }
    all
}

impl Plan {
    pub(super) fn item(&self, name: &str) -> &Item {
        self.items
            .iter()
            .find(|item| item.name == Path::new(name))
            .unwrap()
    }

    /// An item's verdict and target, as in `ALLOW Notes/a.txt`.
    pub(super) fn says(&self, name: &str) -> String {
        let item = self.item(name);
        let target = item
            .target
            .as_ref()
            .map_or("stays".into(), |target| target.to_string());
        format!("{} {target}", item.verdict)
    }
}

impl Report {
    /// Asserts how many files moved, and that each failure's reason holds the given words.
    #[track_caller]
    pub(super) fn assert(&self, moved: usize, failures: &[&str]) {
        let fits = self.failures.len() == failures.len()
            && self
                .failures
                .iter()
                .zip(failures)
                .all(|(failure, words)| failure.reason.contains(words));
        assert!(self.moves.len() == moved && fits, "{self:?}");
    }
}
