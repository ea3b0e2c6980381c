//! Colours and seeded noise, for pictures that are computed a pixel at a time.

use image::{Rgb, RgbImage};

/// Red, green and blue, from 0 to 1.
pub(crate) type Colour = [f32; 3];

pub(crate) fn rgb(hex: u32) -> Colour {
    let [_, red, green, blue] = hex.to_be_bytes();
    [red, green, blue].map(|channel| f32::from(channel) / 255.0)
}

pub(crate) fn mix(from: Colour, to: Colour, amount: f32) -> Colour {
    [0, 1, 2].map(|i| from[i] + (to[i] - from[i]) * amount.clamp(0.0, 1.0))
}

pub(crate) fn shade(colour: Colour, light: f32) -> Colour {
    colour.map(|channel| channel * light)
}

/// Evenly spaced colours, from `position` 0 to 1.
pub(crate) fn gradient(stops: &[u32], position: f32) -> Colour {
    let along = position.clamp(0.0, 0.9999) * (stops.len() - 1) as f32;
    mix(
        rgb(stops[along as usize]),
        rgb(stops[along as usize + 1]),
        along.fract(),
    )
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
pub(crate) fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// A number from 0 to 1 that is fixed for each whole-numbered cell.
pub(crate) fn speck(x: f32, y: f32) -> f32 {
    let [x, y] = [x, y].map(|value| u64::from(value.floor() as i32 as u32));
    fastrand::Rng::with_seed((x << 32 | y).wrapping_mul(0x9e37_79b9_7f4a_7c15)).f32()
}

/// Cloudy noise around 0.5, with features of about one unit and finer ones on top.
pub(crate) fn noise(x: f32, y: f32) -> f32 {
    let octave = |scale: f32| {
        let (x, y) = (x * scale + scale * 7.3, y * scale + scale * 3.1);
        let [across, down] = [x, y].map(|value| ramp(0.0, 1.0, value - value.floor()));
        let row = |y| speck(x, y) * (1.0 - across) + speck(x.floor() + 1.0, y) * across;
        (row(y) * (1.0 - down) + row(y.floor() + 1.0) * down - 0.5) / scale
    };
    0.5 + [1.0, 2.0, 4.0, 8.0, 16.0, 32.0]
        .map(octave)
        .iter()
        .sum::<f32>()
        / 2.0
}

/// Asks `colour` for every pixel, and adds a sensor's `grain`.
pub(crate) fn expose(
    width: u32,
    height: u32,
    grain: f32,
    colour: impl Fn(f32, f32) -> Colour,
) -> RgbImage {
    let mut rng = fastrand::Rng::with_seed(1);
    RgbImage::from_fn(width, height, |x, y| {
        let grain = (rng.f32() - rng.f32()) * grain;
        Rgb(colour(x as f32, y as f32).map(|channel| ((channel + grain) * 255.0) as u8))
    })
}
