//! Zip files, as archives and as the parts of one document.

use std::io::Cursor;

use zip::ZipArchive;
use zip::result::ZipError;

use crate::ReadError;
use crate::budget::Budget;
use crate::encoding::{Names, decode_markup};
use crate::error::{Result, damaged};
use crate::job::Job;

pub(crate) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    budget: Budget,
}

impl<'a> Package<'a> {
    pub(crate) fn open(bytes: &'a [u8], budget: &Budget) -> Result<Self> {
        Ok(Self {
            archive: ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?,
            budget: budget.clone(),
        })
    }

    /// The names of its entries, in their order.
    pub(crate) fn names(&self) -> Vec<String> {
        let names = Names::of(self.archive.file_names_raw());
        let standard = self.archive.file_names();
        (self.archive.file_names_raw().zip(standard))
            .map(|(raw, standard)| match standard {
                Ok(name) if is_western_dos(raw) => name.into_owned(),
                _ => names.decode(raw),
            })
            .collect()
    }

    /// The names that pass `test`, with `2` before `10`.
    pub(super) fn names_where(&self, test: impl Fn(&str) -> bool) -> Vec<String> {
        let mut names = self.names();
        names.retain(|name| test(name));
        names.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        names
    }

    /// For a package that another crate will unpack.
    pub(super) fn spend_unpacked_size(&self) -> Result<()> {
        let size = self.archive.decompressed_size().unwrap_or_default();
        self.budget.spend(size.try_into().unwrap_or(u64::MAX))
    }

    /// The entry that comes at `position` among the [`names`](Self::names).
    pub(super) fn entry(&mut self, position: usize, budget: &Budget) -> Result<Vec<u8>> {
        if self
            .archive
            .by_index_data(position)
            .map_err(damaged)?
            .encrypted()
        {
            return Err(ReadError::Locked);
        }
        let entry =
            self.archive
                .by_index(position)
                .map_err(|error| match error {
                    ZipError::CompressionMethodNotSupported(_)
                    | ZipError::UnsupportedArchive(_) => ReadError::Unsupported,
                    _ => ReadError::Damaged,
                })?;
        let size = entry.size();
        budget.unpack(entry, size)
    }

    /// The bytes of a part, at the cost of another `budget` than its own.
    pub(super) fn load(&mut self, name: &str, budget: &Budget) -> Result<Vec<u8>> {
        let position = self.archive.index_for_name(name);
        self.entry(position.ok_or(ReadError::Damaged)?, budget)
    }

    /// The bytes of a part that may be absent.
    pub(crate) fn bytes(&mut self, name: &str) -> Result<Option<Vec<u8>>> {
        let (position, budget) = (self.archive.index_for_name(name), self.budget.clone());
        position
            .map(|position| self.entry(position, &budget))
            .transpose()
    }

    /// The text of a part that may be absent.
    pub(super) fn part(&mut self, name: &str) -> Result<Option<String>> {
        Ok(self
            .bytes(name)?
            .map(|bytes| decode_markup(&bytes).into_owned()))
    }

    pub(super) fn required_part(&mut self, name: &str) -> Result<String> {
        self.part(name)?.ok_or(ReadError::Damaged)
    }

    /// Offers the parts in these `folders` as members, under their last names.
    pub(super) fn offer_all_in(&mut self, folders: &[&str], job: &mut Job) {
        let is_inside = |name: &str| folders.iter().any(|folder| name.starts_with(folder));
        for name in self.names_where(|name| is_inside(name) && !name.ends_with('/')) {
            let own_name = name.rsplit('/').next().unwrap_or_default();
            job.offer(own_name, |budget| self.load(&name, budget));
        }
    }
}

/// Whether a name is in code page 437, which the zip format prescribes, Windows writes in Western
/// Europe, and the detector does not know: plain letters with a few of that page's accented ones.
fn is_western_dos(name: &[u8]) -> bool {
    let high = || name.iter().filter(|byte| !byte.is_ascii());
    high().all(|byte| matches!(byte, 0x80..=0x9A | 0xA0..=0xA5 | 0xE1))
        && 4 * high().count() < name.len()
        && !name.windows(3).any(|it| it[0] > 0x7F && it[0] == it[2])
}

/// The name of the part that `target` leads to from the part `source`.
pub(super) fn resolve(source: &str, target: &str) -> String {
    let mut path: Vec<&str> = source.split('/').collect();
    path.truncate(if target.starts_with('/') {
        0
    } else {
        path.len() - 1
    });
    for step in target.split('/') {
        match step {
            "" | "." => {}
            ".." => drop(path.pop()),
            _ => path.push(step),
        }
    }
    path.join("/")
}
