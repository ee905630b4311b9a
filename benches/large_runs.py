#!/usr/bin/env python3
"""Time large counts of self-avoiding paths, and check each against its published value.

The values are by the OEIS Foundation Inc. and its contributors (https://oeis.org), under CC BY-SA 4.0.
"""

import sys

from timing import SPECS, new_parser, positive, timed

# The sequence, its index and its term.
RUNS = {
    "corner-14": ("A007764", 14, 69450664761521361664274701548907358996488),
    "corner-16": ("A007764", 16, 2266745568862672746374567396713098934866324885408319028),
    "every-cell-15": ("A001184", 7, 4628650743368437273677525554148),
    "plane-22": ("A001411", 22, 6444560484),
}


def main() -> int:
    parser = new_parser(__doc__, RUNS)
    parser.add_argument("--timeout", type=positive, default=120, help="seconds for one run")
    args = parser.parse_args()
    print(f"{'run':14} {'s':>7} {'MiB':>5}")
    all_right = True
    for name in args.names:
        sequence, index, term = RUNS[name]
        run = timed([args.ways, "run", SPECS / "oeis" / f"{sequence}.ways", "--set", f"n={index}"], args.timeout)
        right = run.words == [str(term).encode()]
        all_right &= right
        verdict = "right" if right else "wrong" if run.words else "no answer"
        print(f"{name:14} {run.seconds:7.2f} {run.mib:5.0f} {verdict}", flush=True)
    return 0 if all_right else 1


if __name__ == "__main__":
    sys.exit(main())
