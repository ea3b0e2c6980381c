"""Times dz beside its peers, one after the other on the same cores.

Usage: python eval/bench/peers.py CASES.jsonl [embed|start|ocr|index|keywords]...
Needs sentence-transformers, torchvision, egemma2, rapidocr, onnxruntime, pypdfium2,
pillow-heif and Recoll.
"""

import json
import re
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from datetime import date
from pathlib import Path
from typing import Any

from harness import NO_MODELS, prose, report, scratch, timed

MODEL, REVISION = "google/embeddinggemma-2", "f9972ac22e696a105c482202646979e33e4b5a1e"
# As in `dz eval --bench`.
PASSAGE = (
    "title: none | text: "
    + "Rinse the filter, dry the lid and check the hinge before you store the pump. "
    * 20
)
QUERY = "photo of a receipt"
# A shared machine changes speed, so short timings alternate.
ROUNDS = 5


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.monotonic()
    work(*arguments)
    return time.monotonic() - start


def compare(what: str, ours: float, peer: str, theirs: float) -> None:
    report(
        what,
        f"dz {ours:.3f} s, {peer} {theirs:.3f} s: {theirs / ours:.2f} times as fast",
    )


def stages(files: list[Path], settings: dict[str, str]) -> dict[str, Any]:
    with scratch(settings) as place:
        for file in files:
            shutil.copy(file, place.inbox)
        timings = json.loads(
            place.dz("eval", "--bench", str(place.inbox), "--json").output
        )["stages"]
    return {timing["stage"]: timing for timing in timings}


def pytorch_model(dtype: object) -> Any:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(MODEL, revision=REVISION, model_kwargs={"dtype": dtype})
    model[0].processor.image_processor.max_soft_tokens = 70
    return model


def best_type() -> object:
    """bf16 is the faster only where the processor has instructions for it."""
    import torch

    has_bf16 = "bf16" in Path("/proc/cpuinfo").read_text()
    return torch.bfloat16 if has_bf16 else torch.float32


def first_tokens(model: Any, text: str) -> str:
    """What makes 256 tokens, with the two that the model adds."""
    tokenizer = model[0].processor.tokenizer
    return tokenizer.decode(tokenizer.encode(text, add_special_tokens=False)[:254])


def embed(files: list[Path]) -> None:
    import torch
    from PIL import Image

    pictures = [Image.open(file).convert("RGB") for file in files]
    models = {
        str(dtype): pytorch_model(dtype) for dtype in {torch.float32, best_type()}
    }
    passage = first_tokens(models["torch.float32"], PASSAGE)
    assert models["torch.float32"].preprocess([passage])["input_ids"].shape[1] == 256
    work = {"passage of 256 tokens": [passage] * 7, "picture of 70 tokens": pictures}
    times: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
    for _ in range(ROUNDS):
        ours = stages(files, {"DZ_OCR": "off"})
        for stage, inputs in work.items():
            times[stage, "dz"].append(ours[stage]["medianMs"] / 1000)
            for name, model in models.items():
                times[stage, name].append(
                    statistics.median(seconds(model.encode, [each]) for each in inputs)
                )
    medians = {key: statistics.median(values) for key, values in times.items()}
    for stage in work:
        for name in models:
            compare(stage, medians[stage, "dz"], name, medians[stage, name])


def start(folder: Path) -> None:
    from egemma2 import Egemma2
    from huggingface_hub import snapshot_download

    model_folder = snapshot_download(MODEL, revision=REVISION)

    def first_vector() -> None:
        with Egemma2(
            model_dir=model_folder, device="cpu", stderr=subprocess.DEVNULL
        ) as model:
            model.embed(f"task: search result | query: {QUERY}")

    theirs = statistics.median(seconds(first_vector) for _ in range(5))
    with scratch() as place:
        place.dz("index", str(folder))
        runs = [place.dz("find", QUERY, str(folder)) for _ in range(9)]
    compare(
        "A new process, to its answer or first vector",
        statistics.median(run.seconds for run in runs),
        "egemma2",
        theirs,
    )
    report("Resident memory of dz find", f"{max(run.megabytes for run in runs):.0f} MB")


def holds(text: str, expected: dict[str, str]) -> tuple[bool, bool]:
    """Whether the labelled date, in digits or with the month's name, and the total are in `text`."""
    day, plain = (
        date.fromisoformat(expected["date"]),
        re.sub(r"\s", "", text).lower().replace(",", "."),
    )
    d, m, y = (
        f"0?{day.day}",
        f"(0?{day.month}|{day.strftime('%b').lower()}[a-z]*)",
        f"(20)?{day.year % 100:02}",
    )
    orders = ((d, m, y), (m, d, y), (y, m, d))
    return any(re.search(r"\W?".join(order), plain) for order in orders), expected[
        "total"
    ] in plain


