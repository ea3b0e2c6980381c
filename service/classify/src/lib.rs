//! Says what a file is: its kind, a title for it, and its date, total and vendor, each with
//! evidence. [`classify`] is the built-in engine, and [`gemma`] judges the reply of a chat model.
//!
//! ```
//! use dz_classify::{Subject, classify};
//!
//! let mut content = dz_read::Content::default();
//! content.text = "Juniper Market\n2026-10-11 14:02\nTotal  $4.20\nCash  $5.00\nChange  $0.80".into();
//! let answer = classify(&Subject::new("scan0001.pdf", &content), None);
//! assert_eq!(answer.category, dz_types::Kind::Receipt);
//! assert_eq!(answer.title, "juniper-market-receipt");
//! assert_eq!(answer.total.unwrap().to_string(), "4.20");
//! ```

mod builtin;
mod classification;
mod codes;
mod custom;
mod documents;
mod facts;
pub mod gemma;
mod heading;
mod inquiry;
mod likeness;
mod marks;
mod motif;
mod reading;
mod scorer;
mod signals;
mod sort;
mod subject;
mod text;
mod title;
mod vendor_key;
mod wrapping;

pub use builtin::{ballots, classify, classify_as, is_plain_paper, retitle};
pub use classification::{Candidate, Classification, Evidence, Field, Flag, Reason, Unverified};
pub use custom::CustomKind;
pub use inquiry::Inquiry;
pub use likeness::{name_ballot, name_vector};
pub use marks::{Mark, marks};
pub use motif::Motifs;
pub use scorer::{Ballot, Entry, Feature, Features, Weights};
pub use signals::Prototypes;
pub use subject::{Senders, Subject};
pub use text::business::{squeezed, without_legal_form};
pub use vendor_key::VendorKey;
pub use wrapping::wrapped;

/// Rises whenever the same file may get another answer, so that stored answers can be renewed.
pub const VERSION: u32 = 8;
