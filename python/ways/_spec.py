"""A spec, and what can be asked of it."""

import os
import secrets
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from functools import cached_property
from typing import Any, Self

from . import _native
from ._call import OPTIONS, Call, Keyword, new_call, params_in, whole
from ._reports import warn
from ._results import Answer, Cell, Explanation, Guess, Picture, Terms, with_json
from ._shares import share_count, spread
from ._values import Input, Value, path_text

_USUAL_LIMIT = 20
# The library takes the largest 64-bit integer to mean a range without an end.
_LEAST_VALUE, _MOST_VALUE = -(2**63) + 1, 2**63 - 2


class Spec:
    """The rules of a puzzle. A mistake in them, or in anything that a method is given, raises `ways.Error`.

    Each method takes the input as its positional arguments, in the order of the `read`s: text, bytes, a
    `pathlib.Path`, numbers, nested lists or arrays. Its keywords replace the params, except for these options:

    timeout: seconds for the whole call.
    threads: how many to use; by default one for each core.
    max_memory: bytes; by default three quarters of what there is.
    engine: the name of an engine to force.
    no_bounds: if true, a value outside its `read`'s range, or a broken `assume`, is only a warning.
    params: a mapping of further params, for those that have the name of an option.
    """

    __module__ = "ways"

    def __init__(self, text: str, name: str = "spec") -> None:
        """Checks the text. Reports call it `name`, and it is TOML if that ends in `.toml`."""
        if not isinstance(text, str):
            raise _native.usage_error(f"a spec is text, not `{type(text).__name__}`", "`Spec.load` reads a file")
        self._spec = _native.Spec(name, text)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """The spec in this file, or for `"@NAME"` a built-in one."""
        spec = cls.__new__(cls)
        spec._spec = _native.Spec.load(path)
        return spec

    @property
    def name(self) -> str:
        """What reports call it."""
        return self._spec.name

    @property
    def text(self) -> str:
        """The spec as it is written."""
        return self._spec.text

    @cached_property
    def params(self) -> tuple[str, ...]:
        """The names of its params."""
        return tuple(self._spec.params())

    def __repr__(self) -> str:
        return f"<ways.Spec {self.name!r}>"

    def run(
        self, /, *inputs: Input, executor: Executor | None = None, shares: int | None = None, **keywords: Keyword
    ) -> Answer:
        """The answer. With an `executor`, the work is cut into so many `shares`, which run there."""
        call = self._call(inputs, params_in(keywords), keywords, executor=executor, shares=shares)
        count = share_count(executor, shares)
        return _native.answer(call) if executor is None else spread(call, None, executor, count)[0]

    def seq(
        self, /, *inputs: Input, executor: Executor | None = None, shares: int | None = None, **keywords: Keyword
    ) -> Terms:
        """The answer for each value of the one param that is given as a `range`, as in `seq(n=range(1, 50))`."""
        params = params_in(keywords)
        name, values = _take_range(params)
        call = self._call(inputs, params, keywords, executor=executor, shares=shares)
        count = share_count(executor, shares)

        # Neighbouring terms share their walks. Those between the steps of a range are not wanted, and may fail.
        is_whole = abs(values.step) == 1
        stretches = [sorted((values[0], values[-1]))] if values and is_whole else ([value, value] for value in values)
        call.stage = None if is_whole else "finding the terms"
        answers: dict[int, Answer] = {}
        for first, last in stretches:
            call.check()
            task = (name, first, last)
            terms = _native.sequence(call, task) if executor is None else spread(call, task, executor, count)
            answers.update(enumerate(terms, first))
        return Terms({value: answers[value] for value in values})

    def guess(self, name: str, /, *inputs: Input, **keywords: Keyword) -> Guess:
        """Formulas for the sequence that the param called `name` gives.

        It begins at the least value from 0 to 9 that the spec takes, and ends with a formula, at the timeout or,
        without one, after about ten seconds' work. `guess("n", n=range(1, 200))` takes no terms but those.
        """
        if not isinstance(name, str):
            raise _native.usage_error("`guess` takes the name of a param first", 'write it as in `guess("n")`')
        params, ends = params_in(keywords), None
        if name in params:
            values = params.pop(name)
            if not (isinstance(values, range) and values and values.step == 1):
                help = f"write it as in `{name}=range(1, 200)`, or leave it out"
                raise _native.usage_error(f"`{name}` must be a range that rises by 1 and is not empty", help)
            ends = _ends(name, values)
        return Guess(*with_json(_native.guess(self._call(inputs, params, keywords), name, ends)))

    def paths(
        self, /, *inputs: Input, limit: int | None = None, case: int | None = None, **keywords: Keyword
    ) -> list[list[Any]]:
        """The first `limit` paths, each as a list of cells; with walkers, each family as a list of paths.

        Without a `limit` it gives up to 20, and warns if there are more. `case` picks one of a `repeat`, from 1.
        """
        call = self._call(inputs, params_in(keywords), keywords, limit=limit, case=case)
        paths = _paths(call, case, _USUAL_LIMIT + 1 if limit is None else whole(limit, "limit", 0), None)
        if limit is None and len(paths) > _USUAL_LIMIT:
            warn(UserWarning(f"these are only the first {_USUAL_LIMIT} paths; `limit=N` lists N of them"))
            paths.pop()
        return paths

    def sample(
        self, count: int, /, *inputs: Input, seed: int | None = None, case: int | None = None, **keywords: Keyword
    ) -> list[list[Any]]:
        """So many independent draws, exactly uniform or by weight, in the form of `paths`. A `seed` repeats them."""
        call = self._call(inputs, params_in(keywords), keywords, seed=seed, case=case)
        seed = secrets.randbits(64) if seed is None else whole(seed, "seed", 0)
        return _paths(call, case, whole(count, "count", 0), seed)

    def explain(self, /, *inputs: Input, **keywords: Keyword) -> Explanation:
        """How the answer would be found, and at what cost. Without an input, for the largest that the spec allows."""
        return Explanation(*with_json(_native.explain(self._call(inputs, params_in(keywords), keywords))))

    def show(
        self, /, *inputs: Input, path: Value | None = None, case: int | None = None, **keywords: Keyword
    ) -> Picture:
        """The grid with the count on each cell, and on top a `path` as `paths` gives them, or as text."""
        call = self._call(inputs, params_in(keywords), keywords, path=path, case=case)
        return Picture(*_native.show(call, _case(case), None if path is None else path_text(path)))

    def _call(
        self, inputs: Sequence[object], params: Mapping[str, object], keywords: Mapping[str, Keyword], **own: object
    ) -> Call:
        """`own` are the method's own options."""
        options = {**own, **{name: keywords.get(name) for name in OPTIONS}}
        for name, value in options.items():
            if value is not None and name not in params and name in self.params:
                warn(UserWarning(f'`{name}=` is an option; `params={{"{name}": …}}` sets the param of that name'))
        # The command does not look at such a spec's standard input either. A number was likely meant for a param, and
        # stays an error.
        if not self._spec.reads_input and len(inputs) == 1 and isinstance(inputs[0], str) and inputs[0].strip():
            warn(UserWarning("the spec has no `read`, so the text given as its input is not used"))
            inputs = ()
        return new_call(self._spec, inputs, params, keywords)


def _take_range(params: dict[str, object]) -> tuple[str, range]:
    """Takes the one range out of the params."""
    ranges = {name: values for name, values in params.items() if isinstance(values, range)}
    if len(ranges) != 1:
        raise _native.usage_error(
            f"`seq` needs one param that is a `range`, and has {len(ranges)}",
            "write it as in `seq(n=range(1, 50))`, and give any other range as a list",
        )
    [(name, values)] = ranges.items()
    if values:
        _ends(name, values)
    del params[name]
    return name, values


def _ends(name: str, values: range) -> tuple[int, int]:
    return whole(values[0], name, _LEAST_VALUE, _MOST_VALUE), whole(values[-1], name, _LEAST_VALUE, _MOST_VALUE)


def _case(case: int | None) -> int:
    return 1 if case is None else whole(case, "case", 1)


def _paths(call: Call, case: int | None, count: int, seed: int | None) -> list[list[Any]]:
    def cells(path: list[list[int]]) -> list[Cell]:
        return [cell[0] if len(cell) == 1 else tuple(cell) for cell in path]

    found = _native.paths(call, _case(case), count, seed)
    return [cells(path) if isinstance(path, list) else [cells(own) for own in path["walkers"]] for path in found]
