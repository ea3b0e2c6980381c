//! PP-OCRv6 small: the text in a scan, photo or screenshot.
//!
//! A detector marks where text is, a recogniser reads each strip of it, and the strips are put
//! back into printed rows. It reads Latin scripts, Chinese and Japanese. For other scripts, the
//! `tesseract` program reads the strips if it is installed.

mod alphabet;
mod blobs;
mod contrast;
mod crop;
mod detector;
mod geometry;
mod layers;
mod network;
mod other_scripts;
mod page;
mod reading;
mod recogniser;
mod rows;
mod scripts;
mod tesseract;
mod trust;

use std::{fmt::Display, path::Path};

use image::RgbImage;

use detector::Detector;
use geometry::{Point, Strip};
pub use other_scripts::installed_scripts;
pub use page::Page;
use reading::Reading;
use recogniser::Recogniser;
pub use scripts::{SCRIPTS, Script};

/// Rises when the same picture would be read differently, so that stored text can be renewed.
pub const VERSION: u32 = 2;

/// Strips read on one page at most.
const MAX_STRIPS: usize = 1000;
/// Text read on one page at most, in line heights: about two dense A4 pages.
const MAX_LENGTH: f32 = 6000.0;
/// Strips that may be read both ways to tell which way is up.
const PROBES: usize = 8;
/// How much of a strip such a probe reads, in line heights.
const PROBE_LENGTH: f32 = 6.0;
/// The lead in summed merit that settles which way is up.
const CLEAR_LEAD: f32 = 1.2;
/// Most pages are upright, so turning one over takes at least this lead.
const UPRIGHT_BIAS: f32 = 0.3;

/// Why the networks could not be loaded or run.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    fn in_file(path: &Path, cause: impl Display) -> Self {
        Self(format!("cannot use {}: {cause:#}", path.display()))
    }
}

/// Reads pictures. One call uses one core; several threads may call at once.
pub struct Ocr {
    detector: Detector,
    recogniser: Recogniser,
}

impl Ocr {
    /// Opens `det/inference.onnx`, `rec/inference.onnx` and `rec/inference.yml` in `folder`.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        Ok(Self {
            detector: Detector::open(&folder.join("det"))?,
            recogniser: Recogniser::open(&folder.join("rec"))?,
        })
    }

    /// Reads the text in `picture`, whichever way up it is.
    ///
    /// Work is bounded: text beyond about two dense pages' worth counts as illegible.
    pub fn read(&self, picture: &RgbImage) -> Result<Page, Error> {
        let picture = &*contrast::restore(picture);
        let (mut forward, mut strips) = self.detector.find(picture)?;
        if self.is_upside_down(picture, forward, &strips)? {
            forward = -forward;
            strips.iter_mut().for_each(|strip| *strip = strip.turned());
        }
        // If the budget runs out, the top of the page says most about it.
        strips.sort_by(|a, b| {
            (a.centre.seen_along(forward).y).total_cmp(&b.centre.seen_along(forward).y)
        });

        let mut readings = Vec::new();
        let mut spent = 0.0;
        for &strip in strips.iter().take(MAX_STRIPS) {
            spent += strip.aspect();
            if spent > MAX_LENGTH {
                break;
            }
            readings.push(self.read_strip(picture, forward, strip)?);
        }

        let mut findings = trust::sift(&strips, readings);
        if findings.has_unread_print() {
            findings.read_again(|parts| _ = other_scripts::read(picture, parts));
        }
        Ok(Page::lay_out(picture, forward, findings))
    }

    /// A strip that crosses the page's rows, as in a margin, may run either way.
    fn read_strip(
        &self,
        picture: &RgbImage,
        forward: Point,
        strip: Strip,
    ) -> Result<Reading, Error> {
        let reading = self.recogniser.read(picture, strip)?;
        if strip.runs_along(forward) {
            return Ok(reading);
        }
        let turned = self.recogniser.read(picture, strip.turned())?;
        Ok(std::cmp::max_by(turned, reading, |a, b| {
            a.merit().total_cmp(&b.merit())
        }))
    }

    fn is_upside_down(
        &self,
        picture: &RgbImage,
        forward: Point,
        strips: &[Strip],
    ) -> Result<bool, Error> {
        let probes: Vec<_> = strips
            .iter()
            .filter(|strip| strip.runs_along(forward) && strip.aspect() >= 1.5)
            .collect();
        let mut lead = 0.0_f32;
        for strip in probes.iter().step_by(probes.len().div_ceil(PROBES).max(1)) {
            let probe = strip.middle(PROBE_LENGTH);
            lead += self.recogniser.read(picture, probe.turned())?.merit()
                - self.recogniser.read(picture, probe)?.merit();
            if lead.abs() >= CLEAR_LEAD {
                break;
            }
        }
        let is_sideways = forward.y.abs() > forward.x;
        Ok(lead > if is_sideways { 0.0 } else { UPRIGHT_BIAS })
    }
}
