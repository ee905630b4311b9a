"""What the benchmarks share: finding the binary, and timing whole processes against each other."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
SPECS = HERE.parent / "specs"

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Run:
    seconds: float
    mib: float
    words: list[bytes]  # none if it failed


def new_parser(description: str | None, names: Iterable[str]) -> argparse.ArgumentParser:
    """A parser for the binary and for some of `names`, all by default."""
    known = list(names)

    def name(text: str) -> str:
        if text not in known:
            raise argparse.ArgumentTypeError(f"choose from {', '.join(known)}")
        return text

    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("names", nargs="*", type=name, default=known, metavar="NAME", help="all by default")
    built = str(HERE.parent / "target" / "release" / "ways")
    parser.add_argument("--ways", type=binary, default=built, help="the binary to time")
    return parser


def binary(text: str) -> Path:
    if not (os.path.isfile(text) and os.access(text, os.X_OK)):
        raise argparse.ArgumentTypeError(f"no binary at {text}: run `cargo build --release` first")
    return Path(text).resolve()


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def timed(command: Command, limit: int, data: Path = Path(os.devnull)) -> Run:
    """One run, by wall time and peak memory."""
    if not os.path.exists("/usr/bin/time"):
        sys.exit("run `apt-get install time` first")
    with data.open("rb") as stdin, tempfile.NamedTemporaryFile("r") as peak:
        started = time.perf_counter()
        wrapped = ["/usr/bin/time", "-qf", "%M", "-o", peak.name, "timeout", str(limit), *command]
        done = subprocess.run(wrapped, stdin=stdin, stdout=subprocess.PIPE, check=False)
        seconds = time.perf_counter() - started
        return Run(seconds, int(peak.read()) / 1024, done.stdout.split() if done.returncode == 0 else [])


def race(commands: Sequence[Command], runs: int, limit: int, data: Path = Path(os.devnull)) -> list[Run] | None:
    """The median of each command, run in turn; `None` unless every run gives the same answer."""
    rounds = [[timed(command, limit, data) for command in commands] for _ in range(runs)]
    answer = rounds[0][0].words
    if not answer or any(run.words != answer for turn in rounds for run in turn):
        return None
    return [
        Run(statistics.median(run.seconds for run in own), max(run.mib for run in own), answer)
        for own in zip(*rounds, strict=True)
    ]


class SpeedUps:
    """A table of `ways` beside another program."""

    def __init__(self, peer: str) -> None:
        self.ratios: list[float] = []
        self.failed = False
        print(f"{'workload':14} {peer + ' s':>13} {'MiB':>5} {'ways s':>7} {'MiB':>5} {'speed-up':>8}")

    def add(self, name: str, result: list[Run] | None) -> None:
        if result is None:
            self.failed = True
            print(f"{name:14} no answer, or different answers", flush=True)
            return
        peer, ways = result
        self.ratios.append(peer.seconds / ways.seconds)
        figures = f"{peer.seconds:13.3f} {peer.mib:5.0f} {ways.seconds:7.3f} {ways.mib:5.0f} {self.ratios[-1]:8.2f}"
        print(f"{name:14} {figures}", flush=True)

    def finish(self) -> int:
        """Prints the summary, and gives the exit status."""
        if not self.failed:
            print(f"geometric mean {statistics.geometric_mean(self.ratios):.2f}, lowest {min(self.ratios):.2f}")
        return int(self.failed)
