"""Python's values as inputs, params and options."""

from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import ways
from support import SQUARE, fails, printing

ARCADES = ways.Spec.load("@boj-1513")
TOWN = ways.Spec("read town: map\nblock where town == '#'\nmoves right, down")
FRACTIONS = printing("read a: fractions\nprint a")


@pytest.mark.parametrize(
    "parts",
    [
        ["3 3 2  2 2  3 2"],
        [b"3 3 2\r\n2 2\r\n3 2"],
        ["3 3 2  2 2  3 2".encode("utf-16")],
        ["3 3", b"2\n", (2, 2), (3, 2)],
        ["3 3 2", b"2 2\n", (3, 2)],
        [3, 3, 2, 2, 2, 3, 2],
        [[3, 3, 2, 2, 2, 3, 2]],
        [[3, 3, 2, [[2, 2], [3, 2]]]],
        [[[3, 3, 2], [2, 2], [3, 2]]],
        [3, 3, 2, (2, 2), (3, 2)],
        [(3, 3, 2), [(2, 2), (3, 2)]],
        [np.int8(3), np.float32(3), np.array(2), np.array([[2, 2], [3, 2]])],
        [3, 3.0, Fraction(4, 2), np.array([[2.0, 3.0], [2.0, 2.0]]).T],
        [np.array([3, 3, 2, 2, 2, 3, 2], dtype=">u2")],
    ],
)
def test_forms_of_one_input(parts: list[Any]) -> None:
    assert ARCADES.run(*parts).lines == [[1, 3, 2]]


def test_a_file_as_the_input(tmp_path: Path) -> None:
    (tmp_path / "1.in").write_text("3 3 2  2 2  3 2")
    assert ARCADES.run(tmp_path / "1.in").value == [1, 3, 2]


def test_lists_end_the_reads_that_have_no_count() -> None:
    spec = printing("read a: ints, b: ints, t: lines\nprint len(a), len(b), [len(line) for line in t]")
    assert spec.run([], range(3), [[1], [2, 3]]).value == [0, 3, 1, 2]


def test_brackets_are_no_letters() -> None:
    spec = printing("read k, a: words, b: words\nprint k, len(a), [join(w) for w in b]")
    assert spec.run(1, [], [23]).value == [1, 0, "23"]
    assert spec.run([1, [], ["x"]]).value == [1, 0, "x"]


def test_an_input_for_a_spec_that_reads_none() -> None:
    with pytest.warns(UserWarning, match="no `read`"):
        assert ways.Spec(SQUARE).run("3 3 2  2 2  3 2").value == 6
    with fails("leftover_input"):
        ways.Spec(SQUARE).run(40)


def test_a_large_array_arrives_whole() -> None:
    values = np.random.default_rng(1).integers(-(10**9), 10**9, size=(200, 300))
    spec = printing("read t: 200 by 300 ints\nprint [sum(line) for line in t]")
    assert spec.run(values).value == values.sum(axis=1).tolist()


def test_truth_values_are_0_and_1() -> None:
    spec = ways.Spec("read wall: layer\nblock where wall == 1\nmoves right, down")
    assert spec.run(np.array([[False, True], [False, False]])).value == 1


@pytest.mark.parametrize(
    "town",
    [
        "..#\n...\n#..",
        ["..#", "...", "#.."],
        [list("..#"), list("..."), list("#..")],
        np.array(["..#", "...", "#.."]),
        np.array([list("..#"), list("..."), list("#..")]),
        ["=.#", "a=b", "#=="],
        ['"\\#', "[,]", "#한😀"],
    ],
)
def test_maps(town: list[str]) -> None:
    assert TOWN.run(town).value == 4


def test_words_and_spaces_arrive_as_they_are() -> None:
    words = ["a b", 'x"y', "12", "\\n"]
    assert printing("read t: words\nprint join(w) for w in t").run(words).lines == [[word] for word in words]
    spaced = ways.Spec("read m: map with spaces\nblock where m == ' '\nmoves right, down")
    assert spaced.run([".. ", "...", " .."]).value == 4
    assert spaced.run([".= ", "...", " .="]).value == 4


