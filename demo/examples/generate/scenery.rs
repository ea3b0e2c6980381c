//! Holiday photos. Scenes are measured in picture heights: `x` runs to 1.5, `y` down to 1.

use crate::camera;
use crate::paint::{Colour, expose, gradient, mix, noise, ramp, rgb, shade, speck};

fn shoot(scene: fn(f32, f32) -> Colour, model: &str, taken: &str) -> Vec<u8> {
    let picture = expose(1200, 800, 0.012, |x, y| scene(x / 800.0, y / 800.0));
    camera::photo(&picture, model, taken)
}

/// Ripples, which look smaller towards the horizon, from about -0.5 to 0.5.
fn ripples(x: f32, below_horizon: f32) -> f32 {
    let distance = 1.0 / (below_horizon + 0.06);
    noise((x - 0.75) * distance * 3.0, distance * 11.0) - 0.5
}

pub(crate) fn sunset() -> Vec<u8> {
    shoot(sunset_scene, "Halcyon D40", "2025:08:16 20:31:44")
}

fn sunset_scene(x: f32, y: f32) -> Colour {
    const HORIZON: f32 = 0.58;
    const SUN: f32 = 0.9;
    if y > HORIZON {
        let depth = y - HORIZON;
        let wave = ripples(x, depth);
        let water = gradient(
            &[0xb8623f, 0x5d4258, 0x2c3150, 0x161f38],
            depth * 2.1 - wave * 0.9 + 0.1,
        );
        let path = (-((x - SUN) / (0.05 + depth * 0.3)).powi(2)).exp();
        return mix(
            water,
            rgb(0xffc566),
            path * ramp(-0.14, 0.16, wave - depth * 0.15),
        );
    }
    let headland = 0.085 * ramp(0.5, 0.05, x) * (0.4 + 1.2 * noise(x * 9.0, 2.0));
    let from_sun = (x - SUN).hypot(y - 0.52);
    let mut sky = gradient(
        &[0x27315f, 0x6a4a7c, 0xd0666a, 0xf58d45, 0xf9a83f],
        y / HORIZON,
    );
    let cloud = noise(x * 2.2, y * 13.0);
    let lit = gradient(&[0xf7906a, 0x55395c], ramp(0.54, 0.7, cloud));
    sky = mix(
        sky,
        lit,
        ramp(0.5, 0.62, cloud) * ramp(0.52, 0.36, y) * 0.85,
    );
    sky = mix(sky, rgb(0xffdf8a), (-from_sun * 7.0).exp() * 1.15);
    sky = mix(sky, rgb(0xfffbe3), ramp(0.048, 0.042, from_sun));
    mix(sky, rgb(0x35263a), ramp(0.0, 0.002, y - HORIZON + headland))
}

pub(crate) fn mountains() -> Vec<u8> {
    shoot(mountain_scene, "Halcyon Phone 8", "2026:05:23 09:12:05")
}

