//! Darkens faded print, such as that of an old till receipt.

use std::borrow::Cow;

use image::RgbImage;

/// The share of pixels at each end that may be dust or glare.
const OUTLIERS: f32 = 0.002;
/// A picture that spans more of the 255 levels is left alone.
const FADED: usize = 128;
/// More would turn the grain of blank paper into marks.
const MOST_GAIN: f32 = 6.0;

pub(super) fn restore(picture: &RgbImage) -> Cow<'_, RgbImage> {
    let mut counts = [0_usize; 256];
    picture
        .iter()
        .for_each(|&value| counts[usize::from(value)] += 1);
    let outliers = (picture.len() as f32 * OUTLIERS) as usize;
    let mut seen = [0; 2];
    let mut is_past = |end: usize, count: &usize| {
        seen[end] += count;
        seen[end] > outliers
    };
    let dark = counts
        .iter()
        .position(|count| is_past(0, count))
        .unwrap_or(0);
    let light = counts
        .iter()
        .rposition(|count| is_past(1, count))
        .unwrap_or(255);
    // Full-strength print may cover less of a page than the outliers do.
    let has_ink = counts[..light.saturating_sub(FADED)].iter().sum::<usize>() > outliers / 20;
    if light <= dark || has_ink {
        return Cow::Borrowed(picture);
    }
    let gain = (255.0 / (light - dark) as f32).min(MOST_GAIN);
    let mut restored = picture.clone();
    for value in restored.iter_mut() {
        *value = (255.0 - (light as f32 - f32::from(*value)) * gain) as u8;
    }
    Cow::Owned(restored)
}
