//! The arithmetic that the embedder and OCR spend their time in.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
pub(crate) mod factor;
pub(crate) mod packed;
pub(crate) mod panels;
pub(crate) mod passes;
pub(crate) mod quantise;
pub(crate) mod rows;
mod set;

pub use set::KernelSet;
