"""What several test files use."""

import contextlib
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest
import ways

REPOSITORY = Path(__file__).resolve().parents[2]
# It only guards against a hang.
PATIENCE = 120

SQUARE = "param n = 3\ngrid n by n\nmoves right, down"
# This takes ages and little memory. The unused name gives a warning as soon as the run has begun.
ENDLESS = (
    "let spare = 1\ngrid 7 by 7\nmoves king\nno revisits\nrequire path_sum(row * col) % 1009 == turns\nallow long_run"
)


def printing(statements: str) -> ways.Spec:
    """A spec with two paths, and these further statements."""
    return ways.Spec(f"grid 2 by 2\nmoves right, down\n{statements}")


@contextlib.contextmanager
def fails(code: str, words: str = "") -> Iterator[None]:
    with pytest.raises(ways.Error) as raised:
        yield
    assert raised.value.code == f"ways::{code}"
    assert words in str(raised.value)


@contextlib.contextmanager
def child(*command: str | Path) -> Iterator["subprocess.Popen[str]"]:
    """A process with pipes, which does not outlive the test."""
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, encoding="utf-8") as process:
        try:
            yield process
        finally:
            process.kill()


def python(program: str) -> "contextlib.AbstractContextManager[subprocess.Popen[str]]":
    return child(sys.executable, "-P", "-c", program)
