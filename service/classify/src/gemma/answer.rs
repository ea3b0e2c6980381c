//! Validating a model's reply. Servers sometimes ignore the schema without saying so.

use jiff::civil::Date;
use serde_json::{Deserializer, Value};

use crate::CustomKind;
use crate::text::figure::Figure;
use dz_types::Kind;

/// How many opening braces are tried as the start of the answer.
const ATTEMPTS: usize = 8;
const LONGEST_TEXT: usize = 300;

/// A valid reply. Its facts are still only claims.
pub(super) struct Answer {
    pub(super) category: Category,
    pub(super) confidence: f32,
    pub(super) title: String,
    pub(super) date: Option<Date>,
    pub(super) vendor: Option<String>,
    pub(super) total: Option<Figure>,
    pub(super) description: Option<String>,
}

/// The kind that a reply names.
pub(super) enum Category {
    BuiltIn(Kind),
    Custom(String),
}

impl Category {
    fn named(word: &str, custom_kinds: &[CustomKind]) -> Option<Category> {
        let word = word.to_lowercase();
        match custom_kinds
            .iter()
            .find(|custom| custom.name.trim().to_lowercase() == word)
        {
            Some(custom) => Some(Category::Custom(custom.name.clone())),
            None => word.parse().ok().map(Category::BuiltIn),
        }
    }
}

/// Why a reply is not valid.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("it holds no JSON object")]
    NoObject,
    #[error("its category is not one of the kinds")]
    Category,
    #[error("its confidence is not a number from 0 to 1")]
    Confidence,
}

impl Answer {
    /// Reads the first JSON object, which may stand in a code fence or among prose. A malformed
    /// date or total is left out.
    pub(super) fn parse(reply: &str, custom_kinds: &[CustomKind]) -> Result<Answer, Fault> {
        let object = reply
            .match_indices('{')
            .take(ATTEMPTS)
            .find_map(|(at, _)| {
                Deserializer::from_str(&reply[at..])
                    .into_iter::<Value>()
                    .next()?
                    .ok()
            })
            .ok_or(Fault::NoObject)?;
        let text = |key: &str| {
            let text: String = object[key]
                .as_str()?
                .chars()
                .take(LONGEST_TEXT)
                .map(|c| if c.is_control() { ' ' } else { c })
                .collect();
            Some(text.trim().to_owned()).filter(|text| !text.is_empty() && text != "null")
        };
        let confidence = object["confidence"]
            .as_f64()
            .filter(|confidence| (0.0..=1.0).contains(confidence));
        let total =
            text("total").or_else(|| object["total"].as_f64().map(|total| format!("{total:.2}")));
        Ok(Answer {
            category: text("category")
                .and_then(|word| Category::named(&word, custom_kinds))
                .ok_or(Fault::Category)?,
            confidence: confidence.ok_or(Fault::Confidence)? as f32,
            title: text("title").unwrap_or_default(),
            date: text("date").and_then(|date| date.parse().ok()),
            vendor: text("vendor"),
            total: total.and_then(|total| {
                Figure::parse(total.trim_matches(|c: char| !c.is_ascii_digit() && c != '-'))
            }),
            description: text("description"),
        })
    }
}
