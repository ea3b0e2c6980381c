//! Convolutions, each with the bias and the activation that follow it.

use tract_onnx::prelude::TractResult;

use super::{
    map::{Map, Window},
    products::{InBytes, InWords},
};
use crate::kernels::{
    KernelSet,
    passes::{logistic, vectorised},
    rows::Rows,
};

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

impl Activation {
    /// Adds `bias` to each pixel, and activates it.
    fn apply(self, bias: &[f32], pixels: &mut [f32]) {
        match self {
            Self::None => finish(bias, pixels, |x| x),
            Self::Relu => finish(bias, pixels, |x| if x > 0.0 { x } else { 0.0 }),
            Self::Gelu => finish(bias, pixels, gelu),
            Self::Logistic => finish(bias, pixels, logistic),
            Self::Ramp(slope, offset) => {
                finish(bias, pixels, |x| (slope * x + offset).clamp(0.0, 1.0))
            }
        }
    }
}

/// `x` times the normal distribution's share below `x`, by a polynomial that was fitted between -4 and 4.
#[inline(always)]
fn gelu(x: f32) -> f32 {
    const FACTORS: [f32; 8] = [
        -4.913_88e-10,
        5.396_419_7e-8,
        -2.399_669_3e-6,
        5.861_229_5e-5,
        -8.918_292e-4,
        9.075_646e-3,
        -6.513_157e-2,
        3.982_292e-1,
    ];
    let near = x.clamp(-4.0, 4.0);
    let mut sum = FACTORS[0];
    for &factor in &FACTORS[1..] {
        sum = sum.mul_add(near * near, factor);
    }
    x * sum.mul_add(near, 0.5)
}

fn finish(bias: &[f32], pixels: &mut [f32], activate: impl Fn(f32) -> f32) {
    vectorised(
        #[inline(always)]
        || {
            for run in pixels.chunks_mut(bias.len()) {
                for (value, bias) in run.iter_mut().zip(bias) {
                    *value = activate(*value + bias);
                }
            }
        },
    );
}

/// The bias of as many pixels as make a long loop.
fn repeated(bias: &[f32]) -> Vec<f32> {
    bias.repeat(if bias.len() < 192 { 8 } else { 1 })
}

/// Each output channel is made from all input channels.
pub(super) struct Dense {
    words: InWords,
    bytes: Option<InBytes>,
    bias: Vec<f32>,
    activation: Activation,
}

impl Dense {
    /// A layer that `is_delicate` keeps to 16 bits, since its errors would not even out.
    pub(super) fn new(set: KernelSet, layer: &Convolution, is_delicate: bool) -> Option<Self> {
        let shape = [layer.bias.len(), layer.weights.len() / layer.bias.len()];
        let suits_bytes = layer.window == Window::PIXEL && !is_delicate;
        Some(Self {
            words: InWords::new(set, layer.window, shape, &layer.weights)?,
            bytes: suits_bytes
                .then(|| InBytes::new(set, shape, &layer.weights))
                .flatten(),
            bias: layer.bias.clone(),
            activation: layer.activation,
        })
    }

    pub(super) fn apply(&self, input: &Map, spare: &mut Vec<Rows>) -> TractResult<Map> {
        let Some(bytes) = &self.bytes else {
            let bias = repeated(&self.bias);
            return self
                .words
                .multiply(input, spare, |pixels| self.activation.apply(&bias, pixels));
        };
        // A channel is mostly its mean, which would multiply the errors of 8 bits. So that takes 16.
        let mut mean = input.mean(spare);
        let mut bias = self.words.multiply(&mean, spare, |pixel| {
            Activation::None.apply(&self.bias, pixel)
        })?;
        let biases = repeated(bias.pixels.values());
        let output = bytes.multiply(input, mean.pixels.values(), spare, |pixels| {
            self.activation.apply(&biases, pixels)
        });
        mean.give_up(spare);
        bias.give_up(spare);
        output
    }
}

/// Each channel is made from itself alone.
pub(super) struct Depthwise {
    window: Window,
    /// By run of channels, then by tap.
    weights: Vec<[f32; LANES]>,
    bias: Vec<f32>,
    activation: Activation,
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
            bias: repeated(&layer.bias),
            activation: layer.activation,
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
            self.activation.apply(&self.bias, line);
        }
        Ok(output)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn gelu_is_close_to_the_exact_one() {
        for (x, share) in [
            (0.0, 0.5),
            (0.5, 0.691_462),
            (1.0, 0.841_345),
            (2.0, 0.977_25),
            (3.0, 0.998_65),
            (9.0, 1.0),
        ] {
            for (x, share) in [(x, share), (-x, 1.0 - share)] {
                assert!((super::gelu(x) - x * share).abs() < 3e-4, "{x}");
            }
        }
    }
}
