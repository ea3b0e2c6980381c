//! Decides what a file is.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    sync::OnceLock,
};

use dz_classify::{
    Classification, Field, Motifs, Prototypes, Subject, classify, classify_as, gemma,
    is_plain_paper, retitle,
};
use dz_filing::{Amendment, Aspect, Correction};
use dz_index::Part;
use dz_read::Content;
use dz_types::{Cause, Decider, Result};

use super::{
    clues,
    fixes::{self, Fixes},
    guidance::Guidance,
    phrases::Phrases,
    precedents::{self, Precedents},
    replies::{self, Reply},
    senders::KnownSenders,
};
use crate::{
    ingest::{Ingest, Item, Store},
    stages::Stages,
};

/// The model that a saved reply is credited to.
const REPLAY: &str = "replay";

/// How much work an answer may cost. What is stored counts alike at every level, so once a file
/// has had full effort, each level gives it the same kind and facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effort {
    /// No model sees the file, and a photo is not named. The index needs no more.
    Least,
    /// No model sees the file.
    Stored,
    /// The clues of a paper are sought.
    Clues,
    /// OCR, the embedder and the chat model see it, unless they already have.
    Full,
}

pub(crate) struct Judge<'a> {
    store: &'a Store<'a>,
    phrases: Phrases,
    corrections: OnceLock<(Precedents, Fixes)>,
    speaker: OnceLock<Option<String>>,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(store: &'a Store) -> Self {
        Self {
            store,
            phrases: Phrases::default(),
            corrections: OnceLock::new(),
            speaker: OnceLock::new(),
        }
    }

    /// What `item` is, under the rules of its folder. The first of these that speaks decides:
    ///
    /// 1. a correction of this very content,
    /// 2. a rule,
    /// 3. a correction of a file much like it,
    /// 4. its format, where that leaves no choice,
    /// 5. the chat model in use,
    /// 6. the built-in scorer.
    ///
    /// Whichever it is, a fact that the user has fixed is theirs.
    pub(crate) fn decide(
        &self,
        ingest: &mut Ingest,
        item: &mut Item,
        guidance: Option<&Guidance>,
        effort: Effort,
    ) -> Result<Classification> {
        let mut answer = self.read_out(ingest, item, guidance, effort)?;
        self.corrections()
            .1
            .apply(&self.store.index, item, &mut answer);
        if answer.evidence.corrected.contains_key(Field::Vendor.key()) {
            self.show(item, None, |subject, _| retitle(subject, &mut answer))?;
        }
        Ok(answer)
    }

    fn corrections(&self) -> &(Precedents, Fixes) {
        self.corrections.get_or_init(|| {
            let context = self.store.context;
            let all = context.corrections().all().map_err(|error| {
                context.note(format!("Going on without your corrections: {error}."))
            });
            let all = all.unwrap_or_default();
            (Precedents::among(self.store, &all), Fixes::among(&all))
        })
    }

    /// The answer with the facts as the file gives them.
    fn read_out(
        &self,
        ingest: &mut Ingest,
        item: &mut Item,
        guidance: Option<&Guidance>,
        effort: Effort,
    ) -> Result<Classification> {
        if effort == Effort::Full {
            ingest.understand(item, Stages::UNDERSTAND - Stages::EMBED_PICTURE)?;
            // The picture costs as much as all the rest, and for plain paper only search needs it.
            if item.record.cover().is_some() && !self.show(item, None, is_plain_paper)? {
                ingest.understand(item, Stages::UNDERSTAND)?;
            }
        }
        let (precedents, _) = self.corrections();
        let judged = |item: &Item| {
            self.guarded(item, guidance, |subject, prototypes| {
                if let Some(precedent) = precedents.of_same_content(item, guidance) {
                    return precedent.apply(subject, true);
                } else if let Some((kind, reason)) =
                    guidance.and_then(|guidance| guidance.rule_for(item))
                {
                    return classify_as(subject, kind, Decider::Rule, &reason);
                }
                let scored = classify(subject, prototypes);
                precedents
                    .nearest(guidance, subject, &scored)
                    .map_or(scored, |precedent| precedent.apply(subject, false))
            })
        };
        let mut answer = judged(item)?;
        if effort >= Effort::Clues && clues::seek(self.store, ingest, item, &answer)? {
            answer = judged(item)?;
        }

        let reply = match answer.decider.is_the_user() {
            true => None,
            false => self.reply(ingest, item, guidance, effort)?,
        };
        // This lets the format win, and drops each value that the file does not support.
        let heard = |item: &Item, reply: &Reply| {
            self.guarded(item, guidance, |subject, prototypes| {
                gemma::judge(subject, prototypes, &reply.text, &reply.model)
            })
        };
        if let Some(reply) = &reply {
            answer = heard(item, reply)?;
        }
        let is_scanned = item.subject().1.metadata.legibility.is_some();
        if self.senders(item).note(&answer, is_scanned)? {
            answer = reply
                .as_ref()
                .map_or_else(|| judged(item), |reply| heard(item, reply))?;
        }
        if let Some(reply) = reply {
            replies::keep(self.store, ingest, item, reply, &answer)?;
        }

        if let Some(member) = item.wrapped() {
            let note = format!(
                "It only wraps {}, and takes its kind and facts from that.",
                member.name
            );
            answer.evidence.notes.insert(0, note);
        }

        // The motifs take seconds to embed, so that waits for the first photo that needs a name.
        if let Some(hash) = item
            .hash
            .filter(|_| effort > Effort::Least && Motifs::can_help(&answer))
            && let Some(picture) = self.store.index.vectors().get(&hash, Part::Picture)?
            && let Some(motifs) = self.phrases.motifs(self.store)?
        {
            motifs.retitle(&mut answer, &picture);
        }
        Ok(answer)
    }

    /// The chat model's own words about `item`, if it gave a valid answer.
    pub(crate) fn stored_reply(&self, item: &Item, guidance: Option<&Guidance>) -> Option<String> {
        replies::stored(item, guidance, || self.speaker()).map(|reply| reply.text)
    }

    /// Saves what the user has `said` of `item`, which came as `name`. Later judges follow it.
    pub(crate) fn remember(
        self,
        ingest: &mut Ingest,
        item: &mut Item,
        guidance: &Guidance,
        said: Vec<(Aspect, String)>,
        name: &Path,
    ) -> Result<(Vec<Correction>, Vec<Amendment>)> {
        let Some(hash) = item.hash else {
            let cause = item
                .record
                .problem
                .iter()
                .chain(&item.record.content.notes)
                .next();
            let cause = cause.map_or("", |cause| cause.trim_end_matches('.'));
            return Err(Cause::Invalid.error(format!(
                "{} cannot be corrected: {cause}",
                item.path.display()
            )));
        };
        let model = self.store.index.vectors().model()?;
        let likeness = self.show(item, None, |subject, prototypes| {
            precedents::likeness(
                subject,
                classify(subject, prototypes),
                model.filter(|_| prototypes.is_some()),
            )
        })?;
        let read = self.read_out(ingest, item, Some(guidance), Effort::Stored)?;
        let with_likeness = |(aspect, value): (Aspect, String)| {
            let likeness = match aspect {
                Aspect::Kind => likeness.clone(),
                Aspect::Vendor => fixes::likeness(item, &read, &value),
                _ => String::new(),
            };
            (aspect, value, likeness)
        };
        self.store.context.corrections().save(
            hash,
            name,
            &Vec::from_iter(said.into_iter().map(with_likeness)),
        )
    }

    /// Does now what the first answer would otherwise wait for.
    pub(crate) fn warm_up(&self) -> Result<()> {
        self.phrases.prototypes(self.store).map(drop)
    }

    fn senders(&self, item: &Item) -> KnownSenders<'_> {
        KnownSenders {
            index: &self.store.index,
            own: item.hash,
        }
    }

    fn speaker(&self) -> Option<String> {
        self.speaker
            .get_or_init(|| replies::speaker(self.store.context))
            .clone()
    }

    /// `None` if the built-in scorer has the last word.
    fn reply(
        &self,
        ingest: &mut Ingest,
        item: &mut Item,
        guidance: Option<&Guidance>,
        effort: Effort,
    ) -> Result<Option<Reply>> {
        if !item.has_content() {
            return Ok(None);
        } else if let Some(text) = item.replay.clone() {
            return Ok(Some(Reply {
                model: REPLAY.into(),
                text,
                key: None,
            }));
        }
        let stored = replies::stored(item, guidance, || self.speaker());
        if stored.is_some() || effort < Effort::Full {
            return Ok(stored);
        }
        let gemma = &self.store.context.models.gemma;
        let Some(model) = gemma.get()? else {
            return Ok(None);
        };
        ingest.look(item)?;
        let cover = item.cover.as_ref().map(|it| &it.pixels);
        let text = match self.show(item, guidance, |subject, _| {
            replies::ask(&model, subject, cover)
        })? {
            Ok(text) => text,
            Err(error) if error.is_unavailable() => return gemma.do_without(error).map(|()| None),
            // One bad request costs one answer: an empty reply is judged invalid.
            Err(error) => {
                item.record
                    .content
                    .notes
                    .push(format!("{} gave no answer: {error}", model.name()));
                String::new()
            }
        };
        Ok(Some(Reply {
            model: model.name().into(),
            text,
            key: Some(replies::key(&model, guidance)),
        }))
    }

    /// The classifier runs in this process, so a text that trips it must cost only its own answer.
    fn guarded(
        &self,
        item: &Item,
        guidance: Option<&Guidance>,
        judge: impl FnOnce(&Subject, Option<&Prototypes>) -> Classification,
    ) -> Result<Classification> {
        let outcome = self.show(item, guidance, |subject, prototypes| {
            catch_unwind(AssertUnwindSafe(|| judge(subject, prototypes)))
        })?;
        Ok(outcome.unwrap_or_else(|_| {
            self.store.context.note(format!(
                "{}: its text could not be classified, so it is judged by its name.",
                item.name
            ));
            classify(&Subject::new(&item.name, &Content::default()), None)
        }))
    }

    /// Shows `item` to a classifier, with the vectors that it has so far.
    pub(super) fn show<T>(
        &self,
        item: &Item,
        guidance: Option<&Guidance>,
        judge: impl FnOnce(&Subject, Option<&Prototypes>) -> T,
    ) -> Result<T> {
        let vector = |part| {
            item.hash
                .map_or(Ok(None), |hash| self.store.index.vectors().get(&hash, part))
        };
        // Without a stored vector the embedder is not asked for, so keywords never wait for it.
        let has_vectors = vector(Part::Passage(0))?
            .or(vector(Part::Picture)?)
            .is_some();
        let prototypes = if has_vectors {
            self.phrases.prototypes(self.store)?
        } else {
            None
        };
        // They are read again, since asking for a new embedder drops those of the old one.
        let (text, picture) = match prototypes {
            Some(_) => (vector(Part::Passage(0))?, vector(Part::Picture)?),
            None => (None, None),
        };
        let (name, content) = item.subject();
        let mut subject = Subject::new(name, content);
        (subject.text_vector, subject.picture_vector) = (text.as_deref(), picture.as_deref());
        let (clues, senders) = (&item.record.clues, self.senders(item));
        subject.name_vectors = if prototypes.is_some() {
            &clues.names
        } else {
            &[]
        };
        subject.codes = &clues.codes;
        subject.senders = &senders;
        if let Some(guidance) = guidance {
            subject.custom_kinds = guidance.custom_kinds(self.store, prototypes.is_some())?;
        }
        Ok(judge(&subject, prototypes))
    }
}
