//! The vendors of the user's files, as the index keeps them.

use dz_classify::{Classification, Field, Senders, VendorKey};
use dz_index::{Index, Sender};
use dz_types::{Hash, Result};

/// The senders as one file sees them. They only refine an answer, so a failing index counts as knowing none.
pub(super) struct KnownSenders<'a> {
    pub(super) index: &'a Index,
    pub(super) own: Option<Hash>,
}

impl Senders for KnownSenders<'_> {
    fn has_sent(&self, key: &str) -> bool {
        self.own
            .is_some_and(|own| self.index.senders().has(key, &own).unwrap_or(false))
    }

    fn spelling(&self, key: &VendorKey, is_scanned: bool) -> Option<String> {
        let length = key.as_str().chars().count();
        let trusted = if is_scanned {
            self.index.senders().trusted(length).ok()?
        } else {
            Vec::new()
        };
        // OCR may have misread a letter of a name that better files spell otherwise.
        let is_trusted = trusted.iter().any(|it| it.key == key.as_str());
        let alike = trusted
            .into_iter()
            .find(|it| !is_trusted && VendorKey::of(&it.name).is_like(key));
        self.index
            .senders()
            .spelling(alike.as_ref().map_or(key.as_str(), |it| &it.key))
            .ok()?
    }
}

impl KnownSenders<'_> {
    /// Notes the vendor in `answer`, if it is sure. Returns whether another file has meanwhile set another spelling.
    pub(super) fn note(&self, answer: &Classification, is_scanned: bool) -> Result<bool> {
        let Some(own) = self.own else {
            return Ok(false);
        };
        let name = answer
            .vendor
            .clone()
            .filter(|_| answer.is_sure_of(Field::Vendor));
        let sender = name.map(|name| Sender {
            key: VendorKey::of(&name).as_str().into(),
            name,
            is_scanned,
        });
        self.index.senders().put(&own, sender.as_ref())?;
        let Some(sender) = sender else {
            return Ok(false);
        };
        Ok(self
            .index
            .senders()
            .spelling(&sender.key)?
            .is_some_and(|first| first != sender.name))
    }
}
