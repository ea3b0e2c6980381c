//! A matrix of activations whose memory is used again from layer to layer.

use std::slice::{ChunksExact, ChunksExactMut};

use bytemuck::{Pod, Zeroable};
use candle_core::{Device, Tensor};

use super::Error;

const LINE: usize = 16;

/// Vector loads that straddle two cache lines cost double.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([f32; LINE]);

#[derive(Default)]
pub(super) struct Rows {
    lines: Vec<Line>,
    count: usize,
    width: usize,
}

impl Rows {
    pub(super) fn of(tensor: &Tensor) -> Result<Self, Error> {
        let (count, width) = tensor.dims2()?;
        let mut rows = Self::default();
        rows.reshape(count, width)
            .copy_from_slice(&tensor.flatten_all()?.to_vec1()?);
        Ok(rows)
    }

    pub(super) fn to_tensor(&self) -> Result<Tensor, Error> {
        Ok(Tensor::from_slice(
            self.values(),
            (self.count, self.width),
            &Device::Cpu,
        )?)
    }

    /// Gives all values, which are not cleared: after a change of shape they are stale.
    pub(super) fn reshape(&mut self, count: usize, width: usize) -> &mut [f32] {
        let lines = (count * width).div_ceil(LINE);
        if self.lines.len() < lines {
            self.lines.resize(lines, Line::zeroed());
        }
        (self.count, self.width) = (count, width);
        &mut bytemuck::cast_slice_mut(&mut self.lines)[..count * width]
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }

    pub(super) fn values(&self) -> &[f32] {
        &bytemuck::cast_slice(&self.lines)[..self.count * self.width]
    }

    pub(super) fn iter(&self) -> ChunksExact<'_, f32> {
        self.values().chunks_exact(self.width)
    }

    pub(super) fn iter_mut(&mut self) -> ChunksExactMut<'_, f32> {
        let (count, width) = (self.count, self.width);
        self.reshape(count, width).chunks_exact_mut(width)
    }
}
