//! A few numbers that tell whether two files have much of their content in common.

use std::{collections::BTreeSet, path::Path};

use dz_types::name::is_packed;
use sha2::{Digest, Sha256};

/// So much of each end of a file is looked at.
pub(crate) const END_BYTES: usize = 8 << 10;
const SAMPLES: usize = 32;
/// The share of the shorter file that the other must have, to count as a version of it.
const ALIKE: f32 = 0.4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sketch {
    digest: [u8; 8],
    /// Whether an edit could hide between the ends and leave the size as it was.
    is_long_text: bool,
    /// The least hashes of its runs of eight bytes, in order.
    least: Vec<u32>,
}

impl Sketch {
    /// Of the `ends` of a file of `size` bytes.
    pub(crate) fn new(ends: &[u8], size: u64) -> Self {
        let mut least = BTreeSet::new();
        let mut bound = u32::MAX;
        for run in ends.array_windows() {
            let hash = (u64::from_le_bytes(*run).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
            if hash < bound && least.insert(hash) && least.len() > SAMPLES {
                bound = least.pop_last().unwrap_or(bound);
            }
        }
        let digest = Sha256::new()
            .chain_update(size.to_le_bytes())
            .chain_update(ends)
            .finalize();
        Self {
            digest: std::array::from_fn(|at| digest[at]),
            is_long_text: size > ends.len() as u64 && !ends.contains(&0),
            least: least.into_iter().collect(),
        }
    }

    /// Whether both are surely the same content.
    pub(crate) fn is_copy_of(&self, other: &Self) -> bool {
        self.digest == other.digest && !self.is_long_text
    }

    pub(crate) fn resembles(&self, other: &Self) -> bool {
        // Only below this are the hashes of both known.
        let known = |sketch: &Self| sketch.least.get(SAMPLES - 1).copied().unwrap_or(u32::MAX);
        let bound = known(self).min(known(other));
        let [own, others] = [self, other]
            .map(|sketch| &sketch.least[..sketch.least.partition_point(|hash| *hash <= bound)]);
        let shared = own.iter().filter(|hash| others.contains(hash)).count();
        let is_too_short = self.least.is_empty() || other.least.is_empty();
        is_too_short || shared > 0 && shared as f32 >= ALIKE * own.len().min(others.len()) as f32
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let head = self.digest.into_iter().chain([self.is_long_text.into()]);
        head.chain(self.least.iter().flat_map(|hash| hash.to_le_bytes()))
            .collect()
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (digest, rest) = bytes.split_first_chunk()?;
        let (is_long_text, hashes) = rest.split_first()?;
        Some(Self {
            digest: *digest,
            is_long_text: *is_long_text != 0,
            least: hashes
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(u32::from_le_bytes)
                .collect(),
        })
    }
}

/// Whether `new` may be a later version of `old`, the file that was called `name` before it. Where
/// that cannot be told, it may.
pub(crate) fn may_be_an_edit(name: &Path, old: Option<&Sketch>, new: Option<&Sketch>) -> bool {
    is_packed(name) || old.zip(new).is_none_or(|(old, new)| old.resembles(new))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn of(bytes: &[u8]) -> Sketch {
        Sketch::new(bytes, bytes.len() as u64)
    }

    proptest! {
        #![proptest_config(crate::tests::seeded(64))]

        #[test]
        fn an_edit_resembles_its_file_and_another_file_does_not(
            text in "[a-z ]{200,3000}", other in "[a-z ]{200,3000}", added in "[a-z ]{1,400}", at in 0..200usize
        ) {
            let old = of(text.as_bytes());
            let edited = of([&text[..at], &added, &text[at..]].concat().as_bytes());
            prop_assert!(edited.resembles(&old) && !edited.is_copy_of(&old));
            prop_assert!(!of(other.as_bytes()).resembles(&old));
            prop_assert_eq!(Sketch::from_bytes(&old.to_bytes()), Some(old));
        }
    }
}
