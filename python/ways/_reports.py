"""Mistakes, limits and warnings."""

import inspect
import json
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Label:
    """A place that a report points at. `line` and `column` count from 1, and `column` and `length` in characters."""

    file: str
    line: int
    column: int
    length: int
    text: str


@dataclass(frozen=True)
class Report:
    """One mistake, limit or warning. `text` is all of it, as the command shows it."""

    code: str
    message: str
    help: str | None
    labels: tuple[Label, ...]
    text: str = field(repr=False)


class Error(Exception):
    """A mistake in a spec, an input or an argument, or a limit that was reached. Its text is the report."""

    __module__ = "ways"

    def __init__(self, reports: Sequence[Report], is_limit: bool) -> None:
        # An exception is unpickled from its arguments.
        super().__init__(tuple(reports), is_limit)
        self.reports = tuple(reports)
        self.is_limit = is_limit

    @property
    def code(self) -> str:
        """That of the first report, such as `ways::unknown_name`."""
        return self.reports[0].code

    def __str__(self) -> str:
        return "".join(report.text for report in self.reports).rstrip()


class SpecWarning(UserWarning):
    """Something valid that is likely not what was meant. Its text is the report."""

    __module__ = "ways"

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    @property
    def code(self) -> str:
        """Such as `ways::no_paths`."""
        return self.report.code

    def __str__(self) -> str:
        return self.report.text.rstrip()


def report_from(json_text: str, text: str) -> Report:
    """The report that the library gives in these two forms."""
    fields = json.loads(json_text)
    labels = tuple(Label(at["file"], at["line"], at["column"], at["length"], at["text"]) for at in fields["labels"])
    return Report(fields["code"], fields["message"], fields["help"], labels, text)


def warn(warning: Warning) -> None:
    """Gives the warning as from the line that called this package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(warning, stacklevel=level)
