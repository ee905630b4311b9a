"""Runs of `ways` whose answers are known."""

import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from timing import HERE, Command


def outcome(command: Command, expected: str, seconds: float) -> tuple[str, str]:
    """`right`, `slow`, `refused` or `wrong`, and a few words about it."""
    started = time.perf_counter()
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds, check=False)
    except subprocess.TimeoutExpired:
        return "slow", f"no answer in {seconds:g} s"
    if done.returncode != 0:
        report = " ".join(done.stderr.decode(errors="replace").split())
        return "refused" if done.returncode == 3 else "wrong", f"exit {done.returncode}: {report[:100]}"
    if done.stdout.split() != expected.encode().split():
        return "wrong", f"printed {done.stdout[:40].decode(errors='replace')!r}, not {expected[:40]!r}"
    return "right", f"{time.perf_counter() - started:.3f} s"


def summary(verdicts: Iterable[str], seconds: float) -> int:
    """Prints the figure, and gives the exit status: 0 if all are right."""
    tally = Counter(verdicts)
    print(f"{tally['right']} of {tally.total()} right within {seconds:g} s each, {tally['wrong']} wrong")
    return 0 if 0 < tally["right"] == tally.total() else 1


@contextmanager
def largest_case(problem: str) -> Iterator[tuple[list[str], str]]:
    """A judge problem's worst case: the arguments that name its input, if it has one, and the answer."""
    recipe = HERE / "largest" / f"{problem}.py"
    with tempfile.NamedTemporaryFile() as data:
        subprocess.run([sys.executable, recipe], stdout=data, check=True)
        yield [data.name] if data.seek(0, 2) else [], recipe.with_suffix(".out").read_text()
