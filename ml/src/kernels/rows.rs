//! A matrix of activations whose memory is used again from layer to layer.

use std::slice::{ChunksExact, ChunksExactMut};

use bytemuck::{Pod, Zeroable};
use candle_core::{Device, Error, Tensor};

const LINE: usize = 16;

/// Vector loads that straddle two cache lines cost double.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([f32; LINE]);

#[derive(Default)]
pub(crate) struct Rows {
    lines: Vec<Line>,
    count: usize,
    width: usize,
}

impl Rows {
    pub(crate) fn of(tensor: &Tensor) -> Result<Self, Error> {
        let (count, width) = tensor.dims2()?;
        let mut rows = Self::default();
        rows.reshape(count, width)
            .copy_from_slice(&tensor.flatten_all()?.to_vec1()?);
        Ok(rows)
    }

    pub(crate) fn to_tensor(&self) -> Result<Tensor, Error> {
        Tensor::from_slice(self.values(), (self.count, self.width), &Device::Cpu)
    }

    /// Gives all values, which are not cleared: after a change of shape they are stale.
    pub(crate) fn reshape(&mut self, count: usize, width: usize) -> &mut [f32] {
        let lines = (count * width).div_ceil(LINE);
        if self.lines.len() < lines {
            self.lines.resize(lines, Line::zeroed());
        }
        (self.count, self.width) = (count, width);
        &mut bytemuck::cast_slice_mut(&mut self.lines)[..count * width]
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn values(&self) -> &[f32] {
        &bytemuck::cast_slice(&self.lines)[..self.count * self.width]
    }

    pub(crate) fn values_mut(&mut self) -> &mut [f32] {
        self.reshape(self.count, self.width)
    }

    /// The values that it has room for.
    pub(crate) fn capacity(&self) -> usize {
        self.lines.len() * LINE
    }

    pub(crate) fn iter(&self) -> ChunksExact<'_, f32> {
        self.values().chunks_exact(self.width)
    }

    pub(crate) fn iter_mut(&mut self) -> ChunksExactMut<'_, f32> {
        let (count, width) = (self.count, self.width);
        self.reshape(count, width).chunks_exact_mut(width)
    }
}
