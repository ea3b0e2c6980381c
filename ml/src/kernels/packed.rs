//! Weights in 8 bits, laid out for a kernel set.

use rten_gemm::{GemmError, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::NdTensorView;

use super::{
    KernelSet,
    panels::{Panels, RUN},
    quantise::{Quantised, Side, ZERO_POINT},
};

/// Picks the best instructions for this processor when it is made.
type Kernel = GemmExecutor<u8, i8, i32>;

pub(crate) struct Packed {
    weights: Layout,
    scales: Vec<f32>,
    /// What the inputs' zero point adds to each output.
    offsets: Vec<i32>,
}

enum Layout {
    General(PackedBMatrix<i8>),
    Own(Panels),
}

impl Packed {
    /// Packs a row for each output, of which there must be a multiple of [`RUN`]. Products are divided by `gain`.
    pub(crate) fn new(
        set: KernelSet,
        [rows, columns]: [usize; 2],
        gain: f32,
        read_row: impl Fn(usize, &mut [f32]),
    ) -> Self {
        let mut rounded = Quantised::default();
        rounded.fill(set, Side::Weights, [rows, columns], read_row);
        let bytes: &[i8] = bytemuck::cast_slice(rounded.bytes());
        let general = || {
            let matrix = NdTensorView::from_data([rows, columns], bytes);
            Layout::General(Kernel::new().prepack_b(matrix.transposed()))
        };
        let weights = Panels::of_rows(set, bytes, columns).map_or_else(general, Layout::Own);
        let offset =
            |row: &[i8]| ZERO_POINT * row.iter().map(|&weight| i32::from(weight)).sum::<i32>();
        Self {
            offsets: match &weights {
                Layout::Own(panels) if panels.cancels_zero_point() => vec![0; rows],
                _ => bytes.chunks(columns).map(offset).collect(),
            },
            weights,
            scales: rounded.scales.iter().map(|scale| scale / gain).collect(),
        }
    }

    /// Replaces each value of `[tokens, outputs]` by what `join` makes of it and the product.
    pub(crate) fn multiply(
        &self,
        input: &Quantised,
        output: &mut [f32],
        join: impl Fn(f32, f32) -> f32,
    ) -> Result<(), GemmError> {
        let rows = self.scales.len();

        match &self.weights {
            Layout::Own(panels) => panels.multiply::<u8>(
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
                let tokens = sums.chunks(rows).zip(output.chunks_mut(rows));
                for ((sums, output), &scale) in tokens.zip(&input.scales) {
                    for (run, sums) in sums.as_chunks().0.iter().enumerate() {
                        self.finish(run * RUN, sums, scale, output, &join);
                    }
                }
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
    fn every_set_gives_the_product() {
        let (outputs, inputs) = (3 * RUN, 512);
        let weight = |row: usize, at: usize| ((row * 512 + at) as f32 * 0.37).sin();
        let input = |token: usize, at: usize| ((token + at * at) as f32).cos();
        let write = |value: fn(usize, usize) -> f32| {
            move |index, row: &mut [f32]| {
                (0..).zip(row).for_each(|(at, out)| *out = value(index, at))
            }
        };
        for set in KernelSet::supported() {
            let packed = Packed::new(set, [outputs, inputs], 1.0, write(weight));
            for tokens in [1, 7, 13] {
                let mut rounded = Quantised::default();
                rounded.fill(set, Side::Inputs, [tokens, inputs], write(input));
                let mut output = vec![100.0; tokens * outputs];
                packed
                    .multiply(&rounded, &mut output, |old, product| old + product)
                    .unwrap();
                for (at, value) in output.iter().enumerate() {
                    let exact: f32 = (0..inputs)
                        .map(|channel| input(at / outputs, channel) * weight(at % outputs, channel))
                        .sum();
                    assert!(
                        (value - 100.0 - exact).abs() < 1.0,
                        "{set:?}: {value} is not 100 + {exact}"
                    );
                }
            }
        }
    }
}
