"""What the methods of a spec give."""

import json
import numbers
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias, cast

from . import _native

Item: TypeAlias = int | Fraction | bool | str | None
Cell: TypeAlias = int | tuple[int, ...]


@dataclass(frozen=True, repr=False)
class _Shown:
    """Shows as the command prints it, at a prompt too."""

    text: str

    def __repr__(self) -> str:
        return self.text.rstrip("\n")


@dataclass(frozen=True, repr=False)
class Answer(_Shown):
    """What a spec printed: `text` as the command writes it, and `lines` as lists of items."""

    lines: list[list[Item]]

    @property
    def value(self) -> Any:  # noqa: ANN401 - the spec decides
        """The item, if there is just one; the items, if there is just one line; otherwise the lines."""
        match self.lines:
            case [[item]]:
                return item
            case [line]:
                return line
        return self.lines


class Terms(list[Any]):
    """The `value` of each term of a sequence. `answers` has each whole answer, under the value of the param."""

    def __init__(self, answers: dict[int, Answer]) -> None:
        super().__init__(answer.value for answer in answers.values())
        self.answers = answers


@dataclass(frozen=True)
class Formula:
    """A recurrence or an equation, with the keys of `ways guess --json`. `first` is its `from`."""

    kind: str
    proved: bool
    text: str
    coefficients: list[list[int]]
    first: int
    confirmed: int


@dataclass(frozen=True, repr=False)
class Guess(_Shown):
    """The formulas that a sequence seems to obey. `json` is all that `ways guess --json` gives."""

    json: dict[str, Any]

    @property
    def formulas(self) -> list[Formula]:
        """In the order of the text."""
        return [_formula(fields) for fields in self.json["formulas"]]


@dataclass(frozen=True, repr=False)
class Explanation(_Shown):
    """How the answer would be found. `json` is all that `ways explain --json` gives."""

    json: dict[str, Any]


@dataclass(frozen=True, repr=False)
class Picture(_Shown):
    """The grid with its counts, as `text` and as `svg`. A notebook draws it."""

    svg: str

    def _repr_svg_(self) -> str:
        return self.svg


def with_json(forms: tuple[str, str]) -> tuple[str, dict[str, Any]]:
    """A tool's text, and its JSON as Python's values."""
    return forms[0], json.loads(forms[1])


def _formula(fields: dict[str, Any]) -> Formula:
    coefficients = [[_native.from_decimal(digits) for digits in polynomial] for polynomial in fields["coefficients"]]
    return Formula(fields["kind"], fields["proved"], fields["text"], coefficients, fields["from"], fields["confirmed"])


@numbers.Rational.register
@dataclass
class _LowestTerms:
    numerator: int
    denominator: int


def fraction(numerator: int, denominator: int) -> Fraction:
    """For parts in lowest terms. `Fraction` trusts a `Rational`, but would reduce two integers in quadratic time."""
    return Fraction(cast(numbers.Rational, _LowestTerms(numerator, denominator)))
