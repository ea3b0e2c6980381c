//! How many more bytes a file may unpack.

use std::cell::Cell;
use std::io::Read;
use std::rc::Rc;

use crate::ReadError;
use crate::error::{Result, damaged};

/// Clones draw on the same bytes.
#[derive(Clone)]
pub(crate) struct Budget(Rc<Cell<u64>>);

impl Budget {
    pub(crate) fn new(bytes: u64) -> Self {
        Self(Rc::new(Cell::new(bytes)))
    }

    pub(crate) fn left(&self) -> u64 {
        self.0.get()
    }

    pub(crate) fn spend(&self, bytes: u64) -> Result<()> {
        let left = self.left().checked_sub(bytes);
        self.0.set(left.ok_or(ReadError::UnpacksTooLarge)?);
        Ok(())
    }

    /// Spends whatever is beyond `bytes`.
    pub(crate) fn lower_to(&self, bytes: u64) {
        self.0.set(self.left().min(bytes));
    }

    /// Gives `work` half of what is left, so that a bomb leaves something for the files after it.
    pub(crate) fn share<T>(&self, work: impl FnOnce(Self) -> T) -> T {
        let granted = self.left() / 2;
        let half = Self::new(granted);
        let outcome = work(half.clone());
        self.lower_to(self.left() - (granted - half.left()));
        outcome
    }

    /// All of `source`, which is said to hold `size` bytes.
    pub(crate) fn unpack(&self, source: impl Read, size: u64) -> Result<Vec<u8>> {
        self.spend(size)?;
        let mut bytes = Vec::with_capacity(size as usize + 1);
        // One byte more reaches the checksum, and shows an entry that understates its size.
        let length = source.take(size + 1).read_to_end(&mut bytes);
        if length.map_err(damaged)? as u64 == size {
            Ok(bytes)
        } else {
            Err(ReadError::Damaged)
        }
    }

    /// All of `source`, whose size shows only at its end.
    pub(crate) fn unpack_stream(&self, source: impl Read) -> Result<Vec<u8>> {
        let (mut bytes, mut source) = (Vec::new(), source.take(self.left()));
        let outcome = source.read_to_end(&mut bytes);
        self.lower_to(source.limit());
        outcome.map_err(damaged)?;
        if self.left() == 0 {
            return Err(ReadError::UnpacksTooLarge);
        }
        Ok(bytes)
    }
}
