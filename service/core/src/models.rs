//! Gets each model when it is first needed, and says once if it cannot be had.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, OnceLock},
    time::{Duration, Instant},
};

use dz_ml::{
    embedder::{PictureEmbedder, TextEmbedder},
    ocr::Ocr,
    ollama::{self, ChatModel},
    tabpfn::TabPfn,
};
use dz_models::{EMBEDDER_PICTURES, EMBEDDER_TEXT, Model, OCR, Shelf};
use serde::Serialize;

use crate::{
    Engine, Error, Event, Result, Task,
    embedder::Embedder,
    settings::{Choice, OcrSource},
    slot::{Slot, locked},
    stage,
};

/// The model that classifies when Ollama has it and no other is named.
pub(crate) const DEFAULT_GEMMA: &str = "gemma4:e4b";

/// How long a model that Ollama could not load is left alone.
const REST: Duration = Duration::from_secs(3600);

#[derive(Default)]
pub(crate) struct Models {
    pub(crate) embedder: Slot<Embedder>,
    picture_embedder: Slot<PictureEmbedder>,
    ocr: Slot<Ocr>,
    pub(crate) tabpfn: Slot<TabPfn>,
    ollama: OnceLock<ollama::Client>,
    /// Unlike the others it can be lost again, since Ollama comes and goes.
    gemma: Mutex<Option<Option<Arc<ChatModel>>>>,
    /// When Ollama last failed to load the default model.
    gemma_failed: Mutex<Option<Instant>>,
}

/// A model that dz downloads.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ModelStatus {
    /// Its name.
    pub name: &'static str,
    /// What it is for.
    pub purpose: &'static str,
    /// Its licence.
    pub licence: &'static str,
    /// The size of its download.
    pub bytes: u64,
    /// Whether it is in the models folder.
    pub present: bool,
}

impl Engine {
    /// The models that dz downloads, and whether each is there.
    pub fn model_statuses(&self) -> Vec<ModelStatus> {
        let status = |model: &&Model| ModelStatus {
            name: model.name,
            purpose: model.purpose,
            licence: model.licence,
            bytes: model.bytes(),
            present: self.shelf().has(model),
        };
        dz_models::ALL.iter().map(status).collect()
    }

    /// Checks the named model against its checksums, and downloads what is missing or damaged.
    pub fn fetch_model(&self, name: &str) -> Result<()> {
        let Some(model) = dz_models::ALL.iter().find(|model| model.name == name) else {
            return Err(Error::Invalid(format!(
                "there is no model called {name}; `dz models` lists them"
            )));
        };
        self.downloading(model, |progress| self.shelf().repair(model, progress))
            .map_err(|error| Error::Model(format!("cannot fetch {name}: {error}")))
    }

    pub(crate) fn shelf(&self) -> Shelf {
        Shelf::new(self.settings.models.clone(), self.settings.hub.as_deref())
    }

    pub(crate) fn ollama(&self) -> std::result::Result<ollama::Client, ollama::Error> {
        if let Some(client) = self.models.ollama.get() {
            return Ok(client.clone());
        }
        let client = ollama::Client::new(
            self.settings.ollama_host.as_deref(),
            self.settings.allow_remote_ollama,
        )?;
        Ok(self.models.ollama.get_or_init(|| client).clone())
    }

    /// The text embedder, unless it is off or cannot be had.
    pub(crate) fn embedder(&self) -> Result<Option<&Embedder>> {
        const LOSS: &str = "Going by keywords, format and wording alone";
        let load = || match &self.settings.embedder {
            None => Ok(None),
            Some(Choice::Builtin) => {
                let model = self.load(&EMBEDDER_TEXT, LOSS, |folder| TextEmbedder::open(&folder));
                Ok(model.map(|model| Embedder::Builtin(Box::new(model))))
            }
            Some(Choice::Ollama(name)) => {
                match self.ollama().and_then(|ollama| ollama.embed_model(name)) {
                    Ok(model) => Ok(Some(Embedder::Ollama(model))),
                    Err(error) if error.is_unavailable() => {
                        self.note(format!("{LOSS}: {error}"));
                        Ok(None)
                    }
                    Err(error) => Err(error.to_string()),
                }
            }
        };
        self.models.embedder.try_get(load).map_err(Error::Model)
    }

    /// Whether asking for the embedder would start its download.
    pub(crate) fn would_download_embedder(&self) -> bool {
        self.settings.embedder == Some(Choice::Builtin)
            && !self.shelf().has(&EMBEDDER_TEXT)
            && !self.shelf().is_out_of_reach(&EMBEDDER_TEXT)
    }

    /// The picture tower, which only the built-in embedder has a use for.
    pub(crate) fn picture_embedder(&self) -> Option<&PictureEmbedder> {
        let load = || {
            self.load(
                &EMBEDDER_PICTURES,
                "Pictures are not searched by what they show",
                |folder| PictureEmbedder::open(&folder),
            )
        };
        self.models.picture_embedder.get(load)
    }

    /// The OCR networks, unless they are off or cannot be had.
    pub(crate) fn ocr(&self) -> Option<&Ocr> {
        const LOSS: &str = "The text in scans and photos is not read";
        let load = || match &self.settings.ocr {
            OcrSource::Off => None,
            OcrSource::Hub => self.load(&OCR, LOSS, |folder| Ocr::open(&folder)),
            OcrSource::Folder(folder) => Ocr::open(folder)
                .map_err(|error| self.note(format!("{LOSS}: {error}. Check DZ_OCR_MODELS.")))
                .ok(),
        };
        self.models.ocr.get(load)
    }

