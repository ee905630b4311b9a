"""The `ways` command that the wheel installs."""

import json
import os
import signal
import sys
import sysconfig
from pathlib import Path

import pytest
import ways
from support import ENDLESS, PATIENCE, SQUARE, child

SCRIPT = [str(Path(sysconfig.get_path("scripts"), "ways"))]
pytestmark = pytest.mark.parametrize(
    "command", [SCRIPT, [sys.executable, "-P", "-m", "ways"]], ids=["script", "module"]
)


@pytest.mark.parametrize(
    ("arguments", "given", "status", "output", "report"),
    [
        (["@boj-1513"], "3 3 2  2 2  3 2", 0, "1 3 2\n", ""),
        (["seq", "-", "n=1..4", "--join"], SQUARE, 0, "1,2,6,20\n", ""),
        (["--version"], "", 0, f"ways {ways.__version__}\n", ""),
        (["run", "-"], "grid 2 by 2\nmoves dwn", 1, "", "ways::unknown_name"),
        (["run", "--frob"], "", 2, "", "ways::usage"),
        (["run", "-", "--timeout", "200ms"], ENDLESS, 3, "", "ways::timeout"),
    ],
    ids=["run", "seq", "version", "mistake", "usage", "limit"],
)
def test_output_and_status(
    command: list[str], arguments: list[str], given: str, status: int, output: str, report: str
) -> None:
    with child(*command, *arguments) as process:
        written, errors = process.communicate(given, PATIENCE)
    assert (process.returncode, written) == (status, output)
    assert report in errors if report else errors == ""


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_json_and_a_name_that_is_not_utf_8(command: list[str], tmp_path: Path) -> None:
    file = tmp_path / os.fsdecode(b"\xff.ways")
    file.write_text(SQUARE)
    with child(*command, "--json", file) as process:
        assert json.loads(process.communicate(timeout=PATIENCE)[0])["lines"] == [["6"]]


def test_ctrl_c_and_a_closed_pipe_end_it_quietly(command: list[str]) -> None:
    # A job in the background inherits an ignored SIGINT, which a handler here undoes for the child.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        for status in (-signal.SIGINT, 0):
            with child(*command, "seq", "@A000108", "n=0..") as process:
                assert process.stdout and process.stderr and process.stdout.readline() == "0 1\n"
                if status:
                    process.send_signal(signal.SIGINT)
                else:
                    process.stdout.close()
                assert (process.wait(PATIENCE), process.stderr.read()) == (status, "")
    finally:
        signal.signal(signal.SIGINT, before)
