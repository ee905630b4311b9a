"""Sequences, formulas, paths, pictures and explanations."""

import logging
import math
from xml.etree import ElementTree

import pytest
import ways
from support import SQUARE, fails, printing

SPEC = ways.Spec(SQUARE)
PAIR = ways.Spec("grid 2 by 2\nwalkers from (1, 1), (1, 1) to (2, 2), (2, 2)\nmoves right, down\nno meetings")
BY_THE_TOP, BY_THE_LEFT = [(1, 1), (1, 2), (2, 2)], [(1, 1), (2, 1), (2, 2)]


@pytest.mark.parametrize("values", [range(1, 50), range(5, 0, -1), range(1, 30, 7), range(9, 0, -4), range(0)], ids=str)
def test_seq(values: range) -> None:
    terms = SPEC.seq(n=values)
    assert terms == [math.comb(2 * n - 2, n - 1) for n in values]
    assert list(terms.answers) == list(values)


def test_seq_takes_an_input_and_other_params_and_leaves_out_the_values_between() -> None:
    spec = printing("param n = 0\nparam more = 0\nread k\nprint k // (n - 1) + more")
    assert spec.seq(6, n=range(0, 5, 2), more=100) == [94, 106, 102]


def test_seq_needs_one_range_that_fits() -> None:
    with fails("usage", "has 0"):
        SPEC.seq(n=3)
    with fails("usage", "has 2"):
        SPEC.seq(n=range(3), m=range(3))
    with fails("usage", "`n`"):
        SPEC.seq(n=range(2**70))


@pytest.mark.parametrize("step", [1, 2])
def test_the_timeout_is_for_the_whole_sequence(step: int) -> None:
    with fails("timeout"):
        printing("param n = 0\nprint n").seq(n=range(0, 10**15, step), timeout=0.3)


def test_guess_begins_where_the_spec_does() -> None:
    guess = SPEC.guess("n")
    recurrence = guess.formulas[0]
    assert (guess.json["first"], recurrence.kind, recurrence.proved) == (1, "polynomial", False)
    assert recurrence.coefficients == [[-1, 1], [6, -4]]
    assert recurrence.text in str(guess)


def test_guess_keeps_to_a_range() -> None:
    guess = SPEC.guess("n", n=range(2, 8))
    assert (guess.json["first"], guess.json["terms"], guess.formulas) == (2, 6, [])
    with fails("usage", "range"):
        SPEC.guess("n", n=range(1, 50, 2))
    with pytest.raises(ways.Error, match="`m`"):
        SPEC.guess("m")


def test_paths_families_and_cases() -> None:
    assert SPEC.paths(n=2) == [BY_THE_TOP, BY_THE_LEFT]
    assert PAIR.paths() == [[BY_THE_TOP, BY_THE_LEFT], [BY_THE_LEFT, BY_THE_TOP]]
    assert ways.Spec("repeat\nread k\ngrid x in 0..k\nmoves 1").paths(1, 3, case=2) == [[0, 1, 2, 3]]


def test_paths_are_never_cut_short_in_silence() -> None:
    assert len(SPEC.paths(n=4)) == 20
    assert len(SPEC.paths(n=5, limit=100)) == 70
    with pytest.warns(UserWarning, match="first 20"):
        assert SPEC.paths(n=5) == SPEC.paths(n=5, limit=20)
    with fails("usage", "`limit`"):
        SPEC.paths(limit=-1)


def test_sample() -> None:
    drawn = SPEC.sample(5, seed=1)
    assert len(drawn) == 5
    assert all(path in SPEC.paths() for path in drawn)
    assert drawn == SPEC.sample(5, seed=1) != SPEC.sample(5, seed=2)
    assert SPEC.sample(5, n=20) != SPEC.sample(5, n=20)


def test_show() -> None:
    picture = SPEC.show()
    assert ElementTree.fromstring(picture._repr_svg_()).tag.endswith("svg")
    assert "E:6" in repr(picture)


def test_show_takes_what_paths_gives() -> None:
    assert SPEC.show(n=2, path=BY_THE_TOP) == SPEC.show(n=2, path="(1,1) (1,2) (2,2)") != SPEC.show(n=2)
    assert PAIR.show(path=PAIR.paths()[0]) == PAIR.show(path="(1,1) (1,2) (2,2) | (1,1) (2,1) (2,2)")
    line = ways.Spec("grid x in -1..1\nstart -1\nmoves 1")
    assert line.show(path=line.paths()[0]) == line.show(path="-1 0 1")


def test_explain_without_an_input_says_so_in_the_log(caplog: pytest.LogCaptureFixture) -> None:
    spec = ways.Spec("read n in 1..7\ngrid n by n\nmoves right, down")
    with caplog.at_level(logging.INFO, "ways"):
        assert "7" in spec.explain().json["plans"][0]["grid"]
    assert "no input given" in caplog.text
    explanation = spec.explain(5)
    assert explanation.json["plans"][0]["grid"] in str(explanation)
    assert "5" in explanation.json["plans"][0]["grid"]
