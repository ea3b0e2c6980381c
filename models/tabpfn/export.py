"""Writes graph.onnx: the TabPFN v2 classifier as an ONNX graph that holds no weights.

Built with PriorLabs-TabPFN; see LICENSE in this folder. Needs `onnx` and `torch`.

Inputs:
  train   [groups, rows, 4]  two scaled features, then their two marks for a missing value
  labels  [rows, 1]          0 or 1; both must occur
  test    [groups, rows, 4]
  and each weight, under its name in the checkpoint. A `*` in a name stands for the layer's
  number: such an input is the tensors of all layers, stacked.
Output:
  logits  [test rows, 10]

The layers are one Scan, so that a runtime plans one layer and not twelve.
"""

from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

WIDTH, HEADS, HEAD, HIDDEN, LAYERS, CLASSES = 192, 6, 32, 768, 12, 10
MAX_GROUPS = 16
NOISE = WIDTH // 4
# A test row's label is a missing value: the rank of the mean label, and the mark.
UNKNOWN_LABEL = [1.0, -2.0]

OUTER_WEIGHTS = {
    "encoder.5.layer.weight": [WIDTH, 4],
    "y_encoder.2.layer.weight": [WIDTH, 2],
    "y_encoder.2.layer.bias": [WIDTH],
    "feature_positional_embedding_embeddings.weight": [WIDTH, NOISE],
    "feature_positional_embedding_embeddings.bias": [WIDTH],
    "decoder_dict.standard.0.weight": [HIDDEN, WIDTH],
    "decoder_dict.standard.0.bias": [HIDDEN],
    "decoder_dict.standard.2.weight": [CLASSES, HIDDEN],
    "decoder_dict.standard.2.bias": [CLASSES],
}
LAYER_WEIGHTS = {
    "self_attn_between_features._w_qkv": [3, HEADS, HEAD, WIDTH],
    "self_attn_between_features._w_out": [HEADS, HEAD, WIDTH],
    "self_attn_between_items._w_qkv": [3, HEADS, HEAD, WIDTH],
    "self_attn_between_items._w_out": [HEADS, HEAD, WIDTH],
    "mlp.linear1.weight": [HIDDEN, WIDTH],
    "mlp.linear2.weight": [WIDTH, HIDDEN],
}


