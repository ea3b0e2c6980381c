//! What is observed about a file for a query, and the weights that turn it into two scores.

use std::{
    ops::{Index, IndexMut},
    sync::LazyLock,
};

use strum::{EnumCount, EnumIter, IntoEnumIterator, IntoStaticStr};

/// Something observed about a file. Cosines are in tenths above what unrelated texts have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Feature {
    /// Always 1.
    Base,
    /// The cosine of the query with the file's nearest part.
    Cosine,
    /// That part is the picture.
    Picture,
    /// That part is a later passage.
    LaterPassage,
    /// It is, and the text is long enough for a stray likeness: from 0, to 1 for a book.
    AmongMany,
    /// That part is a text of a few words, or a list of names.
    Slight,
    /// The cosine of the query with the nearest [sort of file](crate::Meaning).
    QueryAndSort,
    /// The cosine of the part with that sort.
    PartAndSort,
    /// The same, as far as the query is nothing but that sort, perhaps in another language.
    IsTheSort,
    /// How much of the query all sorts together explain.
    QueryAndGeneric,
    /// How much of the part that share of the query explains.
    PartAndGeneric,
    /// The cosine of the query with an empty one.
    QueryAndBlank,
    /// The cosine of the part with an empty query.
    PartAndBlank,
    /// The share of the query's words that the file has, less those that only name its kind.
    OwnWords,
    /// The same, as far as the text is long enough to have them by chance.
    ScatteredWords,
    /// The share of them that stand at its start.
    WordsAtStart,
    /// It has none of the words.
    NoWords,
    /// It has only those that name its kind, and lacks the rest.
    OnlyItsKind,
    /// It has all the words.
    AllWords,
    /// The words that say what it is, such as "photo".
    Labels,
    /// It has an identifier of the query.
    Identifier,
    /// It lacks one.
    MissingIdentifier,
    /// The square of the share of the query that it has, with rare words counting more.
    Coverage,
    /// A fifth of its BM25.
    Bm25,
}

impl Feature {
    /// Whether its value depends on the other files. Such a feature may order the hits, but has no say in whether a file fits.
    pub fn is_relative(self) -> bool {
        matches!(self, Self::Coverage | Self::Bm25)
    }
}

/// A number for each [`Feature`].
#[derive(Clone, Debug, Default)]
pub struct Features([f32; Feature::COUNT]);

impl Features {
    /// Each feature with its number.
    pub fn iter(&self) -> impl Iterator<Item = (Feature, f32)> {
        Feature::iter().zip(self.0)
    }

    /// Orders the hits. It is on the scale of a cosine.
    pub(super) fn rank(&self) -> f32 {
        UNRELATED + self.dot(&WEIGHTS[0]) / WEIGHTS[0][Feature::Cosine] / 10.0
    }

    /// Above 0 if the file fits.
    pub(super) fn fit(&self) -> f32 {
        self.dot(&WEIGHTS[1])
    }

    fn dot(&self, weights: &Self) -> f32 {
        self.0
            .iter()
            .zip(weights.0)
            .map(|(value, weight)| value * weight)
            .sum()
    }
}

/// About the cosine of two texts that have nothing to do with each other.
const UNRELATED: f32 = 0.65;

/// A cosine as a feature.
pub(super) fn tenths(cosine: f32) -> f32 {
    (cosine - UNRELATED) * 10.0
}

impl Index<Feature> for Features {
    type Output = f32;

    fn index(&self, feature: Feature) -> &f32 {
        &self.0[feature as usize]
    }
}

impl IndexMut<Feature> for Features {
    fn index_mut(&mut self, feature: Feature) -> &mut f32 {
        &mut self.0[feature as usize]
    }
}

static WEIGHTS: LazyLock<[Features; 2]> = LazyLock::new(|| {
    let rows = include_str!("weights.tsv")
        .lines()
        .map(|row| row.split('\t').collect::<Vec<_>>());
    let mut weights = <[Features; 2]>::default();
    for row in rows {
        if let Some(feature) = Feature::iter().find(|it| <&str>::from(it) == row[0]) {
            for (column, weight) in weights.iter_mut().zip(&row[1..]) {
                column[feature] = weight.parse().expect("the weights are numbers");
            }
        }
    }
    weights
});
