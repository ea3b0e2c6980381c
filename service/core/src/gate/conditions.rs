//! The simple things that a habit can be about.

use std::collections::BTreeSet;

use dz_filing::Traits;
use dz_types::{AnyKind, Decider, Kind, count};

const STEPS: [u64; 3] = [1, 2, 5];
const DAYS: [u64; 10] = [1, 3, 7, 14, 30, 60, 90, 180, 365, 730];

/// Something that is true of a move, or is not.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Condition {
    Any,
    Kind(AnyKind),
    Extension(String),
    FileType(String),
    Quarantine,
    Decider(Decider),
    Unsure,
    Undated,
    Depth(usize),
    Over(u64),
    Under(u64),
    Older(u64),
    Newer(u64),
}

impl Condition {
    /// Every condition that is true of one of `moves`.
    pub(super) fn all_of<'a>(moves: impl Iterator<Item = &'a Traits>) -> BTreeSet<Self> {
        let sizes = (3..10).flat_map(|power| STEPS.map(|step| step * 10u64.pow(power)));
        let mut fixed = vec![Self::Any, Self::Quarantine, Self::Unsure, Self::Undated];
        fixed.extend(sizes.flat_map(|bytes| [Self::Over(bytes), Self::Under(bytes)]));
        fixed.extend(
            DAYS.into_iter()
                .flat_map(|days| [Self::Older(days), Self::Newer(days)]),
        );
        let mut all = BTreeSet::new();
        for traits in moves {
            all.extend(
                fixed
                    .iter()
                    .filter(|condition| condition.holds(traits))
                    .cloned(),
            );
            all.extend([
                Self::Extension(traits.extension.clone()),
                Self::Depth(traits.depth),
            ]);
            let named = [
                traits.category.clone().map(Self::Kind),
                traits.file_type.clone().map(Self::FileType),
                traits.decider.clone().map(Self::Decider),
            ];
            all.extend(named.into_iter().flatten());
        }
        all
    }

    pub(super) fn holds(&self, traits: &Traits) -> bool {
        match self {
            Self::Any => true,
            // Putting back a duplicate says nothing about filing its kind.
            Self::Kind(kind) => traits.category.as_ref() == Some(kind) && !traits.is_quarantine,
            Self::Extension(extension) => traits.extension == *extension,
            Self::FileType(file_type) => traits.file_type.as_ref() == Some(file_type),
            Self::Quarantine => traits.is_quarantine,
            Self::Decider(decider) => traits.decider.as_ref() == Some(decider),
            Self::Unsure => traits
                .confidence
                .is_some_and(|confidence| confidence < 0.75),
            Self::Undated => !traits.is_dated,
            Self::Depth(depth) => traits.depth == *depth,
            Self::Over(bytes) => traits.bytes > *bytes,
            Self::Under(bytes) => traits.bytes <= *bytes,
            Self::Older(days) => traits.age_days > *days as f32,
            Self::Newer(days) => traits.age_days <= *days as f32,
        }
    }

    /// The odds, before any decision, that a user has a habit about it.
    pub(super) fn odds(&self) -> f64 {
        match self {
            Self::Kind(_) | Self::Quarantine => 0.25,
            Self::Extension(_) => 0.03,
            Self::Over(_) | Self::Older(_) => 0.025,
            Self::Any | Self::FileType(_) | Self::Unsure | Self::Undated => 0.01,
            Self::Under(_) | Self::Newer(_) | Self::Decider(_) | Self::Depth(_) => 0.003,
        }
    }

    /// Whether one undo is enough to suspect a habit about it. Anything else needs two, since
    /// every file is the only one of some sort.
    pub(super) fn is_basic(&self) -> bool {
        matches!(self, Self::Kind(_) | Self::Quarantine)
    }

    /// Whether it is true of files of every kind.
    pub(super) fn is_broad(&self) -> bool {
        !self.is_basic() && !matches!(self, Self::Extension(_) | Self::FileType(_))
    }

    /// Whether it can narrow down a habit about a kind.
    pub(super) fn qualifies(&self) -> bool {
        !self.is_basic() && !matches!(self, Self::Any | Self::Depth(_) | Self::FileType(_))
    }

    /// The files that it is true of, among `files`.
    pub(super) fn describe(&self, files: &str) -> String {
        let size = |bytes: &u64| match bytes {
            1_000_000_000.. => format!("{} GB", bytes / 1_000_000_000),
            1_000_000.. => format!("{} MB", bytes / 1_000_000),
            _ => format!("{} kB", bytes / 1000),
        };
        let age = |days: &u64| count(*days as usize, "day");
        match self {
            Self::Any => files.into(),
            Self::Kind(kind) if matches!(kind.built_in(), Some(Kind::Other | Kind::Calendar)) => {
                format!("{kind} files")
            }
            Self::Kind(kind) if *kind == Kind::Warranty => "warranties".into(),
            Self::Kind(kind) => format!(
                "{}s",
                kind.as_str().strip_suffix('s').unwrap_or(kind.as_str())
            ),
            Self::Extension(extension) if extension.is_empty() => {
                format!("{files} with no extension")
            }
            Self::Extension(extension) => format!(".{extension} {files}"),
            Self::FileType(file_type) => format!("{file_type} {files}"),
            Self::Quarantine => format!("{files} that went to quarantine"),
            Self::Decider(decider) => format!("{files} classified by {decider}"),
            Self::Unsure => format!("{files} whose kind was not sure"),
            Self::Undated => format!("{files} with no date"),
            Self::Depth(depth) => format!("{files} filed {} deep", count(*depth, "folder")),
            Self::Over(bytes) => format!("{files} over {}", size(bytes)),
            Self::Under(bytes) => format!("{files} up to {}", size(bytes)),
            Self::Older(days) => format!("{files} over {} old", age(days)),
            Self::Newer(days) => format!("{files} up to {} old", age(days)),
        }
    }
}
