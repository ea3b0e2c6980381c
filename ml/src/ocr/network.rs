//! An ONNX network from picture to scores. dz's own kernels run the layers that they know, and tract the rest.

use std::{
    collections::HashMap,
    fs,
    panic::{self, AssertUnwindSafe},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use tract_onnx::prelude::*;

use super::{
    Error,
    layers::{Classifier, Layers},
};
use crate::KernelSet;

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
    layers: Option<Layers>,
    rest: Option<InferenceModel>,
    classifier: Option<Classifier>,
    /// Each plan holds its own copy of the weights, so callers keep to a few sizes.
    plans: Mutex<HashMap<[usize; 3], Arc<OnceLock<Plan>>>>,
}

impl Network {
    pub(super) fn open(folder: &Path) -> Result<Self, Error> {
        Self::open_for(KernelSet::in_use(), folder)
    }

    fn open_for(set: KernelSet, folder: &Path) -> Result<Self, Error> {
        let path = folder.join("inference.onnx");
        let bytes = fs::read(&path).map_err(|error| Error::in_file(&path, error))?;
        // The shapes noted in the files are symbolic, and clash with concrete input sizes.
        let onnx = tract_onnx::onnx()
            .with_ignore_output_shapes(true)
            .with_ignore_value_info(true);
        let mut proto = guarded(&path, || onnx.proto_model_for_read(&mut bytes.as_slice()))?;
        let (layers, classifier) = match &mut proto.graph {
            Some(graph) if set != KernelSet::General => (
                Layers::take_from(graph, set),
                Classifier::take_from(graph, set),
            ),
            _ => (None, None),
        };
        let has_more = layers.is_none() || proto.graph.iter().any(|graph| !graph.node.is_empty());
        let rest = has_more
            .then(|| guarded(&path, || onnx.model_for_proto_model(&proto)))
            .transpose()?;
        if rest
            .iter()
            .any(|rest| rest.inputs.len() != 1 || rest.outputs.len() != 1)
        {
            return Err(Error::in_file(&path, "it is not an OCR network"));
        }
        Ok(Self {
            path,
            layers,
            rest,
            classifier,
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
        let (size, values) = match &self.layers {
            Some(layers) => guarded(&self.path, || layers.run(input.size, &input.values))?,
            None => ([3, input.size[1], input.size[0]], input.values.clone()),
        };
        let plan = self
            .rest
            .as_ref()
            .map(|rest| self.plan(rest, size))
            .transpose()?;
        let run = || -> TractResult<T> {
            let mut output =
                Tensor::from_shape(&[1, size[0], size[1], size[2]], &values)?.into_tvalue();
            if let Some(plan) = plan {
                output = plan.run(tvec![output])?.remove(0);
            }
            let check = |found: &[usize], scores: &[f32]| match found == shape {
                true => Ok(then(scores)),
                false => Err(TractError::msg(format!(
                    "its output has the shape {found:?}, not {shape:?}"
                ))),
            };
            let view = output.to_plain_array_view::<f32>()?;
            let values = view.as_slice().unwrap_or_default();
            match &self.classifier {
                Some(classifier) => classifier.run(view.shape(), values, check)?,
                None => check(view.shape(), values),
            }
        };
        guarded(&self.path, run)
    }

    fn plan(&self, rest: &InferenceModel, size: [usize; 3]) -> Plan {
        let slot = {
            let mut plans = self.plans.lock().unwrap_or_else(PoisonError::into_inner);
            Arc::clone(plans.entry(size).or_default())
        };
        let build = || {
            let fact = f32::fact([1, size[0], size[1], size[2]]);
            let model = rest.clone().with_input_fact(0, fact.into())?;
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

#[cfg(test)]
mod tests {
    use std::{env, io::Write};

    use super::*;

    #[test]
    fn every_kernel_set_gives_the_scores_of_tract() {
        let Some(models) = env::var_os("DZ_OCR_MODELS").map(PathBuf::from) else {
            assert!(env::var_os("CI").is_none(), "DZ_OCR_MODELS is not set");
            return writeln!(std::io::stderr(), "skipped: DZ_OCR_MODELS is not set").unwrap();
        };
        let page = image::open("tests/ocr/fixtures/receipt.png")
            .unwrap()
            .to_rgb8();
        let cases: [(_, _, &[usize]); 2] = [
            ("det", [320, 320], &[1, 1, 320, 320]),
            ("rec", [288, 48], &[1, 36, 18710]),
        ];
        for (name, size, shape) in cases {
            let input = Input::draw(size, |x, y| {
                page.get_pixel(x as u32, y as u32 % page.height())
                    .0
                    .map(f32::from)
            });
            let scores = |set| {
                let network = Network::open_for(set, &models.join(name)).unwrap();
                assert_eq!(network.layers.is_some(), set != KernelSet::General);
                assert_eq!(
                    network.classifier.is_some(),
                    name == "rec" && set != KernelSet::General
                );
                network.run(&input, shape, <[f32]>::to_vec).unwrap()
            };
            let expected = scores(KernelSet::General);
            let mass: f32 = expected.iter().sum();
            assert!(mass > 30.0, "{name} saw nothing");
            for set in KernelSet::supported() {
                let error: f32 = scores(set)
                    .iter()
                    .zip(&expected)
                    .map(|(a, b)| (a - b).abs())
                    .sum();
                assert!(
                    error < 0.05 * mass,
                    "{name} with {set:?}: {error} of {mass}"
                );
            }
        }
    }
}
