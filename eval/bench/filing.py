"""Times run, undo and the gate, and checks that a folder comes back exactly.

Usage: python3 eval/bench/filing.py [FOLDER]   (a copy of FOLDER makes the round trip)
"""

import json
import os
import shutil
import sys
from pathlib import Path

from harness import NO_MODELS, receipt, report, scratch


def tree(root: Path) -> dict[Path, object]:
    paths = (path for path in root.rglob("*") if ".dropzone" not in path.parts)
    return {
        path: path.is_file()
        and (path.read_bytes(), path.stat().st_mode, path.stat().st_mtime_ns)
        for path in paths
    }


def many(count: int) -> None:
    with scratch(NO_MODELS) as place:
        for number in range(count):
            (place.inbox / f"{number}.txt").write_text(receipt(number))
        before = tree(place.inbox)
        preview, run, undo = (
            place.dz("preview"),
            place.dz("run", "--yes", "--json"),
            place.dz("undo", "--yes"),
        )
        assert json.loads(run.output)["moved"] == count and tree(place.inbox) == before
        report(
            f"{count} files: preview with no models, run, undo",
            f"{preview.seconds:.2f} s, {run.seconds:.2f} s, {undo.seconds:.2f} s",
        )


def gate(weights: str) -> None:
    """What TabPFN adds to a preview of 30 files, after 90 decisions."""
    with scratch(
        {**NO_MODELS, "DZ_GATE_WEIGHTS": weights, "DZ_GATE_SELF_CHECK": "off"}
    ) as place:
        for number in range(110):
            if number == 90:
                place.dz("tidy", "--yes")
                place.dz(
                    "undo",
                    "--yes",
                    *(f"--file={rejected}.txt" for rejected in range(10)),
                )
            (place.inbox / f"{number}.txt").write_text(
                receipt(number) + "Thank you\n" * number
            )
        gated = place.dz("preview", "--json")
        assert json.loads(gated.output)["gate"] == {
            "engine": "tabpfn",
            "decisions": 90,
            "rejected": 10,
        }
        place.env["DZ_REVIEW_GATE"] = "off"
        report(
            "TabPFN adds to a preview of 30 files",
            f"{gated.seconds - place.dz('preview').seconds:.2f} s",
        )


def round_trip(folder: Path) -> None:
    with scratch() as place:
        shutil.copytree(folder, place.inbox, dirs_exist_ok=True)
        before = tree(place.inbox)
        first, second = (
            json.loads(place.dz("tidy", "--yes", "--json").output)["moved"]
            for _ in range(2)
        )
        place.dz("undo", "--yes")
        report(
            "Moved by a first and a second tidy; same after undo",
            f"{first}, {second}; {tree(place.inbox) == before}",
        )


if __name__ == "__main__":
    many(1000)
    many(10_000)
    if checkpoint := os.environ.get("DZ_TEST_GATE_WEIGHTS"):
        gate(checkpoint)
    for named in sys.argv[1:]:
        round_trip(Path(named))
