//! Says what a file is: its kind, a title for it, and its date, total and vendor, each with
//! evidence. [`classify`] is the built-in engine, and [`gemma`] asks a model through Ollama.
//!
//! ```
//! use dz_classify::{Kind, Subject, classify};
//!
//! let mut content = dz_read::Content::default();
//! content.text = "Juniper Market\n2026-10-11 14:02\nTotal  $4.20\nCash  $5.00\nChange  $0.80".into();
//! let answer = classify(&Subject::new("scan0001.pdf", &content), None);
//! assert_eq!(answer.category, Kind::Receipt);
//! assert_eq!(answer.title, "juniper-market-receipt");
//! assert_eq!(answer.total.as_deref(), Some("4.20"));
//! ```

mod classification;
mod custom;
mod facts;
pub mod gemma;
mod heading;
mod kind;
mod lexicon;
mod marks;
mod motif;
mod name;
mod reading;
mod repair;
mod row;
mod signals;
mod title;

use dz_read::Content;

pub use classification::{
    Candidate, Classification, Evidence, Field, Reason, Unverified, VendorKey,
};
pub use custom::CustomKind;
pub use kind::{Kind, UnknownKind};
pub use marks::{Mark, marks};
pub use motif::Motifs;
use reading::Reading;
pub use signals::Prototypes;

/// Rises whenever the same file may get another answer, so that stored answers can be renewed.
pub const VERSION: u32 = 3;

/// The highest confidence given to an answer that a person should check.
const DOUBTFUL: f32 = 0.45;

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

/// Classifies a file with the built-in engine. Without `prototypes` or vectors it goes by format,
/// wording and layout, and without any content by the name, at low confidence.
pub fn classify(subject: &Subject, prototypes: Option<&Prototypes>) -> Classification {
    let reading = Reading::of(subject);
    describe(&reading, signals::weigh_with_custom(&reading, prototypes))
}

/// The facts and the title of a file whose `kind`, built in or not, the user decided. `engine` says
/// by what means, such as `rule`, and `reason` names the one that applied.
pub fn classify_as(subject: &Subject, kind: &str, engine: &str, reason: &str) -> Classification {
    let reading = Reading::of(subject);
    let (kind, custom) = match kind.parse() {
        Ok(kind) => (kind, None),
        Err(_) => (signals::weigh(&reading, None).kind, Some(kind.to_owned())),
    };
    let reasons = vec![Reason {
        kind,
        weight: 1.0,
        detail: reason.to_owned(),
    }];
    let verdict = signals::Verdict {
        kind,
        custom,
        confidence: 1.0,
        reasons,
    };
    Classification {
        engine: engine.to_owned(),
        ..describe(&reading, verdict)
    }
}

/// Finds the facts and the title that go with a kind.
fn describe(reading: &Reading, verdict: signals::Verdict) -> Classification {
    let kind = verdict.kind;
    let mut evidence = Evidence {
        reasons: verdict.reasons,
        ..Evidence::default()
    };
    if reading.is_illegible {
        evidence
            .notes
            .push("Its print could not be read, so no fact is taken from it.".to_owned());
    }
    let date = facts::date::of_document(reading, kind, &mut evidence);
    let total = facts::total::find(reading, kind, &mut evidence);
    let vendor = facts::vendor::find(reading, kind, &mut evidence);
    Classification {
        category: kind,
        confidence: verdict.confidence,
        date,
        title: title::choose(
            reading,
            kind,
            verdict.custom.as_deref(),
            vendor.as_deref(),
            &mut evidence,
        ),
        custom_kind: verdict.custom,
        vendor,
        total: total.map(|total| total.to_string()),
        currency: total.and_then(|total| facts::currency::of_total(reading, total)),
        due_date: facts::date::due(reading, kind, date, &mut evidence),
        document_number: facts::number::find(reading, kind, &mut evidence),
        engine: "builtin".to_owned(),
        valid_until: facts::date::warranty_end(reading, kind, date, &mut evidence),
        description: None,
        unverified: None,
        invalid_answer: false,
        evidence,
    }
}
