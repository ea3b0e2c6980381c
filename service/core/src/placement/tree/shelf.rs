//! The folders that differ only in their dates, such as `Power/2025` and `Power/2026`.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::{Path, PathBuf},
};

use dz_classify::Field;
use dz_types::name::fold;
use jiff::{ToSpan, ZonedDateTime, civil::Date};

use super::{
    example::{Example, Vector, words_of},
    periods::Layout,
};

/// Shorter words in a name are too common to mean anything.
const LEAST_LETTERS: usize = 3;

pub(super) struct Shelf {
    /// Its names less their dates, folded.
    pub(super) topic: Vec<String>,
    /// The same as they are spelt.
    pub(super) names: Vec<String>,
    /// The words of the last.
    pub(super) words: Vec<String>,
    /// The vectors of the last name and of all together, once they have been made.
    pub(super) meanings: Vec<Vector>,
    /// The positions of its files among the examples, the latest first.
    pub(super) files: Vec<usize>,
    /// By period.
    folders: Vec<(PathBuf, Layout)>,
    /// The one that a new file's folder is to be like.
    model: usize,
    /// Whether its files lie in the folders for their own dates.
    follows_dates: bool,
}

/// The folder of a shelf for one file.
pub(super) struct Slot {
    pub(super) folder: PathBuf,
    /// Why another of its folders may be the right one.
    pub(super) doubt: Option<&'static str>,
}

impl Shelf {
    /// Sorts `examples` onto shelves. Of the `folders`, those count that hold a file or no other folder.
    pub(super) fn all(folders: &[PathBuf], examples: &[Example]) -> Vec<Self> {
        let mut files: HashMap<_, Vec<_>> = HashMap::new();
        for (at, example) in examples.iter().enumerate() {
            files.entry(example.folder()).or_default().push(at);
        }
        let parents: HashSet<_> = folders.iter().filter_map(|it| it.parent()).collect();
        let mut shelves: BTreeMap<_, (Vec<_>, Vec<_>)> = BTreeMap::new();
        for folder in folders {
            let own = files.remove(folder.as_path());
            if own.is_some() || !parents.contains(folder.as_path()) {
                let layout = Layout::of(folder);
                let shelf = shelves
                    .entry(Vec::from_iter(layout.topic().iter().map(fold)))
                    .or_default();
                shelf.0.push((folder.clone(), layout));
                shelf.1.extend(own.into_iter().flatten());
            }
        }
        let shelves = shelves.into_values();
        shelves
            .map(|(folders, files)| Self::new(folders, files, examples))
            .collect()
    }

    /// One for a folder by itself.
    pub(super) fn of(folder: &Path) -> Self {
        Self::new(vec![(folder.into(), Layout::of(folder))], Vec::new(), &[])
    }

    fn new(
        mut folders: Vec<(PathBuf, Layout)>,
        mut files: Vec<usize>,
        examples: &[Example],
    ) -> Self {
        folders.sort_by_key(|(_, layout)| layout.period);
        files.sort_by_key(|at| std::cmp::Reverse(examples[*at].date));
        let positions: HashMap<_, _> = (folders.iter().enumerate())
            .map(|(at, (path, _))| (path.as_path(), at))
            .collect();
        let dated = files
            .iter()
            .filter_map(|at| Some((positions[examples[*at].folder()], examples[*at].date?)));
        let (agreeing, others): (Vec<_>, Vec<_>) =
            dated.partition(|(at, date)| folders[*at].1.period.contains(*date));
        // Some keep this year's papers loose, and only the older ones in folders.
        let model = agreeing.first().map_or(folders.len() - 1, |(at, _)| *at);
        let names = folders[model].1.topic();
        let words = words_of(names.last().map_or("", String::as_str)).into_iter();
        Self {
            topic: names.iter().map(fold).collect(),
            words: words.filter(|word| word.len() >= LEAST_LETTERS).collect(),
            names,
            meanings: Vec::new(),
            files,
            folders,
            model,
            follows_dates: agreeing.len() >= others.len(),
        }
    }

    pub(super) fn holds(&self, folder: &Path) -> bool {
        self.folders.iter().any(|(path, _)| path == folder)
    }

    /// Its folders that are there, the latest first.
    pub(super) fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.folders.iter().rev().map(|(path, _)| path)
    }

    pub(super) fn slot(&self, newcomer: &Example) -> Slot {
        let (path, model) = &self.folders[self.model];
        let slot = |folder: &Path, doubt| Slot {
            folder: folder.into(),
            doubt,
        };
        let Some(date) = newcomer.date else {
            return slot(
                path,
                model
                    .period
                    .is_dated()
                    .then_some("it has no date to choose the folder by"),
            );
        };
        let fitting = self.folders.iter().filter(|(_, it)| {
            it.period.is_dated()
                && it.period.contains(date)
                && it.period.fineness() >= model.period.fineness()
        });
        let there = fitting.max_by_key(|(_, it)| it.period.fineness());
        if there.is_none() && !model.period.is_dated() {
            return slot(path, None);
        }
        let is_whole_year = there.is_some_and(|(_, it)| it.period.fineness() == 1);
        let doubt = if !newcomer.is_sure_of(Field::Date) && !is_whole_year {
            Some("its date is not sure")
        } else if !self.follows_dates {
            Some("the files there do not lie under their own dates")
        } else {
            (there.is_none() && !self.is_due(date)).then_some("there is no folder for its date yet")
        };
        let months: Vec<_> = self
            .folders
            .iter()
            .flat_map(|(_, it)| it.month_names())
            .collect();
        slot(
            &there.map_or_else(|| model.for_date(date, &months), |(path, _)| path.clone()),
            doubt,
        )
    }

    /// Whether a new folder for `date` goes without saying.
    fn is_due(&self, date: Date) -> bool {
        let first = self.folders.iter().find_map(|(_, it)| it.period.year);
        let is_series = self.folders.len() > 1 || !self.folders[0].1.has_label();
        is_series
            && first <= Some(date.year())
            && date <= ZonedDateTime::now().date().saturating_add(1.year())
    }
}
