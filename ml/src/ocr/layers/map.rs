//! What passes from layer to layer, and the layers that have no weights.

use std::{mem, ops::Range};

use tract_onnx::prelude::{TractError, TractResult};

use crate::kernels::{passes::vectorised, rows::Rows};

/// The pixels that a layer looks at for each of its own. Pairs are down, then across.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Window {
    pub(super) size: [usize; 2],
    pub(super) stride: [usize; 2],
    /// The padding above and to the left, and that below and to the right.
    pub(super) before: [usize; 2],
    pub(super) after: [usize; 2],
}

impl Window {
    pub(super) const PIXEL: Self = Self {
        size: [1; 2],
        stride: [1; 2],
        before: [0; 2],
        after: [0; 2],
    };

    pub(super) fn taps(&self) -> usize {
        self.size[0] * self.size[1]
    }

    pub(super) fn padded(&self, input: &Map) -> [usize; 2] {
        [0, 1].map(|axis| self.before[axis] + input.size[axis] + self.after[axis])
    }

    pub(super) fn output_size(&self, input: &Map) -> TractResult<[usize; 2]> {
        let padded = self.padded(input);
        let side =
            |axis: usize| Some(padded[axis].checked_sub(self.size[axis])? / self.stride[axis] + 1);
        side(0).zip(side(1)).map(Into::into).ok_or_else(misfit)
    }

    /// Along `axis`, the taps of output `at` that lie on `input`, and the pixel under the first.
    #[inline(always)]
    pub(super) fn reach(&self, input: &Map, axis: usize, at: usize) -> (Range<usize>, usize) {
        let (start, before) = (at * self.stride[axis], self.before[axis]);
        let end = self.size[axis].min(before + input.size[axis] - start);
        (
            before.saturating_sub(start)..end,
            start.saturating_sub(before),
        )
    }
}

pub(super) fn misfit() -> TractError {
    TractError::msg("its layers do not fit each other")
}

/// A row of channels for each pixel.
pub(super) struct Map {
    pub(super) size: [usize; 2],
    pub(super) pixels: Rows,
}

impl Map {
    /// A map of stale values, in the `spare` memory that fits it best.
    pub(super) fn new(size: [usize; 2], channels: usize, spare: &mut Vec<Rows>) -> Self {
        let needed = size[0] * size[1] * channels;
        let misfit = |&at: &usize| {
            (
                spare[at].capacity() < needed,
                spare[at].capacity().abs_diff(needed),
            )
        };
        let best = (0..spare.len()).min_by_key(misfit);
        let mut pixels = best.map(|at| spare.swap_remove(at)).unwrap_or_default();
        pixels.reshape(size[0] * size[1], channels);
        Self { size, pixels }
    }

    pub(super) fn give_up(&mut self, spare: &mut Vec<Rows>) {
        spare.extend(Some(mem::take(&mut self.pixels)).filter(|rows| rows.capacity() > 0));
    }

    pub(super) fn of_planes(size: [usize; 2], planes: &[f32], spare: &mut Vec<Rows>) -> Self {
        let count = size[0] * size[1];
        let mut map = Self::new(size, planes.len() / count, spare);
        for (channel, plane) in planes.chunks(count).enumerate() {
            for (pixel, &value) in map.pixels.iter_mut().zip(plane) {
                pixel[channel] = value;
            }
        }
        map
    }

    pub(super) fn to_planes(&self) -> Vec<f32> {
        let mut planes = Vec::with_capacity(self.pixels.values().len());
        for channel in 0..self.channels() {
            planes.extend(self.pixels.iter().map(|pixel| pixel[channel]));
        }
        planes
    }

    pub(super) fn channels(&self) -> usize {
        self.pixels.width()
    }

