//! TabPFN, once its weights have proved sound.

use std::{
    fs,
    path::{Path, PathBuf},
};

use dz_ml::tabpfn::TabPfn;
use dz_models::{TABPFN, TABPFN_GRAPH};
use dz_types::Hash;

use super::{downloads::Downloads, slot::Slot};

const CHECKPOINT: &str = "tabpfn-v2-classifier.ckpt";
pub(crate) const WITHOUT_TABPFN: &str = "Using the built-in gate";

pub(crate) struct GateModel {
    pub(super) downloads: Downloads,
    pub(super) slot: Slot<TabPfn>,
}

impl GateModel {
    pub(crate) fn get(&self) -> Option<&TabPfn> {
        self.slot.get(|| self.load())
    }

    /// The weights that would be used, if they need no download.
    pub(crate) fn checkpoint(&self) -> Option<PathBuf> {
        let shelf = self.downloads.shelf();
        let downloaded = || {
            shelf
                .has(&TABPFN)
                .then(|| shelf.folder(&TABPFN).join(CHECKPOINT))
        };
        self.downloads
            .settings
            .gate_weights
            .clone()
            .or_else(downloaded)
    }

    fn load(&self) -> Option<TabPfn> {
        match &self.downloads.settings.gate_weights {
            Some(checkpoint) => self
                .open(checkpoint)
                .map_err(|cause| {
                    self.downloads
                        .listener
                        .note(format!("{WITHOUT_TABPFN}: {cause}. Check DZ_GATE_WEIGHTS."))
                })
                .ok(),
            None => self.downloads.load(&TABPFN, WITHOUT_TABPFN, |folder| {
                self.open(&folder.join(CHECKPOINT))
            }),
        }
    }

    pub(crate) fn open(&self, checkpoint: &Path) -> Result<TabPfn, String> {
        let model = TabPfn::open(TABPFN_GRAPH, checkpoint).map_err(|error| error.to_string())?;
        if self.downloads.settings.gate_self_check && !self.passes_self_check(&model, checkpoint)? {
            return Err(format!(
                "the weights in {} cannot learn an obvious rule, so they are not used",
                checkpoint.display()
            ));
        }
        Ok(model)
    }

    /// The verdict is kept for each checkpoint and graph.
    fn passes_self_check(&self, model: &TabPfn, checkpoint: &Path) -> Result<bool, String> {
        let weights = Hash::of(fs::read(checkpoint).map_err(|error| error.to_string())?);
        let folder = self.downloads.settings.home.join("gate-checks");
        let record =
            folder.join(Hash::of(format!("{weights} {}", Hash::of(TABPFN_GRAPH))).to_string());
        if let Some(verdict) = fs::read_to_string(&record)
            .ok()
            .and_then(|verdict| verdict.parse().ok())
        {
            return Ok(verdict);
        }
        let verdict = model
            .separates_an_obvious_rule()
            .map_err(|error| error.to_string())?;
        // Without the record, the check is only repeated.
        let _ = fs::create_dir_all(folder).and_then(|()| fs::write(record, verdict.to_string()));
        Ok(verdict)
    }
}
