//! The transformer block that both towers are built from.

use candle_core::{DType, Device, Tensor};
use candle_nn::ops::rms_norm;
use rayon::prelude::*;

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
        Ok(normalise(input, &self.0, |_, _| {})?)
    }

    /// As [`Self::apply`], for a whole sequence on all cores.
    pub(super) fn apply_in_parallel(&self, input: &Tensor) -> Result<Tensor, Error> {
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
                for (value, kept) in run.iter_mut().zip(&residual[start..]) {
                    *value = (*value + kept) * scale;
                }
            })
        })??)
    }

    /// Normalises each head of `[tokens, heads * channels]`, and turns it by its token's position.
    fn apply_to_heads(
        &self,
        input: &Tensor,
        first_token: usize,
        rotary: Option<&Rotary>,
    ) -> Result<Tensor, Error> {
        let width = input.dim(1)?;
        Ok(normalise(input, &self.0, |start, head| {
            if let Some(rotary) = rotary {
                rotary.turn(first_token + start / width, head);
            }
        })?)
    }
}

/// A run of tokens that one thread takes through a whole tower. Only attention looks beyond it, so
/// threads meet twice a block, and each keeps its activations in its own cache.
pub(super) struct Share {
    first_token: usize,
    pub(super) hidden: Tensor,
}

impl Share {
    /// With fewer tokens, reading the weights costs a thread more than its arithmetic.
    const LEAST_TOKENS: usize = 6;

    /// Splits `[tokens, width]`. Floats are multiplied on all cores, so they need one share only.
    pub(super) fn split(input: &Tensor, arithmetic: Arithmetic) -> Result<Vec<Self>, Error> {
        let tokens = input.dim(0)?;
        let size = match arithmetic {
            Arithmetic::Float => tokens,
            Arithmetic::Int8 => tokens
                .div_ceil(rayon::current_num_threads())
                .next_multiple_of(Self::LEAST_TOKENS),
        };
        let share = |first_token| {
            Ok(Self {
                first_token,
                hidden: input.narrow(0, first_token, size.min(tokens - first_token))?,
            })
        };
        (0..tokens).step_by(size).map(share).collect()
    }

    pub(super) fn join(shares: &[Self]) -> Result<Tensor, Error> {
        Ok(Tensor::cat(
            &Vec::from_iter(shares.iter().map(|share| &share.hidden)),
            0,
        )?)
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

    pub(super) fn linears(&self) -> [&Linear; 7] {
        [
            &self.query,
            &self.key,
            &self.value,
            &self.output,
            &self.gate,
            &self.up,
            &self.down,
        ]
    }

    /// Takes the shares through the block, and then each through `then`, which is told its position.
    pub(super) fn forward(
        &self,
        shares: &mut [Share],
        context: &Context,
        then: impl Fn(usize, Tensor) -> Result<Tensor, Error> + Sync,
    ) -> Result<(), Error> {
        let projected = shares
            .par_iter()
            .map(|share| self.project(share, context))
            .collect::<Result<Vec<_>, _>>()?;
        let joined = |part: usize| {
            Tensor::cat(
                &Vec::from_iter(projected.iter().map(|parts| &parts[part])),
                0,
            )
        };
        let (key, value) = (joined(1)?, joined(2)?);
        shares
            .par_iter_mut()
            .zip(&projected)
            .enumerate()
            .try_for_each(|(position, (share, [query, ..]))| {
                let mixed = attend(
                    query,
                    &key,
                    &value,
                    share.first_token,
                    self.head_width,
                    context.window,
                )?;
                let hidden = self.after_attention.add_to(
                    &share.hidden,
                    &self.output.apply(&mixed, context.arithmetic)?,
                    1.0,
                )?;
                share.hidden = then(position, self.feed_forward(&hidden, context.arithmetic)?)?;
                Ok(())
            })
    }

    /// The queries, keys and values of a share.
    fn project(&self, share: &Share, context: &Context) -> Result<[Tensor; 3], Error> {
        let normed = self.before_attention.apply(&share.hidden)?;
        let [query, key, value] = Linear::apply_all(
            [&self.query, &self.key, &self.value],
            &normed,
            context.arithmetic,
        )?;
        Ok([
            self.query_norm
                .apply_to_heads(&query, share.first_token, Some(&context.rotary))?,
            self.key_norm
                .apply_to_heads(&key, share.first_token, Some(&context.rotary))?,
            self.value_norm
                .apply_to_heads(&value, share.first_token, None)?,
        ])
    }

    fn feed_forward(&self, hidden: &Tensor, arithmetic: Arithmetic) -> Result<Tensor, Error> {
        let normed = self.before_feed_forward.apply(hidden)?;
        let [gate, up] = Linear::apply_all([&self.gate, &self.up], &normed, arithmetic)?;
        let fed = self.down.apply(&gated_gelu(&gate, &up)?, arithmetic)?;
        self.after_feed_forward.add_to(hidden, &fed, 1.0)
    }
}
