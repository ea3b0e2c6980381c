//! The text tower, which turns a sequence of tokens or picture tokens into one unit vector.

use std::path::Path;

use candle_core::Tensor;
use rayon::prelude::*;

use super::{
    Error,
    attention::Rotary,
    block::{Block, Context, Norm, Share},
    kernels::gated_gelu,
    product::{Arithmetic, Linear},
    weights::{Matrix, Weights},
};

const LAYERS: usize = 24;
const WIDTH: usize = 512;
/// Every sixth layer sees the whole sequence; the others see this far to each side.
const WINDOW: usize = 512;
const GLOBAL_EVERY: usize = 6;

pub(super) struct TextTower {
    tokens: Matrix,
    from_picture: Linear,
    /// Gives each layer its own view of the tower's input.
    to_layer_inputs: Linear,
    layer_input_norm: Norm,
    layers: Vec<Layer>,
    norm: Norm,
    projection: Linear,
}

struct Layer {
    block: Block,
    input_gate: Linear,
    input_projection: Linear,
    input_norm: Norm,
    scale: f32,
}

impl TextTower {
    pub(super) fn open(folder: &Path) -> Result<Self, Error> {
        let weights = Weights::open(
            folder,
            "text.tensors",
            &["embed_vision.", "language_model."],
        )?;
        let linear = |name: &str| weights.matrix(&format!("{name}.weight")).map(Linear::new);
        let layer = |index| {
            let name = format!("language_model.layers.{index}");
            let scale = weights
                .vector(&format!("{name}.layer_scalar"))?
                .get(0)?
                .to_scalar::<f32>()?;
            Ok(Layer {
                block: Block::load(&weights, &name, "weight")?,
                input_gate: linear(&format!("{name}.ple_block.per_layer_input_gate"))?,
                input_projection: linear(&format!("{name}.ple_block.per_layer_projection"))?,
                input_norm: Norm::load(
                    &weights,
                    &format!("{name}.ple_block.post_per_layer_input_norm"),
                )?,
                scale,
            })
        };
        Ok(Self {
            tokens: weights.matrix("language_model.embed_tokens.weight")?,
            from_picture: linear("embed_vision.embedding_projection")?,
            to_layer_inputs: linear("language_model.ple.per_layer_model_projection")?,
            layer_input_norm: Norm::load(&weights, "language_model.ple.per_layer_projection_norm")?,
            layers: (0..LAYERS).map(layer).collect::<Result<_, Error>>()?,
            norm: Norm::load(&weights, "language_model.norm")?,
            projection: linear("language_model.embedding_projection")?,
        })
    }

    /// The tower's input for text tokens.
    pub(super) fn look_up(&self, tokens: &[u32]) -> Result<Tensor, Error> {
        let rows = self
            .tokens
            .select(tokens.iter().map(|&token| token as usize))?;
        Ok((rows * (WIDTH as f64).sqrt())?)
    }

    /// The tower's input for the picture tower's output.
    pub(super) fn admit_picture(&self, tokens: &Tensor) -> Result<Tensor, Error> {
        self.from_picture.apply(
            &Norm::unscaled(tokens.dim(1)?)?.apply(tokens)?,
            Arithmetic::Float,
        )
    }

    pub(super) fn forward(
        &self,
        input: &Tensor,
        arithmetic: Arithmetic,
    ) -> Result<Vec<f32>, Error> {
        let tokens = input.dim(0)?;
        let positions: Vec<_> = (0..tokens).collect();
        let local = Context {
            rotary: Rotary::new(&positions, 256, 1e4),
            window: WINDOW,
            arithmetic,
        };
        let global = Context {
            rotary: Rotary::new(&positions, 512, 1e6),
            window: usize::MAX,
            arithmetic,
        };
        if let Arithmetic::Int8 = arithmetic {
            let own = self.layers.iter().flat_map(|layer| {
                layer
                    .block
                    .linears()
                    .into_iter()
                    .chain([&layer.input_gate, &layer.input_projection])
            });
            Linear::prepare(own.chain([&self.to_layer_inputs]));
        }
        let mut shares = Share::split(input, arithmetic)?;
        let layer_inputs = shares.par_iter().map(|share| {
            self.to_layer_inputs
                .apply(&(&share.hidden / (WIDTH as f64).sqrt())?, arithmetic)
        });
        let layer_inputs = layer_inputs.collect::<Result<Vec<_>, Error>>()?;

        for (index, layer) in self.layers.iter().enumerate() {
            let context = if (index + 1) % GLOBAL_EVERY == 0 {
                &global
            } else {
                &local
            };
            layer.block.forward(&mut shares, context, |share, hidden| {
                let gate = layer.input_gate.apply(&hidden, arithmetic)?;
                let layer_input = layer_inputs[share].narrow(1, index * WIDTH, WIDTH)?;
                let gated = gated_gelu(&gate, &self.layer_input_norm.apply(&layer_input)?)?;
                let added = layer.input_projection.apply(&gated, arithmetic)?;
                layer.input_norm.add_to(&hidden, &added, layer.scale)
            })?;
        }

        // The projection is linear, so it can follow the mean instead of preceding it.
        let mean = self
            .norm
            .apply_in_parallel(&Share::join(&shares)?)?
            .mean_keepdim(0)?;
        let vector = self
            .projection
            .apply(&mean, Arithmetic::Float)?
            .squeeze(0)?
            .to_vec1::<f32>()?;
        let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
        if !length.is_normal() {
            return Err(Error(
                "the model gave no usable vector; its files may be damaged".into(),
            ));
        }
        Ok(vector.iter().map(|value| value / length).collect())
    }
}
