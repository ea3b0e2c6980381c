//! The prompt, for those who train a model to answer it.

use super::prompt;
use crate::Subject;

/// The system message and the user's message with which [`ask`](super::ask) asks about a file's text.
pub fn messages(subject: &Subject) -> (&'static str, String) {
    (prompt::INSTRUCTIONS, prompt::question(subject, false))
}