    /// Folds the pixels of each window with `join`. Padding is left out.
    pub(super) fn pool(
        &self,
        window: &Window,
        start: f32,
        join: impl Fn(f32, f32) -> f32,
        spare: &mut Vec<Rows>,
    ) -> TractResult<Self> {
        let (size, channels) = (window.output_size(self)?, self.channels());
        let mut output = Self::new(size, channels, spare);
        vectorised(
            #[inline(always)]
            || {
                for (y, line) in output
                    .pixels
                    .values_mut()
                    .chunks_mut(size[1] * channels)
                    .enumerate()
                {
                    line.fill(start);
                    let (rows, top) = window.reach(self, 0, y);
                    for row in top..top + rows.len() {
                        let pixels = &self.pixels.values()[row * self.size[1] * channels..];
                        for (x, pixel) in line.chunks_exact_mut(channels).enumerate() {
                            let (columns, left) = window.reach(self, 1, x);
                            for column in left..left + columns.len() {
                                join_into(pixel, &pixels[column * channels..], &join);
                            }
                        }
                    }
                }
            },
        );
        Ok(output)
    }

    pub(super) fn mean(&self, spare: &mut Vec<Rows>) -> Self {
        let mut output = Self::new([1, 1], self.channels(), spare);
        let (sums, share) = (
            output.pixels.values_mut(),
            (self.pixels.count() as f32).recip(),
        );
        sums.fill(0.0);
        vectorised(
            #[inline(always)]
            || {
                for pixel in self.pixels.iter() {
                    join_into(sums, pixel, |sum, value| sum + share * value);
                }
            },
        );
        output
    }

    /// Joins it with a map of its own size, or with one pixel that stands for all.
    pub(super) fn combine(
        &self,
        other: &Self,
        join: impl Fn(f32, f32) -> f32,
        spare: &mut Vec<Rows>,
    ) -> TractResult<Self> {
        if other.size != self.size && other.size != [1, 1] {
            return Err(misfit());
        }
        let mut output = Self::new(self.size, self.channels(), spare);
        let (own, others) = (self.pixels.values(), other.pixels.values());
        vectorised(
            #[inline(always)]
            || {
                let runs = output.pixels.values_mut().chunks_exact_mut(others.len());
                for (run, own) in runs.zip(own.chunks_exact(others.len())) {
                    for ((value, &own), &other) in run.iter_mut().zip(own).zip(others) {
                        *value = join(own, other);
                    }
                }
            },
        );
        Ok(output)
    }

    pub(super) fn concatenate(maps: &[&Self], spare: &mut Vec<Rows>) -> TractResult<Self> {
        if maps.iter().any(|map| map.size != maps[0].size) {
            return Err(misfit());
        }
        let channels = maps.iter().map(|map| map.channels()).sum();
        let (mut output, mut first) = (Self::new(maps[0].size, channels, spare), 0);
        for map in maps {
            for (pixel, part) in output.pixels.iter_mut().zip(map.pixels.iter()) {
                pixel[first..][..part.len()].copy_from_slice(part);
            }
            first += map.channels();
        }
        Ok(output)
    }

    /// Makes a square of each pixel. `part` says which run of `channels` each place in the square gets.
    pub(super) fn enlarge(
        &self,
        times: usize,
        channels: usize,
        part: impl Fn(usize, usize) -> usize,
        spare: &mut Vec<Rows>,
    ) -> Self {
        let mut output = Self::new(self.size.map(|side| side * times), channels, spare);
        let lines = output
            .pixels
            .values_mut()
            .chunks_mut(self.size[1] * times * channels);
        for (y, line) in lines.enumerate() {
            let sources = self.pixels.iter().skip(y / times * self.size[1]);
            for (pixels, source) in line.chunks_exact_mut(times * channels).zip(sources) {
                for (x, pixel) in pixels.chunks_exact_mut(channels).enumerate() {
                    pixel.copy_from_slice(&source[part(y % times, x) * channels..][..channels]);
                }
            }
        }
        output
    }
}

/// In runs of 8, since the compiler's own loops are made for more channels than some layers have.
#[inline(always)]
fn join_into(values: &mut [f32], others: &[f32], join: impl Fn(f32, f32) -> f32) {
    let (others, other_rest) = others[..values.len()].as_chunks::<8>();
    let (runs, rest) = values.as_chunks_mut::<8>();
    for (run, &others) in runs.iter_mut().zip(others) {
        let run = std::hint::black_box(run);
        let mut joined = *run;
        for (value, other) in joined.iter_mut().zip(others) {
            *value = join(*value, other);
        }
        *run = joined;
    }
    for (value, &other) in rest.iter_mut().zip(other_rest) {
        *value = join(*value, other);
    }
}
