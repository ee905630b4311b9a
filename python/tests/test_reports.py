"""Errors, warnings and interruptions."""

import pickle
import signal
import time
import warnings

import pytest
import ways
from support import ENDLESS, PATIENCE, SQUARE, printing, python


def test_an_error_is_its_reports_and_pickles() -> None:
    with pytest.raises(ways.Error) as raised:
        ways.Spec("grid 3 by 3\nmoves right, dwn\nkeep rw > 0", "slip.ways")
    for error in (raised.value, pickle.loads(pickle.dumps(raised.value))):
        assert (type(error), error.code, error.is_limit, len(error.reports)) == (
            ways.Error,
            "ways::unknown_name",
            False,
            2,
        )
        assert "[slip.ways:2:14]" in str(error)
        assert "[slip.ways:3:6]" in str(error)
        label = error.reports[0].labels[0]
        assert (label.file, label.line, label.column, label.length) == ("slip.ways", 2, 14, 3)


def test_an_unknown_param() -> None:
    with pytest.raises(ways.Error, match="`m`"):
        ways.Spec(SQUARE).run(m=4)


def test_a_timeout_is_a_limit() -> None:
    with pytest.warns(ways.SpecWarning), pytest.raises(ways.Error) as raised:
        ways.Spec(ENDLESS).run(timeout=0.5)
    assert (raised.value.code, raised.value.is_limit) == ("ways::timeout", True)


def test_a_warning_comes_from_the_callers_line_and_pickles() -> None:
    with pytest.warns(ways.SpecWarning) as caught:
        assert printing("block (2, 2)").run().value == 0
    [warning] = caught
    assert warning.filename == __file__
    assert pickle.loads(pickle.dumps(warning.message)).code == "ways::no_paths"


def test_a_warning_that_is_made_an_error_stops_the_run() -> None:
    with warnings.catch_warnings(action="error"), pytest.raises(ways.SpecWarning, match="spare"):
        ways.Spec(ENDLESS).run()


@pytest.mark.parametrize("call", ["spec.run()", "spec.sample(1)", "spec.run(executor=pool, shares=4)"])
def test_ctrl_c_stops_the_work_and_python_goes_on(call: str) -> None:
    # The timer can only print if the run has released the GIL, and the pool only closes once its shares have stopped.
    program = f"""
import concurrent.futures, signal, threading, warnings, ways
signal.signal(signal.SIGINT, signal.default_int_handler)
warnings.simplefilter("ignore")
spec = ways.Spec({ENDLESS!r})
try:
    with concurrent.futures.ThreadPoolExecutor(2) as pool:
        threading.Timer(0.5, lambda: print("running", flush=True)).start()
        {call}
except KeyboardInterrupt:
    print("interrupted", ways.Spec({SQUARE!r}).run().value)
"""
    with python(program) as process:
        assert process.stdout and process.stdout.readline() == "running\n"
        time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=PATIENCE) == ("interrupted 6\n", "")
        assert process.returncode == 0


def test_python_can_end_during_a_run() -> None:
    program = f"""
import threading, warnings, ways
begun = threading.Event()
warnings.showwarning = lambda *_: begun.set()
threading.Thread(target=ways.Spec({ENDLESS!r}).run, daemon=True).start()
begun.wait()
"""
    with python(program) as process:
        assert process.communicate(timeout=PATIENCE) == ("", "")
        assert process.returncode == 0
