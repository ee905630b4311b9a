#!/usr/bin/env python3
"""Time `ways` beside Graphillion on self-avoiding paths, and check that the exact counts agree.

Whole processes, wall time, runs taken in turn, the median of each. Needs Debian's time, and `pip install graphillion`.
"""

import argparse
import os
import sys
import tempfile
from importlib.util import find_spec
from random import Random

from timing import SpeedUps, new_parser, positive, race

SIDES = {"corner": 12, "blocked": 14, "mandatory": 12, "hamilton": 13, "cycles": 12}


def marked(name: str, side: int) -> tuple[list[int], list[int]]:
    """The blocked and the mandatory cells, numbered row by row from 0; none is at or beside either end."""
    inner = [cell for cell in range(side * side) if 1 < sum(divmod(cell, side)) < 2 * side - 3]
    Random(1).shuffle(inner)
    return inner[: side * side // 10] if name == "blocked" else [], inner[:3] if name == "mandatory" else []


def spec_text(name: str, side: int) -> str:
    lines = [f"grid {side} by {side}", "moves orthogonal", "no revisits"]
    for statement, cells in zip(("block", "must visit"), marked(name, side), strict=True):
        lines += [f"{statement} ({cell // side + 1}, {cell % side + 1})" for cell in sorted(cells)]
    lines += {"hamilton": ["must visit everywhere"], "cycles": ["closed"]}.get(name, [])
    return "\n".join([*lines, ""])


def graphillion_count(name: str, side: int) -> int:
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")  # spinning threads double its time on a busy machine
    from graphillion import GraphSet  # type: ignore[import-untyped, import-not-found, unused-ignore]

    blocked, mandatory = marked(name, side)
    last = side * side - 1
    edges = [(a, a + 1) for a in range(last) if (a + 1) % side] + [(a, a + side) for a in range(last + 1 - side)]
    edges = sorted((a, b) for a, b in edges if a not in blocked and b not in blocked)
    GraphSet.set_universe(edges, traversal="as-is")  # row by row: many times faster than its default order
    if name == "cycles":
        return 2 * int(GraphSet.cycles().including(0).len())  # `ways` counts a tour and its reverse as two
    # What `GraphSet.paths` does; a mandatory cell costs far less as a degree than as a filter afterwards.
    degrees = {v: 2 if name == "hamilton" or v in mandatory else range(0, 3, 2) for edge in edges for v in edge}
    return int(GraphSet.graphs([[0, last]], degrees | {0: 1, last: 1}, no_loop=True).len())


def main() -> int:
    parser = new_parser(__doc__, SIDES)
    parser.add_argument("--runs", type=positive, default=1)
    parser.add_argument("--side", type=int, help="replaces each grid's side; `hamilton` has paths only if it is odd")
    parser.add_argument("--timeout", type=positive, default=60, help="seconds for one run")
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.side is not None and args.side < 3:
        parser.error("--side is at least 3")
    if args.child:
        print(graphillion_count(args.names[0], args.side))
        return 0
    if not find_spec("graphillion"):
        sys.exit(f"Graphillion is not installed: run `{sys.executable} -m pip install graphillion` first")

    table = SpeedUps("Graphillion")
    for name in args.names:
        side = args.side or SIDES[name]
        peer = [sys.executable, __file__, "--child", "--ways", args.ways, "--side", str(side), name]
        with tempfile.NamedTemporaryFile("w", suffix=".ways") as spec:
            print(spec_text(name, side), end="", file=spec, flush=True)
            table.add(f"{name} {side}", race([peer, [args.ways, "run", spec.name]], args.runs, args.timeout))
    return table.finish()


if __name__ == "__main__":
    sys.exit(main())
