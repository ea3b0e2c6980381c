//! The models behind Dropzone Zero, and the ways to run them.
//!
//! [`embedder`] runs EmbeddingGemma 2 in this process, and [`ocr`] reads the text in pictures.
//! [`ollama`] talks to a local Ollama server.

pub mod embedder;
mod kernels;
pub mod ocr;
pub mod ollama;
mod resize;
pub mod tabpfn;

pub use kernels::KernelSet;
