//! A file as it is compared with others: its words, its vectors and its facts.

use std::{
    collections::HashMap,
    hash::BuildHasher,
    path::{Path, PathBuf},
    sync::Arc,
};

use dz_classify::{Classification, Field, VendorKey};
use dz_index::{File, Index, Part};
use dz_types::{AnyKind, Hash, Kind, Money, Result};
use jiff::civil::Date;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;
use unicode_segmentation::UnicodeSegmentation;

/// A paper says what it is in its first lines.
const OPENING_CHARS: usize = 2000;
/// Shorter numbers are counts and prices, which tell nothing.
const LEAST_DIGITS: usize = 4;

/// A unit vector in a byte a dimension.
#[derive(Debug)]
pub(super) struct Vector(Box<[i8]>, f32);

impl Vector {
    pub(super) fn new(values: &[f32]) -> Self {
        let top = (values.iter()).fold(f32::MIN_POSITIVE, |top, value| top.max(value.abs()));
        let bytes = values
            .iter()
            .map(|value| (value * 127.0 / top).round() as i8);
        Self(bytes.collect(), top / 127.0)
    }

    pub(super) fn cosine(&self, other: &Self) -> f32 {
        let products = (self.0.iter().zip(&other.0)).map(|(a, b)| i32::from(*a) * i32::from(*b));
        products.sum::<i32>() as f32 * self.1 * other.1
    }
}

/// What a content looks like, whatever its name.
#[derive(Debug, Default)]
pub(crate) struct Print {
    /// The hashes of its first words, in order.
    pub(super) words: Box<[u16]>,
    pub(super) text: Option<Vector>,
    pub(super) picture: Option<Vector>,
}

/// For each tree, its prints by content and by the stages that it lacked.
pub(crate) type PrintCache = Mutex<HashMap<PathBuf, HashMap<(Hash, u32), Arc<Print>>>>;

impl Print {
    pub(super) fn load(index: &Index, hash: &Hash) -> Result<Self> {
        let vector = |part| {
            Ok::<_, dz_index::Error>(index.vectors().get(hash, part)?.map(|it| Vector::new(&it)))
        };
        let opening = index.contents().opening(hash, OPENING_CHARS)?;
        let mut words: Vec<_> = words_of(&opening)
            .iter()
            .map(|word| FxBuildHasher.hash_one(word) as u16)
            .collect();
        words.sort_unstable();
        words.dedup();
        Ok(Self {
            words: words.into(),
            text: vector(Part::Passage(0))?,
            picture: vector(Part::Picture)?,
        })
    }

    pub(super) fn is_embedded(&self) -> bool {
        self.text.is_some() || self.picture.is_some()
    }
}

/// Scripts without spaces give pairs of characters.
pub(super) fn words_of(text: &str) -> Vec<String> {
    let (text, mut words) = (text.to_lowercase(), Vec::new());
    for run in text.split(|c: char| !c.is_alphanumeric()) {
        let parts: Vec<_> = if run.is_ascii() {
            vec![run]
        } else {
            run.unicode_words().collect()
        };
        if parts.len() > 1 {
            words.extend(parts.windows(2).map(<[&str]>::concat));
        } else if run.len() >= LEAST_DIGITS || !run.bytes().all(|byte| byte.is_ascii_digit()) {
            words.push(run.into());
        }
    }
    words
}

/// A file in the tree, or one that is to be placed there.
#[derive(Clone, Debug, Default)]
pub(in crate::placement) struct Example {
    /// From the root; empty for a newcomer.
    pub(super) path: PathBuf,
    pub(super) print: Arc<Print>,
    pub(super) kind: AnyKind,
    pub(super) date: Option<Date>,
    pub(super) vendor: Option<String>,
    /// What all spellings of the vendor share.
    pub(super) sender: Option<String>,
    pub(super) total: Option<Money>,
    pub(super) number: Option<String>,
    /// What only a newcomer has.
    pub(super) arrival: Option<Box<Arrival>>,
}

#[derive(Clone, Debug)]
pub(super) struct Arrival {
    pub(super) words: Vec<String>,
    pub(super) title: String,
    pub(super) unsure: Vec<Field>,
}

impl Example {
    pub(super) fn filed(
        file: &File,
        print: Arc<Print>,
        sender: impl FnOnce(&str) -> String,
    ) -> Self {
        Self {
            path: file.path.clone(),
            print,
            kind: file.category.clone().unwrap_or_default(),
            date: file.date,
            sender: file.vendor.as_deref().map(sender),
            vendor: file.vendor.clone(),
            total: file.total.clone(),
            number: file.number.clone(),
            arrival: None,
        }
    }

    pub(in crate::placement) fn newcomer(
        index: &Index,
        hash: Option<&Hash>,
        answer: &Classification,
    ) -> Result<Self> {
        let opening = hash
            .map(|hash| index.contents().opening(hash, OPENING_CHARS))
            .transpose()?;
        let print = hash.map(|hash| Print::load(index, hash)).transpose()?;
        Ok(Self {
            path: PathBuf::new(),
            print: print.unwrap_or_default().into(),
            kind: answer.kind(),
            date: answer.date,
            sender: answer.vendor.as_deref().map(sender_of),
            vendor: answer.vendor.clone(),
            total: answer.total.clone(),
            number: answer.document_number.clone(),
            arrival: Some(Box::new(Arrival {
                words: words_of(&opening.unwrap_or_default()),
                title: answer.title.clone(),
                unsure: answer.unsure.iter().copied().collect(),
            })),
        })
    }

    pub(super) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub(super) fn is_sure_of(&self, field: Field) -> bool {
        !self.arrival.iter().any(|it| it.unsure.contains(&field))
    }

    pub(super) fn has_sender_of(&self, other: &Self) -> bool {
        self.sender.is_some() && self.sender == other.sender
    }

    /// The currency, unless it is a guess.
    pub(super) fn currency(&self) -> Option<&str> {
        let total = self
            .total
            .as_ref()
            .filter(|_| self.is_sure_of(Field::Currency));
        total?.currency()
    }

    /// Whether people keep files of both kinds together: papers about money, pictures, or the rest.
    pub(super) fn is_akin_to(&self, other: &Self) -> bool {
        let family = |kind: &AnyKind| match kind.built_in() {
            Some(kind) if kind.is_commercial() => 0,
            Some(Kind::Photo | Kind::Image | Kind::Screenshot) => 1,
            _ => 2,
        };
        family(&self.kind) == family(&other.kind)
    }

    /// The vector that a folder's name is compared with.
    pub(super) fn meaning(&self) -> Option<&Vector> {
        let is_scene = self.kind == Kind::Photo || self.kind == Kind::Image;
        let Print { text, picture, .. } = &*self.print;
        text.as_ref().filter(|_| !is_scene).or(picture.as_ref())
    }
}

pub(super) fn sender_of(vendor: &str) -> String {
    VendorKey::of(vendor).as_str().into()
}
