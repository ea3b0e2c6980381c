//! An ONNX network from picture to scores, planned once for each input size.

use std::{
    collections::HashMap,
    fs,
    panic::{self, AssertUnwindSafe},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use tract_onnx::prelude::*;

use super::Error;

type Plan = Result<Arc<TypedRunnableModel>, Error>;

/// A picture as the networks take it: blue, green and red planes. It is drawn with values from -1 to 1.
pub(super) struct Input {
    size: [usize; 2],
    values: Vec<f32>,
}

impl Input {
    /// Asks `colour` for the red, green and blue (0 to 255) at each column and row.
    pub(super) fn draw(size: [usize; 2], colour: impl Fn(usize, usize) -> [f32; 3]) -> Self {
        let [width, height] = size;
        let mut values = vec![0.0; 3 * width * height];
        for y in 0..height {
            for x in 0..width {
                for (plane, value) in colour(x, y).into_iter().rev().enumerate() {
                    values[(plane * height + y) * width + x] = value / 127.5 - 1.0;
                }
            }
        }
        Self { size, values }
    }

    /// The widest range of values in any one plane, from 0 to 1.
    pub(super) fn contrast(&self) -> f32 {
        let range = |plane: &[f32]| {
            let (low, high) = plane
                .iter()
                .fold((1.0_f32, -1.0_f32), |(low, high), &value| {
                    (low.min(value), high.max(value))
                });
            (high - low) / 2.0
        };
        self.values
            .chunks(self.size[0] * self.size[1])
            .map(range)
            .fold(0.0, f32::max)
    }

    /// Gives each plane the `means` and `deviations` that a network was trained on, for values from 0 to 1.
    pub(super) fn standardise(&mut self, means: [f32; 3], deviations: [f32; 3]) {
        let planes = self.values.chunks_mut(self.size[0] * self.size[1]);
        for (plane, (mean, deviation)) in planes.zip(means.into_iter().zip(deviations)) {
            plane
                .iter_mut()
                .for_each(|value| *value = (value.midpoint(1.0) - mean) / deviation);
        }
    }

    pub(super) fn width(&self) -> usize {
        self.size[0]
    }
}

pub(super) struct Network {
    path: PathBuf,
    model: InferenceModel,
    /// Each plan holds its own copy of the weights, so callers keep to a few sizes.
    plans: Mutex<HashMap<[usize; 2], Arc<OnceLock<Plan>>>>,
}

impl Network {
    pub(super) fn open(folder: &Path) -> Result<Self, Error> {
        let path = folder.join("inference.onnx");
        let bytes = fs::read(&path).map_err(|error| Error::in_file(&path, error))?;
        // The shapes noted in the files are symbolic, and clash with concrete input sizes.
        let onnx = tract_onnx::onnx()
            .with_ignore_output_shapes(true)
            .with_ignore_value_info(true);
        let model = guarded(&path, || onnx.model_for_read(&mut bytes.as_slice()))?;
        if model.inputs.len() != 1 || model.outputs.len() != 1 {
            return Err(Error::in_file(&path, "it is not an OCR network"));
        }
        Ok(Self {
            path,
            model,
            plans: Mutex::default(),
        })
    }

    /// Runs the network, and hands its scores to `then` if they have the expected `shape`.
    pub(super) fn run<T>(
        &self,
        input: &Input,
        shape: &[usize],
        then: impl FnOnce(&[f32]) -> T,
    ) -> Result<T, Error> {
        let plan = self.plan(input.size)?;
        let [width, height] = input.size;
        let run = || -> TractResult<T> {
            let tensor = Tensor::from_shape(&[1, 3, height, width], &input.values)?;
            let output = plan.run(tvec![tensor.into()])?.remove(0);
            let scores = output.to_plain_array_view::<f32>()?;
            match scores.as_slice() {
                Some(values) if scores.shape() == shape => Ok(then(values)),
                _ => Err(TractError::msg(format!(
                    "its output has the shape {:?}, not {shape:?}",
                    scores.shape()
                ))),
            }
        };
        guarded(&self.path, run)
    }

    fn plan(&self, size: [usize; 2]) -> Plan {
        let slot = {
            let mut plans = self.plans.lock().unwrap_or_else(PoisonError::into_inner);
            Arc::clone(plans.entry(size).or_default())
        };
        let build = || {
            let fact = f32::fact([1, 3, size[1], size[0]]);
            let model = self.model.clone().with_input_fact(0, fact.into())?;
            model.into_optimized()?.into_runnable()
        };
        slot.get_or_init(|| guarded(&self.path, build)).clone()
    }
}

/// tract trusts the indices and shapes in a file, so a damaged one can make it panic.
fn guarded<T>(path: &Path, work: impl FnOnce() -> TractResult<T>) -> Result<T, Error> {
    panic::catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(TractError::msg("it is damaged")))
        .map_err(|error| Error::in_file(path, error))
}
