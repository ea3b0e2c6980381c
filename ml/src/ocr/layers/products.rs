//! Multiplies each window of a map by a layer's weights, in 16 bits or in 8.

use tract_onnx::prelude::TractResult;

use super::map::{Map, Window};
use crate::kernels::{
    KernelSet,
    packed::Packed,
    panels::{Panels, RUN},
    passes::{peak, round, vectorised},
    quantise::{Quantised, ROTATED, Side, rotate},
    rows::Rows,
};

/// Pixels that are multiplied at a time: few enough to stay in the cache.
const BATCH: usize = 48;

pub(super) struct InWords {
    window: Window,
    panels: Panels,
    outputs: usize,
    /// For each output, up to the end of its run.
    scales: Vec<f32>,
}

impl InWords {
    /// A map's largest value, and the most that one output's weights add up to in magnitude.
    /// With room for the roundings, their product stays below 2^31.
    const PEAK: f32 = 8191.0;
    const MASS: f32 = 250_000.0;

    pub(super) fn new(
        set: KernelSet,
        window: Window,
        [outputs, inputs]: [usize; 2],
        weights: &[f32],
    ) -> Option<Self> {
        let length = inputs.next_multiple_of(2);
        let (mut words, mut scales) = (vec![0; outputs * length], Vec::new());
        for (row, words) in weights.chunks(inputs).zip(words.chunks_mut(length)) {
            let mass: f32 = row.iter().map(|weight| weight.abs()).sum();
            let factor = (Self::MASS / mass).min(f32::from(i16::MAX) / peak(row));
            round(row, factor, words);
            scales.push(factor.recip());
        }
        scales.resize(outputs.next_multiple_of(RUN), 0.0);
        Some(Self {
            window,
            panels: Panels::of_rows(set, &words, length)?,
            outputs,
            scales,
        })
    }

    /// `finish` gets each batch of pixels while it is in the cache.
    pub(super) fn multiply(
        &self,
        input: &Map,
        spare: &mut Vec<Rows>,
        finish: impl Fn(&mut [f32]),
    ) -> TractResult<Map> {
        let (Window { size, stride, .. }, channels) = (self.window, input.channels());
        let mut output = Map::new(self.window.output_size(input)?, self.outputs, spare);
        let [height, width] = self.window.padded(input);
        let mut memory = Map::new([height, width.div_ceil(2)], channels, spare);
        let words = bytemuck::cast_slice_mut(memory.pixels.values_mut());
        let scale = self.round_with_padding(input, words);

        let (line, run, across) = (width * channels, size[1] * channels, output.size[1]);
        let length = (size[0] * run).next_multiple_of(2);
        let mut windows = vec![0; BATCH.min(output.pixels.count()) * length];
        for (batch, output) in output
            .pixels
            .values_mut()
            .chunks_mut(BATCH * self.outputs)
            .enumerate()
        {
            let windows = &mut windows[..output.len() / self.outputs * length];
            for (pixel, window) in (batch * BATCH..).zip(windows.chunks_exact_mut(length)) {
                let corner =
                    pixel / across * stride[0] * line + pixel % across * stride[1] * channels;
                for row in 0..size[0] {
                    window[row * run..][..run]
                        .copy_from_slice(&words[corner + row * line..][..run]);
                }
            }
            self.panels.multiply::<i16>(
                windows,
                #[inline(always)]
                |pixel, first, sums| {
                    let (scales, mut values) = (&self.scales[first..][..RUN], [0.0; RUN]);
                    for at in 0..RUN {
                        values[at] = sums[at] as f32 * scales[at] * scale;
                    }
                    let output = &mut output[pixel * self.outputs + first..];
                    match self.outputs - first {
                        RUN.. => output[..RUN].copy_from_slice(&values),
                        rest => output[..rest].copy_from_slice(&values[..rest]),
                    }
                },
            );
            finish(output);
        }
        memory.give_up(spare);
        Ok(output)
    }

    /// Gives the scale of the `words`.
    fn round_with_padding(&self, input: &Map, words: &mut [i16]) -> f32 {
        let (channels, [above, left]) = (input.channels(), self.window.before);
        let (line, padded) = (
            input.size[1] * channels,
            self.window.padded(input)[1] * channels,
        );
        if self.window.padded(input) != input.size {
            words.fill(0);
        }
        vectorised(
            #[inline(always)]
            || {
                let top = peak(input.pixels.values());
                for (values, words) in input
                    .pixels
                    .values()
                    .chunks(line)
                    .zip(words.chunks_mut(padded).skip(above))
                {
                    round(values, Self::PEAK / top, &mut words[left * channels..]);
                }
                top / Self::PEAK
            },
        )
    }
}

/// For a window of one pixel.
pub(super) struct InBytes {
    set: KernelSet,
    packed: Packed,
    outputs: usize,
}

impl InBytes {
    /// With fewer channels, rounding each pixel costs more than it saves.
    const LEAST_INPUTS: usize = 96;

    pub(super) fn new(
        set: KernelSet,
        [outputs, inputs]: [usize; 2],
        weights: &[f32],
    ) -> Option<Self> {
        let fits = set != KernelSet::General
            && inputs >= Self::LEAST_INPUTS
            && inputs.is_multiple_of(ROTATED)
            && outputs.is_multiple_of(RUN);
        let zeros = vec![0.0; inputs];
        let read_row =
            |output, row: &mut [f32]| rotate(set, &weights[output * inputs..], &zeros, row);
        fits.then(|| Self {
            set,
            packed: Packed::new(set, [outputs, inputs], ROTATED as f32, read_row),
            outputs,
        })
    }

    /// Multiplies each pixel's difference from `mean`. `finish` gets each batch while it is in the cache.
    pub(super) fn multiply(
        &self,
        input: &Map,
        mean: &[f32],
        spare: &mut Vec<Rows>,
        finish: impl Fn(&mut [f32]),
    ) -> TractResult<Map> {
        let (channels, mut rounded) = (input.channels(), Quantised::default());
        let mut output = Map::new(input.size, self.outputs, spare);
        let batches = output.pixels.values_mut().chunks_mut(BATCH * self.outputs);
        for (output, pixels) in batches.zip(input.pixels.values().chunks(BATCH * channels)) {
            rounded.fill(
                self.set,
                Side::Inputs,
                [pixels.len() / channels, channels],
                #[inline(always)]
                |at, row| rotate(self.set, &pixels[at * channels..], mean, row),
            );
            self.packed
                .multiply(&rounded, output, |_, product| product)?;
            finish(output);
        }
        Ok(output)
    }
}
