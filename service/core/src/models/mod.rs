//! Gets each model when it is first needed, and shares it.

mod downloads;
mod embedder;
mod gemma;
mod slot;
mod tabpfn;

use std::sync::Arc;

use dz_ml::{
    embedder::{PictureEmbedder, TextEmbedder},
    ocr::Ocr,
};
use dz_models::{EMBEDDER_PICTURES, EMBEDDER_TEXT, OCR};
use dz_types::{Cause, Result};

use crate::{
    Settings,
    event::Listener,
    settings::{Choice, OcrSource},
    stages::Stages,
};
pub use downloads::{Downloads, ModelStatus};
pub(crate) use embedder::{Embedder, PASSAGE_TOKENS};
pub(crate) use gemma::DEFAULT_GEMMA;
pub use gemma::Gemma;
use slot::Slot;
use tabpfn::GateModel;
pub(crate) use tabpfn::WITHOUT_TABPFN;

/// The one copy of each model in a process.
pub struct Models {
    /// Those that are downloaded.
    pub downloads: Downloads,
    /// The one that runs in Ollama.
    pub gemma: Gemma,
    pub(crate) tabpfn: GateModel,
    settings: Arc<Settings>,
    embedder: Slot<Embedder>,
    picture_embedder: Slot<PictureEmbedder>,
    ocr: Slot<Ocr>,
}

impl Models {
    pub(crate) fn new(settings: &Arc<Settings>, listener: &Listener) -> Self {
        let downloads = Downloads {
            settings: settings.clone(),
            listener: listener.clone(),
        };
        Self {
            gemma: Gemma::new(settings.clone(), listener.clone()),
            tabpfn: GateModel {
                downloads: downloads.clone(),
                slot: Slot::default(),
            },
            downloads,
            settings: settings.clone(),
            embedder: Slot::default(),
            picture_embedder: Slot::default(),
            ocr: Slot::default(),
        }
    }

    /// The text embedder, unless it is off or cannot be had.
    pub(crate) fn embedder(&self) -> Result<Option<&Embedder>> {
        const LOSS: &str = "Going by keywords, format and wording alone";
        self.embedder.try_get(|| match &self.settings.embedder {
            None => Ok(None),
            Some(Choice::Builtin) => {
                let model = self
                    .downloads
                    .load(&EMBEDDER_TEXT, LOSS, |folder| TextEmbedder::open(&folder));
                Ok(model.map(|model| Embedder::Builtin(Box::new(model))))
            }
            Some(Choice::Ollama(name)) => match self
                .gemma
                .client()
                .and_then(|ollama| ollama.embed_model(name))
            {
                Ok(model) => Ok(Some(Embedder::Ollama(model))),
                Err(error) if error.is_unavailable() => {
                    self.downloads.listener.note(format!("{LOSS}: {error}"));
                    Ok(None)
                }
                Err(error) => Err(Cause::Model.error(error)),
            },
        })
    }

    /// Whether another thread is downloading the embedder.
    pub(crate) fn is_downloading_embedder(&self) -> bool {
        self.embedder.is_loading() && !self.downloads.shelf().has(&EMBEDDER_TEXT)
    }

    /// Whether asking for the embedder would start its download.
    pub(crate) fn would_download_embedder(&self) -> bool {
        self.settings.embedder == Some(Choice::Builtin)
            && !self.downloads.shelf().has(&EMBEDDER_TEXT)
            && !self.downloads.shelf().is_out_of_reach(&EMBEDDER_TEXT)
    }

    /// The picture tower, which only the built-in embedder has a use for.
    pub(crate) fn picture_embedder(&self) -> Option<&PictureEmbedder> {
        let load = || {
            self.downloads.load(
                &EMBEDDER_PICTURES,
                "Pictures are not searched by what they show",
                |folder| PictureEmbedder::open(&folder),
            )
        };
        self.picture_embedder.get(load)
    }

    /// The OCR networks, unless they are off or cannot be had.
    pub(crate) fn ocr(&self) -> Option<&Ocr> {
        const LOSS: &str = "The text in scans and photos is not read";
        let load = || match &self.settings.ocr {
            OcrSource::Off => None,
            OcrSource::Hub => self.downloads.load(&OCR, LOSS, |folder| Ocr::open(&folder)),
            OcrSource::Folder(folder) => Ocr::open(folder)
                .map_err(|error| {
                    self.downloads
                        .listener
                        .note(format!("{LOSS}: {error}. Check DZ_OCR_MODELS."))
                })
                .ok(),
        };
        self.ocr.get(load)
    }

    fn may_have_ocr(&self) -> bool {
        match (self.ocr.is_loaded(), &self.settings.ocr) {
            (Some(is_loaded), _) => is_loaded,
            (None, OcrSource::Off) => false,
            (None, OcrSource::Hub) => !self.downloads.shelf().is_out_of_reach(&OCR),
            (None, OcrSource::Folder(folder)) => folder.is_dir(),
        }
    }

    fn may_have_picture_embedder(&self) -> bool {
        let expected = || !self.downloads.shelf().is_out_of_reach(&EMBEDDER_PICTURES);
        self.picture_embedder.is_loaded().unwrap_or_else(expected)
    }

    /// The stages that can be expected to work, found out without loading or fetching a model.
    pub(crate) fn expected_stages(&self) -> Stages {
        let embedding = match self.settings.embedder {
            _ if self.embedder.is_loaded() == Some(false) => Stages::empty(),
            None => Stages::empty(),
            Some(Choice::Builtin) if self.may_have_picture_embedder() => Stages::EMBED,
            Some(_) => Stages::EMBED - Stages::EMBED_PICTURE,
        };
        Stages::KEYWORDS | Stages::LOOK | embedding | Stages::RECOGNISE.only_if(self.may_have_ocr())
    }

    /// How many of the models for pictures are loaded. It only rises.
    pub fn loaded_for_pictures(&self) -> usize {
        [self.ocr.is_loaded(), self.picture_embedder.is_loaded()]
            .into_iter()
            .filter(|is_loaded| *is_loaded == Some(true))
            .count()
    }

    /// Whether a model that is wanted could not be had.
    pub fn lacks_one(&self) -> bool {
        let wanted = [
            (self.embedder.is_loaded(), self.settings.embedder.is_some()),
            (self.picture_embedder.is_loaded(), true),
            (
                self.ocr.is_loaded(),
                !matches!(self.settings.ocr, OcrSource::Off),
            ),
        ];
        wanted.contains(&(Some(false), true))
    }

    /// Lets the models that could not be had be tried again.
    pub fn forget_failures(&self) {
        self.embedder.forget_failure();
        self.picture_embedder.forget_failure();
        self.ocr.forget_failure();
        self.tabpfn.slot.forget_failure();
    }
}
