//! Asks TabPFN, once there is enough history and its weights have proved sound.

use std::{fs, path::Path};

use dz_filing::{Decision, Traits};
use dz_index::Hash;
use dz_ml::tabpfn::{Cell, TabPfn};
use dz_models::{TABPFN, TABPFN_GRAPH};

use super::context;
use crate::Engine;

pub(crate) const CHECKPOINT: &str = "tabpfn-v2-classifier.ckpt";
const LEAST_DECISIONS: usize = 20;
const LEAST_OF_EACH: usize = 3;
/// Its time grows with the square of this.
const MOST_DECISIONS: usize = 120;
const LOSS: &str = "Using the built-in gate";

impl Engine {
    pub(super) fn tabpfn_risks(
        &self,
        decisions: &[Decision],
        moves: &[Traits],
    ) -> Option<Vec<f32>> {
        let rejected = decisions
            .iter()
            .filter(|decision| decision.rejected)
            .count();
        if decisions.len() < LEAST_DECISIONS
            || rejected.min(decisions.len() - rejected) < LEAST_OF_EACH
        {
            return None;
        }
        let model = self.models.tabpfn.get(|| self.load_tabpfn())?;
        let (train, labels): (Vec<_>, Vec<_>) = context(decisions, MOST_DECISIONS)
            .into_iter()
            .map(|decision| (row(&decision.traits), decision.rejected))
            .unzip();
        let risks = model.predict(&train, &labels, &moves.iter().map(row).collect::<Vec<_>>());
        risks
            .map_err(|error| self.note(format!("{LOSS}: {error}.")))
            .ok()
    }

    fn load_tabpfn(&self) -> Option<TabPfn> {
        match &self.settings.gate_weights {
            Some(checkpoint) => self
                .open_tabpfn(checkpoint)
                .map_err(|cause| self.note(format!("{LOSS}: {cause}. Check DZ_GATE_WEIGHTS.")))
                .ok(),
            None => self.load(&TABPFN, LOSS, |folder| {
                self.open_tabpfn(&folder.join(CHECKPOINT))
            }),
        }
    }

    pub(crate) fn open_tabpfn(&self, checkpoint: &Path) -> Result<TabPfn, String> {
        let model = TabPfn::open(TABPFN_GRAPH, checkpoint).map_err(|error| error.to_string())?;
        if self.settings.gate_self_check && !self.passes_self_check(&model, checkpoint)? {
            return Err(format!(
                "the weights in {} cannot learn an obvious rule, so they are not used",
                checkpoint.display()
            ));
        }
        Ok(model)
    }

    /// The verdict is kept for each checkpoint and graph.
    fn passes_self_check(&self, model: &TabPfn, checkpoint: &Path) -> Result<bool, String> {
        let weights = Hash::of(&fs::read(checkpoint).map_err(|error| error.to_string())?);
        let folder = self.settings.home.join("gate-checks");
        let record = folder
            .join(Hash::of(format!("{weights} {}", Hash::of(TABPFN_GRAPH)).as_bytes()).to_string());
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

fn row(traits: &Traits) -> Vec<Cell> {
    let category = |name: &Option<String>| name.clone().map_or(Cell::Missing, Cell::Category);
    let flag = |is_set: bool| Cell::Number(f32::from(is_set));
    vec![
        Cell::Category(traits.extension.clone()),
        category(&traits.file_type),
        category(&traits.category),
        flag(traits.is_quarantine),
        category(&traits.engine),
        traits.confidence.map_or(Cell::Missing, Cell::Number),
        Cell::Number((traits.bytes as f32).ln_1p()),
        Cell::Number(traits.age_days.ln_1p()),
        flag(traits.is_dated),
        Cell::Number(traits.depth as f32),
    ]
}
