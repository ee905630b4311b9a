"""One call of a spec's method: its input, its params and its options, checked and ready for the library."""

import logging
import numbers
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from . import _native
from ._reports import Report, SpecWarning, warn
from ._values import Value, expression, input_bytes

Keyword: TypeAlias = Value | Mapping[str, object] | None

# The options that every method has.
OPTIONS = ("timeout", "threads", "max_memory", "engine", "no_bounds")


@dataclass
class Call:
    """The compiled half reads these fields, and calls `warn`, `note` and `check` while it works."""

    spec: _native.Spec
    input: bytes | None
    params: list[tuple[str, str]]
    timeout: float | None
    threads: int | None
    max_memory: int | None
    engine: str | None
    no_bounds: bool
    started: float = field(default_factory=time.monotonic)
    # What is said to be under way if the time of all the call's runs together is up. A single run minds its own.
    stage: str | None = None

    def warn(self, report: Report) -> None:
        warn(SpecWarning(report))

    def note(self, note: str) -> None:
        logging.getLogger("ways").info(note)

    def check(self) -> None:
        """Raises if the work should stop."""
        if self.stage and self.timeout is not None and time.monotonic() - self.started > self.timeout:
            raise _native.timeout_error(self.timeout, self.stage)


def params_in(keywords: Mapping[str, Keyword]) -> dict[str, object]:
    """The keywords that are no options, and what `params=` holds."""
    listed = keywords.get("params")
    listed = {} if listed is None else listed
    if not isinstance(listed, Mapping) or not all(isinstance(name, str) for name in listed):
        raise _native.usage_error("`params` must map names to values", 'write it as in `params={"timeout": 5}`')
    params: dict[str, object] = {name: value for name, value in keywords.items() if name not in (*OPTIONS, "params")}
    for name in params.keys() & listed.keys():
        raise _native.usage_error(f"`{name}` is both a keyword and in `params`", "give it once")
    return {**params, **listed}


def new_call(
    spec: _native.Spec, inputs: Sequence[object], params: Mapping[str, object], keywords: Mapping[str, Any]
) -> Call:
    """Only the options are taken from the `keywords`."""
    timeout, threads, memory, engine, no_bounds = map(keywords.get, OPTIONS)
    is_seconds = isinstance(timeout, numbers.Real) and not isinstance(timeout, bool) and float(timeout) > 0
    _require(timeout is None or is_seconds, "timeout", "a number of seconds above 0", "2.5")
    _require(engine is None or isinstance(engine, str), "engine", "the name of an engine", '"graph"')
    _require(no_bounds is None or isinstance(no_bounds, bool), "no_bounds", "`True` or `False`", "True")
    return Call(
        spec,
        input_bytes(inputs) if inputs else None,
        [(name, expression(value, name)) for name, value in params.items()],
        None if timeout is None else float(timeout),
        None if threads is None else whole(threads, "threads", 1, 2**31 - 1),
        None if memory is None else whole(memory, "max_memory", 1),
        engine,
        bool(no_bounds),
    )


def whole(value: object, name: str, least: int, most: int = 2**64 - 1) -> int:
    """The argument called `name`, which must be an integer in these bounds."""
    if isinstance(value, numbers.Integral) and not isinstance(value, bool) and least <= int(value) <= most:
        return int(value)
    raise _native.usage_error(f"`{name}` must be an integer in its range", f"it may be from {least:,} to {most:,}")


def _require(holds: bool, name: str, kind: str, example: str) -> None:
    if not holds:
        raise _native.usage_error(f"`{name}` must be {kind}", f"write it as in `{name}={example}`")
