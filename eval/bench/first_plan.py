"""Times the first plan for a folder, with each of some builds of dz in turn.

Usage: python eval/bench/first_plan.py FOLDER DZ...
"""

import os
import shutil
import sys

from harness import report, scratch, timed


def measure(folder: str, program: str) -> None:
    with scratch() as place:
        shutil.copytree(folder, place.inbox, dirs_exist_ok=True)
        run = timed([program, "preview", os.fspath(place.inbox)], place.env)
    report(
        program,
        f"{run.seconds:.0f} s, {run.cpu_seconds:.0f} CPU-seconds, {run.megabytes:.0f} MB",
    )


if __name__ == "__main__":
    for program in sys.argv[2:]:
        measure(sys.argv[1], program)
