//! The tiles for processors with 256-bit registers. Their sums fill 12 of the 16.
//!
//! Without VNNI, widening each 8-bit product costs as much as making it. So products are added up
//! in 16 bits for a block of inputs, and both sides are rounded so that no such sum can overflow.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_mut};

use super::{
    panels::{Line, Sums, TOKENS, Tokens},
    quantise::{ROTATED, Side, ZERO_POINT},
};

/// The steps of a block. Each 16-bit lane then adds up 32 products.
pub(super) const BLOCK: usize = 16;

type Pair = [__m256i; 2];

/// What to multiply `row` by before it is rounded, so that the sums of [`narrow_tile`] are exact.
///
/// A lane's sum is at most the product of the lengths of its inputs and its weights. Rounding
/// adds under 3 to each, and 243 times 134 fits in 16 bits. So do two products of 255 and 63.
#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) fn factor(row: &[f32], side: Side) -> f32 {
    let (limit, length) = match side {
        Side::Inputs => (127.0, 240.0),
        Side::Weights => (63.0, 131.0),
    };
    let (mut peaks, mut longest) = (_mm256_set1_ps(1e-20), _mm_set1_ps(1e-36));
    for block in row.as_chunks::<8>().0.chunks(BLOCK / 2) {
        let mut squares = _mm256_setzero_ps();
        for &values in block {
            let values = cast(values);
            squares = _mm256_fmadd_ps(values, values, squares);
            peaks = _mm256_max_ps(peaks, _mm256_andnot_ps(_mm256_set1_ps(-0.0), values));
        }
        // One lane has the first two inputs of each word, and the next lane the other two.
        let [low, high]: [__m128; 2] = cast(squares);
        let word = _mm_add_ps(low, high);
        longest = _mm_max_ps(longest, _mm_add_ps(word, _mm_permute_ps::<0xb1>(word)));
    }
    let largest = |values: __m128| {
        let half = _mm_max_ps(values, _mm_movehl_ps(values, values));
        _mm_cvtss_f32(_mm_max_ps(half, _mm_movehdup_ps(half)))
    };
    let [low, high]: [__m128; 2] = cast(peaks);
    (limit / largest(_mm_max_ps(low, high))).min(length / largest(longest).sqrt())
}

#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) fn rotate(
    values: &[[f32; ROTATED]],
    mean: &[[f32; ROTATED]],
    row: &mut [[f32; ROTATED]],
) {
    let signs = |stride: usize| {
        cast(std::array::from_fn::<f32, 8, _>(|at| {
            if at & stride == 0 { 1.0 } else { -1.0 }
        }))
    };
    let butterfly = |a, b| (_mm256_add_ps(a, b), _mm256_sub_ps(a, b));
    for ((output, &values), &mean) in row.iter_mut().zip(values).zip(mean) {
        let mut block: [__m256; 4] = cast(values);
        for (x, mean) in block.iter_mut().zip(cast::<_, [__m256; 4]>(mean)) {
            *x = _mm256_sub_ps(*x, mean);
            *x = _mm256_fmadd_ps(*x, signs(1), _mm256_permute_ps::<0xb1>(*x));
            *x = _mm256_fmadd_ps(*x, signs(2), _mm256_permute_ps::<0x4e>(*x));
            *x = _mm256_fmadd_ps(*x, signs(4), _mm256_permute2f128_ps::<1>(*x, *x));
        }
        let ((a, b), (c, d)) = (butterfly(block[0], block[1]), butterfly(block[2], block[3]));
        let ((a, c), (b, d)) = (butterfly(a, c), butterfly(b, d));
        *output = cast([a, b, c, d]);
    }
}

/// What the lanes of a block start from, to cancel the inputs' zero point.
#[target_feature(enable = "avx2")]
pub(super) fn start_of(block: &[Line]) -> Line {
    let (zero_point, mut lanes) = (
        _mm256_set1_epi8(ZERO_POINT as i8),
        [_mm256_setzero_si256(); 2],
    );
    for &line in block {
        for (lane, weights) in lanes.iter_mut().zip(cast::<_, Pair>(line)) {
            *lane = _mm256_sub_epi16(*lane, _mm256_maddubs_epi16(zero_point, weights));
        }
    }
    cast(lanes)
}

/// 8 bits with AVX2 alone. The lanes may wrap on the way, since their last values fit.
#[inline(never)]
#[target_feature(enable = "avx2")]
pub(super) fn narrow_tile(
    rows: Tokens,
    lines: &[Line],
    starts: &[Line],
    sums: &mut Sums,
    column: usize,
) {
    assert!(rows.iter().all(|row| row.len() == lines.len()));
    for sums in sums.iter_mut() {
        sums[column] = Line::default();
    }
    for (first, &start) in (0..).step_by(BLOCK).zip(starts) {
        let mut lanes: [Pair; TOKENS] = [cast(start); TOKENS];
        for step in first..lines.len().min(first + BLOCK) {
            let weights: Pair = cast(lines[step]);
            for (lanes, row) in lanes.iter_mut().zip(rows) {
                let inputs = _mm256_set1_epi32(i32::from_ne_bytes(row[step]));
                for (lane, weights) in lanes.iter_mut().zip(weights) {
                    *lane = _mm256_add_epi16(*lane, _mm256_maddubs_epi16(inputs, weights));
                }
            }
        }
        for (sums, lanes) in sums.iter_mut().zip(lanes) {
            for (sum, lane) in cast_mut::<_, Pair>(&mut sums[column]).iter_mut().zip(lanes) {
                *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(lane, _mm256_set1_epi16(1)));
            }
        }
    }
}

/// 16 bits with AVX2 alone.
#[inline(never)]
#[target_feature(enable = "avx2")]
pub(super) fn wide_tile(rows: Tokens, lines: &[Line], sums: &mut Sums, column: usize) {
    tile(rows, lines, sums, column, |sum, inputs, weights| {
        _mm256_add_epi32(sum, _mm256_madd_epi16(_mm256_set1_epi32(inputs), weights))
    });
}

/// 8 or 16 bits with AVX-VNNI.
#[inline(never)]
#[target_feature(enable = "avx2,avxvnni")]
pub(super) fn vnni_tile<T>(rows: Tokens, lines: &[Line], sums: &mut Sums, column: usize) {
    tile(
        rows,
        lines,
        sums,
        column,
        |sum, inputs, weights| match size_of::<T>() {
            1 => _mm256_dpbusd_avx_epi32(sum, _mm256_set1_epi32(inputs), weights),
            _ => _mm256_dpwssd_avx_epi32(sum, _mm256_set1_epi32(inputs), weights),
        },
    );
}

#[inline(always)]
fn tile(
    rows: Tokens,
    lines: &[Line],
    result: &mut Sums,
    column: usize,
    add_products: impl Fn(__m256i, i32, __m256i) -> __m256i,
) {
    assert!(rows.iter().all(|row| row.len() == lines.len()));
    let mut sums: [Pair; TOKENS] = [cast(Line::default()); TOKENS];
    for (step, &line) in lines.iter().enumerate() {
        for (sums, row) in sums.iter_mut().zip(rows) {
            for (sum, weights) in sums.iter_mut().zip(cast::<_, Pair>(line)) {
                *sum = add_products(*sum, i32::from_ne_bytes(row[step]), weights);
            }
        }
    }
    for (result, sums) in result.iter_mut().zip(sums) {
        result[column] = cast(sums);
    }
}
