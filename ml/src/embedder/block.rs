//! The transformer block that both towers are built from.

use candle_core::{Device, Tensor};
use candle_nn::ops::rms_norm;
use rayon::prelude::*;

use super::{
    Error,
    attention::{Memory, Rotary},
    linear::{Arithmetic, Linear, Operand},
    weights::Weights,
};
use crate::kernels::{
    panels::TOKENS,
    passes::{NORM_EPSILON, add, normalise},
    rows::Rows,
};

/// Root-mean-square normalisation of a row, or of each head in it.
pub(super) struct Norm(Vec<f32>);

impl Norm {
    pub(super) fn load(weights: &Weights, name: &str) -> Result<Self, Error> {
        Ok(Self(weights.vector(&format!("{name}.weight"))?))
    }

    pub(super) fn unscaled(width: usize) -> Self {
        Self(vec![1.0; width])
    }

    pub(super) fn apply(&self, row: &mut [f32]) {
        normalise(row, &self.0);
    }

    pub(super) fn of_sequence(&self, tokens: &Tensor) -> Result<Tensor, Error> {
        Ok(rms_norm(
            tokens,
            &Tensor::new(self.0.as_slice(), &Device::Cpu)?,
            NORM_EPSILON,
        )?)
    }

    /// `hidden = (hidden + norm(change)) * scale`.
    pub(super) fn add_to(&self, hidden: &mut Rows, change: &mut Rows, scale: f32) {
        for (hidden, change) in hidden.iter_mut().zip(change.iter_mut()) {
            self.apply(change);
            add(hidden, change, scale);
        }
    }
}

/// A run of tokens that one thread takes through a whole tower. Only attention looks beyond it, so
/// threads meet three times a block, and each keeps its activations in its own cache.
pub(super) struct Share {
    first_token: usize,
    pub(super) hidden: Rows,
    /// The input of the next product.
    pub(super) operand: Operand,
    /// What a step makes on its way, such as mixed values.
    pub(super) inner: Rows,
    /// What it adds to `hidden` in the end.
    pub(super) change: Rows,
    queries: Rows,
    keys: Rows,
    values: Rows,
}

impl Share {
    /// With fewer tokens, reading the weights costs a thread more than its arithmetic. That is
    /// worth it only while someone waits.
    pub(super) const THRIFTY: usize = 18;

    /// Splits `[tokens, width]` into shares of at `least` so many. Floats are multiplied on all cores, so they need one only.
    pub(super) fn split(
        input: &Tensor,
        arithmetic: Arithmetic,
        least: usize,
    ) -> Result<Vec<Self>, Error> {
        let tokens = input.dim(0)?;
        let size = match arithmetic {
            Arithmetic::Float => tokens,
            Arithmetic::Int8 => tokens
                .div_ceil(rayon::current_num_threads())
                .max(least)
                .next_multiple_of(TOKENS),
        };
        let share = |first_token| {
            let (inner, change, queries, keys, values) = Default::default();
            Ok(Self {
                first_token,
                hidden: Rows::of(&input.narrow(0, first_token, size.min(tokens - first_token))?)?,
                operand: Operand::new(arithmetic),
                inner,
                change,
                queries,
                keys,
                values,
            })
        };
        (0..tokens).step_by(size).map(share).collect()
    }

    pub(super) fn join(shares: &[Self]) -> Result<Tensor, Error> {
        let parts = shares.iter().map(|share| share.hidden.to_tensor());
        Ok(Tensor::cat(&parts.collect::<Result<Vec<_>, _>>()?, 0)?)
    }
}

/// What a block needs to know about the sequence.
pub(super) struct Context {
    pub(super) rotary: Rotary,
    /// How far to each side a token sees.
    pub(super) window: usize,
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
        let head_width = query_norm.0.len();
        Ok(Self {
            before_attention: norm("input_layernorm")?,
            query: linear("self_attn.q_proj")?,
            key: linear("self_attn.k_proj")?,
            value: linear("self_attn.v_proj")?,
            query_norm,
            key_norm: norm("self_attn.k_norm")?,
            value_norm: Norm::unscaled(head_width),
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
        then: impl Fn(usize, &mut Share) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        shares
            .par_iter_mut()
            .try_for_each(|share| self.project(share, &context.rotary))?;
        let keys = Vec::from_iter(shares.iter().flat_map(|share| share.keys.iter()));
        let values = Vec::from_iter(shares.iter().flat_map(|share| share.values.iter()));
        let memory = Memory::new(&keys, &values, self.head_width);
        shares
            .par_iter_mut()
            .enumerate()
            .try_for_each(|(position, share)| {
                memory.attend(
                    &share.queries,
                    share.first_token,
                    context.window,
                    &mut share.inner,
                )?;
                self.output
                    .apply(share.operand.set(&share.inner), &mut share.change)?;
                self.after_attention
                    .add_to(&mut share.hidden, &mut share.change, 1.0);
                self.feed_forward(share)?;
                then(position, share)
            })
    }

    /// Makes the queries, keys and values of a share.
    fn project(&self, share: &mut Share, rotary: &Rotary) -> Result<(), Error> {
        let normed =
            (share.operand).set_with(&share.hidden, |row| self.before_attention.apply(row));
        let turned = [
            (&self.query, &self.query_norm, &mut share.queries),
            (&self.key, &self.key_norm, &mut share.keys),
        ];
        for (linear, norm, rows) in turned {
            linear.apply(normed, rows)?;
            for (token, row) in (share.first_token..).zip(rows.iter_mut()) {
                norm.apply(row);
                rotary.turn(token, row, self.head_width);
            }
        }
        self.value.apply(normed, &mut share.values)?;
        (share.values.iter_mut()).for_each(|row| self.value_norm.apply(row));
        Ok(())
    }

    fn feed_forward(&self, share: &mut Share) -> Result<(), Error> {
        let normed =
            (share.operand).set_with(&share.hidden, |row| self.before_feed_forward.apply(row));
        self.up.apply(normed, &mut share.inner)?;
        self.gate.gate(normed, &mut share.inner)?;
        self.down
            .apply(share.operand.set(&share.inner), &mut share.change)?;
        self.after_feed_forward
            .add_to(&mut share.hidden, &mut share.change, 1.0);
        Ok(())
    }
}
