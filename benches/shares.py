#!/usr/bin/env python3
"""Do long counts whole and in four shares, check the join, and give the processor time of each part."""

import resource
import subprocess
import sys

from timing import Command, new_parser

SHARES = 4
COUNTS = {
    "primes": ["run", "@A060900", "--set", "n=1000"],
    "subtrees": ["run", "@A001412", "--set", "n=19"],
    "rectangles": ["run", "@A001411", "--set", "n=35"],
    "one-pass": ["seq", "@A060900", "n=0..1000"],
    "terms": ["seq", "@A001412", "n=1..18"],
}


def processor_time(command: Command, given: bytes = b"") -> tuple[float, bytes]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, output


def main() -> int:
    args, failed = new_parser(__doc__, COUNTS).parse_args(), False
    print(f"{'count':11} {'whole s':>8}  each share, and the join, in percent of that")
    for name in args.names:
        command = [args.ways, *COUNTS[name]]
        whole, expected = processor_time(command)
        shares = [processor_time([*command, "--share", f"{number}/{SHARES}"]) for number in range(1, SHARES + 1)]
        join, joined = processor_time([args.ways, "join", "-"], b"".join(output for _, output in shares))
        failed |= joined != expected
        parts = " ".join(f"{100 * seconds / whole:4.0f}" for seconds in [*(seconds for seconds, _ in shares), join])
        print(f"{name:11} {whole:8.2f} {parts}{'' if joined == expected else ' WRONG'}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
