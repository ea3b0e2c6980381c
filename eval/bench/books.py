"""Times the books of many made-up receipts, each padded to 100 kB.

Usage: python eval/bench/books.py PAPERS
"""

import base64
import random
import statistics
import sys

from harness import NO_MODELS, receipt, report, scratch

PADDING = 100_000


def paper(number: int) -> str:
    """A page with a comment that does not compress, as a logo would be."""
    noise = base64.b64encode(random.Random(number).randbytes(PADDING * 3 // 4)).decode()
    text = receipt(number).replace("4.20", f"{number + 1}.20")
    return f"<html><!-- {noise} --><body><pre>{text}</pre></body></html>"


def measure(count: int) -> None:
    with scratch(NO_MODELS) as place:
        for number in range(count):
            (place.inbox / f"{number}.html").write_text(paper(number))
        rows = place.dz("receipts", "--out", "-").output.count("\n") - 1
        seconds = statistics.median(
            place.dz("receipts", "--out", "-").seconds for _ in range(5)
        )
        report(f"Listing {rows} indexed papers", f"{seconds:.2f} s")
        bundle = place.home / "all.zip"
        run = place.dz("receipts", "--bundle", str(bundle))
        report(
            f"A bundle of {bundle.stat().st_size / 1e6:.0f} MB",
            f"{run.seconds:.1f} s, in {run.megabytes:.0f} MB",
        )


if __name__ == "__main__":
    measure(int(sys.argv[1]))
