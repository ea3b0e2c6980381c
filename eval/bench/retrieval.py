"""Scores search on a test collection in BEIR's layout, written out as text files.

Usage: python3 eval/bench/retrieval.py FOLDER   (with corpus.jsonl, queries.jsonl and qrels.tsv)
"""

import json
import math
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from harness import report, scratch


def rows(path: Path) -> list[Any]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def discounted(gains: list[int]) -> float:
    return sum(gain / math.log2(rank + 2) for rank, gain in enumerate(gains[:10]))


def main(collection: Path) -> None:
    judged: dict[str, dict[str, int]] = defaultdict(dict)
    for line in (collection / "qrels.tsv").read_text().splitlines()[1:]:
        query, document, gain = line.split("\t")
        judged[query][f"{document}.txt"] = int(gain)
    with scratch() as place:
        for row in rows(collection / "corpus.jsonl"):
            (place.inbox / f"{row['_id']}.txt").write_text(
                f"{row['title']}\n{row['text']}"
            )
        report("Indexing", f"{place.dz('index').seconds:.0f} s")
        scores = []
        with place.daemon("--no-move") as daemon:
            for row in rows(collection / "queries.jsonl"):
                gains = judged[row["_id"]]
                hits = daemon.call("/search", {"query": row["text"]})["hits"]
                scores.append(
                    discounted([gains.get(hit["path"], 0) for hit in hits])
                    / discounted(sorted(gains.values(), reverse=True))
                )
        report(
            f"nDCG@10 over {len(scores)} queries, with linear gain",
            f"{sum(scores) / len(scores):.3f}",
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
