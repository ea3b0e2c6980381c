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
# A filter that lets everything pass makes the daemon scan.
ANY_DAY = "1900"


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
    return [text for text, _ in phrases]


def serve(place: Scratch, queries: list[str]) -> None:
    with place.daemon("--no-move") as daemon:
        begun = time.monotonic()

        def report_search(
            what: str, queries: list[str], after: str | None = None
        ) -> None:
            times = [daemon.search_seconds(query, after) for query in queries]
            report(f"  /search, {what}", f"p95 {percentile(times, 0.95) * 1000:.0f} ms")

        def is_idle() -> bool:
            before = daemon.cpu_seconds()
            time.sleep(2)
            return daemon.cpu_seconds() - before < 0.1

        def ids(query: str, after: str | None) -> set[str]:
            hits = daemon.call("/search", {"query": query, "after": after})["hits"]
            return {hit["id"] for hit in hits}

        time.sleep(5)
        report_search("while the graph is built", queries[:20])
        wait_for(is_idle, 3600)
        report("  Until the graph is built", f"{time.monotonic() - begun:.0f} s")
        report_search("warm", queries)
        report_search(
            "warm, for words that many files have",
            [prose(seed, 4) for seed in range(60)],
        )
        report_search("by the exact scan", queries[:20], ANY_DAY)
        pairs = [(ids(query, None), ids(query, ANY_DAY)) for query in queries]
        report(
            "  Recall@10 of the graph",
            f"{sum(len(graph & exact) for graph, exact in pairs) / sum(len(exact) for _, exact in pairs):.3f}",
        )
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
