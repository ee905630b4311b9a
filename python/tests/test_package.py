"""The manual's examples, and what is shipped."""

import doctest
import importlib.metadata
import importlib.resources
import os
import tarfile
import tomllib
from pathlib import Path

import pytest
import ways
from support import REPOSITORY


def test_the_manual() -> None:
    failed, tried = doctest.testfile(str(REPOSITORY / "docs/python.md"), module_relative=False, encoding="utf-8")
    assert (failed, tried > 20) == (0, True)


def test_the_docstring() -> None:
    assert tuple(doctest.testmod(ways)) == (0, 1)


def test_the_wheel_is_typed_and_has_the_commands_version() -> None:
    version = tomllib.loads((REPOSITORY / "Cargo.toml").read_text())["package"]["version"]
    assert ways.__version__ == importlib.metadata.version("ways-paths") == version
    assert not importlib.metadata.requires("ways-paths")
    assert {"py.typed", "_native.pyi"} <= {file.name for file in importlib.resources.files(ways).iterdir()}


def test_shared_crates_are_locked_as_for_the_command() -> None:
    def locked(file: str) -> set[tuple[str, str]]:
        return {
            (crate["name"], crate["version"]) for crate in tomllib.loads((REPOSITORY / file).read_text())["package"]
        }

    command = locked("Cargo.lock")
    different = {crate for crate in locked("python/Cargo.lock") - command if crate[0] in dict(command)}
    assert not different, "copy Cargo.lock to python/, and run `cargo update --workspace` there"


@pytest.mark.skipif("WAYS_DIST" not in os.environ, reason="`python/verify` builds the sdist")
def test_the_sdist_holds_all_that_the_build_reads() -> None:
    [sdist] = Path(os.environ["WAYS_DIST"]).glob("*.tar.gz")
    with tarfile.open(sdist) as archive:
        names = [member.name for member in archive if member.isfile()]
    patterns = ["build.rs", "grammar/*", "specs/**/*.*", "src/**/*.*", "python/src/*", "python/Cargo.*"]
    needed = [file.relative_to(REPOSITORY) for pattern in patterns for file in REPOSITORY.glob(pattern)]
    assert len(needed) > 100
    assert [file for file in needed if not any(name.endswith(f"/{file}") for name in names)] == []
