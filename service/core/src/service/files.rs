//! Serves a file by its id in the index, never by a path from outside.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use dz_read::{Format, Want};
use image::{codecs::jpeg::JpegEncoder, imageops};

use super::Service;
use crate::{
    Classified, Error, Result,
    guidance::Guidance,
    ignore::Ignores,
    source::{self, name_of},
};

const JPEG_QUALITY: u8 = 82;

fn missing() -> Error {
    Error::Missing("there is no such file in the index".into())
}

impl Service {
    /// The path, within the folder, of the file with this id. The index may be a moment behind,
    /// so the file must still be there, not ignored, and reached through no symbolic link.
    pub fn path_of(&self, id: &str) -> Result<PathBuf> {
        let listed = self.engine().with_pipeline(|pipeline| {
            Ok(pipeline
                .index
                .file_by_id(&pipeline.folder(self.folder())?, id)?)
        })?;
        let path = listed.ok_or_else(missing)?.path;
        let absolute = self.folder().join(&path);
        let is_served = absolute.canonicalize().is_ok_and(|real| real == absolute)
            && Ignores::above(&absolute)?.is_some();
        if is_served { Ok(path) } else { Err(missing()) }
    }

    /// The name and the bytes of the file with this id.
    pub fn content(&self, id: &str) -> Result<(String, Vec<u8>)> {
        let path = self.folder().join(self.path_of(id)?);
        Ok((
            name_of(&path),
            source::read_whole(&path).map_err(|cause| Error::Refused(cause.to_string()))?,
        ))
    }

    /// What the file with this id is, from what the index has so far. No model runs.
    pub fn facts(&self, id: &str) -> Result<Classified> {
        let (path, engine, start) = (self.path_of(id)?, self.engine(), Instant::now());
        engine.with_pipeline(|pipeline| {
            let mut item = pipeline.read_listed(
                &mut engine.reader(),
                &pipeline.folder(self.folder())?,
                &path,
            )?;
            item.guidance = Guidance::leniently(engine, self.folder());
            let answer = pipeline.recall(&item)?;
            Ok(Classified::new(path.clone(), item, answer, None, start))
        })
    }

    /// A JPEG of the picture or first page of the file with this id, at most `side` pixels each way.
    pub fn thumbnail(&self, id: &str, side: u32) -> Result<Option<Vec<u8>>> {
        Ok(self.render(&self.folder().join(self.path_of(id)?), side))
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
            .engine()
            .reader()
            .read(&source.bytes, &name, Want::Cover)
            .ok()?
            .pictures
            .into_iter()
            .next()?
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
