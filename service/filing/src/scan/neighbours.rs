//! What the files of one folder say about each other: which belong together, and which are in use.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    rc::Rc,
    sync::LazyLock,
    time::{Duration, Instant},
};

use dz_os::Stat;
use dz_types::{
    Place, Result, Root,
    name::{Marker, fold, is_hidden, lock_names},
};
use jiff::{SignedDuration, Timestamp};
use regex::Regex;

use super::sets::{self, Groups};
use crate::{guard, site::Site};

/// A marker that is untouched for this long was left behind.
const ABANDONED: SignedDuration = SignedDuration::from_hours(30 * 24);
/// How browsers name the folder of a saved page.
const PAGE_FOLDERS: &str = "_files -dateien _fichiers _archivos _bestanden _arquivos _file";
const LARGEST_CHECKSUM_LIST: i64 = 64 << 10;

/// A line of a list of checksums, as coreutils, BSD and SFV write it.
static CHECKSUM_LINE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^[0-9a-f]{32,} [ *]?(?:\./)?(.+)$|^[a-z0-9-]+ ?\((.+)\) ?= ?[0-9a-f]{32,}$|^([^;].*) [0-9a-f]{8}$")
        .expect("a fixed pattern")
});

/// Paths are those within the root.
#[derive(Default)]
pub(crate) struct Neighbours {
    /// The set of each file that is in one, its leader first.
    sets: HashMap<PathBuf, Rc<[PathBuf]>>,
    /// Why each file that is in use must wait.
    waits: HashMap<PathBuf, String>,
    /// Downloads that stopped long ago.
    abandoned: HashSet<PathBuf>,
    saved_pages: HashSet<PathBuf>,
    /// Firefox keeps an empty file under a download's final name, which need not resemble the partial one.
    is_downloading: bool,
}

impl Neighbours {
    pub(crate) fn of(site: &Site, place: &Place) -> Result<Self> {
        let (entries, folder) = (
            site.disk.entries(place).map_err(site.disk.error(place))?,
            place.path.as_path(),
        );
        let files: Vec<PathBuf> = entries
            .iter()
            .filter(|(name, is_folder)| !is_folder && !is_hidden(name.as_os_str()))
            .map(|(name, _)| name.clone())
            .collect();
        let survey = Survey {
            site,
            root: &place.root,
            folder,
            positions: files.iter().map(fold).zip(0..).collect(),
            files,
        };
        let mut neighbours = Self::default();
        let markers = entries.iter().map(|(name, _)| name);
        let (awaited, stopped) = neighbours.read_markers(&survey, markers);
        neighbours.form_sets(&survey, &awaited, &stopped);
        neighbours.find_saved_pages(&survey, &entries);
        for name in site.host.being_written(&site.disk.absolute(place)) {
            let reason = || "another program has it open for writing".into();
            neighbours
                .waits
                .entry(folder.join(name))
                .or_insert_with(reason);
        }
        Ok(neighbours)
    }

    /// The set of the file at `path`, its leader first; empty if it stands alone.
    pub(crate) fn set_of(&self, path: &Path) -> &[PathBuf] {
        self.sets.get(path).map_or(&[], |set| set)
    }

    /// Why the file at `path`, of `size` bytes, must wait for another program.
    pub(crate) fn wait(&self, path: &Path, size: i64) -> Option<&str> {
        let is_stand_in = size == 0 && self.is_downloading && !self.is_abandoned(path);
        let reason = self.waits.get(path).map(String::as_str);
        reason.or(is_stand_in.then_some(guard::STAND_IN))
    }

    pub(crate) fn is_abandoned(&self, path: &Path) -> bool {
        self.abandoned.contains(path)
    }

    pub(crate) fn is_saved_page(&self, path: &Path) -> bool {
        self.saved_pages.contains(path)
    }

