//! Recognises layers in an ONNX graph. It stops at the first node that it does not know exactly.

use std::collections::{HashMap, HashSet};

use tract_onnx::{
    pb::{AttributeProto, GraphProto, NodeProto, TensorProto, tensor_proto::DataType, type_proto},
    prelude::tract_itertools::Itertools,
};

use super::{
    Classifier, Layer, Step,
    convolution::{Activation, Convolution, Dense, Depthwise},
    map::Window,
};
use crate::kernels::KernelSet;

/// Takes nodes from the start of `graph` up to the last point where all depends on one map, which becomes its input.
pub(super) fn take_steps(graph: &mut GraphProto, set: KernelSet) -> Option<Vec<Step>> {
    let ([input], [_]) = (graph.input.as_slice(), graph.output.as_slice()) else {
        return None;
    };
    let picture = input.name.clone();
    drop_identities(graph);
    let mut parser = Parser {
        set,
        constants: &graph.initializer,
        nodes: &graph.node,
        maps: HashMap::from([(
            picture.as_str(),
            Known {
                number: 0,
                channels: 3,
                is_global: false,
            },
        )]),
        steps: Vec::new(),
    };
    let mut cut = None;
    while parser.take_layer().is_some() {
        let (taken, rest) = graph.node.split_at(graph.node.len() - parser.nodes.len());
        let read: HashSet<_> = rest
            .iter()
            .flat_map(|node| &node.input)
            .chain([&graph.output[0].name])
            .collect();
        let made = taken.iter().flat_map(|node| &node.output).chain([&picture]);
        if made
            .filter(|name| read.contains(name))
            .eq(&taken.last()?.output)
        {
            cut = Some((taken.len(), parser.steps.len()));
        }
    }
    let ((nodes, steps), mut all_steps) = (cut?, parser.steps);
    all_steps.truncate(steps);
    graph.input[0].name = graph.node.drain(..nodes).next_back()?.output.remove(0);
    if let Some(type_proto::Value::TensorType(tensor)) = graph.input[0]
        .r#type
        .as_mut()
        .and_then(|it| it.value.as_mut())
    {
        tensor.shape = None;
    }
    drop_unused_constants(graph);
    Some(all_steps)
}

/// Takes a product, a sum and a softmax from the end of a `graph` that has more before them.
pub(super) fn take_classifier(graph: &mut GraphProto, set: KernelSet) -> Option<Classifier> {
    let ([_, .., product, sum, softmax], [output]) = (&graph.node[..], &mut graph.output[..])
    else {
        return None;
    };
    let (shape, values) = constant(&graph.initializer, product.input.get(1)?)?;
    let [features, classes] = shape.try_into().ok()?;
    let is_classifier = product.op_type == "MatMul"
        && follows(sum, "Add", output_of(product)?)
        && follows(softmax, "Softmax", output_of(sum)?)
        && matches!(integer(softmax, "axis", 0), 2 | -1)
        && output_of(softmax)? == output.name;
    let bias = constant(&graph.initializer, sum.input.get(1)?)
        .filter(|(shape, _)| is_classifier && *shape == [classes])?;
    let places = (0..classes).cartesian_product(0..features);
    let layer = Convolution {
        window: Window::PIXEL,
        weights: places
            .map(|(class, feature)| values[feature * classes + class])
            .collect(),
        bias: bias.1,
        activation: Activation::None,
    };
    let layer = Dense::new(set, &layer, true)?;
    output.name.clone_from(&product.input[0]);
    graph.node.truncate(graph.node.len() - 3);
    drop_unused_constants(graph);
    Some(Classifier { layer, features })
}

fn drop_unused_constants(graph: &mut GraphProto) {
    let read: HashSet<_> = graph.node.iter().flat_map(|node| &node.input).collect();
    graph.initializer.retain(|it| read.contains(&it.name));
}

