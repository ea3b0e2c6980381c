"""Measures the daemon, on Linux.

Usage: python3 eval/bench/service.py FOLDER QUERIES.jsonl [backlog|rest|flood|memory|download|uploads]...
"""

import json
import random
import shutil
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import (
    NO_MODELS,
    Daemon,
    Scratch,
    percentile,
    receipt,
    report,
    scratch,
    wait_for,
)

DEMO = Path(__file__).parents[2] / "demo/inbox"
FLOOD = 5000
ARRIVALS = 20_000


def latencies(what: str, seconds: list[float]) -> None:
    report(
        what,
        f"p50 {percentile(seconds, 0.5) * 1000:.0f} ms, p95 {percentile(seconds, 0.95) * 1000:.0f} ms",
    )


def arrival(what: str, place: Scratch, daemon: Daemon, name: str, query: str) -> None:
    shutil.copyfile(DEMO / name, place.inbox / f"new-{name}")
    start = time.monotonic()
    wait_for(lambda: not (place.inbox / f"new-{name}").exists())
    wait_for(
        lambda: any(
            "/" in hit["path"]
            for hit in daemon.call("/search", {"query": query})["hits"]
        )
    )
    report(what, f"{time.monotonic() - start:.1f} s")


def backlog(folder: Path, queries: list[str]) -> None:
    with scratch() as place:
        shutil.copytree(folder, place.inbox, dirs_exist_ok=True)
        with place.daemon() as daemon:
            arrival(
                "A text PDF, filed and found, as the daemon starts",
                place,
                daemon,
                "file_8841.pdf",
                "Brightwater",
            )
            time.sleep(40)
            arrival(
                "The same during the first indexing",
                place,
                daemon,
                "download.pdf",
                "Kestrel Audio",
            )
            latencies(
                "/search while indexing",
                [daemon.search_seconds(query) for query in queries],
            )
            report(
                "Files still waiting after that", str(daemon.call("/state")["waiting"])
            )


def at_rest(folder: Path, queries: list[str]) -> None:
    with scratch() as place:
        shutil.copytree(folder, place.inbox, dirs_exist_ok=True)
        place.dz("index")
        with place.daemon() as daemon:
            time.sleep(3)
            latencies(
                "/search, warm", [daemon.search_seconds(query) for query in queries]
            )
            with ThreadPoolExecutor(8) as pool:
                latencies(
                    "/search from eight clients, with no error",
                    list(pool.map(daemon.search_seconds, queries * 2)),
                )
            report(
                "dz find through the daemon",
                f"{place.dz('find', queries[0]).seconds:.2f} s",
            )
            arrival(
                "A text PDF, filed and found, at rest",
                place,
                daemon,
                "getfile.pdf",
                "new-getfile.pdf",
            )
            time.sleep(10)
            before = daemon.cpu_seconds()
            time.sleep(130)
            report(
                "Idle CPU over 130 s", f"{(daemon.cpu_seconds() - before) / 1.3:.3f}%"
            )
            report("Peak resident memory", f"{daemon.megabytes('VmHWM'):.0f} MB")


def drop(place: Scratch, numbers: range) -> None:
    for number in numbers:
        (place.inbox / f"{number}.txt").write_text(receipt(number))


def flood() -> None:
    """Stopped during the drop, so that the event queue overflows; killed while it moves."""
    with scratch({**NO_MODELS, "DZ_BULK_LIMIT": "1000000"}) as place:
        with place.daemon() as daemon:
            daemon.child.send_signal(signal.SIGSTOP)
            drop(place, range(FLOOD))
            for path in list(place.inbox.iterdir()):
                path.chmod(0o600)
                path.write_bytes(path.read_bytes())
            daemon.child.send_signal(signal.SIGCONT)
            start = time.monotonic()
            wait_for((place.inbox / "Finance").exists)
            daemon.child.kill()
            left = place.loose()
        with place.daemon() as daemon:
            wait_for(lambda: place.loose() == 0)
            moves = [
                file["from"]
                for run in daemon.call("/history")["runs"]
                for file in run["files"]
            ]
        contents = {path.read_text() for path in place.inbox.glob("Finance/**/*.txt")}
        assert len(moves) == len(set(moves)) == FLOOD and contents == set(
            map(receipt, range(FLOOD))
        )
        report(
            f"{FLOOD} at once, killed with {left} still loose: each moved once",
            f"{time.monotonic() - start:.1f} s",
        )


def memory() -> None:
    with (
        scratch({**NO_MODELS, "DZ_BULK_LIMIT": "1000000"}) as place,
        place.daemon() as daemon,
    ):
        sizes = []
        for first in range(0, ARRIVALS, 500):
            drop(place, range(first, first + 500))
            wait_for(lambda: place.loose() == 0)
            if (first + 500) % 2500 == 0:
                wait_for(daemon.is_idle)
                sizes.append(f"{daemon.megabytes('RssAnon'):.0f}")
        report(
            "Private memory at rest after each 2,500 arrivals, in MB", " ".join(sizes)
        )


def running_download() -> None:
    """The other files are loose, so that every look at the folder has to list them."""
    with scratch(NO_MODELS) as place:
        drop(place, range(FLOOD))
        place.dz("index")
        with place.daemon() as daemon:
            time.sleep(10)
            for name in ["big.iso.crdownload", "big.iso"]:
                before, start = daemon.cpu_seconds(), time.monotonic()
                with (place.inbox / name).open("wb", buffering=0) as download:
                    while time.monotonic() < start + 30:
                        download.write(bytes(20_000))
                        time.sleep(0.01)
                    share = (daemon.cpu_seconds() - before) / 30
                    (place.inbox / name).unlink()
                report(f"CPU while {name} grows beside {FLOOD} files", f"{share:.1%}")


def uploads() -> None:
    body = b"%PDF-1.7\n" + random.Random(0).randbytes(200_000_000)
    with (
        scratch(NO_MODELS) as place,
        place.daemon() as daemon,
        ThreadPoolExecutor(12) as pool,
    ):
        sent = [
            pool.submit(daemon.send, "POST", f"/classify?name={number}.pdf", body)
            for number in range(12)
        ]
        peak = 0.0
        while not all(upload.done() for upload in sent):
            peak = max(peak, daemon.megabytes_with_readers())
            time.sleep(0.01)
        assert all(upload.result()["category"] for upload in sent)
        report("Peak memory of 12 uploads of 200 MB, with readers", f"{peak:.0f} MB")


if __name__ == "__main__":
    parts = sys.argv[3:] or [
        "backlog",
        "rest",
        "flood",
        "memory",
        "download",
        "uploads",
    ]
    asked = [
        json.loads(line)["query"] for line in Path(sys.argv[2]).read_text().splitlines()
    ]
    if "backlog" in parts:
        backlog(Path(sys.argv[1]), asked)
    if "rest" in parts:
        at_rest(Path(sys.argv[1]), asked)
    if "flood" in parts:
        flood()
    if "memory" in parts:
        memory()
    if "download" in parts:
        running_download()
    if "uploads" in parts:
        uploads()
