//! The transformer block that both towers are built from.

use candle_core::{DType, Device, Tensor};
use candle_nn::ops::rms_norm;

use super::{
    Error,
    attention::{Rotary, attend},
    kernels::{NORM_EPSILON, gated_gelu, normalise, with_values},
    product::{Arithmetic, Linear},
    weights::Weights,
};

/// Root-mean-square normalisation over the last dimension.
pub(super) struct Norm(Tensor);

impl Norm {
    pub(super) fn load(weights: &Weights, name: &str) -> Result<Self, Error> {
        Ok(Self(weights.vector(&format!("{name}.weight"))?))
    }

    pub(super) fn unscaled(width: usize) -> Result<Self, Error> {
        Ok(Self(Tensor::ones(width, DType::F32, &Device::Cpu)?))
    }

    pub(super) fn apply(&self, input: &Tensor) -> Result<Tensor, Error> {
        Ok(rms_norm(input, &self.0, NORM_EPSILON)?)
    }

    /// `(residual + norm(input)) * scale`.
    pub(super) fn add_to(
        &self,
        residual: &Tensor,
        input: &Tensor,
        scale: f32,
    ) -> Result<Tensor, Error> {
        Ok(with_values(residual, |residual| {
            normalise(input, &self.0, |start, run| {
                run.iter_mut()
                    .zip(&residual[start..])
                    .for_each(|(value, kept)| *value = (*value + kept) * scale);
            })
        })??)
    }

    /// Normalises each head of `[tokens, heads * channels]`, and turns it by its token's position.
    fn apply_to_heads(&self, input: &Tensor, rotary: Option<&Rotary>) -> Result<Tensor, Error> {
        let width = input.dim(1)?;
        Ok(normalise(input, &self.0, |start, head| {
            if let Some(rotary) = rotary {
                rotary.turn(start / width, head);
            }
        })?)
    }
}

/// What a block needs to know about the sequence.
pub(super) struct Context {
    pub(super) rotary: Rotary,
    /// How far to each side a token sees.
    pub(super) window: usize,
    pub(super) arithmetic: Arithmetic,
}

/// Bidirectional attention and a gated feed-forward, each between two norms.
pub(super) struct Block {
    before_attention: Norm,
    query: Linear,
    key: Linear,
    value: Linear,
    query_norm: Norm,
    key_norm: Norm,
    value_norm: Norm,
    output: Linear,
    after_attention: Norm,
    before_feed_forward: Norm,
    gate: Linear,
    up: Linear,
    down: Linear,
    after_feed_forward: Norm,
    head_width: usize,
}

impl Block {
    /// Loads the block named `prefix`, whose matrices' names end in `suffix`.
    pub(super) fn load(weights: &Weights, prefix: &str, suffix: &str) -> Result<Self, Error> {
        let norm = |name| Norm::load(weights, &format!("{prefix}.{name}"));
        let linear = |name| {
            weights
                .matrix(&format!("{prefix}.{name}.{suffix}"))
                .map(Linear::new)
        };
        let query_norm = norm("self_attn.q_norm")?;
        let head_width = query_norm.0.elem_count();
        Ok(Self {
            before_attention: norm("input_layernorm")?,
            query: linear("self_attn.q_proj")?,
            key: linear("self_attn.k_proj")?,
            value: linear("self_attn.v_proj")?,
            query_norm,
            key_norm: norm("self_attn.k_norm")?,
            value_norm: Norm::unscaled(head_width)?,
            output: linear("self_attn.o_proj")?,
            after_attention: norm("post_attention_layernorm")?,
            before_feed_forward: norm("pre_feedforward_layernorm")?,
            gate: linear("mlp.gate_proj")?,
            up: linear("mlp.up_proj")?,
            down: linear("mlp.down_proj")?,
            after_feed_forward: norm("post_feedforward_layernorm")?,
            head_width,
        })
    }

    /// Maps `[tokens, width]` to the same shape.
    pub(super) fn forward(&self, input: &Tensor, context: &Context) -> Result<Tensor, Error> {
        let attended = self.attend(&self.before_attention.apply(input)?, context)?;
        let hidden = self.after_attention.add_to(input, &attended, 1.0)?;

        let normed = self.before_feed_forward.apply(&hidden)?;
        let [gate, up] = Linear::apply_all([&self.gate, &self.up], &normed, context.arithmetic)?;
        let fed = self
            .down
            .apply(&gated_gelu(&gate, &up)?, context.arithmetic)?;
        self.after_feed_forward.add_to(&hidden, &fed, 1.0)
    }

    fn attend(&self, input: &Tensor, context: &Context) -> Result<Tensor, Error> {
        let [query, key, value] = Linear::apply_all(
            [&self.query, &self.key, &self.value],
            input,
            context.arithmetic,
        )?;
        let query = self
            .query_norm
            .apply_to_heads(&query, Some(&context.rotary))?;
        let key = self.key_norm.apply_to_heads(&key, Some(&context.rotary))?;
        let value = self.value_norm.apply_to_heads(&value, None)?;
        let mixed = attend(&query, &key, &value, self.head_width, context.window)?;
        self.output.apply(&mixed, context.arithmetic)
    }
}
