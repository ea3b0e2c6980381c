"""Corrects each labelled file that shares its vendor with others, and counts what follows.

Usage: python3 eval/bench/corrections.py CASES.jsonl
"""

import json
import re
import shutil
import sys
from collections import defaultdict
from pathlib import Path

from harness import Scratch, report, scratch

KIND = "installer"


def following(place: Scratch, name: str) -> set[str]:
    place.dz("correct", name, "--kind", KIND)
    hits = json.loads(
        place.dz("find", "", "--kind", KIND, "--limit", "10000", "--json").output
    )["hits"]
    # This also withdraws the correction.
    place.dz("undo", "--yes")
    # The corrected file itself was filed, and so is the only one in a subfolder.
    return {hit["path"] for hit in hits if "/" not in hit["path"]} - {name}


def main(path: Path) -> None:
    cases = [json.loads(line) for line in path.read_text().splitlines()]
    groups: dict[str, set[str]] = defaultdict(set)
    with scratch() as place:
        for case in cases:
            shutil.copy(path.parent / case["file"], place.inbox)
            if vendor := case["expected"].get("vendor"):
                groups[re.sub(r"\W", "", vendor.lower())].add(Path(case["file"]).name)
        place.dz("index")
        trials = [
            (group - {name}, following(place, name))
            for group in groups.values()
            if len(group) > 1
            for name in sorted(group)
        ]
    followed, wanted = (
        sum(len(mates & moved) for mates, moved in trials),
        sum(len(mates) for mates, _ in trials),
    )
    report(
        f"Over {len(trials)} corrections, the sender's other files that followed",
        f"{followed} of {wanted}",
    )
    report(
        "The most other files that changed",
        f"{max(len(moved - mates) for mates, moved in trials)} of {len(cases)}",
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