def ocr(cases: list[Any]) -> None:
    from rapidocr import RapidOCR

    engine, files = RapidOCR(), [case["path"] for case in cases]
    begun, cpu = time.monotonic(), time.process_time()
    theirs = [" ".join(engine(str(file)).txts or ()) for file in files]
    their_seconds, their_cpu = time.monotonic() - begun, time.process_time() - cpu
    with scratch({"DZ_EMBED_MODEL": "off"}) as place:
        run = place.dz("classify", *map(str, files))
        ours = [
            json.loads(place.dz("explain", "--json", str(file)).output)["read"]["text"]
            for file in files
        ]
    compare(
        f"OCR, for each of {len(files)} receipts",
        run.seconds / len(files),
        "RapidOCR",
        their_seconds / len(files),
    )
    compare(
        "The same in CPU time",
        run.cpu_seconds / len(files),
        "RapidOCR",
        their_cpu / len(files),
    )
    for name, texts in ("dz", ours), ("RapidOCR", theirs):
        dates, totals = map(
            sum,
            zip(*(holds(text, case["expected"]) for text, case in zip(texts, cases))),
        )
        report(f"Dates and totals in the text of {name}", f"{dates}, {totals}")


def pictures_of(path: Path, content: dict[str, Any]) -> list[Any]:
    """The pages that dz looked at, at dz's size."""
    import pillow_heif
    import pypdfium2
    from PIL import Image, ImageOps

    pillow_heif.register_heif_opener()
    pages = content["picturePages"]
    if pages and content["format"] == "pdf":
        document = pypdfium2.PdfDocument(path)
        pictures = [
            document[page].render(scale=200 / 72).to_pil()
            for page in sorted({*pages[:3], pages[-1]})
        ]
    else:
        pictures = [ImageOps.exif_transpose(Image.open(path)) for _ in pages]
    scales = [min(1, (4e6 / (each.width * each.height)) ** 0.5) for each in pictures]
    return [
        ImageOps.scale(each.convert("RGB"), scale)
        for each, scale in zip(pictures, scales)
    ]


def index(folder: Path) -> None:
    """The peers get dz's text for nothing, and their start is not timed."""
    with scratch() as place:
        ours = place.dz("index", str(folder))
        with closing(sqlite3.connect(place.home / "index/catalogue.sqlite")) as db:
            texts = [text for (text,) in db.execute("SELECT text FROM phrases")]
            work = db.execute(
                """SELECT min(path), details, text,
                   (SELECT count(*) FROM vectors WHERE hash = contents.hash AND part >= 0)
                   FROM files JOIN contents USING (hash) GROUP BY hash"""
            ).fetchall()
    # Only now, since a child's peak memory starts from its parent's.
    from rapidocr import RapidOCR

    model, engine = pytorch_model(best_type()), RapidOCR()
    begun, pages = time.monotonic(), 0
    for name, details, text, passages in work:
        pictures = pictures_of(folder / name.decode(), json.loads(details)["content"])
        pages += len([engine(picture) for picture in pictures])
        if pictures:
            model.encode(pictures[:1])
        words = " ".join(text.split())
        starts = [len(words) * number // passages for number in range(passages)]
        texts += [
            first_tokens(model, f"title: none | text: {words[at : at + 1536]}")
            for at in starts
        ]
    model.encode(texts, batch_size=4)
    compare(
        f"First index, with {pages} pages of OCR and {len(texts)} texts",
        ours.seconds,
        "PyTorch and RapidOCR",
        time.monotonic() - begun,
    )
    report("Resident memory of dz index", f"{ours.megabytes:.0f} MB")


def keywords() -> None:
    with scratch(NO_MODELS) as place, tempfile.TemporaryDirectory() as settings:
        for number in range(10_000):
            (place.inbox / f"{number}.txt").write_text(prose(number, 300))
        (Path(settings) / "recoll.conf").write_text(f"topdirs = {place.inbox}\n")
        theirs = timed(["recollindex", "-c", settings]).seconds
        ours = place.dz("find", prose(0, 300).split()[0], "--no-wait")
        assert (
            ours.output
            and ".txt"
            in timed(["recollq", "-c", settings, prose(0, 300).split()[0]]).output
        )
        compare(
            "10,000 new documents of 300 words, to a keyword answer",
            ours.seconds,
            "Recoll",
            theirs,
        )


def main(path: Path, parts: list[str]) -> None:
    cases = [json.loads(line) for line in path.read_text().splitlines()]
    cases = [{**case, "path": path.parent / case["file"]} for case in cases]
    pictures = [case for case in cases if case["tags"][0] == "image"]
    # First, since a child's peak memory starts from its parent's.
    if "start" in parts:
        start(cases[0]["path"].parent)
    if "index" in parts:
        index(cases[0]["path"].parent)
    if "embed" in parts:
        embed([case["path"] for case in pictures[:7]])
    if "ocr" in parts:
        ocr(
            [
                case
                for case in pictures
                if case["expected"]["category"] == "receipt"
                and case["expected"].get("date")
                and case["expected"].get("total")
            ]
        )
    if "keywords" in parts:
        keywords()


if __name__ == "__main__":
    main(
        Path(sys.argv[1]),
        sys.argv[2:] or ["embed", "start", "ocr", "index", "keywords"],
    )
