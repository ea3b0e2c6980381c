//! Serves a file by its id in the index, never by a path from outside.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use dz_index::Stamp;
use dz_read::{Detail, Format, Spot};
use dz_types::{Cause, Error, Result};
use image::{codecs::jpeg::JpegEncoder, imageops};

use crate::{
    Classified,
    context::Context,
    decide::{Effort, Guidance, Judge},
    ingest::{
        Ingest, Store,
        ignore::Ignores,
        source::{self, name_of},
        walk,
    },
};

const JPEG_QUALITY: u8 = 82;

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
                        .file_at(&folder, path)?
                        .map(|file| file.id.to_string()))
                })
                .collect()
        })
    }

    /// The path, within the folder, of the file with this id. The index may be a moment behind,
    /// so the file must still be there, not ignored, and reached through no symbolic link.
    pub fn path_of(&self, id: &str) -> Result<PathBuf> {
        let listed = Store::with(self.context, |store| {
            Ok(store.index.file_by_id(&store.folder(self.folder)?, id)?)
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

    /// A JPEG of the picture or first page of the file with this id, at most `side` pixels each way.
    pub fn thumbnail(&self, id: &str, side: u32) -> Result<Option<Vec<u8>>> {
        Ok(self.render(&self.folder.join(self.path_of(id)?), side))
    }

    fn render(&self, path: &Path, side: u32) -> Option<Vec<u8>> {
        let (source, name) = (source::open(path).ok()?, name_of(path));
        if !matches!(
            dz_read::identify(&source.bytes, &name).format,
            Format::Pdf | Format::Picture
        ) {
            return None;
        }
        let pixels = self
            .context
            .reader()
            .draw(&source.bytes, &name, &Spot::default(), Detail::Screen)
            .ok()?
            .pixels;
        let longest = pixels.width().max(pixels.height());
        let fit = |length: u32| {
            (u64::from(length) * u64::from(side.min(longest)) / u64::from(longest)).max(1) as u32
        };
        let mut jpeg = Vec::new();
        JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY)
            .encode_image(&imageops::thumbnail(
                &pixels,
                fit(pixels.width()),
                fit(pixels.height()),
            ))
            .ok()?;
        Some(jpeg)
    }
}
