"""Specs, and what a run gives."""

import copy
import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import pytest
import ways
from support import SQUARE, fails, printing

EVERY_KIND = (
    """print count, -count / 6, count / 2, exists, count < 0, "12", "1/2", "true", "none", '7', decimal(1 / 2, 1)"""
)
ITEMS = [2, Fraction(-1, 3), 1, True, False, "12", "1/2", "true", "none", "7", "0.5"]


def test_each_item_has_its_type() -> None:
    assert repr(printing(EVERY_KIND).run().lines) == repr([ITEMS])


def test_types_survive_many_cases_sequences_and_shares() -> None:
    cases = printing(f"repeat\nread k\n{EVERY_KIND}, k")
    expected = repr([[*ITEMS, k] for k in range(300)])
    terms = printing(f"param k = 0\n{EVERY_KIND}, k")
    with ThreadPoolExecutor(2) as pool:
        assert repr(cases.run(*range(300)).lines) == expected
        assert repr(cases.run(*range(300), engine="graph").lines) == expected
        assert repr(cases.run(*range(300), executor=pool, shares=3).lines) == expected
        assert repr(terms.seq(k=range(300))) == expected
        assert repr(terms.seq(k=range(300), executor=pool, shares=3)) == expected


def test_keys_lists_and_tuples_keep_the_types_of_their_parts() -> None:
    spec = printing("print count by first_turn\nprint ['1', '2'], (3, 4), [true]\nlet first_turn = move_list('5')")
    assert repr(spec.run().lines) == repr([["5", "5", 2], ["1", "2", 3, 4, True]])


def test_none() -> None:
    assert printing("block (2, 2)\nminimize steps\nallow no_paths").run().lines == [[None]]


def test_value_is_an_item_a_line_or_the_lines() -> None:
    assert printing("").run().value == 2
    assert printing("print 1, 2").run().value == [1, 2]
    assert printing("print 1\nprint 2").run().value == [[1], [2]]
    assert printing("print 1 if false").run().value == []


def test_numbers_pass_pythons_limit_on_digits() -> None:
    answer = printing("print 10^20000, -(7^9000), 3^11000 / 2^17000").run()
    assert answer.value == [10**20000, -(7**9000), Fraction(3**11000, 2**17000)]
    assert type(answer.value[2]) is Fraction
    assert repr(answer).startswith("1" + "0" * 20000 + " -")


@pytest.mark.parametrize("bits", [62, 63, 64, 71, 72, 127, 128, 135, 136, 191, 192, 199, 200])
def test_numbers_at_the_ends_of_bytes_and_words(bits: int) -> None:
    items = ", ".join(f"{sign}(2^{bits} + {more})" for sign in ("", "-") for more in (-1, 0, 1))
    assert printing(f"print {items}").run().value == [s * (2**bits + more) for s in (1, -1) for more in (-1, 0, 1)]


def test_a_file_a_built_in_and_toml(tmp_path: Path) -> None:
    file = tmp_path / "정사각형.ways"
    file.write_text(SQUARE, encoding="utf-16")
    assert ways.Spec.load(file).text == SQUARE
    assert ways.Spec.load(str(file)).run().value == 6
    assert ways.Spec.load("@A000108").run(n=10).value == 16796
    assert ways.Spec('grid = [3, 3]\nmoves = ["right", "down"]', "a.toml").run().value == 6


def test_what_cannot_be_loaded(tmp_path: Path) -> None:
    with fails("file", "missing.ways"):
        ways.Spec.load(tmp_path / "missing.ways")
    with fails("file"):
        ways.Spec.load(tmp_path)
    with fails("usage", "A000108"):
        ways.Spec.load("@A00108")
    with fails("usage", "Spec.load"):
        ways.Spec(tmp_path)  # type: ignore[arg-type]
    with (tmp_path / "huge.ways").open("wb") as file:
        file.truncate(40 << 20)
    with fails("spec_size"):
        ways.Spec.load(tmp_path / "huge.ways")


def test_specs_pickle_without_their_files(tmp_path: Path) -> None:
    file = tmp_path / "a.toml"
    file.write_text('grid = "n by n"\nmoves = "right, down"\n[params]\nn = 3')
    pickled = pickle.dumps(ways.Spec.load(file))
    file.unlink()
    spec = copy.deepcopy(pickle.loads(pickled))
    assert (spec.name, spec.params, spec.run(n=4).value) == (str(file), ("n",), 20)


def test_results_pickle() -> None:
    spec = ways.Spec(SQUARE)
    results = [spec.run(), spec.seq(n=range(1, 4)), spec.show(), spec.explain()]
    again = pickle.loads(pickle.dumps(results))
    assert again == results
    assert again[1].answers[3].value == 6


def test_threads_share_a_spec() -> None:
    spec = ways.Spec(SQUARE)
    with ThreadPoolExecutor(4) as pool:
        counts = list(pool.map(lambda n: spec.run(n=n + 1).value, range(20)))
    assert counts == [math.comb(2 * n, n) for n in range(20)]