fn drop_identities(graph: &mut GraphProto) {
    let mut originals = HashMap::<String, String>::new();
    graph.node.retain_mut(|node| {
        for name in &mut node.input {
            *name = originals.get(name).unwrap_or(name).clone();
        }
        let ("Identity", [input], [output]) =
            (node.op_type.as_str(), &node.input[..], &node.output[..])
        else {
            return true;
        };
        originals.insert(output.clone(), input.clone());
        false
    });
    if let Some(original) = originals.remove(&graph.output[0].name) {
        graph.output[0].name = original;
    }
}

/// What is known of a map before the network runs.
#[derive(Clone, Copy)]
struct Known {
    number: usize,
    channels: usize,
    /// Whether it is one pixel that stands for the picture.
    is_global: bool,
}

struct Parser<'a> {
    set: KernelSet,
    constants: &'a [TensorProto],
    /// Those that are not yet taken.
    nodes: &'a [NodeProto],
    maps: HashMap<&'a str, Known>,
    steps: Vec<Step>,
}

impl<'a> Parser<'a> {
    fn take_layer(&mut self) -> Option<()> {
        let node = self.nodes.split_off_first()?;
        let inputs = Vec::from_iter(
            node.input
                .iter()
                .map_while(|name| self.maps.get(name.as_str()).copied()),
        );
        let (mut made, mut name) = (*inputs.first()?, output_of(node)?);
        let (has_only_maps, mut numbers) = (
            inputs.len() == node.input.len(),
            inputs.iter().map(|it| it.number).collect_vec(),
        );
        let is_pair = has_only_maps && inputs.len() == 2 && inputs[1].channels == made.channels;
        let layer = match node.op_type.as_str() {
            "Conv" => {
                let (layer, is_depthwise) = self.convolution(node, made.channels, &mut name)?;
                made.channels = layer.bias.len();
                if is_depthwise {
                    Layer::Depthwise(Depthwise::new(&layer)?)
                } else {
                    Layer::Dense(Dense::new(self.set, &layer, made.is_global)?.into())
                }
            }
            "ConvTranspose" => {
                let layer = self.transposed(node, made.channels, &mut name)?;
                made.channels = layer.bias.len() / 4;
                let layer = Layer::Dense(Dense::new(self.set, &layer, true)?.into());
                self.steps.push(Step {
                    layer,
                    inputs: numbers,
                });
                numbers = vec![self.steps.len()];
                Layer::Spread
            }
            "MaxPool" => Layer::MaxPool(window(node, pair(node, "kernel_shape")?)?),
            "AveragePool" => {
                let window = window(node, pair(node, "kernel_shape")?)?;
                Layer::MeanPool(
                    Some(window).filter(|it| it.before == [0; 2] && it.after == [0; 2])?,
                )
            }
            "GlobalAveragePool" => Layer::Mean,
            "ReduceMean"
                if attribute(node, "axes")?.ints == [2, 3] && integer(node, "keepdims", 1) == 1 =>
            {
                Layer::Mean
            }
            "Add" if is_pair && !made.is_global => Layer::Add,
            "Mul" if is_pair && !made.is_global => Layer::Multiply,
            "Concat" if has_only_maps && integer(node, "axis", 0) == 1 => {
                made.channels = inputs.iter().map(|it| it.channels).sum();
                Layer::Concatenate
            }
            "Resize" => Layer::Enlarge(self.enlargement(node)?),
            _ => return None,
        };
        made.is_global |= matches!(layer, Layer::Mean);
        self.steps.push(Step {
            layer,
            inputs: numbers,
        });
        self.maps.insert(
            name,
            Known {
                number: self.steps.len(),
                ..made
            },
        );
        Some(())
    }

