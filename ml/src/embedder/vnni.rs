//! An 8-bit matrix product for processors with AVX-512 VNNI.
//!
//! Unlike a general kernel it reads activations where they lie, and hands each finished run of
//! sums straight to the caller, so nothing is packed, cleared or read twice.

use std::{
    arch::x86_64::{__m512i, _mm512_dpbusd_epi32, _mm512_set1_epi32, _mm512_setzero_si512},
    array, mem,
};

/// Outputs that are computed together: four registers of sixteen.
const PANEL: usize = super::product::RUN;
/// Tokens that are computed together. Their sums fill 24 of the 32 registers.
const TOKENS: usize = 6;

/// Four inputs' weights for each output of a panel.
type Step = [__m512i; 4];

/// Weights in the order in which they are used. They exist only on a processor that has VNNI.
pub(super) struct Panels {
    steps: Vec<Step>,
    inputs: usize,
}

impl Panels {
    /// Packs `[outputs, inputs]`, if the processor and the shape allow.
    pub(super) fn new(weights: &[i8], inputs: usize) -> Option<Self> {
        let is_supported =
            is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vnni");
        if !is_supported
            || !inputs.is_multiple_of(4)
            || !weights.len().is_multiple_of(PANEL * inputs)
        {
            return None;
        }
        let mut steps = Vec::with_capacity(weights.len() / size_of::<Step>());
        for panel in weights.as_chunks::<4>().0.chunks(PANEL * inputs / 4) {
            for step in 0..inputs / 4 {
                let words: [[i8; 4]; PANEL] =
                    array::from_fn(|output| panel[output * inputs / 4 + step]);
                // SAFETY: both are 256 bytes of plain integers.
                steps.push(unsafe { mem::transmute::<[[i8; 4]; PANEL], Step>(words) });
            }
        }
        Some(Self { steps, inputs })
    }

    /// Multiplies `[tokens, inputs]`. `finish` gets a token, an output, and the sums from that output on.
    pub(super) fn multiply(&self, input: &[u8], finish: impl FnMut(usize, usize, &[i32; PANEL])) {
        // SAFETY: `new` has checked that the processor has these instructions.
        unsafe { self.multiply_with_vnni(input, finish) }
    }

    #[target_feature(enable = "avx512f,avx512vnni")]
    fn multiply_with_vnni(
        &self,
        input: &[u8],
        mut finish: impl FnMut(usize, usize, &[i32; PANEL]),
    ) {
        let (tokens, length) = (input.len() / self.inputs, self.inputs / 4);
        let words = input.as_chunks::<4>().0;
        for (number, panel) in self.steps.chunks_exact(length).enumerate() {
            for first in (0..tokens).step_by(TOKENS) {
                // A short last tile repeats the last token.
                let rows = array::from_fn(|row| {
                    &words[(first + row).min(tokens - 1) * length..][..length]
                });
                for (token, sums) in (first..tokens).zip(tile(rows, panel)) {
                    // SAFETY: both are 256 bytes of plain integers.
                    finish(token, number * PANEL, &unsafe {
                        mem::transmute::<Step, [i32; PANEL]>(sums)
                    });
                }
            }
        }
    }
}

/// Not inlined, so that nothing competes for its registers.
#[inline(never)]
#[target_feature(enable = "avx512f,avx512vnni")]
fn tile(rows: [&[[u8; 4]]; TOKENS], panel: &[Step]) -> [Step; TOKENS] {
    assert!(rows.iter().all(|row| row.len() == panel.len()));
    let mut sums = [[_mm512_setzero_si512(); 4]; TOKENS];
    for (step, weights) in panel.iter().enumerate() {
        for (sums, row) in sums.iter_mut().zip(rows) {
            let inputs = _mm512_set1_epi32(i32::from_ne_bytes(row[step]));
            for (sum, weights) in sums.iter_mut().zip(weights) {
                *sum = _mm512_dpbusd_epi32(*sum, inputs, *weights);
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
        let Some(panels) = Panels::new(&weights, inputs) else {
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
