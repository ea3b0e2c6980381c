//! Products that need more than 8 bits: attention's, and the one with a picture's pixels.
//!
//! On dz's own tiles they run in 16-bit integers, which is twice as fast as floats.

use rten_gemm::{GemmError, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::NdTensorView;

use super::{KernelSet, rows::Rows};

/// What each of a factor's rows belongs to.
#[derive(Clone, Copy)]
pub(crate) enum RowsAre {
    /// As keys are, or weights.
    Outputs,
    /// As values are.
    Inputs,
}

/// The right side of many products.
pub(crate) enum Factor {
    Floats(PackedBMatrix<f32>),
    Integers(integers::Factor),
}

impl Factor {
    /// There must be a row, and all must be of one width.
    pub(crate) fn new(set: KernelSet, rows: &[&[f32]], role: RowsAre) -> Self {
        integers::Factor::new(set, rows, role)
            .map_or_else(|| Self::of_floats(rows, role), Self::Integers)
    }

    fn of_floats(rows: &[&[f32]], role: RowsAre) -> Self {
        let values = rows.concat();
        let matrix = NdTensorView::from_data([rows.len(), rows[0].len()], values.as_slice());
        Self::Floats(GemmExecutor::<f32>::new().prepack_b(match role {
            RowsAre::Outputs => matrix.transposed(),
            RowsAre::Inputs => matrix,
        }))
    }

    /// Gives a row of `output` for each of `rows`. Those may go on beyond the last output.
    pub(crate) fn multiply(&self, rows: &[&[f32]], output: &mut Rows) -> Result<(), GemmError> {
        match self {
            Self::Integers(factor) => factor.multiply(rows, output),
            Self::Floats(factor) => {
                let (values, right) = (rows.concat(), GemmInputB::Packed(factor));
                let left = NdTensorView::from_data([rows.len(), right.rows()], values.as_slice());
                let output = output.reshape(rows.len(), right.cols());
                GemmExecutor::<f32>::new().gemm(
                    output,
                    GemmInputA::Unpacked(left),
                    right,
                    GemmOptions::default(),
                )?;
            }
        }
        Ok(())
    }
}

mod integers {
    use super::{KernelSet, Rows, RowsAre};
    use crate::kernels::{
        panels::{Panels, RUN},
        passes::{peak, reduce, round, vectorised},
    };

    /// The factor's largest value.
    const PEAK: f32 = 4096.0;
    /// The most that the magnitudes in a row of the left side add up to. With room for 8,192
    /// roundings, its product with `PEAK` stays below 2^31.
    const MASS: f32 = 500_000.0;

    pub(crate) struct Factor {
        panels: Panels,
        outputs: usize,
        scale: f32,
    }

    impl Factor {
        pub(super) fn new(set: KernelSet, rows: &[&[f32]], role: RowsAre) -> Option<Self> {
            if set == KernelSet::General {
                return None;
            }
            let (count, width) = (rows.len(), rows[0].len());
            let mut words = vec![0; count.next_multiple_of(2) * width];
            let top = vectorised(
                #[inline(always)]
                || {
                    let mut top = 0.0f32;
                    for row in rows {
                        top = top.max(peak(row));
                    }
                    for (row, words) in rows.iter().zip(words.chunks_mut(width)) {
                        round(row, PEAK / top, words);
                    }
                    top
                },
            );
            let (panels, outputs) = match role {
                RowsAre::Outputs => (Panels::of_rows(set, &words[..count * width], width)?, count),
                RowsAre::Inputs => (Panels::of_columns(set, &words, width)?, width),
            };
            Some(Self {
                panels,
                outputs,
                scale: top / PEAK,
            })
        }

        pub(super) fn multiply(&self, rows: &[&[f32]], output: &mut Rows) {
            let length = rows[0].len().next_multiple_of(2);
            let (mut words, mut scales) = (vec![0; rows.len() * length], vec![0.0; rows.len()]);
            vectorised(
                #[inline(always)]
                || {
                    for ((row, words), scale) in
                        rows.iter().zip(words.chunks_mut(length)).zip(&mut scales)
                    {
                        let mass = reduce(row, 0.0, |sum, value| sum + value.abs());
                        let factor = (MASS / mass).min(f32::from(i16::MAX) / peak(row));
                        round(row, factor, words);
                        *scale = self.scale / factor;
                    }
                },
            );
            let width = self.outputs.next_multiple_of(RUN);
            let output = output.reshape(rows.len(), width);
            self.panels.multiply::<i16>(
                &words,
                #[inline(always)]
                |row, first, sums| {
                    let scale = scales[row];
                    for (value, &sum) in output[row * width + first..][..RUN].iter_mut().zip(sums) {
                        *value = sum as f32 * scale;
                    }
                },
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks every kernel set. `value` gives the entries of both sides.
    #[track_caller]
    fn assert_close(role: RowsAre, [inputs, outputs]: [usize; 2], value: impl Fn(usize) -> f32) {
        let left: Vec<_> = (0..7 * inputs).map(&value).collect();
        let right: Vec<_> = (5..5 + inputs * outputs).map(&value).collect();
        let (width, strides) = match role {
            RowsAre::Outputs => (inputs, [1, inputs]),
            RowsAre::Inputs => (outputs, [outputs, 1]),
        };
        let (left, rows) = (
            Vec::from_iter(left.chunks(inputs)),
            Vec::from_iter(right.chunks(width)),
        );
        for set in KernelSet::supported() {
            let factor = Factor::new(set, &rows, role);
            let mut product = Rows::default();
            factor.multiply(&left, &mut product).unwrap();
            assert_eq!(product.count(), left.len());
            for (row, products) in left.iter().zip(product.iter()) {
                for (output, product) in products[..outputs].iter().enumerate() {
                    let term =
                        |input: usize| row[input] * right[input * strides[0] + output * strides[1]];
                    let exact: f32 = (0..inputs).map(term).sum();
                    assert!(
                        (product - exact).abs() <= 1e-3 * inputs as f32,
                        "{product} is not {exact}"
                    );
                }
            }
        }
    }

    #[test]
    fn products_are_close_for_any_number_of_tokens() {
        let wavy = |at: usize| (at as f32 * 1.7).sin();
        for tokens in [1, 2, 3, 63, 64, 65, 131] {
            assert_close(RowsAre::Outputs, [64, tokens], wavy);
            assert_close(RowsAre::Inputs, [tokens, 128], wavy);
        }
    }

    #[test]
    fn the_largest_sums_do_not_overflow_and_zeros_stay_zeros() {
        assert_close(RowsAre::Inputs, [8192, 64], |_| 1.0);
        assert_close(RowsAre::Outputs, [512, 3], |_| -1.0);
        assert_close(RowsAre::Outputs, [64, 3], |_| 0.0);
    }
}
