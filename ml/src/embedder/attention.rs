//! Bidirectional attention, and the rotary positions that it rests on.

use candle_core::{Device, Tensor};
use rten_tensor::NdTensorView;

use super::{
    Error,
    kernels::{softmax, with_values},
    product::between_activations,
};

/// Rotary position angles for a sequence.
pub(super) struct Rotary {
    /// The sine and cosine for each token, axis and pair of channels.
    angles: Vec<(f32, f32)>,
    /// The channels that turn with one axis.
    width: usize,
}

impl Rotary {
    /// `positions` holds, token by token, one position for each `width` channels of a head.
    pub(super) fn new(positions: &[usize], width: usize, theta: f32) -> Self {
        let speeds: Vec<_> = (0..width / 2)
            .map(|i| theta.powf(-2.0 * i as f32 / width as f32))
            .collect();
        let angles = positions.iter().flat_map(|&at| {
            speeds
                .iter()
                .map(move |speed| (at as f32 * speed).sin_cos())
        });
        Self {
            angles: angles.collect(),
            width,
        }
    }

    #[inline(always)]
    pub(super) fn turn(&self, token: usize, head: &mut [f32]) {
        let angles = self.angles[token * head.len() / 2..].chunks(self.width / 2);
        for (axis, angles) in head.chunks_mut(self.width).zip(angles) {
            let (low, high) = axis.split_at_mut(self.width / 2);
            for ((low, high), (sin, cos)) in low.iter_mut().zip(high).zip(angles) {
                (*low, *high) = (*low * cos - *high * sin, *high * cos + *low * sin);
            }
        }
    }
}

/// Mixes the values of the tokens within `window`. All tensors are `[tokens, heads * head_width]`;
/// the queries are those of the tokens from `first_token` on. Where the keys have fewer heads than
/// the queries, neighbouring heads share one.
pub(super) fn attend(
    query: &Tensor,
    key: &Tensor,
    value: &Tensor,
    first_token: usize,
    head_width: usize,
    window: usize,
) -> Result<Tensor, Error> {
    let ((queries, width), tokens) = (query.dims2()?, key.dim(0)?);
    let group = width / key.dim(1)?;
    let mix = |query: &[f32], key: &[f32], value: &[f32], number: usize| {
        let shape = [tokens, head_width];
        let mut scores = between_activations(
            head(query, number, [queries, head_width])?,
            head(key, number / group, shape)?.transposed(),
        )?;
        for (token, row) in (first_token..).zip(scores.chunks_mut(tokens)) {
            let (first, end) = (
                token.saturating_sub(window),
                tokens.min(token.saturating_add(window).saturating_add(1)),
            );
            row[..first].fill(0.0);
            row[end..].fill(0.0);
            softmax(&mut row[first..end]);
        }
        between_activations(
            NdTensorView::from_data([queries, tokens], scores.as_slice()),
            head(value, number / group, shape)?,
        )
    };
    let heads = (0..width / head_width).map(|number| {
        with_values(query, |query| {
            with_values(key, |key| {
                with_values(value, |value| mix(query, key, value, number))
            })
        })???
    });
    let heads = heads.collect::<Result<Vec<_>, Error>>()?;

    let mut mixed = Vec::with_capacity(queries * width);
    for token in 0..queries {
        heads
            .iter()
            .for_each(|head| mixed.extend_from_slice(&head[token * head_width..][..head_width]));
    }
    Ok(Tensor::from_vec(mixed, (queries, width), &Device::Cpu)?)
}

/// One head's `[tokens, head_width]`, without a copy.
fn head(
    all: &[f32],
    number: usize,
    [tokens, head_width]: [usize; 2],
) -> Result<NdTensorView<'_, f32, 2>, Error> {
    NdTensorView::from_slice_with_strides(
        [tokens, head_width],
        &all[number * head_width..],
        [all.len() / tokens, 1],
    )
    .map_err(|error| Error(error.to_string()))
}
