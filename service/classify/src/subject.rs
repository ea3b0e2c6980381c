//! What a classifier is shown.

use dz_read::Content;

use crate::CustomKind;

/// A file to classify.
#[derive(Clone, Copy, Debug)]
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
    /// The user's own kinds, which compete with the built-in ones.
    pub custom_kinds: &'a [CustomKind],
}

impl<'a> Subject<'a> {
    /// A file with no vectors.
    pub fn new(name: &'a str, content: &'a Content) -> Self {
        Subject {
            name,
            content,
            text_vector: None,
            picture_vector: None,
            custom_kinds: &[],
        }
    }
}
