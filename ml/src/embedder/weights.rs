//! Named bf16 tensors, read straight from a mapped run of the safetensors checkpoint.

use std::{collections::HashMap, fs, ops::Range, path::Path, sync::Arc};

use candle_core::{Device, Tensor};
use memmap2::{Mmap, UncheckedAdvice};
use serde::Deserialize;

use super::Error;

/// Maps a model file for reading.
pub(super) fn map(path: &Path) -> std::io::Result<Mmap> {
    let file = fs::File::open(path)?;
    // SAFETY: model files are renamed into place when whole, and never written again.
    unsafe { Mmap::map(&file) }
}

#[derive(Deserialize)]
struct Entry {
    #[serde(default)]
    shape: Vec<usize>,
    #[serde(default)]
    data_offsets: (usize, usize),
}

/// The tensors of one tower.
pub(super) struct Weights {
    bytes: Arc<Mmap>,
    entries: HashMap<String, Entry>,
    /// The offset of `bytes` among the checkpoint's data.
    start: usize,
}

impl Weights {
    /// Opens `file`, which holds the tensors whose names begin with one of `prefixes`.
    pub(super) fn open(folder: &Path, file: &str, prefixes: &[&str]) -> Result<Self, Error> {
        let header = fs::read(folder.join("tensors.header"))?;
        let json = header.get(size_of::<u64>()..).unwrap_or_default();
        let mut entries: HashMap<String, Entry> = serde_json::from_slice(json)?;
        entries.retain(|name, _| prefixes.iter().any(|prefix| name.starts_with(prefix)));
        let start = entries
            .values()
            .map(|entry| entry.data_offsets.0)
            .min()
            .unwrap_or(0);
        Ok(Self {
            bytes: Arc::new(map(&folder.join(file))?),
            entries,
            start,
        })
    }

    /// The tensor `name`, as rows of its last dimension.
    pub(super) fn matrix(&self, name: &str) -> Result<Matrix, Error> {
        let found = self.entries.get(name).and_then(|entry| {
            let range =
                entry.data_offsets.0 - self.start..entry.data_offsets.1.checked_sub(self.start)?;
            let values: &[u16] = bytemuck::try_cast_slice(self.bytes.get(range.clone())?).ok()?;
            let columns = *entry.shape.last()?;
            let rows = values.len().checked_div(columns)?;
            Some(Matrix {
                bytes: self.bytes.clone(),
                range,
                rows,
                columns,
            })
        });
        found.ok_or_else(|| Error(format!("the model lacks the tensor {name}")))
    }

    /// The one-dimensional tensor `name`.
    pub(super) fn vector(&self, name: &str) -> Result<Vec<f32>, Error> {
        Ok(self.matrix(name)?.select([0])?.squeeze(0)?.to_vec1()?)
    }
}

/// A mapped matrix. Only the rows that are used are ever read from disk.
pub(super) struct Matrix {
    bytes: Arc<Mmap>,
    range: Range<usize>,
    pub(super) rows: usize,
    pub(super) columns: usize,
}

impl Matrix {
    /// The `index`th of `parts` equal runs of rows.
    pub(super) fn part(&self, index: usize, parts: usize) -> Self {
        let rows = self.rows / parts;
        let size = rows * self.columns * size_of::<u16>();
        let start = self.range.start + index * size;
        Self {
            bytes: self.bytes.clone(),
            range: start..start + size,
            rows,
            columns: self.columns,
        }
    }

    /// Widens row `index` into `out`.
    #[inline(always)]
    pub(super) fn read_row(&self, index: usize, out: &mut [f32]) {
        let values: &[u16] = bytemuck::cast_slice(&self.bytes[self.range.clone()]);
        for (out, &bits) in out
            .iter_mut()
            .zip(&values[index * self.columns..][..self.columns])
        {
            *out = f32::from_bits(u32::from(bits) << 16);
        }
    }

    /// Stops counting its pages as this process's memory. A later read fetches them again.
    pub(super) fn release(&self) {
        // SAFETY: the mapping is read-only and shared, so its bytes stay what they are.
        let _ = unsafe {
            self.bytes.unchecked_advise_range(
                UncheckedAdvice::DontNeed,
                self.range.start,
                self.range.len(),
            )
        };
    }

    /// The given rows as a tensor.
    pub(super) fn select(&self, rows: impl IntoIterator<Item = usize>) -> Result<Tensor, Error> {
        let mut values = Vec::new();
        for row in rows {
            if row >= self.rows {
                return Err(Error(format!("the model has no row {row}")));
            }
            let start = values.len();
            values.resize(start + self.columns, 0.0);
            self.read_row(row, &mut values[start..]);
        }
        Ok(Tensor::from_vec(values, ((), self.columns), &Device::Cpu)?)
    }
}
