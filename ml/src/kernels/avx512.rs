//! The tile for processors with AVX-512 VNNI. Its sums fill 24 of the 32 registers.

use std::{
    arch::x86_64::{
        __m512i, _MM_HINT_T1, _mm_prefetch, _mm512_dpbusd_epi32, _mm512_dpwssd_epi32,
        _mm512_set1_epi32, _mm512_setzero_si512,
    },
    mem,
};

use super::panels::{LINES, Line, Sums, TOKENS, Tokens};

/// How many steps early weights are asked for. A query mostly waits for memory.
const AHEAD: usize = 128;

/// Not inlined, so that nothing competes for its registers.
#[inline(never)]
#[target_feature(enable = "avx512bw,avx512vnni")]
pub(super) fn tile<T>(rows: Tokens, panel: &[[Line; LINES]], result: &mut Sums) {
    assert!(rows.iter().all(|row| row.len() == panel.len()));
    let mut sums = [[_mm512_setzero_si512(); LINES]; TOKENS];
    for (step, lines) in panel.iter().enumerate() {
        for line in 0..LINES {
            _mm_prefetch::<_MM_HINT_T1>(lines.as_ptr().wrapping_add(LINES * AHEAD + line).cast());
        }
        // SAFETY: both are 256 bytes of plain integers, aligned to 64.
        let weights = unsafe { mem::transmute::<&[Line; LINES], &[__m512i; LINES]>(lines) };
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
    // SAFETY: both are plain integers, of one size.
    *result = unsafe { mem::transmute::<[[__m512i; LINES]; TOKENS], Sums>(sums) };
}
