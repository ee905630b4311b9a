"""A run or a sequence in shares, on an executor."""

import contextlib
import os
import queue
import threading
from concurrent.futures import CancelledError, Executor, Future
from dataclasses import dataclass, field, replace

from . import _native
from ._call import Call, whole
from ._reports import Report
from ._results import Answer

# An executor does not tell how many workers it has.
_USUAL_SHARES = 16
_MOST_SHARES = 100_000
_TICK_SECONDS = 0.05


class _Abandoned(threading.Event):
    """Stops the shares that run in this process. Another process gets a copy that is never set."""

    def __reduce__(self) -> tuple[type["_Abandoned"], tuple[()]]:
        return _Abandoned, ()


@dataclass
class _ShareCall(Call):
    abandoned: _Abandoned = field(default_factory=_Abandoned)

    def warn(self, report: Report) -> None:
        """The join gives each warning, once and in the caller's process."""

    def check(self) -> None:
        if self.abandoned.is_set():
            raise CancelledError


def share_count(executor: object, shares: object) -> int:
    """Checks the two options, and says how many shares there are to be."""
    if executor is None and shares is not None:
        raise _native.usage_error("`shares` needs an `executor`", "give one, such as a `ProcessPoolExecutor`")
    if not isinstance(executor, Executor | None):
        raise _native.usage_error(
            f"`executor` cannot be of type `{type(executor).__name__}`",
            "give a `concurrent.futures.Executor`; for Dask, that is `client.get_executor()`",
        )
    return max(_USUAL_SHARES, os.cpu_count() or 1) if shares is None else whole(shares, "shares", 1, _MOST_SHARES)


def spread(call: Call, values: tuple[str, int, int] | None, executor: Executor, count: int) -> list[Answer]:
    """The one answer or, with a param and its first and last value, each term."""
    # The executor's workers take the cores.
    each = _ShareCall(**vars(replace(call, threads=call.threads or 1)))
    waiting = replace(call, stage="waiting for the shares")
    futures: list[Future[str]] = []
    finished: queue.SimpleQueue[Future[str]] = queue.SimpleQueue()
    shares: list[str] = []
    try:
        for number in range(1, count + 1):
            waiting.check()
            futures.append(executor.submit(_share, each, values, number, count))
            # Unlike `wait`, this hears of a future that was cancelled before any worker saw it.
            futures[-1].add_done_callback(finished.put)
        while len(shares) < count:
            waiting.check()
            with contextlib.suppress(queue.Empty):
                shares.append(finished.get(timeout=_TICK_SECONDS).result())
    finally:
        for future in futures:
            future.cancel()
        each.abandoned.set()
    return _native.join(replace(call, stage="joining the shares"), shares)


def _share(call: _ShareCall, values: tuple[str, int, int] | None, number: int, count: int) -> str:
    return _native.share(call, values, number, count)
