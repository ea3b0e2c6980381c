//! Products with the model's weights, in 8-bit integers or in floats.

use std::sync::OnceLock;

use candle_core::Tensor;
use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::NdTensorView;

#[cfg(target_arch = "x86_64")]
use super::vnni::Panels;
use super::{
    Error,
    kernels::{dot, gelu, vectorised},
    quantise::{BLOCK, Quantised, ROTATION_GAIN},
    rows::Rows,
    weights::Matrix,
};

/// Outputs that are scaled together. Every layer has a multiple of it.
pub(super) const RUN: usize = 64;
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

/// Tokens that are ready to be multiplied, by any number of layers.
pub(super) enum Operand {
    Float(Rows),
    Int8(Quantised),
}

impl Operand {
    pub(super) fn new(arithmetic: Arithmetic) -> Self {
        match arithmetic {
            Arithmetic::Float => Self::Float(Rows::default()),
            Arithmetic::Int8 => Self::Int8(Quantised::default()),
        }
    }

    pub(super) fn set(&mut self, rows: &Rows) -> &Self {
        self.set_with(rows, |_| {})
    }

    /// Takes `rows`, each as `change` leaves it.
    pub(super) fn set_with(&mut self, rows: &Rows, change: impl Fn(&mut [f32])) -> &Self {
        let (count, width) = (rows.count(), rows.width());
        match self {
            Self::Float(own) => {
                own.reshape(count, width).copy_from_slice(rows.values());
                own.iter_mut().for_each(change);
            }
            Self::Int8(own) => own.fill([count, width], ZERO_POINT, 127.0, |token, row| {
                row.copy_from_slice(&rows.values()[token * width..][..width]);
                change(row);
            }),
        }
        self
    }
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
    Vnni(Panels),
}

impl Layout {
    fn of(weights: &[i8], columns: usize) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(panels) = Panels::of_rows(bytemuck::cast_slice(weights), columns) {
            return Self::Vnni(panels);
        }
        let weights = NdTensorView::from_data([weights.len() / columns, columns], weights);
        Self::General(Kernel::new().prepack_b(weights.transposed()))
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
    pub(super) fn apply(&self, input: &Operand, output: &mut Rows) -> Result<(), Error> {
        self.merge(
            input,
            output,
            #[inline(always)]
            |_, product| product,
        )
    }

    /// As [`Self::apply`], for a layer that sees too few tokens to be worth packing.
    pub(super) fn in_one_go(&self, input: &Tensor) -> Result<Rows, Error> {
        let mut output = Rows::default();
        self.apply(&Operand::Float(Rows::of(input)?), &mut output)?;
        Ok(output)
    }

    /// Multiplies `values` by the GELU of this layer's output.
    pub(super) fn gate(&self, input: &Operand, values: &mut Rows) -> Result<(), Error> {
        self.merge(
            input,
            values,
            #[inline(always)]
            |value, product| value * gelu(product),
        )
    }

    /// Replaces each value of `output` by what `join` makes of it and the product.
    fn merge(
        &self,
        input: &Operand,
        output: &mut Rows,
        join: impl Fn(f32, f32) -> f32,
    ) -> Result<(), Error> {
        let Matrix { rows, columns, .. } = self.weights;
        let (tokens, width) = match input {
            Operand::Float(input) => (input.count(), input.width()),
            Operand::Int8(input) => (input.scales.len(), input.width()),
        };
        if width != columns || columns % BLOCK != 0 || rows % RUN != 0 {
            return Err(Error("the model's tensors have the wrong shape".into()));
        }
        let output = output.reshape(tokens, rows);
        match input {
            Operand::Int8(input) => return self.in_integers(input, output, join),
            Operand::Float(input) => {
                let products = self.in_floats(input);
                for (token, output) in output.chunks_mut(rows).enumerate() {
                    for (value, products) in output.iter_mut().zip(products.chunks(tokens)) {
                        *value = join(*value, products[token]);
                    }
                }
            }
        }
        Ok(())
    }

    /// Gives `[outputs, tokens]`, so that each row of weights is read once.
    fn in_floats(&self, input: &Rows) -> Vec<f32> {
        let mut output = vec![0.0; self.weights.rows * input.count()];
        output
            .par_chunks_mut(input.count())
            .enumerate()
            .for_each_init(
                || vec![0.0; input.width()],
                |weights, (row, output)| {
                    vectorised(
                        #[inline(always)]
                        || {
                            self.weights.read_row(row, weights);
                            for (output, token) in output.iter_mut().zip(input.iter()) {
                                *output = dot(weights, token);
                            }
                        },
                    )
                },
            );
        output
    }

    fn in_integers(
        &self,
        input: &Quantised,
        output: &mut [f32],
        join: impl Fn(f32, f32) -> f32,
    ) -> Result<(), Error> {
        let rows = self.weights.rows;
        let packed = self.packed.get_or_init(|| self.pack());
        match &packed.weights {
            #[cfg(target_arch = "x86_64")]
            Layout::Vnni(panels) => panels.multiply::<u8>(
                input.bytes(),
                #[inline(always)]
                |token, first, sums| {
                    packed.finish(
                        first,
                        sums,
                        input.scales[token],
                        &mut output[token * rows..],
                        &join,
                    )
                },
            ),
            Layout::General(weights) => {
                let mut sums = vec![0; output.len()];
                let left =
                    NdTensorView::from_data([input.scales.len(), input.width()], input.bytes());
                Kernel::new().gemm(
                    &mut sums,
                    GemmInputA::Unpacked(left),
                    GemmInputB::Packed(weights),
                    GemmOptions::default(),
                )?;
                vectorised(
                    #[inline(always)]
                    || {
                        for ((sums, output), &scale) in sums
                            .chunks(rows)
                            .zip(output.chunks_mut(rows))
                            .zip(&input.scales)
                        {
                            for (run, sums) in sums.as_chunks().0.iter().enumerate() {
                                packed.finish(run * RUN, sums, scale, output, &join);
                            }
                        }
                    },
                );
            }
        }
        Ok(())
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
        let mut rounded = Quantised::default();
        rounded.fill([rows, columns], 0, limit, |row, out| {
            self.weights.read_row(row, out)
        });
        self.weights.release();
        let weights: &[i8] = bytemuck::cast_slice(rounded.bytes());
        let offset =
            |row: &[i8]| ZERO_POINT * row.iter().map(|&weight| i32::from(weight)).sum::<i32>();
        Packed {
            offsets: weights.chunks(columns).map(offset).collect(),
            weights: Layout::of(weights, columns),
            scales: rounded
                .scales
                .iter()
                .map(|scale| scale / ROTATION_GAIN)
                .collect(),
        }
    }
}

impl Packed {
    /// Scales one token's sums for the outputs from `first` on, and joins them into its `row`.
    #[inline(always)]
    fn finish(
        &self,
        first: usize,
        sums: &[i32; RUN],
        token_scale: f32,
        row: &mut [f32],
        join: impl Fn(f32, f32) -> f32,
    ) {
        let (offsets, scales) = (&self.offsets[first..][..RUN], &self.scales[first..][..RUN]);
        let (output, mut values) = (&mut row[first..][..RUN], [0.0; RUN]);
        // Written apart from the loads, which the compiler would have to fear it overlaps.
        for at in 0..RUN {
            values[at] = join(
                output[at],
                (sums[at] - offsets[at]) as f32 * scales[at] * token_scale,
            );
        }
        output.copy_from_slice(&values);
    }
}
