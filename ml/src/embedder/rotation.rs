//! Spreads a row's few large channels over the others, since they would use up the range of 8 bits.
//!
//! Both sides of a product are turned by the same Hadamard rotation, which cancels in it.

use std::hint::black_box;

use crate::kernels::passes::vectorised;

/// Channels that are rotated together. Every width in the model is a multiple of it.
pub(super) const BLOCK: usize = 256;
/// The nearest channels that the rotation mixes; anything closer would not vectorise.
const FIRST_STRIDE: usize = 8;
/// The unnormalised rotation of both sides multiplies their product by this.
pub(super) const GAIN: f32 = (BLOCK / FIRST_STRIDE) as f32;

pub(super) fn rotate(row: &mut [f32]) {
    vectorised(
        #[inline(always)]
        || {
            for block in row.as_chunks_mut().0 {
                butterflies::<FIRST_STRIDE>(block);
                butterflies::<16>(block);
                butterflies::<32>(block);
                butterflies::<64>(block);
                butterflies::<128>(block);
            }
        },
    )
}

#[inline(always)]
fn butterflies<const STRIDE: usize>(block: &mut [f32; BLOCK]) {
    for pair in block.as_chunks_mut::<STRIDE>().0.as_chunks_mut().0 {
        // Hides the outer loop from the compiler, which would vectorise it with slow gathers.
        let [low, high] = black_box(pair);
        for (low, high) in low.iter_mut().zip(high) {
            (*low, *high) = (*low + *high, *low - *high);
        }
    }
}
