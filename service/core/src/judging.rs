//! Decides a file's kind: the user's word first, then Gemma or the built-in engine.

use std::panic::{AssertUnwindSafe, catch_unwind};

use dz_classify::{Classification, Motifs, Prototypes, Subject, classify_as, gemma};
use dz_index::{Hash, Part};
use dz_ml::ollama::ChatModel;
use dz_read::{Content, Reader};

use crate::{Result, item::Item, pipeline::Pipeline, precedents, stage};

/// The engine that a saved reply is credited to.
const REPLAY: &str = "replay";
const RULE: &str = "rule";

impl Pipeline<'_> {
    /// Runs the models that `item` still needs, and classifies it.
    pub(crate) fn judge(
        &self,
        reader: &mut Reader,
        item: &mut Item,
        gemma: Option<&ChatModel>,
    ) -> Result<Classification> {
        self.understand(reader, item)?;
        let answer = self.classify(item)?;
        let mut answer = match gemma {
            Some(model) if item.has_content() && !is_the_users_word(&answer) => self
                .judge_with_gemma(reader, item, model)?
                .unwrap_or(answer),
            _ => answer,
        };
        // The motifs take seconds to embed, so that waits for the first photo that needs a name.
        if let Some(hash) = item.hash.filter(|_| Motifs::can_help(&answer))
            && let Some(picture) = self.index.vector(&hash, Part::Picture)?
            && let Some(motifs) = self.motifs()?
        {
            motifs.retitle(&mut answer, &picture);
        }
        Ok(answer)
    }

    /// As [`Self::judge`], with `reply` in the place of the model's.
    pub(crate) fn judge_reply(
        &self,
        reader: &mut Reader,
        item: &mut Item,
        reply: &str,
    ) -> Result<Classification> {
        self.understand(reader, item)?;
        if item.has_content() {
            self.read_reply(item, reply, REPLAY)
        } else {
            self.classify(item)
        }
    }

    /// Classifies `item` from what is stored, which may include a reply of Gemma's.
    pub(crate) fn recall(&self, item: &Item) -> Result<Classification> {
        let answer = self.classify(item)?;
        let suffix = question_key(item);
        match item
            .record
            .replies
            .iter()
            .find(|(key, _)| key.ends_with(&suffix))
        {
            Some((key, reply)) if !is_the_users_word(&answer) => {
                self.read_reply(item, reply, key.split(' ').next().unwrap_or(key))
            }
            _ => Ok(answer),
        }
    }

    /// Classifies `item` by corrections, rules and the built-in engine. A correction of this very
    /// content outranks a rule, and a rule outranks a likeness to a corrected file.
    fn classify(&self, item: &Item) -> Result<Classification> {
        let by_rule = || {
            let rules = &item.guidance.as_ref()?.rules;
            let text = item.record.content.text.as_str();
            let mut tries = [(&item.name, text)]
                .into_iter()
                .chain(item.former_names.iter().map(|name| (name, "")));
            tries.find_map(|(name, text)| rules.decide(name, text))
        };
        self.guarded(item, |subject, prototypes| {
            let precedents = self.precedents();
            if let Some(precedent) = precedents.of_same_content(item) {
                return precedent.apply(subject, true);
            } else if let Some((kind, reason)) = by_rule() {
                return classify_as(subject, kind, RULE, &reason);
            }
            let answer = dz_classify::classify(subject, prototypes);
            precedents
                .nearest(item, subject, &answer)
                .map_or(answer, |precedent| precedent.apply(subject, false))
        })
    }

    pub(crate) fn understand(&self, reader: &mut Reader, item: &mut Item) -> Result<()> {
        if item.hash.is_some() {
            // Vectors of another model must be gone before the missing ones are counted.
            self.embedder()?;
        }
        self.advance(reader, item, stage::UNDERSTAND)
    }

    fn read_reply(&self, item: &Item, reply: &str, model: &str) -> Result<Classification> {
        self.guarded(item, |subject, prototypes| {
            gemma::judge(subject, prototypes, reply, model)
        })
    }

    /// `None` if the built-in engine has to stand in.
    fn judge_with_gemma(
        &self,
        reader: &mut Reader,
        item: &mut Item,
        model: &ChatModel,
    ) -> Result<Option<Classification>> {
        let key = reply_key(model, item);
        if let Some(reply) = item.record.replies.get(&key) {
            return self.read_reply(item, reply, model.name()).map(Some);
        }
        self.look(reader, item)?;
        let reply = match self.with_subject(item, |subject, _| gemma::ask(model, subject))? {
            Ok(reply) => reply,
            Err(error) if error.is_unavailable() => {
                return self.engine.do_without_gemma(error).map(|()| None);
            }
            // One bad request costs one answer: an empty reply is judged invalid.
            Err(error) => {
                item.record
                    .content
                    .notes
                    .push(format!("{} gave no answer: {error}", model.name()));
                String::new()
            }
        };
        let classification = self.read_reply(item, &reply, model.name())?;
        if let Some(hash) = item.hash.filter(|_| !classification.invalid_answer) {
            item.record.replies.insert(key, reply);
            if let Some(description) = &classification.description {
                item.record.description.clone_from(description);
            }
            item.record.save(&self.index, &hash)?;
            self.index
                .mark_pending(&hash, self.missing_stages(item)? | stage::CLASSIFY)?;
        }
        Ok(Some(classification))
    }

    /// The classifier runs in this process, so a text that trips it must cost only its own answer.
    fn guarded(
        &self,
        item: &Item,
        judge: impl FnOnce(&Subject, Option<&Prototypes>) -> Classification,
    ) -> Result<Classification> {
        let outcome = self.with_subject(item, |subject, prototypes| {
            catch_unwind(AssertUnwindSafe(|| judge(subject, prototypes)))
        })?;
        Ok(outcome.unwrap_or_else(|_| {
            self.engine.note(format!(
                "{}: its text could not be classified, so it is judged by its name.",
                item.name
            ));
            dz_classify::classify(&Subject::new(&item.name, &Content::default()), None)
        }))
    }

    /// Shows `item` to a classifier, with the vectors that it has so far.
    pub(crate) fn with_subject<T>(
        &self,
        item: &Item,
        judge: impl FnOnce(&Subject, Option<&Prototypes>) -> T,
    ) -> Result<T> {
        let vector = |part| {
            item.hash
                .map_or(Ok(None), |hash| self.index.vector(&hash, part))
        };
        // Without a stored vector the embedder is not asked for, so keywords never wait for it.
        let has_vectors = vector(Part::Passage(0))?
            .or(vector(Part::Picture)?)
            .is_some();
        let prototypes = if has_vectors {
            self.prototypes()?
        } else {
            None
        };
        let (text, picture) = match prototypes {
            Some(_) => (vector(Part::Passage(0))?, vector(Part::Picture)?),
            None => (None, None),
        };
        let custom_kinds = match &item.guidance {
            Some(guidance) => guidance.custom_kinds(self, prototypes.is_some())?,
            None => &[],
        };
        let mut subject = Subject::new(&item.name, &item.record.content);
        (subject.text_vector, subject.picture_vector) = (text.as_deref(), picture.as_deref());
        subject.custom_kinds = custom_kinds;
        Ok(judge(&subject, prototypes))
    }
}

pub(crate) fn is_the_users_word(answer: &Classification) -> bool {
    [RULE, precedents::ENGINE].contains(&answer.engine.as_str())
}

/// Names all that a reply depends on, beside the content.
pub(crate) fn reply_key(model: &ChatModel, item: &Item) -> String {
    format!("{} {}{}", model.name(), model.digest(), question_key(item))
}

fn question_key(item: &Item) -> String {
    let kinds = item
        .guidance
        .iter()
        .flat_map(|guidance| guidance.rules.described_kinds());
    let kinds: String = kinds
        .flat_map(|(kind, description)| [kind, "\0", description, "\0"])
        .collect();
    format!(" {} {}", gemma::PROMPT_VERSION, Hash::of(kinds.as_bytes()))
}
