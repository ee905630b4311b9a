"""100 blocks of 20 by 60, each with one weakest fracture, as the judge promises."""

from collections import Counter
from heapq import heappop, heappush
from itertools import product
from random import Random

ROWS, COLUMNS = 20, 60
rng = Random(1)


def has_one_fracture(block: list[str]) -> bool:
    """Counts the cheapest chains to each cell by Dijkstra's method."""
    waiting = sorted((int(block[0][column]), (0, column), (-1, -1)) for column in range(COLUMNS))
    least: dict[tuple[int, int], int] = {}
    chains = Counter({(-1, -1): 1})
    while waiting:
        cost, cell, before = heappop(waiting)
        if cell not in least:
            least[cell] = cost
            for r, c in product(range(cell[0] - 1, cell[0] + 2), range(cell[1] - 1, cell[1] + 2)):
                if 0 <= r < ROWS and 0 <= c < COLUMNS and (r, c) not in least:
                    heappush(waiting, (cost + int(block[r][c]), (r, c), cell))
        if cost == least[cell]:
            chains[cell] += chains[before]

    bottom = [(ROWS - 1, column) for column in range(COLUMNS)]
    best = min(least[cell] for cell in bottom)
    return sum(chains[cell] for cell in bottom if least[cell] == best) == 1


blocks: list[list[str]] = []
while len(blocks) < 10:
    drawn = ["".join(rng.choices("123456789", k=COLUMNS)) for _ in range(ROWS)]
    if has_one_fracture(drawn):
        blocks.append(drawn)
for drawn in blocks * 10:
    print(f"{ROWS} {COLUMNS}", *drawn, sep="\n")
print(0, 0)
