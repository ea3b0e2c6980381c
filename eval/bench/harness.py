"""What the benchmarks share: a scratch folder, timed commands and a daemon."""

import functools
import http.client
import itertools
import json
import os
import random
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

DZ = os.environ.get("DZ_BIN") or shutil.which("dz") or "target/release/dz"
NO_MODELS = {"DZ_EMBED_MODEL": "off", "DZ_OCR": "off"}


def report(what: str, figure: str) -> None:
    print(f"{what:<62} {figure}", flush=True)


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(share * len(values)))]


def receipt(number: int) -> str:
    return f"Juniper Market\n2026-10-11 14:02\nReceipt no. {1000 + number}\nTotal  $4.20\nCash  $5.00\nChange  $0.80\n"


@functools.cache
def vocabulary() -> tuple[list[str], list[float]]:
    """Made-up words, with cumulative weights that follow Zipf's law."""
    dice = random.Random(0)
    words = [
        "".join(
            dice.choice("bdfgklmnprstvz") + dice.choice("aeiou")
            for _ in range(dice.randint(2, 4))
        )
        for _ in range(50_000)
    ]
    return words, list(
        itertools.accumulate(1 / rank for rank in range(1, len(words) + 1))
    )


def prose(seed: int, length: int) -> str:
    words, weights = vocabulary()
    chosen = random.Random(seed).choices(words, cum_weights=weights, k=length)
    return "\n".join(" ".join(chosen[at : at + 12]) for at in range(0, length, 12))


def wait_for(holds: Callable[[], object], patience: float = 600) -> None:
    end = time.monotonic() + patience
    while not holds():
        if time.monotonic() > end:
            raise TimeoutError
        time.sleep(0.05)


@dataclass
class Timed:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def timed(command: list[str], env: dict[str, str] | None = None) -> Timed:
    start = time.monotonic()
    with subprocess.Popen(
        command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as child:
        output = child.stdout.read() if child.stdout else ""
        usage = os.wait4(child.pid, 0)[2]
    return Timed(
        time.monotonic() - start,
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss / 1000,
        output,
    )


def megabytes_of(pid: int, field: str) -> float:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return sum(int(line.split()[1]) for line in lines if line.startswith(field)) / 1000


class Daemon:
    def __init__(self, child: subprocess.Popen[bytes], record: dict[str, Any]) -> None:
        self.child, self.record = child, record

    def call(self, route: str, body: object = None) -> Any:
        if body is None:
            return self.send("GET", route, None)
        return self.send("POST", route, json.dumps(body).encode())

    def send(self, method: str, route: str, body: bytes | None) -> Any:
        connection = http.client.HTTPConnection("127.0.0.1", self.record["port"])
        headers = {
            "x-dz-token": self.record["token"],
            "content-type": "application/json",
        }
        connection.request(method, route, body, headers)
        response = connection.getresponse()
        reply = json.load(response)
        connection.close()
        if response.status != 200:
            raise RuntimeError(reply)
        return reply

    def search_seconds(self, query: str, after: str | None = None) -> float:
        start = time.monotonic()
        self.call("/search", {"query": query, "after": after})
        return time.monotonic() - start

    def cpu_seconds(self) -> float:
        fields = (
            Path(f"/proc/{self.child.pid}/stat").read_text().rsplit(")", 1)[1].split()
        )
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def is_idle(self) -> bool:
        before = self.cpu_seconds()
        time.sleep(3)
        return self.cpu_seconds() - before < 0.05

    def megabytes(self, field: str = "VmRSS") -> float:
        return megabytes_of(self.child.pid, field)

    def megabytes_with_readers(self) -> float:
        total = self.megabytes()
        for children in Path(f"/proc/{self.child.pid}/task").glob("*/children"):
            # A thread or a reader may end at any moment.
            with suppress(OSError):
                pids = map(int, children.read_text().split())
                total += sum(megabytes_of(pid, "VmRSS") for pid in pids)
        return total


class Scratch:
    """A folder and a state folder of their own."""

    def __init__(self, root: Path, settings: dict[str, str]) -> None:
        self.inbox, self.home = root / "inbox", root / "home"
        self.inbox.mkdir()
        # A state folder whose index has seen the files before saves running the models again.
        if warm := os.environ.get("DZ_BENCH_HOME"):
            shutil.copytree(Path(warm) / "index", self.home / "index")
        own = {
            "DZ_HOME": str(self.home),
            "DZ_INBOX": str(self.inbox),
            "DZ_DAEMON_PORT": "0",
        }
        self.env = {
            **os.environ,
            **own,
            "DZ_MODEL": "builtin",
            "DZ_NOTIFY": "off",
            **settings,
        }

    def dz(self, *arguments: str) -> Timed:
        return timed([DZ, *arguments], self.env)

    def loose(self) -> int:
        return sum(entry.is_file() for entry in os.scandir(self.inbox))

    @contextmanager
    def daemon(self, *flags: str) -> Iterator[Daemon]:
        path = self.home / "daemon.json"
        path.unlink(missing_ok=True)
        with subprocess.Popen(
            [DZ, "daemon", *flags],
            env=self.env,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as child:
            try:
                wait_for(path.exists, 60)
                yield Daemon(child, json.loads(path.read_text()))
            finally:
                child.terminate()


@contextmanager
def scratch(settings: dict[str, str] | None = None) -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory() as root:
        yield Scratch(Path(root), settings or {})
