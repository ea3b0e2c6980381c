//! Rounds rows of weights or activations to 8 bits, with a scale for each row.
//!
//! A few channels are far larger than the rest and would use up that range, so both sides of a
//! product are first turned by the same Hadamard rotation: it spreads them out, and cancels.

use std::hint::black_box;

use super::{
    kernels::{ROUNDER, peak, vectorised},
    rows::Rows,
};

/// Channels that are rotated together. Every width in the model is a multiple of it.
pub(super) const BLOCK: usize = 256;
/// The nearest channels that the rotation mixes; anything closer would not vectorise.
const FIRST_STRIDE: usize = 8;
/// The unnormalised rotation of both sides multiplies their product by this.
pub(super) const ROTATION_GAIN: f32 = (BLOCK / FIRST_STRIDE) as f32;

#[derive(Default)]
pub(super) struct Quantised {
    bytes: Vec<u8>,
    pub(super) scales: Vec<f32>,
    row: Rows,
}

impl Quantised {
    /// Rotates each row that `write` makes, and rounds it into `zero ± limit`.
    pub(super) fn fill(
        &mut self,
        [count, width]: [usize; 2],
        zero: i32,
        limit: f32,
        write: impl Fn(usize, &mut [f32]),
    ) {
        self.bytes.resize(self.bytes.len().max(count * width), 0);
        self.scales.clear();
        let row = self.row.reshape(1, width);
        for (index, bytes) in self.bytes.chunks_mut(width).take(count).enumerate() {
            write(index, row);
            self.scales.push(round(row, zero, limit, bytes));
        }
    }

    pub(super) fn width(&self) -> usize {
        self.row.width()
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes[..self.scales.len() * self.width()]
    }
}

fn round(row: &mut [f32], zero: i32, limit: f32, bytes: &mut [u8]) -> f32 {
    vectorised(
        #[inline(always)]
        || {
            for block in row.as_chunks_mut().0 {
                rotate(block);
            }
            let top = peak(row);
            let (factor, shift) = (limit / top, ROUNDER + zero as f32);
            for (byte, value) in bytes.iter_mut().zip(row.iter()) {
                *byte = (value * factor + shift).to_bits() as u8;
            }
            top / limit
        },
    )
}

#[inline(always)]
fn rotate(block: &mut [f32; BLOCK]) {
    butterflies::<FIRST_STRIDE>(block);
    butterflies::<16>(block);
    butterflies::<32>(block);
    butterflies::<64>(block);
    butterflies::<128>(block);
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
