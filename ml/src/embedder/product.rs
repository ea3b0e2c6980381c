//! Every matrix product of the model.
//!
//! Products with weights run in 8-bit integers, with a scale per weight row and per token. A few
//! channels are far larger than the rest and would use up that range, so both sides are first
//! turned by the same Hadamard rotation: it spreads them out, and cancels in the product.

use std::{hint::black_box, sync::OnceLock};

use candle_core::{Device, Tensor};
use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::NdTensorView;

use super::{
    Error,
    kernels::{ROUNDER, dot, larger, reduce, vectorised, with_values},
    weights::Matrix,
};

/// Channels that are rotated together. Every width in the model is a multiple of it.
const BLOCK: usize = 256;
/// Outputs that are scaled together. Every layer has a multiple of it.
pub(super) const RUN: usize = 64;
/// The nearest channels that the rotation mixes; anything closer would not vectorise.
const FIRST_STRIDE: usize = 8;
/// The unnormalised rotation of both sides multiplies their product by this.
const ROTATION_GAIN: f32 = (BLOCK / FIRST_STRIDE) as f32;
/// The kernels take unsigned activations, so they are shifted by this.
const ZERO_POINT: i32 = 128;

/// Picks the best instructions for this processor when it is made.
type Kernel = GemmExecutor<u8, i8, i32>;

/// How to multiply by weights.
#[derive(Clone, Copy)]
pub(super) enum Arithmetic {
    /// Straight from the mapped weights: no set-up, but slow per token.
    Float,
    /// From weights that are packed on first use.
    Int8,
}

/// The product of two matrices of activations, as in attention.
pub(super) fn between_activations(
    left: NdTensorView<f32, 2>,
    right: NdTensorView<f32, 2>,
) -> Result<Vec<f32>, Error> {
    let (left, right) = (GemmInputA::Unpacked(left), GemmInputB::Unpacked(right));
    let mut product = vec![0.0; left.rows() * right.cols()];
    GemmExecutor::<f32>::new()
        .gemm(&mut product, left, right, GemmOptions::default())
        .map_err(|error| Error(error.to_string()))?;
    Ok(product)
}

/// A layer that multiplies each token by a weight matrix.
pub(super) struct Linear {
    weights: Matrix,
    packed: OnceLock<Packed>,
}

struct Packed {
    weights: Layout,
    scales: Vec<f32>,
    /// What the activations' zero point adds to each output.
    offsets: Vec<i32>,
}

enum Layout {
    General(PackedBMatrix<i8>),
    #[cfg(target_arch = "x86_64")]
    Vnni(super::vnni::Panels),
}

impl Layout {
    fn of(weights: &[i8], rows: usize, columns: usize) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(panels) = super::vnni::Panels::new(weights, columns) {
            return Self::Vnni(panels);
        }
        Self::General(
            Kernel::new().prepack_b(NdTensorView::from_data([rows, columns], weights).transposed()),
        )
    }
}

impl Linear {
    pub(super) fn new(weights: Matrix) -> Self {
        Self {
            weights,
            packed: OnceLock::new(),
        }
    }

    /// Maps `[tokens, inputs]` to `[tokens, outputs]`.
    pub(super) fn apply(&self, input: &Tensor, arithmetic: Arithmetic) -> Result<Tensor, Error> {
        let [output] = Self::apply_all([self], input, arithmetic)?;
        Ok(output)
    }

    /// Applies several layers to one input, which is quantised only once.
    pub(super) fn apply_all<const N: usize>(
        layers: [&Self; N],
        input: &Tensor,
        arithmetic: Arithmetic,
    ) -> Result<[Tensor; N], Error> {
        let (tokens, width) = input.dims2()?;
        if width % BLOCK != 0
            || layers
                .iter()
                .any(|layer| layer.weights.columns != width || layer.weights.rows % RUN != 0)
        {
            return Err(Error("the model's tensors have the wrong shape".into()));
        }
        let outputs = with_values(input, |values| match arithmetic {
            Arithmetic::Float => layers.map(|layer| layer.in_floats(values, tokens)),
            Arithmetic::Int8 => {
                let copy = |token: usize, row: &mut [f32]| {
                    row.copy_from_slice(&values[token * width..][..width])
                };
                let (bytes, scales) = quantise(tokens, width, 127.0, ZERO_POINT, copy);
                layers.map(|layer| layer.in_integers(&bytes, &scales))
            }
        })?;
        let outputs = outputs.into_iter().collect::<Result<Vec<_>, _>>()?;
        Ok(std::array::from_fn(|index| outputs[index].clone()))
    }

    fn in_floats(&self, input: &[f32], tokens: usize) -> Result<Tensor, Error> {
        let Matrix { rows, columns, .. } = self.weights;
        let mut output = vec![0.0; rows * tokens];
        output.par_chunks_mut(tokens).enumerate().for_each_init(
            || vec![0.0; columns],
            |weights, (row, output)| {
                vectorised(
                    #[inline(always)]
                    || {
                        self.weights.read_row(row, weights);
                        for (output, token) in output.iter_mut().zip(input.chunks(columns)) {
                            *output = dot(weights, token);
                        }
                    },
                )
            },
        );
        Ok(Tensor::from_vec(output, (rows, tokens), &Device::Cpu)?
            .t()?
            .contiguous()?)
    }

