//! Has Tesseract read the strips of a page that is in a script which PP-OCR lacks.

use std::cmp::Reverse;

use image::{GrayImage, Luma, RgbImage};

use super::{
    crop::{Crop, HEIGHT, shade},
    geometry::Strip,
    scripts::{SCRIPTS, Script},
    tesseract::{self, Line},
    trust::{Part, WORD},
};

/// The strips on which each script is tried.
const SAMPLE: usize = 8;
/// The least confidence of a line that speaks for its script.
const CONVINCING: f32 = 0.7;
/// The least share of the sample, by length, that must speak for a script.
const CONVINCED_SHARE: f32 = 0.35;
/// The least confidence of a line that is kept, once the script is known.
const BELIEVED: f32 = 0.45;
/// Each further language makes a reading slower.
const MOST_LANGUAGES: usize = 2;
/// The paper that Tesseract needs around a line.
const MARGIN: u32 = 12;

/// The scripts that the installed Tesseract can read, or `None` if there is none.
pub fn installed_scripts() -> Option<Vec<&'static Script>> {
    tesseract::languages()?;
    Some(
        SCRIPTS
            .iter()
            .filter(|script| !languages(script).is_empty())
            .collect(),
    )
}

fn languages(script: &Script) -> Vec<&'static str> {
    let installed = script
        .languages
        .iter()
        .copied()
        .filter(|it| is_installed(it));
    installed.take(MOST_LANGUAGES).collect()
}

fn is_installed(language: &str) -> bool {
    tesseract::languages()
        .unwrap_or_default()
        .iter()
        .any(|it| it == language)
}

/// Fills in the text of `parts`, if some script fits them. A failure leaves them as they are.
pub(super) fn read(picture: &RgbImage, parts: &mut [Part]) -> Option<()> {
    let scripts = installed_scripts().filter(|scripts| !scripts.is_empty())?;
    let mut unread: Vec<Strip> = parts
        .iter()
        .filter(|part| part.text.is_none() && part.strip.aspect() >= WORD)
        .map(|part| part.strip)
        .collect();
    unread.sort_by_key(|strip| Reverse(strip.aspect() as u32));
    unread.truncate(SAMPLE);
    let sample: Vec<_> = unread
        .iter()
        .map(|strip| line_picture(picture, *strip))
        .collect();
    let fit = |script| {
        Some((
            script,
            fit(
                script,
                &unread,
                &tesseract::read(&sample, languages(script)[0]).ok()?,
            ),
        ))
    };
    let (script, _) = (scripts.into_iter().filter_map(fit))
        .filter(|(_, fit)| *fit >= CONVINCED_SHARE)
        .max_by(|a, b| a.1.total_cmp(&b.1))?;

    // PP-OCR reads figures better, but its words on such a page may be look-alikes.
    let is_open = |part: &&mut Part| {
        part.text
            .as_ref()
            .is_none_or(|text| text.contains(char::is_alphabetic))
    };
    let open: Vec<&mut Part> = parts.iter_mut().filter(is_open).collect();
    let pictures: Vec<_> = open
        .iter()
        .map(|part| line_picture(picture, part.strip))
        .collect();
    let mut languages = languages(script);
    languages.extend(is_installed("eng").then_some("eng"));
    for (part, line) in open
        .into_iter()
        .zip(tesseract::read(&pictures, &languages.join("+")).ok()?)
    {
        let adds_something = match part.text {
            None if part.strip.aspect() >= WORD => {
                line.confidence >= BELIEVED && line.text.contains(char::is_alphanumeric)
            }
            _ => line.confidence >= CONVINCING && line.text.contains(script.has),
        };
        if adds_something {
            (part.text, part.certainty) = (Some(line.text), line.confidence);
        }
    }
    Some(())
}

/// The share of `strips`, by length and confidence, whose `lines` are convincingly in `script`.
fn fit(script: &Script, strips: &[Strip], lines: &[Line]) -> f32 {
    let speaks_for_it = |line: &Line| {
        let own = line.text.matches(script.has).count();
        let letters = line.text.matches(char::is_alphabetic).count();
        line.confidence >= CONVINCING && own > 0 && own as f32 >= script.share * letters as f32
    };
    let convincing = strips
        .iter()
        .zip(lines)
        .filter(|(_, line)| speaks_for_it(line));
    convincing
        .map(|(strip, line)| strip.aspect() * line.confidence)
        .sum::<f32>()
        / strips.iter().map(Strip::aspect).sum::<f32>()
}

/// The strip, straightened, as dark ink on light paper.
fn line_picture(picture: &RgbImage, strip: Strip) -> GrayImage {
    let crop = Crop::new(
        picture,
        strip,
        ((strip.aspect() * HEIGHT as f32) as usize).max(1),
    );
    let (paper, ink) = crop.paper_and_ink();
    let size = [crop.0.len(), HEIGHT].map(|side| side as u32 + 2 * MARGIN);
    GrayImage::from_fn(size[0], size[1], |x, y| {
        let [x, y] = [x, y].map(|at| at.wrapping_sub(MARGIN) as usize);
        let shade = crop
            .0
            .get(x)
            .and_then(|column| column.get(y))
            .map_or(paper, shade);
        Luma([(255.0 * (shade - ink) / (paper - ink)) as u8])
    })
}