    /// The stages that can be expected to work, found out without loading or fetching a model.
    pub(crate) fn expected_stages(&self) -> u32 {
        let embedding = match self.settings.embedder {
            _ if self.models.embedder.is_loaded() == Some(false) => 0,
            None => 0,
            Some(Choice::Builtin) if self.may_have_picture_embedder() => stage::EMBED,
            Some(_) => stage::EMBED & !stage::EMBED_PICTURE,
        };
        stage::READ
            | stage::CLASSIFY
            | stage::LOOK
            | embedding
            | if self.may_have_ocr() { stage::OCR } else { 0 }
    }

    fn may_have_ocr(&self) -> bool {
        match (self.models.ocr.is_loaded(), &self.settings.ocr) {
            (Some(is_loaded), _) => is_loaded,
            (None, OcrSource::Off) => false,
            (None, OcrSource::Hub) => !self.shelf().is_out_of_reach(&OCR),
            (None, OcrSource::Folder(folder)) => folder.is_dir(),
        }
    }

    fn may_have_picture_embedder(&self) -> bool {
        let expected = || !self.shelf().is_out_of_reach(&EMBEDDER_PICTURES);
        self.models
            .picture_embedder
            .is_loaded()
            .unwrap_or_else(expected)
    }

    /// The model that classifies through Ollama, unless the built-in engine does.
    pub(crate) fn gemma(&self) -> Result<Option<Arc<ChatModel>>> {
        let mut known = locked(&self.models.gemma);
        if known.is_none() {
            *known = Some(self.connect_gemma()?.map(Arc::new));
        }
        Ok(known.clone().flatten())
    }

    /// Looks for Ollama again, unless it is in use and still answers.
    pub(crate) fn recheck_gemma(&self) -> Result<Option<Arc<ChatModel>>> {
        let known = locked(&self.models.gemma).clone().flatten();
        if !known.is_some_and(|model| model.is_reachable()) {
            locked(&self.models.gemma).take();
        }
        self.gemma()
    }

    /// Goes on with the built-in engine if `error` says that a model that the user did not name
    /// cannot be loaded. Otherwise gives `error` back.
    pub(crate) fn do_without_gemma(&self, error: ollama::Error) -> Result<()> {
        if self.settings.classifier.is_some() || !matches!(error, ollama::Error::CannotLoad { .. })
        {
            return Err(error.into());
        }
        let failed_before = locked(&self.models.gemma_failed).replace(Instant::now());
        *locked(&self.models.gemma) = Some(None);
        if failed_before.is_none() {
            self.note(format!("Using the built-in engine: {error}."));
        }
        Ok(())
    }

    /// The stages on pictures whose models are loaded.
    pub(crate) fn loaded_stages(&self) -> u32 {
        let stage = |is_loaded, stage| if is_loaded == Some(true) { stage } else { 0 };
        stage(self.models.ocr.is_loaded(), stage::OCR)
            | stage(
                self.models.picture_embedder.is_loaded(),
                stage::EMBED_PICTURE,
            )
    }

    /// Whether a model that is wanted could not be had.
    pub(crate) fn lacks_a_model(&self) -> bool {
        let Models {
            embedder,
            picture_embedder,
            ocr,
            ..
        } = &self.models;
        let wanted = [
            (embedder.is_loaded(), self.settings.embedder.is_some()),
            (picture_embedder.is_loaded(), true),
            (
                ocr.is_loaded(),
                !matches!(self.settings.ocr, OcrSource::Off),
            ),
        ];
        wanted.contains(&(Some(false), true))
    }

    /// Lets the models that could not be had be tried again.
    pub(crate) fn forget_failures(&self) {
        self.models.embedder.forget_failure();
        self.models.picture_embedder.forget_failure();
        self.models.ocr.forget_failure();
        self.models.tabpfn.forget_failure();
    }

    fn connect_gemma(&self) -> Result<Option<ChatModel>> {
        let connect = |name: &str| self.ollama()?.chat_model(name);
        match &self.settings.classifier {
            Some(Choice::Builtin) => Ok(None),
            Some(Choice::Ollama(name)) => Ok(Some(connect(name)?)),
            None if locked(&self.models.gemma_failed).is_some_and(|at| at.elapsed() < REST) => {
                Ok(None)
            }
            None => {
                let model = connect(DEFAULT_GEMMA);
                self.note(match &model {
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

    /// Downloads and opens `model`. If that fails, notes the `loss` and the way out.
    pub(crate) fn load<T, E: ToString>(
        &self,
        model: &Model,
        loss: &str,
        open: impl FnOnce(PathBuf) -> std::result::Result<T, E>,
    ) -> Option<T> {
        let folder = self.downloading(model, |progress| self.shelf().get(model, progress));
        let opened = folder
            .map_err(|error| error.to_string())
            .and_then(|folder| open(folder).map_err(|error| error.to_string()));
        let name = model.name;
        opened
            .map_err(|cause| {
                self.note(format!(
                    "{loss}: the model {name} is missing ({cause}). `dz models fetch` tries again."
                ))
            })
            .ok()
    }

    fn downloading<T>(&self, model: &Model, work: impl FnOnce(&mut dyn FnMut(u64)) -> T) -> T {
        let tell = |done| {
            self.tell(Event::Progress(
                Task::Download(model.name),
                done,
                model.bytes(),
            ))
        };
        let mut last = None;
        let outcome = work(&mut |done| {
            last = Some(done);
            tell(done);
        });
        if last.is_some_and(|done| done < model.bytes()) {
            tell(model.bytes());
        }
        outcome
    }
}
