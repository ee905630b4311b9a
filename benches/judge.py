#!/usr/bin/env python3
"""Give every judge problem its worst-case input, the output of `largest/NAME.py`, and check the answer and the time."""

import sys
from pathlib import Path

from timing import HERE, SPECS, new_parser
from verdicts import largest_case, outcome, summary


def judged(ways: Path, problem: str, seconds: float) -> str:
    with largest_case(problem) as (inputs, expected):
        verdict, words = outcome([ways, "run", SPECS / "judge" / f"{problem}.ways", *inputs], expected, seconds)
    print(f"{problem:28} {verdict:8} {words}", flush=True)
    return verdict


def main() -> int:
    parser = new_parser(__doc__, sorted(recipe.stem for recipe in (HERE / "largest").glob("*.py")))
    parser.add_argument("--seconds", type=float, default=1.0, help="for one answer")
    args = parser.parse_args()
    return summary((judged(args.ways, problem, args.seconds) for problem in args.names), args.seconds)


if __name__ == "__main__":
    sys.exit(main())