def test_numbers_are_exact() -> None:
    given = [Fraction(-1, 3), 0.25, -0.0, 1e15, 10**30, np.float32(1.5)]
    assert FRACTIONS.run(given).value == [Fraction(-1, 3), Fraction(1, 4), 0, 10**15, 10**30, Fraction(3, 2)]


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (0.1, 'Fraction("0.1")'),
        (1e23, "only near"),
        (np.float32(0.1), "only near"),
        (float("nan"), "nan"),
        (np.array([1, np.inf]), "inf"),
        (None, "NoneType"),
        (np.ma.masked_equal([1, 2], 2), "NoneType"),  # type: ignore[no-untyped-call, unused-ignore]
        ({1, 2}, "set"),
        ({"n": 1}, "dict"),
        (1j, "complex"),
        (Decimal(1), "Decimal"),
        (b"12", "bytes"),
        (np.array([1], dtype="datetime64[ns]"), "dates"),
    ],
)
def test_what_has_no_exact_meaning_is_refused(value: float, words: str) -> None:
    with fails("usage", words):
        FRACTIONS.run([1, value])
    with fails("usage", words):
        ways.Spec(SQUARE).run(n=value)


def test_a_list_that_holds_itself() -> None:
    loop: list[Any] = []
    loop.append(loop)
    with fails("usage", "itself"):
        FRACTIONS.run(loop)


@pytest.mark.parametrize("value", [2.5, Fraction(5, 2), 2**63, [10**5000], "\ud800"], ids=lambda it: type(it).__name__)
def test_the_library_refuses_what_is_no_integer(value: float) -> None:
    with pytest.raises(ways.Error) as raised:
        printing("read k\nprint k").run(value)
    assert raised.value.code != "ways::usage"


@pytest.mark.parametrize(
    ("default", "value", "printed"),
    [
        ("0", -(2**63), -(2**63)),
        ("0", np.int64(7), 7),
        ("0", "10^9 + 7", 10**9 + 7),
        ("1 / 2", Fraction(-2, 3), Fraction(-2, 3)),
        ("1 / 2", 0.75, Fraction(3, 4)),
        ("false", True, True),
        ("true", np.False_, False),
        ("(0, 0)", (1, -2), [1, -2]),
        ("[0]", np.arange(3), [0, 1, 2]),
        ("[0]", [], []),
        ("[(0, 0)]", [(1, 2), "right"], [1, 2, 0, 1]),
        ("['a']", ["'1'", "'2'"], ["1", "2"]),
    ],
)
def test_params(default: str, value: int, printed: object) -> None:
    assert repr(printing(f"param p = {default}\nprint p").run(p=value).value) == repr(printed)


@pytest.mark.parametrize("digits", [30, 5000])
def test_a_long_param_reaches_the_library_whole(digits: int) -> None:
    assert printing("param p = 0\nprint p").run(p=-(10**digits)).value == -(10**digits)


def test_a_param_may_have_any_name() -> None:
    spec = printing(
        "param timeout = 1\nparam self = 1\nparam params = 1\nparam 폭 = 1\nprint timeout, self, params, 폭"
    )
    assert spec.run(self=3, 폭=5, timeout=100, params={"timeout": 2, "params": 4}).value == [2, 3, 4, 5]
    with pytest.warns(UserWarning, match="`timeout=` is an option"):
        assert spec.run(timeout=100).value == [1, 1, 1, 1]
    with fails("usage", "give it once"):
        spec.run(self=1, params={"self": 2})


@pytest.mark.parametrize(
    "options",
    [
        {"timeout": -1},
        {"timeout": float("nan")},
        {"timeout": "5s"},
        {"threads": 0},
        {"threads": 1.5},
        {"max_memory": 2**64},
        {"engine": 1},
        {"engine": "swep"},
        {"no_bounds": "no"},
        {"params": [1]},
        {"shares": 2},
        {"executor": 4},
    ],
    ids=str,
)
def test_wrong_options(options: dict[str, Any]) -> None:
    with fails("usage", *options):
        ways.Spec(SQUARE).run(**options)


def test_options_reach_the_library() -> None:
    spec = ways.Spec(SQUARE)
    assert spec.explain(engine="graph").json["plans"][0]["engines"][0]["name"] == "graph"
    assert spec.run(timeout=float("inf"), threads=1).value == 6
    with fails("memory"):
        spec.run(n=2000, engine="graph", max_memory=200_000)
    with pytest.warns(ways.SpecWarning, match="ways::bounds"):
        assert printing("read k in 1..2\nprint k").run(3, no_bounds=True).value == 3


def test_a_list_is_never_read_as_its_punctuation() -> None:
    size = ways.Spec("read m: map\nmoves right, down\nallow unused\nprint rows, columns")
    assert size.run([[0]]).value == [1, 1]
    assert size.run(np.array([[0], [1], [0]])).value == [3, 1]
    word = ways.Spec("grid 2 by 2\nmoves right, down\nread w: words\nprint [len(one) for one in w]")
    assert word.run(['a"b', "c"]).value == [3, 1]
    assert word.run([1, 22, 333]).value == [1, 2, 3]
