//! Tells whether two names are one vendor.

use crate::text::business;

/// A vendor's name as it is compared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VendorKey(String);

impl VendorKey {
    /// The key of `name`, which letter case, punctuation and legal form do not change.
    pub fn of(name: &str) -> Self {
        Self(business::key(name))
    }

    /// The key as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether both name one vendor. OCR may misread a letter of a long name.
    pub fn is_like(&self, other: &Self) -> bool {
        let (length, pairs) = (self.0.chars().count(), self.0.chars().zip(other.0.chars()));
        let misread: Vec<_> = pairs.filter(|(a, b)| a != b).collect();
        length == other.0.chars().count()
            && misread.len() <= length / 10
            && !misread
                .iter()
                .any(|(a, b)| a.is_numeric() && b.is_numeric())
    }
}
