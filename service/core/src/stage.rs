//! The stages of work, as the bits that the index keeps for each file. Their values are stored.

pub(crate) const READ: u32 = 1;
pub(crate) const CLASSIFY: u32 = 1 << 1;
/// Decoding its pictures.
pub(crate) const LOOK: u32 = 1 << 2;
/// Embedding the start of its text, and its description.
pub(crate) const EMBED_TEXT: u32 = 1 << 3;
pub(crate) const EMBED_PICTURE: u32 = 1 << 4;
pub(crate) const EMBED_PASSAGES: u32 = 1 << 5;
pub(crate) const OCR: u32 = 1 << 6;
/// Reading it again at some later time, since the reader crashed or timed out.
pub(crate) const RETRY: u32 = 1 << 7;

pub(crate) const EMBED: u32 = EMBED_TEXT | EMBED_PICTURE | EMBED_PASSAGES;
/// What a file's kind rests on, once it is read.
pub(crate) const UNDERSTAND: u32 = LOOK | OCR | EMBED_TEXT | EMBED_PICTURE;
pub(crate) const ALL: u32 = READ | CLASSIFY | UNDERSTAND | EMBED_PASSAGES;
