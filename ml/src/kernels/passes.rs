//! Fused row-wise passes. candle's own take a library call per value, or spin on a second pool of
//! threads, which starves the matrix products when several files are embedded at once.

use std::hint::black_box;

/// Values handled side by side, so that sums and maxima compile to vector code.
const LANES: usize = 16;
pub(crate) const NORM_EPSILON: f32 = 1e-6;

/// Runs `work` compiled for the kernel set in use. It must be inlined, and so use loops rather than `for_each`.
#[inline(always)]
pub(crate) fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        use super::KernelSet;

        #[target_feature(enable = "avx512bw")]
        fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[target_feature(enable = "avx2,fma")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the set in use is one that the processor has.
        unsafe {
            match KernelSet::in_use() {
                KernelSet::Avx512 => return with_avx512(work),
                KernelSet::AvxVnni | KernelSet::Avx2 => return with_avx2(work),
                KernelSet::General => {}
            }
        }
    }
    work()
}

/// GELU with the tanh approximation.
#[inline(always)]
pub(crate) fn gelu(x: f32) -> f32 {
    // (1 + tanh u) / 2 is the logistic function of 2u.
    let twice = 1.595_769_2 * x * (1.0 + 0.044_715 * x * x);
    x / (1.0 + exp(-twice))
}

#[inline(always)]
pub(crate) fn logistic(x: f32) -> f32 {
    1.0 / (1.0 + exp(-x))
}

/// Root-mean-square normalisation of each run of `weights.len()` values.
pub(crate) fn normalise(row: &mut [f32], weights: &[f32]) {
    vectorised(
        #[inline(always)]
        || {
            for run in row.chunks_mut(weights.len()) {
                let scale = (dot(run, run) / run.len() as f32 + NORM_EPSILON)
                    .sqrt()
                    .recip();
                for (value, weight) in run.iter_mut().zip(weights) {
                    *value *= scale * weight;
                }
            }
        },
    )
}

/// `row = (row + other) * scale`.
pub(crate) fn add(row: &mut [f32], other: &[f32], scale: f32) {
    vectorised(
        #[inline(always)]
        || {
            for (value, other) in row.iter_mut().zip(other) {
                *value = (*value + other) * scale;
            }
        },
    )
}

/// Turns scores into weights that add up to 1.
pub(crate) fn softmax(row: &mut [f32]) {
    vectorised(
        #[inline(always)]
        || {
            let top = reduce(row, f32::MIN, larger);
            for score in row.iter_mut() {
                *score = exp(*score - top);
            }
            let scale = 1.0 / reduce(row, 0.0, |sum, x| sum + x);
            for weight in row {
                *weight *= scale;
            }
        },
    )
}

/// For lengths that are a multiple of 32, as all of the model's are.
#[inline(always)]
pub(crate) fn dot(left: &[f32], right: &[f32]) -> f32 {
    const WIDE: usize = 2 * LANES;
    let mut sums = [0.0; WIDE];
    for (left, right) in left
        .as_chunks::<WIDE>()
        .0
        .iter()
        .zip(right.as_chunks::<WIDE>().0)
    {
        for ((sum, left), right) in sums.iter_mut().zip(left).zip(right) {
            *sum += left * right;
        }
    }
    // Seen by the compiler, the last sum would make it narrow the loop above.
    black_box(sums)
        .as_chunks::<8>()
        .0
        .iter()
        .fold([0.0; 8], |all, next| {
            std::array::from_fn(|at| all[at] + next[at])
        })
        .iter()
        .sum()
}

/// `f32::max` without its care for NaN, which would cost the vector instruction.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The largest magnitude in `values`, and never quite 0.
#[inline(always)]
pub(crate) fn peak(values: &[f32]) -> f32 {
    reduce(values, 1e-20, |top, value| larger(top, value.abs()))
}

/// Folds `values` with an operation whose order does not matter.
#[inline(always)]
pub(crate) fn reduce(values: &[f32], start: f32, join: impl Fn(f32, f32) -> f32) -> f32 {
    let (chunks, rest) = values.as_chunks::<LANES>();
    let mut lanes = [start; LANES];
    for chunk in chunks {
        for (lane, &value) in lanes.iter_mut().zip(chunk) {
            *lane = join(*lane, value);
        }
    }
    // Seen by the compiler, the last steps would make it narrow the loop above.
    let mut lanes = black_box(lanes);
    for half in [8, 4, 2, 1] {
        for at in 0..half {
            lanes[at] = join(lanes[at], lanes[at + half]);
        }
    }
    rest.iter().fold(lanes[0], |all, &value| join(all, value))
}

/// Adding this leaves the nearest integer in a float's low bits.
pub(super) const ROUNDER: f32 = 12_582_912.0;

/// Rounds `values` times `factor` to 16 bits.
#[inline(always)]
pub(crate) fn round(values: &[f32], factor: f32, words: &mut [i16]) {
    for (word, value) in words.iter_mut().zip(values) {
        *word = (value * factor + ROUNDER).to_bits() as i16;
    }
}

/// e^x to about five digits, without branches. The clamp keeps results clear of slow subnormals.
#[inline(always)]
fn exp(x: f32) -> f32 {
    let x = x.clamp(-50.0, 50.0);
    let shifted = x * std::f32::consts::LOG2_E + ROUNDER;
    let r = x - (shifted - ROUNDER) * std::f32::consts::LN_2;
    let series =
        1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0)))));
    series * f32::from_bits(shifted.to_bits().wrapping_add(127) << 23)
}

#[cfg(test)]
mod tests {
    #[test]
    fn exp_is_close_over_its_range() {
        for x in (-500..=500).map(|step| step as f32 / 10.0) {
            assert!((super::exp(x) / x.exp() - 1.0).abs() < 2e-5, "{x}");
        }
    }
}
