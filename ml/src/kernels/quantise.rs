//! Rounds rows of weights or inputs to 8 bits, with a scale for each row.

use rten_gemm::GemmExecutor;

use super::{
    KernelSet,
    passes::{ROUNDER, peak, vectorised},
    rows::Rows,
};

/// The kernels take unsigned inputs, so they are shifted by this.
pub(super) const ZERO_POINT: i32 = 128;

/// One side of a product.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Inputs,
    Weights,
}

#[derive(Default)]
pub(crate) struct Quantised {
    bytes: Vec<u8>,
    pub(crate) scales: Vec<f32>,
    row: Rows,
}

impl Quantised {
    /// Rounds each row that `write` makes as finely as `set` allows. The width must be a multiple of 8.
    #[inline(always)]
    pub(crate) fn fill(
        &mut self,
        set: KernelSet,
        side: Side,
        [count, width]: [usize; 2],
        write: impl Fn(usize, &mut [f32]),
    ) {
        assert!(set.is_supported() && width.is_multiple_of(8));
        // Where rten-gemm adds pairs of products in 16 bits, only 7-bit weights fit.
        let is_narrow = (set, side) == (KernelSet::General, Side::Weights)
            && GemmExecutor::<u8, i8, i32>::new().may_saturate();
        let limit = if is_narrow { 63.0 } else { 127.0 };
        let shift = ROUNDER
            + if side == Side::Inputs {
                ZERO_POINT as f32
            } else {
                0.0
            };
        self.bytes.resize(self.bytes.len().max(count * width), 0);
        self.scales.clear();
        let row = self.row.reshape(1, width);
        vectorised(
            #[inline(always)]
            || {
                for (index, bytes) in self.bytes.chunks_mut(width).take(count).enumerate() {
                    write(index, row);
                    let factor = match set {
                        #[cfg(target_arch = "x86_64")]
                        // SAFETY: the processor has this set, as just checked.
                        KernelSet::Avx2 => unsafe { super::avx2::factor(row, side) },
                        _ => limit / peak(row),
                    };
                    for (byte, value) in bytes.iter_mut().zip(row.iter()) {
                        *byte = (value * factor + shift).to_bits() as u8;
                    }
                    self.scales.push(factor.recip());
                }
            },
        );
    }

    pub(crate) fn width(&self) -> usize {
        self.row.width()
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes[..self.scales.len() * self.width()]
    }
}

/// The channels that [`rotate`] mixes, which is also what it multiplies a product by.
pub(crate) const ROTATED: usize = 32;

/// Writes the Hadamard rotation of `values` less `mean`, which spreads out the few large channels
/// of a narrow row. The general set has none.
#[inline(always)]
pub(crate) fn rotate(set: KernelSet, values: &[f32], mean: &[f32], row: &mut [f32]) {
    assert!(set != KernelSet::General && set.is_supported());
    #[cfg(target_arch = "x86_64")]
    // SAFETY: each of the other sets includes AVX2 and FMA.
    unsafe {
        super::avx2::rotate(
            values.as_chunks().0,
            mean.as_chunks().0,
            row.as_chunks_mut().0,
        );
    }
}
