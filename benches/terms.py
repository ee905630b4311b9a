#!/usr/bin/env python3
"""Ask each OEIS spec for rising terms until one is too slow, and check them against the published ones.

The terms are not part of this project. Put them in a folder as `A000108.terms` and so on, a line an index: `K term`
as in the sequence's b-file, or `K t0 t1 …` for a row of a triangle. Leave out the indexes where the spec does not apply.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from timing import SPECS, new_parser
from verdicts import outcome, summary


def terms(ways: Path, spec: Path, published: Path, seconds: float) -> Iterator[str]:
    rows = [line.split(maxsplit=1) for line in published.read_text().splitlines() if line.strip() and line[0] != "#"]
    verdict, words, reached = "right", "", ""
    for index, expected in rows:
        if verdict == "right":
            verdict, words = outcome([ways, "run", spec, "--set", f"n={index}"], expected, seconds)
            reached = index
            yield verdict
        else:
            yield "not tried"
    print(f"{spec.stem:8} last tried n={reached} of {rows[-1][0]}: {verdict}, {words}", flush=True)


def is_self_avoiding(spec: Path) -> bool:
    return not {"no revisits", "no retracing"}.isdisjoint(spec.read_text().splitlines())


def main() -> int:
    specs = {path.stem: path for path in sorted((SPECS / "oeis").glob("*.ways"))}
    parser = new_parser(__doc__, specs)
    parser.add_argument("--terms", type=Path, required=True, metavar="DIR", help="the folder of `.terms` files")
    parser.add_argument("--only", choices=["self-avoiding", "revisiting"], help="the sequences of one kind")
    parser.add_argument("--seconds", type=float, default=10.0, help="for one answer")
    args = parser.parse_args()
    names = [
        name for name in args.names if not args.only or is_self_avoiding(specs[name]) == (args.only != "revisiting")
    ]
    files = {name: args.terms / f"{name}.terms" for name in names}
    if missing := [str(path) for path in files.values() if not path.is_file()]:
        parser.error(f"no file {missing[0]}")
    return summary(
        (v for name in names for v in terms(args.ways, specs[name], files[name], args.seconds)), args.seconds
    )


if __name__ == "__main__":
    sys.exit(main())