    fn in_integers(&self, input: &[u8], token_scales: &[f32]) -> Result<Tensor, Error> {
        let Matrix { rows, columns, .. } = self.weights;
        let tokens = token_scales.len();
        let packed = self.packed.get_or_init(|| self.pack());
        let mut output = vec![0.0; tokens * rows];
        let mut finish = |token: usize, first: usize, sums: &[i32; RUN]| {
            let token_scale = token_scales[token] / ROTATION_GAIN;
            let (offsets, scales) = (
                &packed.offsets[first..][..RUN],
                &packed.scales[first..][..RUN],
            );
            let mut values = [0.0; RUN];
            for at in 0..RUN {
                values[at] = (sums[at] - offsets[at]) as f32 * scales[at] * token_scale;
            }
            output[token * rows + first..][..RUN].copy_from_slice(&values);
        };
        match &packed.weights {
            #[cfg(target_arch = "x86_64")]
            Layout::Vnni(panels) => panels.multiply(input, finish),
            Layout::General(weights) => {
                let mut sums = vec![0; tokens * rows];
                let left = GemmInputA::Unpacked(NdTensorView::from_data([tokens, columns], input));
                Kernel::new()
                    .gemm(
                        &mut sums,
                        left,
                        GemmInputB::Packed(weights),
                        GemmOptions::default(),
                    )
                    .map_err(|error| Error(error.to_string()))?;
                for (sums, at) in sums.as_chunks().0.iter().zip((0..).step_by(RUN)) {
                    finish(at / rows, at % rows, sums);
                }
            }
        }
        Ok(Tensor::from_vec(output, (tokens, rows), &Device::Cpu)?)
    }

    /// Packs those of `layers` that have not been, on all cores.
    pub(super) fn prepare<'a>(layers: impl Iterator<Item = &'a Self>) {
        let unpacked: Vec<_> = layers
            .filter(|layer| layer.packed.get().is_none())
            .collect();
        unpacked.into_par_iter().for_each(|layer| {
            layer.packed.get_or_init(|| layer.pack());
        });
    }

    /// Uses one thread: a rayon thread that waited in here could take up work that needs the same layer.
    fn pack(&self) -> Packed {
        let Matrix { rows, columns, .. } = self.weights;
        // Without VNNI, pairs of products are added in 16 bits, which only 7-bit weights fit.
        let limit = if Kernel::new().may_saturate() {
            63.0
        } else {
            127.0
        };
        let (bytes, scales) = quantise(rows, columns, limit, 0, |row, out| {
            self.weights.read_row(row, out)
        });
        self.weights.release();
        let weights: &[i8] = bytemuck::cast_slice(&bytes);
        let offset =
            |row: &[i8]| ZERO_POINT * row.iter().map(|&weight| i32::from(weight)).sum::<i32>();
        Packed {
            offsets: weights.chunks(columns).map(offset).collect(),
            weights: Layout::of(weights, rows, columns),
            scales,
        }
    }
}

/// Rotates each row and rounds it into `zero ± limit`. Gives the bytes, and each row's scale.
fn quantise(
    rows: usize,
    width: usize,
    limit: f32,
    zero: i32,
    read_row: impl Fn(usize, &mut [f32]),
) -> (Vec<u8>, Vec<f32>) {
    let mut bytes = vec![0; rows * width];
    let row = &mut vec![0.0; width];
    let scales = bytes.chunks_mut(width).enumerate().map(|(index, bytes)| {
        read_row(index, row);
        vectorised(
            #[inline(always)]
            || {
                for block in row.as_chunks_mut().0 {
                    rotate(block);
                }
                let top = reduce(row, 1e-20, |top, value| larger(top, value.abs()));
                let (factor, shift) = (limit / top, ROUNDER + zero as f32);
                for (byte, value) in bytes.iter_mut().zip(row.iter()) {
                    *byte = (value * factor + shift).to_bits() as u8;
                }
                top / limit
            },
        )
    });
    let scales = scales.collect();
    (bytes, scales)
}

#[inline(always)]
fn rotate(block: &mut [f32; BLOCK]) {
    butterflies::<FIRST_STRIDE>(block);
    butterflies::<16>(block);
    butterflies::<32>(block);
    butterflies::<64>(block);
    butterflies::<128>(block);
}

#[inline(always)]
fn butterflies<const STRIDE: usize>(block: &mut [f32; BLOCK]) {
    for pair in block.as_chunks_mut::<STRIDE>().0.as_chunks_mut().0 {
        // Hides the outer loop from the compiler, which would vectorise it with slow gathers.
        let [low, high] = black_box(pair);
        for (low, high) in low.iter_mut().zip(high) {
            (*low, *high) = (*low + *high, *low - *high);
        }
    }
}
