"""Python's values, written as the text that the library reads. One that cannot be written exactly is refused."""

import json
import math
import numbers
import os
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Protocol, TypeAlias

from . import _native

# No input or param has so many levels, but a list that holds itself does.
_MOST_LEVELS = 32
# Python writes an integer of up to 640 digits whatever its limit is set to.
_SHORT_BITS = 2000


class Array(Protocol):
    """An array or a scalar of NumPy, or the like."""

    def tolist(self) -> object: ...


Value: TypeAlias = int | float | Fraction | str | Array | Sequence[object]
Input: TypeAlias = Value | bytes | os.PathLike[str]


def input_bytes(parts: Sequence[object]) -> bytes:
    """The parts of an input, each from a new line on."""
    pieces = [_part(part, place == 0) for place, part in enumerate(parts)]
    ended = [piece if piece.endswith((b"\n", b"\r")) else piece + b"\n" for piece in pieces[:-1]]
    return b"".join(ended + pieces[-1:])


def _part(part: object, is_first: bool) -> bytes:
    if isinstance(part, bytes | bytearray):
        return bytes(part)
    if isinstance(part, os.PathLike):
        return Path(part).read_bytes()
    # A lone surrogate reaches the library as bytes that it refuses.
    return (part if isinstance(part, str) else _written(part, is_first)).encode(errors="surrogatepass")


def _written(part: object, is_first: bool) -> str:
    """A later tuple of numbers may be one cell among several, and no name can stand between those."""
    text = _listed(part, 0)
    is_cell = isinstance(part, tuple) and len(part) > 1 and all(isinstance(it, numbers.Integral) for it in part)
    return text if is_cell and not is_first else _named(text)


def _named(text: str) -> str:
    """A list could be a word or a drawing, but not after a name."""
    return f"_list = {text}" if text.startswith("[") else text


def _listed(value: object, level: int) -> str:
    """As JSON has it, with a line for each row, so that a report can point into it."""
    value = _plain(value, "the input", level)
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if not isinstance(value, list | tuple):
        return _number(value, "the input")
    if set(map(type, value)) == {int} and max(max(value), -min(value)).bit_length() <= _SHORT_BITS:
        return str(list(value))
    items = [_listed(item, level + 1) for item in value]
    between = ",\n" if any(item.startswith(("[", '"')) and len(item) > 3 for item in items) else ", "
    if not all(item.startswith("[") for item in items):
        # These are no rows of one table. One with a comma and no text is plainly a list.
        items = [item if "," in item and '"' not in item else _named(item) for item in items]
    return f"[{between.join(items)}]"


def expression(value: object, name: str, level: int = 0) -> str:
    """The value of the param called `name`, in the language."""
    value = _plain(value, f"`{name}`", level)
    if isinstance(value, str):
        # A comma in it must not make two elements.
        return f"({value})" if level else value
    if isinstance(value, bool):
        return "true" if value else "false"
    if not isinstance(value, list | tuple):
        return _number(value, f"`{name}`")
    items = ", ".join(expression(item, name, level + 1) for item in value)
    return f"({items})" if isinstance(value, tuple) else f"[{items}]"


def path_text(path: object) -> str:
    """A path or a family, in the form of `ways show --path`."""
    path = _plain(path, "`path`", 0)
    if isinstance(path, str):
        return path
    if not isinstance(path, list | tuple):
        raise _native.usage_error(f"`path` cannot be of type `{type(path).__name__}`", "give a list of cells")

    def is_path(part: object) -> bool:
        return isinstance(part, list | tuple) and any(isinstance(cell, list | tuple) for cell in part)

    if any(map(is_path, path)):
        return " | ".join(expression(walker, "path")[1:-1] for walker in path)
    return " ".join(expression(cell, "path") for cell in path)


def _plain(value: object, place: str, level: int) -> object:
    """The value with an array or a range as a list, and an array's scalar as Python's own."""
    if level > _MOST_LEVELS:
        raise _native.usage_error(f"{place} has lists more than {_MOST_LEVELS} deep", "does a list hold itself?")
    if isinstance(value, range):
        return list(value)
    # NumPy would give times as their nanoseconds.
    if getattr(getattr(value, "dtype", None), "kind", None) in ("m", "M"):
        raise _native.usage_error(f"{place} has dates or times", "convert them to integers first")
    return value.tolist() if hasattr(value, "tolist") else value


def _number(value: object, place: str) -> str:
    if isinstance(value, float):
        value = _exactly(value, place)
    if not isinstance(value, numbers.Rational):
        raise _native.usage_error(
            f"{place} cannot have a value of type `{type(value).__name__}`",
            "give integers, fractions or text, alone or in lists, tuples or arrays",
        )
    above, below = int(value.numerator), int(value.denominator)
    return _decimal(above) if below == 1 else f"{_decimal(above)}/{_decimal(below)}"


def _exactly(number: float, place: str) -> Fraction:
    """A float is taken only if it is the very number that it prints as, since either might be meant."""
    if not math.isfinite(number):
        raise _native.usage_error(f"{place} has the float {number}, which is no number", "fill it in, or leave it out")
    if Fraction(repr(number)) != number:
        raise _native.usage_error(
            f"{place} has the float {number}, which is only near that number",
            f'give an `int` or a `Fraction`, such as `Fraction("{number}")`',
        )
    return Fraction(number)


def _decimal(number: int) -> str:
    if number.bit_length() <= _SHORT_BITS:
        return str(number)
    return _native.to_decimal(number.to_bytes(number.bit_length() // 8 + 1, "little", signed=True))
