//! Integer matrix products on dz's own tiles.
//!
//! Unlike a general kernel it reads the inputs where they lie, and hands each finished run of
//! sums straight to the caller, so nothing is packed, cleared or read twice.

use std::array;

use bytemuck::{Pod, Zeroable};

use super::{KernelSet, passes::vectorised};
#[cfg(target_arch = "x86_64")]
use super::{avx2, avx512};

/// Outputs that are handed over together.
pub(crate) const RUN: usize = 32;
/// Tokens that are computed together.
pub(crate) const TOKENS: usize = 6;
/// The outputs of a line, and the lines that a panel is wide.
const LINE: usize = 16;
pub(super) const LINES: usize = 4;
const PANEL: usize = LINE * LINES;

/// The inputs or weights that one instruction takes for one sum: four of 8 bits, or two of 16.
type Word = [u8; 4];
pub(super) type Tokens<'a> = [&'a [Word]; TOKENS];
pub(super) type Sums = [[Line; LINES]; TOKENS];

/// A word of weights, or a sum, for each of 16 outputs.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Line([Word; LINE]);

/// Weights in the order in which they are used.
pub(crate) struct Panels {
    set: KernelSet,
    lines: Vec<Line>,
    /// For 8 bits with AVX2 alone, a line for each block.
    starts: Vec<Line>,
    /// The words in a row of inputs.
    length: usize,
    outputs: usize,
}

impl Panels {
    /// Packs a row of `inputs` weights for each output. A row must be whole words.
    pub(crate) fn of_rows<T: Pod>(set: KernelSet, weights: &[T], inputs: usize) -> Option<Self> {
        let words: &[Word] = bytemuck::try_cast_slice(weights).ok()?;
        let (outputs, length) = (
            weights.len() / inputs,
            inputs * size_of::<T>() / size_of::<Word>(),
        );
        if outputs * length != words.len() {
            return None;
        }
        let panels = Self::pack(set, outputs, length, |first, step| {
            array::from_fn(|output| {
                words
                    .get((first + output) * length + step)
                    .copied()
                    .unwrap_or_default()
            })
        })?;
        #[cfg(target_arch = "x86_64")]
        if set == KernelSet::Avx2 && size_of::<T>() == 1 {
            let blocks = panels
                .lines
                .chunks(length)
                .flat_map(|lines| lines.chunks(avx2::BLOCK));
            // SAFETY: panels are made only for a set that the processor has.
            let starts = blocks
                .map(|block| unsafe { avx2::start_of(block) })
                .collect();
            return Some(Self { starts, ..panels });
        }
        Some(panels)
    }

    /// Packs a row of `outputs` for each of an even number of inputs.
    pub(super) fn of_columns(set: KernelSet, weights: &[i16], outputs: usize) -> Option<Self> {
        if !outputs.is_multiple_of(PANEL) || !weights.len().is_multiple_of(2 * outputs) {
            return None;
        }
        Self::pack(
            set,
            outputs,
            weights.len() / (2 * outputs),
            |first, step| {
                let pair = &weights[2 * step * outputs + first..];
                let (even, odd) = (&pair[..LINE], &pair[outputs..][..LINE]);
                array::from_fn(|output| bytemuck::cast([even[output], odd[output]]))
            },
        )
    }

    /// `line` gives the words of one step for the outputs from its first argument on.
    fn pack(
        set: KernelSet,
        outputs: usize,
        length: usize,
        line: impl Fn(usize, usize) -> [Word; LINE],
    ) -> Option<Self> {
        let width = match set {
            KernelSet::General => return None,
            _ if !set.is_supported() => return None,
            KernelSet::Avx512 => PANEL,
            KernelSet::AvxVnni | KernelSet::Avx2 => LINE,
        };
        let padded = outputs.next_multiple_of(PANEL);
        let mut lines = Vec::with_capacity(padded / LINE * length);
        for tile in (0..padded).step_by(width) {
            for step in 0..length {
                lines.extend(
                    (tile..tile + width)
                        .step_by(LINE)
                        .map(|first| Line(line(first, step))),
                );
            }
        }
        Some(Self {
            set,
            lines,
            starts: Vec::new(),
            length,
            outputs,
        })
    }

    /// Whether the sums leave out what the inputs' zero point adds.
    pub(super) fn cancels_zero_point(&self) -> bool {
        !self.starts.is_empty()
    }

