//! The embedder in use, and the prefixes that tell it what a text is for.

use dz_ml::{embedder::TextEmbedder, ollama::EmbedModel};

/// A passage is cut to this many tokens.
pub(crate) const PASSAGE_TOKENS: usize = 256;
const CELL_TOKENS: usize = 24;
const QUERY_TOKENS: usize = 512;

pub(crate) enum Embedder {
    Builtin(Box<TextEmbedder>),
    Ollama(EmbedModel),
}

type Embedded = Result<Vec<f32>, String>;

impl Embedder {
    /// Names the model, and so the space that its vectors lie in.
    pub(crate) fn id(&self) -> String {
        match self {
            Self::Builtin(_) => TextEmbedder::ID.into(),
            Self::Ollama(model) => format!("{}@{}/1", model.name(), model.digest()),
        }
    }

    /// Embeds what the user typed, without the set-up that pays off over many texts.
    pub(crate) fn query(&self, text: &str) -> Embedded {
        match self {
            Self::Builtin(model) => model
                .embed_once(&self.as_query(text), QUERY_TOKENS)
                .map_err(|error| error.to_string()),
            Self::Ollama(_) => self.phrase(text),
        }
    }

    /// As [`Self::query`], in a process that has paid for that set-up.
    pub(crate) fn warm_query(&self, text: &str) -> Embedded {
        match self {
            Self::Builtin(model) => model
                .embed_awaited(&self.as_query(text), QUERY_TOKENS)
                .map_err(|error| error.to_string()),
            Self::Ollama(_) => self.phrase(text),
        }
    }

    /// Embeds one of many short descriptions that files are compared with.
    pub(crate) fn phrase(&self, text: &str) -> Embedded {
        self.embed(self.as_query(text), QUERY_TOKENS)
    }

    pub(crate) fn passage(&self, text: &str) -> Embedded {
        // The name is left out, so that a rename changes no vector.
        let prefix = if self.is_gemma() {
            "title: none | text: "
        } else {
            ""
        };
        self.embed(format!("{prefix}{text}"), PASSAGE_TOKENS)
    }

    /// Embeds a cell of a paper, to tell whether it reads like a name.
    pub(crate) fn cell(&self, text: &str) -> Embedded {
        self.embed(text.into(), CELL_TOKENS)
    }

    fn as_query(&self, text: &str) -> String {
        if self.is_gemma() {
            format!("task: search result | query: {text}")
        } else {
            text.into()
        }
    }

    /// Other models would take Gemma's prefixes for part of the text.
    fn is_gemma(&self) -> bool {
        match self {
            Self::Builtin(_) => true,
            Self::Ollama(model) => model.name().to_lowercase().contains("gemma"),
        }
    }

    fn embed(&self, text: String, tokens: usize) -> Embedded {
        match self {
            Self::Builtin(model) => model
                .embed(&text, tokens)
                .map_err(|error| error.to_string()),
            Self::Ollama(model) => {
                let mut vectors = model.embed(&[text]).map_err(|error| error.to_string())?;
                vectors.pop().ok_or_else(|| "Ollama gave no vector".into())
            }
        }
    }
}