fn mountain_scene(x: f32, y: f32) -> Colour {
    const SHORE: f32 = 0.68;
    if y > SHORE {
        let depth = y - SHORE;
        let wave = ripples(x, depth) * depth;
        let mirrored = mountain_scene(
            x + wave * 0.12,
            (SHORE - depth * 1.6 + wave * 0.25).min(SHORE),
        );
        return mix(shade(mirrored, 0.8), rgb(0x14566b), 0.25 + depth);
    }
    let sky = gradient(&[0x2f6fc0, 0x7fb2e3, 0xdbe9f3], y / 0.55);
    let mut colour = mix(
        sky,
        [1.0; 3],
        ramp(0.53, 0.72, noise(x * 2.5 + 4.0, y * 8.0)),
    );

    let peaks = [(0.22, 0.25), (0.62, 0.13), (0.98, 0.27), (1.3, 0.2)];
    let (summit, line) = (peaks
        .map(|(at, top)| (at, top + (x - at).abs() * 0.8))
        .into_iter())
    .min_by(|a, b| a.1.total_cmp(&b.1))
    .expect("there are peaks");
    let ridge = line + 0.1 * (noise(x * 9.0, 1.0) - 0.5);
    let crags = noise(x * 16.0 + y * 6.0, y * 11.0);
    let relief = crags - noise((x + 0.004) * 16.0 + y * 6.0, y * 11.0);
    let snow = ramp(0.41, 0.38, y + (crags - 0.5) * 0.55);
    let in_shade = ramp(-0.01, 0.01, x - summit + (crags - 0.5) * 0.25) * ramp(0.5, 0.33, y);
    let rock = shade(mix(rgb(0x6b6c75), rgb(0xf4f6fa), snow), 0.97 - relief * 2.2);
    let rock = mix(
        mix(rock, rgb(0x3c527c), in_shade * 0.42),
        rgb(0x93abc0),
        ramp(0.35, 0.8, y),
    );
    colour = mix(colour, rock, ramp(0.0, 0.002, y - ridge));

    for (row, green) in [(0.0, 0x3d6250), (1.0, 0x2a4f37), (2.0, 0x173523)] {
        let along = x * (90.0 - row * 20.0);
        let fir =
            (1.0 - (along.rem_euclid(1.0) - 0.5).abs() * 2.0) * (0.012 + 0.03 * speck(along, row));
        let top = 0.58 + row * 0.04 + (0.16 - row * 0.06) * (noise(x * 2.0, row * 5.0) - 0.5) - fir;
        let foliage = shade(rgb(green), 0.5 + noise(x * 90.0, y * 60.0));
        colour = mix(colour, foliage, ramp(0.0, 0.004, y - top));
    }
    colour
}

pub(crate) fn city_at_night() -> Vec<u8> {
    shoot(city_scene, "Halcyon Phone 8", "2026:07:04 22:48:19")
}

fn city_scene(x: f32, y: f32) -> Colour {
    const QUAY: f32 = 0.72;
    if y > QUAY {
        let depth = y - QUAY;
        let wave = ripples(x, depth);
        let smear = (0..8).fold([0.0; 3], |sum, step| {
            let above = (QUAY - depth * 1.3 - step as f32 * 0.005).min(QUAY);
            mix(
                sum,
                city_scene(x + wave * (0.02 + depth * 0.2), above),
                1.0 / (step + 1) as f32,
            )
        });
        return mix(shade(smear, 0.85 + wave), rgb(0x07101f), 0.15 + depth);
    }
    let mut colour = gradient(&[0x050a1e, 0x122250, 0x54407a], y / QUAY);
    if speck(x * 600.0, y * 600.0) > 0.9992 + y * 0.002 {
        colour = rgb(0xcdd6ee);
    }
    let from_moon = (x - 1.24).hypot(y - 0.14);
    colour = mix(colour, rgb(0x8fa3d6), (-from_moon * 14.0).exp() * 0.7);
    colour = mix(
        colour,
        shade(rgb(0xf6f1da), 0.7 + 0.5 * noise(x * 50.0, y * 50.0)),
        ramp(0.038, 0.035, from_moon),
    );
    for (row, wall) in [(0.0, 0x1d2447), (1.0, 0x131a33), (2.0, 0x0a0f20)] {
        let along = x * (15.0 - row * 2.0) + row * 0.37;
        let downtown = 1.0 - ((along.floor() / (15.0 - row * 2.0)) - 0.65).abs() * 0.8;
        let height = (0.14 + 0.45 * speck(along, row)) * downtown * (1.0 - row * 0.27);
        if y > QUAY - height && along.fract() < 0.86 {
            let (column, floor) = (along * 7.0, y * 75.0);
            let window = column.fract() > 0.3 && column.fract() < 0.8 && floor.fract() > 0.5;
            let lamp = gradient(&[0xffc45e, 0xffe9b0, 0xa9d4ff], speck(along, floor));
            let lit = window && speck(column, floor + row * 99.0) > 0.5;
            colour = if lit {
                shade(lamp, 0.6 + row * 0.2)
            } else {
                rgb(wall)
            };
        }
    }
    colour
}
