//! EmbeddingGemma 2 on candle: texts and pictures as unit vectors in one space.

mod attention;
mod block;
mod linear;
mod picture_tower;
mod rotation;
mod text_tower;
mod tokenizer;
mod weights;

use std::{io, path::Path};

use candle_core::Tensor;
use image::RgbImage;

use block::Share;
use linear::Arithmetic;
use picture_tower::PictureTower;
use text_tower::TextTower;
use tokenizer::Tokenizer;

const BEGIN: u32 = 2;
const END: u32 = 1;
const BEGIN_PICTURE: u32 = 255_999;
const END_PICTURE: u32 = 258_882;

/// Queries up to this many tokens are done before the weights could have been packed.
const SHORT_QUERY: usize = 48;
/// The model's context.
const MAX_TOKENS: usize = 8192;

/// Why the model could not be loaded or run.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self(error.to_string())
    }
}

impl From<candle_core::Error> for Error {
    fn from(error: candle_core::Error) -> Self {
        Self(error.to_string())
    }
}

impl From<rten_gemm::GemmError> for Error {
    fn from(error: rten_gemm::GemmError) -> Self {
        Self(error.to_string())
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self(error.to_string())
    }
}

/// Embeds text. Weights are mapped, so opening takes milliseconds.
///
/// One call uses all cores. Calls from several threads share them, and waste less on waiting.
pub struct TextEmbedder {
    tokenizer: Tokenizer,
    tower: TextTower,
}

impl TextEmbedder {
    /// Names the vector space. Vectors stored under another id must not be mixed with these.
    pub const ID: &str = "embeddinggemma-2@f9972ac2/1";

    /// Opens the model in `folder`, as `dz-models` lays it out.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        Ok(Self {
            tokenizer: Tokenizer::open(folder)?,
            tower: TextTower::open(folder)?,
        })
    }

    /// Embeds the first `max_tokens` tokens of `text`, which already carries its task prefix.
    pub fn embed(&self, text: &str, max_tokens: usize) -> Result<Vec<f32>, Error> {
        self.run(
            &self.tokens(text, max_tokens),
            Arithmetic::Int8,
            Share::THRIFTY,
        )
    }

    /// As [`Self::embed`], but a short text is done sooner, at the cost of more cores.
    pub fn embed_awaited(&self, text: &str, max_tokens: usize) -> Result<Vec<f32>, Error> {
        self.run(&self.tokens(text, max_tokens), Arithmetic::Int8, 1)
    }

    /// As [`Self::embed`], but quickest when a process embeds just one short text.
    pub fn embed_once(&self, text: &str, max_tokens: usize) -> Result<Vec<f32>, Error> {
        let tokens = self.tokens(text, max_tokens);
        let short = tokens.len() <= SHORT_QUERY;
        self.run(
            &tokens,
            if short {
                Arithmetic::Float
            } else {
                Arithmetic::Int8
            },
            1,
        )
    }

    fn tokens(&self, text: &str, max_tokens: usize) -> Vec<u32> {
        let room = max_tokens.min(MAX_TOKENS).saturating_sub(2);
        [
            &[BEGIN],
            self.tokenizer.encode(text, room).as_slice(),
            &[END],
        ]
        .concat()
    }

    fn run(
        &self,
        tokens: &[u32],
        arithmetic: Arithmetic,
        least_share: usize,
    ) -> Result<Vec<f32>, Error> {
        in_pool(|| {
            self.tower
                .forward(&self.tower.look_up(tokens)?, arithmetic, least_share)
        })
    }
}

/// Embeds pictures into the space of a [`TextEmbedder`].
pub struct PictureEmbedder {
    tower: PictureTower,
}

impl PictureEmbedder {
    /// Opens the picture tower in `folder`, as `dz-models` lays it out.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        Ok(Self {
            tower: PictureTower::open(folder)?,
        })
    }

    /// Embeds `picture` as at most 70 tokens, which then pass through the text tower.
    pub fn embed(&self, text: &TextEmbedder, picture: &RgbImage) -> Result<Vec<f32>, Error> {
        in_pool(|| {
            let inputs = [
                text.tower.look_up(&[BEGIN, BEGIN_PICTURE])?,
                text.tower.admit_picture(&self.tower.forward(picture)?)?,
                text.tower.look_up(&[END_PICTURE, END])?,
            ];
            text.tower
                .forward(&Tensor::cat(&inputs, 0)?, Arithmetic::Int8, Share::THRIFTY)
        })
    }
}

/// Runs a whole pass on one of rayon's threads, so that its many small steps need no hand-over.
fn in_pool<T: Send>(pass: impl FnOnce() -> T + Send) -> T {
    rayon::scope(|_| pass())
}
