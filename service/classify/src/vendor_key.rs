//! Tells whether two names are one vendor.

use crate::facts::vendor::{squeezed, without_legal_form};

/// A vendor's name as it is compared.
#[derive(Clone, Debug)]
pub struct VendorKey(Vec<char>);

impl VendorKey {
    /// The key of `name`.
    pub fn of(name: &str) -> Self {
        Self(squeezed(&without_legal_form(name)).chars().collect())
    }

    /// Whether both name one vendor. OCR may misread a letter of a long name.
    pub fn is_like(&self, other: &Self) -> bool {
        let misread = || self.0.iter().zip(&other.0).filter(|(a, b)| a != b).count();
        self.0.len() == other.0.len() && misread() <= self.0.len() / 10
    }
}
