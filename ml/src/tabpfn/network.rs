//! Runs the graph in tract. `models/tabpfn/export.py` describes its inputs.

use std::{
    panic::{self, AssertUnwindSafe},
    path::Path,
    sync::Arc,
};

use rayon::prelude::*;
use tract_onnx::prelude::*;

use super::{
    Error,
    checkpoint::{self, Wanted},
    table::Table,
};

/// The inputs before the weights: training rows, labels and test rows.
const TABLE_INPUTS: usize = 3;
/// Bounds the memory. Test rows do not see each other, so batches change no answer.
const MAX_BATCH: usize = 256;
const TEMPERATURE: f32 = 0.9;

pub(super) struct Network {
    model: InferenceModel,
    weights: Vec<Arc<Tensor>>,
}

impl Network {
    pub(super) fn open(mut graph: &[u8], path: &Path) -> Result<Self, Error> {
        const BAD_GRAPH: &str = "cannot load the TabPFN graph";
        let (model, wanted) = guarded(BAD_GRAPH, || {
            let onnx = tract_onnx::onnx().with_ignore_output_shapes(true);
            let model = onnx.model_for_read(&mut graph)?;
            wanted_by(&model).map(|wanted| (model, wanted))
        })?;
        let values = checkpoint::read(path, &wanted)
            .map_err(|cause| Error::new(format_args!("cannot use {}", path.display()), cause))?;
        let tensor = |(wanted, values): (&Wanted, Vec<f32>)| {
            Tensor::from_shape(&wanted.shape, &values).map(Arc::new)
        };
        let weights = guarded(BAD_GRAPH, || {
            wanted.iter().zip(values).map(tensor).collect()
        })?;
        Ok(Self { model, weights })
    }

    /// Needs both labels, and a test row.
    pub(super) fn probabilities(&self, table: &Table, labels: &[bool]) -> Result<Vec<f32>, Error> {
        guarded("TabPFN failed", || {
            let (known, asked) = (labels.len(), table.rows() - labels.len());
            let batches = asked.div_ceil(MAX_BATCH);
            let size = asked.div_ceil(batches);
            let train = Arc::new(Tensor::from(table.window(0..known)));
            let labels: Vec<_> = labels.iter().map(|&label| f32::from(label)).collect();
            let labels = Arc::new(Tensor::from_shape(&[known, 1], &labels)?);

            // Planning for known sizes is quick, and every batch has the same.
            let test_shape = [table.groups(), size, train.shape()[2]];
            let mut model = self.model.clone();
            for (input, shape) in [train.shape(), labels.shape(), &test_shape]
                .iter()
                .enumerate()
            {
                model.set_input_fact(input, f32::fact(*shape).into())?;
            }
            let plan = model.into_optimized()?.into_runnable()?;

            let run = |batch: usize| {
                let first = known + batch * size;
                let test = Arc::new(Tensor::from(table.window(first..first + size)));
                let inputs = [&train, &labels, &test].into_iter().chain(&self.weights);
                let inputs = inputs.map(|tensor| Arc::clone(tensor).into_tvalue());
                chances_of_true(&plan.run(inputs.collect())?[0])
            };
            let answers: TractResult<Vec<_>> = (0..batches).into_par_iter().map(run).collect();
            Ok(answers?.into_iter().flatten().take(asked).collect())
        })
    }
}

fn wanted_by(model: &InferenceModel) -> TractResult<Vec<Wanted>> {
    let wrong = || TractError::msg("it has the wrong inputs");
    let inputs = model.input_outlets()?;
    if inputs.len() <= TABLE_INPUTS {
        return Err(wrong());
    }
    let wanted = |&outlet: &OutletId| {
        let shape = model.outlet_fact(outlet)?.shape.as_concrete_finite()?;
        Ok(Wanted {
            name: model.node(outlet.node).name.clone(),
            shape: shape.ok_or_else(wrong)?.to_vec(),
        })
    };
    inputs[TABLE_INPUTS..].iter().map(wanted).collect()
}

/// A softmax over the first two classes.
fn chances_of_true(logits: &Tensor) -> TractResult<Vec<f32>> {
    let chance = |no: f32, yes: f32| match (no - yes) / TEMPERATURE {
        lead if lead.is_finite() => Ok(1.0 / (1.0 + lead.exp())),
        _ => Err(TractError::msg("its answer is not a number")),
    };
    let logits = logits.to_plain_array_view::<f32>()?;
    logits
        .outer_iter()
        .map(|row| chance(row[0], row[1]))
        .collect()
}

/// tract trusts the indices and shapes in a graph, so a damaged one can make it panic.
fn guarded<T>(what: &str, work: impl FnOnce() -> TractResult<T>) -> Result<T, Error> {
    panic::catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(TractError::msg("the graph is damaged")))
        .map_err(|error| Error::new(what, error.root_cause()))
}
