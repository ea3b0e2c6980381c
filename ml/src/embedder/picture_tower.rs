//! The picture tower, which turns pixels into tokens for the text tower.

use std::path::Path;

use candle_core::{Device, Tensor};
use fast_image_resize::FilterType;
use image::RgbImage;

use super::{
    Error,
    attention::Rotary,
    block::{Block, Context, Share},
    linear::{Arithmetic, Linear},
    weights::{Matrix, Weights},
};
use crate::{
    kernels::{
        KernelSet,
        factor::{Factor, RowsAre},
        rows::Rows,
    },
    resize::resize,
};

const LAYERS: usize = 16;
/// A patch's side in pixels.
const PATCH: usize = 16;
/// A token's side in patches.
const POOL: usize = 3;
/// The model's smallest budget. Its default of 280 costs five times as much.
const MAX_TOKENS: usize = 70;

pub(super) struct PictureTower {
    /// A patch is mostly its mean colour, and 8 bits would drown the detail.
    from_pixels: Factor,
    /// A row for each column of patches, then as many for the rows of patches.
    positions: Matrix,
    blocks: Vec<Block>,
}

impl PictureTower {
    pub(super) fn open(folder: &Path) -> Result<Self, Error> {
        let weights = Weights::open(folder, "pictures.tensors", &["vision_tower."])?;
        let block = |index| {
            Block::load(
                &weights,
                &format!("vision_tower.encoder.layers.{index}"),
                "linear.weight",
            )
        };
        let from_pixels = weights.matrix("vision_tower.patch_embedder.input_proj.weight")?;
        let from_pixels = Rows::of(&from_pixels.select(0..from_pixels.rows)?)?;
        Ok(Self {
            from_pixels: Factor::new(
                KernelSet::in_use(),
                &Vec::from_iter(from_pixels.iter()),
                RowsAre::Outputs,
            ),
            positions: weights.matrix("vision_tower.patch_embedder.position_embedding_table")?,
            blocks: (0..LAYERS).map(block).collect::<Result<_, _>>()?,
        })
    }

    /// Gives `[tokens, width]`.
    pub(super) fn forward(&self, picture: &RgbImage) -> Result<Tensor, Error> {
        if picture.is_empty() {
            return Err(Error("the picture has no pixels".into()));
        }
        let (across, down) = token_grid(picture.width(), picture.height());
        let (columns, rows) = (across * POOL, down * POOL);
        let places: Vec<_> = (0..rows * columns)
            .map(|patch| [patch % columns, patch / columns])
            .collect();

        let (patches, mut embedded) = (
            Rows::of(&patches(picture, columns, rows)?)?,
            Rows::default(),
        );
        self.from_pixels
            .multiply(&Vec::from_iter(patches.iter()), &mut embedded)?;
        let x = self.positions.select(places.iter().map(|[x, _]| *x))?;
        let y = self
            .positions
            .select(places.iter().map(|[_, y]| self.positions.rows / 2 + y))?;
        let mut shares = Share::split(
            &(embedded.to_tensor()? + x + y)?,
            Arithmetic::Int8,
            Share::THRIFTY,
        )?;
        let rotary = Rotary::new(places.as_flattened(), 32, 100.0);
        let context = Context {
            rotary,
            window: usize::MAX,
        };
        Linear::prepare(self.blocks.iter().flat_map(Block::linears));
        for block in &self.blocks {
            block.forward(&mut shares, &context, |_, _| Ok(()))?;
        }
        // The sum stands for a scaled mean, since a norm comes next.
        let pooled = Share::join(&shares)?
            .reshape((down, POOL, across, POOL, ()))?
            .sum(3)?
            .sum(1)?;
        Ok(pooled.reshape((down * across, ()))?)
    }
}

/// The most tokens across and down that keep the picture's shape within the budget.
fn token_grid(width: u32, height: u32) -> (usize, usize) {
    let along = |side: u32, other: u32| {
        let tokens = (MAX_TOKENS as f64 * f64::from(side) / f64::from(other)).sqrt();
        (tokens as usize).clamp(1, MAX_TOKENS)
    };
    (along(width, height), along(height, width))
}

/// Gives `[patches, pixel values]`, from -1 to 1.
fn patches(picture: &RgbImage, columns: usize, rows: usize) -> Result<Tensor, Error> {
    let (width, height) = ((columns * PATCH) as u32, (rows * PATCH) as u32);
    let scaled = resize(picture, width, height, FilterType::CatmullRom);
    let values = scaled.iter().map(|&value| f32::from(value) / 127.5 - 1.0);
    let pixels =
        Tensor::from_iter(values, &Device::Cpu)?.reshape((rows, PATCH, columns, PATCH * 3))?;
    Ok(pixels.transpose(1, 2)?.reshape((rows * columns, ()))?)
}
