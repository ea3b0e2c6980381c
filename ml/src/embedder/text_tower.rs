//! The text tower, which turns a sequence of tokens or picture tokens into one unit vector.

use std::path::Path;

use candle_core::Tensor;

use super::{
    Error,
    attention::Rotary,
    block::{Block, Context, Norm, Share},
    linear::{Arithmetic, Linear, Operand},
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

    layer_input_norm: Norm,
    layers: Vec<Layer>,
    norm: Norm,
    projection: Linear,
}

struct Layer {
    block: Block,
    /// Gives the layer its own view of the tower's input.
    from_input: Linear,
    input_gate: Linear,
    input_projection: Linear,
    input_norm: Norm,
    scale: f32,
}

impl Layer {
    fn linears(&self) -> impl Iterator<Item = &Linear> {
        let own = [&self.from_input, &self.input_gate, &self.input_projection];
        self.block.linears().into_iter().chain(own)
    }
}

impl TextTower {
    pub(super) fn open(folder: &Path) -> Result<Self, Error> {
        let weights = Weights::open(
            folder,
            "text.tensors",
            &["embed_vision.", "language_model."],
        )?;
        let linear = |name: &str| weights.matrix(&format!("{name}.weight")).map(Linear::new);
        let from_input = weights.matrix("language_model.ple.per_layer_model_projection.weight")?;
        let layer = |index| {
            let name = format!("language_model.layers.{index}");
            let scale = weights.vector(&format!("{name}.layer_scalar"))?[0];
            Ok(Layer {
                block: Block::load(&weights, &name, "weight")?,
                from_input: Linear::new(from_input.part(index, LAYERS)),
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
        let normed = Norm::unscaled(tokens.dim(1)?).of_sequence(tokens)?;
        Ok(self.from_picture.in_one_go(&normed)?.to_tensor()?)
    }

    pub(super) fn forward(
        &self,
        input: &Tensor,
        arithmetic: Arithmetic,
        least_share: usize,
    ) -> Result<Vec<f32>, Error> {
        let tokens = input.dim(0)?;
        let positions: Vec<_> = (0..tokens).collect();
        let local = Context {
            rotary: Rotary::new(&positions, 256, 1e4),
            window: WINDOW,
        };
        let global = Context {
            rotary: Rotary::new(&positions, 512, 1e6),
            window: usize::MAX,
        };
        if let Arithmetic::Int8 = arithmetic {
            Linear::prepare(self.layers.iter().flat_map(Layer::linears));
        }
        let mut shares = Share::split(input, arithmetic, least_share)?;
        let inputs = Vec::from_iter(shares.iter().map(|share| {
            let mut input = Operand::new(arithmetic);
            input.set_with(&share.hidden, |row| {
                row.iter_mut()
                    .for_each(|value| *value /= (WIDTH as f32).sqrt())
            });
            input
        }));

        for (index, layer) in self.layers.iter().enumerate() {
            let context = if (index + 1) % GLOBAL_EVERY == 0 {
                &global
            } else {
                &local
            };
            layer
                .block
                .forward(&mut shares, context, |position, share| {
                    layer
                        .from_input
                        .apply(&inputs[position], &mut share.inner)?;
                    (share.inner.iter_mut()).for_each(|row| self.layer_input_norm.apply(row));
                    layer
                        .input_gate
                        .gate(share.operand.set(&share.hidden), &mut share.inner)?;
                    layer
                        .input_projection
                        .apply(share.operand.set(&share.inner), &mut share.change)?;
                    layer
                        .input_norm
                        .add_to(&mut share.hidden, &mut share.change, layer.scale);
                    Ok(())
                })?;
        }

        // The projection is linear, so it can follow the mean instead of preceding it.
        let mean = self
            .norm
            .of_sequence(&Share::join(&shares)?)?
            .mean_keepdim(0)?;
        let projected = self.projection.in_one_go(&mean)?;
        let vector = projected.values();
        let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
        if !length.is_normal() {
            return Err(Error(
                "the model gave no usable vector; its files may be damaged".into(),
            ));
        }
        Ok(vector.iter().map(|value| value / length).collect())
    }
}