    /// Also gives whether it is depthwise. `name` becomes that of the last node that belongs to it.
    fn convolution(
        &mut self,
        node: &NodeProto,
        channels: usize,
        name: &mut &'a str,
    ) -> Option<(Convolution, bool)> {
        let (shape, values) = constant(self.constants, node.input.get(1)?)?;
        let [outputs, inputs, height, width] = shape.try_into().ok()?;
        let is_depthwise = match integer(node, "group", 1) {
            1 if inputs == channels => false,
            groups if groups == channels as i64 && (outputs, inputs) == (channels, 1) => true,
            _ => return None,
        };
        let taps = height * width;
        let places = (0..outputs)
            .cartesian_product(0..taps)
            .cartesian_product(0..inputs);
        let layer = Convolution {
            window: window(node, [height, width])?,
            weights: places
                .map(|((output, tap), input)| values[(output * inputs + input) * taps + tap])
                .collect(),
            bias: self.bias(node, outputs, name)?,
            activation: self.activation(name),
        };
        Some((layer, is_depthwise))
    }

    /// A transposed convolution that doubles the size, as a plain one that makes four pixels' channels.
    fn transposed(
        &mut self,
        node: &NodeProto,
        channels: usize,
        name: &mut &'a str,
    ) -> Option<Convolution> {
        let (shape, values) = constant(self.constants, node.input.get(1)?)?;
        let [inputs, outputs, 2, 2] = shape[..] else {
            return None;
        };
        let doubling = Window {
            size: [2; 2],
            stride: [2; 2],
            ..Window::PIXEL
        };
        let sets_its_size = node
            .attribute
            .iter()
            .any(|it| it.name.starts_with("output_") && it.ints.iter().any(|&side| side != 0));
        if inputs != channels
            || integer(node, "group", 1) != 1
            || window(node, [2, 2])? != doubling
            || sets_its_size
        {
            return None;
        }
        let places = (0..4)
            .cartesian_product(0..outputs)
            .cartesian_product(0..inputs);
        Some(Convolution {
            window: Window::PIXEL,
            weights: places
                .map(|((tap, output), input)| values[(input * outputs + output) * 4 + tap])
                .collect(),
            bias: self.bias(node, outputs, name)?.repeat(4),
            activation: self.activation(name),
        })
    }

    /// The node's own bias, or that which the next node adds.
    fn bias(&mut self, node: &NodeProto, outputs: usize, name: &mut &'a str) -> Option<Vec<f32>> {
        if let Some(own) = node.input.get(2) {
            return Some(constant(self.constants, own)?.1).filter(|bias| bias.len() == outputs);
        }
        let next = self.nodes.first().filter(|next| follows(next, "Add", name));
        let added = next.and_then(|next| constant(self.constants, next.input.get(1)?));
        match added.filter(|(shape, _)| *shape == [1, outputs, 1, 1]) {
            Some((_, bias)) => {
                *name = output_of(self.nodes.split_off_first()?)?;
                Some(bias)
            }
            None => Some(vec![0.0; outputs]),
        }
    }

    fn activation(&mut self, name: &mut &'a str) -> Activation {
        let (activation, length) = match self.nodes {
            [next, ..] if follows(next, "Relu", name) => (Activation::Relu, 1),
            [next, ..] if follows(next, "Sigmoid", name) => (Activation::Logistic, 1),
            [next, ..] if follows(next, "HardSigmoid", name) => {
                let number = |name, default| attribute(next, name).map_or(default, |it| it.f);
                (
                    Activation::Ramp(number("alpha", 0.2), number("beta", 0.5)),
                    1,
                )
            }
            _ if self.gelu(name).is_some() => (Activation::Gelu, 5),
            _ => return Activation::None,
        };
        *name = output_of(&self.nodes[length - 1]).unwrap_or_default();
        self.nodes = &self.nodes[length..];
        activation
    }

