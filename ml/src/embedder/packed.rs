//! Weights in 8 bits, laid out for the best kernel that the processor has.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::NdTensorView;

#[cfg(target_arch = "x86_64")]
use super::vnni::Panels;
use super::{
    Error,
    kernels::vectorised,
    quantise::{Quantised, ROTATION_GAIN},
};

/// Outputs that are scaled together. Every layer has a multiple of it.
pub(super) const RUN: usize = 64;
/// The kernels take unsigned activations, so they are shifted by this.
pub(super) const ZERO_POINT: i32 = 128;

/// Picks the best instructions for this processor when it is made.
type Kernel = GemmExecutor<u8, i8, i32>;

pub(super) struct Packed {
    weights: Layout,
    scales: Vec<f32>,
    /// What the activations' zero point adds to each output.
    offsets: Vec<i32>,
}

pub(super) enum Layout {
    General(PackedBMatrix<i8>),
    #[cfg(target_arch = "x86_64")]
    Vnni(Panels),
}

impl Layout {
    pub(super) fn fastest(weights: &[i8], columns: usize) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(panels) = Panels::of_rows(bytemuck::cast_slice(weights), columns) {
            return Self::Vnni(panels);
        }
        Self::general(weights, columns)
    }

    fn general(weights: &[i8], columns: usize) -> Self {
        let weights = NdTensorView::from_data([weights.len() / columns, columns], weights);
        Self::General(Kernel::new().prepack_b(weights.transposed()))
    }
}

impl Packed {
    pub(super) fn new(
        [rows, columns]: [usize; 2],
        read_row: impl Fn(usize, &mut [f32]),
        lay_out: fn(&[i8], usize) -> Layout,
    ) -> Self {
        // Without VNNI, pairs of products are added in 16 bits, which only 7-bit weights fit.
        let limit = if Kernel::new().may_saturate() {
            63.0
        } else {
            127.0
        };
        let mut rounded = Quantised::default();
        rounded.fill([rows, columns], 0, limit, read_row);
        let weights: &[i8] = bytemuck::cast_slice(rounded.bytes());
        let offset =
            |row: &[i8]| ZERO_POINT * row.iter().map(|&weight| i32::from(weight)).sum::<i32>();
        Self {
            offsets: weights.chunks(columns).map(offset).collect(),
            weights: lay_out(weights, columns),
            scales: rounded
                .scales
                .iter()
                .map(|scale| scale / ROTATION_GAIN)
                .collect(),
        }
    }

    /// Replaces each value of `[tokens, outputs]` by what `join` makes of it and the product.
    pub(super) fn multiply(
        &self,
        input: &Quantised,
        output: &mut [f32],
        join: impl Fn(f32, f32) -> f32,
    ) -> Result<(), Error> {
        let rows = self.scales.len();

        match &self.weights {
            #[cfg(target_arch = "x86_64")]
            Layout::Vnni(panels) => panels.multiply::<u8>(
                input.bytes(),
                #[inline(always)]
                |token, first, sums| {
                    self.finish(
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
                                self.finish(run * RUN, sums, scale, output, &join);
                            }
                        }
                    },
                );
            }
        }
        Ok(())
    }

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_layout_gives_the_product_despite_a_large_channel() {
        let (outputs, inputs) = (2 * RUN, 512);
        let weight = |row: usize, at: usize| ((row * 512 + at) as f32 * 0.37).sin();
        let input = |token: usize, at: usize| {
            if at == 3 {
                40.0
            } else {
                ((token + at * at) as f32).cos()
            }
        };
        let write = |value: fn(usize, usize) -> f32| {
            move |index, row: &mut [f32]| {
                (0..).zip(row).for_each(|(at, out)| *out = value(index, at))
            }
        };
        // Weights of 7 bits are rounded twice as coarsely.
        let tolerance = if Kernel::new().may_saturate() {
            4.0
        } else {
            2.0
        };
        for lay_out in [Layout::fastest, Layout::general] {
            let packed = Packed::new([outputs, inputs], write(weight), lay_out);
            for tokens in [1, 7, 13] {
                let mut rounded = Quantised::default();
                rounded.fill([tokens, inputs], ZERO_POINT, 127.0, write(input));
                let mut output = vec![100.0; tokens * outputs];
                packed
                    .multiply(&rounded, &mut output, |old, product| old + product)
                    .unwrap();
                for (at, value) in output.iter().enumerate() {
                    let exact: f32 = (0..inputs)
                        .map(|channel| input(at / outputs, channel) * weight(at % outputs, channel))
                        .sum();
                    assert!(
                        (value - 100.0 - exact).abs() < tolerance,
                        "{value} is not 100 + {exact}"
                    );
                }
            }
        }
    }
}
