//! The convolutional layers of an OCR network, on dz's own kernels.
//!
//! Channels lie side by side in memory, so most layers are one product with a row for each pixel.

mod convolution;
mod map;
mod parse;
mod products;

use std::cell::RefCell;

use tract_onnx::{pb::GraphProto, prelude::TractResult};

use self::{
    convolution::{Dense, Depthwise},
    map::{Map, Window},
};
use crate::kernels::{KernelSet, passes::softmax, rows::Rows};

enum Layer {
    Dense(Box<Dense>),
    Depthwise(Depthwise),
    MaxPool(Window),
    MeanPool(Window),
    /// The mean of all pixels.
    Mean,
    Add,
    Multiply,
    Concatenate,
    /// Repeats each pixel so many times, across and down.
    Enlarge(usize),
    /// Makes four pixels of each one's channels.
    Spread,
}

/// A layer, and the maps that it reads: 0 is the picture, and each step makes the next.
struct Step {
    layer: Layer,
    inputs: Vec<usize>,
}

/// The start of a network, or all of it.
pub(super) struct Layers {
    steps: Vec<Step>,
}

thread_local! {
    /// Fresh memory for each map would cost more in page faults than some layers do.
    static SPARE: RefCell<Vec<Rows>> = RefCell::default();
}

impl Layers {
    /// Takes the layers that it knows from the start of `graph`, and leaves a graph of the rest.
    pub(super) fn take_from(graph: &mut GraphProto, set: KernelSet) -> Option<Self> {
        parse::take_steps(graph, set).map(|steps| Self { steps })
    }

    /// Maps a picture's three planes to the last layer's, and gives their number, height and width.
    pub(super) fn run(
        &self,
        [width, height]: [usize; 2],
        planes: &[f32],
    ) -> TractResult<([usize; 3], Vec<f32>)> {
        SPARE.with_borrow_mut(|spare| {
            let mut maps = vec![Map::of_planes([height, width], planes, spare)];
            for (number, step) in self.steps.iter().enumerate() {
                let inputs = Vec::from_iter(step.inputs.iter().map(|&input| &maps[input]));
                maps.push(step.layer.apply(&inputs, spare)?);
                for &input in &step.inputs {
                    if !self.steps[number + 1..]
                        .iter()
                        .any(|later| later.inputs.contains(&input))
                    {
                        maps[input].give_up(spare);
                    }
                }
            }
            let last = &mut maps[self.steps.len()];
            let output = (
                [last.channels(), last.size[0], last.size[1]],
                last.to_planes(),
            );
            last.give_up(spare);
            Ok(output)
        })
    }
}

/// The end of a recogniser, which makes the probability of each class from each step's features.
pub(super) struct Classifier {
    layer: Dense,
    features: usize,
}

impl Classifier {
    /// Takes it from the end of `graph`, if it is there.
    pub(super) fn take_from(graph: &mut GraphProto, set: KernelSet) -> Option<Self> {
        parse::take_classifier(graph, set)
    }

    /// Hands `then` the shape and the values of the probabilities for `[1, steps, features]`.
    pub(super) fn run<T>(
        &self,
        shape: &[usize],
        values: &[f32],
        then: impl FnOnce(&[usize], &[f32]) -> T,
    ) -> TractResult<T> {
        let steps = values.len() / self.features;
        if steps == 0 || shape != [1, steps, self.features] {
            return Err(map::misfit());
        }
        SPARE.with_borrow_mut(|spare| {
            let mut input = Map::new([1, steps], self.features, spare);
            input.pixels.values_mut().copy_from_slice(values);
            let mut scores = self.layer.apply(&input, spare)?;
            scores.pixels.iter_mut().for_each(softmax);
            let outcome = then(&[1, steps, scores.channels()], scores.pixels.values());
            input.give_up(spare);
            scores.give_up(spare);
            Ok(outcome)
        })
    }
}

impl Layer {
    fn apply(&self, inputs: &[&Map], spare: &mut Vec<Rows>) -> TractResult<Map> {
        let first = inputs[0];
        match self {
            Self::Dense(layer) => layer.apply(first, spare),
            Self::Depthwise(layer) => layer.apply(first, spare),
            Self::MaxPool(window) => {
                first.pool(window, f32::MIN, |a, b| if a > b { a } else { b }, spare)
            }
            Self::MeanPool(window) => {
                let share = (window.taps() as f32).recip();
                first.pool(window, 0.0, |sum, value| sum + share * value, spare)
            }
            Self::Mean => Ok(first.mean(spare)),
            Self::Add => first.combine(inputs[1], |a, b| a + b, spare),
            Self::Multiply => first.combine(inputs[1], |a, b| a * b, spare),
            Self::Concatenate => Map::concatenate(inputs, spare),
            Self::Enlarge(times) => Ok(first.enlarge(*times, first.channels(), |_, _| 0, spare)),
            Self::Spread => Ok(first.enlarge(2, first.channels() / 4, |y, x| 2 * y + x, spare)),
        }
    }
}
