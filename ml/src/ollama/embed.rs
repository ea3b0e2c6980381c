//! Texts to unit vectors.

use std::sync::{Arc, OnceLock};

use ollama_rs::generation::embeddings::request::GenerateEmbeddingsRequest;

use super::Error;
use super::catalogue::LocalModel;
use super::server::{INFERENCE_LIMIT, Server};

/// Few enough to finish within the time limit without a GPU.
const TEXTS_PER_REQUEST: usize = 16;
/// In characters: more than an embedder reads, so the rest need not be sent.
const LONGEST_TEXT: usize = 64_000;

/// A local model that turns text into vectors.
#[derive(Debug)]
pub struct EmbedModel {
    server: Arc<Server>,
    model: LocalModel,
    dimensions: OnceLock<usize>,
}

impl EmbedModel {
    pub(super) fn new(server: Arc<Server>, model: LocalModel) -> EmbedModel {
        EmbedModel {
            server,
            model,
            dimensions: OnceLock::new(),
        }
    }

    /// The name that the model was asked for by.
    pub fn name(&self) -> &str {
        &self.model.name
    }

    /// Identifies the weights. Vectors made under different digests must not be compared.
    pub fn digest(&self) -> &str {
        &self.model.digest
    }

    /// One unit vector for each text, in order, all of one length.
    ///
    /// No task prefix is added. Of a text longer than the model's context, the start is used.
    pub fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Error> {
        let mut vectors = Vec::with_capacity(texts.len());
        for batch in texts.chunks(TEXTS_PER_REQUEST) {
            match self.request(batch) {
                Ok(batch) => vectors.extend(batch),
                // Some GPUs give NaN for a batch whose texts each work alone.
                Err(error) if batch.len() > 1 && !error.is_unavailable() => {
                    for single in batch.chunks(1) {
                        vectors.extend(self.request(single)?);
                    }
                }
                Err(error) => return Err(error),
            }
        }
        Ok(vectors)
    }

    fn request(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Error> {
        let input: Vec<String> = texts
            .iter()
            .map(|text| text.chars().take(LONGEST_TEXT).collect())
            .collect();
        let request = || {
            GenerateEmbeddingsRequest::new(self.model.reference.clone(), input.clone().into())
                .truncate(true)
        };
        let mut span = dz_trace::Span::embeddings(&self.model.name);
        let reply = self
            .server
            .call(&self.model.name, INFERENCE_LIMIT, async |ollama| {
                ollama.generate_embeddings(request()).await
            });
        let embeddings = reply?.embeddings;
        span.complete();
        if embeddings.len() != texts.len() {
            let (got, asked) = (embeddings.len(), texts.len());
            return Err(Error::bad_reply(format!(
                "{got} vectors came back instead of {asked}"
            )));
        }
        embeddings
            .into_iter()
            .map(|vector| self.to_unit(vector))
            .collect()
    }

    fn to_unit(&self, vector: Vec<f32>) -> Result<Vec<f32>, Error> {
        let norm = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
        if !norm.is_normal() {
            return Err(Error::bad_reply("a vector is empty, zero or not finite"));
        }
        if vector.len() != *self.dimensions.get_or_init(|| vector.len()) {
            return Err(Error::bad_reply("the vectors differ in length"));
        }
        Ok(vector.into_iter().map(|value| value / norm).collect())
    }
}
