//! What a classifier is shown.

use dz_read::Content;
use jiff::{Timestamp, civil::Date, tz::TimeZone};

use crate::{CustomKind, VendorKey, Weights};

/// The vendors that the user's files come from.
pub trait Senders {
    /// Whether another file comes from the one with this key.
    fn has_sent(&self, key: &str) -> bool;

    /// How they spell the one with this `key`. If OCR read it, a letter may be wrong.
    fn spelling(&self, key: &VendorKey, is_scanned: bool) -> Option<String>;
}

/// Their names.
impl<T: AsRef<[String]>> Senders for T {
    fn has_sent(&self, key: &str) -> bool {
        self.as_ref()
            .iter()
            .any(|name| VendorKey::of(name).as_str() == key)
    }

    fn spelling(&self, key: &VendorKey, is_scanned: bool) -> Option<String> {
        let is_it = |its: VendorKey| its == *key || is_scanned && its.is_like(key);
        self.as_ref()
            .iter()
            .find(|name| is_it(VendorKey::of(name)))
            .cloned()
    }
}

/// A file to classify.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Subject<'a> {
    /// Its name, without folders.
    pub name: &'a str,
    /// What was read from it.
    pub content: &'a Content,
    /// The start of its text, embedded as a search document; of unit length.
    pub text_vector: Option<&'a [f32]>,
    /// The embedding of its first picture; of unit length.
    pub picture_vector: Option<&'a [f32]>,
    /// Some of its cells, each with its [`name_vector`](crate::name_vector).
    pub name_vectors: &'a [(String, Vec<i8>)],
    /// The texts of the QR and boarding codes on it.
    pub codes: &'a [String],
    /// The vendors of the user's files.
    pub senders: &'a dyn Senders,
    /// The user's own kinds, which compete with the built-in ones.
    pub custom_kinds: &'a [CustomKind],
    /// What the scorer goes by.
    pub weights: &'a Weights,
    /// The day on which it is judged. No paper is dated long after that.
    pub today: Date,
}

impl<'a> Subject<'a> {
    /// A file of which nothing is known but its name and content.
    pub fn new(name: &'a str, content: &'a Content) -> Self {
        Subject {
            name,
            content,
            text_vector: None,
            picture_vector: None,
            name_vectors: &[],
            codes: &[],
            senders: &[],
            custom_kinds: &[],
            weights: Weights::shipped(),
            today: TimeZone::UTC.to_datetime(Timestamp::now()).date(),
        }
    }
}
