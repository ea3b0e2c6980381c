//! The chat model that classifies. Unlike the others it can be lost again, since Ollama comes and goes.

use std::{
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use dz_ml::ollama::{self, ChatModel};
use dz_types::{Cause, Result};
use parking_lot::Mutex;

use crate::{Settings, event::Listener, settings::Choice};

/// The model that classifies when Ollama has it and no other is named.
pub(crate) const DEFAULT_GEMMA: &str = "gemma4:e4b";
/// How long a model that Ollama could not load is left alone.
const REST: Duration = Duration::from_secs(3600);

/// Gemma, or whichever chat model the user named.
pub struct Gemma {
    settings: Arc<Settings>,
    listener: Listener,
    client: OnceLock<ollama::Client>,
    /// `None` until it has been looked for.
    model: Mutex<Option<Option<Arc<ChatModel>>>>,
    /// When Ollama last failed to load the default model.
    failed: Mutex<Option<Instant>>,
}

impl Gemma {
    pub(super) fn new(settings: Arc<Settings>, listener: Listener) -> Self {
        Self {
            settings,
            listener,
            client: OnceLock::new(),
            model: Mutex::default(),
            failed: Mutex::default(),
        }
    }

    /// Its name, or `None` if the built-in engine classifies.
    pub fn name(&self) -> Result<Option<String>> {
        Ok(self.get()?.map(|model| model.name().into()))
    }

    /// The same, after looking for Ollama again, unless that is in use and still answers.
    pub fn recheck(&self) -> Result<Option<String>> {
        let known = self.model.lock().clone().flatten();
        if !known.is_some_and(|model| model.is_reachable()) {
            self.model.lock().take();
        }
        self.name()
    }

    pub(crate) fn client(&self) -> Result<ollama::Client, ollama::Error> {
        if let Some(client) = self.client.get() {
            return Ok(client.clone());
        }
        let client = ollama::Client::new(
            self.settings.ollama_host.as_deref(),
            self.settings.allow_remote_ollama,
        )?;
        Ok(self.client.get_or_init(|| client).clone())
    }

    /// The model, unless the built-in engine classifies.
    pub(crate) fn get(&self) -> Result<Option<Arc<ChatModel>>> {
        let mut known = self.model.lock();
        if known.is_none() {
            *known = Some(self.connect()?.map(Arc::new));
        }
        Ok(known.clone().flatten())
    }

    /// Goes on with the built-in engine if `error` says that a model that the user did not name
    /// cannot be loaded. Otherwise gives `error` back.
    pub(crate) fn do_without(&self, error: ollama::Error) -> Result<()> {
        if self.settings.classifier.is_some() || !matches!(error, ollama::Error::CannotLoad { .. })
        {
            return Err(Cause::Model.error(error));
        }
        let failed_before = self.failed.lock().replace(Instant::now());
        *self.model.lock() = Some(None);
        if failed_before.is_none() {
            self.listener
                .note(format!("Using the built-in engine: {error}."));
        }
        Ok(())
    }

    fn connect(&self) -> Result<Option<ChatModel>> {
        let connect = |name: &str| self.client()?.chat_model(name);
        match &self.settings.classifier {
            Some(Choice::Builtin) => Ok(None),
            Some(Choice::Ollama(name)) => connect(name)
                .map(Some)
                .map_err(|error| Cause::Model.error(error)),
            None if self.failed.lock().is_some_and(|at| at.elapsed() < REST) => Ok(None),
            None => {
                let model = connect(DEFAULT_GEMMA);
                self.listener.note(match &model {
                    Ok(_) => format!("Using {DEFAULT_GEMMA} through Ollama."),
                    Err(error) if error.is_unavailable() => format!(
                        "Using the built-in engine, as no local Ollama has {DEFAULT_GEMMA}."
                    ),
                    Err(error) => format!("Using the built-in engine: {error}"),
                });
                Ok(model.ok())
            }
        }
    }
}
