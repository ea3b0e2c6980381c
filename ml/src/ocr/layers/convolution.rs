//! Convolutions, each with the bias and the activation that follow it.

use tract_onnx::prelude::TractResult;

use super::map::{Map, Window};
use crate::kernels::{
    KernelSet,
    packed::Packed,
    panels::{Panels, RUN},
    passes::{gelu, logistic, peak, round, vectorised},
    quantise::{Quantised, Side},
    rows::Rows,
};

/// Pixels that are multiplied at a time: few enough to stay in the cache.
const BATCH: usize = 48;
/// With fewer channels, rounding each pixel to 8 bits costs more than it saves.
const LEAST_FOR_BYTES: usize = 96;
/// In 16 bits: a map's largest value, and the most that one output's weights add up to in
/// magnitude. With room for the roundings, their product stays below 2^31.
const PEAK: f32 = 8191.0;
const MASS: f32 = 250_000.0;
/// The channels that a depthwise layer keeps in registers.
const LANES: usize = 48;

#[derive(Clone, Copy)]
pub(super) enum Activation {
    None,
    Relu,
    Gelu,
    Logistic,
    /// A line of this slope and offset, held between 0 and 1.
    Ramp(f32, f32),
}

/// A convolution as a network describes it.
pub(super) struct Convolution {
    pub(super) window: Window,
    /// By output, tap and input.
    pub(super) weights: Vec<f32>,
    pub(super) bias: Vec<f32>,
    pub(super) activation: Activation,
}

/// The bias and the activation.
struct Ending {
    outputs: usize,
    /// For as many pixels as make a long loop.
    bias: Vec<f32>,
    activation: Activation,
}

impl Ending {
    fn of(layer: &Convolution) -> Self {
        let outputs = layer.bias.len();
        let bias = layer.bias.repeat(if outputs < 192 { 8 } else { 1 });
        Self {
            outputs,
            bias,
            activation: layer.activation,
        }
    }

    fn apply(&self, pixels: &mut [f32]) {
        match self.activation {
            Activation::None => self.apply_with(pixels, |x| x),
            Activation::Relu => self.apply_with(pixels, |x| if x > 0.0 { x } else { 0.0 }),
            Activation::Gelu => self.apply_with(pixels, gelu),
            Activation::Logistic => self.apply_with(pixels, logistic),
            Activation::Ramp(slope, offset) => {
                self.apply_with(pixels, |x| (slope * x + offset).clamp(0.0, 1.0))
            }
        }
    }

    fn apply_with(&self, pixels: &mut [f32], activate: impl Fn(f32) -> f32) {
        vectorised(
            #[inline(always)]
            || {
                for run in pixels.chunks_mut(self.bias.len()) {
                    for (value, bias) in run.iter_mut().zip(&self.bias) {
                        *value = activate(*value + bias);
                    }
                }
            },
        );
    }
}

/// Each output channel is made from all input channels.
pub(super) struct Dense {
    set: KernelSet,
    window: Window,
    weights: Weights,
    ending: Ending,
}

enum Weights {
    Bytes(Packed),
    /// With a scale for each output.
    Words(Panels, Vec<f32>),
}

impl Dense {
    /// A layer that `is_global` speaks for a whole picture, where its errors would not even out.
    pub(super) fn new(set: KernelSet, layer: &Convolution, is_global: bool) -> Option<Self> {
        let outputs = layer.bias.len();
        let inputs = layer.weights.len() / outputs;
        let suits_bytes = layer.window == Window::PIXEL
            && inputs >= LEAST_FOR_BYTES
            && inputs.is_multiple_of(8)
            && outputs.is_multiple_of(RUN);
        let weights = if suits_bytes && !is_global {
            Weights::Bytes(Packed::new(set, [outputs, inputs], 1.0, |output, row| {
                row.copy_from_slice(&layer.weights[output * inputs..][..inputs]);
            }))
        } else {
            let length = inputs.next_multiple_of(2);
            let (mut words, mut scales) = (vec![0; outputs * length], Vec::new());
            for (row, words) in layer.weights.chunks(inputs).zip(words.chunks_mut(length)) {
                let mass: f32 = row.iter().map(|weight| weight.abs()).sum();
                let factor = (MASS / mass).min(f32::from(i16::MAX) / peak(row));
                round(row, factor, words);
                scales.push(factor.recip());
            }
            scales.resize(outputs.next_multiple_of(RUN), 0.0);
            Weights::Words(Panels::of_rows(set, &words, length)?, scales)
        };
        Some(Self {
            set,
            window: layer.window,
            weights,
            ending: Ending::of(layer),
        })
    }

    pub(super) fn apply(&self, input: &Map, spare: &mut Vec<Rows>) -> TractResult<Map> {
        let mut output = Map::new(self.window.output_size(input)?, self.ending.outputs, spare);
        match &self.weights {
            Weights::Bytes(packed) => self.in_bytes(packed, input, &mut output)?,
            Weights::Words(panels, scales) => {
                let [height, width] = self.window.padded(input);
                let mut memory = Map::new([height, width.div_ceil(2)], input.channels(), spare);
                let words = bytemuck::cast_slice_mut(memory.pixels.values_mut());
                let scale = self.round_with_padding(input, words);
                let scales = Vec::from_iter(scales.iter().map(|own| own * scale));
                self.in_words(panels, &scales, input, words, &mut output);
                memory.give_up(spare);
            }
        }
        Ok(output)
    }

