//! Integer matrix products for processors with AVX-512 VNNI.
//!
//! Unlike a general kernel it reads activations where they lie, and hands each finished run of
//! sums straight to the caller, so nothing is packed, cleared or read twice.

use std::{
    arch::x86_64::{
        __m512i, _MM_HINT_T1, _mm_prefetch, _mm512_dpbusd_epi32, _mm512_dpwssd_epi32,
        _mm512_set1_epi32, _mm512_setzero_si512,
    },
    array, mem,
};

use bytemuck::Pod;

/// Outputs that are computed together: four registers of sixteen.
const PANEL: usize = super::packed::RUN;
/// Tokens that are computed together. Their sums fill 24 of the 32 registers.
const TOKENS: usize = 6;
/// How many steps early weights are asked for. A query mostly waits for memory.
const AHEAD: usize = 128;

/// The inputs or weights that one instruction takes for one sum: four of 8 bits, or two of 16.
type Word = [u8; 4];
/// A word of weights for each output of a panel.
type Step = [__m512i; 4];

/// Weights in the order in which they are used. They exist only on a processor that has VNNI.
pub(super) struct Panels {
    steps: Vec<Step>,
    /// The words in a row of inputs.
    length: usize,
}

pub(super) fn is_supported() -> bool {
    is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vnni")
}

impl Panels {
    /// Packs a row of `row_bytes` for each output, and fills the last panel with zeros.
    pub(super) fn of_rows(weights: &[u8], row_bytes: usize) -> Option<Self> {
        if !is_supported() || !row_bytes.is_multiple_of(size_of::<Word>()) {
            return None;
        }
        let length = row_bytes / size_of::<Word>();
        let mut steps = Vec::with_capacity((weights.len() / row_bytes).div_ceil(PANEL) * length);
        for panel in weights.as_chunks().0.chunks(PANEL * length) {
            steps.extend((0..length).map(|at| {
                step(|output| panel.get(output * length + at).copied().unwrap_or_default())
            }));
        }
        Some(Self { steps, length })
    }

    /// Packs a row of `outputs` for each of an even number of inputs.
    pub(super) fn of_columns(weights: &[i16], outputs: usize) -> Option<Self> {
        if !is_supported()
            || !outputs.is_multiple_of(PANEL)
            || !weights.len().is_multiple_of(2 * outputs)
        {
            return None;
        }
        let mut steps = Vec::with_capacity(weights.len() / (2 * PANEL));
        for first in (0..outputs).step_by(PANEL) {
            steps.extend(weights.chunks(2 * outputs).map(|pair| {
                let (even, odd) = (&pair[first..][..PANEL], &pair[outputs + first..][..PANEL]);
                step(|output| bytemuck::cast([even[output], odd[output]]))
            }));
        }
        Some(Self {
            steps,
            length: weights.len() / (2 * outputs),
        })
    }

    /// Multiplies `[tokens, inputs]`: `u8` by weights of `i8`, or `i16` by `i16`. `finish` gets a
    /// token, an output, and the sums from that output on.
    pub(super) fn multiply<T: Pod>(
        &self,
        input: &[T],
        finish: impl FnMut(usize, usize, &[i32; PANEL]),
    ) {
        // SAFETY: panels are made only where the processor has these instructions.
        unsafe { self.multiply_with_vnni(input, finish) }
    }

    #[target_feature(enable = "avx512bw,avx512vnni")]
    fn multiply_with_vnni<T: Pod>(
        &self,
        input: &[T],
        mut finish: impl FnMut(usize, usize, &[i32; PANEL]),
    ) {
        let (words, length): (&[Word], _) = (bytemuck::cast_slice(input), self.length);
        let tokens = words.len() / length;
        for (number, panel) in self.steps.chunks_exact(length).enumerate() {
            for first in (0..tokens).step_by(TOKENS) {
                // A short last tile repeats the last token.
                let mut rows = [words; TOKENS];
                for (token, row) in (first..).zip(&mut rows) {
                    *row = &words[token.min(tokens - 1) * length..][..length];
                }
                for (token, sums) in (first..tokens).zip(&tile::<T>(rows, panel)) {
                    // SAFETY: both are 256 bytes of plain integers.
                    finish(token, number * PANEL, unsafe {
                        mem::transmute::<&Step, &[i32; PANEL]>(sums)
                    });
                }
            }
        }
    }
}

#[inline(always)]
fn step(word: impl FnMut(usize) -> Word) -> Step {
    // SAFETY: both are 256 bytes of plain integers.
    unsafe { mem::transmute::<[Word; PANEL], Step>(array::from_fn(word)) }
}

/// Not inlined, so that nothing competes for its registers.
#[inline(never)]
#[target_feature(enable = "avx512bw,avx512vnni")]
fn tile<T>(rows: [&[Word]; TOKENS], panel: &[Step]) -> [Step; TOKENS] {
    assert!(rows.iter().all(|row| row.len() == panel.len()));
    let mut sums = [[_mm512_setzero_si512(); 4]; TOKENS];
    for (step, weights) in panel.iter().enumerate() {
        for line in 0..4 {
            _mm_prefetch::<_MM_HINT_T1>(weights.as_ptr().wrapping_add(4 * AHEAD + line).cast());
        }
        for (sums, row) in sums.iter_mut().zip(rows) {
            let inputs = _mm512_set1_epi32(i32::from_ne_bytes(row[step]));
            for (sum, weights) in sums.iter_mut().zip(weights) {
                *sum = match size_of::<T>() {
                    1 => _mm512_dpbusd_epi32(*sum, inputs, *weights),
                    _ => _mm512_dpwssd_epi32(*sum, inputs, *weights),
                };
            }
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn sums_are_exact_for_any_number_of_tokens() {
        let (inputs, outputs) = (24, 2 * PANEL);
        let weights: Vec<_> = (0..inputs * outputs)
            .map(|at| (at * 37 + at / 7) as i8)
            .collect();
        let Some(panels) = Panels::of_rows(bytemuck::cast_slice(&weights), inputs) else {
            let _ = writeln!(
                std::io::stderr(),
                "skipped the VNNI kernel, which this processor never uses"
            );
            return;
        };
        for tokens in 1..=2 * TOKENS + 1 {
            let input: Vec<_> = (0..tokens * inputs)
                .map(|at| (at * 101 + 3) as u8)
                .collect();
            let dot = |token: &[u8], row: &[i8]| {
                token
                    .iter()
                    .zip(row)
                    .map(|(&a, &b)| i32::from(a) * i32::from(b))
                    .sum::<i32>()
            };
            let expected: Vec<_> = input
                .chunks(inputs)
                .flat_map(|token| weights.chunks(inputs).map(move |row| dot(token, row)))
                .collect();
            let mut product = vec![0; tokens * outputs];
            panels.multiply(&input, |token, output, sums| {
                product[token * outputs + output..][..PANEL].copy_from_slice(sums)
            });
            assert_eq!(product, expected);
        }
    }
}
