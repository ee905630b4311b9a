"""Shares on threads, on processes and on a Dask cluster."""

import math
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pytest
import ways
from distributed import Client, LocalCluster
from support import ENDLESS, PATIENCE, SQUARE, fails, printing

WALKS = ways.Spec.load("@A001412")
WALK_COUNTS = [1, 6, 30, 150, 726, 3534, 16926, 81390]


@pytest.fixture(scope="module")
def client() -> Iterator[Client]:
    on_loopback: dict[str, Any] = {"host": "127.0.0.1", "dashboard_address": None}
    # The scheduler listens for HTTP even without a dashboard, by default on a fixed port.
    on_loopback["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **on_loopback) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module", params=["threads", "processes", "dask"])
def executor(request: pytest.FixtureRequest) -> Iterator[Executor]:
    makers: dict[str, Callable[[], Executor]] = {
        "threads": lambda: ThreadPoolExecutor(2),
        "processes": lambda: ProcessPoolExecutor(2, multiprocessing.get_context("spawn")),
        "dask": lambda: request.getfixturevalue("client").get_executor(),
    }
    with makers[request.param]() as executor:
        yield executor


def test_run_and_seq(executor: Executor) -> None:
    assert WALKS.run(n=7, executor=executor, shares=3).value == WALK_COUNTS[7]
    assert WALKS.seq(n=range(8), executor=executor, shares=3) == WALK_COUNTS
    assert WALKS.seq(n=range(4, 0, -2), executor=executor, shares=2) == [726, 30]
    assert ways.Spec(SQUARE).run(n=40, executor=executor).value == math.comb(78, 39)
    assert ways.Spec.load("@boj-1513").run(3, 3, 2, [(2, 2), (3, 2)], executor=executor, shares=2).value == [1, 3, 2]


def test_errors_are_those_of_a_plain_run(executor: Executor) -> None:
    spec = printing("param n = 1\nread k in 1..3\nprint k // n")
    mistakes: list[tuple[int, dict[str, Any]]] = [(9, {}), (1, {"n": 0}), (1, {"m": 0})]
    for k, params in mistakes:
        with pytest.raises(ways.Error) as alone:
            spec.run(k, **params)
        with fails(alone.value.code.removeprefix("ways::"), str(alone.value)):
            spec.run(k, executor=executor, shares=2, **params)


def test_each_warning_comes_once(executor: Executor) -> None:
    with pytest.warns(ways.SpecWarning) as caught:
        assert printing("let spare = 1").run(executor=executor, shares=3).value == 2
    assert [warning.filename for warning in caught if warning.category is ways.SpecWarning] == [__file__]


def test_a_timeout_ends_the_shares(executor: Executor) -> None:
    with fails("timeout"):
        ways.Spec(ENDLESS).run(executor=executor, shares=2, timeout=0.5)
    assert executor.submit(abs, -1).result(PATIENCE) == 1


def test_the_timeout_counts_the_wait_for_a_worker() -> None:
    release = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(release.wait, PATIENCE)
        with fails("timeout", "waiting for the shares"):
            ways.Spec(SQUARE).run(executor=pool, timeout=0.2)
        release.set()


class Through(Executor):
    """Hands each task, with its arguments, to a function that submits it."""

    def __init__(self, submit: Callable[..., Future[Any]]) -> None:
        self.forward = submit

    def submit(self, task: Callable[..., Any], /, *arguments: object, **keywords: object) -> Future[Any]:
        return self.forward(task, *arguments, **keywords)


def test_a_cancelled_share_is_not_waited_for() -> None:
    cancelled: Future[str] = Future()
    cancelled.cancel()
    with pytest.raises(CancelledError):
        ways.Spec(SQUARE).run(executor=Through(lambda *_: cancelled))


def test_a_dask_worker_is_killed_midway(client: Client, tmp_path: Path) -> None:
    def share_or_die(task: Callable[..., str], call: object, values: object, number: int, count: int) -> str:
        """The worker that first does share 4 of 8 dies before it has handed that in."""
        tries = tmp_path / f"share-{number}"
        is_first_try = not tries.exists()
        with tries.open("a") as file:
            print(os.getpid(), file=file)
        share = task(call, values, number, count)
        if number == 4 and is_first_try:
            os.kill(os.getpid(), signal.SIGKILL)
        return share

    with client.get_executor() as dask:
        deadly = Through(lambda *task: dask.submit(share_or_die, *task))
        assert WALKS.seq(n=range(8), executor=deadly, shares=8, timeout=PATIENCE) == WALK_COUNTS
    killed, successor = (tmp_path / "share-4").read_text().split()
    assert killed != successor
    assert len(list(tmp_path.iterdir())) == 8
