//! The user's own kinds, each made from one sentence.

use std::collections::BTreeSet;

use crate::text::lexicon::{fold, is_cjk};
use crate::text::name::is_filler;

/// Bounds what a rules file can add to the prompt, and to the work on each row.
const LONGEST_NAME: usize = 60;
const LONGEST_DESCRIPTION: usize = 300;

/// A kind that the user defined, such as `payslip`: "a salary slip from an employer".
#[derive(Clone, Debug)]
pub struct CustomKind {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) vector: Option<Vec<f32>>,
    /// The words of the name, as [`terms`] gives them.
    pub(crate) name_terms: Vec<String>,
    /// The words of the description that carry meaning.
    pub(crate) description_terms: BTreeSet<String>,
}

impl CustomKind {
    /// `vector` is `description` embedded as a search query, by the model that embeds the files.
    /// Without it, the built-in engine goes by the words of the name and description alone.
    pub fn new(name: &str, description: &str, vector: Option<Vec<f32>>) -> CustomKind {
        let description: String = description.chars().take(LONGEST_DESCRIPTION).collect();
        let is_telling = |term: &String| {
            term.contains(is_cjk) || (term.chars().count() >= 4 && !is_filler(term))
        };
        CustomKind {
            name: name.to_owned(),
            name_terms: terms(&name.chars().take(LONGEST_NAME).collect::<String>()),
            description_terms: terms(&description).into_iter().filter(is_telling).collect(),
            description,
            vector,
        }
    }
}

/// The folded words of `text` without a plural's `s`; in CJK, each pair of characters.
pub(crate) fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    for word in fold(text).split([' ', '|']).filter(|word| !word.is_empty()) {
        let letters: Vec<_> = word.chars().collect();
        if word.contains(is_cjk) && letters.len() > 2 {
            terms.extend(letters.windows(2).map(String::from_iter));
        } else {
            let singular = word.strip_suffix('s').filter(|rest| rest.len() >= 4);
            terms.push(singular.unwrap_or(word).to_owned());
        }
    }
    terms
}
