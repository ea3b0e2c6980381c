//! A bit for each dimension of each vector: enough to tell which files are worth an exact look.
//!
//! A sketch holds the signs of a vector's difference from the folder's mean. With two numbers
//! beside them they give an estimate of its cosine with a query, as in RaBitQ (Gao and Long, 2024).

use std::array;

use crate::encoding::decode_into;

/// The bits to which a query is rounded.
const PLANES: usize = 4;

/// Sketches of vectors of one model.
#[derive(Default)]
pub(crate) struct Sketches {
    mean: Vec<f32>,
    signs: Vec<u64>,
    notes: Vec<Note>,
    difference: Vec<f32>,
}

/// What the signs leave out of one vector's difference from the mean.
struct Note {
    /// The size that each of its values is taken to have.
    scale: f32,
    /// Its product with the mean.
    along_mean: f32,
    positives: u32,
}

impl Sketches {
    /// Sketches around the mean of a `sample` of encoded vectors.
    pub(crate) fn around(sample: &[Vec<u8>]) -> Self {
        let (mut mean, mut vector) = (Vec::new(), Vec::new());
        for encoded in sample {
            decode_into(encoded, &mut vector);
            mean.resize(mean.len().max(vector.len().next_multiple_of(64)), 0.0);
            for (mean, value) in mean.iter_mut().zip(&vector) {
                *mean += value / sample.len() as f32;
            }
        }
        Self {
            mean,
            ..Self::default()
        }
    }

    pub(crate) fn push(&mut self, encoded: &[u8]) {
        decode_into(encoded, &mut self.difference);
        self.difference.resize(self.mean.len(), 0.0);
        for (value, mean) in self.difference.iter_mut().zip(&self.mean) {
            *value -= mean;
        }
        let (difference, first) = (&self.difference, self.signs.len());
        self.signs.extend(
            difference
                .as_chunks()
                .0
                .iter()
                .map(|run| bits(run, |value| value > 0.0)),
        );
        let mass = sum_over(difference, difference, |value, _| value.abs());
        self.notes.push(Note {
            scale: sum_over(difference, difference, |a, b| a * b) / mass.max(f32::MIN_POSITIVE),
            along_mean: sum_over(difference, &self.mean, |a, b| a * b),
            positives: self.signs[first..]
                .iter()
                .map(|word| word.count_ones())
                .sum(),
        });
    }

    /// For each sketch, in the order in which they came, about its vector's cosine with `query`.
    pub(crate) fn estimate(&self, query: &[f32]) -> Vec<f32> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
            #[target_feature(enable = "avx2,popcnt")]
            fn with_avx2(sketches: &Sketches, query: &[f32]) -> Vec<f32> {
                sketches.estimate_here(query)
            }
            // SAFETY: the processor has these instructions, as just checked.
            return unsafe { with_avx2(self, query) };
        }
        self.estimate_here(query)
    }

    #[inline(always)]
    fn estimate_here(&self, query: &[f32]) -> Vec<f32> {
        let mut query = query.to_vec();
        query.resize(self.mean.len(), 0.0);
        let base = sum_over(&query, &self.mean, |a, b| a * b);
        let difference = Vec::from_iter(query.iter().zip(&self.mean).map(|(a, b)| a - b));
        let least = difference.iter().copied().fold(0.0, f32::min);
        let most = difference.iter().copied().fold(f32::EPSILON, f32::max);
        let step = (most - least) / ((1 << PLANES) - 1) as f32;
        let level = |value: f32| ((value - least) / step).round() as u8;
        let whole: f32 = difference
            .iter()
            .map(|&value| least + step * f32::from(level(value)))
            .sum();
        let planes: Vec<[u64; PLANES]> = (difference.as_chunks().0.iter())
            .map(|run| array::from_fn(|plane| bits(run, |value| level(value) >> plane & 1 == 1)))
            .collect();

        let mut estimates = Vec::with_capacity(self.notes.len());
        for (signs, note) in self
            .signs
            .chunks_exact(planes.len().max(1))
            .zip(&self.notes)
        {
            let mut counts = [0u64; PLANES];
            for (signs, planes) in signs.iter().zip(&planes) {
                for (count, plane) in counts.iter_mut().zip(planes) {
                    *count += u64::from((signs & plane).count_ones());
                }
            }
            let levels = counts.iter().rfold(0, |higher, count| 2 * higher + count) as u32;
            let positive = least * note.positives as f32 + step * levels as f32;
            estimates.push(base + note.along_mean + note.scale * (2.0 * positive - whole));
        }
        estimates
    }
}

/// A bit for each value. Bytes are gathered by a multiplication, which is far quicker than 64 shifts.
fn bits(values: &[f32; 64], is_set: impl Fn(f32) -> bool) -> u64 {
    let mut bytes = [0u8; 64];
    for (byte, &value) in bytes.iter_mut().zip(values) {
        *byte = is_set(value).into();
    }
    let gather =
        |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    bytes
        .as_chunks()
        .0
        .iter()
        .fold(0, |word, eight| word << 8 | gather(eight))
}

/// For lengths that are a multiple of 8.
fn sum_over(left: &[f32], right: &[f32], term: impl Fn(f32, f32) -> f32) -> f32 {
    let mut sums = [0.0; 8];
    for (left, right) in left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0) {
        for lane in 0..8 {
            sums[lane] += term(left[lane], right[lane]);
        }
    }
    std::hint::black_box(sums).iter().sum()
}