    /// Whether the next nodes are `x * (erf(x / √2) + 1) * 0.5`.
    fn gelu(&self, x: &str) -> Option<()> {
        let [divide, erf, add, multiply, halve] = self.nodes.first_chunk()?;
        let has = |node: &NodeProto, wanted: f32| {
            let constant = node
                .input
                .get(1)
                .and_then(|name| constant(self.constants, name));
            constant
                .is_some_and(|(_, values)| values.len() == 1 && (values[0] - wanted).abs() < 1e-4)
        };
        (follows(divide, "Div", x)
            && has(divide, std::f32::consts::SQRT_2)
            && follows(erf, "Erf", output_of(divide)?)
            && follows(add, "Add", output_of(erf)?)
            && has(add, 1.0)
            && follows(multiply, "Mul", x)
            && multiply.input.get(1)? == output_of(add)?
            && follows(halve, "Mul", output_of(multiply)?)
            && has(halve, 0.5))
        .then_some(())
    }

    fn enlargement(&self, node: &NodeProto) -> Option<usize> {
        let modes = [
            ("mode", "nearest"),
            ("coordinate_transformation_mode", "asymmetric"),
            ("nearest_mode", "floor"),
        ];
        let repeats = modes
            .iter()
            .all(|(name, mode)| attribute(node, name).is_some_and(|it| it.s == mode.as_bytes()));
        let scales = constant(self.constants, node.input.get(2)?)?.1;
        let times = (1..=16u8).find(|&times| scales == [1, 1, times, times].map(f32::from))?;
        repeats.then_some(times.into())
    }
}

/// The shape and the values of a constant of floats.
fn constant(constants: &[TensorProto], name: &str) -> Option<(Vec<usize>, Vec<f32>)> {
    let tensor = constants
        .iter()
        .find(|it| it.name == name)
        .filter(|it| it.data_type == DataType::Float as i32)?;
    let shape: Vec<usize> = tensor
        .dims
        .iter()
        .map(|&side| side.try_into().ok())
        .collect::<Option<_>>()?;
    let raw = tensor
        .raw_data
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| f32::from_le_bytes(bytes));
    let values = raw.chain(tensor.float_data.iter().copied()).collect_vec();
    let count = shape
        .iter()
        .try_fold(1, |count: usize, &side| count.checked_mul(side))?;
    (count > 0 && count == values.len()).then_some((shape, values))
}

fn output_of(node: &NodeProto) -> Option<&str> {
    node.output.iter().exactly_one().ok().map(String::as_str)
}

fn follows(node: &NodeProto, operator: &str, input: &str) -> bool {
    node.op_type == operator && node.input.first().is_some_and(|first| first == input)
}

fn attribute<'a>(node: &'a NodeProto, name: &str) -> Option<&'a AttributeProto> {
    node.attribute.iter().find(|it| it.name == name)
}

fn integer(node: &NodeProto, name: &str, default: i64) -> i64 {
    attribute(node, name).map_or(default, |it| it.i)
}

/// Two small positive numbers, which are 1 if they are not given.
fn pair(node: &NodeProto, name: &str) -> Option<[usize; 2]> {
    match attribute(node, name).map(|it| it.ints.as_slice()) {
        None => Some([1, 1]),
        Some(&[down @ 1..=64, across @ 1..=64]) => Some([down as usize, across as usize]),
        Some(_) => None,
    }
}

fn window(node: &NodeProto, size: [usize; 2]) -> Option<Window> {
    let stride = pair(node, "strides")?;
    let pads = attribute(node, "pads").map_or(&[0; 4][..], |it| &it.ints);
    let (before, after) = match (attribute(node, "auto_pad").map(|it| it.s.as_slice()), pads) {
        (None | Some(b"NOTSET"), &[top, left, bottom, right]) => (
            [top as usize, left as usize],
            [bottom as usize, right as usize],
        ),
        (Some(b"SAME_UPPER"), _) if stride == [1, 1] => {
            (size.map(|side| (side - 1) / 2), size.map(|side| side / 2))
        }
        _ => return None,
    };
    let is_plain = pair(node, "dilations")? == [1, 1] && integer(node, "ceil_mode", 0) == 0;
    let touches = [0, 1]
        .iter()
        .all(|&axis| before[axis].max(after[axis]) < size[axis]);
    (is_plain && touches).then_some(Window {
        size,
        stride,
        before,
        after,
    })
}
