//! Putting one file to a chat model.

use serde_json::Value;

use super::{answer::Answer, prompt};
use crate::{CustomKind, Subject};

/// What a chat model is asked about one file.
#[derive(Clone, Debug)]
pub struct Question<'a> {
    /// The system message.
    pub system: &'static str,
    /// The user's message, which quotes the file.
    pub user: String,
    /// The JSON schema of a valid reply.
    pub schema: Value,
    custom_kinds: &'a [CustomKind],
}

impl<'a> Question<'a> {
    /// About `subject`, whose first picture is sent along if it `shows_picture`.
    pub fn about(subject: &Subject<'a>, shows_picture: bool) -> Self {
        Self {
            system: prompt::INSTRUCTIONS,
            user: prompt::question(subject, shows_picture),
            schema: prompt::schema(subject.custom_kinds),
            custom_kinds: subject.custom_kinds,
        }
    }

    /// Has `send` get a reply, and once more if that is not valid. Gives the last reply.
    pub fn ask<E>(mut self, send: impl Fn(&Self) -> Result<String, E>) -> Result<String, E> {
        let reply = send(&self)?;
        let Err(fault) = Answer::parse(&reply, self.custom_kinds) else {
            return Ok(reply);
        };
        // At temperature 0 the same question would get the same reply.
        self.user +=
            &format!("\nYour last reply was refused: {fault}. Reply with the JSON object alone.");
        send(&self)
    }
}