class Graph:
    """Collects nodes. Each method returns the name of its result."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.names = (f"{name}{number}" for number in count())

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = next(self.names)
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def constant(self, array: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(array, next(self.names)))
        return self.constants[-1].name

    def floats(self, values: Any) -> str:
        return self.constant(np.array(values, np.float32))

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def reshape(self, x: str, *shape: int) -> str:
        return self.op("Reshape", x, self.integers(*shape))

    def transpose(self, x: str, *order: int) -> str:
        return self.op("Transpose", x, perm=order)

    def cut(self, x: str, axis: int, start: int, end: int) -> str:
        return self.op("Slice", x, *map(self.integers, (start, end, axis)))

    def linear(self, x: str, weight: str) -> str:
        return self.op("MatMul", x, self.transpose(weight, 1, 0))

    def affine(self, x: str, module: str) -> str:
        return self.op("Add", self.linear(x, f"{module}.weight"), f"{module}.bias")

    def gelu(self, x: str) -> str:
        erf = self.op("Erf", self.op("Mul", x, self.floats(0.5**0.5)))
        half = self.op("Mul", x, self.floats(0.5))
        return self.op("Mul", half, self.op("Add", erf, self.floats(1)))

    def add_and_normalise(self, x: str, change: str) -> str:
        total = self.op("Add", x, change)
        centred = self.op("Sub", total, self.op("ReduceMean", total, axes=[2]))
        variance = self.op("ReduceMean", self.op("Mul", centred, centred), axes=[2])
        deviation = self.op("Sqrt", self.op("Add", variance, self.floats(1e-5)))
        return self.op("Mul", centred, self.op("Reciprocal", deviation))

    def finish(
        self, inputs: dict[str, Any], outputs: dict[str, Any]
    ) -> onnx.GraphProto:
        def declare(shapes: dict[str, Any]) -> list[onnx.ValueInfoProto]:
            return [
                helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)
                for name, shape in shapes.items()
            ]

        return helper.make_graph(
            self.nodes, self.name, declare(inputs), declare(outputs), self.constants
        )


class Attention:
    """Attention along the middle axis of [batch, tokens, width]."""

    def __init__(self, g: Graph, module: str) -> None:
        self.g = g
        stacked = g.reshape(f"{module}._w_qkv", 3 * WIDTH, WIDTH)
        self.query, self.key, self.value = (
            g.cut(stacked, 0, part * WIDTH, (part + 1) * WIDTH) for part in range(3)
        )
        self.out = g.reshape(f"{module}._w_out", WIDTH, WIDTH)

    def heads(self, x: str, weight: str) -> str:
        g = self.g
        return g.transpose(
            g.reshape(g.linear(x, weight), 0, 0, HEADS, HEAD), 0, 2, 1, 3
        )

    def memory(self, x: str) -> tuple[str, str]:
        return self.heads(x, self.key), self.heads(x, self.value)

    def apply(self, x: str, keys: str, values: str) -> str:
        g = self.g
        queries = g.op("Mul", self.heads(x, self.query), g.floats(HEAD**-0.5))
        scores = g.op("MatMul", queries, g.transpose(keys, 0, 1, 3, 2))
        mixed = g.op("MatMul", g.op("Softmax", scores, axis=3), values)
        joined = g.reshape(g.transpose(mixed, 0, 2, 1, 3), 0, 0, WIDTH)
        return g.add_and_normalise(x, g.op("MatMul", joined, self.out))


def layer() -> onnx.GraphProto:
    """One layer, over the training and the test tokens: [groups + 1, rows, width] each."""
    g = Graph("layer")
    features = Attention(g, "self_attn_between_features")
    items = Attention(g, "self_attn_between_items")

    def within_rows(x: str) -> str:
        rows = g.transpose(x, 1, 0, 2)
        return g.transpose(features.apply(rows, *features.memory(rows)), 1, 0, 2)

    def feed_forward(x: str) -> str:
        hidden = g.gelu(g.linear(x, "mlp.linear1.weight"))
        return g.add_and_normalise(x, g.linear(hidden, "mlp.linear2.weight"))

    train, test = within_rows("train_tokens"), within_rows("test_tokens")
    keys, values = items.memory(train)
    train = items.apply(train, keys, values)
    # Test rows see the training rows only, and only through the first head.
    test = items.apply(test, g.cut(keys, 1, 0, 1), g.cut(values, 1, 0, 1))
    return g.finish(
        {"train_tokens": None, "test_tokens": None, **LAYER_WEIGHTS},
        {feed_forward(train): None, feed_forward(test): None},
    )


def column_noise() -> np.ndarray:
    """What tells groups apart. The package draws it anew from seed 0 for each table."""

    def draw(groups: int) -> np.ndarray:
        seeded = torch.Generator().manual_seed(0)
        return torch.randn((groups, NOISE), generator=seeded).numpy()

    noise = draw(MAX_GROUPS)
    assert all(np.array_equal(draw(n), noise[:n]) for n in range(1, MAX_GROUPS))
    return noise


def network() -> onnx.GraphProto:
    g = Graph("network")
    groups = g.cut(g.op("Shape", "train"), 0, 0, 1)
    noise = g.op("Slice", g.floats(column_noise()), g.integers(0), groups)
    positions = g.affine(noise, "feature_positional_embedding_embeddings")
    positions = g.reshape(positions, 0, 1, WIDTH)

    def tokens(features: str, labels: str) -> str:
        cells = g.op("Add", g.linear(features, "encoder.5.layer.weight"), positions)
        targets = g.reshape(g.affine(labels, "y_encoder.2.layer"), 1, -1, WIDTH)
        return g.op("Concat", cells, targets, axis=0)

    known = g.op("Mul", "labels", g.floats([1, 0]))
    test_rows = g.cut(g.op("Shape", "test"), 0, 1, 2)
    shape = g.op("Concat", test_rows, g.integers(2), axis=0)
    unknown = g.op("Expand", g.floats([UNKNOWN_LABEL]), shape)

    stacks = {
        f"transformer_encoder.layers.*.{name}": [LAYERS, *shape]
        for name, shape in LAYER_WEIGHTS.items()
    }
    inputs = [tokens("train", known), tokens("test", unknown), *stacks]
    outputs = ["final_train_tokens", "final_test_tokens"]
    g.nodes.append(
        helper.make_node(
            "Scan", inputs, outputs, body=layer(), num_scan_inputs=len(stacks)
        )
    )

    targets = g.reshape(g.cut("final_test_tokens", 0, -1, MAX_GROUPS + 1), -1, WIDTH)
    hidden = g.gelu(g.affine(targets, "decoder_dict.standard.0"))
    logits = g.affine(hidden, "decoder_dict.standard.2")
    g.nodes.append(helper.make_node("Identity", [logits], ["logits"]))
    table = {
        "train": ["groups", "train_rows", 4],
        "labels": ["train_rows", 1],
        "test": ["groups", "test_rows", 4],
    }
    return g.finish(table | OUTER_WEIGHTS | stacks, {"logits": ["test_rows", CLASSES]})


if __name__ == "__main__":
    model = helper.make_model(
        network(),
        opset_imports=[helper.make_opsetid("", 17)],
        ir_version=8,
        doc_string="TabPFN v2 without its weights. Built with PriorLabs-TabPFN.",
    )
    onnx.checker.check_model(model, full_check=True)
    onnx.save(model, Path(__file__).with_name("graph.onnx"))