    /// Gives the names that are still to come, and each stopped download with its progress file.
    fn read_markers<'a>(
        &mut self,
        survey: &Survey,
        names: impl Iterator<Item = &'a PathBuf>,
    ) -> (Vec<PathBuf>, Vec<[usize; 2]>) {
        let (mut awaited, mut stopped, mut locks) = (Vec::new(), Vec::new(), HashMap::new());
        for (name, marker) in names.filter_map(|name| Some((name, Marker::of(name)?))) {
            let path = survey.folder.join(name);
            match (&marker, survey.is_old(name)) {
                (Marker::Lock(_), true) => {}
                (Marker::Lock(locked), false) => drop(locks.insert(locked.clone(), name)),
                (Marker::Partial(_), true) => drop(self.abandoned.insert(path)),
                (Marker::Progress(target), true)
                    if survey.file(target).is_none_or(|file| survey.is_old(file)) =>
                {
                    let pair = [target, &fold(name)].map(|name| survey.positions.get(name));
                    if let [Some(&file), Some(&progress)] = pair {
                        self.abandoned
                            .insert(survey.folder.join(&survey.files[file]));
                        stopped.push([file, progress]);
                    }
                    self.abandoned.insert(path);
                }
                (Marker::Partial(target) | Marker::Progress(target), _) => {
                    self.is_downloading |= !is_hidden(name.as_os_str());
                    self.waits.insert(path, guard::PARTIAL.into());
                    if let Some(file) = survey.file(target) {
                        let reason = format!(
                            "its download is not finished: {} lies beside it",
                            name.display()
                        );
                        self.waits.insert(survey.folder.join(file), reason);
                    } else {
                        awaited.push(target.into());
                    }
                }
            }
        }
        for (folded, &at) in survey.positions.iter().filter(|_| !locks.is_empty()) {
            let file = &survey.files[at];
            let lock = lock_names(folded).find_map(|name| locks.get(name));
            if let Some(&lock) = lock.filter(|lock| **lock != file) {
                let reason = format!(
                    "it is open in another program, which keeps {} beside it",
                    lock.display()
                );
                self.waits.insert(survey.folder.join(file), reason);
                let reason = format!(
                    "it shows that {} is open in another program",
                    file.display()
                );
                self.waits.insert(survey.folder.join(lock), reason);
            }
        }
        (awaited, stopped)
    }

    fn form_sets(&mut self, survey: &Survey, awaited: &[PathBuf], stopped: &[[usize; 2]]) {
        let names = [&survey.files, awaited].concat();
        let mut groups = sets::group(&names);
        for [one, other] in stopped {
            groups.join(*one, *other);
        }
        survey.join_checksum_lists(&names, &mut groups);
        for list in groups
            .into_lists()
            .into_iter()
            .filter(|list| list.len() > 1)
        {
            let (here, to_come): (Vec<_>, Vec<_>) =
                list.iter().partition(|&&at| at < survey.files.len());
            let mut set: Vec<_> = here
                .iter()
                .map(|&at: &usize| survey.folder.join(&names[at]))
                .collect();
            if let Some(&missing) = to_come.first() {
                let reason = format!(
                    "it belongs with {}, which is still arriving",
                    names[missing].display()
                );
                for path in &set {
                    self.waits
                        .entry(path.clone())
                        .or_insert_with(|| reason.clone());
                }
            }
            if set.len() > 1 {
                sets::lead(&mut set, |path| {
                    survey.stat(path).map_or(0, |stat| stat.size)
                });
                let set: Rc<[_]> = set.into();
                self.sets
                    .extend(set.iter().map(|path| (path.clone(), set.clone())));
            }
        }
    }

    fn find_saved_pages(&mut self, survey: &Survey, entries: &[(PathBuf, bool)]) {
        for (name, _) in entries.iter().filter(|(_, is_folder)| *is_folder) {
            let name = fold(name);
            let stems = PAGE_FOLDERS
                .split(' ')
                .filter_map(|end| name.strip_suffix(end));
            let pages = stems.flat_map(|stem| [format!("{stem}.html"), format!("{stem}.htm")]);
            let pages = pages.filter_map(|page| survey.file(&page));
            self.saved_pages
                .extend(pages.map(|page| survey.folder.join(page)));
        }
    }
}

/// The neighbours in each folder that a run touches, looked at again as the run goes on.
pub(crate) struct Neighbourhood<'a> {
    site: &'a Site<'a>,
    /// Each with the time at which it is out of date.
    folders: HashMap<Place, (Neighbours, Instant)>,
}

impl<'a> Neighbourhood<'a> {
    pub(crate) fn new(site: &'a Site<'a>) -> Self {
        Self {
            site,
            folders: HashMap::new(),
        }
    }

    /// The neighbours of the file at `place`.
    pub(crate) fn around(&mut self, place: &Place) -> Result<&Neighbours> {
        let (folder, start) = (&place.folder(), Instant::now());
        if self
            .folders
            .get(folder)
            .is_none_or(|(_, expiry)| *expiry < start)
        {
            let neighbours = Neighbours::of(self.site, folder)?;
            // Looking again must never take much of the run's time, however large the folder is.
            let life = Duration::from_secs(1).max(start.elapsed() * 20);
            self.folders
                .insert(folder.into(), (neighbours, start + life));
        }
        Ok(&self.folders[folder].0)
    }
}

/// The names in one folder.
struct Survey<'a> {
    site: &'a Site<'a>,
    root: &'a Root,
    folder: &'a Path,
    /// Less hidden ones and folders.
    files: Vec<PathBuf>,
    /// By folded name.
    positions: HashMap<String, usize>,
}

impl Survey<'_> {
    fn file(&self, folded: &str) -> Option<&PathBuf> {
        self.positions.get(folded).map(|&at| &self.files[at])
    }

    fn stat(&self, path: &Path) -> Option<Stat> {
        self.site.disk.look(self.root.join(path)).ok().flatten()
    }

    fn is_old(&self, name: &Path) -> bool {
        let stat = self.stat(&self.folder.join(name));
        stat.is_some_and(|stat| Timestamp::now().duration_since(stat.modified_at()) > ABANDONED)
    }

    /// A list such as `SHA256SUMS` names its files inside.
    fn join_checksum_lists(&self, names: &[PathBuf], groups: &mut Groups) {
        let awaited: HashMap<_, _> = names
            .iter()
            .zip(0..)
            .skip(self.files.len())
            .map(|(name, at)| (fold(name), at))
            .collect();
        for (_, &list) in self
            .positions
            .iter()
            .filter(|(name, _)| sets::is_checksum_list(name))
        {
            let place = self.root.join(self.folder.join(&self.files[list]));
            let is_readable = self.stat(&place.path).is_some_and(|stat| {
                stat.size <= LARGEST_CHECKSUM_LIST && guard::immovable(&stat).is_none()
            }) && !self.site.is_ignored(&place);
            let bytes = is_readable.then(|| self.site.disk.read(&place).ok().flatten());
            let text = fold(
                &*encoding_rs::UTF_8
                    .decode(&bytes.flatten().unwrap_or_default())
                    .0,
            );
            for line in text
                .lines()
                .filter_map(|line| CHECKSUM_LINE.captures(line.trim()))
            {
                let name = line
                    .iter()
                    .skip(1)
                    .flatten()
                    .next()
                    .map_or("", |name| name.as_str());
                if let Some(&listed) = self.positions.get(name).or(awaited.get(name)) {
                    groups.join(list, listed);
                }
            }
        }
    }
}
