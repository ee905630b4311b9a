#!/usr/bin/env python3
"""Check a spec or an input, then one ten times larger, and compare their time and memory."""

import math
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from timing import Run, new_parser, positive, race

MOVES = "moves right, down\n"
WIDE = f"grid 1e9 by 1e9\n{MOVES}"
# A tenfold size may cost this many times as much before it counts as a failure; a quadratic cost shows as 100.
MOST = 25


@dataclass(frozen=True)
class Files:
    spec: str
    input: str = ""
    suffix: str = "ways"


def cells(count: int, form: str) -> list[str]:
    return [form.format(k // 1000 + 1, k % 1000 + 1) for k in range(count)]


def square(count: int, symbols: list[str], gap: str) -> list[str]:
    side = math.isqrt(count)
    return [gap.join(symbols[k * k % len(symbols)] for k in range(side))] * side


def lets(count: int) -> str:
    return WIDE + "".join(f"let a{k} = row + {k}\nkeep a{k} > col\n" for k in range(count))


def quoted(rows: list[str]) -> str:
    return "[" + ", ".join(f'"{row}"' for row in rows) + "]"


LAYER = f"read a: layer\n{MOVES}maximize path_sum(a)\n"
MAP = f"read m: map\n{MOVES}block where m == '#'\n"
LIST = f"{WIDE}read walls: cells\nblock walls\n"
CASES = f"repeat\nread N\ngrid N by N\nread wall: cell\n{MOVES}block wall\n"
WRITTEN = f"{MOVES}block where m == '#'\nmap m "

# The smaller size, and the files of a size.
WORKLOADS: dict[str, tuple[int, Callable[[int], Files]]] = {
    "spec-cells": (30_000, lambda n: Files(f"{WIDE}block {', '.join(cells(n, '({}, {})'))}\n")),
    "spec-statements": (20_000, lambda n: Files(WIDE + "".join(cells(n, "block ({}, {})\n")))),
    "spec-lets": (10_000, lambda n: Files(lets(n))),
    "spec-chain": (9_000, lambda n: Files(f"{WIDE}keep {' + '.join(['row'] * n)} > col\n")),
    "spec-map": (1_000_000, lambda n: Files(WRITTEN + "\n".join(['"""', *square(n, [".", "#"], ""), '"""']))),
    "spec-toml": (
        30_000,
        lambda n: Files(
            f'grid = [1000, 1000]\nmoves = "right"\nblocked = [{",".join(cells(n, "[{}, {}]"))}]', "", "toml"
        ),
    ),
    "input-map": (20_000_000, lambda n: Files(MAP, "\n".join(square(n, [".", "#"], "")))),
    "input-quoted": (2_000_000, lambda n: Files(MAP, quoted(square(n, [".", "#"], "")))),
    "input-digits": (10_000_000, lambda n: Files(LAYER, "\n".join(square(n, list("0123456"), " ")))),
    "input-csv": (2_000_000, lambda n: Files(LAYER, "\n".join(square(n, ["7", "-350", "81234", "0", "12"], ",")))),
    "input-cells": (300_000, lambda n: Files(LIST, "\n".join(cells(n, "{} {}")))),
    "input-cases": (50_000, lambda n: Files(CASES, "9\n2 3\n" * n)),
}


def measure(ways: Path, files: Files, runs: int) -> Run | None:
    with tempfile.TemporaryDirectory() as folder:
        spec, data = Path(folder, f"spec.{files.suffix}"), Path(folder, "input.txt")
        spec.write_text(files.spec)
        data.write_text(files.input)
        command: list[str | Path] = [ways, "check", spec, "--json"]
        if files.input:
            command += ["--input", data]
        result = race([command], runs, 120)
        return result[0] if result else None


def main() -> int:
    parser = new_parser(__doc__, WORKLOADS)
    parser.add_argument("--runs", type=positive, default=3)
    args = parser.parse_args()
    print(f"{'workload':16} {'s':>7} {'MiB':>5} {'10x: s':>7} {'MiB':>5} {'time':>6} {'memory':>6}")
    failed = False
    for name in args.names:
        size, files = WORKLOADS[name]
        small, large = (measure(args.ways, files(size * times), args.runs) for times in (1, 10))
        if small is None or large is None:
            failed = True
            print(f"{name:16} was refused", flush=True)
            continue
        time, memory = large.seconds / small.seconds, large.mib / small.mib
        failed |= max(time, memory) > MOST
        figures = f"{small.seconds:7.3f} {small.mib:5.0f} {large.seconds:7.3f} {large.mib:5.0f}"
        print(f"{name:16} {figures} {time:5.1f}x {memory:5.1f}x", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
