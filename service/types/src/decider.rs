//! Who said what a file is.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

/// Who decided a file's kind. JSON calls it `engine`.
#[derive(
    Clone,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    Display,
    EnumString,
)]
#[serde(from = "String", into = "String")]
#[strum(serialize_all = "lowercase")]
pub enum Decider {
    /// The built-in engine.
    #[default]
    Builtin,
    /// One of the user's rules.
    Rule,
    /// One of the user's corrections.
    Correction,
    /// The chat model with this name.
    #[strum(default)]
    Model(String),
}

impl Decider {
    /// Whether it is the user's own word, which no model overrules.
    pub fn is_the_user(&self) -> bool {
        matches!(self, Self::Rule | Self::Correction)
    }
}

impl From<String> for Decider {
    fn from(name: String) -> Self {
        name.as_str().into()
    }
}

impl From<Decider> for String {
    fn from(decider: Decider) -> Self {
        decider.to_string()
    }
}
