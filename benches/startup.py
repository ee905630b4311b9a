#!/usr/bin/env python3
"""Time the three Baekjoon specs on their largest contest input, start-up included."""

import statistics
import subprocess
import sys
import time

from timing import SPECS, Command, new_parser, positive
from verdicts import largest_case


def milliseconds(command: Command, expected: str) -> float:
    started = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True)
    elapsed = time.perf_counter() - started
    if done.stdout.split() != expected.split():
        sys.exit(f"{command[2]} gives a wrong answer")
    return elapsed * 1000


def main() -> int:
    parser = new_parser(__doc__, ["boj-1513", "boj-2411", "boj-1890"])
    parser.add_argument("--runs", type=positive, default=50)
    args = parser.parse_args()
    print(f"{'spec':14} {'median ms':>9} {'slowest':>8}")
    for problem in args.names:
        with largest_case(problem) as (inputs, expected):
            for spec in (f"{problem}.ways", f"{problem}.toml"):
                command = [args.ways, "run", SPECS / "judge" / spec, *inputs]
                times = [milliseconds(command, expected) for _ in range(args.runs)]
                print(f"{spec:14} {statistics.median(times):9.1f} {max(times):8.1f}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
