//! Bidirectional attention, and the rotary positions that it rests on.

use rayon::prelude::*;

use super::Error;
use crate::kernels::{
    KernelSet,
    factor::{Factor, RowsAre},
    passes::{softmax, vectorised},
    rows::Rows,
};

/// Queries whose scores are held at once: few enough to stay in the cache.
const QUERIES: usize = 48;

/// Rotary position angles for a sequence.
pub(super) struct Rotary {
    /// For each token, axis and pair of channels.
    sines: Vec<f32>,
    cosines: Vec<f32>,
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
        let (sines, cosines) = angles.unzip();
        Self {
            sines,
            cosines,
            width,
        }
    }

    /// Turns each head in the `row` of `token`.
    pub(super) fn turn(&self, token: usize, row: &mut [f32], head_width: usize) {
        let (start, half) = (token * head_width / 2, self.width / 2);
        vectorised(
            #[inline(always)]
            || {
                for head in row.chunks_mut(head_width) {
                    for (axis, at) in head.chunks_mut(self.width).zip((start..).step_by(half)) {
                        let (low, high) = axis.split_at_mut(half);
                        let angles = self.sines[at..].iter().zip(&self.cosines[at..]);
                        for ((low, high), (sin, cos)) in low.iter_mut().zip(high).zip(angles) {
                            (*low, *high) = (*low * cos - *high * sin, *high * cos + *low * sin);
                        }
                    }
                }
            },
        )
    }
}

/// The keys and values of a whole sequence, head by head.
pub(super) struct Memory {
    heads: Vec<(Factor, Factor)>,
    head_width: usize,
    tokens: usize,
}

impl Memory {
    /// Both have a row of heads for each token.
    pub(super) fn new(keys: &[&[f32]], values: &[&[f32]], head_width: usize) -> Self {
        let heads = (0..keys[0].len() / head_width)
            .into_par_iter()
            .map(|number| {
                rayon::join(
                    || {
                        Factor::new(
                            KernelSet::in_use(),
                            &head(keys, number, head_width),
                            RowsAre::Outputs,
                        )
                    },
                    || {
                        Factor::new(
                            KernelSet::in_use(),
                            &head(values, number, head_width),
                            RowsAre::Inputs,
                        )
                    },
                )
            });
        Self {
            heads: heads.collect(),
            head_width,
            tokens: keys.len(),
        }
    }

    /// Mixes the values within `window` of each token from `first_token` on. Where there are fewer
    /// heads of keys than of `queries`, neighbouring heads share one.
    pub(super) fn attend(
        &self,
        queries: &Rows,
        first_token: usize,
        window: usize,
        mixed: &mut Rows,
    ) -> Result<(), Error> {
        let (width, head_width) = (queries.width(), self.head_width);
        let group = width / head_width / self.heads.len();
        let mixed = mixed.reshape(queries.count(), width);
        let queries = Vec::from_iter(queries.iter());
        let (mut scores, mut mix) = (Rows::default(), Rows::default());
        for number in 0..width / head_width {
            let (keys, values) = &self.heads[number / group];
            let batches = queries
                .chunks(QUERIES)
                .zip(mixed.chunks_mut(QUERIES * width));
            for ((queries, mixed), first) in batches.zip((first_token..).step_by(QUERIES)) {
                keys.multiply(&head(queries, number, head_width), &mut scores)?;
                for (token, row) in (first..).zip(scores.iter_mut()) {
                    let start = token.saturating_sub(window);
                    let end = self.tokens.min(window.saturating_add(token + 1));
                    row[..start].fill(0.0);
                    row[end..self.tokens].fill(0.0);
                    softmax(&mut row[start..end]);
                }
                let weights = Vec::from_iter(scores.iter().map(|row| &row[..self.tokens]));
                values.multiply(&weights, &mut mix)?;
                for (mixed, mix) in mixed.chunks_mut(width).zip(mix.iter()) {
                    mixed[number * head_width..][..head_width].copy_from_slice(mix);
                }
            }
        }
        Ok(())
    }
}

fn head<'a>(rows: &[&'a [f32]], number: usize, width: usize) -> Vec<&'a [f32]> {
    rows.iter()
        .map(|row| &row[number * width..][..width])
        .collect()
}
