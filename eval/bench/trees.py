"""Measures filing into a tree.

Usage: python eval/bench/trees.py TREE ARRIVALS.jsonl [STRANGERS]
       python eval/bench/trees.py            (a large made-up tree; needs numpy)

A line of ARRIVALS.jsonl is {"file", "folder"}: a new file, and where its owner put it.
STRANGERS is a folder of files that belong nowhere in the tree.
"""

import json
import shutil
import statistics
import sys
from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import Any

from harness import NO_MODELS, Scratch, prose, receipt, report, scratch, wait_for

FOLDERS, FILES_A_FOLDER, NEWCOMERS = 1000, 20, 50
NAMING_PLANS = 20


def planned(tree: Path, files: Iterable[Path]) -> dict[str, Any]:
    with scratch() as place:
        for file in files:
            shutil.copy(file, place.inbox)
        place.dz("index", str(tree))
        plan = json.loads(place.dz("preview", "--json", "--into", str(tree)).output)
    return {item["name"]: item for item in plan["items"]}


def enters_unasked(item: dict[str, Any]) -> bool:
    return item["into"] is not None and item["verdict"] == "ALLOW"


def score(tree: Path, labels: Path) -> None:
    cases = [json.loads(line) for line in labels.read_text().splitlines()]
    items = planned(tree, [labels.parent / case["file"] for case in cases])
    right = offered = unasked = wrong = 0
    for case in cases:
        item = items[PurePath(case["file"]).name]
        folder = str(PurePath(item["target"]).parent) if item["into"] else None
        is_right = folder == case["folder"]
        right += is_right
        offered += is_right or case["folder"] in item["alternatives"]
        unasked += enters_unasked(item)
        wrong += enters_unasked(item) and not is_right
    report("The right folder", f"{right} of {len(cases)}")
    report("Among those offered", f"{offered} of {len(cases)}")
    report("Moved unasked", f"{unasked}, and {wrong} of them wrongly")


def score_strangers(tree: Path, folder: Path) -> None:
    items = planned(tree, folder.iterdir()).values()
    entered = sum(map(enters_unasked, items))
    report("Strangers that enter unasked", f"{entered} of {len(items)}")


def about(topic: int, number: int) -> str:
    return prose(topic, 60) + "\n" + prose(FOLDERS + number, 140)


def plant(place: Scratch) -> Path:
    from scale import invent_vectors

    tree = place.home.parent / "tree"
    for number in range(FOLDERS * FILES_A_FOLDER):
        topic = number % FOLDERS
        folder = tree / prose(-1 - topic // 40, 2) / prose(-100 - topic, 3)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.txt").write_text(about(topic, number))
    place.dz("index", str(tree))
    del place.env["DZ_EMBED_MODEL"]
    (place.home / "first.txt").write_text(receipt(0))
    place.dz("classify", str(place.home / "first.txt"))
    invent_vectors(place.home / "index/catalogue.sqlite", 1)
    return tree


def measure_large_tree() -> None:
    with scratch(NO_MODELS) as place:
        tree = plant(place)

        def preview(files: int) -> float:
            for number in range(files):
                (place.inbox / f"{number}.txt").write_text(about(number, 10**6))
            place.dz("index")
            runs = [place.dz("preview", "--into", str(tree)) for _ in range(3)]
            slowest = max(runs, key=lambda run: run.seconds)
            report(
                f"A plan for {files} files, at its slowest",
                f"{slowest.seconds:.1f} s in {slowest.megabytes:.0f} MB",
            )
            return statistics.median(run.seconds for run in runs)

        # The folders' names are embedded a few seconds' worth at a time.
        preview(1)
        for _ in range(NAMING_PLANS):
            place.dz("preview", "--into", str(tree))
        more = -preview(1) + preview(NEWCOMERS + 1)
        report("Placing one more file", f"{more / NEWCOMERS:.3f} s")


def measure_many_folders() -> None:
    for count in 1, 5:
        with scratch() as place:
            for number in range(count):
                folder = place.home.parent / str(number)
                folder.mkdir()
                (folder / "a.txt").write_text(receipt(number))
                place.dz("folders", "add", str(folder))
            with place.daemon() as daemon:
                wait_for(daemon.is_idle)
                daemon.search_seconds("receipt")
                report(f"A daemon with {count} folders", f"{daemon.megabytes():.0f} MB")


if __name__ == "__main__":
    if paths := [Path(argument).resolve() for argument in sys.argv[1:]]:
        score(paths[0], paths[1])
        for strangers in paths[2:]:
            score_strangers(paths[0], strangers)
    else:
        measure_large_tree()
        measure_many_folders()
