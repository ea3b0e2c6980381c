//! Asks TabPFN, once there is enough history.

use dz_filing::{Decision, Traits};
use dz_ml::tabpfn::Cell;
use ndarray::Array2;

use super::sample::sample;
use crate::{context::Context, models::WITHOUT_TABPFN};

const LEAST_DECISIONS: usize = 20;
const LEAST_OF_EACH: usize = 3;
/// Its time grows with the square of this.
const MOST_DECISIONS: usize = 120;

pub(super) fn risks(
    context: &Context,
    decisions: &[Decision],
    moves: &[Traits],
) -> Option<Vec<f32>> {
    let rejected = decisions
        .iter()
        .filter(|decision| decision.rejected)
        .count();
    if decisions.len() < LEAST_DECISIONS || rejected.min(decisions.len() - rejected) < LEAST_OF_EACH
    {
        return None;
    }
    let model = context.models.tabpfn.get()?;
    let (train, labels): (Vec<_>, Vec<_>) = sample(decisions, MOST_DECISIONS)
        .into_iter()
        .map(|decision| (row(&decision.traits), decision.rejected))
        .unzip();
    let (train, test) = (
        Array2::from(train),
        Array2::from(Vec::from_iter(moves.iter().map(row))),
    );
    let risks = model.predict(train.view(), &labels, test.view());
    risks
        .map_err(|error| context.note(format!("{WITHOUT_TABPFN}: {error}.")))
        .ok()
}

fn row(traits: &Traits) -> [Cell; 10] {
    let flag = |is_set: bool| Cell::Number(f32::from(is_set));
    [
        Cell::Category(traits.extension.clone()),
        category(&traits.file_type),
        category(&traits.category),
        flag(traits.is_quarantine),
        category(&traits.decider),
        traits.confidence.map_or(Cell::Missing, Cell::Number),
        Cell::Number((traits.bytes as f32).ln_1p()),
        Cell::Number(traits.age_days.ln_1p()),
        flag(traits.is_dated),
        Cell::Number(traits.depth as f32),
    ]
}

fn category(name: &Option<impl ToString>) -> Cell {
    name.as_ref()
        .map_or(Cell::Missing, |name| Cell::Category(name.to_string()))
}
