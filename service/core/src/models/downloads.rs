//! Downloads the models, and says once if one cannot be had.

use std::{path::PathBuf, sync::Arc};

use dz_models::{Model, Shelf};
use dz_types::{Cause, Result};
use serde::Serialize;

use crate::{Event, Settings, Task, event::Listener};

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

/// The models that dz downloads.
#[derive(Clone)]
pub struct Downloads {
    pub(super) settings: Arc<Settings>,
    pub(super) listener: Listener,
}

impl Downloads {
    /// Each model, and whether it is there.
    pub fn statuses(&self) -> Vec<ModelStatus> {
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
    pub fn fetch(&self, name: &str) -> Result<()> {
        let Some(model) = dz_models::ALL.iter().find(|model| model.name == name) else {
            return Err(Cause::Invalid.error(format!(
                "there is no model called {name}; `dz models` lists them"
            )));
        };
        self.downloading(model, |progress| self.shelf().repair(model, progress))
            .map_err(|error| Cause::Model.error(format!("cannot fetch {name}: {error}")))
    }

    pub(crate) fn shelf(&self) -> Shelf {
        Shelf::new(self.settings.models.clone(), self.settings.hub.as_deref())
    }

    /// Downloads and opens `model`. If that fails, notes the `loss` and the way out.
    pub(super) fn load<T, E: ToString>(
        &self,
        model: &Model,
        loss: &str,
        open: impl FnOnce(PathBuf) -> Result<T, E>,
    ) -> Option<T> {
        let folder = self.downloading(model, |progress| self.shelf().get(model, progress));
        let opened = folder
            .map_err(|error| error.to_string())
            .and_then(|folder| open(folder).map_err(|error| error.to_string()));
        let name = model.name;
        opened
            .map_err(|cause| {
                self.listener.note(format!(
                    "{loss}: the model {name} is missing ({cause}). `dz models fetch` tries again."
                ))
            })
            .ok()
    }

    fn downloading<T>(&self, model: &Model, work: impl FnOnce(&mut dyn FnMut(u64)) -> T) -> T {
        let tell = |done| {
            self.listener.tell(Event::Progress(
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
