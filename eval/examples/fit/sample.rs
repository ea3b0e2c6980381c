//! A labelled file, with all that the classifier is shown of it.

use dz_classify::{Subject, Weights};
use dz_eval::{Field, Labels};
use dz_read::Content;
use dz_types::Kind;

#[derive(Clone)]
pub(crate) struct Sample {
    pub(crate) name: String,
    pub(crate) content: Content,
    pub(crate) labels: Labels,
    /// The set that it belongs to, and who made it. Files of one source are alike.
    pub(crate) set: String,
    pub(crate) source: String,
    pub(crate) text_vector: Option<Vec<f32>>,
    pub(crate) picture_vector: Option<Vec<f32>>,
    pub(crate) name_vectors: Vec<(String, Vec<i8>)>,
    pub(crate) codes: Vec<String>,
    /// The vendors that are known from other files.
    pub(crate) senders: Vec<String>,
}

impl Sample {
    pub(crate) fn new(name: &str, content: Content, labels: Labels) -> Self {
        Self {
            name: name.into(),
            content,
            labels,
            set: String::new(),
            source: String::new(),
            text_vector: None,
            picture_vector: None,
            name_vectors: Vec::new(),
            codes: Vec::new(),
            senders: Vec::new(),
        }
    }

    pub(crate) fn kind(&self) -> Option<Kind> {
        self.labels.main(Field::Category)?.parse().ok()
    }

    /// The same as it is seen without the embedder.
    pub(crate) fn without_vectors(&self) -> Self {
        Self {
            text_vector: None,
            picture_vector: None,
            name_vectors: Vec::new(),
            ..self.clone()
        }
    }

    pub(crate) fn show<T>(&self, weights: &Weights, judge: impl FnOnce(&Subject) -> T) -> T {
        let mut subject = Subject::new(&self.name, &self.content);
        subject.text_vector = self.text_vector.as_deref();
        subject.picture_vector = self.picture_vector.as_deref();
        (subject.name_vectors, subject.codes) = (&self.name_vectors, &self.codes);
        subject.senders = &self.senders;
        subject.weights = weights;
        judge(&subject)
    }
}
