"""Records what the `tabpfn` package (9.2.0) answers, for the tests to hold dz to.

Usage: make_fixtures.py RANDOM_CHECKPOINT, the file that models/tabpfn/random_checkpoint.py writes.
"""

import json
import random
import sys
from collections import OrderedDict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import torch
from tabpfn import TabPFNClassifier
from tabpfn.preprocessing import PreprocessorConfig

FIXTURES = Path(__file__).with_name("fixtures")
Column = Callable[[int], float | str | None]
dice = random.Random(0)


def number(low: float, high: float) -> Column:
    # Sixteenths are exact in f32 and short in JSON.
    return lambda _: round(dice.uniform(low, high) * 16) / 16


def one_of(*values: float | str | None) -> Column:
    return lambda _: dice.choice(values)


def with_gaps(column: Column) -> Column:
    return lambda row: None if dice.random() < 0.25 else column(row)


def from_row(first: int, before: Column, after: Column) -> Column:
    return lambda row: (before if row < first else after)(row)


def table(
    name: str, train: int, test: int, columns: list[Column], share: float = 0.4
) -> dict:
    rows = [[column(row) for column in columns] for row in range(train + test)]
    labels = [dice.random() < share for _ in range(train)]
    return {"name": name, "train": rows[:train], "labels": labels, "test": rows[train:]}


def tables() -> Iterator[dict]:
    size, kind = number(2, 20), one_of("invoice", "photo", "Zip", "reçu", "sheet")
    moves = [
        one_of("pdf", "png", "csv", "zip"),
        one_of("document", "picture"),
        kind,
        one_of("move", "rename"),
        one_of("builtin", "rule"),
        with_gaps(number(0, 1)),
        size,
        number(0, 400),
        one_of(0.0, 1.0),
        one_of(1.0, 2.0, 4.0),
    ]
    yield table("moves", 90, 30, moves)
    yield table("one test row", 20, 1, moves)
    yield table("numbers, an odd count", 20, 8, [size, number(-5, 5), number(0, 1000)])
    yield table("one column", 20, 8, [size])
    yield table("categories", 24, 8, [kind, one_of("a", "b"), one_of("10", "9", "x")])
    many = one_of(*(f"ext{n}" for n in range(60)))
    yield table("many categories", 70, 8, [size, many])
    yield table(
        "unseen categories", 24, 8, [size, from_row(24, kind, one_of("new", "photo"))]
    )
    gaps = [with_gaps(size), with_gaps(kind), from_row(24, size, with_gaps(size))]
    yield table("missing values", 24, 8, gaps)
    constant = [
        one_of(3.0),
        size,
        one_of("same"),
        one_of(None),
        from_row(24, one_of(1.0), size),
        from_row(24, one_of("same"), kind),
        from_row(24, one_of(None), size),
        kind,
    ]
    yield table("constant columns", 24, 8, constant)
    flat = with_gaps(one_of(2.0))
    nearly = [
        flat,
        size,
        with_gaps(one_of("same")),
        kind,
        from_row(24, flat, size),
        size,
    ]
    yield table("constant but for gaps", 24, 8, nearly)
    wild = from_row(1, one_of(1e6), from_row(150, size, one_of(5.0, 90.0, 1e6, -1e6)))
    yield table("outliers", 150, 8, [wild, one_of(1.0, 2.0, 4.0), kind])
    yield table("the widest table", 20, 4, [size] * 32)
    yield table("all false", 20, 3, [size, kind], share=0)
    yield table("all true", 20, 3, [size, kind], share=1)


def predict(checkpoint: Path, case: dict) -> list[float]:
    """One f32 ensemble member, with no transform, shuffle or added feature."""
    rows, train = case["train"] + case["test"], len(case["train"])
    words = [i for i in range(len(rows[0])) if any(isinstance(r[i], str) for r in rows)]
    frame = pd.DataFrame(rows)
    frame = frame.astype({i: object if i in words else float for i in frame.columns})
    model = TabPFNClassifier(
        model_path=checkpoint,
        device="cpu",
        n_estimators=1,
        inference_precision=torch.float32,
        categorical_features_indices=words,
        inference_config={
            "PREPROCESS_TRANSFORMS": [
                PreprocessorConfig("none", categorical_name="numeric")
            ],
            "FEATURE_SHIFT_METHOD": None,
            "CLASS_SHIFT_METHOD": None,
            "FINGERPRINT_FEATURE": False,
            # The caller says which columns are categories; nothing is guessed.
            "MIN_NUMBER_SAMPLES_FOR_CATEGORICAL_INFERENCE": 10_000,
            "MAX_UNIQUE_FOR_CATEGORICAL_FEATURES": 10_000,
        },
    )
    model.fit(frame[:train], case["labels"])
    answers = pd.DataFrame(model.predict_proba(frame[train:]), columns=model.classes_)
    return [round(row.get(True, 0.0), 7) for row in answers.to_dict("records")]


def save_views(like: Path, path: Path) -> None:
    """A whole checkpoint from `torch.save`, small because its tensors are overlapping views."""
    checkpoint = torch.load(like)
    torch.manual_seed(0)
    pool = torch.randn(2900)
    pools = {
        torch.float32: pool / 40,
        torch.float16: pool.half(),
        torch.float64: pool.double() / 16,
    }
    pools[torch.bfloat16] = pool.bfloat16() / 8
    state: Any = OrderedDict()
    for place, (name, tensor) in enumerate(checkpoint["state_dict"].items()):
        kinds = {
            "encoder": torch.float16,
            "y_encoder": torch.bfloat16,
            "decoder_dict": torch.float64,
        }
        source = pools[kinds.get(name.split(".")[0], torch.float32)]
        view = source.as_strided(
            tensor.shape, (101, 37, 1, 3)[-tensor.dim() :], 7 * place % 400
        )
        # The encoder's number depends on the steps that come before it.
        name = name.replace("encoder.5", "encoder.6")
        state[name] = torch.nn.Parameter(view) if name.endswith("bias") else view
    state["criterion.weight"] = torch.ones(10, dtype=torch.int64)
    state._metadata = OrderedDict({"": {"version": 1}})
    extras = {
        "lr": 1e-4,
        "steps": 2**40,
        "mix": [None, True, (1, "é")],
        "device": torch.device("cpu"),
    }
    torch.save(
        {"state_dict": state, "config": dict(checkpoint["config"]) | extras}, path
    )


if __name__ == "__main__":
    weights, views = Path(sys.argv[1]), FIXTURES / "views.ckpt"
    save_views(weights, views)
    with (FIXTURES / "tables.jsonl").open("w", encoding="utf-8") as out:
        for case in tables():
            case["random"] = predict(weights, case)
            if case["name"] == "missing values":
                case["views"] = predict(views, case)
            print(json.dumps(case, separators=(",", ":")), file=out)
