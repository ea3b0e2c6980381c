"""Measures large folders. The files are made-up words, and their vectors are synthetic.

Usage: python eval/bench/scale.py FILES[xVECTORS_FOR_EACH]...   (needs numpy)
"""

import sqlite3
import statistics
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
from harness import (
    NO_MODELS,
    Scratch,
    percentile,
    prose,
    receipt,
    report,
    scratch,
    wait_for,
)

FILES_IN_A_CLUSTER = 100
# The queries whose answers are compared with exact ones.
RECALLED = 20
# The seconds without work after which a daemon counts as ready.
QUIET = 0.7
# Filters that all files pass, and a third of them.
FILTERS = {"all pass": "1900", "a third passes": "2100"}


def invent_vectors(catalogue: Path, parts: int) -> list[str]:
    """Gives each content vectors in a cluster near one of the kinds' real descriptions, and returns those."""
    dice = np.random.default_rng(0)

    def near(centre: np.ndarray, distance: float) -> np.ndarray:
        vector = (
            centre + dice.standard_normal(len(centre)) * distance / len(centre) ** 0.5
        )
        return vector / np.linalg.norm(vector)

    with closing(sqlite3.connect(catalogue)) as db, db:
        phrases = db.execute("SELECT text, vector FROM phrases").fetchall()
        topics = [
            np.frombuffer(stored[4:], np.int8) * np.frombuffer(stored[:4], np.float32)
            for _, stored in phrases
        ]
        hashes = db.execute("SELECT hash FROM contents").fetchall()
        centres = [
            near(topics[number % len(topics)], dice.uniform(0.4, 0.9))
            for number in range(len(hashes) // FILES_IN_A_CLUSTER)
        ]
        for (content,) in hashes:
            subject = near(centres[dice.integers(len(centres))], dice.uniform(0.2, 0.5))
            for part in range(parts):
                vector = near(subject, 0.4 if part else 0)
                scale = np.float32(np.abs(vector).max() / 127)
                stored = (
                    scale.tobytes() + np.round(vector / scale).astype(np.int8).tobytes()
                )
                db.execute(
                    "REPLACE INTO vectors (hash, part, vector) VALUES (?, ?, ?)",
                    (content, part, stored),
                )
        db.execute("UPDATE files SET pending = 0")
        db.execute("UPDATE files SET date = '2100-06-01' WHERE id % 3 = 0")
    return [text for text, _ in phrases]


def half_typed(seed: int) -> str:
    """A word with two letters swapped, a whole one, and the start of a third."""
    first, second, third = prose(seed, 3).split()
    return f"{first[:-2]}{first[-1]}{first[-2]} {second} {third[:4]}"


def serve(place: Scratch, queries: list[str]) -> None:
    begun = time.monotonic()
    with place.daemon("--no-move") as daemon:

        def report_search(
            what: str, queries: list[str], after: str | None = None
        ) -> None:
            times = [daemon.search_seconds(query, after) for query in queries]
            report(f"  /search, {what}", f"p95 {percentile(times, 0.95) * 1000:.0f} ms")

        def is_idle() -> bool:
            before = daemon.cpu_seconds()
            time.sleep(QUIET)
            return daemon.cpu_seconds() - before < 0.02

        wait_for(is_idle, 3600)
        report(
            "  Until the daemon is ready", f"{time.monotonic() - begun - QUIET:.1f} s"
        )
        report_search("warm", queries)
        report_search(
            "for words that many files have", [prose(seed, 4) for seed in range(60)]
        )
        report_search(
            "for typos and prefixes", [half_typed(seed) for seed in range(60)]
        )
        for what, day in FILTERS.items():
            report_search(f"with a filter: {what}", queries, day)

        def paths(query: str, after: str | None) -> set[str]:
            answer = daemon.call("/search", {"query": query, "after": after})
            return {hit["path"] for hit in answer["hits"] or answer["near"]}

        def exact_paths(query: str, after: str | None) -> set[str]:
            """After a change to its catalogue, a daemon compares the query with every vector."""
            catalogue = place.home / "index/catalogue.sqlite"
            with closing(sqlite3.connect(catalogue, timeout=60)) as db, db:
                db.execute(
                    "UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = 'files'"
                )
            exact = paths(query, after)
            wait_for(is_idle, 3600)
            return exact

        for what, after in ("without", None), ("with", FILTERS["a third passes"]):
            pairs = [
                (paths(query, after), exact_paths(query, after))
                for query in queries[:RECALLED]
            ]
            found = sum(len(quick & exact) for quick, exact in pairs)
            total = sum(len(exact) for _, exact in pairs)
            report(f"  Recall@10, {what} a filter", f"{found / total:.3f} of {total}")
        report("  The daemon's peak memory", f"{daemon.megabytes('VmHWM'):.0f} MB")


def measure(count: int, parts: int = 1) -> None:
    with scratch(NO_MODELS) as place:
        for number in range(count):
            folder = place.inbox / str(number // 500)
            folder.mkdir(exist_ok=True)
            (folder / f"{number}.txt").write_text(prose(number, 100))
        report(
            f"{count} files: keywords, for each file",
            f"{place.dz('index').seconds / count * 1000:.2f} ms",
        )
        del place.env["DZ_EMBED_MODEL"]
        (place.home / "first.txt").write_text(receipt(0))
        place.dz("classify", str(place.home / "first.txt"))
        queries = invent_vectors(place.home / "index/catalogue.sqlite", parts)
        report(
            "  Disk, for each file",
            f"{sum(path.stat().st_size for path in place.home.rglob('*')) / count / 1000:.1f} kB",
        )
        for command in ["index"], ["find", queries[0]]:
            report(
                f"  dz {command[0]}, nothing changed",
                f"{statistics.median(place.dz(*command).seconds for _ in range(5)):.2f} s",
            )
        serve(place, queries)


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        measure(*map(int, argument.split("x")))
