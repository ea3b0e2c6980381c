//! The transformer block that both towers are built from.

use candle_core::{DType, Device, Tensor};
use candle_nn::{ops::rms_norm, rotary_emb::rope_thd};

use super::{
    Error,
    kernels::{gated_gelu, softmax},
    product::{Arithmetic, Linear, between_activations},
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
        Ok(rms_norm(input, &self.0, 1e-6)?)
    }
}

/// Rotary position angles for a sequence.
pub(super) struct Rotary {
    cos: Tensor,
    sin: Tensor,
    /// The channels that turn with one position.
    width: usize,
}

impl Rotary {
    /// `positions` holds, token by token, one position for each `width` channels of a head.
    pub(super) fn new(positions: &[usize], width: usize, theta: f32) -> Result<Self, Error> {
        let speeds: Vec<_> = (0..width / 2)
            .map(|i| theta.powf(-2.0 * i as f32 / width as f32))
            .collect();
        let angles = positions
            .iter()
            .flat_map(|&at| speeds.iter().map(move |speed| at as f32 * speed));
        let angles =
            Tensor::from_iter(angles, &Device::Cpu)?.reshape((positions.len(), width / 2))?;
        Ok(Self {
            cos: angles.cos()?,
            sin: angles.sin()?,
            width,
        })
    }

    /// Turns `[tokens, heads, channels]`, and gives `[heads, tokens, channels]`.
    fn apply(&self, input: &Tensor) -> Result<Tensor, Error> {
        let (tokens, heads, channels) = input.dims3()?;
        // Heads go first, so that the axes of a picture patch count as successive positions.
        let rows = input
            .transpose(0, 1)?
            .contiguous()?
            .reshape((heads, (), 1, self.width))?;
        Ok(rope_thd(&rows, &self.cos, &self.sin)?.reshape((heads, tokens, channels))?)
    }
}

/// What a block needs to know about the sequence.
pub(super) struct Context {
    pub(super) rotary: Rotary,
    /// Added to the attention scores, `[tokens, tokens]`.
    pub(super) mask: Option<Tensor>,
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
        let hidden = (input + self.after_attention.apply(&attended)?)?;

        let normed = self.before_feed_forward.apply(&hidden)?;
        let [gate, up] = Linear::apply_all([&self.gate, &self.up], &normed, context.arithmetic)?;
        let fed = self
            .down
            .apply(&gated_gelu(&gate, &up)?, context.arithmetic)?;
        Ok((hidden + self.after_feed_forward.apply(&fed)?)?)
    }

    fn attend(&self, input: &Tensor, context: &Context) -> Result<Tensor, Error> {
        let tokens = input.dim(0)?;
        let [query, key, value] = Linear::apply_all(
            [&self.query, &self.key, &self.value],
            input,
            context.arithmetic,
        )?;
        let heads =
            |all: Tensor, norm: &Norm| norm.apply(&all.reshape((tokens, (), self.head_width))?);
        let query = context.rotary.apply(&heads(query, &self.query_norm)?)?;
        let key = context.rotary.apply(&heads(key, &self.key_norm)?)?;
        let value = heads(value, &self.value_norm)?
            .transpose(0, 1)?
            .contiguous()?;

        // One head at a time keeps its scores in the cache. Neighbouring heads share a key.
        let group = query.dim(0)? / key.dim(0)?;
        let mut mixed = Vec::new();
        for head in 0..query.dim(0)? {
            let mut scores = between_activations(&query.get(head)?, &key.get(head / group)?.t()?)?;
            if let Some(mask) = &context.mask {
                scores = (scores + mask)?;
            }
            mixed.push(between_activations(
                &softmax(&scores)?,
                &value.get(head / group)?,
            )?);
        }
        self.output
            .apply(&Tensor::cat(&mixed, 1)?, context.arithmetic)
    }
}
