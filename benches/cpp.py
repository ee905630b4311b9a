#!/usr/bin/env python3
"""Time `ways` beside hand-written C++ on the same input, and check that they agree.

Whole processes, wall time, runs taken in turn, the median of each. Needs Debian's g++, libgmp-dev and time.
"""

import shutil
import subprocess
import sys
from pathlib import Path

from inputs import CACHE, WORKLOADS, add_input_options, input_file
from timing import HERE, SpeedUps, new_parser, positive, race


def baseline(name: str) -> Path:
    source, binary = HERE / "baselines" / f"{name}.cpp", CACHE / name
    if not binary.exists() or binary.stat().st_mtime < source.stat().st_mtime:
        libraries = ["-lgmpxx", "-lgmp"] if name == "exact" else []
        flags = ["-std=c++17", "-O3", "-march=native"]
        subprocess.run(["g++", *flags, source, "-o", binary, *libraries], check=True)
    return binary


def main() -> int:
    parser = new_parser(__doc__, WORKLOADS)
    parser.add_argument("--specs", type=Path, default=HERE / "specs", help="a folder with a spec for each workload")
    parser.add_argument("--runs", type=positive, default=3)
    parser.add_argument("--timeout", type=positive, default=60, help="seconds for one run")
    add_input_options(parser)
    args = parser.parse_args()
    if not shutil.which("g++"):
        sys.exit("run `apt-get install g++ libgmp-dev` first")

    table = SpeedUps("C++")
    for name in args.names:
        data = input_file(name, args.seed, args.scale)
        ways = [args.ways, "run", args.specs / f"{name}.ways"]
        table.add(name, race([[baseline(name)], ways], args.runs, args.timeout, data))
    return table.finish()


if __name__ == "__main__":
    sys.exit(main())
