#!/usr/bin/env python3
"""Writes a TabPFN v2 checkpoint with seeded random weights, for tests. It predicts nothing.

The file has the layout of `torch.save`, and is the same on every machine.
Only the standard library is needed.
"""

import argparse
import hashlib
import math
import struct
import zipfile
from collections.abc import Iterator
from pathlib import Path

CONFIG = {
    "emsize": 192,
    "nhead": 6,
    "nlayers": 12,
    "features_per_group": 2,
    "max_num_classes": 10,
    "num_buckets": 1000,
}


def tensors() -> Iterator[tuple[str, tuple[int, ...], float]]:
    """Each tensor's name, shape and largest magnitude.

    Sharp attention and small residual branches keep the rows distinct through twelve layers.
    """
    yield "encoder.5.layer.weight", (192, 4), 1.0
    yield "y_encoder.2.layer.weight", (192, 2), 0.25
    yield "y_encoder.2.layer.bias", (192,), 0.25
    for number in range(CONFIG["nlayers"]):
        layer = f"transformer_encoder.layers.{number}"
        for attention in ("self_attn_between_features", "self_attn_between_items"):
            yield f"{layer}.{attention}._w_qkv", (3, 6, 32, 192), 0.16
            yield f"{layer}.{attention}._w_out", (6, 32, 192), 0.05
        yield f"{layer}.mlp.linear1.weight", (768, 192), 0.125
        yield f"{layer}.mlp.linear2.weight", (192, 768), 0.04
    yield "decoder_dict.standard.0.weight", (768, 192), 0.125
    yield "decoder_dict.standard.0.bias", (768,), 0.125
    yield "decoder_dict.standard.2.weight", (10, 768), 0.125
    yield "decoder_dict.standard.2.bias", (10,), 0.125
    yield "feature_positional_embedding_embeddings.weight", (192, 48), 0.125
    yield "feature_positional_embedding_embeddings.bias", (192,), 0.125


def random_floats(seed: str, count: int, bound: float) -> bytearray:
    """Little-endian f32 values, each one of 256 even steps from -bound to bound."""
    draws = hashlib.shake_128(seed.encode()).digest(count)
    steps = struct.pack("<256f", *(bound * (step / 127.5 - 1) for step in range(256)))
    floats = bytearray(4 * count)
    for byte in range(4):
        floats[byte::4] = draws.translate(steps[byte::4])
    return floats


# The pickle module can only name functions that it can import, so the opcodes are spelt out.
def text(value: str) -> bytes:
    return b"X" + struct.pack("<I", len(value)) + value.encode()


def integer(value: int) -> bytes:
    return b"J" + struct.pack("<i", value)


def tuple_of(*items: bytes) -> bytes:
    return b"(" + b"".join(items) + b"t"


def symbol(module: str, name: str) -> bytes:
    return f"c{module}\n{name}\n".encode()


def ordered_dict(items: dict[str, bytes]) -> bytes:
    pairs = b"".join(text(key) + value for key, value in items.items())
    return symbol("collections", "OrderedDict") + b")R(" + pairs + b"u"


def tensor(key: int, shape: tuple[int, ...]) -> bytes:
    storage = tuple_of(
        text("storage"),
        symbol("torch", "FloatStorage"),
        text(str(key)),
        text("cpu"),
        integer(math.prod(shape)),
    )
    strides = (math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
    offset, requires_grad, hooks = integer(0), b"\x89", ordered_dict({})
    arguments = tuple_of(
        storage + b"Q",
        offset,
        tuple_of(*map(integer, shape)),
        tuple_of(*map(integer, strides)),
        requires_grad,
        hooks,
    )
    return symbol("torch._utils", "_rebuild_tensor_v2") + arguments + b"R"


def write(path: Path) -> None:
    state = {name: tensor(key, shape) for key, (name, shape, _) in enumerate(tensors())}
    config = {name: integer(value) for name, value in CONFIG.items()}
    root = ordered_dict(
        {"state_dict": ordered_dict(state), "config": ordered_dict(config)}
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:

        def add(name: str, content: bytes | bytearray) -> None:
            # A bare ZipInfo has a fixed date.
            archive.writestr(zipfile.ZipInfo(f"random/{name}"), content)

        add("data.pkl", b"\x80\x02" + root + b".")
        add("byteorder", b"little")
        for key, (name, shape, bound) in enumerate(tensors()):
            add(f"data/{key}", random_floats(name, math.prod(shape), bound))
        add("version", b"3\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the checkpoint to write")
    write(parser.parse_args().out)