    /// Multiplies `[tokens, inputs]`: `u8` by weights of `i8`, or `i16` by `i16`. `finish` gets a
    /// token, an output, and the sums from that output on. Those past the last output mean nothing.
    pub(crate) fn multiply<T: Pod>(
        &self,
        input: &[T],
        mut finish: impl FnMut(usize, usize, &[i32; RUN]),
    ) {
        let (words, length): (&[Word], _) = (bytemuck::cast_slice(input), self.length);
        let (tokens, mut sums) = (words.len() / length, Sums::default());
        vectorised(
            #[inline(always)]
            || {
                for panel in (0..self.outputs).step_by(PANEL) {
                    let runs = (self.outputs - panel).div_ceil(RUN);
                    for first in (0..tokens).step_by(TOKENS) {
                        // A short last tile repeats the last token.
                        let mut rows = [words; TOKENS];
                        for (token, row) in (first..).zip(&mut rows) {
                            *row = &words[token.min(tokens - 1) * length..][..length];
                        }
                        self.add_up::<T>(rows, panel, &mut sums);
                        for (token, sums) in (first..tokens).zip(&sums) {
                            let sums: &[[i32; RUN]; PANEL / RUN] = bytemuck::cast_ref(sums);
                            for (run, sums) in sums.iter().enumerate().take(runs) {
                                finish(token, panel + run * RUN, sums);
                            }
                        }
                    }
                }
            },
        );
    }

    /// Fills `sums` for the panel of the outputs from `first` on.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn add_up<T>(&self, rows: Tokens, first: usize, sums: &mut Sums) {
        let (length, blocks) = (self.length, self.length.div_ceil(avx2::BLOCK));
        let panel = &self.lines[first / LINE * length..][..LINES * length];
        if self.set == KernelSet::Avx512 {
            // SAFETY: panels are made only for a set that the processor has.
            return unsafe { avx512::tile::<T>(rows, panel.as_chunks().0, sums) };
        }
        for column in 0..(self.outputs - first).div_ceil(LINE).min(LINES) {
            let lines = &panel[column * length..][..length];
            // SAFETY: as above.
            unsafe {
                if self.set == KernelSet::AvxVnni {
                    avx2::vnni_tile::<T>(rows, lines, sums, column);
                } else if size_of::<T>() == 1 {
                    let starts = &self.starts[(first / LINE + column) * blocks..][..blocks];
                    avx2::narrow_tile(rows, lines, starts, sums, column);
                } else {
                    avx2::wide_tile(rows, lines, sums, column);
                }
            }
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn add_up<T>(&self, _: Tokens, _: usize, _: &mut Sums) {
        unreachable!("this processor has no {} tiles", self.set.name());
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::kernels::quantise::{Quantised, Side, ZERO_POINT};

    fn product<T: Pod>(panels: &Panels, input: &[T], tokens: usize) -> Vec<i32> {
        let width = panels.outputs.next_multiple_of(RUN);
        let mut sums = vec![0; tokens * width];
        panels.multiply(input, |token, first, run| {
            sums[token * width + first..][..RUN].copy_from_slice(run);
        });
        sums.chunks(width)
            .flat_map(|row| &row[..panels.outputs])
            .copied()
            .collect()
    }

    fn exact(input: &[i32], weights: &[i32], inputs: usize) -> Vec<i32> {
        let dot = |left: &[i32], right: &[i32]| left.iter().zip(right).map(|(a, b)| a * b).sum();
        let row = |token| weights.chunks(inputs).map(move |row| dot(token, row));
        input.chunks(inputs).flat_map(row).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        /// Rows that are equal, opposite or flat give the largest sums.
        #[test]
        fn sums_are_exact_in_every_set(
            tokens in 1..14usize,
            outputs in 1..150usize,
            inputs in (1..30usize).prop_map(|eights| 8 * eights),
            pattern in prop::collection::vec(-1.0..1.0f32, 1..9),
        ) {
            let write = |index: usize, row: &mut [f32]| {
                for (at, value) in row.iter_mut().enumerate() {
                    *value = pattern[(at + index / 2) % pattern.len()] * [1.0, -1.0][index % 2];
                }
            };
            for set in KernelSet::supported() {
                let (mut left, mut right) = (Quantised::default(), Quantised::default());
                left.fill(set, Side::Inputs, [tokens, inputs], write);
                right.fill(set, Side::Weights, [outputs, inputs], write);
                let Some(panels) = Panels::of_rows(set, right.bytes(), inputs) else { continue };
                let zero = if panels.cancels_zero_point() { ZERO_POINT } else { 0 };
                let input = Vec::from_iter(left.bytes().iter().map(|&byte| i32::from(byte) - zero));
                let weights = Vec::from_iter(right.bytes().iter().map(|&byte| i32::from(byte.cast_signed())));
                let expected = exact(&input, &weights, inputs);
                prop_assert_eq!(&product(&panels, left.bytes(), tokens), &expected, "{:?}", set);

                let words = |values: &[i32]| Vec::from_iter(values.iter().map(|&value| value as i16));
                let panels = Panels::of_rows(set, &words(&weights), inputs).unwrap();
                prop_assert_eq!(&product(&panels, &words(&input), tokens), &expected, "{:?}", set);
            }
        }
    }
}
