//! Serves a file by its id in the index, never by a path from outside.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    time::Instant,
};

use dz_index::Stamp;
use dz_read::{Detail, Format, Spot};
use dz_types::{Cause, Error, Result, count, name::is_safe_to_open};
use image::{codecs::jpeg::JpegEncoder, imageops};

use super::pages::{Page, Pages};
use crate::{
    Classified,
    context::Context,
    decide::{Effort, Guidance, Judge},
    ingest::{
        Ingest, Record, Store,
        ignore::Ignores,
        source::{self, name_of},
        walk,
    },
};

const JPEG_QUALITY: u8 = 82;
/// For a larger picture, a page is drawn more finely.
const SCREEN_SIDE: u32 = 1400;
const HEAD_BYTES: u64 = 4096;

fn missing() -> Error {
    Cause::Missing.error("there is no such file in the index")
}

/// The files of one indexed folder.
pub struct Files<'a> {
    pub(crate) context: &'a Context,
    pub(crate) folder: &'a Path,
}

impl Files<'_> {
    /// Those at its top that are not ignored. None is opened.
    pub fn loose(&self) -> Result<Vec<(PathBuf, Stamp)>> {
        Ok(walk::list(self.folder, |_| false)?.files)
    }

    /// The id of the file at each of `paths`, if the index has listed it.
    pub fn ids_of(&self, paths: &[&Path]) -> Result<Vec<Option<String>>> {
        Store::with(self.context, |store| {
            let folder = store.folder(self.folder)?;
            paths
                .iter()
                .map(|path| {
                    Ok(store
                        .index
                        .files()
                        .at(&folder, path)?
                        .map(|file| file.id.to_string()))
                })
                .collect()
        })
    }

    /// The path, within the folder, of the file with this id. The index may be a moment behind,
    /// so the file must still be there, not ignored, and reached through no symbolic link.
    pub fn path_of(&self, id: &str) -> Result<PathBuf> {
        let listed = Store::with(self.context, |store| {
            Ok(store.index.files().by_id(&store.folder(self.folder)?, id)?)
        })?;
        let path = listed.ok_or_else(missing)?.path;
        let absolute = self.folder.join(&path);
        let is_served = absolute.canonicalize().is_ok_and(|real| real == absolute)
            && Ignores::above(&absolute)?.is_some();
        if is_served { Ok(path) } else { Err(missing()) }
    }

    /// The name and the bytes of the file with this id.
    pub fn content(&self, id: &str) -> Result<(String, Vec<u8>)> {
        let path = self.folder.join(self.path_of(id)?);
        Ok((
            name_of(&path),
            source::read_whole(&path).map_err(|cause| Cause::Refused.error(cause))?,
        ))
    }

    /// What the file with this id is, from what is stored so far. No model sees it.
    pub fn facts(&self, id: &str) -> Result<Classified> {
        let (path, start, mut reader) = (self.path_of(id)?, Instant::now(), self.context.reader());
        let guidance = Guidance::leniently(self.context, self.folder);
        Store::with(self.context, |store| {
            let mut ingest = Ingest::new(store, &mut reader);
            let mut item = ingest.read_in(&store.folder(self.folder)?, &path)?;
            let answer = Judge::new(store).decide(
                &mut ingest,
                &mut item,
                guidance.as_deref(),
                Effort::Stored,
            )?;
            Ok(Classified::new(path.clone(), item, answer, None, start))
        })
    }

    /// The absolute path of the file with this id, unless opening it could run something.
    pub fn path_to_open(&self, id: &str) -> Result<PathBuf> {
        let path = self.folder.join(self.path_of(id)?);
        let mut start = Vec::new();
        File::open(&path)
            .and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut start))
            .map_err(|_| missing())?;
        // Some desktops go by a file's first bytes, whatever its name.
        let is_program = dz_read::identify(&start, &name_of(&path)).format == Format::Program
            || start.starts_with(b"#!")
            || String::from_utf8_lossy(&start).contains("[Desktop Entry]");
        if is_program || !is_safe_to_open(&path) {
            return Err(Cause::Refused.error(format!(
                "{} may be a program or a script, and dz opens none; show it in its folder instead",
                name_of(&path)
            )));
        }
        Ok(path)
    }

    /// The page of this `number`, from 1.
    pub fn page(&self, id: &str, number: usize) -> Result<Page> {
        let record = self.record(id)?;
        let pages = Pages::of(&record);
        pages.page(number).ok_or_else(|| no_such_page(&pages))
    }

    /// The page that holds a passage's `offset`.
    pub fn page_at(&self, id: &str, offset: usize) -> Result<Page> {
        let record = self.record(id)?;
        let pages = Pages::of(&record);
        pages
            .page(pages.number_at(offset))
            .ok_or_else(|| no_such_page(&pages))
    }

    /// An upright JPEG of the page of this `number`, at most `side` pixels each way.
    pub fn picture(&self, id: &str, number: usize, side: u32) -> Result<Option<Vec<u8>>> {
        let record = self.record(id)?;
        let pages = Pages::of(&record);
        if !(1..=pages.count()).contains(&number) {
            return Err(no_such_page(&pages));
        }
        let path = self.folder.join(self.path_of(id)?);
        Ok(pages
            .spot(number)
            .and_then(|spot| self.render(&path, &spot, record.quarter_turns(&spot), side)))
    }

    fn record(&self, id: &str) -> Result<Record> {
        let (path, mut reader) = (self.path_of(id)?, self.context.reader());
        Store::with(self.context, |store| {
            let folder = store.folder(self.folder)?;
            let file = store
                .index
                .files()
                .at(&folder, &path)?
                .ok_or_else(missing)?;
            Ok(Ingest::new(store, &mut reader)
                .read_listed(&folder, &file)?
                .record)
        })
    }

    fn render(&self, path: &Path, spot: &Spot, quarter_turns: u8, side: u32) -> Option<Vec<u8>> {
        let (source, name) = (source::open(path).ok()?, name_of(path));
        let detail = if side > SCREEN_SIDE {
            Detail::Print
        } else {
            Detail::Screen
        };
        let pixels = self
            .context
            .reader()
            .draw(&source.bytes, &name, spot, detail)
            .ok()?
            .pixels;
        let longest = pixels.width().max(pixels.height());
        let fit = |length: u32| {
            (u64::from(length) * u64::from(side.min(longest)) / u64::from(longest)).max(1) as u32
        };
        let small = imageops::thumbnail(&pixels, fit(pixels.width()), fit(pixels.height()));
        let upright = match quarter_turns {
            1 => imageops::rotate90(&small),
            2 => imageops::rotate180(&small),
            3 => imageops::rotate270(&small),
            _ => small,
        };
        let mut jpeg = Vec::new();
        JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY)
            .encode_image(&upright)
            .ok()?;
        Some(jpeg)
    }
}

fn no_such_page(pages: &Pages) -> Error {
    Cause::Missing.error(format!(
        "the file has only {}",
        count(pages.count(), "page")
    ))
}
