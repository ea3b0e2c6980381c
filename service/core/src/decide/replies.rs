//! A chat model's replies, which are stored with the content that they are about.

use dz_classify::{
    Classification, Subject,
    gemma::{self, Question},
};
use dz_ml::ollama::{self, Chat, ChatModel};
use dz_types::{Hash, Result};
use image::RgbImage;

use super::guidance::Guidance;
use crate::{
    context::Context,
    ingest::{Ingest, Item, Store},
    settings::Choice,
    stages::Stages,
};

/// What a model said.
pub(super) struct Reply {
    pub(super) model: String,
    pub(super) text: String,
    /// Where it is to be stored, if it is new.
    pub(super) key: Option<String>,
}

/// How the keys of the replies that count begin, or `None` if the built-in engine classifies. While
/// a model that the user named cannot be reached, its digest is not known, and any will do.
pub(crate) fn speaker(context: &Context) -> Option<String> {
    match (context.models.gemma.get(), &context.settings.classifier) {
        (Ok(model), _) => model.map(|model| speaker_of(&model)),
        (Err(_), Some(Choice::Ollama(name))) => Some(format!("{name} ")),
        (Err(_), _) => None,
    }
}

fn speaker_of(model: &ChatModel) -> String {
    format!("{} {}", model.name(), model.digest())
}

/// Names all that the question depends on, beside the content.
fn topic(guidance: Option<&Guidance>) -> String {
    let kinds = guidance
        .iter()
        .flat_map(|guidance| guidance.rules.described_kinds());
    let kinds: String = kinds
        .flat_map(|(kind, description)| [kind, "\0", description, "\0"])
        .collect();
    format!(" {} {}", gemma::PROMPT_VERSION, Hash::of(kinds))
}

pub(super) fn key(model: &ChatModel, guidance: Option<&Guidance>) -> String {
    speaker_of(model) + &topic(guidance)
}

/// The stored reply of the model that is in use. Ollama is looked for only if some reply is stored.
pub(super) fn stored(
    item: &Item,
    guidance: Option<&Guidance>,
    speaker: impl FnOnce() -> Option<String>,
) -> Option<Reply> {
    let replies = &item.record.replies;
    let (speaker, topic) = ((!replies.is_empty()).then(speaker)??, topic(guidance));
    let (_, text) = replies
        .iter()
        .find(|(key, _)| key.starts_with(&speaker) && key.ends_with(&topic))?;
    Some(Reply {
        model: speaker.split(' ').next()?.into(),
        text: text.clone(),
        key: None,
    })
}

/// The `cover` is shown if the model can see.
pub(super) fn ask(
    model: &ChatModel,
    subject: &Subject,
    cover: Option<&RgbImage>,
) -> Result<String, ollama::Error> {
    let picture = match cover {
        Some(picture) if model.sees()? => Some(picture),
        _ => None,
    };
    Question::about(subject, picture.is_some()).ask(|question| {
        match model.chat(&Chat {
            system: question.system,
            user: &question.user,
            picture,
            schema: &question.schema,
        }) {
            Err(ollama::Error::BadReply { .. }) => Ok(String::new()),
            outcome => outcome,
        }
    })
}

/// Stores a new `reply` that gave a valid `answer`, and has the index follow it.
pub(super) fn keep(
    store: &Store,
    ingest: &Ingest,
    item: &mut Item,
    reply: Reply,
    answer: &Classification,
) -> Result<()> {
    let Some((hash, key)) = item.hash.zip(reply.key).filter(|_| !answer.invalid_answer) else {
        return Ok(());
    };
    item.record.replies.insert(key, reply.text);
    if let Some(description) = &answer.description {
        item.record.description.clone_from(description);
    }
    item.record.save(&store.index, &hash)?;
    Ok(store.index.files().mark_pending(
        &hash,
        (ingest.missing_stages(item)? | Stages::CLASSIFY).bits(),
    )?)
}