    fn in_bytes(&self, packed: &Packed, input: &Map, output: &mut Map) -> TractResult<()> {
        let (channels, mut rounded) = (input.channels(), Quantised::default());
        let batches = output
            .pixels
            .values_mut()
            .chunks_mut(BATCH * self.ending.outputs);
        for (output, pixels) in batches.zip(input.pixels.values().chunks(BATCH * channels)) {
            rounded.fill(
                self.set,
                Side::Inputs,
                [pixels.len() / channels, channels],
                |at, row| {
                    row.copy_from_slice(&pixels[at * channels..][..channels]);
                },
            );
            packed.multiply(&rounded, output, |_, product| product)?;
            self.ending.apply(output);
        }
        Ok(())
    }

    /// Gives the scale of the `words`.
    fn round_with_padding(&self, input: &Map, words: &mut [i16]) -> f32 {
        let (channels, [above, left]) = (input.channels(), self.window.before);
        let (line, padded) = (
            input.size[1] * channels,
            self.window.padded(input)[1] * channels,
        );
        words.fill(0);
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
                    round(values, PEAK / top, &mut words[left * channels..]);
                }
                top / PEAK
            },
        )
    }

    fn in_words(
        &self,
        panels: &Panels,
        scales: &[f32],
        input: &Map,
        words: &[i16],
        output: &mut Map,
    ) {
        let (Window { size, stride, .. }, channels) = (self.window, input.channels());
        let (line, run) = (self.window.padded(input)[1] * channels, size[1] * channels);
        let (length, outputs, across) = (
            (size[0] * run).next_multiple_of(2),
            self.ending.outputs,
            output.size[1],
        );
        let mut windows = vec![0; BATCH * length];
        // Whole runs are written, and the last of a pixel may go on beyond its channels.
        let width = scales.len();
        let mut products = vec![0.0; BATCH * width];
        for (batch, output) in output
            .pixels
            .values_mut()
            .chunks_mut(BATCH * outputs)
            .enumerate()
        {
            let windows = &mut windows[..output.len() / outputs * length];
            for (pixel, window) in (batch * BATCH..).zip(windows.chunks_exact_mut(length)) {
                let corner =
                    pixel / across * stride[0] * line + pixel % across * stride[1] * channels;
                for row in 0..size[0] {
                    window[row * run..][..run]
                        .copy_from_slice(&words[corner + row * line..][..run]);
                }
            }
            panels.multiply::<i16>(
                windows,
                #[inline(always)]
                |pixel, first, sums| {
                    let (scales, mut values) = (&scales[first..][..RUN], [0.0; RUN]);
                    for at in 0..RUN {
                        values[at] = sums[at] as f32 * scales[at];
                    }
                    products[pixel * width + first..][..RUN].copy_from_slice(&values);
                },
            );
            for (pixel, products) in output
                .chunks_exact_mut(outputs)
                .zip(products.chunks_exact(width))
            {
                pixel.copy_from_slice(&products[..outputs]);
            }
            self.ending.apply(output);
        }
    }
}

/// Each channel is made from itself alone.
pub(super) struct Depthwise {
    window: Window,
    /// By run of channels, then by tap.
    weights: Vec<[f32; LANES]>,
    ending: Ending,
}

impl Depthwise {
    pub(super) fn new(layer: &Convolution) -> Option<Self> {
        let taps = layer.window.taps();
        let by_tap = |run: &[f32]| {
            Vec::from_iter((0..taps).map(|tap| std::array::from_fn(|lane| run[lane * taps + tap])))
        };
        layer.bias.len().is_multiple_of(LANES).then(|| Self {
            window: layer.window,
            weights: layer
                .weights
                .chunks(LANES * taps)
                .flat_map(by_tap)
                .collect(),
            ending: Ending::of(layer),
        })
    }

    pub(super) fn apply(&self, input: &Map, spare: &mut Vec<Rows>) -> TractResult<Map> {
        let (window, size) = (&self.window, self.window.output_size(input)?);
        let mut output = Map::new(size, input.channels(), spare);
        let (runs, pixels) = (
            input.channels() / LANES,
            input.pixels.values().as_chunks::<LANES>().0,
        );
        for (y, line) in output
            .pixels
            .values_mut()
            .chunks_mut(size[1] * input.channels())
            .enumerate()
        {
            let (rows, top) = window.reach(input, 0, y);
            vectorised(
                #[inline(always)]
                || {
                    for (x, pixel) in line
                        .as_chunks_mut::<LANES>()
                        .0
                        .chunks_exact_mut(runs)
                        .enumerate()
                    {
                        let (columns, left) = window.reach(input, 1, x);
                        for (run, output) in pixel.iter_mut().enumerate() {
                            let mut sums = [0.0f32; LANES];
                            for (row, tap) in (top..).zip(rows.clone()) {
                                let weights = &self.weights
                                    [run * window.taps() + tap * window.size[1]..][columns.clone()];
                                let mut at = (row * input.size[1] + left) * runs + run;
                                for weights in weights {
                                    let values = &pixels[at];
                                    for lane in 0..LANES {
                                        sums[lane] =
                                            values[lane].mul_add(weights[lane], sums[lane]);
                                    }
                                    at += runs;
                                }
                            }
                            *output = sums;
                        }
                    }
                },
            );
            self.ending.apply(line);
        }
        Ok(output)
    }
}
