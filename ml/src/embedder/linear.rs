//! Products with the model's weights, in 8-bit integers or in floats.

use std::sync::OnceLock;

use candle_core::Tensor;
use rayon::prelude::*;

use super::{
    Error,
    rotation::{self, BLOCK, rotate},
    weights::Matrix,
};
use crate::kernels::{
    KernelSet,
    packed::Packed,
    panels::RUN,
    passes::{dot, gelu, vectorised},
    quantise::{Quantised, Side},
    rows::Rows,
};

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
            Self::Int8(own) => own.fill(
                KernelSet::in_use(),
                Side::Inputs,
                [count, width],
                |token, row| {
                    row.copy_from_slice(&rows.values()[token * width..][..width]);
                    change(row);
                    rotate(row);
                },
            ),
        }
        self
    }
}

/// A layer that multiplies each token by a weight matrix.
pub(super) struct Linear {
    weights: Matrix,
    packed: OnceLock<Packed>,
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
            Operand::Int8(input) => self
                .packed
                .get_or_init(|| self.pack())
                .multiply(input, output, join)?,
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
        let packed = Packed::new(
            KernelSet::in_use(),
            [rows, columns],
            rotation::GAIN,
            |row, out| {
                self.weights.read_row(row, out);
                rotate(out);
            },
        );
        self.weights.release();
        packed
    }
}
